//! Where a project's files and ours are.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

/// A project, and our folders for it.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: PathBuf,
    /// Our folder among the user's settings.
    pub home: PathBuf,
    /// This project's folder inside `home`.
    pub(super) own: PathBuf,
}

impl Place {
    pub fn new(config_dir: &Path, root: &Path) -> Self {
        let root = resolve(root);
        let home = config_dir.join("ralphloop");
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        let own = home
            .join("projects")
            .join(format!("{name}-{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes())));
        Self { root, home, own }
    }

    /// The project that `dir` lies in: the nearest folder that has had a loop, or has `.claude` or `.git`.
    pub fn around(config_dir: &Path, dir: &Path) -> Self {
        let home = std::env::home_dir();
        let below_home =
            dir.ancestors().take_while(|above| Some(*above) != home.as_deref() && above.parent().is_some());
        let marked = |place: &Self| {
            let settings = place.root.join(".claude");
            place.own.exists()
                || settings.exists() && settings != config_dir
                || place.root.join(".git").exists()
        };
        below_home
            .map(|above| Self::new(config_dir, above))
            .find(marked)
            .unwrap_or_else(|| Self::new(config_dir, dir))
    }

    /// The folder of the state files.
    pub fn states(&self) -> PathBuf {
        self.root.join(".claude")
    }

    /// The user's file of this name, then the project's, which outranks it.
    pub fn layers(&self, name: &str) -> [PathBuf; 2] {
        [self.home.join(name), self.states().join("ralphloop").join(name)]
    }

    /// Where a loop keeps its copy of the files that the guard compares with.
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
mod tests {
    use super::*;

    #[test]
    fn a_subfolder_finds_its_project_and_namesakes_stay_apart() {
        let dir = tempfile::tempdir().unwrap();
        let at = |path: &str| dir.path().join(path);
        for path in ["a/app/.git", "a/app/src", "b/app"] {
            std::fs::create_dir_all(at(path)).unwrap();
        }
        let found = Place::around(&at("config"), &at("a/app/src"));
        assert_eq!(found.own, Place::new(&at("config"), &at("a/app")).own);
        assert_ne!(found.own, Place::new(&at("config"), &at("b/app")).own);
    }
}
