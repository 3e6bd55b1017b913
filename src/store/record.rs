//! A loop's private record. It lives outside the project, and becomes its journal entry.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::holder::{Holder, Origin};
use crate::conditions::{Condition, Conditions};
use crate::language::Frame;
use crate::platform;
use crate::rules::{Advice, Ending, Limits, Progress, Round, Terms, is_default};
use crate::sites::Sites;
use crate::workspace::{OldBaseline, Snapshot, Worktree};

/// The format of records that this program writes.
pub const VERSION: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub version: u32,
    pub id: String,
    /// The ended loop that this one picked up.
    pub resumes: Option<String>,
    /// The loop that this one took the place of.
    pub replaces: Option<String>,
    /// The state file's name.
    pub file: String,
    /// The hash of the state file as it was last written.
    pub staged: u64,
    /// The length and time of the state file when it was last read, to tell that it has not been edited.
    pub file_stamp: Option<(u64, Timestamp)>,
    /// A mark was put beside the state file, by which a clean-up can be told from a cancel.
    #[serde(skip_serializing_if = "is_default")]
    pub marked: bool,
    /// The prompt and the task are long, and are in a file of their own with this hash.
    pub long_texts: Option<u64>,
    pub started_at: Timestamp,
    /// The wall clock and the monotonic one, in milliseconds, when time was last counted.
    pub clock: (i64, Option<u64>),
    /// The milliseconds that were counted last.
    #[serde(skip)]
    pub step: u64,
    /// The other loops that were just seen at work on its files.
    #[serde(skip)]
    pub neighbours: Vec<String>,
    pub order: Order,
    pub holder: Holder,
    pub progress: Progress,
    pub end: Option<End>,
}

/// What was asked. A resumed loop has the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    /// Where the user started.
    pub dir: PathBuf,
    pub prompt: String,
    pub task: Option<String>,
    /// The message has a sentence beside the order, which may describe the work without commanding it.
    #[serde(skip_serializing_if = "is_default")]
    pub says_more: bool,
    /// An agent or a state file gave the task, so it is never read for a command.
    pub foreign_task: bool,
    /// The condition as the user stated it.
    pub promise: String,
    /// The condition in the state file, while that differs.
    pub edited_promise: Option<String>,
    /// The message with which the user last changed the condition.
    pub amendment: Option<String>,
    pub conditions: Conditions,
    /// The files that the work is compared with.
    pub baseline: Option<Baseline>,
    pub launch: Launch,
    /// The time of day that the user named as a limit. The time budget is kept in step with it.
    pub deadline: Option<Timestamp>,
    /// Limits that the user stated and that cannot be enforced.
    pub unenforced: Vec<String>,
    /// What "ralph it" would start again, while the agent may still decline the loop.
    pub declinable: Option<Frame>,
    #[serde(skip_serializing_if = "is_default")]
    pub sites: Sites,
    #[serde(skip_serializing_if = "is_default")]
    pub first_check: FirstCheck,
    /// Paths that must stay as they were.
    #[serde(skip_serializing_if = "is_default")]
    pub protected: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub review: ReviewPolicy,
    /// The host lets us watch the agent's commands, so it can be asked for checks of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub asks_for_checks: bool,
    /// What the user has told the loop since it started.
    #[serde(skip_serializing_if = "is_default")]
    pub steering: Vec<String>,
    /// The worktree that we made for it.
    #[serde(skip_serializing_if = "is_default")]
    pub worktree: Option<Worktree>,
}

/// The run of the check before any work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FirstCheck {
    pub stage: FirstCheckStage,
    /// What it found, as round 0.
    pub result: Option<Round>,
    /// The label of the conditions that it ran. It says nothing of others.
    pub of: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FirstCheckStage {
    /// It has yet to run, or is running.
    Due,
    /// It has run, and the agent has yet to hear of it.
    Untold,
    #[default]
    Over,
}

/// How a loop is reviewed. It is fixed at the start, so that the agent cannot change it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReviewPolicy {
    pub when: ReviewWhen,
    /// The refusals at which the loop ends.
    pub most: u32,
    /// A command or a host's name, in place of the agent's own client.
    pub reviewer: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReviewWhen {
    #[default]
    Off,
    /// Where no check shows that the work was done.
    Auto,
    Always,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    Taken {
        root: PathBuf,
        snapshot: Snapshot,
    },
    /// It becomes a snapshot when it is first needed.
    V1(OldBaseline),
}

/// How the outer loop starts its agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// A command that stands in for the client.
    pub agent: Option<String>,
    /// Flags for the client.
    pub flags: Vec<String>,
    /// The host whose client is started, if that is not Claude Code.
    #[serde(skip_serializing_if = "is_default")]
    pub host: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub ending: Ending,
    pub reason: String,
    pub at: Timestamp,
    /// The agent cancelled a loop of its own.
    #[serde(default)]
    pub by_agent: bool,
}

