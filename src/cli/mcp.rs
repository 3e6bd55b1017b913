//! `ralphloop mcp`.

/// Serve the MCP tools on stdio
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop mcp")]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<std::process::ExitCode> {
        anyhow::bail!("not built yet")
    }
}
