//! Takes the ready epics one after another, and runs each as a loop of its own.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::RunEvent;
use super::claims::Claim;
use super::{Assignment, Driver, Halt, Place, caller, is_left};
use crate::conditions::beads::{self, Epic, Issue};
use crate::display::words;
use crate::engine::{Project, Request};
use crate::rules::{Ending, Limits, Progress, Spent};
use crate::store::record::Record;
use crate::store::record::Update;
use crate::store::{OpenLoop, journal};

/// What is to be done with an epic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EpicStep {
    Run,
    /// Its loop was left by an earlier drain.
    Resume,
    /// Everything under it is closed already.
    Close,
    /// It has no issues, so nothing could prove it done.
    Empty,
    Stuck,
    /// Another loop in this project is on it.
    Busy,
}

/// An epic as it stands, and what is to be done with it.
pub struct PlannedEpic {
    pub issue: Issue,
    pub epic: Epic,
    pub step: EpicStep,
}

/// What became of an epic.
#[derive(Clone, Debug)]
pub struct EpicResult {
    pub issue: Issue,
    /// `None` if it was passed over.
    pub halt: Option<Halt>,
    pub reason: String,
    pub spent: Spent,
    /// The first of its issues that are still open.
    pub left: Vec<String>,
    /// The branch that holds its work, if it had a worktree.
    pub branch: Option<String>,
}

/// What a drain did.
#[derive(Debug, Default)]
pub struct DrainReport {
    pub rows: Vec<EpicResult>,
    /// Why it stopped while epics may have been ready.
    pub stopped: Option<(Halt, String)>,
}

pub struct Drain<'a> {
    pub runner: &'a Driver<'a>,
    /// What holds for every epic: the user's words, a check, and a limit on rounds.
    pub request: Request,
    /// The time, tokens and dollars of the whole drain.
    pub budget: Limits,
    /// An agent can make epics faster than it finishes them. Zero means no limit.
    pub most: u32,
}

impl EpicStep {
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Resume => "resume",
            Self::Close => "close",
            Self::Empty | Self::Stuck | Self::Busy => "skip",
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Run => "it is ready",
            Self::Resume => "its loop was interrupted",
            Self::Close => "every issue was closed already",
            Self::Empty => "it has no issues under it",
            Self::Stuck => "every open issue is blocked or deferred",
            Self::Busy => "another loop is working on it",
        }
    }
}

/// The ready epics that a drain has yet to take.
pub(super) struct EpicQueue {
    pub began: Timestamp,
    pub waiting: Vec<Issue>,
    passed: HashSet<String>,
}

impl EpicQueue {
    pub fn new() -> Self {
        Self { began: Timestamp::now(), waiting: Vec::new(), passed: HashSet::new() }
    }

    /// Lists them anew, since a finished epic may free another.
    pub fn refresh(&mut self, project: &Project) -> Result<()> {
        let Self { began, waiting, passed } = self;
        let ready = beads::ready_epics(&project.paths.root)?;
        // One that has left the list, or had a loop meanwhile, was another drain's. It is not tried again.
        passed.extend(
            waiting.iter().map(|old| old.id.clone()).filter(|id| ready.iter().all(|new| new.id != *id)),
        );
        let is_new = |record: &Record| record.end.as_ref().is_some_and(|end| end.at >= *began);
        let ended: Vec<_> = journal::past(&project.paths).flatten().take_while(is_new).collect();
        *waiting = ready;
        waiting.retain(|issue| !passed.contains(&issue.id) && !ended.iter().any(|old| is_on(old, &issue.id)));
        Ok(())
    }

    pub fn take(&mut self, issue: &Issue) {
        self.passed.insert(issue.id.clone());
        self.waiting.retain(|other| other.id != issue.id);
    }

    pub fn pass_over(&self, report: &mut DrainReport) {
        report
            .rows
            .extend(self.waiting.iter().map(|issue| EpicResult::new(issue, None, "the drain stopped first")));
    }
}

impl DrainReport {
    pub(super) fn epics_run(&self) -> usize {
        self.rows.iter().filter(|row| row.spent.rounds > 0).count()
    }

    /// That of what stopped the drain, or else of the first epic that was not finished.
    pub fn code(&self) -> u8 {
        let halts =
            self.stopped.iter().map(|(halt, _)| halt).chain(self.rows.iter().flat_map(|row| &row.halt));
        halts.map(Halt::code).find(|&code| code != 0).unwrap_or(0)
    }
}

