//! Numbers and lengths of time, in digits or in words.

use super::TimeOfDay;
use super::compiler::tables::{NumberWord, Tables};
use super::compiler::token::{class, key};
use super::message::{LexedText, Span};

fn lookup(tables: &Tables, word: &str) -> impl Iterator<Item = NumberWord> {
    let key = key(word);
    tables.values.iter().rev().filter(move |(known, _)| *known == key).map(|(_, value)| *value)
}

/// Whether the word is a number such as "six" or "twenty-five".
pub fn is_number(tables: &Tables, word: &str) -> bool {
    word.split('-').all(|part| lookup(tables, part).any(|value| matches!(value, NumberWord::Count(_))))
}

/// Reads a whole number such as "a dozen", "500k" or "two hundred and fifty thousand".
pub fn count(message: &LexedText, span: &Span) -> u64 {
    amount(message, span).round() as u64
}

/// As [`count`], with its fraction.
pub fn amount(message: &LexedText, span: &Span) -> f64 {
    evaluate(message, span, false)
}

/// Reads a time such as "7am", "6:15" or "midnight". `None` for an hour that no clock shows.
pub fn time_of_day(message: &LexedText, span: &Span) -> Option<TimeOfDay> {
    let first = span.start..span.start + 1;
    let digits = message.slice(&first);
    let (hour, minute) = match digits.split_once([':', '.']) {
        Some((hour, minute)) => (hour.parse().ok()?, minute.parse().ok()?),
        None if message.tokens[span.start].is(class::NUMBER) => {
            (u8::try_from(count(message, &first)).ok()?, 0)
        }
        None => (12, 0),
    };
    if hour > 24 || minute >= 60 {
        return None;
    }
    if !(1..=12).contains(&hour) {
        return Some(TimeOfDay { hour: hour % 24, minute, ambiguous: false });
    }
    let half = [("before_noon", 0), ("after_noon", 12)].into_iter().find(|(list, _)| message.has(list, span));
    let ambiguous = half.is_none() && !digits.starts_with('0');
    Some(TimeOfDay { hour: half.map_or(hour, |(_, offset)| hour % 12 + offset), minute, ambiguous })
}

/// Reads a length of time such as "half an hour", "1h30m" or "an hour and a half".
pub fn seconds(message: &LexedText, span: &Span) -> u64 {
    evaluate(message, span, true).round() as u64
}

fn evaluate(message: &LexedText, span: &Span, timed: bool) -> f64 {
    let mut values = Vec::new();
    for token in &message.tokens[span.clone()] {
        let word = &message.text[token.start..token.end];
        if token.is(class::WORD) {
            // "m" is a minute in a time and a million in a count.
            let fits = |value: &NumberWord| matches!(value, NumberWord::Seconds(_)) == timed;
            let meanings = |part| lookup(message.tables, part);
            values.extend(
                word.split('-').filter_map(|part| meanings(part).find(fits).or(meanings(part).next())),
            );
        } else {
            values.extend(digits(word).map(NumberWord::Count));
        }
    }
    let (mut total, mut current, mut unit) = (0.0, None, 1.0);
    for value in values {
        match value {
            NumberWord::Count(n) => current = Some(current.unwrap_or(0.0) + n),
            NumberWord::Scale(by) if by < 1000.0 => current = Some(current.unwrap_or(1.0) * by),
            NumberWord::Scale(by) => total += current.take().unwrap_or(1.0) * by,
            NumberWord::Seconds(length) => {
                total += current.take().unwrap_or(1.0) * length;
                unit = length;
            }
        }
    }
    // After a unit, "and a half" is of that unit and "1h30" is of the next one down.
    let rest = current.map_or(0.0, |n| if n < 1.0 || unit == 1.0 { n * unit } else { n * unit / 60.0 });
    total + rest
}

/// A comma before three digits groups them; any other is a decimal point.
fn digits(word: &str) -> Option<f64> {
    let grouped = word.split(',').skip(1).all(|group| group.len() == 3);
    word.replace('_', "").replace(',', if grouped { "" } else { "." }).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::super::builtin::TABLES;
    use super::*;

    fn read(text: &str) -> Option<TimeOfDay> {
        // A line that opens with a time would be masked as a log's.
        let text = format!("by {text}");
        let message = LexedText::new(&TABLES, &text, 0..text.len());
        time_of_day(&message, &(1..message.tokens.len()))
    }

    #[test]
    fn times_of_day() {
        for (text, hour, minute, ambiguous) in [
            ("7am", 7, 0, false),
            ("12:30 pm", 12, 30, false),
            ("six in the evening", 18, 0, false),
            ("midnight", 0, 0, false),
            ("noon", 12, 0, false),
            ("06:15", 6, 15, false),
            ("6:15", 6, 15, true),
            ("23:00", 23, 0, false),
        ] {
            assert_eq!(read(text), Some(TimeOfDay { hour, minute, ambiguous }), "{text}");
        }
        assert_eq!(read("31 pm"), None);
    }
}
