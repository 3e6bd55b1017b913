//! Shows how a message was read.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{Screen, words};
use crate::language::{Form, Intent, Reading, Weighed};
use crate::store::Detection;

/// A message of more rows is shown only where a span begins or ends.
const ROWS: usize = 12;
const RULES: usize = 4;

type Mark = (&'static str, Range<usize>);

/// What the message would do, its spans underlined, the frame, the rules behind it, and then the `notes`.
pub fn of(text: &str, reading: &Reading, detection: Detection, notes: &[&str], screen: Screen) -> String {
    let obeyed = reading.frame.intent != Intent::None;
    let mut rules: Vec<_> = reading.matches.iter().filter(|found| !obeyed || found.score > 0).collect();
    rules.sort_by_key(|found| -found.score);
    rules.truncate(RULES);
    let marks = match rules.first() {
        Some(best) if !obeyed => vec![("not obeyed", best.span.clone())],
        _ => marks(text, &reading.spans),
    };

    let mut prose = vec![String::new()];
    if let Ok(serde_json::Value::Object(slots)) = serde_json::to_value(&reading.frame) {
        prose.extend(slots.iter().map(
            |(name, value)| match value.as_u64().filter(|_| name == "max_seconds") {
                Some(seconds) => format!("max_time: {}", words::time(seconds)),
                None => format!(
                    "{name}: {}",
                    words::line(&value.as_str().map_or(value.to_string(), Into::into), 400)
                ),
            },
        ));
    }
    prose.push(String::new());
    prose.extend(rules.iter().flat_map(|found| weighed(text, found)));
    prose.extend(outcome(reading));
    prose.extend(notes.iter().map(ToString::to_string));

    let mut lines = words::wrap(headline(reading, detection), screen.columns, "");
    lines.push(String::new());
    lines.extend(underlined(text, &marks, screen.columns));
    for line in prose {
        let hanging = if line.starts_with(' ') { "     " } else { "  " };
        lines.extend(words::wrap(&line, screen.columns, hanging));
    }
    lines.join("\n").trim_end().to_owned()
}

fn headline(reading: &Reading, detection: Detection) -> &'static str {
    // "stop ralph" is heard whatever the setting.
    let heard = detection.heeds(reading, true);
    match reading.frame.intent {
        Intent::None if reading.offer.is_some() && detection == Detection::On => {
            "Starts nothing by itself. The agent is asked whether it is an order."
        }
        Intent::None => "Starts nothing.",
        _ if !heard && detection == Detection::Off => {
            "Does nothing here: detection is `off`, so only slash commands start a loop."
        }
        _ if !heard => "Does nothing here: detection is `named`, so a phrase must name ralph.",
        Intent::Start => "Starts a loop.",
        Intent::Cancel => "Cancels the loop.",
        Intent::Status => "Shows the loop's status.",
        Intent::Pause => "Pauses the loop.",
        Intent::Resume => "Resumes the loop.",
        Intent::Amend => "Changes the loop.",
    }
}

fn weighed(text: &str, found: &Weighed) -> Vec<String> {
    let verdict = match found.score {
        1.. => "matched",
        _ if found.cues.iter().any(|(_, weight, _)| *weight <= Weighed::VETO) => "was vetoed",
        _ => "fell short",
    };
    let quoted = words::line(&text[found.span.clone()], 30);
    let cues = found
        .cues
        .iter()
        .map(|(name, weight, why)| format!("  {weight:+} {}", words::line(&format!("{name}: {why}"), 400)));
    let rule = format!("Rule {} {verdict} (score {}): {quoted}", words::line(&found.rule, 60), found.score);
    let own = found.score - found.cues.iter().map(|(_, weight, _)| weight).sum::<i32>();
    [rule, format!("  {own:+} the rule's own score")].into_iter().chain(cues).collect()
}

fn outcome(reading: &Reading) -> Option<String> {
    let said = match &reading.error {
        Some(error) => return Some(format!("Not read: {}", words::line(error, 400))),
        None if matches!(reading.form, Form::Command | Form::AgentLoop) => "A command needs no rule.",
        None if reading.frame.intent != Intent::None => return None,
        None if reading.matches.is_empty() && reading.masked => {
            "No rule matched. Code, quotations, pastes and the client's own commands are not read."
        }
        None if reading.matches.is_empty() => "No rule matched.",
        None if reading.frame.ask => {
            "A start is obeyed from a score of 1. The agent is asked about a lesser one."
        }
        None if reading.matches.iter().any(|found| found.score > 0) => {
            "Nothing is obeyed: the message is a paste that does not open with ralph's name, or too tangled to read."
        }
        None => "A rule is obeyed from a score of 1.",
    };
    Some(said.into())
}

