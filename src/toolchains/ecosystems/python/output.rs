//! Reads what Python's test runners print.

use super::*;
use crate::toolchains::report::is_located;

/// The part of pytest's output that is being read.
#[derive(Default, PartialEq)]
enum PytestSection {
    Tracebacks,
    Names,
    #[default]
    Other,
}

/// Reads pytest and unittest, whose runner Django uses too.
#[derive(Default)]
pub struct PythonOutput {
    pytest: PytestSection,
    /// Whether the last line was the rule that unittest draws above a failure.
    after_rule: bool,
    in_traceback: bool,
    /// From unittest's `Ran 3 tests`, until the verdict that follows.
    ran: Option<u32>,
}

impl Dialect for PythonOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        self.unittest(line, tally).or_else(|| self.pytest.read(line, tally))
    }
}

impl PythonOutput {
    fn unittest(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        let is_rule = line.len() == 70 && line.bytes().all(|byte| byte == b'=');
        if std::mem::replace(&mut self.after_rule, is_rule)
            && let Some(name) = line.strip_prefix("FAIL: ").or(line.strip_prefix("ERROR: "))
        {
            tally.name(name);
            self.in_traceback = true;
            return Some(LineRole::FAILURE);
        }
        if let Some((number, rest)) = line.strip_prefix("Ran ").and_then(|rest| rest.split_once(" test"))
            && rest.trim_start_matches('s').starts_with(" in ")
        {
            self.ran = Some(number.parse().ok()?);
            self.in_traceback = false;
            return Some(LineRole::Progress);
        }
        if let Some(ran) = self.ran.take_if(|_| opens_with_any(line, &["OK", "FAILED", "NO TESTS RAN"])) {
            let mut passed = ran;
            for (word, number) in line.split(['(', ',', ')']).filter_map(|part| part.trim().split_once('=')) {
                let number = number.parse().unwrap_or(0);
                passed = passed.saturating_sub(number);
                tally.count(
                    number,
                    if matches!(word, "skipped" | "expected failures") { "skipped" } else { "failed" },
                );
            }
            tally.count(passed, "passed");
            return Some(LineRole::Progress);
        }
        let is_own_frame = line.starts_with("  File \"") && !contains_any(line, &["/lib/python", "<frozen"]);
        let is_frame = line.starts_with("  ") && !is_own_frame || line.starts_with("Traceback (");
        (is_rule || self.in_traceback && is_frame).then_some(LineRole::Noise)
    }
}

impl PytestSection {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        let title = line.trim_matches(['=', ' ']);
        if title.starts_with(|c: char| c.is_ascii_digit() || c == 'n')
            && let Some((summary, took)) = title.rsplit_once(" in ")
            && took.split(' ').next()?.strip_suffix('s').is_some_and(|seconds| seconds.parse::<f32>().is_ok())
        {
            return tally
                .summary(if summary == "no tests ran" { "0 passed" } else { summary })
                .inspect(|_| *self = Self::Other);
        }
        if line.starts_with("== ") || line.starts_with("===") && line.ends_with("===") {
            *self = match title {
                "FAILURES" | "ERRORS" => Self::Tracebacks,
                "short test summary info" => Self::Names,
                _ if *self == Self::Tracebacks => Self::Other,
                _ => return None,
            };
            return Some(LineRole::Progress);
        }
        match self {
            Self::Tracebacks if line.starts_with('_') && line.ends_with('_') && !line.starts_with("_ _") => {
                Some(LineRole::FAILURE)
            }
            // The rest is the source of the test, which can be long.
            Self::Tracebacks if line.starts_with("E ") || line.starts_with("> ") => Some(LineRole::Plain),
            Self::Tracebacks if is_located(line) && !line.contains(": in ") => Some(LineRole::Plain),
            Self::Tracebacks => Some(LineRole::Noise),
            Self::Names => {
                if let Some(rest) = line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR ")) {
                    // The message follows a dash, but a parameter in brackets may hold one too.
                    let closed = |&at: &usize| !rest[..at].contains('[') || rest[..at].ends_with(']');
                    let end = rest.match_indices(" - ").map(|(at, _)| at).find(closed);
                    tally.name(&rest[..end.unwrap_or(rest.len())]);
                }
                Some(LineRole::Progress)
            }
            Self::Other => line.ends_with("%]").then_some(LineRole::Progress),
        }
    }
}
