//! How a check is run, and what its result decides.

use serde_json::json;

use super::{COMPLETE, PROMISE, assert_ended, assert_goes_on, assert_gone, assert_has, pid_in, with_suite};
use crate::rig::{Answer, World, text};

/// Never ends, ignores a polite signal, and has a child in a session of its own.
const HANG: &str = "#!/bin/sh\ntrap '' TERM INT\necho waiting for the database\n\
    perl -MPOSIX -e 'setsid; sleep 600' &\necho $! > ../child\necho $$ > ../check\nsleep 600\n";
const START: &str = "/ralph-loop --verify ./check";
/// These tests are about the check of a round, which one at the start would get in front of.
const ROUNDS_ONLY: &str = "start_wait: 0";

fn checked_by(script: &str) -> World {
    let world = World::without_model();
    world.write("check", script);
    world.configure(ROUNDS_ONLY);
    world.prompt(START);
    world
}

#[test]
fn a_promise_beside_a_failing_check_is_refused_and_the_trend_is_shown() {
    let world = with_suite(World::without_model(), "login logout reset");
    world.prompt("loop until tests pass");
    let refused = world.stop(PROMISE);
    ["refused", "login", "logout", "reset"].iter().for_each(|told| assert_goes_on(&refused, told));
    world.write("failing", "reset");
    assert_has(&world.stop("Two are fixed.").shown, "Check: 1 failing (was 3)");
    world.write("failing", "");
    assert_ended(&world.stop(PROMISE), "proven");
}

#[test]
fn tests_that_break_and_recover_in_a_migration_do_not_end_it() {
    let world = with_suite(World::without_model(), "");
    world.prompt("migrate every module to the new API and keep going until tests pass");
    for (module, failing) in ["", "login", "", "", "cart", ""].into_iter().enumerate() {
        world.write(format!("module{module}"), "migrated");
        world.write("failing", failing);
        assert_goes_on(
            &world.stop("One more."),
            if failing.is_empty() { "if not, finish it" } else { failing },
        );
    }
    assert_ended(&world.stop("Nothing is left to do."), "proven");
}

#[test]
fn no_ending_rests_on_an_earlier_result() {
    let world = World::without_model();
    world.write("check", "#!/bin/sh\nsleep 1; test -f ../green\n");
    world.prompt("loop until `./check` passes");
    assert_goes_on(&world.stop("Waiting."), "fails");
    world.write("../green", "");
    assert_goes_on(&world.stop("Waiting."), "The check passes");
    std::fs::remove_file(world.root.join("green")).unwrap();
    assert_goes_on(&world.stop("<promise>`./check` passes</promise>"), "refused");
}

#[test]
fn a_test_target_that_make_takes_for_a_file_proves_nothing() {
    let world = World::without_model();
    world.write("Makefile", "test:\n\t./run-tests\nbuild:\n\t./compile\n");
    world.write("test/data", "");
    world.write("build/app", "");
    world.prompt("loop until tests pass");
    assert_goes_on(&world.stop("Working."), "`.PHONY: test`");
    let last = world.stop(PROMISE);
    assert_ended(&last, "claimed");
    assert_has(&last.shown, "ran nothing");
    world.prompt("loop until `make build` passes");
    world.stop("Working.");
    assert_ended(&world.stop("Done."), "proven");
}

#[test]
fn a_check_that_hangs_is_killed_with_all_it_started_and_twice_is_an_error() {
    let world = checked_by(HANG);
    world.configure("check_timeout: 5s");
    let first = world.stop(COMPLETE);
    assert_goes_on(&first, "`./check` ran out of time after 5s It printed: waiting for the database");
    assert_has(&first.shown, "Check: could not run");
    ["check", "child"].iter().for_each(|name| assert_gone(pid_in(&world, name)));
    let last = world.stop(COMPLETE);
    assert_ended(&last, "error");
    assert_has(&last.shown, "Why: `./check` ran out of time after 5s Check:");
}

#[test]
fn a_check_that_cannot_start_is_an_error_only_twice_in_a_row() {
    let missing = "#!/bin/sh\nno-such-runner\n";
    let world = checked_by(missing);
    assert_goes_on(&world.stop(COMPLETE), "`./check` could not start");
    world.write("check", "#!/bin/sh\nfalse\n");
    assert_goes_on(&world.stop(COMPLETE), "`./check` fails");
    world.write("check", missing);
    assert_goes_on(&world.stop(COMPLETE), "could not start");
    let last = world.stop(COMPLETE);
    assert_ended(&last, "error");
    assert_has(&last.shown, "no-such-runner");
}

