//! Finds out where a loop's condition stands. This can take long, so no lock is held.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::Project;
use crate::conditions::beads;
use crate::conditions::checklist::{self, Item};
use crate::guard;
use crate::rules::{Goal, Loop, Outcome, Round};
use crate::store::record::{Checklist, Finding, Record};
use crate::toolchains::run as check;
use crate::workspace::Tree;

/// A check that takes this long is not run again on the same tree.
const SLOW: Duration = Duration::from_secs(1);
const LEAST_OVERRUN: Duration = Duration::from_secs(5);
const NOT_RUN: &str = "(Not run again, since the files are as they were then. The promise makes it run.)";
const PRINTED: &str = "\nIt printed:\n";
/// How many failures or open items are named, and in how many characters each.
const NAMED: usize = 10;
const NAME_LENGTH: usize = 120;

/// What to look at, and how to be stopped.
pub struct Scope<'a> {
    pub tree: Option<&'a Tree>,
    pub promised: bool,
    pub may_run: bool,
    pub cancelled: &'a mut dyn FnMut() -> bool,
}

impl Project {
    /// The epic, then the checklist, then the commands: the first that is not satisfied decides.
    ///
    /// The record's checklist learns of new items. `None` if it was cancelled.
    pub(super) fn examine(&self, record: &mut Record, scope: &mut Scope) -> Option<Finding> {
        let mut finding = Finding::default();
        let open = |finding: &Finding| matches!(finding.round.check, Outcome::Failed | Outcome::Broken);
        if record.edited_promise.is_some() && record.state.goal != Goal::Epic {
            return Some(finding);
        }
        if let Some(id) = record.epic() {
            finding =
                beads::survey_within(&self.place.root, id, self.settings.check_timeout, scope.cancelled)
                    .map_or_else(broken, epic);
        }
        if let Some(list) = record.check.checklist.as_mut().filter(|_| !open(&finding)) {
            finding = checklist::read(&list.path).map_or_else(broken, |now| ticked(list, now));
        }
        if !open(&finding) && !record.check.runners.is_empty() {
            finding = if scope.may_run { self.run_once(record, scope)? } else { Finding::default() };
        }
        Some(finding)
    }

    /// Runs the commands, unless they are slow and have run on this very tree.
    fn run_once(&self, record: &Record, scope: &mut Scope) -> Option<Finding> {
        let fingerprint = scope.tree.map(|tree| tree.fingerprint);
        let still_passes = |last: &&Finding| {
            last.slow
                && last.round.check == Outcome::Passed
                && fingerprint.is_some()
                && last.tree_after == fingerprint
        };
        // A check may read a generated or ignored file, which the fingerprint leaves out.
        let keep = self.place.keep(&record.id);
        let pass = keep.join("pass.json");
        let unseen =
            || record.baseline.as_ref().map(|baseline| baseline.stamp_of_unseen(&self.place.root, &keep));
        if let Some(last) = record.finding.as_ref().filter(still_passes).filter(|_| recall(&pass) == unseen())
        {
            return Some(last.clone());
        }
        let memo = |tree: u64| {
            let key = xxh3_64(format!("{:?}", (&record.id, &record.check.runners, tree)).as_bytes());
            keep.join(format!("failure-{key:016x}.json"))
        };
        // Something outside the tree may have been repaired. A finished list is as good as a promise.
        let insists = scope.promised || record.state.goal != Goal::Promise;
        if let Some(path) = fingerprint.map(memo) {
            if insists {
                let _ = std::fs::remove_file(path);
            } else if let Some(known) = recall::<Finding>(&path) {
                return Some(Finding { detail: format!("{}\n{NOT_RUN}", known.detail.trim_end()), ..known });
            }
        }
        let finding = self.run(record, scope)?;
        if let Some(tree) =
            finding.tree_after.filter(|_| finding.slow && finding.round.check == Outcome::Failed)
        {
            // At worst the check runs again.
            let _ = remember(&memo(tree), &finding);
        }
        if finding.slow && finding.round.check == Outcome::Passed {
            let _ = remember(&pass, &unseen());
        }
        Some(finding)
    }

    /// The check's own limit, or less if the time budget is nearly spent. The last check may overrun it a little.
    fn time_for_check(&self, state: &Loop) -> Duration {
        let overrun = (Duration::from_secs(state.limits.seconds) / 10).max(LEAST_OVERRUN);
        let left = state.time_left().map_or(Duration::MAX, |left| left.saturating_add(overrun));
        left.min(self.settings.check_timeout)
    }

