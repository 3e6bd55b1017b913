//! Reads a check's output as it comes, in bounded memory: the counts, the failing tests and the first errors.

mod excerpt;
mod forms;
mod junit;
mod line;
mod tally;

use serde::{Deserialize, Serialize};

use super::ecosystems::{ECOSYSTEMS, opens_with_any};
use crate::platform::process::Stream;
use excerpt::{OutputPassage, OutputTail};
pub use forms::{LineForm, Meaning};
pub use line::is_located;
pub use tally::Tally;

/// How much of one line is read.
const LINE_LIMIT: usize = 2048;
/// How many lines are kept after the name of a failing test, and after any other error.
const AFTER_FAILURE: u8 = 12;
const AFTER_ERROR: u8 = 5;

/// How many tests passed, failed and were skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Tests that passed. Without `-v`, `go test` does not say, and this is 0.
    pub passed: u32,
    /// Tests that failed, and test files that did not load.
    pub failed: u32,
    /// Tests that were skipped, ignored, left to do or expected to fail.
    pub skipped: u32,
}

impl Counts {
    /// The sum of two counts, either of which may be unknown.
    pub(super) fn sum(left: Option<Self>, right: Option<Self>) -> Option<Self> {
        let (Some(left), Some(right)) = (left, right) else { return left.or(right) };
        Some(Self {
            passed: left.passed.saturating_add(right.passed),
            failed: left.failed.saturating_add(right.failed),
            skipped: left.skipped.saturating_add(right.skipped),
        })
    }
}

/// What a check's output said.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// The runner's own counts, if it is one that we can read and it got as far as running tests.
    pub counts: Option<Counts>,
    /// How many tests surely ran. A file that did not load, or a fixture that failed, is no test.
    pub ran: u32,
    /// A target for tests or the like, for which `make` ran nothing.
    pub idle: Option<String>,
    /// The names of failing tests: sorted, unique, and at most the first 2,000 in that order.
    pub failing: Vec<String>,
    /// Some tests did not compile or load, so the number of failures says nothing.
    pub unloaded: bool,
    /// More may be wrong than `failing` names: a command failed without naming a test, stopped early or did not load.
    pub partial: bool,
    /// A command's runner found no test, or skipped them all.
    pub no_tests: bool,
    /// A runner took the result of an earlier run for some of its tests.
    #[serde(skip)]
    pub reused: bool,
    /// A command threw away a failure of one of its steps, or nothing tells what its runner did.
    pub unseen: bool,
    /// The part to show the agent: about 12 rows of 80 columns, with no control character but the line feed.
    pub excerpt: String,
    /// A hash of the errors, whatever their order, without timings, addresses, process ids or temporary paths.
    pub digest: u64,
}

impl Report {
    /// Whether a runner told of a failure.
    pub fn shows_failure(&self) -> bool {
        self.unloaded || !self.failing.is_empty() || self.counts.is_some_and(|counts| counts.failed > 0)
    }
}

/// What a line is to the report.
pub enum LineRole {
    /// A passing test, a summary or the like. It ends what came before.
    Progress,
    /// It opens the account of a failing test, with any lines that the test printed earlier.
    Failure(Vec<String>),
    /// A stack frame or the like, dropped wherever it stands.
    Noise,
    Plain,
}

impl LineRole {
    pub const FAILURE: Self = Self::Failure(Vec::new());
}

/// Reads what one ecosystem's tools print. All dialects read every check, since a script may run several tools.
pub trait Dialect {
    /// Reads a line that no earlier dialect knew. `None` leaves it to the next.
    fn read(&mut self, _line: &str, _tally: &mut Tally) -> Option<LineRole> {
        None
    }
    /// Sees every line, whichever dialect knows it.
    fn overhear(&mut self, _line: &str) {}
    fn amend(&self, _report: &mut Report) {}
}

/// Whether the line only says what a launcher such as `npm` starts, or that this failed.
pub fn is_launcher(line: &str) -> bool {
    ECOSYSTEMS.iter().any(|system| (system.is_launcher)(line))
}

/// What the lines that follow belong to, and how many more of them are wanted.
#[derive(Clone, Copy, Default)]
enum Continuation {
    #[default]
    None,
    Failure(u8),
    Error(u8),
    Warning,
}

/// Each stream is cut into lines on its own, since pieces of the two arrive in any order.
#[derive(Default)]
struct StreamState {
    partial: Vec<u8>,
    block: Continuation,
    /// The line before an error often names its file.
    previous: String,
    /// For how many more lines a runner's word that it watches holds.
    watching: u8,
}

