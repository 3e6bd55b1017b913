//! Cancels, pauses, resumes and amends a loop.

use anyhow::{Context, Result, ensure};

use super::plan::same_words;
use super::start::keep_within;
use super::{Caller, Project, Request};
use crate::guard::Watch;
use crate::language::Grammar;
use crate::rules::{DEFAULT_PROMISE, Ending, Finish, Limits};
use crate::store::holder::{Holder, Origin, RunState, TurnState};
use crate::store::record::{End, LoopChange, Order, Record, Update};
use crate::store::{OpenLoop, journal};

/// So many bytes of a message that changes the condition are repeated each round.
const AMENDMENT: usize = 1024;
const GONE: &str = "the loop has ended";
const USERS_CONDITION: &str = "only the user can change the user's condition";

impl Project {
    pub fn cancel(&self, live: &OpenLoop, caller: &Caller) -> Result<Update> {
        let by_agent = caller.is_agent();
        ensure!(!by_agent || is_the_agents(&live.record), "only the user can cancel the user's loop");
        let cancel = |record: &mut Record| {
            record.finish(
                Ending::Cancelled,
                if by_agent { "the agent ended its own loop" } else { "you asked it to stop" }.into(),
            );
            record.end.iter_mut().for_each(|end| end.by_agent = by_agent);
        };
        self.end_with(live, cancel)?.context(GONE)
    }

    pub fn pause(&self, live: &OpenLoop) -> Result<Update> {
        let pause = |record: &mut Record| {
            record.holder.state = RunState::Paused;
            Ok(LoopChange::Paused)
        };
        self.change(live, pause)?.context(GONE)
    }

    /// Sets a paused or left-over loop going for the caller, with any limits that the request states.
    pub fn resume(&self, live: &OpenLoop, request: &Request) -> Result<Update> {
        let resume = |record: &mut Record| {
            take_over(record, request);
            request.set_limits(record, request.limits(record.progress.limits, request.frame.more));
            Ok(LoopChange::Resumed)
        };
        let done = self.change(live, resume)?.context(GONE)?;
        let is_removed = done.record.end.as_ref().is_some_and(End::is_by_removal);
        // Only its own command can start the outer loop again.
        let may_revive = (done.record.holder.origin == Origin::Run) == (request.caller.origin == Origin::Run);
        if is_removed && may_revive { self.revive(done.record, request) } else { Ok(done) }
    }

    pub(super) fn wake(&self, live: &OpenLoop, request: &Request) -> Result<OpenLoop> {
        let bare =
            Request { caller: request.caller.clone(), turn: request.turn.clone(), ..Request::default() };
        self.paths.reload(&self.resume(live, &bare)?.record.id).context(GONE)
    }

    /// The ended loop that "resume" means: the caller's latest, or else the project's, if its ending allows.
    ///
    /// The outer loop takes only its own kind, and after an error too: an expired login must not lose a night's loop.
    pub fn resumable(&self, caller: &Caller) -> Option<Record> {
        let recent: Vec<_> = journal::recent(&self.paths).collect();
        let own =
            recent.iter().find(|record| caller.session.is_some() && record.holder.session == caller.session);
        let outer = caller.origin == Origin::Run;
        let latest = own.or(recent.iter().find(|record| !outer || record.holder.origin == Origin::Run))?;
        let is_its_heir = |other: &Record| other.resumes.as_ref() == Some(&latest.id);
        let taken =
            recent.iter().any(is_its_heir) || self.paths.loops().iter().any(|live| is_its_heir(&live.record));
        let end = latest.end.as_ref()?;
        (!taken && (end.is_resumable() || outer && end.ending == Ending::Error)).then(|| latest.clone())
    }

    /// Starts an ended loop again with a fresh allowance. It is still compared with its first start.
    pub fn revive(&self, old: Record, request: &Request) -> Result<Update> {
        let new = Record::new(old.holder.origin);
        // A loop that is too old has lost this folder.
        let _ = std::fs::rename(self.paths.keep(&old.id), self.paths.keep(&new.id));
        let order = Order { deadline: None, declinable: None, ..old.order };
        let mut record = Record { order, progress: old.progress.renewed(), resumes: Some(old.id), ..new };
        record.holder.leave();
        take_over(&mut record, request);
        request.set_limits(&mut record, request.limits(old.progress.limits, false));
        self.look_at_epic(&mut record);
        Ok(Update { change: LoopChange::Resumed, record: self.begin(&request.caller, record)?.0 })
    }

