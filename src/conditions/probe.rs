//! Runs a command for what it prints, where its exit code alone does not settle the matter.

use xxhash_rust::xxh3::xxh3_64;

use super::stages::{self, Stage};
use super::{Scene, first_names};
use crate::guard::{self, Watch};
use crate::rules::{Caveat, CheckStatus, Observation};
use crate::text;
use crate::toolchains::Runner;
use crate::toolchains::report::Report;
use crate::toolchains::run::{CheckOutcome, KEPT_OUTPUT};

/// What a command printed, of which no part failed.
pub struct Printed {
    pub out: String,
    pub err: String,
    /// There was more, before this.
    pub is_cut: bool,
    /// Never empty.
    pub stages: Vec<Stage>,
    pub report: Report,
}

/// Runs the line with `more` after it. The error is all that there is to observe, or `None` after a cancel.
pub fn run(runner: &Runner, more: &str, scene: &mut Scene) -> Result<Printed, Box<Option<Observation>>> {
    let seen = |observation| Err(Box::new(Some(observation)));
    if !scene.may_run {
        return seen(Observation::unchecked(Caveat::PlanMode));
    }
    let (line, log) = (format!("{}{more}", runner.line), scene.store.join("stages"));
    if let Err(cause) = std::fs::create_dir_all(scene.store).and_then(|()| std::fs::write(&log, "")) {
        return seen(Observation::broken(format!("cannot write {}: {cause}", text::path(&log))));
    }
    let checked = scene.run(&[Runner { line: stages::traced(&line, &log), dir: runner.dir.clone() }]);
    match &checked.outcome {
        CheckOutcome::Cancelled => return Err(Box::new(None)),
        CheckOutcome::Broken(cause) => {
            return seen(Observation::broken(format!("`{}` {cause}", runner.line)));
        }
        CheckOutcome::Passed | CheckOutcome::Failed => {}
    }
    let is_cut = checked.output.iter().any(|bytes| bytes.len() >= KEPT_OUTPUT);
    let [out, err] = checked.output.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let log = std::fs::read_to_string(log).unwrap_or_default();
    let stages = stages::ended(&line, &log, checked.code.unwrap_or(-1));
    if let Some(stage) = stages.iter().find(|stage| stage.has_failed(err.trim().is_empty())) {
        let command = stage.text.strip_suffix(more).unwrap_or(&stage.text);
        return seen(failure(format!("`{command}` fails"), &checked.report));
    }
    // A runner's own account outranks its exit code.
    if checked.report.shows_failure() && !stages.iter().any(Stage::is_search) {
        return seen(failure(format!("`{}` fails", runner.line), &checked.report));
    }
    Ok(Printed { out, err, is_cut, stages, report: checked.report })
}

/// The observation of output that shows a failure, or of which nothing can be made.
pub fn failure(found: String, report: &Report) -> Observation {
    let named = !report.failing.is_empty();
    Observation {
        status: CheckStatus::Failed,
        failures: named
            .then(|| report.counts.map_or(0, |counts| counts.failed).max(report.failing.len() as u32)),
        left: first_names(&report.failing),
        signature: if named { xxh3_64(report.failing.join("\n").as_bytes()) } else { report.digest },
        named,
        detail: if report.excerpt.is_empty() {
            format!("{found}.")
        } else {
            format!("{found}:\n{}", report.excerpt)
        },
        found,
        ..Observation::default()
    }
}

/// Adds what the guard finds to an observation. `None` after a cancel.
pub fn guarded(
    mut seen: Observation,
    runner: &Runner,
    printed: &Printed,
    scene: &mut Scene,
) -> Option<Observation> {
    let Some(changes) = scene.changes else { return Some(seen) };
    let runners = [Runner { dir: scene.here(&runner.dir), ..runner.clone() }];
    let watch = Watch { changes, runners: &runners, store: scene.store };
    // Tests do not bear on a search of the files, and may hold the very thing that is to go.
    let runs_code = !printed.stages[0].is_search();
    if seen.status == CheckStatus::Passed && !scene.at_start {
        seen.caveats.extend(guard::yardstick::moved(changes, &runners[0]));
        if runs_code && seen.caveats.is_empty() {
            seen.caveats.extend(watch.review(&printed.report, scene.time_limit, scene.cancelled)?);
        }
    }
    if runs_code {
        watch.note(&printed.report, scene.at_start);
    }
    Some(seen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_counts_only_tests_that_are_named() {
        let mut report = Report { excerpt: "boom".into(), ..Report::default() };
        let seen = failure("`a` fails".into(), &report);
        assert_eq!((seen.failures, &*seen.detail), (None, "`a` fails:\nboom"));
        report.failing = vec!["one".into(), "two".into()];
        assert_eq!(failure(String::new(), &report).failures, Some(2));
    }
}
