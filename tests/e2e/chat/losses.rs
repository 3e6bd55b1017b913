//! A state file is cleaned away, stashed, deleted, moved, forgotten or formatted.

use std::fs;

use serde_json::json;

use crate::rig::{GO, MAKEFILE, Session, flat, program};

const FILE: &str = ".claude/ralph-loop.local.md";
const FOREIGN: &str = "---\nactive: true\niteration: 4\n---\n\ndrop the old tables\n";

fn started() -> Session {
    let mut session = Session::new(&[MAKEFILE]);
    session.say(GO).work("touch a");
    session
}

/// Moves or copies the project with `command`, and goes there.
fn relocate(session: &mut Session, command: &str) {
    session.sh(&format!("{command} \"$PWD\" ../elsewhere"));
    session.world.project = session.world.root.join("elsewhere");
    session.cwd = session.world.project.clone();
}

#[test]
fn a_clean_up_ends_no_loop_and_deleting_the_file_still_does() {
    for clean in ["git clean -fdxq", "git clean -fdXq", "git stash -aq; git stash drop -q"] {
        let mut session = started();
        assert!(session.promise(clean).is_running() && session.shown.contains("refused"), "{clean}");
        assert!(session.world.read(FILE).contains("iteration: 3"));
        assert_eq!(session.sh("git status --porcelain -- .claude"), "");
        assert_eq!(session.work(&format!("rm {FILE}")).field("ending"), "cancelled");
        assert_eq!(session.sh("ls -A .claude"), "");
    }
}

#[test]
fn a_stash_that_took_the_file_can_be_popped_rounds_later() {
    let mut session = started();
    assert!(session.work("git stash -aq").work("touch b; git stash -uq").is_running());
    session.work("git stash pop -q; git stash pop -q");
    assert!(session.world.read(FILE).contains("iteration: 5"));
    assert_eq!(session.insist("touch ok"), "proven");
}

#[test]
fn a_stash_popped_after_the_end_starts_nothing() {
    let mut session = started();
    assert_eq!(session.insist("git stash -aq; touch ok"), "proven");
    session.sh("git stash pop -q");
    assert_eq!(session.say("thanks").work("true").told, "");
}

#[test]
fn a_loop_whose_file_was_deleted_is_resumed_with_its_check() {
    for (noticed, in_chat) in [(true, true), (false, true), (true, false), (false, false)] {
        let mut session = started();
        session.sh(&format!("rm {FILE}"));
        if noticed {
            assert_eq!(session.work("true").told, "");
        }
        if in_chat {
            session.say("resume ralph");
        } else {
            session.world.ok("ralphloop", &["resume"]);
        }
        assert!(session.promise("true").shown.contains("refused"), "{}", session.shown);
        assert_eq!(session.insist("touch ok"), "proven");
    }
}

#[test]
fn a_moved_project_keeps_its_check_and_its_start() {
    for hook_ran_at_the_old_place in [false, true] {
        let mut session = started();
        let old = session.world.project.clone();
        session.hook("SessionEnd", json!({}));
        relocate(&mut session, "mv");
        if hook_ran_at_the_old_place {
            let new = std::mem::replace(&mut session.world.project, old);
            assert!(session.world.stop("Working.").shown.contains("cancelled"));
            session.world.project = new;
        }
        assert_eq!(session.say("resume ralph").field("check"), "make test");
        assert!(session.promise("true").shown.contains("refused"), "{}", session.shown);
        assert_eq!(session.insist("touch ok"), "proven");
        assert!(session.shown.contains("a, ok"), "{}", session.shown);
    }
}

#[test]
fn a_copy_is_told_that_the_check_is_lost_and_the_original_keeps_it() {
    let mut session = started();
    let original = session.world.project.clone();
    relocate(&mut session, "cp -a");
    assert!(session.say("resume ralph").shown.contains("its check, which is lost"), "{}", session.shown);
    assert_eq!(session.insist("true"), "claimed");
    session.world.project = original;
    assert!(session.is_running() && session.field("check") == "make test");
}

#[test]
fn an_old_file_is_mentioned_once_and_runs_only_when_asked() {
    for (from_a_terminal, new_session) in [(false, true), (false, false), (true, true)] {
        let mut session = Session::new(&[]);
        if from_a_terminal {
            session.world.ok("ralphloop", &["start", "drop the old tables"]);
        } else {
            session.world.write(FILE, FOREIGN);
        }
        session.sh(&format!("touch -d '3 days ago' {FILE}"));
        assert_eq!(session.work("true").told, "");
        let mut shown = String::new();
        if new_session {
            shown += &session.hook("SessionStart", json!({ "source": "startup" })).shown;
        }
        for message in ["what is this?", "continue"] {
            shown += &session.say(message).shown;
            assert_eq!(session.work("true").told, "");
        }
        shown += &session.hook("SessionStart", json!({ "session_id": "next" })).shown;
        assert_eq!(shown.matches("drop the old tables").count(), 1, "{shown}");
        assert!(session.say("resume ralph").work("true").told.contains("drop the old tables"));
    }
}

#[test]
fn a_script_can_start_a_new_loop_over_an_old_file() {
    let mut session = Session::new(&[]);
    session.world.write(FILE, FOREIGN);
    session.sh(&format!("touch -d '3 days ago' {FILE}"));
    session.say("hello");
    fs::write(session.world.state_file(), FOREIGN.replace("drop the old", "add new")).unwrap();
    assert!(session.work("true").shown.contains("Task: add new tables"), "{}", session.shown);
}

#[test]
fn a_stray_byte_leaves_the_prompt_as_it_was() {
    let mut session = Session::new(&[]);
    session
        .say("start a ralph loop to fix the naïve 検索 box")
        .work(&format!("printf 'd\\351j\\340\\n' >> {FILE}"));
    let saved = std::fs::read(session.world.project.join(FILE)).unwrap();
    assert!(saved.ends_with(&["the naïve 検索 box\n".as_bytes(), b"d\xe9j\xe0\n"].concat()));
    assert!(String::from_utf8_lossy(&saved).contains("iteration: 2"));
}

#[test]
fn prettier_finds_nothing_to_change_in_the_file() {
    let mut session =
        Session::new(&[(".prettierrc", "{ \"singleQuote\": true, \"proseWrap\": \"always\" }\n")]);
    std::os::unix::fs::symlink(program("prettier"), session.world.root.join("bin/prettier")).unwrap();
    let list = format!("* one  \r\n* _two_ {}\n~~~\n```js\nf( 1 )", "and more ".repeat(12));
    session.say(&format!("start a ralph loop to tidy up --verify \"prettier --check .\"\n{list}"));
    assert!(flat(&session.world.read(FILE)).contains("f( 1 )"));
    session.world.prompt("make it 40 rounds");
    assert_eq!(session.promise("touch a").field("ending"), "proven", "{}", session.told);
}
