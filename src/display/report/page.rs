//! One self-contained page on a loop. The markup escapes all text, and the page may run and load nothing.

use std::cell::Cell;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::{self, Point};
use super::{best_round, results, state};
use crate::display::banner;
use crate::display::words::{self, visible};
use crate::rules::{Caveat, Round};
use crate::store::record::Record;
use crate::workspace::FileChange;

const STYLE: &str = include_str!("page.css");
/// The most that is shown of one file's patch, of one round's, and of all on the page. A browser chokes on more.
const FILE_BYTES: usize = 64 << 10;
const ROUND_BYTES: usize = 1 << 20;
const PAGE_BYTES: usize = 8 << 20;
/// The most files that are listed for one round.
const FILES: usize = 200;
/// A patch of up to so many lines is shown unfolded.
const SHORT: usize = 40;

/// What a round changed, or with none the whole loop.
pub type Patches<'a> = &'a dyn Fn(Option<u32>) -> Result<Vec<FileChange>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Header,
    Hunk,
    Added,
    Removed,
    Context,
}

impl LineKind {
    /// The lines of one file's patch.
    pub fn of(patch: &str) -> impl Iterator<Item = (Self, &str)> {
        let mut in_header = true;
        patch.lines().map(move |line| {
            in_header = line.starts_with("diff --git ") || in_header && !line.starts_with("@@");
            let kind = match line.as_bytes().first() {
                _ if in_header => Self::Header,
                Some(b'@') => Self::Hunk,
                Some(b'+') => Self::Added,
                Some(b'-') => Self::Removed,
                _ => Self::Context,
            };
            (kind, line)
        })
    }
}

pub fn of(record: &Record, patches: Patches) -> String {
    let (task, room) = (words::line(banner::task(record), 200), Cell::new(PAGE_BYTES));
    let ending = record.end.as_ref().map_or(state(record), |end| end.ending.name());
    let whole = changes(&patches(None), false, &room);
    // The latest rounds have first claim on the room.
    let section = |round: &Round| {
        let files = patches(Some(round.number));
        let lines =
            files.as_ref().ok().map(|files| files.iter().map(FileChange::lines).map(|(a, b)| a + b).sum());
        (round_section(record, round, changes(&files, true, &room)), lines)
    };
    let mut rounds: Vec<_> = record.progress.rounds.iter().rev().map(section).collect();
    rounds.reverse();
    let (sections, sizes): (Vec<_>, Vec<Option<usize>>) = rounds.into_iter().unzip();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (ending) ": " (task) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.quiet { "Loop " (record.id) " · started " (words::local(record.started_at, "%a %b %d %Y, %H:%M")) }
                    h1 { (task) }
                    p.outcome {
                        span class={ "badge " (ending) } { (ending) }
                        @if let Some(end) = &record.end { " " (with_code(&end.reason)) }
                    }
                    @if record.end.is_some() { @for line in results(record) { p { (with_code(&line)) } } }
                }
                (costs(record))
                (evidence(record))
                (figure(record, &sizes))
                section { h2 { "All changes" } (whole) }
                section #round-0 {
                    h2 { "Rounds" }
                    @if sections.is_empty() { p.quiet { "No round has ended." } }
                    @for section in sections { (section) }
                }
                section {
                    h2 { "What it was asked" }
                    p.text { (visible(&record.order.prompt[..record.order.prompt.floor_char_boundary(FILE_BYTES)])) }
                    @for said in &record.order.steering { p.text { span.quiet { "Later: " } (visible(said)) } }
                }
            }
        }
    };
    page.into_string()
}

/// Our own sentences put commands between backticks.
fn with_code(text: &str) -> Markup {
    let text = visible(text);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if !is_paired { (text) } @else {
            @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } }
        }
    }
}

fn costs(record: &Record) -> Markup {
    let (spent, changed) = (record.progress.spent, &record.progress.changed);
    let tokens = (spent.tokens > 0).then(|| words::tokens(spent.tokens).replace(" tokens", ""));
    let figures = [
        ("Rounds", Some(spent.rounds.to_string())),
        ("Time", Some(words::time(spent.millis / 1000))),
        ("Tokens", tokens),
        ("Cost", words::dollars(spent.dollars)),
        ("Files changed", changed.as_ref().map(|(count, _)| count.to_string())),
    ];
    html! {
        dl.figures {
            @for (name, figure) in figures {
                div { dt { (name) } @if let Some(figure) = figure { dd { (figure) } } @else { dd.unknown { "not known" } } }
            }
        }
    }
}

