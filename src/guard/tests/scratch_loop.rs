//! A repository with a start, for the tests that need real snapshots.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::ScratchProject;
use crate::guard::Watch;
use crate::platform::process::Stream;
use crate::toolchains::Runner;
use crate::toolchains::report::{OutputReader, Report};
use crate::toolchains::run::run;
use crate::workspace::{Changes, Snapshot, Workspace};

const LONG: Duration = Duration::from_secs(120);

pub struct Loop {
    pub runners: [Runner; 1],
    project: ScratchProject,
    store: PathBuf,
    start: Snapshot,
}

impl Loop {
    pub fn new(check: &str, files: &[(&str, &str)]) -> Self {
        Self::prepared(check, files, "true")
    }

    /// The files are committed, and then `script` runs before the start.
    pub fn prepared(check: &str, files: &[(&str, &str)], script: &str) -> Self {
        let project = ScratchProject::folder(files);
        let runners = [Runner { line: check.into(), dir: project.root.clone() }];
        let mut this =
            Self { runners, store: project.scratch.path().join("keep"), project, start: Snapshot::default() };
        this.sh(&format!("git init -q; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm start; {script}"));
        this.start = this.workspace().snapshot().unwrap();
        this
    }

    #[track_caller]
    fn sh(&self, script: &str) {
        let mut shell = Command::new("bash");
        shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = shell.args(["-ec", script]).current_dir(&self.project.root).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn workspace(&self) -> Workspace {
        Workspace::new(&self.project.root, &self.store, Vec::new())
    }

    #[track_caller]
    pub fn after(&self, script: &str) -> Changes {
        self.sh(script);
        Changes::since(self.workspace(), self.start.clone()).unwrap()
    }

    pub fn watch<'a>(&'a self, changes: &'a Changes) -> Watch<'a> {
        Watch { changes, runners: &self.runners, store: &self.store }
    }

    /// Notes a start at which the check printed this.
    pub fn begin(&self, output: &str) {
        self.watch(&self.after("true")).note(&report(output), true);
    }

    /// The caveats of a pass with this output, after the agent has run `script`.
    #[track_caller]
    pub fn review(&self, script: &str, output: &str) -> String {
        self.caveats(&self.after(script), &report(output))
    }

    /// The agent runs `script`, and the check really runs. Gives the caveats of a pass, or "red".
    #[track_caller]
    pub fn round(&self, script: &str) -> String {
        let changes = self.after(script);
        let checked = run(&self.runners, LONG, &mut || false);
        self.watch(&changes).note(&checked.report, false);
        match checked.outcome {
            crate::toolchains::run::CheckOutcome::Passed => self.caveats(&changes, &checked.report),
            _ => "red".into(),
        }
    }

    fn caveats(&self, changes: &Changes, report: &Report) -> String {
        let caveats = self.watch(changes).review(report, LONG, &mut || false).unwrap();
        caveats.iter().map(|caveat| format!("{caveat:?}")).collect()
    }
}

fn report(output: &str) -> Report {
    let mut reader = OutputReader::new();
    reader.feed(Stream::Out, output.as_bytes());
    reader.finish()
}
