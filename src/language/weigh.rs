//! Finds where rules match, and weighs each match by the cues around it.

use std::collections::BTreeMap;

use super::compiler::tables::{CompiledCue, CompiledRule, CueScope, Intent, Situation, Slot};
use super::compiler::token::{class, key};
use super::matcher::{TemplateMatch, WINDOW};
use super::message::{LexedText, Span};
use super::{Weighed, slots};

/// A match is obeyed from this score up.
pub const OBEY: i32 = 1;
/// The agent is asked about a start below `OBEY` from this score up.
pub const ASK: i32 = -2;
/// Only this many sentences with a keyword are matched, from each end of a message.
const SENTENCES: usize = 8;
const MATCHES_IN_A_SENTENCE: usize = 4;
/// A sentence that comes this many times is taken for a line of a log.
const REPEATS: usize = 4;
/// A text in which one rule for a start matches this often is a document.
const FLOOD: usize = 12;

pub struct Candidate<'a> {
    pub rule: &'a CompiledRule,
    pub found: TemplateMatch,
    pub sentence: Span,
    pub score: i32,
    cues: Vec<&'a CompiledCue>,
}

impl<'a> Candidate<'a> {
    /// The match, weighed by every cue that applies to it.
    pub fn new(
        message: &LexedText<'a>,
        rule: &'a CompiledRule,
        found: TemplateMatch,
        sentence: &Span,
    ) -> Self {
        let mut candidate =
            Self { rule, found, sentence: sentence.clone(), score: rule.score, cues: Vec::new() };
        weigh(message, &mut candidate);
        candidate
    }

    pub fn tagged(&self, message: &LexedText, tag: &str) -> bool {
        message.tables.ids(self.rule.tags).contains(&key(tag))
    }

    pub fn explain(&self, message: &LexedText) -> Weighed {
        let text = |range| message.tables.text(range).to_owned();
        Weighed {
            rule: text(self.rule.name),
            span: message.bytes(&self.found.span),
            score: self.score,
            cues: self.cues.iter().map(|cue| (text(cue.name), cue.weight, text(cue.why))).collect(),
        }
    }
}

/// Each sentence that holds a keyword, with the `wanted` rules that it could match. A log's lines are left out.
pub fn with_keywords<'a>(
    message: &LexedText<'a>,
    wanted: impl Fn(&CompiledRule) -> bool,
) -> Vec<(Span, Vec<&'a CompiledRule>)> {
    let tables = message.tables;
    let mut passed = Vec::new();
    for sentence in &message.sentences {
        let tokens = &message.tokens[sentence.clone()];
        let opens = |rule: &&CompiledRule| {
            let keywords = tables.ids(rule.keywords);
            let has = |key| keywords.binary_search(&key).is_ok();
            wanted(rule) && (keywords.is_empty() || tokens.iter().any(|t| has(t.key) || has(t.meant)))
        };
        let rules: Vec<_> = tables.rules.iter().filter(opens).collect();
        if !rules.is_empty() {
            passed.push((sentence.clone(), rules));
        }
    }
    drop_repeats(message, &mut passed);
    passed
}

/// The gate: the sentences that are matched for an intent, with their rules.
pub fn gate<'a>(message: &LexedText<'a>, situation: Situation) -> Vec<(Span, Vec<&'a CompiledRule>)> {
    let mut passed = with_keywords(message, |rule| rule.intent != Intent::None && rule.when <= situation);
    if passed.len() > 2 * SENTENCES {
        passed.drain(SENTENCES..passed.len() - SENTENCES);
    }
    passed
}

/// Sentences that recur with only their numbers changed are the lines of a log.
fn drop_repeats<T>(message: &LexedText, sentences: &mut Vec<(Span, T)>) {
    if sentences.len() < REPEATS {
        return;
    }
    let shape = |span: &Span| -> Vec<u32> {
        let words = message.tokens[span.clone()].iter().filter(|t| t.is(class::WORD) && !t.is(class::NUMBER));
        words.map(|token| token.key).collect()
    };
    let mut seen = BTreeMap::<_, usize>::new();
    sentences.iter().for_each(|(span, _)| *seen.entry(shape(span)).or_default() += 1);
    // Very short sentences are exempt, since a person may well type "Stop. Stop. Stop. Stop."
    let repeated: Vec<_> =
        seen.into_iter().filter(|(words, count)| words.len() > 2 && *count >= REPEATS).collect();
    // The first line may have a prefix, and the last may be cut short.
    sentences.retain(|(span, _)| {
        let own = shape(span);
        let is_part =
            |words: &[u32]| own.ends_with(words) || words.ends_with(&own) || words.starts_with(&own);
        !repeated.iter().any(|(words, _)| is_part(words))
    });
}

