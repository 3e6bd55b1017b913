//! The seam to whatever reviews: a host's client, or a command of the user's.

use std::path::Path;
use std::time::Duration;

use crate::platform::process::{self, Exit, Stream};
use crate::{platform, text};

/// The JSON schema of a verdict.
pub const SCHEMA: &str = r#"{"type":"object","properties":{"met":{"type":"boolean"},"gaps":{"type":"array","items":{"type":"string"}}},"required":["met","gaps"],"additionalProperties":false}"#;
/// So many bytes of a command's output are kept, from its end.
const KEPT: usize = 256 << 10;

pub struct ReviewJob<'a> {
    pub prompt: &'a str,
    /// Where the work is.
    pub dir: &'a Path,
    /// The project, whose own settings must not reach the reviewer.
    pub project: &'a Path,
    pub time_limit: Duration,
    /// Asked often. The reviewer is killed once it says so.
    pub cancelled: &'a mut dyn FnMut() -> bool,
}

pub struct ReviewAnswer {
    /// Text that holds the verdict, or why there is none.
    pub verdict: Result<String, String>,
    pub tokens: u64,
    pub dollars: f64,
}

/// A fresh model that can read, and nothing else.
pub trait Reviewer {
    fn review(&self, job: &mut ReviewJob) -> ReviewAnswer;
}

/// Gives the client of the host of that name, or with no name the agent's own, if there is one.
pub type Reviewers = fn(Option<&str>) -> Option<Box<dyn Reviewer>>;

/// A command that reads the prompt and prints the verdict.
pub(super) struct CommandReviewer<'a>(pub &'a str);

impl Reviewer for CommandReviewer<'_> {
    fn review(&self, job: &mut ReviewJob) -> ReviewAnswer {
        let mut command = platform::shell(self.0);
        command.current_dir(job.dir).env("RALPHLOOP_OFF", "1");
        let [mut output, mut errors] = [Vec::new(), Vec::new()];
        let mut keep = |stream, bytes: &[u8]| {
            let kept = if stream == Stream::Out { &mut output } else { &mut errors };
            kept.extend(bytes);
            kept.drain(..kept.len().saturating_sub(KEPT));
        };
        let exit = process::run(command, Some(job.prompt.into()), job.time_limit, job.cancelled, &mut keep);
        let complaint = String::from_utf8_lossy(&errors);
        let complaint = complaint.trim().lines().last().map(|line| format!(": {line}")).unwrap_or_default();
        let verdict = match exit {
            Exit::Code(0) => Ok(String::from_utf8_lossy(&output).into_owned()),
            Exit::Code(code) => Err(format!("the reviewer exited with code {code}{complaint}")),
            Exit::TimedOut => {
                Err(format!("the reviewer ran out of time after {}", text::time(job.time_limit.as_secs())))
            }
            Exit::NotStarted(cause) => Err(format!("the reviewer could not start: {cause}")),
            Exit::Signal | Exit::Cancelled => Err("the reviewer was killed".into()),
        };
        ReviewAnswer { verdict, tokens: 0, dollars: 0.0 }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_command_gets_the_prompt_and_its_failure_is_named() {
        let verdict = |line| {
            let (dir, time_limit) = (Path::new("/"), Duration::from_secs(600));
            let mut job =
                ReviewJob { prompt: "$(look)", dir, project: dir, time_limit, cancelled: &mut || false };
            CommandReviewer(line).review(&mut job).verdict
        };
        assert_eq!(verdict("cat; echo noise >&2").unwrap(), "$(look)");
        assert_eq!(
            verdict("echo log in >&2; exit 3").unwrap_err(),
            "the reviewer exited with code 3: log in"
        );
    }
}
