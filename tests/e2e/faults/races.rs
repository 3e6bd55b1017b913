//! Hooks that run at the same time.

use std::collections::BTreeSet;

use serde_json::json;

use super::{START, patient};
use crate::rig::{Answer, eventually, flat};

#[test]
fn thirty_two_sessions_in_one_project_each_keep_their_own_loop() {
    let world = patient();
    let all = |name: &str, field: &str, text: &dyn Fn(u32) -> String| {
        let event = |n| world.event(name, json!({ "session_id": format!("s{n}"), field: text(n) }));
        let hooks: Vec<_> = (0..32).map(|n| world.spawn_hook(&event(n))).collect();
        (0..).zip(hooks.into_iter().map(Answer::of)).collect::<Vec<(u32, _)>>()
    };
    let prompt = |n| format!("/ralph-loop polish page {n}. --completion-promise P{n}");
    for (_, answer) in all("UserPromptSubmit", "prompt", &prompt) {
        assert!(answer.shown.contains("ACTIVE") && !answer.shown.contains("replaces"), "{answer:?}");
    }
    assert_eq!(
        std::fs::read_dir(world.project.join(".claude")).unwrap().count(),
        2 * 32,
        "each file and its mark"
    );
    for round in [2, 3] {
        // Each gives its neighbour's promise.
        for (n, answer) in
            all("Stop", "last_assistant_message", &|n| format!("<promise>P{}</promise>", n + 1))
        {
            assert!(answer.shown.contains(&format!("Iteration {round}/50")), "{answer:?}");
            assert!(answer.context.contains(&format!("polish page {n}.")), "{answer:?}");
        }
    }
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "");
    for (_, answer) in all("Stop", "last_assistant_message", &|n| format!("<promise>P{n}</promise>")) {
        assert!(answer.shown.contains("ENDED: claimed") && answer.context.is_empty(), "{answer:?}");
    }
    let journal = world.journal();
    let sessions: BTreeSet<_> = journal.iter().map(|entry| entry["session_id"].as_str().unwrap()).collect();
    assert_eq!((journal.len(), sessions.len()), (32, 32));
    assert!(journal.iter().all(|entry| entry["rounds"] == 3));
    assert_eq!(std::fs::read_dir(world.project.join(".claude")).unwrap().count(), 0);
}

#[test]
fn a_waiting_loop_is_claimed_by_one_of_the_sessions_that_stop_at_once() {
    let world = patient();
    world.write(world.state_file(), "---\niteration: 1\n---\n\ntidy the docs\n");
    let event = |n| world.event("Stop", json!({ "session_id": format!("s{n}") }));
    let hooks: Vec<_> = (0..16).map(|n| world.spawn_hook(&event(n))).collect();
    let (going, others): (Vec<_>, Vec<_>) =
        hooks.into_iter().map(Answer::of).partition(|answer| !answer.context.is_empty());
    assert_eq!((going.len(), world.journal().len()), (1, 1), "{going:?} {others:?}");
}

#[test]
fn a_cancel_that_races_a_stop_always_wins() {
    let world = patient();
    let stop = world.event("Stop", json!({ "last_assistant_message": "Working." }));
    let cancel = world.event("UserPromptSubmit", json!({ "prompt": "stop ralph" }));
    for race in 1..=40 {
        world.prompt(START);
        let order = if race % 2 == 0 { [&stop, &cancel] } else { [&cancel, &stop] };
        let shown = order.map(|event| world.spawn_hook(event)).map(|hook| Answer::of(hook).shown).concat();
        assert!(flat(&shown).contains("ENDED: cancelled") && !shown.contains("ralphloop:"), "{shown}");
        assert!(world.stop("Working.").json.is_null() && !world.state_file().exists());
        assert_eq!(world.stored("journal").len(), race);
    }
    assert!(world.journal().iter().all(|entry| entry["reason"] == "you asked it to stop"));
}

#[test]
fn a_check_that_passes_after_the_cancel_changes_nothing() {
    let world = patient();
    world.prompt("run ralph --verify \"touch ../began; until test -f ../go; do sleep 0.01; done\"");
    let stop = world.spawn_hook(&world.event("Stop", json!({ "last_assistant_message": super::DONE })));
    assert!(eventually(|| world.root.join("began").exists()));
    world.ok("ralphloop", &["cancel"]);
    world.write("../go", "");
    assert_eq!(Answer::of(stop).context, "");
    assert_eq!((world.last_ending(), world.journal().len()), ("cancelled".into(), 1));
}
