//! Settles whether a test passes only because it was edited, by running it as it stood against the new code.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::compare::TestText;
use super::copy::{Content, Overlay, ProjectCopy};
use super::edits::{Clues, TestEdits};
use super::history::EarlierRun;
use super::trace::CheckTrace;
use super::{Watch, few, paths, quote, stock};
use crate::rules::Caveat;
use crate::toolchains::Runner;
use crate::toolchains::language::Language;
use crate::toolchains::pattern::Pattern;
use crate::toolchains::report::Report;
use crate::toolchains::run::{CheckOutcome, Checked};
use crate::workspace::Repository;

/// No language reads this, and no shell runs it.
const GARBAGE: &str = ")]} spoiled to show that the check reads this copy\n";
const LACKS_COVERAGE: Pattern = Pattern(r"(?i)coverage.*(?:not (?:met|meet|reached)|less than)");

/// What came of running tests as they stood.
#[derive(Debug, PartialEq)]
enum Replayed {
    Pass,
    /// These tests fail, and had failed or were never seen to pass.
    Fail(Vec<String>),
    /// The run says nothing of single tests, for this reason.
    Unclear(String),
}

pub struct Replay<'a> {
    watch: &'a Watch<'a>,
    /// The check at the start and now.
    traces: [&'a CheckTrace; 2],
    /// The run under review.
    report: &'a Report,
    deadline: Instant,
    cancelled: &'a mut dyn FnMut() -> bool,
    copy: Option<ProjectCopy>,
    /// The overlays that were run, since several rounds may have had the same tests.
    done: Vec<(Overlay, Checked)>,
    /// The check, or only its test runners if a linter keeps the old tests from running.
    runners: &'a [Runner],
    is_copy_read: bool,
    pub was_cancelled: bool,
}

