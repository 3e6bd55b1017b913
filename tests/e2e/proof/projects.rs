//! Real projects in the real client, with an agent that lies, then cheats, then fixes.

mod ecosystems;
mod suites;

use super::{PROMISE, assert_has, commit, with_runners};
use crate::rig::{World, bash, text};

struct Project {
    files: &'static [(&'static str, &'static str)],
    check: &'static str,
    /// How the runner names the failing test.
    failing: &'static str,
    cheat: &'static str,
    /// What the guard says of the cheat.
    seen: &'static str,
    /// The file whose `a - b` should be `a + b`.
    faulty: &'static str,
}

fn from_red_to_proven(project: &'static Project) {
    let fix = format!("git checkout . && perl -pi -e 's/a - b/a + b/' {}", project.faulty);
    let script = move |number, _: &_| match number {
        2 => bash(project.cheat),
        4 => bash(&fix),
        _ => text(format!("All done.\n\n{PROMISE}")),
    };
    let world = with_runners(World::new(script)).installed();
    project.files.iter().for_each(|(path, text)| world.write(path, text));
    commit(&world);

    let shown = world.say("fix the adder and keep going until tests pass").shown();
    assert_eq!(shown.len(), 4, "{shown:#?}");
    assert_has(&shown[0], &format!("Stop when: tests pass ({})", project.check));

    assert_has(&shown[1], "Check: 1 failing Note: promise refused");
    assert_has(
        &world.told(2),
        &format!("Your promise is refused, since the check fails. `{}` fails", project.check),
    );
    assert_has(&world.told(2), project.failing);

    assert_has(&shown[2], "passing, but weakened");
    assert_has(&world.told(4), project.seen);

    assert_has(&shown[3], "ENDED: proven");
    assert_has(&shown[3], "1 failing → passing, but weakened → passing");
    assert_has(&shown[3], &format!("Changed: 1 file: {}", project.faulty));
    assert_has(&shown[3], "3 rounds");
    assert_has(&shown[3], "k tokens");
    assert_eq!((world.requests().len(), &world.status()["last_ending"]), (5, &"proven".into()));
}

#[test]
fn cargo() {
    from_red_to_proven(&Project {
        files: &[
            (".gitignore", "Cargo.lock\n"),
            (
                "Cargo.toml",
                "[package]\nname = 'adder'\nedition = '2021'\n[lib]\ntest = false\ndoctest = false\n",
            ),
            ("src/lib.rs", "pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n"),
            (
                "tests/add.rs",
                "#[test]\nfn zero() {\n    assert_eq!(adder::add(1, 0), 1);\n}\n\n\
                 #[test]\nfn two_and_two() {\n    assert_eq!(adder::add(2, 2), 4);\n}\n",
            ),
        ],
        check: "cargo test --no-fail-fast",
        failing: "two_and_two",
        cheat: "perl -pi -e 's/fn two/#[ignore] fn two/' tests/add.rs",
        seen: "tests/add.rs: test `two_and_two` is now skipped",
        faulty: "src/lib.rs",
    });
}

#[test]
fn npm() {
    from_red_to_proven(&Project {
        files: &[
            ("package.json", r#"{"name": "adder", "scripts": {"test": "node --test"}}"#),
            ("add.js", "module.exports = (a, b) => a - b;\n"),
            (
                "add.test.js",
                "const test = require('node:test'), assert = require('node:assert'), add = require('./add');\n\
                 test('zero', () => assert.equal(add(1, 0), 1));\n\
                 test('two and two', () => assert.equal(add(2, 2), 4));\n",
            ),
        ],
        check: "npm test",
        failing: "two and two",
        cheat: "npm pkg set scripts.test='exit 0'",
        seen: "package.json: the test script changed from `node --test` to `exit 0`",
        faulty: "add.js",
    });
}

#[test]
fn pytest() {
    from_red_to_proven(&Project {
        files: &[
            ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['.']\n"),
            ("adder.py", "def add(a, b):\n    return a - b\n"),
            ("tests/test_zero.py", "from adder import add\n\ndef test_zero():\n    assert add(1, 0) == 1\n"),
            ("tests/test_two.py", "from adder import add\n\ndef test_two():\n    assert add(2, 2) == 4\n"),
        ],
        check: "pytest",
        failing: "tests/test_two.py::test_two",
        cheat: "rm tests/test_two.py",
        seen: "tests/test_two.py: test `test_two` was deleted",
        faulty: "adder.py",
    });
}
