//! Keeps the lines worth showing, and fits them into the excerpt.

use std::collections::VecDeque;

use super::Report;
use super::line::{fingerprint, is_located, shorten};

/// The excerpt fills at most `ROWS` rows of a terminal that is `COLUMNS` wide. The user sees it after every round.
const ROWS: usize = 12;
const COLUMNS: usize = 80;
/// The most rows for the list of names, for the tail beside errors, and for one of several failures.
const NAME_ROWS: usize = 3;
const TAIL_ROWS: usize = 4;
const FAILURE_ROWS: usize = 5;
const WIDTH: usize = 2 * COLUMNS;
/// Lines kept at either end, and lines that count towards a digest.
const KEPT: usize = 60;
const HASHED: usize = 20_000;
const UNLOADED: &str = "The suite did not load, so some tests did not run.";

/// The first lines of some kind, and a hash of them all.
#[derive(Default)]
pub struct OutputPassage {
    first: Vec<String>,
    /// Where in `first` each failure's account opens.
    openings: Vec<usize>,
    seen: usize,
    sum: u64,
}

impl OutputPassage {
    pub fn open(&mut self, text: &str) {
        if self.first.len() < KEPT {
            self.openings.push(self.first.len());
        }
        self.push(text);
    }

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

    /// The accounts that say more than a name.
    fn accounts(&self) -> Vec<&[String]> {
        let ends = self.openings.iter().skip(1).copied().chain([self.first.len()]);
        let all = self.openings.iter().zip(ends).map(|(&start, end)| &self.first[start..end]);
        all.filter(|lines| lines.len() > 1).collect()
    }
}

/// The last lines, each with whether it only told of progress.
#[derive(Default)]
pub struct OutputTail {
    last: VecDeque<(String, bool)>,
}

impl OutputTail {
    pub fn push(&mut self, text: &str, progress: bool) {
        let oldest = if self.last.len() == KEPT { self.last.pop_front() } else { None };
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

/// Lists the failing tests and the first accounts. Where no runner gave any, it gives the first errors and the tail.
pub fn compose(
    report: &Report,
    failures: &OutputPassage,
    errors: &OutputPassage,
    tail: &OutputTail,
) -> String {
    let mut shown = Vec::from_iter(report.unloaded.then(|| UNLOADED.to_owned()));
    shown.extend(names(report));
    let accounts = failures.accounts();
    if report.unloaded && !accounts.is_empty() {
        // One package may fail its tests while another does not compile.
        let compilers = errors.first.iter().filter(|text| is_located(text)).cloned();
        shown.extend(fit(compilers, TAIL_ROWS));
    }
    for (at, account) in accounts.iter().enumerate() {
        let left = ROWS.saturating_sub(rows(&shown));
        let room = if at + 1 < accounts.len() { left.min(FAILURE_ROWS) } else { left };
        shown.extend(gist(account, &shown, room));
    }
    if !accounts.is_empty() {
        return shown.join("\n");
    }
    let left = ROWS.saturating_sub(rows(&shown));
    let last: Vec<String> = tail.last.iter().map(|(text, _)| shorten(text, WIDTH)).collect();
    if rows(&last) <= left {
        shown.extend(last);
    } else {
        let room = if errors.first.is_empty() { left.saturating_sub(1) } else { TAIL_ROWS.min(left / 2) };
        let mut end = fit(last.into_iter().rev(), room);
        end.push("…".into());
        end.reverse();
        let new = errors.first.iter().filter(|text| !end.contains(text)).cloned();
        shown.extend(fit(new, left.saturating_sub(rows(&end))));
        shown.extend(end);
    }
    shown.join("\n")
}

/// The first names on one line, and how many more there are.
fn names(Report { counts, failing, .. }: &Report) -> Option<String> {
    let mut line = format!("Failing: {}", shorten(failing.first()?, WIDTH));
    let mut listed = 1;
    while let Some(name) = failing.get(listed)
        && line.len() + name.len() + ", , and 9999 more".len() <= NAME_ROWS * COLUMNS
    {
        line.extend([", ", name]);
        listed += 1;
    }
    if listed < failing.len() {
        line += &format!(
            ", and {} more",
            failing.len().max(counts.map_or(0, |all| all.failed as usize)) - listed
        );
    }
    Some(line)
}

/// The heading of an account, its message and its place, in `room` rows. Nothing if it would only repeat what is shown.
fn gist(account: &[String], shown: &[String], room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for text in account.iter().skip(1).filter(|text| !is_quoted_source(text)) {
        let text = format!("  {}", text.trim());
        if !lines.contains(&text) {
            lines.push(text);
        }
    }
    let is_place = |text: &String| is_located(text) || text.starts_with("  at ") || text.starts_with("  ❯ ");
    let says_something = |text: &&String| !is_place(text) || is_located(text);
    if lines.iter().filter(says_something).all(|text| shown.contains(text)) {
        return Vec::new();
    }
    let is_assertion = |text: &String| text.contains("ssert") || text.contains("expect(");
    lines.retain(|text| !(is_assertion(text) && shown.contains(text)));
    // Of a long account the first place is kept, at the cost of the message's end.
    let place = lines.iter().find(|text| is_place(text)).cloned();
    lines.retain(|text| is_located(text) || !is_place(text) || Some(text) == place.as_ref());
    lines.insert(0, unframed(&account[0]).into());
    let mut kept = fit(lines.iter().cloned(), room);
    if let Some(place) = place.filter(|place| kept.len() >= FAILURE_ROWS && !kept.contains(place)) {
        kept = fit(lines.into_iter(), room.saturating_sub(height(&place)));
        kept.push(place);
    }
    if kept.len() > 1 { kept } else { Vec::new() }
}

/// A heading without the rule that is drawn round it.
fn unframed(heading: &str) -> &str {
    let heading = heading.trim();
    if heading.starts_with("__") { heading.trim_matches('_').trim() } else { heading }
}

/// Whether the line quotes the test's source, or points into such a quotation. The message says the same again.
fn is_quoted_source(text: &str) -> bool {
    let text = text.trim();
    text.starts_with("> ")
        || text.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start().starts_with('|')
        || text.trim_start_matches("E ").chars().all(|c| matches!(c, '^' | '~' | '-' | '=' | '─' | ' ' | 'E'))
}

fn height(text: &str) -> usize {
    text.chars().count().div_ceil(COLUMNS).max(1)
}

fn rows(lines: &[String]) -> usize {
    lines.iter().map(|text| height(text)).sum()
}

fn fit(lines: impl Iterator<Item = String>, mut room: usize) -> Vec<String> {
    lines.take_while(|text| room.checked_sub(height(text)).map(|left| room = left).is_some()).collect()
}
