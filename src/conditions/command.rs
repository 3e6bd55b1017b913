//! Commands succeed, and were not made to.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Check, Scene, first_names, section};
use crate::guard::Watch;
use crate::rules::{Caveat, CheckStatus, Observation, is_default};
use crate::toolchains::report::Report;
use crate::toolchains::run::{CheckOutcome, Checked};
use crate::toolchains::{self, Runner};

const CUT_SHORT: &str = "a failure that may stay could have kept later steps of the command from running";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CommandCondition {
    pub runners: Vec<Runner>,

    /// How many times in a row they must pass, if more than once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: u32,
    /// The runners that need to pass only once, beside others that must pass `times` times.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: Vec<Runner>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerated: Tolerated,
    /// If there are any, old failures may stay in these runners alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lenient: Vec<Runner>,
    /// The tests that the user singled out must pass, however long they have failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub singled_out: Vec<Runner>,
    /// Where the runners were looked for, if they stand for every suite there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub every_suite: Option<SuiteSearch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteSearch {
    pub start: PathBuf,
    pub ceiling: PathBuf,
}

/// The failures that the user has said may stay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tolerated {
    /// Those that were there at the start.
    pub old: bool,
    /// Those whose name has all the words of one of these.
    pub named: Vec<String>,
    /// The tests that failed at the start, once that is known.
    pub at_start: Option<Vec<String>>,
}

impl Tolerated {
    fn covers(&self, test: &str) -> bool {
        let has_words = |name: &String| {
            let (own, wanted) = (words(test), words(name));
            !wanted.is_empty() && wanted.iter().all(|word| own.contains(word))
        };
        self.at_start.iter().flatten().any(|old| old == test) || self.named.iter().any(has_words)
    }
}

/// The words of a test's name, whatever joins them, each without the s of a plural.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word.strip_suffix('s').unwrap_or(word).to_owned()).collect()
}

impl CommandCondition {
    pub fn of(runner: Runner) -> super::Condition {
        super::Condition::Command(Self { runners: vec![runner], ..Self::default() })
    }

    pub(super) fn join(&mut self, mut other: Self) {
        let repeated = [self.repeated(), other.repeated()].concat();
        other.runners.retain(|runner| !self.runners.contains(runner));
        self.runners.extend(other.runners);
        self.once = self.runners.clone();
        self.once.retain(|runner| !repeated.is_empty() && !repeated.contains(runner));

        self.times = self.times.max(other.times);
        self.tolerated.old |= other.tolerated.old;
        self.tolerated.named.extend(other.tolerated.named);
        self.lenient.extend(other.lenient);
        self.singled_out.extend(other.singled_out);
        self.every_suite = self.every_suite.take().or(other.every_suite);
    }

    /// The commands are fixed at the start, so a suite that came later may have none.
    fn added_suite(&self, runners: &[Runner], scene: &Scene) -> Option<Caveat> {
        let (SuiteSearch { start, ceiling }, changes) = (self.every_suite.as_ref()?, scene.changes?);
        changes.diff.added().next()?;
        let is_added =
            |file: &Path| changes.diff.added().any(|path| changes.workspace.root.join(path) == file);
        toolchains::added_suite(runners, &scene.here(start), &scene.here(ceiling), is_added)
            .map(Caveat::Unchecked)
    }

    fn repeated(&self) -> Vec<Runner> {
        self.runners.iter().filter(|runner| self.times > 1 && !self.once.contains(runner)).cloned().collect()
    }

    /// Whether every failure may stay. One that has no name never may.
    fn tolerates(&self, Checked { outcome, report, .. }: &Checked) -> bool {
        *outcome == CheckOutcome::Failed
            && !report.partial
            && !report.failing.is_empty()
            && report.failing.iter().all(|test| self.tolerated.covers(test))
    }

    fn failure(&self, Checked { line, report, .. }: &Checked) -> Observation {
        let (left_be, failing): (Vec<_>, Vec<_>) =
            report.failing.iter().cloned().partition(|test| self.tolerated.covers(test));
        let counted = report.counts.map_or(report.failing.len() as u32, |counts| counts.failed);
        let mut detail = format!("`{line}` fails:\n{}", report.excerpt);
        if !left_be.is_empty() {
            detail = format!("{}\n{}", detail.trim_end(), section("Only these must be fixed", &failing));
        } else if self.tolerated.old && self.tolerated.at_start.is_none() {
            detail += "\nThere is no result from the start, so no failure counts as old.";
        }
        if report.unloaded {
            let (signature, found) = (report.digest, "the suite did not load".into());
            return Observation {
                status: CheckStatus::Failed,
                signature,
                found,
                detail,
                ..Observation::default()
            };
        }
        Observation {
            status: CheckStatus::Failed,
            failures: Some(counted.saturating_sub(left_be.len() as u32)).filter(|&count| count > 0),
            left: first_names(&failing),
            signature: if failing.is_empty() {
                report.digest
            } else {
                xxh3_64(failing.join("\n").as_bytes())
            },
            named: !failing.is_empty(),
            detail,
            ..Observation::default()
        }
    }

    fn pass(&self, report: &Report) -> Observation {
        let mut seen =
            Observation { status: CheckStatus::Passed, failures: Some(0), ..Observation::default() };
        if let Some(target) = &report.idle {
            seen.caveats.push(Caveat::NothingToMake);
            seen.detail = format!(
                "`make` ran nothing for `{target}`, which proves nothing. It needs a recipe, and `.PHONY: {target}`."
            );
        } else if report.no_tests {
            seen.caveats.push(Caveat::NoTests);
        } else if report.unseen {
            seen.caveats
                .push(Caveat::Unchecked("the output shows no fresh result of the test runner".into()));
        }
        let found = [
            Some(report.counts.map_or("passed".into(), |counts| format!("{} passed", counts.passed))),
            (self.times > 1).then(|| format!("{} times in a row", self.times)),
            (!report.failing.is_empty())
                .then(|| format!("{} left failing, as you allowed", report.failing.len())),
        ];
        seen.found = Vec::from_iter(found.into_iter().flatten()).join(", ");
        seen
    }

