//! What each test runner prints. A line is offered to each in turn, since a script may run several.

use std::collections::{BTreeSet, VecDeque};

use super::Counts;
use super::line::{is_located, shorten};

/// The most names kept, and the most bytes in one.
const NAMES: usize = 200;
const NAME_LIMIT: usize = 200;
/// The most lines held for Go tests whose result is still to come.
const HELD: usize = 200;

/// How lines open that tell of progress, not of a fault.
#[rustfmt::skip]
const PROGRESS: &[&str] = &[
    "Compiling ", "Checking ", "Finished ", "Running ", "Doc-tests ", "Downloading ", "Downloaded ", "Blocking ",
    "running ", "ok ", "# Subtest:", "1..", "✓", "✔", "√", "✕", "×", "↓", "→", "▶", "﹣", "⎯", "Test Suites:",
    "Test Files ", "Snapshots:", "Time:", "Start at ", "Duration ", "[INFO]",
];
/// How lines open that are of no use to the agent.
#[rustfmt::skip]
const NOISE: &[&str] = &[
    "stack backtrace:", "note: Some details are omitted", "note: run with `RUST_BACKTRACE", "duration_ms:",
    "failureType:", "stack: |-", "async Promise.all", "at async Promise.all",
];

/// What a line is to the report.
pub enum Role {
    /// A passing test, a summary or the like. It ends what came before.
    Progress,
    /// It opens the account of a failing test, with any lines that the test printed earlier.
    Failure(Vec<String>),
    /// A stack frame or the like, dropped wherever it stands.
    Noise,
    /// Anything else.
    Plain,
}

const FAILURE: Role = Role::Failure(Vec::new());

/// The part of a runner's output that is being read, where a line alone does not tell.
#[derive(Default, PartialEq)]
enum Section {
    #[default]
    None,
    CargoNames,
    PytestAccounts,
    PytestNames,
    JestFile(String),
    VitestAccounts,
    NodeAccounts,
    GoTest(String),
}

/// The counts and names so far.
#[derive(Default)]
pub struct Tally {
    counts: Option<Counts>,
    /// How many of the failures were not those of a test.
    errors: u32,
    failing: BTreeSet<String>,
    section: Section,
    /// The last failure in TAP, which may turn out to be only a group of tests.
    tap_name: Option<String>,
    /// Set from node's `tests N` line to the end of its summary.
    node_summary: bool,
    /// Lines by the Go test that printed them.
    held: VecDeque<(String, String)>,
}

impl Tally {
    pub fn read(&mut self, raw: &str) -> Role {
        let text = raw.trim_start();
        let known = (self.cargo(raw))
            .or_else(|| self.go(raw, text))
            .or_else(|| self.pytest(raw))
            .or_else(|| self.vitest(text))
            .or_else(|| self.jest(text))
            .or_else(|| self.node(text));
        let opens = |list: &[&str]| list.iter().any(|opening| text.starts_with(opening));
        match known {
            Some(role) => role,
            None if opens(PROGRESS) => Role::Progress,
            None if opens(NOISE) || matches!(text, "---" | "...") || is_frame(text) => Role::Noise,
            None => Role::Plain,
        }
    }

