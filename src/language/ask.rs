//! Runs the loose `ask` rules, which find what may be an order in a message that starts nothing by itself.

use super::compiler::tables::{CompiledRule, Intent};
use super::message::{LexedText, REACH, Span};
use super::weigh::{self, Candidate, OBEY};

/// These rules read this many bytes of prose from each end of a message.
pub const EDGE: usize = 64 * 1024;
/// The pieces of a long sentence share this many tokens, so that no phrase falls between two.
const OVERLAP: usize = 32;
/// At most this many matches are weighed. If all of them are vetoed, the agent is not asked.
const WEIGHED: usize = 64;

/// The first match that scores high enough. If none does, the first match, so that `explain` can show why.
pub fn catch<'a>(message: &LexedText<'a>) -> Option<Candidate<'a>> {
    let sentences = weigh::with_keywords(message, |rule| rule.intent == Intent::None);
    let in_sentence = |sentence: &Span, rule: &'a CompiledRule| {
        let found = pieces(sentence.clone()).flat_map(move |piece| message.matches(rule.node, &piece));
        let sentence = sentence.clone();
        found.map(move |found| Candidate::new(message, rule, found, &sentence))
    };
    let candidates = sentences
        .iter()
        .flat_map(|(sentence, rules)| rules.iter().flat_map(|rule| in_sentence(sentence, rule)));
    let mut candidates = candidates.take(WEIGHED);
    let first = candidates.next()?;
    if first.score >= OBEY {
        return Some(first);
    }
    Some(candidates.find(|candidate| candidate.score >= OBEY).unwrap_or(first))
}

/// A sentence in pieces that are short enough to be searched whole.
fn pieces(sentence: Span) -> impl Iterator<Item = Span> {
    let starts = sentence.start..sentence.end.saturating_sub(OVERLAP).max(sentence.start + 1);
    starts.step_by(2 * REACH - OVERLAP).map(move |start| start..sentence.end.min(start + 2 * REACH))
}

#[cfg(test)]
mod tests {
    use crate::language::parse;

    #[test]
    fn an_order_is_found_deep_in_a_long_message_and_a_long_sentence() {
        let order = "wiggle the cable til the light comes on";
        let lines: String = (0..600).map(|n| format!("The page p{n} has a footer of its own.\n")).collect();
        let run_on = "and the page has a footer ".repeat(200);
        for filler in [lines, run_on] {
            assert!(parse(&format!("{filler}{order}, {filler}"), false).ask);
            assert!(!parse(&format!("{filler}{filler}"), false).ask);
        }
    }
}
