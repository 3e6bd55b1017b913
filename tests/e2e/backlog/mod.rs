//! Epics, checklists, agent loops, and state files that something else wrote.

mod agent_loops;
mod checklists;
mod epics;
mod state_files;
mod tracker_faults;

use serde_json::Value;

use crate::rig::{Answer, World, flat};

const AGENT_FILE: &str = ".claude/agent-loop.local.md";
const EPIC_FILE: &str = ".claude/bd-epic-loop.local.md";

/// Asserts that the text has each part, wherever its lines wrap.
#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(flat(text).contains(part), "no {part:?} in:\n{text}");
    }
}

/// Asserts that the agent is kept working, in this round.
#[track_caller]
fn goes_on(answer: &Answer, position: &str) {
    has(&answer.shown, &[&format!("Iteration {position} ")]);
    has(&answer.context, &[&format!("round {position}.")]);
    has(&answer.stderr, &["go on: "]);
}

/// Asserts that the agent may stop, that banner, stderr and journal agree on why, and that no state file is left.
#[track_caller]
fn ends(world: &World, answer: &Answer, ending: &str, why: &str) {
    has(&answer.shown, &[&format!("ENDED: {ending}"), why]);
    has(&answer.stderr, &[&format!("{ending}: "), why]);
    assert_eq!(answer.context, "");
    let (status, last) = (world.status(), last(world));
    assert_eq!([&status["state"], &last["ending"]], ["none", ending]);
    has(last["reason"].as_str().unwrap(), &[why]);
    for path in [world.state_file(), world.project.join(AGENT_FILE), world.project.join(EPIC_FILE)] {
        assert!(!path.exists(), "{path:?} is left");
    }
}

/// The latest loop in the journal.
fn last(world: &World) -> Value {
    serde_json::from_str(&world.ok("ralphloop", &["log", "last", "--json"])).unwrap()
}
