//! A loop in the real client, headless.

use crate::rig::{World, bash, flat, text};

#[test]
fn a_sentence_starts_a_loop_and_the_promise_ends_it() {
    let world = World::new(|number, _| match number {
        1 | 3 => bash(&format!("echo {number} >> work")),
        2 => text("Some are fixed."),
        _ => text("All fixed.\n\n<promise>tests pass</promise>"),
    })
    .installed();
    let prompt = "Start a ralph loop to fix auth bugs, stop when tests pass";
    let shown: Vec<_> = world.say(prompt).shown().iter().map(|banner| flat(banner)).collect();
    assert_eq!(shown.len(), 3, "{shown:#?}");
    assert!(
        shown[0].contains("RALPH LOOP ACTIVE Task: fix auth bugs Iteration: 1 Stop when: tests pass"),
        "{}",
        shown[0]
    );
    assert!(
        shown[1].contains("Iteration 2/50") && shown[1].contains("Exit: <promise>tests pass</promise>"),
        "{}",
        shown[1]
    );
    assert!(shown[2].contains("ENDED: claimed"), "{}", shown[2]);

    assert!(world.told(1).contains("<promise>tests pass</promise>. Never give it falsely"));
    assert!(world.told(3).contains(prompt));
    assert_eq!((world.requests().len(), &world.status()["last_ending"]), (4, &"claimed".into()));
    assert!(!world.state_file().exists());
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "?? work");
}
