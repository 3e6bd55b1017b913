//! Asks GitHub about workflow runs, through the user's `gh`. It only reads.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::platform::process::{self, Exit, Stream};
use crate::text;
use crate::toolchains::report::{OutputReader, Report};

const TIME_LIMIT: Duration = Duration::from_secs(120);
const FIELDS: &str = "databaseId,status,conclusion,headSha,headBranch,event,workflowName,url";
/// Runs for other events, such as a schedule or a comment, only happen to be on the commit.
const EVENTS: [&str; 7] =
    ["push", "pull_request", "pull_request_target", "merge_group", "workflow_dispatch", "workflow_run", ""];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Run {
    pub database_id: u64,
    pub status: String,
    pub conclusion: String,
    pub head_sha: String,
    pub head_branch: String,
    pub event: String,
    pub workflow_name: String,
    pub url: String,
}

impl Run {
    pub fn is_pending(&self) -> bool {
        self.status != "completed"
    }

    pub fn has_failed(&self) -> bool {
        !self.is_pending() && !matches!(&*self.conclusion, "success" | "skipped" | "neutral")
    }

    pub fn has_passed(&self) -> bool {
        !self.is_pending() && self.conclusion == "success"
    }
}

/// The runs that judge a commit.
pub fn runs(dir: &Path, commit: &str, cancelled: &mut dyn FnMut() -> bool) -> Result<Vec<Run>> {
    let json = ask(dir, &["run", "list", "--commit", commit, "--limit", "100", "--json", FIELDS], cancelled)?;
    Ok(latest(serde_json::from_slice(&json).context("`gh run list` gave no list of runs")?, commit))
}

/// A run that was started again stands for the earlier one.
fn latest(mut runs: Vec<Run>, commit: &str) -> Vec<Run> {
    runs.retain(|run| run.head_sha == commit && EVENTS.contains(&&*run.event));
    runs.sort_by_key(|run| std::cmp::Reverse(run.database_id));
    let mut seen = std::collections::HashSet::new();
    runs.retain(|run| seen.insert([&run.workflow_name, &run.event, &run.head_branch].map(String::clone)));
    runs
}

/// The name of the first step that failed, and what it printed.
pub fn failed_step(dir: &Path, run: &Run, cancelled: &mut dyn FnMut() -> bool) -> Result<(String, Report)> {
    let log = ask(dir, &["run", "view", &run.database_id.to_string(), "--log-failed"], cancelled)?;
    first_step(&String::from_utf8_lossy(&log)).context("it has no log")
}

/// Each line of the log is a job, a step and a text with its time, with tabs between them.
fn first_step(log: &str) -> Option<(String, Report)> {
    let fields =
        log.lines().filter_map(|line| <[&str; 3]>::try_from(Vec::from_iter(line.splitn(3, '\t'))).ok());
    let mut lines: Vec<_> = fields.collect();
    let [job, step, _] = *lines.first()?;
    lines.retain(|line| line[..2] == [job, step]);
    // Where `gh` cannot tell the steps apart, the job's clean-up follows the error.
    let end =
        lines.iter().rposition(|[.., text]| text.contains("##[error]")).map_or(lines.len(), |at| at + 1);
    let mut reader = OutputReader::new();
    for [.., line] in &lines[..end] {
        let is_time = |word: &str| word.ends_with('Z') && word.contains(':');
        let text = line.split_once(' ').filter(|(first, _)| is_time(first)).map_or(*line, |(_, text)| text);
        if !text.starts_with("##[endgroup]") {
            reader.feed(Stream::Out, format!("{}\n", text.trim_start_matches("##[group]")).as_bytes());
        }
    }
    Some((text::line(&format!("{job} / {step}"), 100), reader.finish()))
}

fn ask(dir: &Path, args: &[&str], cancelled: &mut dyn FnMut() -> bool) -> Result<Vec<u8>> {
    let mut command = Command::new(crate::platform::find_program("gh").context("`gh` is not installed")?);
    command.args(args).current_dir(dir).env_remove("GH_FORCE_TTY").env_remove("CLICOLOR_FORCE");
    command.envs(["GH_PROMPT_DISABLED", "GH_NO_UPDATE_NOTIFIER", "NO_COLOR"].map(|name| (name, "1")));
    let name = format!("`gh {}`", args[..2].join(" "));
    let output = process::capture_with(command, None, TIME_LIMIT, process::CAPTURE_LIMIT, cancelled)
        .with_context(|| name.clone())?;
    match output.exit {
        Exit::Code(0) => Ok(output.stdout),
        Exit::TimedOut => bail!("{name} got no answer in {}", text::time(TIME_LIMIT.as_secs())),
        Exit::NotStarted(cause) => bail!("{name} could not start: {cause}"),
        _ => bail!("{name} failed: {}", text::line(&String::from_utf8_lossy(&output.stderr), 200)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_runs_that_judge_the_commit_count() {
        let run = |database_id, commit: &str, event: &str| Run {
            database_id,
            head_sha: commit.into(),
            event: event.into(),
            ..Run::default()
        };
        let all = vec![
            run(1, "a", "push"),
            run(2, "a", "pull_request"),
            run(3, "a", "push"),
            run(4, "a", "schedule"),
            run(5, "b", "push"),
        ];
        assert_eq!(Vec::from_iter(latest(all, "a").iter().map(|run| run.database_id)), [3, 2]);
    }

    #[test]
    fn a_log_is_cut_to_its_first_failing_step() {
        let line = |job: &str, text: &str| format!("{job}\tTest\t2026-01-01T10:00:00.1234567Z {text}\n");
        let log =
            [("linux", "sum is 3"), ("linux", "##[error]exit 1"), ("linux", "cleaning"), ("mac", "other")];
        let (step, report) = first_step(&log.map(|(job, text)| line(job, text)).concat()).unwrap();
        assert_eq!((&*step, &*report.excerpt), ("linux / Test", "sum is 3\n##[error]exit 1"));
        assert!(first_step("").is_none());
    }
}
