//! Reads a promise for what in it could be checked.

use super::compiler::tables::Slot;
use super::compiler::token::class;
use super::matcher::TemplateMatch;
use super::message::{LexedText, Span};
use super::{Comparison, Kind, Measure, Part, Subset, Target, quantity};

/// The grammar has a `<kind>_subject` and a `<kind>_holds` list for each.
const KINDS: [(&str, Kind); 4] =
    [("tests", Kind::Tests), ("build", Kind::Build), ("lint", Kind::Lint), ("types", Kind::Types)];

/// The grammar has a `<kind>_tests` list for each. The first that matches is taken.
const SUBSETS: [(&str, MakeSubset); 5] = [
    ("package", Subset::Package),
    ("path", Subset::Path),
    ("named", Subset::Name),
    ("suite", Subset::Suite),
    ("topic", Subset::Words),
];
type MakeSubset = fn(String) -> Subset;

/// "No more than" holds "more than", so the order matters.
const COMPARISONS: [(&str, Comparison); 4] = [
    ("no_higher", Comparison::AtMost),
    ("no_lower", Comparison::AtLeast),
    ("lower", Comparison::Below),
    ("higher", Comparison::Above),
];

/// Each part of the promise, with its tokens. `task` settles what "they pass" refers to.
pub fn parts(message: &LexedText, promise: &Span, task: Option<(&LexedText, Span)>) -> Vec<(Span, Part)> {
    // What is left out is in the frame, and is no part to be met.
    let left_out = message.find("trailing_exception", promise).next();
    let promise = &(promise.start..left_out.map_or(promise.end, |found| found.span.start));
    if let Some(part) = referred(message, promise, task.clone()) {
        let others = task.map(|(source, task)| also_referred(message, promise, source, &task, &part));
        return [part]
            .into_iter()
            .chain(others.into_iter().flatten())
            .map(|part| (promise.clone(), part))
            .collect();
    }
    if let Some(bounds) = range(message, promise) {
        return bounds.map(|bound| (promise.clone(), Part::Number(bound))).into();
    }
    // Either side of an "or" would meet the condition, so neither side can be required.
    if message.has("either", promise) && holds(message, promise).is_none() {
        return vec![(promise.clone(), Part::Other)];
    }
    let mut parts = Vec::new();
    // In "tests and lint pass", the first borrows its verb from the second.
    let mut verb_follows = false;
    for span in split(message, promise).into_iter().rev() {
        let mut part = holds(message, &span);
        if part.is_none() && verb_follows {
            let noun_follows =
                matches!(parts.last(), Some((_, Part::Subset(Subset::Suite(_) | Subset::Words(_), _))));
            part = subject(message, &span).or_else(|| without_noun(message, &span).filter(|_| noun_follows));
            if let Some((_, Part::InARow(times, _))) = parts.last() {
                part = part.filter(|part| *part != Part::Ci).map(|part| Part::InARow(*times, Box::new(part)));
            }
        }
        verb_follows = part.is_some() || message.has("ends_in_success", &span);
        // "`make` passes on Windows" is for the agent to judge, but `make` must at least pass.
        let at_least = if part.is_none() { opening_check(message, &span) } else { None };
        parts.push((span.clone(), part.unwrap_or(Part::Other)));
        parts.extend(at_least.map(|check| (span, check)));
    }
    parts.reverse();
    for at in 1..parts.len() {
        if parts[at - 1].1.is_a_run() && message.is("also_in_ci", &parts[at].0).is_some() {
            parts[at].1 = Part::Ci;
        }
    }
    parts
}

/// The "unit" of "unit and integration tests".
fn without_noun(message: &LexedText, span: &Span) -> Option<Part> {
    let name = |list| Some(message.slice(&message.is(list, span)?.slot(Slot::Name)?).to_owned());
    let subset = name("suite_alone").map(Subset::Suite).or_else(|| name("topic_alone").map(Subset::Words))?;
    Some(Part::Subset(subset, None))
}

