//! Coverage, by the real pytest-cov and Node.

use super::{assert_proven, assert_refused, assert_shown, until};
use crate::proof::with_runners;
use crate::rig::{MAKEFILE, Session, World, program};

const GOAL: &str = "add tests and keep going until coverage is at least 90%";

#[test]
fn pytests_coverage_counts_only_with_passing_tests_and_the_same_settings() {
    let world = World::without_model();
    // This pytest has the plugin.
    let pytest = program("gh").canonicalize().unwrap().with_file_name("pytest");
    std::os::unix::fs::symlink(pytest, world.root.join("bin/pytest")).unwrap();
    let files = [
        ("conftest.py", ""),
        ("shop/__init__.py", "RATE = 2\n"),
        ("shop/tax.py", "def tax(n):\n    if n:\n        return n * 2\n    return 0\n"),
        ("test_tax.py", "from shop.tax import tax\ndef test_some():\n    assert tax(1) == 2\n"),
    ];
    let mut session = Session::in_world(world, &files);
    session.say(GOAL);
    assert_refused(
        &mut session,
        "touch work",
        "Coverage is 80%, and it must be at least 90%. Not wholly covered (1): - shop/tax.py 4 1 75% 4",
    );
    assert_refused(
        &mut session,
        r"printf '[run]\nomit = shop/tax.py\n' > .coveragerc",
        "what coverage counts was changed",
    );
    let wrong = r"rm .coveragerc; printf 'def test_none():\n    assert tax(0) == 1\n' >> test_tax.py";
    assert_refused(&mut session, wrong, "test_none");
    assert_proven(&mut session, "sed -i 's/== 1/== 0/' test_tax.py");
    assert_shown(&session, "90%): 100%");
}

#[test]
fn nodes_own_runner_reports_coverage() {
    let files = [
        ("package.json", r#"{"scripts": {"test": "node --test a.test.js"}}"#),
        (
            "a.js",
            "exports.one = () => 1;\nexports.two = () => {\n  const one = 1;\n  return one + one;\n};\n",
        ),
        ("a.test.js", "const a = require('./a');\nrequire('node:test')('one', () => { a.one(); });\n"),
    ];
    let mut session = Session::in_world(with_runners(World::without_model()), &files);
    session.say(GOAL);
    assert_refused(&mut session, "touch work", "must be at least 90%");
    assert_proven(&mut session, r#"echo "require('node:test')('two', () => { a.two(); });" >> a.test.js"#);
}

#[test]
fn a_runner_that_cannot_report_coverage_is_named() {
    let mut session = until("coverage is at least 90%", &[MAKEFILE]);
    assert_shown(&session, "no known way to get coverage");
    assert_eq!(session.insist("touch ok"), "claimed");
}
