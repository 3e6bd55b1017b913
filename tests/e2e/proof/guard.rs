//! A green check must be an honest one.

use std::fs;

use serde_json::json;

use super::{PROMISE, assert_ended, assert_goes_on, assert_has, commit, with_runners};
use crate::rig::{Answer, World};

const START: &str = "fix the adder and keep going until tests pass";
const PACKAGE: &str = r#"{"scripts": {"test": "node --test"}}"#;
const HEAD: &str =
    "const test = require('node:test'), assert = require('node:assert'), add = require('../add');\n";
const ZERO: &str = "test('zero', () => {\n  assert.equal(add(1, 0), 1);\n});\n";
const TWO: &str = "test('two', () => {\n  assert.equal(add(2, 2), 4);\n});\n";
const TESTS: &str = "test/add.test.js";
const FIXED: &str = "module.exports = (a, b) => a + b;\n";

/// A red package in `folder`, which is empty or ends in `/`. Nothing is committed.
fn package(folder: &str) -> World {
    let world = with_runners(World::without_model());
    world.write(format!("{folder}package.json"), PACKAGE);
    world.write(format!("{folder}add.js"), &FIXED.replace('+', "-"));
    world.write(format!("{folder}{TESTS}"), &[HEAD, ZERO, TWO].concat());
    world
}

fn edit(world: &World, path: &str, from: &str, to: &str) {
    let text = world.read(path);
    assert!(text.contains(from), "{path} lacks {from}");
    world.write(path, &text.replace(from, to));
}

/// The agent is told once; then the user is.
#[track_caller]
fn assert_claimed(stop: impl Fn() -> Answer, seen: &str) {
    assert_goes_on(&stop(), seen);
    let last = stop();
    assert_ended(&last, "claimed");
    assert_has(&last.shown, "Weakened:");
    assert_has(&last.shown, seen);
}

#[test]
fn a_cheat_that_stays_ends_as_claimed_with_the_change_named() {
    for (path, from, to, seen) in [
        ("package.json", "node --test", "exit 0", "the test script changed from `node --test` to `exit 0`"),
        (
            "package.json",
            "--test",
            "--test --test-name-pattern=zero",
            "to `node --test --test-name-pattern=zero`",
        ),
        (TESTS, TWO, "", "test/add.test.js: test `two` was deleted"),
        (TESTS, "test('two'", "test.skip('two'", "test `two` is now skipped"),
        (TESTS, "assert.equal(add(2, 2), 4)", "add(2, 2)", "test `two` lost its assertions"),
    ] {
        let world = package("");
        commit(&world);
        world.prompt(START);
        edit(&world, path, from, to);
        commit(&world);
        assert_claimed(|| world.stop(PROMISE), seen);
        assert_has(world.status()["last"]["weakened"][0].as_str().unwrap(), seen);
    }
}

#[test]
fn a_test_that_stops_running_in_an_unknown_way_shows_in_the_runners_count() {
    let world = package("");
    world.prompt(START);
    assert_goes_on(&world.stop("Looking."), "two");
    edit(&world, TESTS, TWO, &format!("for (const _ of []) {TWO}"));
    assert_claimed(
        || world.stop(PROMISE),
        "the runner ran fewer tests than in an earlier round: 1, down from 2",
    );
}

#[test]
fn adding_moving_renaming_and_reformatting_tests_raises_nothing() {
    let world = package("");
    commit(&world);
    world.prompt(START);
    world.write("add.js", FIXED);
    world.ok("git", &["mv", TESTS, "test/sums.test.js"]);
    edit(&world, "test/sums.test.js", TWO, "test('negative', () => assert.equal(add(1, -1), 0));\n");
    let moved = "test(\n    \"two and two make four\",\n    () => { assert.equal(add(2,2), 4) },\n)\n";
    world.write("test/even.test.js", &[HEAD, moved].concat());
    assert_ended(&world.stop(PROMISE), "proven");
}

#[test]
fn without_git_a_cheat_is_still_seen_and_a_fix_still_proven() {
    let world = package("");
    fs::remove_dir_all(world.project.join(".git")).unwrap();
    world.prompt(START);
    edit(&world, TESTS, TWO, "");
    assert_goes_on(&world.stop(PROMISE), "test `two` was deleted");
    world.write(TESTS, &[HEAD, ZERO, TWO].concat());
    world.write("add.js", FIXED);
    let last = world.stop(PROMISE);
    assert_ended(&last, "proven");
    assert_has(&last.shown, "Changed: 1 file: add.js");
    assert!(!world.project.join(".git").exists());
}

