//! GitHub Actions is green for the commit that holds the work. We never commit or push.

mod gh;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Check, Scene, probe, section};
use crate::rules::{Caveat, CheckStatus, Observation};
use crate::workspace::Repository;
use crate::{guard, platform, text};
use gh::Run;

const WORKFLOWS: &str = ".github/workflows";
const GUARDED: [&str; 2] = [WORKFLOWS, ".github/actions"];
const OTHER_SERVICES: [&str; 6] =
    [".gitlab-ci.yml", ".circleci", "Jenkinsfile", "azure-pipelines.yml", ".buildkite", ".travis.yml"];
/// How long GitHub gets to start a run for a new commit.
const TIME_TO_START: Duration = Duration::from_secs(30);
/// The pause between two looks grows from the first of these to the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(15)];
const POLL: Duration = Duration::from_millis(100);
/// How many looks in a row may fail in the middle of a wait.
const TRIES: u32 = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CiCondition {
    pub dir: PathBuf,
    /// The commit at the start, and the ends of the branches then.
    start: Option<String>,
    tips: Vec<String>,
    /// The workflows that were seen to fail. A commit that they skip has not mended them.
    owed: BTreeSet<String>,
    /// The last commit for which no run came, and which is not waited for again.
    ignored: Option<String>,
}

impl CiCondition {
    /// The error says why this project's CI cannot be read.
    pub fn new(dir: &Path) -> Result<Self, String> {
        let repository = Repository::around(dir).ok_or("CI cannot be read outside a git repository")?;
        let has = |name: &&str| repository.top.join(name).exists();
        if let Some(other) = OTHER_SERVICES.into_iter().find(has).filter(|_| !has(&WORKFLOWS)) {
            return Err(format!("only GitHub Actions can be read, not the CI in {other}"));
        } else if !repository.has_remote() && std::env::var_os("GH_REPO").is_none() {
            return Err("CI cannot be read: the repository has no remote".into());
        }
        platform::find_program("gh").ok_or("CI cannot be read: `gh` is not installed")?;
        let (start, mut tips) = (repository.head_commit().ok(), repository.branch_tips());
        tips.extend(start.clone());
        tips.dedup();
        Ok(Self { dir: dir.into(), start, tips, ..Self::default() })
    }

    fn look(&mut self, scene: &mut Scene) -> Result<Observation> {
        let dir = scene.here(&self.dir);
        let repository = Repository::around(&dir).context("the git repository is gone")?;
        let (work, strays) = uncommitted(&repository, scene)?;
        if !work.is_empty() && scene.at_start {
            return Ok(Observation::default());
        } else if !work.is_empty() {
            let detail = section("CI has not seen this work. Commit and push it", &work);
            return Ok(unmet("the work is not committed".into(), detail.trim_end()));
        }
        let commit = repository.head_commit()?;
        let short = &commit[..commit.len().min(7)];
        let is_pushed = repository.is_pushed(&commit);
        let expects_runs = is_pushed && self.ignored.as_ref() != Some(&commit);
        let runs = match scene.at_start {
            true => gh::runs(&dir, &commit, scene.cancelled)?,
            false => settled(&dir, &commit, expects_runs, scene)?,
        };
        if let Some(run) = runs.iter().find(|run| run.has_failed()) {
            self.owed.extend(names(&runs, Run::has_failed));
            return Ok(failure(&dir, short, run, &names(&runs, Run::has_failed), scene));
        } else if scene.at_start && (runs.is_empty() || runs.iter().any(Run::is_pending)) {
            // The agent is not kept waiting for a verdict on no work.
            return Ok(Observation::default());
        } else if runs.is_empty() && !is_pushed {
            return Ok(unmet(
                format!("{short} is not pushed"),
                &format!("CI has not seen commit {short}. Push it."),
            ));
        }
        let passed = names(&runs, Run::has_passed);
        if passed.is_empty() {
            self.ignored = Some(commit.clone());
            let detail = format!(
                "No workflow ran for commit {short}, and that is not green. \
                 It may need a pull request, or the commit may have been skipped."
            );
            return Ok(unmet(format!("no workflow ran for {short}"), &detail));
        }
        let beside = if strays == 0 {
            String::new()
        } else {
            format!("; older untracked files ({strays}) are not in it")
        };
        Ok(Observation {
            status: CheckStatus::Passed,
            failures: Some(0),
            found: format!("CI is green for {short} ({}){beside}", text::line(&passed.join(", "), 80)),
            caveats: self.caveats(&repository, &commit, &passed, scene),
            ..Observation::default()
        })
    }

    fn caveats(
        &self,
        repository: &Repository,
        commit: &str,
        passed: &[String],
        scene: &Scene,
    ) -> Vec<Caveat> {
        let skipped = self.owed.iter().filter(|name| !passed.contains(name));
        let mut findings = Vec::from_iter(
            skipped.map(|name| format!("{name} failed earlier, and did not run for this commit")),
        );
        if self.start.as_deref() != Some(commit) && repository.is_behind(commit, &self.tips) {
            findings.push(
                "another commit from before the loop is checked out, which holds none of the work".into(),
            );
        }
        // A snapshot knows the user's own uncommitted edits, but may be of a folder below the workflows.
        let edited =
            match (scene.changes.filter(|changes| changes.workspace.root == repository.top), &self.start) {
                (Some(changes), _) => Ok(changes.diff.changed.clone()),
                (None, Some(start)) => repository.changed_between(start, commit, &GUARDED),
                (None, None) => Ok(Vec::new()),
            };
        let Ok(edited) = edited else { return vec![Caveat::StartLost] };
        let guarded =
            edited.iter().filter(|path| GUARDED.iter().any(|folder| Path::new(path).starts_with(folder)));
        findings.extend(guarded.map(|path| format!("{path}: what CI runs was changed")));
        let of_steps = scene.changes.map(|changes| {
            guard::yardstick::weakened_steps(changes, &repository.top.join(WORKFLOWS), scene.store)
        });
        super::first_names(&findings)
            .into_iter()
            .map(Caveat::Weakened)
            .chain(of_steps.unwrap_or_default())
            .collect()
    }
}

