//! `ralphloop parse`.

use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use crate::display::words;
use crate::language::{Grammar, LONGEST_MESSAGE, Situation};
use crate::store::Grammars;

/// Room for the longest message and its escapes.
const LONGEST_LINE: u64 = 2 * LONGEST_MESSAGE as u64;

/// Read messages as JSON lines {"text", "active"}, and write one frame a line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '{\"text\": \"loop until it builds\"}' | ralphloop parse --jsonl")]
pub struct ParseArgs {
    /// The format of both input and output
    #[arg(long, required = true)]
    jsonl: bool,
}

#[derive(Deserialize)]
struct InputLine {
    text: String,
    active: Option<bool>,
}

impl ParseArgs {
    pub fn run(self) -> Result<ExitCode> {
        // It needs no home or project, but takes their grammars where there are any.
        let grammars =
            super::paths().map_or_else(|_| Grammars::from_files(&[]), |paths| Grammars::load(&paths));
        grammars.faults.iter().for_each(|fault| super::warn(fault));
        let all_read = frames(&grammars.grammar, std::io::stdin(), std::io::stdout().lock())?;
        Ok(if all_read { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// A bad line gets a frame too, so that the lines of input and output stay in step.
fn frames(grammar: &Grammar, input: impl Read, output: impl Write) -> Result<bool> {
    let (mut input, mut output, mut all_read) = (BufReader::new(input), BufWriter::new(output), true);
    for number in 1u64.. {
        let mut bytes = Vec::new();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let line = if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(format!("it is over the limit of {}", crate::text::size(LONGEST_LINE)))
        } else if bytes.trim_ascii().is_empty() {
            continue;
        } else {
            serde_json::from_str::<InputLine>(&crate::text::decode(&bytes))
                .map_err(|cause| cause.to_string().replace("line 1 ", ""))
        };
        let frame = match line {
            Ok(line) => {
                let reading = grammar.read(
                    &line.text,
                    if line.active == Some(true) { Situation::Active } else { Situation::Idle },
                );
                reading.error.inspect(|error| super::warn(&format!("line {number}: {error}")));
                words::json(&reading.frame)
            }
            Err(cause) => {
                super::warn(&format!("line {number}: {cause}"));
                all_read = false;
                words::json(&json!({ "intent": "none", "error": cause }))
            }
        };
        writeln!(output, "{frame}")?;
        // A caller may be waiting for this answer before it asks again.
        if input.buffer().is_empty() {
            output.flush()?;
        }
    }
    output.flush()?;
    Ok(all_read)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_line_keeps_the_rest_in_step() {
        let input = "\u{feff}{\"text\": \"stop\", \"active\": true, \"x\": 1}\r\n\n{}\n{\"text\": \"stop\"}";
        let mut output = Vec::new();
        assert!(!frames(&Grammar::builtin(), input.as_bytes(), &mut output).unwrap());
        let lines: Vec<_> = str::from_utf8(&output).unwrap().lines().collect();
        assert_eq!([lines[0], lines[2]], [r#"{"intent":"cancel"}"#, r#"{"intent":"none"}"#]);
        assert!(lines[1].contains("missing field `text`"));
    }
}
