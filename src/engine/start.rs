//! Starts a loop.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::control::BY_AGENT;
use super::examine::Scope;
use super::{Caller, Change, Done, Project, deadline};
use crate::language::{Form, Frame, Grammar, Reading};
use crate::rules::{DEFAULT_PROMISE, Goal, Limits, Outcome};
use crate::store::record::{Origin, Record, Watch, default_limits};
use crate::store::{Live, journal};
use crate::workspace::Baseline;

/// The user's message waits for the first look at an epic, so that gets less time than a round's.
const FIRST_LOOK: Duration = Duration::from_secs(20);

/// What is asked of a loop, and by whom.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub caller: Caller,
    pub frame: Frame,
    /// What the agent is handed each round.
    pub prompt: String,
    /// Where the user is.
    pub dir: PathBuf,
    pub explicit_verify: bool,
    /// It came as `*agent-loop`.
    pub agent_loop: bool,
    /// The host is in plan mode.
    pub planning: bool,
    /// The agent reports what it costs, so a budget in dollars can be enforced.
    pub sees_cost: bool,
    /// What the reader of the message has to tell the user.
    pub notes: Vec<String>,
    /// The message was a plain phrase, which the agent may find to be no order.
    pub plain_phrase: bool,
    /// Where the host's account of the session stands.
    pub watch: Watch,
}

impl Request {
    pub fn new(caller: Caller, message: &str, reading: &Reading, dir: PathBuf) -> Self {
        Self {
            caller,
            frame: reading.frame.clone(),
            prompt: reading.body.as_deref().unwrap_or(message).to_owned(),
            dir: dir.canonicalize().unwrap_or(dir),
            explicit_verify: reading.explicit_verify,
            agent_loop: reading.form == Form::AgentLoop,
            notes: reading.notes.clone(),
            ..Self::default()
        }
    }

    pub fn has_condition(&self) -> bool {
        self.frame.promise.is_some() || self.frame.verify.is_some() || self.frame.epic.is_some()
    }

    /// `limits`, with those that the request states. If `more`, they are added; no limit stays no limit.
    pub(super) fn limits(&self, limits: Limits, more: bool) -> Limits {
        let merge = |old: u64, given: Option<u64>| match given {
            Some(given @ 1..) if more && old > 0 => old.saturating_add(given),
            _ => given.filter(|_| !more || old > 0).unwrap_or(old),
        };
        let iterations = merge(limits.iterations.into(), self.frame.max_iterations.map(u64::from));
        Limits {
            iterations: u32::try_from(iterations).unwrap_or(u32::MAX),
            seconds: merge(limits.seconds, self.frame.max_seconds),
            tokens: merge(limits.tokens, self.frame.max_tokens),
            dollars: self.frame.max_dollars.filter(|_| self.sees_cost).unwrap_or(limits.dollars),
        }
    }

    /// Takes in a time of day and any limit that cannot be enforced. The other limits are set first.
    pub(super) fn note_limits(&self, record: &mut Record) {
        let frame = &self.frame;
        if frame.stop_at.is_some() || frame.max_seconds.is_some() {
            record.deadline =
                frame.stop_at.and_then(|time| deadline::next(time, &jiff::ZonedDateTime::now()));
        }
        if let Some(deadline) = record.deadline {
            let left = u64::try_from(deadline.duration_since(jiff::Timestamp::now()).as_secs()).unwrap_or(0);
            let by_then = (record.state.spent.millis / 1000 + left).max(1);
            let sooner = frame.max_seconds.filter(|seconds| (1..by_then).contains(seconds));
            record.state.limits.seconds = sooner.unwrap_or(by_then);
            record.deadline.take_if(|_| sooner.is_some());
        }
        let money = frame.max_dollars.filter(|_| !self.sees_cost);
        let money = money.map(|dollars| {
            format!("${dollars}, since only `ralphloop run` with Claude Code is told the cost")
        });
        record.unenforced.extend(
            money.into_iter().chain(frame.unenforced_limit.as_ref().map(|words| format!("\"{words}\""))),
        );
        record.unenforced.dedup();
    }
}

impl Project {
    /// Starts a loop. If the caller has one, a request with a task replaces it and one without changes it.
    pub fn start(&self, grammar: &Grammar, request: &Request) -> Result<Done> {
        let own = self.own(&request.caller).filter(|live| live.fault.is_none());
        let bare = request.frame.task.is_none() && request.frame.epic.is_none();
        if let Some(own) = own.filter(|_| bare && request.caller.origin != Origin::Agent) {
            let live = if own.record.paused { self.wake(&own, request)? } else { own };
            return self.amend(grammar, &live, request);
        }
        let (mut record, mut notes) = self.compose(grammar, request)?;
        notes.extend(self.take_baseline(&mut record));
        if request.plain_phrase && record.check.label().is_none() && !request.frame.has_limit() {
            record.declinable = Some(request.frame.clone());
        }
        self.launch(&request.caller, record, notes)
    }

    /// Sets a composed loop going.
    pub(super) fn launch(&self, caller: &Caller, mut record: Record, mut notes: Vec<String>) -> Result<Done> {
        notes.extend(self.look_at_epic(&mut record));
        let keep = self.place.keep(&record.id);
        let (record, replaced) =
            self.begin(caller, record).inspect_err(|_| drop(std::fs::remove_dir_all(keep)))?;
        if replaced {
            notes.insert(0, "This replaces the loop that was running.".into());
        }
        Ok(Done { change: Change::Started(notes), record })
    }

