//! Text from outside cannot drive the terminal.

use serde_json::json;

use super::patient;
use crate::rig::{Answer, World};

/// Clears the screen, sets the title, rings, overwrites the line, and reverses it; in 7-bit and 8-bit forms.
const ESCAPES: &str = "\x1b[2J\x1b]0;title\x07\x08\rx\u{9b}31m\u{9d}0;t\u{9c}\x7f\u{202e}\x0e";

#[track_caller]
fn assert_inert(text: &str) {
    let acts = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || c == '\u{202e}';
    assert!(!text.contains(acts), "{text:?}");
}

#[track_caller]
fn assert_answer_inert(answer: &Answer) {
    assert!(!answer.shown.is_empty());
    // The client prints what a Stop tells the agent too.
    [&answer.shown, &answer.context, &answer.stderr].into_iter().for_each(|text| assert_inert(text));
    if let Some(sequence) = answer.json["terminalSequence"].as_str() {
        assert_inert(sequence.strip_prefix("\x1b]").unwrap().strip_suffix('\x07').unwrap());
    }
}

/// Each command must show `mark`, so that it is known to have met the text.
#[track_caller]
fn assert_commands_inert(world: &World, mark: &str, commands: &[&[&str]]) {
    for args in commands {
        let output = world.run("ralphloop", args);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains(mark), "{args:?}: {text}");
        assert_inert(&text);
    }
}

const REPORTS: &[&[&str]] =
    &[&["status"], &["status", "--json"], &["log"], &["log", "last"], &["log", "--json"]];

#[test]
fn a_task_a_promise_and_a_reply_are_shown_as_text_and_stored_as_they_came() {
    let world = patient();
    let task = format!("mark{ESCAPES} it");
    assert_answer_inert(&world.prompt(&format!("/ralph-loop {task} --completion-promise \"ok{ESCAPES}k\"")));
    assert!(world.read(world.state_file()).contains(&task));
    assert_eq!(world.status()["loops"][0]["task"], task);
    assert_answer_inert(&world.stop("Working."));
    assert_answer_inert(&world.prompt("ralph status"));
    assert_commands_inert(&world, "mark", REPORTS);
    assert_commands_inert(&world, "mark", &[&["status", "--line"], &["doctor"], &["explain", &task]]);

    world.hook("SessionEnd", json!({}));
    assert_answer_inert(&world.hook("SessionStart", json!({ "source": "resume" })));
    assert_answer_inert(&world.prompt("resume ralph"));
    let ending = world.stop(&format!("<blocked>I need{ESCAPES} a key</blocked>"));
    assert!(ending.shown.contains("blocked") && ending.json["terminalSequence"].is_string(), "{ending:?}");
    assert_answer_inert(&ending);
    assert_commands_inert(&world, "mark", REPORTS);
}

#[test]
fn a_checks_output_and_the_names_of_files_are_shown_as_text() {
    let world = patient();
    let output = format!(
        "test mark{ESCAPES}s ... FAILED\n{ESCAPES}\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n"
    );
    std::fs::write(world.root.join("output"), [output.as_bytes(), b"\x9b2J\xff\n"].concat()).unwrap();
    world.prompt(
        "/ralph-loop mark it --max-iterations 2 --verify \"cat ../output; cat ../output >&2; false\"",
    );
    world.write(format!("file{ESCAPES}"), "");
    let refused = world.stop(super::DONE);
    assert!(refused.context.contains("FAILED"), "{refused:?}");
    assert_answer_inert(&refused);
    assert_commands_inert(&world, "mark", REPORTS);
    let ending = world.stop(super::DONE);
    assert!(ending.shown.contains("1 file: file"), "{}", ending.shown);
    assert_answer_inert(&ending);
    assert_commands_inert(&world, "mark", REPORTS);
}

#[test]
fn a_fault_in_a_file_is_quoted_as_text() {
    let world = patient();
    let value = serde_json::to_string(&format!("mark{ESCAPES}")).unwrap().replace('\x7f', "");
    let value = value.replace('\u{9b}', "\\x9b").replace(['\u{9c}', '\u{9d}'], "");
    world.configure(&format!("max_time: {value}"));
    world.write(world.state_file(), &format!("---\niteration: {value}\n---\ntask"));
    assert_commands_inert(&world, "mark", &[&["status"], &["doctor"], &["explain", "hello"]]);
    assert_answer_inert(&world.hook("SessionStart", json!({})));
    assert_answer_inert(&world.stop("Hello."));
}