impl EpicResult {
    pub(super) fn new(issue: &Issue, halt: Option<Halt>, reason: &str) -> Self {
        Self {
            issue: issue.clone(),
            halt,
            reason: reason.into(),
            spent: Spent::default(),
            left: Vec::new(),
            branch: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.halt == Some(Halt::Ended(Ending::Proven))
    }
}

/// What a drain would do now. It changes nothing. `checked` says that a command must pass too.
pub fn plan(project: &Project, checked: bool) -> Result<Vec<PlannedEpic>> {
    let ready = beads::ready_epics(&project.paths.root)?;
    let held = Claim::orphans(&project.paths).into_iter().filter_map(|claim| claim.epic.clone());
    // One that cannot be read has been deleted since.
    let held = held.filter(|id| ready.iter().all(|issue| issue.id != *id)).filter_map(|id| {
        let (title, status) = ("(held by a drain that was killed)".into(), "in_progress".into());
        examine(project, &Issue { id, title, status }, checked).ok()
    });
    held.map(Ok).chain(ready.iter().map(|issue| examine(project, issue, checked))).collect()
}

fn examine(project: &Project, issue: &Issue, checked: bool) -> Result<PlannedEpic> {
    let epic = beads::survey(&project.paths.root, &issue.id, &mut || false)?;
    let step = match loop_on(project, &issue.id) {
        Some(live) if is_left(&live.record) => EpicStep::Resume,
        Some(live) if !live.record.holder.is_abandoned() => EpicStep::Busy,
        _ if epic.open.is_empty() && epic.closed == 0 => EpicStep::Empty,
        _ if epic.open.is_empty() && !checked => EpicStep::Close,
        _ if epic.stuck => EpicStep::Stuck,
        _ => EpicStep::Run,
    };
    Ok(PlannedEpic { issue: issue.clone(), epic, step })
}

/// A user may have named the epic without its prefix.
pub(super) fn is_on(record: &Record, id: &str) -> bool {
    record.order.conditions.epic().is_some_and(|epic| id == epic.id || id.ends_with(&format!("-{}", epic.id)))
}

fn loop_on(project: &Project, id: &str) -> Option<OpenLoop> {
    project.paths.loops().into_iter().find(|live| live.fault.is_none() && is_on(&live.record, id))
}

impl Drain<'_> {
    /// Whatever goes wrong, the report tells what was done until then.
    pub fn run(&self) -> DrainReport {
        let mut report = DrainReport::default();
        if let Err(cause) = self.work(&mut report) {
            report.stopped = Some((Halt::Ended(Ending::Error), format!("{cause:#}")));
        }
        report
    }

    fn work(&self, report: &mut DrainReport) -> Result<()> {
        let mut queue = EpicQueue::new();
        while report.stopped.is_none() {
            self.recover();
            queue.refresh(self.runner.project)?;
            let Some(issue) = queue.waiting.first().cloned() else { return Ok(()) };
            let budget = self.account(report, queue.began);
            report.stopped = self.reason_to_stop(report.epics_run(), &budget);
            if report.stopped.is_none() {
                queue.take(&issue);
                let Some(row) = self.attempt(&issue, &budget, None)? else { continue };
                self.runner.progress.tell(&RunEvent::EpicEnded(&row));
                // What is wrong with the agent or the tracker would be wrong for the next epic too.
                let stops = |halt: &Halt| {
                    matches!(
                        halt,
                        Halt::Paused | Halt::Signal(_) | Halt::Ended(Ending::Error | Ending::Cancelled)
                    )
                };
                report.stopped = row.halt.clone().filter(stops).map(|halt| (halt, row.reason.clone()));
                report.rows.push(row);
            }
        }
        queue.pass_over(report);
        Ok(())
    }

    /// Claims an epic, works on it, and closes it or gives it back. `None` if someone else was quicker.
    pub(super) fn attempt(
        &self,
        issue: &Issue,
        budget: &Progress,
        job: Option<&Assignment>,
    ) -> Result<Option<EpicResult>> {
        let mut claim = Claim::new(&self.runner.project.paths)?;
        let row = self.take(issue, budget, job, &mut claim).unwrap_or_else(|cause| {
            Some(EpicResult::new(issue, Some(Halt::Ended(Ending::Error)), &format!("{cause:#}")))
        });
        self.give_back(&mut claim);
        Ok(row)
    }

    /// The drain's budget and what it has spent, in the shape that the rules know.
    pub(super) fn account(&self, report: &DrainReport, began: Timestamp) -> Progress {
        let spent = Spent {
            rounds: 0,
            millis: Timestamp::now().duration_since(began).as_millis().try_into().unwrap_or(0),
            tokens: report.rows.iter().map(|row| row.spent.tokens).fold(0, u64::saturating_add),
            dollars: report.rows.iter().map(|row| row.spent.dollars).sum(),
        };
        Progress { limits: self.budget, spent, ..Progress::default() }
    }

