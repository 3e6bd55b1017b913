//! The outer loop's events, for programs. These fields are promised.

use serde_json::{Value, json};

use crate::display::report;

use crate::engine::outer::drain::{EpicResult, PlannedEpic};
use crate::engine::outer::{Halt, RunEvent};
use crate::store::record::{LoopChange, Record};

pub fn of(event: &RunEvent) -> Value {
    let (name, fields) = match event {
        RunEvent::Started(done) => {
            let (resumed, notes) = match &done.change {
                LoopChange::Started(notes) => (false, &notes[..]),
                _ => (true, &[][..]),
            };
            ("started", json!({ "resumed": resumed, "notes": notes, "loop": brief(&done.record) }))
        }
        RunEvent::RoundStarted(record) => {
            ("round_started", json!({ "round": record.progress.spent.rounds.saturating_add(1) }))
        }
        RunEvent::RoundEnded(record) => {
            let mut summary = report::summary(record);
            let mut last = summary["history"].as_array_mut().and_then(Vec::pop).unwrap_or(json!({}));
            last["loop"] = brief(record);
            ("round_ended", last)
        }
        RunEvent::Denied { tool, .. } => ("denied", json!({ "tool": tool })),
        RunEvent::Waiting { seconds, until, rate_limit, cause } => {
            let why = if *rate_limit { "rate_limit" } else { "error" };
            ("waiting", json!({ "why": why, "seconds": seconds, "until": until, "cause": cause }))
        }
        RunEvent::Note(text) => ("note", json!({ "text": text })),
        RunEvent::Stopped(outcome) => (
            if matches!(outcome.halt, Halt::Ended(_)) { "ended" } else { "paused" },
            json!({
                "ending": outcome.record.end.as_ref().map(|end| end.ending),
                "reason": outcome.reason,
                "exit_code": outcome.halt.code(),
                "loop": report::summary(&outcome.record),
            }),
        ),
        RunEvent::Plan(plan) => ("plan", json!({ "epics": plan.iter().map(planned).collect::<Vec<_>>() })),
        RunEvent::EpicStarted(epic) => ("epic_started", planned(epic)),
        RunEvent::EpicEnded(epic) => ("epic_ended", row(epic)),
        RunEvent::FromJob { epic, line, is_fault } => {
            let event =
                serde_json::from_str(line).ok().filter(|event: &Value| !is_fault && event.is_object());
            let mut event = event.unwrap_or_else(|| of(&RunEvent::Note(line)));
            event["epic"] = json!(epic);
            return event;
        }
        RunEvent::Drained(report) => (
            "drained",
            json!({
                "epics": report.rows.iter().map(row).collect::<Vec<_>>(),
                "stopped": report.stopped.as_ref().map(|(_, why)| why),
                "exit_code": report.code(),
            }),
        ),
    };
    let mut all = json!({ "event": name, "at": jiff::Timestamp::now() });
    fields.as_object().into_iter().flatten().for_each(|(key, value)| all[key] = value.clone());
    all
}

/// Without the history, which would make each event longer than the last.
fn brief(record: &Record) -> Value {
    let mut summary = report::summary(record);
    summary.as_object_mut().map(|fields| fields.shift_remove("history"));
    summary
}

fn planned(PlannedEpic { issue, epic, step }: &PlannedEpic) -> Value {
    json!({
        "id": issue.id,
        "title": issue.title,
        "open": epic.open.len(),
        "closed": epic.closed,
        "step": step.name(),
        "reason": step.reason(),
    })
}

fn row(row: &EpicResult) -> Value {
    json!({
        "id": row.issue.id,
        "title": row.issue.title,
        "result": super::table::result(row),
        "reason": row.reason,
        "rounds": row.spent.rounds,
        "seconds": row.spent.millis / 1000,
        "tokens": row.spent.tokens,
        "dollars": row.spent.dollars,
        "left": row.left,
        "branch": row.branch,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conditions::beads::{Epic, Issue};
    use crate::engine::outer::RunResult;
    use crate::engine::outer::drain::{DrainReport, EpicStep};
    use crate::rules::Ending;
    use crate::store::record::Update;

    #[test]
    fn the_manual_names_every_event_and_its_fields() {
        let mut record = Record::default();
        record.progress.rounds.push(Default::default());
        let issue = Issue { id: "t-1".into(), title: String::new(), status: String::new() };
        let epic = Epic { id: "t-1".into(), open: vec![], ready: vec![], closed: 0, stuck: false };
        let stopped = |halt| RunResult { halt, reason: String::new(), record: record.clone() };
        let row = EpicResult {
            issue: issue.clone(),
            halt: None,
            reason: String::new(),
            spent: Default::default(),
            left: vec![],
            branch: None,
        };
        for event in [
            RunEvent::Started(&Update { change: LoopChange::Resumed, record: record.clone() }),
            RunEvent::RoundStarted(&record),
            RunEvent::RoundEnded(&record),
            RunEvent::Denied { tool: "", hint: "" },
            RunEvent::Waiting { seconds: 0, until: Default::default(), rate_limit: true, cause: "" },
            RunEvent::Note(""),
            RunEvent::Stopped(&stopped(Halt::Paused)),
            RunEvent::Stopped(&stopped(Halt::Ended(Ending::Limit))),
            RunEvent::Plan(&[]),
            RunEvent::EpicStarted(&PlannedEpic { issue, epic, step: EpicStep::Run }),
            RunEvent::EpicEnded(&row),
            RunEvent::Drained(&DrainReport::default()),
        ] {
            let (json, manual) = (of(&event), include_str!("../../../docs/overnight.md"));
            let opening = format!("| `{}` |", json["event"].as_str().unwrap());
            let line = manual.lines().find(|line| line.starts_with(&opening)).expect(&opening);
            for key in json.as_object().unwrap().keys().skip(2) {
                assert!(line.contains(&format!("`{key}`")), "{opening} lacks {key}");
            }
        }
    }
}
