//! Drains several epics at once, each in a worktree and a process of its own, so that one's death is no other's.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::drain::{self, Drain, DrainReport, EpicQueue, EpicResult};
use super::{Halt, RunEvent};
use crate::conditions::beads::Issue;
use crate::platform::process::{self, Stream};
use crate::platform::{ProcessFamily, Stop};
use crate::rules::{Ending, Limits, Progress, Spent};

/// How long an interrupted job has to stop its agent and give its epic back.
const FAREWELL: Duration = Duration::from_secs(90);
/// What is wrong with so many jobs in a row is likely to be wrong with the next.
const ERRORS: usize = 3;

/// What a job's process is told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub epic: String,
    pub title: String,
    /// Its share of the budget.
    pub share: Limits,
    /// The branches that it starts with.
    pub merges: Vec<String>,
    /// Where it writes its [`JobResult`].
    result: PathBuf,
}

/// An [`EpicResult`] without its issue. There is none if another drain was quicker.
type JobResult = Option<(Option<Halt>, String, Spent, Vec<String>, Option<String>)>;

enum JobEvent {
    Line(String, Stream, String),
    Exited(String),
}

struct Job {
    issue: Issue,
    share: Limits,
    result: tempfile::TempPath,
}

impl Drain<'_> {
    /// The whole life of a job's process.
    pub fn run_job(&self, job: &Assignment) -> Result<()> {
        let issue = Issue { id: job.epic.clone(), title: job.title.clone(), status: "open".into() };
        let row = self.attempt(&issue, &Progress { limits: job.share, ..Progress::default() }, Some(job))?;
        let result: JobResult = row.map(|row| (row.halt, row.reason, row.spent, row.left, row.branch));
        std::fs::write(&job.result, serde_json::to_vec(&result)?).context("cannot hand back the job's result")
    }

    /// `command` starts a process that calls [`Self::run_job`].
    pub fn run_jobs(&self, most: usize, command: &dyn Fn(&Assignment) -> Command) -> DrainReport {
        let (sender, events) = channel();
        let mut pool = JobPool {
            drain: self,
            most,
            queue: EpicQueue::new(),
            first: None,
            running: BTreeMap::new(),
            again: Vec::new(),
            errors: 0,
            report: DrainReport::default(),
        };
        loop {
            // The jobs that are running go on, whatever is wrong here.
            if let Err(cause) = pool.fill(command, &sender) {
                pool.report.stopped = Some((Halt::Ended(Ending::Error), format!("{cause:#}")));
            }
            if pool.running.is_empty() {
                break;
            }
            for event in &events {
                match event {
                    JobEvent::Line(epic, from, line) => {
                        let is_fault = from == Stream::Err;
                        self.runner.progress.tell(&RunEvent::FromJob { epic: &epic, line: &line, is_fault })
                    }
                    JobEvent::Exited(epic) => {
                        pool.collect(&epic);
                        break;
                    }
                }
            }
        }
        if let Some(signal) = self.runner.stop.signal() {
            pool.report.stopped = Some((Halt::Signal(signal), "it was interrupted".into()));
        }
        pool.queue.pass_over(&mut pool.report);
        pool.report
    }
}

struct JobPool<'a> {
    drain: &'a Drain<'a>,
    most: usize,
    queue: EpicQueue,
    /// The epics that were ready at the start. Any other may have waited for one that is finished since.
    first: Option<Vec<Issue>>,
    running: BTreeMap<String, Job>,
    /// The epics that used up their share, and go on if there is more.
    again: Vec<Issue>,
    errors: usize,
    report: DrainReport,
}

