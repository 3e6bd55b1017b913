//! Goals that are no plain test suite: numbers, coverage, searches, streaks and CI.

mod ci;
mod client;
mod coverage;
mod github;
mod nothing;
mod numbers;
mod streaks;

use crate::rig::{Session, flat};

/// A project with these files, in which the user has asked to keep going until this holds.
#[track_caller]
fn until(condition: &str, files: &[(&str, &str)]) -> Session {
    let mut session = Session::new(files);
    session.say(&format!("fix it and keep going until {condition}"));
    assert!(session.is_running(), "{condition}");
    session
}

/// The agent runs the command and promises, and is sent back to work with these words.
#[track_caller]
fn assert_refused(session: &mut Session, command: &str, told: &str) {
    session.promise(command);
    assert!(session.is_running(), "{}", session.shown);
    assert!(flat(&session.told).contains(told), "{told:?} is not in:\n{}", session.told);
}

#[track_caller]
fn assert_proven(session: &mut Session, command: &str) {
    assert_eq!(session.promise(command).field("ending"), "proven", "{}\n{}", session.shown, session.told);
}

#[track_caller]
fn assert_shown(session: &Session, words: &str) {
    assert!(session.shown.contains(words), "{words:?} is not in:\n{}", session.shown);
}

/// Fails on every fourth run until there is a file `ok`. `$OUTSIDE/runs` has a line for each run.
const FLAKY: &str = r#"#!/bin/sh
echo >> "$OUTSIDE/runs"
[ -f ok ] || [ $(($(wc -l < "$OUTSIDE/runs") % 4)) != 0 ]
"#;