#[test]
fn a_flood_of_output_is_cut_to_what_matters() {
    let world = checked_by(
        "#!/bin/sh\necho 'test login ... FAILED'\nyes 'a line of no interest at all' | head -n 50000\n\
         head -c 50000000 /dev/zero >&2\necho 'error: the cause'\nexit 1\n",
    );
    let answer = world.stop(COMPLETE);
    ["login", "error: the cause"].iter().for_each(|told| assert_goes_on(&answer, told));
    assert!(answer.context.len() < 2500, "{}", answer.context);
}

#[test]
fn a_check_gets_no_input_and_leaves_no_child() {
    let world = checked_by("#!/bin/sh\nsleep 600 &\necho $! > ../child\ntest -z \"$(cat)\"\n");
    assert_ended(&world.stop(COMPLETE), "proven");
    assert_gone(pid_in(&world, "child"));
}

#[test]
fn a_check_is_killed_by_a_cancel_a_removed_state_file_or_the_death_of_its_hook() {
    for way in ["cancel", "remove", "kill"] {
        let world = checked_by(HANG);
        let mut hook = world.spawn_hook(&world.event("Stop", json!({ "last_assistant_message": COMPLETE })));
        let pids = ["check", "child"].map(|name| pid_in(&world, name));
        match way {
            "cancel" => drop(world.ok("ralphloop", &["cancel"])),
            "remove" => std::fs::remove_file(world.state_file()).unwrap(),
            _ => hook.kill().unwrap(),
        }
        if way == "kill" {
            hook.wait().unwrap();
            assert_eq!(world.status()["loops"][0]["rounds"], 0);
        } else {
            assert_eq!(Answer::of(hook).context, "");
            assert_eq!(world.status()["last_ending"], "cancelled");
            assert!(!world.state_file().exists());
        }
        pids.into_iter().for_each(assert_gone);
    }
}

#[test]
fn a_pause_kills_the_check_and_spends_no_round() {
    let world = checked_by(HANG);
    let hook = world.spawn_hook(&world.event("Stop", json!({ "last_assistant_message": COMPLETE })));
    let check = pid_in(&world, "check");
    world.ok("ralphloop", &["pause"]);
    assert_eq!(Answer::of(hook).context, "");
    assert_gone(check);
    let status = world.status();
    assert_eq!((&status["state"], &status["loops"][0]["rounds"]), (&"paused".into(), &0.into()));
}

#[test]
fn stop_ralph_typed_during_a_long_check_kills_it_and_the_loop_stays_ended() {
    let world = World::new(|number, _| text(if number == 1 { COMPLETE } else { "Understood." })).installed();
    world.write("check", HANG);
    world.configure(ROUNDS_ONLY);
    let terminal = world.terminal(80, &[]);
    terminal.say(START);
    let pids = ["check", "child"].map(|name| pid_in(&world, name));
    terminal.say("stop ralph");
    assert_has(&terminal.wait_for("Understood."), "ENDED: cancelled");
    pids.into_iter().for_each(assert_gone);
    terminal.wait_until_idle();
    let status = world.status();
    assert_eq!((&status["state"], &status["last_ending"]), (&"none".into(), &"cancelled".into()));
    assert_eq!((world.requests().len(), world.state_file().exists()), (2, false));
}

#[test]
fn esc_during_a_long_check_kills_it_and_pauses_the_loop() {
    let world = World::new(|number, _| text(if number == 1 { COMPLETE } else { "It is noon." })).installed();
    world.write("check", HANG);
    world.configure(ROUNDS_ONLY);
    let terminal = world.terminal(80, &[]);
    terminal.say(START);
    let pids = ["check", "child"].map(|name| pid_in(&world, name));
    terminal.interrupt();
    pids.into_iter().for_each(assert_gone);
    terminal.wait_until_idle();
    terminal.say("what time is it?");
    assert_has(&terminal.wait_for("It is noon."), "paused");
    terminal.wait_until_idle();
    assert_eq!((world.requests().len(), &world.status()["state"]), (2, &"paused".into()));
}
