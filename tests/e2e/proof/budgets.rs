//! Time and tokens run out, even inside a round.

use serde_json::json;

use super::{COMPLETE, PROMISE, assert_ended, assert_goes_on, assert_gone, assert_has, pid_in, with_suite};
use crate::rig::{Reply, World, bash, eventually, text, tool};

fn until_spent(world: &World, seconds: u64) {
    assert!(eventually(|| world.status()["loops"][0]["seconds"].as_u64() >= Some(seconds)));
}

/// A tool call that lasts until the client has written down the reply, which it does a moment late.
fn work(number: usize) -> Reply {
    bash(&format!("until grep -rq msg_{number} ~/.claude/projects; do sleep 0.05; done"))
}

#[test]
fn a_token_budget_ends_a_round_between_tool_calls() {
    let world = World::new(|number, _| work(number)).installed();
    let shown = world.say("start a ralph loop to fix the parser, max 3000 tokens").shown();
    assert_has(&shown[0], "3k tokens");
    assert_has(&shown[1], "ENDED: limit Task: fix the parser Why: the token budget ran out");
    // Each reply is 1,100 tokens.
    assert_eq!((world.requests().len(), &world.status()["last"]["tokens"]), (3, &3300.into()));
}

#[test]
fn a_subagents_tokens_count_and_it_is_halted_too() {
    let task = json!({ "description": "look", "prompt": "look around", "run_in_background": false });
    let world =
        World::new(move |number, _| if number == 1 { tool("Agent", task.clone()) } else { work(number) });
    let world = world.installed();
    let shown = world.say("/ralph-loop fix the parser --max-tokens 4000").shown();
    assert_has(shown.last().unwrap(), "the token budget ran out");
    assert_eq!((world.requests().len(), &world.status()["last"]["tokens"]), (4, &4400.into()));
}

#[test]
fn a_time_budget_ends_a_round_between_tool_calls() {
    let world = World::new(|_, _| bash("touch work; sleep 1")).installed();
    let shown = world.say("/ralph-loop fix the parser --max-time 2s").shown();
    assert_has(&shown[1], "ENDED: limit Task: fix the parser Why: the time budget ran out");
    assert_has(&shown[1], "Changed: 1 file: work");
    assert!(world.requests().len() <= 2 && !world.state_file().exists());
}

#[test]
fn a_budget_from_the_settings_holds_for_an_agent_that_calls_no_tool() {
    let world = World::new(|_, _| text("Thinking.")).installed();
    world.configure("max_tokens: 2k");
    let shown = world.say("start a ralph loop to fix the parser").shown();
    assert_has(shown.last().unwrap(), "the token budget ran out");
    // The client may write the second reply down too late for the second Stop.
    assert!(matches!(world.requests().len(), 2 | 3));
}

#[test]
fn a_reply_that_is_written_down_during_the_check_counts_without_its_cache_reads() {
    let world = World::without_model();
    let path = world.root.join("s.jsonl");
    world.configure("start_wait: 0");
    world.hook(
        "UserPromptSubmit",
        json!({ "prompt": "/ralph-loop fix it --verify \"cp ../late ../s.jsonl\"", "transcript_path": path }),
    );
    let usage = json!({
        "input_tokens": 1, "cache_creation_input_tokens": 20, "output_tokens": 300, "cache_read_input_tokens": 90000,
    });
    world.write(
        "../late",
        &format!("{}\n", json!({ "type": "assistant", "message": { "id": "a", "usage": usage } })),
    );
    assert_goes_on(&world.hook("Stop", json!({ "transcript_path": path })), "The check passes");
    assert_eq!(world.status()["loops"][0]["tokens"], 321);
}

#[test]
fn work_that_is_finished_as_time_runs_out_is_still_proven() {
    let world = with_suite(World::without_model(), "");
    world.prompt("loop until tests pass, 1 second max");
    until_spent(&world, 1);
    assert_ended(&world.stop(PROMISE), "proven");
}

#[test]
fn a_long_check_does_not_outlast_the_time_budget_by_much() {
    let world = World::without_model();
    world.write("check", "#!/bin/sh\necho $$ > ../check\nsleep 600\n");
    world.prompt("/ralph-loop fix it --verify ./check --max-time 1s");
    let last = world.stop(COMPLETE);
    assert_ended(&last, "limit");
    assert_has(&last.shown, "the time budget ran out");
    assert_gone(pid_in(&world, "check"));
}
