//! `ralphloop explain`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::explain;
use crate::language::{Intent, Situation};

/// Show how a message is read, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop explain \"keep going until tests pass\"")]
pub struct ExplainArgs {
    /// Read it as if a loop were running
    #[arg(long)]
    active: bool,
    /// The message
    #[arg(required = true, allow_hyphen_values = true)]
    message: Vec<String>,
}

impl ExplainArgs {
    pub fn run(self) -> Result<ExitCode> {
        let ((project, grammars), text) = (super::project()?, self.message.join(" "));
        let read = |situation| grammars.grammar.read(&text, situation);
        let reading = read(if self.active { Situation::Active } else { Situation::Idle });
        let steers =
            reading.frame.intent == Intent::None && read(Situation::Active).frame.intent != Intent::None;
        let notes =
            Vec::from_iter(steers.then_some("It would steer a loop if there were one; try --active."));
        super::say(&explain::of(&text, &reading, project.settings.detection, &notes, super::screen()))
    }
}
