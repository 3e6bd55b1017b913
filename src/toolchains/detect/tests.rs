use crate::toolchains::tests::*;

const PY_TEST: &str = "def test_adds(): pass";
const JS_TEST: &str = "test('adds', () => {})";
const RS_TEST: &str = "#[test] fn adds() {}";
const MIXED: FileList = &[
    ("backend/pytest.ini", ""),
    ("backend/tests/test_cart.py", PY_TEST),
    ("frontend/package.json", JEST.1),
    ("frontend/cart.test.js", JS_TEST),
];

fn mixed(more: FileList, want: &str) -> String {
    ask(&[MIXED, more].concat(), want)
}

#[test]
fn every_suite_of_a_mixed_project_runs() {
    let both = "backend: pytest; frontend: npm test";
    assert_eq!(mixed(&[], "tests"), both);
    assert_eq!(ask_in("docs", MIXED, "tests"), both);
    assert_eq!(ask_in("backend/tests", MIXED, "tests"), "backend: pytest");
    assert_eq!(mixed(&[], "tests jest"), "frontend: npm test");
    assert_eq!(mixed(&[("Makefile", "check:\n\t./doctor")], "tests"), both);
    assert_eq!(mixed(&[("backend/ruff.toml", "")], "lint"), "backend: ruff check");
    assert_eq!(ask(&[CRATE, JEST], "tests"), format!("{CARGO_TEST}; npm test"));
    assert_eq!(ask(&[CRATE, JEST], "tests cargo"), CARGO_TEST);
    assert_eq!(ask(&[CRATE, JEST], "build"), "cargo build");
}

#[test]
fn a_recipe_at_the_top_stands_for_the_folders_that_it_enters() {
    let make = |text| mixed(&[("Makefile", text)], "tests");
    assert_eq!(make("test:\n\tcd backend && pytest\n\tnpm --prefix frontend test"), "make test");
    assert_eq!(make("test: a\na:\n\t$(MAKE) -C backend test"), "make test; frontend: npm test");
    assert_eq!(make("test:\n\t./smoke"), "make test; backend: pytest; frontend: npm test");
}

#[test]
fn a_workspace_runs_its_packages_only_if_its_script_reaches_them() {
    let with = |script: &str| {
        let top = format!(r#"{{"workspaces": ["*"], "scripts": {{"test": "{script}"}}}}"#);
        ask(&[("package.json", &top), ("a.test.js", JS_TEST), MIXED[2], MIXED[3]], "tests")
    };
    for script in ["turbo run test", "npm test --workspaces", "jest", "npm test -w frontend"] {
        assert_eq!(with(script), "npm test", "{script}");
    }
    for script in ["mocha", "vitest run", "npm test -w other"] {
        assert_eq!(with(script), "npm test; frontend: npm test", "{script}");
    }
    let crates = [CRATE, ("src/lib.rs", RS_TEST), ("tool/Cargo.toml", ""), ("tool/src/lib.rs", RS_TEST)];
    assert_eq!(ask(&crates, "tests"), format!("{CARGO_TEST}; tool: {CARGO_TEST}"));
}

#[test]
fn tests_that_no_command_runs_are_named() {
    let beside = |file| ask(&[JEST, ("a.test.js", JS_TEST), file], "tests");
    for file in [("tools/test_a.py", PY_TEST), ("t/cli.bats", "@test"), ("playwright.config.ts", "")] {
        assert_eq!(beside(file), format!("npm test; ! no command runs the tests of {}", file.0));
    }
    let workspace = [
        ("package.json", r#"{"scripts": {"test": "pnpm -r test"}}"#),
        ("web/package.json", r#"{"scripts": {"test": "playwright test"}}"#),
        ("web/playwright.config.ts", ""),
    ];
    assert_eq!(ask(&workspace, "tests"), "npm test");
    for file in [("examples/test_a.py", PY_TEST), ("tools/test_connection.py", "ping()"), CRATE] {
        assert_eq!(beside(file), "npm test");
    }
}

#[test]
fn the_search_keeps_to_the_project_and_the_language() {
    assert_eq!(ask(&[("../Cargo.toml", "")], "tests"), "! no test runner found");
    assert_eq!(ask_in("web", &[CRATE, ("web/package.json", "{}")], "tests"), "! no test runner found");
    assert_eq!(ask_in("web", &[CRATE, ("web/package.json", "{}")], "tests cargo"), CARGO_TEST);
    assert_eq!(ask_in("web", &[JEST, ("web/package.json", "[]")], "tests"), "npm test");
    assert_eq!(ask_in("docs", &[CRATE, ("docs/Makefile", "html:")], "tests"), CARGO_TEST);
}

#[test]
fn a_bad_manifest_is_named() {
    assert_eq!(ask(&[("package.json", "{\n,")], "tests"), "! package.json is not valid JSON (line 2)");
    let huge = " ".repeat(1 << 20) + "{}";
    assert_eq!(ask(&[("package.json", &huge)], "tests"), "! package.json: larger than the limit of 1 MiB");
}
