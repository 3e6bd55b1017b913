use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;

type Files<'a> = &'a [(&'a str, &'a str)];

const CRATE: (&str, &str) = ("Cargo.toml", "[package]\nname = \"a\"\n");
const JEST: (&str, &str) =
    ("package.json", "{\n\"scripts\": {\"test\": \"jest\", \"type-check\": \"tsc\"}\n}");
const PYTEST: (&str, &str) = ("pyproject.toml", "[tool.pytest.ini_options]\n[tool.ruff.lint]\n");

/// The answer as `folder: line`, `line` or `! reason`, for a want such as `lint` or `tests jest`.
/// The files must read the same with a byte-order mark and CRLF.
fn ask_in(start: &str, files: Files, want: &str) -> String {
    let (kind, tool) = want.split_once(' ').map_or((want, None), |(kind, tool)| (kind, Some(tool.into())));
    let want = Want { kind: serde_json::from_value(kind.into()).unwrap(), tool };
    let [plain, windows] = [("", "\n"), ("\u{FEFF}", "\r\n")].map(|(mark, ending)| {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("project");
        fs::create_dir_all(root.join(start)).unwrap();
        for (name, content) in files {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, mark.to_owned() + &content.replace('\n', ending)).unwrap();
            if content.starts_with("#!") {
                fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
            }
        }
        match detect(&want, &root.join(start), &root) {
            Ok(Runner { line, dir }) if dir == root => line,
            Ok(Runner { line, dir }) => format!("{}: {line}", dir.strip_prefix(&root).unwrap().display()),
            Err(reason) => format!("! {reason}"),
        }
    });
    assert_eq!(plain, windows);
    plain
}

fn ask(files: Files, want: &str) -> String {
    ask_in("", files, want)
}

fn scripts(json: &str, want: &str) -> String {
    ask(&[("package.json", &format!("{{\"scripts\": {{{json}}}}}"))], want)
}

#[test]
fn cargo_covers_a_whole_workspace_and_fails_on_warnings() {
    assert_eq!(ask(&[CRATE], "tests"), "cargo test");
    assert_eq!(ask(&[CRATE], "lint clippy"), "cargo clippy --all-targets -- -D warnings");
    let files = [("Cargo.toml", "[package]\n[workspace]\nmembers = [\"a\"]"), ("a/Cargo.toml", CRATE.1)];
    assert_eq!(ask(&files, "tests"), "cargo test --workspace");
    assert_eq!(ask(&files, "lint"), "cargo clippy --workspace --all-targets -- -D warnings");
    assert_eq!(ask_in("a/src", &files, "types"), "a: cargo check --all-targets");
    assert_eq!(ask(&[("Cargo.toml", "[package")], "build"), "cargo build");
}

