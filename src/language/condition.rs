//! Reads a promise for what in it could be checked.

use super::compiler::tables::Slot;
use super::message::{LexedText, Span};

/// The grammar has a `<kind>_subject` and a `<kind>_holds` list for each.
const KINDS: [(&str, Kind); 4] =
    [("tests", Kind::Tests), ("build", Kind::Build), ("lint", Kind::Lint), ("types", Kind::Types)];

/// A kind of check that most projects have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The whole test suite.
    Tests,
    /// The build.
    Build,
    /// The linter.
    Lint,
    /// The type checker.
    Types,
}

/// One of the things that a condition asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// A usual check, with the tool in lower case if the user named one.
    Usual(Kind, Option<String>),
    /// A command in backticks that must succeed.
    Command(String),
    /// A file whose items must all be ticked.
    Checklist(String),
    /// Something that only the agent can judge.
    Other,
}

/// Each part of the promise, with its tokens. `task` settles what "they pass" refers to.
pub fn parts(message: &LexedText, promise: &Span, task: Option<(&LexedText, Span)>) -> Vec<(Span, Part)> {
    if let Some(part) = referred(message, promise, task) {
        return vec![(promise.clone(), part)];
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
            part = subject(message, &span);
        }
        verb_follows = part.is_some() || message.has("ends_in_success", &span);
        // "`make` passes 3 times in a row" is for the agent to judge, but `make` must at least pass.
        let at_least = if part.is_none() { opening_check(message, &span) } else { None };
        parts.push((span.clone(), part.unwrap_or(Part::Other)));
        parts.extend(at_least.map(|check| (span, check)));
    }
    parts.reverse();
    parts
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
    file.map(|file| Part::Checklist(message.code(&file).into())).or_else(|| by_list(message, span, "holds"))
}

fn subject(message: &LexedText, span: &Span) -> Option<Part> {
    by_list(message, span, "subject")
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
    message.is("it_holds", promise)?;
    subject(source, &source.at("task_object", &task, task.start)?.slot(Slot::Task)?)
}

/// The commands in backticks that are said to succeed.
pub fn commands(message: &LexedText, promise: &Span, task: Option<&Span>) -> Vec<Span> {
    let parts = parts(message, promise, task.map(|task| (message, task.clone())));
    let tokens = promise.clone().chain(task.cloned().unwrap_or_default()).map(|at| at..at + 1);
    let span_of = |(_, part): &(Span, Part)| match part {
        Part::Command(line) => tokens.clone().find(|span| message.code(span) == line),
        _ => None,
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
        assert_eq!(about("they pass", "fix the auth tests"), [Other]);
        assert_eq!(about("it's all done", "work through TODO.md"), [Checklist("TODO.md".into())]);
    }
}
