//! The check at the start, and what follows from its result.

use serde_json::json;

use super::{PROMISE, assert_gone, assert_has, assert_lacks, pid_in, runs, with_runners, with_suite};
use crate::rig::{GO, MAKEFILE, Session, World, bash, eventually, text};

const GREEN: [(&str, &str); 2] = [MAKEFILE, ("ok", "")];
const HANG: &str = "#!/bin/sh\ntest -f ok && exit\necho $$ > ../check\nsleep 600\n";

fn before_a_tool(session: &mut Session, mode: &str) {
    session.hook("PreToolUse", json!({ "tool_name": "Read", "permission_mode": mode }));
}

#[test]
fn the_first_tool_call_brings_the_agent_the_real_failures() {
    let script = |number, _: &_| if number == 1 { bash(": > failing") } else { text(PROMISE) };
    let world = with_suite(World::new(script), "login reset").installed();
    assert_has(world.say(GO).shown().last().unwrap(), "ENDED: proven");
    ["before any work", "login", "reset"].iter().for_each(|told| assert_has(&world.told(2), told));
    assert_eq!(runs(&world), 2);
}

#[test]
fn the_banner_does_not_wait_and_a_tool_call_waits_only_so_long() {
    let mut session = Session::new(&[("check", HANG)]);
    session.world.configure("start_wait: 1s");
    assert_has(&session.say("fix it and keep going until `./check` passes").shown, "ACTIVE");
    let check = pid_in(&session.world, "check");
    before_a_tool(&mut session, "default");
    assert_gone(check);
    assert_eq!(session.insist("touch ok"), "proven");
}

#[test]
fn a_cancel_kills_it() {
    let mut session = Session::new(&[("check", HANG)]);
    let check = pid_in(&session.say("loop until `./check` passes").world, "check");
    session.say("stop ralph");
    assert_gone(check);
}

#[test]
fn it_waits_for_the_end_of_plan_mode() {
    let mut session = Session::in_world(with_suite(World::without_model(), "login"), &[]);
    session.hook("UserPromptSubmit", json!({ "prompt": GO, "permission_mode": "plan" }));
    before_a_tool(&mut session, "plan");
    assert_eq!(runs(&session.world), 0);
    before_a_tool(&mut session, "default");
    assert_has(&session.told, "login");
    before_a_tool(&mut session, "default");
    assert_eq!((runs(&session.world), &*session.told), (1, ""));
}

#[test]
fn a_check_that_was_green_before_any_work_proves_no_task() {
    let mut session = Session::new(&GREEN);
    assert_has(
        &session.say("add the export and keep going until tests pass").promise("true").told,
        "Do the task",
    );
    assert_eq!(session.insist("true"), "stalled");
    assert_has(&session.shown, "passed before any work");
    assert_eq!(session.say("keep going until tests pass").insist("true"), "proven");
}

#[test]
fn with_no_result_from_the_start_and_no_work_a_pass_is_a_claim() {
    let mut session = Session::new(&GREEN);
    session.world.configure("start_wait: 0");
    assert_eq!(session.say(GO).insist("true"), "claimed");
    assert_has(&session.shown, "never seen to fail");
}

#[test]
fn a_repair_outside_the_project_is_work() {
    let mut session = Session::new(&[]);
    session.say("start the server and keep going until `test -f ../up` passes");
    assert_eq!(session.insist("touch ../up"), "proven");
}

#[test]
fn a_check_that_changes_files_says_so_and_that_is_no_work() {
    let mut session = Session::new(&[("tidy", "#!/bin/sh\necho tidy > a.js\n"), ("a.js", "messy")]);
    session.say("add the export and keep going until `./tidy` passes");
    assert!(eventually(|| session.world.read("a.js") == "tidy\n"));
    before_a_tool(&mut session, "default");
    assert_has(&session.shown, "The check itself changed a.js");
    assert_eq!(session.insist("true"), "stalled");
    assert_has(&session.shown, "The check itself changed a.js");
}

#[test]
fn the_agent_is_told_when_a_round_made_things_worse_and_the_user_of_the_best_one() {
    let mut session = Session::in_world(with_suite(World::without_model(), "a b"), &[]);
    session.say("loop until tests pass, 3 rounds max");
    assert_has(&session.work("echo a b c > failing").told, "worse: it was 2 failing, and is now 3 failing");
    assert_lacks(&session.work("echo a > failing").told, "worse");
    assert_has(&session.work("echo a b > failing").shown, "Round 2 was better (1 failing)");
}

#[test]
fn a_failing_round_fits_a_small_screen() {
    let test = |number| format!("def test_sum_{number}():\n    assert sum([1, 2]) == 4\n\n");
    let tests: String = (0..5).map(test).collect();
    let mut session =
        Session::in_world(with_runners(World::without_model()), &[("pytest.ini", ""), ("test_a.py", &tests)]);
    session.world.env.insert("COLUMNS", "80".into());
    let answer = session.say(GO).world.stop(PROMISE);
    // The client indents both texts by five columns.
    let screen = textwrap::fill(&format!("{}\n{}", answer.shown, answer.context), 75);
    assert!(screen.lines().count() <= 27 && screen.matches("assert 3 == 4").count() == 1, "{screen}");
}

#[test]
fn a_run_of_no_tests_is_a_claim_even_with_no_work() {
    let files = [("package.json", r#"{"scripts": {"test": "node --test"}}"#)];
    assert_eq!(
        Session::in_world(with_runners(World::without_model()), &files).say(GO).insist("true"),
        "claimed"
    );
}
