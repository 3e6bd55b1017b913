//! Reads `--flags` out of a message, with no shell involved.

use std::ops::Range;

use super::compiler::tables::Tables;
use super::compiler::token::quoted;
use super::frame::union;
use super::message::LexedText;
use super::{Frame, quantity};

const FLAGS: [&str; 9] = [
    "--max-iterations",
    "--completion-promise",
    "--max-time",
    "--max-tokens",
    "--max-dollars",
    "--verify",
    "--epic",
    "--prompt-file",
    "--protect",
];

/// A flag and its value, which is empty if it has none.
pub struct CommandFlag<'a> {
    name: &'static str,
    value: &'a str,
    pub bytes: Range<usize>,
    /// Whether more words follow a value that had no quotes.
    runs_on: bool,
}

/// The flags in `text[from..]` that stand outside quotes.
pub fn find(text: &str, from: usize) -> Vec<CommandFlag<'_>> {
    let (mut flags, mut at, mut prose) = (Vec::new(), from, false);
    // A quoted prompt may be longer than the tokenizer allows a quotation to be, so it is skipped here.
    if let Some(len) = long_quote(text[at..].trim_start()) {
        at = text.len() - text[at..].trim_start().len() + len;
        prose = true;
    }
    let last = text.rfind("--").max(text.rfind('—')).unwrap_or(0);
    while at <= last
        && let Some(c) = text[at..].chars().next()
    {
        let rest = &text[at..];
        let opens = at == from || text[..at].ends_with(char::is_whitespace);
        if opens && let Some((name, len)) = name(rest) {
            let flag = value(text, name, at..at + len, prose);
            at = flag.bytes.end;
            flags.push(flag);
        } else {
            prose |= !c.is_whitespace();
            at += quoted(&text[..at], rest).unwrap_or(c.len_utf8());
        }
    }
    flags
}

/// The length of a double-quoted text that is followed by a flag or by nothing.
pub fn long_quote(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('"')?;
    let end = inner.match_indices('"').map(|(at, _)| at + 2).find(|&end| !text[..end - 1].ends_with('\\'))?;
    let after = text[end..].trim_start();
    (after.is_empty() || name(after).is_some()).then_some(end)
}

/// A note on each word of a prompt that was probably meant as one of our flags.
pub fn near_misses(tables: &Tables, prompt: &str) -> Vec<String> {
    let message = LexedText::new(tables, prompt, 0..prompt.len());
    let words = message.tokens.iter().map(|token| &prompt[token.start..token.end]);
    let slips = words.filter_map(|word| Some((word, nearly(word)?)));
    // Other tools' names for a flag count only at the end, where a flag would stand.
    let tail = message.tokens.len().saturating_sub(16)..message.tokens.len();
    let synonyms = FLAGS.into_iter().filter_map(|flag| {
        let found = message.find(&format!("means_{}", flag[2..].replace('-', "_")), &tail).next()?;
        Some((message.slice(&found.span).split([' ', '=']).next()?, flag))
    });
    let mut all: Vec<_> = slips.take(4).chain(synonyms).collect();
    all.dedup_by_key(|(word, _)| *word);
    all.iter()
        .map(|(word, flag)| format!("{word} is no flag and stays in the task; did you mean {flag}?"))
        .collect()
}

/// The flag that `word` misspells or cuts short. Never a short one such as `--verify`, which resembles too many real flags.
fn nearly(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase().replace('_', "-");
    FLAGS.into_iter().filter(|flag| flag.len() > 9 && word.starts_with("--")).find(|flag| {
        let slips = if flag.len() > 12 { 2 } else { 1 };
        let is_slip = word.len() < 30 && strsim::damerau_levenshtein(&word, flag) <= slips;
        word != *flag && (is_slip || word.len() >= 10 && flag.starts_with(&word))
    })
}

/// The flag that opens `text`, and its length as written. Editors and phones turn `--` into a dash, so that counts.
fn name(text: &str) -> Option<(&'static str, usize)> {
    let rest = text.strip_prefix("--").or_else(|| text.strip_prefix('—'))?;
    let len = rest.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(rest.len());
    let name =
        FLAGS.into_iter().find(|flag| flag[2..].eq_ignore_ascii_case(&rest[..len].replace('_', "-")))?;
    Some((name, text.len() - rest.len() + len))
}