fn evidence(record: &Record) -> Markup {
    let progress = &record.progress;
    let remarks = progress.all_caveats().filter(|caveat| matches!(caveat, Caveat::Remark(_)));
    html! {
        section {
            h2 { "What stands behind it" }
            table {
                tr { th { "Part" } th { "Checked by" } th { "Found" } }
                @for evidence in record.evidence() {
                    tr { td { (with_code(&evidence.part)) } td { (evidence.by) } td { (with_code(&evidence.found)) } }
                }
            }
            ul {
                @for change in progress.weakenings() { li.warning { "Weakened: " (with_code(&change.to_string())) } }
                @for name in progress.finding().iter().flat_map(|seen| &seen.left) { li { "Left: " (visible(name)) } }
                @for remark in remarks { li { (with_code(&remark.to_string())) } }
            }
        }
    }
}

/// The number by round, or else the failures, or else how much was changed.
fn figure(record: &Record, sizes: &[Option<usize>]) -> Markup {
    let (rounds, climb) = (&record.progress.rounds, record.order.conditions.climb());
    let at_start = record.order.at_start().filter(|_| record.resumes.is_none());
    let measured = |round: &Round| round.measure.map(|measure| measure.value);
    let counted = |round: &Round| round.failures.map(f64::from);
    let (title, start, values): (_, _, Vec<_>) =
        if climb.is_some() || rounds.iter().any(|round| measured(round).is_some()) {
            let unit = climb.map(|climb| &climb.state.unit).filter(|unit| !unit.is_empty());
            let title = format!(
                "The number by round{}",
                unit.map(|unit| format!(", in {}", visible(unit))).unwrap_or_default()
            );
            let start = climb.map_or(at_start.and_then(measured), |climb| climb.state.start);
            (title, start, rounds.iter().map(measured).collect())
        } else if rounds.iter().chain(at_start).any(|round| round.failures.is_some_and(|count| count > 0)) {
            let is_list = record.progress.finding().is_some_and(|seen| seen.items);
            let title = if is_list { "Open items by round" } else { "Failures by round" };
            (title.into(), at_start.and_then(counted), rounds.iter().map(counted).collect())
        } else {
            (
                "Lines changed by round".into(),
                None,
                sizes.iter().map(|size| size.map(|size| size as f64)).collect(),
            )
        };
    let (best, is_of_sizes) = (best_round(record), title.starts_with("Lines"));
    let point = |round: u32, value, taken_back, what: &str| Point {
        round,
        value,
        taken_back,
        is_best: best == Some(round) && !is_of_sizes,
        label: format!("Round {round}: {}", words::line(what, 200)),
    };
    let first = start.filter(|_| rounds.first().is_none_or(|round| round.number == 1));
    let mut points = Vec::from_iter(first.map(|value| point(0, Some(value), false, &value.to_string())));
    points.extend(
        rounds
            .iter()
            .zip(values)
            .map(|(round, value)| point(round.number, value, round.taken_back, &round.decision)),
    );
    let has = |wanted: fn(&Point) -> bool| points.iter().any(wanted);
    html! {
        section {
            h2 { (title) }
            (plot::draw(&title, &points, !title.starts_with("The number")))
            p.legend {
                @if has(|point| point.is_best) { span { i.best {} "the best" } }
                @if has(|point| point.taken_back && point.value.is_some()) { span { i.undone {} "taken back" } }
                @if has(|point| point.value.is_none()) { span { b.missing { "×" } "no figure" } }
            }
        }
    }
}

fn round_section(record: &Record, round: &Round, changes: Markup) -> Markup {
    let verdict = banner::verdict(record, round).filter(|_| record.order.conditions.climb().is_none());
    html! {
        article.undone[round.taken_back] id={ "round-" (round.number) } {
            h3 {
                "Round " (round.number)
                @if best_round(record) == Some(round.number) { " " span.badge.proven { "best" } }
                " " span.quiet { @if let Some(verdict) = verdict { (verdict) " · " } (with_code(&round.decision)) }
            }
            @if !round.note.trim().is_empty() { blockquote.text { (visible(round.note.trim())) } }
            (changes)
        }
    }
}

