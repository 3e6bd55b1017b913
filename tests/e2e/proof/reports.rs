//! The user comes back to an answer.

use std::io::Write;

use serde_json::{Value, json};

use super::{PROMISE, assert_ended, assert_goes_on, assert_has, assert_lacks, with_suite};
use crate::rig::{Answer, World, bash, text};

const START: &str = "fix the login and keep going until tests pass";

/// Plays a loop from seven failures to none.
fn finish(world: &World) -> Answer {
    world.prompt(START);
    for failing in ["a b c d e f g", "a b c d", "a"] {
        world.write("failing", failing);
        world.stop("Working.");
    }
    world.write("failing", "");
    world.write("login.rs", "fixed");
    world.stop(PROMISE)
}

fn log(world: &World, args: &[&str]) -> String {
    world.ok("ralphloop", &[&["log"], args].concat())
}

#[test]
fn the_closing_banner_tells_it_all_and_a_notification_goes_with_it() {
    let world = with_suite(World::without_model(), "a");
    let last = finish(&world);
    for part in [
        "ENDED: proven Task: fix the login Why: the check passed Check:",
        "Check: 7 failing → 4 failing → 1 failing → passing (./suite)",
        "Spent: 4 rounds, ",
        "Changed: 2 files: failing, login.rs",
    ] {
        assert_has(&last.shown, part);
    }
    assert_eq!(last.json["terminalSequence"], "\x1b]9;Ralph loop proven: fix the login\x07");
    assert!(!world.state_file().exists());

    world.configure("notify: false");
    assert!(finish(&world).json["terminalSequence"].is_null());
}

#[test]
fn resume_picks_up_after_limit_stalled_and_blocked_with_a_fresh_allowance() {
    for (most, replies, ending) in [
        (2, &["Hmm."; 2][..], "limit"),
        (9, &["Hmm."; 3], "stalled"),
        (9, &["<blocked>Which database?</blocked>"], "blocked"),
    ] {
        let world = with_suite(World::without_model(), "login");
        world.prompt(&format!("{START}, max {most} iterations"));
        let last = replies.iter().map(|reply| world.stop(reply)).collect::<Vec<_>>().pop().unwrap();
        assert_ended(&last, ending);
        assert_has(&last.shown, "\"resume ralph\"");

        let resumed = world.prompt("resume ralph");
        assert_has(
            &resumed.shown,
            "RESUMED Task: fix the login Iteration: 1 Stop when: tests pass (./suite)",
        );
        assert_has(&resumed.context, START);
        assert_goes_on(&world.stop(PROMISE), &format!("round 2/{most}. Your promise is refused"));
        world.write("failing", "");
        assert_ended(&world.stop(PROMISE), "proven");
        assert_has(&world.prompt("resume ralph").shown, "There is no loop to resume");
    }
}

#[test]
fn the_log_lists_loops_and_shows_one_round_by_round() {
    let world = with_suite(World::without_model(), "a");
    assert_eq!([log(&world, &[]), log(&world, &["--json"])], ["This project has had no loop yet.", "[]"]);
    let none = world.run("ralphloop", &["log", "last"]);
    assert_has(&String::from_utf8_lossy(&none.stderr), "this project has had no loop yet");
    finish(&world);
    world.prompt("start a ralph loop to tidy the docs");

    let all: Value = serde_json::from_str(&log(&world, &["--json"])).unwrap();
    assert_eq!([&all[0]["state"], &all[1]["ending"], &all[1]["check"]], ["running", "proven", "./suite"]);
    let failures: Vec<_> =
        all[1]["history"].as_array().unwrap().iter().map(|round| &round["failures"]).collect();
    assert_eq!(failures, [7, 4, 1, 0]);
    assert_eq!(all[1]["first_files_changed"], json!(["failing", "login.rs"]));

    let table = log(&world, &[]);
    let rows: Vec<_> = table.lines().collect();
    assert_has(rows[1], "running 0 tidy the docs");
    assert_has(rows[2], "proven 4 █▅▂▁ fix the login");
    assert_has(rows[4], "FAILURES: one bar a round");

    let id = &rows[2][..8];
    let one = log(&world, &[&id[..6]]);
    assert_has(
        &one,
        "Failures: █▅▂▁ 1 7 failing go on: not done yet Changed: failing Note: Working. 2 4 failing",
    );
    assert_has(&one, "4 passing proven: the check passed");
    let details: Value = serde_json::from_str(&log(&world, &[id, "--json"])).unwrap();
    for (field, value) in all[1].as_object().unwrap().iter().filter(|(field, _)| *field != "history") {
        assert_eq!(&details[field], value, "{field}");
    }
    assert_eq!(details["history"][1]["failures"], 4);
    assert_has(&log(&world, &["last"]), "tidy the docs");
    let unknown = world.run("ralphloop", &["log", "zzz"]);
    assert_has(&String::from_utf8_lossy(&unknown.stderr), "there is no such loop as zzz");
}

#[test]
fn a_status_line_shows_the_loop_of_the_session_that_asks() {
    let world = with_suite(World::without_model(), "a b");
    // The pipe stays open, and the current folder is not the project.
    let line = |session: &str| {
        let (stdin, mut pipe) = std::io::pipe().unwrap();
        let input = json!({ "session_id": session, "workspace": { "project_dir": world.project } });
        pipe.write_all(input.to_string().as_bytes()).unwrap();
        let mut command = world.command("ralphloop");
        command.args(["status", "--line"]).current_dir(&world.root).stdin(stdin);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    assert_eq!(line("s"), "");
    world.prompt(START);
    world.stop("Working.");
    assert_has(&world.ok("ralphloop", &["status", "--line"]), "🔄 ralph 2/50 · 2 failing · ");
    assert_has(&line("s"), "🔄 ralph 2/50 · 2 failing · ");
    assert_eq!((line("s").lines().count(), line("other")), (1, String::new()));

    world.hook(
        "UserPromptSubmit",
        json!({ "session_id": "other", "prompt": "start a ralph loop to tidy up" }),
    );
    world.prompt("pause ralph");
    assert_has(&line("other"), "tidy up");
    assert_has(&line("s"), "ralph paused 2/50");
    assert_lacks(&line("s"), "tidy up");
}

#[test]
fn the_clients_own_status_line_shows_the_loop_after_the_agent_has_moved() {
    let world = World::new(|number, _| match number {
        1 => bash("cd inner"),
        2 => text("Working."),
        _ => text("Too late.").after(std::time::Duration::from_secs(600)),
    });
    let world = with_suite(world, "a b").installed();
    world.write("inner/.claude/settings.json", "{}");
    let settings = json!({ "statusLine": { "type": "command", "command": "ralphloop status --line", "refreshInterval": 1 } });
    world.write(".claude/settings.json", &settings.to_string());
    let terminal = world.terminal(80, &[]);
    terminal.say(START);
    terminal.wait_for("ralph 2/50 · 2 failing");
}