#[test]
fn the_package_manager_is_the_nearest_one_named() {
    assert_eq!(ask(&[JEST], "tests"), "npm test");
    assert_eq!(ask(&[JEST, ("yarn.lock", "")], "types"), "yarn run type-check");
    assert_eq!(ask(&[JEST, ("bun.lock", "")], "tests"), "bun run test");
    assert_eq!(ask_in("a", &[("a/package.json", JEST.1), ("pnpm-lock.yaml", "")], "tests"), "a: pnpm test");
    let field = ("package.json", r#"{"packageManager": "yarn@4.1.0"}"#);
    assert_eq!(
        ask_in("a", &[("a/package.json", JEST.1), field, ("package-lock.json", "")], "tests"),
        "a: yarn test"
    );
}

#[test]
fn a_script_that_cannot_serve_is_refused() {
    let placeholder = r#""test": "echo \"Error: no test specified\" && exit 1""#;
    assert_eq!(scripts(placeholder, "tests"), "! no test runner found");
    assert_eq!(scripts(r#""test": "exit 0""#, "tests"), "! no test runner found");
    assert_eq!(scripts(r#""test": "jest --watch""#, "tests"), "! `npm test` watches and would never end");
    assert_eq!(scripts(r#""test": "jest --watch", "test:ci": "jest""#, "tests"), "npm run test:ci");
    assert_eq!(scripts(r#""build": "rm -rf dist && tsc""#, "build"), "npm run build");
    let deploys = r#""build": "tsc", "postbuild": "firebase deploy""#;
    assert_eq!(scripts(deploys, "build"), "! `npm run build` acts outside the project");
    assert_eq!(scripts(r#""test": "node test.js""#, "tests"), "npm test");
    assert_eq!(scripts(r#""test": "node -e \"process.exit(1)\"""#, "tests"), "npm test");
}

#[test]
fn a_named_tool_must_really_run() {
    assert_eq!(ask(&[JEST], "tests jest"), "npm test");
    assert_eq!(ask(&[JEST], "tests vitest"), "! no command found that runs vitest");
    assert_eq!(ask(&[CRATE], "tests pytest"), "! no command found that runs pytest");
    assert_eq!(
        scripts(r#""test": "echo jest; mocha jest.js""#, "tests jest"),
        "! no command found that runs jest"
    );
    let nested = r#""test": "npm run unit", "unit": "cross-env A=1 jest && npm test""#;
    assert_eq!(scripts(nested, "tests jest"), "npm test");
    let package =
        r#"{"scripts": {"lint": "biome lint"}, "devDependencies": {"eslint": "9", "typescript": "5"}}"#;
    let package = ("package.json", package);
    assert_eq!(ask(&[package], "lint"), "npm run lint");
    assert_eq!(ask(&[package], "lint eslint"), "npx --no-install eslint .");
    assert_eq!(ask(&[package], "types"), "! no type checker found");
    assert_eq!(ask(&[package, ("tsconfig.json", "{}")], "types"), "npx --no-install tsc --noEmit");
    assert_eq!(
        ask(&[package, ("tsconfig.json", r#"{"references": []}"#)], "types tsc"),
        "npx --no-install tsc --build"
    );
}

#[test]
fn python_runs_in_the_project_s_environment() {
    assert_eq!(ask(&[PYTEST], "tests"), "pytest");
    assert_eq!(ask(&[PYTEST, ("uv.lock", "")], "lint"), "uv run ruff check");
    assert_eq!(ask(&[PYTEST, ("poetry.lock", "")], "tests"), "poetry run pytest");
    let venv = (".venv/bin/pytest", "#!");
    assert_eq!(ask_in("a", &[("a/pytest.ini", ""), venv], "tests"), "a: ../.venv/bin/pytest");
    assert_eq!(ask(&[("tests/test_a.py", ""), venv], "tests"), ".venv/bin/pytest");
    assert_eq!(ask(&[("test_a.py", ""), ("manage.py", ""), venv], "tests"), "! no test runner found");
    assert_eq!(ask(&[("pyproject.toml", "# no pytest yet")], "tests"), "! no test runner found");
}

#[test]
fn python_s_checkers_count_where_configured() {
    assert_eq!(ask(&[PYTEST], "types"), "! no type checker found");
    assert_eq!(ask(&[("setup.cfg", "[mypy]\n[options]\npackages = a")], "types"), "mypy .");
    assert_eq!(ask(&[("mypy.ini", "[mypy]\nfiles = src")], "types"), "mypy");
    assert_eq!(ask(&[("requirements.txt", "pyright==1.1")], "types pyright"), "pyright");
    assert_eq!(ask(&[PYTEST, (".flake8", "")], "lint"), "! both ruff and flake8 could be meant");
    assert_eq!(ask(&[PYTEST, (".flake8", "")], "lint flake8"), "flake8");
}

#[test]
fn go_maven_and_gradle_use_what_the_project_has() {
    assert_eq!(ask(&[("go.mod", "")], "tests"), "go test ./... -v");
    assert_eq!(ask(&[("go.mod", ""), (".golangci.yml", "")], "lint"), "golangci-lint run");
    assert_eq!(ask(&[("go.mod", ""), (".golangci.yml", "")], "lint go"), "go vet ./...");
    assert_eq!(ask(&[("pom.xml", "")], "tests mvn"), "mvn test");
    assert_eq!(ask(&[("pom.xml", ""), ("mvnw", "")], "tests maven"), "sh mvnw test");
    assert_eq!(ask(&[("pom.xml", "")], "lint"), "! no linter found");
    assert_eq!(ask(&[("build.gradle", ""), ("gradlew", "#!")], "build"), "./gradlew assemble");
    assert_eq!(ask_in("a", &[("a/build.gradle.kts", ""), ("gradlew", "#!")], "tests"), "a: ../gradlew test");
}

#[test]
fn targets_are_told_from_variables() {
    let make = |text, want| ask(&[("Makefile", text)], want);
    assert_eq!(make(".PHONY: test\nunit test: app ## a=b\n\t@./run", "tests"), "make test");
    assert_eq!(make("check: ; ./run", "tests"), "make check");
    assert_eq!(make("all: $(OBJECTS)", "build"), "make all");
    assert_eq!(make("lint: py\npy:\n\t$(RUFF) check \\\n .", "lint ruff"), "make lint");
    for text in ["test := 1", "test = a:b", "# test:\n", "test: A = 1", ".PHONY: test", "test:\n\t@echo soon"]
    {
        assert_eq!(make(text, "tests"), "! no test runner found", "{text}");
    }
    assert_eq!(make("build: up\nup:\n\tdocker push a", "build"), "! `make build` acts outside the project");
    let just = |text| ask(&[("justfile", text)], "tests");
    assert_eq!(just("@test *args:\n    ./run {{args}}"), "just test");
    assert_eq!(just("test name:\n  ./run {{name}}"), "! no test runner found");
    assert_eq!(just("test := \"a\""), "! no test runner found");
}

#[test]
fn rivals_are_settled_by_a_name_or_by_a_target_that_runs_both() {
    assert_eq!(ask(&[CRATE, JEST], "tests"), "! both cargo and npm could be meant");
    assert_eq!(ask(&[CRATE, JEST], "tests cargo"), "cargo test");
    assert_eq!(ask(&[CRATE, JEST], "build"), "cargo build");
    assert_eq!(ask(&[CRATE, JEST, ("Makefile", "test:\n\tcargo test\n\tnpm test")], "tests"), "make test");
    assert_eq!(
        ask(&[CRATE, ("Makefile", "test:\n\t./e2e")], "tests"),
        "! both cargo and make could be meant"
    );
    assert_eq!(ask(&[CRATE, ("Makefile", "check:\n\t./spelling")], "tests"), "cargo test");
    assert_eq!(ask(&[CRATE, ("Makefile", "lint:\n\tcargo clippy")], "lint clippy"), ask(&[CRATE], "lint"));
    assert_eq!(ask(&[CRATE, ("Makefile", "lint:\n\tcargo clippy -- -Dwarnings")], "lint"), "make lint");
}

#[test]
fn the_search_keeps_to_the_project_and_the_language() {
    assert_eq!(ask(&[("../Cargo.toml", "")], "tests"), "! no test runner found");
    assert_eq!(ask_in("web", &[CRATE, ("web/package.json", "{}")], "tests"), "! no test runner found");
    assert_eq!(ask_in("web", &[CRATE, ("web/package.json", "{}")], "tests cargo"), "cargo test");
    assert_eq!(ask_in("web", &[JEST, ("web/package.json", "[]")], "tests"), "npm test");
    assert_eq!(ask_in("docs", &[CRATE, ("docs/Makefile", "html:")], "tests"), "cargo test");
}

#[test]
fn a_bad_manifest_is_named() {
    assert_eq!(ask(&[("package.json", "{\n,")], "tests"), "! package.json is not valid JSON (line 2)");
    let huge = " ".repeat(1 << 20) + "{}";
    assert_eq!(ask(&[("package.json", &huge)], "tests"), "! package.json: larger than the limit of 1 MiB");
}
