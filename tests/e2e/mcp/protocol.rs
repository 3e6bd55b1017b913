//! The tools over stdio.

use serde_json::json;

use super::{Server, has};
use crate::rig::World;

#[test]
fn four_tools_are_listed() {
    let world = World::without_model();
    let list = Server::start(&world).ask("tools/list", json!({}));
    let names: Vec<_> =
        list["result"]["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["start_loop", "loop_status", "amend_loop", "cancel_loop"]);
    assert_eq!(world.ok("ralphloop", &["mcp"]), "");
    assert!(!world.config.join("ralphloop").exists());
}

#[test]
fn an_agent_starts_amends_and_cancels_its_loop_and_the_user_sees_each_once() {
    let world = World::without_model();
    let (mut server, task) = (Server::start(&world), "it's \"#1\" $(id)\n---\n🎉 --max-iterations 1");
    let shown = || world.hook("PostToolBatch", json!({})).shown;
    let told =
        server.ok("start_loop", json!({ "task": task, "completion_promise": "OK", "max_iterations": 5 }));
    has(&told, &["round 1/5", "<promise>OK</promise>"]);
    has(&shown(), &["RALPH LOOP ACTIVE", "Limit: 5 rounds", "The agent started this loop.", "stop ralph"]);
    assert_eq!(shown(), "");
    assert!(world.stop("Begun.").context.contains(task));
    server.refuses("start_loop", json!({ "task": "another" }), "this session has a loop already");

    server.ok("amend_loop", json!({ "max_iterations": 8, "completion_promise": "FINE" }));
    has(&shown(), &["CONDITION CHANGED", "Stop when: FINE", "Limit: 8 rounds"]);
    let status = server.status();
    assert_eq!((&status["state"], &status["loops"][0]["iteration"]), (&json!("running"), &json!(2)));

    server.ok("cancel_loop", json!({}));
    let answer = world.stop("Enough.");
    has(&answer.shown, &["ENDED: cancelled", "the agent ended its own loop"]);
    let status = server.status();
    assert_eq!(
        (&*answer.context, &status["state"], &status["last_ending"]),
        ("", &json!("none"), &json!("cancelled"))
    );
}

#[test]
fn the_projects_own_checks_and_lists_prove_an_agents_loop() {
    let world = World::without_model();
    world.configure("checks: {it is built: test -f built}");
    world.write("TODO.md", "- [ ] Parse flags\n");
    let mut server = Server::start(&world);
    for (condition, path) in [("it is built", "built"), ("everything in TODO.md is ticked", "TODO.md")] {
        server.ok("start_loop", json!({ "task": "build it", "completion_promise": condition }));
        let promise = format!("<promise>{condition}</promise>");
        has(&world.stop(&promise).context, &["refused"]);
        world.write(path, "- [x] Parse flags\n");
        has(&world.stop(&promise).shown, &["ENDED: proven"]);
    }
    has(&server.ok("start_loop", json!({ "epic": "--db=x" })), &["round 1/10", "is not an issue id"]);
}

#[test]
fn bad_arguments_are_named_and_start_nothing() {
    let world = World::without_model();
    let mut server = Server::start(&world);
    for (arguments, why) in [
        (json!({}), "give a `task` or an `epic`"),
        (json!({ "task": " " }), "`task` cannot be empty"),
        (json!({ "task": ["a"] }), "`task` must be text, not [\"a\"]"),
        (json!({ "task": "x".repeat((1 << 20) + 1) }), "`task` is over the limit of 1 MiB"),
        (
            json!({ "prompt": "a" }),
            "there is no argument `prompt`; this tool takes task, completion_promise,",
        ),
        (json!({ "task": "a", "max_iterations": "ten" }), "`max_iterations` must be a whole number"),
        (json!({ "task": "a", "max_seconds": -1 }), "`max_seconds` must be a whole number"),
        (json!({ "task": "a", "max_tokens": 1.5 }), "`max_tokens` must be a whole number"),
        (json!({ "task": "a", "max_iterations": 1u64 << 32 }), "from 0 to 4294967295, not 4294967296"),
    ] {
        server.refuses("start_loop", arguments, why);
    }
    server.refuses("amend_loop", json!({}), "give a condition or a limit");
    server.refuses("amend_loop", json!({ "task": "a" }), "there is no argument `task`");
    server.refuses("amend_loop", json!({ "max_iterations": 3 }), "this session has no loop");
    server.refuses("cancel_loop", json!({ "id": "a" }), "this tool takes none");
    server.refuses("cancel_loop", json!({}), "this session has no loop");
    let unknown = server.ask("tools/call", json!({ "name": "pause_loop" }));
    assert_eq!(unknown["error"]["message"], "there is no tool `pause_loop`");
    assert!(server.ask("tools/call", json!({ "name": "start_loop", "arguments": "a" }))["error"].is_object());
    server.send("not JSON");
    assert_eq!(server.status()["state"], "none");
}

#[test]
fn no_loop_starts_where_no_hook_would_serve_it() {
    let mut world = World::without_model();
    world.env.insert("RALPHLOOP_OFF", "1".into());
    Server::start(&world).refuses("start_loop", json!({ "task": "a" }), "no loop can start here");
}
