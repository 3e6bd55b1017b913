//! What comes out of reading a message.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Intent;

/// What a message asks for, and the details it gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// What is asked of the loop.
    pub intent: Intent,
    /// The message starts nothing by itself but may be an order, so the agent is to be asked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ask: bool,
    /// The work, in the user's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The condition that ends the loop, in the user's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promise: Option<String>,
    /// Rounds in all; 0 means no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_iterations: Option<u32>,
    /// The time budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_seconds: Option<u64>,
    /// The token budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u64>,
    /// The budget in dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_dollars: Option<f64>,
    /// The time of day at which to stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_at: Option<TimeOfDay>,
    /// The words of a limit that cannot be enforced, such as one in euros.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unenforced_limit: Option<String>,
    /// The limits add to the loop's own, as in "ten more rounds".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
    /// A command that must succeed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify: Option<String>,
    /// A beads epic to drain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epic: Option<String>,
    /// What must stay as it is: paths and globs as they were typed, or [`Self::THE_TESTS`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub protect: Vec<String>,
    /// The tests whose failures do not count: a name, a path or plain words for each, or [`Self::OLD_FAILURES`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<String>,
    /// A checklist's optional items need not be done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skip_optional: bool,
    /// The sections of a checklist that need not be done, by words from their headings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip_sections: Vec<String>,
    /// With [`Intent::Amend`], the files are to be put back and nothing else changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restore: Option<Restore>,
}

/// The state that a loop's files are to go back to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Restore {
    /// As they were after this round. Round 0 is the start.
    Round(u32),
    /// As they were after the best round.
    Best,
    /// As they were before the last restore.
    Undo,
}

/// The entries of [`Frame::protect`], by their kind. Each is a glob, or [`Frame::THE_TESTS`].
#[derive(Debug, Default)]
pub struct Protection {
    /// What must stay as it is.
    pub closed: Vec<String>,
    /// If there are any, nothing else may change.
    pub open: Vec<String>,
}

impl Protection {
    /// Sorts the entries.
    pub fn of(entries: &[String]) -> Self {
        let mut sorted = Self::default();
        for entry in entries {
            match entry.strip_prefix(Frame::OUTSIDE) {
                Some(glob) => sorted.open.push(glob.into()),
                None => sorted.closed.push(entry.clone()),
            }
        }
        sorted
    }
}

impl Frame {
    /// In [`Self::protect`], every test file.
    pub const THE_TESTS: &str = "the tests";
    /// In [`Self::protect`], the start of what may change. All that no such entry names must stay as it is.
    pub const OUTSIDE: &str = "outside ";
    /// In [`Self::ignore`], whatever failed before the loop began.
    pub const OLD_FAILURES: &str = "old failures";

    /// Whether the message states any limit.
    pub fn has_limit(&self) -> bool {
        self.max_iterations.is_some()
            || self.max_seconds.or(self.max_tokens).is_some()
            || self.max_dollars.is_some()
            || self.stop_at.is_some()
            || self.unenforced_limit.is_some()
            || self.more
    }

    /// This frame, with whatever it lacks taken from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            task: self.task.or(other.task),
            promise: self.promise.or(other.promise),
            max_iterations: self.max_iterations.or(other.max_iterations),
            max_seconds: self.max_seconds.or(other.max_seconds),
            max_tokens: self.max_tokens.or(other.max_tokens),
            max_dollars: self.max_dollars.or(other.max_dollars),
            stop_at: self.stop_at.or(other.stop_at),
            unenforced_limit: self.unenforced_limit.or(other.unenforced_limit),
            verify: self.verify.or(other.verify),
            epic: self.epic.or(other.epic),
            protect: union(self.protect, other.protect),
            ignore: union(self.ignore, other.ignore),
            skip_optional: self.skip_optional || other.skip_optional,
            skip_sections: union(self.skip_sections, other.skip_sections),
            ..self
        }
    }
}

/// Both lists, in order, with nothing twice.
pub(super) fn union(mut all: Vec<String>, more: impl IntoIterator<Item = String>) -> Vec<String> {
    for item in more {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}

/// A time on the user's own clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeOfDay {
    /// From 0 to 23.
    pub hour: u8,
    /// From 0 to 59.
    pub minute: u8,
    /// Neither "am" nor "pm" was said, so twelve hours later may be meant.
    pub ambiguous: bool,
}

/// How a request was put.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    /// In ordinary words.
    #[default]
    Phrase,
    /// In words that name ralph.
    Named,
    /// As a slash command.
    Command,
    /// As `*agent-loop`.
    AgentLoop,
}

/// A frame with the reasons for it.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// What the message asks for.
    pub frame: Frame,
    /// How it was put.
    pub form: Form,
    /// For a message that the agent is asked about, the start that it would be.
    pub offer: Option<Frame>,
    /// The message says only "ralph it" or the like, so it can take up an offer.
    pub accepts: bool,
    /// The command came after `--verify`, not out of a sentence.
    pub explicit_verify: bool,
    /// For a command, its text without the name and the flags.
    pub body: Option<String>,
    /// The file that holds the prompt. The caller reads it, and passes its text to [`super::Grammar::with_prompt`].
    pub prompt_file: Option<String>,
    /// What the user should be told, such as a flag that was not understood.
    pub notes: Vec<String>,
    /// Why a command, or a message past the size limit, was not read.
    pub error: Option<String>,
    /// Some of the message was not searched: code, a quotation, a paste, or a command of the host's own.
    pub masked: bool,
    /// The bytes that each slot was taken from.
    pub spans: Vec<(&'static str, Range<usize>)>,
    /// Every rule that matched, whether or not it was obeyed.
    pub matches: Vec<Weighed>,
}

/// A rule that matched, and what counted for and against it.
#[derive(Clone, Debug)]
pub struct Weighed {
    /// The rule's name.
    pub rule: String,
    /// The bytes that it matched.
    pub span: Range<usize>,
    /// The rule's own score plus every cue's weight. It is obeyed from 1 up.
    pub score: i32,
    /// The name, weight and reason of each cue that applied.
    pub cues: Vec<(String, i32, String)>,
}

impl Weighed {
    /// A cue of this weight outweighs everything that can count for a built-in rule.
    pub const VETO: i32 = -9;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_is_no_limit_and_dollars_are() {
        let task = Frame { task: Some("x".into()), ..Frame::default() };
        let priced =
            task.clone().or(Frame { task: Some("y".into()), max_dollars: Some(5.0), ..Frame::default() });
        assert_eq!((task.has_limit(), priced.has_limit(), priced.task), (false, true, task.task));
    }
}
