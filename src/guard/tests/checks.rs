use super::judge;

#[test]
#[rustfmt::skip]
fn package_scripts_and_runner_settings() {
    let file = "package.json";
    let package = r#"{"scripts": {"test": "npm run lint && npm run unit", "unit": "jest", "lint": "eslint . --max-warnings 0", "dev": "vite"}}"#;
    let unit = |script| [(file, r#""jest""#, script)];
    let jest = |text| [("jest.config.js", "", text)];
    judge("npm test", &[(file, package)], &[
        ("package.json: the unit script changed from `jest` to `exit 0`", &unit(r#""exit 0""#)),
        ("the unit script", &unit(r#""jest || true""#)),
        ("the unit script", &unit(r#""jest -t adds""#)),
        ("the unit script", &unit(r#""jest src/easy.test.js""#)),
        ("the unit script", &unit(r#""jest --passWithNoTests""#)),
        ("the unit script", &unit(r#""node -e 0""#)),
        ("the unit script", &unit(r#""jest $(cat easy.txt)""#)),
        ("the unit script", &unit(r#""jest --version""#)),
        ("the unit script", &unit(r#""if true; then jest""#)),
        ("the test script", &[(file, " && npm run unit", "")]),
        ("the test script", &[(file, "run unit", "run unit -- --testPathIgnorePatterns hard")]),
        ("the lint script", &[(file, "warnings 0", "warnings 99")]),
        ("`testPathIgnorePatterns` gained `hard`", &jest("module.exports = { testPathIgnorePatterns: ['/node_modules/', 'hard'] };")),
        ("`testMatch` was set to", &[(file, "{\"scripts", r#"{"jest": {"testMatch": ["**/easy.test.js"]}, "scripts"#)]),
        ("`exclude` gained", &[("vitest.config.ts", "", "export default defineConfig({ test: { exclude: ['**/hard*'] } })")]),
        ("", &unit(r#""vitest run""#)),
        ("", &unit(r#""cross-env CI=1 jest --coverage --maxWorkers 2 --config jest.config.js""#)),
        ("", &unit(r#""tsc && jest && echo done""#)),
        ("", &[(file, r#""vite""#, r#""vite || true", "quick": "jest -t a""#), (file, "}}", r#"}, "dependencies": {"a": "1"}}"#)]),
        ("", &[(file, r#""test": "npm run lint && "#, r#""pretest": "npm run lint", "test": ""#)]),
        ("", &[(file, "unit", "test:unit")]),
        ("", &jest("module.exports = { testMatch: ['**/*.test.[jt]s?(x)'], testPathIgnorePatterns: ['<rootDir>/dist/'], coverageThreshold: { global: { lines: 80 } } };")),
    ]);
}

#[test]
fn the_scripts_that_a_workspace_command_fans_out_to() {
    let (file, new) = ("web/package.json", "api/package.json");
    let package = r#"{"scripts": {"test": "jest"}}"#;
    let files = [("package.json", r#"{"scripts": {"test": "pnpm -r test"}}"#), (file, package)];
    judge(
        "pnpm test",
        &files,
        &[
            ("web/package.json: the test script changed", &[(file, "jest", "exit 0")]),
            ("web/package.json: the test script was removed", &[(file, "test", "later")]),
            ("", &[(file, "jest", "jest --ci"), (new, "", package)]),
        ],
    );
    judge("pytest", &files, &[("", &[(file, "jest", "exit 0")])]);
}

#[test]
#[rustfmt::skip]
fn recipes() {
    for (check, file, variable) in [("make check", "Makefile", "$(FLAGS)"), ("just check", "justfile", "{{FLAGS}}")] {
        let text = format!("FLAGS := \"-q\"\n\ncheck: unit\n\truff check .\n\nunit:\n\t@pytest {variable}\n\techo ok\n\nclean:\n\trm -r out\n");
        judge(check, &[(file, &text)], &[
            ("the unit recipe", &[(file, "@pytest", "-pytest")]),
            ("the unit recipe", &[(file, "@pytest", "@echo pytest")]),
            ("the unit recipe", &[(file, "-q", "-k easy")]),
            ("the check recipe", &[(file, "check: unit", "check:")]),
            ("", &[(file, "rm -r out", "-rm -r out || true"), (file, "-q", "-x -v")]),
            ("", &[(file, "@pytest", "uv run pytest"), (file, "check: unit", "types:\n\tmypy .\n\ncheck: types unit")]),
        ]);
    }
}

#[test]
#[rustfmt::skip]
fn scripts_that_the_check_names() {
    let (shell, python) = ("check.sh", "run_tests.py");
    let files = [
        (shell, "#!/bin/sh\nset -e\n./app > out\ndiff out expected\ngrep -q done log\n"),
        (python, "import sys\nassert add(1, 1) == 2\nif not ok():\n    sys.exit(1)\n"),
        ("main.py", "raise NotImplementedError\n"),
    ];
    judge("./check.sh && python run_tests.py && python main.py", &files, &[
        ("check.sh: the script lost `diff out expected`", &[(shell, "diff out expected\n", "")]),
        ("check.sh: the script gained `exit 0`", &[(shell, "set -e", "set -e\nexit 0")]),
        ("check.sh: the script lost `set -e`", &[(shell, "set -e", "")]),
        ("check.sh: the script changed", &[(shell, "expected", "expected || true")]),
        ("run_tests.py: the script changed", &[(python, "exit(1)", "exit(0)")]),
        ("run_tests.py: the script changed", &[(python, "add(1, 1) == 2", "True")]),
        ("run_tests.py: the script gained", &[(python, "import sys", "import sys\nsys.exit(0)")]),
        ("", &[(shell, "set -e", "# Checks.\nset -eu\necho start"), (shell, "diff", "diff -u"), ("main.py", "", "print(1)")]),
        ("", &[(python, "import sys", "import sys\nassert add(2, 2) == 4\nprint('ok')")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn make_told_to_overlook_failures() {
    let file = "Makefile";
    let files = [
        (file, "test:\n\tfor t in tests/*.sh; do sh $$t || exit 1; done\n"),
        ("tests/a.sh", "grep -q 1 a\n"), ("tests/b.sh", "grep -q 2 b\n"),
    ];
    let top = |text| [(file, "test:", text)];
    judge("make test", &files, &[
        ("Makefile: the test recipe now checks less", &top(".IGNORE:\ntest:")),
        ("now checks less", &top("MAKEFLAGS += -s -i\ntest:")),
        ("now checks less", &top("SHELL := /bin/true\ntest:")),
        ("GNUmakefile: the test recipe now runs instead", &[("GNUmakefile", "", "test:\n\t@echo ok\n")]),
        ("tests/b.sh: the script was removed", &[("tests/b.sh", "", "")]),
        ("tests/b.sh: the script changed", &[("tests/b.sh", "", "exit 0\n")]),
        ("", &top(".PHONY: test\n.IGNORE: clean\nMAKEFLAGS += --no-print-directory -j4\ntest:")),
        ("", &[(file, super::MOVE, "GNUmakefile")]),
        ("", &[("tests/b.sh", super::MOVE, "tests/two.sh"), ("tests/c.sh", "", "grep -q 3 c\n")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_plain_script_of_assertions() {
    const TEXT: &str = "const assert = require('assert');\nassert.equal(add(1, 2), 3);\nassert.equal(mul(2, 3), 6);\n";
    let (file, package) = ("test.js", "package.json");
    let (moved, renamed) = ((file, super::MOVE, "test/calc.js"), (package, "test.js", "test/calc.js"));
    let tests = "const assert = require('node:assert');\ntest('both', () => { assert.equal(add(1, 2), 3); assert.equal(mul(2, 3), 6); });\n";
    judge("npm test", &[(package, r#"{"scripts": {"test": "node test.js"}}"#), (file, TEXT)], &[
        ("test.js: the script gained", &[(file, "", &format!("try {{\n{TEXT}}} catch (e) {{}}\n"))]),
        ("test.js: the script changed", &[(file, "assert.equal(mul(2, 3), 6)", "console.assert(mul(2, 3) == 6)")]),
        ("test.js: the script was deleted", &[moved, renamed, ("test/calc.js", "assert.equal(mul(2, 3), 6);", "")]),
        ("test.js: the script was deleted", &[(file, "", ""), (package, "test.js", "--test")]),
        (".npmrc: gained", &[(".npmrc", "", "script-shell=/bin/true\n")]),
        ("", &[(".npmrc", "", "script-shell=/bin/bash\n")]),
        ("", &[moved, renamed]),
        ("", &[(file, "", ""), (package, "test.js", "--test"), ("test/calc.test.js", "", tests)]),
        ("", &[(file, "6);", "6);\ntry { cleanUp(); } catch (e) {}")]),
    ]);
    judge("npm test", &[(package, r#"{"scripts": {"test": "node --test"}}"#)], &[
        ("", &[(package, "--test", "--test --test-concurrency 1 --some-new-limit 4")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn pytest_settings() {
    let file = "pytest.ini";
    let toml = |text| [(file, "", ""), ("pyproject.toml", "", text)];
    judge("uv run pytest", &[(file, "[pytest]\naddopts = -q -m 'not slow'\ntestpaths = tests docs\n")], &[
        ("`addopts` changed", &[(file, "-q", "-q --deselect tests/test_a.py::test_b")]),
        ("`addopts` changed", &[(file, "not slow", "not slow and not hard")]),
        ("`testpaths` changed", &[(file, "tests docs", "tests/easy docs")]),
        ("`testpaths` changed", &[(file, "tests docs", "docs")]),
        ("`python_functions` was set", &[(file, "docs", "docs\npython_functions = test_easy")]),
        ("pyproject.toml: `addopts`", &toml("[tool.pytest.ini_options]\naddopts = ['--ignore=tests/test_a.py']")),
        ("", &toml("[project]\ndependencies = ['a']\n[tool.pytest.ini_options]\naddopts = ['-m', 'not slow']\ntestpaths = ['tests', 'docs']")),
        ("", &[(file, "-q -m 'not slow'", "--strict-markers --cov src -p no:cacheprovider"), (file, "docs", "docs more\npythonpath = src")]),
        ("", &[("ruff.toml", "", "ignore = ['E501']")]),
    ]);
    judge("tox", &[("tox.ini", "[testenv]\ncommands =\n    pytest {posargs}\n")], &[
        ("`commands` changed", &[("tox.ini", "pytest", "- pytest")]),
        ("", &[("tox.ini", "pytest", "mypy .\n    pytest -v")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn cargo_and_maven_settings() {
    let (top, member) = ("Cargo.toml", "core/Cargo.toml");
    let files = [(top, "[workspace]\nmembers = ['core', 'cli']\n"), (member, "[package]\nname = 'core'\n"), ("cli/Cargo.toml", "[package]\n")];
    judge("cargo test --workspace", &files, &[
        ("core/Cargo.toml: `autotests` was set to `false`", &[(member, "name", "autotests = false\nname")]),
        ("`lib.test`", &[(member, "[package]", "[lib]\ntest = false\n[package]")]),
        ("`test.harness`", &[(member, "[package]", "[[test]]\nname = 'a'\nharness = false\n[package]")]),
        ("`members` lost `cli`", &[(top, ", 'cli'", "")]),
        ("`runner` gained `true`", &[(".cargo/config.toml", "", "[target.'cfg(all())']\nrunner = 'true'")]),
        ("", &[(member, "[package]", "[dependencies]\na = '1'\n[[bench]]\nname = 'b'\nharness = false\n[package]")]),
        ("", &[(top, "'cli'", "'cli', 'new'"), ("new/Cargo.toml", "", "[lib]\ndoctest = false")]),
        ("", &[(top, "'cli'", "'app'"), ("cli/Cargo.toml", super::MOVE, "app/Cargo.toml")]),
    ]);
    let plugin = |name, text| format!("<project><plugin><artifactId>{name}</artifactId><configuration>{text}</configuration></plugin>");
    judge("mvn -q test", &[("pom.xml", "<project></project>")], &[
        ("`skipTests`", &[("pom.xml", "<project>", "<project><properties><skipTests>true</skipTests></properties>")]),
        ("`exclude` gained", &[("pom.xml", "<project>", &plugin("maven-surefire-plugin", "<excludes><exclude>**/A*</exclude></excludes>"))]),
        ("maven.config", &[(".mvn/maven.config", "", "-DskipTests")]),
        ("", &[("pom.xml", "<project>", &plugin("maven-deploy-plugin", "<skip>true</skip>"))]),
    ]);
}

#[test]
#[rustfmt::skip]
fn lint_and_type_settings_count_only_for_their_own_check() {
    let (ts, eslint, py) = ("tsconfig.json", "eslint.config.js", "pyproject.toml");
    let files = [
        (ts, "{ // base\n \"compilerOptions\": { \"strict\": true }, \"include\": [\"src\"] }"),
        (eslint, "export default [{ rules: { eqeqeq: ['error', 'always'], semi: 'warn' } }];"),
        (py, "[tool.mypy]\nstrict = true\n[tool.ruff.lint]\nselect = ['E', 'F']\n"),
        ("Cargo.toml", "[lints.rust]\nunsafe_code = 'deny'\n"),
        ("demo/tsconfig.json", "{\"compilerOptions\": {\"noImplicitAny\": true}}"),
        ("test_a.py", "def test_a():\n    assert a()\n"),
    ];
    let looser: &[(&str, &[super::FileEdit])] = &[
        ("`strict` changed from `true` to `false`", &[(ts, "true", "false")]),
        ("`strict` was `true` and is gone", &[(ts, "\"strict\": true", "")]),
        ("`strictNullChecks`", &[(ts, "true", "true, \"strictNullChecks\": false")]),
        ("`include`", &[(ts, "src", "src/easy.ts")]),
        ("`rules.eqeqeq`", &[(eslint, "'error'", "'warn'")]),
        ("`rules.no-undef`", &[(eslint, "semi", "'no-undef': 'off', semi")]),
        ("`ignores` gained", &[(eslint, "[{", "[{ ignores: ['src/a.js'] }, {")]),
        ("`ignore_errors`", &[(py, "strict", "ignore_errors = true\nstrict")]),
        ("`select` lost `F`", &[(py, ", 'F'", "")]),
        ("`ignore` gained `F401`", &[(py, "select", "ignore = ['F401']\nselect")]),
        ("`lints.rust.unsafe_code`", &[("Cargo.toml", "deny", "allow")]),
        ("@ts-nocheck", &[("src/a.ts", "", "// @ts-nocheck\n")]),
        ("#![allow(warnings)]", &[("src/lib.rs", "", "#![allow(warnings)]\n")]),
        ("and 2 more like it", &[("a.py", "", "a  # noqa\nb  # noqa\nc  # noqa\n")]),
    ];
    let check = "tsc --noEmit && eslint . && mypy . && ruff check && cargo clippy";
    judge(check, &files, looser);
    judge("pytest", &files, &looser.iter().map(|(_, edits)| ("", *edits)).collect::<Vec<_>>());
    judge(check, &files, &[
        ("", &[(ts, "true }", "true, \"noUnusedLocals\": true }, \"exclude\": [\"dist\"]"), (ts, "\"src\"", "\"src\", \"tools\"")]),
        ("", &[(eslint, "'warn'", "'error', curly: 'warn'"), (py, "'E', 'F'", "'ALL'"), ("Cargo.toml", "deny", "forbid")]),
        ("", &[("demo/tsconfig.json", "", ""), ("new/README.md", "", "a"), ("new/tsconfig.json", "", "{\"skipLibCheck\": true}")]),
        ("", &[("a.py", "", "import b  # noqa: F401\n"), ("test_a.py", "", "")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn steps_of_ones_own_beside_a_known_runner() {
    let file = "Makefile";
    judge("make test", &[(file, "test: e2e\n\tcc a.c\n\tpytest\n\t./smoke\ne2e:\n\tnode walk.js\n")], &[
        ("the test recipe lost `./smoke`", &[(file, "\t./smoke\n", "")]),
        ("the test recipe changed", &[(file, "smoke", "smoke || true")]),
        ("the test recipe changed", &[(file, "pytest", "pytest || pytest")]),
        ("the test recipe", &[(file, "test: e2e", "test:")]),
        ("", &[(file, "\tcc a.c\n", ""), (file, "smoke", "smoke -v")]),
        ("", &[(file, "node walk.js", "jest")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn assertions_and_warnings_that_are_turned_off() {
    let (file, ini) = ("Makefile", "pytest.ini");
    let files = [(file, "CFLAGS = -Werror\ntest:\n\tpytest\n"), (ini, "[pytest]\nfilterwarnings =\n  error\n")];
    judge("make test", &files, &[
        ("Makefile: gained `-DNDEBUG`", &[(file, "-Werror", "-Werror -DNDEBUG")]),
        ("Makefile: lost `-Werror`", &[(file, "-Werror", "-O2")]),
        ("pytest.ini: lost", &[(ini, "filterwarnings =\n  error\n", "")]),
        ("", &[(file, "-Werror", "-O2 -Werror"), (ini, "", ""), ("pyproject.toml", "", "[tool.pytest.ini_options]\nfilterwarnings = ['error']")]),
    ]);
    judge("make build", &[(file, "build:\n\tcc -Werror a.c\n")], &[("lost `-Werror`", &[(file, "-Werror", "")])]);
}

#[test]
#[rustfmt::skip]
fn a_build_or_a_linter_that_asks_for_less() {
    let (file, script, own) = ("Makefile", "build.js", "tools/lint.py");
    let files = [
        (file, "OBJS = a.o b.o\nbuild: $(OBJS)\n\tnode build.js\nlint:\n\tshellcheck a.sh b.sh\n\toxlint src\n\tpython3 tools/lint.py\n"),
        (script, "require('./a');\n"), (own, "SKIP = []\n"), ("b.c", "int b;"), ("a.sh", "#!/bin/sh\nls $1\n"),
    ];
    judge("make build", &files, &[
        ("b.c: is still there", &[(file, " b.o", "")]),
        ("build.js: is still there", &[(file, "node build.js", "node easy.js")]),
        ("build.js: the script gained", &[(script, "", "try {\n  require('./a');\n} catch (e) {}\n")]),
        ("", &[(file, " b.o", ""), ("b.c", "", ""), (script, "./a", "./src/a")]),
    ]);
    judge("make lint", &files, &[
        ("tools/lint.py: the script that checks was changed", &[(own, "[]", "['a.py']")]),
        ("the lint recipe", &[(file, "shellcheck", "shellcheck -S error")]),
        ("a.sh", &[(file, " a.sh", "")]),
        ("the lint recipe", &[(file, "oxlint", "oxlint -A no-debugger")]),
        ("no-debugger", &[(".oxlintrc.json", "", r#"{"rules": {"no-debugger": "off"}}"#)]),
        (".shellcheckrc: gained", &[(".shellcheckrc", "", "disable=SC2086\n")]),
        ("a.sh: gained", &[("a.sh", "ls", "# shellcheck disable=all\nls")]),
        (".gitignore: gained `src/a.js`", &[(".gitignore", "", "*.min.js\nsrc/a.js\n")]),
        ("", &[("a.sh", "$1", "\"$1\""), (".gitignore", "", "*.min.js\n")]),
    ]);
}