/// What became of a loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LoopChange {
    /// With whatever the user should know about it.
    Started(Vec<String>),
    /// With whether the condition changed.
    Amended(bool),
    /// Nothing that anyone need be told of.
    Kept,
    Paused,
    Resumed,
    /// Another round begins.
    #[serde(skip)]
    Continued(Advice),
    /// The agent found that no loop was asked for.
    Declined,
    /// The record says how.
    Ended,
}

/// A loop, and what was just done to it.
#[derive(Clone, Debug)]
pub struct Update {
    pub change: LoopChange,
    pub record: Record,
}

impl Order {
    /// The promise that the agent must give.
    pub fn promise(&self) -> &str {
        self.edited_promise.as_deref().unwrap_or(&self.promise)
    }

    /// The conditions, unless the promise is no longer the one that they check. An epic needs no promise.
    pub fn conditions_in_force(&self) -> Option<&Conditions> {
        (self.edited_promise.is_none()
            || self.conditions.label().is_none()
            || self.conditions.epic().is_some())
        .then_some(&self.conditions)
    }

    pub fn terms(&self) -> Terms {
        self.conditions_in_force().map(Conditions::terms).unwrap_or_default()
    }

    /// Whether something is asked for beyond the condition.
    pub fn has_work(&self) -> bool {
        self.task.is_some() || self.says_more
    }

    /// Whether the agent is to name checks of its own.
    pub fn wants_own_checks(&self) -> bool {
        self.asks_for_checks && !self.conditions.cover_the_goal() && self.terms() == Terms::default()
    }

    /// What the present conditions gave before any work, if that is known.
    pub fn at_start(&self) -> Option<&Round> {
        self.first_check.result.as_ref().filter(|_| self.first_check.of == self.conditions.label())
    }

    /// Whether the condition was changed in the state file, so that nothing can prove it.
    pub fn is_edited(&self) -> bool {
        self.edited_promise.is_some() || self.conditions.epic().is_some_and(|epic| epic.edited_id.is_some())
    }
}

impl Record {
    /// A running loop in its first round.
    pub fn new(origin: Origin) -> Self {
        let now = Timestamp::now();
        let unique = format!("{:?}", (now.as_nanosecond(), std::process::id()));
        Self {
            version: VERSION,
            id: format!("{:08x}", xxhash_rust::xxh3::xxh3_64(unique.as_bytes()) as u32),
            started_at: Timestamp::from_second(now.as_second()).unwrap_or(now),
            clock: (now.as_millisecond(), platform::monotonic_ms()),
            order: Order { foreign_task: matches!(origin, Origin::Agent | Origin::File), ..Order::default() },
            holder: Holder { origin, ..Holder::default() },
            progress: Progress { iteration: 1, ..Progress::default() },
            ..Self::default()
        }
    }

    /// With no limit on rounds there would be no last pass, so the promise then ends the loop.
    pub fn set_limits(&mut self, limits: Limits) {
        self.progress.limits = limits;
        self.order
            .conditions
            .0
            .retain(|condition| limits.iterations > 0 || !matches!(condition, Condition::Passes(_)));
    }

    /// Marks it as ended.
    pub fn finish(&mut self, ending: Ending, reason: String) {
        self.end = Some(End { ending, reason, at: Timestamp::now(), by_agent: false });
    }

    /// Pauses a loop whose session is gone. Nobody worked on it since it was last saved, so that time is given back.
    pub fn shelve(&mut self) {
        self.progress.spent.millis =
            self.progress.spent.millis.saturating_sub(std::mem::take(&mut self.step));
        self.holder.leave();
    }

    /// Counts the time since the last call.
    pub fn tick(&mut self) {
        self.advance((Timestamp::now().as_millisecond(), platform::monotonic_ms()));
    }

    /// The wall clock can be set and the monotonic one starts again at a boot, so the smaller step is believed.
    fn advance(&mut self, now: (i64, Option<u64>)) {
        let wall = u64::try_from(now.0.saturating_sub(self.clock.0)).ok();
        let steady = now.1.zip(self.clock.1).and_then(|(now, then)| now.checked_sub(then));
        self.step =
            if self.holder.is_paused() { 0 } else { wall.into_iter().chain(steady).min().unwrap_or(0) };
        self.progress.spent.millis = self.progress.spent.millis.saturating_add(self.step);
        self.clock = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_that_jumps_neither_spends_nor_refunds_time() {
        let mut record = Record { clock: (1_000_000, Some(50_000)), ..Record::default() };
        for now in [(9_000_000, Some(51_000)), (5, Some(52_000)), (1005, Some(3))] {
            record.advance(now);
        }
        assert_eq!(record.progress.spent.millis, 3000);
        record.holder.leave();
        record.advance((9005, Some(8003)));
        assert_eq!(record.progress.spent.millis, 3000);
    }
}