    fn run(&self, record: &Record, scope: &mut Scope) -> Option<Finding> {
        let runners = &record.check.runners;
        let checked = check::run(runners, self.time_for_check(&record.state), scope.cancelled);
        let (report, line) = (checked.report, checked.line);
        let mut finding = Finding { slow: checked.took >= SLOW, ..Finding::default() };
        let (root, keep) = (&self.place.root, self.place.keep(&record.id));
        let guarded = record.baseline.as_ref().zip(scope.tree);
        match checked.outcome {
            check::Outcome::Cancelled => return None,
            check::Outcome::Broken(cause) => {
                finding = broken(format!("`{line}` {cause}"));
                if !cause.contains(report.excerpt.trim()) {
                    finding.detail.extend([PRINTED, &report.excerpt]);
                }
            }
            check::Outcome::Failed => {
                let named = !report.failing.is_empty();
                let counted = report.counts.map_or(report.failing.len() as u32, |counts| counts.failed);
                finding.round = Round {
                    check: Outcome::Failed,
                    failures: Some(counted).filter(|&count| count > 0),
                    signature: if named {
                        xxh3_64(report.failing.join("\n").as_bytes())
                    } else {
                        report.digest
                    },
                    named,
                    ..Round::default()
                };
                (finding.detail, finding.left) =
                    (format!("`{line}` fails:\n{}", report.excerpt), names(report.failing.clone()));
            }
            check::Outcome::Passed => {
                finding.round = Round { check: Outcome::Passed, failures: Some(0), ..Round::default() };
                finding.empty =
                    record.check.runs_tests && report.counts.is_some_and(|counts| counts.passed == 0);
                if let Some(target) = &report.idle {
                    finding.empty = true;
                    finding.detail = format!(
                        "`make` ran nothing for `{target}`, which proves nothing. It needs a recipe, and `.PHONY: {target}`."
                    );
                }
                if let Some((baseline, tree)) = guarded {
                    finding.weakened = guard::weakened(
                        baseline.folder(root),
                        baseline.before(tree, root, &keep, runners),
                        runners,
                        &report,
                        &keep,
                    );
                    finding.round.weakened = !finding.weakened.is_empty();
                }
            }
        }
        if let Some((baseline, tree)) = guarded.filter(|_| finding.round.check != Outcome::Broken) {
            guard::note(baseline.folder(root), &tree.changed, runners, &report, &keep);
        }
        finding.tree_after = scope.tree.and_then(|_| self.look(record)).map(|tree| tree.fingerprint);
        Some(finding)
    }
}

fn recall<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

fn remember(path: &Path, value: &impl Serialize) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::write(path, serde_json::to_vec(value)?)
}

/// Why the check is broken, without its output.
pub(super) fn fault(finding: &Finding) -> &str {
    finding.detail.split(PRINTED).next().unwrap_or_default()
}

fn broken(cause: impl std::fmt::Display) -> Finding {
    Finding {
        round: Round { check: Outcome::Broken, ..Round::default() },
        detail: format!("{cause:#}"),
        ..Finding::default()
    }
}

fn names(all: impl IntoIterator<Item = String>) -> Vec<String> {
    all.into_iter().take(NAMED).map(|name| name.chars().take(NAME_LENGTH).collect()).collect()
}

/// A heading and the first few of a list; nothing for an empty one.
fn section(heading: &str, all: &[String]) -> String {
    let rest = all.len().checked_sub(NAMED).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more"));
    let lines: String = names(all.iter().take(NAMED).cloned())
        .into_iter()
        .chain(rest)
        .map(|name| format!("- {name}\n"))
        .collect();
    if all.is_empty() { lines } else { format!("{heading} ({}):\n{lines}", all.len()) }
}

fn listed(left: Vec<String>, detail: String) -> Finding {
    let round = Round {
        check: if left.is_empty() { Outcome::Passed } else { Outcome::Failed },
        failures: Some(left.len() as u32),
        signature: xxh3_64(left.join("\n").as_bytes()),
        ..Round::default()
    };
    Finding { round, detail: detail.trim_end().into(), left: names(left), items: true, ..Finding::default() }
}

fn epic(epic: beads::Epic) -> Finding {
    if epic.open.is_empty() && epic.closed == 0 {
        return broken(format!("{} has no issues under it", epic.id));
    }
    let [open, ready] =
        [&epic.open, &epic.ready].map(|issues| issues.iter().map(ToString::to_string).collect::<Vec<_>>());
    let detail = section("Open issues", &open) + &section("Ready next", &ready[..ready.len().min(3)]);
    Finding { stuck: epic.stuck, ..listed(open, detail) }
}

fn ticked(list: &mut Checklist, now: Vec<Item>) -> Finding {
    let progress = checklist::compare(&list.at_start, &now);
    let detail = section(&format!("Open in {}", list.name), &progress.open)
        + &section("Deleted, which is not finishing; put these back and do them", &progress.removed);
    let lost = progress.removed.iter().map(|text| Item { text: text.clone(), done: false });
    list.at_start = now.into_iter().chain(lost).collect();
    listed(
        progress
            .open
            .into_iter()
            .chain(progress.removed.iter().map(|text| format!("{text} (deleted)")))
            .collect(),
        detail,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_that_is_added_and_then_deleted_stays_owed() {
        let item = |text: &str, done| Item { text: text.into(), done };
        let mut list = Checklist { at_start: vec![item("parse flags", false)], ..Checklist::default() };
        ticked(&mut list, vec![item("parse flags", true), item("write the manual", false)]);
        for _ in 0..2 {
            assert_eq!(
                ticked(&mut list, vec![item("parse flags", true)]).left,
                ["write the manual (deleted)"]
            );
        }
    }

    #[test]
    fn a_long_list_is_cut_and_counted() {
        let text = section("Open", &vec!["x".repeat(500); 60]);
        assert!(text.starts_with("Open (60):") && text.ends_with("- and 50 more\n") && text.len() < 1400);
    }
}
