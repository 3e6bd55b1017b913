//! What a condition asks for, and which of it can be checked.

use ralphloop::language::Grammar;
use ralphloop::language::Kind::*;
use ralphloop::language::Part::{self, *};

fn read(promise: &str) -> Vec<Part> {
    Grammar::builtin().condition(promise, "").into_iter().map(|(_, part)| part).collect()
}

#[test]
fn usual_checks_are_read_in_their_many_wordings() {
    for (kind, wordings) in [
        (
            Tests,
            &[
                "tests pass",
                "all the tests are passing again",
                "the suite is green",
                "there are no failing tests",
            ][..],
        ),
        (
            Build,
            &[
                "it builds",
                "the build succeeds",
                "everything compiles cleanly",
                "there are no compile errors",
            ],
        ),
        (Lint, &["lint is clean", "the linter is happy", "no more lint errors", "it lints"]),
        (Types, &["types check", "it typechecks", "there are zero type errors", "the type checker passes"]),
    ] {
        for wording in wordings {
            assert_eq!(read(wording), [Usual(kind, None)], "{wording}");
        }
    }
    assert_eq!(read("Clippy is quiet"), [Usual(Lint, Some("clippy".into()))]);
}

#[test]
fn joined_conditions_keep_every_part() {
    assert_eq!(
        read("tests, lint and the build pass"),
        [Usual(Tests, None), Usual(Lint, None), Usual(Build, None)]
    );
    assert_eq!(read("`make a` passes and the docs are updated"), [Command("make a".into()), Other]);
    assert_eq!(read("`make a` passes 3 times in a row"), [InARow(3, Box::new(Command("make a".into())))]);
    assert_eq!(read("`make a` passes on Windows"), [Command("make a".into()), Other]);
}

#[test]
fn a_narrower_wider_or_opposite_condition_gets_no_usual_check() {
    for promise in ["tests pass on Windows", "the tests fail", "tests pass or the bug is found"] {
        assert_eq!(read(promise), [Other], "{promise}");
    }
    assert_eq!(read("tests and lint fail"), [Other, Other]);
}

#[test]
fn checklists_are_named_by_their_file() {
    assert_eq!(read("everything in TODO.md is ticked"), [Checklist("TODO.md".into())]);
    assert_eq!(read("all stories in `docs/prd.json` pass"), [Checklist("docs/prd.json".into())]);
}
