//! The checks that the agent names and runs itself, in the real client.

use serde_json::json;

use super::review::give_a_reviewer;
use super::{assert_has, assert_lacks};
use crate::rig::{Reply, Session, World, bash, text, tool};

const ORDER: &str = "fix the login and keep going until the page loads";
const DONE: &str = "<promise>the page loads</promise>";
const REFUSED: &str = "was not seen to pass";

/// The world after the loop, and its closing banner.
fn play(script: impl Fn(usize) -> Reply + Send + Sync + 'static) -> (World, String) {
    let world = World::new(move |number, _| script(number)).installed();
    world.write("done", "");
    give_a_reviewer(&world, "");
    let closing = world.say(ORDER).shown().pop().unwrap();
    (world, closing)
}

#[test]
fn a_promise_stands_only_once_the_check_has_passed_after_the_last_edit() {
    const CHECK: &str = "test -f page && date +%N > log";
    let (world, closing) = play(|number| match number {
        1 => bash(CHECK).saying(&format!("<check>{CHECK}</check>")),
        3 => bash("touch page"),
        4 | 7 => bash(CHECK),
        5 => bash("touch style"),
        _ => text(DONE),
    });
    assert_has(&world.told(1), "<check>COMMAND</check>");
    [3, 7].into_iter().for_each(|number| assert_has(&world.told(number), REFUSED));
    assert_eq!(world.requests().len(), 8);
    ["ENDED: claimed", "seen to pass; seen to fail"].iter().for_each(|text| assert_has(&closing, text));
}

#[test]
fn a_run_in_the_background_or_a_denied_one_is_no_pass_and_the_reviewer_takes_over() {
    let (world, closing) = play(|number| match number {
        1 => tool("Bash", json!({ "command": "true", "run_in_background": true }))
            .saying("<check>true</check>"),
        _ => text(DONE),
    });
    assert_has(&closing, "not seen to pass on the last files; never seen to fail");
    assert_has(&world.read("../review"), "`true`: not seen to pass");

    let world = World::new(|number, _| match number {
        1 => bash("touch ran").saying("<check>touch ran</check>"),
        _ => text(DONE),
    })
    .installed();
    world.write(".claude/settings.json", r#"{"permissions": {"deny": ["Bash(touch ran)"]}}"#);
    world.say(ORDER);
    assert_has(&world.told(3), REFUSED);
    assert!(!world.project.join("ran").exists());
}

#[test]
fn a_replaced_check_is_shown_and_naming_none_is_allowed() {
    let mut session = Session::new(&[]);
    session.say(ORDER).round("touch a", "<check>./smoke</check>");
    session.round("touch b", &format!("<check>none</check>\n{DONE}"));
    ["ENDED: claimed", "`./smoke`: replaced", "it named none"]
        .iter()
        .for_each(|text| assert_has(&session.shown, text));
}

#[test]
fn none_is_asked_for_where_a_check_covers_the_goal_or_nobody_watches() {
    let mut session = Session::new(&[]);
    assert_lacks(&session.say("loop until `true` passes").told, "<check>");
    session.outer(ORDER, &format!("echo '{DONE}'"), &[]);
    assert_lacks(&session.sh("cat ../prompt1"), "<check>");
}
