//! Keeps count of the shell commands that an agent runs, since some are checks that it has named. None is run here.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::Project;
use crate::rules::{CommandRun, OwnCheck};
use crate::store::record::Record;

impl Project {
    fn runs_path(&self, record: &Record) -> PathBuf {
        self.paths.keep(&record.id).join("commands.jsonl")
    }

    fn fingerprint(&self, record: &Record) -> Option<u64> {
        self.changes(&mut record.clone()).map(|changes| changes.diff.fingerprint)
    }

    /// Notes the tree before a named check, so that what the check writes can be told from other changes.
    pub(super) fn command_begins(&self, record: &Record, command: &str) {
        let key = OwnCheck::key(command);
        if record.progress.own_checks.includes(key)
            && let Some(tree) = self.fingerprint(record)
        {
            // At worst the agent is asked to run its checks again.
            let _ = fs::write(self.runs_path(record).with_extension(key.to_string()), tree.to_string());
        }
    }

    /// Every command is noted, since the agent may name it as a check later.
    pub(super) fn command_ran(&self, record: &Record, command: &str, passed: bool) -> Result<()> {
        let (key, path) = (OwnCheck::key(command), self.runs_path(record));
        let noted = path.with_extension(key.to_string());
        let before = fs::read_to_string(&noted).ok().and_then(|tree| tree.parse().ok());
        let _ = fs::remove_file(noted);
        let after = if passed || before.is_some() { self.fingerprint(record) } else { None };
        let line = serde_json::to_string(&CommandRun { key, passed, before, after })? + "\n";
        crate::platform::create_private_dir(&self.paths.keep(&record.id))?;
        Ok(File::options().create(true).append(true).open(path)?.write_all(line.as_bytes())?)
    }

    /// Works out where the agent's checks stand on the tree with the fingerprint `now`.
    pub(super) fn observe_own_checks(&self, record: &mut Record, now: Option<u64>) {
        if !record.progress.own_checks.named.is_empty() || !record.progress.own_checks.replaced.is_empty() {
            let lines = fs::read_to_string(self.runs_path(record)).unwrap_or_default();
            let runs: Vec<_> = lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
            record.progress.own_checks.observe(&runs, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Scratch;

    #[test]
    fn a_command_that_is_named_after_its_run_counts() {
        let scratch = Scratch::new();
        let (project, mut record) = (&scratch.project, scratch.start("run ralph").record);
        project.command_ran(&record, "./smoke", false).unwrap();
        scratch.write("fix", "");
        project.command_ran(&record, "./smoke", true).unwrap();
        record.progress.own_checks.name(&["./smoke".into()]);
        let now = project.fingerprint(&record);
        project.observe_own_checks(&mut record, now);
        let check = &record.progress.own_checks.named[0];
        assert!(check.passes && check.seen_to_fail);
    }
}
