//! Start, ask or ignore: the agent's say in whether a message was an order.

use serde_json::json;

use crate::rig::{GO, MAKEFILE, Session, World, bash, flat, text};

const VAGUE: &str = "wiggle each setting in turn til the crash goes away";

#[test]
fn in_the_real_client_a_tag_before_a_tool_call_starts_the_loop() {
    let world = World::new(|number, _| match number {
        1 => bash("touch a").saying("<loop>the crash is gone</loop>\nI start with the first."),
        2 => text("Not that one."),
        3 => bash("touch b"),
        _ => text("<promise>the crash is gone</promise>"),
    })
    .installed();
    let shown: Vec<_> =
        world.say(&format!("{VAGUE}, 7 rounds max")).shown().iter().map(|text| flat(text)).collect();
    assert!(world.told(1).contains("<loop>"));
    assert!(world.told(2).contains("<promise>the crash is gone</promise>"), "{shown:#?}\n{}", world.told(2));
    assert_eq!(shown.len(), 3, "{shown:#?}");
    assert!(shown[0].contains("ACTIVE") && shown[0].contains("Limit: 7 rounds"), "{}", shown[0]);
    // The first file was made before the loop began, and after the ask.
    assert!(shown[2].contains("ENDED: claimed") && shown[2].contains("2 files: a, b"), "{}", shown[2]);
}

#[test]
fn in_the_real_client_an_unanswered_ask_is_never_seen_and_spends_no_turn() {
    let world = World::new(|_, _| text("It is blue now.")).installed();
    let turn = world.say("the spinner shows until the upload is over, can you make it blue");
    assert!(world.told(1).contains("<loop>"));
    assert_eq!((turn.shown().len(), world.requests().len()), (0, 1));
    assert_eq!(world.status(), json!({ "state": "none", "last_ending": null, "loops": [], "last": null }));
}

#[test]
fn in_the_real_client_only_the_first_message_declines() {
    for (first, last, ending) in
        [("<no-loop/> That describes the editor.", "Done.", "cancelled"), ("On it.", "<no-loop/>", "stalled")]
    {
        let world =
            World::new(move |number, _| if number == 1 { bash("true").saying(first) } else { text(last) });
        let world = world.installed();
        let shown = world.say("keep going until the copy reads well").shown();
        assert_eq!(world.status()["last_ending"], ending, "{shown:#?}");
        let line = shown.last().unwrap();
        assert_eq!(
            line.lines().count() == 1 && line.contains("\"ralph it\""),
            ending == "cancelled",
            "{line}"
        );
    }
}

#[test]
fn a_tag_that_nobody_asked_for_starts_nothing() {
    for (settings, message) in
        [("", "rename the user table"), ("detection: named", VAGUE), ("detection: off", VAGUE)]
    {
        let mut chat = Session::new(&[]);
        chat.world.configure(settings);
        assert_eq!(chat.say(message).told, "");
        assert!(chat.round("touch a", "<loop>all is well</loop>").the_loop().is_null());
    }
    let mut chat = Session::new(&[MAKEFILE]);
    assert_eq!(chat.say(GO).work("true").say(VAGUE).told, "");
    assert_eq!(chat.round("touch a", "<loop>all is well</loop>").field("promise"), "tests pass");
}

#[test]
fn a_check_that_the_message_states_proves_and_one_that_the_goal_selects_does_not() {
    for (message, goal, ending) in [
        ("wiggle each setting til `make test` passes", "it is fixed", "proven"),
        (VAGUE, "tests pass", "claimed"),
    ] {
        let mut chat = Session::new(&[MAKEFILE]);
        assert!(!chat.say(message).is_running());
        chat.round("touch a", &format!("<loop>{goal}</loop>"));
        assert_eq!((chat.field("check").as_str(), chat.promise("touch b").is_running()), ("make test", true));
        assert_eq!(chat.insist("touch ok"), ending);
    }
}

#[test]
fn an_ask_runs_nothing_and_a_goal_supplies_no_command() {
    let mut chat = Session::new(&[]);
    chat.say("wiggle each setting til `touch ran` passes").work("true");
    chat.say(VAGUE).round("true", "<loop>`touch ran` passes</loop>");
    assert_eq!((chat.insist("true").as_str(), chat.cwd.join("ran").exists()), ("claimed", false));
}

#[test]
fn a_message_during_the_turn_leaves_the_ask_standing_and_a_new_turn_does_not() {
    let mut chat = Session::new(&[]);
    chat.say(VAGUE).say("never mind").round("true", "<loop>it is gone</loop>");
    assert!(!chat.is_running());
    chat.say(VAGUE).hook("UserPromptSubmit", json!({ "prompt": "and mind the docs" }));
    assert!(chat.round("true", "<loop>it is gone</loop>").is_running());
}

#[test]
fn only_a_plain_phrase_with_no_check_and_no_limit_can_be_declined() {
    for message in [
        GO,
        "start a ralph loop to tidy up",
        "/ralph-loop tidy up",
        "keep going until it reads well, 5 rounds max",
    ] {
        let mut chat = Session::new(&[MAKEFILE]);
        assert!(!chat.say(message).told.contains("<no-loop/>"));
        assert!(chat.round("touch a", "<no-loop/>").is_running(), "{message}");
    }
}

#[test]
fn ralph_it_overrules_a_decline_for_good() {
    let mut chat = Session::new(&[]);
    chat.say("keep going until the copy reads well").round("true", "<no-loop/>");
    assert_eq!(chat.field("ending"), "cancelled");
    assert!(chat.say("ralph it").round("touch a", "<no-loop/>").is_running());
    assert_eq!(chat.field("promise"), "the copy reads well");
}

#[test]
fn an_order_is_read_in_another_command_but_not_in_the_clients_own() {
    let mut chat = Session::new(&[("tasks.md", "- [ ] a\n"), MAKEFILE]);
    for command in ["/goal", "/loop 5m"] {
        assert!(
            chat.say(&format!("{command} keep going until tests pass")).told.is_empty() && !chat.is_running()
        );
    }
    assert_eq!(
        chat.say("/kit.implement don't stop until all tasks in tasks.md are done").field("check"),
        "tasks.md"
    );
}

#[test]
fn a_time_of_day_is_a_limit_and_money_in_a_chat_is_named() {
    let mut chat = Session::new(&[]);
    chat.world.env.insert("TZ", "UTC".into());
    let clock =
        (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(3)).strftime("%I:%M%P").to_string();
    chat.say(&format!("keep going until it is fast, stop by {clock}, spend at most $5"));
    let seconds = chat.the_loop()["max_seconds"].as_u64().unwrap();
    assert!((10_000..=10_800).contains(&seconds), "{seconds}");
    assert!(
        chat.shown.contains("rounds, until ") && chat.shown.contains("Not enforced: $5"),
        "{}",
        chat.shown
    );
    assert!(chat.say("run ralph on the docs, max 20 euros").shown.contains("Not enforced: \"20 euros\""));
}
