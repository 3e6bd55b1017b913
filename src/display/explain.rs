//! Shows how a message was read.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{Screen, words};
use crate::language::{Form, Intent, Reading};

/// Only so many rows of the message, and so many rules, are shown.
const ROWS: usize = 40;

pub fn of(text: &str, reading: &Reading, screen: Screen) -> String {
    let mut spans = reading.spans.clone();
    if spans.is_empty() {
        spans.extend(reading.matches.iter().take(ROWS).map(|found| ("not obeyed", found.span.clone())));
    }
    spans.sort_by_key(|(_, span)| span.start);
    let mut lines = underlined(text, &spans, screen.columns);
    lines.push(String::new());
    if let Ok(serde_json::Value::Object(slots)) = serde_json::to_value(&reading.frame) {
        for (name, value) in slots {
            lines.push(format!(
                "{name}: {}",
                words::line(&value.as_str().map_or(value.to_string(), Into::into), 400)
            ));
        }
    }
    lines.push(String::new());
    for found in reading.matches.iter().take(ROWS) {
        let verdict = if found.score > 0 { "matched" } else { "was vetoed" };
        lines.push(format!(
            "Rule {} {verdict} (score {}): {}",
            found.rule,
            found.score,
            words::line(&text[found.span.clone()], 60)
        ));
        lines.extend(found.cues.iter().map(|(name, weight, why)| format!("  {weight:+} {name}: {why}")));
    }
    lines.extend(match &reading.error {
        Some(error) => Some(format!("Not read: {error}")),
        None if reading.offer.is_some() => {
            Some("A near miss: nothing starts, and \"ralph it\" is offered.".into())
        }
        None if matches!(reading.form, Form::Command | Form::AgentLoop) => {
            Some("It is a command, so no rule is needed.".into())
        }
        None if reading.frame.intent == Intent::None && reading.matches.is_empty() => {
            Some("No rule matched. Code, quotations and pastes are not read.".into())
        }
        None => None,
    });
    words::visible(lines.join("\n").trim_end())
}

/// The rows of the message that a span touches, each over its underlines; the first rows if there is no span.
fn underlined(text: &str, spans: &[(&str, Range<usize>)], columns: usize) -> Vec<String> {
    let shown = |bytes: Range<usize>| words::visible(&text[bytes]).replace('\t', " ");
    let from = text[..spans.first().map_or(0, |(_, span)| span.start)].rfind('\n').map_or(0, |at| at + 1);
    let from = from
        .max(text.floor_char_boundary(spans.first().map_or(0, |(_, span)| span.start.saturating_sub(400))));
    let part = &text[from..text.floor_char_boundary(from + ROWS * columns)];
    let (mut lines, mut at) = (Vec::new(), from);
    for row in textwrap::wrap(part, columns.max(20)).into_iter().take(ROWS) {
        let start = at + text[at..].find(&*row).unwrap_or(0);
        at = start + row.trim_end_matches('\r').len();
        lines.push(shown(start..at));
        for (name, span) in spans.iter().filter(|(_, span)| span.start < at && span.end > start) {
            let (left, right) = (span.start.max(start), span.end.min(at));
            let [indent, length] = [start..left, left..right].map(|bytes| shown(bytes).width());
            lines.push(format!("{}{} {name}", " ".repeat(indent), "^".repeat(length)));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Grammar, Situation};

    fn explained(text: &str) -> String {
        of(
            text,
            &Grammar::builtin().read(text, Situation::Idle),
            Screen { columns: 80, chat: false, commands_only: false },
        )
    }

    #[test]
    fn spans_are_underlined_by_column() {
        let text = explained("fix 日本 and loop until it is fast");
        assert!(
            text.contains("\n^^^^^^^^ task\n")
                && text.contains(&format!("\n{}^^^^^^^^^^ promise\n", " ".repeat(24))),
            "{text}"
        );
    }

    #[test]
    fn a_veto_is_named() {
        let text = explained("why does it loop until tests pass?");
        assert!(
            text.contains("intent: none") && text.contains("was vetoed") && text.contains("\n  -"),
            "{text}"
        );
    }
}
