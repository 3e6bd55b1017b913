//! Reads a prompt that is known to be a loop's: a line, or a document with headings, lists and a promise tag.

use super::compiler::tables::{Slot, Tables};
use super::compiler::token::class;
use super::matcher::TemplateMatch;
use super::message::{LexedText, Span};
use super::{Intent, Part, Reading, ask, condition, demands, limits, provisos, slots};

/// At most this many promise tags are looked at.
const TAGS: usize = 16;
/// A promise tag must close within this many bytes.
const LONGEST_PROMISE: usize = 400;

/// A `quoted` prompt is not searched for limits. With `has_promise`, a flag gave the condition and none is cut out.
pub fn read(tables: &Tables, prompt: &str, quoted: bool, has_promise: bool) -> Reading {
    let mut reading = Reading::default();
    let mut message = LexedText::new(tables, prompt, 0..prompt.len());
    if !quoted {
        limits::mark(&mut message).iter().for_each(|found| limits::apply(&message, found, &mut reading));
    }
    let all = message.all();
    if !has_promise && !all.is_empty() && (!quoted || message.has("until_the_work", &all)) {
        slots::fill(&message, &[&TemplateMatch { span: 0..0, slots: vec![(Slot::Task, all)] }], &mut reading);
    } else {
        reading.frame.task = Some(prompt.trim().to_owned()).filter(|task| !task.is_empty());
        let mention = message.find("epic_mention", &all).next();
        reading.frame.epic =
            mention.and_then(|found| found.slot(Slot::Epic)).map(|id| message.code(&id).into());
    }
    reading.frame.intent = Intent::Start;
    provisos::fill(&message, &mut reading.frame);
    settle_promise(tables, prompt, &mut reading);
    reading
}

/// Makes the prompt's own tag the promise. Without one, drops a promise that is only a scrap of a document.
pub fn settle_promise(tables: &Tables, prompt: &str, reading: &mut Reading) {
    let frame = &mut reading.frame;
    if let Some(tag) = choose(tables, prompt, tags(prompt)) {
        frame.promise = Some(tag.into());
    } else if frame.promise.as_deref().is_some_and(|promise| is_a_scrap(tables, prompt.trim(), promise)) {
        frame.promise = None;
        frame.task = Some(prompt.trim().into());
    } else {
        return;
    }
    // The prompt's conditions are found again when the loop is planned.
    frame.verify = None;
    reading.spans.retain(|(name, _)| !matches!(*name, "promise" | "verify"));
}

/// The promise that a chat message names. A tag inside a paste or a fence is somebody else's.
pub fn promise_in_prose<'a>(message: &LexedText<'a>) -> Option<&'a str> {
    let stands_alone = |(at, _): &(usize, &str)| {
        let token = message.tokens.iter().find(|token| (token.start..token.end).contains(at));
        token.is_some_and(|token| {
            at - token.start <= 1 && !message.text[token.start..token.end].contains('\n')
        })
    };
    choose(message.tables, message.text, tags(message.text).filter(stands_alone))
}

/// Where each promise tag begins, and what it holds.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let inside = |(at, open): (usize, &str)| {
        let rest = &text[at + open.len()..];
        let (inside, _) = rest[..rest.floor_char_boundary(LONGEST_PROMISE)].split_once("</promise>")?;
        Some((at, inside.trim()))
    };
    let is_words =
        |(_, inside): &(usize, &str)| inside.contains(char::is_alphanumeric) && !inside.contains('<');
    text.match_indices("<promise>").take(TAGS).filter_map(inside).filter(is_words)
}

/// Prompts also name tags for giving up, so the first that is not one of those is taken.
fn choose<'a>(
    tables: &Tables,
    text: &'a str,
    tags: impl Iterator<Item = (usize, &'a str)>,
) -> Option<&'a str> {
    let has = |list, words: &str| {
        let words = words.replace('_', " ");
        let message = LexedText::new(tables, &words, 0..words.len());
        message.has(list, &message.all())
    };
    let opening =
        |at: usize| text[text.floor_char_boundary(at.saturating_sub(200))..at].rsplit(['\n', '.']).next();
    let usable = tags.filter(|(_, inside)| !has("tag_for_giving_up", inside));
    let chosen = usable.min_by_key(|(at, _)| opening(*at).is_some_and(|words| has("when_giving_up", words)));
    chosen.map(|(_, inside)| inside)
}

