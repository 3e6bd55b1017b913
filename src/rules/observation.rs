//! What is seen of a condition, and the reasons why a pass may not be proof.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a condition stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckStatus {
    /// Nothing checks it, or the check was not run.
    #[default]
    Unchecked,
    Passed,
    /// It failed, or items are still open.
    Failed,
    /// It could not start or ran out of time.
    Broken,
}

/// One look at one condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observation {
    pub status: CheckStatus,
    /// Failing tests or open items, where they can be counted.
    pub failures: Option<u32>,
    /// The first few of them by name.
    pub left: Vec<String>,
    /// The same failures give the same signature.
    pub signature: u64,
    /// The signature is of failing tests' names.
    pub named: bool,
    /// What is left is issues or items, not failures.
    pub items: bool,
    /// What the agent is shown.
    pub detail: String,
    /// Why the check is broken, or why nothing that is open can be worked on.
    pub obstacle: Option<String>,
    pub caveats: Vec<Caveat>,
    /// What was measured, where the condition is a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<Measure>,
    /// What was found, in one line for people. If it is empty, the status speaks.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub found: String,
}

/// A measured number, and which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub value: f64,
    pub lower_is_better: bool,
}

impl Measure {
    /// Higher for a better number.
    pub fn merit(self) -> f64 {
        if self.lower_is_better { -self.value } else { self.value }
    }
}

/// Something that the user must know about a pass. The order is that in which they are named.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caveat {
    /// One way in which the check was weakened.
    Weakened(String),
    ConditionEdited,
    PlanMode,
    StartLost,
    NothingToMake,
    NoTests,
    /// The condition is only words.
    NoCommand,
    /// Why a part of the condition has no check.
    Unchecked(String),
    ChosenByGoal,
    /// No start could be recorded for the guard.
    Unwatched,
    /// No file has changed, and nothing shows that the check ever failed.
    NoWork,
    /// Worth knowing, and no reason to doubt a pass.
    Remark(String),
}

impl Caveat {
    /// Whether a pass with this caveat is only the agent's claim. A new kind is, unless it is named here.
    pub fn is_doubt(&self) -> bool {
        !matches!(self, Self::Weakened(_) | Self::Remark(_))
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Weakened(text) | Self::Unchecked(text) | Self::Remark(text) => text,
            Self::ConditionEdited => "the condition was changed in the state file",
            Self::PlanMode => "no check runs in plan mode",
            Self::StartLost => "the project can no longer be compared with its start",
            Self::NothingToMake => "`make` took the check to be up to date, and ran nothing",
            Self::NoTests => "the check passed without running a test",
            Self::NoCommand => "no command checks this condition",
            Self::ChosenByGoal => "the agent's goal chose this check",
            Self::Unwatched => "changes to the tests could not be watched",
            Self::NoWork => "no file has changed, and the check was never seen to fail",
        })
    }
}

impl Observation {
    pub fn broken(cause: impl fmt::Display) -> Self {
        let cause = format!("{cause:#}");
        Self { status: CheckStatus::Broken, detail: cause.clone(), obstacle: Some(cause), ..Self::default() }
    }

    pub fn unchecked(caveat: Caveat) -> Self {
        Self { caveats: vec![caveat], ..Self::default() }
    }

    /// Whether the conditions after this one need not be looked at.
    pub fn is_unmet(&self) -> bool {
        matches!(self.status, CheckStatus::Failed | CheckStatus::Broken)
    }
}

/// The first that is unmet, or else the last that was checked.
pub(super) fn deciding(observations: &[Observation]) -> Option<&Observation> {
    let checked = || observations.iter().rfind(|seen| seen.status != CheckStatus::Unchecked);
    observations.iter().find(|seen| seen.is_unmet()).or_else(checked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unmet_condition_decides_and_an_unchecked_one_never_does() {
        let passed = Observation { status: CheckStatus::Passed, ..Observation::default() };
        let mut all = vec![passed, Observation::unchecked(Caveat::NoCommand)];
        assert_eq!(deciding(&all), all.first());
        all.insert(1, Observation::broken("x"));
        assert_eq!(deciding(&all), all.get(1));
    }
}
