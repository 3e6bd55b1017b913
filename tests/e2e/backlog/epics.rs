//! Epics, with the real `bd`. A database is slow to start, so each test works through several epics.

use serde_json::{Value, json};

use super::{EPIC_FILE, ends, goes_on, has, last};
use crate::rig::{Database, World, bash, flat, text};

/// Adds issues, given as `id status`. A dot in an id makes it a child, and one with no dot is an epic.
fn import(world: &World, issues: impl IntoIterator<Item = impl AsRef<str>>) {
    let row = |issue: &str| {
        let (id, status) = issue.split_once(' ').unwrap();
        let parent = id.rsplit_once('.').map(|(parent, _)| parent);
        let links =
            parent.map(|parent| json!([{ "issue_id": id, "depends_on_id": parent, "type": "parent-child" }]));
        let mut row = json!({
            "id": id, "title": "Work", "status": status, "priority": 2, "dependencies": links,
            "issue_type": if parent.is_some() { "task" } else { "epic" },
        });
        if status == "closed" {
            row["closed_at"] = "2026-01-02T10:00:00Z".into();
        }
        format!("{row}\n")
    };
    world.write("../issues.jsonl", &issues.into_iter().map(|issue| row(issue.as_ref())).collect::<String>());
    bd(world, "import ../issues.jsonl");
}

#[track_caller]
fn bd(world: &World, line: &str) -> String {
    world.ok("bd", &line.split(' ').collect::<Vec<_>>())
}

/// An agent that closes whichever issue it was last told is ready, and then says that all is done.
fn diligent(number: usize, request: &Value) -> crate::rig::Reply {
    let told = request["messages"].to_string();
    let ready =
        told.rsplit_once("Ready next").and_then(|(_, list)| list.split("- ").nth(1)?.split(' ').next());
    match ready.filter(|_| number % 2 == 1) {
        Some(id) => bash(&format!("bd close {id}")),
        None => text("All done.\n\n<promise>COMPLETE</promise>"),
    }
}

#[test]
fn an_epic_ends_only_when_nothing_under_it_can_be_worked() {
    let mut world = World::new(diligent).installed();
    let _database = Database::start(&mut world);
    the_real_client_drains_a_nested_epic(&world);
    issues_past_the_first_page_count(&world);
    what_is_blocked_or_deferred_needs_the_user(&world);
    an_unknown_or_empty_epic_is_never_done(&world);
    a_check_beside_an_epic_must_pass_too(&world);
}

fn the_real_client_drains_a_nested_epic(world: &World) {
    import(world, ["t-a open", "t-a.1 in_progress", "t-a.2 closed", "t-a.2.1 open", "t-other open"]);
    let shown = world.say("Drain epic t-a").shown();
    assert_eq!((shown.len(), world.requests().len()), (3, 4), "{shown:#?}");
    has(&shown[0], &["Stop when: every issue is closed (epic t-a)", "Limit: 10 rounds without progress"]);
    has(&world.told(1), &["Open issues (2): - t-a.1 Work (in_progress) - t-a.2.1 Work (open) Ready next"]);
    has(&shown[1], &["Iteration 1/10", "Check: 1 open"]);
    has(
        &world.told(3),
        &["Open issues (1): - t-a.2.1 Work (open) Ready next (1): - t-a.2.1", "Drain epic t-a"],
    );
    has(&shown[2], &["ENDED: proven", "every issue is closed"]);
}

fn issues_past_the_first_page_count(world: &World) {
    let children =
        |status| (1..=55).map(move |n| format!("t-b.{n} {}", if n == 55 { "open" } else { status }));
    import(world, ["t-b open".into()].into_iter().chain(children("open")));
    has(&world.prompt("/ralph-loop --epic t-b").context, &["Open issues (55):", "and 45 more"]);
    import(world, children("closed"));
    let answer = world.stop("<promise>COMPLETE</promise>");
    goes_on(&answer, "1/10");
    has(&answer.context, &["Open issues (1): - t-b.55"]);
    bd(world, "close t-b.55");
    ends(world, &world.stop("No promise is needed."), "proven", "every issue is closed");
}

fn what_is_blocked_or_deferred_needs_the_user(world: &World) {
    import(world, ["t-c open", "t-c.1 blocked", "t-c.2 deferred", "t-c.3 open", "t-c.4 open"]);
    bd(world, "dep add t-c.3 t-c.1");
    has(&world.prompt("drain epic t-c").context, &["Ready next (1): - t-c.4"]);
    bd(world, "close t-c.4");
    let answer = world.stop("Closed one.");
    ends(world, &answer, "blocked", "every open issue is blocked or deferred");
    has(&answer.shown, &["Left: t-c.1 Work (blocked)", "Left: t-c.2 Work (deferred)", "Left: t-c.3"]);

    bd(world, "update t-c.1 --status open");
    has(&world.prompt("resume ralph").context, &["Ready next (1): - t-c.1"]);
    world.prompt("stop ralph");
}

