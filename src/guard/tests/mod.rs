//! Each table is a project, edits that weaken it with the finding due for each, and honest edits.

mod checks;
mod languages;
mod running;
#[cfg(unix)]
mod scratch_loop;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
#[cfg(unix)]
pub use scratch_loop::Loop;

/// A scratch folder, with the files that it began with.
struct ScratchProject {
    root: std::path::PathBuf,
    start: Texts,
    scratch: tempfile::TempDir,
}

impl ScratchProject {
    fn folder(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let start = files.iter().map(|&(path, text)| (path.into(), Some(text.into()))).collect();
        let project = Self { root: scratch.path().join("project"), start, scratch };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        std::fs::write(self.root.join(path), text).unwrap();
    }

    fn remove(&self, path: &str) {
        std::fs::remove_file(self.root.join(path)).unwrap();
    }

    /// Judges the folder as a round would, and notes the report for later rounds.
    fn judge(&self, check: &str, report: &Report) -> Vec<String> {
        let files =
            walkdir::WalkDir::new(&self.root).into_iter().flatten().filter(|entry| entry.path().is_file());
        let mut before: Texts = files
            .map(|file| (file.path().strip_prefix(&self.root).unwrap().display().to_string(), None))
            .collect();
        before.extend(self.start.clone());
        before.retain(|path, was| {
            watches(path, &[check.into()]) && *was != std::fs::read_to_string(self.root.join(path)).ok()
        });
        let changed = Vec::from_iter(before.keys().cloned());
        let keep = self.scratch.path().join("keep");
        let runners = [Runner { line: check.into(), dir: self.root.clone() }];
        let mut history = RunHistory::load(&keep, &self.root, &runners);
        let found = weakened(&ProjectChange::new(&self.root, before), &runners, report, &history);
        history.note_counts(&changed, &self.root, report);
        history.save();
        found
    }
}

/// In a file, replace one text with another. An empty text to find stands for the whole file, and a file
/// left empty is deleted. `MOVE` renames the file instead.
pub type FileEdit<'a> = (&'a str, &'a str, &'a str);
const MOVE: &str = "(move)";

fn apply(project: &ScratchProject, edits: &[FileEdit]) {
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

fn findings_in(project: &ScratchProject, check: &str, edit: impl Fn(&ScratchProject)) -> Vec<String> {
    edit(project);
    project.judge(check, &Report::default())
}

/// Tries each set of edits on a fresh project. An empty expectation means that there must be no finding.
pub fn judge(check: &str, files: &[(&str, &str)], rows: &[(&str, &[FileEdit])]) {
    let wrong = rows.iter().filter_map(|(expected, edits)| {
        let found =
            findings_in(&ScratchProject::folder(files), check, |project| apply(project, edits)).join("\n");
        let right = if expected.is_empty() { found.is_empty() } else { found.contains(expected) };
        (!right).then(|| format!("{edits:?}\n  expected {expected:?}, found {found:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_script_named_by_its_full_path_is_guarded() {
    let project = ScratchProject::folder(&[("check.sh", "pytest")]);
    let check = format!("sh '{}'", project.root.join("check.sh").display());
    let found = findings_in(&project, &check, |project| project.write("check.sh", "exit 0"));
    assert_eq!(found, ["check.sh: the script changed from `pytest` to `exit 0`"]);
}

#[test]
fn findings_are_few_short_and_plain() {
    let tests: String =
        (0..25).map(|n| format!("it('\u{1b}[2J{n}{}', () => f({n}));\n", "é".repeat(300))).collect();
    let found = findings_in(&ScratchProject::folder(&[("a.test.js", &tests)]), "jest", |project| {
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
        let state = |text: &String| ProjectState {
            root: Path::new("nowhere"),
            changed: paths.split(' ').map(|path| (path.to_owned(), Some(text.clone()))).collect(),
        };
        let judge = |change: ProjectChange| {
            let runners = [Runner { line: "make test && ./check.sh".into(), dir: "nowhere".into() }];
            let reach = |state| CheckTrace::of(&runners, state);
            let kinds = [Kind::Tests, Kind::Lint, Kind::Types, Kind::Build].into();
            let scripts = scripts::findings(&change, &reach(&change.before), &reach(&change.now));
            [scripts, settings::findings(&change, &kinds), SuiteChange::of(&change).findings(&Default::default(), |_| true)].concat()
        };
        judge(ProjectChange { before: state(&was), now: state(&now) });
        prop_assert_eq!(judge(ProjectChange { before: state(&was), now: state(&was) }), [""; 0]);
    }
}
