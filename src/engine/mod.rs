//! What can be done to a loop. A host's events, the command line, MCP and the outer loop are doors to these.

mod ask;
pub mod checkpoints;
mod control;
mod deadline;
pub mod events;
mod facts;
mod first_check;
mod follow;
pub mod outer;
mod own_checks;
mod plan;
mod request;
pub mod review;
mod round;
mod start;
mod steering;
#[cfg(test)]
pub mod testing;
mod tree;
mod wrap_up;

use anyhow::Result;

pub use request::{Caller, Request};
pub use round::FinishedTurn;

use crate::rules::Ending;
use crate::store::record::{LoopChange, Record, Update};
use crate::store::{OpenLoop, ProjectPaths, Settings};

/// A project with its settings.
pub struct Project {
    pub paths: ProjectPaths,
    pub settings: Settings,
}

impl Project {
    pub fn open(paths: ProjectPaths) -> Self {
        Self { settings: Settings::load(&paths), paths }
    }

    /// The caller's own loop.
    pub fn own(&self, caller: &Caller) -> Option<OpenLoop> {
        self.paths.loops().into_iter().find(|live| caller.owns(&live.record))
    }

    /// Edits the loop as it stands now, under the lock. `None` if it has ended meanwhile.
    ///
    /// `edit` says what it did. A loop whose state file is gone or broken ends instead.
    pub fn change(
        &self,
        live: &OpenLoop,
        edit: impl FnOnce(&mut Record) -> Result<LoopChange>,
    ) -> Result<Option<Update>> {
        let mut done = self.change_under_lock(live, edit)?;
        done.iter_mut().for_each(|done| self.follow_up(done));
        Ok(done)
    }

    fn change_under_lock(
        &self,
        live: &OpenLoop,
        edit: impl FnOnce(&mut Record) -> Result<LoopChange>,
    ) -> Result<Option<Update>> {
        let locked = self.paths.lock()?;
        let Some(mut live) = locked.refresh(live) else { return Ok(None) };
        if let Some(fault) = &live.fault {
            return Ok(Some(Update {
                change: LoopChange::Ended,
                record: locked.end_faulty(live.record, fault)?,
            }));
        }
        let change = edit(&mut live.record)?;
        if live.record.end.is_none() {
            match locked.save(&mut live) {
                Ok(()) => return Ok(Some(Update { change, record: live.record })),
                // A loop that cannot count its rounds would never end.
                Err(cause) => live.record.finish(Ending::Error, format!("{cause:#}")),
            }
        }
        Ok(Some(Update { change: LoopChange::Ended, record: locked.end(live.record)? }))
    }

    /// As [`Self::change`], for an edit that nobody need be told of.
    pub fn note(&self, live: &OpenLoop, edit: impl FnOnce(&mut Record)) -> Result<Option<Update>> {
        self.change(live, |record| {
            edit(record);
            Ok(LoopChange::Kept)
        })
    }

    /// Ends the loop between rounds.
    pub fn end(&self, live: &OpenLoop, ending: Ending, reason: &str) -> Result<Option<Update>> {
        self.end_with(live, |record| record.finish(ending, reason.into()))
    }

    fn end_with(&self, live: &OpenLoop, finish: impl FnOnce(&mut Record)) -> Result<Option<Update>> {
        let changes = self.changes(&mut live.record.clone());
        self.note(live, |record| {
            if let Some(changes) = &changes {
                record.progress.changed = Some(tree::changed_files(changes));
                record.progress.snapshot = Some(changes.now.id());
            }
            finish(record);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::testing::Scratch;
    use super::*;

    #[test]
    fn a_loop_that_has_ended_cannot_be_changed_back_to_life() {
        let scratch = Scratch::new();
        let live = scratch.start("loop until it is pretty");
        scratch.project.end(&live, Ending::Cancelled, "enough").unwrap();
        assert!(scratch.project.change(&live, |_| Ok(LoopChange::Resumed)).unwrap().is_none());
        assert!(!scratch.project.paths.has_loops());
    }
}
