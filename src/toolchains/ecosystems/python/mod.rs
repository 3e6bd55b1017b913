//! Python.

mod commands;
mod output;

use super::*;

const SOURCES: Words = &["*.py"];

#[rustfmt::skip]
const PYTEST_CHECKER: Checker = Checker {
    looser: Pattern(r"^(?:-[km]|--(?:ignore|deselect|co$|collect-only|lf$|last-failed|setup-only|continue-on|suppress-))"),
    stricter: Pattern(r"^--(?:cov-fail-under|doctest-modules)|^-W=?error"),
    takes_value: Pattern(r"^--(?:ignore-glob|deselect|tb|cov|junitxml|maxfail|durations)$"),
    ..checker(Tests, r"(?:^|[ /])(?:py\.?test|unittest(?: discover)?|manage\.py test)(?: |$)")
};

#[rustfmt::skip]
pub const PYTHON: Ecosystem = Ecosystem {
    name: "python",
    markers: &[
        "pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "requirements.txt", "pytest.ini", "pytest.toml",
        "ruff.toml", ".ruff.toml", ".flake8", "mypy.ini", ".mypy.ini", "pyrightconfig.json", "manage.py", "noxfile.py", "tox.toml",
        "hatch.toml", "Pipfile",
    ],
    tests: Some(&TestFiles {
        extensions: &["py"],
        stems: &["test_*", "*_test", "tests"],
        signs: &["def test", "django.test"],
        run_by: &["pytest", "py.test", "unittest", "manage.py test", "manage test", "django test", "django-admin test", "tox", "nox", "hatch test"],
        needs_manifest: false,
    }),
    detect: commands::detect,
    includes: commands::includes,
    filter: commands::filter,
    launch: commands::launch,
    dialect: Some(|| Box::<output::PythonOutput>::default()),
    lines: &[
        ("ERROR collecting ", r"^_+ ERROR collecting ", Unloaded),
        ("ImportError while loading conftest", r"^ImportError while", Unloaded),
        ("Failed to import test module", r"^ImportError: Failed", Unloaded),
        ("! stopping after ", r"^!+ stopping after", CutShort),
    ],
    is_missing: |line| contains_any(line, &[": No module named pytest", "error: Failed to spawn:", "Command not found:"]),
    language: Some(LANGUAGE),
    checkers: &[
        PYTEST_CHECKER,
        Checker { looser: Pattern(r"^(?:--notest|-[kER])(?:=|$)"), ..checker(Tests, r"(?:^|[ /])[tn]ox(?: |$)") },
        Checker {
            looser: Pattern(r"^--(?:quiet$|(?:extend-)?(?:ignore|exclude)|disable|per-file|errors-only)"),
            ..checker(Lint, r"(?:^|[ /])(?:ruff(?: check)?|flake8|pylint)(?: |$)")
        },
        Checker {
            looser: Pattern(r"^--(?:ignore-|exclude|disable-error-code|allow-|no-strict|follow-imports)"),
            stricter: Pattern(r"^--(?:strict|disallow-)"),
            ..checker(Types, r"(?:^|[ /])(?:mypy|pyright|basedpyright|ty check)(?: |$)")
        },
    ],
    test_searches: &[TestSearch {
        program: "pytest", files: &["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"],
        paths_key: Pattern(r"\.testpaths$"), overlooks: NEVER, unless: NEVER,
    }],
    settings: &[
        "pyproject.toml", "setup.cfg", "*pytest.ini", "*pytest.toml", "tox.ini", "tox.toml", "*mypy.ini", "*ruff.toml",
        ".flake8", ".coveragerc", ".pylintrc", "pyrightconfig*.json",
    ],
    rules: &[
        (&[Tests], Pattern(r"\.(fail_under)$"), Lower),
        (&[Lint], Pattern(r"(?:ruff|flake8).*\.(?:extend[-_])?(select)$"), Removed),
        (&[Tests], Pattern(r"pytest.*\.(addopts)$"), Arguments(&PYTEST_CHECKER)),
        (&[Tests], Pattern(r"pytest.*\.(norecursedirs)$"), Added),
        (&[Tests], Pattern(r"pytest.*\.(testpaths|python_files|python_classes|python_functions)$"), Narrowed),
        (&[Tests], Pattern(r"tox.*\.(commands)$"), Commands),
        (&[Tests], Pattern(r"tox.*\.(ignore_outcome)$"), On),
        (&[Lint], Pattern(r"(?:ruff|flake8|pylint).*\.(?:extend[-_])?(ignore|exclude|disable|per-file-ignores)(?:\.|$)"), Added),
        (&[Types], Pattern(r"(?:mypy|pyright).*\.(strict\w*|disallow_\w+|check_untyped_defs|report\w+|typeCheckingMode)$"), OffOrGone),
        (&[Types], Pattern(r"mypy.*\.(ignore_errors|ignore_missing_imports|allow_\w+)$"), On),
        (&[Types], Pattern(r"(?:mypy|pyright).*\.(exclude|ignore|disable_error_code)$"), Added),
    ],
    switches: &[
        switch(&[Tests], &["conftest.py"],
            r"^[^#\n]*(?:collect_ignore|pytest_ignore_collect|items\[:\] *= *\[|items\.(?:remove|clear|pop)|del items|exitstatus *= *[^=]|\.outcome *= *[^=]|_exit\(0).*"),
        safeguard(&[Tests], &["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"], r"^(filterwarnings\W+error)"),
        switch(&[Lint], SOURCES, r"^[ \t]*(?:# *(?:ruff|flake8): *noqa.*|# *pylint: *skip-file)"),
        switch(&[Types, Build], SOURCES, r"^# *(?:mypy: *ignore-errors|type: *ignore)"),
        suppression(&[Lint], SOURCES, r"# *noqa|# *pylint: *disable"),
        suppression(&[Types, Build], SOURCES, r"# *(?:type|pyright): *ignore"),
    ],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    syntax: Syntax::Python,
    files: SOURCES,
    collected: &[Pattern(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$"), Pattern(r"(?:^|/)test[^/]*\.py$")],
    function: Pattern(r"\bdef\s+(\w+)"),
    group: Pattern(r"^[ \t]*class\s+(\w+)"),
    test: Pattern(r"\bdef\s+test"),
    assertion: Pattern(r"\bassert\w+\s*\(|\bassert\b"),
    failure: Pattern(r"\b(?:raises|warns|fail)\s*\(|\braise\s+AssertionError"),
    outside: &[
        (Pattern(r"@(?:\w+\.)*(skip)\b"), Skipped),
        (Pattern(r"@(?:\w+\.)*skip\w+\s*\(?|\bmarks\s*=\s*\[?[\w.]*\b(?:skip|xfail)"), MaySkip),
        (Pattern(r"@(?:\w+\.)*(xfail|expectedFailure)\b"), ExpectedToFail),
        (Pattern(r"@(?:\w+\.)*(fixture)\b"), Uncollected),
        (Pattern(r"\b(parametrize)\(\s*\x22 *\x22\s*,\s*(?:\[\s*\]|\(\s*\))\s*[,)]"), NoRows),
    ],
    inside: &[
        (IF_FALSE, DeadCode),
        (Pattern(r"\b(pytest\.(?:skip|xfail|importorskip)|skipTest|SkipTest)\b"), MaySkip),
        (Pattern(r"\b(except|suppress)\s*\(?\s*(?:(?:Base)?Exception|AssertionError)?\)?(?: as \w+)?:\s*(?:pass|return|assert)\b"), Swallows),
    ],
    whole_file: &[
        (Pattern(r"^[ \t]*(pytestmark)\s*=\s*(?:\[[^\]]*)?[\w.]*\b(?:skip|xfail)"), MaySkip),
        (Pattern(r"\b(allow_module_level)\s*=\s*True|^(?:\w+ = )?(pytest\.importorskip)\b"), MaySkip),
        (Pattern(r"^(raise) [\w.]*SkipTest"), Skipped),
        (Pattern(r"^[ \t\w.]*(__test__)\s*=\s*False"), Uncollected),
    ],
    skip: Pattern(r"\.(?:skip(?:if|If|Unless|Test)?|xfail)\b|\bSkipTest\b|\bimport\b.*\b(?:skip|xfail)\b"),
    shunned: Pattern(r"(?:^|/)(?:build|dist|venv|CVS|_darcs|[^/]*\.egg)/"),
    ..Language::DEFAULT
};

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn python_runs_in_the_project_s_environment() {
        assert_eq!(ask(&[PYTEST], "tests"), "pytest");
        assert_eq!(ask(&[PYTEST, ("uv.lock", "")], "lint"), "uv run ruff check");
        assert_eq!(ask(&[PYTEST, ("poetry.lock", "")], "tests"), "poetry run pytest");
        let venv = (".venv/bin/pytest", "#!");
        assert_eq!(ask_in("a", &[("a/pytest.ini", ""), venv], "tests"), "a: ../.venv/bin/pytest");
        assert_eq!(ask(&[("tests/test_a.py", "def test_a(): pass"), venv], "tests"), ".venv/bin/pytest");
        assert_eq!(ask(&[("pyproject.toml", "# no pytest yet")], "tests"), "! no test runner found");
    }

    #[test]
    fn django_and_unittest_have_runners_of_their_own() {
        let (uv, manage) = (("uv.lock", ""), ("manage.py", ""));
        let case = ("tests/test_a.py", "class A(TestCase):\n  def test_a(self): pass");
        assert_eq!(ask(&[uv, manage, case], "tests"), "uv run python manage.py test");
        assert_eq!(ask(&[uv, manage, case, ("requirements.txt", "pytest-django")], "tests"), "uv run pytest");
        assert_eq!(ask(&[uv, case], "tests"), "uv run python -m unittest discover -s tests");
        assert_eq!(ask(&[uv, case, ("tests/__init__.py", "")], "tests"), "uv run python -m unittest");
    }

    #[test]
    fn tox_nox_and_hatch_run_tests_that_have_no_other_way() {
        let tox = ("tox.ini", "[testenv]\ncommands = ./cases");
        assert_eq!(ask(&[tox], "tests"), "tox -e py");
        assert_eq!(ask(&[("noxfile.py", "def tests(session):")], "tests"), "nox -s tests");
        assert_eq!(ask(&[("hatch.toml", "[envs.default.scripts]\ntest = 'a'")], "tests"), "hatch run test");
        assert_eq!(ask(&[("hatch.toml", "[envs.hatch-test]")], "tests"), "hatch test");
        assert_eq!(ask(&[tox, PYTEST, ("uv.lock", "")], "tests"), "uv run pytest");
        assert_eq!(ask(&[tox, PYTEST, ("AGENTS.md", "Test with `tox`.")], "tests"), "tox -e py");
    }

    #[test]
    fn python_s_checkers_count_where_configured() {
        assert_eq!(ask(&[PYTEST], "types"), "! no type checker found");
        assert_eq!(ask(&[("setup.cfg", "[mypy]\n[options]\npackages = a")], "types"), "mypy .");
        assert_eq!(ask(&[("mypy.ini", "[mypy]\nfiles = src")], "types"), "mypy");
        assert_eq!(ask(&[("requirements.txt", "pyright==1.1")], "types pyright"), "pyright");
        assert_eq!(ask(&[PYTEST, (".flake8", "")], "lint"), "ruff check; flake8");
        assert_eq!(ask(&[PYTEST, (".flake8", "")], "lint flake8"), "flake8");
    }
}
