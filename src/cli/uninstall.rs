//! `ralphloop uninstall`.

use std::process::ExitCode;

use anyhow::Result;

use crate::hosts::{self, HOSTS};

/// Remove the hooks; journals, settings and grammars are kept
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop uninstall\n  ralphloop uninstall --host gemini")]
pub struct UninstallArgs {
    /// The agent to remove them from; Claude Code by default
    #[arg(long, value_parser = hosts::names())]
    host: Option<String>,
}

impl UninstallArgs {
    pub fn run(self) -> Result<ExitCode> {
        let host = hosts::named(self.host.as_deref())?;
        let mut notes = host.uninstall()?;
        notes.extend(HOSTS.iter().filter(|other| other.name() != host.name() && other.is_installed()).map(
            |other| {
                format!(
                    "It is still installed in {}: `ralphloop uninstall --host {}` removes it.",
                    other.title(),
                    other.name()
                )
            },
        ));
        super::say(&notes.join("\n"))
    }
}
