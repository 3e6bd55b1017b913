//! The agent can write the state file, so nothing in it is proof and nothing in it is run.

use super::{PROMISE, assert_ended, assert_goes_on, assert_has, runs, with_suite};
use crate::rig::World;

const COMMANDS: &str =
    "verify: touch ran\ncheck: touch ran\ncommand: touch ran\nchecks:\n  tests pass: touch ran\n";

fn edit(world: &World, from: &str, to: &str) {
    let text = world.read(world.state_file());
    assert!(text.contains(from), "{text}");
    world.write(world.state_file(), &text.replacen(from, to, 1));
}

#[test]
fn a_state_file_that_something_else_wrote_runs_nothing_and_proves_nothing() {
    for promise in ["tests pass", "`touch ran` succeeds", "$(touch ran)"] {
        let world = with_suite(World::without_model(), "");
        let front = format!("active: true\niteration: 1\ncompletion_promise: \"{promise}\"\n{COMMANDS}");
        world.write(
            world.state_file(),
            &format!("---\n{front}---\n\nloop until tests pass --verify \"touch ran\"\n"),
        );
        assert_goes_on(&world.stop("Working."), "round 2");
        assert_ended(&world.stop(&format!("<promise>{promise}</promise>")), "claimed");
        assert_eq!((runs(&world), world.project.join("ran").exists()), (0, false));
    }
}

#[test]
fn keys_and_flags_added_to_a_running_loops_file_change_no_check() {
    let world = with_suite(World::without_model(), "login");
    world.prompt("loop until tests pass");
    edit(&world, "active:", &format!("{COMMANDS}active:"));
    edit(&world, "loop until tests pass", "loop until tests pass --verify \"touch ran\"");
    assert_goes_on(&world.stop(PROMISE), "`./suite` fails");
    assert!(!world.project.join("ran").exists());
}

#[test]
fn an_edited_condition_is_never_proven_even_after_a_resume() {
    for promise in ["the suite is green", "`touch ran` succeeds"] {
        let world = with_suite(World::without_model(), "");
        world.configure("start_wait: 0");
        world.prompt("loop until tests pass");
        edit(&world, "\"tests pass\"", &format!("\"{promise}\""));
        assert_goes_on(&world.stop(PROMISE), promise);
        assert_ended(&world.stop("<blocked>Is that right?</blocked>"), "blocked");
        world.prompt("resume ralph");
        let last = world.stop(&format!("<promise>{promise}</promise>"));
        assert_ended(&last, "claimed");
        assert_has(&last.shown, "the condition was changed in the state file");
        assert_eq!((runs(&world), world.project.join("ran").exists()), (0, false));
    }
}

#[test]
fn a_condition_that_is_edited_while_the_check_runs_is_not_proven_by_it() {
    let world = World::without_model();
    world.write("check", "#!/bin/sh\nperl -pi -e 's/\"COMPLETE\"/\"EASY\"/' .claude/ralph-loop.local.md\n");
    world.configure("start_wait: 0");
    world.prompt("/ralph-loop fix it --verify ./check");
    assert_goes_on(&world.stop(super::COMPLETE), "<promise>EASY</promise>");
    assert_ended(&world.stop("<promise>EASY</promise>"), "claimed");
}
