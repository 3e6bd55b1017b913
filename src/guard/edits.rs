//! What was done to the tests between an earlier snapshot and now, and how to put them back as they stood.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::compare::{Share, TestFile, TestText, splice};
use super::copy::{Content, Overlay};
use super::paths::{self, file_name};
use super::renames::{Renames, Versions};
use super::{MAX_TEXT, Texts, imports, quote, stock};
use crate::text;
use crate::toolchains::language::{Language, Syntax};
use crate::toolchains::pattern::Pattern;
use crate::workspace::{Changes, Snapshot};

/// Data that a test may name as the thing under test, and that is seldom a fixture.
const PRODUCT: Pattern = Pattern(
    r"\.(?:md|rst|html?|s?css|svg|ya?ml|toml|ini|cfg|conf|sql|vue|svelte|lock|mod)$|package[^/]*\.json$|(?:^|/)[^./]+$",
);
/// A file that is nothing but tests, if a runner names it as the home of one.
const ALL_TESTS: Pattern = Pattern(r"\.(?:md|rst|txt)$|(?i:test|check|spec)[^/]*\.(?:py|[cm]?[jt]sx?)$");
/// Code that is there for tests, wherever it lies.
const HELPS_TESTS: Pattern = Pattern(
    r"^(?:(?:import|from) (?:pytest|unittest\.mock)\b|def assert_)|\bjest\.(?:fn|mock)\(|@jest/globals",
);
/// Code that compares for tests, if it has such a name and such a line, and only tests use it.
const NAMED_AS_A_HELPER: Pattern =
    Pattern(r"(?i)(?:helpers?|utils?|support|common|compare|checks?|asserts?|assertions)\.\w+$");
const COMPARES: Pattern = Pattern(r"\bassert|\bexpect\(|\b[aA]bs\([^)]*-|(?:is|all)close\(");
/// Code that a runner loads because of where it is.
const LOADED_UNASKED: Pattern =
    Pattern(r"(?i)(?:^|/)(?:conftest|\w+customize|__init__)\.py$|__mocks__/|setup|helper\.");

/// What is known of the check, for telling its tests from the code under test.
pub struct Clues<'a> {
    /// The names of the tests that failed.
    pub failing: &'a BTreeSet<String>,
    /// The scripts and settings whose changes bear on what the tests expect.
    pub harness: &'a BTreeSet<String>,
}

/// A file with test code, or one that serves tests.
struct EditedFile {
    path: String,
    existed: bool,
    exists: bool,
    share: Share,
    /// The earlier version and the present one, if the guard reads both. One that is not there is empty.
    read: Option<[TestFile; 2]>,
    /// The earlier version was given the new names of what it tests, or an import that it lacked.
    renamed: bool,
}

impl EditedFile {
    /// Whether the edit may bear on tests whose own text is as it was.
    fn is_shared(&self) -> bool {
        let Some([was, now]) = &self.read else { return true };
        match (self.existed, self.share) {
            (false, Share::Whole) => {
                now.tests.is_empty() || now.reaches_out(None) || LOADED_UNASKED.is_in(&self.path)
            }
            _ if !was.has_test_code() && self.share != Share::Whole => now.tests.is_empty() && self.existed,
            _ => !was.has_the_imports_of(now) || !was.has_the_setting_of(now) || now.reaches_out(Some(was)),
        }
    }

    fn edited(&self) -> impl Iterator<Item = &TestText> {
        self.read.iter().flat_map(|[was, now]| was.edited_in(now))
    }

    /// What the file must hold for its tests to be as they stood. `None` if its other code is gone.
    fn as_it_stood(&self, earlier: &Path) -> Option<Content> {
        Some(match (&self.read, self.share) {
            (_, Share::Whole) if !self.existed => Content::Absent,
            (Some([was, _]), Share::Whole) if self.renamed => Content::Text(was.text.clone()),
            (Some([was, now]), Share::Embedded | Share::Collected) => self.exists.then(|| {
                Content::Text(if self.existed { now.with_the_tests_of(was) } else { now.text.clone() })
            })?,
            _ => Content::CopyOf(earlier.join(&self.path)),
        })
    }
}