impl JobPool<'_> {
    /// Starts jobs while there is an epic, a free slot and a share of the budget.
    fn fill(&mut self, command: &dyn Fn(&Assignment) -> Command, sender: &Sender<JobEvent>) -> Result<()> {
        self.drain.recover();
        if self.report.stopped.is_some() {
            return Ok(());
        }
        self.queue.refresh(self.drain.runner.project)?;
        let first = self.first.get_or_insert_with(|| self.queue.waiting.clone()).clone();
        while self.running.len() < self.most
            && let Some(issue) = self.again.first().or(self.queue.waiting.first()).cloned()
        {
            let budget = self.drain.account(&self.report, self.queue.began);
            let is_new = self.again.is_empty();
            let begun = if is_new { self.report.epics_run() + self.running.len() } else { 0 };
            let takers = (self.most - self.running.len()).min(self.again.len() + self.queue.waiting.len());
            let share = share(&budget, self.running.values().map(|job| job.share), takers);
            let stop = self.drain.reason_to_stop(begun, &budget);
            let (None, Some(share)) = (&stop, share) else {
                // A job that is running may yet leave something over.
                self.report.stopped = stop.filter(|_| self.running.is_empty());
                return Ok(());
            };
            let finished = self.report.rows.iter().filter(|row| row.is_finished() && !first.contains(&issue));
            let result = tempfile::NamedTempFile::new()?.into_temp_path();
            let assignment = Assignment {
                epic: issue.id.clone(),
                title: crate::text::line(&issue.title, 200),
                share,
                merges: finished.filter_map(|row| row.branch.clone()).collect(),
                result: result.to_path_buf(),
            };
            let (command, epic) = (command(&assignment), issue.id.clone());
            let (stop, sender) = (self.drain.runner.stop.clone(), sender.clone());
            std::thread::Builder::new().spawn(move || watch(command, &epic, &stop, &sender))?;
            self.again.retain(|other| *other != issue);
            self.queue.take(&issue);
            self.running.insert(issue.id.clone(), Job { issue, share, result });
        }
        Ok(())
    }

    fn collect(&mut self, epic: &str) {
        let Some(Job { issue, share, result }) = self.running.remove(epic) else { return };
        let result =
            std::fs::read(result).ok().and_then(|json| serde_json::from_slice::<JobResult>(&json).ok());
        let mut row = match result {
            Some(None) => return,
            Some(Some((halt, reason, spent, left, branch))) => {
                EpicResult { issue, halt, reason, spent, left, branch }
            }
            None => self.of_the_dead(&issue),
        };
        let is_spent =
            |limits| Progress { limits, spent: row.spent, ..Progress::default() }.exhausted().is_some();
        match &row.halt {
            Some(Halt::Ended(Ending::Limit)) if is_spent(Limits { seconds: 0, ..share }) => {
                self.again.push(row.issue.clone())
            }
            Some(Halt::Ended(Ending::Error)) if self.errors + 1 < ERRORS => self.errors += 1,
            Some(halt @ (Halt::Paused | Halt::Ended(Ending::Error | Ending::Cancelled))) => {
                self.report.stopped.get_or_insert((halt.clone(), row.reason.clone()));
            }
            Some(_) => self.errors = 0,
            None => {}
        }
        if let Some(at) = self.report.rows.iter().position(|earlier| earlier.issue.id == epic) {
            let (before, spent) = (self.report.rows.remove(at).spent, &mut row.spent);
            (spent.rounds, spent.millis) = (spent.rounds + before.rounds, spent.millis + before.millis);
            (spent.tokens, spent.dollars) = (spent.tokens + before.tokens, spent.dollars + before.dollars);
        }
        self.drain.runner.progress.tell(&RunEvent::EpicEnded(&row));
        self.report.rows.push(row);
    }

    /// The loop of a job that gave no result stays as it was last saved, for the next drain.
    fn of_the_dead(&self, issue: &Issue) -> EpicResult {
        let began = Timestamp::from_second(self.queue.began.as_second()).unwrap_or_default();
        let records = self.drain.runner.project.history().flatten();
        let mut records = records.take_while(|record| record.end.as_ref().is_none_or(|end| end.at >= began));
        let record = records.find(|record| drain::is_on(record, &issue.id)).unwrap_or_default();
        let why = "its job died; the next drain takes it up again";
        EpicResult {
            spent: record.progress.spent,
            ..EpicResult::new(issue, Some(Halt::Ended(Ending::Error)), why)
        }
    }
}

/// An equal part of the tokens and dollars that are neither spent nor held by running jobs. `None` if there are none.
///
/// A client tells its cost only when its turn ends, so jobs that each could spend all that is left would overspend.
fn share(budget: &Progress, held: impl Iterator<Item = Limits>, takers: usize) -> Option<Limits> {
    let Progress { limits, spent, .. } = budget;
    let (tokens, dollars) = held.fold((spent.tokens, spent.dollars), |(tokens, dollars), share| {
        (tokens.saturating_add(share.tokens), dollars + share.dollars)
    });
    let share = Limits {
        iterations: 0,
        seconds: budget.time_left().map_or(0, |left| left.as_secs().max(1)),
        tokens: limits.tokens.saturating_sub(tokens).div_ceil(takers as u64),
        dollars: if limits.dollars > 0.0 { (limits.dollars - dollars) / takers as f64 } else { 0.0 },
    };
    // What rounding leaves over is no share.
    let has_dollars = limits.dollars == 0.0 || share.dollars > 1e-9 || dollars == spent.dollars;
    Some(share).filter(|share| (limits.tokens == 0 || share.tokens > 0) && has_dollars)
}

/// Runs a job's process, and passes on its lines.
fn watch(command: Command, epic: &str, stop: &Stop, events: &Sender<JobEvent>) {
    let (mut pending, mut interrupted) = ([Vec::new(), Vec::new()], None);
    let mut cancelled = |family: &ProcessFamily| match interrupted {
        None if stop.signal().is_some() => {
            interrupted = Some(Instant::now());
            !family.interrupt()
        }
        since => since.is_some_and(|since| since.elapsed() > FAREWELL),
    };
    process::steer(command, None, Duration::MAX, &mut cancelled, &mut |from, bytes| {
        let pending = &mut pending[usize::from(from == Stream::Err)];
        pending.extend_from_slice(bytes);
        while let Some(end) = memchr::memchr(b'\n', pending) {
            let line = String::from_utf8_lossy(&pending[..end]).into_owned();
            pending.drain(..=end);
            let _ = events.send(JobEvent::Line(epic.into(), from, line));
        }
    });
    let _ = events.send(JobEvent::Exited(epic.into()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shares_of_all_jobs_never_pass_what_is_left() {
        let limits = Limits { tokens: 1000, dollars: 10.0, ..Limits::default() };
        let spent = Spent { tokens: 100, dollars: 1.0, ..Spent::default() };
        let (budget, mut held) = (Progress { limits, spent, ..Progress::default() }, Vec::new());
        for takers in [3, 2, 1] {
            held.push(share(&budget, held.iter().copied(), takers).unwrap());
        }
        assert_eq!(held, [Limits { tokens: 300, dollars: 3.0, ..Limits::default() }; 3]);
        assert_eq!(share(&budget, held.into_iter(), 1), None);
        assert_eq!(share(&Progress::default(), [Limits::default()].into_iter(), 2), Some(Limits::default()));
    }
}
