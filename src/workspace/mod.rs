//! What has changed in a project since a loop began, judged by content and the executable bit alone.
//!
//! Git's objects hold the start of every clean file. The rest (dirty and untracked files, or all files where
//! there is no git) are *loose*: their hashes, and copies of those the guard reads, go in a private folder.

mod disk;
mod git;
mod loose;
mod noise;
mod survey;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod unseen;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::toolchains::Runner;
use disk::{Reader, Stat};
use git::Repo;
use survey::Suspect;

pub use git::is_tracked;

/// The most files that are compared without git's help. Past it there is no tree to compare.
const MAX_FILES: usize = 20_000;
/// The largest file whose text at the start can be read back.
pub(crate) const MAX_TEXT: u64 = 1 << 20;
/// File times come from a coarser clock than ours, and can lag it by this much.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// A project as it stood when a loop began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    taken_at: SystemTime,
    start: Start,
    /// The folder that is compared, when the check runs where the project's own root does not reach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    elsewhere: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    /// Only the time is known, and the commit if it could be read without git.
    Lazy { commit: Option<String> },
    /// A commit (none in a new repository), and the name of the record of loose files if there are any.
    Git { commit: Option<String>, loose: Option<String> },
    /// No git: every file is loose.
    Folder { loose: Option<String> },
}

/// How a project differs from its [`Baseline`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    /// Equal for equal content; [`Tree::UNCHANGED`] when nothing differs from the start.
    pub fingerprint: u64,
    /// The added, edited and deleted files: sorted, relative to the root, with `/` between folders.
    pub changed: Vec<String>,
    /// Where each of `changed` can be read as it was.
    origins: Vec<Origin>,
}

impl Tree {
    /// The fingerprint when nothing differs from the start.
    pub const UNCHANGED: u64 = 0;
}

/// Where a file's content at the start is found.
#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Absent,
    Blob { top: PathBuf, id: String },
    Copy(std::ops::Range<usize>),
    Unknown,
}

/// The top of the git work tree that holds `dir`.
pub fn top_of(dir: &Path) -> Option<PathBuf> {
    Repo::around(dir).map(|repo| repo.top)
}

/// The way from `root` to `dir`, if a look at `root` sees what is in there. Empty, or ends in `/`.
pub(super) fn folder_in(root: &Path, dir: &Path) -> Option<String> {
    let parts = dir.strip_prefix(root).ok()?.iter();
    Some(parts.map(|part| format!("{}/", part.to_string_lossy())).collect::<String>())
        .filter(|folder| !noise::by_name(folder))
}

impl Baseline {
    /// Records what a check works on: the project, or the check's own folder if that lies above or beside it.
    pub fn for_check(root: &Path, keep: &Path, runners: &[Runner]) -> Result<Baseline> {
        let unseen = runners.iter().map(|runner| &runner.dir).filter(|dir| folder_in(root, dir).is_none());
        let elsewhere = unseen.min().cloned();
        let lines: Vec<_> = runners.iter().map(|runner| runner.line.clone()).collect();
        let baseline = Baseline::take(elsewhere.as_deref().unwrap_or(root), keep, &lines)?;
        Ok(Baseline { elsewhere, ..baseline })
    }

    /// The folder that is compared, for the project at `root`.
    pub fn folder<'a>(&'a self, root: &'a Path) -> &'a Path {
        self.elsewhere.as_deref().unwrap_or(root)
    }

    /// Whether changes to what these commands work on would be seen.
    pub fn covers(&self, root: &Path, runners: &[Runner]) -> bool {
        runners.iter().all(|runner| folder_in(self.folder(root), &runner.dir).is_some())
    }

    /// Records the project as it stands, committed or not. `keep` is a private folder outside the project,
    /// created here if needed. Scripts that the check's shell `lines` name are recorded with the tests.
    pub fn take(root: &Path, keep: &Path, lines: &[String]) -> Result<Baseline> {
        let taken_at = SystemTime::now();
        let seen = Repo::around(root).and_then(|repo| {
            let status = repo.status().ok()?;
            // A folder that its repository ignores would look unchanged for ever.
            (!status.is_clean() || repo.holds_root()).then_some((repo, status))
        });
        let start = match seen {
            Some((repo, status)) => {
                let commit = status.head.clone();
                let paths = survey::suspects(&repo, status, commit.as_deref())?.into_keys().collect();
                Start::Git { commit, loose: loose::record(root, keep, paths, lines)? }
            }
            None => Start::Folder { loose: loose::record(root, keep, disk::walk(root)?, lines)? },
        };
        Ok(Baseline { taken_at, start, elsewhere: None })
    }

    /// Notes only the time and the commit, and starts no process. Later looks go by modification times, so
    /// they count a loose file that was merely touched, and miss one that was deleted.
    pub fn lazy(root: &Path) -> Baseline {
        let commit = Repo::around(root).and_then(|repo| repo.head_on_disk());
        Baseline { taken_at: SystemTime::now(), start: Start::Lazy { commit }, elsewhere: None }
    }

