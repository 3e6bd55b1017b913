//! `ralphloop status`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::report::{self, Status};
use crate::display::words;
use crate::hosts::claude::{self, status_line::Asker};
use crate::store::ProjectPaths;

/// Show where the loop stands, or how the last one ended
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop status --json\n  ralphloop status --all")]
pub struct StatusArgs {
    /// One JSON object
    #[arg(long)]
    json: bool,
    /// One short line for the client's status line, or nothing if there is no loop
    #[arg(long, conflicts_with = "json")]
    line: bool,
    /// The loops of every project and worktree
    #[arg(long, conflicts_with = "line")]
    all: bool,
}

impl StatusArgs {
    pub fn run(self) -> Result<ExitCode> {
        if self.line {
            return line(&Asker::on_stdin());
        }
        if self.all {
            let all = report::Everywhere::of(&super::paths()?);
            return super::say(&if self.json { words::json(&all.json()) } else { all.text(super::screen()) });
        }
        let status = Status::of(&super::paths()?);
        super::say(&if self.json { words::json(&status.json()) } else { status.text(super::screen()) })
    }
}

fn line(asker: &Asker) -> Result<ExitCode> {
    let paths = match &asker.project {
        Some(root) => ProjectPaths::new(&claude::folders()?, root),
        None => super::paths()?,
    };
    let shown = report::concerning(asker.session.as_deref(), paths.loops());
    shown.map_or(Ok(ExitCode::SUCCESS), |record| super::say(&report::line(&record)))
}
