//! Each round's files: what it changed, and the way back to it.

use anyhow::{Context, Result, bail, ensure};

use super::{Caller, Project};
use crate::language::Restore;
use crate::sites::Sites;
use crate::store::holder::Origin;
use crate::store::record::{Baseline, Record};
use crate::store::{RestoreOutcome, UndoLog, journal};
use crate::workspace::{FileChange, Repository, Restored, Snapshot, Workspace};

/// The snapshots of one loop, running or ended.
pub struct Checkpoints<'a> {
    record: &'a Record,
    pub(super) workspace: Workspace,
    pub(super) start: Snapshot,
    store: std::path::PathBuf,
    /// The loop's worktree was removed, so `workspace` only serves to read.
    is_gone: bool,
}

impl Project {
    /// Every loop, running ones first and then the latest first.
    pub fn history(&self) -> impl Iterator<Item = Result<Record>> {
        let live = self.paths.loops().into_iter().rev().filter(|live| live.fault.is_none());
        live.map(|live| Ok(journal::with_all_rounds(&self.paths, live.record)))
            .chain(journal::past(&self.paths))
    }

    /// The loop that a session means: its own latest, or else the project's.
    pub fn latest(&self, caller: &Caller) -> Option<Record> {
        let all = || self.history().flatten();
        all().find(|record| caller.owns(record)).or_else(|| all().next())
    }

    /// The loop whose files were last restored, which need not be the latest.
    pub fn last_restored(&self) -> Result<Record> {
        let timed = |record: Record| Some((UndoLog::last_used(&self.paths.keep(&record.id))?, record));
        let last = self.history().flatten().filter_map(timed).max_by_key(|(at, _)| *at);
        last.map(|(_, record)| record).context("there is no restore to undo")
    }

    pub fn checkpoints<'a>(&self, record: &'a Record) -> Result<Checkpoints<'a>> {
        let Some(Baseline::Taken { root, snapshot }) = &record.order.baseline else {
            bail!("loop {} has no checkpoints, since its files could not be recorded", record.id);
        };
        let mut root = record.order.sites.here(root);
        let is_gone = !root.is_dir();
        if is_gone {
            let current = Repository::around(&self.paths.root).map(|repository| repository.top);
            root = Sites { current, ..record.order.sites.clone() }.here(&root);
        }
        let mut id = record.id.clone();
        while !self.paths.workspace(&id, &root).has_snapshots() {
            // A loop that was resumed has handed its folder on.
            let heir = self.history().flatten().find(|heir| heir.resumes.as_ref() == Some(&id));
            id =
                heir.with_context(|| format!("the checkpoints of loop {} are no longer kept", record.id))?.id;
        }
        let (workspace, store) = (self.paths.workspace(&id, &root), self.paths.keep(&id));
        Ok(Checkpoints { record, workspace, start: snapshot.clone(), store, is_gone })
    }

    /// Puts the loop's files back, after saving them as they are.
    pub fn restore(&self, record: &Record, wanted: Restore) -> Result<RestoreOutcome> {
        let is_driven = record.holder.origin == Origin::Run && !record.holder.is_abandoned();
        ensure!(
            record.end.is_some() || !is_driven,
            "the agent of loop {0} is at work on these files; first run `ralphloop pause {0}`, and let its round end",
            record.id
        );
        let record = &journal::with_all_rounds(&self.paths, record.clone());
        let checkpoints = self.checkpoints(record)?;
        ensure!(!checkpoints.is_gone, "the folder in which loop {} worked is gone", record.id);
        let (round, target) = match (wanted, record.order.conditions.climb()) {
            (Restore::Undo, _) => (None, None),
            (Restore::Round(number), _) => (Some(number), Some(checkpoints.after(number)?)),
            (Restore::Best, Some(climb)) => {
                (Some(climb.state.best_round), Some(checkpoints.best_of_climb()?))
            }
            (Restore::Best, None) => {
                let best = record.progress.best_round();
                let best = best.context("no check tells which round was best; name one with --round")?;
                (Some(best.number), Some(checkpoints.after(best.number)?))
            }
        };
        let files = checkpoints.put_back(target.as_ref(), false)?;
        Ok(RestoreOutcome { round, files, elsewhere: record.order.sites.current.clone() })
    }

    /// Keeps a running loop's snapshots within their bound. It costs one small read until they have grown.
    pub(super) fn trim_checkpoints(&self, record: &Record) -> Result<()> {
        if !Workspace::has_grown(&self.paths.keep(&record.id)) {
            return Ok(());
        }
        let record = &journal::with_all_rounds(&self.paths, record.clone());
        let Checkpoints { workspace, start, store, .. } = self.checkpoints(record)?;
        let log = UndoLog::open(&store)?;
        let best = [
            record.progress.best_round().and_then(|round| round.snapshot.clone()),
            record.order.conditions.climb().and_then(|climb| climb.state.best_snapshot.clone()),
        ];
        let pinned = [start.id()].into_iter().chain(best.into_iter().flatten()).chain(log.saved.ring.clone());
        let rounds = record.progress.rounds.iter().rev().filter_map(|round| round.snapshot.clone());
        workspace.trim(&Vec::from_iter(pinned), &Vec::from_iter(rounds))
    }
}

