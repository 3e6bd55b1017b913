//! `drain --jobs`.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::{bd, epic, results, standing, tracked};
use crate::outer::job::{Job, is_fresh, pid_in, ralphloop};
use crate::rig::{World, bash, flat, text};

fn committed(world: &World) -> String {
    world.write("README", "");
    world.ok("sh", &["-c", "git add -A && git commit -qm start"]);
    checkout(world)
}

fn checkout(world: &World) -> String {
    world.ok("sh", &["-c", "git rev-parse HEAD; git status --short; ls"])
}

fn files_on(world: &World, epic: &str) -> String {
    flat(&world.ok("git", &["diff", "--name-only", "HEAD", &format!("ralph/{epic}"), "--", ":!.beads"]))
}

#[test]
fn three_real_clients_at_once_leave_three_branches_and_an_untouched_checkout() {
    let all_three = Barrier::new(3);
    let (_database, world) = tracked(World::new(move |number, request| {
        let prompt = request["messages"].to_string();
        let id = prompt.split_once("drain epic ").unwrap().1.split(':').next().unwrap();
        if number <= 3 {
            all_three.wait();
        }
        if id.starts_with("t-endless") {
            bash("true")
        } else if is_fresh(request) {
            bash(&format!("touch {id}.txt; bd close {id}.1"))
        } else {
            text("Done.")
        }
    }));
    let epics = ["A", "B", "C"].map(|title| epic(&world, title, 1, 1));
    let before = committed(&world);
    let ran =
        ralphloop(&world, &["drain", "--jobs=3", "--max-dollars=9", "--", "--allowedTools=Bash"]).exits(0);
    for id in &epics {
        assert!(
            ran.text.contains(&format!("[{id}] ")) && ran.text.contains(&format!("git merge ralph/{id}"))
        );
        assert!(files_on(&world, id) == format!("{id}.txt") && standing(&world, id).starts_with("closed"));
    }
    assert!(ran.text.contains("Finished 3 of 3 epics for $") && checkout(&world) == before, "{}", ran.text);

    // Each reply costs 1,100 tokens, and a job learns of it only afterwards.
    let earlier = world.requests().len();
    for title in ["Endless1", "Endless2"] {
        epic(&world, title, 1, 1);
    }
    let flags = ["drain", "--jobs=2", "--max-tokens=4000", "--json", "--", "--allowedTools=Bash"];
    let ran = ralphloop(&world, &flags).exits(4).says("the token budget ran out");
    let given: Vec<_> =
        ran.events("started").iter().map(|event| event["loop"]["max_tokens"].clone()).collect();
    assert!(given == [2000, 2000] && world.requests().len() - earlier >= 4, "{}", ran.text);
}

#[test]
fn a_job_that_has_spent_its_share_goes_on_with_what_another_left() {
    let sessions = AtomicUsize::new(0);
    let (_database, world) = tracked(World::new(move |_, request| {
        let is_long = request["messages"].to_string().contains("drain epic t-long");
        sessions.fetch_add((is_long && is_fresh(request)).into(), SeqCst);
        match is_fresh(request) {
            _ if is_long && sessions.load(SeqCst) == 1 => bash("sleep 0.2"),
            true => bash(if is_long { "bd close t-long.1" } else { "bd close t-quick.1" }),
            false => text("Done."),
        }
    }));
    ["Long", "Quick"].iter().for_each(|title| drop(epic(&world, title, 1, 1)));
    committed(&world);
    let flags = ["drain", "--jobs=2", "--max-tokens=24000", "--json", "--", "--allowedTools=Bash"];
    let ran = ralphloop(&world, &flags).exits(0);
    let mut rows = results(&ran);
    rows.sort();
    assert_eq!(rows, ["Long proven", "Quick proven"], "{}", ran.text);
    assert!(ran.events("ended").iter().any(|event| event["loop"]["ending"] == "limit"), "{}", ran.text);
}

#[test]
fn a_killed_or_failing_job_costs_the_others_nothing_and_a_freed_epic_builds_on_the_finished() {
    let (_database, mut world) = tracked(World::without_model());
    world.env.insert("OUTSIDE", world.root.clone().into());
    let [killed, _, good, later] = [("Killed", 0), ("Failing", 1), ("Good", 2), ("Later", 3)]
        .map(|(title, priority)| epic(&world, title, priority, 1));
    bd(&world, &format!("dep add {later} {good}"));
    let before = committed(&world);
    let agent = r#"--agent=id=$(sed -n 's/^drain epic \([^:]*\):.*/\1/p'); echo >> $id
        case $id in t-failing) exit 3;; t-killed) mkdir "$OUTSIDE/once" && echo $PPID > "$OUTSIDE/pid" && sleep 600;; esac
        bd close $id.1"#;
    let flags = ["drain", "--jobs=2", "--max-errors=1", "--json", agent];
    let job = Job::start(&world, &flags);
    world.ok("sh", &["-c", &format!("kill -9 {}", pid_in(&world, "pid"))]);
    let ran = job.finish().exits(1);
    let mut rows = results(&ran);
    rows.sort();
    assert_eq!(rows, ["Failing error", "Good proven", "Killed error", "Later proven"], "{}", ran.text);
    assert!(ran.events("round_ended").iter().any(|round| round["epic"] == good));
    assert_eq!([files_on(&world, &good), files_on(&world, &later)], ["t-good", "t-good t-later"]);
    assert_eq!(standing(&world, &killed), "open");

    let ran = ralphloop(&world, &flags).exits(1);
    assert!(results(&ran).contains(&"Killed proven".into()), "{}", ran.text);
    // Both went on in the worktree that they had.
    let lines = |id: &str| world.ok("sh", &["-c", &format!("git show ralph/{id}:{id} | wc -l")]);
    assert_eq!([lines(&killed), lines("t-failing"), checkout(&world)], ["2", "2", &before]);
}
