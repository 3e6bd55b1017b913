//! A clock that jumps. A test cannot set the clock, so it moves every time that was stored the other way.

use serde_json::Value;

use super::{DONE, START, patient};
use crate::rig::World;

const YEAR: i64 = 365 * 24 * 3600;

fn jump(world: &World, seconds: i64) {
    fn shift(value: &mut Value, seconds: i64) {
        let Some(fields) = value.as_object_mut() else { return };
        for (key, value) in fields {
            match (key.as_str(), value.as_str().and_then(|text| text.parse::<jiff::Timestamp>().ok())) {
                (_, Some(time)) => {
                    *value =
                        jiff::Timestamp::from_second(time.as_second() - seconds).unwrap().to_string().into()
                }
                ("clock", _) => value[0] = (value[0].as_i64().unwrap() - seconds * 1000).into(),
                ("secs_since_epoch", _) => *value = (value.as_i64().unwrap() - seconds).into(),
                _ => shift(value, seconds),
            }
        }
    }
    for path in [world.stored("live"), world.stored("journal")].concat() {
        let old: Value = serde_json::from_str(&world.read(&path)).unwrap();
        let mut new = old.clone();
        shift(&mut new, seconds);
        assert!(new["clock"] != old["clock"] && new["started_at"] != old["started_at"], "{old}");
        world.write(path, &new.to_string());
        if old["end"].is_null() {
            let [old, new] = [&old, &new].map(|record| record["started_at"].as_str().unwrap());
            world.write(world.state_file(), &world.read(world.state_file()).replace(old, new));
        }
    }
}

#[test]
fn a_jump_neither_spends_the_time_budget_nor_turns_it_off() {
    for seconds in [YEAR, -YEAR] {
        let world = patient();
        world.prompt("/ralph-loop tidy the docs --max-time 2h");
        jump(&world, seconds);
        assert!(world.stop("Working.").shown.contains("Iteration 2/50"));
        assert!(world.status()["loops"][0]["seconds"].as_u64().unwrap() < 3600);

        let state = world.read(world.state_file());
        world.write(world.state_file(), &state.replace("max_seconds: 7200", "max_seconds: 1"));
        assert!(crate::rig::eventually(|| world.status()["loops"][0]["seconds"] != 0));
        assert!(world.stop("Working.").shown.contains("the time budget ran out"));
    }
}

#[test]
fn work_done_after_a_jump_is_still_progress() {
    for seconds in [YEAR, -YEAR] {
        let world = World::without_model();
        world.prompt(START);
        jump(&world, seconds);
        for round in 1..=5 {
            world.write("docs.md", &round.to_string());
            let answer = world.stop("Working.");
            assert!(!answer.context.is_empty() && !answer.shown.contains("Note:"), "{}", answer.shown);
        }
    }
}

#[test]
fn the_journal_keeps_its_order_when_the_clock_is_set_back() {
    let world = patient();
    world.prompt(START);
    world.prompt("stop ralph");
    jump(&world, -YEAR);
    world.prompt(START);
    world.stop(DONE);
    assert_eq!((world.last_ending(), &world.journal()[1]["ending"]), ("claimed".into(), &"cancelled".into()));
}
