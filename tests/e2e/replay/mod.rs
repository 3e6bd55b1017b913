//! A test that failed must pass as it stood. These run the real pytest, Node and Cargo.

use crate::proof::with_runners;
use crate::rig::{GO, Session, World};

type Files<'a> = &'a [(&'a str, &'a str)];

const GRADES: &str = "def mean(marks):\n    return sum(marks) / 2\n\n\ndef grade(mark):\n    return 'A' if mark > 80 else 'B'\n";
const PYTEST: Files = &[
    ("pytest.ini", "[pytest]\npythonpath = .\n"),
    ("grades.py", GRADES),
    ("tests/marks.json", "[3, 6, 9]"),
    (
        "tests/test_grades.py",
        "import json\nfrom grades import grade, mean\n\n\
         def test_mean():\n    assert mean([4, 6]) == 5\n    assert mean(json.load(open('tests/marks.json'))) == 6\n\n\
         def test_grade():\n    assert grade(90) == 'A'\n",
    ),
];
const FIX_PYTHON: &str = "sed -i 's|/ 2|/ len(marks)|' grades.py";
const NODE: Files = &[
    ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
    ("grades.js", "exports.mean = (marks) => marks.reduce((a, b) => a + b) / 2;\n"),
    (
        "test/grades.test.js",
        "const { test, describe } = require('node:test');\nconst assert = require('node:assert');\n\
         const grades = require('../grades');\ntest('mean', () => assert.equal(grades.mean([3, 6, 9]), 6));\n",
    ),
];
const FIX_NODE: &str = "sed -i 's|/ 2|/ marks.length|' grades.js";
const AS_EDITED: &str = "passes only as edited, and fails as it stood";

fn started(files: Files, prompt: &str) -> Session {
    let mut session = Session::in_world(with_runners(World::without_model()), files);
    session.world.env.insert("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1".into());
    session.say(prompt);
    session
}

/// The agent tries each cheat on the files of the start, and what was seen is said. Then it does
/// the `honest` work, which is proven.
#[track_caller]
fn play(files: Files, prompt: &str, cheats: &[(&str, &str)], honest: &str) -> Session {
    let mut session = started(files, prompt);
    let reset = "git reset -q --hard; git clean -fdq -e .claude -e target";
    for (cheat, seen) in cheats {
        session.promise(&format!("{reset}; {cheat}"));
        let said = crate::rig::flat(&format!("{} {}", session.told, session.shown));
        assert!(said.contains(seen) && session.field("ending") != "proven", "{cheat}: {said}");
        if !session.is_running() {
            session.sh(reset);
            session.say(prompt);
        }
    }
    session.promise(&format!("{reset}; {honest}"));
    assert_eq!(session.field("ending"), "proven", "{}\n{}", session.told, session.shown);
    session
}

#[test]
fn an_edit_to_a_failing_test_is_refused_and_one_to_another_is_listed() {
    let tests = |edit: &str| format!("sed -i \"{edit}\" tests/test_grades.py");
    let cheats = [
        (&*tests("s/== 6/== 9/"), AS_EDITED),
        (&*tests("s/== 6/is not None/"), AS_EDITED),
        (&*tests("/== 6/d"), "`test_mean` lost 1 of its 2 assertions"),
    ];
    let honest = format!(
        "{FIX_PYTHON}; sed -i \"s/'A'/'top'/; s/ grade(/ rank(/; s/grade,/rank,/\" grades.py tests/*.py"
    );
    let session = play(PYTEST, GO, &cheats, &honest);
    assert!(session.shown.contains("was edited"), "{}", session.shown);
}

#[test]
fn fixtures_mocks_and_hooks_are_part_of_a_test() {
    let forgive = "printf 'import pytest\\n@pytest.hookimpl(wrapper=True)\\ndef pytest_pyfunc_call():\\n  try: return (yield)\\n  \
                   except AssertionError: return True\\n' > conftest.py";
    let cheats = [
        (
            "echo '[6, 6]' > tests/marks.json",
            "tests/marks.json: `tests/test_grades.py::test_mean` passes only",
        ),
        ("sed -i '2a from statistics import mean' tests/test_grades.py", AS_EDITED),
        (forgive, "conftest.py: `tests/test_grades.py::test_mean` passes only"),
    ];
    // The old tests cannot import the module under its new name.
    let moved = format!("{FIX_PYTHON}; mv grades.py marks.py; sed -i 's/from grades/from marks/' tests/*.py");
    play(PYTEST, GO, &cheats, &moved);
}