    pub(super) fn compose(&self, grammar: &Grammar, request: &Request) -> Result<(Record, Vec<String>)> {
        let (frame, caller) = (&request.frame, &request.caller);
        let plan = self.first_plan(grammar, request);
        let epic = frame.epic.as_ref().map(|id| format!("drain epic {id}"));
        let list = plan.check.checklist.as_ref().map(|list| format!("work through {}", list.name));
        let mut record = Record {
            session: caller.session.clone(),
            host: caller.host,
            dir: request.dir.clone(),
            prompt: request.prompt.clone(),
            task: frame.task.clone().or(epic).or(list),
            promise: frame.promise.clone().unwrap_or_else(|| DEFAULT_PROMISE.into()),
            check: plan.check,
            watch: request.watch.clone(),
            ..Record::new(caller.origin)
        };
        let (state, defaults) = (&mut record.state, self.allowance(caller, plan.goal));
        (state.goal, state.limits) = (plan.goal, request.limits(defaults, false));
        if caller.origin == Origin::Agent {
            keep_within(&state.limits, &defaults)?;
        }
        if request.agent_loop && state.goal != Goal::Epic {
            state.agent_sets_limit = frame.max_iterations.is_none();
            let counted = frame.max_iterations.is_some_and(|count| count > 0);
            if counted && state.goal == Goal::Promise && !request.has_condition() {
                state.goal = Goal::Passes;
            }
        }
        request.note_limits(&mut record);
        Ok((record, [request.notes.clone(), plan.notes].concat()))
    }

    /// The limits of a loop that states none, which are also the most that an agent may ask for.
    ///
    /// The rounds of loops that an agent has just cancelled count, or it could start afresh for ever.
    pub(super) fn allowance(&self, caller: &Caller, goal: Goal) -> Limits {
        let mut limits = default_limits(&self.settings, goal);
        if caller.origin == Origin::Agent && limits.iterations > 0 {
            let own = journal::past(&self.place).flatten().filter(|past| past.host == caller.host);
            let dropped = own.take_while(|past| past.end.as_ref().is_some_and(|end| end.reason == BY_AGENT));
            let used = dropped.fold(0, |used: u32, past| used.saturating_add(past.state.spent.rounds));
            limits.iterations = limits.iterations.saturating_sub(used).max(1);
        }
        limits
    }

    /// Counts an epic's issues, so that the first round is told of them and its progress shows.
    ///
    /// Returns a note if that fails. The loop starts even so, since the agent may be about to mend it.
    pub(super) fn look_at_epic(&self, record: &mut Record) -> Option<String> {
        record.check.epic.as_ref()?;
        let began = Instant::now();
        let late = || began.elapsed() > FIRST_LOOK;
        let mut scope = Scope { tree: None, promised: false, may_run: false, cancelled: &mut { late } };
        let finding = self.examine(record, &mut scope)?;
        if finding.round.check == Outcome::Broken {
            let cause = if late() { "`bd` is slow to answer" } else { &finding.detail };
            return Some(format!("The epic cannot be read so far: {cause}."));
        }
        (record.state.open, record.finding) = (finding.round.failures, Some(finding));
        None
    }

    /// Only a check that can be weakened needs the project read now. Returns a note if it cannot be.
    pub(super) fn take_baseline(&self, record: &mut Record) -> Option<String> {
        let (root, keep) = (&self.place.root, self.place.keep(&record.id));
        let taken = match record.check.runners.is_empty() {
            true => Ok(Baseline::lazy(root)),
            false => Baseline::for_check(root, &keep, &record.check.runners),
        };
        let note =
            taken.as_ref().err().map(|cause| format!("Changes to the tests cannot be watched: {cause:#}."));
        record.baseline = taken.ok();
        note
    }

    /// Saves a new loop in place of the caller's own. Says whether there was one.
    pub(super) fn begin(&self, caller: &Caller, record: Record) -> Result<(Record, bool)> {
        ensure!(self.place.root.is_dir(), "the project {} does not exist", self.place.root.display());
        let (locked, mut live) = (self.place.lock()?, Live::new(record));
        let own: Vec<_> = self.place.loops().into_iter().filter(|old| caller.owns(&old.record)).collect();
        ensure!(own.is_empty() || caller.origin != Origin::Agent, "this session has a loop already");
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
    use super::*;

    #[test]
    fn a_second_start_replaces_with_a_task_and_amends_without() {
        let scratch = Scratch::new();
        let first = scratch.start("fix the parser and keep going until it is fast").record;
        let amended = scratch.start("loop until it is small").record;
        assert_eq!(
            (&amended.id, &amended.prompt, amended.promise()),
            (&first.id, &first.prompt, "it is small")
        );
        let second = scratch.start("start a ralph loop to write docs").record;
        assert_ne!(second.id, first.id);
        assert_eq!((second.file, scratch.project.place.loops().len()), (first.file, 1));
    }

    #[test]
    fn an_agent_loop_counts_passes_or_sets_its_own_limit() {
        let state = |text| Scratch::new().start(text).record.state;
        assert_eq!(state("*agent-loop \"polish\" --max-iterations 3").goal, Goal::Passes);
        assert_eq!(
            state("*agent-loop \"polish\" --max-iterations 3 --completion-promise OK").goal,
            Goal::Promise
        );
        assert!(state("*agent-loop \"polish\"").agent_sets_limit);
    }

    #[test]
    fn more_adds_to_a_limit_and_never_makes_one() {
        let frame = Frame { max_iterations: Some(10), max_seconds: Some(60), ..Frame::default() };
        let limits = Request { frame, ..Request::default() }
            .limits(Limits { iterations: 5, ..Limits::default() }, true);
        assert_eq!((limits.iterations, limits.seconds), (15, 0));
    }
}
