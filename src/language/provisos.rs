//! Reads what an order says beside its condition: what must not change, and what does not count.

use super::compiler::tables::{MarkerKind, Slot};
use super::compiler::token::class;
use super::frame::union;
use super::matcher::TemplateMatch;
use super::message::{LexedText, Span, near_the_ends};
use super::{Frame, mentions};

/// Provisos are looked for in this many sentences with one of their words, from either end.
const SENTENCES: usize = 16;

/// What one item of a proviso's list stands for, if anything.
type ReadItem = fn(&LexedText, &TemplateMatch) -> Option<String>;

pub fn fill(message: &LexedText, frame: &mut Frame) {
    let mut sentences = message.sentences.clone();
    sentences.retain(|sentence| message.has("proviso_word", sentence));
    for sentence in near_the_ends(0..sentences.len(), SENTENCES).map(|at| &sentences[at]) {
        let stated = |list| {
            let is_exception = !matches!(list, "protects" | "confines");
            message.find(list, sentence).filter(move |found| {
                !message.has("takes_back_a_proviso", &(sentence.start..found.span.start))
                    && (!is_exception || is_granted(message, sentence, &found.span))
            })
        };
        for list in stated("confines").filter_map(|found| found.slot(Slot::File)) {
            // Unless each is a path in the project, we cannot tell what lies outside them all.
            let within = |found| path(message, &found).filter(|path| !path.starts_with(['/', '~']));
            let paths: Option<Vec<_>> = items(message, "protected", &list).map(within).collect();
            let outside = paths.into_iter().flatten().map(|path| format!("{}{path}", Frame::OUTSIDE));
            frame.protect = union(std::mem::take(&mut frame.protect), outside);
        }
        let kinds: [(_, _, ReadItem, _); 3] = [
            ("protects", "protected", path, &mut frame.protect),
            ("ignores", "ignored", tests, &mut frame.ignore),
            ("skips_sections", "a_section", heading, &mut frame.skip_sections),
        ];
        for (proviso, item, read, all) in kinds {
            for list in stated(proviso).filter_map(|found| found.slot(Slot::File)) {
                *all = union(
                    std::mem::take(all),
                    items(message, item, &list).filter_map(|found| read(message, &found)),
                );
            }
        }
        if message.has("heads_protected", sentence) {
            let below = message.sentences.iter().filter(|line| line.start >= sentence.end);
            let listed = below.take_while(|line| message.tokens[line.start].is(class::BULLET));
            let lists =
                listed.filter_map(|line| message.at("protected_item", line, line.start)?.slot(Slot::File));
            let paths = lists.flat_map(|list| Vec::from_iter(items(message, "protected", &list)));
            frame.protect =
                union(std::mem::take(&mut frame.protect), paths.filter_map(|found| path(message, &found)));
        }
        frame.skip_optional |= stated("skips_optional").next().is_some();
    }
}

/// An exception lets a loop be proven with work undone, so it counts only where nothing speaks against it.
fn is_granted(message: &LexedText, sentence: &Span, exception: &Span) -> bool {
    let (before, after) = (sentence.start..exception.start, exception.end..sentence.end);
    let is_a_report = || {
        let is_alone = !message.has("until", &message.all());
        message.has("excepting", exception) && !is_alone && !message.has("states_a_goal", &before)
    };
    !(message.has("bans_an_exception", &before)
        || message.has("puts_it_off", &after)
        || mentions::is_listed_below(message, sentence, "heads_a_ban")
        || is_a_report())
}

/// The matches of `item` that do not overlap.
pub fn items(message: &LexedText, item: &str, list: &Span) -> impl Iterator<Item = TemplateMatch> {
    let mut end = list.start;
    message.find(item, list).filter(move |found| {
        let is_next = found.span.start >= end;
        if is_next {
            end = found.span.end;
        }
        is_next
    })
}

fn path(message: &LexedText, found: &TemplateMatch) -> Option<String> {
    let Some(name) = found.slot(Slot::Name) else { return Some(Frame::THE_TESTS.into()) };
    let is_quoted = message.tokens[name.start].is(class::CODE | class::QUOTE);
    let text = if is_quoted { message.bare(&name) } else { with_stars(message, &name) };
    let text = text.strip_prefix('@').unwrap_or(text);
    if message.at("names_a_folder", &found.span, name.end).is_some() && !text.contains('/') {
        return Some(format!("{text}/"));
    }
    if text.starts_with('.')
        && !text.contains('/')
        && message.at("files_noun", &found.span, name.end).is_some()
    {
        return Some(format!("*{text}"));
    }
    let is_path = text.contains(['/', '.', '*'])
        || ["bare_file_name", "usual_folder"].iter().any(|list| message.has_inside(list, &name));
    (is_path && !text.contains('(') && !text.contains("://")).then(|| text.into())
}

/// The stars of a glob are no tokens. Those round a whole name are emphasis, and stay out.
fn with_stars<'a>(message: &LexedText<'a>, name: &Span) -> &'a str {
    let (mut bytes, words, text) = (message.bytes(name), message.slice(name), message.text);
    if words.starts_with(['/', '.', '_']) {
        bytes.start = text[..bytes.start].trim_end_matches('*').len();
    }
    if words.ends_with(['/', '_']) && !text[..bytes.start].ends_with('*') {
        bytes.end = text.len() - text[bytes.end..].trim_start_matches('*').len();
    }
    &text[bytes]
}

fn tests(message: &LexedText, found: &TemplateMatch) -> Option<String> {
    let Some(name) = found.slot(Slot::Name) else { return Some(Frame::OLD_FAILURES.into()) };
    // "Ignore src/" is not about failures, so a name that stands alone must be a test's.
    let spelling = message.slice(&found.span).to_lowercase();
    let is_test = message.has("failures_noun", &found.span)
        || message.tables.markers(MarkerKind::InTestName).any(|part| spelling.contains(part));
    is_test.then(|| message.bare(&name).into())
}

fn heading(message: &LexedText, found: &TemplateMatch) -> Option<String> {
    Some(message.bare(&found.slot(Slot::Name)?).into())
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
