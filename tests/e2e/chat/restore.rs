//! "ralph, go back to round 3".

use serde_json::json;

use crate::rig::{GO, MAKEFILE, Session};

fn two_rounds() -> Session {
    let mut session = Session::new(&[MAKEFILE]);
    session.say(GO).work("echo one > a").work("echo two > a; touch b");
    session
}

#[test]
fn the_files_go_back_and_forth_and_the_loop_goes_on() {
    let mut session = two_rounds();
    session.say("ralph, go back to round 1");
    assert!(session.shown.contains("after round 1") && session.told.contains("put the files back"));
    assert_eq!(session.sh("cat a; ls"), "one\nMakefile\na");
    session.say("ralph, undo the restore");
    assert_eq!(session.sh("cat a b"), "two");
    assert_eq!(session.insist("touch ok"), "proven");
    session.say("ralph, go back to the start");
    assert_eq!(session.sh("ls"), "Makefile");
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let mut session = two_rounds();
    for (mut fields, round, cause) in [
        (json!({ "permission_mode": "plan" }), 1, "plan mode"),
        (json!({ "session_id": "other" }), 1, "another session"),
        (json!({}), 9, "round 9"),
    ] {
        fields["prompt"] = format!("ralph, go back to round {round}").into();
        session.hook("UserPromptSubmit", fields);
        assert!(session.shown.contains(cause) && session.told.contains("did not"), "{}", session.shown);
        assert_eq!(session.sh("cat a b"), "two");
    }
}
