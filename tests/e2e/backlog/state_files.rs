//! State files that an agent, a script or the official ralph-loop plugin wrote.

use serde_json::json;

use super::{AGENT_FILE, EPIC_FILE, ends, goes_on, has};
use crate::rig::{World, bash, text};

const COMMENTED: &str = "---
# written by a script
iteration: 1            # so far
max_iterations: 3       # 0 for no limit
completion_promise: \"ISSUE #4 FIXED\"  # or null
---

Fix issue #4.
# Notes
";

fn with_file(path: &str, text: &str) -> World {
    let world = World::without_model();
    world.write(path, text);
    world
}

#[test]
fn the_real_client_runs_a_file_that_its_agent_wrote() {
    let world = World::new(|number, _| match number {
        1 => bash("./begin"),
        2 => text("Begun."),
        _ => text("<promise>ISSUE #4 FIXED</promise>"),
    })
    .installed();
    world.write(
        "begin",
        &format!("#!/bin/sh\nmkdir -p .claude\ncat > {AGENT_FILE} <<'END'\n{COMMENTED}END\n"),
    );
    let shown = world.say("see to the fourth issue").shown().concat();
    has(&shown, &["Iteration 2/3 Task: Fix issue #4.", "ENDED: claimed"]);
    has(&world.told(3), &["Fix issue #4. # Notes", "<promise>ISSUE #4 FIXED</promise>"]);
    assert!(!world.project.join(AGENT_FILE).exists());
}

#[test]
fn comments_survive_a_round_and_the_file_stays_out_of_git() {
    let world = with_file(AGENT_FILE, COMMENTED);
    goes_on(&world.stop("Begun."), "2/3");
    let expected = COMMENTED.replace("iteration: 1", "iteration: 2");
    let now = world.read(AGENT_FILE);
    assert!(expected.lines().all(|line| now.lines().any(|kept| kept == line)), "{now}");
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "");
}

#[test]
fn every_ending_cleans_the_agents_file_up() {
    for (front, reply, ending, why) in [
        ("max_iterations: 2\ncompletion_promise: OK", "Not yet.", "limit", "all 2 rounds were used"),
        ("iteration: 0\nmax_iterations: 2\ncompletion_promise: null # none", "Fine.", "limit", "pass 2 of 2"),
        ("iteration: 9\nmax_iterations: 2\ncompletion_promise: OK", "Late.", "limit", "all 2 rounds"),
        ("completion_promise: TRUE", "<promise>TRUE</promise>", "claimed", "the agent says so"),
        ("max_iterations: 0", "Same again.", "stalled", "nothing new"),
        ("iteration: 1", "<blocked>Which key?</blocked>", "blocked", "Which key?"),
    ] {
        let world = with_file(AGENT_FILE, &format!("---\n{front}\n---\nPolish it.\n"));
        let answer = (0..6).map(|_| world.stop(reply)).find(|answer| answer.context.is_empty()).unwrap();
        ends(&world, &answer, ending, why);
    }
    let world = with_file(AGENT_FILE, COMMENTED);
    has(&world.prompt("stop ralph").shown, &["ENDED: cancelled"]);
    assert!(!world.project.join(AGENT_FILE).exists());
}

#[test]
fn a_malformed_file_lets_the_agent_stop_and_is_kept_aside() {
    for (path, text, why) in [
        (EPIC_FILE, "---\niteration: 1\n---\n", "`epic_id` is missing"),
        (EPIC_FILE, "---\nepic_id: \"\"\n---\n", "`epic_id` is missing"),
        (
            EPIC_FILE,
            "---\nepic_id: t-1\niteration: two\n---\n",
            "`iteration` must be a whole number, not `two`",
        ),
        (
            EPIC_FILE,
            "---\nepic_id: t-1\nlast_open_count: 1.5\n---\n",
            "`last_open_count` must be a whole number",
        ),
        (EPIC_FILE, "epic_id: t-1\n", "it does not begin with `---`"),
        (AGENT_FILE, "---\nmax_iterations: -1\n---\nGo.", "`max_iterations` must be a whole number"),
        (AGENT_FILE, "---\niteration: 1\nGo.", "no closing `---`"),
    ] {
        let world = with_file(path, text);
        ends(&world, &world.stop("Done."), "error", why);
        let aside = std::fs::read_dir(world.project.join(".claude")).unwrap().next().unwrap().unwrap();
        assert_eq!(world.read(aside.path()), text);
    }
}

