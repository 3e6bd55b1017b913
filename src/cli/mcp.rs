//! `ralphloop mcp`.

use std::process::ExitCode;

use anyhow::Result;

use crate::ops::Caller;
use crate::store::record::Origin;
use crate::{host, mcp};

/// Serve the MCP tools on stdio; `install --mcp` has the plugin start this
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop mcp")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (project, grammars) = super::project_at(host::session_place(&super::here()?)?);
        mcp::serve(mcp::Door {
            project,
            grammar: grammars.grammar,
            caller: Caller { origin: Origin::Agent, session: None, host: host::server_client_id() },
            unserved: host::is_switched_off(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