/// Takes output in pieces of any size and gives a [`Report`].
#[derive(Default)]
pub struct OutputReader {
    streams: [StreamState; 2],
    dialects: Vec<Box<dyn Dialect>>,
    tally: Tally,
    /// What a known runner said about each failing test.
    failures: OutputPassage,
    /// Other lines that look like errors. They rank lower, since passing tests log errors too.
    errors: OutputPassage,
    tail: OutputTail,
}

impl OutputReader {
    pub fn new() -> Self {
        let mut dialects: Vec<Box<dyn Dialect>> = vec![Box::new(forms::FormReader)];
        dialects.extend(ECOSYSTEMS.iter().filter_map(|system| system.dialect).map(|start| start()));
        Self { dialects, ..Self::default() }
    }

    /// Whether one of the last lines said that a runner now waits for files to change.
    pub fn is_watching(&self) -> bool {
        self.streams.iter().any(|stream| stream.watching > 0)
    }

    /// Reads the next piece of a stream.
    pub fn feed(&mut self, stream: Stream, mut bytes: &[u8]) {
        let side = stream as usize;
        loop {
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            let partial = &mut self.streams[side].partial;
            partial.extend_from_slice(&piece[..piece.len().min(LINE_LIMIT - partial.len())]);
            let Some(end) = end else { return };
            self.end_line(side);
            bytes = &bytes[end + 1..];
        }
    }

    /// Reads the result files that a command in `dir` has written since it `began`, if it printed no counts.
    pub fn read_results(&mut self, dir: &std::path::Path, began: std::time::SystemTime) {
        self.end_line(0);
        self.end_line(1);
        if self.tally.counts.is_none() {
            for (name, message) in junit::read(dir, began, &mut self.tally) {
                self.failures.open(&name);
                self.failures.push(&message);
            }
        }
    }

    /// Ends the reading.
    pub fn finish(mut self) -> Report {
        self.end_line(0);
        self.end_line(1);
        let mut report = self.tally.into_report();
        self.dialects.iter().for_each(|dialect| dialect.amend(&mut report));
        report.excerpt = excerpt::compose(&report, &self.failures, &self.errors, &self.tail);
        let errors = self.failures.digest().or(self.errors.digest()).unwrap_or_else(|| self.tail.digest());
        report.digest =
            report.failing.iter().fold(errors, |sum, name| sum.wrapping_add(line::fingerprint(name)));
        report
    }

    fn end_line(&mut self, side: usize) {
        let mut raw = std::mem::take(&mut self.streams[side].partial);
        let text = line::clean(&raw);
        if !text.trim().is_empty() {
            self.read(side, text.trim_end());
        }
        raw.clear();
        self.streams[side].partial = raw;
    }

    fn read(&mut self, side: usize, text: &str) {
        let watching = &mut self.streams[side].watching;
        *watching = if line::tells_of_watching(text) { AFTER_ERROR } else { watching.saturating_sub(1) };
        self.dialects.iter_mut().for_each(|dialect| dialect.overhear(text));
        let role = match self.dialects.iter_mut().find_map(|dialect| dialect.read(text, &mut self.tally)) {
            Some(role) => role,
            None if ECOSYSTEMS.iter().any(|system| opens_with_any(text, system.progress)) => {
                LineRole::Progress
            }
            None if ECOSYSTEMS.iter().any(|system| opens_with_any(text, system.noise)) => LineRole::Noise,
            None => LineRole::Plain,
        };
        if matches!(role, LineRole::Noise) {
            return;
        }
        self.tail.push(text, matches!(role, LineRole::Progress));
        let StreamState { block, previous, .. } = &mut self.streams[side];
        *block = match (role, *block) {
            (LineRole::Progress | LineRole::Noise, _) => Continuation::None,
            (LineRole::Failure(held), _) => {
                self.failures.open(text);
                held.iter().take(AFTER_FAILURE.into()).for_each(|text| self.failures.push(text));
                Continuation::Failure(AFTER_FAILURE)
            }
            (_, Continuation::Failure(left @ 1..)) => {
                self.failures.push(text);
                Continuation::Failure(left - 1)
            }
            // A launcher's complaint is the same whatever went wrong, so it must not stand for the errors.
            _ if is_launcher(text) && !text.starts_with('>') => Continuation::None,
            (_, Continuation::Warning) if line::is_source(text) => Continuation::Warning,
            _ if text.starts_with("warning") => Continuation::Warning,
            _ if line::is_error(text) => {
                if !previous.is_empty() {
                    self.errors.push(previous);
                }
                self.errors.push(text);
                Continuation::Error(AFTER_ERROR)
            }
            (_, Continuation::Error(left @ 1..)) => {
                self.errors.push(text);
                Continuation::Error(left - 1)
            }
            _ => {
                text.clone_into(previous);
                *block = Continuation::None;
                return;
            }
        };
        previous.clear();
    }
}

#[cfg(test)]
pub mod tests;
