//! How a workspace differs from a loop's start, before a check and after it.

use std::cell::RefCell;

use super::{Diff, Snapshot, Workspace};

/// A workspace, and how it differs from a loop's start.
pub struct Changes {
    pub workspace: Workspace,
    pub start: Snapshot,
    pub now: Snapshot,
    pub diff: Diff,
    /// The files after the last command of the check, once they have been looked at.
    later: RefCell<Option<Snapshot>>,
}

impl Changes {
    pub fn since(workspace: Workspace, start: Snapshot) -> anyhow::Result<Self> {
        let now = workspace.snapshot()?;
        Ok(Self { diff: workspace.diff(&start, &now)?, workspace, start, now, later: RefCell::default() })
    }

    /// Among many files a look is the larger part of a round, so the guard and the stall rule share one.
    pub fn later(&self) -> anyhow::Result<Snapshot> {
        let later = self.later.take().map_or_else(|| self.workspace.snapshot(), Ok)?;
        self.later.replace(Some(later.clone()));
        Ok(later)
    }

    /// A command is about to run, and may write files.
    pub fn forget_later(&self) {
        self.later.take();
    }

    /// The changes as the check's commands have left them.
    pub fn after_commands(&self) -> anyhow::Result<Self> {
        let (now, workspace, start) = (self.later()?, self.workspace.clone(), self.start.clone());
        let diff = if now == self.now { self.diff.clone() } else { workspace.diff(&start, &now)? };
        Ok(Self { workspace, start, now, diff, later: RefCell::default() })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_look_after_a_command_is_shared_until_the_next_one() {
        let [project, store] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let workspace = Workspace::new(project.path(), store.path(), Vec::new());
        let changes = Changes::since(workspace.clone(), workspace.snapshot().unwrap()).unwrap();
        let changed_after = |name| {
            std::fs::write(project.path().join(name), "").unwrap();
            changes.after_commands().unwrap().diff.changed
        };
        assert_eq!([changed_after("a"), changed_after("b")], [["a"], ["a"]]);
        changes.forget_later();
        assert_eq!(changed_after("c"), ["a", "b", "c"]);
    }
}