fn opening_check(message: &LexedText, span: &Span) -> Option<Part> {
    let opening = message.at("opens_with_a_check", span, span.start)?;
    holds(message, &opening.span)
}

fn split(message: &LexedText, promise: &Span) -> Vec<Span> {
    if holds(message, promise).is_some() {
        return vec![promise.clone()];
    }
    let (mut spans, mut start) = (Vec::new(), promise.start);
    for joint in message.find("both", promise) {
        spans.push(start..joint.span.start.max(start));
        start = start.max(joint.span.end);
    }
    spans.push(start..promise.end);
    spans.retain(|span| !span.is_empty());
    spans
}

fn holds(message: &LexedText, span: &Span) -> Option<Part> {
    let file = message.is("checklist_holds", span).and_then(|found| found.slot(Slot::File));
    let plain = |list, part| message.is(list, span).map(|_| part);
    file.map(|file| Part::Checklist(message.code(&file).into()))
        .or_else(|| number(message, span))
        .or_else(|| nothing_found(message, span))
        .or_else(|| passes(message, span))
        .or_else(|| plain("no_new_failures", Part::NoNewFailures))
        .or_else(|| plain("ci_holds", Part::Ci))
        .or_else(|| in_a_row(message, span, |check| passes(message, check)))
}

/// The command in a clause of this wording, if its inside matches a list.
fn command_in(message: &LexedText, span: &Span, wording: &str, inside: &str) -> Option<Span> {
    message.is(wording, span)?.slot(Slot::Verify).filter(|command| message.has_inside(inside, command))
}

fn nothing_found(message: &LexedText, span: &Span) -> Option<Part> {
    let said = message.is("nothing_found", span).and_then(|found| found.slot(Slot::Verify));
    let search = said.or_else(|| command_in(message, span, "is_silent", "lists_findings"))?;
    (!message.has_inside("never_silent", &search)).then(|| Part::NothingFound(message.code(&search).into()))
}

/// A check that is said to pass.
fn passes(message: &LexedText, span: &Span) -> Option<Part> {
    // "`grep x` returns 0" may be its exit code or its count, and `git status` succeeds whether or not it is clean.
    let unclear = [("returns_a_number", "searches"), ("is_silent", "only_shows")];
    if unclear.iter().any(|(wording, inside)| command_in(message, span, wording, inside).is_some()) {
        return None;
    }
    by_list(message, span, "holds").or_else(|| {
        let found = message.is("subject_holds", span)?;
        some_tests(message, &found.slot(Slot::Task)?)
    })
}

/// `check` reads the words that come before the count.
fn in_a_row(message: &LexedText, span: &Span, check: impl Fn(&Span) -> Option<Part>) -> Option<Part> {
    let found = message.is("streak", span)?;
    let part = match found.slot(Slot::Task) {
        Some(named) => subject(message, &named),
        None => check(&found.slot(Slot::Promise)?),
    }
    .filter(|part| *part != Part::Ci)?;
    Some(Part::InARow(streak_length(message, &found)?, Box::new(part)))
}

/// "10/10 times" is a streak, and "9 out of 10 times" is none.
pub fn streak_length(message: &LexedText, found: &TemplateMatch) -> Option<u32> {
    let Some(value) = found.slot(Slot::Value) else { return Some(2) };
    let count = |at: usize| quantity::count(message, &(at..at + 1));
    let (passes, runs) = match message.slice(&value).split_once('/') {
        Some((passes, runs)) => (passes.parse().ok()?, runs.parse().ok()?),
        None if message.is("a_share", &value).is_some() => (count(value.start), count(value.end - 1)),
        None => (quantity::count(message, &value), quantity::count(message, &value)),
    };
    u32::try_from(runs).ok().filter(|&times| times > 0 && passes == runs)
}

