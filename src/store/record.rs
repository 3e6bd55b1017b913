//! A loop's private record. It lives outside the project, and becomes its journal entry.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::conditions::checklist::Item;
use crate::language::Frame;
use crate::platform;
use crate::rules::{Ending, Goal, Limits, Loop, Round};
use crate::toolchains::Runner;
use crate::workspace::Baseline;

/// The format of records that this program writes.
pub const VERSION: u32 = 1;

/// The door through which a loop was started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    Chat,
    Terminal,
    /// The agent, through MCP.
    Agent,
    /// A state file that something else wrote.
    File,
    /// The outer loop.
    Run,
}

/// The doubt of a condition that is only words.
pub const UNCHECKABLE: &str = "no command checks this condition";

/// How the condition is checked. It is fixed when the user states the condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    pub runners: Vec<Runner>,
    /// One of the runners is a test suite, which proves nothing if it runs no test.
    pub runs_tests: bool,
    pub checklist: Option<Checklist>,
    pub epic: Option<String>,
    /// Why the agent's word is needed for all or part of the condition.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checklist {
    /// As the user named it.
    pub name: String,
    pub path: PathBuf,
    pub at_start: Vec<Item>,
}

impl Check {
    pub fn lines(&self) -> Vec<String> {
        self.runners.iter().map(|runner| runner.line.clone()).collect()
    }

    /// What is looked at, for people. `None` if nothing is.
    pub fn label(&self) -> Option<String> {
        let lists = self
            .checklist
            .iter()
            .map(|list| list.name.clone())
            .chain(self.epic.iter().map(|id| format!("epic {id}")));
        Some(lists.chain(self.lines()).collect::<Vec<_>>().join(", ")).filter(|label| !label.is_empty())
    }
}

/// The latest result of the check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub round: Round,
    /// What the agent is shown: failures, open items, or why the check could not run.
    pub detail: String,
    /// The names of what is failing or open, for the user.
    pub left: Vec<String>,
    pub weakened: Vec<String>,
    /// What is left is issues or items, not failures.
    pub items: bool,
    /// Nothing that is open can be worked on.
    pub stuck: bool,
    /// The suite passed without running a test.
    pub empty: bool,
    pub slow: bool,
    /// The tree's fingerprint once the check had run, since a check may write files itself.
    pub tree_after: Option<u64>,
}

/// How far the host's account of the session has been followed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Watch {
    /// For each transcript: the bytes read, and the last reply with the tokens counted for it.
    pub read: BTreeMap<String, (u64, String, u64)>,
    /// The turn that started the loop, until the agent has answered it.
    pub unanswered: Option<String>,
    pub used_tools: bool,
    /// Continuations since the last tool call.
    pub continuations: u32,
    /// Background commands that were waited for already.
    pub waited: Vec<String>,
    /// Stops in a row that spent no round.
    pub free_stops: u32,
    /// The user has been shown that the loop is paused.
    pub pause_shown: bool,
    /// The host did not say which process it is, so the one on record may be a shell between it and us.
    pub host_guessed: bool,
}

/// What an agent did to a loop, which the user has yet to be shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    /// With whatever the user should know about it.
    Started(Vec<String>),
    /// With whether the condition changed.
    Amended(bool),
    Ended,
}

/// How the outer loop starts its agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// A command that stands in for the client.
    pub agent: Option<String>,
    /// Flags for the client.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub ending: Ending,
    pub reason: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub version: u32,
    pub id: String,
    pub origin: Origin,
    /// The ended loop that this one picked up.
    pub resumes: Option<String>,
    /// The loop that this one took the place of.
    pub replaces: Option<String>,
    /// The state file's name.
    pub file: String,
    /// The hash of the state file as it was last written.
    pub staged: u64,
    pub session: Option<String>,
    /// The process that hosts the session.
    pub host: Option<u32>,
    /// The session has ended.
    pub left: bool,
    /// A later session has been told of the loop.
    pub told: bool,
    pub paused: bool,
    pub started_at: Timestamp,
    /// The wall clock and the monotonic one, in milliseconds, when time was last counted.
    pub clock: (i64, Option<u64>),
    /// The milliseconds that were counted last.
    #[serde(skip)]
    pub step: u64,
    /// Where the user started.
    pub dir: PathBuf,
    pub prompt: String,
    pub task: Option<String>,
    /// An agent or a state file gave the task, so it is never read for a command.
    pub foreign_task: bool,
    /// The condition as the user stated it.
    pub promise: String,
    /// The message with which the user last changed the condition.
    pub amendment: Option<String>,
    /// The condition in the state file, while that differs.
    pub edited_promise: Option<String>,
    pub check: Check,
    /// The epic in the state file, while that differs.
    pub edited_epic: Option<String>,
    pub baseline: Option<Baseline>,
    #[serde(flatten)]
    pub state: Loop,
    pub finding: Option<Finding>,
    /// How many files differ from the start, and the first few of them.
    pub changed: Option<(usize, Vec<String>)>,
    pub watch: Watch,
    /// What the outer loop hands from one round to the next.
    pub notes: Vec<String>,
    pub launch: Launch,
    /// The time of day that the user named as a limit. The time budget is kept in step with it.
    pub deadline: Option<Timestamp>,
    /// Limits that the user stated and that cannot be enforced, each with why.
    pub unenforced: Vec<String>,
    /// What "ralph it" would start again, while the agent may still decline the loop.
    pub declinable: Option<Frame>,
    pub end: Option<End>,
}

