//! Cancels, pauses, resumes and amends a loop.

use anyhow::{Context, Result, ensure};

use super::plan::same_words;
use super::start::keep_within;
use super::{Caller, Change, Done, Project, Request};
use crate::guard;
use crate::language::Grammar;
use crate::rules::{DEFAULT_PROMISE, Ending, Goal, Limits};
use crate::store::record::{Deed, Origin, Record, Watch};
use crate::store::{Live, Place, journal};

/// So many bytes of a message that changes the condition are repeated each round.
const AMENDMENT: usize = 1024;
const GONE: &str = "the loop has ended";
const USERS_CONDITION: &str = "only the user can change the user's condition";
/// Why a loop ended that its agent cancelled.
pub(super) const BY_AGENT: &str = "the agent ended its own loop";

impl Project {
    pub fn cancel(&self, live: &Live, caller: &Caller) -> Result<Done> {
        let by_agent = caller.origin == Origin::Agent;
        ensure!(!by_agent || is_the_agents(&live.record), "only the user can cancel the user's loop");
        let reason = if by_agent { BY_AGENT } else { "you asked it to stop" };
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
            record.set_limits(request.limits(record.state.limits, request.frame.more));
            request.note_limits(record);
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
            foreign_task: old.foreign_task,
            promise: old.promise,
            amendment: old.amendment,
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
        record.set_limits(request.limits(record.state.limits, false));
        request.note_limits(&mut record);
        self.look_at_epic(&mut record);
        Ok(Done { change: Change::Resumed, record: self.begin(&request.caller, record)?.0 })
    }

    /// Changes the limits or the condition. In a loop that is not its own, an agent may only lower the rounds.
    pub fn amend(&self, grammar: &Grammar, live: &Live, request: &Request) -> Result<Done> {
        let (caller, frame) = (&request.caller, &request.frame);
        let by_agent = caller.origin == Origin::Agent;
        let planned =
            request.has_condition().then(|| self.replan(grammar, &live.record, request)).transpose()?;
        let goal = planned.as_ref().map_or(live.record.state.goal, |draft| draft.state.goal);
        let allowance = self.allowance(caller, goal);
        let amend = |record: &mut Record| {
            let mut before = record.state.limits;
            // An epic's limit counts another kind of round.
            if (record.state.goal == Goal::Epic) != (goal == Goal::Epic) {
                before.iterations = allowance.iterations;
            }
            let limits = request.limits(before, frame.more);
            if by_agent && is_the_agents(record) {
                keep_within(&limits, &allowance)?;
            } else if by_agent {
                ensure!(planned.is_none(), USERS_CONDITION);
                may_tighten(record, &limits)?;
            } else if record.origin == Origin::Agent {
                record.origin = caller.origin;
            }
            record.state.agent_sets_limit &= frame.max_iterations.is_none();
            let condition = planned.is_some();
            if let Some(draft) = planned {
                record.promise = frame.promise.clone().unwrap_or_else(|| DEFAULT_PROMISE.into());
                (record.check, record.baseline, record.finding) =
                    (draft.check, draft.baseline, draft.finding);
                (record.state.goal, record.state.open) = (goal, draft.state.open);
                (record.edited_promise, record.edited_epic) = (None, None);
                let said = &request.prompt[..request.prompt.floor_char_boundary(AMENDMENT)];
                record.amendment = Some(said.to_owned()).filter(|said| !by_agent && !said.trim().is_empty());
            }
            record.set_limits(limits);
            request.note_limits(record);
            record.declinable = None;
            Ok(Change::Amended { condition })
        };
        self.change(live, amend)?.context(GONE)
    }

    /// The loop as it would be with the request's condition.
    fn replan(&self, grammar: &Grammar, record: &Record, request: &Request) -> Result<Record> {
        let by_agent = request.caller.origin == Origin::Agent;
        ensure!(!by_agent || is_the_agents(record), USERS_CONDITION);
        // The user's "until it passes" must not pick up a command that someone else put in the task.
        let task = record.task.as_deref().filter(|_| by_agent || !record.foreign_task);
        // Nor must the agent's `cd` narrow the check.
        let request = &Request { dir: record.dir.clone(), ..request.clone() };
        let mut plan = self.plan(grammar, request, task.unwrap_or_default());
        // Saying the condition again does not trade its check for one that the agent has since prepared.
        let frame = &request.frame;
        let restated = frame.promise.as_deref().is_some_and(|promise| same_words(promise, &record.promise));
        if restated && frame.verify.is_none() && frame.epic.is_none() && record.check.label().is_some() {
            (plan.goal, plan.check) = (record.state.goal, record.check.clone());
        }
        let mut draft = Record { check: plan.check, finding: None, edited_epic: None, ..record.clone() };
        (draft.state.goal, draft.state.open) = (plan.goal, None);
        // A loop with no check has only a rough baseline, which is kept if it shows that harm is done already.
        if record.check.runners.is_empty() && !draft.check.runners.is_empty() && !self.is_weakened(&draft) {
            self.take_baseline(&mut draft);
        }
        self.look_at_epic(&mut draft);
        Ok(draft)
    }

    fn is_weakened(&self, record: &Record) -> bool {
        let (root, keep) = (&self.place.root, self.place.keep(&record.id));
        let seen = record.baseline.as_ref().zip(self.look(record));
        seen.is_some_and(|(start, tree)| {
            let runners = &record.check.runners;
            !guard::weakened(
                start.folder(root),
                start.before(&tree, root, &keep, runners),
                runners,
                &Default::default(),
                &keep,
            )
            .is_empty()
        })
    }
}

impl Done {
    /// Keeps this for the caller's next hook to show. An agent's tools have no way to reach the user.
    pub fn keep_unshown(&self, place: &Place, caller: &Caller) -> Result<()> {
        let Some(host) = caller.host else { return Ok(()) };
        let deed = match &self.change {
            Change::Started(notes) => Deed::Started(notes.clone()),
            Change::Amended { condition } => Deed::Amended(*condition),
            _ => Deed::Ended,
        };
        place.keep_unshown(host, &self.record.id, deed)
    }

    /// What the caller's agent has done to loops since this was last asked.
    pub fn take_unshown(place: &Place, caller: &Caller) -> Vec<Self> {
        let done = |(deed, mut record): (Deed, Record)| {
            let change = match deed {
                Deed::Started(notes) => {
                    Change::Started([vec!["The agent started this loop.".into()], notes].concat())
                }
                Deed::Amended(condition) => Change::Amended { condition },
                Deed::Ended => Change::Ended,
            };
            record.end.take_if(|_| change != Change::Ended);
            Self { change, record }
        };
        caller.host.into_iter().flat_map(|host| place.take_unshown(host)).map(done).collect()
    }
}

/// Only the user pauses a loop, and the agent must not undo that by ending it and starting another.
fn is_the_agents(record: &Record) -> bool {
    record.origin == Origin::Agent && !record.paused
}

/// A limit that has run out already would be a cancel by another name, and so would any budget.
fn may_tighten(record: &Record, limits: &Limits) -> Result<()> {
    let state = &record.state;
    keep_within(limits, &state.limits)?;
    ensure!(
        *limits == Limits { iterations: limits.iterations, ..state.limits },
        "only the user can change the budgets of the user's loop"
    );
    if limits.iterations != state.limits.iterations && !state.agent_sets_limit {
        ensure!(state.goal != Goal::Passes, "only the user can change the number of passes");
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
