//! Starts the agent once, and says what came of it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::platform::process::{self, Exit, Stream};
use crate::platform::{self, ProcessFamily};

/// How long the client has to give its figures once it is interrupted. It gives none when it is terminated.
const FAREWELL: Duration = Duration::from_secs(5);
/// How much of the end of another agent's output is its reply, and of any agent's complaints is kept.
const REPLY: usize = 256 << 10;
const COMPLAINT: usize = 4 << 10;
/// `EX_TEMPFAIL`, with which another agent says that it is rate limited.
const TRY_LATER: i32 = 75;

/// A program that works on one prompt, which it takes on stdin.
pub trait Agent {
    /// With `dollars`, it should stop by itself once it has spent them.
    fn command(&self, dollars: Option<f64>) -> Command;

    /// The reader of its output, if that tells of tools, tokens and dollars. Otherwise the output is its reply.
    fn stream(&self) -> Option<Box<dyn AgentStream>> {
        None
    }

    /// The flags with which a user would allow these tools.
    fn flags_to_allow(&self, _tools: &BTreeSet<String>) -> String {
        String::new()
    }
}

/// Reads an agent's output as it comes.
pub trait AgentStream {
    fn feed(&mut self, bytes: &[u8], run: &mut AgentRun);

    /// The agent has exited. `cause` says how, in case its output does not.
    fn close(&mut self, cause: String, run: &mut AgentRun);
}

/// A line for the shell.
pub struct ShellAgent(pub String);

impl Agent for ShellAgent {
    fn command(&self, _: Option<f64>) -> Command {
        platform::shell(&self.0)
    }
}

/// What is known of one start of the agent, so far or in the end.
#[derive(Debug, Default)]
pub struct AgentRun {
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
    pub trouble: Option<AgentError>,
}

/// Why the agent did not finish its turn.
#[derive(Clone, Debug, PartialEq)]
pub enum AgentError {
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

impl dyn Agent {
    /// Whether it tells of its tools, tokens and dollars.
    pub fn reports(&self) -> bool {
        self.stream().is_some()
    }

    /// `watch` is asked often, and may give a reason to stop the agent.
    pub fn run(
        &self,
        dir: &Path,
        prompt: &str,
        dollars: Option<f64>,
        watch: &mut dyn FnMut(&AgentRun) -> Option<String>,
    ) -> AgentRun {
        let mut command = self.command(dollars);
        // The installed hooks must not run a loop inside this one.
        command.current_dir(dir).env("RALPHLOOP_OFF", "1");
        let (run, mut stream) = (RefCell::new(AgentRun::default()), self.stream());
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let mut cut: Option<(Instant, Option<AgentError>)> = None;
        let mut cancelled = |family: &ProcessFamily| {
            if let Some((since, _)) = &cut {
                return since.elapsed() >= FAREWELL;
            }
            let run = &run.borrow();
            let Some(why) = watch(run) else { return false };
            let trouble = if run.resting { run.trouble.clone() } else { Some(AgentError::Cut(why)) };
            cut = Some((Instant::now(), trouble));
            !(self.reports() && family.interrupt())
        };
        let mut sink = |from, bytes: &[u8]| match (from, &mut stream) {
            (Stream::Err, _) => keep_end(&mut err, bytes, COMPLAINT),
            (Stream::Out, Some(stream)) => stream.feed(bytes, &mut run.borrow_mut()),
            (Stream::Out, None) => {
                keep_end(&mut out, bytes, REPLY);
                run.borrow_mut().activity = last_lines(bytes, 1);
            }
        };
        let exit = process::steer(command, Some(prompt.into()), Duration::MAX, &mut cancelled, &mut sink);

        let (mut run, cause) =
            (run.into_inner(), last_words(&exit, if err.is_empty() { &out } else { &err }));
        if let Some(stream) = &mut stream {
            stream.close(cause, &mut run);
        } else {
            // The user's prompt may spell out the promise, and some agents print what they were given.
            run.reply = plain(&out).replace(prompt.trim(), "");
            run.trouble = match exit {
                Exit::Code(0) => None,
                Exit::Code(TRY_LATER) => Some(AgentError::Limited { cause, until: None }),
                Exit::Code(code) => {
                    Some(AgentError::Failed { cause, lasting: platform::shell_found_nothing(code) })
                }
                _ => Some(AgentError::Failed { cause, lasting: matches!(exit, Exit::NotStarted(_)) }),
            };
        }
        match cut {
            Some((_, trouble)) => AgentRun { trouble, ..run },
            None => run,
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

    fn run(line: &str) -> AgentRun {
        (&ShellAgent(line.into()) as &dyn Agent).run(
            Path::new("."),
            "say\t<promise>X</promise>\n",
            None,
            &mut |_| None,
        )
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
        assert_eq!(
            run("echo no disk >&2; exit 3").trouble,
            Some(AgentError::Failed { cause, lasting: false })
        );
        assert!(matches!(run("exit 75").trouble, Some(AgentError::Limited { until: None, .. })));
        assert!(matches!(run("./no-such-agent").trouble, Some(AgentError::Failed { lasting: true, .. })));
    }
}
