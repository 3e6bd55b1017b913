//! What the hook does with input that is no event.

use serde_json::json;

use crate::rig::{Answer, World};

#[test]
fn bad_input_gets_one_line_and_leaves_the_loop_alone() {
    let world = World::without_model();
    world.prompt("run ralph");
    let before = world.read(world.state_file());
    let huge = world.event("UserPromptSubmit", json!({ "prompt": "stop ralph ".repeat(4 << 20) }));
    for (input, cause) in [
        (&b""[..], "empty"),
        (b"{\"hook_event_name\": \"Stop\"", "not a valid JSON"),
        (b"\xff\xfe", "not a JSON object"),
        (br#"{"hook_event_name": "Stop", "session_id": 7}"#, "expected text"),
        (&huge, "over the limit"),
    ] {
        let answer = Answer::of(world.spawn_hook(input));
        assert!(answer.shown.contains(cause) && answer.shown.lines().count() == 1, "{answer:?}");
        assert_eq!(answer.context, "");
    }
    let unknown = world.hook("Sunrise", json!({}));
    assert!(unknown.json.is_null() && unknown.stderr.contains("Sunrise"), "{unknown:?}");
    assert_eq!(world.read(world.state_file()), before);
}

#[test]
fn a_flag_from_a_later_version_does_not_block() {
    let world = World::without_model();
    let output = world.command("ralphloop").args(["hook", "--new-flag"]).output().unwrap();
    assert_eq!(output.status.code(), Some(0));
}