fn number(message: &LexedText, span: &Span) -> Option<Part> {
    let counts = |command: Span| message.has_inside("prints_a_count", &command);
    let found = message.is("number_holds", span).or_else(|| {
        message.is("returns_a_number", span).filter(|found| found.slot(Slot::Verify).is_some_and(counts))
    })?;
    target(message, &found)
}

/// The two bounds of "`./b` is above 100 but under 200".
fn range(message: &LexedText, span: &Span) -> Option<[Target; 2]> {
    let found = message.is("a_range", span)?;
    let first = number(message, &found.slot(Slot::Promise)?)?;
    let second = target(message, &message.is("bounded", &found.slot(Slot::Task)?)?)?;
    let (Part::Number(first), Part::Number(second)) = (first, second) else { return None };
    let (unit, other_unit) = (first.unit.clone().or(second.unit.clone()), second.unit.or(first.unit.clone()));
    let other =
        Target { comparison: second.comparison, bound: second.bound, unit: other_unit, ..first.clone() };
    Some([Target { unit, ..first }, other])
}

fn target(message: &LexedText, found: &TemplateMatch) -> Option<Part> {
    let command = found.slot(Slot::Verify).map(|command| message.code(&command).into());
    // Nobody who asks for 80% coverage minds 81%.
    let unsaid = if command.is_some() { Comparison::Exactly } else { Comparison::AtLeast };
    let said = COMPARISONS.iter().find(|(list, _)| message.has(list, &found.span));
    let value = found.slot(Slot::Value)?;
    // A dash that stands apart from the number is punctuation.
    let is_negative = message.slice(&value).strip_prefix('-').is_some_and(|rest| !rest.starts_with(' '));
    let words = |slot| found.slot(slot).map(|span| message.slice(&span).to_lowercase());
    Some(Part::Number(Target {
        or_past: command.is_some() && said.is_none() && message.has("arrives", &found.span),
        measure: command.map_or(Measure::Coverage, Measure::Command),
        comparison: said.map_or(unsaid, |&(_, comparison)| comparison),
        bound: quantity::amount(message, &value) * if is_negative { -1.0 } else { 1.0 },
        unit: words(Slot::Name),
        name: words(Slot::Task),
    }))
}

fn some_tests(message: &LexedText, span: &Span) -> Option<Part> {
    if message.is("runner_command", span).is_some() {
        return Some(Part::Runner(arguments(message, span)));
    }
    SUBSETS.iter().find_map(|(kind, make)| {
        let found = message.is(&format!("{kind}_tests"), span)?;
        let name = found.slot(Slot::Name)?;
        let tool = found.slot(Slot::Tool).map(|tool| message.slice(&tool).to_lowercase());
        // In backticks, only its inside tells a path from a name.
        let is_path = *kind == "named"
            && message.tokens[name.start].is(class::CODE)
            && message.has_inside("only_a_path", &name);
        Some(Part::Subset(if is_path { Subset::Path } else { *make }(message.bare(&name).into()), tool))
    })
}

/// The words of a command, parted at spaces outside quotation marks.
fn arguments(message: &LexedText, span: &Span) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for at in span.clone() {
        let text = message.bare(&(at..at + 1));
        match words.last_mut() {
            Some(word) if message.tokens[at - 1].end == message.tokens[at].start => word.push_str(text),
            _ => words.push(text.into()),
        }
    }
    // A script in the project is not on the PATH.
    if let Some(script) = words.first_mut().filter(|word| word.ends_with(".sh") && !word.contains('/')) {
        script.insert_str(0, "./");
    }
    words
}

/// A check that is only named.
pub fn subject(message: &LexedText, span: &Span) -> Option<Part> {
    by_list(message, span, "subject")
        .or_else(|| message.is("ci", span).map(|_| Part::Ci))
        .or_else(|| some_tests(message, span))
}

