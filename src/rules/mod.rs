//! Decides, after each round, whether a loop goes on or ends, and why.
//!
//! This module is pure: no files, no clock, no processes.

mod facts;
mod judge;
mod observation;
mod scrutiny;
mod standing;
mod standstill;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use facts::{Objection, RoundFacts};
pub use judge::{Advice, Finish, Terms, Verdict};
pub use observation::{Caveat, CheckStatus, Measure, Observation};
pub use scrutiny::{CommandRun, OwnCheck, OwnChecks, Review};

/// The promise when the user names none.
pub const DEFAULT_PROMISE: &str = "COMPLETE";
/// How many past rounds a loop remembers.
const HISTORY: usize = 500;

/// How a loop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// The check passed, and was not weakened.
    Proven,
    /// The agent gave the promise, and no honest check stands behind it.
    Claimed,
    /// Rounds, time, tokens or money ran out.
    Limit,
    /// There was no progress.
    Stalled,
    /// The agent needs the user.
    Blocked,
    /// It was ended from outside.
    Cancelled,
    /// It could not go on.
    Error,
}

impl Ending {
    /// The name used in banners and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Claimed => "claimed",
            Self::Limit => "limit",
            Self::Stalled => "stalled",
            Self::Blocked => "blocked",
            Self::Cancelled => "cancelled",
            Self::Error => "error",
        }
    }

    /// Whether "resume ralph" picks the loop up again.
    pub fn is_resumable(self) -> bool {
        matches!(self, Self::Limit | Self::Stalled | Self::Blocked)
    }
}

/// What a loop may spend. Zero means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    /// Rounds in all; for an epic, rounds without progress.
    pub iterations: u32,
    /// Time, not counting pauses.
    pub seconds: u64,
    /// Input, cache-write and output tokens.
    pub tokens: u64,
    /// Money, which only the outer loop can see.
    pub dollars: f64,
}

impl Limits {
    /// Whether none of these is looser than its like in `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        let pairs = [
            (self.iterations.into(), other.iterations.into()),
            (self.seconds, other.seconds),
            (self.tokens, other.tokens),
        ];
        pairs.into_iter().all(|(own, most)| most == 0 || (1..=most).contains(&own))
    }
}

/// What a loop has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spent {
    /// Rounds that were finished.
    pub rounds: u32,
    /// Time, not counting pauses.
    pub millis: u64,
    /// Input, cache-write and output tokens.
    pub tokens: u64,
    /// Money, by the client's own figures.
    pub dollars: f64,
}

/// How many rounds of each kind of standstill are borne. Zero turns a rule off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StallThresholds {
    /// Rounds with nothing new before the agent is nudged.
    pub nudge: u32,
    /// Rounds with nothing new before the loop ends.
    pub stall: u32,
    /// Rounds with the same failing tests before the advice changes.
    pub rethink: u32,
    /// Rounds with the same failing tests before the loop ends.
    pub give_up: u32,
    /// Rounds in all for an epic.
    pub epic_ceiling: u32,
}

impl Default for StallThresholds {
    fn default() -> Self {
        Self { nudge: 2, stall: 3, rethink: 5, give_up: 10, epic_ceiling: 200 }
    }
}

/// What is remembered of a round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    /// Counted from 1.
    pub number: u32,
    /// What the check said.
    pub check: CheckStatus,
    /// Failing tests or open items, where they can be counted.
    pub failures: Option<u32>,
    /// The same failures give the same signature.
    pub signature: u64,
    /// The signature is of failing tests' names.
    pub named: bool,
    /// The fingerprint of the project's content, if there is a tree to compare. Zero is the start.
    pub tree: Option<u64>,
    /// The agent gave the promise.
    pub promised: bool,
    /// The check passed only after being weakened.
    pub weakened: bool,
    /// What was decided, and why.
    pub decision: String,
    /// How many conditions were passed before the one that decided.
    #[serde(skip_serializing_if = "is_default")]
    pub stage: usize,
    /// What was measured, where a condition is a number.
    #[serde(skip_serializing_if = "is_default")]
    pub measure: Option<Measure>,
    /// The files as the agent left them.
    #[serde(skip_serializing_if = "is_default")]
    pub snapshot: Option<String>,
    /// The end of the agent's last message.
    #[serde(skip_serializing_if = "is_default")]
    pub note: String,
    /// In a climb, it was no better, so its changes were undone.
    #[serde(skip_serializing_if = "is_default")]
    pub taken_back: bool,
}