    /// Changes the limits or the condition. In a loop that is not its own, an agent may only lower the rounds.
    pub fn amend(&self, grammar: &Grammar, live: &OpenLoop, request: &Request) -> Result<Update> {
        let (caller, frame) = (&request.caller, &request.frame);
        let by_agent = caller.is_agent();
        let planned =
            request.has_condition().then(|| self.replan(grammar, &live.record, request)).transpose()?;
        let terms = planned.as_ref().unwrap_or(&live.record).order.terms();
        let allowance = self.allowance(caller, terms);
        let amend = |record: &mut Record| {
            let mut before = record.progress.limits;
            // An epic's limit counts another kind of round.
            if record.order.terms().counts_down != terms.counts_down {
                before.iterations = allowance.iterations;
            }
            let limits = request.limits(before, frame.more);
            if by_agent && is_the_agents(record) {
                keep_within(&limits, &allowance)?;
            } else if by_agent {
                ensure!(planned.is_none(), USERS_CONDITION);
                may_tighten(record, &limits)?;
            } else if record.holder.origin == Origin::Agent {
                record.holder.origin = caller.origin;
            }
            record.progress.agent_sets_limit &= frame.max_iterations.is_none();
            let condition = planned.is_some();
            if let Some(draft) = planned {
                // These may have moved on while the draft was made.
                let Order { prompt, first_check, sites, steering, .. } = std::mem::take(&mut record.order);
                record.order = Order { prompt, first_check, sites, steering, ..draft.order };
                record.progress.open = draft.progress.open;
                record.progress.observations = draft.progress.observations;
            }
            record.order.declinable = None;
            if !by_agent || is_the_agents(record) {
                protect(record, request);
            }
            request.set_limits(record, limits);
            Ok(LoopChange::Amended(condition))
        };
        self.change(live, amend)?.context(GONE)
    }

    /// The loop as it would be with the request's condition.
    fn replan(&self, grammar: &Grammar, record: &Record, request: &Request) -> Result<Record> {
        let (by_agent, frame, mut draft) = (request.caller.is_agent(), &request.frame, record.clone());
        ensure!(!by_agent || is_the_agents(record), USERS_CONDITION);
        let order = &mut draft.order;
        let adds = order.promise != DEFAULT_PROMISE && grammar.adds_a_condition(&request.prompt);
        // Saying the condition again does not trade its check for one that the agent has since prepared.
        let restated = frame.promise.as_deref().is_some_and(|promise| same_words(promise, &order.promise));
        if !restated
            || !frame.ignore.is_empty()
            || frame.verify.is_some()
            || frame.epic.is_some()
            || order.conditions.label().is_none()
        {
            // The user's "until it passes" must not pick up a command that someone else put in the task.
            let task = if by_agent || !order.foreign_task { order.task.as_deref() } else { None };
            // Nor must the agent's `cd` narrow the check.
            let request = Request { dir: order.dir.clone(), ..request.clone() };
            let new = self.plan(grammar, &request, task.unwrap_or_default()).conditions;
            match adds {
                true => new.0.into_iter().for_each(|condition| order.conditions.add(condition)),
                false => order.conditions = new,
            }
        }
        order.conditions.epic_mut().into_iter().for_each(|epic| epic.edited_id = None);
        order.promise = match &frame.promise {
            Some(promise) if adds && !restated => format!("{} and {promise}", order.promise),
            promise => promise.clone().unwrap_or_else(|| DEFAULT_PROMISE.into()),
        };
        order.edited_promise = None;
        let said = &request.prompt[..request.prompt.floor_char_boundary(AMENDMENT)];
        order.amendment = Some(said.to_owned()).filter(|said| !by_agent && !said.trim().is_empty());
        draft.progress.open = None;
        draft.progress.observations.clear();
        let has_check = |record: &Record| record.order.conditions.all_runners().next().is_some();
        if !has_check(record) && has_check(&draft) && self.needs_a_new_start(&mut draft) {
            self.take_baseline(&mut draft);
        }
        self.look_at_epic(&mut draft);
        Ok(draft)
    }

    /// A first check may need another folder recorded. That forgets all that was done so far, so the old start is kept
    /// if it will do, or if it shows harm.
    fn needs_a_new_start(&self, record: &mut Record) -> bool {
        let Some(changes) = self.changes(record) else { return record.order.baseline.is_none() };
        let (order, store) = (&record.order, self.paths.keep(&record.id));
        !order.conditions.all_runners().all(|runner| changes.workspace.sees(&order.sites.here(&runner.dir)))
            && !Watch { changes: &changes, runners: order.conditions.runners(), store: &store }.is_weakened()
    }
}

