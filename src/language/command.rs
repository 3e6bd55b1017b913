//! Reads the explicit forms: slash commands and `*agent-loop`.

use super::compiler::tables::{Slot, Tables};
use super::compiler::token::quoted;
use super::matcher::Match;
use super::message::Message;
use super::{Form, Intent, Reading, flags, limits, slots};

/// The reading of a message that opens with a command, ours or not.
pub fn read(tables: &Tables, text: &str) -> Option<Reading> {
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
        // A path has a second slash or a dot; anything else is somebody's command.
        other if other.starts_with('/') && !other[1..].contains(['/', '.']) => {
            return Some(Reading { masked: true, ..Reading::default() });
        }
        _ => return None,
    }
    Some(arguments(tables, text, from, reading))
}

/// Reads `text[from..]` as the arguments of a start: a task, perhaps with a condition, limits and flags.
pub fn arguments(tables: &Tables, text: &str, from: usize, mut reading: Reading) -> Reading {
    let flags = flags::find(text, from);
    let starts = flags.iter().map(|flag| flag.bytes.start).chain([text.len()]);
    let ends = [from].into_iter().chain(flags.iter().map(|flag| flag.bytes.end));
    let pieces: Vec<_> =
        ends.zip(starts).map(|(a, b)| text[a..b].trim()).filter(|piece| !piece.is_empty()).collect();
    let body = pieces.join(" ");
    let in_quotes =
        !body.starts_with('`') && flags::long_quote(&body).or_else(|| quoted("", &body)) == Some(body.len());
    let body = if in_quotes {
        &body[body.ceil_char_boundary(1)..body.floor_char_boundary(body.len() - 1)]
    } else {
        &body
    };

    let mut given = super::Frame::default();
    if let Err(error) = flags.iter().try_for_each(|flag| flag.apply(tables, &mut given)) {
        return Reading { error: Some(error), ..reading };
    }
    let mut sentence = Reading::default();
    let mut message = Message::new(tables, body, 0..body.len());
    if !in_quotes {
        let mut words = message.tokens.iter().map(|token| &body[token.start..token.end]);
        if let Some((word, flag)) = words.find_map(|word| Some((word, flags::nearly(word)?))) {
            let error = format!(
                "{word} is no flag; did you mean {flag}? If it is part of the task, put it in backticks"
            );
            return Reading { error: Some(error), ..reading };
        }
        for found in limits::mark(&mut message) {
            limits::apply(&message, &found, &mut sentence);
        }
    }
    // Quotes keep a task whole, but for a condition that nothing else gives.
    let has_condition = || message.has("until_the_work", &(0..message.tokens.len()));
    if given.promise.is_none() && !message.tokens.is_empty() && (!in_quotes || has_condition()) {
        let whole = Match { span: 0..0, slots: vec![(Slot::Task, 0..message.tokens.len())] };
        slots::fill(&message, &[&whole], &mut sentence);
    } else {
        sentence.frame.task = Some(body.trim().to_owned()).filter(|task| !task.is_empty());
        let mention = message.find("epic_mention", &(0..message.tokens.len())).next();
        sentence.frame.epic =
            mention.and_then(|found| found.slot(Slot::Epic)).map(|id| message.code(&id).into());
    }
    if let Some(offset) = text[from..].find(body).map(|at| from + at) {
        reading.spans.extend(
            sentence.spans.into_iter().map(|(name, span)| (name, offset + span.start..offset + span.end)),
        );
    }
    reading.frame = sentence.frame;
    reading.frame.intent = Intent::Start;
    reading.body = Some(body.to_owned());
    obey_flags(tables, &flags, &mut reading);
    reading
}

/// Flags outrank what the sentence says. One with a bad value is left alone, as part of the task.
pub fn obey_flags(tables: &Tables, flags: &[flags::Flag], reading: &mut Reading) {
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
    fn the_body_is_kept_byte_for_byte() {
        let task = "it's \"#1\" $(id)\n---\n🎉";
        for name in ["/ralph-loop", "/ralphloop:ralph-loop"] {
            let reading = read(&TABLES, &format!("{name} {task} --max-iterations 3")).unwrap();
            assert_eq!((reading.body.as_deref(), reading.frame.max_iterations), (Some(task), Some(3)));
        }
    }

    #[test]
    fn a_bad_flag_starts_nothing() {
        let reading = read(&TABLES, "/ralph-loop fix it --max-iterations").unwrap();
        assert_eq!(
            (reading.frame.intent, reading.error.as_deref()),
            (Intent::None, Some("--max-iterations needs a value"))
        );
    }

    #[test]
    fn a_misspelt_flag_is_named_and_another_tools_flag_is_part_of_the_task() {
        let error = |text| read(&TABLES, &format!("/ralph-loop {text}")).unwrap().error.unwrap_or_default();
        for text in ["x --max-iteration 20", "x --max-iter=20", "--max_itreations 3 x"] {
            assert!(error(text).contains("did you mean --max-iterations?"), "{text}");
        }
        for text in ["add --max-size and --epics", "add `--max-iter`", "\"add --max-iter\""] {
            assert_eq!(error(text), "", "{text}");
        }
    }

    #[test]
    fn a_condition_about_the_work_is_read_inside_quotes() {
        let promise = |text| read(&TABLES, &format!("/ralph-loop {text}")).unwrap().frame.promise;
        assert_eq!(promise("\"fix it until tests pass\"").as_deref(), Some("tests pass"));
        assert_eq!(promise("\"show a spinner until the data arrives\""), None);
    }

    #[test]
    fn a_path_is_no_command() {
        assert!(read(&TABLES, "/src/a.rs is broken").is_none());
        assert_eq!(read(&TABLES, "/goal loop until tests pass").unwrap().frame.intent, Intent::None);
    }
}