    /// `run` is how many epics have had a loop.
    pub(super) fn reason_to_stop(&self, run: usize, budget: &Progress) -> Option<(Halt, String)> {
        if let Some(signal) = self.runner.stop.signal() {
            return Some((Halt::Signal(signal), "it was interrupted".into()));
        }
        let enough = (self.most > 0 && run >= self.most as usize).then_some("it reached --max-epics");
        budget.exhausted().or(enough).map(|why| (Halt::Ended(Ending::Limit), why.into()))
    }

    fn take(
        &self,
        issue: &Issue,
        budget: &Progress,
        job: Option<&Assignment>,
        claim: &mut Claim,
    ) -> Result<Option<EpicResult>> {
        let project = self.runner.project;
        let planned = examine(project, issue, self.request.frame.verify.is_some())?;
        let row =
            |ending: Option<Ending>| EpicResult::new(issue, ending.map(Halt::Ended), planned.step.reason());
        let mut row = match planned.step {
            EpicStep::Busy => return Ok(None),
            EpicStep::Empty => row(None),
            EpicStep::Stuck => {
                let named = planned.epic.open.iter().map(ToString::to_string);
                EpicResult { left: named.take(10).collect(), ..row(Some(Ending::Blocked)) }
            }
            _ if !claim.take(&issue.id)? => return Ok(None),
            EpicStep::Close => row(Some(Ending::Proven)),
            EpicStep::Run | EpicStep::Resume => self.run_loop(&planned, budget, job)?,
        };
        if row.is_finished() {
            let reason = format!("ralphloop drain: {}", words::line(&row.reason, 200));
            match claim.close(&issue.id, &reason) {
                Ok(()) => claim.forget()?,
                // An issue may have been added since, or the epic may now wait for another.
                Err(cause) => {
                    (row.halt, row.reason) =
                        (Some(Halt::Ended(Ending::Blocked)), format!("it cannot be closed: {cause:#}"));
                }
            }
        }
        Ok(Some(row))
    }

    fn run_loop(
        &self,
        planned: &PlannedEpic,
        budget: &Progress,
        job: Option<&Assignment>,
    ) -> Result<EpicResult> {
        self.runner.progress.tell(&RunEvent::EpicStarted(planned));
        let (project, request) = (self.runner.project, self.request(&planned.issue));
        let (begun, before) = match loop_on(project, &planned.issue.id).filter(|live| is_left(&live.record)) {
            Some(live) if job.is_none() || live.record.order.worktree.is_some() => {
                self.resume(&live, request, budget)?
            }
            left => {
                // A job never works in the user's checkout.
                left.map(|live| project.end(&live, Ending::Cancelled, "a loop in a worktree replaced it"))
                    .transpose()?;
                let request = allow(request, budget, Spent::default());
                let place = job.map_or(Place::Here, |job| place(project, job));
                (self.runner.open(&request, place, None).context("cannot start its loop")?, Spent::default())
            }
        };
        let outcome = self.runner.drive(begun)?;
        let now = outcome.record.progress.spent;
        let spent = Spent {
            rounds: now.rounds.saturating_sub(before.rounds),
            millis: now.millis.saturating_sub(before.millis),
            tokens: now.tokens.saturating_sub(before.tokens),
            dollars: now.dollars - before.dollars,
        };
        let left = outcome.record.progress.finding().map(|finding| finding.left.clone()).unwrap_or_default();
        let worktree = outcome.record.order.worktree.filter(|worktree| worktree.commit.is_some());
        let branch = worktree.map(|worktree| worktree.branch);
        Ok(EpicResult {
            spent,
            left,
            branch,
            ..EpicResult::new(&planned.issue, Some(outcome.halt), &outcome.reason)
        })
    }

    /// Goes on with a loop under this drain's terms. Returns what it had spent before, too.
    fn resume(&self, live: &OpenLoop, request: Request, budget: &Progress) -> Result<(Update, Spent)> {
        let project = self.runner.project;
        // Taken over first, since that gives back the time in which nobody worked on it.
        let old = project.resume(live, &Request { caller: caller(), ..Request::default() })?.record;
        if request
            .frame
            .verify
            .as_ref()
            .is_some_and(|line| old.order.conditions.runners().iter().all(|runner| runner.line != *line))
        {
            project.amend(self.runner.grammar, live, &request)?;
        }
        if !old.order.prompt.contains(&self.request.prompt) {
            project.note(live, |record| {
                record.order.prompt = format!("{}\n\n{}", record.order.prompt.trim_end(), self.request.prompt)
            })?;
        }
        Ok((project.resume(live, &allow(request, budget, old.progress.spent))?, old.progress.spent))
    }

