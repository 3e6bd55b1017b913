//! Files that change without anyone working: caches and build products.

use std::collections::HashMap;
use std::path::Path;

/// Folders that never hold work, at any depth.
#[rustfmt::skip]
pub const FOLDERS: &[&str] = &[
    ".git", ".hg", ".svn", ".jj", ".beads", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache",
    ".ruff_cache", ".hypothesis", ".tox", ".nox", ".venv", "htmlcov", ".nyc_output", ".next", ".nuxt", ".turbo",
    ".svelte-kit", ".parcel-cache", ".gradle", ".kotlin",
];

#[rustfmt::skip]
const FILES: &[&str] = &[
    ".git", ".coverage", "coverage.xml", "coverage.out", "cover.out", "coverage.json", "lcov.info", "junit.xml",
    ".eslintcache", ".DS_Store", "Thumbs.db",
];

/// How the name of a file begins while a restore copies it into place. A kill can leave one.
pub const SPARE: &str = ".ralphloop-restoring-";

const ENDINGS: &[&str] = &[".pyc", ".tsbuildinfo", ".profraw", ".gcda", ".gcno"];

/// Entries that give a folder of any name away as a cache or a virtual environment.
const MARKS: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg"];

/// Folders whose name could be a source folder's too, each with the entries that a tool leaves in it.
const MARKED: &[(&str, &[&str])] = &[
    ("target", &[".rustc_info.json", "maven-status", "surefire-reports", "classes"]),
    ("build", &["classes", "test-results", "CMakeCache.txt"]),
    ("coverage", &["lcov.info", "lcov-report", "coverage-final.json", "clover.xml", "tmp"]),
];

/// Whether a relative path is noise by its name alone. A folder's path ends in `/`.
pub fn by_name(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    folders.split('/').any(|folder| FOLDERS.contains(&folder) || folder.ends_with(".egg-info"))
        || FILES.contains(&file)
        || file.starts_with(".coverage.")
        || file.starts_with(SPARE)
        || ENDINGS.iter().any(|ending| file.ends_with(ending))
}

/// Tells which folders a tool fills, asking the disk once for each.
#[derive(Default)]
pub struct BuildFolders(HashMap<String, bool>);

impl BuildFolders {
    pub fn contain(&mut self, root: &Path, path: &str) -> bool {
        let is_built = |folder: &Path| {
            let named =
                MARKED.iter().filter(|(name, _)| folder.ends_with(name)).flat_map(|(_, marks)| *marks);
            MARKS.iter().chain(named).any(|mark| folder.join(mark).exists())
        };
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.any(|folder| *self.0.entry(folder.to_owned()).or_insert_with(|| is_built(&root.join(folder))))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn look_alikes_of_noise_are_work() {
        let paths = ["a/.beads/db", ".coverage.1", ".coveragerc", "src/node_modules.rs"];
        assert_eq!(paths.map(super::by_name), [true, true, false, false]);
    }
}
