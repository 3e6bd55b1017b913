//! Status and the log, for people and for programs.

mod everywhere;
mod overnight;
pub mod page;
mod plot;

use serde_json::{Value, json};

pub use everywhere::Everywhere;
pub use overnight::{company, restored, results, sharing};

use super::{Screen, banner, words};
use crate::rules::{Ending, Round};
use crate::store::record::Record;
use crate::store::{Fault, OpenLoop, ProjectPaths, journal};

/// How many of the latest rounds a sparkline shows.
const SPARKS: usize = 40;
/// How many columns of a round's note are shown.
const NOTE: usize = 2000;
const LEGEND: &str = "FAILURES: one bar a round, oldest first; █ most, ▁ none, · not counted";

/// A project's loops, and the last one that ended.
pub struct Status {
    /// Running ones first.
    pub loops: Vec<Record>,
    pub last: Option<Record>,
}

impl Status {
    /// A loop whose state file is gone or broken is shown as the next hook will end it.
    pub fn of(paths: &ProjectPaths) -> Self {
        let mut status = Self { loops: Vec::new(), last: journal::past(paths).flatten().next() };
        for OpenLoop { mut record, fault, .. } in paths.loops() {
            match fault {
                None => status.loops.push(journal::with_all_rounds(paths, record)),
                Some(fault) => {
                    let ending = if fault == Fault::Removed { Ending::Cancelled } else { Ending::Error };
                    record.finish(ending, fault.to_string());
                    status.last = Some(record);
                }
            }
        }
        status.loops.sort_by_key(|record| record.holder.is_paused());
        status
    }

    pub fn json(&self) -> Value {
        json!({
            "state": self.loops.first().map_or("none", state),
            "last_ending": self.last.as_ref().and_then(|record| record.end.as_ref()).map(|end| end.ending),
            "loops": self.loops.iter().map(summary).collect::<Vec<_>>(),
            "last": self.last.as_ref().map(summary),
        })
    }

    pub fn text(&self, screen: Screen) -> String {
        let named = |record: &Record| match self.loops.len() {
            1 => banner::status(record, screen),
            _ => format!("Loop {}\n{}", record.id, banner::status(record, screen)),
        };
        match (&self.loops[..], &self.last) {
            ([], None) => "No loop is running.".into(),
            ([], Some(last)) => {
                format!("No loop is running. The last one:\n{}", banner::closing(last, screen))
            }
            (loops, _) => loops.iter().map(named).collect::<Vec<_>>().join("\n"),
        }
    }
}

/// The loop for a session's status bar: its own, or else one that is no other session's. Running ones come first.
pub fn concerning(session: Option<&str>, loops: Vec<OpenLoop>) -> Option<Record> {
    let is_own = |record: &Record| session.is_some() && record.holder.session.as_deref() == session;
    let records = loops.into_iter().filter(|live| live.fault.is_none()).map(|live| live.record);
    records
        .filter(|record| is_own(record) || session.is_none() || record.holder.session.is_none())
        .min_by_key(|record| (!is_own(record), record.holder.is_paused()))
}

