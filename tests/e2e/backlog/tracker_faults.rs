//! A `bd` that is missing, fails or hangs lets the agent stop, and the epic is never taken for done.

use super::{EPIC_FILE, ends, has};
use crate::rig::{World, eventually};

/// Starts an epic by a message and by a script's file, and expects both to end for this cause.
#[track_caller]
fn ends_in_error(world: &World, why: &str) {
    has(&world.prompt("drain epic t-1").shown, &["RALPH LOOP ACTIVE", "The epic cannot be read so far", why]);
    ends(world, &world.stop("<promise>COMPLETE</promise>"), "error", why);
    world.write(EPIC_FILE, "---\nepic_id: t-1\n---\n");
    ends(world, &world.stop("<promise>COMPLETE</promise>"), "error", why);
}

#[test]
fn a_missing_bd() {
    let mut world = World::without_model();
    world.env.insert("PATH", world.root.join("bin").into());
    ends_in_error(&world, "bd was not found");
}

#[test]
fn a_failing_bd_even_if_it_prints_a_finished_epic() {
    let world = World::without_model();
    let finished = r#"echo '[{"id": "t-1", "status": "open"}, {"id": "t-1.1", "status": "closed"}]'"#;
    for (script, why) in [
        (format!("{finished}; echo 'Error: server down' >&2; exit 1"), "`bd list` failed: server down"),
        (format!("{finished}; kill -9 $$"), "`bd list` was killed"),
        ("echo 'No issues found.'".into(), "`bd list` printed no list of issues"),
        ("echo '[]'".into(), "bd knows no issue t-1"),
    ] {
        world.write("../bin/bd", &format!("#!/bin/sh\n{script}"));
        ends_in_error(&world, why);
    }
}

#[test]
fn a_hanging_bd_is_killed() {
    let world = World::without_model();
    world.configure("check_timeout: 1s");
    world.write("../bin/bd", "#!/bin/sh\necho $$ >> ../pids\nexec sleep 600");
    world.write("../pids", "");
    ends_in_error(&world, "`bd list` gave no answer in 1 s");
    let pids = world.read("../pids");
    assert!(eventually(|| pids.lines().all(|pid| !ralphloop::internal::is_alive(pid.parse().unwrap()))));
}