fn protect(record: &mut Record, request: &Request) {
    let protected = &mut record.order.protected;
    protected.retain(|glob| !request.frame.protect.contains(glob));
    protected.extend_from_slice(&request.frame.protect);
}

/// Only the user pauses a loop, and the agent must not undo that by ending it and starting another.
fn is_the_agents(record: &Record) -> bool {
    record.holder.origin == Origin::Agent && !record.holder.is_paused()
}

/// A limit that has run out already would be a cancel by another name, and so would any budget.
fn may_tighten(record: &Record, limits: &Limits) -> Result<()> {
    let state = &record.progress;
    keep_within(limits, &state.limits)?;
    ensure!(
        *limits == Limits { iterations: limits.iterations, ..state.limits },
        "only the user can change the budgets of the user's loop"
    );
    if limits.iterations != state.limits.iterations && !state.agent_sets_limit {
        ensure!(
            record.order.terms().finish != Finish::LastPass,
            "only the user can change the number of passes"
        );
        ensure!(
            limits.iterations > state.iteration,
            "that limit would end the user's loop; only the user can"
        );
    }
    Ok(())
}

/// A terminal has no session to give. A loop that it takes over waits for the next one that stops.
fn take_over(record: &mut Record, request: &Request) {
    let caller = &request.caller;
    let holder = &record.holder;
    if caller.origin != Origin::Terminal || holder.origin != Origin::Run && holder.is_abandoned() {
        if holder.is_abandoned() || caller.may_inherit(record) {
            record.shelve();
        }
        record.holder = request.holder();
    }
    protect(record, request);
    let turn = TurnState { unanswered: None, ..request.turn.clone() };
    record.holder = Holder { state: RunState::Running, turn, ..record.holder.clone() };
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Scratch, chat};
    use super::*;

    #[test]
    fn an_agent_may_tighten_the_users_loop_and_no_more() {
        let scratch = Scratch::new();
        let live = scratch.start("loop until it is fast, max 9 iterations");
        let by_agent = |text| {
            let mut request = scratch.request(text);
            request.caller.origin = Origin::Agent;
            scratch
                .project
                .amend(&Grammar::builtin(), &live, &request)
                .map(|done| done.record.progress.limits.iterations)
                .ok()
        };
        let asked =
            ["--max-iterations 10", "--max-iterations 0", "--completion-promise easy", "--max-iterations 4"];
        assert_eq!(asked.map(by_agent), [None, None, None, Some(4)]);
        assert!(
            scratch.project.cancel(&live, &Caller { origin: Origin::Agent, ..Caller::default() }).is_err()
        );
    }

    #[test]
    fn a_first_check_forgets_no_earlier_change() {
        let scratch = Scratch::new();
        scratch.start("loop until it is fast");
        scratch.write("a", "");
        let mut record = scratch.start("loop until `test -f b` passes").record;
        assert_eq!(scratch.project.changes(&mut record).unwrap().diff.changed, ["a"]);
    }

    #[test]
    fn a_condition_is_added_only_where_the_words_say_so() {
        for (text, expected) in [
            ("also keep going until `./b` passes", "./a, ./b"),
            ("keep going until `./b` passes as well", "./a, ./b"),
            ("keep going until `./b` passes too, 5 rounds max", "./a, ./b"),
            ("keep going until `./b` passes", "./b"),
            ("that was too slow, keep going until `./b` passes", "./b"),
        ] {
            let scratch = Scratch::new();
            scratch.start("loop until `./a` passes");
            assert_eq!(scratch.start(text).record.order.conditions.label().unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn an_amendment_adds_to_the_protected_paths() {
        let scratch = Scratch::new();
        let live = scratch.start("loop until it is fast --protect a");
        let request = scratch.request("loop until it is small --protect b --protect a");
        let done = scratch.project.amend(&Grammar::builtin(), &live, &request).unwrap();
        assert_eq!(done.record.order.protected, ["b", "a"]);
    }

    #[test]
    fn an_ended_loop_is_revived_once_and_only_after_some_endings() {
        for (ending, resumable) in [(Ending::Stalled, true), (Ending::Cancelled, false)] {
            let scratch = Scratch::new();
            let project = &scratch.project;
            project.end(&scratch.start("loop until it is fast"), ending, "").unwrap();
            assert_eq!(project.resumable(&chat("s")).is_some(), resumable);
            if let Some(old) = project.resumable(&chat("s")) {
                let record = project.revive(old, &scratch.request("")).unwrap().record;
                assert_eq!(
                    (record.order.promise(), record.holder.is_paused(), record.progress.iteration),
                    ("it is fast", false, 1)
                );
                assert!(project.resumable(&chat("other")).is_none());
            }
        }
    }
}
