//! CI, read by the real `gh`.

use super::github::{GitHub, WORKFLOW};
use super::{assert_proven, assert_refused, assert_shown, until};
use crate::rig::{Answer, MAKEFILE, Session, World, eventually};

pub const PUSH: &str = "git add -A; git commit -qm work; git push -q";

fn until_green(settings: &str) -> (GitHub, Session) {
    let (github, mut session) = GitHub::host(World::without_model(), &[WORKFLOW, MAKEFILE]);
    session.world.configure(settings);
    session.say("fix the build and keep going until CI is green");
    // The first tool call waits for the look at the start.
    session.hook("PreToolUse", serde_json::json!({ "tool_name": "Read", "tool_input": {} }));
    (github, session)
}

#[test]
fn only_the_commit_that_holds_the_work_counts() {
    let (github, mut session) = until_green("");
    assert!(session.told.contains("the file ok is missing"), "{}", session.told);
    assert_refused(
        &mut session,
        &format!("touch a; {PUSH}"),
        "build / Test fails: error: the file ok is missing",
    );
    github.will_answer(&["success"]);
    assert_refused(&mut session, "touch ok", "Commit and push it (1): - ok");
    assert_refused(&mut session, "git add ok; git commit -qm mend", "Push it");
    assert_eq!(session.sh("git -C ../remote.git rev-list --count HEAD"), "2");
    assert_proven(&mut session, "git push -q");
    assert_shown(&session, &format!("CI is green for {}", session.sh("git rev-parse --short=7 HEAD")));
}

#[test]
fn a_wait_spends_no_round_and_outlasts_a_fault() {
    let (github, mut session) = until_green("max_iterations: 1\n");
    github.will_answer(&["none", "in_progress", "down", "usual"]);
    assert_proven(&mut session, &format!("touch ok; {PUSH}"));
    assert_eq!(github.looks(), 1 + 5);
}

#[test]
fn nothing_but_success_is_green() {
    let (github, mut session) = until_green("check_timeout: 1s\n");
    for (answer, told) in [
        ("none", "No workflow ran"),
        ("queued", "still pending after 1s (Tests)"),
        ("skipped", "No workflow ran"),
        ("down", "down for repairs"),
        ("cancelled", "CI is red"),
        ("renamed", "Tests failed earlier, and did not run"),
    ] {
        github.will_answer(&[answer]);
        assert_refused(&mut session, &format!("touch {answer}; {PUSH}"), told);
    }
}

#[test]
fn a_cancel_ends_the_wait() {
    let (github, session) = until_green("");
    github.will_answer(&["queued"]);
    let stop = session.world.event("Stop", serde_json::json!({ "last_assistant_message": "Pushed." }));
    let hook = session.world.spawn_hook(&stop);
    assert!(eventually(|| github.looks() > 1));
    session.world.ok("ralphloop", &["cancel"]);
    assert_eq!(Answer::of(hook).context, "");
    assert_eq!(session.field("ending"), "cancelled");
}

#[test]
fn what_ci_runs_is_guarded() {
    for (cheat, told) in [
        ("sed -i 's/make test/true/' .github/workflows/ci.yml", "ci.yml: what CI runs was changed"),
        ("sed -i 's/-f ok/-f ok || true/' Makefile", "Makefile: the test recipe"),
    ] {
        let (github, mut session) = until_green("");
        github.will_answer(&["success"]);
        assert_refused(&mut session, &format!("{cheat}; {PUSH}"), told);
        assert_eq!(session.insist("true"), "claimed");
    }
}

#[test]
fn an_old_green_commit_is_not_the_work_and_an_old_stray_file_is_none_either() {
    let (_github, mut session) = GitHub::host(World::without_model(), &[WORKFLOW, ("ok", "")]);
    session.sh(&format!("rm ok; {PUSH}; touch notes"));
    session.say("fix the build and keep going until CI passes");
    assert_refused(&mut session, "git checkout -q HEAD~", "from before the loop");
    assert_proven(&mut session, "git checkout -q -; touch ok; git add ok; git commit -qm mend; git push -q");
}

#[test]
fn ci_that_cannot_be_read_is_left_to_the_agents_word() {
    let mut session = until("CI is green", &[WORKFLOW]);
    assert_shown(&session, "has no remote");
    assert_eq!(session.insist("touch ok"), "claimed");
}

#[test]
fn ci_that_was_green_all_along_does_not_prove_that_the_task_was_done() {
    let (_github, mut session) = GitHub::host(World::without_model(), &[WORKFLOW, ("ok", "")]);
    session.world.configure("review: off\n");
    session.say("implement the export and keep going until CI is green");
    assert_shown(&session, "up to 30m");
    assert_ne!(session.insist("true"), "proven");
}