fn by_list(message: &LexedText, span: &Span, ending: &str) -> Option<Part> {
    let is = |name| message.is(&format!("{name}_{ending}"), span);
    if let Some(command) = is("command").and_then(|found| found.slot(Slot::Verify)) {
        return Some(Part::Command(message.code(&command).into()));
    }
    KINDS.iter().find_map(|&(name, kind)| {
        Some(Part::Usual(kind, is(name)?.slot(Slot::Tool).map(|tool| message.slice(&tool).to_lowercase())))
    })
}

/// Finds the subject in the task when the promise only points to it: "fix the failing tests until they pass".
fn referred(message: &LexedText, promise: &Span, task: Option<(&LexedText, Span)>) -> Option<Part> {
    let (source, task) = task?;
    if let Some(file) = source.find("checklist_task", &task).find_map(|found| found.slot(Slot::File))
        && (promise.is_empty() || message.is("all_done", promise).is_some())
    {
        return Some(Part::Checklist(source.code(&file).into()));
    }
    if source.has("raises_coverage", &task) {
        return target(message, &message.is("it_reaches", promise)?);
    }
    let object = |words: &Span| {
        message.is("it_holds", words)?;
        subject(source, &source.at("task_object", &task, task.start)?.slot(Slot::Task)?)
    };
    let flake = |words: &Span| {
        message.is("it_holds", words)?;
        source.has("mends_a_flake", &task).then_some(Part::Usual(Kind::Tests, None))
    };
    object(promise).or_else(|| in_a_row(message, promise, |words| flake(words).or_else(|| object(words))))
}

/// What the task names after its `first` object: "fix the tests and lint until both pass".
fn also_referred(
    message: &LexedText,
    promise: &Span,
    source: &LexedText,
    task: &Span,
    first: &Part,
) -> Vec<Part> {
    let (mut parts, mut last) = (Vec::new(), source.at("task_object", task, task.start));
    while let Some(found) = last.and_then(|found| source.at("next_object", task, found.span.end)) {
        parts.extend(found.slot(Slot::Task).and_then(|named| subject(source, &named)).map(
            |part| match first {
                Part::InARow(times, _) => Part::InARow(*times, Box::new(part)),
                _ => part,
            },
        ));
        last = Some(found);
    }
    if parts.is_empty() && message.has("says_two", promise) {
        parts.push(Part::Other);
    }
    parts
}

/// The commands in backticks that are said to succeed.
pub fn commands(message: &LexedText, promise: &Span, task: Option<&Span>) -> Vec<Span> {
    let parts = parts(message, promise, task.map(|task| (message, task.clone())));
    let tokens = promise.clone().chain(task.cloned().unwrap_or_default()).map(|at| at..at + 1);
    let span_of = |(_, part): &(Span, Part)| {
        let line = part.command()?;
        tokens.clone().find(|span| message.code(span) == line)
    };
    parts.iter().filter_map(span_of).collect()
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::Part::{self, *};
    use crate::language::Grammar;

    fn about(promise: &str, task: &str) -> Vec<Part> {
        Grammar::builtin().condition(promise, task).into_iter().map(|(_, part)| part).collect()
    }

    #[test]
    fn a_pronoun_takes_the_subject_of_the_task() {
        assert_eq!(about("they pass", "fix the failing tests"), [Usual(Tests, None)]);
        assert_eq!(
            about("they pass", "fix the auth tests"),
            [Subset(super::Subset::Words("auth".into()), None)]
        );
        assert_eq!(about("both pass", "fix the tests and lint"), [Usual(Tests, None), Usual(Lint, None)]);
        assert_eq!(about("both pass", "run `./a` and `./b`"), [Command("./a".into()), Command("./b".into())]);
        assert_eq!(about("everything is green", "fix lint, the build and the tests").len(), 3);
        assert_eq!(about("both pass", "fix the tests and the walrus"), [Usual(Tests, None), Other]);
        assert_eq!(about("it passes", "run `./a` and fix `./b`"), [Command("./a".into())]);
        assert_eq!(about("it's all done", "work through TODO.md"), [Checklist("TODO.md".into())]);
    }
}
