//! Cancels, pauses, resumes and amends a loop.

use anyhow::{Context, Result, ensure};

use super::{Caller, Change, Done, Project, Request};
use crate::language::Grammar;
use crate::rules::{DEFAULT_PROMISE, Ending, Goal};
use crate::store::record::{Origin, Record, Watch};
use crate::store::{Live, journal};

const GONE: &str = "the loop has ended";

impl Project {
    pub fn cancel(&self, live: &Live, caller: &Caller) -> Result<Done> {
        let by_agent = caller.origin == Origin::Agent;
        ensure!(!by_agent || live.record.origin == Origin::Agent, "only the user can cancel the user's loop");
        let reason = if by_agent { "the agent ended its own loop" } else { "you asked it to stop" };
        self.end(live, Ending::Cancelled, reason)?.context(GONE)
    }

    pub fn pause(&self, live: &Live) -> Result<Done> {
        let pause = |record: &mut Record| {
            (record.paused, record.watch.pause_shown) = (true, true);
            Ok(Change::Paused)
        };
        self.change(live, pause)?.context(GONE)
    }

    /// Sets a paused or left-over loop going for the caller, with any limits that the request states.
    pub fn resume(&self, live: &Live, request: &Request) -> Result<Done> {
        let resume = |record: &mut Record| {
            take_over(record, request);
            record.state.limits = request.limits(record.state.limits, request.frame.more);
            Ok(Change::Resumed)
        };
        self.change(live, resume)?.context(GONE)
    }

    pub(super) fn wake(&self, live: &Live, request: &Request) -> Result<Live> {
        let bare =
            Request { caller: request.caller.clone(), watch: request.watch.clone(), ..Request::default() };
        self.place.reload(&self.resume(live, &bare)?.record.id).context(GONE)
    }

    /// The ended loop that "resume" means: the caller's latest, or else the project's, if its ending allows.
    ///
    /// The outer loop takes only its own kind, and after an error too: an expired login must not lose a night's loop.
    pub fn resumable(&self, caller: &Caller) -> Option<Record> {
        let recent: Vec<_> = journal::recent(&self.place).collect();
        let own = recent.iter().find(|record| caller.session.is_some() && record.session == caller.session);
        let outer = caller.origin == Origin::Run;
        let latest = own.or(recent.iter().find(|record| !outer || record.origin == Origin::Run))?;
        let is_its_heir = |other: &Record| other.resumes.as_ref() == Some(&latest.id);
        let taken =
            recent.iter().any(is_its_heir) || self.place.loops().iter().any(|live| is_its_heir(&live.record));
        let ending = latest.end.as_ref()?.ending;
        (!taken && (ending.is_resumable() || outer && ending == Ending::Error)).then(|| latest.clone())
    }

    /// Starts an ended loop again with a fresh allowance. It is still compared with its first start.
    pub fn revive(&self, old: Record, request: &Request) -> Result<Done> {
        let new = Record::new(old.origin);
        // A loop with no loose files has no such folder.
        let _ = std::fs::rename(self.place.keep(&old.id), self.place.keep(&new.id));
        let mut record = Record {
            state: old.state.renewed(),
            resumes: Some(old.id),
            dir: old.dir,
            prompt: old.prompt,
            task: old.task,
            promise: old.promise,
            edited_promise: old.edited_promise,
            check: old.check,
            edited_epic: old.edited_epic,
            baseline: old.baseline,
            notes: old.notes,
            launch: old.launch,
            left: true,
            ..new
        };
        take_over(&mut record, request);
        record.state.limits = request.limits(record.state.limits, false);
        Ok(Done { change: Change::Resumed, record: self.begin(&request.caller, record)?.0 })
    }

    /// Changes the limits or the condition. An agent may only tighten the limits of a loop that is not its own.
    pub fn amend(&self, grammar: &Grammar, live: &Live, request: &Request) -> Result<Done> {
        let by_agent = request.caller.origin == Origin::Agent;
        let mut planned = None;
        if request.has_condition() {
            ensure!(
                !by_agent || live.record.origin == Origin::Agent,
                "only the user can change the user's condition"
            );
            let mut draft = live.record.clone();
            let plan = self.plan(grammar, request, draft.task.as_deref().unwrap_or_default());
            let unwatched = std::mem::replace(&mut draft.check, plan.check).runners.is_empty();
            if unwatched && !draft.check.runners.is_empty() {
                self.take_baseline(&mut draft);
            }
            planned = Some((plan.goal, draft));
        }
        let amend = |record: &mut Record| {
            let limits = request.limits(record.state.limits, request.frame.more);
            if by_agent {
                let own = record.origin == Origin::Agent && limits.is_within(&self.settings.limits);
                ensure!(own || limits.is_within(&record.state.limits), "only the user can raise that limit");
            } else if record.origin == Origin::Agent {
                record.origin = request.caller.origin;
            }
            record.state.limits = limits;
            record.state.agent_sets_limit &= request.frame.max_iterations.is_none();
            let Some((goal, draft)) = planned else { return Ok(Change::Amended { condition: false }) };
            if record.state.goal == Goal::Epic && goal != Goal::Epic && request.frame.max_iterations.is_none()
            {
                record.state.limits.iterations = self.settings.limits.iterations;
            }
            record.promise = request.frame.promise.clone().unwrap_or_else(|| DEFAULT_PROMISE.into());
            (record.state.goal, record.check, record.baseline) = (goal, draft.check, draft.baseline);
            (record.edited_promise, record.edited_epic, record.finding) = (None, None, None);
            Ok(Change::Amended { condition: true })
        };
        self.change(live, amend)?.context(GONE)
    }
}

/// A terminal has no session to give. A loop that it takes over waits for the next one that stops.
fn take_over(record: &mut Record, request: &Request) {
    let caller = &request.caller;
    let stays = caller.origin == Origin::Terminal && (record.origin == Origin::Run || !record.is_abandoned());
    if !stays {
        if record.is_abandoned() || caller.may_inherit(record) {
            record.shelve();
        }
        (record.origin, record.session, record.host) = (caller.origin, caller.session.clone(), caller.host);
        (record.left, record.told) = (false, false);
    }
    record.paused = false;
    record.watch = Watch { unanswered: None, ..request.watch.clone() };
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
                .map(|done| done.record.state.limits.iterations)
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
    fn an_ended_loop_is_revived_once_and_only_after_some_endings() {
        for (ending, resumable) in [(Ending::Stalled, true), (Ending::Cancelled, false)] {
            let scratch = Scratch::new();
            let project = &scratch.project;
            project.end(&scratch.start("loop until it is fast"), ending, "").unwrap();
            assert_eq!(project.resumable(&chat("s")).is_some(), resumable);
            if let Some(old) = project.resumable(&chat("s")) {
                let record = project.revive(old, &scratch.request("")).unwrap().record;
                assert_eq!(
                    (record.promise(), record.paused, record.state.iteration),
                    ("it is fast", false, 1)
                );
                assert!(project.resumable(&chat("other")).is_none());
            }
        }
    }
}
