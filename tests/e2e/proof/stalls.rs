//! A loop that makes no progress ends, and one that does goes on.

use super::{COMPLETE, PROMISE, assert_ended, assert_goes_on, assert_has, assert_lacks, commit, with_suite};
use crate::rig::{Answer, World, bash, text};

const NUDGE: &str = "Try another approach";
const RETHINK: &str = "Stop patching";
const STEADY: &str = "Keep working";

fn red() -> World {
    let world = with_suite(World::without_model(), "login");
    commit(&world);
    world.prompt("loop until tests pass, no limit");
    world
}

/// A round that leaves this in a file.
fn round(world: &World, content: impl ToString) -> Answer {
    world.write("work", &content.to_string());
    world.stop("Working on it.")
}

#[test]
fn an_impossible_goal_is_nudged_and_then_stalled() {
    let script = |number: usize, _: &_| if number % 2 == 1 { bash("cat failing") } else { text("Hmm.") };
    let world = with_suite(World::new(script), "login").installed();
    let shown = world.say("loop until tests pass, no limit").shown();
    assert_lacks(&world.told(3), NUDGE);
    assert_has(&world.told(5), NUDGE);
    assert_has(shown.last().unwrap(), "ENDED: stalled");
    assert_has(shown.last().unwrap(), "Left: login");
    assert_eq!(world.requests().len(), 6);
}

#[test]
fn two_states_that_alternate_are_a_stall() {
    let world = red();
    for (content, told) in [("a", STEADY), ("b", STEADY), ("a", STEADY), ("b", NUDGE)] {
        assert_goes_on(&round(&world, content), told);
        commit(&world);
    }
    assert_ended(&round(&world, "a"), "stalled");
}

#[test]
fn a_commit_each_round_is_progress() {
    let world = red();
    for number in 0..6 {
        world.write("failing", &format!("step{number}"));
        commit(&world);
        assert_goes_on(&world.stop("Committed."), STEADY);
    }
}

#[test]
fn new_errors_on_the_same_tree_are_progress_but_new_timings_are_not() {
    let world = World::without_model();
    world.prompt("/ralph-loop repair the server --verify \"cat ../error; false\"");
    let round = |error: &str| {
        world.write("../error", error);
        world.stop(COMPLETE)
    };
    for cause in ["no route", "refused", "bad login", "no table"] {
        assert_goes_on(&round(&format!("error: {cause} after 0.10s")), "promise is refused");
    }
    assert_goes_on(&round("error: no table after 0.25s"), "promise is refused");
    assert_goes_on(&round("error: no table after 0.31s"), NUDGE);
    assert_ended(&round("error: no table after 0.47s"), "stalled");
}

#[test]
fn two_rounds_of_reading_are_no_stall() {
    let world = red();
    for number in 0..2 {
        assert_goes_on(&world.stop("Reading."), "Ralph loop");
        assert_goes_on(&world.stop("Reading."), "Ralph loop");
        assert_goes_on(&round(&world, number), "Ralph loop");
    }
    world.write("failing", "");
    assert_ended(&world.stop(PROMISE), "proven");
}

#[test]
fn the_same_named_failures_change_the_advice_at_five_and_end_the_loop_at_ten() {
    let world = red();
    for number in 1..10 {
        assert_goes_on(&round(&world, number), if number < 5 { STEADY } else { RETHINK });
    }
    let last = round(&world, 10);
    assert_ended(&last, "stalled");
    assert_has(&last.shown, "the same tests failed for 10 rounds");
}

#[test]
fn steady_work_under_a_green_unnamed_or_absent_check_is_no_stall() {
    for verify in ["--verify true", "--verify false", ""] {
        let world = World::without_model();
        world.prompt(&format!("/ralph-loop port the modules {verify}"));
        for number in 1..=12 {
            let answer = round(&world, number);
            assert_goes_on(&answer, &format!("round {}/50", number + 1));
            [NUDGE, RETHINK].iter().for_each(|advice| assert_lacks(&answer.context, advice));
        }
    }
}

#[test]
fn the_numbers_are_settings() {
    let world = red();
    world.configure("nudge_after: 1\nstall_after: 2");
    assert_goes_on(&world.stop("Hmm."), NUDGE);
    assert_ended(&world.stop("Hmm."), "stalled");

    let world = red();
    world.configure("rethink_after: 2\ngive_up_after: 3");
    assert_goes_on(&round(&world, 1), STEADY);
    assert_goes_on(&round(&world, 2), RETHINK);
    assert_ended(&round(&world, 3), "stalled");
}
