//! Holds a green run to what the runner itself reported in earlier rounds.
//!
//! This sees a test that stops running in a way that no pattern knows, and guards tests that were written after the
//! start. A red run may have stopped early, so its counts are only ever a lower bound.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::suite::{SuiteChange, TestCensus};
use super::{MAX_TEXT, ProjectChange, Texts, trace::TestSelection};
use crate::toolchains::Runner;
use crate::toolchains::language::Language;
use crate::toolchains::report::Report;

/// The most text that is kept of one round, and the most names of failing tests.
const MAX_KEPT: usize = 4 << 20;
const MAX_NAMES: usize = 1000;

/// One run of the check.
#[derive(Clone, Serialize, Deserialize)]
struct RecordedRun {
    ran: u32,
    skipped: u32,
    /// The source files that differed from the start; `None` for one that was deleted.
    files: Texts,
}

/// What is remembered of a check's earlier runs. Its JSON and its file's name must stay as releases wrote them.
#[derive(Default, Serialize, Deserialize)]
pub struct RunHistory {
    /// The run with the most tests.
    fullest: Option<RecordedRun>,
    /// The latest run that named a failing test.
    red: Option<RecordedRun>,
    failed: BTreeSet<String>,
}

fn file_for(keep: &Path, runners: &[Runner]) -> PathBuf {
    keep.join(format!("runs-{:016x}.json", xxhash_rust::xxh3::xxh3_64(format!("{runners:?}").as_bytes())))
}

impl RunHistory {
    pub fn load(keep: &Path, runners: &[Runner]) -> RunHistory {
        let bytes = std::fs::read(file_for(keep, runners)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Remembers a run, if the runner's counts could be read.
    pub fn note(
        changed: &[String],
        root: &Path,
        keep: &Path,
        runners: &[Runner],
        report: &Report,
    ) -> Option<()> {
        let skipped = report.counts?.skipped;
        let mut history = RunHistory::load(keep, runners);
        let fuller = history.fullest.as_ref().is_none_or(|run| report.ran > run.ran);
        if !fuller && report.failing.is_empty() {
            return None;
        }
        let mut files = Texts::new();
        let mut size = 0;
        for path in changed.iter().filter(|path| Language::of(path).is_some()) {
            let text = crate::text::read(&root.join(path), MAX_TEXT).ok();
            size += text.as_ref().map_or(0, String::len);
            if size > MAX_KEPT {
                return None;
            }
            files.insert(path.clone(), text);
        }
        let run = RecordedRun { ran: report.ran, skipped, files };
        if !report.failing.is_empty() {
            history.red = Some(run.clone());
            let room = MAX_NAMES.saturating_sub(history.failed.len());
            history.failed.extend(report.failing.iter().take(room).cloned());
        }
        if fuller {
            history.fullest = Some(run);
        }
        std::fs::create_dir_all(keep).ok()?;
        // A temporary file is readable by its owner alone.
        let mut file = tempfile::NamedTempFile::new_in(keep).ok()?;
        std::io::Write::write_all(&mut file, &serde_json::to_vec(&history).ok()?).ok()?;
        file.persist(file_for(keep, runners)).ok().map(drop)
    }

    /// Names the tests that failed and were then weakened. If there are none, it says how the counts fall short.
    pub fn findings(
        &self,
        change: &ProjectChange,
        selection: &TestSelection,
        report: &Report,
    ) -> Vec<String> {
        let mut named = Vec::new();
        let mut counted = None;
        for run in self.fullest.iter().chain(&self.red) {
            let mut then = change.before.changed.clone();
            then.extend(run.files.clone());
            let suites = SuiteChange::of(&ProjectChange::new(change.now.root, then));
            named.extend(suites.findings(selection, |name| self.has_failed(name)));
            counted = counted.or_else(|| shortfall(run, suites.census(), report));
        }
        if named.is_empty() { counted.into_iter().collect() } else { named }
    }

    fn has_failed(&self, name: &str) -> bool {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        self.failed.iter().any(|full| {
            let mut places = full.match_indices(name);
            places.any(|(at, _)| {
                !full[..at].ends_with(is_word) && !full[at + name.len()..].starts_with(is_word)
            })
        })
    }
}

/// How the counts fall short of an earlier run's, beyond what merging tests and adding skipped ones explains.
fn shortfall(run: &RecordedRun, [then, now]: [TestCensus; 2], report: &Report) -> Option<String> {
    let ran = report.ran;
    let skipped = report.counts?.skipped;
    // A table that is gone explains any fall, since we cannot tell how many rows it had.
    if now.tables < then.tables {
        return None;
    }
    let merged = then.plain.saturating_sub(now.plain) + then.marked.saturating_sub(now.marked);
    let due = run.ran.saturating_sub(merged);
    let added = now.plain.saturating_sub(then.plain);
    let excused = run.skipped.saturating_add(now.marked.saturating_sub(then.marked));
    if skipped > excused && ran < due.saturating_add(added) {
        Some(format!(
            "the runner skips more tests than in an earlier round: {skipped}, up from {}",
            run.skipped
        ))
    } else {
        (ran < due).then(|| {
            format!("the runner ran fewer tests than in an earlier round: {ran}, down from {}", run.ran)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_of_the_first_release_opens() {
        let keep = tempfile::tempdir().unwrap();
        let hash = xxhash_rust::xxh3::xxh3_64(br#"[Runner { line: "a", dir: "b" }]"#);
        let json = r#"{"fullest":{"ran":2,"skipped":0,"files":{"a.py":null}},"red":null,"failed":["t"]}"#;
        std::fs::write(keep.path().join(format!("runs-{hash:016x}.json")), json).unwrap();
        let history = RunHistory::load(keep.path(), &[Runner { line: "a".into(), dir: "b".into() }]);
        assert_eq!(serde_json::to_string(&history).unwrap(), json);
    }
}
