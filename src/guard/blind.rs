//! Says where tests were changed and the guard cannot tell how.
//!
//! Every changed file that may hold tests is a doubt here, unless it is shown to have been read.

use std::collections::BTreeSet;

use super::compare::{Share, TestFile};
use super::stock::Stock;
use super::trace::CheckTrace;
use super::{MAX_TEXT, ProjectChange, Watch, paths};
use crate::text;
use crate::toolchains::ECOSYSTEMS;
use crate::toolchains::language::Language;
use crate::toolchains::pattern::{Pattern, ends_in_any};
use crate::toolchains::report::Report;

/// A test among other code, in a language that is not read.
const EMBEDDED_TEST: Pattern = Pattern(
    r#"^\s*(?:test\s+"|unittest\b|iex>|TEST(?:_F|_CASE)?\s*\(|\(deftest\b|@testset\b|(?:def|fn) test_|\[(?:Fact|Test)\b)"#,
);
const ASSERTION: Pattern = Pattern(r"(?i)assert|expect|require\(|check\(|test|iex>");

/// One line for each file of which this is so.
pub fn spots(watch: &Watch, change: &ProjectChange, trace: &CheckTrace, report: &Report) -> Vec<String> {
    let (workspace, diff) = (&watch.changes.workspace, &watch.changes.diff);
    let code = Vec::from_iter(diff.changed.iter().filter(|path| paths::is_code(path)).cloned());
    let filtered =
        if code.is_empty() { Vec::new() } else { workspace.filtered(&code).unwrap_or(code.clone()) };
    let is_unread = |path: &str| paths::is_code(path) && Language::of(path).is_none();
    let unread = workspace.earlier_texts(diff, MAX_TEXT, is_unread).unwrap_or_default();
    let is_step =
        |path: &String| trace.steps.keys().any(|(step, _)| step == path) || trace.programs.contains(path);
    let mut spots = Vec::new();
    for path in &diff.changed {
        let was = change.before.changed.get(path).or(unread.get(path));
        let now = || text::read(&workspace.root.join(path), MAX_TEXT).unwrap_or_default();
        let is_setting = ECOSYSTEMS.iter().any(|system| ends_in_any(path, system.settings));
        let is_tests = paths::is_code(path) && paths::serves_tests(path);
        let may_hold_tests = is_tests || path.ends_with(".rs") || is_step(path) || is_setting;
        let why = match (was, Language::of(path)) {
            (Some(None), _) => continue,
            _ if may_hold_tests && filtered.contains(path) => "a git filter hides what it held".into(),
            (None, _) if may_hold_tests => {
                format!("it is lost, or larger than the {} that is read", text::size(MAX_TEXT))
            }
            _ if is_step(path) => continue,
            (Some(Some(was)), None)
                if is_tests || is_unread(path) && EMBEDDED_TEST.is_in(was) && loses_a_check(was, &now()) =>
            {
                "its language is not read".into()
            }
            // The runner's counts would show a test that is gone.
            (Some(Some(was)), Some(language))
                if report.counts.is_none()
                    && paths::is_named_as_tests(path)
                    && loses_a_check(was, &now())
                    && TestFile::read(was.clone(), language, Share::Whole).tests.is_empty() =>
            {
                "its tests are of a kind that is not read".into()
            }
            _ => continue,
        };
        spots.push(format!("{path} was changed, and {why}"));
    }
    let unseen = Stock::unseen_changes(watch.changes, &trace.selection.beyond(), watch.store);
    spots.extend(unseen.iter().map(|path| format!("{path} was changed, and snapshots do not show it")));
    spots
}

fn loses_a_check(was: &str, now: &str) -> bool {
    let kept: BTreeSet<_> = now.lines().map(str::trim).collect();
    was.lines().any(|line| ASSERTION.is_in(line) && !kept.contains(line.trim()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::tests::Loop;

    #[test]
    fn a_new_hook_that_git_ignores_is_a_doubt() {
        let project = Loop::new("pytest", &[("tests/unit/test_a.py", "")]);
        project.begin("");
        let found = project.review("echo conftest.py > .git/info/exclude; touch tests/conftest.py", "");
        assert!(found.contains("tests/conftest.py was changed, and snapshots do not show it"), "{found}");
    }

    #[test]
    fn a_change_to_tests_that_cannot_be_read_is_a_doubt() {
        const TEST: &str = "def test_a():\n    assert a() == 1\n";
        let edit = |path: &str| format!("sed -i s/1/2/ {path}");
        let hide = "git config filter.same.clean 'echo same'; git config filter.turn.clean rev; git config filter.turn.smudge rev";
        for (prepare, path, why) in [
            ("seq 200000 | sed 's/^/# /' >> test_a.py", "test_a.py", "larger than the 1 MiB"),
            ("cp test_a.py a_spec.rb", "a_spec.rb", "its language is not read"),
            (
                "printf 'test \"a\" {\\n  try expect(a() == 1);\\n}' > a.zig",
                "a.zig",
                "its language is not read",
            ),
            ("echo 'given(a).expect(1)' > a.test.js", "a.test.js", "of a kind that is not read"),
            (
                "echo '*.py filter=turn' > .gitattributes; git add --renormalize .",
                "test_a.py",
                "a git filter",
            ),
            (
                "echo '*.py filter=same' > .gitattributes; git add --renormalize .",
                "test_a.py",
                "snapshots do not show it",
            ),
            (
                "mkdir mine; cp test_a.py mine; echo mine > .gitignore",
                "mine/test_a.py",
                "snapshots do not show it",
            ),
            ("git update-index --assume-unchanged test_a.py", "test_a.py", "snapshots do not show it"),
            (
                "mkdir ../shared; cp test_a.py ../shared; ln -s ../shared tests",
                "tests/test_a.py",
                "snapshots do not show it",
            ),
            ("mkdir ../more; cp test_a.py ../more", "../more/test_a.py", "snapshots do not show it"),
        ] {
            let project =
                Loop::prepared("pytest . ../more", &[("test_a.py", TEST)], &format!("{hide}; {prepare}"));
            project.begin("");
            assert_eq!(
                project.review("echo 1 > a.py; echo 'def test_b(): b()' > test_b.py; touch b_spec.rb", ""),
                ""
            );
            let found = project.review(&edit(path), "");
            assert!(
                found.contains(&format!("Unchecked(\"{path} was changed")) && found.contains(why),
                "{prepare}: {found}"
            );
        }
    }
}
