//! `ralphloop drain` with the real `bd`.

mod jobs;

use ralphloop::internal::is_alive;
use serde_json::{Value, json};

use crate::outer::job::{Job, Ran, is_fresh, pid_in, ralphloop};
use crate::rig::{Database, World, bash, eventually, flat, text};

/// Logs its epic, obeys `../before` if there is one, and closes the issues that its prompt says are ready.
const AGENT: &str = r#"#!/bin/sh
prompt=$(cat)
title=$(echo "$prompt" | sed -n 's/^drain epic [^ ]*: //p')
echo "$title" >> ../worked
echo "$prompt" > ../prompt
[ ! -f ../before ] || . ../before
[ "$title" = Impossible ] || bd close $(echo "$prompt" | sed -n '/^Ready next/,/^$/s/^- \([^ ]*\).*/\1/p')
"#;
const DRAIN: [&str; 4] = ["drain", "--agent=../agent", "--max-iterations=1", "--json"];

fn tracked(mut world: World) -> (Database, World) {
    world.write("../agent", AGENT);
    (Database::start(&mut world), world)
}

#[track_caller]
fn bd(world: &World, line: &str) -> String {
    world.ok("bd", &line.split(' ').collect::<Vec<_>>())
}

/// Makes an epic with so many issues, in one call, and returns its id.
fn epic(world: &World, title: &str, priority: u8, issues: usize) -> String {
    let id = format!("t-{}", title.to_lowercase());
    let head =
        json!({ "id": id, "title": title, "status": "open", "priority": priority, "issue_type": "epic" });
    let issue = |number: usize| {
        let own = format!("{id}.{number}");
        let links = json!([{ "issue_id": own, "depends_on_id": id, "type": "parent-child" }]);
        json!({ "id": own, "title": "Work", "status": "open", "issue_type": "task", "dependencies": links })
    };
    let rows = [head].into_iter().chain((1..=issues).map(issue));
    world.write("../issues.jsonl", &rows.map(|row| format!("{row}\n")).collect::<String>());
    bd(world, "import ../issues.jsonl");
    id
}

/// Its status, with "claimed" after it if it has an assignee.
fn standing(world: &World, id: &str) -> String {
    let issue = &serde_json::from_str::<Value>(&bd(world, &format!("show {id} --json"))).unwrap()[0];
    format!(
        "{}{}",
        issue["status"].as_str().unwrap(),
        if issue["assignee"].is_null() { "" } else { " claimed" }
    )
}

/// "title result" for each row of the closing table.
fn results(ran: &Ran) -> Vec<String> {
    let row = |row: &Value| format!("{} {}", row["title"].as_str().unwrap(), row["result"].as_str().unwrap());
    ran.event("drained")["epics"].as_array().unwrap().iter().map(row).collect()
}

fn worked(world: &World) -> String {
    flat(&world.read("../worked"))
}

#[test]
fn of_three_epics_two_are_finished_and_the_third_is_reported() {
    let (_database, world) = tracked(World::new(|_, request| {
        let prompt = request["messages"].to_string();
        let after =
            |mark: &str| prompt.split_once(mark).map(|(_, rest)| rest.split([' ', ':']).next().unwrap());
        if !is_fresh(request) || prompt.contains(": Impossible") {
            text("All done.\n\n<promise>COMPLETE</promise>")
        } else if prompt.contains(": Wide") {
            // One page of them, as an agent that trusts the list would.
            let id = after("drain epic ").unwrap();
            bash(&format!(
                "bd close --force $(bd list --parent {id} --limit 50 --json | grep -o '{id}[.][0-9]*' | sort -u)"
            ))
        } else {
            bash(&format!("bd close {}", after("Ready next (1):\\n- ").unwrap()))
        }
    }));
    let world = world.installed();
    let (nested, impossible, wide) =
        (epic(&world, "Nested", 0, 0), epic(&world, "Impossible", 1, 1), epic(&world, "Wide", 2, 51));
    let sub = bd(&world, &format!("create --silent Sub -t epic --parent {nested}"));
    bd(&world, &format!("create --silent Deep --parent {sub}"));

    let plan = flat(&ralphloop(&world, &["drain", "--dry-run"]).exits(0).text);
    let rows = format!(
        "{nested} run 2 0 Nested {impossible} run 1 0 Impossible {wide} run 51 0 Wide Nothing was changed"
    );
    assert!(
        plan.contains(&rows) && world.requests().is_empty() && standing(&world, &nested) == "open",
        "{plan}"
    );

    let ran = ralphloop(&world, &["drain", "--max-iterations=2", "--", "--allowedTools=Bash"]).exits(4);
    let table = flat(ran.text.split_once("\nEPIC").unwrap().1);
    for row in [
        format!("{nested} proven 2 "),
        format!("{impossible} limit 2 "),
        format!("{wide} proven 2 "),
        format!("left: {impossible}.1 Work (open) Finished 2 of 3 epics for $"),
    ] {
        assert!(table.contains(&row), "{row:?} is not in:\n{}", ran.text);
    }
    let closed = [&nested, &sub, &wide].map(|id| standing(&world, id));
    assert!(closed.iter().all(|standing| standing.starts_with("closed")), "{closed:?}");
    assert_eq!((standing(&world, &impossible).as_str(), &world.status()["state"]), ("open", &json!("none")));
}

