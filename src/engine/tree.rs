//! A loop's files: the snapshot at its start, and what has changed since.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Project;
use crate::language::Protection;
use crate::store::record::{Baseline, FirstCheckStage, Record};
use crate::workspace::Changes;

/// How many changed files are remembered by name.
pub(super) const NAMED_FILES: usize = 20;
/// Tells the background process to run the first check too.
const CHECK_NOW: &str = "RALPHLOOP_CHECK_NOW";

impl Project {
    /// Records the project, or the check's own folder if that lies above or beside it.
    ///
    /// Returns a note if that fails and a check could be weakened unseen.
    pub(super) fn take_baseline(&self, record: &mut Record) -> Option<String> {
        let sites = &record.order.sites;
        let dirs =
            Vec::from_iter(record.order.conditions.all_runners().map(|runner| sites.here(&runner.dir)));
        let project = self.paths.workspace(&record.id, &sites.here(&self.paths.root));
        let root = dirs.iter().filter(|dir| !project.sees(dir)).min().unwrap_or(&project.root).clone();
        let workspace = self.paths.workspace(&record.id, &root);
        let taken = workspace.snapshot();
        let closed = Protection::of(&record.order.protected).closed;
        crate::guard::stock_protected(&workspace, &closed, &self.paths.keep(&record.id));
        match taken {
            Ok(snapshot) => record.order.baseline = Some(Baseline::Taken { root, snapshot }),
            Err(cause) if !dirs.is_empty() || !record.order.protected.is_empty() => {
                return Some(format!(
                    "Changes to the tests cannot be watched, so nothing can be proven: {cause:#}."
                ));
            }
            Err(_) => {}
        }
        None
    }

    /// `None` if there is nothing to compare. A baseline of format 1 is turned into a snapshot in the record.
    pub(super) fn changes(&self, record: &mut Record) -> Option<Changes> {
        let baseline = record.order.baseline.as_mut()?;
        if let Baseline::V1(old) = baseline {
            let root = old.elsewhere.clone().unwrap_or_else(|| self.paths.root.clone());
            *baseline = Baseline::Taken {
                snapshot: self.paths.workspace(&record.id, &root).migrate(old).ok()?,
                root,
            };
        }
        let Baseline::Taken { root, snapshot } = baseline else { return None };
        Changes::since(self.paths.workspace(&record.id, &record.order.sites.here(root)), snapshot.clone())
            .ok()
    }

    /// Has another process do what is too slow for the user to wait for at a start.
    pub(super) fn prepare_in_background(&self, record: &Record, check_now: bool) {
        let check_now = check_now && record.order.first_check.stage == FirstCheckStage::Due;
        let is_slow = matches!(&record.order.baseline, Some(Baseline::Taken { root, .. })
            if !self.paths.workspace(&record.id, root).is_quick_to_secure());
        if (check_now || is_slow)
            && let Ok(program) = std::env::current_exe()
        {
            let mut command = Command::new(program);
            command
                .arg("prepare")
                .arg(&self.paths.root)
                .arg(&record.id)
                .envs(check_now.then_some((CHECK_NOW, "1")));
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            // At worst the start's files are only in the repository, and the first tool call runs the check.
            let _ = crate::platform::in_own_group(&mut command).spawn();
        }
    }

    /// The work of [`Self::prepare_in_background`].
    pub fn prepare(&self, id: &str) -> Result<()> {
        let record = self.paths.reload(id).context("the loop has ended")?.record;
        let checked = match std::env::var_os(CHECK_NOW) {
            Some(_) => self.first_check(id, Duration::MAX, &mut || false),
            None => Ok(()),
        };
        if let Some(Baseline::Taken { root, snapshot }) = &record.order.baseline {
            let workspace = self.paths.workspace(id, root);
            if !workspace.is_quick_to_secure() {
                workspace.secure(snapshot)?;
            }
        }
        checked
    }
}

pub(super) fn changed_files(changes: &Changes) -> (usize, Vec<String>) {
    (changes.diff.changed.len(), changes.diff.changed.iter().take(NAMED_FILES).cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::super::testing::Scratch;

    #[test]
    fn our_own_folder_is_no_part_of_a_project_that_holds_it() {
        let mut scratch = Scratch::new();
        let root = scratch.project.paths.root.clone();
        scratch.project.paths = crate::store::ProjectPaths::scratch(&root.join("config"), &root);
        let mut record = scratch.start("run ralph").record;
        scratch.write("a", "");
        assert_eq!(scratch.project.changes(&mut record).unwrap().diff.changed, ["a"]);
    }
}