/// One short line for a status bar.
pub fn line(record: &Record) -> String {
    let mark = if record.holder.is_paused() { "💤 ralph paused" } else { "🔄 ralph" };
    let parts = [
        Some(format!("{mark} {}", banner::position(record))),
        banner::standing(record),
        Some(words::time(record.progress.spent.millis / 1000)),
        Some(words::line(banner::task(record), 24)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn state(record: &Record) -> &'static str {
    match record {
        Record { end: Some(_), .. } => "ended",
        _ if record.holder.is_paused() => "paused",
        _ => "running",
    }
}

/// A loop as programs see it. These fields are promised; the record's own are not.
pub fn summary(record: &Record) -> Value {
    let (limits, spent, end) = (record.progress.limits, record.progress.spent, record.end.as_ref());
    let finding = record.progress.finding().cloned().unwrap_or_default();
    let worktree = record.order.worktree.as_ref();
    json!({
        "id": record.id,
        "state": state(record),
        "ending": end.map(|end| end.ending),
        "reason": end.map(|end| &end.reason),
        "task": record.order.task,
        "promise": record.order.promise(),
        "check": record.order.conditions.label(),
        "session_id": record.holder.session,
        "started_at": record.started_at,
        "ended_at": end.map(|end| end.at),
        "iteration": record.progress.iteration,
        "max_iterations": limits.iterations,
        "max_seconds": limits.seconds,
        "max_tokens": limits.tokens,
        "rounds": spent.rounds,
        "seconds": spent.millis / 1000,
        "tokens": spent.tokens,
        "dollars": spent.dollars,
        "left": finding.left,
        "weakened": Vec::from_iter(record.progress.weakenings().map(ToString::to_string)),
        "evidence": record.evidence(),
        "files_changed": record.progress.changed.as_ref().map(|(count, _)| count),
        "first_files_changed": record.progress.changed.as_ref().map(|(_, names)| names),
        "branch": worktree.map(|worktree| &worktree.branch),
        "worktree": worktree.map(|worktree| worktree.top.to_string_lossy()),
        "best_round": best_round(record),
        "best_number": record.order.conditions.climb().and_then(|climb| climb.state.start.and(Some(climb.state.best))),
        "told": record.order.steering,
        "history": record.progress.rounds.iter().map(round).collect::<Vec<_>>(),
    })
}

/// The files that a round changed, if they are still known.
pub type RoundFiles<'a> = &'a dyn Fn(u32) -> Option<Vec<String>>;

/// The summary, with each round's files.
pub fn details(record: &Record, files: RoundFiles) -> Value {
    let mut summary = summary(record);
    for (entry, round) in summary["history"].as_array_mut().into_iter().flatten().zip(&record.progress.rounds)
    {
        entry["files"] = json!(files(round.number));
    }
    summary
}

fn best_round(record: &Record) -> Option<u32> {
    let of_climb = record.order.conditions.climb().map(|climb| climb.state.best_round);
    of_climb.or_else(|| Some(record.progress.best_round()?.number))
}

fn round(round: &Round) -> Value {
    json!({
        "round": round.number,
        "check": round.check,
        "failures": round.failures,
        "promised": round.promised,
        "decision": round.decision,
        "number": round.measure.map(|measure| measure.value),
        "taken_back": round.taken_back,
        "note": round.note,
    })
}

fn sparkline(record: &Record, most: usize) -> String {
    let rounds = &record.progress.rounds;
    let counts: Vec<_> =
        rounds[rounds.len().saturating_sub(most)..].iter().map(|round| round.failures).collect();
    if counts.iter().any(Option::is_some) { words::sparkline(&counts) } else { String::new() }
}

/// One line for each loop. A narrow screen loses the date and the sparkline.
pub fn table(records: &[Record], screen: Screen) -> String {
    let row = |[id, started, ending, rounds, failures, task]: [&str; 6]| {
        let head = match screen.columns >= 76 {
            true => format!("{id:<9}{started:<13}{ending:<10}{rounds:>6}  {failures:<9}"),
            false => format!("{id:<9}{ending:<10}{rounds:>6}  "),
        };
        let room = screen.columns.saturating_sub(head.chars().count()).max(10);
        head + &words::line(task, room)
    };
    let of = |record: &Record| {
        let started = words::local(record.started_at, "%b %d %H:%M");
        let ending = record.end.as_ref().map_or(state(record), |end| end.ending.name());
        row([
            &record.id,
            &started,
            ending,
            &record.progress.spent.rounds.to_string(),
            &sparkline(record, 8),
            banner::task(record),
        ])
    };
    let heading = row(["LOOP", "STARTED", "ENDING", "ROUNDS", "FAILURES", "TASK"]);
    let has_bars = screen.columns >= 76 && records.iter().any(|record| !sparkline(record, 8).is_empty());
    let legend = has_bars.then(|| format!("\n{LEGEND}"));
    [heading].into_iter().chain(records.iter().map(of)).chain(legend).collect::<Vec<_>>().join("\n")
}

/// One loop, round by round.
pub fn history(record: &Record, files: RoundFiles, screen: Screen) -> String {
    let mut lines = vec![banner::closing(record, screen)];
    // The banner of any other ending has the evidence.
    if record.end.as_ref().is_none_or(|end| end.ending == Ending::Cancelled)
        && !record.progress.rounds.is_empty()
    {
        lines.extend(record.evidence().iter().map(|evidence| words::line(&evidence.to_string(), NOTE)));
    }
    lines.extend(record.order.steering.iter().map(|said| format!("You said: {}", words::line(said, NOTE))));
    let indented = |text: &str| words::fill(&words::line(text, NOTE), screen.columns, "      ", "      ");
    lines.extend(
        Some(sparkline(record, SPARKS))
            .filter(|bars| !bars.is_empty())
            .map(|bars| format!("Failures: {bars}")),
    );
    let rounds = &record.progress.rounds;
    let verdicts: Vec<_> = rounds
        .iter()
        .map(|round| banner::verdict(record, round).unwrap_or_else(|| "no check".into()))
        .collect();
    let width = verdicts.iter().map(String::len).max().unwrap_or(0);
    for (round, verdict) in rounds.iter().zip(verdicts) {
        let row = format!("{:>4}  {verdict:<width$}  ", round.number);
        let room = screen.columns.saturating_sub(row.len()).max(10);
        lines.push(row + &words::line(&round.decision, room));
        lines.extend(
            files(round.number).map(|names| indented(&format!("Changed: {}", overnight::named(&names)))),
        );
        lines.extend((!round.note.trim().is_empty()).then(|| indented(&format!("Note: {}", round.note))));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;

    #[test]
    fn a_removed_state_file_shows_as_ended_at_once() {
        let scratch = Scratch::new();
        let (live, paths) = (scratch.start("run ralph"), &scratch.project.paths);
        let seen = || ["state", "last_ending"].map(|key| Status::of(paths).json()[key].clone());
        assert_eq!(seen(), [json!("running"), json!(null)]);
        std::fs::remove_file(paths.state_path(&live.record)).unwrap();
        assert_eq!(seen(), [json!("none"), json!("cancelled")]);
    }

    #[test]
    fn the_table_fits_the_screen() {
        let mut record = Record { id: "0123abcd".into(), ..Record::default() };
        record.order.task = Some("long ".repeat(40));
        for columns in [50, 80] {
            let table =
                table(std::slice::from_ref(&record), Screen { columns, chat: false, commands_only: false });
            assert!(table.lines().all(|line| line.chars().count() <= columns), "{table}");
        }
    }
}