/// The user's limits for a loop that states none.
pub fn default_limits(settings: &Settings, goal: Goal) -> Limits {
    match goal {
        Goal::Epic => Limits { iterations: settings.epic_iterations, ..settings.limits },
        _ => settings.limits,
    }
}

impl Record {
    /// A running loop in its first round.
    pub fn new(origin: Origin) -> Self {
        let now = Timestamp::now();
        let mut record = Self { version: VERSION, origin, ..Self::default() };
        record.foreign_task = matches!(origin, Origin::Agent | Origin::File);
        let unique = (now.as_nanosecond(), std::process::id());
        record.id = format!("{:08x}", xxhash_rust::xxh3::xxh3_64(format!("{unique:?}").as_bytes()) as u32);
        record.started_at = Timestamp::from_second(now.as_second()).unwrap_or(now);
        record.clock = (now.as_millisecond(), platform::monotonic_ms());
        record.state.iteration = 1;
        record
    }

    /// The promise that the agent must give.
    pub fn promise(&self) -> &str {
        self.edited_promise.as_deref().unwrap_or(&self.promise)
    }

    /// The epic that is worked on.
    pub fn epic(&self) -> Option<&str> {
        self.edited_epic.as_deref().or(self.check.epic.as_deref())
    }

    /// The check's label, unless the promise is no longer the one that it checks.
    pub fn check_label(&self) -> Option<String> {
        self.check.label().filter(|_| self.edited_promise.is_none())
    }

    /// Whether the condition was changed in the state file, so that nothing can prove it.
    pub fn is_edited(&self) -> bool {
        self.edited_promise.is_some() || self.edited_epic.is_some()
    }

    /// Passes that have lost their count could never end, so the promise ends them instead.
    pub fn set_limits(&mut self, limits: Limits) {
        self.state.limits = limits;
        if self.state.goal == Goal::Passes && limits.iterations == 0 {
            self.state.goal = Goal::Promise;
        }
    }

    /// Marks it as ended.
    pub fn finish(&mut self, ending: Ending, reason: String) {
        self.end = Some(End { ending, reason, at: Timestamp::now() });
    }

    /// Its session has ended or crashed.
    pub fn is_abandoned(&self) -> bool {
        self.left || !self.watch.host_guessed && self.host_is_gone()
    }

    /// Nobody is taking it further.
    pub fn is_idle(&self) -> bool {
        self.paused || self.is_abandoned()
    }

    pub fn host_is_gone(&self) -> bool {
        self.host.is_some_and(|pid| !platform::is_alive(pid))
    }

    /// Pauses a loop whose session is gone. Nobody worked on it since it was last saved, so that time is given back.
    pub fn shelve(&mut self) {
        self.state.spent.millis = self.state.spent.millis.saturating_sub(std::mem::take(&mut self.step));
        (self.paused, self.left, self.watch.pause_shown) = (true, true, true);
    }

    /// Counts the time since the last call.
    pub fn tick(&mut self) {
        self.advance((Timestamp::now().as_millisecond(), platform::monotonic_ms()));
    }

    /// The wall clock can be set and the monotonic one starts again at a boot, so the smaller step is believed.
    fn advance(&mut self, now: (i64, Option<u64>)) {
        let wall = u64::try_from(now.0.saturating_sub(self.clock.0)).ok();
        let steady = now.1.zip(self.clock.1).and_then(|(now, then)| now.checked_sub(then));
        self.step = wall.into_iter().chain(steady).min().filter(|_| !self.paused).unwrap_or(0);
        self.state.spent.millis = self.state.spent.millis.saturating_add(self.step);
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
        assert_eq!(record.state.spent.millis, 3000);
        record.paused = true;
        record.advance((9005, Some(8003)));
        assert_eq!(record.state.spent.millis, 3000);
    }

    #[test]
    fn a_record_survives_json() {
        let mut record = Record::new(Origin::Run);
        record.state.rounds.push(Round { signature: u64::MAX, ..Round::default() });
        assert_eq!(serde_json::from_str::<Record>(&serde_json::to_string(&record).unwrap()).unwrap(), record);
    }
}