    /// The counts, how many tests surely ran, and the names of those that failed.
    pub fn finish(self) -> (Option<Counts>, u32, Vec<String>) {
        // Jest and vitest leave files that did not load out of their count.
        let named = self.failing.len() as u32;
        let counts = self.counts.map(|counts| Counts { failed: counts.failed.max(named), ..counts });
        let is_file = |name: &&String| {
            [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts"].iter().any(|end| name.ends_with(end))
        };
        let others = self.errors.saturating_add(self.failing.iter().filter(is_file).count() as u32);
        let ran =
            counts.map_or(0, |counts| counts.passed.saturating_add(counts.failed.saturating_sub(others)));
        (counts, ran, self.failing.into_iter().collect())
    }

    fn name(&mut self, name: &str) -> bool {
        let new = self.failing.insert(shorten(name.trim(), NAME_LIMIT));
        // Dropping the greatest keeps the same names in whatever order they come.
        if self.failing.len() > NAMES {
            self.failing.pop_last();
        }
        new
    }

    fn count(&mut self, number: u32, word: &str) {
        let mut counts = Counts::default();
        if word.starts_with("error") {
            self.errors = self.errors.saturating_add(number);
        }
        match word {
            "passed" | "pass" | "xpassed" | "PASS" => counts.passed = number,
            "failed" | "fail" | "error" | "errors" | "cancelled" | "FAIL" => counts.failed = number,
            "skipped" | "ignored" | "todo" | "xfailed" | "expected" | "SKIP" => counts.skipped = number,
            _ => {}
        }
        self.counts = Counts::sum(self.counts, Some(counts));
    }

    /// Adds a summary such as `2 failed, 1 passed`, if it opens like one.
    fn summary(&mut self, text: &str) -> Option<Role> {
        fn part(text: &str) -> Option<(u32, &str)> {
            let mut words = text.split_whitespace();
            Some((words.next()?.parse().ok()?, words.next()?))
        }
        #[rustfmt::skip]
        const FIRST: [&str; 11] = [
            "passed", "failed", "skipped", "todo", "total", "deselected", "xfailed", "xpassed", "error", "errors",
            "expected",
        ];
        part(text.split([',', ';', '|']).next()?).filter(|(_, word)| FIRST.contains(word))?;
        text.split([',', ';', '|']).filter_map(part).for_each(|(number, word)| self.count(number, word));
        self.section = Section::None;
        Some(Role::Progress)
    }

    fn cargo(&mut self, raw: &str) -> Option<Role> {
        if let Some(rest) = raw.strip_prefix("test result: ") {
            return self.summary(rest.split_once(". ")?.1);
        }
        if raw.starts_with("---- ") && raw.ends_with(" stdout ----")
            || raw.starts_with("thread '") && raw.contains(" panicked at ")
        {
            self.section = Section::None;
            return Some(FAILURE);
        }
        let failed = if raw == "failures:" {
            self.section = Section::CargoNames;
            None
        } else if let Some((name, result)) =
            raw.strip_prefix("test ").and_then(|rest| rest.split_once(" ... "))
        {
            result.starts_with("FAILED").then_some(name)
        } else if let Some(name) = raw.strip_suffix(" --- FAILED") {
            Some(name)
        } else if self.section == Section::CargoNames {
            let name = raw.strip_prefix("    ").filter(|name| !name.starts_with(' '));
            if name.is_none() {
                self.section = Section::None;
            }
            Some(name?)
        } else {
            return None;
        };
        if let Some(name) = failed {
            // A doc test's line number moves with every edit above it.
            let name = name.split_once("(line ").map_or(name, |(name, _)| name.trim_end_matches([' ', '-']));
            self.name(name.trim_end_matches(" - should panic"));
        }
        Some(Role::Progress)
    }

    fn go(&mut self, raw: &str, text: &str) -> Option<Role> {
        if let Some((verb, name)) = raw.strip_prefix("=== ").and_then(|rest| rest.split_once(' '))
            && matches!(verb, "RUN" | "CONT" | "NAME" | "PAUSE")
        {
            self.section = Section::GoTest(name.trim().into());
            return Some(Role::Noise);
        }
        if let Some((result, rest)) = text.strip_prefix("--- ").and_then(|rest| rest.split_once(": "))
            && matches!(result, "PASS" | "FAIL" | "SKIP")
        {
            let name = rest.split(' ').next()?;
            let own =
                self.held.iter().filter(|(test, _)| test == name).map(|(_, text)| text.clone()).collect();
            self.held.retain(|(test, _)| test != name);
            self.section = Section::None;
            self.count(1, result);
            if result != "FAIL" {
                return Some(Role::Progress);
            }
            self.name(name);
            return Some(Role::Failure(own));
        }
        if let Section::GoTest(test) = &self.section
            && raw.starts_with("    ")
        {
            if self.held.len() == HELD {
                self.held.pop_front();
            }
            self.held.push_back((test.clone(), raw.into()));
            return Some(Role::Noise);
        }
        (matches!(raw, "FAIL" | "PASS") || raw.starts_with("FAIL\t")).then_some(Role::Progress)
    }

    fn pytest(&mut self, raw: &str) -> Option<Role> {
        let title = raw.trim_matches(['=', ' ']);
        if title.starts_with(|c: char| c.is_ascii_digit() || c == 'n')
            && let Some((summary, took)) = title.rsplit_once(" in ")
            && took.split(' ').next()?.strip_suffix('s').is_some_and(|seconds| seconds.parse::<f32>().is_ok())
        {
            return self.summary(if summary == "no tests ran" { "0 passed" } else { summary });
        }
        if raw.starts_with("== ") || raw.starts_with("===") && raw.ends_with("===") {
            self.section = match title {
                "FAILURES" | "ERRORS" => Section::PytestAccounts,
                "short test summary info" => Section::PytestNames,
                _ if self.section == Section::PytestAccounts => Section::None,
                _ => return None,
            };
            return Some(Role::Progress);
        }
        match self.section {
            Section::PytestAccounts
                if raw.starts_with('_') && raw.ends_with('_') && !raw.starts_with("_ _") =>
            {
                Some(FAILURE)
            }
            // The rest is the source of the test, which can be long.
            Section::PytestAccounts if raw.starts_with("E ") || raw.starts_with("> ") => Some(Role::Plain),
            Section::PytestAccounts if is_located(raw) && !raw.contains(": in ") => Some(Role::Plain),
            Section::PytestAccounts => Some(Role::Noise),
            Section::PytestNames => {
                if let Some(rest) = raw.strip_prefix("FAILED ").or(raw.strip_prefix("ERROR ")) {
                    // The message follows a dash, but a parameter in brackets may hold one too.
                    let closed = |&at: &usize| !rest[..at].contains('[') || rest[..at].ends_with(']');
                    let end = rest.match_indices(" - ").map(|(at, _)| at).find(closed);
                    self.name(&rest[..end.unwrap_or(rest.len())]);
                }
                Some(Role::Progress)
            }
            _ => (raw.ends_with("%]")).then_some(Role::Progress),
        }
    }

    fn vitest(&mut self, text: &str) -> Option<Role> {
        if text.starts_with('⎯') && text.contains(" Failed ") {
            self.section = Section::VitestAccounts;
        }
        if let Some(summary) = text.strip_prefix("Tests  ") {
            return self.summary(if summary == "no tests" { "0 passed" } else { summary });
        }
        let name = text.strip_prefix("FAIL ").filter(|_| self.section == Section::VitestAccounts)?;
        self.name(name.split_once(" [ ").filter(|_| !name.contains(" > ")).map_or(name, |(file, _)| file));
        Some(FAILURE)
    }

    fn jest(&mut self, text: &str) -> Option<Role> {
        if let Some(summary) = text.strip_prefix("Tests: ") {
            return self.summary(summary);
        }
        if text.starts_with("PASS ") {
            self.section = Section::None;
            return Some(Role::Progress);
        }
        if let Some(rest) = text.strip_prefix("FAIL ") {
            let file = rest.split_once(" (").map_or(rest, |(file, _)| file);
            self.section = Section::JestFile(file.trim().trim_start_matches("./").into());
            return None;
        }
        let (Section::JestFile(file), Some(title)) = (&self.section, text.strip_prefix("● ")) else {
            return None;
        };
        let name = match title {
            "Console" => return Some(Role::Progress),
            "Test suite failed to run" => file.clone(),
            _ => format!("{file} › {title}"),
        };
        self.name(&name);
        Some(FAILURE)
    }

    fn node(&mut self, text: &str) -> Option<Role> {
        if let Some((word, value)) =
            text.strip_prefix(['#', 'ℹ']).and_then(|rest| rest.trim().split_once(' '))
            && value.parse::<f64>().is_ok()
            && (self.node_summary || word == "tests")
        {
            self.node_summary = word != "duration_ms";
            self.count(value.parse().unwrap_or(0), word);
            return Some(Role::Progress);
        }
        if let Some(rest) = text.strip_prefix("not ok ") {
            if rest.contains("# TODO") {
                return Some(Role::Progress);
            }
            let name = rest.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches([' ', '-']);
            let name = shorten(if name.is_empty() { text } else { name }, NAME_LIMIT);
            self.tap_name = self.name(&name).then_some(name);
            return Some(FAILURE);
        }
        if text == "failureType: 'subtestsFailed'" {
            self.failing.remove(&self.tap_name.take()?);
            return Some(Role::Progress);
        }
        let title = text.strip_prefix("✖ ")?;
        if title == "failing tests:" {
            self.section = Section::NodeAccounts;
            return Some(Role::Progress);
        }
        let timed = title.strip_suffix("ms)").and_then(|rest| rest.rsplit_once(" (")).map(|(name, _)| name);
        if self.section != Section::NodeAccounts || title.contains(") # ") {
            return timed.map(|_| Role::Progress);
        }
        self.name(timed.unwrap_or(title));
        Some(FAILURE)
    }
}

/// Whether the line is a stack frame outside the project, or JavaScript source quoted round the line that failed.
fn is_frame(text: &str) -> bool {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = after_number.len() < text.len();
    let foreign = || ["node:", "node_modules/", "/rustc/"].iter().any(|place| text.contains(place));
    let rust_symbol = |symbol: &str| {
        symbol.split(' ').next().is_some_and(|word| word.contains("::") || word.starts_with('<'))
    };
    (text.starts_with("at ") || text.starts_with('❯')) && foreign()
        || text.trim_start_matches("async ").starts_with("node:")
            && text.ends_with(|c: char| c.is_ascii_digit())
        || text.contains("(node:internal/")
        || text.ends_with(')') && text.contains(" (node:")
        || numbered && after_number.strip_prefix(": ").is_some_and(rust_symbol)
        || numbered && after_number.starts_with('|')
}
