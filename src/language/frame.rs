//! What comes out of reading a message.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Intent;

/// What a message asks for, and the details it gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// What is asked of the loop.
    pub intent: Intent,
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
    /// The limits add to the loop's own, as in "ten more rounds".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
    /// A command that must succeed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify: Option<String>,
    /// A beads epic to drain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epic: Option<String>,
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
    /// For a near miss, the start that it would have been.
    pub offer: Option<Frame>,
    /// The message says only "ralph it" or the like, so it can take up an offer.
    pub accepts: bool,
    /// The command came after `--verify`, not out of a sentence.
    pub explicit_verify: bool,
    /// For a command, its text without the name and the flags.
    pub body: Option<String>,
    /// Why a command, or a message past the size limit, was not read.
    pub error: Option<String>,
    /// Some of the message was not searched: code, a quotation, a paste, or another tool's command.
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
    fn only_the_slots_that_were_given_are_written() {
        let frame = Frame { intent: Intent::Start, max_iterations: Some(0), ..Frame::default() };
        assert_eq!(serde_json::to_string(&frame).unwrap(), r#"{"intent":"start","max_iterations":0}"#);
    }
}