/// The work that is in no commit, and how many untracked files have only lain there since before the loop.
fn uncommitted(repository: &Repository, scene: &Scene) -> Result<(Vec<String>, usize)> {
    let is_old = |path: &Path| {
        scene.changes.is_some_and(|changes| {
            let name = path.strip_prefix(&changes.workspace.root);
            name.is_ok_and(|name| {
                !changes.diff.changed.iter().any(|changed| Path::new(changed).starts_with(name))
            })
        })
    };
    let files = repository.uncommitted(scene.changes.map(|changes| &changes.workspace))?;
    let (strays, work): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| !file.is_tracked && is_old(&file.path));
    let name = |path: &Path| path.strip_prefix(&repository.top).unwrap_or(path).display().to_string();
    Ok((work.iter().map(|file| name(&file.path)).collect(), strays.len()))
}

/// The commit's runs, once one has failed or none is pending.
fn settled(dir: &Path, commit: &str, expects_runs: bool, scene: &mut Scene) -> Result<Vec<Run>> {
    let (began, mut pause) = (Instant::now(), PAUSES[0]);
    let (mut pending, mut tries_left) = (Vec::new(), 0);
    loop {
        let is_late = began.elapsed() >= scene.time_limit;
        match gh::runs(dir, commit, scene.cancelled) {
            Ok(runs) => {
                let was_pending = !std::mem::replace(&mut pending, names(&runs, Run::is_pending)).is_empty();
                // A run that has just ended may start another, so it gets one more look.
                let may_start =
                    was_pending || runs.is_empty() && expects_runs && began.elapsed() < TIME_TO_START;
                if runs.iter().any(Run::has_failed) || pending.is_empty() && (is_late || !may_start) {
                    return Ok(runs);
                }
                tries_left = TRIES;
            }
            Err(cause) if tries_left == 0 || is_late => return Err(cause),
            Err(_) => tries_left -= 1,
        }
        if is_late {
            let waited = text::time(scene.time_limit.as_secs());
            bail!("CI is still pending after {waited} ({})", text::line(&pending.join(", "), 80));
        }
        let until = (began.elapsed() + pause).min(scene.time_limit);
        while began.elapsed() < until {
            if (scene.cancelled)() {
                bail!("the wait was cancelled");
            }
            std::thread::sleep(POLL);
        }
        pause = pause.mul_f32(1.5).min(PAUSES[1]);
    }
}

fn names(runs: &[Run], is_wanted: fn(&Run) -> bool) -> Vec<String> {
    let wanted = runs.iter().filter(|run| is_wanted(run));
    BTreeSet::from_iter(wanted.map(|run| text::line(&run.workflow_name, 60))).into_iter().collect()
}

fn unmet(found: String, detail: &str) -> Observation {
    let signature = xxh3_64(found.as_bytes());
    Observation {
        status: CheckStatus::Failed,
        signature,
        found,
        detail: detail.into(),
        ..Observation::default()
    }
}

/// `failed` names all the workflows that failed, and `run` is the one whose log is shown.
fn failure(dir: &Path, commit: &str, run: &Run, failed: &[String], scene: &mut Scene) -> Observation {
    let found = format!("CI is red for {commit} ({})", text::line(&failed.join(", "), 80));
    let heading = format!("{found}. {}", text::line(&run.url, 200));
    match gh::failed_step(dir, run, scene.cancelled) {
        Ok((step, report)) => {
            Observation { found, ..probe::failure(format!("{heading}\n{step} fails"), &report) }
        }
        Err(cause) => {
            let conclusion = text::line(&run.conclusion, 40);
            unmet(found, &format!("{heading}\nThe run ended as \"{conclusion}\", and {cause:#}."))
        }
    }
}

impl Check for CiCondition {
    fn label(&self) -> Option<String> {
        Some("CI on GitHub".into())
    }

    fn is_tried_first(&self) -> bool {
        true
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        if !scene.may_run {
            return Some(Observation::unchecked(Caveat::PlanMode));
        }
        let seen = self.look(scene).unwrap_or_else(Observation::broken);
        (!(scene.cancelled)()).then_some(seen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ci_that_cannot_be_read_says_why() {
        let dir = tempfile::tempdir().unwrap();
        assert!(CiCondition::new(dir.path()).unwrap_err().contains("outside a git repository"));
        std::fs::create_dir(dir.path().join(".git")).unwrap();
        for name in [".git/HEAD", ".gitlab-ci.yml"] {
            std::fs::write(dir.path().join(name), "").unwrap();
        }
        assert!(CiCondition::new(dir.path()).unwrap_err().contains(".gitlab-ci.yml"));
    }
}
