//! Numbers and lengths of time, in digits or in words.

use super::compiler::tables::{Tables, Value};
use super::compiler::token::{class, key};
use super::message::{Message, Span};

fn lookup(tables: &Tables, word: &str) -> impl Iterator<Item = Value> {
    let key = key(word);
    tables.values.iter().filter(move |(known, _)| *known == key).map(|(_, value)| *value)
}

/// Whether the word is a number such as "six" or "twenty-five".
pub fn is_number(tables: &Tables, word: &str) -> bool {
    word.split('-').all(|part| lookup(tables, part).any(|value| matches!(value, Value::Count(_))))
}

/// "a dozen", "500k", "two hundred and fifty thousand".
pub fn count(message: &Message, span: &Span) -> u64 {
    evaluate(message, span, false)
}

/// "half an hour", "1h30m", "an hour and a half".
pub fn seconds(message: &Message, span: &Span) -> u64 {
    evaluate(message, span, true)
}

fn evaluate(message: &Message, span: &Span, timed: bool) -> u64 {
    let mut values = Vec::new();
    for token in &message.tokens[span.clone()] {
        let word = &message.text[token.start..token.end];
        if token.is(class::WORD) {
            // "m" is a minute in a time and a million in a count.
            let fits = |value: &Value| matches!(value, Value::Seconds(_)) == timed;
            let meanings = |part| lookup(message.tables, part);
            values.extend(
                word.split('-').filter_map(|part| meanings(part).find(fits).or(meanings(part).next())),
            );
        } else {
            values.extend(digits(word).map(Value::Count));
        }
    }
    let (mut total, mut current, mut unit) = (0.0, None, 1.0);
    for value in values {
        match value {
            Value::Count(n) => current = Some(current.unwrap_or(0.0) + n),
            Value::Scale(by) if by < 1000.0 => current = Some(current.unwrap_or(1.0) * by),
            Value::Scale(by) => total += current.take().unwrap_or(1.0) * by,
            Value::Seconds(length) => {
                total += current.take().unwrap_or(1.0) * length;
                unit = length;
            }
        }
    }
    // After a unit, "and a half" is of that unit and "1h30" is of the next one down.
    let rest = current.map_or(0.0, |n| if n < 1.0 || unit == 1.0 { n * unit } else { n * unit / 60.0 });
    (total + rest).round() as u64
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

    fn read(text: &str, with: fn(&Message, &Span) -> u64) -> u64 {
        let message = Message::new(&TABLES, text, 0..text.len());
        with(&message, &(0..message.tokens.len()))
    }

    #[test]
    fn counts() {
        for (text, value) in [
            ("010", 10),
            ("twenty-five", 25),
            ("half a dozen", 6),
            ("1.5m", 1_500_000),
            ("200,000", 200_000),
            ("two hundred and fifty thousand", 250_000),
            ("half a million", 500_000),
            ("a couple of", 2),
        ] {
            assert_eq!(read(text, count), value, "{text}");
        }
    }

    #[test]
    fn times() {
        for (text, value) in [
            ("half an hour", 1800),
            ("an hour and a half", 5400),
            ("1h30m", 5400),
            ("1h30", 5400),
            ("two and a half hours", 9000),
            ("a quarter of an hour", 900),
            ("1,5 hours", 5400),
            ("90s", 90),
        ] {
            assert_eq!(read(text, seconds), value, "{text}");
        }
    }
}
