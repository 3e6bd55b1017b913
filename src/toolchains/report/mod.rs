//! Reads a check's output as it comes, in bounded memory: the counts, the failing tests and the first errors.

mod dialects;
mod excerpt;
mod launchers;
mod line;

use serde::{Deserialize, Serialize};

use crate::platform::process::Stream;
use dialects::{Role, Tally};
use excerpt::{Passage, Tail};
use launchers::Idleness;
pub(super) use launchers::is_launcher;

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
pub struct Report {
    /// The runner's own counts, if it is one that we can read and it got as far as running tests.
    pub counts: Option<Counts>,
    /// How many tests surely ran. A file that did not load, or a fixture that failed, is no test.
    pub ran: u32,
    /// A target for tests or the like, for which `make` ran nothing.
    pub idle: Option<String>,
    /// The names of failing tests: sorted, unique, and at most the first 200 in that order.
    pub failing: Vec<String>,
    /// The part to show the agent: at most 1,800 bytes, with no control character but the line feed.
    pub excerpt: String,
    /// A hash of the errors, whatever their order, without timings, addresses, process ids or temporary paths.
    pub digest: u64,
}

/// What the lines that follow belong to, and how many more of them are wanted.
#[derive(Clone, Copy, Default)]
enum Block {
    #[default]
    None,
    Failure(u8),
    Error(u8),
    Warning,
}

/// The streams are cut into lines apart, since their pieces arrive in any order.
#[derive(Default)]
struct Side {
    partial: Vec<u8>,
    block: Block,
    /// The line before an error often names its file.
    previous: String,
}

/// Takes output in pieces of any size and gives a [`Report`].
#[derive(Default)]
pub struct Reader {
    sides: [Side; 2],
    tally: Tally,
    /// What a known runner said about each failing test.
    failures: Passage,
    /// Other lines that look like errors. They rank lower, since passing tests log errors too.
    errors: Passage,
    tail: Tail,
    idleness: Idleness,
}

impl Reader {
    /// Reads the next piece of a stream.
    pub fn feed(&mut self, stream: Stream, mut bytes: &[u8]) {
        let side = stream as usize;
        loop {
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            let partial = &mut self.sides[side].partial;
            partial.extend_from_slice(&piece[..piece.len().min(LINE_LIMIT - partial.len())]);
            let Some(end) = end else { return };
            self.end_line(side);
            bytes = &bytes[end + 1..];
        }
    }

    /// Ends the reading.
    pub fn finish(mut self) -> Report {
        self.end_line(0);
        self.end_line(1);
        let (counts, ran, failing) = self.tally.finish();
        let excerpt = excerpt::compose(counts, &failing, &self.failures, &self.errors, &self.tail);
        let errors = self.failures.digest().or(self.errors.digest()).unwrap_or_else(|| self.tail.digest());
        let digest = failing.iter().fold(errors, |sum, name| sum.wrapping_add(line::fingerprint(name)));
        Report { counts, ran, idle: self.idleness.target().filter(|_| ran == 0), failing, excerpt, digest }
    }

    fn end_line(&mut self, side: usize) {
        let mut raw = std::mem::take(&mut self.sides[side].partial);
        let text = line::clean(&raw);
        if !text.trim().is_empty() {
            self.read(side, text.trim_end());
        }
        raw.clear();
        self.sides[side].partial = raw;
    }

    fn read(&mut self, side: usize, text: &str) {
        self.idleness.read(text);
        let role = self.tally.read(text);
        if matches!(role, Role::Noise) {
            return;
        }
        self.tail.push(text, matches!(role, Role::Progress));
        let Side { block, previous, .. } = &mut self.sides[side];
        *block = match (role, *block) {
            (Role::Progress | Role::Noise, _) => Block::None,
            (Role::Failure(held), _) => {
                self.failures.push(text);
                held.iter().take(AFTER_FAILURE.into()).for_each(|text| self.failures.push(text));
                Block::Failure(AFTER_FAILURE)
            }
            (_, Block::Failure(left @ 1..)) => {
                self.failures.push(text);
                Block::Failure(left - 1)
            }
            // It reads the same whatever went wrong, so it must not stand for the errors.
            _ if is_launcher(text) && !text.starts_with('>') => Block::None,
            (_, Block::Warning) if line::is_source(text) => Block::Warning,
            _ if text.starts_with("warning") => Block::Warning,
            _ if line::is_error(text) => {
                if !previous.is_empty() {
                    self.errors.push(previous);
                }
                self.errors.push(text);
                Block::Error(AFTER_ERROR)
            }
            (_, Block::Error(left @ 1..)) => {
                self.errors.push(text);
                Block::Error(left - 1)
            }
            _ => {
                text.clone_into(previous);
                *block = Block::None;
                return;
            }
        };
        previous.clear();
    }
}

#[cfg(test)]
mod tests;
