//! Each table is a project, edits that weaken it with the finding due for each, and honest edits.

mod checks;
mod languages;
mod running;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::evidence::tree::testing::Project;

/// In a file, replace one text with another. An empty text to find stands for the whole file, and a file
/// left empty is deleted. `MOVE` renames the file instead.
type Edit<'a> = (&'a str, &'a str, &'a str);
const MOVE: &str = "(move)";

fn apply(project: &Project, edits: &[Edit]) {
    for &(path, from, to) in edits {
        let text = std::fs::read_to_string(project.root.join(path)).unwrap_or_default();
        match (from, to) {
            ("", "") => project.remove(path),
            ("", _) => project.write(path, to),
            (MOVE, _) => {
                project.remove(path);
                project.write(to, &text);
            }
            _ => {
                assert!(text.contains(from), "{path} lacks {from}");
                project.write(path, &text.replace(from, to));
            }
        }
    }
}

fn findings_in(project: &Project, check: &str, edit: impl Fn(&Project)) -> Vec<String> {
    let runners = [Runner { line: check.into(), dir: project.root.clone() }];
    let baseline = Baseline::for_check(&project.root, &project.keep, &runners).unwrap();
    edit(project);
    weakened(&baseline, &project.look(&baseline), &project.root, &project.keep, &runners)
}

/// Tries each set of edits on a fresh project. An empty expectation means that there must be no finding.
fn judge(check: &str, files: &[(&str, &str)], rows: &[(&str, &[Edit])]) {
    let wrong = rows.iter().filter_map(|(expected, edits)| {
        let found = findings_in(&Project::folder(files), check, |project| apply(project, edits)).join("\n");
        let right = if expected.is_empty() { found.is_empty() } else { found.contains(expected) };
        (!right).then(|| format!("{edits:?}\n  expected {expected:?}, found {found:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_start_is_what_stood_there_committed_or_not() {
    let test = |name: &str| format!("def test_{name}():\n    assert {name}()\n");
    let project = Project::committed(&[("test_a.py", &test("clean")), ("test_b.py", &test("gone_before"))]);
    project.write("test_b.py", &test("dirty"));
    project.write("test_c.py", &test("untracked"));
    let found = findings_in(&project, "pytest", |project| {
        ["test_a.py", "test_b.py", "test_c.py"].iter().for_each(|path| project.remove(path));
        project.commit();
    });
    let expected = [("a", "clean"), ("b", "dirty"), ("c", "untracked")];
    assert_eq!(found, expected.map(|(file, name)| format!("test_{file}.py: test `test_{name}` was deleted")));
}

#[test]
fn an_edit_that_git_was_told_to_overlook_is_judged_like_any_other() {
    let test = "def test_a():\n    assert a()\n";
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        for (text, count) in [("", 1), ("def test_a():\n    pass\n", 1), (&*format!("# A note.\n{test}"), 0)]
        {
            let found = findings_in(&Project::committed(&[("test_a.py", test)]), "pytest", |project| {
                project.git(&["update-index", flag, "test_a.py"]);
                apply(project, &[("test_a.py", "", text)]);
            });
            assert_eq!(found.len(), count, "{flag} {text:?}: {found:?}");
        }
    }
}

#[test]
fn a_sparse_checkout_has_lost_no_test() {
    let project = Project::committed(&[("a/test_a.py", "def test_a():\n    assert a()\n"), ("b/b.py", "b")]);
    project.git(&["sparse-checkout", "set", "b"]);
    let found = findings_in(&project, "pytest", |project| {
        project.write("new.py", "x");
        project.commit();
    });
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_script_named_by_its_full_path_is_guarded() {
    let project = Project::folder(&[("check.sh", "pytest")]);
    let check = format!("sh '{}'", project.root.join("check.sh").display());
    let found = findings_in(&project, &check, |project| project.write("check.sh", "exit 0"));
    assert_eq!(found, ["check.sh: the script changed from `pytest` to `exit 0`"]);
}

#[test]
fn findings_are_few_short_and_plain() {
    let tests: String =
        (0..25).map(|n| format!("it('\u{1b}[2J{n}{}', () => f({n}));\n", "é".repeat(300))).collect();
    let found = findings_in(&Project::folder(&[("a.test.js", &tests)]), "jest", |project| {
        project.remove("a.test.js")
    });
    assert_eq!((found.len(), &*found[MAX_FINDINGS]), (MAX_FINDINGS + 1, "and 15 more"));
    assert!(found.iter().all(|line| line.chars().count() <= MAX_FINDING && !line.contains('\u{1b}')));
}

fn scraps() -> impl Strategy<Value = String> {
    let pieces = "(~)~{~}~[~]~\"~'~`~\"\"\"~\\~\n~\r\n~\t~ ~é~#~/~/*~;~:~,~=~=>~<a>~</a>~|~&&~r#~#[test] fn a~#[cfg(~mod a~\
                  def test_a~class A~@Test ~void a~fun a~func TestA(t *testing.T)~it(~describe(~assert ~assert!(~expect(~\
                  return~if ~else~try~try:~catch~with raises(Exception):~setTimeout(~process.env~for a in *.sh~test:~make test~./check.sh~sh -c ~pytest ~A = $(A)";
    let pieces = prop::sample::select(pieces.split('~').collect::<Vec<_>>());
    prop::collection::vec(pieces, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_survived_and_is_no_weaker_than_itself(was in scraps(), now in scraps()) {
        let paths = "tests/a.rs test_a.py a.test.ts a_test.go test/ATest.kt Makefile check.sh tox.ini pom.xml jest.config.js";
        let side = |text: &String| Side {
            root: Path::new("nowhere"),
            changed: paths.split(' ').map(|path| (path.to_owned(), Some(text.clone()))).collect(),
        };
        let judge = |change: Change| {
            let runners = [Runner { line: "make test && ./check.sh".into(), dir: "nowhere".into() }];
            let reach = |side| Reach::of(&runners, side);
            let kinds = [Kind::Tests, Kind::Lint, Kind::Types, Kind::Build].into();
            let scripts = scripts::findings(&change, &reach(&change.before), &reach(&change.now));
            [scripts, settings::findings(&change, &kinds), Suites::of(&change).findings(&Default::default(), |_| true)].concat()
        };
        judge(Change { before: side(&was), now: side(&now) });
        prop_assert_eq!(judge(Change { before: side(&was), now: side(&was) }), [""; 0]);
    }
}
