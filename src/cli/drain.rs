//! `ralphloop drain`.

/// Work through the ready epics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop drain")]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<std::process::ExitCode> {
        anyhow::bail!("not built yet")
    }
}