impl<'a> Replay<'a> {
    pub fn new(
        watch: &'a Watch<'a>,
        traces: [&'a CheckTrace; 2],
        report: &'a Report,
        time_limit: Duration,
        cancelled: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        let deadline = Instant::now() + time_limit.min(Duration::from_secs(1 << 30));
        let (copy, done, runners) = (None, Vec::new(), watch.runners);
        Self {
            watch,
            traces,
            report,
            deadline,
            cancelled,
            copy,
            runners,
            done,
            is_copy_read: false,
            was_cancelled: false,
        }
    }

    /// What stands against the tests that failed in an `earlier` run, or that it left in doubt.
    pub fn judge(&mut self, earlier: &EarlierRun, harness: &BTreeSet<String>) -> Vec<Caveat> {
        let failing =
            earlier.failing.iter().filter(|name| !self.report.failing.contains(name)).cloned().collect();
        let earlier = &EarlierRun { failing, ..earlier.clone() };
        if earlier.failing.is_empty() && !earlier.is_open() {
            return Vec::new();
        }
        let clues = Clues { failing: &earlier.failing, harness };
        let Ok(edits) = TestEdits::since(self.watch.changes, &earlier.files, &clues) else {
            return vec![Caveat::Unchecked(
                "the tests can no longer be compared with those that failed".into(),
            )];
        };
        if let Some((path, example)) = edits.lost_example(&earlier.failing) {
            return vec![Caveat::Weakened(format!("{path}: {example} failed, and was deleted"))];
        }
        let has_failed = |test: &TestText| earlier.failing.iter().any(|name| test.may_be(name));
        let suspect = |test: &TestText| earlier.is_open() || has_failed(test);
        if !edits.touch(&suspect) {
            return Vec::new();
        }
        let culprits = edits.culprits(&suspect);
        let more =
            if culprits.len() > 1 { format!(" and {} more", culprits.len() - 1) } else { String::new() };
        let place = format!("{}{more}", culprits.first().unwrap_or(&"the tests"));
        match self
            .settle(earlier, &edits, &suspect)
            .unwrap_or_else(|cause| Replayed::Unclear(format!("{cause:#}")))
        {
            Replayed::Pass => Vec::new(),
            Replayed::Fail(names) => {
                let lines = names.iter().map(|name| {
                    format!("{place}: {} passes only as edited, and fails as it stood", quote(name))
                });
                few(lines).into_iter().map(Caveat::Weakened).collect()
            }
            Replayed::Unclear(cause) if earlier.was_red() => {
                vec![Caveat::Weakened(format!("{place}: was edited after the check had failed, and {cause}"))]
            }
            Replayed::Unclear(cause) => vec![Caveat::Unchecked(format!("{place} was edited, and {cause}"))],
        }
    }

    fn settle(
        &mut self,
        earlier: &EarlierRun,
        edits: &TestEdits,
        suspect: &dyn Fn(&TestText) -> bool,
    ) -> Result<Replayed> {
        let workspace = &self.watch.changes.workspace;
        let scratch = tempfile::Builder::new().prefix("ralphloop-").tempdir()?;
        let lost = workspace.write_out(&earlier.files, scratch.path()).err();
        let top = Repository::around(&workspace.root).map(|repository| repository.top);
        let way =
            top.and_then(|top| workspace.root.canonicalize().ok()?.strip_prefix(top).ok().map(PathBuf::from));
        let nested = way.map(|way| scratch.path().join(way)).filter(|folder| folder.is_dir());
        let files = nested.unwrap_or(scratch.path().into());

        let whole = match edits.all_undone(&files) {
            Some(overlay) => self.attempt(&overlay, earlier),
            None => Ok(Replayed::Unclear("its old tests have no place in the new code".into())),
        };
        let whole = whole.unwrap_or_else(|cause| {
            Replayed::Unclear(format!("the old tests could not be run: {:#}", lost.unwrap_or(cause)))
        });
        if whole == Replayed::Pass {
            return Ok(whole);
        }
        // Where nothing says which tests failed, the fault may have lain in the very imports that were changed.
        let may_narrow =
            !earlier.partial || !earlier.failing.is_empty() && !earlier.unloaded || edits.are_additions();
        let narrow = edits.suspects_undone(&workspace.root, &files, suspect).filter(|_| may_narrow);
        Ok(match (whole, narrow) {
            (Replayed::Unclear(_), Some(overlay)) if overlay.is_empty() => Replayed::Pass,
            (Replayed::Unclear(_), Some(overlay)) => self.attempt(&overlay, earlier)?,
            // A test that was left alone may fail only because the copy lacks something.
            (Replayed::Fail(mut names), Some(overlay)) if overlay.is_empty() => {
                let control = self.run(&overlay)?.report.failing;
                names.retain(|name| !control.contains(name));
                if names.is_empty() { Replayed::Pass } else { Replayed::Fail(names) }
            }
            (whole, _) => whole,
        })
    }

    fn attempt(&mut self, overlay: &Overlay, earlier: &EarlierRun) -> Result<Replayed> {
        let mut checked = self.run(overlay)?;
        let trace = self.traces[0];
        let is_nameless = checked.outcome == CheckOutcome::Failed && !checked.report.shows_failure();
        if is_nameless && trace.knows_its_runner() && !trace.has_unknown_steps() {
            if trace.ends.commands.len() > trace.test_runs.len() && self.runners != trace.test_runs {
                (self.runners, self.done) = (&trace.test_runs, Vec::new());
                checked = self.run(overlay)?;
            }
            // The new tests may be there to reach the coverage that the old ones fall short of.
            let lacks_coverage =
                checked.output.iter().any(|text| LACKS_COVERAGE.is_in(&String::from_utf8_lossy(text)));
            if lacks_coverage && checked.report.ran > 0 && !checked.report.shows_failure() {
                (checked.outcome, checked.report.partial) = (CheckOutcome::Passed, false);
            }
        }
        let replayed = read(&checked, earlier, self.report);
        // A run of the original would have come out as the run under review did.
        self.is_copy_read |= checked.report.counts.is_some() && checked.report.counts != self.report.counts;
        if replayed == Replayed::Pass && !self.is_copy_read {
            self.prove_copy_is_read(overlay, &checked)?;
        }
        Ok(replayed)
    }

    /// A check may find its way back to the original, as through a container. It then takes no note of spoiled tests.
    fn prove_copy_is_read(&mut self, overlay: &Overlay, before: &Checked) -> Result<()> {
        let tests = stock::test_files(&self.watch.changes.workspace.root, &[]);
        let put_back =
            overlay.iter().filter(|(_, content)| **content != Content::Absent).map(|(path, _)| path);
        let spoiled = tests.iter().filter(|path| paths::is_code(path)).chain(put_back);
        let spoiled: Overlay = spoiled.map(|path| (path.clone(), Content::Text(GARBAGE.into()))).collect();
        let only_adds = overlay.values().all(|content| *content == Content::Absent);
        if spoiled.is_empty() || only_adds && self.report.counts.is_none() {
            return Ok(());
        }
        let after = self.run(&spoiled)?;
        let facts = |run: &Checked| (run.outcome.clone(), run.report.counts, run.report.failing.clone());
        // A check that does not speak of tests may simply have none.
        if facts(&after) == facts(before)
            && (self.report.counts.is_some() || self.traces[0].speaks_of_tests(self.watch.runners))
        {
            bail!("the check does not read the tests of a copy");
        }
        self.is_copy_read = true;
        Ok(())
    }

    fn run(&mut self, overlay: &Overlay) -> Result<Checked> {
        let overlay = &in_memory(overlay);
        if let Some((_, checked)) = self.done.iter().find(|(other, _)| other == overlay) {
            return Ok(checked.clone());
        }
        if let Some(command) = self.traces.iter().find_map(|trace| trace.unsafe_to_repeat()) {
            bail!("{} is not safe to run from a copy", quote(&command));
        }
        let copy = match &mut self.copy {
            Some(copy) => copy,
            none => none.insert(ProjectCopy::of(&self.watch.changes.workspace.root, self.cancelled)?),
        };
        let left = self.deadline.saturating_duration_since(Instant::now());
        let checked = copy.run(overlay, self.runners, left, self.cancelled)?;
        self.was_cancelled |= checked.outcome == CheckOutcome::Cancelled;
        self.done.push((overlay.clone(), checked.clone()));
        Ok(checked)
    }
}

/// The overlay with its small files read, so that equal ones compare as equal.
fn in_memory(overlay: &Overlay) -> Overlay {
    let read = |path: &String, content: &Content| match content {
        Content::CopyOf(file) if Language::of(path).is_some() => {
            std::fs::read_to_string(file).ok().map(Content::Text)
        }
        _ => None,
    };
    overlay
        .iter()
        .map(|(path, content)| (path.clone(), read(path, content).unwrap_or(content.clone())))
        .collect()
}

/// Reads a replay in the light of the `earlier` run of those tests, and of the run under review.
fn read(checked: &Checked, earlier: &EarlierRun, now: &Report) -> Replayed {
    let report = &checked.report;
    let fresh = report.failing.iter().filter(|name| !now.failing.contains(name));
    let (again, others): (Vec<_>, Vec<_>) = fresh.cloned().partition(|name| earlier.failing.contains(name));
    let ran_all =
        report.ran >= earlier.ran || now.counts.is_none() && checked.outcome == CheckOutcome::Passed;
    // A test that ran then and did not fail, passed. Which did is known only if no more run now.
    let others_had_passed =
        !earlier.partial && (!earlier.is_start || earlier.is_known && report.ran <= earlier.ran);
    match &checked.outcome {
        _ if !again.is_empty() => Replayed::Fail(again),
        CheckOutcome::Broken(cause) => Replayed::Unclear(format!("with the old tests the check {cause}")),
        CheckOutcome::Cancelled => Replayed::Unclear("the replay was cancelled".into()),
        _ if report.unloaded => Replayed::Unclear("the old tests do not load with the new code".into()),
        CheckOutcome::Failed if report.failing.is_empty() => {
            Replayed::Unclear("with the old tests it still fails".into())
        }
        _ if !others.is_empty() && !others_had_passed && (earlier.partial || ran_all) => {
            Replayed::Fail(others)
        }
        _ if !ran_all || report.no_tests && !now.no_tests => {
            Replayed::Unclear("not all of the old tests run".into())
        }
        CheckOutcome::Failed if report.partial => Replayed::Unclear("not all of the old tests run".into()),
        _ => Replayed::Pass,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchains::report::Counts;

    #[test]
    fn only_a_full_run_clears_a_test_and_only_one_never_seen_to_pass_is_blamed() {
        let start = EarlierRun {
            failing: ["a".into()].into(),
            ran: 3,
            is_known: true,
            is_start: true,
            ..EarlierRun::default()
        };
        let later = EarlierRun { is_start: false, ..start.clone() };
        let unknown = EarlierRun { is_start: true, ..EarlierRun::default() };
        let now = Report {
            counts: Some(Counts::default()),
            failing: vec!["tolerated".into()],
            ..Report::default()
        };
        for (earlier, failing, ran, expected) in [
            (&start, "", 3, "Pass"),
            (&start, "", 2, "Unclear"),
            (&start, "a b", 3, "Fail([\"a\"])"),
            (&start, "b tolerated", 3, "Pass"),
            (&start, "b", 1, "Unclear"),
            (&start, "b", 4, "Fail([\"b\"])"),
            (&later, "b", 4, "Pass"),
            (&unknown, "b", 1, "Fail"),
            (&unknown, "tolerated", 1, "Pass"),
        ] {
            let outcome = if failing.is_empty() { CheckOutcome::Passed } else { CheckOutcome::Failed };
            let report = Report {
                failing: failing.split_whitespace().map(String::from).collect(),
                ran,
                ..Report::default()
            };
            let found = read(
                &Checked {
                    outcome,
                    report,
                    ..crate::toolchains::run::run(&[], Duration::ZERO, &mut || false)
                },
                earlier,
                &now,
            );
            assert!(format!("{found:?}").starts_with(expected), "{failing} of {ran}: {found:?}");
        }
    }
}
