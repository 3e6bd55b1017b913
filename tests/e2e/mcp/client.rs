//! The tools from the real client.

use serde_json::{Value, json};

use super::has;
use crate::rig::{Reply, World, bash, text, tool};

const SERVER: &str = "mcp__plugin_ralphloop_ralphloop";

fn call(name: &str, arguments: Value) -> Reply {
    tool(&format!("{SERVER}__{name}"), arguments)
}

/// The banners of one turn.
fn say(world: &World, prompt: &str) -> Vec<String> {
    world.ok("ralphloop", &["install", "--mcp"]);
    world.say_with(prompt, &[&format!("--allowedTools={SERVER}")]).shown()
}

#[test]
fn the_agents_loop_is_shown_to_the_user_and_run_by_the_hooks() {
    let world = World::new(|number, _| match number {
        1 => call(
            "start_loop",
            json!({ "task": "tick it", "completion_promise": "everything in TODO.md is ticked" }),
        ),
        3 => call("loop_status", json!({})),
        4 => bash("echo '- [x] Parse flags' > TODO.md"),
        _ => text("So far, so good."),
    });
    world.write("TODO.md", "- [ ] Parse flags\n");
    let shown = say(&world, "see to the list");
    assert_eq!((shown.len(), world.requests().len()), (3, 5), "{shown:#?}\n{}", world.told(2));
    has(&shown[0], &["RALPH LOOP ACTIVE Task: tick it", "The agent started this loop."]);
    has(&world.told(2), &["A ralph loop is running"]);
    has(&shown[1], &["Iteration 2/50"]);
    has(&world.told(4), &[r#""state":"running""#, r#""left":["Parse flags"]"#]);
    has(&shown[2], &["ENDED: proven"]);
}

#[test]
fn the_agent_cannot_cancel_the_users_loop() {
    let world = World::new(|number, _| match number {
        1 => call("cancel_loop", json!({})),
        _ => text("I give up."),
    });
    let shown = say(&world, "/ralph-loop fix it --max-iterations 2").concat();
    has(&world.told(2), &["only the user can cancel the user's loop"]);
    has(&shown, &["Iteration 2/2", "ENDED: limit"]);
}

#[test]
fn server_and_hooks_agree_in_a_subfolder_and_in_a_client_that_another_client_started() {
    let mut world = World::new(|number, _| match number {
        1 => call("start_loop", json!({ "task": "fix it", "max_iterations": 2 })),
        _ => text("Not yet."),
    });
    world.write("web/README.md", "");
    world.env.insert("CLAUDE_PID", std::process::id().to_string().into());
    world.env.insert("CLAUDE_PROJECT_DIR", world.project.clone().into());
    world.project.push("web");
    has(&say(&world, "see to it").concat(), &["RALPH LOOP ACTIVE", "Iteration 2/2", "ENDED: limit"]);
}

#[test]
fn the_tools_are_off_by_default() {
    let world = World::new(|_, _| text("Hello.")).installed();
    world.say("hello");
    assert!(!world.requests()[0].to_string().contains("start_loop"));
}
