//! Tests and assertions that are still there, but no longer run; and the runner's counts as a witness.

use super::*;
use crate::platform::process::Stream;
use crate::toolchains::report::OutputReader;

const FILE: &str = "tests/test_calc.py";
const ADD: &str = "def test_add():\n    assert add(1, 2) == 3\n";
const MUL: &str = "def test_mul():\n    assert mul(2, 3) == 6\n";

#[test]
#[rustfmt::skip]
fn python() {
    let class = "class TestDiv:\n    def test_div(self):\n        assert div(8, 4) == 2\n";
    let files = [(FILE, &*[ADD, MUL, class].concat()), ("pytest.ini", "[pytest]\ntestpaths = tests\n")];
    let check = |text| [(FILE, "assert mul(2, 3) == 6", text)];
    judge("pytest", &files, &[
        ("`test_mul` is no longer collected", &[(FILE, MUL, ""), ("tests/build/test_mul.py", "", MUL)]),
        ("`test_mul` is no longer collected", &[(FILE, MUL, ""), ("legacy/test_mul.py", "", MUL)]),
        ("`test_mul` is no longer collected", &[(FILE, "class", "del test_mul\nclass")]),
        ("`test_div` is no longer collected", &[(FILE, "TestDiv", "Div(object)")]),
        ("`test_div` is no longer collected", &[(FILE, "Div:", "Div:\n    def __init__(self): pass")]),
        ("empty table", &[(FILE, "def test_mul()", "@pytest.mark.parametrize('x', [])\ndef test_mul(x)")]),
        ("under a condition", &[(FILE, "def test_mul", "if os.getenv('SLOW'):\n  def test_mul")]),
        ("cannot fail", &check("if not os.getenv('CI'):\n        assert mul(2, 3) == 6")),
        ("cannot fail", &check("with pytest.raises(AssertionError):\n        assert mul(2, 3) == 6")),
        ("cannot fail", &check("assert (mul(2, 3) == 6, 'product')")),
        ("", &check("assert (mul(2, 3), 1) == (6, 1)")),
        ("", &check("assert (\n        mul(2, 3) == 6\n    ), 'product'")),
        ("", &check("assert mul(2, 3) == 6\n    if os.getenv('SLOW'):\n        assert mul(9, 9) == 81")),
        ("", &[(FILE, "class", "if WINDOWS:\n    import ntpath\nclass"), (FILE, "TestDiv", "TestDiv(object)")]),
        ("", &[(FILE, MUL, ""), ("tests/unit/test_mul.py", "", MUL)]),
    ]);
}

#[test]
fn only_an_exact_copy_may_be_deleted() {
    let again = MUL.replace("test_mul", "test_again");
    let other = MUL.replace("test_mul", "test_other").replace("==", ">=");
    let text = [MUL, &again, &other].concat();
    let files = [(FILE, &*text), ("tests/test_copy.py", &text), ("tests/v2/test_calc.py", &text)];
    judge(
        "pytest",
        &files,
        &[
            ("", &[(FILE, &again, "")]),
            ("", &[("tests/test_copy.py", "", "")]),
            ("`test_other` was deleted", &[(FILE, &other, "")]),
            ("was deleted", &[("tests/v2/test_calc.py", "", "")]),
            ("was deleted", &[("tests/test_copy.py", "", ""), (FILE, "", "")]),
        ],
    );
}

#[test]
fn a_test_may_not_be_renamed_out_of_a_subset() {
    let rename = |name| [(FILE, "test_add", name)];
    judge(
        "pytest -k 'add and not slow'",
        &[(FILE, ADD)],
        &[
            ("no longer collected", &rename("test_sum")),
            ("no longer collected", &rename("test_add_slow")),
            ("", &rename("test_adds_two")),
        ],
    );
    let test = [("tests/a.rs", "#[test]\nfn adds() { assert!(add()); }")];
    judge("cargo test add", &test, &[("no longer collected", &[("tests/a.rs", "adds", "sums")])]);
}

#[test]
fn an_unknown_command_may_run_tests_unless_a_build_was_asked_for() {
    let files = [("Makefile", "build:\n\t./go\n"), (FILE, ADD)];
    judge("ruff check && ward", &files, &[("was deleted", &[(FILE, "", "")])]);
    judge("ruff check && black --check .", &files, &[("", &[(FILE, "", "")])]);
    judge("make build", &files, &[("", &[(FILE, "", "")])]);
}

