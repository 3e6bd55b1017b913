//! Runs a loop's check and says what came of it.

use std::time::{Duration, Instant};

use super::report::{Counts, OutputReader, Report, is_launcher};
use super::{ECOSYSTEMS, Runner};
use crate::platform::process::{self, Exit};
use crate::{platform, text};

const ENVIRONMENT: [(&str, &str); 5] = [
    ("CI", "true"),
    ("NO_COLOR", "1"),
    ("CARGO_TERM_COLOR", "never"),
    // Python takes cached bytecode for fresh after an edit of the same length within the same second.
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // A client that the check starts must not loop.
    ("RALPHLOOP_OFF", "1"),
];

/// What came of a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckOutcome {
    /// Every command exited with 0.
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
    /// That command's report, with the counts of all that ran.
    pub report: Report,
    /// How long it took in all.
    pub took: Duration,
}

/// Runs the commands in order and stops at the first that does not pass. `limit` is for all of them together.
pub fn run(runners: &[Runner], limit: Duration, cancelled: &mut dyn FnMut() -> bool) -> Checked {
    run_with(&[], runners, limit, cancelled)
}

/// As [`run`], with more variables in the environment.
pub fn run_with(
    variables: &[(&str, std::ffi::OsString)],
    runners: &[Runner],
    limit: Duration,
    cancelled: &mut dyn FnMut() -> bool,
) -> Checked {
    let began = Instant::now();
    let mut outcome = CheckOutcome::Broken("could not start: there is no command".into());
    let mut line = "";
    let mut report = Report::default();
    for runner in runners {
        let mut command = platform::shell(&runner.line);
        command.current_dir(&runner.dir).envs(ENVIRONMENT).env_remove("FORCE_COLOR").env_remove("MAKELEVEL");
        command.envs(variables.iter().cloned());
        let mut reader = OutputReader::new();
        let left = limit.saturating_sub(began.elapsed());
        let exit =
            process::run(command, None, left, cancelled, &mut |stream, bytes| reader.feed(stream, bytes));
        let earlier = std::mem::replace(&mut report, reader.finish());
        outcome = judge(exit, &runner.line, &mut report, limit);
        report.counts = Counts::sum(earlier.counts, report.counts);
        report.ran = report.ran.saturating_add(earlier.ran);
        // In `make test && ./test` the target is a program, which then runs.
        report.idle =
            report.idle.take().filter(|name| !runner.line.contains(&format!("./{name}"))).or(earlier.idle);
        line = &runner.line;
        if outcome != CheckOutcome::Passed {
            break;
        }
    }
    Checked { outcome, line: line.into(), report, took: began.elapsed() }
}

/// Reads the ending, and gives a silent failure an excerpt that says so.
fn judge(exit: Exit, line: &str, report: &mut Report, limit: Duration) -> CheckOutcome {
    let not_started = |cause: &str| CheckOutcome::Broken(format!("could not start: {}", cause.trim()));
    let ending = match exit {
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
        ["not found", "No such file", "Permission denied", "not recognized", "operable program"]
            .iter()
            .any(|sign| text.contains(sign))
    };
    report.counts.is_some() || said.iter().any(|text| !is_complaint(text) || lacked(text))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(120);

    fn runners(lines: &[&str]) -> Vec<Runner> {
        let dir = format!("{}/fixtures/output", env!("CARGO_MANIFEST_DIR"));
        lines.iter().map(|&line| Runner { line: line.into(), dir: dir.clone().into() }).collect()
    }

    fn check(lines: &[&str]) -> Checked {
        run(&runners(lines), LONG, &mut || false)
    }

    #[test]
    fn the_first_failure_decides_and_counts_add_up() {
        let checked =
            check(&["cat cargo-pass.txt", "true", "cat jest-fail.txt >&2; exit 1", "cat go-fail.txt"]);
        assert_eq!(
            (checked.outcome, &*checked.line),
            (CheckOutcome::Failed, "cat jest-fail.txt >&2; exit 1")
        );
        assert_eq!(checked.report.counts, Some(Counts { passed: 10, failed: 2, skipped: 2 }));
        assert_eq!(checked.report.failing.len(), 2);
    }

    #[test]
    fn the_exit_code_decides_in_a_quiet_environment() {
        let line = "cat go-fail.txt; test $CI$NO_COLOR$RALPHLOOP_OFF = true11";
        assert_eq!(check(&[line]).outcome, CheckOutcome::Passed);
        assert_eq!(check(&["cat cargo-pass.txt; exit 1"]).outcome, CheckOutcome::Failed);
    }

    #[test]
    fn a_silent_failure_says_how_it_ended() {
        assert_eq!(check(&["exit 3"]).report.excerpt, "It exited with code 3 and printed nothing.");
        assert_eq!(check(&["kill -9 $$"]).report.excerpt, "It was killed by a signal and printed nothing.");
    }

    #[test]
    fn what_cannot_start_is_not_a_failing_test() {
        let lost = [Runner { line: "true".into(), dir: "/no/such/folder".into() }];
        for (checked, cause) in [
            (check(&["no-such-program"]), "no-such-program"),
            (check(&["./README.md"]), "Permission denied"),
            (check(&["cat npm-missing.txt; exit 1"]), "Missing script: \"test\""),
            (check(&["cat make-missing.txt; exit 2"]), "No rule to make target"),
            (check(&[]), "no command"),
            (run(&lost, LONG, &mut || false), "/no/such/folder"),
        ] {
            let CheckOutcome::Broken(text) = checked.outcome else { panic!("{checked:?}") };
            assert!(text.starts_with("could not start: ") && text.contains(cause), "{text}");
        }
        assert_eq!(check(&["cat npm-missing.txt go-fail.txt; exit 127"]).outcome, CheckOutcome::Failed);
        assert_eq!(check(&["cat pytest-collect.txt; exit 2"]).outcome, CheckOutcome::Failed);
    }

    #[test]
    fn a_check_that_lacks_a_program_midway_did_start() {
        for line in ["echo FAIL: cli; no-such-program", "sh -c './my''cli --help'"] {
            assert_eq!(check(&[line]).outcome, CheckOutcome::Failed, "{line}");
        }
        for line in ["./mycli --help", "echo '> jest'; no-such-program"] {
            assert!(matches!(check(&[line]).outcome, CheckOutcome::Broken(_)), "{line}");
        }
    }

    #[test]
    fn an_idle_target_is_remembered_past_later_commands() {
        let idle = "echo \"make: 'test' is up to date.\"";
        assert_eq!(check(&[idle, "true"]).report.idle.as_deref(), Some("test"));
        assert_eq!(check(&[&format!("{idle} && : ./test")]).report.idle, None);
    }

    #[test]
    fn a_hang_ends_at_the_limit_or_on_cancel() {
        let hang = runners(&["sleep 600"]);
        let outcome = run(&hang, Duration::from_secs(1), &mut || false).outcome;
        assert_eq!(outcome, CheckOutcome::Broken("ran out of time after 1s".into()));
        assert_eq!(run(&hang, LONG, &mut || true).outcome, CheckOutcome::Cancelled);
    }
}
