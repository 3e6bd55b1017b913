//! Signals, and commands from another terminal.

use ralphloop::internal::is_alive;

use super::job::{Job, pid_in, ralphloop};
use super::{ALLOW, PROMISE};
use crate::rig::{World, bash, eventually, text};

/// An agent that works until `go` appears beside the project.
const GATED: &str = "--agent=echo $$ > ../agent; until test -f ../go; do sleep 0.05; done; echo Half way.";

#[test]
fn no_signal_leaves_a_child_and_the_loop_goes_on_after_each() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("KILL", -9)] {
        let world = World::new(|number, _| match number {
            1 => text("The lexer is next."),
            2 => {
                bash("echo $PPID > ../client; sh -c 'trap \"\" INT TERM; echo $$ > ../child; exec sleep 600'")
            }
            3 => bash("touch done"),
            _ => text(PROMISE),
        });
        let job = Job::start(&world, &["run", "tidy up", "--verify=test -f done", "--", ALLOW]);
        let children = ["client", "child"].map(|name| pid_in(&world, name));
        ralphloop(&world, &["run", "--resume"]).exits(1).says("is still running");
        job.signal(signal);
        job.finish().exits(code);
        let gone = || !children.into_iter().any(is_alive);
        assert!(if signal == "KILL" { eventually(gone) } else { gone() }, "{signal}");

        // The client's flags are remembered, or the file could not be made.
        ralphloop(&world, &["run", "--resume"]).exits(0).says("round 2/50 begins").says("(2 rounds,");
        assert!(world.told(3).contains("The lexer is next."));
    }
}

#[test]
fn ctrl_c_ends_a_check_too() {
    let world = World::without_model();
    let job = Job::start(
        &world,
        &["run", "tidy up", "--agent=true", "--verify=echo $$ > ../check; exec sleep 600"],
    );
    let check = pid_in(&world, "check");
    job.signal("INT");
    job.finish().exits(130).says("run --resume");
    assert!(!is_alive(check) && world.status()["state"] == "paused");
}

#[test]
fn a_hang_up_pauses_the_loop_except_under_nohup() {
    let world = World::without_model();
    // The tests themselves may run under `nohup`.
    let heed = "$SIG{HUP} = 'DEFAULT'; exec @ARGV";
    for (program, code) in [("env", 129), ("nohup", 4)] {
        let job = Job::of(
            &world,
            "perl",
            &["-e", heed, program, "ralphloop", "run", "tidy up", "--max-iterations=1", GATED],
        );
        pid_in(&world, "agent");
        job.signal("HUP");
        if program == "nohup" {
            world.write("../go", "");
        }
        job.finish().exits(code);
        std::fs::remove_file(world.root.join("agent")).unwrap();
    }
}

#[test]
fn cancel_ends_the_agent_at_once() {
    let world = World::without_model();
    let job = Job::start(&world, &["run", "tidy up", GATED]);
    let agent = pid_in(&world, "agent");
    assert_eq!(world.status()["state"], "running");
    // A chat in the same project is not drawn in.
    assert_eq!(world.stop("Done.").context, "");
    world.ok("ralphloop", &["cancel"]);
    job.finish().exits(7).says("cancelled: you asked it to stop");
    assert!(!is_alive(agent));
    ralphloop(&world, &["run", "--resume"]).exits(1);
}

#[test]
fn pause_lets_the_round_finish_and_keeps_its_notes() {
    let world = World::without_model();
    let job = Job::start(&world, &["run", "tidy up", GATED]);
    pid_in(&world, "agent");
    world.ok("ralphloop", &["pause"]);
    world.write("../go", "");
    job.finish().exits(8);
    assert!(world.ok("ralphloop", &["resume"]).contains("`ralphloop run --resume`"));
    assert_eq!(world.status()["state"], "paused");
    ralphloop(&world, &["run", "--resume", &format!("--agent=cat > prompt; echo '{PROMISE}'")]).exits(3);
    assert!(world.read("prompt").contains("Half way."));
}

#[test]
fn a_paused_chat_loop_is_taken_over_only_by_its_id() {
    let world = World::without_model();
    world.prompt("start a ralph loop to write the manual");
    world.prompt("pause ralph");
    let agent = format!("--agent=cat > prompt; echo '{PROMISE}'");
    ralphloop(&world, &["run", "--resume", &agent]).exits(1);
    ralphloop(&world, &["run", "--resume", world.status()["loops"][0]["id"].as_str().unwrap(), &agent])
        .exits(3);
    assert!(world.read("prompt").contains("write the manual"));
}

#[test]
fn a_reader_that_goes_away_pauses_the_loop() {
    let world = World::without_model();
    let line =
        "{ ralphloop run 'tidy up' \"$0\"; echo $? > ../code; } | { read line; exec <&-; touch ../go; }";
    Job::of(&world, "sh", &["-c", line, GATED]).finish();
    assert_eq!((pid_in(&world, "code"), &world.status()["state"]), (141, &"paused".into()));
}
