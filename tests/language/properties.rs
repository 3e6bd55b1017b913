//! What holds for any message and any grammar file.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use ralphloop::language::{Grammar, Intent, Situation, parse};

/// Random letters would never pass the keyword gate, so messages are made of what the reader looks for.
const PIECES: &str = "ralph|ralph it|start a ralph loop|run ralph on|keep going|until|loop|iterate on|stop when|\
    don't stop|fix|the parser|tests pass|and|then|to|it|max|20|0.2|99999999999999999999|rounds|half an hour|500k tokens|\
    no limit|drain epic|bd-1|stop|pause|make it|change the stop condition to|goal:|check:|/ralph-loop|*agent-loop|\
    --verify|--max-iterations|--completion-promise|—|=|`make`|`|```|\"|'|“|”|(|)|:|,|.|?|-|\n|\r\n|\n\n|\n- |\n1. |\n> |\t|\
    <pasted_content id=\"1\">|</pasted_content id=\"1\">|<promise>|</promise>|<blocked>|</blocked>|<|日本|é|İ|🎉|\u{feff}|\0";
const NOTATION: &str = "go,los,~,~ing,日,a/b,/,(,),[,],{,},<,>,|,*,!,&,^,$,_,...,@,\\,\u{200b},é,<own>,<until>,{task},{promise},\
    {rounds},{time:_},{epic:$},{verify:^},{task:$},@word,@limit,@stop,[go],_*";
/// Lists that the reader itself asks for, and that a user's grammar may extend.
const LISTS: [&str; 12] = [
    "own",
    "until",
    "lead",
    "order",
    "condition",
    "task_label",
    "limit_clause",
    "dangling",
    "promise_end",
    "task_opens",
    "both",
    "amount",
];

fn joined(pieces: &'static str, separator: char, most: usize) -> impl Strategy<Value = String> {
    let piece = (select(pieces.split(separator).collect::<Vec<_>>()), select(&[" ", " ", " ", ""][..]));
    prop::collection::vec(piece, 0..most).prop_map(|all| all.into_iter().flat_map(|(a, b)| [a, b]).collect())
}

fn message() -> impl Strategy<Value = String> {
    prop_oneof![9 => joined(PIECES, '|', 14), 1 => any::<String>()]
}

/// Every way into the reader. Spans must lie in the text, on the edges of characters.
fn read_every_way(grammar: &Grammar, text: &str) {
    for reading in [grammar.read(text, Situation::Paused), grammar.read_start(text)] {
        let matched = reading.matches.iter().map(|found| &found.span);
        for span in reading.spans.iter().map(|(_, span)| span).chain(matched) {
            assert!(text.get(span.clone()).is_some(), "{span:?} is not in {text:?}");
        }
    }
    grammar.condition(text, text);
    grammar.signals(text, "it");
    grammar.count(text);
    grammar.seconds(text);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_message_panics(text in message()) {
        read_every_way(&Grammar::builtin(), &text);
    }

    #[test]
    fn a_task_is_the_users_own_words(text in joined(PIECES, '|', 10)) {
        let text = format!("run ralph on {text}");
        let task = parse(&text, false).task;
        prop_assert!(task.as_ref().is_none_or(|task| !task.is_empty() && text.contains(task)), "{task:?}");
    }

    #[test]
    fn nothing_in_a_fence_or_a_quoted_block_is_obeyed(text in message()) {
        let quoted: String = text.split(['\n', '\r']).map(|line| format!("> {line}\n")).collect();
        for masked in [format!("see\n```\n{}\n```", text.replace('`', "")), quoted] {
            prop_assert_eq!(parse(&masked, true).intent, Intent::None, "{}", masked);
        }
    }

    #[test]
    fn no_template_panics(
        say in joined(NOTATION, ',', 4),
        (list, entry) in (select(&LISTS[..]), joined(NOTATION, ',', 3)),
        text in message(),
    ) {
        let [say, entry] = [say, entry].map(|template| serde_json::to_string(&template).unwrap());
        let rule = format!("lists: {{own: go}}\nrules: [{{name: r, intent: start, score: 30, say: {say}}}]");
        for source in [rule, format!("lists: {{{list}: {entry}}}")] {
            match Grammar::builtin().overlay("g", &source) {
                Ok(grammar) => {
                    for text in ["", "go", "run ralph to go until it is 3, max 2 rounds", &format!("go {text}")] {
                        read_every_way(&grammar, text);
                    }
                }
                Err(mistake) => prop_assert!(mistake.line <= 2 && !mistake.cause.is_empty(), "{mistake}"),
            }
        }
    }

    #[test]
    fn no_damaged_grammar_file_panics(at in any::<prop::sample::Index>(), cut in 0..9usize, added in "[\\PC\n\t]{0,3}") {
        let mut source: Vec<_> = "version: 1\ntypos: [weiter]\nnumbers: {drei: 3}\nlists:\n  bis: [bis, solange bis]\nrules:\n  \
            - name: r\n    intent: start\n    say: weiter <bis> {promise}\n    examples: [{text: weiter bis x, promise: x}]\ncues:\n  \
            - {name: c, why: w, for: [r], in: before, has: nicht, weight: -9, counter_examples: [nicht weiter bis x]}\n"
            .chars()
            .collect();
        let at = at.index(source.len());
        source.splice(at..source.len().min(at + cut), added.chars());
        let source = String::from_iter(source);
        match Grammar::builtin().overlay("g", &source) {
            Ok(grammar) => drop(grammar.check("g", &source)),
            Err(mistake) => prop_assert!(mistake.line >= 1 && !mistake.cause.is_empty(), "{mistake}"),
        }
    }
}

#[test]
fn a_list_may_match_across_sentences() {
    read_every_way(&Grammar::builtin().overlay("g", "lists: {until: ^ ...}").unwrap(), "go . run ralph on ");
}

#[test]
fn a_message_with_no_tokens_is_read() {
    for text in
        ["", " ", "*", "'", "\u{200b}", "/ralph-loop", "/ralph-loop *", "/ralph-loop \"\"", "*agent-loop '"]
    {
        read_every_way(&Grammar::builtin(), text);
        assert_eq!(parse(text, true).intent == Intent::Start, text.contains("-loop"), "{text}");
    }
}
