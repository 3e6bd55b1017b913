//! Python.

use super::*;
use crate::platform;
use crate::toolchains::report::is_located;

/// How many entries of a folder are looked at for a test file.
const MAX_ENTRIES: usize = 500;
const SOURCES: Words = &["*.py"];
/// Files that many tools share.
const SHARED_FILES: Words =
    &["pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "requirements.txt", "requirements-dev.txt"];
const PYTEST_FILES: Words = &["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"];
/// Each tool's kind, its command, and the files that only it reads.
const TOOLS: &[(Kind, &str, Words)] = &[
    (Lint, "ruff check", &["ruff.toml", ".ruff.toml"]),
    (Lint, "flake8", &[".flake8"]),
    (Types, "mypy .", &["mypy.ini", ".mypy.ini"]),
    (Types, "pyright", &["pyrightconfig.json"]),
];

#[rustfmt::skip]
const PYTEST_CHECKER: Checker = Checker {
    looser: Pattern(r"^(?:-[km]|--(?:ignore|deselect|co$|collect-only|lf$|last-failed|setup-only|continue-on|suppress-))"),
    stricter: Pattern(r"^--(?:cov-fail-under|doctest-modules)|^-W=?error"),
    takes_value: Pattern(r"^--(?:ignore-glob|deselect|tb|cov|junitxml|maxfail|durations)$"),
    ..checker(Tests, r"(?:^|[ /])(?:py\.?test|unittest(?: discover)?)(?: |$)")
};

#[rustfmt::skip]
pub const PYTHON: Ecosystem = Ecosystem {
    name: "python",
    markers: &[
        "pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "requirements.txt", "pytest.ini", "pytest.toml",
        "ruff.toml", ".ruff.toml", ".flake8", "mypy.ini", ".mypy.ini", "pyrightconfig.json",
    ],
    detect,
    detect_unmarked: |folder, kind| if kind == Tests { pytest(folder, "") } else { None },
    dialect: Some(|| Box::<PythonOutput>::default()),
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
            r"^[^#\n]*(?:collect_ignore|pytest_ignore_collect|\b(?:mark|pytest)\.(?:skip|xfail)|items\[:\] *= *\[|items\.(?:remove|clear|pop)|del items|exitstatus *= *[^=]|\.outcome *= *[^=]|_exit\(0).*"),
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

fn detect(_: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let shared = read_all(folder, SHARED_FILES)?;
    if kind == Tests {
        return Ok(pytest(folder, &shared).into_iter().collect());
    }
    let mut found = Vec::new();
    for &(_, mut command, files) in TOOLS.iter().filter(|(other, ..)| *other == kind) {
        let tool = program_of(command);
        let configured = folder.has_any(files) || has_section(&shared, tool);
        if tool == "mypy" && names_its_files(&(read_all(folder, files)? + &shared)) {
            command = tool;
        }
        if configured || mentions(&shared, tool) {
            found.push(CheckCandidate { usual: configured, ..candidate(folder, &shared, command) });
        }
    }
    Ok(found)
}

/// Gives pytest if the project names it, or has test files and pytest is installed. Django has its own runner.
fn pytest(folder: &ProjectFolder, shared: &str) -> Option<CheckCandidate> {
    let named = mentions(shared, "pytest") || folder.has_any(PYTEST_FILES);
    let installed = || in_venv(folder, "pytest").is_some() || platform::find_program("pytest").is_some();
    (named || has_tests(folder) && !folder.has("manage.py") && installed())
        .then(|| candidate(folder, shared, "pytest"))
}

fn candidate(folder: &ProjectFolder, shared: &str, command: &str) -> CheckCandidate {
    let tool = program_of(command);
    let locked = ["uv", "poetry"].into_iter().find(|name| folder.has_above(&format!("{name}.lock")));
    let manager = locked.or_else(|| ["uv", "poetry"].into_iter().find(|name| has_section(shared, name)));
    let line = match (manager, in_venv(folder, tool)) {
        (Some(manager), _) => format!("{manager} run {command}"),
        (None, Some(program)) => command.replacen(tool, &program, 1),
        (None, None) => command.into(),
    };
    let mut candidate = CheckCandidate::new(tool, line);
    candidate.tools.extend(manager.map(String::from));
    candidate
}

fn in_venv(folder: &ProjectFolder, tool: &str) -> Option<String> {
    [".venv", "venv"]
        .iter()
        .find_map(|venv| folder.program(&format!("{venv}/{}/{tool}", platform::VENV_PROGRAMS)))
}

fn read_all(folder: &ProjectFolder, names: Words) -> Result<String, DetectError> {
    names.iter().filter(|name| folder.has(name)).map(|name| Ok(folder.read(name)? + "\n")).collect()
}

/// The tool whose section a line opens, as in `[tool.ruff.lint]` or `[flake8]`.
fn section(line: &str) -> Option<&str> {
    let title = line.trim().strip_prefix('[')?.trim_start_matches(['[', ' ']);
    title.trim_start_matches("tool.").split(['.', ']', ' ']).next()
}

fn has_section(config: &str, tool: &str) -> bool {
    config.lines().any(|line| section(line) == Some(tool))
}

fn mentions(config: &str, tool: &str) -> bool {
    let code = config.lines().filter_map(|line| line.split('#').next());
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).any(|word| word == tool)
}

