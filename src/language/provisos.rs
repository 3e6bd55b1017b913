//! Reads what an order says beside its condition: what must not change, and what does not count.

use super::Frame;
use super::compiler::tables::Slot;
use super::compiler::token::class;
use super::frame::union;
use super::message::{LexedText, Span, near_the_ends};

/// Provisos are looked for in this many sentences with one of their words, from either end.
const SENTENCES: usize = 16;

pub fn fill(message: &LexedText, frame: &mut Frame) {
    let sentences: Vec<_> =
        message.sentences.iter().filter(|words| message.has("proviso_word", words)).collect();
    for sentence in near_the_ends(0..sentences.len(), SENTENCES).map(|at| sentences[at]) {
        let stated = |list| {
            let meant = |start| !message.has("takes_back_a_proviso", &(sentence.start..start));
            message.find(list, sentence).filter(move |found| meant(found.span.start))
        };
        for things in stated("protects").filter_map(|found| found.slot(Slot::File)) {
            frame.protect =
                union(std::mem::take(&mut frame.protect), each(message, "protected", &things, path));
        }
        for things in stated("ignores").filter_map(|found| found.slot(Slot::File)) {
            frame.ignore =
                union(std::mem::take(&mut frame.ignore), each(message, "ignored", &things, failure));
        }
        frame.skip_optional |= stated("skips_optional").next().is_some();
    }
}

/// What `read` makes of each item of a list. It is given the item's name, if it has one.
fn each(
    message: &LexedText,
    item: &str,
    list: &Span,
    read: fn(&LexedText, Option<Span>) -> Option<String>,
) -> Vec<String> {
    let (mut all, mut end) = (Vec::new(), list.start);
    for found in message.find(item, list) {
        if found.span.start >= end {
            end = found.span.end;
            all.extend(read(message, found.slot(Slot::Name)));
        }
    }
    all
}

fn path(message: &LexedText, name: Option<Span>) -> Option<String> {
    let Some(name) = name else { return Some(Frame::THE_TESTS.into()) };
    let first = message.tokens[name.start];
    let text = if first.is(class::CODE | class::QUOTE) {
        message.bare(&name)
    } else {
        // The stars of a glob are no tokens. Stars on both sides are emphasis.
        let bytes = message.bytes(&name);
        let start = message.text[..bytes.start].trim_end_matches('*').len();
        let end = message.text.len() - message.text[bytes.end..].trim_start_matches('*').len();
        let is_glob =
            |text: &str| text.ends_with(['/', '.', '_']) && (start == bytes.start || end - bytes.end == 1);
        let words = message.slice(&name);
        &message.text[if words.starts_with(['/', '.', '_']) { start } else { bytes.start }
            ..if is_glob(words) { end } else { bytes.end }]
    };
    let text = text.strip_prefix('@').unwrap_or(text);
    if message.at("names_a_folder", &message.all(), name.end).is_some() && !text.contains('/') {
        return Some(format!("{text}/"));
    }
    let is_path = text.contains(['/', '.', '*']) || message.has_inside("bare_file_name", &name);
    (is_path && !text.contains(['(', ' ']) && !text.contains("://")).then(|| text.into())
}

fn failure(message: &LexedText, name: Option<Span>) -> Option<String> {
    Some(name.map_or(Frame::OLD_FAILURES, |name| message.bare(&name)).into())
}

#[cfg(test)]
mod tests {
    use crate::language::parse;

    #[test]
    fn a_flag_adds_to_what_the_words_protect() {
        let frame = parse("/ralph-loop fix it, don't touch api/ --protect '*.lock' --protect api/", false);
        assert_eq!(frame.protect, ["api/", "*.lock"]);
        assert!(!frame.has_limit());
    }
}
