//! The interactive client, as a user sees it.

use std::sync::{Arc, Barrier};
use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use crate::rig::{Reply, World, bash, eventually, flat, text};

const NEVER: Duration = Duration::from_secs(600);

#[test]
fn a_bare_slash_command_draws_whole_boxes_at_any_width() {
    for width in [80, 50] {
        let world = World::new(|number, _| match number {
            1 => bash("touch work"),
            2 => text("Halfway."),
            _ => text("<promise>it's neat</promise>"),
        })
        .installed();
        let terminal = world.terminal(width, &[]);
        let task = "tidy the 日本語 docs, the examples, the changelog and whatever else looks untidy";
        terminal.say(&format!("/ralph-loop {task} --completion-promise \"it's neat\" --max-iterations 5"));
        let screen = terminal.wait_for("ENDED: claimed");
        assert!(flat(&screen).contains("Iteration 2/5") && !screen.contains("problem"), "{screen}");

        let mut boxes = 0;
        let mut rows = screen.lines().map(str::trim_end);
        while let Some(top) = rows.find(|row| row.contains(['╔', '┌'])) {
            boxes += 1;
            for row in rows.by_ref() {
                assert!(row.width() == top.width() && row.ends_with(['║', '│', '╝', '┘']), "{row}\n{screen}");
                if row.contains(['╚', '└']) {
                    break;
                }
            }
        }
        assert_eq!(boxes, 3, "{screen}");
    }
}

#[test]
fn a_stop_typed_mid_turn_ends_the_loop_at_the_next_stop() {
    let gate = Arc::new(Barrier::new(2));
    let held = gate.clone();
    let world = World::new(move |number, _| match number {
        1 => {
            held.wait();
            text("Still going.")
        }
        _ => text("Understood."),
    })
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say("start a ralph loop to fix the parser");
    assert!(eventually(|| world.requests().len() == 1));
    terminal.say("stop ralph");
    assert!(eventually(|| world.transcripts().contains(r#""content":"stop ralph""#)));
    gate.wait();

    let screen = terminal.wait_for("Understood.");
    assert!(screen.contains("ENDED: cancelled") && !screen.contains("Iteration 2"), "{screen}");
    assert_eq!((world.requests().len(), &world.status()["state"]), (2, &"none".into()));
}

#[test]
fn esc_pauses_the_loop_and_a_question_is_answered_in_peace() {
    let world = World::new(|number, _| match number {
        1 => bash("touch work"),
        2 => text("Too late.").after(NEVER),
        3 => text("It is noon."),
        _ => text("<promise>COMPLETE</promise>"),
    })
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say("start a ralph loop to fix the parser");
    assert!(eventually(|| world.requests().len() == 2));
    terminal.interrupt();
    terminal.wait_for("Interrupted");
    terminal.say("what time is it?");
    assert!(terminal.wait_for("It is noon.").contains("paused"));
    terminal.wait_until_idle();
    assert_eq!((world.requests().len(), &world.status()["state"]), (3, &"paused".into()));

    terminal.say("continue");
    terminal.wait_for("ENDED: claimed");
    assert!(world.told(4).contains("fix the parser"));
}

#[test]
fn a_start_that_is_taken_back_is_dropped() {
    let world = World::new(
        |number, _| if number == 1 { text("Too late.").after(NEVER) } else { text("It is noon.") },
    )
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say("start a ralph loop to fix the parser");
    assert!(eventually(|| world.requests().len() == 1));
    terminal.esc();
    terminal.wait_until_idle();
    terminal.press("C-u");
    terminal.say("what time is it?");
    assert!(flat(&terminal.wait_for("It is noon.")).contains("taken back"));
    terminal.wait_until_idle();
    assert_eq!((world.requests().len(), &world.status()["state"]), (2, &"none".into()));
}

#[test]
fn after_clear_the_loop_is_offered_and_can_be_adopted() {
    let world = World::new(|number, _| match number {
        1 => Reply::Error(500),
        _ => text("<promise>COMPLETE</promise>"),
    })
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say("start a ralph loop to fix the parser");
    terminal.wait_for("scripted failure");
    terminal.say("/clear");
    terminal.wait_for("a loop was left");
    terminal.say("resume ralph");
    terminal.wait_for("ENDED: claimed");
    assert!(world.told(2).contains("start a ralph loop to fix the parser"));
}

#[test]
fn after_compaction_the_agent_still_has_task_condition_and_round() {
    let world = World::new(|number, request| match number {
        1 => bash("touch work"),
        2 => text("Halfway."),
        3 => Reply::Error(500),
        _ if request.to_string().contains("Forgot everything.") => text("<promise>it is neat</promise>"),
        _ => text("<summary>Forgot everything.</summary>"),
    })
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say("start a ralph loop to fix the parser until it is neat");
    terminal.wait_for("scripted failure");
    terminal.say("/compact");
    terminal.wait_for("Compacted");
    terminal.say("how is it going?");
    terminal.wait_for("ENDED: claimed");
    let last = world.requests().last().unwrap()["messages"].to_string();
    let after = last.split_once("Forgot everything.").unwrap().1;
    for part in ["round 2/50", "Task: fix the parser", "<promise>it is neat</promise>"] {
        assert!(after.contains(part), "{part}: {after}");
    }
}

#[test]
fn help_and_cancel_work_as_bare_commands() {
    let world = World::new(
        |number, _| if number == 2 { Reply::Error(500) } else { text(format!("Answer {number}.")) },
    )
    .installed();
    let terminal = world.terminal(80, &[]);
    terminal.say("/ralph-help");
    assert!(terminal.wait_for("Answer 1.").contains("/ralph-loop PROMPT"));
    terminal.wait_until_idle();
    terminal.say("run ralph");
    terminal.wait_for("scripted failure");
    terminal.say("/cancel-ralph");
    assert!(terminal.wait_for("Answer 3.").contains("ENDED: cancelled"));
}

#[test]
fn the_guides_status_line_follows_the_loop_to_its_end() {
    let world = World::new(|_, _| Reply::Error(500));
    let snippet = include_str!("../../docs/guide.md").split_once("```json\n").unwrap().1;
    world.write(world.config.join("settings.json"), snippet.split_once("```").unwrap().0);
    let world = world.installed();
    let terminal = world.terminal(80, &[]);
    terminal.say("run ralph");
    terminal.wait_for("ralph 1/50");
    world.ok("ralphloop", &["cancel"]);
    terminal.wait_until("an empty status line", |screen| !screen.contains("ralph 1/50"));
}