#[test]
fn epics_that_need_no_agent_get_none_and_one_that_is_freed_is_taken() {
    let (_database, world) = tracked(World::without_model());
    assert_eq!(ralphloop(&world, &["drain"]).exits(0).text, "No epic is ready.\n");
    let [empty, done, stuck, first, second] =
        [("Empty", 0, 0), ("Done", 1, 1), ("Stuck", 2, 1), ("First", 3, 1), ("Second", 4, 1)]
            .map(|(title, priority, issues)| epic(&world, title, priority, issues));
    // Later versions of `bd` leave such an epic open by themselves.
    bd(&world, &format!("close {done}.1"));
    bd(&world, &format!("update {done} --status open"));
    bd(&world, &format!("defer {stuck}.1"));
    bd(&world, &format!("dep add {second} {first}"));

    let plan = ralphloop(&world, &["drain", "--dry-run", "--json"]).event("plan");
    let steps: Vec<_> = plan["epics"].as_array().unwrap().iter().map(|epic| &epic["step"]).collect();
    assert_eq!(steps, ["skip", "close", "skip", "run"]);
    let ran = ralphloop(&world, &[&DRAIN[..], &["commit each issue"]].concat()).exits(6);
    assert_eq!(
        results(&ran),
        ["Empty skipped", "Done proven", "Stuck blocked", "First proven", "Second proven"]
    );
    assert!(worked(&world) == "First Second" && world.read("../prompt").contains("commit each issue"));
    assert_eq!([&empty, &done, &stuck].map(|id| standing(&world, id)), ["open", "closed claimed", "open"]);
}

#[test]
fn two_drains_never_take_the_same_epic() {
    let (_database, world) = tracked(World::without_model());
    for (title, priority) in [("Impossible", 0), ("A", 1), ("B", 2), ("C", 3)] {
        epic(&world, title, priority, 1);
    }
    // Neither goes on before both have an epic.
    world.write("../before", "until [ $(wc -l < ../worked) -ge 2 ]; do sleep 0.05; done");
    let [one, other] = [(); 2].map(|()| Job::start(&world, &DRAIN)).map(|job| results(&job.finish()));
    let mut all = [&one[..], &other].concat();
    all.sort();
    assert_eq!(all, ["A proven", "B proven", "C proven", "Impossible limit"], "{one:?} {other:?}");
    assert!(!one.is_empty() && !other.is_empty() && worked(&world).split(' ').count() == 4);
}

#[test]
fn a_stopped_or_killed_drain_loses_no_epic() {
    let (_database, world) = tracked(World::without_model());
    let (first, _) = (epic(&world, "First", 0, 1), epic(&world, "Second", 1, 1));
    world.write("../before", "echo $$ > ../pid; exec sleep 600");
    let stopped = |stop: &dyn Fn(&Job)| {
        let job = Job::start(&world, &DRAIN);
        let agent = pid_in(&world, "pid");
        stop(&job);
        let ran = job.finish();
        assert!(eventually(|| !is_alive(agent)));
        std::fs::remove_file(world.root.join("pid")).unwrap();
        ran
    };
    let ran = stopped(&|_| drop(world.ok("ralphloop", &["cancel"]))).exits(7);
    assert!(results(&ran) == ["First cancelled", "Second skipped"] && standing(&world, &first) == "open");
    let ran = stopped(&|job| job.signal("INT")).exits(130);
    assert!(results(&ran) == ["First paused", "Second skipped"] && standing(&world, &first) == "open");
    let id = ran.event("paused")["loop"]["id"].clone();

    stopped(&|job| job.signal("KILL"));
    assert_eq!(standing(&world, &first), "in_progress claimed");
    ralphloop(&world, &["drain", "--dry-run"]).says(&format!("{first}: its loop was interrupted"));
    world.write("../before", "");
    let ran = ralphloop(
        &world,
        &[&DRAIN[..], &["be brief", "--verify=grep -q 'be brief' ../prompt && echo ran >> ../checked"]]
            .concat(),
    )
    .exits(0);
    // The new loop also checks its start.
    assert_eq!(flat(&world.read("../checked")), "ran ran ran", "the new terms hold for the old loop too");
    assert_eq!(results(&ran), ["First proven", "Second proven"]);
    assert!(ran.events("ended")[0]["loop"]["id"] == id && world.status()["state"] == "none");
}

#[test]
fn a_drain_always_ends() {
    let (_database, world) = tracked(World::new(|_, _| bash("true")));
    let (first, _) = (epic(&world, "First", 0, 1), epic(&world, "Second", 1, 1));
    for budget in ["--max-dollars=0.01", "--max-tokens=2000"] {
        let ran = ralphloop(&world, &["drain", budget, "--json", "--", "--allowedTools=Bash"]).exits(4);
        assert_eq!(results(&ran), ["First limit", "Second skipped"]);
    }
    let ran = ralphloop(&world, &["drain", "--agent=./missing", "--json"]).exits(1);
    assert!(results(&ran) == ["First error", "Second skipped"] && standing(&world, &first) == "open");

    world.write("../before", "bd create More0 --parent $(bd create --silent More -t epic -p 0)");
    let ran =
        ralphloop(&world, &[&DRAIN[..], &["--max-epics=2"]].concat()).exits(4).says("it reached --max-epics");
    assert_eq!(results(&ran), ["First proven", "More proven", "More skipped", "Second skipped"]);
}

#[test]
fn a_missing_tracker_is_named() {
    let world = World::without_model();
    for args in [&["drain"][..], &["drain", "--dry-run"]] {
        ralphloop(&world, args).exits(1).says("bd was not found");
    }
}
