//! A loop belongs to one session, and outlives it.

use std::time::Duration;

use serde_json::json;

use crate::rig::{Answer, Reply, World, bash, eventually, flat, text};

#[test]
fn a_second_session_is_not_drawn_in_and_gets_a_file_of_its_own() {
    let world = World::new(|number, _| match number {
        1 => text("It is noon."),
        2 => bash("ls .claude > ../files"),
        _ => text("<promise>COMPLETE</promise>"),
    })
    .installed();
    world.prompt("start a ralph loop to fix the parser");
    let first = world.read(world.state_file());

    assert_eq!((world.say("what time is it?").shown().len(), world.requests().len()), (0, 1));
    assert!(world.say("start a ralph loop to write docs").shown()[1].contains("claimed"));
    assert_eq!(world.read("../files").lines().count(), 2);
    assert_eq!(world.read(world.state_file()), first);
    assert!(world.stop("Working.").context.contains("fix the parser"));
}

#[test]
fn after_a_crash_the_next_session_is_told_once_and_can_adopt_the_loop() {
    let world = World::new(|number, _| match number {
        1 => bash("kill -KILL $CLAUDE_PID"),
        2 | 3 => text("Hello."),
        _ => text("<promise>COMPLETE</promise>"),
    })
    .installed();
    world.run("claude", &["--print", "--allowedTools=Bash", "--", "start a ralph loop to fix the parser"]);
    assert_eq!(world.requests().len(), 1);

    let told = world.say("hello").shown();
    assert!(
        told.len() == 1 && told[0].contains("resume ralph") && told[0].contains("fix the parser"),
        "{told:?}"
    );
    assert_eq!((world.say("hello again").shown().len(), world.requests().len()), (0, 3));
    let shown = world.say("resume ralph").shown();
    assert!(shown[0].contains("RESUMED") && shown[1].contains("claimed"), "{shown:#?}");
    assert!(world.told(4).contains("start a ralph loop to fix the parser"));
}

#[test]
fn a_resumed_session_is_told_of_its_loop_and_not_taken_over() {
    let world =
        World::new(|number, _| if number == 1 { Reply::Error(500) } else { text("Hello.") }).installed();
    let first = world.say("start a ralph loop to fix the parser");
    let shown = world.say_with("hello", &["--resume", first.session()]).shown();
    assert!(shown.len() == 1 && shown[0].contains("resume ralph"), "{shown:?}");
    assert_eq!((world.requests().len(), &world.status()["state"]), (2, &"paused".into()));
}

#[test]
fn a_loop_at_its_limit_is_picked_up_with_a_fresh_allowance() {
    let world = World::without_model();
    world.prompt("start a ralph loop to fix the parser, max 2 iterations");
    world.stop("One.");
    assert!(flat(&world.stop("Two.").shown).contains("Say \"resume ralph\""));
    let later = world.hook("UserPromptSubmit", json!({ "prompt": "resume ralph", "session_id": "later" }));
    assert!(later.context.contains("round 1/2") && later.context.contains("fix the parser"), "{later:?}");
}

/// Old clients do not say which process they are, and the hook's parent may be a shell that ends at once.
#[test]
fn a_guess_that_a_session_is_over_never_pauses_or_ends_its_loop() {
    for through_a_shell in [false, true] {
        let world = World::without_model();
        let start =
            world.event("UserPromptSubmit", json!({ "prompt": "start a ralph loop to fix the parser" }));
        if through_a_shell {
            world.write("../event", &String::from_utf8(start).unwrap());
            world.ok("sh", &["-c", "ralphloop hook < ../event; true"]);
        } else {
            Answer::of(world.spawn_hook(&start));
        }
        let told = world.hook("SessionStart", json!({ "session_id": "other", "source": "startup" }));
        assert!(told.shown.contains("If its session is over"), "{told:?}");
        world.hook("UserPromptSubmit", json!({ "session_id": "other", "prompt": "stop ralph" }));
        assert!(world.stop("Working.").context.contains("fix the parser"));
    }
}

#[test]
fn a_loop_follows_its_session_into_the_background() {
    let world = World::new(|number, _| match number {
        1 => bash("touch begun"),
        2 => text("Never heard.").after(Duration::from_secs(600)),
        4 => bash("touch built"),
        _ => text("<promise>COMPLETE</promise>"),
    })
    .installed();
    let terminal = world.terminal(100, &[]);
    terminal.say("start a ralph loop to build it --verify \"test -f built\"");
    assert!(eventually(|| world.requests().len() == 2));
    terminal.say("/bg");
    let ended = eventually(|| !world.status()["last"].is_null());
    // The client's daemon ends by itself once its last session has.
    for job in
        std::fs::read_dir(world.config.join("jobs")).unwrap().flatten().filter(|job| job.path().is_dir())
    {
        world.run("claude", &["stop", job.file_name().to_str().unwrap()]);
    }
    let status = world.status();
    assert!(ended && status["last_ending"] == "proven", "{status}");
    assert_eq!((world.requests().len(), &status["last"]["tokens"]), (5, &json!(4 * 1100)), "{status}");
}

#[test]
fn a_goal_of_the_clients_own_is_said_to_outlast_our_limits() {
    let world = World::new(|_, _| text("Working.")).installed();
    let start = "start a ralph loop to fix the parser, max 1 iteration";
    let warnings = |shown: Vec<String>| shown.iter().filter(|text| text.contains("do not bind it")).count();
    let plain = world.say(start);
    let resume = ["--resume", plain.session()];
    assert_eq!(warnings(plain.shown()), 0);
    world.say_with("/goal the page loads", &resume);
    assert_eq!(warnings(world.say_with(start, &resume).shown()), 2);
}
