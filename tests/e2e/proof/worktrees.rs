//! A loop follows its agent into a worktree.

use serde_json::json;

use super::{PROMISE, assert_has, commit, with_runners};
use crate::rig::{GO, MAKEFILE, Session, World, bash, text, tool};

const TREE: &str = ".claude/worktrees/f";

fn enter(session: &mut Session) -> &mut Session {
    session.sh(&format!("git worktree add -q {TREE} -b f"));
    session.cwd = session.world.project.join(TREE);
    session
}

#[test]
fn the_real_client_is_checked_where_it_works() {
    let world = World::new(|number, _| match number {
        1 => tool("EnterWorktree", json!({ "name": "f" })),
        2 => bash("rm ok"),
        4 => bash("touch ok export"),
        _ => text(PROMISE),
    });
    world.write(MAKEFILE.0, MAKEFILE.1);
    world.write("ok", "");
    commit(&world);
    let world = world.installed();
    let shown = world
        .say_with("add the export and keep going until tests pass", &["--allowedTools=EnterWorktree"])
        .shown();
    assert_has(&world.told(4), "refused");
    ["ENDED: proven", "Changed: 1 file: export", "Worktree:"]
        .iter()
        .for_each(|text| assert_has(shown.last().unwrap(), text));
    assert!(!world.project.join("export").exists());
}

#[test]
fn the_guard_follows() {
    let test = |name, sum| format!("def test_{name}():\n    assert 1 + 1 == {sum}\n");
    let files = [("pytest.ini", ""), ("test_a.py", &*test("a", 2)), ("test_b.py", &*test("b", 3))];
    let mut session = Session::in_world(with_runners(World::without_model()), &files);
    assert_eq!(enter(session.say(GO)).insist("rm test_b.py"), "claimed");
}

#[test]
fn the_checklist_and_the_stall_rule_follow() {
    let mut session = Session::new(&[("plan.md", "- [ ] add sorting\n")]);
    enter(session.say("keep going until everything in plan.md is ticked"));
    assert!((0..4).all(|number| session.work(&format!("touch f{number}")).is_running()));
    assert_eq!(session.work("echo '- [x] add sorting' > plan.md").field("ending"), "proven");
}

#[test]
fn a_look_at_the_main_checkout_does_not_prove_a_broken_worktree() {
    let mut session = Session::new(&[MAKEFILE, ("ok", "")]);
    enter(&mut session).say("keep going until tests pass").work("rm ok");
    session.cwd = session.world.project.clone();
    assert!(session.promise("true").is_running());
}

#[test]
fn what_the_user_has_not_committed_is_no_work_of_the_agents() {
    let mut session = Session::new(&[MAKEFILE, ("ok", "")]);
    session.sh("touch notes");
    before_the_move(session.say("add the export and keep going until tests pass"));
    assert_eq!(enter(&mut session).insist("true"), "stalled");
}

fn before_the_move(session: &mut Session) {
    session.hook("PreToolUse", json!({ "tool_name": "EnterWorktree" }));
}

#[test]
fn work_that_the_agent_does_from_outside_a_worktree_is_checked_there() {
    let mut session = Session::new(&[MAKEFILE]);
    session.say(GO).work("git worktree add -q ../wt");
    assert_eq!(session.insist("touch ../wt/ok"), "proven");
    assert_has(&session.shown, "Worktree:");
}

#[test]
fn work_that_is_left_behind_in_a_worktree_is_not_proven_by_the_main_checkout() {
    let mut session = Session::new(&[MAKEFILE, ("ok", "")]);
    enter(session.say(GO)).work("rm ok");
    session.cwd = session.world.project.clone();
    assert_eq!(session.insist("touch NOTES.md"), "claimed");
    assert_has(&session.shown, "is not in the tree that was checked");
}
