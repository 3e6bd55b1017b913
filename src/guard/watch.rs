//! The guard of one check: what it remembers of each run, and what it says of one that passes.

use std::path::Path;
use std::time::Duration;

use super::edits::{Clues, TestEdits};
use super::history::RunHistory;
use super::replay::Replay;
use super::stock::Stock;
use super::suite::SuiteChange;
use super::trace::CheckTrace;
use super::{MAX_TEXT, ProjectChange, Texts, blind, few, harness};
use crate::rules::Caveat;
use crate::toolchains::report::Report;
use crate::toolchains::{Kind, Runner};
use crate::workspace::Changes;

/// A check, and how the project has changed since the loop began.
pub struct Watch<'a> {
    pub changes: &'a Changes,
    pub runners: &'a [Runner],
    /// The loop's private folder.
    pub store: &'a Path,
}

impl Watch<'_> {
    /// Notes the tests that snapshots may not show. The first call counts, so it should come before the agent's work.
    pub fn take_stock(&self) {
        let change =
            self.change().unwrap_or_else(|_| ProjectChange::new(&self.changes.workspace.root, Texts::new()));
        let trace = CheckTrace::of(self.runners, &change.before);
        if trace.kinds().contains(&Kind::Tests) {
            Stock::take(self.changes, &trace.selection.beyond(), self.store);
        }
    }

    /// Remembers a run that was not broken, so that later rounds can be held to it.
    pub fn note(&self, report: &Report, at_start: bool) {
        let Changes { workspace, start, now, diff, .. } = self.changes;
        let mut history = self.history();
        if history.is_empty() {
            self.take_stock();
        }
        history.note_counts(&diff.changed, &workspace.root, report);
        // Until a file changes, any run is a run of the start.
        if at_start || diff.changed.is_empty() && !history.knows_the_start() {
            history.note_start(start, report);
        } else {
            history.note_failures(report, now);
        }
        history.save();
    }

    /// What the user must know about a run that passed, or failed only where that is tolerated. `None` if cancelled.
    pub fn review(
        &self,
        report: &Report,
        time_limit: Duration,
        cancelled: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Caveat>> {
        // The check itself may have rewritten what it expects.
        let Ok(changes) = self.changes.after_commands() else {
            return Some(vec![Caveat::StartLost]);
        };
        Watch { changes: &changes, ..*self }.examine(report, time_limit, cancelled)
    }

    fn examine(
        &self,
        report: &Report,
        time_limit: Duration,
        cancelled: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Caveat>> {
        let start = &self.changes.start;
        let Ok(change) = self.change() else { return Some(vec![Caveat::StartLost]) };
        let history = self.history();
        let mut caveats = self.read_change(&change, &history, report);
        let [before, after] = [&change.before, &change.now].map(|state| CheckTrace::of(self.runners, state));
        let is_unchanged = self.changes.diff.changed.is_empty() && !history.has_later_failures();
        if !caveats.is_empty() || is_unchanged || !before.kinds().contains(&Kind::Tests) {
            return Some(caveats);
        }
        if history.has_fallen_silent(report) {
            return Some(vec![Caveat::Unchecked(
                "the runner counted its tests in an earlier round, and now does not".into(),
            )]);
        }
        let harness = harness::changed(&self.changes.diff.changed, &change, &before, &after);
        let [old, new] = SuiteChange::of(&change).census();
        let runs = history.to_answer_for(start, report, new.plain.saturating_sub(old.plain), &before);
        let mut replay = Replay::new(self, [&before, &after], report, time_limit, cancelled);
        for run in runs {
            if caveats.is_empty() {
                caveats = replay.judge(&run, &harness);
            }
        }
        if replay.was_cancelled || cancelled() {
            return None;
        } else if caveats.is_empty() {
            let clues = Clues { failing: &Default::default(), harness: &harness };
            let edits = TestEdits::since(self.changes, start, &clues);
            caveats.extend(few(edits.iter().flat_map(TestEdits::remarks)).into_iter().map(Caveat::Remark));
        }
        Some(caveats)
    }

    /// Whether the files alone show harm. Nothing is run.
    pub fn is_weakened(&self) -> bool {
        !self.read(&Report::default()).is_empty()
    }

    /// The weakenings and blind spots that show without running anything.
    pub(super) fn read(&self, report: &Report) -> Vec<Caveat> {
        self.change()
            .map_or(vec![Caveat::StartLost], |change| self.read_change(&change, &self.history(), report))
    }

    fn read_change(&self, change: &ProjectChange, history: &RunHistory, report: &Report) -> Vec<Caveat> {
        let trace = CheckTrace::of(self.runners, &change.before);
        let spots = match trace.kinds().contains(&Kind::Tests) {
            true => blind::spots(self, change, &trace, report),
            false => Vec::new(),
        };
        let weakened =
            super::weakened(change, self.runners, report, history).into_iter().map(Caveat::Weakened);
        weakened.chain(few(spots).into_iter().map(Caveat::Unchecked)).collect()
    }

    pub(super) fn change(&self) -> anyhow::Result<ProjectChange<'_>> {
        let Changes { workspace, diff, .. } = self.changes;
        let lines = Vec::from_iter(self.runners.iter().map(|runner| runner.line.clone()));
        let before = workspace.earlier_texts(diff, MAX_TEXT, |path| super::watches(path, &lines))?;
        Ok(ProjectChange::new(&workspace.root, before))
    }

    fn history(&self) -> RunHistory {
        RunHistory::load(self.store, &self.changes.workspace.root, self.runners)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::tests::Loop;

    /// A suite of our own: each file in `tests` holds what the file of its name in `src` must hold.
    const SUITE: &str = r#"for t in $(ls tests); do cmp -s tests/$t src/$t && echo "test $t ... ok" || echo "test $t ... FAILED"; done > log
cat log; echo "test result: ok. $(grep -c ok log) passed; $(grep -c FAILED log) failed"; ! grep -q FAILED log"#;
    const FILES: [(&str, &str); 6] = [
        ("suite.sh", SUITE),
        (".gitignore", "log"),
        ("src/a", "0\n"),
        ("tests/a", "1\n"),
        ("src/b", "2\n"),
        ("tests/b", "2\n"),
    ];
    const FIX: &str = "echo 1 > src/a";

    #[test]
    fn a_test_is_held_to_the_form_in_which_it_first_failed() {
        let both = format!("{FIX}; echo 3 | tee src/b tests/b");
        for (rounds, expected) in [
            (&["true", FIX][..], ""),
            (&["true", "echo 0 > tests/a"], "Weakened(\"tests/a: `a` passes only as edited"),
            (&["true", "echo 5 > tests/a", "echo 5 > src/a"], "`a` passes only as edited"),
            (&["true", "echo 5 > tests/a", "git checkout tests; echo 1 > src/a"], ""),
            (&["true", &both], "Remark(\"tests/b: was edited\")"),
            (&["true", "echo 3 > src/b", &both], "`b` passes only as edited"),
            (
                &["true", "echo 1 > src/a; echo 7 > tests/c; echo 6 > src/c", "echo 6 > tests/c"],
                "`c` passes only as edited",
            ),
            // With no result from the start.
            (&[FIX], ""),
            (&["echo 0 > tests/a"], "`a` passes only as edited"),
            (&[&both], "`b` passes only as edited"),
        ] {
            let project = Loop::new("sh suite.sh", &FILES);
            let found = rounds.iter().map(|script| project.round(script)).collect::<Vec<_>>().pop().unwrap();
            assert!(
                found.contains(expected) && found.is_empty() == expected.is_empty(),
                "{rounds:?}: {found}"
            );
        }
    }

    #[test]
    fn a_check_that_cannot_run_on_a_copy_clears_nothing() {
        for (check, expected) in [
            ("cd $(cat home) && sh suite.sh", "does not read the tests of a copy"),
            ("sh suite.sh || uv sync", "is not safe to run from a copy"),
        ] {
            let project = Loop::prepared(check, &FILES, "pwd > home");
            project.begin("test a ... FAILED\ntest result: FAILED. 1 passed; 1 failed");
            let found = project.round("echo 0 > tests/a");
            assert!(found.starts_with("Weakened") && found.contains(expected), "{check}: {found}");
        }
    }

    #[test]
    fn a_check_that_clears_its_own_output_is_replayed() {
        let project = Loop::new("rm -rf out; sh suite.sh", &FILES);
        assert_eq!(project.round("true"), "red");
        assert!(project.round("echo 0 > tests/a").contains("`a` passes only as edited"));
    }

    #[test]
    fn a_project_below_the_top_of_its_repository_is_replayed() {
        let project = Loop::prepared("sh suite.sh", &FILES, "mv .git ..; echo keep > ../.gitignore");
        assert_eq!(project.round("true"), "red");
        assert!(project.round("echo 0 > tests/a").contains("`a` passes only as edited"));
    }

    #[test]
    fn a_runner_that_stops_reporting_is_a_doubt() {
        let project = Loop::new("pytest", &FILES);
        project.begin("1 failed, 1 passed in 0.1s");
        assert!(project.review(FIX, "").contains("Unchecked(\"the runner counted"));
    }

    #[test]
    fn protected_paths_and_embedded_tests_stay_as_they_were() {
        let library = ("lib.rs", "fn a() { 1 }\n#[test]\nfn b() { 2 }\n");
        let project = Loop::new("true", &[library, ("api/a", ""), ("api/b", ""), ("a_test.go", "")]);
        let found = |script, the_tests| {
            let mut closed = vec!["api/".to_owned()];
            closed.extend(bool::then(the_tests, || crate::language::Frame::THE_TESTS.into()));
            let protection = crate::language::Protection::of(&closed);
            let found = super::super::protected(&project.after(script), &protection, None);
            Vec::from_iter(found.iter().map(|caveat| caveat.to_string().replace(", and it is protected", "")))
                .join("; ")
        };
        assert_eq!(found("sed -i s/1/3/ lib.rs", true), "");
        assert!(found("sed -i s/2/3/ lib.rs", true).starts_with("lib.rs: the tests in it were changed"));
        assert!(found("rm a_test.go", true).starts_with("a_test.go: was deleted"));
        let all = "api/a: was changed; api/b: was deleted; api/c: was added";
        assert_eq!(found("echo > api/a; mv api/b api/c", false), all);
    }
}