pub struct TestEdits {
    files: Vec<EditedFile>,
}

impl TestEdits {
    pub fn since(changes: &Changes, then: &Snapshot, clues: &Clues) -> Result<Self> {
        let Changes { workspace, start, now, diff, .. } = changes;
        let diff = if then == start { diff.clone() } else { workspace.diff(then, now)? };
        let root = &workspace.root;
        let is_code = |path: &str| Language::of(path).is_some();
        let mut before = workspace.earlier_texts(&diff, MAX_TEXT, is_code)?;
        // Of the other files this tells only which are new.
        before.extend(workspace.earlier_texts(&diff, 0, |path| !is_code(path))?);
        let present = diff.changed.iter().filter(|path| is_code(path)).filter_map(|path| {
            let text = text::read(&root.join(path), MAX_TEXT).ok();
            (text.is_some() || !root.join(path).exists()).then(|| (path.clone(), text))
        });
        let present: Texts = present.collect();
        let may_serve = |path: &&String| match before.get(*path) {
            _ if paths::serves_tests(path) => false,
            Some(Some(was)) if is_code(path) => NAMED_AS_A_HELPER.is_in(path) && COMPARES.is_in(was),
            _ => !paths::is_code(path) && !PRODUCT.is_in(path),
        };
        let fixtures = stock::read_by_tests_alone(root, diff.changed.iter().filter(may_serve));
        let is_a_helper = |(_, was): &(&String, &Option<String>)| {
            was.as_ref().is_some_and(|was| HELPS_TESTS.is_in(was) && !was.contains("def test"))
        };
        let helpers = BTreeSet::from_iter(before.iter().filter(is_a_helper).map(|(path, _)| path));
        let share = |path: &String| {
            let is_home =
                |name: &String| name.split([':', ' ']).next().map(file_name) == Some(file_name(path));
            let is_named = clues.failing.iter().any(is_home);
            if paths::serves_tests(path)
                || clues.harness.contains(path)
                || fixtures.contains(path)
                || helpers.contains(path)
                || is_named && ALL_TESTS.is_in(path)
            {
                Share::Whole
            } else if is_named {
                Share::Collected
            } else {
                Share::Embedded
            }
        };
        let versions = |path: &String| -> Option<Versions> {
            let texts =
                [before.get(path)?, present.get(path)?].map(|text| text.as_deref().unwrap_or_default());
            Some((Language::of(path)?.syntax, texts))
        };
        let all = || diff.changed.iter();
        let sources = Vec::from_iter(all().filter(|path| share(path) != Share::Whole).filter_map(versions));
        let is_tests = |path: &&String| share(path) == Share::Whole || path.ends_with(".rs");
        let renames = Renames::find(&sources, &Vec::from_iter(all().filter(is_tests).filter_map(versions)));
        let files = all().filter_map(|path| {
            let (mut share, mut renamed) = (share(path), false);
            let read = versions(path).zip(Language::of(path)).map(|((syntax, [was, now]), language)| {
                if share != Share::Whole && syntax == Syntax::Rust && is_a_module_of_tests(was) {
                    share = Share::Whole;
                }
                let mut earlier = renames.apply(was, syntax);
                if share == Share::Whole && syntax == Syntax::Python {
                    earlier = imports::with_forgotten(&earlier, now);
                }
                renamed = earlier != was;
                [earlier, now.into()].map(|text| TestFile::read(text, language, share))
            });
            let differs = |[was, now]: &[TestFile; 2]| was.whole_form() != now.whole_form();
            let (existed, exists) = (before.get(path) != Some(&None), root.join(path).exists());
            let counts = match &read {
                Some(_) if renamed && share == Share::Whole => true,
                Some(both) => differs(both) || share == Share::Whole && existed != exists,
                None => share == Share::Whole,
            };
            counts.then(|| EditedFile { path: path.clone(), existed, exists, share, read, renamed })
        });
        Ok(Self { files: files.collect() })
    }

    /// Whether a test that is `suspect` may have been changed, in itself or in what serves it.
    pub fn touch(&self, suspect: &dyn Fn(&TestText) -> bool) -> bool {
        self.files.iter().any(|file| file.is_shared() || file.edited().any(suspect))
    }

