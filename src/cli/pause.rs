//! `ralphloop pause`.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::engine::Project;

/// Let the agent stop after this round, and keep the loop for later
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop pause")]
pub struct Args {
    #[command(flatten)]
    which: super::Which,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::place()?);
        let loops = self.which.pick(project.place.loops())?;
        ensure!(!loops.is_empty(), "no loop is running");
        for live in &loops {
            super::show(&project.pause(live)?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
