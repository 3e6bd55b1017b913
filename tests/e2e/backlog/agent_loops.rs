//! `*agent-loop`: with a count, with a promise, and with neither.

use super::{ends, goes_on, has};
use crate::rig::{World, bash, text};

#[test]
fn the_real_client_makes_every_pass_whatever_it_promises() {
    let world = World::new(|_, _| text("Perfect.\n\n<promise>COMPLETE</promise>")).installed();
    let shown = world.say("*agent-loop \"polish the README\" --max-iterations 4").shown();
    assert_eq!((shown.len(), world.requests().len()), (5, 4), "{shown:#?}");
    has(&shown[0], &["Task: polish the README", "Stop when: 4 passes are done"]);
    has(&world.told(4), &["round 4/4", "improve it", "polish the README", "no promise ends it early"]);
    has(&shown[4], &["ENDED: limit", "pass 4 of 4 is done"]);
}

#[test]
fn the_real_client_sets_its_own_limit_once() {
    let world = World::new(|number, _| match number {
        1 | 3 => bash(&format!("echo {number} >> work")),
        2 => text("This is simple.\n\n<max-iterations>2</max-iterations>"),
        _ => text("It is harder.\n\n<max-iterations>9</max-iterations>"),
    })
    .installed();
    let shown = world.say("*agent-loop \"tidy the imports\"").shown();
    assert_eq!(shown.len(), 3, "{shown:#?}");
    has(&shown[0], &["Limit: the agent sets it, up to 50 rounds"]);
    has(&world.told(1), &["<max-iterations>N</max-iterations>"]);
    has(&shown[1], &["Iteration 2/2"]);
    has(&shown[2], &["ENDED: limit", "all 2 rounds were used"]);
}

#[test]
fn with_a_promise_the_count_is_only_a_limit() {
    let world = World::without_model();
    let answer = world.prompt("*agent-loop \"fix it\" --max-iterations 5 --completion-promise \"ALL FIXED\"");
    assert!(!answer.context.contains("<max-iterations>"));
    goes_on(&world.stop("<promise>COMPLETE</promise> <max-iterations>1</max-iterations>"), "2/5");
    ends(&world, &world.stop("<promise>ALL FIXED</promise>"), "claimed", "the agent says so");
}

#[test]
fn the_agents_limit_stays_within_the_users_default() {
    let world = World::without_model();
    world.configure("max_iterations: 12");
    world.write("TODO.md", "- [ ] Parse flags\n");
    for (arguments, reply, position) in [
        ("\"rewrite it\"", "<max-iterations>99</max-iterations>", "2/12"),
        ("\"rewrite it\"", "<max-iterations>0</max-iterations>", "2/12"),
        ("\"rewrite it\"", "I forgot to say.", "2/12"),
        ("\"rewrite it\" --completion-promise OK", "<max-iterations>7</max-iterations>", "2/7"),
        ("\"work through TODO.md\"", "<max-iterations>4</max-iterations>", "2/4"),
    ] {
        has(&world.prompt(&format!("*agent-loop {arguments}")).shown, &["up to 12 rounds"]);
        goes_on(&world.stop(reply), position);
    }
}

#[test]
fn passes_that_lose_their_count_can_still_end() {
    let world = World::without_model();
    for by_file in [true, false] {
        world.prompt("*agent-loop \"polish\" --max-iterations 3");
        goes_on(&world.stop("One."), "2/3");
        let state = world.read(world.state_file());
        match by_file {
            true => world.write(world.state_file(), &state.replace("max_iterations: 3", "max_iterations: 0")),
            false => {
                has(&world.prompt("/ralph-loop --max-iterations 0").shown, &["the agent says it is done"])
            }
        }
        ends(&world, &world.stop("<promise>COMPLETE</promise>"), "claimed", "the agent says so");
    }
}
