//! Runs the examples and counter-examples that stand beside a grammar's rules.

use super::compiler::schema::{Example, File};
use super::{Frame, Grammar, Intent, Mistake, Situation};

/// How many examples the file has, and those that the grammar reads otherwise.
pub fn run(grammar: &Grammar, file: &File) -> (usize, Vec<Mistake>) {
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
            let got = &reading.frame;
            let slots_agree = wanted.is_none_or(|w| {
                (&w.task, &w.promise, &w.verify, &w.epic) == (&got.task, &got.promise, &got.verify, &got.epic)
                    && (w.max_iterations, w.max_seconds, w.max_tokens)
                        == (got.max_iterations, got.max_seconds, got.max_tokens)
            });
            let fault = if got.intent != rule.intent || !slots_agree {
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
            expect(text.referenced.line(), &text.value, (got.intent != Intent::None).then(|| shown(&got)));
        }
    }
    for cue in &file.cues {
        for text in &cue.counter_examples {
            let reading = grammar.read(&text.value, Situation::Active);
            let applied =
                reading.matches.iter().flat_map(|found| &found.cues).any(|(name, ..)| *name == cue.name);
            let fault = match reading.frame.intent {
                Intent::None => (!applied).then(|| format!("is not stopped by `{}`", cue.name)),
                _ => Some(shown(&reading.frame)),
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
    fn the_built_in_examples_hold() {
        let (count, mistakes) = Grammar::builtin().check_builtin();
        let shown: Vec<_> = mistakes.iter().map(ToString::to_string).collect();
        assert!(count > 100 && shown.is_empty(), "{}", shown.join("\n"));
    }

    #[test]
    fn a_wrong_example_is_reported_with_its_line() {
        let source = "rules:\n  - name: zh\n    intent: start\n    say: 循环直到{promise}\n    examples:\n      - {text: 循环直到测试通过, promise: 测试通过}\n      - nope\n";
        let (count, mistakes) = Grammar::builtin().overlay("g", source).unwrap().check("g", source);
        assert_eq!((count, mistakes.iter().map(|m| m.line).collect::<Vec<_>>()), (2, vec![7]));
    }
}