/// The spans in order, with the trigger cut down to its own words.
fn marks(text: &str, spans: &[Mark]) -> Vec<Mark> {
    let (triggers, mut marks): (Vec<_>, Vec<_>) = spans.iter().cloned().partition(|mark| mark.0 == "trigger");
    marks.sort_by_key(|(_, span)| span.start);
    for (name, whole) in triggers {
        let has_words = |piece: &Range<usize>| text[piece.clone()].contains(char::is_alphanumeric);
        let (mut pieces, mut at) = (Vec::new(), whole.start);
        // What follows the promise, or else the last slot, is an aside, unless the trigger has no other words.
        for (slot, span) in marks.iter().filter(|(_, span)| span.start < whole.end && span.end > whole.start)
        {
            pieces.push(at..span.start.max(at));
            at = at.max(span.end);
            if *slot == "promise" {
                break;
            }
        }
        if !pieces.iter().any(has_words) {
            pieces.push(at..whole.end.max(at));
        }
        marks.extend(pieces.into_iter().filter(has_words).map(|piece| (name, piece)));
    }
    marks.sort_by_key(|(_, span)| span.start);
    marks
}

/// The rows of the message, each over its underlines.
fn underlined(text: &str, marks: &[Mark], columns: usize) -> Vec<String> {
    let safe = |text: &str| words::visible(&text.replace('\t', " ").replace("\r\n", "\n"));
    let place = |at: usize| safe(&text[..at]).len();
    let marks: Vec<Mark> =
        marks.iter().map(|(name, span)| (*name, place(span.start)..place(span.end))).collect();
    let text = safe(text);
    let rows = words::wrap(text.trim_end(), columns, "");
    let (mut lines, mut end, mut skipping) = (Vec::new(), 0, false);
    for (number, row) in rows.iter().enumerate() {
        let start = end + text[end..].find(row).unwrap_or(0);
        end = start + row.len();
        let has_edge = |(_, span): &Mark| [span.start, span.end].iter().any(|at| (start..=end).contains(at));
        if rows.len() > ROWS && number > 1 && !marks.iter().any(has_edge) {
            lines.extend((!skipping).then(|| "…".to_owned()));
            skipping = true;
            continue;
        }
        skipping = false;
        lines.push(row.clone());
        for (name, span) in &marks {
            let Some(part) = text.get(span.start.max(start)..span.end.min(end)) else { continue };
            let left = span.start.max(start) + part.len() - part.trim_start().len();
            if !part.trim().is_empty() {
                lines.push(underline(name, text[start..left].width(), part.trim().width(), columns));
            }
        }
    }
    lines
}

/// The name goes after the carets, or else before them, or else over the last of them.
fn underline(name: &str, indent: usize, length: usize, columns: usize) -> String {
    let (carets, label) = ("^".repeat(length), name.len() + 1);
    if indent + length + label <= columns {
        format!("{:indent$}{carets} {name}", "")
    } else if indent >= label {
        format!("{:>indent$}{carets}", format!("{name} "))
    } else {
        format!("{:indent$}{} {name}", "", &carets[..length.saturating_sub(label)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Grammar, Situation};

    fn explained(text: &str, columns: usize) -> String {
        let screen = Screen { columns, chat: false, commands_only: false };
        of(text, &Grammar::builtin().read(text, Situation::Idle), Detection::On, &[], screen)
    }

    #[test]
    fn spans_are_underlined_by_column_and_labels_stay_on_the_screen() {
        let shown = explained("fix 日本\r\nand loop until it is fast, 5 rounds max", 30);
        let rows = [
            "Starts a loop.",
            "",
            "fix 日本",
            "^^^^^^^^ task",
            "and loop until it is fast, 5",
            "    ^^^^^^^^^^ trigger",
            "       promise ^^^^^^^^^^",
            "                     limit ^",
            "rounds max",
            "^^^^^^^^^^ limit",
        ];
        assert!(shown.starts_with(&rows.join("\n")), "{shown}");
    }

    #[test]
    fn words_between_limits_are_no_trigger() {
        let shown = explained("loop until it builds, 5 rounds or an hour", 80);
        assert_eq!([" trigger\n", " limit\n"].map(|label| shown.matches(label).count()), [1, 2], "{shown}");
    }

    #[test]
    fn a_long_message_is_shown_where_it_matters() {
        let shown = explained(&format!("{}run ralph on the logo", "> noise\n".repeat(500)), 80);
        assert!(
            shown.contains("\n\n> noise\n> noise\n…\nrun ralph on the logo\n^^^^^^^^^^^^ trigger\n"),
            "{shown}"
        );
    }

    #[test]
    fn a_veto_is_named_and_told_from_a_weak_match() {
        let shown = explained("why does it loop until tests pass?", 80);
        assert!(shown.contains("was vetoed") && shown.contains("\n  -9 question: "), "{shown}");
        assert!(explained("update the palette until the mood is right", 80).contains("fell short"));
    }
}
