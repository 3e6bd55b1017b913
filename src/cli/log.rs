//! `ralphloop log`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::display::{report, words};
use crate::store::journal;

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
        let paths = super::paths()?;
        let live =
            paths.loops().into_iter().rev().filter(|live| live.fault.is_none()).map(|live| live.record);
        let past = journal::past(&paths)
            .filter_map(|entry| entry.inspect_err(|cause| super::warn(&format!("{cause:#}"))).ok());
        let mut records = live.chain(past);
        if let Some(id) = &self.id {
            let found = records.find(|record| id == "last" || record.id.starts_with(id));
            let record = found.with_context(|| match id.as_str() {
                "last" => "this project has had no loop yet".into(),
                _ => format!("there is no such loop as {id}; `ralphloop log` lists them"),
            })?;
            return super::say(&if self.json {
                words::json(&report::summary(&record))
            } else {
                report::history(&record, super::screen())
            });
        }
        let records: Vec<_> = records.collect();
        super::say(&match records.is_empty() {
            _ if self.json => words::json(&records.iter().map(report::summary).collect::<Vec<_>>()),
            true => "This project has had no loop yet.".into(),
            false => report::table(&records, super::screen()),
        })
    }
}
