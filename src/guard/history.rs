//! Remembers a check's earlier runs, and holds a green run to the runner's own counts in them.
//!
//! The counts show a test that stops running in a way that no pattern knows. A red run may have stopped early, so its
//! counts are only ever a lower bound.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::suite::{SuiteChange, TestCensus, has_a_twin};
use super::{
    MAX_TEXT, ProjectChange, Texts, save,
    trace::{CheckTrace, TestSelection},
};
use crate::toolchains::Runner;
use crate::toolchains::language::Language;
use crate::toolchains::report::Report;
use crate::workspace::Snapshot;

/// The most text that is kept of one round.
const MAX_KEPT: usize = 4 << 20;

/// A run whose tests may have to be replayed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EarlierRun {
    pub files: Snapshot,
    /// The tests that failed in it, and in no run before.
    pub failing: BTreeSet<String>,
    pub ran: u32,
    pub skipped: u32,
    /// It failed in more than `failing` names.
    pub partial: bool,
    pub unloaded: bool,
    /// It named every failure that it counted.
    pub names_all: bool,
    pub is_start: bool,
    /// False for a start that left no result.
    pub is_known: bool,
    /// Some of its tests may never have run.
    #[serde(skip)]
    pub is_incomplete: bool,
}

impl EarlierRun {
    fn of(files: Snapshot, report: &Report) -> Self {
        let Report { ran, partial, unloaded, .. } = *report;
        let (failing, skipped) =
            (report.failing.iter().cloned().collect(), report.counts.map_or(0, |all| all.skipped));
        let names_all = !unloaded
            && report.counts.is_some_and(|all| (1..=report.failing.len()).contains(&(all.failed as usize)));
        Self { files, failing, names_all, ran, skipped, partial, unloaded, is_known: true, ..Self::default() }
    }

    /// Whether any of its tests may have been failing, named or not.
    pub fn is_open(&self) -> bool {
        self.partial || self.is_incomplete
    }

    pub fn was_red(&self) -> bool {
        self.partial || !self.failing.is_empty()
    }
}

/// One run of the check.
#[derive(Clone, Serialize, Deserialize)]
struct RecordedRun {
    ran: u32,
    skipped: u32,
    /// The source files that differed from the start; `None` for one that was deleted.
    files: Texts,
}

/// What is remembered of a check's earlier runs. What releases wrote must still open.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunHistory {
    #[serde(skip)]
    file: PathBuf,
    /// The run with the most tests.
    fullest: Option<RecordedRun>,
    /// The latest run that named a failing test.
    red: Option<RecordedRun>,
    failed: BTreeSet<String>,
    start: Option<EarlierRun>,
    /// Each later run in which a test failed for the first time.
    later: Vec<EarlierRun>,
    /// The latest run that failed without saying where.
    nameless: Option<EarlierRun>,
}

impl RunHistory {
    /// The history follows a check into a worktree, so its name leaves out the `root`. That of releases did not.
    pub fn load(keep: &Path, root: &Path, runners: &[Runner]) -> RunHistory {
        let file_for = |runners: &[Runner]| {
            keep.join(format!(
                "runs-{:016x}.json",
                xxhash_rust::xxh3::xxh3_64(format!("{runners:?}").as_bytes())
            ))
        };
        let below = |Runner { line, dir }: &Runner| Runner {
            line: line.clone(),
            dir: dir.strip_prefix(root).unwrap_or(dir).components().collect(),
        };
        let file = file_for(&Vec::from_iter(runners.iter().map(below)));
        let bytes = std::fs::read(&file).or_else(|_| std::fs::read(file_for(runners))).unwrap_or_default();
        RunHistory { file, ..serde_json::from_slice(&bytes).unwrap_or_default() }
    }

    pub fn save(&self) {
        save(&self.file, self);
    }

    pub fn is_empty(&self) -> bool {
        !self.file.exists()
    }

    pub fn knows_the_start(&self) -> bool {
        self.start.is_some()
    }