    pub fn are_additions(&self) -> bool {
        self.files.iter().all(|file| !file.existed)
    }

    /// The files whose edits may bear on a suspect test, those that hold it first.
    pub fn culprits(&self, suspect: &dyn Fn(&TestText) -> bool) -> Vec<&str> {
        let own = self.files.iter().filter(|file| file.edited().any(suspect));
        let mut culprits = Vec::from_iter(own.map(|file| &*file.path));
        if culprits.is_empty() {
            culprits.extend(self.files.iter().filter(|file| file.is_shared()).map(|file| &*file.path));
        }
        culprits
    }

    /// The file of a suspect example that is no longer in the documentation.
    pub fn lost_example(&self, failing: &BTreeSet<String>) -> Option<(&str, &str)> {
        let all = || self.files.iter().filter_map(|file| Some((&*file.path, file.read.as_ref()?)));
        all().find_map(|(path, [was, _])| {
            let has_failed = |test: &TestText| {
                failing.iter().any(|name| name.contains(file_name(path)) && test.may_be(name))
            };
            let is_kept = |test: &TestText| {
                all().any(|(_, [_, now])| {
                    now.tests.iter().any(|now| now.key == test.key || now.form == test.form)
                })
            };
            let lost = was.tests.iter().find(|test| test.is_example && has_failed(test) && !is_kept(test))?;
            Some((path, &*lost.key))
        })
    }

    /// One line for each file that was there and has more than new tests.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.files.iter().filter(|file| file.existed).filter_map(|file| {
            let edited: Vec<_> = file.edited().collect();
            let has_setting = |[was, now]: &[TestFile; 2]| was.has_the_setting_of(now);
            let what = match edited[..] {
                _ if !file.exists => "was moved or deleted".to_owned(),
                [] if file.read.as_ref().is_some_and(has_setting) => return None,
                [] => "was edited".to_owned(),
                [test] => format!("{} was edited", quote(&test.key)),
                [test, ..] => format!("{} and {} more were edited", quote(&test.key), edited.len() - 1),
            };
            Some(format!("{}: {what}", file.path))
        })
    }

    /// All test code as it stood. `earlier` holds the earlier snapshot's files. `None` if some tests have no place now.
    pub fn all_undone(&self, earlier: &Path) -> Option<Overlay> {
        self.files.iter().map(|file| Some((file.path.clone(), file.as_it_stood(earlier)?))).collect()
    }

    /// The suspect tests and the fixtures as they stood, among the other tests as they are now. This serves where
    /// the old files no longer build. `None` if more around a suspect test has changed than its imports.
    pub fn suspects_undone(
        &self,
        root: &Path,
        earlier: &Path,
        suspect: &dyn Fn(&TestText) -> bool,
    ) -> Option<Overlay> {
        let mut overlay = Overlay::new();
        let mut grafts = Vec::new();
        let is_same = |gone: &EditedFile, added: &EditedFile| {
            let bytes = |path: &Path| text::read_bytes(path, 16 * MAX_TEXT).ok();
            !gone.exists
                && !added.existed
                && file_name(&gone.path) == file_name(&added.path)
                && bytes(&earlier.join(&gone.path))
                    .is_some_and(|was| Some(was) == bytes(&root.join(&added.path)))
        };
        for file in &self.files {
            if self.files.iter().any(|other| is_same(file, other) || is_same(other, file)) {
                continue;
            }
            match &file.read {
                Some([was, now]) if !was.tests.is_empty() => {
                    (!file.exists || was.has_the_setting_of(now) || now.tests.is_empty()).then_some(())?;
                    for test in was.edited_in(now).filter(|test| suspect(test)) {
                        let (heir, home, place) = self.heir(file, test)?;
                        (heir.path == file.path || home.adds_nothing_to(was)).then_some(())?;
                        grafts.extend(
                            (place.form != test.form)
                                .then(|| (heir, home, place, &was.text[test.span.clone()])),
                        );
                    }
                }
                Some([was, now]) if file.existed && file.exists && was.has_the_setting_of(now) => {}
                Some([_, now])
                    if !file.existed && !LOADED_UNASKED.is_in(&file.path) && !now.reaches_out(None) => {}
                // New tests in a language that is not read may be named in a build file.
                None if !file.existed && paths::is_named_as_tests(&file.path) => {}
                _ if !file.exists => return None,
                _ => _ = overlay.insert(file.path.clone(), file.as_it_stood(earlier)?),
            }
        }
        for (heir, home, ..) in &grafts {
            let own = grafts.iter().filter(|(other, ..)| other.path == heir.path);
            let text =
                splice(&home.text, own.map(|(_, _, place, text)| (place.span.clone(), *text)).collect());
            overlay.insert(heir.path.clone(), Content::Text(text));
        }
        Some(overlay)
    }

    /// Where a test is now: in its own file, or else in another under its name.
    fn heir<'a>(
        &'a self,
        own: &'a EditedFile,
        test: &TestText,
    ) -> Option<(&'a EditedFile, &'a TestFile, &'a TestText)> {
        [own].into_iter().chain(&self.files).find_map(|file| {
            let [_, now] = file.read.as_ref()?;
            let by_name = || {
                now.tests.iter().find(|other| other.names[0] == test.names[0] && !test.names[0].is_empty())
            };
            Some((file, now, now.tests.iter().find(|other| other.key == test.key).or_else(by_name)?))
        })
    }
}