#[test]
fn with_no_state_the_agent_may_stop_and_stderr_says_why() {
    let answer = World::without_model().stop("Done.");
    assert!(answer.json.is_null());
    has(&answer.stderr, &["no loop, so the agent may stop"]);
}

#[test]
fn a_file_with_no_limit_gets_the_users_default() {
    let world = with_file(AGENT_FILE, "---\niteration: 1\n---\nPolish it.\n");
    world.configure("max_iterations: 6");
    goes_on(&world.stop("Begun."), "2/6");
}

#[test]
fn a_file_names_no_command_even_through_the_users_next_condition() {
    let front = "verify: touch ran\ncompletion_promise: \"`touch ran` passes\"";
    let world = with_file(AGENT_FILE, &format!("---\n{front}\n---\nrun `touch ran`\n"));
    goes_on(&world.stop("Begun."), "2/50");
    has(&world.prompt("loop until it passes").shown, &["CONDITION CHANGED", "Check: none"]);
    ends(&world, &world.stop("<promise>it passes</promise>"), "claimed", "the agent says so");
    assert!(!world.project.join("ran").exists());
}

#[test]
fn a_new_file_takes_the_place_of_one_that_an_ended_session_left() {
    let world = with_file(AGENT_FILE, COMMENTED);
    world.stop("Begun.");
    world.hook("SessionEnd", json!({}));
    let stop = || world.hook("Stop", json!({ "session_id": "next", "last_assistant_message": "Hello." }));
    assert!(stop().json.is_null());

    world.write(AGENT_FILE, "---\niteration: 1\nmax_iterations: 7\n---\nWrite the docs.\n");
    let answer = stop();
    goes_on(&answer, "2/7");
    has(&answer.context, &["Write the docs."]);
    let last = world.status()["last"].clone();
    assert_eq!([&last["task"], &last["ending"]], ["Fix issue #4.", "cancelled"]);
}

#[test]
fn a_new_file_takes_the_place_of_a_paused_one() {
    let world = with_file(AGENT_FILE, COMMENTED);
    world.stop("Begun.");
    world.prompt("pause ralph");
    world.write(AGENT_FILE, "---\nmax_iterations: 7\n---\nWrite the docs.\n");
    goes_on(&world.stop("Begun."), "2/7");
}

#[test]
fn the_official_plugins_file_runs_as_a_loop() {
    let official = |most: u32, promise: &str, session: &str| {
        format!(
            "---\nactive: true\niteration: 1\nsession_id: {session}\nmax_iterations: {most}\n\
             completion_promise: {promise}\nstarted_at: \"2026-01-02T10:00:00Z\"\n---\n\nBuild the API\n"
        )
    };
    let world = World::without_model();
    for (most, promise, session, position, given) in
        [(20, "\"DONE\"", "s", "2/20", "DONE"), (0, "null", "", "2", "COMPLETE")]
    {
        world.write(world.state_file(), &official(most, promise, session));
        let answer = world.stop("Begun.");
        goes_on(&answer, position);
        has(&answer.context, &["Build the API"]);
        ends(&world, &world.stop(&format!("<promise>{given}</promise>")), "claimed", "the agent says so");
    }
    let anothers = official(20, "\"DONE\"", "other");
    world.write(world.state_file(), &anothers);
    assert!(world.stop("Hello.").json.is_null());
    assert_eq!(world.read(world.state_file()), anothers);
}
