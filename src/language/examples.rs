//! Runs the examples and counter-examples that stand beside a grammar's rules.

use super::compiler::schema::{Example, GrammarFile};
use super::{Frame, Grammar, Intent, Mistake, Situation};

/// How many examples the file has, and those that the grammar reads otherwise.
pub fn run(grammar: &Grammar, file: &GrammarFile) -> (usize, Vec<Mistake>) {
    let (mut count, mut mistakes) = (0, Vec::new());
    let mut expect = |line: u64, text: &str, fault: Option<String>| {
        count += 1;
        mistakes.extend(fault.map(|fault| file.mistake(line, format!("{text:?} {fault}"))));
    };
    let shown = |frame: &Frame| format!("reads as {}", serde_json::to_string(frame).unwrap_or_default());
    for rule in &file.rules {
        for example in &rule.examples {
            let (text, wanted) = match &example.value {
                Example::Text(text) => (text, None),
                Example::Frame(slots) => (&slots.text, Some(slots)),
            };
            let reading = grammar.read(text, rule.when);
            let got = match &reading.offer {
                Some(offer) if rule.intent == Intent::None => offer,
                _ => &reading.frame,
            };
            let slots_agree = wanted.is_none_or(|w| {
                (&w.task, &w.promise, &w.verify, &w.epic) == (&got.task, &got.promise, &got.verify, &got.epic)
                    && (w.max_iterations, w.max_seconds, w.max_tokens, w.max_dollars)
                        == (got.max_iterations, got.max_seconds, got.max_tokens, got.max_dollars)
            });
            // A user's own rule may start what the built-in grammar only asks about.
            let fault = if rule.intent == Intent::None && reading.frame.intent == Intent::Start {
                None
            } else if reading.frame.intent != rule.intent || !slots_agree {
                Some(shown(got))
            } else {
                let own =
                    reading.matches.iter().any(|found| found.rule == rule.name.value && found.score > 0);
                (!own).then(|| format!("is not matched by `{}`", rule.name.value))
            };
            expect(example.referenced.line(), text, fault);
        }
        for text in &rule.counter_examples {
            let got = grammar.read(&text.value, rule.when).frame;
            let is_read = got.intent != Intent::None || got.ask && rule.intent == Intent::None;
            expect(text.referenced.line(), &text.value, is_read.then(|| shown(&got)));
        }
    }
    for cue in &file.cues {
        let name = &cue.name.value;
        let situation = if cue.tags == ["ask"] { Situation::Idle } else { Situation::Active };
        let obeyed = cue.examples.iter().map(|text| (text, true));
        for (text, is_obeyed) in obeyed.chain(cue.counter_examples.iter().map(|text| (text, false))) {
            let reading = grammar.read(&text.value, situation);
            let applied = reading.matches.iter().flat_map(|found| &found.cues).any(|(cue, ..)| cue == name);
            let fault = if (reading.frame.intent != Intent::None || reading.frame.ask) != is_obeyed {
                Some(shown(&reading.frame))
            } else {
                (!applied)
                    .then(|| format!("is not {} by `{name}`", if is_obeyed { "helped" } else { "stopped" }))
            };
            expect(text.referenced.line(), &text.value, fault);
        }
    }
    (count, mistakes)
}

#[cfg(test)]
mod tests {
    use crate::language::Grammar;

    #[test]
    fn a_wrong_example_is_reported_with_its_line() {
        let source = "rules:\n  - name: zh\n    intent: start\n    say: 循环直到{promise}\n    examples:\n      - {text: 循环直到测试通过, promise: 测试通过}\n      - nope\n";
        let (count, mistakes) = Grammar::builtin().overlay("g", source).unwrap().check("g", source);
        assert_eq!((count, mistakes.iter().map(|m| m.line).collect::<Vec<_>>()), (2, vec![7]));
    }
}
