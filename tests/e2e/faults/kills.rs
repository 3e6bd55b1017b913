//! A hook may be killed at any point.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::{DONE, START, patient};
use crate::rig::{World, eventually};

const KILLS: u32 = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
struct Seen {
    /// The loop's task and iteration, and whether it is paused.
    live: Option<(String, u64, bool)>,
    /// The task and ending of the last loop that ended.
    last: Option<(String, String)>,
}

fn look(world: &World) -> Seen {
    let status = world.status();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let loops = status["loops"].as_array().unwrap();
    assert!(loops.len() <= 1, "{status}");
    let live = loops.first().map(|live| {
        let iteration = live["iteration"].as_u64().unwrap();
        assert_eq!(live["rounds"], iteration - 1, "the record and the state file disagree: {live}");
        (text(&live["task"]), iteration, live["state"] == "paused")
    });
    let last = status["last"].as_object().map(|last| (text(&last["task"]), text(&last["ending"])));
    Seen { live, last }
}

/// An event that suits the state, and the state that it leads to.
fn step(world: &World, old: &Seen, choice: u32, number: u32) -> (Vec<u8>, Seen) {
    let say = |text: &str| world.event("UserPromptSubmit", json!({ "prompt": text }));
    let stop = |text: &str| world.event("Stop", json!({ "last_assistant_message": text }));
    let fresh = Some((format!("tidy the docs of v{number}"), 1, false));
    let start = say(&format!("{START} of v{number}"));
    let Some((task, iteration, paused)) = old.live.clone() else {
        return (start, Seen { live: fresh, ..old.clone() });
    };
    let live = |iteration, paused| Seen { live: Some((task.clone(), iteration, paused)), ..old.clone() };
    let ended = |ending: &str| Seen { live: None, last: Some((task.clone(), ending.into())) };
    match choice % 8 {
        0 => (say("stop ralph"), ended("cancelled")),
        1 => (start, Seen { live: fresh, ..ended("cancelled") }),
        _ if paused => (say("resume ralph"), live(iteration, false)),
        2 => (say("pause ralph"), live(iteration, true)),
        3 => (stop(DONE), ended("claimed")),
        _ => (stop("Working."), live(iteration + 1, false)),
    }
}

#[test]
fn a_thousand_kills_each_leave_the_old_state_or_the_new() {
    let world = patient();
    // Without git to wait for, more of the kills fall among the writes.
    std::fs::remove_dir_all(world.project.join(".git")).unwrap();
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[6; 32]);
    let (mut state, mut span) = (Seen::default(), Duration::from_millis(5));
    let (mut undone, mut done, mut endings) = (0, 0, 0);
    for number in 0.. {
        let (event, new) = step(&world, &state, random.next_u32(), number);
        let mut hook = world.spawn_hook(&event);
        std::thread::sleep(span.mul_f64(f64::from(random.next_u32()) / f64::from(u32::MAX)));
        hook.kill().unwrap();
        let killed = hook.wait().unwrap().signal().is_some();
        let now = look(&world);
        assert!(now == new || killed && now == state, "step {number}: {state:?} became {now:?}, not {new:?}");
        // The span settles at a hook's whole life, however fast or loaded the machine is.
        span = span.mul_f64(if killed { 1.02 } else { 0.92 });
        *if now == new { &mut done } else { &mut undone } += u32::from(killed);
        endings += usize::from(now.last != state.last);
        state = now;
        if undone + done == KILLS {
            break;
        }
    }
    println!("{undone} kills left the old state and {done} the new; {endings} loops ended");
    assert!(undone > 0 && done > 0, "the kills did not fall on both sides of a write");

    world.prompt("stop ralph");
    world.prompt(START);
    world.stop(DONE);
    let expected = endings + usize::from(state.live.is_some()) + 1;
    assert_eq!(world.journal().len(), expected.min(200));
    assert!(world.stored("live").is_empty() && !world.state_file().exists());
}

#[test]
fn a_hung_git_filter_ends_with_the_hook_that_started_it() {
    let world = World::without_model();
    world.write(".gitattributes", "*.dat filter=slow\n");
    world.write("../pid", "");
    world.ok("git", &["config", "filter.slow.clean", "echo $$ > ../pid; exec sleep 600"]);
    world.prompt(START);
    world.write("a.dat", "a");
    let mut hook = world.spawn_hook(&world.event("Stop", json!({})));
    assert!(eventually(|| world.read("../pid").ends_with('\n')));
    hook.kill().and_then(|()| hook.wait()).unwrap();
    let filter = world.read("../pid").trim().parse().unwrap();
    assert!(eventually(|| !ralphloop::internal::is_alive(filter)));
}
