//! Finds the conditions that stand apart from an order's "until", such as "Lint must be clean too."

use super::compiler::tables::Slot;
use super::compiler::token::class;
use super::matcher::TemplateMatch;
use super::message::{LexedText, Span, near_the_ends};
use super::{Comparison, Kind, Measure, Part, Target, condition, mentions, provisos, slots};

/// Demands are looked for in this many sentences with one of their words, from either end.
const SENTENCES: usize = 8;

/// Every demand on a check. The rest describe the work, and are left to the agent.
pub fn find(message: &LexedText) -> Vec<(Span, Part)> {
    let mut sentences = message.sentences.clone();
    sentences.retain(|sentence| {
        message.has("demand_word", sentence)
            && !mentions::is_listed_below(message, sentence, "heads_what_is_not_wanted")
    });
    let mut parts = Vec::new();
    for sentence in near_the_ends(0..sentences.len(), SENTENCES).map(|at| &sentences[at]) {
        let found = message.find("demand", sentence).chain(message.find("coverage_demand", sentence));
        for words in found.filter_map(|found| found.slot(Slot::Promise)) {
            let mut words = slots::promise_span(message, words);
            words.end = message.find("demand_ends", &words).next().map_or(words.end, |end| end.span.start);
            for (span, part) in condition::parts(message, &words, None) {
                if is_a_check(message, &span, &part) {
                    parts.push((span, part));
                } else if message.has("about_a_check", &span) {
                    parts.push((span, Part::Other));
                }
            }
        }
        for list in message.find("spares_a_check", sentence).filter_map(|found| found.slot(Slot::Task)) {
            for TemplateMatch { span, .. } in provisos::items(message, "spared", &list) {
                let is_the_tests = message.is("the_rest", &span).is_some();
                let part =
                    if is_the_tests { Some(Part::NoNewFailures) } else { condition::subject(message, &span) };
                parts.extend(part.map(|part| (span, part)));
            }
        }
        for named in message.find("mends_all", sentence).filter_map(|found| found.slot(Slot::Task)) {
            let kind = [("mentions_lint", Kind::Lint), ("mentions_types", Kind::Types)].into_iter();
            let usual = kind
                .filter(|(list, _)| message.has(list, &named))
                .map(|(_, kind)| Part::Usual(kind, None))
                .next();
            parts.extend(condition::subject(message, &named).or(usual).map(|part| (named, part)));
        }
        for list in message.find("echoes_the_condition", sentence).filter_map(|found| found.slot(Slot::Task))
        {
            for TemplateMatch { span, .. } in provisos::items(message, "echoed", &list) {
                let part = condition::subject(message, &span).filter(|part| is_a_check(message, &span, part));
                parts.extend(part.map(|part| (span, part)));
            }
        }
        for found in message.find("streak_demand", sentence) {
            let (times, stated) =
                (condition::streak_length(message, &found), last_until(message, found.span.start));
            let runs = Vec::from_iter(stated.into_iter().filter(|(_, part)| part.is_a_run()));
            match times.filter(|_| !runs.is_empty()) {
                Some(times) => parts
                    .extend(runs.into_iter().map(|(span, part)| (span, Part::InARow(times, Box::new(part))))),
                None => parts.push((slots::trim(message, found.span, "promise_opens"), Part::Other)),
            }
        }
    }
    parts
}

/// "`divide` should return 0" and "`./app 2` must print 4" say what the code is to do, and name nothing to run.
fn is_a_check(message: &LexedText, span: &Span, part: &Part) -> bool {
    let code = || span.clone().filter(|&at| message.tokens[at].is(class::CODE));
    let inside = |list| code().any(|at| message.has_inside(list, &(at..at + 1)));
    match part {
        Part::Other => false,
        Part::NothingFound(_) => inside("lists_findings"),
        Part::Number(Target { measure: Measure::Command(_), comparison, .. }) => {
            *comparison != Comparison::Exactly || inside("prints_a_count")
        }
        Part::Subset(..) => message.has("names_a_test", span),
        _ => part.command().is_none() || inside("looks_like_a_check") || message.has("script_passes", span),
    }
}

/// The parts of the last "until" before a token.
fn last_until(message: &LexedText, end: usize) -> Vec<(Span, Part)> {
    let before = message.sentences.iter().rev().filter(|sentence| sentence.start < end);
    let mut clauses = before.take(SENTENCES).filter_map(|sentence| {
        let found = message.find("until_clause", &(sentence.start..sentence.end.min(end))).last()?;
        let promise = slots::promise_span(message, found.slot(Slot::Promise)?);
        Some(condition::parts(message, &promise, Some((message, sentence.start..found.span.start))))
    });
    clauses.next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use crate::language::{Grammar, Part};

    #[test]
    fn a_demand_that_cannot_be_checked_keeps_its_words() {
        let parts =
            Grammar::builtin().conditions_in("Loop until it builds. Tests must pass on Windows.", None);
        assert_eq!(parts, [("Tests must pass on Windows".to_owned(), Part::Other)]);
    }
}
