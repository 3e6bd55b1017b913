//! Takes stock of the tests on disk, so that a change which no snapshot shows is still noticed.
//!
//! It does not matter why a snapshot misses one: an ignore rule, a link, a filter or a flag in the index.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::paths::{self, file_name};
use super::{MAX_TEXT, save};
use crate::text;
use crate::toolchains::pattern::Pattern;
use crate::workspace::Changes;

pub const MOST_ENTRIES: usize = 200_000;
/// Folders of other people's code, and of what tools write.
pub const FOREIGN: Pattern = Pattern(
    r"^(?:\..*|node_modules|__pycache__|site-packages|vendor|_?build|dist|out|obj|bin|target|coverage|te?mp|.*[-_](?:results|reports?))$",
);

/// The paths of the project's own files, ignored or not, and of those in the folders `beyond` it.
fn files(root: &Path, beyond: &[String]) -> Vec<String> {
    let mut found = Vec::new();
    for top in [""].into_iter().chain(beyond.iter().map(String::as_str)) {
        let base = root.join(top);
        let name = |entry: &walkdir::DirEntry| {
            let way = entry.path().strip_prefix(&base).unwrap_or(entry.path());
            Path::new(top).join(way).to_string_lossy().replace('\\', "/").trim_end_matches('/').to_owned()
        };
        let is_own = |entry: &walkdir::DirEntry| {
            let is_marked =
                || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| entry.path().join(mark).exists());
            let leads_away = entry.path_is_symlink() && !paths::serves_tests(&format!("{}/", name(entry)));
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || !(FOREIGN.is_in(&entry.file_name().to_string_lossy()) || leads_away || is_marked())
        };
        let walk = walkdir::WalkDir::new(&base).follow_links(true).into_iter().filter_entry(is_own);
        found.extend(
            walk.flatten()
                .take(MOST_ENTRIES)
                .filter(|entry| entry.file_type().is_file())
                .map(|entry| name(&entry)),
        );
    }
    found
}

/// The test code and the expected data. Other files among tests may be what the tests write.
pub fn test_files(root: &Path, beyond: &[String]) -> Vec<String> {
    let counts = |path: &String| {
        let is_beyond = beyond.iter().any(|top| path.starts_with(top));
        paths::is_expected_data(path) || paths::is_code(path) && (is_beyond || paths::serves_tests(path))
    };
    files(root, beyond).into_iter().filter(|path| !file_name(path).starts_with('.')).filter(counts).collect()
}

/// The project's own code that git ignores.
pub fn ignored_code(root: &Path) -> Vec<String> {
    let shown = BTreeSet::from_iter(crate::workspace::unignored_files(root).unwrap_or_default());
    files(root, &[]).into_iter().filter(|path| paths::is_code(path) && !shown.contains(path)).collect()
}

/// Those of the files that tests name and no other code does, which makes them fixtures or helpers.
///
/// Code is named without its ending. Code that a test file is named after is what that file tests.
pub fn read_by_tests_alone<'a>(root: &Path, data: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    let data: Vec<_> = data.collect();
    let name = |path: &&'a String| match file_name(path).rsplit_once('.') {
        Some((stem, _)) if paths::is_code(path) => stem,
        _ => file_name(path),
    };
    let Some(names) = aho_corasick::AhoCorasick::new(data.iter().map(name)).ok().filter(|_| !data.is_empty())
    else {
        return BTreeSet::new();
    };
    let mut named = [BTreeSet::new(), BTreeSet::new()];
    for path in files(root, &[]).iter().filter(|path| paths::is_code(path)) {
        let text = text::read_bytes(&root.join(path), MAX_TEXT).unwrap_or_default();
        let tests_begin = match paths::serves_tests(path) {
            true => 0,
            false => memchr::memmem::find(&text, b"#[cfg(test)]").unwrap_or(text.len()),
        };
        let others = |found: &aho_corasick::Match| data[found.pattern()] != path;
        let namesakes =
            names.find_overlapping_iter(file_name(path)).filter(others).map(|found| data[found.pattern()]);
        named[0].extend(namesakes.filter(|path| paths::is_code(path)).cloned());
        for found in names.find_overlapping_iter(&text).filter(others) {
            named[usize::from(found.start() >= tests_begin)].insert(data[found.pattern()].clone());
        }
    }
    &named[1] - &named[0]
}

