//! What the outer loop tells whoever is watching it.

use jiff::Timestamp;

use super::RunResult;
use super::drain::{DrainReport, EpicResult, PlannedEpic};
use crate::store::record::{Record, Update};

/// Something that the user is told.
pub enum RunEvent<'a> {
    Started(&'a Update),
    RoundStarted(&'a Record),
    RoundEnded(&'a Record),
    Denied {
        tool: &'a str,
        hint: &'a str,
    },
    Waiting {
        seconds: u64,
        until: Timestamp,
        rate_limit: bool,
        cause: &'a str,
    },
    Note(&'a str),
    Stopped(&'a RunResult),
    Plan(&'a [PlannedEpic]),
    EpicStarted(&'a PlannedEpic),
    EpicEnded(&'a EpicResult),
    /// A line that the process of a drain's job printed.
    FromJob {
        epic: &'a str,
        line: &'a str,
        is_fault: bool,
    },
    Drained(&'a DrainReport),
}

pub trait Observer {
    fn tell(&self, event: &RunEvent);

    /// What is going on at this moment. It is called many times a second.
    fn show(&self, record: &Record, activity: &str);
}
