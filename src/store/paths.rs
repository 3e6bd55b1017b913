//! Where a project's files and ours are.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::mirror;
use crate::workspace::Workspace;

/// How the name of a state file begins while it is being written.
pub(super) const STAGED: &str = ".ralphloop-";

/// Where a host keeps its settings. Ours are kept beside them.
#[derive(Clone, Debug)]
pub struct Folders {
    pub of_user: PathBuf,
    /// The name of its folder in a project.
    pub in_project: &'static str,
    /// What in that folder is the host's own doing, and not the agent's work.
    pub not_work: &'static [&'static str],
}

/// A project's identity, and our folders for it. The agent may work elsewhere; see [`Self::workspace`].
#[derive(Clone, Debug)]
pub struct ProjectPaths {
    pub root: PathBuf,
    /// Our folder among the user's settings.
    pub home: PathBuf,
    /// This project's folder inside `home`.
    pub(super) own: PathBuf,
    pub(super) folders: Folders,
}

impl ProjectPaths {
    pub fn new(folders: &Folders, root: &Path) -> Self {
        Self::at(folders, resolve(root))
    }

    /// The project at a path that had no links in it, whatever is there now.
    pub(super) fn at(folders: &Folders, root: PathBuf) -> Self {
        let home = folders.of_user.join("ralphloop");
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        let own = home
            .join("projects")
            .join(format!("{name}-{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes())));
        Self { root, home, own, folders: folders.clone() }
    }

    /// The project that `dir` lies in: the nearest folder that has had a loop, or has settings or `.git`.
    pub fn around(folders: &Folders, dir: &Path) -> Self {
        let home = std::env::home_dir();
        let below_home =
            dir.ancestors().take_while(|above| Some(*above) != home.as_deref() && above.parent().is_some());
        let marked = |paths: &Self| {
            let settings = paths.states();
            paths.own.exists()
                || settings.exists() && settings != folders.of_user
                || paths.root.join(".git").exists()
        };
        below_home
            .map(|above| Self::new(folders, above))
            .find(marked)
            .unwrap_or_else(|| Self::new(folders, dir))
    }

    /// The folder of the state files.
    pub fn states(&self) -> PathBuf {
        self.root.join(self.folders.in_project)
    }

    /// The folder `root`, with its snapshots in the private folder of the loop `id`.
    pub fn workspace(&self, id: &str, root: &Path) -> Workspace {
        let names = [mirror::OURS, mirror::AGENT, mirror::EPIC, STAGED]
            .into_iter()
            .chain(self.folders.not_work.iter().copied());
        let mut own_files: Vec<_> = names.map(|name| format!("{}/{name}", self.folders.in_project)).collect();
        // The project may be the home folder.
        own_files
            .extend(resolve(&self.home).strip_prefix(root).map(|way| format!("{}/", way.to_string_lossy())));
        Workspace::new(root, &resolve(&self.keep(id)), own_files)
    }

    /// The user's file of this name, then the project's, which outranks it.
    pub fn layers(&self, name: &str) -> [PathBuf; 2] {
        [self.home.join(name), self.states().join("ralphloop").join(name)]
    }

    /// A loop's private folder, for its snapshots and what its checks remember.
    pub fn keep(&self, id: &str) -> PathBuf {
        self.baselines().join(id)
    }

    pub(super) fn baselines(&self) -> PathBuf {
        self.own.join("baselines")
    }

    pub(super) fn live(&self) -> PathBuf {
        self.own.join("live")
    }

    pub(super) fn journal(&self) -> PathBuf {
        self.own.join("journal")
    }
}

/// The path without links, as far as it exists, so that a deleted project keeps its folder.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.to_owned(),
    })
}

#[cfg(test)]
impl ProjectPaths {
    /// A project in `root`, with the user's settings in `config`.
    pub fn scratch(config: &Path, root: &Path) -> Self {
        Self::new(&crate::hosts::claude::folders_in(config.into()), root)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subfolder_finds_its_project_and_namesakes_stay_apart() {
        let dir = tempfile::tempdir().unwrap();
        let at = |path: &str| dir.path().join(path);
        for path in ["a/app/.git", "a/app/src", "b/app"] {
            std::fs::create_dir_all(at(path)).unwrap();
        }
        let [own, namesake] = ["a/app", "b/app"].map(|root| ProjectPaths::scratch(&at("config"), &at(root)));
        assert_eq!(ProjectPaths::around(&own.folders, &at("a/app/src")).own, own.own);
        assert_ne!(own.own, namesake.own);
    }
}