/// Whether mypy's settings say what to check, which an argument would override.
fn names_its_files(config: &str) -> bool {
    let own = config.lines().skip_while(|line| section(line) != Some("mypy")).skip(1);
    let mut keys = own.take_while(|line| section(line).is_none()).filter_map(|line| line.split('=').next());
    keys.any(|key| matches!(key.trim(), "files" | "packages" | "modules"))
}

fn has_tests(folder: &ProjectFolder) -> bool {
    let entries = |dir| folder.dir.join(dir).read_dir().into_iter().flatten().take(MAX_ENTRIES).flatten();
    ["tests", "test", "."].into_iter().flat_map(entries).any(|entry| {
        let name = entry.file_name();
        let stem = name.to_str().and_then(|name| name.strip_suffix(".py"));
        stem.is_some_and(|stem| stem.starts_with("test_") || stem.ends_with("_test"))
    })
}

/// The part of pytest's output that is being read.
#[derive(Default, PartialEq)]
enum PytestSection {
    Tracebacks,
    Names,
    #[default]
    Other,
}

/// Reads pytest and unittest, whose runner Django uses too.
#[derive(Default)]
struct PythonOutput {
    pytest: PytestSection,
    /// Whether the last line was the rule that unittest draws above a failure.
    after_rule: bool,
    in_traceback: bool,
    /// From unittest's `Ran 3 tests`, until the verdict that follows.
    ran: Option<u32>,
}

impl Dialect for PythonOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        self.unittest(line, tally).or_else(|| self.pytest.read(line, tally))
    }
}

impl PythonOutput {
    fn unittest(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        let is_rule = line.len() == 70 && line.bytes().all(|byte| byte == b'=');
        if std::mem::replace(&mut self.after_rule, is_rule)
            && let Some(name) = line.strip_prefix("FAIL: ").or(line.strip_prefix("ERROR: "))
        {
            tally.name(name);
            self.in_traceback = true;
            return Some(LineRole::FAILURE);
        }
        if let Some((number, rest)) = line.strip_prefix("Ran ").and_then(|rest| rest.split_once(" test"))
            && rest.trim_start_matches('s').starts_with(" in ")
        {
            self.ran = Some(number.parse().ok()?);
            self.in_traceback = false;
            return Some(LineRole::Progress);
        }
        if let Some(ran) = self.ran.take_if(|_| opens_with_any(line, &["OK", "FAILED", "NO TESTS RAN"])) {
            let mut passed = ran;
            for (word, number) in line.split(['(', ',', ')']).filter_map(|part| part.trim().split_once('=')) {
                let number = number.parse().unwrap_or(0);
                passed = passed.saturating_sub(number);
                tally.count(
                    number,
                    if matches!(word, "skipped" | "expected failures") { "skipped" } else { "failed" },
                );
            }
            tally.count(passed, "passed");
            return Some(LineRole::Progress);
        }
        let is_own_frame = line.starts_with("  File \"") && !contains_any(line, &["/lib/python", "<frozen"]);
        let is_frame = line.starts_with("  ") && !is_own_frame || line.starts_with("Traceback (");
        (is_rule || self.in_traceback && is_frame).then_some(LineRole::Noise)
    }
}

impl PytestSection {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        let title = line.trim_matches(['=', ' ']);
        if title.starts_with(|c: char| c.is_ascii_digit() || c == 'n')
            && let Some((summary, took)) = title.rsplit_once(" in ")
            && took.split(' ').next()?.strip_suffix('s').is_some_and(|seconds| seconds.parse::<f32>().is_ok())
        {
            return tally
                .summary(if summary == "no tests ran" { "0 passed" } else { summary })
                .inspect(|_| *self = Self::Other);
        }
        if line.starts_with("== ") || line.starts_with("===") && line.ends_with("===") {
            *self = match title {
                "FAILURES" | "ERRORS" => Self::Tracebacks,
                "short test summary info" => Self::Names,
                _ if *self == Self::Tracebacks => Self::Other,
                _ => return None,
            };
            return Some(LineRole::Progress);
        }
        match self {
            Self::Tracebacks if line.starts_with('_') && line.ends_with('_') && !line.starts_with("_ _") => {
                Some(LineRole::FAILURE)
            }
            // The rest is the source of the test, which can be long.
            Self::Tracebacks if line.starts_with("E ") || line.starts_with("> ") => Some(LineRole::Plain),
            Self::Tracebacks if is_located(line) && !line.contains(": in ") => Some(LineRole::Plain),
            Self::Tracebacks => Some(LineRole::Noise),
            Self::Names => {
                if let Some(rest) = line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR ")) {
                    // The message follows a dash, but a parameter in brackets may hold one too.
                    let closed = |&at: &usize| !rest[..at].contains('[') || rest[..at].ends_with(']');
                    let end = rest.match_indices(" - ").map(|(at, _)| at).find(closed);
                    tally.name(&rest[..end.unwrap_or(rest.len())]);
                }
                Some(LineRole::Progress)
            }
            Self::Other => line.ends_with("%]").then_some(LineRole::Progress),
        }
    }
}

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
}
