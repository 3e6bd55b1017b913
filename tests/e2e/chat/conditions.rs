//! Which check a start or a later message leads to.

use serde_json::json;

use crate::rig::{World, flat};

const PROMISE: &str = "<promise>tests pass</promise>";

fn with_make(recipe: &str) -> World {
    let world = World::without_model();
    world.write("Makefile", &format!("test:\n\t{recipe}\n"));
    world
}

#[test]
fn a_condition_inside_the_task_is_checked_when_the_promise_is_a_password() {
    for (start, password) in [
        ("/ralph-loop \"fix it until tests pass\"", "COMPLETE"),
        ("/ralph-loop fix it until tests pass --completion-promise DONE", "DONE"),
    ] {
        let world = with_make("grep -q fixed parser");
        assert!(flat(&world.prompt(start).shown).contains("(make test)"), "{start}");
        let answer = world.stop(&format!("<promise>{password}</promise>\n\n{PROMISE}"));
        assert!(answer.context.contains("refused"), "{answer:?}");
    }
    let other = with_make("grep -q fixed parser")
        .prompt("/ralph-loop \"fix it until tests pass\" --completion-promise \"it is fast\"");
    assert!(flat(&other.shown).contains("Check: none"), "{other:?}");
}

#[test]
fn saying_the_condition_again_keeps_its_check_and_adds_the_message() {
    let world = with_make("grep -q fixed parser");
    world.prompt("fix the parser and keep going until tests pass");
    world.write(".claude/ralphloop/config.yaml", "checks:\n  tests pass: \"true\"\n");
    world.prompt("Leave the schema alone. Change the stop condition to tests pass");
    let round = world.stop(PROMISE).context;
    assert!(
        round.contains("refused")
            && round.contains("fix the parser")
            && round.contains("Leave the schema alone"),
        "{round}"
    );
}

#[test]
fn a_new_condition_is_planned_where_the_user_started() {
    let world = with_make("grep -q fixed parser");
    world.write("part/Makefile", "test:\n\tgrep -q test Makefile\n");
    world.prompt("start a ralph loop to fix the parser");
    world.hook(
        "UserPromptSubmit",
        json!({ "prompt": "keep going until tests pass", "cwd": world.project.join("part") }),
    );
    assert!(world.stop(PROMISE).context.contains("refused"));
}

#[test]
fn a_test_deleted_before_the_condition_was_stated_is_still_missed() {
    let world = with_make("grep -q test Makefile");
    world.write("tests/test_sum.py", "def test_sum():\n    assert sum([1]) == 1\n");
    world.ok("git", &["add", "."]);
    world.ok("git", &["commit", "--quiet", "--message", "start"]);
    world.prompt("start a ralph loop to fix the parser");
    std::fs::remove_file(world.project.join("tests/test_sum.py")).unwrap();
    world.prompt("keep going until tests pass");
    assert!(world.stop(PROMISE).context.contains("test_sum"));
}

#[test]
fn help_and_a_setting_that_narrows_detection_start_nothing_and_say_so() {
    let world = World::without_model();
    assert!(world.prompt("/ralph-loop --help").shown.contains("To start a loop"));
    world.configure("detection: of");
    assert!(world.prompt("loop until tests pass").shown.contains("no loop was started"));
    assert_eq!(world.status()["state"], "none");
}
