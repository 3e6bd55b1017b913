//! `ralphloop pause`.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::engine::Project;

/// Let the agent stop after this round, and keep the loop for later
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop pause")]
pub struct PauseArgs {
    #[command(flatten)]
    which: super::Which,
}

impl PauseArgs {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        let loops = self.which.pick(project.paths.loops())?;
        ensure!(!loops.is_empty(), "no loop is running");
        for live in &loops {
            super::show(&project.pause(live)?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
