//! The loop that this process runs, which another terminal may end, pause or take over at any time.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Halt, RunResult, caller};
use crate::engine::Project;
use crate::rules::Ending;
use crate::store::journal;
use crate::store::record::Record;
use crate::store::record::Update;

/// How often the loop is read again, and how often what it has spent is saved against a kill.
const LOOK: Duration = Duration::from_millis(300);
const SAVE: Duration = Duration::from_secs(3);

pub struct Lease<'a> {
    project: &'a Project,
    /// As last read, with all that has been spent since.
    pub record: Record,
    /// The tokens and dollars that are not on disk yet.
    owed: (u64, f64),
    looked: Instant,
    saved: Instant,
}

impl<'a> Lease<'a> {
    pub fn new(project: &'a Project, record: Record) -> Self {
        Self { project, record, owed: (0, 0.0), looked: Instant::now(), saved: Instant::now() }
    }

    /// Whether it has not ended and nobody has taken it over.
    pub fn is_ours(&self) -> bool {
        self.record.end.is_none() && caller().owns(&self.record)
    }

    pub fn spend(&mut self, tokens: u64, dollars: f64) {
        self.owed = (self.owed.0.saturating_add(tokens), self.owed.1 + dollars);
        add(&mut self.record, (tokens, dollars));
    }

    /// Keeps the record current. It is cheap enough to call at every turn of a wait.
    pub fn follow(&mut self) -> Result<()> {
        if self.saved.elapsed() >= SAVE {
            return self.edit(|_| {});
        } else if self.looked.elapsed() >= LOOK {
            self.looked = Instant::now();
            match self.project.paths.reload(&self.record.id).filter(|live| live.fault.is_none()) {
                Some(live) => self.record = live.record,
                None => return self.edit(|_| {}),
            }
            add(&mut self.record, self.owed);
        }
        self.record.tick();
        Ok(())
    }

    /// Saves what was spent, and makes the edit if the loop is still ours.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Record)) -> Result<()> {
        let owed = std::mem::take(&mut self.owed);
        let change = |record: &mut Record| {
            add(record, owed);
            if caller().owns(record) {
                edit(record);
            }
        };
        let live = self.project.paths.reload(&self.record.id);
        let done = live.map(|live| self.project.note(&live, change)).transpose()?;
        self.take(done.flatten());
        Ok(())
    }

    /// As [`Self::edit`], but a loop that has ended is changed in the journal.
    pub fn amend(&mut self, edit: impl FnOnce(&mut Record)) -> Result<()> {
        let mut edit = Some(edit);
        self.edit(|record| edit.take().map_or((), |edit| edit(record)))?;
        let Some(edit) = edit.filter(|_| self.record.end.is_some()) else { return Ok(()) };
        edit(&mut self.record);
        journal::amend(&self.project.paths, &self.record)
    }

    pub fn end(&mut self, ending: Ending, reason: &str) -> Result<()> {
        self.edit(|_| {})?;
        if self.is_ours()
            && let Some(live) = self.project.paths.reload(&self.record.id)
        {
            self.take(self.project.end(&live, ending, reason)?);
        }
        Ok(())
    }

    /// Takes in what an operation did. With nothing, the loop was ended from outside.
    pub fn take(&mut self, done: Option<Update>) {
        let filed = || journal::recent(&self.project.paths).find(|record| record.id == self.record.id);
        match done.map(|done| done.record).or_else(filed) {
            Some(record) => self.record = record,
            None => self.record.finish(Ending::Error, "the loop's record is gone or cannot be read".into()),
        }
        self.looked = Instant::now();
        self.saved = self.looked;
    }

    /// Lets go of the loop. One that has not ended is paused, for `reason`.
    pub fn leave(mut self, halt: Halt, reason: &str) -> Result<RunResult> {
        self.edit(|record| record.holder.leave())?;
        let (halt, reason) = match &self.record.end {
            Some(end) => (Halt::Ended(end.ending), end.reason.clone()),
            None if self.is_ours() => (halt, reason.into()),
            None => (halt, "another process has taken the loop over".into()),
        };
        Ok(RunResult { halt, reason, record: journal::with_all_rounds(&self.project.paths, self.record) })
    }
}

fn add(record: &mut Record, (tokens, dollars): (u64, f64)) {
    let spent = &mut record.progress.spent;
    spent.tokens = spent.tokens.saturating_add(tokens);
    spent.dollars += dollars;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;
    use crate::engine::{Caller, Request};
    use crate::language::Grammar;

    #[test]
    fn a_loop_that_was_taken_over_is_charged_and_left_running() {
        let scratch = Scratch::new();
        let (project, request) =
            (&scratch.project, Request { caller: caller(), ..scratch.request("tidy up") });
        let mut lease = Lease::new(project, project.start(&Grammar::builtin(), &request).unwrap().record);
        lease.spend(7, 0.5);
        let other = Request { caller: Caller { process: None, ..caller() }, ..Request::default() };
        project.resume(&project.paths.loops()[0], &other).unwrap();
        lease.end(Ending::Limit, "").unwrap();
        assert!(lease.leave(Halt::Paused, "").unwrap().reason.contains("taken"));
        let record = project.paths.loops().remove(0).record;
        assert_eq!(
            (record.holder.is_paused(), record.progress.spent.tokens, record.progress.spent.dollars),
            (false, 7, 0.5)
        );
    }
}
