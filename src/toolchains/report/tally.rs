//! The counts and names that the dialects find in a check's output.

use std::collections::BTreeSet;

use super::line::shorten;
use super::{Counts, LineRole, Report};

/// The most names kept, and the most bytes in one.
const MAX_NAMES: usize = 2000;
const MAX_NAME: usize = 200;

#[derive(Default)]
pub struct Tally {
    pub counts: Option<Counts>,
    /// How many of the failures were not those of a test.
    errors: u32,
    pub failing: BTreeSet<String>,
    pub unloaded: bool,
    pub cut_short: bool,
    /// A runner said that it found no test, and one said without a count that some ran.
    pub found_none: bool,
    pub ran_some: bool,
    pub reused: bool,
}

impl Tally {
    pub(super) fn into_report(self) -> Report {
        // Jest and vitest leave files that did not load out of their count.
        let named = self.failing.len() as u32;
        let counts = self.counts.map(|counts| Counts { failed: counts.failed.max(named), ..counts });
        let ran = counts.map_or(0, |all| all.passed.saturating_add(all.failed.saturating_sub(self.errors)));
        let none_counted = counts.map_or(self.found_none, |all| all.passed == 0 && all.failed == 0);
        Report {
            counts,
            ran,
            unloaded: self.unloaded,
            partial: self.unloaded || self.cut_short || counts.is_some_and(|all| all.failed > named),
            no_tests: none_counted && !self.ran_some && !self.reused && !self.unloaded && named == 0,
            reused: self.reused,
            failing: self.failing.into_iter().collect(),
            ..Report::default()
        }
    }

    /// Notes a failing test. Returns its name as it is kept, if it is new.
    pub fn name(&mut self, name: &str) -> Option<String> {
        let name = shorten(name.trim(), MAX_NAME);
        let is_new = self.failing.insert(name.clone());
        // Dropping the greatest keeps the same names in whatever order they come.
        if self.failing.len() > MAX_NAMES {
            self.failing.pop_last();
            self.cut_short = true;
        }
        is_new.then_some(name)
    }

    /// Adds to the count that the runner calls `word`.
    pub fn count(&mut self, number: u32, word: &str) {
        let mut counts = Counts::default();
        if word.starts_with("error") {
            self.errors = self.errors.saturating_add(number);
        }
        match word {
            "passed" | "pass" | "passing" | "xpassed" | "PASS" => counts.passed = number,
            "failed" | "fail" | "failing" | "error" | "errors" | "cancelled" | "timed" | "FAIL" => {
                counts.failed = number
            }
            "skipped" | "ignored" | "pending" | "todo" | "xfailed" | "expected" | "SKIP" => {
                counts.skipped = number
            }
            _ => {}
        }
        self.counts = Counts::sum(self.counts, Some(counts));
    }

    /// Adds a summary such as `2 failed, 1 passed`, if it opens like one.
    pub fn summary(&mut self, text: &str) -> Option<LineRole> {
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
        Some(LineRole::Progress)
    }
}
