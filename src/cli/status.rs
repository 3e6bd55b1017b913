//! `ralphloop status`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::report::{self, Status};
use crate::display::words;

/// Show where the loop stands, or how the last one ended
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop status --json")]
pub struct Args {
    /// One JSON object
    #[arg(long)]
    json: bool,
    /// One short line for the client's status line, or nothing if there is no loop
    #[arg(long, conflicts_with = "json")]
    line: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let status = Status::of(&super::place()?);
        if self.json {
            return super::say(&words::json(&status.json()));
        } else if !self.line {
            return super::say(&status.text(super::screen()));
        }
        let client = crate::host::client_id();
        let shown = status.loops.iter().find(|record| record.host == client).or(status.loops.first());
        shown.map_or(Ok(ExitCode::SUCCESS), |record| super::say(&report::line(record)))
    }
}
