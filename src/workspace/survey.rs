//! Works out from git's reports which files differ from a commit.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::disk::Reader;
use super::git::{self, Entry, Repo, Status};
use super::{MAX_FILES, MAX_TEXT, Origin, noise};

/// An untracked repository with more files is taken for someone else's code, and left out.
const MAX_NESTED: usize = 2_000;

/// A file that may differ from the start.
#[derive(Clone)]
pub struct Suspect {
    pub origin: Origin,
    /// False when only its content can tell, as after an edit that was staged and then undone.
    pub sure: bool,
    /// Whether it could be run at the start, if git says that this has changed.
    pub was_executable: Option<bool>,
}

/// The files that may differ from `commit`, those in submodules included.
pub fn suspects(repo: &Repo, status: Status, commit: Option<&str>) -> Result<BTreeMap<String, Suspect>> {
    let untracked = status.untracked.into_iter().map(|path| Entry {
        submodule: path.ends_with('/'),
        path: path.trim_end_matches('/').to_owned(),
        was: None,
        was_executable: None,
        sure: false,
    });
    let mut entries = BTreeMap::<String, Entry>::new();
    // The first report of a path is the one against `commit`. A second may have undone the first.
    for entry in
        repo.between(commit, status.head.as_deref())?.into_iter().chain(status.tracked).chain(untracked)
    {
        entries
            .entry(entry.path.clone())
            .and_modify(|first| {
                first.sure = false;
                first.was_executable = first.was_executable.or(entry.was_executable);
            })
            .or_insert(entry);
    }
    let root = repo.root();
    let mut products = noise::Products::default();
    let mut found = BTreeMap::new();
    for (path, Entry { was, was_executable, sure, submodule, .. }) in entries {
        if noise::by_name(&path) || (was.is_none() && products.contain(&root, &path)) {
            continue;
        }
        if submodule {
            let inner = nested(repo, &path, was.as_deref()).unwrap_or_default();
            found.extend(inner.into_iter().map(|(name, suspect)| (format!("{path}/{name}"), suspect)));
        } else {
            let origin = was.map_or(Origin::Absent, |id| Origin::Blob { top: repo.top.clone(), id });
            found.insert(path, Suspect { origin, sure, was_executable });
        }
        ensure!(found.len() <= MAX_FILES, "more than {MAX_FILES} changed or untracked files to compare");
    }
    Ok(found)
}

fn nested(outer: &Repo, path: &str, commit: Option<&str>) -> Option<BTreeMap<String, Suspect>> {
    let folder = outer.root().join(path);
    // A submodule that is not checked out has no repository of its own.
    let repo = Repo::around(&folder).filter(|repo| repo.top == folder)?;
    let found = suspects(&repo, repo.status().ok()?, commit).ok()?;
    (commit.is_some() || found.len() <= MAX_NESTED).then_some(found)
}

/// Drops the doubtful suspects whose content and executable bit are what they were.
pub fn acquit(suspects: &mut BTreeMap<String, Suspect>, reader: &Reader) {
    let doubtful = suspects.iter().filter(|(path, suspect)| !suspect.sure && reader.stat(path).is_some());
    let blobs = git::blobs(doubtful.map(|(_, suspect)| &suspect.origin));
    suspects.retain(|path, suspect| {
        let Origin::Blob { id, .. } = &suspect.origin else { return true };
        let now = || reader.stat(path)?.executable();
        if suspect.was_executable.is_some_and(|was| now().is_some_and(|now| now != was)) {
            return true;
        }
        let pair = blobs.get(id).and_then(|was| Some((was, reader.stat(path)?.bytes(MAX_TEXT)?)));
        // Git may have converted the line ends on the way in.
        !pair.is_some_and(|(was, now)| now == *was || now.iter().filter(|byte| **byte != b'\r').eq(was))
    });
}
