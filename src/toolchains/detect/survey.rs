//! Finds the packages and the test suites below a folder. Nothing is read until it is asked for.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::text;
use crate::toolchains::ECOSYSTEMS;
use crate::toolchains::ecosystems::{Ecosystem, TestFiles, contains_any};
use crate::toolchains::pattern::fits_glob;

/// The most entries that are walked outside a repository, and the most files read to tell whether a suite is real.
const MAX_WALKED: usize = 50_000;
const MAX_PROBED: usize = 300;
const MAX_TEST_FILE: u64 = 8 << 20;
/// Folders whose tests and manifests are not the project's own. So are hidden ones.
#[rustfmt::skip]
const ASIDE: &[&str] = &[
    "node_modules", "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "external", "extern",
    "deps", "pods", "venv", "site-packages", "target", "dist", "_build", "examples", "example", "samples", "sample",
    "demos", "demo", "playground", "playgrounds", "templates", "template", "docs", "doc", "benches", "bench",
    "benchmarks", "benchmark", "fuzz", "fuzzing", "fixtures", "fixture", "__fixtures__", "testdata", "test-data",
    "test_data", "__mocks__",
];
const TEST_FOLDERS: &[&str] = &["test", "tests", "Tests", "spec", "__tests__"];

pub struct Survey {
    pub dir: PathBuf,
    files: OnceCell<Vec<String>>,
    packages: OnceCell<Packages>,
    suites: OnceCell<Vec<TestSuite>>,
}

/// The ecosystems that mark each folder. A folder's path is empty or ends in `/`.
type Packages = BTreeMap<String, Vec<&'static Ecosystem>>;

/// The files of one package that may hold tests in one language.
pub struct TestSuite {
    pub kind: &'static TestFiles,
    pub folder: String,
    /// No manifest owns them, so `folder` is that of the survey.
    pub stray: bool,
    pub files: Vec<String>,
    first_test: OnceCell<Option<String>>,
}

impl TestSuite {
    pub fn is_for(&self, system: &Ecosystem) -> bool {
        system.tests.is_some_and(|tests| tests.extensions == self.kind.extensions)
    }
}

impl Survey {
    pub fn of(dir: &Path) -> Self {
        Self { dir: dir.into(), files: OnceCell::new(), packages: OnceCell::new(), suites: OnceCell::new() }
    }

