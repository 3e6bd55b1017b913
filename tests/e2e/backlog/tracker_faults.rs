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

/// As bd does from 1.2.1, this refuses a change to a claimed epic by anyone else.
const STRICT_BD: &str = r#"#!/bin/sh
for word; do case $word in --actor=*) actor=${word#*=} ;; esac; done
read -r status owner < ../epic
epic="{\"id\": \"t-1\", \"status\": \"$status\", \"assignee\": \"$owner\", \"issue_type\": \"epic\"}"
case $* in
list*) echo "[$epic, {\"id\": \"t-1.1\", \"status\": \"$(cat ../issue)\", \"parent\": \"t-1\"}]" ;;
show*) echo "[$epic]" ;;
ready*) [ "$status" = open ] && echo "[$epic]" || echo '[]' ;;
blocked*) echo '[]' ;;
*--claim*) echo "in_progress $actor" > ../epic ;;
*)
  [ "$actor" = "$owner" ] || { echo "Error: assignee is $owner" >&2; exit 1; }
  [ "$1" = close ] && echo closed > ../epic || echo open > ../epic ;;
esac
"#;

#[test]
fn a_drain_closes_and_releases_as_the_actor_that_claimed() {
    for (agent, left) in [("echo closed > ../issue", "closed\n"), ("true", "open\n")] {
        let world = World::without_model();
        for (name, text) in [("../bin/bd", STRICT_BD), ("../epic", "open\n"), ("../issue", "open\n")] {
            world.write(name, text);
        }
        let agent = format!("cat ../epic > ../seen; {agent}");
        let ran = world.run("ralphloop", &["drain", "--max-iterations=1", "--agent", &agent]);
        assert!(world.read("../seen").starts_with("in_progress ralphloop-drain-"));
        assert_eq!(world.read("../epic"), left, "{ran:?}");
    }
}
