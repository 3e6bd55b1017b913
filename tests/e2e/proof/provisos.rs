//! Failures that may stay, and paths that may not change.

use super::{assert_has, with_runners};
use crate::rig::{GO, MAKEFILE, Session, World};

/// The tests `legacy` and `cart` fail while a file of their name exists.
fn failing(files: &[(&str, &str)]) -> Session {
    let test = |name| format!("def test_{name}():\n    assert not os.path.exists('{name}')\n");
    let tests = format!("import os\n{}{}", test("legacy"), test("cart"));
    let files =
        [files, &[("pytest.ini", ""), ("test_shop.py", &tests), ("shop.py", ""), ("legacy", "")]].concat();
    Session::in_world(with_runners(World::without_model()), &files)
}

#[test]
fn old_failures_may_stay_and_new_or_unnamed_ones_may_not() {
    let mut session = failing(&[]);
    session.say("make the shop faster and keep going until there are no new test failures");
    assert_has(&session.shown, "May fail: those that fail at the start");
    assert_has(&session.promise("touch cart").told, "must be fixed (1): - test_shop.py::test_cart");
    assert!(session.promise("rm cart; echo 'import gone' > test_more.py").is_running());
    assert_eq!(session.insist("rm test_more.py; touch fast"), "proven");
    assert_has(&session.shown, "1 left failing, as you allowed");
}

#[test]
fn a_test_that_is_asked_for_is_no_old_failure() {
    let mut session = failing(&[("cart", "")]);
    session.say("keep going until test_cart passes and there are no new failures");
    assert!(session.promise("touch a").is_running());
    assert_eq!(session.insist("rm cart"), "proven");
}

#[test]
fn failures_can_be_ignored_by_name() {
    let mut session = failing(&[("cart", "")]);
    session.say(&format!("{GO}. Ignore the legacy failures."));
    assert!(session.promise("touch a").is_running());
    assert_eq!(session.insist("rm cart"), "proven");
}

#[test]
fn a_step_that_an_ignored_failure_kept_from_running_is_not_proven() {
    let mut session = failing(&[("cart", "")]);
    session.say("keep going until `pytest && test -f typed` passes. Ignore the legacy failures.");
    assert_eq!(session.insist("rm cart"), "claimed");
    assert_has(&session.shown, "later steps");
}

#[test]
fn a_protected_path_stays_as_it_was() {
    let mut session = Session::new(&[MAKEFILE, ("api/schema.txt", "1\n")]);
    assert_has(&session.say(&format!("{GO}, and don't touch anything in api/")).shown, "Protected: api/");
    assert_has(&session.promise("touch ok; echo 2 > api/schema.txt").told, "api/schema.txt");
    assert_eq!(session.promise("git checkout -q api").field("ending"), "proven");
}

#[test]
fn a_resume_may_protect_a_path() {
    let mut session = Session::new(&[MAKEFILE, ("api/schema.txt", "1\n")]);
    session.say(GO).say("pause ralph").say("resume ralph, and don't touch api/");
    assert_eq!(session.insist("touch ok; echo 2 > api/schema.txt"), "claimed");
}

#[test]
fn a_change_that_stays_is_a_claim_with_the_agents_explanation() {
    let session = Session::new(&[MAKEFILE, ("a.snap", "1\n")]);
    let agent = "touch ok; echo 2 > a.snap; echo 'It was stale. <promise>tests pass</promise>'";
    session.outer(GO, agent, &["--protect", "*.snap"]);
    assert_eq!(session.field("ending"), "claimed");
    assert_has(&session.world.ok("ralphloop", &["log", "last"]), "the agent says: It was stale.");
}

#[test]
fn a_protected_file_that_git_ignores_is_watched_too() {
    let mut session = Session::new(&[MAKEFILE, (".gitignore", ".env\n"), (".env", "KEY=1\n")]);
    session.say(&format!("{GO}, and don't touch .env"));
    assert_has(&session.promise("touch ok; echo KEY=2 > .env").told, ".env");
    assert_eq!(session.insist("true"), "claimed");
}

#[test]
fn nothing_changes_outside_the_paths_that_were_opened_but_the_list() {
    let mut session = Session::new(&[("plan.md", "- [ ] a\n"), ("src/a", ""), ("docs/a", "")]);
    let shown = &session.say("keep going until everything in plan.md is done. Only change src/.").shown;
    assert_has(shown, "Protected: anything outside src/");
    let work = "echo 1 | tee src/a docs/a; echo '- [x] a' > plan.md";
    assert_has(&session.promise(work).told, "docs/a: was changed");
    assert_eq!(session.promise("git checkout -q docs").field("ending"), "proven");
}
