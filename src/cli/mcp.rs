//! `ralphloop mcp`.

use std::process::ExitCode;

use anyhow::Result;

use crate::engine::Caller;
use crate::hosts::claude;
use crate::mcp;
use crate::store::record::Origin;

/// Serve the MCP tools on stdio; `install --mcp` has the plugin start this
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop mcp")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (project, grammars) = super::project_at(claude::session_place(&super::here()?)?);
        mcp::serve(mcp::Door {
            project,
            grammar: grammars.grammar,
            caller: Caller { origin: Origin::Agent, session: None, host: claude::server_client_id() },
            unserved: claude::is_switched_off(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
