//! `ralphloop tell`.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::engine::Project;

/// Say something to a running loop: it is in the prompt of every round from the next on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop tell \"leave the logo alone\"")]
pub struct TellArgs {
    /// What the agent is to be told
    #[arg(required = true)]
    text: Vec<String>,
    /// The loop, by the id that `status` shows; needed only when there are several
    #[arg(long = "loop", value_name = "ID")]
    id: Option<String>,
    /// Every loop in the project
    #[arg(long, conflicts_with = "id")]
    all: bool,
}

impl TellArgs {
    pub fn run(mut self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        let mut loops = project.paths.loops();
        loops.retain(|live| live.fault.is_none());
        ensure!(!loops.is_empty(), "no loop is running");
        // The other commands take the id first, and so may this one if it is whole.
        if self.id.is_none() && self.text.len() > 1 && loops.iter().any(|live| live.record.id == self.text[0])
        {
            self.id = Some(self.text.remove(0));
        }
        let text = self.text.join(" ");
        ensure!(!text.trim().is_empty(), "say what the loop is to be told");
        for live in (super::Which { id: self.id, all: self.all }).pick(loops)? {
            project.tell(&live, text.trim())?;
            super::say(&format!("The agent of loop {} gets this from its next round on.", live.record.id))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