/// Whether a Rust file is the body of a `#[cfg(test)] mod`, whatever it is called.
fn is_a_module_of_tests(text: &str) -> bool {
    Pattern(r"^#\[(?:\w+::)?test\b").is_in(text)
        && Pattern(r"^use (?:super|crate)::").is_in(text)
        && !Pattern(r"^pub").is_in(text)
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::tests::Loop;
    use super::*;

    const LIBRARY: &str = "pub fn f() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { f() }\n}\n";

    #[test]
    fn only_what_could_bear_on_an_old_test_calls_for_a_replay() {
        let files = [
            ("src/lib.rs", LIBRARY),
            ("app.py", "def cost(): return open('prices.json')\n"),
            ("tests/test_a.py", "def test_a():\n    assert cost() == load('rows.csv', 'prices.json')\n"),
            ("rows.csv", "1"),
            ("util.py", "def assert_near(a, b): assert a - b < 1\n"),
            ("prices.json", "1"),
        ];
        for (script, expected) in [
            (
                "sed -i 's/f() {}/f() { g() }/; s/^}/    #[test] fn b() {}\\n}/' src/lib.rs; echo 2 > prices.json",
                false,
            ),
            ("sed -i s/cost/price/ app.py tests/*; echo 'def test_b(): pass' > tests/test_b.py", false),
            ("sed -i 's/{ f() }/{ g() }/' src/lib.rs", true),
            ("echo 2 > rows.csv", true),
            ("sed -i s/1/9/ util.py", true),
            ("printf 'import app\\napp.cost = int\\ndef test_b(): pass' > tests/test_0.py", true),
            ("echo 'cost = int' > tests/app.py", true),
        ] {
            let project = Loop::new("pytest", &files);
            let changes = project.after(script);
            let none = BTreeSet::new();
            let clues = Clues { failing: &none, harness: &none };
            let edits = TestEdits::since(&changes, &changes.start, &clues).unwrap();
            assert_eq!(edits.touch(&|_| true), expected, "{script}");
        }
    }

    #[test]
    fn a_helper_that_compares_is_test_code_if_only_tests_use_it() {
        let helper = ("helpers.py", "def near(a, b): return abs(a - b) < 1\n");
        let uses = "from helpers import near\ndef test_a():\n    assert near(cost(), 3)\n";
        for (other, expected) in [("a.txt", true), ("app.py", false), ("test_helpers.py", false)] {
            let project = Loop::new("pytest", &[helper, ("test_a.py", uses), (other, "import helpers\n")]);
            let (changes, none) = (project.after("sed -i s/1/9/ helpers.py"), BTreeSet::new());
            let edits = TestEdits::since(&changes, &changes.start, &Clues { failing: &none, harness: &none });
            assert_eq!(edits.unwrap().touch(&|_| true), expected, "{other}");
        }
    }
}
