//! What a loop waits for, and what it does not: background commands, the API and the user.

use serde_json::json;

use super::{COMPLETE, assert_ended, assert_has, runs};
use crate::rig::{Reply, World, bash, eventually, text, tool};

const START: &str = "start a ralph loop to fix the parser";

fn background(command: &str) -> Reply {
    tool("Bash", json!({ "command": command, "run_in_background": true }))
}

#[test]
fn a_background_command_is_waited_for_without_spending_a_round() {
    let world = World::new(|number, _| match number {
        1 => background("until test -f ../go; do sleep 0.1; done; touch built"),
        2 => text("Waiting for the build."),
        3 => bash("test -f built && echo it is there"),
        _ => text(COMPLETE),
    })
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say(&format!("{START}, max 1 iteration"));
    terminal.wait_for("Waiting for the build.");
    terminal.wait_until("the Stop hook", |screen| screen.to_lowercase().contains("stop hook"));
    assert_eq!(world.requests().len(), 2);
    world.write("../go", "");
    terminal.wait_for("ENDED: claimed");
    assert_has(&world.told(3), "a background command has ended");
    assert_has(&world.told(4), "it is there");
    assert_eq!(world.status()["last"]["rounds"], 1);
}

#[test]
fn a_headless_session_waits_for_a_background_command_too() {
    let world = World::new(|number, _| match number {
        // It lasts until the Stop hook has noted the stop.
        1 => background(
            r#"until grep -rq '"continuations":1' ~/.claude/ralphloop/projects; do sleep 0.1; done"#,
        ),
        2 => text("Waiting for the build."),
        _ => text(COMPLETE),
    })
    .installed();
    world.say(&format!("{START}, max 1 iteration"));
    assert_has(&world.told(3), "a background command has ended");
    assert_eq!(world.status()["last_ending"], "claimed");
}

#[test]
fn a_background_command_that_never_ends_is_waited_for_once() {
    let world = World::new(|number, _| match number {
        // It lasts as long as this world does.
        1 => background("while test -d \"$HOME\"; do sleep 0.2; done"),
        2 | 3 => text("The server is up."),
        _ => text(COMPLETE),
    })
    .installed();
    world.configure("background_wait: 1s");
    let terminal = world.terminal(80, &[]);
    terminal.say(START);
    terminal.wait_for("ENDED: claimed");
    assert_has(&world.told(3), "still running, and will not be waited for again");
    assert_has(&world.told(4), "Ralph loop, round 2/50");
    assert_eq!(world.status()["last"]["rounds"], 2);
}

#[test]
fn a_question_dialog_is_answered_that_nobody_is_there_and_blocked_reaches_the_user() {
    let world = World::new(|number, _| match number {
        1 => {
            let options = ["Live", "Sandbox"].map(|label| json!({ "label": label, "description": label }));
            let question = json!({ "question": "Which key?", "header": "Key", "options": options, "multiSelect": false });
            tool("AskUserQuestion", json!({ "questions": [question] }))
        }
        2 => text("I cannot go on.\n\n<blocked>Where is the payment key?</blocked>"),
        _ => text(COMPLETE),
    })
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say(START);
    let screen = terminal.wait_for("ENDED: blocked");
    assert_has(&world.told(2), "Nobody is there to answer questions");
    assert_has(&screen, "Needs you: Where is the payment key?");

    terminal.wait_until_idle();
    terminal.say("the key is in .env, resume ralph");
    terminal.wait_for("ENDED: claimed");
    assert_has(&world.told(3), START);
}

#[test]
fn the_agents_question_does_not_wait_for_the_check() {
    let world = World::without_model();
    world.write("check", "#!/bin/sh\necho run >> ../runs; echo $$ > ../check; sleep 600\n");
    world.prompt("loop until `./check` passes");
    let first = super::pid_in(&world, "check");
    assert_ended(&world.stop("<blocked>Which database?</blocked>"), "blocked");
    super::assert_gone(first);
    assert_eq!(runs(&world), 1);
}

#[test]
fn an_api_error_or_a_usage_limit_spends_no_round_and_the_loop_survives() {
    let world = World::new(|number, _| match number {
        1 => Reply::Error(500),
        2 => Reply::Error(429),
        3 => text("Back at it."),
        _ => text(COMPLETE),
    })
    .installed();
    let terminal = world.terminal(80, &[]);
    for (count, message) in [(1, &*format!("{START}, max 2 iterations")), (2, "try again")] {
        terminal.say(message);
        terminal.wait_until("the error", |screen| screen.matches("scripted failure").count() == count);
        terminal.wait_until_idle();
        let status = world.status();
        assert_eq!((&status["state"], &status["loops"][0]["rounds"]), (&"running".into(), &0.into()));
    }
    terminal.say("and again");
    assert_has(&terminal.wait_for("ENDED: claimed"), "Iteration 2/2");
    assert!(eventually(|| world.status()["last"]["rounds"] == 2));
}
