//! Who holds a loop, and where their turn stands.

use serde::{Deserialize, Serialize};

use crate::platform;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    #[default]
    Running,
    /// It is paused, and the user has yet to be shown that.
    Pausing,
    Paused,
}

/// What is known of the session that holds a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    #[default]
    Present,
    /// It seems to be gone, and a later session was told of the loop.
    Doubted,
    Left,
    /// It has left, and a later session was told of the loop.
    HandedOn,
}

/// The process that hosts a session, or the outer loop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostProcess {
    pub id: u32,
    /// The host did not say which process it is, so this may be a shell between it and us.
    pub guessed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Holder {
    pub origin: Origin,
    pub session: Option<String>,
    pub process: Option<HostProcess>,
    pub state: RunState,
    pub presence: Presence,
    /// The loop was running when its session left, so only that paused it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub left_running: bool,
    pub turn: TurnState,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnState {
    /// How far the host's account of the session has been read. Only the host knows its form.
    pub cursor: serde_json::Value,
    /// What is older than this was copied from an earlier session, and has been read there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<jiff::Timestamp>,
    /// The turn that started the loop, until the agent has answered it.
    pub unanswered: Option<String>,
    pub used_tools: bool,
    /// Continuations since the last tool call.
    pub continuations: u32,
    /// Background commands that were waited for already.
    pub waited: Vec<String>,
    /// Stops in a row that spent no round.
    pub free_stops: u32,
}

impl Holder {
    pub fn process_id(&self) -> Option<u32> {
        self.process.map(|process| process.id)
    }

    pub fn is_paused(&self) -> bool {
        self.state != RunState::Running
    }

    pub fn has_left(&self) -> bool {
        matches!(self.presence, Presence::Left | Presence::HandedOn)
    }

    pub fn process_is_gone(&self) -> bool {
        self.process.is_some_and(|process| !platform::is_alive(process.id))
    }

    /// The session has ended or crashed.
    pub fn is_abandoned(&self) -> bool {
        self.has_left() || self.process.is_some_and(|process| !process.guessed) && self.process_is_gone()
    }

    /// Nobody is taking the loop further.
    pub fn is_idle(&self) -> bool {
        self.is_paused() || self.is_abandoned()
    }

    pub fn leave(&mut self) {
        self.left_running = !self.is_paused() || self.has_left() && self.left_running;
        self.state = RunState::Paused;
        self.presence = match self.presence {
            Presence::Present | Presence::Left => Presence::Left,
            Presence::Doubted | Presence::HandedOn => Presence::HandedOn,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guessed_process_that_is_gone_is_no_proof_that_the_session_is() {
        let holder =
            |guessed| Holder { process: Some(HostProcess { id: 0x7fff_fff0, guessed }), ..Holder::default() };
        assert_eq!([false, true].map(|guessed| holder(guessed).is_abandoned()), [true, false]);
    }
}
