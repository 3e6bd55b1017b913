//! Files that change without anyone working: our own state, caches and build products.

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
    let ours = path.split_once(".claude/").is_some_and(|(above, rest)| {
        let state = !rest.contains('/') && (rest.ends_with(".local.md") || rest.contains(".local.md."));
        let other_checkout = rest.starts_with("worktrees/");
        (above.is_empty() || above.ends_with('/'))
            && (state || other_checkout || rest.starts_with(".ralphloop"))
    });
    ours || folders.split('/').any(|folder| FOLDERS.contains(&folder) || folder.ends_with(".egg-info"))
        || FILES.contains(&file)
        || file.starts_with(".coverage.")
        || ENDINGS.iter().any(|ending| file.ends_with(ending))
}

/// The way from `root` to our own folder, which holds `keep`, if it lies inside: the project may be the home folder.
pub fn ours(root: &Path, keep: &Path) -> Option<String> {
    let ours = keep.ancestors().find(|folder| folder.ends_with("ralphloop"))?.canonicalize().ok()?;
    super::folder_in(&root.canonicalize().ok()?, &ours).filter(|way| !way.is_empty())
}

/// Whether a tool, not a person, fills this folder.
pub fn is_product(folder: &Path) -> bool {
    let named = MARKED.iter().filter(|(name, _)| folder.ends_with(name)).flat_map(|(_, marks)| *marks);
    MARKS.iter().chain(named).any(|mark| folder.join(mark).exists())
}

/// Answers [`is_product`] for the folders above many files, asking the disk once for each folder.
#[derive(Default)]
pub struct Products(HashMap<String, bool>);

impl Products {
    pub fn contain(&mut self, root: &Path, path: &str) -> bool {
        path.match_indices('/').any(|(end, _)| {
            let folder = &path[..end];
            *self.0.entry(folder.to_owned()).or_insert_with(|| is_product(&root.join(folder)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::by_name;

    #[test]
    fn look_alikes_of_noise_are_work() {
        for path in
            [".claude/a.local.md", "app/.claude/a.local.md.tmp", ".claude/.ralphloop/x", "a/.beads/db"]
        {
            assert!(by_name(path), "{path}");
        }
        for path in [".claude/settings.json", "my.claude/a.local.md", ".coveragerc", "src/node_modules.rs"] {
            assert!(!by_name(path), "{path}");
        }
    }
}
