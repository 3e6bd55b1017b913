//! Commands succeed, and were not made to.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Changes, Check, Scene, first_names};
use crate::guard;
use crate::rules::{Caveat, CheckStatus, Observation};
use crate::toolchains::report::Report;
use crate::toolchains::{Runner, run};

/// A check that takes this long is not run again on the same tree.
const SLOW: Duration = Duration::from_secs(1);
const NOT_RUN: &str = "(Not run again, since the files are as they were then. The promise makes it run.)";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CommandCondition {
    pub runners: Vec<Runner>,
    /// One of the runners is a test suite, which proves nothing if it runs no test.
    pub runs_tests: bool,
}

impl CommandCondition {
    pub fn of(runner: Runner, runs_tests: bool) -> super::Condition {
        super::Condition::Command(Self { runners: vec![runner], runs_tests })
    }

    pub(super) fn join(&mut self, mut other: Self) {
        other.runners.retain(|runner| !self.runners.contains(runner));
        self.runners.extend(other.runners);
        self.runs_tests |= other.runs_tests;
    }

    /// How the guard finds the commands weakened since the start.
    pub fn weakenings(
        runners: &[Runner],
        changes: &Changes,
        report: &Report,
        store: &std::path::Path,
    ) -> Vec<Caveat> {
        let (workspace, lines) =
            (&changes.workspace, Vec::from_iter(runners.iter().map(|runner| runner.line.clone())));
        match workspace.earlier_texts(&changes.diff, guard::MAX_TEXT, |path| guard::watches(path, &lines)) {
            Ok(before) => guard::weakened(&workspace.root, before, runners, report, store)
                .into_iter()
                .map(Caveat::Weakened)
                .collect(),
            Err(_) => vec![Caveat::StartLost],
        }
    }

    /// Where a slow check's result on this tree is kept. A pass may also rest on ignored files.
    fn memo(&self, scene: &Scene, tree: u64, status: CheckStatus) -> std::path::PathBuf {
        let ignored = scene
            .changes
            .filter(|_| status == CheckStatus::Passed)
            .map(|changes| changes.workspace.ignored_stamp());
        let key = xxh3_64(format!("{:?}", (&self.runners, tree, ignored)).as_bytes());
        scene.store.join(format!("{status:?}")).join(format!("{key:016x}.json"))
    }

    fn recall(&self, scene: &Scene, status: CheckStatus) -> Option<Observation> {
        scene.store.join(format!("{status:?}")).exists().then_some(())?;
        let path = self.memo(scene, scene.changes?.diff.fingerprint, status);
        let mut known: Observation = serde_json::from_slice(&std::fs::read(&path).ok()?).ok()?;
        if status == CheckStatus::Passed {
            // The agent's tools may have changed what lies outside the project.
            known.caveats.extend((!scene.idle).then_some(Caveat::Reused));
        } else if scene.may_end {
            // Something outside the tree may have been repaired.
            return std::fs::remove_file(path).ok().and(None);
        } else {
            known.detail = format!("{}\n{NOT_RUN}", known.detail.trim_end());
        }
        Some(known)
    }

    fn observation(&self, checked: &run::Checked, scene: &Scene) -> Option<Observation> {
        let (report, line) = (&checked.report, &checked.line);
        Some(match &checked.outcome {
            run::CheckOutcome::Cancelled => return None,
            run::CheckOutcome::Broken(cause) => {
                let mut seen = Observation::broken(format!("`{line}` {cause}"));
                if !cause.contains(report.excerpt.trim()) {
                    seen.detail += &format!("\nIt printed:\n{}", report.excerpt);
                }
                seen
            }
            run::CheckOutcome::Failed => {
                let named = !report.failing.is_empty();
                let counted = report.counts.map_or(report.failing.len() as u32, |counts| counts.failed);
                Observation {
                    status: CheckStatus::Failed,
                    failures: Some(counted).filter(|&count| count > 0),
                    left: first_names(&report.failing),
                    signature: if named {
                        xxh3_64(report.failing.join("\n").as_bytes())
                    } else {
                        report.digest
                    },
                    named,
                    detail: format!("`{line}` fails:\n{}", report.excerpt),
                    ..Observation::default()
                }
            }
            run::CheckOutcome::Passed => {
                let mut seen =
                    Observation { status: CheckStatus::Passed, failures: Some(0), ..Observation::default() };
                if let Some(target) = &report.idle {
                    seen.caveats.push(Caveat::NothingToMake);
                    seen.detail = format!(
                        "`make` ran nothing for `{target}`, which proves nothing. It needs a recipe, and `.PHONY: {target}`."
                    );
                } else if self.runs_tests && report.counts.is_some_and(|counts| counts.passed == 0) {
                    seen.caveats.push(Caveat::NoTests);
                }
                if let Some(changes) = scene.changes {
                    seen.caveats.extend(Self::weakenings(&self.runners, changes, report, scene.store));
                }
                seen
            }
        })
    }
}

impl Check for CommandCondition {
    fn label(&self) -> Option<String> {
        Some(Vec::from_iter(self.runners.iter().map(|runner| &*runner.line)).join(", "))
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        if !scene.may_run {
            return Some(Observation::unchecked(Caveat::PlanMode));
        }
        if let Some(known) =
            self.recall(scene, CheckStatus::Passed).or_else(|| self.recall(scene, CheckStatus::Failed))
        {
            return Some(known);
        }
        let _ = std::fs::remove_dir_all(scene.store.join("Passed"));
        let checked = run::run(&self.runners, scene.time_limit, scene.cancelled);
        let seen = self.observation(&checked, scene)?;
        let Some(Changes { workspace, start, diff }) = scene.changes else { return Some(seen) };
        scene.tree_after =
            Changes::since(workspace.clone(), start.clone()).ok().map(|after| after.diff.fingerprint);
        if seen.status != CheckStatus::Broken {
            guard::note(&workspace.root, &diff.changed, &self.runners, &checked.report, scene.store);
            if let Some(tree) = scene.tree_after
                && checked.took >= SLOW
            {
                let path = self.memo(scene, tree, seen.status);
                // At worst the check runs again.
                let _ = path.parent().map(std::fs::create_dir_all);
                let _ = std::fs::write(path, serde_json::to_vec(&seen).unwrap_or_default());
            }
        }
        Some(seen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_two_parts_share_runs_once() {
        let of = |lines: &[&str]| CommandCondition {
            runners: lines.iter().map(|&line| Runner { line: line.into(), dir: ".".into() }).collect(),
            runs_tests: false,
        };
        let mut all = of(&["a", "b"]);
        all.join(of(&["b", "c"]));
        assert_eq!(all.label().unwrap(), "a, b, c");
    }
}
