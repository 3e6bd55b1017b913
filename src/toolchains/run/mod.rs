//! Runs a loop's check and says what came of it.

mod setting;

use std::cell::Cell;
use std::ffi::OsString;
use std::time::{Duration, Instant, SystemTime};

use super::report::{Counts, OutputReader, Report, is_launcher};
use super::{ECOSYSTEMS, Kind, Runner};
use crate::platform::process::{self, Exit};
use crate::shell::{self, Feed};
use crate::{platform, text};

/// A runner that says it is watching, and then neither ends nor prints for this long, is taken at its word.
const WATCHED_FOR: Duration = Duration::from_secs(if cfg!(test) { 1 } else { 5 });

/// Of each stream, at least this many of the last bytes are kept.
pub const KEPT_OUTPUT: usize = 1 << 20;

/// What came of a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckOutcome {
    /// Every command exited with 0, and no runner told of a failure.
    Passed,
    /// A command ran and failed.
    Failed,
    /// A command could not start or ran out of time. The text says which, and reads on from the command's name.
    Broken(String),
    /// The caller cancelled it.
    Cancelled,
}

/// A check that has been run.
#[derive(Clone, Debug)]
pub struct Checked {
    /// What came of it.
    pub outcome: CheckOutcome,
    /// The command that decided: the first that did not pass, or else the last.
    pub line: String,
    /// That command's excerpt, with the counts, names and flags of all that ran.
    pub report: Report,
    /// How long it took in all.
    pub took: Duration,
    /// The end of what the deciding command printed: standard output, then standard error.
    pub output: [Vec<u8>; 2],
    /// Its exit code, if it exited.
    pub code: Option<i32>,
}

/// Runs the commands in order past any that fails, up to one that is broken. `limit` is for all of them together.
pub fn run(runners: &[Runner], limit: Duration, cancelled: &mut dyn FnMut() -> bool) -> Checked {
    run_with(&[], runners, limit, cancelled)
}

/// As [`run`], with more variables in the environment.
pub fn run_with(
    variables: &[(&str, OsString)],
    runners: &[Runner],
    limit: Duration,
    cancelled: &mut dyn FnMut() -> bool,
) -> Checked {
    let began = Instant::now();
    let mut all: Option<Checked> = None;
    for runner in runners {
        let mut attempt = |runner: &Runner, would_watch| {
            let mut command = setting::command(runner, would_watch);
            command.envs(variables.iter().cloned());
            read(command, limit.saturating_sub(began.elapsed()), cancelled)
        };
        let (exit, mut report, output) = match attempt(runner, false) {
            (None, ..) => attempt(runner, true),
            // An earlier pass may have skipped every test, or read a file that has changed since.
            (Some(Exit::Code(0)), report, _)
                if (report.reused || is_silent(&runner.line, &report))
                    && let Some(line) = afresh(&runner.line) =>
            {
                attempt(&Runner { line, dir: runner.dir.clone() }, false)
            }
            ended => ended,
        };
        let code = if let Some(Exit::Code(code)) = exit { Some(code) } else { None };
        let outcome = match exit {
            Some(exit) => judge(exit, &runner.line, &mut report, limit),
            None if report.shows_failure() => CheckOutcome::Failed,
            None => CheckOutcome::Broken("watches for changes and would never end".into()),
        };
        let goes_on = matches!(outcome, CheckOutcome::Passed | CheckOutcome::Failed);
        report.partial |= outcome != CheckOutcome::Passed && (!goes_on || report.failing.is_empty());
        report.unseen |= report.counts.is_none() && !report.no_tests && hides_a_runner(&runner.line);
        report.unseen |= report.reused || is_silent(&runner.line, &report);
        // In `make test && ./test` the target is a program, which then runs.
        report.idle.take_if(|name| runner.line.contains(&format!("./{name}")));
        // Nextest leaves doc tests to a second command, and most crates have none.
        report.no_tests &=
            !(runner.line.ends_with(" --doc") && runners.iter().any(|other| other.line.contains("nextest")));
        let next =
            Checked { outcome, line: runner.line.clone(), report, took: began.elapsed(), output, code };
        all = Some(match all {
            Some(earlier) => earlier.followed_by(next),
            None => next,
        });
        if !goes_on {
            break;
        }
    }
    all.unwrap_or_else(|| Checked {
        outcome: CheckOutcome::Broken("could not start: there is no command".into()),
        line: String::new(),
        report: Report::default(),
        took: Duration::ZERO,
        output: Default::default(),
        code: None,
    })
}

impl Checked {
    fn followed_by(mut self, mut next: Self) -> Self {
        self.took = next.took;
        if self.outcome == CheckOutcome::Passed || next.outcome == CheckOutcome::Cancelled {
            std::mem::swap(&mut self, &mut next);
        }
        let (all, other) = (&mut self.report, next.report);
        if next.outcome != CheckOutcome::Passed {
            let first = other.excerpt.lines().next().unwrap_or_default();
            all.excerpt += &format!("\n{}", text::line(&format!("`{}` fails too. {first}", next.line), 160));
            all.digest = all.digest.wrapping_add(other.digest);
        }
        all.counts = Counts::sum(all.counts, other.counts);
        all.ran = all.ran.saturating_add(other.ran);
        all.idle = all.idle.take().or(other.idle);
        all.failing.extend(other.failing);
        all.failing.sort();
        all.failing.dedup();
        all.unloaded |= other.unloaded;
        all.partial |= other.partial;
        all.no_tests |= other.no_tests;
        all.unseen |= other.unseen;
        self
    }
}

