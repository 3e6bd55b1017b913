//! `ralphloop resume`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::ops::{Caller, Project, Request};

/// Go on with a paused loop, or with one that ended as limit, stalled or blocked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop resume --max-iterations 20")]
pub struct Args {
    #[command(flatten)]
    which: super::Which,
    #[command(flatten)]
    limits: super::start::Limits,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::place()?);
        let mut request = Request { caller: Caller::terminal(), ..Request::default() };
        self.limits.apply(&mut request);
        let loops = self.which.pick(project.place.loops())?;
        for live in &loops {
            super::show(&project.resume(live, &request)?)?;
        }
        if loops.is_empty() {
            let ended = project.resumable(&request.caller).context("there is no loop to resume")?;
            super::show(&project.revive(ended, &request)?)?;
        }
        super::say("It goes on when the agent next stops; send it any message.")
    }
}
