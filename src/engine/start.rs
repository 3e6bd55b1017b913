//! Starts a loop.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Caller, Project, Request};
use crate::conditions::{Check, Condition, PassesCondition, Scene};
use crate::language::{Form, Grammar};
use crate::rules::{CheckStatus, DEFAULT_PROMISE, Limits, Terms};
use crate::store::holder::Origin;
use crate::store::record::{FirstCheckStage, LoopChange, Order, Record, Update};
use crate::store::{OpenLoop, journal};

/// The user's message waits for the first look at an epic, so that gets less time than a round's.
const FIRST_LOOK: Duration = Duration::from_secs(20);

impl Project {
    /// Starts a loop. If the caller has one, a request with a task replaces it and one without changes it.
    pub fn start(&self, grammar: &Grammar, request: &Request) -> Result<Update> {
        let bare = request.frame.task.is_none() && request.frame.epic.is_none();
        if bare
            && !request.caller.is_agent()
            && let Some(own) = self.own(&request.caller).filter(|live| live.fault.is_none())
        {
            let live = if own.record.holder.is_paused() { self.wake(&own, request)? } else { own };
            return self.amend(grammar, &live, request);
        }
        let (mut record, notes) = self.compose(grammar, request)?;
        let is_plain_phrase = request.form == Form::Phrase && request.caller.origin == Origin::Chat;
        if is_plain_phrase && record.order.conditions.label().is_none() && !request.frame.has_limit() {
            record.order.declinable = Some(request.frame.clone());
        }
        self.launch(&request.caller, record, notes, request.caller.is_watched && !request.planning)
    }

    /// The loop that the request asks for, with its baseline, and what the user should know about it.
    pub(super) fn compose(&self, grammar: &Grammar, request: &Request) -> Result<(Record, Vec<String>)> {
        let (frame, caller) = (&request.frame, &request.caller);
        let plan = self.first_plan(grammar, request);
        let mut record = Record { holder: request.holder(), ..Record::new(caller.origin) };
        record.order = Order {
            dir: request.dir.clone(),
            prompt: request.prompt.clone(),
            task: frame.task.clone().or(plan.implied_task),
            promise: frame.promise.clone().unwrap_or_else(|| DEFAULT_PROMISE.into()),
            conditions: plan.conditions,
            says_more: request.says_more,
            protected: frame.protect.clone(),
            sites: self.sites_at_start(&request.dir),
            review: self.review_policy(request),
            asks_for_checks: caller.is_watched,
            ..record.order
        };
        let terms = record.order.terms();
        let defaults = self.allowance(caller, terms);
        request.set_limits(&mut record, request.limits(defaults, false));
        if caller.is_agent() {
            keep_within(&record.progress.limits, &defaults)?;
        }
        if request.form == Form::AgentLoop && !terms.counts_down {
            record.progress.agent_sets_limit = frame.max_iterations.is_none();
            let counted = frame.max_iterations.is_some_and(|count| count > 0);
            if counted && terms == Terms::default() && !request.has_condition() {
                record.order.conditions.add(Condition::Passes(PassesCondition {}));
            }
        }
        let notes =
            request.notes.iter().cloned().chain(plan.notes).chain(self.take_baseline(&mut record)).collect();
        self.keep_assignment(&record);
        Ok((record, notes))
    }

    /// Sets a composed loop going. Unless `check_now`, its first check waits for the agent's first tool call.
    pub(super) fn launch(
        &self,
        caller: &Caller,
        mut record: Record,
        mut notes: Vec<String>,
        check_now: bool,
    ) -> Result<Update> {
        notes.extend(self.look_at_epic(&mut record));
        // Where we cannot hold the agent back, it might work while the check runs.
        let can_wait = caller.is_watched || caller.origin != Origin::Chat;
        if can_wait && record.order.conditions.is_tried_first() && !self.settings.start_wait.is_zero() {
            record.order.first_check.stage = FirstCheckStage::Due;
        }
        let keep = self.paths.keep(&record.id);
        let (mut record, replaced) =
            self.begin(caller, record).inspect_err(|_| drop(std::fs::remove_dir_all(keep)))?;
        if replaced {
            notes.insert(0, "This replaces the loop that was running.".into());
        }
        record.neighbours = self.neighbours(&record);
        notes.extend(crate::display::report::sharing(&record));
        self.prepare_in_background(&record, check_now);
        Ok(Update { change: LoopChange::Started(notes), record })
    }

