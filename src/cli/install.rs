//! `ralphloop install`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::say;
use crate::hosts::claude::install;
use crate::hosts::{self, HOSTS};
use crate::platform::find_program;

/// Install the hooks for this user, and try it in a scratch folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop install\n  ralphloop install --host codex")]
pub struct InstallArgs {
    /// The agent to install in; Claude Code by default
    #[arg(long, value_parser = hosts::names())]
    host: Option<String>,
    /// Also turn on the MCP server, which lets the agent start loops and costs context in every chat
    #[arg(long)]
    mcp: bool,
}

impl InstallArgs {
    pub fn run(self) -> Result<ExitCode> {
        let host = hosts::named(self.host.as_deref())?;
        let installed = host.install(self.mcp)?;
        say(&format!("Self-check, in a scratch folder:\n> {}", install::SENTENCE))?;
        say(&install::trial(&installed.binary).context("the self-check failed")?.join("\n"))?;
        say("The self-check passed: a false promise was refused, and a true one proven.")?;
        let folder = crate::text::path(installed.binary.parent().unwrap_or(&installed.binary));
        say(&format!("\nralphloop is installed in {folder}."))?;
        if find_program("ralphloop").is_none() {
            say("Add that folder to PATH for `ralphloop status` and the other commands.")?;
        }
        say(&installed.notes.join("\n"))?;
        if !installed.to_do.is_empty() {
            say(&format!("\nLeft to do before a loop can run:\n- {}", installed.to_do.join("\n- ")))?;
        }
        let is_lacking =
            |other: &&&dyn hosts::Host| !other.is_installed() && find_program(other.name()).is_some();
        for other in HOSTS.iter().filter(|_| self.host.is_none()).filter(is_lacking) {
            say(&format!(
                "{} is here too: `ralphloop install --host {}` adds it.",
                other.title(),
                other.name()
            ))?;
        }
        say(&format!("\nIn {}, say:\n> fix the failing tests and keep going until tests pass", host.title()))
    }
}
