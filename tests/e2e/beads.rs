//! The beads evidence against the real `bd`.

use std::path::Path;
use std::process::Command;

use ralphloop::internal::beads::{self, Epic, Issue};
use ralphloop::internal::process::capture;

use crate::rig::{Database, World, inside, stdout, text};

fn with_tracker(body: impl FnOnce()) {
    let build = || {
        let mut world = World::new(|_, _| text("unused"));
        (Database::start(&mut world), world)
    };
    inside(build, body);
}

fn here() -> &'static Path {
    Path::new(".")
}

#[track_caller]
fn bd(line: &str) -> String {
    let mut command = Command::new("bd");
    command.args(line.split(' '));
    stdout(capture(command, crate::rig::LONGEST_RUN).unwrap())
}

#[track_caller]
fn create(line: &str) -> String {
    bd(&format!("create --silent {line}"))
}

fn survey(id: &str) -> Epic {
    beads::survey(here(), id, &mut || false).unwrap()
}

fn titles(issues: &[Issue]) -> String {
    issues.iter().map(|issue| issue.title.as_str()).collect::<Vec<_>>().join(" ")
}

fn failure<T: std::fmt::Debug>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.unwrap_err())
}

#[test]
fn an_epic_is_counted_at_any_depth_and_past_a_page() {
    with_tracker(|| {
        let epic = create("Epic -t epic");
        assert_eq!(
            survey(&epic),
            Epic { id: epic.clone(), open: vec![], ready: vec![], closed: 0, stuck: false }
        );
        let sub = create(&format!("Sub -t epic --parent {epic}"));
        let deep = create(&format!("Deep --parent {sub}"));
        let adopted = create("Adopted -p 0");
        bd(&format!("dep add {adopted} {epic} --type parent-child"));
        create("Outside");

        let short = survey(epic.strip_prefix("t-").unwrap());
        assert_eq!((&short.id, short.open.len()), (&epic, 3));
        assert_eq!(titles(&short.ready), "Adopted Deep");
        bd(&format!("close {deep}"));
        assert_eq!(titles(&survey(&epic).ready), "Adopted Sub");
        bd(&format!("close {sub}"));
        bd(&format!("reopen {deep}"));
        assert_eq!(titles(&survey(&epic).open), "Adopted Deep");

        let many: Vec<_> = (0..51).map(|n| create(&format!("Task{n} --parent {epic}"))).collect();
        assert_eq!(survey(&epic).ready.len(), 53);
        bd(&format!("close --force {deep} {adopted} {}", many.join(" ")));
        let done = survey(&epic);
        assert_eq!((done.open.len(), done.closed, done.stuck), (0, 54, false));
    });
}

#[test]
fn blocked_and_deferred_work_is_not_ready() {
    with_tracker(|| {
        let epic = create("Epic -t epic");
        let [waits, later, dated, held] =
            ["Waits", "Later", "Dated", "Held"].map(|title| create(&format!("{title} --parent {epic}")));
        let (outside, other) = (create("Outside"), create("Other -t epic"));
        let sub = create(&format!("Sub -t epic --parent {epic}"));
        create(&format!("Inner --parent {sub}"));
        bd("config set types.custom gate");
        create(&format!("Gate -t gate --parent {epic}"));
        bd(&format!("update {waits} --status in_progress"));
        bd(&format!("dep add {waits} {outside}"));
        bd(&format!("dep add {sub} {other}"));
        bd(&format!("defer {later}"));
        bd(&format!("update {dated} --defer +48h"));
        bd(&format!("update {held} --status blocked"));
        let stuck = survey(&epic);
        assert_eq!((stuck.open.len(), titles(&stuck.ready).as_str(), stuck.stuck), (7, "", true));
        assert!(failure(beads::close(here(), &epic, "too early")).contains("open child"));

        bd(&format!("close {outside} {other}"));
        let free = survey(&epic);
        assert_eq!((titles(&free.ready).as_str(), free.stuck), ("Waits Inner", false));
    });
}

#[test]
fn one_of_many_claims_wins_and_a_closed_epic_stays_closed() {
    with_tracker(|| {
        let epic = create("Top -t epic -p 1");
        let sub = create(&format!("Sub -t epic --parent {epic}"));
        create("Second -t epic -p 3");
        let ready = || titles(&beads::ready_epics(here()).unwrap());
        let claim = |id: &str, actor: &str| beads::claim(here(), id, actor).unwrap();
        assert_eq!(ready(), "Top Second");

        let winners: Vec<_> = std::thread::scope(|scope| {
            let epic = &epic;
            let racers = ["a", "b", "--c", "d e"]
                .map(|actor| scope.spawn(move || claim(epic, actor).then_some(actor)));
            racers.into_iter().filter_map(|racer| racer.join().unwrap()).collect()
        });
        assert_eq!(winners.len(), 1, "{winners:?}");
        assert!(claim(&epic, winners[0]) && !claim(&epic, "late"));
        assert_eq!(ready(), "Second");
        assert_eq!(
            ["late", winners[0]].map(|actor| beads::release(here(), &epic, actor).unwrap()),
            [false, true]
        );
        assert_eq!(ready(), "Top Second");
        assert!(claim(&epic, "--late"));

        beads::close(here(), &sub, "--force; it's $(done)").unwrap();
        assert!(!claim(&sub, "a"));
        assert!(!beads::release(here(), &sub, "a").unwrap());
        let shown = bd(&format!("show {sub} --json"));
        assert!(
            shown.contains(r#""status": "closed""#) && shown.contains("--force; it's $(done)"),
            "{shown}"
        );
    });
}

#[test]
fn each_failure_is_named() {
    with_tracker(|| {
        let fails = |root: &str| failure(beads::survey(Path::new(root), "t-nope", &mut || false));
        assert!(fails(".").contains("no issue found matching \"t-nope\""));
        assert!(failure(beads::claim(here(), "t-nope", "a")).contains("no issue found"));
        assert!(fails("../home").contains("no beads database found"));
    });
}

#[test]
fn a_missing_bd_is_named() {
    let build = || {
        let mut world = World::new(|_, _| text("unused"));
        world.env.insert("PATH", world.root.join("bin").into());
        ((), world)
    };
    inside(build, || assert!(failure(beads::ready_epics(here())).ends_with("bd was not found")));
}

#[test]
fn a_hung_bd_can_be_cancelled() {
    let build = || {
        let world = World::new(|_, _| text("unused"));
        world.write("../bin/bd", "#!/bin/sh\nexec sleep 600");
        ((), world)
    };
    inside(build, || {
        assert_eq!(failure(beads::survey(here(), "t-1", &mut || true)), "`bd list` was cancelled")
    });
}
