//! `ralphloop mcp`.

use std::process::ExitCode;

use anyhow::Result;

use crate::engine::Caller;
use crate::hosts::claude;
use crate::mcp;
use crate::store::holder::Origin;

/// Serve the MCP tools on stdio; `install --mcp` has the plugin start this
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop mcp")]
pub struct McpArgs {}

impl McpArgs {
    pub fn run(self) -> Result<ExitCode> {
        let (project, grammars) = super::project_at(claude::session_paths(&super::here()?)?);
        mcp::serve(mcp::Door {
            project,
            grammar: grammars.grammar,
            caller: Caller::new(Origin::Agent, claude::server_client_id()),
            unserved: crate::hosts::is_switched_off(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
