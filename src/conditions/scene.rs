//! What a condition may look at, and how it runs a command.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::sites::Sites;
use crate::toolchains::{Runner, run};
use crate::workspace::Changes;

pub struct Scene<'a> {
    pub project: &'a Path,
    /// The loop's private folder.
    pub store: &'a Path,
    pub sites: Sites,
    pub changes: Option<&'a Changes>,
    /// No work has been done yet.
    pub at_start: bool,

    /// False in plan mode.
    pub may_run: bool,
    pub time_limit: Duration,
    pub cancelled: &'a mut dyn FnMut() -> bool,
    /// A command was run, which may have written files.
    pub ran: bool,
}

impl<'a> Scene<'a> {
    /// A scene with no tree, in which no command may run.
    pub fn new(
        project: &'a Path,
        store: &'a Path,
        time_limit: Duration,
        cancelled: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        Self {
            project,
            store,
            sites: Sites::default(),
            changes: None,
            at_start: false,

            may_run: false,
            time_limit,
            cancelled,
            ran: false,
        }
    }

    /// The like of a path of the loop's start, where the agent works now.
    pub fn here(&self, path: &Path) -> PathBuf {
        self.sites.here(path)
    }

    pub fn placed(&self, runners: &[Runner]) -> Vec<Runner> {
        let place = |runner: &Runner| {
            let mut runner = runner.clone();
            runner.dir = self.here(&runner.dir);
            runner
        };
        runners.iter().map(place).collect()
    }

    /// Runs the commands where the agent works.
    pub fn run(&mut self, runners: &[Runner]) -> run::Checked {
        self.ran = true;
        self.changes.inspect(|changes| changes.forget_later());
        run::run(&self.placed(runners), self.time_limit, self.cancelled)
    }

    /// As [`Self::run`], with the caches turned off that would make one pass look like many.
    pub fn run_afresh(&mut self, runners: &[Runner]) -> run::Checked {
        self.ran = true;
        self.changes.inspect(|changes| changes.forget_later());
        let mut flags = std::env::var_os("GOFLAGS").unwrap_or_default();
        flags.push(" -count=1");
        let variables =
            [("GOFLAGS", flags), ("TURBO_FORCE", "true".into()), ("NX_SKIP_NX_CACHE", "true".into())];
        run::run_with(&variables, &self.placed(runners), self.time_limit, self.cancelled)
    }

    /// The tree as the commands have left it, and the files that they changed.
    pub fn aftermath(&self) -> Option<(u64, Vec<String>)> {
        let changes @ Changes { workspace, start, now, diff, .. } = self.changes?;
        let after = if self.ran { changes.later().ok()? } else { now.clone() };
        if after == *now {
            return Some((diff.fingerprint, Vec::new()));
        }
        Some((workspace.diff(start, &after).ok()?.fingerprint, workspace.diff(now, &after).ok()?.changed))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::workspace::Workspace;

    #[test]
    fn the_files_that_a_command_writes_are_told_from_the_agents() {
        let [project, store] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (project, store) = (project.path(), store.path());
        let workspace = Workspace::new(project, store, Vec::new());
        let start = workspace.snapshot().unwrap();
        std::fs::write(project.join("work"), "").unwrap();
        let (changes, mut never) = (Changes::since(workspace, start).unwrap(), || false);
        let mut scene =
            Scene { changes: Some(&changes), ..Scene::new(project, store, Duration::MAX, &mut never) };
        scene.run(&[Runner { line: "touch written".into(), dir: project.into() }]);
        let (tree, written) = scene.aftermath().unwrap();
        assert!(tree != changes.diff.fingerprint && written == ["written"], "{written:?}");
    }
}