/// Runs a command and reads its output. There is no exit if it was ended for watching.
fn read(
    command: std::process::Command,
    limit: Duration,
    cancelled: &mut dyn FnMut() -> bool,
) -> (Option<Exit>, Report, [Vec<u8>; 2]) {
    let mut output: [Vec<u8>; 2] = Default::default();
    let mut reader = OutputReader::new();
    // The clock that stamps files may lag by a tick.
    let began = SystemTime::now() - Duration::from_millis(20);
    let dir = command.get_current_dir().map(std::path::Path::to_owned).unwrap_or_default();
    let watching_since = Cell::new(None::<Instant>);
    let mut watched = false;
    let mut should_end = || {
        let is_cancelled = cancelled();
        watched = !is_cancelled && watching_since.get().is_some_and(|since| since.elapsed() >= WATCHED_FOR);
        is_cancelled || watched
    };
    let exit = process::run(command, None, limit, &mut should_end, &mut |stream, bytes| {
        reader.feed(stream, bytes);
        let kept = &mut output[stream as usize];
        kept.extend_from_slice(bytes);
        if kept.len() > 2 * KEPT_OUTPUT {
            kept.drain(..kept.len() - KEPT_OUTPUT);
        }
        watching_since.set(reader.is_watching().then(Instant::now));
    });
    reader.read_results(&dir, began);
    (Some(exit).filter(|_| !watched), reader.finish(), output)
}

/// Whether a runner that counts its tests left no word of any, though its output came to us.
fn is_silent(line: &str, report: &Report) -> bool {
    let counts =
        |words: &Vec<String>| ECOSYSTEMS.iter().any(|system| system.counting.is_in(&words.join(" ")));
    report.counts.is_none()
        && !report.no_tests
        && !line.replace("2>&1", "").contains('>')
        && launched(line).iter().any(counts)
}

/// The line with the flag that forbids its runner to answer from an earlier run, if a flag can be added to it.
pub fn afresh(line: &str) -> Option<String> {
    let [words] = &launched(line)[..] else { return None };
    let mut all = ECOSYSTEMS.iter().map(|system| system.afresh);
    let (_, flag) = all.find(|(programs, _)| programs.contains(&words[0].as_str()))?;
    (!line.contains(flag)).then(|| format!("{} {flag}", line.trim_end_matches([';', ' ', '\n'])))
}

/// The commands of a line. A project's wrapper that cannot be run by itself is given to `sh`.
fn launched(line: &str) -> Vec<Vec<String>> {
    shell::programs(
        line.strip_prefix("sh ").filter(|rest| !rest.starts_with('-')).unwrap_or(line),
        Feed::Whole,
    )
}

/// Whether the line succeeds whatever becomes of a test runner in it, as with `| head` or `|| true`.
fn hides_a_runner(line: &str) -> bool {
    let options = if setting::only_relays(line) { "set -o pipefail\n" } else { "" };
    let commands = shell::parse(&format!("{options}{line}"), Feed::Whole).commands;
    commands.iter().filter(|command| command.masked).any(|command| {
        let (words, text) = (&command.words, command.words.join(" "));
        ECOSYSTEMS.iter().any(|system| {
            system.checkers.iter().any(|checker| checker.kind == Kind::Tests && checker.name.is_in(&text))
                || system
                    .task_runner
                    .as_ref()
                    .is_some_and(|runner| runner.programs.contains(&words[0].as_str()))
                    && words.iter().any(|word| word.starts_with("test"))
        })
    })
}

/// Reads the ending, and gives a silent failure an excerpt that says so.
fn judge(exit: Exit, line: &str, report: &mut Report, limit: Duration) -> CheckOutcome {
    let not_started = |cause: &str| CheckOutcome::Broken(format!("could not start: {}", cause.trim()));
    let ending = match exit {
        // After `!` a failure is what was asked for.
        Exit::Code(0) if report.shows_failure() && !line.starts_with("! ") => return CheckOutcome::Failed,
        Exit::Code(0) => return CheckOutcome::Passed,
        Exit::Cancelled => return CheckOutcome::Cancelled,
        Exit::TimedOut => {
            return CheckOutcome::Broken(format!("ran out of time after {}", text::time(limit.as_secs())));
        }
        Exit::NotStarted(cause) => return not_started(&cause),
        Exit::Signal => "was killed by a signal".into(),
        Exit::Code(code) => {
            // Once a test has failed by name, the check did start, whatever its tests printed.
            if report.failing.is_empty() {
                let is_missing = |line: &&str| ECOSYSTEMS.iter().any(|system| (system.is_missing)(line));
                if report.counts.is_none()
                    && let Some(cause) = report.excerpt.lines().find(is_missing)
                {
                    return not_started(cause);
                } else if platform::shell_found_nothing(code) && !got_going(line, report) {
                    return not_started(
                        report.excerpt.lines().last().unwrap_or(&format!("exit code {code}")),
                    );
                }
            }
            format!("exited with code {code}")
        }
    };
    if report.excerpt.is_empty() {
        report.excerpt = format!("It {ending} and printed nothing.");
    }
    CheckOutcome::Failed
}

/// Whether a check that lacked a program had begun its work: it printed something of its own, or what it lacked is
/// a file of the project's that it was to try out.
fn got_going(line: &str, report: &Report) -> bool {
    let said: Vec<_> = report.excerpt.lines().filter(|text| !is_launcher(text)).collect();
    let lacked = |text: &&str| {
        text.split(": ")
            .skip(1)
            .any(|name| name.contains('/') && !name.starts_with('/') && !line.contains(name))
    };
    let is_complaint = |text: &&str| {
        ["not found", "no such file", "permission denied", "not recognized", "operable program"]
            .iter()
            .any(|sign| text.to_lowercase().contains(sign))
    };
    report.counts.is_some() || said.iter().any(|text| !is_complaint(text) || lacked(text))
}

#[cfg(all(test, unix))]
mod tests;
