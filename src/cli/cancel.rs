//! `ralphloop cancel`.

use std::process::ExitCode;

use anyhow::Result;

use crate::engine::{Caller, Project};

/// End the loop, and any check that it is running
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop cancel")]
pub struct Args {
    #[command(flatten)]
    which: super::Which,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::place()?);
        let loops = self.which.pick(project.place.loops())?;
        for live in &loops {
            super::show(&project.cancel(live, &Caller::terminal())?)?;
        }
        if loops.is_empty() { super::say("No loop is running.") } else { Ok(ExitCode::SUCCESS) }
    }
}