    /// Compares the files under `root` with the start. An error means that there is no tree to compare.
    pub fn look(&self, root: &Path, keep: &Path) -> Result<Tree> {
        let root = self.folder(root);
        let mut suspects = self.suspects(root)?;
        let loose = loose::load(keep, self.loose())?;
        let mut reader = Reader::new(root);
        let mut changes = BTreeMap::new();
        let ours = noise::ours(root, keep);
        let is_work = |path: &String| ours.as_ref().is_none_or(|ours| !path.starts_with(ours));
        suspects.retain(|path, _| is_work(path));
        for (path, was) in loose.into_iter().filter(|(path, _)| is_work(path)) {
            suspects.remove(&path);
            let stat = reader.stat(&path);
            let executable = stat.as_ref().and_then(Stat::executable);
            let flipped = was.executable.zip(executable).is_some_and(|(was, now)| was != now);
            if !flipped && was.is_untouched(stat.as_ref(), self.taken_at) {
                continue;
            }
            let now = reader.hash(stat.as_ref())?;
            if now != was.hash || flipped {
                changes.insert(path, (now, executable, was.origin()));
            }
        }
        // A clock that was set back makes every later edit look older than the start.
        if matches!(self.start, Start::Lazy { .. }) && self.taken_at <= SystemTime::now() {
            let since = self.taken_at.checked_sub(CLOCK_TICK).unwrap_or(self.taken_at);
            suspects.retain(|path, _| reader.modified_since(path, since));
        }
        survey::acquit(&mut suspects, &reader);
        for (path, Suspect { origin, .. }) in suspects {
            let stat = reader.stat(&path);
            let now = reader.hash(stat.as_ref())?;
            if now.is_some() || origin != Origin::Absent {
                changes.insert(path, (now, stat.as_ref().and_then(Stat::executable), origin));
            }
        }
        Ok(summarise(changes))
    }

    /// The text at the start of each changed file that `wanted` picks: `None` for a file that was added. A
    /// file whose start cannot be read back is left out.
    pub(crate) fn texts(
        &self,
        tree: &Tree,
        keep: &Path,
        wanted: impl Fn(&str) -> bool,
    ) -> BTreeMap<String, Option<String>> {
        let picked: Vec<_> =
            tree.changed.iter().zip(&tree.origins).filter(|(path, _)| wanted(path)).collect();
        let blobs = git::blobs(picked.iter().map(|(_, origin)| *origin));
        let pack = std::cell::LazyCell::new(|| loose::pack(keep, self.loose()));
        let text = |origin: &Origin| match origin {
            Origin::Absent => Some(None),
            Origin::Blob { id, .. } => Some(Some(crate::text::decode(blobs.get(id)?))),
            Origin::Copy(range) => Some(Some(crate::text::decode(pack.get(range.clone())?))),
            Origin::Unknown => None,
        };
        picked.into_iter().filter_map(|(path, origin)| Some((path.clone(), text(origin)?))).collect()
    }

    pub fn before(&self, tree: &Tree, root: &Path, keep: &Path, runners: &[Runner]) -> crate::guard::Texts {
        let lines: Vec<_> = runners.iter().map(|runner| runner.line.clone()).collect();
        let watched = |path: &str| crate::guard::watches(path, &lines);
        let mut texts = self.hidden(root, watched);
        texts.extend(self.texts(tree, keep, watched));
        texts
    }

    fn loose(&self) -> Option<&str> {
        match &self.start {
            Start::Git { loose, .. } | Start::Folder { loose } => loose.as_deref(),
            Start::Lazy { .. } => None,
        }
    }

    /// Every file that may differ from the start, apart from those that were loose then.
    fn suspects(&self, root: &Path) -> Result<BTreeMap<String, Suspect>> {
        let walk = |origin: Origin| {
            let suspect = Suspect { origin, sure: true, was_executable: None };
            Ok(disk::walk(root)?.into_iter().map(|path| (path, suspect.clone())).collect())
        };
        match &self.start {
            Start::Folder { .. } => walk(Origin::Absent),
            Start::Git { commit, .. } => {
                let repo = Repo::around(root).ok_or_else(|| anyhow::anyhow!("the git repository is gone"))?;
                survey::suspects(&repo, repo.status()?, commit.as_deref())
            }
            Start::Lazy { commit } => {
                let seen = Repo::around(root).and_then(|repo| Some((repo.status().ok()?, repo)));
                let Some((status, repo)) =
                    seen.filter(|(status, repo)| !status.is_clean() || repo.holds_root())
                else {
                    return walk(Origin::Unknown);
                };
                let commit = commit.clone().or_else(|| repo.commit_before(self.taken_at));
                survey::suspects(&repo, status, commit.as_deref())
            }
        }
    }
}

fn summarise(changes: BTreeMap<String, (Option<u64>, Option<bool>, Origin)>) -> Tree {
    let mut tree = Tree::default();
    let mut hasher = Xxh3::new();
    for (path, (hash, executable, origin)) in changes {
        hasher.update(path.as_bytes());
        hasher.update(&[0, u8::from(hash.is_some()), u8::from(executable == Some(true))]);
        hasher.update(&hash.unwrap_or_default().to_le_bytes());
        tree.changed.push(path);
        tree.origins.push(origin);
    }
    if !tree.changed.is_empty() {
        tree.fingerprint = hasher.digest().max(Tree::UNCHANGED + 1);
    }
    tree
}