fn an_unknown_or_empty_epic_is_never_done(world: &World) {
    for (id, why) in [("t-nope", "no issue found"), ("t-other", "t-other has no issues under it")] {
        has(&world.prompt(&format!("drain epic {id}")).shown, &["The epic cannot be read so far", why]);
        ends(world, &world.stop("<promise>COMPLETE</promise>"), "error", why);
    }
}

fn a_check_beside_an_epic_must_pass_too(world: &World) {
    world.prompt("/ralph-loop --epic t-a --verify \"test -f built\"");
    has(&world.stop("Done.").context, &["`test -f built` fails"]);
    world.write("built", "");
    ends(world, &world.stop("Done."), "proven", "every issue is closed");
}

#[test]
fn an_epics_rounds_are_counted_from_its_last_progress() {
    let mut world = World::without_model();
    let _database = Database::start(&mut world);
    advice_escalates_and_progress_resets_it(&world);
    the_ceiling_stops_endless_splitting(&world);
    a_scripts_state_file_is_kept_current(&world);
    another_epic_in_the_file_proves_nothing(&world);
}

fn advice_escalates_and_progress_resets_it(world: &World) {
    import(world, ["t-a open", "t-a.1 open", "t-a.2 open"]);
    world.prompt("drain epic t-a");
    let play = |round: u32| {
        let answer = world.stop("Thinking.");
        goes_on(&answer, &format!("{round}/10"));
        let advice = match round {
            ..=3 => "Keep working.",
            4..=7 => "Split the one you are on into smaller ones, or record what blocks it.",
            _ => "Last warning",
        };
        has(&answer.context, &[advice, "- t-a.2 Work (open)"]);
    };
    // Nothing changes in the project either, which would stall any other loop by round 3.
    (2..=4).for_each(play);
    bd(world, "close t-a.1");
    (1..=10).for_each(play);
    let answer = world.stop("Thinking.");
    ends(world, &answer, "limit", "no issue was closed within the limit of 10 rounds");
    has(&answer.shown, &["Left: t-a.2 Work (open)"]);
    assert!(!flat(&answer.shown).contains("t-a.1"));
}

fn the_ceiling_stops_endless_splitting(world: &World) {
    import(world, ["t-b open", "t-b.1 open", "t-b.2 open"]);
    world.configure("epic_ceiling: 4\nepic_max_iterations: 2");
    world.prompt("drain epic t-b");
    for (line, position) in
        [("close t-b.1", "1/2"), ("create More --parent t-b", "2/2"), ("close t-b.2", "1/2")]
    {
        bd(world, line);
        goes_on(&world.stop("Busy."), position);
    }
    ends(world, &world.stop("Busy."), "limit", "the epic reached its ceiling of 4 rounds");
    world.configure("");
}

fn a_scripts_state_file_is_kept_current(world: &World) {
    import(world, ["t-c open", "t-c.1 open", "t-c.2 open"]);
    world.write(
        EPIC_FILE,
        "---\nepic_id: t-c # the release\nstarted_at: 2026-01-02T10:00:00Z\nowner: cron\n---\n",
    );
    let answer = world.stop("Starting.");
    goes_on(&answer, "2/10");
    has(&answer.context, &["Ready next (2): - t-c.1", "every issue under epic t-c"]);
    let kept = "epic_id: t-c # the release started_at: 2026-01-02T10:00:00Z owner: cron";
    has(&world.read(EPIC_FILE), &[kept, " iteration: 2 ", "max_iterations: 10", "last_open_count: 2"]);

    bd(world, "close t-c.1");
    goes_on(&world.stop("One down."), "1/10");
    has(&world.read(EPIC_FILE), &[kept, " iteration: 1 ", "last_open_count: 1"]);
    bd(world, "close t-c.2");
    ends(world, &world.stop("Both."), "proven", "every issue is closed");
    let history = last(world)["history"].clone();
    let decisions: Vec<_> = history.as_array().unwrap().iter().map(|round| &round["decision"]).collect();
    assert_eq!(decisions, ["go on: not done yet", "go on: not done yet", "proven: every issue is closed"]);

    // t-a has one issue open. On its last round, only a drop from the file's count saves the loop.
    let at_limit = |count| {
        format!("---\nepic_id: t-a\niteration: 5\nmax_iterations: 5\nlast_open_count: {count}\n---\n")
    };
    for count in [1, -1] {
        world.write(EPIC_FILE, &at_limit(count));
        ends(world, &world.stop("Tried."), "limit", "within the limit of 5 rounds");
    }
    world.write(EPIC_FILE, &at_limit(2));
    goes_on(&world.stop("Tried."), "1/5");
}

fn another_epic_in_the_file_proves_nothing(world: &World) {
    world.write(EPIC_FILE, &world.read(EPIC_FILE).replace("t-a", "t-c"));
    ends(world, &world.stop("Done."), "claimed", "the condition was changed in the state file");
}