    /// The project's own files, sorted.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let listed = crate::workspace::unignored_files(&self.dir).filter(|files| !files.is_empty());
            let mut files = listed.unwrap_or_else(|| walk(&self.dir));
            files.retain(|path| !is_aside(folder_of(path)));
            files.sort();
            files
        })
    }

    pub fn packages(&self) -> &Packages {
        self.packages.get_or_init(|| {
            let mut packages = Packages::new();
            for path in self.files() {
                let (folder, name) = path.split_at(folder_of(path).len());
                let marked = ECOSYSTEMS
                    .iter()
                    .filter(|system| system.markers.iter().any(|glob| fits_glob(name, glob)));
                marked.for_each(|system| packages.entry(folder.into()).or_default().push(system));
            }
            packages
        })
    }

    /// Every suite, the outer ones first. Only their names have been looked at.
    pub fn suites(&self) -> &[TestSuite] {
        self.suites.get_or_init(|| {
            let mut kinds: Vec<_> = ECOSYSTEMS.iter().filter_map(|system| system.tests).collect();
            let mut seen = BTreeSet::new();
            kinds.retain(|kind| seen.insert(kind.extensions));
            let mut suites = BTreeMap::new();
            for path in self.files() {
                let Some((stem, extension)) = path[folder_of(path).len()..].rsplit_once('.') else {
                    continue;
                };
                let Some(&kind) = kinds.iter().find(|kind| kind.extensions.contains(&extension)) else {
                    continue;
                };
                let by_name = kind.stems.iter().any(|glob| fits_glob(stem, glob));
                if !by_name && !in_test_folder(folder_of(path)) {
                    continue;
                }
                let owner = self.owner(path, kind);
                // Tests within tests are those of a framework that was copied there.
                let is_inner = || path.split('/').filter(|name| TEST_FOLDERS.contains(name)).count() > 1;
                if owner.is_some() || by_name && !kind.needs_manifest && !is_inner() {
                    let folder = owner.unwrap_or_default();
                    let (stray, first_test) = (owner.is_none(), OnceCell::new());
                    let new =
                        || TestSuite { kind, folder: folder.into(), stray, files: Vec::new(), first_test };
                    suites.entry((folder, kind.extensions)).or_insert_with(new).files.push(path.clone());
                }
            }
            suites.into_values().collect()
        })
    }

    /// The nearest package in the language. One inside another's test folder is a part of that one's tests.
    fn owner<'p>(&self, path: &'p str, kind: &TestFiles) -> Option<&'p str> {
        let is_kin = |system: &&Ecosystem| system.tests.is_some_and(|own| own.extensions == kind.extensions);
        let folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
        let mut owners =
            folders.filter(|&folder| self.packages().get(folder).is_some_and(|all| all.iter().any(is_kin)));
        let nearest = owners.clone().next();
        owners.find(|folder| !in_test_folder(folder)).or(nearest)
    }

    /// The suite's files that do hold tests, each with its text.
    pub fn tests_in<'s>(&'s self, suite: &'s TestSuite) -> impl Iterator<Item = (&'s String, String)> {
        suite.files.iter().filter_map(|path| Some((path, self.read_test(path, suite.kind)?)))
    }

    pub fn read_test(&self, path: &str, kind: &TestFiles) -> Option<String> {
        let text = text::read(&self.dir.join(path), MAX_TEST_FILE).ok()?;
        (kind.signs.is_empty() || contains_any(&text, kind.signs)).then_some(text)
    }

    /// A file that shows the suite to be real.
    pub fn first_test<'s>(&self, suite: &'s TestSuite) -> Option<&'s String> {
        let find = || {
            let mut files: Vec<_> = suite.files.iter().collect();
            files.sort_by_key(|path| !path.to_lowercase().contains("test"));
            files
                .into_iter()
                .take(MAX_PROBED)
                .find(|path| self.read_test(path, suite.kind).is_some())
                .cloned()
        };
        suite.first_test.get_or_init(find).as_ref()
    }

    pub fn is_real(&self, suite: &TestSuite) -> bool {
        self.first_test(suite).is_some()
    }
}

/// The folder that holds `path`. It is empty or ends in `/`.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

pub fn in_test_folder(folder: &str) -> bool {
    folder.split('/').any(|name| TEST_FOLDERS.contains(&name))
}

/// Below `src/test` the names are those of packages, such as `com/example`. A project's `tests/docs` holds tests.
fn is_aside(folder: &str) -> bool {
    let (outer, inner) = folder.split_at(folder.find("src/test/").unwrap_or(folder.len()));
    let mut in_tests = false;
    inner.contains("/resources/")
        || outer.split('/').any(|name| {
            let is_topic = in_tests && matches!(name, "docs" | "doc" | "examples" | "templates" | "template");
            in_tests |= TEST_FOLDERS.contains(&name);
            name.starts_with('.') || !is_topic && ASIDE.iter().any(|aside| aside.eq_ignore_ascii_case(name))
        })
}

fn walk(dir: &Path) -> Vec<String> {
    let relative = |path: &Path| path.strip_prefix(dir).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let is_wanted =
        |entry: &walkdir::DirEntry| !entry.file_type().is_dir() || !is_aside(&relative(entry.path()));
    let entries = walkdir::WalkDir::new(dir).into_iter().filter_entry(is_wanted).take(MAX_WALKED).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| relative(entry.path())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_people_s_code_is_set_aside() {
        for folder in
            ["examples/a/", "web/node_modules/a/", "tests/fixtures/app/", ".venv/", "src/test/resources/"]
        {
            assert!(is_aside(folder), "{folder}");
        }
        for folder in ["", "backend/tests/", "tests/docs/", "src/test/java/com/example/"] {
            assert!(!is_aside(folder), "{folder}");
        }
    }
}
