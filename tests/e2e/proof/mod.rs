//! A loop ends only when its condition holds, and it always ends.

mod budgets;
mod choosing;
mod first_check;
mod guard;
mod own_checks;
mod projects;
mod provisos;
mod reports;
mod review;
mod running;
mod stalls;
mod state_file;
mod waiting;
mod worktrees;

use std::path::{Path, PathBuf};

use crate::outer::job::pid_in;
use crate::rig::{Answer, World, flat, program};

const PROMISE: &str = "<promise>tests pass</promise>";
/// The promise of a loop that names none.
const COMPLETE: &str = "<promise>COMPLETE</promise>";

/// Prints what `cargo test` would if the tests named in the file `failing` failed. `../runs` counts its runs.
const SUITE: &str = r#"#!/bin/sh
echo run >> ../runs
for name in $(cat failing); do echo "test $name ... FAILED"; done
echo "test result: ok. $((20 - $(wc -w < failing))) passed; $(wc -w < failing) failed"
test ! -s failing
"#;

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(flat(text).contains(wanted), "{wanted:?} is not in:\n{text}");
}

#[track_caller]
fn assert_lacks(text: &str, unwanted: &str) {
    assert!(!flat(text).contains(unwanted), "{unwanted:?} is in:\n{text}");
}

/// The hook ended the loop so, and let the agent stop.
#[track_caller]
fn assert_ended(answer: &Answer, ending: &str) {
    assert_has(&answer.shown, &format!("ENDED: {ending}"));
    assert_eq!(answer.context, "");
}

/// The hook sent the agent back to work with these words.
#[track_caller]
fn assert_goes_on(answer: &Answer, told: &str) {
    assert_lacks(&answer.shown, "ENDED");
    assert_has(&answer.context, told);
}

/// A world in which "tests pass" means [`SUITE`], with these tests failing.
fn with_suite(world: World, failing: &str) -> World {
    world.write("suite", SUITE);
    world.write("failing", failing);
    world.write(".claude/ralphloop/config.yaml", "checks:\n  tests pass: ./suite\n");
    world
}

fn runs(world: &World) -> usize {
    std::fs::read_to_string(world.root.join("runs")).unwrap_or_default().lines().count()
}

fn commit(world: &World) {
    world.ok("git", &["add", "--all"]);
    world.ok("git", &["commit", "--quiet", "--allow-empty", "--message", "work"]);
}

/// Puts the real Cargo, Node and pytest on a world's PATH.
pub fn with_runners(mut world: World) -> World {
    let on_path = |name: &str| {
        let mut folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
        folders.retain(|folder| folder.join(name).is_file());
        folders.first().unwrap_or_else(|| panic!("this test needs {name} on PATH")).join(name)
    };
    for program in [program("pytest"), on_path("node"), on_path("npm")] {
        std::os::unix::fs::symlink(&program, world.root.join("bin").join(program.file_name().unwrap()))
            .unwrap();
    }
    // The toolchain itself, since rustup's stand-ins look for it in the home folder.
    let mut path: Vec<PathBuf> = std::env::split_paths(&world.env["PATH"]).collect();
    path.insert(1, Path::new(env!("CARGO")).parent().unwrap().into());
    world.env.insert("PATH", std::env::join_paths(path).unwrap());
    world.env.insert("npm_config_update_notifier", "false".into());
    world
}

#[track_caller]
fn assert_gone(pid: u32) {
    assert!(crate::rig::eventually(|| !ralphloop::internal::is_alive(pid)), "process {pid} is still there");
}
