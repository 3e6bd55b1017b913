//! `ralphloop resume`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::engine::{Caller, Project, Request};
use crate::store::holder::Origin;

/// Go on with a paused loop, or with one that ended as limit, stalled or blocked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop resume --max-iterations 20")]
pub struct ResumeArgs {
    #[command(flatten)]
    which: super::Which,
    #[command(flatten)]
    limits: super::start::LimitFlags,
}

impl ResumeArgs {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        let mut request = Request { caller: Caller::new(Origin::Terminal, None), ..Request::default() };
        self.limits.apply(&mut request);
        let loops = self.which.pick(project.paths.loops())?;
        let mut in_chat = false;
        for live in &loops {
            // Only its own command can start the agent again, and until then its time must not run.
            if live.record.holder.origin == Origin::Run && live.record.holder.is_abandoned() {
                super::say(&format!("Run `ralphloop run --resume` to go on with loop {}.", live.record.id))?;
            } else {
                super::show(&project.resume(live, &request)?)?;
                in_chat |= live.record.holder.origin != Origin::Run;
            }
        }
        if loops.is_empty() {
            let ended = project.resumable(&request.caller).context("there is no loop to resume")?;
            if ended.holder.origin == Origin::Run {
                return super::say("Run `ralphloop run --resume` to go on.");
            }
            super::show(&project.revive(ended, &request)?)?;
        } else if !in_chat {
            return Ok(ExitCode::SUCCESS);
        }
        super::say("It goes on when the agent next stops; send it any message.")
    }
}