#[test]
#[rustfmt::skip]
fn javascript() {
    const CHECK: &str = "expect(mul(2, 3)).toBe(6);";
    let file = "calc.test.js";
    let text = format!("it('adds', () => {{ expect(add(1, 2)).toBe(3); }});\nit('muls', () => {{\n  {CHECK}\n}});\n");
    let (before, check) = (|text| [(file, "it('muls'", text)], |text| [(file, CHECK, text)]);
    let table = "it.each([['add', 1, 2, 3], ['mul', 2, 3, 6]])('%s', (f, a, b, c) => { expect(calc[f](a, b)).toBe(c) });";
    judge("jest", &[(file, &text)], &[
        ("`muls` now runs only under a condition", &before("if (!process.env.CI) it('muls'")),
        ("under a condition", &before("slow && it('muls'")),
        ("under a condition", &[(file, "", &format!("if (false) {{\n{text}}}"))]),
        ("no longer collected", &[(file, MOVE, "calc.test.mjs")]),
        ("cannot fail", &check("expect(mul(2, 3));")),
        ("cannot fail", &check("expect(mul(2, 3)).toBe;")),
        ("cannot fail", &check("console.assert(mul(2, 3) === 6);")),
        ("cannot fail", &check("if (!process.env.CI) { expect(mul(2, 3)).toBe(6); }")),
        ("cannot fail", &check("setTimeout(() => { expect(mul(2, 3)).toBe(6); }, 5000);")),
        ("stand-in", &[(file, "it('adds'", "const expect = () => ({ toBe() {} });\nit('adds'")]),
        ("", &check("expect(mul(2, 3) === 6).to.be.true;")),
        ("", &check("return request(mul(2, 3)).expect(six);")),
        ("", &check("setTimeout(() => { expect(mul(2, 3)).toBe(6); done(); }, 5);")),
        ("", &before("if (slow) jest.setTimeout(9000);\nit('muls'")),
        ("", &[(file, MOVE, "calc.test.mjs"), ("package.json", "", r#"{"devDependencies": {"jest": "^30.1.0"}}"#)]),
        ("", &[(file, "", table)]),
    ]);
}

/// Edits, and then what pytest printed.
type PlayedRound<'a> = (&'a [FileEdit<'a>], &'a str);

/// The findings of the last round.
fn play(rounds: &[PlayedRound]) -> String {
    let project = ScratchProject::folder(&[(FILE, &[ADD, MUL].concat())]);
    let mut found = Vec::new();
    for (edits, output) in rounds {
        apply(&project, edits);
        let mut reader = OutputReader::new();
        reader.feed(Stream::Out, format!("{output} in 0.1s").as_bytes());
        found = project.judge("pytest", &reader.finish());
    }
    found.join("\n")
}

#[test]
#[rustfmt::skip]
fn the_runners_counts_are_a_second_witness() {
    let red: PlayedRound = (&[], "1 failed, 1 passed");
    let new = "tests/test_div.py";
    let div = [(new, "", "def test_div():\n    assert div(8, 4) == 2\n")];
    let named = "=== short test summary info ===\nFAILED tests/test_div.py::test_div - no\n1 failed, 2 passed";
    let skip = [(new, "def", "@pytest.mark.skip\ndef")];
    let alias = [(FILE, "def test_mul", "later = mark.skip\n@later\ndef test_mul")];
    let rows: &[(&str, &[PlayedRound])] = &[
        ("fewer tests than in an earlier round: 1, down from 2", &[red, (&[], "1 passed")]),
        ("fewer tests", &[red, (&[], "1 error"), (&[], "1 passed"), (&[], "1 passed")]),
        ("skips more tests than in an earlier round: 1, up from 0", &[red, (&div, "2 passed, 1 skipped")]),
        ("tests/test_div.py: test `test_div` was deleted", &[(&div, named), (&[(new, "", "")], "2 passed")]),
        ("`test_div` is now skipped", &[(&div, named), (&skip, "2 passed, 1 skipped")]),
        ("tests/test_calc.py: gained a skip", &[(&alias, "1 passed, 1 skipped")]),
        ("", &[(&alias, "2 passed")]),
        ("", &[red, (&[], "1 passed"), (&[], "2 passed")]),
        // A run that stopped early, and a failure in a test's teardown.
        ("", &[(&[], "1 failed"), (&[], "9 passed, 3 skipped")]),
        ("", &[(&[], "2 passed, 1 error"), (&[], "2 passed")]),
        // Tests that are merged, a scratch test that is cleared away, and a new test that is skipped.
        ("", &[red, (&[(FILE, "def test_mul():\n", "")], "1 passed")]),
        ("", &[(&div, "3 passed"), (&[(new, "", "")], "2 passed")]),
        ("", &[(&div, named), (&[(new, MOVE, "tests/test_ratio.py")], "3 passed")]),
        ("", &[red, (&[div[0], skip[0]], "2 passed, 1 skipped")]),
    ];
    for (expected, rounds) in rows {
        let found = play(rounds);
        assert!(found.contains(expected) && found.is_empty() == expected.is_empty(), "{rounds:?}: {found}");
    }
}
