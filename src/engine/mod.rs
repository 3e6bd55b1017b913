//! What can be done to a loop. The hook, the command line, MCP and the outer loop are doors to these.

mod ask;
mod control;
mod deadline;
mod examine;
pub mod outer;
mod plan;
mod round;
mod start;
#[cfg(test)]
pub mod testing;

use anyhow::Result;

pub use round::Turn;
pub use start::Request;

use crate::rules::{Advice, Ending};
use crate::store::record::{Origin, Record};
use crate::store::{Live, Place, Settings};

/// How many changed files are remembered by name.
const NAMED_FILES: usize = 20;

/// A project with its settings.
pub struct Project {
    pub place: Place,
    pub settings: Settings,
}

/// Who is asking.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub origin: Origin,
    pub session: Option<String>,
    /// The process that hosts the session, or the outer loop.
    pub host: Option<u32>,
}

/// What became of a loop.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// With whatever the user should know about it.
    Started(Vec<String>),
    Amended {
        condition: bool,
    },
    /// Nothing that anyone need be told of.
    Kept,
    Paused,
    Resumed,
    /// Another round begins.
    Continued(Advice),
    /// The agent found that no loop was asked for.
    Declined,
    /// The record says how.
    Ended,
}

/// A loop, and what was just done to it.
#[derive(Clone, Debug)]
pub struct Done {
    pub change: Change,
    pub record: Record,
}

impl Caller {
    /// A user at the command line.
    pub fn terminal() -> Self {
        Self { origin: Origin::Terminal, ..Self::default() }
    }

    /// Whether this is the caller's own loop, of which it has one at a time.
    pub fn owns(&self, record: &Record) -> bool {
        match self.origin {
            Origin::Chat => record.session.is_some() && record.session == self.session,
            Origin::Run => record.origin == Origin::Run && record.host == self.host,
            Origin::Agent => record.host == self.host && !record.left || self.may_claim(record),
            Origin::Terminal | Origin::File => self.may_claim(record),
        }
    }

    /// Whether the loop waits for a session, and this one will do.
    pub fn may_claim(&self, record: &Record) -> bool {
        let waiting = record.session.is_none() && record.origin != Origin::Run;
        waiting && (record.host.is_none() || record.host == self.host || record.is_abandoned())
    }

    /// Whether the loop's own session is gone, or seems to be. A process hosts one session at a time.
    pub fn may_inherit(&self, record: &Record) -> bool {
        let ousted = record.session.is_some() && self.host.is_some() && record.host == self.host;
        !self.owns(record) && (record.left || record.host_is_gone() || ousted)
    }
}

impl Project {
    pub fn open(place: Place) -> Self {
        Self { settings: Settings::load(&place), place }
    }

    /// The caller's own loop.
    pub fn own(&self, caller: &Caller) -> Option<Live> {
        self.place.loops().into_iter().find(|live| caller.owns(&live.record))
    }

    /// Edits the loop as it stands now, under the lock. `None` if it has ended meanwhile.
    ///
    /// `edit` says what it did. A loop whose state file is gone or broken ends instead.
    pub fn change(
        &self,
        live: &Live,
        edit: impl FnOnce(&mut Record) -> Result<Change>,
    ) -> Result<Option<Done>> {
        let locked = self.place.lock()?;
        let Some(mut live) = locked.refresh(live) else { return Ok(None) };
        if let Some(fault) = &live.fault {
            return Ok(Some(Done { change: Change::Ended, record: locked.end_faulty(live.record, fault)? }));
        }
        let change = edit(&mut live.record)?;
        let (ending, reason) = match live.record.end.take() {
            Some(end) => (end.ending, end.reason),
            None => match locked.save(&mut live) {
                Ok(()) => return Ok(Some(Done { change, record: live.record })),
                // A loop that cannot count its rounds would never end.
                Err(cause) => (Ending::Error, format!("{cause:#}")),
            },
        };
        Ok(Some(Done { change: Change::Ended, record: locked.end(live.record, ending, reason)? }))
    }

    /// Ends the loop between rounds.
    pub fn end(&self, live: &Live, ending: Ending, reason: &str) -> Result<Option<Done>> {
        let changed = self.look(&live.record).as_ref().map(changed_files);
        self.change(live, |record| {
            record.changed = changed.or(record.changed.take());
            record.finish(ending, reason.into());
            Ok(Change::Ended)
        })
    }

    fn look(&self, record: &Record) -> Option<crate::workspace::Tree> {
        record.baseline.as_ref()?.look(&self.place.root, &self.place.keep(&record.id)).ok()
    }
}

fn changed_files(tree: &crate::workspace::Tree) -> (usize, Vec<String>) {
    (tree.changed.len(), tree.changed.iter().take(NAMED_FILES).cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::testing::{Scratch, chat};
    use super::*;

    #[test]
    fn a_loop_that_has_ended_cannot_be_changed_back_to_life() {
        let scratch = Scratch::new();
        let live = scratch.start("loop until it is pretty");
        scratch.project.end(&live, Ending::Cancelled, "enough").unwrap();
        assert!(scratch.project.change(&live, |_| Ok(Change::Resumed)).unwrap().is_none());
        assert!(!scratch.project.place.has_loops());
    }

    #[test]
    fn a_session_owns_only_its_own_loop() {
        let record = Scratch::new().start("run ralph").record;
        let other = Caller { host: Some(1), ..chat("other") };
        assert!(chat("s").owns(&record));
        assert!(!other.owns(&record) && !other.may_claim(&record) && !other.may_inherit(&record));
        assert!(other.may_inherit(&Record { left: true, ..record }));
    }
}
