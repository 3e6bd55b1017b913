//! The states that restores have replaced, so that each can be had back.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::disk;
use crate::workspace::Restored;

const NAME: &str = "undo.json";
const KEPT: usize = 20;

/// Snapshots in a ring. An undo takes the first and puts the present one last, so repeating it visits them all.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedStates {
    pub ring: Vec<String>,
    /// Those of them that a check left. They are the first to go, so that they crowd out none of the user's.
    of_checks: Vec<String>,
    /// A restore began and did not finish, so the files may be of two states.
    unfinished: bool,
}

/// What a restore did.
#[derive(Debug)]
pub struct RestoreOutcome {
    /// `None` for an undo. Round 0 is the start.
    pub round: Option<u32>,
    pub files: Restored,
    /// The loop's own worktree, if that is where the files are.
    pub elsewhere: Option<PathBuf>,
}

/// The right to restore a loop's files.
pub struct UndoLog {
    pub saved: SavedStates,
    path: PathBuf,
    _lock: File,
}

impl UndoLog {
    /// `store` is the loop's private folder.
    pub fn open(store: &Path) -> Result<Self> {
        let lock = disk::lock(&store.join("undo.lock")).context("cannot start a restore")?;
        let path = store.join(NAME);
        let saved = std::fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Ok(Self { saved: saved.unwrap_or_default(), path, _lock: lock })
    }

    pub fn last_used(store: &Path) -> Option<std::time::SystemTime> {
        store.join(NAME).metadata().ok()?.modified().ok()
    }

    /// Saves the present state, before a single file is touched.
    pub fn begin(&mut self, now: &str, is_undo: bool) -> Result<()> {
        let SavedStates { ring, of_checks, unfinished } = &mut self.saved;
        if let Some(at) =
            ring.iter().rposition(|id| of_checks.contains(id)).filter(|_| ring.len() >= KEPT && !is_undo)
        {
            ring.remove(at);
        }
        of_checks.retain(|id| ring.contains(id) || id == now);
        // The next undo must give what the user had, not what a kill has left.
        if is_undo || *unfinished {
            if !ring.iter().any(|id| id == now) {
                ring.truncate(KEPT);
                ring.push(now.into());
            }
        } else {
            ring.retain(|id| id != now);
            ring.insert(0, now.into());
            ring.truncate(KEPT);
        }
        *unfinished = true;
        self.write()
    }

    /// Notes that the state which is about to be saved is as a check left it.
    pub fn mark_as_a_checks(&mut self, now: &str) {
        self.saved.of_checks.push(now.into());
    }

    pub fn finish(&mut self, is_undo: bool) -> Result<()> {
        if is_undo && self.saved.ring.len() > 1 {
            self.saved.ring.remove(0);
        }
        self.saved.unfinished = false;
        self.write()
    }

    fn write(&self) -> Result<()> {
        // Under a name of its own, since other files of the folder are replaced under another lock.
        let spare = self.path.with_extension("new");
        let json = serde_json::to_vec(&self.saved)?;
        let written = disk::create(&spare, &json).and_then(|()| std::fs::rename(spare, &self.path));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each of so many undos gives, starting from the state `now`.
    fn undos(store: &Path, now: &str, count: usize) -> Vec<String> {
        let mut now = now.to_owned();
        let undo = |_| {
            let mut log = UndoLog::open(store).unwrap();
            log.begin(&now, true).unwrap();
            now = log.saved.ring[0].clone();
            log.finish(true).unwrap();
            now.clone()
        };
        (0..count).map(undo).collect()
    }

    fn restore(store: &Path, now: &str, is_undo: bool, finishes: bool) {
        let mut log = UndoLog::open(store).unwrap();
        log.begin(now, is_undo).unwrap();
        if finishes {
            log.finish(is_undo).unwrap();
        }
    }

    #[test]
    fn repeated_undos_visit_every_state_the_latest_first() {
        let store = tempfile::tempdir().unwrap();
        restore(store.path(), "mine", false, true);
        restore(store.path(), "one", false, true);
        assert_eq!(undos(store.path(), "edited", 4), ["one", "mine", "edited", "one"]);
    }

    #[test]
    fn after_any_kills_the_first_undo_gives_what_the_user_had() {
        let store = tempfile::tempdir().unwrap();
        restore(store.path(), "mine", false, false);
        restore(store.path(), "half", true, false);
        restore(store.path(), "quarter", false, true);
        assert_eq!(undos(store.path(), "round", 4), ["mine", "half", "quarter", "round"]);
    }

    #[test]
    fn what_checks_leave_crowds_out_nothing_of_the_users() {
        let store = tempfile::tempdir().unwrap();
        restore(store.path(), "mine", false, true);
        for id in (0..2 * KEPT).map(|round| round.to_string()) {
            let mut log = UndoLog::open(store.path()).unwrap();
            log.mark_as_a_checks(&id);
            log.begin(&id, false).and_then(|()| log.finish(false)).unwrap();
        }
        let ring = UndoLog::open(store.path()).unwrap().saved.ring;
        assert_eq!((ring.len(), &*ring[0], &*ring[KEPT - 1]), (KEPT, "39", "mine"));
    }
}
