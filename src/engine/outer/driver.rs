//! Takes one loop from round to round, until it ends or is paused.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::lease::Lease;
use super::retry::FailureStreak;
use super::{Agent, AgentError, AgentRun, Halt, RetryPolicy, RunResult, caller, climbing, prompt};
use super::{Observer, RunEvent};
use crate::display::{report, words};
use crate::engine::{FinishedTurn, Project};
use crate::language::{Grammar, Signals};
use crate::platform::Stop;
use crate::rules::{Advice, CheckStatus, Ending, Round};
use crate::store::record::{FirstCheckStage, Launch, LoopChange, Update};

const POLL: Duration = Duration::from_millis(100);
/// A client that has finished has at least this long to exit by itself.
const EXIT: Duration = Duration::from_secs(2);
/// So many rounds in a row with a denied tool and no change end the loop. One may be spent on reading.
const DENIED_ROUNDS: u32 = 2;
const CAUSE: usize = 400;

/// All that stays the same from loop to loop.
pub struct Driver<'a> {
    pub project: &'a Project,
    pub grammar: &'a Grammar,
    pub agent: Box<dyn Agent>,
    pub reviewers: crate::engine::review::Reviewers,
    pub launch: Launch,
    pub policy: RetryPolicy,
    pub progress: Box<dyn Observer>,
    pub stop: Stop,
    /// The agent has been started before, so the user may have walked away.
    pub launched: Cell<bool>,
}

/// One loop in progress.
struct Drive<'a> {
    runner: &'a Driver<'a>,
    lease: Lease<'a>,
    advice: Option<Advice>,
    streak: FailureStreak,
    /// The denied tools that the user has been told of.
    denied: BTreeSet<String>,
    denied_rounds: u32,
    /// The loops on the same files that the user has been told of.
    neighbours: Vec<String>,
}

impl Driver<'_> {
    /// Runs a loop that has just been started or resumed for this process.
    pub fn drive(&self, begun: Update) -> Result<RunResult> {
        let mut lease = Lease::new(self.project, begun.record.clone());
        lease.edit(|record| record.order.launch = self.launch.clone())?;
        if lease.is_ours() {
            self.progress.tell(&RunEvent::Started(&begun));
        }
        let limits = lease.record.progress.limits;
        if !self.agent.reports() && (limits.tokens > 0 || limits.dollars > 0.0) {
            self.progress.tell(&RunEvent::Note("Tokens and dollars cannot be counted for this agent."));
        }
        let (streak, denied) = Default::default();
        let mut run = Drive {
            runner: self,
            lease,
            advice: None,
            streak,
            denied,
            denied_rounds: 0,
            neighbours: begun.record.neighbours,
        };
        run.get_ready()?;
        let mut why = None;
        while why.is_none() && run.may_go_on() {
            why = run.step()?;
        }
        run.retreat()?;
        let mut outcome = match (self.stop.signal(), why) {
            (Some(signal), _) => run.lease.leave(Halt::Signal(signal), "it was interrupted"),
            (None, why) => run.lease.leave(Halt::Paused, why.as_deref().unwrap_or("it was asked to pause")),
        }?;
        if outcome.record.end.is_some()
            && caller().owns(&outcome.record)
            && let Err(cause) = self.project.wrap_up(&mut outcome.record)
        {
            self.progress.tell(&RunEvent::Note(&format!("{cause:#}")));
        }
        self.progress.tell(&RunEvent::Stopped(&outcome));
        Ok(outcome)
    }
}

