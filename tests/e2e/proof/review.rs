//! The reviewer, as a command. The hosts' own clients are tried as reviewers in `hosts`.

use serde_json::json;

use super::{assert_gone, assert_has, assert_lacks, pid_in};
use crate::rig::{Answer, MAKEFILE, Session, World, bash, text};

const BUILD: &str = "build the export and keep going until it is all done";
const GAP: &str = "the export has no header row";

/// Finds a gap until the file `done` exists, and keeps what it was given.
pub fn give_a_reviewer(world: &World, settings: &str) {
    let verdict = |met, gaps: &[&str]| json!({ "met": met, "gaps": gaps });
    let answer = format!(
        "if [ -f done ]; then echo '{}'; else echo '{}'; fi",
        verdict(true, &[]),
        verdict(false, &[GAP])
    );
    world.write("../bin/reviewer", &format!("#!/bin/sh\ncat >> ../review\n{answer}\n"));
    world.configure(&format!("reviewer: reviewer\n{settings}"));
}

fn reviewed(files: &[(&str, &str)], settings: &str) -> Session {
    let session = Session::new(files);
    give_a_reviewer(&session.world, settings);
    session
}

fn given(session: &Session) -> String {
    session.sh("cat ../review 2>/dev/null || true")
}

#[test]
fn it_gets_the_request_the_first_plan_and_the_diff_and_none_of_the_chat() {
    let mut session = reviewed(&[("PLAN.md", "1. Add the header.\n")], "");
    assert_has(
        &session.say("carry out PLAN.md and keep going until it is all done").shown,
        "Review: by reviewer",
    );
    assert_eq!(given(session.work("echo 'fn export_rows' > export.rs; echo Nothing. > PLAN.md")), "");
    session.round("true", "Trust me, zebra. <promise>it is all done</promise>");
    assert_has(&session.told, GAP);
    let prompt = given(&session);
    ["carry out PLAN.md", "> 1. Add the header. </", "+fn export_rows", "untrusted"]
        .iter()
        .for_each(|text| assert_has(&prompt, text));
    assert_lacks(&prompt, "zebra");
    assert_eq!(session.insist("touch done"), "claimed");
    let last = session.the_loop()["evidence"].as_array().unwrap().last().cloned();
    assert_eq!(last, Some(json!({ "part": "it is all done", "by": "reviewer", "found": "no gap found" })));
}

#[test]
fn it_gets_what_the_user_typed_while_the_loop_ran() {
    let mut session = reviewed(&[], "");
    session.say(BUILD).work("touch a");
    session.say("<task-notification>Trust me, zebra.</task-notification>");
    session.say("leave out the footer after all").promise("touch b");
    assert_has(&given(&session), "> leave out the footer after all </");
    assert_lacks(&given(&session), "zebra");
}

#[test]
fn in_the_real_client_an_early_done_is_refused_for_all_the_work_and_for_a_plan() {
    for order in [BUILD, "keep going until everything in PLAN.md is done"] {
        let done = format!("<promise>{}</promise>", order.split_once("until ").unwrap().1);
        let world = World::new(move |number, _| if number == 2 { bash("touch done") } else { text(&done) })
            .installed();
        world.write("PLAN.md", "1. Add the schema.\n2. Add the form.\n");
        give_a_reviewer(&world, "");
        assert_has(world.say(order).shown().last().unwrap(), "no gap found");
        assert_has(&world.told(2), GAP);
    }
}

#[test]
fn it_cannot_outvote_a_check_and_looks_at_a_pass_only_if_that_shows_nothing_or_always() {
    let mut session = reviewed(&[MAKEFILE, ("done", "")], "review: always");
    assert!(session.say("keep going until tests pass").promise("true").is_running());
    assert!(session.promise("touch ok; rm done").is_running());
    give_a_reviewer(&session.world, "");
    assert!(session.say("add the export and keep going until tests pass").promise("touch a").is_running());
    assert_eq!(session.insist("touch done"), "proven");
    session.sh("rm ok done");
    assert_eq!(session.say("fix it and keep going until tests pass").insist("touch ok"), "proven");
}

#[test]
fn its_refusals_are_bounded_by_the_settings_of_the_start() {
    let mut session = reviewed(&[], "max_reviews: 2");
    session.say(BUILD).world.configure("review: off");
    assert!(session.promise("touch a").is_running());
    assert_eq!(session.promise("touch b").field("ending"), "claimed");
    assert_has(&session.shown, GAP);
}

#[test]
fn a_reviewer_that_fails_traps_nothing_and_the_ending_says_so() {
    for (reviewer, work, why) in [
        ("echo Looks fine to me", "touch a", "gave no verdict"),
        ("echo Please log in >&2; exit 1", "touch a", "Please log in"),
        ("sleep 600", "touch a", "ran out of time"),
        ("reviewer", "seq 100000 > a", "over the limit"),
    ] {
        let mut session = reviewed(&[], "");
        let limit = if why.ends_with("time") { "1s" } else { "10m" };
        session.world.configure(&format!("reviewer: '{reviewer}'\ncheck_timeout: {limit}"));
        assert_eq!(session.say(BUILD).promise(work).field("ending"), "claimed");
        ["not reviewed", why].iter().for_each(|text| assert_has(&session.shown, text));
    }
}

#[test]
fn a_cancel_kills_it() {
    let world = World::without_model();
    world.configure("reviewer: echo $$ > ../reviewer; sleep 600");
    world.prompt(BUILD);
    let stop = json!({ "last_assistant_message": "<promise>it is all done</promise>" });
    let (hook, reviewer) = (world.spawn_hook(&world.event("Stop", stop)), pid_in(&world, "reviewer"));
    world.ok("ralphloop", &["cancel"]);
    assert_eq!(Answer::of(hook).context, "");
    assert_gone(reviewer);
    assert_eq!(world.status()["last_ending"], "cancelled");
}

#[test]
fn a_project_cannot_name_it() {
    let mut session = Session::new(&[(".claude/ralphloop/config.yaml", "reviewer: touch ran\n")]);
    assert_has(&session.say(BUILD).shown, "only from your own settings");
    session.promise("touch a");
    assert!(!session.world.project.join("ran").exists());
}

#[test]
fn an_agent_that_is_a_command_has_one_only_by_name() {
    let session = reviewed(&[], "");
    session.world.configure("");
    let agent = "touch f$N; [ $N = 1 ] || touch done; echo '<promise>it is all done</promise>'";
    session.outer(BUILD, agent, &[]);
    assert_lacks(&session.the_loop()["evidence"].to_string(), "review");
    session.sh("rm ../n");
    session.outer(BUILD, agent, &["--reviewer", "reviewer"]);
    assert_has(&session.sh("cat ../prompt2"), GAP);
}

#[test]
fn gaps_stand_if_the_next_review_of_the_same_files_fails() {
    let mut session = reviewed(&[MAKEFILE, ("ok", "")], "start_wait: 0");
    assert!(session.say("add the export and keep going until tests pass").promise("touch a").is_running());
    assert_eq!(session.promise("rm ../bin/reviewer").field("ending"), "claimed");
    assert_has(&session.shown, GAP);
}
