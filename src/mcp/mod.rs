//! The MCP server: an agent's door to the operations on loops.

mod arguments;
mod tools;

use anyhow::{Context, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

pub use tools::Door;
use tools::TOOLS;

use crate::display::words;

/// Serves on stdin and stdout until the client closes them.
pub fn serve(door: Door) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        match door.serve(rmcp::transport::stdio()).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            opened => Ok(opened.context("cannot open the MCP session")?.waiting().await.map(drop)?),
        }
    });
    // After an error, a read of stdin may still be waiting.
    runtime.shutdown_background();
    served
}

impl ServerHandler for Door {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = TOOLS.iter().map(|tool| {
            Tool::new(tool.name, tool.about, arguments::schema(tool.takes))
                .annotate(ToolAnnotations::new().read_only(tool.only_reads))
        });
        let mut list = ListToolsResult::with_all_items(listed.collect());
        // Later versions of the protocol ask how long the list may be cached.
        if context
            .protocol_version()
            .is_some_and(|version| version >= rmcp::model::ProtocolVersion::V_2026_07_28)
        {
            (list.ttl_ms, list.cache_scope) = (Some(0), Some(rmcp::model::CacheScope::Public));
        }
        Ok(list)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = TOOLS.iter().find(|tool| tool.name == request.name).ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool `{}`", words::line(&request.name, 40)), None)
        })?;
        // A refusal is a result, so that the model reads it and can put it right.
        let frame = arguments::read(tool.takes, &request.arguments.unwrap_or_default());
        Ok(match frame.and_then(|frame| (tool.run)(self, frame)) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(cause) => {
                CallToolResult::error(vec![ContentBlock::text(words::visible(&format!("{cause:#}")))])
            }
        }
        .into())
    }
}