/// Every match, in the order of the message.
pub fn candidates<'a>(
    message: &LexedText<'a>,
    gated: &[(Span, Vec<&'a CompiledRule>)],
) -> Vec<Candidate<'a>> {
    let mut all = Vec::new();
    for (sentence, rules) in gated {
        for &rule in rules {
            // The "loop" in "cap the loop at 8 rounds" starts nothing.
            let in_limit = |found: &TemplateMatch| message.tokens[found.span.start].is(class::LIMIT);
            let usable = |found: &TemplateMatch| {
                !(found.span.is_empty() || rule.intent == Intent::Start && in_limit(found))
            };
            let found: Vec<_> =
                message.matches(rule.node, sentence).filter(usable).take(MATCHES_IN_A_SENTENCE).collect();
            // A very long sentence that is full of matches is pasted text, not an order.
            if sentence.len() > WINDOW && found.len() == MATCHES_IN_A_SENTENCE {
                continue;
            }
            all.extend(found.into_iter().map(|found| (rule, found, sentence)));
        }
    }
    let nodes: Vec<_> = all.iter().map(|(rule, ..)| rule.node).collect();
    all.retain(|(rule, ..)| {
        rule.intent != Intent::Start || nodes.iter().filter(|&&node| node == rule.node).count() < FLOOD
    });
    let weighed =
        all.into_iter().map(|(rule, found, sentence)| Candidate::new(message, rule, found, sentence));
    let mut all: Vec<_> = weighed.collect();
    all.sort_by_key(|c| (c.found.span.start, -c.rule.score, -c.score));
    all
}

/// Drops a cancel that is part of a pause: "temporarily halt the loop" contains "halt the loop".
pub fn drop_enclosed(candidates: &mut Vec<Candidate>) {
    let pauses = candidates.iter().filter(|c| c.rule.intent == Intent::Pause && c.score >= OBEY);
    let spans: Vec<_> = pauses.map(|c| c.found.span.clone()).collect();
    candidates.retain(|c| {
        let inner = &c.found.span;
        let encloses = |outer: &Span| {
            (outer.start..=outer.start + 1).contains(&inner.start) && inner.end <= outer.end && inner != outer
        };
        c.rule.intent != Intent::Cancel || !spans.iter().any(encloses)
    });
}

fn weigh<'a>(message: &LexedText<'a>, candidate: &mut Candidate<'a>) {
    let (tables, span, sentence) = (message.tables, &candidate.found.span, &candidate.sentence);
    let promise = candidate.found.slot(Slot::Promise).map(|span| slots::promise_span(message, span));
    let tags = tables.ids(candidate.rule.tags);
    for cue in tables.cues.iter().filter(|cue| tables.ids(cue.tags).iter().any(|tag| tags.contains(tag))) {
        let scope = match cue.scope {
            CueScope::Earlier => Some(0..sentence.start),
            CueScope::Before => Some(sentence.start..span.start),
            CueScope::Preceding => Some(0..span.start),
            CueScope::Trigger => Some(span.clone()),
            CueScope::Task => candidate.found.slot(Slot::Task),
            CueScope::Promise => promise.clone(),
            CueScope::After => Some(span.end..sentence.end),
            CueScope::Later => Some(sentence.end..message.tokens.len()),
            CueScope::Following => Some(span.end..message.tokens.len()),
            CueScope::Sentence => Some(sentence.clone()),
            CueScope::Message => Some(message.all()),
        };
        let Some(scope) = scope else { continue };
        let holds = |node| message.contains(node, &scope);
        let excepted = cue.except.is_some_and(|node| message.contains(node, span));
        if !excepted && cue.has.is_none_or(holds) && !cue.lacks.is_some_and(holds) {
            candidate.score += cue.weight;
            candidate.cues.push(cue);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::builtin::TABLES;
    use super::*;

    fn gated(text: &str) -> usize {
        gate(&LexedText::new(&TABLES, text, 0..text.len()), Situation::Idle).len()
    }

    #[test]
    fn an_ordinary_message_stops_at_the_gate() {
        for text in [
            "fix the failing login test and add a changelog entry",
            "If you have time, can you check why the new job fails (only on CI)? I need it for the release.",
            "Start with the parser: what are the errors, and how many of them are in your code?",
        ] {
            assert_eq!(gated(text), 0, "{text}");
            let message = LexedText::new(&TABLES, text, 0..text.len());
            let caught = with_keywords(&message, |rule| {
                rule.intent == Intent::None && rule.keywords.0 < rule.keywords.1
            });
            let names: Vec<_> =
                caught.iter().flat_map(|(_, rules)| rules).map(|rule| TABLES.text(rule.name)).collect();
            assert_eq!(names, [""; 0], "{text}");
        }
        assert_eq!(gated("Fix it. Loop until it works."), 1);
    }

    #[test]
    fn a_flood_of_triggers_is_capped() {
        assert_eq!(gated(&(0..500).map(|n| format!("loop until x{n}. ")).collect::<String>()), 2 * SENTENCES);
    }

    #[test]
    fn a_line_that_recurs_is_a_log_but_an_order_beside_it_is_read() {
        let log: String = (0..9).map(|n| format!("loop until done, try {n}\n")).collect();
        assert_eq!([gated(&log), gated(&format!("{log}run ralph on this"))], [0, 1]);
    }
}
