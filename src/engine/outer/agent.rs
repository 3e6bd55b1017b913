//! Starts the agent once, and says what came of it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;

use crate::hosts::claude::headless::{Client, Reader};
use crate::platform::process::{self, Exit, Stream};
use crate::platform::{self, Family};
use crate::store::record::Launch;

/// How long the client has to give its figures once it is interrupted. It gives none when it is terminated.
const FAREWELL: Duration = Duration::from_secs(5);
/// How much of the end of another agent's output is its reply, and of any agent's complaints is kept.
const REPLY: usize = 256 << 10;
const COMPLAINT: usize = 4 << 10;
/// `EX_TEMPFAIL`, with which another agent says that it is rate limited.
const TRY_LATER: i32 = 75;

pub enum Agent {
    Client(Client),
    /// A line for the shell. It takes the prompt on stdin and replies on stdout.
    Command(String),
}

/// What is known of one start of the agent, so far or in the end.
#[derive(Debug, Default)]
pub struct Account {
    /// Its last message.
    pub reply: String,
    /// What it is doing.
    pub activity: String,
    pub tokens: u64,
    pub dollars: f64,
    pub used_tools: bool,
    /// The tools that it was not allowed to use.
    pub denied: BTreeSet<String>,
    /// It has finished, and stays only for a background command.
    pub resting: bool,
    pub trouble: Option<Trouble>,
}

/// Why the agent did not finish its turn.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// It was stopped in the middle of its work. That is a round all the same.
    Cut(String),
    Limited {
        cause: String,
        until: Option<Timestamp>,
    },
    /// If `lasting`, only the user is likely to mend it.
    Failed {
        cause: String,
        lasting: bool,
    },
}

impl Agent {
    pub fn new(launch: &Launch) -> Result<Self> {
        match &launch.agent {
            Some(line) => Ok(Self::Command(line.clone())),
            None => Client::find(&launch.flags).map(Self::Client),
        }
    }

    /// Whether it tells of its tools, tokens and dollars.
    pub fn reports(&self) -> bool {
        matches!(self, Self::Client(_))
    }

    /// `watch` is asked often, and may give a reason to stop the agent.
    pub fn run(
        &self,
        dir: &Path,
        prompt: &str,
        dollars: Option<f64>,
        watch: &mut dyn FnMut(&Account) -> Option<String>,
    ) -> Account {
        let mut command = match self {
            Self::Client(client) => client.command(dollars),
            Self::Command(line) => platform::shell(line),
        };
        // The installed hooks must not run a loop inside this one.
        command.current_dir(dir).env("RALPHLOOP_OFF", "1");
        let (reader, mut out, mut err) = (RefCell::new(Reader::default()), Vec::new(), Vec::new());
        let mut cut: Option<(Instant, Option<Trouble>)> = None;
        let mut cancelled = |family: &Family| {
            if let Some((since, _)) = &cut {
                return since.elapsed() >= FAREWELL;
            }
            let account = &reader.borrow().account;
            let Some(why) = watch(account) else { return false };
            let trouble = if account.resting { account.trouble.clone() } else { Some(Trouble::Cut(why)) };
            cut = Some((Instant::now(), trouble));
            !(self.reports() && family.interrupt())
        };
        let mut sink = |stream, bytes: &[u8]| match stream {
            Stream::Err => keep_end(&mut err, bytes, COMPLAINT),
            Stream::Out if self.reports() => reader.borrow_mut().feed(bytes),
            Stream::Out => {
                keep_end(&mut out, bytes, REPLY);
                reader.borrow_mut().account.activity = last_lines(bytes, 1);
            }
        };
        let exit = process::steer(command, Some(prompt.into()), Duration::MAX, &mut cancelled, &mut sink);

        let (mut reader, cause) =
            (reader.into_inner(), last_words(&exit, if err.is_empty() { &out } else { &err }));
        if self.reports() {
            reader.close(cause);
        } else {
            // The user's prompt may spell out the promise, and some agents print what they were given.
            reader.account.reply = plain(&out).replace(prompt.trim(), "");
            reader.account.trouble = match exit {
                Exit::Code(0) => None,
                Exit::Code(TRY_LATER) => Some(Trouble::Limited { cause, until: None }),
                Exit::Code(code) => {
                    Some(Trouble::Failed { cause, lasting: platform::shell_found_nothing(code) })
                }
                _ => Some(Trouble::Failed { cause, lasting: matches!(exit, Exit::NotStarted(_)) }),
            };
        }
        match cut {
            Some((_, trouble)) => Account { trouble, ..reader.account },
            None => reader.account,
        }
    }
}

fn keep_end(kept: &mut Vec<u8>, bytes: &[u8], most: usize) {
    kept.extend_from_slice(bytes);
    if kept.len() > most * 2 {
        kept.drain(..kept.len() - most);
    }
}

/// The text without colours. The stripper would drop tabs too.
fn plain(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .split('\t')
        .map(strip_ansi_escapes::strip_str)
        .collect::<Vec<_>>()
        .join("\t")
}

fn last_lines(bytes: &[u8], most: usize) -> String {
    let text = plain(&bytes[bytes.len().saturating_sub(COMPLAINT)..]);
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines[lines.len().saturating_sub(most)..].join(" ")
}

fn last_words(exit: &Exit, output: &[u8]) -> String {
    let how = match exit {
        Exit::NotStarted(cause) => return cause.clone(),
        Exit::Code(0) => "the agent exited with no result".into(),
        Exit::Code(code) => format!("the agent exited with code {code}"),
        Exit::Signal | Exit::TimedOut | Exit::Cancelled => "the agent was killed".into(),
    };
    match last_lines(output, 3) {
        said if said.is_empty() => how,
        said => format!("{how}: {said}"),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run(line: &str) -> Account {
        Agent::Command(line.into()).run(Path::new("."), "say\t<promise>X</promise>\n", None, &mut |_| None)
    }

    #[test]
    fn the_reply_is_the_end_of_the_output_less_colours_and_the_prompt() {
        assert_eq!(run(r"cat; printf '\033[1mdone\033[0m'").reply, "\ndone");
        let flood = run("yes | head -c 1500000; echo end").reply;
        assert!(flood.len() <= REPLY * 2 && flood.ends_with("y\nend\n"));
    }

    #[test]
    fn an_exit_code_tells_the_kind_of_trouble() {
        let cause = "the agent exited with code 3: no disk".into();
        assert_eq!(run("echo no disk >&2; exit 3").trouble, Some(Trouble::Failed { cause, lasting: false }));
        assert!(matches!(run("exit 75").trouble, Some(Trouble::Limited { until: None, .. })));
        assert!(matches!(run("./no-such-agent").trouble, Some(Trouble::Failed { lasting: true, .. })));
    }
}
