//! What is asked of a loop, and by whom.

use std::path::PathBuf;

use jiff::Timestamp;

use super::deadline;
use crate::language::{Form, Frame, Reading};
use crate::rules::Limits;
use crate::store::holder::{Holder, HostProcess, Origin, TurnState};
use crate::store::record::Record;

/// Who is asking.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub origin: Origin,
    pub session: Option<String>,
    pub process: Option<HostProcess>,
    /// Its host tells us of each tool call, and of how a shell command ended.
    pub is_watched: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub caller: Caller,
    pub frame: Frame,
    pub form: Form,
    /// What the agent is handed each round.
    pub prompt: String,
    /// Where the user is.
    pub dir: PathBuf,
    pub explicit_verify: bool,
    /// The message has a sentence that is no part of the order.
    pub says_more: bool,
    /// The host is in plan mode.
    pub planning: bool,
    /// The agent reports what it costs, so a budget in dollars can be enforced.
    pub sees_cost: bool,
    /// The agent is a command of the user's, so there is no client to review with.
    pub scripted: bool,
    /// The reviewer that a flag names.
    pub reviewer: Option<String>,
    /// What the reader of the message has to tell the user.
    pub notes: Vec<String>,
    /// Where the session's turn stands.
    pub turn: TurnState,
}

impl Caller {
    /// A caller with no session. `process` is the client that it serves, or the outer loop itself.
    pub fn new(origin: Origin, process: Option<u32>) -> Self {
        Self { origin, process: process.map(|id| HostProcess { id, guessed: false }), ..Self::default() }
    }

    pub fn is_agent(&self) -> bool {
        self.origin == Origin::Agent
    }

    pub fn process_id(&self) -> Option<u32> {
        self.process.map(|process| process.id)
    }

    /// Whether this is the caller's own loop, of which it has one at a time.
    pub fn owns(&self, record: &Record) -> bool {
        let (holder, same_process) = (&record.holder, record.holder.process_id() == self.process_id());
        match self.origin {
            Origin::Chat => holder.session.is_some() && holder.session == self.session,
            Origin::Run => holder.origin == Origin::Run && same_process,
            Origin::Agent => same_process && !holder.has_left() || self.may_claim(record),
            Origin::Terminal | Origin::File => self.may_claim(record),
        }
    }

    /// Whether the loop waits for a session, and this one will do.
    pub fn may_claim(&self, Record { holder, .. }: &Record) -> bool {
        let waiting = holder.session.is_none() && holder.origin != Origin::Run;
        waiting
            && (holder.process.is_none() || holder.process_id() == self.process_id() || holder.is_abandoned())
    }

    /// Whether the loop's own session is gone, or seems to be. A process hosts one session at a time.
    pub fn may_inherit(&self, record: &Record) -> bool {
        let holder = &record.holder;
        let ousted =
            holder.session.is_some() && self.process.is_some() && holder.process_id() == self.process_id();
        !self.owns(record) && (holder.has_left() || holder.process_is_gone() || ousted)
    }
}

/// Whether a sentence of a few words has no part in the reading.
fn says_more(message: &str, reading: &Reading) -> bool {
    let read =
        || reading.spans.iter().map(|(_, span)| span).chain(reading.matches.iter().map(|rule| &rule.span));
    let mut end = 0;
    message.split_inclusive(['.', '!', '?', '\n', '。']).any(|sentence| {
        let start = end;
        end += sentence.len();
        sentence.split_whitespace().nth(2).is_some()
            && !read().any(|span| span.start < end && start < span.end)
    })
}

impl Request {
    pub fn new(caller: Caller, message: &str, reading: &Reading, dir: PathBuf) -> Self {
        Self {
            caller,
            frame: reading.frame.clone(),
            form: reading.form,
            prompt: reading.body.as_deref().unwrap_or(message).to_owned(),
            dir: dir.canonicalize().unwrap_or(dir),
            explicit_verify: reading.explicit_verify,
            says_more: reading.frame.task.is_none() && reading.body.is_none() && says_more(message, reading),
            notes: reading.notes.clone(),
            ..Self::default()
        }
    }