    /// The failures of the start, less those of the runners that must pass. `None` if that cannot be told.
    fn old_failures(&self, report: &Report, scene: &mut Scene) -> Option<Vec<String>> {
        let Self { lenient, singled_out, .. } = self;
        let mut strict = self.runners.clone();
        strict.retain(|runner| {
            singled_out.contains(runner) || !lenient.is_empty() && !lenient.contains(runner)
        });
        let mut old = report.failing.clone();
        if !strict.is_empty() && !old.is_empty() {
            let own = Some(scene.run(&strict))
                .filter(|own| !own.report.partial || own.report.failing.is_empty())?;
            old.retain(|test| !own.report.failing.contains(test));
        }
        Some(old)
    }

    /// The run that decides, and which of the streak it was: the one that failed, or else the first.
    fn run(&mut self, scene: &mut Scene, watch: Option<&Watch>) -> (Checked, u32) {
        let is_over =
            |checked: &Checked| matches!(checked.outcome, CheckOutcome::Passed | CheckOutcome::Failed);
        watch.filter(|_| scene.at_start).inspect(|watch| watch.take_stock());
        let first = if self.times > 1 { scene.run_afresh(&self.runners) } else { scene.run(&self.runners) };
        if is_over(&first) {
            watch.inspect(|watch| watch.note(&first.report, scene.at_start));
            if scene.at_start && self.tolerated.old {
                self.tolerated.at_start = self.old_failures(&first.report, scene);
            }
        }
        let holds = |checked: &Checked| checked.outcome == CheckOutcome::Passed || self.tolerates(checked);
        for number in (2..=self.times).take_while(|_| holds(&first)) {
            let again = scene.run_afresh(&self.repeated());
            if !holds(&again) {
                watch.filter(|_| is_over(&again)).inspect(|watch| watch.note(&again.report, false));
                return (again, number);
            }
        }
        (first, 1)
    }
}

impl Check for CommandCondition {
    fn label(&self) -> Option<String> {
        Some(Vec::from_iter(self.runners.iter().map(|runner| &*runner.line)).join(", "))
    }

    fn runners(&self) -> &[Runner] {
        &self.runners
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        if !scene.may_run {
            return Some(Observation::unchecked(Caveat::PlanMode));
        }
        let (runners, store) = (scene.placed(&self.runners), scene.store);
        let watch = scene.changes.map(|changes| Watch { changes, runners: &runners, store });
        let (checked, number) = self.run(scene, watch.as_ref());
        let report = &checked.report;
        Some(match &checked.outcome {
            CheckOutcome::Cancelled => return None,
            CheckOutcome::Broken(cause) => {
                let mut seen = Observation::broken(format!("`{}` {cause}", checked.line));
                if !cause.contains(report.excerpt.trim()) {
                    seen.detail += &format!("\nIt printed:\n{}", report.excerpt);
                }
                seen
            }
            CheckOutcome::Failed if !self.tolerates(&checked) => {
                let mut seen = self.failure(&checked);
                if self.times > 1 {
                    seen.found = format!("failed in run {number} of {}", self.times);
                    seen.detail = format!("In run {number} of {}, {}", self.times, seen.detail);
                }
                seen
            }
            CheckOutcome::Passed | CheckOutcome::Failed => {
                let mut seen = self.pass(report);
                if checked.outcome == CheckOutcome::Failed && runners.iter().any(toolchains::has_later_steps)
                {
                    seen.caveats.push(Caveat::Unchecked(CUT_SHORT.into()));
                }
                if let Some(watch) = watch.filter(|_| !scene.at_start) {
                    // A flaky test may pass its one replay by chance, so in a streak no edit is cleared.
                    let doubted = |caveat| match caveat {
                        Caveat::Remark(edit) if self.times > 1 => {
                            Caveat::Unchecked(format!("{edit}, which may hide a flake"))
                        }
                        other => other,
                    };
                    seen.caveats.extend(
                        watch.review(report, scene.time_limit, scene.cancelled)?.into_iter().map(doubted),
                    );
                    seen.caveats.extend(self.added_suite(&runners, scene));
                }
                seen
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_two_parts_share_runs_once() {
        let of = |lines: &[&str]| CommandCondition {
            runners: lines.iter().map(|&line| Runner { line: line.into(), dir: ".".into() }).collect(),
            ..CommandCondition::default()
        };
        let mut all = of(&["a", "b"]);
        all.join(of(&["b", "c"]));
        assert_eq!(all.label().unwrap(), "a, b, c");
        all.join(CommandCondition { times: 5, ..of(&["b"]) });
        assert_eq!(all.repeated(), of(&["b"]).runners);
    }

    #[test]
    fn a_failure_is_ignored_by_whole_words_of_its_name() {
        let tolerated = Tolerated { named: vec!["uploads".into(), "s3 auth".into()], ..Tolerated::default() };
        for test in ["tests/test_upload.py::test_big", "UploadTest.resumes", "auth > with S3"] {
            assert!(tolerated.covers(test), "{test}");
        }
        for test in ["test_uploader", "auth > logs in", "s3::author"] {
            assert!(!tolerated.covers(test), "{test}");
        }
    }
}
