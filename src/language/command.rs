//! Reads the explicit forms: slash commands and `*agent-loop`.

use super::compiler::tables::Tables;
use super::compiler::token::quoted;
use super::message::LexedText;
use super::{Form, Frame, Intent, Reading, Situation, flags, phrase, prompt};

/// The reading of a message that opens with a command, ours or not.
pub fn read(tables: &Tables, text: &str, situation: Situation) -> Option<Reading> {
    let opened = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let name = opened.split(char::is_whitespace).next().filter(|name| name.len() < 80)?;
    let from = text.len() - opened.len() + name.len();
    let mut reading = Reading {
        form: Form::Command,
        spans: vec![("trigger", from - name.len()..from)],
        ..Reading::default()
    };
    match name.to_lowercase().replacen("/ralphloop:", "/", 1).as_str() {
        "/ralph-loop" => {}
        "*agent-loop" => reading.form = Form::AgentLoop,
        "/cancel-ralph" => {
            reading.frame.intent = Intent::Cancel;
            return Some(reading);
        }
        other => {
            let command = other.strip_prefix('/')?;
            // A path has a second slash.
            let is_command = command.starts_with(char::is_alphanumeric) && !command.contains('/');
            return is_command.then(|| another_command(tables, text, command, from, situation));
        }
    }
    Some(arguments(tables, text, from, reading))
}

/// The arguments of another tool's command may start a loop, but never steer one. A looping tool's are not read.
fn another_command(tables: &Tables, text: &str, name: &str, from: usize, situation: Situation) -> Reading {
    let words = LexedText::new(tables, name, 0..name.len());
    if words.has("command_left_alone", &words.all()) {
        return Reading { masked: true, ..Reading::default() };
    }
    let reading = phrase::read(tables, text, from, situation);
    if matches!(reading.frame.intent, Intent::None | Intent::Start) { reading } else { Reading::default() }
}

/// Reads `text[from..]` as the arguments of a start: a task, perhaps with a condition, limits and flags.
pub fn arguments(tables: &Tables, text: &str, from: usize, mut reading: Reading) -> Reading {
    let flags = flags::find(text, from);
    let starts = flags.iter().map(|flag| flag.bytes.start).chain([text.len()]);
    let ends = [from].into_iter().chain(flags.iter().map(|flag| flag.bytes.end));
    let pieces: Vec<_> =
        ends.zip(starts).map(|(a, b)| text[a..b].trim()).filter(|piece| !piece.is_empty()).collect();
    let written = pieces.join(" ");
    let unquoted = unquote(&written);
    let mut body = unquoted.unwrap_or(&written);

    let mut given = Frame::default();
    if let Err(error) = flags.iter().try_for_each(|flag| flag.apply(tables, &mut given)) {
        return Reading { error: Some(error), ..reading };
    }
    reading.prompt_file = flags.iter().find_map(flags::CommandFlag::prompt_file).map(Into::into);
    if reading.prompt_file.is_none()
        && let Some(file) = named_file(body)
    {
        reading.prompt_file = Some(file.into());
        body = "";
    }
    if unquoted.is_none() {
        reading.notes = flags::near_misses(tables, body);
    }
    let sentence = prompt::read(tables, body, unquoted.is_some(), given.promise.is_some());
    if let Some(offset) = text[from..].find(body).map(|at| from + at) {
        reading.spans.extend(
            sentence.spans.into_iter().map(|(name, span)| (name, offset + span.start..offset + span.end)),
        );
    }
    reading.frame = sentence.frame;
    reading.body = Some(body.to_owned());
    obey_flags(tables, &flags, &mut reading);
    reading
}

/// The inside of a text that is one quotation.
fn unquote(text: &str) -> Option<&str> {
    let is_quoted =
        !text.starts_with('`') && flags::long_quote(text).or_else(|| quoted("", text)) == Some(text.len());
    is_quoted.then(|| &text[text.ceil_char_boundary(1)..text.floor_char_boundary(text.len() - 1)])
}

/// The file in a prompt that is only `@FILE`, or what a shell would replace with a file's text.
fn named_file(prompt: &str) -> Option<&str> {
    let prompt = prompt.trim();
    let substituted = || {
        let command = prompt.strip_prefix("$(")?.strip_suffix(')')?.trim();
        command.strip_prefix("cat ").or(command.strip_prefix('<'))
    };
    let name = prompt.strip_prefix('@').or_else(substituted)?.trim();
    unquote(name).or(Some(name).filter(|name| !name.is_empty() && !name.contains(char::is_whitespace)))
}

/// Flags outrank what the sentence says. One with a bad value is left alone, as part of the task.
pub fn obey_flags(tables: &Tables, flags: &[flags::CommandFlag], reading: &mut Reading) {
    for flag in flags {
        if flag.apply(tables, &mut reading.frame).is_ok() {
            reading.explicit_verify |= flag.is_verify();
            reading.spans.push(("flag", flag.bytes.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::builtin::TABLES;
    use super::*;

    #[test]
    fn a_path_is_no_command() {
        assert!(read(&TABLES, "/src/a.rs is broken", Situation::Idle).is_none());
        let reading = read(&TABLES, "/goal loop until tests pass", Situation::Idle).unwrap();
        assert_eq!(reading.frame.intent, Intent::None);
    }

    #[test]
    fn another_commands_arguments_may_start_a_loop_and_steer_none() {
        let intent = |text| read(&TABLES, text, Situation::Active).unwrap().frame.intent;
        assert_eq!(intent("/kit.implement don't stop until tests pass"), Intent::Start);
        for text in
            ["/task cancel", "/loop 5m keep going until tests pass", "/other:ralph-loop loop until it builds"]
        {
            assert_eq!(intent(text), Intent::None, "{text}");
        }
    }
}
