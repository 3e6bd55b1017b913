//! The rig itself works.

use std::time::Duration;

use crate::rig::{Reply, World, bash, eventually, text};

#[test]
fn a_headless_turn_runs_tools_in_the_project_with_a_sealed_environment() {
    let world = World::new(|number, _| match number {
        1 => bash("env > seen"),
        2 => text("all done"),
        _ => Reply::Error(429),
    });
    let turn = world.say("- look around");
    assert_eq!(turn.result["result"], "all done");
    assert_eq!(turn.events.iter().filter(|event| event["type"] == "assistant").count(), 2);
    assert!(world.requests()[0].to_string().contains("- look around"));
    let seen = std::fs::read_to_string(world.project.join("seen")).unwrap();
    assert!(
        seen.contains(&format!("HOME={}/home", world.root.display())) && !seen.contains("CARGO"),
        "{seen}"
    );

    let failed = world.say_with("again", &["--resume", turn.result["session_id"].as_str().unwrap()]);
    assert_eq!(failed.result["api_error_status"], 429);
    assert_eq!(failed.result["session_id"], turn.result["session_id"]);
}

#[test]
fn the_terminal_types_pastes_and_interrupts() {
    let world = World::new(|number, _| match number {
        1 => text("first answer"),
        2 => bash("true"),
        _ => text("too late").after(Duration::from_secs(600)),
    });
    let terminal = world.terminal(72, &[]);
    terminal.say("it's $(plain) text;");
    let screen = terminal.wait_for("first answer");
    assert!(screen.lines().any(|line| line == "─".repeat(72)), "{screen}");
    assert!(world.requests()[0].to_string().contains("it's $(plain) text;"));

    terminal.paste(&"a pasted line\n".repeat(200));
    terminal.press("Enter");
    assert!(eventually(|| world.requests().len() == 3), "{}", terminal.screen());
    assert!(world.requests()[1].to_string().contains("<pasted_content"));
    terminal.esc();
    terminal.wait_for("Interrupted");
}
