//! What the outer loop shows as it goes: banners and a live line on a terminal, plain lines or JSON elsewhere.

mod json;
mod table;

use std::io::{ErrorKind, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use jiff::Timestamp;

use crate::display::{Screen, banner, report, words};
use crate::engine::outer::drain::PlannedEpic;
use crate::engine::outer::{Halt, Observer, RunEvent, RunResult};

use crate::platform::Stop;
use crate::rules::Ending;
use crate::store::record::{LoopChange, Record, Update};

const SPIN: Duration = Duration::from_millis(120);
/// Room for a command to be shown whole.
const LONGEST_LINE: usize = 8192;
const RESUME: &str = "go on with `ralphloop run --resume`";

enum DisplayStyle {
    Live(ProgressBar),
    Plain,
    Json,
}

pub struct ProgressDisplay {
    style: DisplayStyle,
    screen: Screen,
    stop: Stop,
}

impl ProgressDisplay {
    /// `stop` is raised if the reader of the output goes away.
    pub fn new(json: bool, screen: Screen, stop: Stop) -> Self {
        let target = ProgressDrawTarget::stdout();
        let style = if json {
            DisplayStyle::Json
        } else if target.is_hidden() || !std::io::stdout().is_terminal() {
            DisplayStyle::Plain
        } else {
            let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            let template = if plain { "{spinner} {wide_msg}" } else { "{spinner:.cyan} {wide_msg}" };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
            DisplayStyle::Live(ProgressBar::with_draw_target(None, target).with_style(style))
        };
        Self { style, screen, stop }
    }
}

impl Observer for ProgressDisplay {
    fn show(&self, record: &Record, activity: &str) {
        let DisplayStyle::Live(bar) = &self.style else { return };
        let mut parts = vec![format!("Round {}", round(record))];
        parts.extend(banner::costs(record.progress.spent));
        parts.extend(Some(words::line(activity, 200)).filter(|activity| !activity.is_empty()));
        if bar.message().is_empty() {
            bar.enable_steady_tick(SPIN);
        }
        bar.set_message(parts.join(" · "));
    }

    fn tell(&self, event: &RunEvent) {
        let text = match (&self.style, event) {
            (DisplayStyle::Plain | DisplayStyle::Live(_), RunEvent::FromJob { epic, line, .. }) => {
                format!("[{epic}] {line}")
            }
            (DisplayStyle::Json, _) => words::json(&json::of(event)),
            (_, RunEvent::Plan(plan)) => table::plan(plan, self.screen),
            (_, RunEvent::Drained(report)) => table::report(report, self.screen),
            (DisplayStyle::Live(_), RunEvent::RoundStarted(_)) => return,
            (DisplayStyle::Live(_), RunEvent::Started(done)) => banner::of(done, self.screen),
            (
                DisplayStyle::Live(_),
                RunEvent::Stopped(RunResult { halt: Halt::Ended(ending), record, .. }),
            ) => {
                let hint = if *ending == Ending::Error && has_its_files(record) {
                    format!("\nMend that and {RESUME}, or start a new run.")
                } else {
                    String::new()
                };
                banner::closing(record, self.screen) + &hint
            }
            _ => {
                let now = words::local(Timestamp::now(), "%H:%M:%S");
                let line = |line: &String| {
                    let line = format!("{now} {}", words::line(line, LONGEST_LINE));
                    if matches!(self.style, DisplayStyle::Live(_)) {
                        words::fill(&line, self.screen.columns, "", "  ")
                    } else {
                        line
                    }
                };
                lines(event).iter().map(line).collect::<Vec<_>>().join("\n")
            }
        };
        let print = || writeln!(std::io::stdout(), "{}", words::visible(&text));
        let printed = match &self.style {
            DisplayStyle::Live(bar) => {
                if let RunEvent::Stopped(_) = event {
                    bar.set_message("");
                }
                bar.suspend(print)
            }
            DisplayStyle::Plain | DisplayStyle::Json => print(),
        };
        // A terminal that has closed is no reason to stop a loop that was meant to outlive it.
        if printed.is_err_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
            self.stop.close_pipe();
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        if let DisplayStyle::Live(bar) = &self.style {
            bar.finish_and_clear();
        }
    }
}

fn has_its_files(record: &Record) -> bool {
    record.order.worktree.as_ref().is_none_or(|worktree| worktree.exists())
}

/// The round in progress. An epic's limit is not on all its rounds, so it is left out.
fn round(record: &Record) -> String {
    match record.order.conditions.epic() {
        Some(_) => record.progress.spent.rounds.saturating_add(1).to_string(),
        None => banner::position(record),
    }
}

fn lines(event: &RunEvent) -> Vec<String> {
    match event {
        RunEvent::Started(Update { change, record }) => {
            let (verb, notes) = match change {
                LoopChange::Started(notes) => ("started", &notes[..]),
                _ => ("resumed", &[][..]),
            };
            let check = record.order.conditions.label().unwrap_or("none".into());
            let opening = [
                format!("loop {} {verb}: {}", record.id, words::line(banner::task(record), 200)),
                format!("check: {check}"),
            ];
            let doubt = banner::doubts(record).map(|why| format!("the agent's word is taken: {why}"));
            opening.into_iter().chain(doubt).chain(notes.iter().cloned()).collect()
        }
        RunEvent::RoundStarted(record) => vec![format!("round {} begins", round(record))],
        RunEvent::RoundEnded(record) => {
            let described = record.progress.rounds.last().map(|last| {
                // A climb's decision gives the number.
                let check = banner::verdict(record, last)
                    .filter(|_| record.order.conditions.climb().is_none())
                    .map(|verdict| format!("{verdict}; "));
                format!(
                    "round {}: {}{}",
                    last.number,
                    check.unwrap_or_default(),
                    words::line(&last.decision, 200)
                )
            });
            described.into_iter().collect()
        }
        RunEvent::Denied { tool, hint } => {
            vec![format!("The agent was denied {tool}. If the task needs it, add `{hint}` after `--`.")]
        }
        RunEvent::Waiting { seconds, until, rate_limit, cause } => {
            let (why, until) =
                (if *rate_limit { "rate limited" } else { "failed" }, words::local(*until, "%a %H:%M:%S"));
            vec![format!(
                "{why}; waiting {} until {until}, and no round is spent: {cause}",
                words::time(*seconds)
            )]
        }
        RunEvent::Note(text) => vec![text.to_string()],
        RunEvent::Stopped(RunResult { halt, reason, record }) => {
            let finding = record.progress.finding().cloned().unwrap_or_default();
            let resumable =
                !matches!(halt, Halt::Ended(Ending::Proven | Ending::Claimed | Ending::Cancelled))
                    && has_its_files(record);
            let mut lines = vec![format!("{}: {reason} ({})", halt.name(), banner::spent(record))];
            lines.extend(record.progress.weakenings().map(|change| format!("weakened: {change}")));
            lines.extend(finding.left.iter().map(|name| format!("left: {name}")));
            lines.extend(record.end.iter().flat_map(|_| report::results(record)));
            lines.extend(
                (resumable && (record.holder.is_paused() || record.end.is_some())).then(|| RESUME.into()),
            );
            lines
        }
        RunEvent::EpicStarted(PlannedEpic { issue, epic, .. }) => {
            vec![format!("epic {}: {} ({} open)", issue.id, words::line(&issue.title, 200), epic.open.len())]
        }
        RunEvent::EpicEnded(row) if row.is_finished() => vec![format!("epic {} is closed", row.issue.id)],
        RunEvent::EpicEnded(row) => vec![format!("epic {} stays open: {}", row.issue.id, row.reason)],
        RunEvent::Plan(_) | RunEvent::Drained(_) | RunEvent::FromJob { .. } => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;

    #[test]
    fn plain_lines_say_what_will_run_and_whether_the_loop_can_go_on() {
        let record = Scratch::new().start("tidy up --verify ./ci").record;
        assert_eq!(
            lines(&RunEvent::Started(&Update { change: LoopChange::Resumed, record: record.clone() }))[1],
            "check: ./ci"
        );
        let hints = |ending| {
            let mut record = record.clone();
            record.finish(ending, String::new());
            let outcome = RunResult { halt: Halt::Ended(ending), reason: String::new(), record };
            lines(&RunEvent::Stopped(&outcome)).contains(&RESUME.into())
        };
        assert_eq!([Ending::Error, Ending::Limit, Ending::Cancelled].map(hints), [true, true, false]);
    }
}
