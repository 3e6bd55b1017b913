//! Puts figures into words, and makes outside text safe for a terminal.

use crate::text::is_unsafe;
pub use crate::text::{line, time, visible};

/// A space at which no line is broken.
const BOUND: &str = "\u{a0}";

/// The rows of one line. A word that is too long is broken.
pub fn wrap(line: &str, columns: usize, hanging: &str) -> Vec<String> {
    let options = textwrap::Options::new(columns)
        .subsequent_indent(hanging)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(line, options).into_iter().map(Into::into).collect()
}

/// Wraps between words only, and never inside backticks, so that a path or a command can be copied.
pub fn fill(text: &str, columns: usize, first: &str, rest: &str) -> String {
    let options =
        textwrap::Options::new(columns).break_words(false).initial_indent(first).subsequent_indent(rest);
    let parts = text.split('`').zip([" ", BOUND].into_iter().cycle());
    let text = parts.map(|(part, space)| part.replace(' ', space)).collect::<Vec<_>>().join("`");
    textwrap::fill(&text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)).replace(BOUND, " ")
}

/// JSON in which nothing is left for a terminal to act on.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string(value).unwrap_or_default();
    match text.contains(is_unsafe) {
        true => text
            .chars()
            .map(|c| if is_unsafe(c) { format!("\\u{:04x}", c as u32) } else { c.into() })
            .collect(),
        false => text,
    }
}

pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn tokens(number: u64) -> String {
    let scaled = |unit: f64, mark| format!("{:.1}{mark}", number as f64 / unit).replace(".0", "");
    let figure = match number {
        ..1000 => number.to_string(),
        1000..999_950 => scaled(1e3, "k"),
        _ => scaled(1e6, "M"),
    };
    format!("{figure} tokens")
}

/// Nothing for no money.
pub fn dollars(amount: f64) -> Option<String> {
    (amount > 0.0).then(|| format!("${amount:.2}"))
}

/// A moment in the user's time zone.
pub fn local(moment: jiff::Timestamp, format: &str) -> String {
    moment.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(format).to_string()
}

/// One bar for each count, and a dot where there is none.
pub fn sparkline(counts: &[Option<u32>]) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let most = u64::from(counts.iter().flatten().copied().max().unwrap_or(0).max(1));
    counts
        .iter()
        .map(|count| count.map_or('·', |count| BARS[(u64::from(count) * 7).div_ceil(most) as usize]))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_left_for_a_terminal_to_act_on() {
        let text = "a\u{1b}[2J\u{9b}\u{202e}\rb\r\n\tc";
        assert_eq!(visible(text), "a\\u{1b}[2J\\u{9b}\\u{202e}\\u{d}b\r\n\tc");
        assert!(!line(text, 80).contains(is_unsafe) && !json(&text).contains(is_unsafe));
        assert_eq!(serde_json::from_str::<String>(&json(&text)).unwrap(), text);
    }

    #[test]
    fn a_line_is_cut_by_columns() {
        assert_eq!([line("日本語のテスト", 8), line("a\n b", 3)], ["日本語…", "a b"]);
    }

    #[test]
    fn a_command_is_not_wrapped() {
        assert_eq!(fill("run `ralphloop cancel` now", 12, "", "  "), "run\n  `ralphloop cancel`\n  now");
    }

    #[test]
    fn figures_are_short() {
        assert_eq!([tokens(500_000), tokens(1_240_000)], ["500k tokens", "1.2M tokens"]);
        assert_eq!(sparkline(&[Some(70), None, Some(1), Some(0)]), "█·▂▁");
    }
}
