//! `ralphloop explain`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::explain;
use crate::engine::{Caller, Request};
use crate::language::{Intent, Situation};
use crate::store::holder::Origin;

/// Show how a message is read, which check it would get here, and why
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
        let mut notes =
            Vec::from_iter(steers.then(|| "It would steer a loop if there were one; try --active.".into()));
        if reading.frame.intent == Intent::Start {
            let request =
                Request::new(Caller::new(Origin::Chat, None), &text, &reading, std::env::current_dir()?);
            notes.push(String::new());
            notes.extend(
                project
                    .explain_check(&grammars.grammar, &request)
                    .iter()
                    .map(|line| crate::text::visible(line)),
            );
        }
        let notes = Vec::from_iter(notes.iter().map(String::as_str));
        super::say(&explain::of(&text, &reading, project.settings.detection, &notes, super::screen()))
    }
}
