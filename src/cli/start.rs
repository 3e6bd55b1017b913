//! `ralphloop start`, and the arguments that every way of starting a loop shares.

use std::ffi::OsString;
use std::io::Read;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use crate::engine::{Caller, Request};
use crate::language::{Grammar, Intent, LONGEST_MESSAGE};
use crate::store::holder::Origin;
use crate::store::prompt_file;

/// Start a loop for the next Claude Code session that stops in this project
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop start \"fix the parser until tests pass\" --max-iterations 20")]
pub struct StartArgs {
    #[command(flatten)]
    wish: Wish,
}

/// A sentence, and flags that outrank it.
#[derive(clap::Args, Default)]
pub struct Wish {
    /// The task, perhaps with its condition and limits, in plain words
    pub prompt: Vec<String>,
    /// A file that holds the prompt; - is standard input
    #[arg(long, value_name = "PATH", value_parser = filled)]
    pub prompt_file: Option<String>,
    /// The condition that ends the loop
    #[arg(long, value_name = "TEXT", value_parser = filled)]
    pub completion_promise: Option<String>,
    /// A command that must succeed
    #[arg(long, value_name = "COMMAND", value_parser = filled)]
    pub verify: Option<String>,
    /// A beads epic whose issues must all be closed
    #[arg(long, value_name = "ID", value_parser = filled)]
    pub epic: Option<String>,
    /// Paths that must stay as they are; may be given more than once
    #[arg(long, value_name = "GLOB", value_parser = filled)]
    pub protect: Vec<String>,
    /// A command that reviews the work before the loop may end, or the name of a host
    #[arg(long, value_name = "COMMAND", value_parser = filled)]
    pub reviewer: Option<String>,
    #[command(flatten)]
    pub limits: LimitFlags,
}

/// Limits that outrank the sentence and the settings.
#[derive(clap::Args, Default)]
pub struct LimitFlags {
    /// Rounds in all; 0 means no limit
    #[arg(long, value_name = "N", value_parser = rounds, allow_negative_numbers = true)]
    pub max_iterations: Option<u32>,
    /// The time budget, such as 90m or 2h
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    pub max_time: Option<u64>,
    /// The token budget, such as 500k
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    pub max_tokens: Option<u64>,
}

pub fn filled(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("it cannot be empty")
}

fn count(text: &str) -> Result<u64, &'static str> {
    Grammar::builtin().count(text).ok_or("it must be a whole number, such as 20 or 500k")
}

pub fn rounds(text: &str) -> Result<u32, &'static str> {
    u32::try_from(count(text)?).map_err(|_| "it is too large")
}

pub fn seconds(text: &str) -> Result<u64, &'static str> {
    Grammar::builtin().seconds(text).ok_or("it must be a time with its unit, such as 30m")
}

/// Put before an argument that begins with a dash but is text, since clap would take it for a flag.
const NOT_A_FLAG: char = '\n';

/// The arguments, with each prompt that begins with a dash marked as text. No flag's name holds a space.
pub fn shield_prompts(args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut args: Vec<_> = args.collect();
    if args.get(1).is_some_and(|command| command == "start" || command == "run") {
        for arg in args.iter_mut().take_while(|arg| *arg != "--") {
            let name = arg.to_str().and_then(|text| text.split('=').next()).unwrap_or_default();
            if name.starts_with('-') && name.contains(char::is_whitespace) {
                *arg = format!("{NOT_A_FLAG}{}", arg.display()).into();
            }
        }
    }
    args
}

fn standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().take(LONGEST_MESSAGE as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= LONGEST_MESSAGE,
        "the prompt is over the limit of {}",
        crate::text::size(LONGEST_MESSAGE as u64)
    );
    Ok(crate::text::decode(&bytes))
}

impl LimitFlags {
    pub fn apply(&self, request: &mut Request) {
        let frame = &mut request.frame;
        frame.max_iterations = self.max_iterations.or(frame.max_iterations);
        frame.max_seconds = self.max_time.or(frame.max_seconds);
        frame.max_tokens = self.max_tokens.or(frame.max_tokens);
    }
}

impl Wish {
    pub fn request(&self, caller: Caller, grammar: &Grammar) -> Result<Request> {
        let words: Vec<_> =
            self.prompt.iter().map(|word| word.strip_prefix(NOT_A_FLAG).unwrap_or(word)).collect();
        let (text, dir) = (words.join(" "), super::here()?);
        let mut reading = grammar.read_start(&text);
        if let Some(error) = reading.error {
            bail!(error);
        }
        if self.prompt_file.is_some() {
            reading.prompt_file.clone_from(&self.prompt_file);
            reading.body.get_or_insert_with(|| text.clone());
        }
        let reading = match reading.prompt_file.as_deref() {
            Some("-") => grammar.with_prompt(reading, &standard_input()?),
            _ => prompt_file::resolve(grammar, reading, &[&dir])?,
        };
        let mut request = Request::new(caller, &text, &reading, dir);
        self.limits.apply(&mut request);
        request.explicit_verify |= self.verify.is_some();
        request.reviewer.clone_from(&self.reviewer);
        let frame = &mut request.frame;
        frame.protect.extend(self.protect.iter().cloned());
        frame.intent = Intent::Start;
        frame.promise = self.completion_promise.clone().or(frame.promise.take());
        frame.verify = self.verify.clone().or(frame.verify.take());
        frame.epic = self.epic.clone().or(frame.epic.take());
        ensure!(
            !request.prompt.trim().is_empty() || !text.trim().is_empty() || request.has_condition(),
            "say what the loop is for, as in \"fix the parser until tests pass\""
        );
        Ok(request)
    }
}

impl StartArgs {
    pub fn run(self) -> Result<ExitCode> {
        let (project, grammars) = super::project()?;
        let request = self.wish.request(Caller::new(Origin::Terminal, None), &grammars.grammar)?;
        super::show(&project.start(&grammars.grammar, &request)?)?;
        super::say("The next Claude Code session that stops in this project takes it up.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_outrank_the_sentence() {
        let limits = LimitFlags { max_iterations: rounds("010").ok(), ..LimitFlags::default() };
        let wish = Wish {
            prompt: vec!["fix it until it is fast, max 3 iterations, 2 hours max".into()],
            limits,
            ..Wish::default()
        };
        let frame = wish.request(Caller::new(Origin::Terminal, None), &Grammar::builtin()).unwrap().frame;
        assert_eq!((frame.max_iterations, frame.max_seconds), (Some(10), Some(7200)));
        assert!(
            rounds("-1").is_err()
                && Wish::default().request(Caller::new(Origin::Terminal, None), &Grammar::builtin()).is_err()
        );
    }
}