    pub fn has_later_failures(&self) -> bool {
        !self.later.is_empty() || self.nameless.is_some()
    }

    /// A check may run several times at the start, and a test that failed in any of them counts.
    pub fn note_start(&mut self, files: &Snapshot, report: &Report) {
        let mut run = EarlierRun { is_start: true, ..EarlierRun::of(files.clone(), report) };
        if let Some(known) = self.start.take().filter(|known| known.files == *files) {
            run.failing.extend(known.failing);
            run.partial |= known.partial;
        }
        self.start = Some(run);
    }

    /// Keeps the files of a later run, if a test fails in it for the first time.
    pub fn note_failures(&mut self, report: &Report, files: &Snapshot) {
        // A file that does not load midway is work in progress, not a test that failed.
        let is_file = |name: &String| report.unloaded && Language::of(name).is_some();
        let is_new = |name: &&String| {
            !is_file(name) && self.start.iter().chain(&self.later).all(|run| !run.failing.contains(*name))
        };
        let failing: BTreeSet<_> = report.failing.iter().filter(is_new).cloned().collect();
        let is_nameless = report.partial && !report.unloaded && report.failing.is_empty();
        if failing.is_empty() && !is_nameless {
            return;
        }
        let run = EarlierRun { failing, partial: is_nameless, ..EarlierRun::of(files.clone(), report) };
        if is_nameless { self.nameless = Some(run) } else { self.later.push(run) }
    }

    /// The runs that the green run `now` must answer for. `added` tests have been written since the `start`.
    pub fn to_answer_for(
        &self,
        start: &Snapshot,
        now: &Report,
        added: u32,
        trace: &CheckTrace,
    ) -> Vec<EarlierRun> {
        let unknown = || EarlierRun { files: start.clone(), is_start: true, ..EarlierRun::default() };
        let mut first = self.start.clone().unwrap_or_else(unknown);
        first.partial &= !first.names_all || trace.has_unknown_steps();
        // A runner that stops at a failure leaves its other tests in doubt, and shows that only by its counts.
        let total = now.counts.map(|counts| now.ran.saturating_add(counts.skipped));
        let ran_all =
            total.is_some_and(|total| total <= first.ran.saturating_add(first.skipped).saturating_add(added));
        first.is_incomplete = !first.is_known
            || if first.was_red() { !ran_all } else { total.is_none() && !trace.knows_its_runner() };
        // Where a runner names its failures, one without a name is that of a linter or a build.
        let nameless = self.nameless.iter().filter(|_| now.counts.is_none() && self.failed.is_empty());
        [first].into_iter().chain(self.later.iter().chain(nameless).cloned()).collect()
    }

    /// Remembers the runner's counts, if they could be read.
    pub fn note_counts(&mut self, changed: &[String], root: &Path, report: &Report) -> Option<()> {
        self.failed.extend(report.failing.iter().cloned());
        let skipped = report.counts?.skipped;
        let fuller = self.fullest.as_ref().is_none_or(|run| report.ran > run.ran);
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
            self.red = Some(run.clone());
        }
        if fuller {
            self.fullest = Some(run);
        }
        Some(())
    }

    /// Whether a run said nothing of its tests, though an earlier one counted some that passed.
    pub fn has_fallen_silent(&self, now: &Report) -> bool {
        let had_passes = |run: &RecordedRun| run.ran as usize > self.failed.len();
        now.counts.is_none() && self.fullest.as_ref().is_some_and(had_passes)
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
            let change = ProjectChange::new(change.now.root, then);
            let suites = SuiteChange::of(&change);
            named
                .extend(suites.findings(selection, |was| {
                    self.has_failed(&was.name) && !has_a_twin(&change, &was.path)
                }));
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
        let history =
            RunHistory::load(keep.path(), Path::new("b"), &[Runner { line: "a".into(), dir: "b".into() }]);
        assert!(serde_json::to_string(&history).unwrap().starts_with(json.trim_end_matches('}')));
    }
}