fn value<'a>(
    text: &'a str,
    flag: &'static str,
    written: Range<usize>,
    prose_before: bool,
) -> CommandFlag<'a> {
    let rest = text[written.end..].trim_start_matches([' ', '\t', '=']);
    let start = text.len() - rest.len();
    let made =
        |value, len, runs_on| CommandFlag { name: flag, value, bytes: written.start..start + len, runs_on };
    if let Some(len) = quoted("", rest) {
        let (open, close) = (rest.ceil_char_boundary(1), rest.floor_char_boundary(len - 1));
        return made(&rest[open..close], len, false);
    }
    let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
    let next_flag = line.char_indices().find(|&(at, _)| name(&line[at..]).is_some());
    let words = line[..next_flag.map_or(line.len(), |(at, _)| at)].trim_end();
    let first = words.split_whitespace().next().unwrap_or_default();
    // Once the task has been given, the words after a promise or a time can only be more of that value.
    let value =
        if prose_before && matches!(flag, "--completion-promise" | "--max-time") { words } else { first };
    made(value, value.len(), value.len() < words.len())
}

impl CommandFlag<'_> {
    pub fn is_verify(&self) -> bool {
        self.name == "--verify"
    }

    pub fn prompt_file(&self) -> Option<&str> {
        (self.name == "--prompt-file").then_some(self.value)
    }

    /// Sets the flag's slot, or says what is wrong with its value.
    pub fn apply(&self, tables: &Tables, frame: &mut Frame) -> Result<(), String> {
        let Self { name, value, .. } = *self;
        if value.trim().is_empty() {
            let example = match name {
                "--max-tokens" => ", such as 500k",
                "--max-time" => ", such as 90m",
                _ => "",
            };
            return Err(format!("{name} needs a value{example}"));
        }
        let wrong = |kind| format!("{name} takes {kind}, not `{}`", crate::text::line(value, 40));
        let text = || Some(value.trim().replace("\\\"", "\""));
        match name {
            "--max-iterations" => {
                let rounds = count(tables, value).and_then(|n| u32::try_from(n).ok());
                frame.max_iterations = Some(rounds.ok_or_else(|| wrong("a whole number (0 for no limit)"))?);
            }
            "--max-tokens" => {
                frame.max_tokens = Some(count(tables, value).ok_or_else(|| wrong("a number such as 500k"))?)
            }
            "--max-time" => {
                frame.max_seconds = Some(seconds(tables, value).ok_or_else(|| wrong("a time such as 90m"))?)
            }
            "--max-dollars" => {
                frame.max_dollars = Some(dollars(value).ok_or_else(|| wrong("an amount such as 20"))?)
            }
            "--prompt-file" => {}
            "--verify" if self.runs_on => return Err("put quotes round the command after --verify".into()),
            "--verify" => frame.verify = text(),
            "--protect" => frame.protect = union(std::mem::take(&mut frame.protect), text()),
            "--epic" => frame.epic = text(),
            _ => frame.promise = text(),
        }
        Ok(())
    }
}

fn whole(tables: &Tables, text: &str, list: &str, read: fn(&LexedText, &Range<usize>) -> u64) -> Option<u64> {
    let message = LexedText::new(tables, text, 0..text.len());
    message.is(list, &message.all()).map(|found| read(&message, &found.span))
}

/// A whole number, in digits or words.
pub fn count(tables: &Tables, text: &str) -> Option<u64> {
    let fraction = text.contains('.') && text.ends_with(|c: char| c.is_ascii_digit());
    if fraction { None } else { whole(tables, text, "amount", quantity::count) }
}

/// An amount of money above 0.
pub fn dollars(text: &str) -> Option<f64> {
    let amount: f64 = text.trim().trim_start_matches('$').parse().ok()?;
    (amount > 0.0 && amount.is_finite()).then_some(amount)
}

/// A length of time with its unit. Only 0 needs none.
pub fn seconds(tables: &Tables, text: &str) -> Option<u64> {
    if text.trim() == "0" { Some(0) } else { whole(tables, text, "duration", quantity::seconds) }
}

#[cfg(test)]
mod tests {
    use super::super::builtin::TABLES;
    use super::*;

    fn read(text: &str) -> Result<Frame, String> {
        let mut frame = Frame::default();
        find(text, 0).iter().try_for_each(|flag| flag.apply(&TABLES, &mut frame)).map(|()| frame)
    }

    #[test]
    fn a_flag_inside_quotes_is_part_of_the_task() {
        assert_eq!(read("\"add a --verify flag\" or `--epic x`"), Ok(Frame::default()));
    }

    #[test]
    fn an_unquoted_command_is_never_guessed_at() {
        assert!(read("add a --verify flag to the tool").unwrap_err().contains("quotes"));
        assert_eq!(read("x --verify=./ci.sh --max-time 2 hours").unwrap().max_seconds, Some(7200));
    }
}
