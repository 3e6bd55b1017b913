//! `ralphloop log`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::{report, words};
use crate::engine::Project;

/// List this project's loops, or show one round by round
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ralphloop log\n  ralphloop log last")]
pub struct LogArgs {
    /// A loop's id or its first characters, or `last`
    id: Option<String>,
    /// A JSON array, the latest first; with an id, one object
    #[arg(long)]
    json: bool,
}

impl LogArgs {
    pub fn run(self) -> Result<ExitCode> {
        let project = Project::open(super::paths()?);
        if let Some(id) = &self.id {
            let record = super::find(&project, Some(id))?;
            let checkpoints = project.checkpoints(&record).ok();
            let files = |round| checkpoints.as_ref()?.files(Some(round)).ok();
            return super::say(&match self.json {
                true => words::json(&report::details(&record, &files)),
                false => report::history(&record, &files, super::screen()),
            });
        }
        let records: Vec<_> = super::history(&project).collect();
        super::say(&match records.is_empty() {
            _ if self.json => words::json(&records.iter().map(report::summary).collect::<Vec<_>>()),
            true => "This project has had no loop yet.".into(),
            false => report::table(&records, super::screen()),
        })
    }
}
