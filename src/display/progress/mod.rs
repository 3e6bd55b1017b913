//! What the outer loop shows as it goes: banners and a live line on a terminal, plain lines or JSON elsewhere.

mod json;
mod table;

use std::io::{ErrorKind, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use jiff::Timestamp;

use super::{Screen, banner, words};
use crate::engine::outer::drain::{Planned, Report, Row};
use crate::engine::outer::{Halt, Outcome};
use crate::engine::{Change, Done};
use crate::platform::Stop;
use crate::rules::Ending;
use crate::store::record::Record;

const SPIN: Duration = Duration::from_millis(120);
/// Room for a command to be shown whole.
const LONGEST_LINE: usize = 8192;
const RESUME: &str = "go on with `ralphloop run --resume`";

/// Something that the user is told.
pub enum Event<'a> {
    Started(&'a Done),
    RoundStarted(&'a Record),
    RoundEnded(&'a Record),
    Denied { tool: &'a str, hint: &'a str },
    Waiting { seconds: u64, until: Timestamp, rate_limit: bool, cause: &'a str },
    Note(&'a str),
    Stopped(&'a Outcome),
    Plan(&'a [Planned]),
    EpicStarted(&'a Planned),
    EpicEnded(&'a Row),
    Drained(&'a Report),
}

enum Style {
    Live(ProgressBar),
    Plain,
    Json,
}

pub struct Progress {
    style: Style,
    screen: Screen,
    stop: Stop,
}

impl Progress {
    /// `stop` is raised if the reader of the output goes away.
    pub fn new(json: bool, screen: Screen, stop: Stop) -> Self {
        let target = ProgressDrawTarget::stdout();
        let style = if json {
            Style::Json
        } else if target.is_hidden() || !std::io::stdout().is_terminal() {
            Style::Plain
        } else {
            let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            let template = if plain { "{spinner} {wide_msg}" } else { "{spinner:.cyan} {wide_msg}" };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
            Style::Live(ProgressBar::with_draw_target(None, target).with_style(style))
        };
        Self { style, screen, stop }
    }

    /// Brings the live line up to date.
    pub fn show(&self, record: &Record, activity: &str) {
        let Style::Live(bar) = &self.style else { return };
        let mut parts = vec![format!("Round {}", round(record))];
        parts.extend(banner::costs(record.state.spent));
        parts.extend(Some(words::line(activity, 200)).filter(|activity| !activity.is_empty()));
        if bar.message().is_empty() {
            bar.enable_steady_tick(SPIN);
        }
        bar.set_message(parts.join(" · "));
    }

    pub fn tell(&self, event: &Event) {
        let text = match (&self.style, event) {
            (Style::Json, _) => words::json(&json::of(event)),
            (_, Event::Plan(plan)) => table::plan(plan, self.screen),
            (_, Event::Drained(report)) => table::report(report, self.screen),
            (Style::Live(_), Event::RoundStarted(_)) => return,
            (Style::Live(_), Event::Started(done)) => banner::of(done, self.screen),
            (Style::Live(_), Event::Stopped(Outcome { halt: Halt::Ended(ending), record, .. })) => {
                let hint = if *ending == Ending::Error {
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
                    if matches!(self.style, Style::Live(_)) {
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
            Style::Live(bar) => {
                if let Event::Stopped(_) = event {
                    bar.set_message("");
                }
                bar.suspend(print)
            }
            Style::Plain | Style::Json => print(),
        };
        // A terminal that has closed is no reason to stop a loop that was meant to outlive it.
        if printed.is_err_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
            self.stop.close_pipe();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Style::Live(bar) = &self.style {
            bar.finish_and_clear();
        }
    }
}

/// The round in progress. An epic's limit is not on all its rounds, so it is left out.
fn round(record: &Record) -> String {
    match record.check.epic {
        Some(_) => record.state.spent.rounds.saturating_add(1).to_string(),
        None => banner::position(record),
    }
}

fn lines(event: &Event) -> Vec<String> {
    match event {
        Event::Started(Done { change, record }) => {
            let (verb, notes) = match change {
                Change::Started(notes) => ("started", &notes[..]),
                _ => ("resumed", &[][..]),
            };
            let check = record.check.label().unwrap_or("none".into());
            let opening = [
                format!("loop {} {verb}: {}", record.id, words::line(banner::task(record), 200)),
                format!("check: {check}"),
            ];
            let doubt = record.check.doubt.iter().map(|why| format!("the agent's word is taken: {why}"));
            opening.into_iter().chain(doubt).chain(notes.iter().cloned()).collect()
        }
        Event::RoundStarted(record) => vec![format!("round {} begins", round(record))],
        Event::RoundEnded(record) => {
            let described = record.state.rounds.last().map(|last| {
                let check = banner::verdict(record, last).map(|verdict| format!("{verdict}; "));
                format!(
                    "round {}: {}{}",
                    last.number,
                    check.unwrap_or_default(),
                    words::line(&last.decision, 200)
                )
            });
            described.into_iter().collect()
        }
        Event::Denied { tool, hint } => {
            vec![format!("The agent was denied {tool}. If the task needs it, add `{hint}` after `--`.")]
        }
        Event::Waiting { seconds, until, rate_limit, cause } => {
            let (why, until) =
                (if *rate_limit { "rate limited" } else { "failed" }, words::local(*until, "%a %H:%M:%S"));
            vec![format!(
                "{why}; waiting {} until {until}, and no round is spent: {cause}",
                words::time(*seconds)
            )]
        }
        Event::Note(text) => vec![text.to_string()],
        Event::Stopped(Outcome { halt, reason, record }) => {
            let finding = record.finding.clone().unwrap_or_default();
            let resumable =
                !matches!(halt, Halt::Ended(Ending::Proven | Ending::Claimed | Ending::Cancelled));
            let mut lines = vec![format!("{}: {reason} ({})", halt.name(), banner::spent(record))];
            lines.extend(finding.weakened.iter().map(|change| format!("weakened: {change}")));
            lines.extend(finding.left.iter().map(|name| format!("left: {name}")));
            lines.extend((resumable && (record.paused || record.end.is_some())).then(|| RESUME.into()));
            lines
        }
        Event::EpicStarted(Planned { issue, epic, .. }) => {
            vec![format!("epic {}: {} ({} open)", issue.id, words::line(&issue.title, 200), epic.open.len())]
        }
        Event::EpicEnded(row) if row.is_finished() => vec![format!("epic {} is closed", row.issue.id)],
        Event::EpicEnded(row) => vec![format!("epic {} stays open: {}", row.issue.id, row.reason)],
        Event::Plan(_) | Event::Drained(_) => Vec::new(),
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
            lines(&Event::Started(&Done { change: Change::Resumed, record: record.clone() }))[1],
            "check: ./ci"
        );
        let hints = |ending| {
            let mut record = record.clone();
            record.finish(ending, String::new());
            let outcome = Outcome { halt: Halt::Ended(ending), reason: String::new(), record };
            lines(&Event::Stopped(&outcome)).contains(&RESUME.into())
        };
        assert_eq!([Ending::Error, Ending::Limit, Ending::Cancelled].map(hints), [true, true, false]);
    }
}