    fn request(&self, issue: &Issue) -> Request {
        let mut request = self.request.clone();
        let task = format!("drain epic {}: {}", issue.id, words::line(&issue.title, 200));
        request.prompt = format!("{task}\n\n{}", request.prompt).trim_end().into();
        (request.frame.task, request.frame.epic) = (Some(task), Some(issue.id.clone()));
        request
    }

    pub(super) fn recover(&self) {
        for mut orphan in Claim::orphans(&self.runner.project.paths) {
            let epic = orphan.epic.clone().unwrap_or_default();
            if self.give_back(&mut orphan) {
                self.runner
                    .progress
                    .tell(&RunEvent::Note(&format!("{epic} was held by a drain that is gone.")));
            }
        }
    }

    /// A claim that cannot be given back stays written down, for the next drain.
    fn give_back(&self, claim: &mut Claim) -> bool {
        claim.release().unwrap_or_else(|cause| {
            let epic = claim.epic.as_deref().unwrap_or_default();
            self.runner.progress.tell(&RunEvent::Note(&format!("{epic} may still be claimed: {cause:#}")));
            false
        })
    }
}

/// An epic's closed issues are of no use without their work, so it goes on in the worktree that it last had.
fn place(project: &Project, job: &Assignment) -> Place {
    let last = journal::past(&project.paths).flatten().find(|record| is_on(record, &job.epic));
    match last.and_then(|record| record.order.worktree).filter(|worktree| worktree.exists()) {
        Some(worktree) => Place::OldWorktree(worktree),
        None => Place::NewWorktree { name: job.epic.clone(), merges: job.merges.clone() },
    }
}

/// A loop that has spent `before` may spend what the drain has left, on top of that.
fn allow(mut request: Request, budget: &Progress, before: Spent) -> Request {
    let Progress { limits, spent, .. } = budget;
    let seconds = |left: Duration| (left.as_millis() + u128::from(before.millis)).div_ceil(1000);
    request.frame.max_seconds = budget.time_left().map(|left| seconds(left).try_into().unwrap_or(u64::MAX));
    request.frame.max_tokens =
        (limits.tokens > 0).then(|| (limits.tokens - spent.tokens).saturating_add(before.tokens));
    request.frame.max_dollars =
        (limits.dollars > 0.0).then_some(limits.dollars - spent.dollars + before.dollars);
    Request { sees_cost: true, ..request }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exit_code_is_that_of_the_stop_or_of_the_first_unfinished_epic() {
        let issue = Issue { id: "t-1".into(), title: String::new(), status: String::new() };
        let row = |ending: Option<Ending>| EpicResult::new(&issue, ending.map(Halt::Ended), "");
        let mut report = DrainReport { rows: [Some(Ending::Proven), None].map(row).into(), stopped: None };
        assert_eq!(report.code(), 0);
        report.rows.extend([Some(Ending::Blocked), Some(Ending::Limit)].map(row));
        assert_eq!(report.code(), 6);
        report.stopped = Some((Halt::Signal(2), String::new()));
        assert_eq!(report.code(), 130);
    }

    #[test]
    fn an_epic_gets_what_the_drain_has_left() {
        let spent = |millis, tokens, dollars| Spent { rounds: 0, millis, tokens, dollars };
        let limits = Limits { iterations: 0, seconds: 100, tokens: 1000, dollars: 20.0 };
        let given = |limits, before| {
            let budget = Progress { limits, spent: spent(99_500, 400, 15.0), ..Progress::default() };
            let Request { frame, .. } = allow(Request::default(), &budget, before);
            (frame.max_seconds, frame.max_tokens, frame.max_dollars.unwrap_or(0.0))
        };
        assert_eq!(given(limits, Spent::default()), (Some(1), Some(600), 5.0));
        assert_eq!(given(limits, spent(7000, 50, 2.0)), (Some(8), Some(650), 7.0));
        assert_eq!(given(Limits::default(), spent(7000, 50, 2.0)), (None, None, 0.0));
    }

    #[test]
    fn an_epic_is_known_by_its_short_id_too() {
        let mut record = Record::default();
        let epic = crate::conditions::EpicCondition { id: "a3f".into(), edited_id: None };
        record.order.conditions.add(crate::conditions::Condition::Epic(epic));
        assert_eq!(["t-a3f", "t-ba3f", "t-a3f.1"].map(|id| is_on(&record, id)), [true, false, false]);
    }
}
