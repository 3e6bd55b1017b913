//! Keeps the lines worth showing, and fits them into the excerpt.

use std::collections::VecDeque;

use super::Report;
use super::line::{fingerprint, shorten};

/// The most bytes in an excerpt, in its list of names, in its tail, and in one of its lines.
const LIMIT: usize = 1800;
const NAMES: usize = 600;
const TAIL: usize = 700;
const WIDTH: usize = 240;
/// Lines kept at either end, and lines that count towards a digest.
const KEPT: usize = 60;
const HASHED: usize = 20_000;

/// The first lines of some kind, and a hash of them all.
#[derive(Default)]
pub struct OutputPassage {
    first: Vec<String>,
    seen: usize,
    sum: u64,
}

impl OutputPassage {
    pub fn push(&mut self, text: &str) {
        if self.first.len() < KEPT {
            self.first.push(shorten(text, WIDTH));
        }
        if self.seen < HASHED {
            self.seen += 1;
            // A sum, since tests that run side by side fail in any order.
            self.sum = self.sum.wrapping_add(fingerprint(text));
        }
    }

    pub fn digest(&self) -> Option<u64> {
        (self.seen > 0).then_some(self.sum)
    }
}

/// The last lines, each with whether it only told of progress.
#[derive(Default)]
pub struct OutputTail {
    last: VecDeque<(String, bool)>,
    cut: bool,
}

impl OutputTail {
    pub fn push(&mut self, text: &str, progress: bool) {
        let oldest = if self.last.len() == KEPT { self.last.pop_front() } else { None };
        self.cut |= oldest.is_some();
        // Under a flood this runs for every line, so the oldest line's memory is used again.
        let (mut kept, _) = oldest.unwrap_or_default();
        text.clone_into(&mut kept);
        self.last.push_back((kept, progress));
    }

    pub fn digest(&self) -> u64 {
        let lines = self.last.iter().filter(|(_, progress)| !progress);
        lines.fold(0, |sum, (text, _)| sum.wrapping_add(fingerprint(text)))
    }
}

/// Lists the failing tests and their errors. Where no runner named any, it gives the first errors and the tail.
pub fn compose(
    report: &Report,
    failures: &OutputPassage,
    errors: &OutputPassage,
    tail: &OutputTail,
) -> String {
    let Report { counts, failing, .. } = report;
    let mut shown = Vec::new();
    if !failing.is_empty() {
        let names = fit(failing.iter().map(|name| format!("  {name}")), NAMES);
        let all = failing.len().max(counts.map_or(0, |counts| counts.failed as usize));
        let more = (names.len() < failing.len()).then(|| format!("  and {} more", all - names.len()));
        shown.extend(["Failing:".into()].into_iter().chain(names).chain(more).chain([String::new()]));
    }
    shown.extend(fit(failures.first.iter().cloned(), LIMIT - size(&shown)));
    let last: Vec<String> = tail.last.iter().map(|(text, _)| shorten(text, WIDTH)).collect();
    if failures.first.is_empty() && !tail.cut && size(&shown) + size(&last) <= LIMIT {
        shown.extend(last);
        return shown.join("\n");
    }
    let mut end = Vec::new();
    if failures.first.is_empty() {
        end = fit(last.into_iter().rev(), TAIL);
        end.push("…".into());
        end.reverse();
    }
    let is_new = |text: &&String| !failures.first.iter().chain(&end).any(|other| other.trim() == text.trim());
    let room = LIMIT.saturating_sub(size(&shown) + size(&end));
    shown.extend(fit(errors.first.iter().filter(is_new).cloned(), room));
    shown.extend(end);
    shown.join("\n")
}

fn size(lines: &[String]) -> usize {
    lines.iter().map(|text| text.len() + 1).sum()
}

fn fit(lines: impl Iterator<Item = String>, mut room: usize) -> Vec<String> {
    lines.take_while(|text| room.checked_sub(text.len() + 1).map(|left| room = left).is_some()).collect()
}