/// Keeps what a loop does not use out of its record.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How far a loop has come, and how far it may go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The round in progress; for an epic, counted from the last progress.
    pub iteration: u32,
    /// What it may spend.
    pub limits: Limits,
    /// What it has spent.
    pub spent: Spent,
    /// The agent is to set the limit on rounds in its first round, up to the present one.
    pub agent_sets_limit: bool,
    /// For an epic, the issues that were open at the last look.
    pub open: Option<u32>,
    /// The latest rounds, oldest first.
    pub rounds: Vec<Round>,
    /// What was last seen of each condition, up to the first that did not hold.
    pub observations: Vec<Observation>,
    /// The tree's fingerprint after the last check, which may have written files itself.
    pub tree_after_check: Option<u64>,
    /// How many files differ from the start, and the first few of them.
    pub changed: Option<(usize, Vec<String>)>,
    /// The files at the last look.
    #[serde(skip_serializing_if = "is_default")]
    pub snapshot: Option<String>,
    /// The files as the loop that this one resumes left them.
    #[serde(skip_serializing_if = "is_default")]
    pub resumed_at: Option<String>,
    /// What the outer loop hands from one round to the next.
    pub notes: Vec<String>,
    /// The last round's caveats that belong to the loop, not to one condition.
    #[serde(skip_serializing_if = "is_default")]
    pub caveats: Vec<Caveat>,
    /// The first few files that the check itself has changed.
    #[serde(skip_serializing_if = "is_default")]
    pub rewritten: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub review: Review,
    #[serde(skip_serializing_if = "is_default")]
    pub own_checks: OwnChecks,
}

impl Progress {
    /// The observation that decided the last round.
    pub fn finding(&self) -> Option<&Observation> {
        observation::deciding(&self.observations)
    }

    /// Every caveat of the last round.
    pub fn all_caveats(&self) -> impl Iterator<Item = &Caveat> {
        self.observations.iter().flat_map(|seen| &seen.caveats).chain(&self.caveats)
    }

    pub fn weakenings(&self) -> impl Iterator<Item = &Caveat> {
        self.all_caveats().filter(|caveat| matches!(caveat, Caveat::Weakened(_)))
    }

    /// Which budget has run out, if one has. Rounds are judged only when one ends.
    pub fn exhausted(&self) -> Option<&'static str> {
        let (limits, spent) = (self.limits, self.spent);
        let budgets = [
            (limits.seconds > 0 && spent.millis / 1000 >= limits.seconds, "the time budget ran out"),
            (limits.tokens > 0 && spent.tokens >= limits.tokens, "the token budget ran out"),
            (limits.dollars > 0.0 && spent.dollars >= limits.dollars, "the budget in dollars ran out"),
        ];
        budgets.into_iter().find_map(|(over, why)| over.then_some(why))
    }

    /// What is left of the time budget, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        let (budget, spent) =
            (Duration::from_secs(self.limits.seconds), Duration::from_millis(self.spent.millis));
        (!budget.is_zero()).then(|| budget.saturating_sub(spent))
    }

    /// The same loop with a fresh allowance.
    pub fn renewed(&self) -> Self {
        let own_checks = OwnChecks { refusals: 0, ..self.own_checks.clone() };
        Self {
            iteration: 1,
            limits: self.limits,
            notes: self.notes.clone(),
            resumed_at: self.snapshot.clone(),
            own_checks,
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zero_budget_never_runs_out() {
        let mut state =
            Progress { spent: Spent { millis: 5000, tokens: 10, ..Spent::default() }, ..Progress::default() };
        assert_eq!(state.exhausted(), None);
        state.limits.seconds = 5;
        assert_eq!(state.exhausted(), Some("the time budget ran out"));
        assert_eq!(state.renewed().exhausted(), None);
    }

    #[test]
    fn an_endings_name_is_its_json() {
        use Ending::*;
        for ending in [Proven, Claimed, Limit, Stalled, Blocked, Cancelled, Error] {
            assert_eq!(serde_json::to_value(ending).unwrap(), ending.name());
        }
    }
}
