//! The seam to a host: its events and our replies in neutral form, and what it can tell of a session.

use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::Value;

use crate::engine::review::Reviewers;
use crate::store::holder::HostProcess;

#[derive(Clone, Debug, Default)]
pub struct HostEvent {
    pub kind: EventKind,
    pub session: String,
    /// Where the agent is, if the host says.
    pub dir: Option<PathBuf>,
    /// The same for every event of one turn, or empty.
    pub turn: String,
    /// No command may run.
    pub planning: bool,
    pub in_subagent: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum EventKind {
    /// The user has typed this.
    Prompt(String),
    /// The agent is about to ask the user something.
    Question,
    /// The agent is about to call any other tool. If that is the shell, this is the command.
    BeforeTool {
        command: Option<String>,
    },
    /// A shell command has run to its end. One that was denied or sent to the background has not.
    CommandRan {
        command: String,
        passed: bool,
    },
    AfterTools,
    /// The agent has stopped. `continued` says that we had already kept this turn going.
    Stop {
        reply: String,
        continued: bool,
        background: Vec<String>,
    },
    /// An API error or a usage limit ended the turn.
    TurnFailed,
    /// `cleared` says that it takes the place of the process's last session.
    SessionStart {
        cleared: bool,
    },
    /// The agent has lost most of its memory of the session.
    Compacted,
    #[default]
    SessionEnd,
}

/// What a host is told. No reply blocks a message.
#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    /// For the user. It costs the model nothing.
    pub shown: Vec<String>,
    /// For the agent. At a Stop, this is what keeps it working.
    pub context: Vec<String>,
    /// Why the tool may not be used.
    pub denial: Option<&'static str>,
    /// Why the turn ends at once.
    pub halt: Option<String>,
    pub notification: Option<String>,
}

impl Reply {
    /// One line for the user.
    pub fn note(&mut self, text: &str) {
        self.shown.push(format!("ralphloop: {}", crate::text::line(text, 600)));
    }
}

/// What has happened in a session since the last look.
#[derive(Debug, Default, PartialEq)]
pub struct Activity {
    /// What the user typed during a turn.
    pub typed: Vec<String>,
    /// The host's notes on background commands that have ended.
    pub finished: Vec<String>,
    /// The user interrupted the agent, which has not spoken since.
    pub interrupted: bool,
    pub user_spoke: bool,
    pub agent_spoke: bool,
    /// The text of each of the agent's messages.
    pub said: Vec<String>,
    pub used_tools: bool,
    /// Input, cache-write and output tokens, subagents included. Cache reads do not count.
    pub tokens: u64,
}

/// What a host can tell of the session that an event came from. One that cannot keeps the defaults.
pub trait HostSession {
    fn process(&self) -> Option<HostProcess> {
        None
    }

    /// Whether the host sends [`EventKind::CommandRan`].
    fn shows_commands(&self) -> bool {
        false
    }

    fn reviewers(&self) -> Option<Reviewers> {
        None
    }

    /// The room for a banner.
    fn columns(&self) -> usize {
        80
    }

    /// A cursor to which all that has happened so far is old.
    fn cursor_at_end(&self) -> Value {
        Value::Null
    }

    /// Moves the cursor on. A null one reads from `since`. If `thorough`, every token must be counted.
    fn activity(&self, _cursor: &mut Value, _since: Timestamp, _thorough: bool) -> Option<Activity> {
        None
    }

    /// Whether the host moved that earlier session into this one, as it does to send one to the background.
    fn continues(&self, _earlier: &str) -> bool {
        false
    }

    /// Whether a goal of the host's own keeps the agent working too.
    fn has_goal(&self) -> bool {
        false
    }

    /// After how many continuations with no tool call the host ends the turn itself, if it does and they can be told.
    fn idle_continuations(&self, _cursor: &Value) -> Option<u32> {
        None
    }
}
