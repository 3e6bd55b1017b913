//! Rate limits and errors.

use jiff::Timestamp;
use serde_json::json;

use super::job::{Job, is_fresh, ralphloop};
use super::{ALLOW, PROMISE};
use crate::rig::{Reply, World, bash, text};

#[test]
fn a_rate_limit_is_waited_out_and_spends_no_round() {
    let world = World::new(|number, _| match number {
        1 => bash("touch half"),
        2 => Reply::Error(429),
        3 => Reply::Error(529),
        _ => text(PROMISE),
    });
    world.configure("review: off");
    let flags = ["--max-iterations=1", "--max-errors=1", "--retry-delay=1s", "--json", "--", ALLOW];
    let ran = ralphloop(&world, &[&["run", "tidy up"][..], &flags].concat()).exits(3);
    let waits: Vec<_> =
        ran.events("waiting").iter().map(|wait| json!([wait["why"], wait["seconds"]])).collect();
    assert_eq!(waits, [json!(["rate_limit", 1]), json!(["rate_limit", 2])]);
    let moment = |value: &serde_json::Value| value.as_str().unwrap().parse::<Timestamp>().unwrap();
    assert!(moment(&ran.event("round_started")["at"]) >= moment(&ran.event("waiting")["until"]));
    assert!(is_fresh(&world.requests()[3]) && world.told(4).contains("work may be half done"));
    let ended = ran.event("ended");
    assert_eq!([&ended["loop"]["rounds"], &ended["loop"]["tokens"]], [1, 2200]);
}

#[test]
fn a_usage_limit_is_waited_for_until_it_resets_unless_that_is_too_late() {
    let resets = Timestamp::now().as_second() + 3 * 3600;
    let mut world = World::new(move |_, _| Reply::UsageLimit(resets));
    world.env.remove("ANTHROPIC_API_KEY");
    world.env.insert("CLAUDE_CODE_OAUTH_TOKEN", "made-up-for-the-scripted-model".into());
    let job = Job::start(&world, &["run", "tidy up", "--json"]);
    job.wait_for("\"waiting\"");
    job.signal("INT");
    let until: Timestamp =
        job.finish().exits(130).event("waiting")["until"].as_str().unwrap().parse().unwrap();
    assert!((0..60).contains(&(until.as_second() - resets)), "{until}");

    ralphloop(&world, &["run", "--resume", "--max-wait=1h"]).exits(8).says("outlasts --max-wait (1h)");
    ralphloop(&world, &["run", "--resume", "--max-time=1h"]).exits(4).says("outlasts the time budget");
    assert_eq!((world.requests().len(), &world.status()["last"]["rounds"]), (3, &json!(0)));
}

#[test]
fn errors_in_a_row_end_the_loop_and_it_can_be_resumed() {
    let world = World::new(|number, _| match number {
        2 => text("Looking."),
        ..=4 => Reply::Error(500),
        5 => Reply::Error(401),
        _ => text(PROMISE),
    });
    ralphloop(&world, &["run", "tidy up", "--max-errors=2", "--retry-delay=0s"])
        .exits(1)
        .says("error: 2 failures in a row, the last: API Error: 500")
        .says("(1 round,");
    assert_eq!(world.requests().len(), 4);
    // The user is still there, and should not have to wait to hear of it.
    ralphloop(&world, &["run", "--resume", "--retry-delay=1h"]).exits(1).says("Failed to authenticate");
    ralphloop(&world, &["run", "--resume"]).exits(3);
    assert!(world.told(6).contains("Looking."));
}

#[test]
fn a_cap_on_turns_ends_a_round_and_is_no_error() {
    let world = World::new(|number, _| bash(&format!("echo {number} > work")));
    let flags = ["--max-errors=1", "--max-iterations=2", "--", ALLOW, "--max-turns=1"];
    ralphloop(&world, &[&["run", "tidy up"][..], &flags].concat()).exits(4).says("all 2 rounds were used");
}

#[test]
fn a_rate_limit_that_never_lifts_pauses_the_loop_and_a_wait_can_be_cancelled() {
    let world = World::without_model();
    ralphloop(&world, &["run", "tidy up", "--agent=exit 75", "--max-wait=1s"]).exits(8).says("waiting 1s");
    assert_eq!(world.status()["state"], "paused");
    let job = Job::start(&world, &["run", "--resume", "--retry-delay=1h"]);
    job.wait_for("waiting 1h");
    world.ok("ralphloop", &["cancel"]);
    job.finish().exits(7);
}
