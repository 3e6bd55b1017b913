//! `ralphloop run`.

/// Loop with a fresh context each round
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop run")]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<std::process::ExitCode> {
        anyhow::bail!("not built yet")
    }
}
