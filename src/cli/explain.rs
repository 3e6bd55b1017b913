//! `ralphloop explain`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::explain;
use crate::language::Situation;
use crate::store::Detection;

/// Show how a message is read, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop explain \"keep going until tests pass\"")]
pub struct Args {
    /// Read it as if a loop were running
    #[arg(long)]
    active: bool,
    /// The message
    #[arg(required = true, allow_hyphen_values = true)]
    message: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let ((project, grammars), text) = (super::project()?, self.message.join(" "));
        let reading =
            grammars.grammar.read(&text, if self.active { Situation::Active } else { Situation::Idle });
        super::say(&explain::of(&text, &reading, super::screen()))?;
        match project.settings.detection {
            Detection::On => Ok(ExitCode::SUCCESS),
            Detection::Named => {
                super::say("Detection is `named` here: only phrases that name ralph are obeyed.")
            }
            Detection::Off => super::say("Detection is `off` here: only slash commands start a loop."),
        }
    }
}
