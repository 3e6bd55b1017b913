//! `ralphloop install`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::say;
use crate::host::{self, install};

/// Install the plugin for this user, and try it in a scratch folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop install")]
pub struct Args {
    /// Also turn on the MCP server, which lets the agent start loops and costs context in every chat
    #[arg(long)]
    mcp: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let installed = install::install(&host::config_dir()?, self.mcp)?;
        say(&format!("Installed {}\n\nSelf-check: \"{}\"", installed.binary.display(), install::SENTENCE))?;
        say(&install::trial(&installed.binary).context("the self-check failed")?.join("\n"))?;
        say("The self-check passed: a false promise was refused, and a true one proven.\n")?;
        for note in &installed.notes {
            say(note)?;
        }
        if !crate::platform::is_on_path("ralphloop") {
            let folder = installed.binary.parent().unwrap_or(&installed.binary);
            say(&format!(
                "For `ralphloop status` and the other commands, add {} to PATH.",
                folder.display()
            ))?;
        }
        say("In Claude Code, say: fix the failing tests and keep going until tests pass")
    }
}