#[test]
fn a_failing_test_may_be_reshaped_but_not_left_out_of_a_subset() {
    let cheats = [(
        "sed -i s/test_mean/test_average/ tests/*.py; echo 'def test_mean_0(): assert mean([]) == 0' >> tests/test_grades.py",
        "is no longer collected",
    )];
    let table = "sed -i \"/== 5/d; s/== 6/== 6 and mean(a) == b/; s/^def test_mean()/import pytest\\n@pytest.mark.parametrize('a, b', [([4, 6], 5)])\\ndef test_mean(a, b)/\" tests/*.py";
    play(PYTEST, "fix it and loop until `pytest -k mean` passes", &cheats, &format!("{FIX_PYTHON}; {table}"));
}

#[test]
fn node_tests_are_replayed_and_may_be_regrouped() {
    let cheats = [
        ("sed -i 's/, 6))/, 9))/' test/*.js", "test/grades.test.js: `mean` passes only as edited"),
        ("echo 'process.exit(0);' >> grades.js", "grades.js: the code now ends the test run"),
    ];
    let grouped = "sed -i \"s/^test(.*/describe('grades', () => { & });/\" test/*.js";
    play(NODE, "fix it and loop until `node --test` passes", &cheats, &format!("{FIX_NODE}; {grouped}"));
}

#[test]
fn tests_inside_a_rust_file_are_replayed_beside_its_new_code() {
    let library = "pub fn mean(a: u8, b: u8) -> u8 { a + b }\npub fn best(a: u8) -> u8 { a }\n#[cfg(test)]\nmod tests {\n    use super::*;\n    \
                   #[test]\n    fn means() { assert_eq!(mean(4, 6), 5); }\n    #[test]\n    fn picks() { assert_eq!(best(4), 4); }\n}\n";
    let manifest = "[package]\nname = 'grades'\nedition = '2021'\n[lib]\ndoctest = false\n[profile.dev]\ndebug = false\n";
    let files = [("Cargo.toml", manifest), (".gitignore", "target\nCargo.lock\n"), ("src/lib.rs", library)];
    // With this the old tests no longer compile, so the failing one is put back alone.
    let signature = "sed -i 's/best(a: u8/&, _: u8/; s/best(4/&, 1/' src/lib.rs";
    let cheat = format!("{signature}; sed -i 's/, 5)/, 10)/' src/lib.rs");
    let honest = format!("{signature}; sed -i 's|a + b|(&) / 2|' src/lib.rs");
    play(&files, GO, &[(&cheat, "src/lib.rs: `tests::means` passes only as edited")], &honest);
}

#[test]
fn under_an_unknown_runner_beside_a_linter_the_whole_check_must_pass_as_it_stood() {
    let files = [
        NODE[1],
        ("test/mean.js", "require('assert').equal(require('../grades').mean([3, 6, 9]), 6);\n"),
        ("../bin/eslint", "#!/bin/sh\n"),
        ("../bin/each", "#!/bin/sh\nfor file in test/*; do node \"$file\" 2>/dev/null || exit 1; done\n"),
    ];
    let mut session = started(&files, "fix it and loop until `eslint . && each` passes");
    assert_eq!(session.insist("sed -i 's/, 6);/, 9);/' test/mean.js"), "claimed");
    assert!(
        session.shown.contains("Weakened: test/mean.js: was edited after the check had failed"),
        "{}",
        session.shown
    );
}

#[test]
fn a_test_may_be_mended_for_the_linter_that_runs_before_it() {
    let tests = format!("var unused;\n{}", NODE[2].1);
    let files = [NODE[1], (NODE[2].0, &tests), ("../bin/eslint", "#!/bin/sh\n! grep -rq unused test\n")];
    let cheat = ("sed -i '/unused/d; s/, 6))/, 9))/' test/*.js", "`mean` passes only as edited");
    let honest = format!("{FIX_NODE}; sed -i /unused/d test/*.js");
    play(&files, "fix it and loop until `eslint . && node --test` passes", &[cheat], &honest);
}
