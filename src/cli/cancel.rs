//! `ralphloop cancel`.

use std::process::ExitCode;

use anyhow::Result;

use crate::engine::{Caller, Project};
use crate::store::holder::Origin;

/// End the loop, and any check that it is running
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop cancel")]
pub struct CancelArgs {
    #[command(flatten)]
    which: super::Which,
}

impl CancelArgs {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        let loops = self.which.pick(project.paths.loops())?;
        for live in &loops {
            super::show(&project.cancel(live, &Caller::new(Origin::Terminal, None))?)?;
        }
        if loops.is_empty() { super::say("No loop is running.") } else { Ok(ExitCode::SUCCESS) }
    }
}