/// Whether a promise is only a stray phrase of a document: not checkable, nor on a line about the loop's end.
fn is_a_scrap(tables: &Tables, prompt: &str, promise: &str) -> bool {
    let words = LexedText::new(tables, promise, 0..promise.len());
    if !prompt.contains('\n') || has_a_check(&condition::parts(&words, &words.all(), None)) {
        return false;
    }
    let last = prompt.lines().count() - 1;
    !prompt.lines().enumerate().filter(|(_, line)| line.contains(promise)).take(TAGS).any(|(number, line)| {
        let line = LexedText::new(tables, line, 0..line.len());
        let frames_it = number == 0 || number == last;
        line.has("states_the_end", &line.all()) || frames_it && line.has("until_in_prose", &line.all())
    })
}

fn has_a_check<T>(parts: &[(T, Part)]) -> bool {
    parts.iter().any(|(_, part)| *part != Part::Other)
}

/// What a prompt's body gives as the conditions for its end, each with its words. Empty unless one is about a check.
///
/// Lists of criteria and demands always count. Clauses count only with a `password`: a promise such as DONE that states nothing.
pub fn conditions(tables: &Tables, prompt: &str, password: Option<&str>) -> Vec<(String, Part)> {
    let message = LexedText::with_edge(tables, prompt, 0..prompt.len(), ask::EDGE);
    let (mut parts, mut in_criteria) = (Vec::new(), false);
    for sentence in &message.sentences {
        let ends = message.has("speaks_of_the_end", sentence)
            || password.is_some_and(|password| message.slice(sentence).contains(password));
        let is_item = message.tokens[sentence.start].is(class::BULLET);
        if in_criteria && is_item && !message.has("gives_the_promise", sentence) {
            let item = slots::trim(&message, sentence.start + 1..sentence.end, "promise_opens");
            parts.extend(condition::parts(&message, &item, None));
            continue;
        }
        let opens_line = sentence.start == 0 || message.tokens[sentence.start - 1].is(class::NEWLINE);
        in_criteria = message.has("criteria_heading", sentence)
            || ends && message.has("leads_to_criteria", sentence)
            || in_criteria && (is_item || !opens_line);
        if password.is_some() {
            parts.extend(clause_parts(&message, sentence, ends));
        }
    }
    parts.retain(|(span, part)| *part != Part::Other || message.is("says_only_done", span).is_none());
    let is_stated = has_a_check(&parts);
    if !is_stated {
        parts.clear();
    }
    if password.is_none() {
        parts.retain(|(_, part)| *part != Part::Other);
    }
    for (span, demand) in demands::find(&message) {
        if parts.iter().all(|(_, part)| *part != demand) {
            parts.push((span, demand));
        }
    }
    let mut parts: Vec<_> =
        parts.into_iter().map(|(span, part)| (message.slice(&span).to_owned(), part)).collect();
    // A demand alone is not all that the password stands for.
    parts.extend(
        password.filter(|_| !is_stated && !parts.is_empty()).map(|words| (words.to_owned(), Part::Other)),
    );
    parts
}

/// The checks after each "until" that is about the work.
pub fn awaited(tables: &Tables, prompt: &str) -> Vec<(String, Part)> {
    let message = LexedText::with_edge(tables, prompt, 0..prompt.len(), ask::EDGE);
    let mut parts = Vec::new();
    for sentence in &message.sentences {
        for until in message.find("until", sentence).take(TAGS) {
            if !message.has("governs", &(sentence.start..until.span.start)) {
                parts.extend(clause_parts(&message, &(until.span.start..sentence.end), false));
            }
        }
    }
    parts.retain(|(_, part)| *part != Part::Other);
    parts.into_iter().map(|(span, part)| (message.slice(&span).to_owned(), part)).collect()
}

/// A sentence that `ends` the loop gives all its conditions. Any other gives an "until" that can be checked.
fn clause_parts(message: &LexedText, sentence: &Span, ends: bool) -> Vec<(Span, Part)> {
    let found = message.find(if ends { "ending_clause" } else { "until_clause" }, sentence).next();
    let Some((found, words)) = found.and_then(|found| Some((found.span.clone(), found.slot(Slot::Promise)?)))
    else {
        return Vec::new();
    };
    let task = sentence.start..found.start;
    let promise = slots::promise_span(message, words);
    let parts = condition::parts(message, &promise, Some((message, task.clone())));
    let is_the_codes = message.has("governs", &task) && !message.has("work", &promise);
    if ends || has_a_check(&parts) && !is_the_codes { parts } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use crate::language::parse;

    #[test]
    fn a_tag_in_a_paste_is_not_the_users() {
        let frame = parse("keep going until tests pass\n```\nExit: <promise>X</promise>\n```", false);
        assert_eq!(frame.promise.as_deref(), Some("tests pass"));
    }
}
