//! Finds the checks that an order speaks of, however it words that. A demand that no list reads is then not lost unseen.

use super::Kind;
use super::compiler::tables::Slot;
use super::compiler::token::class;
use super::message::{LexedText, Span, near_the_ends};

/// Mentions are looked for in this many sentences, from either end.
const SENTENCES: usize = 32;

/// A check that an order speaks of.
#[derive(Clone, Debug, PartialEq)]
pub enum Mention {
    /// The whole of a usual check.
    Usual(Kind),
    /// The coverage, with a figure.
    Coverage,
    /// The project's CI.
    Ci,
    /// A command of which something is demanded.
    Command(String),
}

const LISTS: [(&str, Mention); 6] = [
    ("mentions_lint", Mention::Usual(Kind::Lint)),
    ("mentions_types", Mention::Usual(Kind::Types)),
    ("mentions_the_build", Mention::Usual(Kind::Build)),
    ("mentions_all_tests", Mention::Usual(Kind::Tests)),
    ("mentions_coverage", Mention::Coverage),
    ("mentions_ci", Mention::Ci),
];

/// Each mention with its clause, but for those that report on a check, excuse it or ask for work on it.
pub fn find(message: &LexedText) -> Vec<(Span, Mention)> {
    let mut found = Vec::new();
    for sentence in near_the_ends(0..message.sentences.len(), SENTENCES).map(|at| &message.sentences[at]) {
        if is_listed_below(message, sentence, "heads_what_is_not_wanted") {
            continue;
        }
        let mut start = sentence.start;
        for end in sentence.clone().filter(|&at| message.tokens[at].is(class::PAUSE)).chain([sentence.end]) {
            let clause = start..end;
            start = end + 1;
            if clause.is_empty() || message.has("is_no_demand", &clause) {
                continue;
            }
            let usual = LISTS.into_iter().filter(|(list, _)| message.has(list, &clause));
            let commands =
                message.find("mentions_a_command", &clause).filter_map(|found| found.slot(Slot::Verify));
            let commands = commands.filter(|command| {
                !message.tokens[command.start].is(class::CODE)
                    || message.has_inside("may_be_run_as_a_check", command)
            });
            let all = usual
                .map(|(_, mention)| mention)
                .chain(commands.map(|command| Mention::Command(message.bare(&command).into())));
            found.extend(all.map(|mention| (clause.clone(), mention)));
        }
    }
    found
}

/// Whether a sentence is an item of a list whose heading has these words.
pub fn is_listed_below(message: &LexedText, sentence: &Span, heading: &str) -> bool {
    let is_item = |sentence: &Span| message.tokens[sentence.start].is(class::BULLET);
    let mut above = message.sentences.iter().rev().filter(|other| other.start < sentence.start);
    is_item(sentence) && above.find(|other| !is_item(other)).is_some_and(|other| message.has(heading, other))
}

#[cfg(test)]
mod tests {
    use crate::language::Grammar;

    fn mentioned(text: &str) -> String {
        Vec::from_iter(Grammar::builtin().mentions_in(text).iter().map(|(_, one)| format!("{one:?}")))
            .join(" ")
    }

    #[test]
    fn a_demand_in_any_words_is_a_mention() {
        for (text, expected) in [
            ("ditto lint", "Usual(Lint)"),
            ("run the linter before you finish and fix whatever it says", "Usual(Lint)"),
            ("Type errors are not acceptable.", "Usual(Types)"),
            ("It doesn't count if tsc complains.", "Usual(Types)"),
            ("It also has to compile.", "Usual(Build)"),
            ("then run the full suite", "Usual(Tests)"),
            ("coverage can't drop below 80%", "Coverage"),
            ("then push and wait for CI to go green", "Ci"),
            ("./scripts/smoke.sh needs to succeed as well", "Command(\"./scripts/smoke.sh\")"),
            ("`./bench.sh` shouldn't go above 200ms", "Command(\"./bench.sh\")"),
        ] {
            assert_eq!(mentioned(text), expected, "{text}");
        }
    }

    #[test]
    fn a_report_an_excuse_or_a_task_is_none() {
        for text in [
            "the build is broken",
            "CI is red since Monday",
            "don't worry about lint",
            "lint doesn't have to be clean",
            "add an eslint rule for this",
            "set up mypy",
            "speed up the build script",
            "build the export",
            "use `pytest -x` to see the first one",
            "`divide` should return 0",
            "Out of scope:\n- lint",
        ] {
            assert_eq!(mentioned(text), "", "{text}");
        }
    }
}