impl Drive<'_> {
    fn may_go_on(&self) -> bool {
        self.lease.is_ours() && !self.lease.record.holder.is_paused() && self.runner.stop.signal().is_none()
    }

    fn say(&self, note: Option<String>) {
        note.inspect(|note| self.runner.progress.tell(&RunEvent::Note(note)));
    }

    /// All that comes before the agent's first start, so that no round is spent on a loop that cannot work.
    fn get_ready(&mut self) -> Result<()> {
        let (runner, worktree) = (self.runner, self.lease.record.order.worktree.clone());
        if let Some(gone) = worktree.as_ref().filter(|worktree| !worktree.exists()) {
            return self
                .lease
                .end(Ending::Error, &format!("its worktree {} is gone", crate::text::path(&gone.top)));
        }
        self.retreat()?;
        let is_new = self.lease.record.order.first_check.stage == FirstCheckStage::Due;
        self.try_first()?;
        let mut seen =
            self.lease.record.progress.observations.iter().filter(|_| is_new && worktree.is_some());
        if let Some(broken) = seen.find(|seen| seen.status == CheckStatus::Broken) {
            let why = format!(
                "in the new worktree, {}. The setting `worktree_setup` names a command that prepares one",
                words::line(broken.obstacle.as_ref().unwrap_or(&broken.detail), CAUSE)
            );
            self.lease.end(Ending::Error, &why)?;
        } else if self.may_go_on() {
            runner.progress.show(&self.lease.record, "measuring the start");
            let told =
                climbing::calibrate(runner.project, &mut self.lease, &|| runner.stop.signal().is_some());
            self.or_end(told).map(|told| self.say(told))?;
        }
        let record = &self.lease.record;
        if record.end.is_some() && record.progress.spent.rounds == 0 && record.resumes.is_none() {
            worktree
                .iter()
                .filter(|worktree| worktree.is_unused())
                .for_each(|worktree| runner.discard(worktree));
        }
        Ok(())
    }

    fn retreat(&mut self) -> Result<()> {
        let told = climbing::retreat(self.runner.project, &mut self.lease);
        self.or_end(told).map(|told| self.say(told))
    }

    /// A climb that cannot take a round back must not build on it.
    fn or_end<T: Default>(&mut self, result: Result<T>) -> Result<T> {
        result.or_else(|cause| {
            self.say(Some(format!("{cause:#}")));
            self.lease.end(Ending::Error, &format!("{cause:#}")).map(|()| T::default())
        })
    }

    /// Runs the check before any work, if that is due.
    fn try_first(&mut self) -> Result<()> {
        let (runner, id) = (self.runner, self.lease.record.id.clone());
        let mut interrupted = || {
            let is_lost = self.lease.follow().is_err() || !self.lease.is_ours();
            runner.progress.show(&self.lease.record, "checking the start");
            is_lost || runner.stop.signal().is_some() || self.lease.record.progress.exhausted().is_some()
        };
        runner.project.first_check(&id, Duration::MAX, &mut interrupted)?;
        self.lease.edit(|_| {})
    }

    /// Starts the agent once, and deals with what comes of it. Returns a reason to pause, if there is one.
    fn step(&mut self) -> Result<Option<String>> {
        if let Some(why) = self.lease.record.progress.exhausted() {
            return self.lease.end(Ending::Limit, why).map(|()| None);
        }
        let (watched, account) = (!self.runner.launched.replace(true), self.attempt()?);
        let cause = account.trouble.as_ref().map(|trouble| {
            let (AgentError::Cut(cause)
            | AgentError::Limited { cause, .. }
            | AgentError::Failed { cause, .. }) = trouble;
            words::line(cause, CAUSE)
        });
        let is_round = matches!(account.trouble, None | Some(AgentError::Cut(_)));
        self.lease.edit(|record| {
            if is_round || account.used_tools {
                prompt::note(record, &account.reply, cause.as_deref());
            }
        })?;
        if !self.may_go_on() {
            return Ok(None);
        }
        let (policy, cause) = (&self.runner.policy, cause.unwrap_or_default());
        let left = self.lease.record.progress.time_left();
        match &account.trouble {
            None => self.judge(&account)?,
            Some(AgentError::Cut(_)) => {
                self.runner.progress.tell(&RunEvent::Note(&format!("The round was cut short: {cause}")));
                self.judge(&account)?;
            }
            Some(AgentError::Failed { lasting: true, .. }) if watched => {
                self.lease.end(Ending::Error, &cause)?
            }
            Some(AgentError::Failed { .. }) => match self.streak.failed(policy, &cause) {
                Ok(seconds) => self.wait(seconds, false, &cause)?,
                Err(why) => self.lease.end(Ending::Error, &why)?,
            },
            Some(AgentError::Limited { until, .. }) => {
                match self.streak.limited(policy, *until, Timestamp::now()) {
                    Ok(seconds) if until.is_some() && left.is_some_and(|left| left.as_secs() < seconds) => {
                        self.lease.end(
                            Ending::Limit,
                            &format!("the rate limit outlasts the time budget: {cause}"),
                        )?;
                    }
                    Ok(seconds) => self.wait(seconds, true, &cause)?,
                    Err(why) => return Ok(Some(format!("{why}: {cause}"))),
                }
            }
        }
        Ok(None)
    }

    fn attempt(&mut self) -> Result<AgentRun> {
        climbing::unsettle(&mut self.lease)?;
        let neighbours = self.runner.project.neighbours(&self.lease.record);
        let is_news = neighbours.iter().any(|id| !self.neighbours.contains(id));
        (self.neighbours, self.lease.record.neighbours) = (neighbours.clone(), neighbours);
        self.say(report::sharing(&self.lease.record).filter(|_| is_news));
        let (runner, record) = (self.runner, &self.lease.record);
        runner.progress.tell(&RunEvent::RoundStarted(record));
        let (dir, prompt, state) =
            (record.order.dir.clone(), prompt::compose(record, self.advice), &record.progress);
        let dollars = (state.limits.dollars > 0.0).then_some(state.limits.dollars - state.spent.dollars);
        let (began, mut counted, mut rests_until, mut fault) = (Instant::now(), (0, 0.0), None, Ok(()));
        let mut rested_at = 0;
        let mut watch = |account: &AgentRun| {
            self.count(account, &mut counted);
            fault = self.lease.follow();
            runner.progress.show(&self.lease.record, &account.activity);
            // A whole turn can pass between two looks, and its reply decides anew how long to wait.
            if account.tokens != rested_at {
                rested_at = account.tokens;
                rests_until = None;
            }
            rests_until =
                account.resting.then(|| rests_until.unwrap_or_else(|| Instant::now() + self.rest(account)));
            let overlong = runner.policy.round > 0 && began.elapsed().as_secs() >= runner.policy.round;
            // A pause lets the round finish, as it does in a chat.
            let reasons = [
                (
                    fault.is_err() || !self.lease.is_ours() || runner.stop.signal().is_some(),
                    "it was interrupted",
                ),
                (overlong, "it reached --max-round-time"),
                (rests_until.is_some_and(|until| Instant::now() >= until), "it had finished"),
            ];
            let why = reasons.into_iter().find_map(|(applies, why)| applies.then_some(why));
            why.or_else(|| self.lease.record.progress.exhausted()).map(String::from)
        };
        let account = runner.agent.run(&dir, &prompt, dollars, &mut watch);
        self.count(&account, &mut counted);
        fault.map(|()| account)
    }

    /// Takes in what is new in the account. `counted` is its tokens and dollars as they last stood.
    fn count(&mut self, account: &AgentRun, counted: &mut (u64, f64)) {
        self.lease.spend(account.tokens - counted.0, account.dollars - counted.1);
        *counted = (account.tokens, account.dollars);
        for tool in account.denied.iter().filter(|tool| self.denied.insert(tool.to_string())) {
            self.runner.progress.tell(&RunEvent::Denied {
                tool,
                hint: &self.runner.agent.flags_to_allow(&[tool.clone()].into()),
            });
        }
    }

    /// How long a background command is waited for, which may be a server that never ends.
    fn rest(&self, account: &AgentRun) -> Duration {
        let signals = self.signals(account);
        let waits = !signals.promised && signals.blocked.is_none();
        if waits { self.runner.project.settings.background_wait.max(EXIT) } else { EXIT }
    }

    fn signals(&self, account: &AgentRun) -> Signals {
        self.runner.grammar.signals(&account.reply, self.lease.record.order.promise())
    }

    fn judge(&mut self, account: &AgentRun) -> Result<()> {
        let runner = self.runner;
        self.streak = FailureStreak::default();
        while self.may_go_on() {
            let idle = runner.agent.reports() && !account.used_tools;
            let turn = FinishedTurn {
                signals: self.signals(account),
                reply: account.reply.clone(),
                idle,
                reviewers: Some(runner.reviewers),
                ..FinishedTurn::default()
            };
            let (id, before) = (self.lease.record.id.clone(), self.lease.record.progress.spent.rounds);
            let mut interrupted = || {
                // A fault here is met again when the verdict is saved.
                let _ = self.lease.follow();
                runner.progress.show(&self.lease.record, "checking");
                runner.stop.signal().is_some() || !caller().owns(&self.lease.record)
            };
            let Some(done) = runner.project.round(&id, &turn, &mut interrupted, |_| {})? else {
                return self.lease.edit(|_| {});
            };
            let change = done.change.clone();
            self.lease.take(Some(done));
            if self.lease.record.progress.spent.rounds > before {
                let settled = climbing::settle(runner.project, &mut self.lease);
                self.or_end(settled)?;
                runner.progress.tell(&RunEvent::RoundEnded(&self.lease.record));
            }
            // Otherwise the loop has stopped, or was changed during the check and is judged again.
            if let LoopChange::Continued(advice) = change {
                // A climb's prompt has its own account of the last round.
                self.advice = Some(advice).filter(|_| self.lease.record.order.conditions.climb().is_none());
                return self.heed_denials(&account.denied);
            }
        }
        Ok(())
    }

    fn heed_denials(&mut self, denied: &BTreeSet<String>) -> Result<()> {
        let in_vain = !denied.is_empty() && !moved(&self.lease.record.progress.rounds);
        self.denied_rounds = if in_vain { self.denied_rounds + 1 } else { 0 };
        if self.denied_rounds < DENIED_ROUNDS {
            return Ok(());
        }
        let tools = denied.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        let hint = self.runner.agent.flags_to_allow(denied);
        let why = format!(
            "nothing moves while the agent is denied {tools}; to allow that, add `{hint}` after `--`"
        );
        self.lease.end(Ending::Blocked, &why)
    }

    /// By the wall clock, which goes on while the machine sleeps.
    fn wait(&mut self, seconds: u64, rate_limit: bool, cause: &str) -> Result<()> {
        let span = SignedDuration::from_secs(seconds.try_into().unwrap_or(i64::MAX));
        let until = Timestamp::now().checked_add(span).unwrap_or(Timestamp::MAX);
        self.runner.progress.tell(&RunEvent::Waiting { seconds, until, rate_limit, cause });
        while self.may_go_on() && self.lease.record.progress.exhausted().is_none() {
            let Ok(left) = Duration::try_from(until.duration_since(Timestamp::now())) else { break };
            self.runner
                .progress
                .show(&self.lease.record, &format!("waiting {}", words::time(left.as_secs() + 1)));
            std::thread::sleep(POLL.min(left));
            self.lease.follow()?;
        }
        Ok(())
    }
}

/// Whether the last round changed the files or the count of what is left. Files that cannot be seen may have.
fn moved(rounds: &[Round]) -> bool {
    match rounds {
        [] => true,
        [first] => first.tree != Some(0),
        [.., before, last] => {
            last.tree.is_none() || (last.tree, last.failures) != (before.tree, before.failures)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_issue_is_movement_though_no_file_changed() {
        let moves = |rounds: &[(Option<u64>, u32)]| {
            let round = |&(tree, left): &_| Round { tree, failures: Some(left), ..Round::default() };
            moved(&rounds.iter().map(round).collect::<Vec<_>>())
        };
        assert!(!moves(&[(Some(0), 3)]) && !moves(&[(Some(7), 3), (Some(7), 3)]));
        assert!(
            moves(&[(Some(7), 3)]) && moves(&[(Some(0), 3), (Some(0), 2)]) && moves(&[(None, 3), (None, 3)])
        );
    }
}