/// With `unfold`, a short change is shown at once. `room` is what the page has left for patches.
fn changes(files: &Result<Vec<FileChange>>, unfold: bool, room: &Cell<usize>) -> Markup {
    let files = match files {
        Ok(files) if files.is_empty() => return html! { p.quiet { "No file changed." } },
        Ok(files) => files,
        Err(cause) => {
            return html! { p.quiet { "The changes cannot be shown: " (visible(&format!("{cause:#}"))) "." } };
        }
    };
    let is_short =
        files.iter().map(FileChange::lines).map(|(added, removed)| added + removed).sum::<usize>() <= SHORT;
    let floor = room.get().saturating_sub(ROUND_BYTES);
    let file = |file: &FileChange| {
        let ((added, removed), text) = (file.lines(), String::from_utf8_lossy(&file.patch));
        let shown = &text[..text.floor_char_boundary(FILE_BYTES.min(room.get() - floor))];
        room.set(room.get() - shown.len());
        let safe = visible(shown);
        let is_telling = |(kind, line): &(LineKind, &str)| {
            *kind != LineKind::Header
                || !["diff ", "index ", "--- ", "+++ "].iter().any(|head| line.starts_with(head))
        };
        html! {
            details open[unfold && is_short] {
                summary { code { (visible(&file.path)) } " " span.plus { "+" (added) } " " span.minus { "−" (removed) } }
                pre { code.lines {
                    @for (kind, line) in LineKind::of(&safe).filter(is_telling) {
                        span class=(format!("{kind:?}").to_lowercase()) { (line) "\n" }
                    }
                } }
                @if text.is_empty() { p.quiet { "It is ignored or too large, so it was not kept." } }
                @if shown.len() < text.len() { p.quiet { "Cut here. " code { "ralphloop diff" } " shows it all." } }
            }
        }
    };
    html! {
        @for change in files.iter().take(FILES) { (file(change)) }
        @if files.len() > FILES { p.quiet { "And " (files.len() - FILES) " more files." } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_outside_text_becomes_markup() {
        let bad = || "\"'></title></style><x-bad a=\u{202e}>".to_owned();
        let mut record = Record { id: bad(), ..Record::default() };
        (record.order.task, record.order.prompt, record.order.promise) = (Some(bad()), bad(), bad());
        record.order.steering.push(bad());
        record.progress.rounds.push(Round { number: 1, note: bad(), decision: bad(), ..Round::default() });
        record.progress.caveats = vec![Caveat::Weakened(bad()), Caveat::Remark(format!("`{}`", bad()))];
        record.finish(crate::rules::Ending::Blocked, bad());
        let patch = format!("@@ {0}\n+{0}\n", bad()).into_bytes();
        let page = of(&record, &|_| Ok(vec![FileChange { path: bad(), patch: patch.clone() }]));
        assert!(page.matches("&lt;x-bad").count() > 12 && !page.contains("<x-bad") && !page.contains("\"'>"));
        assert_eq!(page.matches('\u{202e}').count(), 1, "only the id, which is ours, is not spelled out");
    }

    #[test]
    fn huge_changes_give_a_page_that_a_browser_can_open() {
        let mut record = Record::default();
        record.progress.rounds = (1..=12).map(|number| Round { number, ..Round::default() }).collect();
        let file = FileChange { path: "a".into(), patch: [&b"@@\n+"[..], &vec![b'x'; FILE_BYTES]].concat() };
        let page = of(&record, &|_| Ok(vec![file.clone(); 17]));
        assert!(page.len() < PAGE_BYTES + (1 << 20) && page.contains("Cut here"));
    }

    #[test]
    fn a_line_that_looks_like_a_header_is_told_by_its_place() {
        let kinds: Vec<_> = LineKind::of("diff --git a b\n--- a\n@@ -1 +1 @@\n--- x\n+++ y\n z")
            .map(|(kind, _)| kind)
            .collect();
        use LineKind::*;
        assert_eq!(kinds, [Header, Header, Hunk, Removed, Added, Context]);
    }
}