    pub fn has_condition(&self) -> bool {
        self.frame.promise.is_some() || self.frame.verify.is_some() || self.frame.epic.is_some()
    }

    /// The caller, holding a running loop.
    pub(super) fn holder(&self) -> Holder {
        let Caller { origin, session, process, .. } = self.caller.clone();
        Holder { origin, session, process, turn: self.turn.clone(), ..Holder::default() }
    }

    /// `limits`, with those that the request states. If `more`, they are added; no limit stays no limit.
    pub(super) fn limits(&self, limits: Limits, more: bool) -> Limits {
        let merge = |old: u64, given: Option<u64>| match given {
            Some(_) if more && old == 0 => old,
            Some(given @ 1..) if more => old.saturating_add(given),
            _ => given.unwrap_or(old),
        };
        let iterations = merge(limits.iterations.into(), self.frame.max_iterations.map(u64::from));
        Limits {
            iterations: u32::try_from(iterations).unwrap_or(u32::MAX),
            seconds: merge(limits.seconds, self.frame.max_seconds),
            tokens: merge(limits.tokens, self.frame.max_tokens),
            dollars: if self.sees_cost {
                self.frame.max_dollars.unwrap_or(limits.dollars)
            } else {
                limits.dollars
            },
        }
    }

    /// Sets the loop's limits, and takes in a time of day and any limit that cannot be enforced.
    pub(super) fn set_limits(&self, record: &mut Record, limits: Limits) {
        record.set_limits(limits);
        let (frame, Record { order, progress, .. }) = (&self.frame, record);
        if frame.stop_at.is_some() || frame.max_seconds.is_some() {
            order.deadline = frame.stop_at.and_then(|time| deadline::next(time, &jiff::ZonedDateTime::now()));
        }
        if let Some(deadline) = order.deadline {
            let left = u64::try_from(deadline.duration_since(Timestamp::now()).as_secs()).unwrap_or(0);
            let by_then = (progress.spent.millis / 1000 + left).max(1);
            match frame.max_seconds {
                Some(sooner @ 1..) if sooner < by_then => order.deadline = None,
                _ => progress.limits.seconds = by_then,
            }
        }
        if let Some(dollars) = frame.max_dollars
            && !self.sees_cost
        {
            order
                .unenforced
                .push(format!("${dollars}, since only `ralphloop run` with Claude Code is told the cost"));
        }
        order.unenforced.extend(frame.unenforced_limit.as_ref().map(|words| format!("\"{words}\"")));
        order.unenforced.dedup();
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Scratch, chat};
    use super::*;

    #[test]
    fn a_session_owns_only_its_own_loop() {
        let mut record = Scratch::new().start("run ralph").record;
        let other = Caller { session: Some("other".into()), ..Caller::new(Origin::Chat, Some(1)) };
        assert!(chat("s").owns(&record));
        assert!(!other.owns(&record) && !other.may_claim(&record) && !other.may_inherit(&record));
        record.holder.leave();
        assert!(other.may_inherit(&record));
    }

    #[test]
    fn more_adds_to_a_limit_and_never_makes_one() {
        let frame = Frame { max_iterations: Some(10), max_seconds: Some(60), ..Frame::default() };
        let limits = Request { frame, ..Request::default() }
            .limits(Limits { iterations: 5, ..Limits::default() }, true);
        assert_eq!((limits.iterations, limits.seconds), (15, 0));
    }

    #[test]
    fn a_sentence_beside_the_order_may_be_work() {
        let says_more = |text| says_more(text, &crate::language::Grammar::builtin().read_start(text));
        assert!(says_more("Users can't log in. Keep going until tests pass."));
        assert!(says_more("Keep going until tests pass. We need a CSV export."));
        assert!(!says_more("Keep going until `./ci.sh --all of it` passes. Stop after 10 rounds. Thanks!"));
    }
}
