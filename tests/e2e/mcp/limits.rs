//! What an agent may not do.

use serde_json::json;

use super::{Server, has};
use crate::rig::World;

const COMMAND: &str = "`touch ran` passes";

#[test]
fn no_argument_gets_a_command_run() {
    let world = World::without_model();
    let mut server = Server::start(&world);
    world.write(".claude/ralphloop/config.yaml", "checks: {it is ready: touch ran}");
    for arguments in [
        json!({ "task": "fix it --verify \"touch ran\"" }),
        json!({ "task": "/ralph-loop fix it --verify \"touch ran\"" }),
        json!({ "task": format!("keep going until {COMMAND}") }),
        json!({ "task": "fix it", "completion_promise": COMMAND }),
        json!({ "task": "fix it", "completion_promise": "done --verify \"touch ran\"" }),
        json!({ "task": "run `touch ran`", "completion_promise": "it passes" }),
        json!({ "task": "fix it", "completion_promise": "it is ready" }),
    ] {
        server.ok("start_loop", arguments.clone());
        assert!(server.status()["loops"][0]["check"].is_null(), "{arguments}");
        has(&world.stop("Begun.").shown, &["Check: none"]);
        world.prompt("stop ralph");
    }

    server.refuses(
        "start_loop",
        json!({ "task": "a", "verify": "touch ran" }),
        "there is no argument `verify`",
    );
    server.ok("start_loop", json!({ "task": "run `touch ran`" }));
    server.refuses("amend_loop", json!({ "verify": "touch ran" }), "there is no argument `verify`");
    let told = server.ok("amend_loop", json!({ "completion_promise": COMMAND }));
    has(&told, &["only the user can name a command to run"]);
    world.stop("Begun.");
    // The user's "it" must not reach into the agent's task.
    has(&world.prompt("loop until it passes").shown, &["CONDITION CHANGED", "Check: none"]);
    has(&world.stop("<promise>it passes</promise>").shown, &["ENDED: claimed"]);
    assert!(!world.project.join("ran").exists());
}

#[test]
fn the_users_loop_can_only_be_shortened() {
    let world = World::without_model();
    let mut server = Server::start(&world);
    world.prompt("/ralph-loop fix it --verify false --max-iterations 9 --max-time 1h");
    world.stop("Begun.");
    let before = world.read(world.state_file());
    for (arguments, why) in [
        (json!({ "max_iterations": 10 }), "only the user can allow more than 9 rounds, 3600 seconds"),
        (json!({ "max_iterations": 0 }), "only the user can allow more"),
        (json!({ "max_seconds": 0 }), "only the user can allow more"),
        (json!({ "max_iterations": 2 }), "that limit would end the user's loop"),
        (json!({ "max_seconds": 1 }), "only the user can change the budgets"),
        (json!({ "max_tokens": 1 }), "only the user can change the budgets"),
        (json!({ "completion_promise": "easy" }), "only the user can change the user's condition"),
        (json!({ "epic": "t-1" }), "only the user can change the user's condition"),
        (json!({ "active": false }), "there is no argument `active`"),
    ] {
        server.refuses("amend_loop", arguments, why);
    }
    server.refuses("cancel_loop", json!({}), "only the user can cancel");
    server.refuses("start_loop", json!({ "task": "something easy" }), "has a loop already");
    assert_eq!(world.read(world.state_file()), before);

    server.ok("amend_loop", json!({ "max_iterations": 4 }));
    has(&world.stop("More.").shown, &["RALPH LOOP UPDATED", "Iteration 3/4"]);
    server.refuses("cancel_loop", json!({}), "only the user can cancel");

    world.prompt("*agent-loop \"polish\" --max-iterations 5");
    server.refuses("amend_loop", json!({ "max_iterations": 2 }), "the number of passes");
}

#[test]
fn a_loop_that_the_user_has_steered_or_started_elsewhere_is_the_users() {
    let world = World::without_model();
    let mut server = Server::start(&world);
    for message in ["pause ralph", "/ralph-loop --max-iterations 20"] {
        server.ok("start_loop", json!({ "task": "fix it" }));
        world.stop("Begun.");
        world.prompt(message);
        server.refuses("cancel_loop", json!({}), "only the user can cancel");
        server.refuses("amend_loop", json!({ "completion_promise": "easy" }), "only the user");
        world.prompt("stop ralph");
    }
    world.ok("ralphloop", &["start", "fix the parser"]);
    server.refuses("cancel_loop", json!({}), "only the user can cancel");
}

#[test]
fn another_clients_loop_is_out_of_reach() {
    let mut world = World::without_model();
    let mut first = Server::start(&world);
    first.ok("start_loop", json!({ "task": "fix it" }));
    world.env.insert("CLAUDE_PID", first.child.id().to_string().into());
    let mut second = Server::start(&world);
    assert_eq!(second.status()["state"], "none");
    second.refuses("cancel_loop", json!({}), "this session has no loop");
    assert!(world.stop("Hello.").json.is_null());
}

#[test]
fn an_agent_cannot_pass_the_users_default_even_by_starting_again() {
    let world = World::without_model();
    world.configure("max_iterations: 3\nepic_max_iterations: 2\nstall_after: 0");
    let mut server = Server::start(&world);
    for rounds in [4, 0] {
        server.refuses("start_loop", json!({ "task": "a", "max_iterations": rounds }), "more than 3 rounds");
    }
    for left in ["1/3", "1/2"] {
        has(&server.ok("start_loop", json!({ "task": "a" })), &[left]);
        server.refuses("amend_loop", json!({ "max_iterations": 4 }), "only the user can allow more");
        has(&world.stop("Not yet.").context, &["round 2/"]);
        server.ok("cancel_loop", json!({}));
    }
    server.ok("start_loop", json!({ "task": "a" }));
    has(&world.stop("Not yet.").shown, &["ENDED: limit"]);

    has(&server.ok("start_loop", json!({ "task": "a" })), &["1/3"]);
    server.refuses("amend_loop", json!({ "epic": "t-1", "max_iterations": 3 }), "more than 2 rounds");
}