impl Checkpoints<'_> {
    /// The files as the agent left them in this round.
    fn after(&self, number: u32) -> Result<Snapshot> {
        let progress = &self.record.progress;
        if number == 0 {
            return Ok(self.start.clone());
        }
        ensure!(
            number <= progress.spent.rounds,
            "there is no round {number}: loop {} has finished {}",
            self.record.id,
            progress.spent.rounds
        );
        let id = progress
            .rounds
            .iter()
            .find(|round| round.number == number)
            .and_then(|round| round.snapshot.as_ref());
        let id = id.with_context(|| format!("round {number} has no checkpoint"))?;
        self.workspace.find(id).with_context(|| format!("round {number} cannot be read"))
    }

    /// The files that this round began with.
    fn before(&self, number: u32) -> Result<Snapshot> {
        let rounds = &self.record.progress.rounds;
        let was_undone = |at: &u32| rounds.iter().any(|round| round.number == *at && round.taken_back);
        match ((1..number).rfind(|at| !was_undone(at)), &self.record.progress.resumed_at) {
            (None, Some(id)) => self.workspace.find(id),
            (earlier, _) => self.after(earlier.unwrap_or(0)),
        }
    }

    /// The two states around a round, or around the whole loop. A running loop's reaches to the present.
    fn span(&self, round: Option<u32>) -> Result<[Snapshot; 2]> {
        Ok(match (round, &self.record.progress.snapshot) {
            (Some(0), _) => [self.start.clone(), self.start.clone()],
            (Some(number), _) => {
                let after = self.after(number)?;
                [self.before(number)?, after]
            }
            (None, Some(last)) if self.record.end.is_some() || self.is_gone => {
                [self.start.clone(), self.workspace.find(last)?]
            }
            (None, _) => [self.start.clone(), self.workspace.snapshot()?],
        })
    }

    /// What a round changed, or the whole loop.
    pub fn patches(&self, round: Option<u32>, binary: bool) -> Result<Vec<FileChange>> {
        let [from, to] = self.span(round)?;
        self.workspace.patches(&from, &to, binary)
    }

    /// The names alone.
    pub fn files(&self, round: Option<u32>) -> Result<Vec<String>> {
        let [from, to] = self.span(round)?;
        Ok(self.workspace.diff(&from, &to)?.changed)
    }

    pub(super) fn best_of_climb(&self) -> Result<Snapshot> {
        let best = self.record.order.conditions.climb().and_then(|climb| climb.state.best_snapshot.as_ref());
        best.map_or_else(|| Ok(self.start.clone()), |id| self.workspace.find(id))
    }

    /// Restores `target`, or with none undoes the last restore.
    ///
    /// If `routine`, files that are just the last round's are not saved again, or they would crowd out the user's.
    pub(super) fn put_back(&self, target: Option<&Snapshot>, routine: bool) -> Result<Restored> {
        let mut log = UndoLog::open(&self.store)?;
        let goal = match target {
            Some(target) => target.clone(),
            None => self.workspace.find(log.saved.ring.first().context("there is no restore to undo")?)?,
        };
        let now =
            self.workspace.snapshot().context("the files cannot be saved first, so none was touched")?;
        let last = self.record.progress.rounds.last().and_then(|round| round.snapshot.as_ref());
        if routine && (now == goal || last == Some(&now.id())) {
            return self.workspace.restore(&now, &goal);
        }
        let is_now = |tree| self.workspace.diff(&self.start, &now).is_ok_and(|diff| diff.fingerprint == tree);
        if routine && self.record.progress.tree_after_check.is_some_and(is_now) {
            log.mark_as_a_checks(&now.id());
        }
        log.begin(&now.id(), target.is_none())?;
        let restored = self.workspace.restore(&now, &goal)?;
        log.finish(target.is_none()).map(|()| restored)
    }
}

#[cfg(test)]
mod tests {
    use super::super::FinishedTurn;
    use super::super::testing::{Scratch, chat};
    use super::*;
    use crate::rules::Ending;

    fn play(scratch: &Scratch, id: &str, file: &str) {
        scratch.write(file, "");
        scratch.project.round(id, &FinishedTurn::default(), &mut || false, |_| {}).unwrap();
    }

    #[test]
    fn a_resumed_loop_and_the_one_before_it_each_keep_their_rounds() {
        let scratch = Scratch::new();
        let (project, live) = (&scratch.project, scratch.start("run ralph"));
        play(&scratch, &live.record.id, "first");
        let old = project.end(&live, Ending::Limit, "").unwrap().unwrap().record;
        let id = project.revive(old.clone(), &scratch.request("")).unwrap().record.id;
        play(&scratch, &id, "second");
        let new = project.latest(&chat("s")).unwrap();
        let files = |record, round| project.checkpoints(record).unwrap().files(round).unwrap();
        assert_eq!(
            [files(&old, None), files(&old, Some(1)), files(&new, Some(1))],
            [["first"], ["first"], ["second"]]
        );
        assert_eq!(files(&new, None), ["first", "second"]);
    }

    #[test]
    fn what_cannot_be_restored_is_named() {
        let scratch = Scratch::new();
        let (project, record) = (&scratch.project, scratch.start("run ralph").record);
        let fault = |wanted| project.restore(&record, wanted).unwrap_err().to_string();
        assert!(fault(Restore::Round(2)).starts_with("there is no round 2"));
        assert!(fault(Restore::Best).starts_with("no check tells"));
        assert_eq!(fault(Restore::Undo), "there is no restore to undo");
        std::fs::remove_dir_all(project.paths.keep(&record.id)).unwrap();
        assert!(fault(Restore::Round(0)).ends_with("are no longer kept"));
    }
}
