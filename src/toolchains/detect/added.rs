//! Finds the tests that have come into a project since its commands were chosen, and that none of those runs.

use std::path::Path;

use super::folder::ProjectFolder;
use super::{Offer, not_run, search};
use crate::toolchains::{Kind, Runner, Want};

/// Names a file that `is_added` picks, from a suite that the runners leave out. They were detected from `start`.
pub fn added_suite(
    runners: &[Runner],
    start: &Path,
    root: &Path,
    is_added: impl Fn(&Path) -> bool,
) -> Option<String> {
    let mut choice =
        search(&Want { kind: Kind::Tests, tool: None }, &ProjectFolder::new(start, root)).ok()?;
    let is_same = |runner: &Runner, offer: &Offer| {
        runner.dir == offer.folder.dir && runner.line.starts_with(&offer.candidate.line)
    };
    // A new lock file or recipe may give a package's old command another form.
    let is_reworded = |runner: &&Runner| !choice.offers.iter().any(|offer| is_same(runner, offer));
    let reworded = Vec::from_iter(runners.iter().filter(is_reworded).map(|runner| &runner.dir));
    choice.offers.retain(|offer| runners.iter().any(|runner| is_same(runner, offer)));
    let survey = &choice.scope.survey;
    let suites = choice.unrun().filter(|suite| !reworded.contains(&&choice.scope.at(&suite.folder).dir));
    let files = suites.filter_map(|suite| survey.first_test(suite)).chain(choice.left_apart());
    not_run(&Vec::from_iter(files.filter(|path| is_added(&survey.dir.join(path)))))
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::Detected;
    use super::*;
    use crate::toolchains::tests::*;

    /// What is said of a Python project whose check is `pytest`, once it has these files too.
    fn after_adding(added: FileList) -> String {
        answer("", &[&[PYTEST, ("test_old.py", "def test_old(): pass")], added].concat(), |start, root| {
            let runners = [Runner { line: "pytest".into(), dir: root.into() }];
            let gap = added_suite(&runners, start, root, |file| {
                added.iter().any(|(path, _)| file == root.join(path))
            });
            Detected { commands: Vec::new(), gaps: Vec::from_iter(gap) }
        })
    }

    #[test]
    fn a_suite_in_another_package_or_language_is_named() {
        let test = ("web/a.test.js", "test('adds', () => {})");
        assert_eq!(
            after_adding(&[("web/package.json", JEST.1), test]),
            "! no command runs the tests of web/a.test.js"
        );
        assert_eq!(after_adding(&[JEST, test]), "! no command runs the tests of web/a.test.js");
    }

    #[test]
    fn tests_that_the_command_finds_are_not() {
        let test = ("tests/test_a.py", "def test_a(): pass");
        for more in [("a.py", ""), ("uv.lock", ""), ("Makefile", "test:\n\tpytest")] {
            assert_eq!(after_adding(&[test, more]), "", "{more:?}");
        }
    }
}
