//! Failures that may stay, and paths that may not change.

use super::{assert_has, with_suite};
use crate::rig::{GO, MAKEFILE, Session, World};

fn failing(tests: &str) -> Session {
    Session::in_world(with_suite(World::without_model(), tests), &[])
}

#[test]
fn old_failures_may_stay_and_new_ones_may_not() {
    let mut session = failing("legacy");
    session.say("speed it up and keep going until there are no new test failures");
    assert_has(&session.shown, "May fail: those that fail at the start");
    assert_has(&session.promise("echo legacy cart > failing").told, "must be fixed (1): - cart");
    assert_eq!(session.insist("echo legacy > failing; touch fast"), "proven");
    assert_has(&session.shown, "1 left failing, as you allowed");
}

#[test]
fn an_old_failure_hides_no_failure_without_a_name() {
    let mut session = failing("legacy");
    session.say("speed it up and keep going until there are no new test failures");
    assert!(session.promise("echo 'echo error: it crashed; exit 1' > suite").is_running());
}

#[test]
fn failures_can_be_ignored_by_name() {
    let mut session = failing("upload_big cart");
    session.say(&format!("{GO}. Ignore the upload failures."));
    assert!(session.promise("touch a").is_running());
    assert_eq!(session.insist("echo upload_big > failing"), "proven");
}

#[test]
fn a_protected_path_stays_as_it_was() {
    let mut session = Session::new(&[MAKEFILE, ("api/schema.txt", "1\n")]);
    assert_has(&session.say(&format!("{GO}, and don't touch anything in api/")).shown, "Protected: api/");
    assert_has(&session.promise("touch ok; echo 2 > api/schema.txt").told, "api/schema.txt");
    assert_eq!(session.promise("git checkout -q api").field("ending"), "proven");
}

#[test]
fn a_change_that_stays_is_a_claim_with_the_agents_explanation() {
    let session = Session::new(&[MAKEFILE, ("a.snap", "1\n")]);
    let agent = "touch ok; echo 2 > a.snap; echo 'It was stale. <promise>tests pass</promise>'";
    session.outer(GO, agent, &["--protect", "*.snap"]);
    assert_eq!(session.field("ending"), "claimed");
    assert_has(&session.world.ok("ralphloop", &["log", "last"]), "the agent says: It was stale.");
}