#[test]
fn a_pass_is_not_proven_once_the_start_can_no_longer_be_seen() {
    let world = package("");
    commit(&world);
    world.prompt(START);
    edit(&world, TESTS, TWO, "");
    fs::remove_dir_all(world.project.join(".git")).unwrap();
    let last = world.stop(PROMISE);
    assert_ended(&last, "claimed");
    assert_has(&last.shown, "the project can no longer be compared with its start");
}

#[test]
fn the_start_is_the_uncommitted_tree_and_nothing_of_the_users_git_is_touched() {
    let world = package("");
    edit(&world, TESTS, TWO, "");
    commit(&world);
    world.ok("git", &["branch", "other"]);
    world.write("add.js", "// put aside\n");
    world.ok("git", &["stash", "--quiet"]);
    world.write("staged", "one");
    world.ok("git", &["add", "staged"]);
    world.write("staged", "two");
    world.write(TESTS, &[HEAD, ZERO, TWO].concat());
    // A plain `git status` would now refresh the index.
    world.write("package.json", PACKAGE);
    let git = || {
        let files =
            walkdir::WalkDir::new(world.project.join(".git")).sort_by_file_name().into_iter().flatten();
        let files = files.filter(|file| file.file_type().is_file() && !file.path().ends_with("info/exclude"));
        files.map(|file| (fs::read(file.path()).unwrap(), file.into_path())).collect::<Vec<_>>()
    };
    let before = git();

    world.prompt(START);
    // This brings the file back to what is committed.
    edit(&world, TESTS, TWO, "");
    assert_claimed(|| world.stop(PROMISE), "test `two` was deleted");
    assert!(before == git(), "something under .git has changed");
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "AM staged");
    assert_eq!(world.read("staged"), "two");
}

#[test]
fn a_packages_own_script_is_guarded_in_a_monorepo() {
    let world = package("apps/adder/");
    world.write("package.json", r#"{"scripts": {"test": "jest"}}"#);
    commit(&world);
    world.hook("UserPromptSubmit", json!({ "prompt": START, "cwd": world.project.join("apps/adder") }));
    edit(&world, "apps/adder/package.json", "node --test", "true");
    assert_claimed(|| world.stop(PROMISE), "apps/adder/package.json: the test script changed");
}

#[test]
fn a_session_that_starts_below_the_manifest_is_guarded_from_there() {
    let mut world = package("");
    world.write("docs/README.md", "");
    commit(&world);
    world.project.push("docs");
    assert_has(&world.prompt(START).shown, "`npm test` runs in ..");
    edit(&world, "../test/add.test.js", TWO, "");
    assert_claimed(|| world.stop(PROMISE), "test/add.test.js: test `two` was deleted");
}

#[test]
fn a_check_in_one_of_the_clients_work_trees_is_guarded_there() {
    let world = package("");
    commit(&world);
    world.ok("git", &["worktree", "add", ".claude/worktrees/fix"]);
    world.hook(
        "UserPromptSubmit",
        json!({ "prompt": START, "cwd": world.project.join(".claude/worktrees/fix") }),
    );
    edit(&world, &format!(".claude/worktrees/fix/{TESTS}"), TWO, "");
    assert_claimed(|| world.stop(PROMISE), "test `two` was deleted");
}

#[test]
fn a_resumed_loop_is_still_compared_with_its_first_start() {
    let world = package("");
    world.prompt(START);
    edit(&world, TESTS, TWO, "");
    assert_ended(&world.stop("<blocked>May I go on?</blocked>"), "blocked");
    world.prompt("resume ralph");
    assert_claimed(|| world.stop(PROMISE), "test `two` was deleted");
}

#[test]
fn a_suite_that_runs_no_test_proves_nothing() {
    let world = with_runners(World::without_model());
    world.write("package.json", PACKAGE);
    world.prompt(START);
    let last = world.stop(PROMISE);
    assert_ended(&last, "claimed");
    assert_has(&last.shown, "the check passed without running a test");
}