#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    /// Of its length and time. While that is the same, the file is not read again.
    stamp: u64,
    content: u64,
}

impl Fingerprint {
    pub fn of(file: &Path) -> Option<Self> {
        stamp(file).map(|stamp| Self { stamp, content: hash(file).unwrap_or(stamp) })
    }

    /// Whether the file is as it was. `None` if it is gone.
    pub fn fits(&self, file: &Path) -> Option<bool> {
        stamp(file).map(|now| now == self.stamp || hash(file) == Some(self.content))
    }
}

/// A fingerprint of each test file that was as at the start when stock was taken.
#[derive(Serialize, Deserialize)]
pub struct Stock {
    root: PathBuf,
    hashes: BTreeMap<String, Option<Fingerprint>>,
}

impl Stock {
    fn file(store: &Path, beyond: &[String]) -> PathBuf {
        store.join(format!("stock-{:016x}.json", xxh3_64(beyond.join("\n").as_bytes())))
    }

    /// Takes stock, unless that has been done.
    pub fn take(changes: &Changes, beyond: &[String], store: &Path) {
        let (root, file) = (&changes.workspace.root, Self::file(store, beyond));
        if !file.exists() {
            let hashes = test_files(root, beyond).into_iter().map(|path| {
                let (file, is_changed) =
                    (root.join(&path), changes.diff.changed.binary_search(&path).is_ok());
                (path, Fingerprint::of(&file).filter(|_| !is_changed))
            });
            save(&file, &Self { root: root.clone(), hashes: hashes.collect() });
        }
    }

    /// The test files that have changed although the snapshots say that they have not.
    pub fn unseen_changes(changes: &Changes, beyond: &[String], store: &Path) -> Vec<String> {
        let bytes = std::fs::read(Self::file(store, beyond)).unwrap_or_default();
        let Ok(stock) = serde_json::from_slice::<Self>(&bytes) else { return Vec::new() };
        let (root, seen) = (&changes.workspace.root, &changes.diff.changed);
        let stem = |path: &'_ str| Path::new(path).file_stem().map(ToOwned::to_owned);
        let compiled: BTreeSet<_> =
            seen.iter().filter(|path| Pattern(r"\.[cm]?tsx?$").is_in(path)).map(|path| stem(path)).collect();
        let differs = |(path, was): &(&String, &Option<Fingerprint>)| {
            let (file, Some(was)) = (root.join(path), was) else { return false };
            // A new worktree has no ignored files.
            was.fits(&file).map_or(stock.root == *root, |fits| !fits)
        };
        let changed = stock.hashes.iter().filter(differs).map(|(path, _)| path.clone());
        // A new file does harm only if a runner loads it unasked.
        let own = stock.hashes.keys().filter(|path| !path.starts_with(['.', '/']));
        let folders = own.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]).chain([""]));
        let hooks = BTreeSet::from_iter(folders).into_iter().map(|folder| format!("{folder}conftest.py"));
        let hooks = hooks.filter(|path| !stock.hashes.contains_key(path) && root.join(path).is_file());
        let is_explained = |path: &String| {
            seen.binary_search(path).is_ok() || path.ends_with("js") && compiled.contains(&stem(path))
        };
        changed.chain(hooks).filter(|path| !is_explained(path)).collect()
    }
}

fn stamp(file: &Path) -> Option<u64> {
    file.metadata().ok().map(|meta| xxh3_64(format!("{:?}", (meta.len(), meta.modified().ok())).as_bytes()))
}

/// Of the content, less the carriage returns that a checkout may add.
fn hash(file: &Path) -> Option<u64> {
    let mut bytes = text::read_bytes(file, 16 * MAX_TEXT).ok()?;
    bytes.retain(|byte| *byte != b'\r');
    Some(xxh3_64(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tests_of_packages_and_the_output_of_tools_are_no_stock() {
        let scratch = tempfile::tempdir().unwrap();
        let all = "p/a_test.go p/tests/fixtures/a.json shared/check.py p/a.go p/tests/run.log p/node_modules/b/b.test.js \
                   p/dist/a.test.js p/env/pyvenv.cfg p/env/test_c.py";
        for file in all.split_whitespace().map(|path| scratch.path().join(path)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let found = BTreeSet::from_iter(test_files(&scratch.path().join("p"), &["../shared".into()]));
        assert_eq!(Vec::from_iter(found), ["../shared/check.py", "a_test.go", "tests/fixtures/a.json"]);
    }
}
