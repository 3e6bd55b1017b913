//! In the real client, an agent that says "done" too early is refused.

use super::FLAKY;
use super::ci::PUSH;
use super::github::{GitHub, WORKFLOW};
use crate::rig::{Session, World, bash, flat, text};

/// An agent that does a part of the work and promises, and then does the rest and promises again.
fn hasty(condition: &'static str, steps: [String; 2]) -> World {
    World::new(move |number, _| match number {
        1 | 3 => bash(&steps[number / 2]),
        _ => text(format!("Done. <promise>{condition}</promise>")),
    })
    .installed()
}

#[track_caller]
fn assert_refused_once(session: &Session, condition: &str, told: &str) {
    let shown = session.world.say(&format!("fix it and keep going until {condition}")).shown();
    assert_eq!(session.field("ending"), "proven", "{shown:#?}");
    assert_eq!(session.world.requests().len(), 4);
    let refusal = flat(&session.world.told(3));
    assert!(refusal.contains("refused") && refusal.contains(told), "{refusal}");
}

#[test]
fn a_number_that_is_not_reached() {
    let goal = "`cat ms` is under 200";
    let world = hasty(goal, [260, 180].map(|time| format!("echo {time} ms > ms")));
    assert_refused_once(&Session::in_world(world, &[("ms", "340 ms\n")]), goal, "260 ms");
}

#[test]
fn a_flake_that_passed_once() {
    let goal = "`./flaky.sh` passes 10 times in a row";
    let world = hasty(goal, ["./flaky.sh", "touch ok"].map(String::from));
    assert_refused_once(&Session::in_world(world, &[("flaky.sh", FLAKY)]), goal, "of 10");
}

#[test]
fn ci_that_is_still_red() {
    let goal = "CI is green";
    let world = hasty(goal, ["a", "ok"].map(|file| format!("touch {file}; {PUSH}")));
    let (_github, session) = GitHub::host(world, &[WORKFLOW]);
    assert_refused_once(&session, goal, "the file ok is missing");
}
