//! Finds limits on the loop, and tells them from numbers that belong to the task.

use super::compiler::tables::Slot;
use super::compiler::token::class;
use super::matcher::TemplateMatch;
use super::message::{LexedText, Span, near_the_ends};
use super::{Reading, Restore, quantity};

/// Limits are looked for in this many sentences with a number, and this many tokens of each, from either end.
const SENTENCES: usize = 8;
const TOKENS: usize = 96;

/// For each kind of limit: its list, a list to look for earlier in the sentence, and whether that must match.
const KINDS: [(&str, &str, bool); 3] = [
    ("limit_clause", "limit_opens", true),
    ("limit_inline", "owns_number", false),
    ("limit_trailing", "names_the_work", true),
];

/// Finds the limits and marks their tokens, so that rules and cues can refer to them as `@limit`.
pub fn mark(message: &mut LexedText) -> Vec<TemplateMatch> {
    let mut all: Vec<TemplateMatch> = Vec::new();
    let mut sentences = message.sentences.clone();
    sentences.retain(|sentence| message.has("limit_word", sentence));
    for sentence in near_the_ends(0..sentences.len(), SENTENCES).map(|at| sentences[at].clone()) {
        for at in near_the_ends(sentence.clone(), TOKENS) {
            if message.tokens[at].is(class::LIMIT) {
                continue;
            }
            let before = sentence.start..at;
            let found = KINDS.iter().find_map(|&(list, context, wanted)| {
                let found = message.at(list, &sentence, at)?;
                (message.has(context, &before) == wanted).then_some(found)
            });
            let free =
                |found: &TemplateMatch| !message.has("limit_of_the_code", &(sentence.start..found.span.end));
            let Some(found) = found.filter(free) else { continue };
            message.tokens[found.span.clone()].iter_mut().for_each(|token| token.class |= class::LIMIT);
            all.push(found);
        }
    }
    all
}

/// Puts the numbers that a match holds into the frame.
pub fn apply(message: &LexedText, found: &TemplateMatch, reading: &mut Reading) {
    let frame = &mut reading.frame;
    for (slot, span) in &found.slots {
        let count = || quantity::count(message, span);
        match slot {
            // "0.2 rounds" must not round down to "no limit".
            Slot::Rounds if count() == 0 && message.slice(span).contains('.') => {
                frame.max_iterations = Some(1)
            }
            Slot::Rounds => frame.max_iterations = Some(u32::try_from(count()).unwrap_or(u32::MAX)),
            Slot::Unlimited => frame.max_iterations = frame.max_iterations.or(Some(0)),
            Slot::Time => frame.max_seconds = Some(quantity::seconds(message, span)),
            Slot::Tokens => frame.max_tokens = Some(count()),
            Slot::Dollars => frame.max_dollars = Some(quantity::amount(message, span)),
            Slot::Clock => match quantity::time_of_day(message, span) {
                Some(time) => frame.stop_at = Some(time),
                None => frame.unenforced_limit = Some(message.slice(span).into()),
            },
            Slot::Unenforced => frame.unenforced_limit = Some(message.slice(span).into()),
            Slot::More => frame.more = true,
            Slot::Restore => {
                frame.restore = Some(restore(message, span));
                continue;
            }
            _ => continue,
        }
        let all_limit = message.tokens[found.span.clone()].iter().all(|token| token.is(class::LIMIT));
        let shown = ("limit", message.bytes(if all_limit { &found.span } else { span }));
        if !reading.spans.contains(&shown) {
            reading.spans.push(shown);
        }
    }
}

fn restore(message: &LexedText, span: &Span) -> Restore {
    if message.has("best_round", span) {
        Restore::Best
    } else if message.has("last_restore", span) {
        Restore::Undo
    } else {
        let number = span.clone().find(|&at| message.tokens[at].is(class::NUMBER));
        let round = number.map_or(0, |at| quantity::count(message, &(at..at + 1)));
        Restore::Round(u32::try_from(round).unwrap_or(u32::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::super::builtin::TABLES;
    use super::*;

    fn marked(text: &str) -> Vec<&str> {
        let mut message = LexedText::new(&TABLES, text, 0..text.len());
        mark(&mut message).iter().map(|found| message.slice(&found.span)).collect()
    }

    #[test]
    fn a_number_is_a_limit_only_where_nothing_else_owns_it() {
        assert_eq!(marked("until it loads in 2 seconds, 20 rounds max"), ["20 rounds max"]);
        assert_eq!(marked("until the build takes at most 5 minutes"), [""; 0]);
        assert_eq!(marked("make the client give up after 3 tries"), [""; 0]);
        assert_eq!(marked("run ralph on the docs for an hour"), ["for an hour"]);
        assert_eq!(marked("run ralph to cache the docs for an hour"), [""; 0]);
        assert_eq!(marked("until it builds max 5 iterations"), ["max 5 iterations"]);
    }
}