    /// The limits of a loop that states none, which are also the most that an agent may ask for.
    ///
    /// The rounds of loops that an agent has just cancelled count, or it could start afresh for ever.
    pub(super) fn allowance(&self, caller: &Caller, terms: Terms) -> Limits {
        let mut limits = self.settings.limits_for(terms);
        if caller.is_agent() && limits.iterations > 0 {
            let own = journal::past(&self.paths)
                .flatten()
                .filter(|past| past.holder.process_id() == caller.process_id());
            let dropped = own.take_while(|past| past.end.as_ref().is_some_and(|end| end.by_agent));
            let used = dropped.fold(0, |used: u32, past| used.saturating_add(past.progress.spent.rounds));
            limits.iterations = limits.iterations.saturating_sub(used).max(1);
        }
        limits
    }

    /// Counts an epic's issues, so that the first round is told of them and its progress shows.
    ///
    /// Returns a note if that fails. The loop starts even so, since the agent may be about to mend it.
    pub(super) fn look_at_epic(&self, record: &mut Record) -> Option<String> {
        let began = Instant::now();
        let late = || began.elapsed() > FIRST_LOOK;
        let (store, mut cancelled) = (self.paths.keep(&record.id), late);
        let mut scene = Scene::new(&self.paths.root, &store, self.settings.check_timeout, &mut cancelled);
        let seen = record.order.conditions.epic_mut()?.observe(&mut scene)?;
        if seen.status == CheckStatus::Broken {
            let cause = if late() { "`bd` is slow to answer" } else { &seen.detail };
            return Some(format!("The epic cannot be read so far: {cause}."));
        }
        record.progress.open = seen.failures;
        record.progress.observations = vec![seen];
        None
    }

    /// Saves a new loop in place of the caller's own. Says whether there was one.
    pub(super) fn begin(&self, caller: &Caller, record: Record) -> Result<(Record, bool)> {
        ensure!(self.paths.root.is_dir(), "the project {} does not exist", self.paths.root.display());
        let (locked, mut live) = (self.paths.lock()?, OpenLoop::new(record));
        let own: Vec<_> = self.paths.loops().into_iter().filter(|old| caller.owns(&old.record)).collect();
        ensure!(own.is_empty() || !caller.is_agent(), "this session has a loop already");
        let replaced = own.iter().any(|old| old.fault.is_none());
        locked.replace(own, &mut live)?;
        Ok((live.record, replaced))
    }
}

/// Refuses an agent's limits if one is looser than its like in `most`.
pub(super) fn keep_within(limits: &Limits, most: &Limits) -> Result<()> {
    let named = [("rounds", most.iterations.into()), ("seconds", most.seconds), ("tokens", most.tokens)];
    let set = named.into_iter().filter(|(_, most)| *most > 0).map(|(unit, most)| format!("{most} {unit}"));
    ensure!(
        limits.is_within(most),
        "only the user can allow more than {}",
        set.collect::<Vec<_>>().join(", ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::testing::Scratch;
    use crate::rules::Finish;

    #[test]
    fn a_second_start_replaces_with_a_task_and_amends_without() {
        let scratch = Scratch::new();
        let first = scratch.start("fix the parser and keep going until it is fast").record;
        let amended = scratch.start("loop until it is small").record;
        assert_eq!(
            (&amended.id, &amended.order.prompt, amended.order.promise()),
            (&first.id, &first.order.prompt, "it is small")
        );
        let second = scratch.start("start a ralph loop to write docs").record;
        assert_ne!(second.id, first.id);
        assert_eq!((second.file, scratch.project.paths.loops().len()), (first.file, 1));
    }

    #[test]
    fn an_agent_loop_counts_passes_or_sets_its_own_limit() {
        let record = |flags| Scratch::new().start(&format!("*agent-loop \"polish\" {flags}")).record;
        assert_eq!(record("--max-iterations 3").order.terms().finish, Finish::LastPass);
        assert_eq!(
            record("--max-iterations 3 --completion-promise OK").order.terms().finish,
            Finish::Promise
        );
        assert!(record("").progress.agent_sets_limit);
    }
}
