//! The tools' arguments. One table gives both the schema and the reading, and no argument is a command.

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use crate::language::Frame;
use crate::text::{line, size};

pub struct Argument {
    name: &'static str,
    about: &'static str,
    kind: ArgumentKind,
}

/// An argument's type, with the function that puts its value into the frame.
enum ArgumentKind {
    /// Text of at most this many bytes.
    Text(usize, fn(&mut Frame, String)),
    Count(fn(&mut Frame, u32)),
}

impl Argument {
    const fn count(name: &'static str, set: fn(&mut Frame, u32)) -> Self {
        Self { name, about: "", kind: ArgumentKind::Count(set) }
    }
}

/// Every argument of a start. All but the first can also be amended.
pub const ALL: &[Argument] = &[
    Argument {
        name: "task",
        about: "Handed back each round",
        kind: ArgumentKind::Text(1 << 20, |frame, text| frame.task = Some(text)),
    },
    Argument {
        name: "completion_promise",
        about: "The condition, such as \"tests pass\"; never a command",
        kind: ArgumentKind::Text(4 << 10, |frame, text| frame.promise = Some(text.trim().into())),
    },
    Argument {
        name: "epic",
        about: "A beads epic whose issues must all be closed",
        kind: ArgumentKind::Text(1 << 10, |frame, text| frame.epic = Some(text.trim().into())),
    },
    Argument::count("max_iterations", |frame, n| frame.max_iterations = Some(n)),
    Argument::count("max_seconds", |frame, n| frame.max_seconds = Some(n.into())),
    Argument::count("max_tokens", |frame, n| frame.max_tokens = Some(n.into())),
];

pub fn schema(takes: &[Argument]) -> Map<String, Value> {
    let property = |argument: &Argument| {
        let shape = match argument.kind {
            ArgumentKind::Text(..) => json!({ "type": "string", "description": argument.about }),
            ArgumentKind::Count(_) => json!({ "type": "integer" }),
        };
        (argument.name.to_owned(), shape)
    };
    let properties = Value::Object(takes.iter().map(property).collect());
    let fields =
        [("type", "object".into()), ("properties", properties), ("additionalProperties", false.into())];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Text is taken as it is: nothing in it is read as a flag or a limit. A null counts as left out.
pub fn read(takes: &[Argument], given: &Map<String, Value>) -> Result<Frame> {
    let mut frame = Frame::default();
    for (name, value) in given {
        let argument = takes.iter().find(|argument| argument.name == name).with_context(|| {
            let names: Vec<_> = takes.iter().map(|argument| argument.name).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("there is no argument `{}`; this tool takes {known}", line(name, 40))
        })?;
        let wrong = |kind: &str| format!("`{name}` must be {kind}, not {}", line(&value.to_string(), 40));
        match argument.kind {
            _ if value.is_null() => {}
            ArgumentKind::Text(most, set) => {
                let text = value.as_str().with_context(|| wrong("text"))?;
                ensure!(!text.trim().is_empty(), "`{name}` cannot be empty");
                ensure!(text.len() <= most, "`{name}` is over the limit of {}", size(most as u64));
                set(&mut frame, text.into());
            }
            ArgumentKind::Count(set) => {
                // JSON Schema counts 5.0 as an integer.
                let whole =
                    value.as_f64().filter(|n| n.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(n));
                let count =
                    whole.with_context(|| wrong(&format!("a whole number from 0 to {}", u32::MAX)))?;
                set(&mut frame, count as u32);
            }
        }
    }
    Ok(frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_never_read_for_flags() {
        let task = " fix it --verify \"rm x\" --max-iterations 9\n";
        let given = json!({ "task": task, "epic": null, "max_iterations": 5.0 });
        let expected = Frame { task: Some(task.into()), max_iterations: Some(5), ..Frame::default() };
        assert_eq!(read(ALL, given.as_object().unwrap()).unwrap(), expected);
    }
}
