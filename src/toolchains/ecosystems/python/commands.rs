//! Finds the commands of a Python project.

use super::*;
use crate::platform;
use crate::toolchains::detect::{Naming, ProjectNotes};

/// Files that many tools share. So are those that list requirements.
const SHARED_FILES: Words = &["pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "Pipfile"];
const PYTEST_FILES: Words =
    &["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py", "test/conftest.py"];
/// Each tool's kind, its command, and the files that only it reads.
const TOOLS: &[(Kind, &str, Words)] = &[
    (Lint, "ruff check", &["ruff.toml", ".ruff.toml"]),
    (Lint, "flake8", &[".flake8"]),
    (Types, "mypy .", &["mypy.ini", ".mypy.ini"]),
    (Types, "pyright", &["pyrightconfig.json"]),
];
/// Each manager of environments, and its lock file.
const MANAGERS: [(&str, &str); 4] =
    [("uv", "uv.lock"), ("poetry", "poetry.lock"), ("pdm", "pdm.lock"), ("pipenv", "Pipfile")];

pub fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let shared = shared_settings(folder)?;
    if kind == Tests {
        let mut found = test_commands(system, folder, &shared);
        found.iter_mut().skip(1).for_each(|candidate| candidate.usual = false);
        return Ok(found);
    }
    let mut found = Vec::new();
    for &(_, mut command, files) in TOOLS.iter().filter(|(other, ..)| *other == kind) {
        let tool = program_of(command);
        let configured = folder.has_any(files) || has_section(&shared, tool);
        if tool == "mypy" && names_its_files(&(read_all(folder, files)? + &shared)) {
            command = tool;
        }
        if configured || mentions(&shared, tool) {
            found.push(CheckCandidate { usual: configured, ..candidate(folder, tool, command) });
        }
    }
    Ok(found)
}

/// The ways to run the tests, the best first.
fn test_commands(system: &Ecosystem, folder: &ProjectFolder, shared: &str) -> Vec<CheckCandidate> {
    let named = mentions(shared, "pytest") || folder.has_any(PYTEST_FILES);
    let is_django = folder.has("manage.py");
    let tests = if named && !is_django { String::new() } else { folder.sample_of_tests(system) };
    let needs_pytest =
        contains_any(&tests, &["import pytest", "\ndef test"]) || tests.starts_with("def test");
    let is_installed = |tool: &str| in_venv(folder, tool).is_some() || platform::find_program(tool).is_some();
    let with_django = contains_any(shared, &["pytest-django", "pytest_django"])
        || folder.has_any(PYTEST_FILES)
        || has_section(shared, "pytest");
    let pytest = candidate(folder, "pytest", "pytest");
    let mut found = Vec::new();
    if is_django && !with_django && !(named && needs_pytest) {
        found.push(candidate(folder, "django", "python manage.py test"));
    } else if named || needs_pytest {
        found.push(pytest.clone());
    } else if !tests.is_empty() {
        found.push(if is_installed("pytest") && manager(folder).is_none() {
            pytest.clone()
        } else {
            unittest(system, folder)
        });
    }
    // These make an environment of their own, which is slow. They lead where the runner has no other.
    for own in environment_runners(folder) {
        let is_ready = manager(folder).is_some() && named || is_installed("pytest");
        let only_there = !mentions(&shared.replace(&folder.text("tox.ini"), ""), "pytest");
        let notes = ProjectNotes::of(folder);
        let is_preferred =
            notes.naming(&own.tools[0]) == Naming::ForAgents && notes.naming("pytest") != Naming::ForAgents;
        let is_first = found
            .iter()
            .all(|first: &CheckCandidate| ["pytest", "unittest"].contains(&first.tools[0].as_str()));
        let leads = is_preferred
            || is_first && !is_ready && (only_there || is_installed(&own.tools[0]) || own.runs("hatch"));
        found.insert(if leads { 0 } else { found.len() }, own);
    }
    found
}

fn environment_runners(folder: &ProjectFolder) -> Vec<CheckCandidate> {
    let project = folder.text("pyproject.toml");
    let mut found = Vec::new();
    if folder.text("tox.ini").contains("[testenv") || folder.has("tox.toml") || has_section(&project, "tox") {
        // Left alone, tox asks for every version of Python that the project lists.
        found.push(CheckCandidate::new("tox", "tox -e py"));
    }
    let noxfile = folder.text("noxfile.py");
    let session = ["tests", "test", "unit", "pytest"]
        .into_iter()
        .find(|name| noxfile.contains(&format!("def {name}(")));
    found.extend(session.map(|name| CheckCandidate::new("nox", format!("nox -s {name}"))));
    let table = |text: &str| text.parse::<toml::Table>().ok().map(toml::Value::Table);
    let settings = table(&project)
        .and_then(|all| all.get("tool")?.get("hatch").cloned())
        .filter(|own| own.get("envs").is_some());
    if let Some(environments) =
        settings.or_else(|| table(&folder.text("hatch.toml"))).as_ref().and_then(|own| own.get("envs"))
    {
        let has = |environment: &str, script: &str| {
            environments.get(environment)?.get("scripts")?.get(script).map(drop)
        };
        let scripts = [("default", "test"), ("test", "test"), ("test", "run")];
        let line = match scripts.into_iter().find(|(environment, script)| has(environment, script).is_some())
        {
            Some(("default", script)) => Some(format!("hatch run {script}")),
            Some((environment, script)) => Some(format!("hatch run {environment}:{script}")),
            None => environments.get("hatch-test").map(|_| "hatch test".into()),
        };
        found.extend(line.map(|line| CheckCandidate::new("hatch", line)));
    }
    found
}

/// Discovery enters only packages, so a plain folder of tests must be named.
fn unittest(system: &Ecosystem, folder: &ProjectFolder) -> CheckCandidate {
    let first = folder
        .suite(system)
        .and_then(|suite| suite.files.first()?.strip_prefix(&folder.path)?.split_once('/'));
    let plain = first
        .map(|(top, _)| top)
        .filter(|top| !folder.has(&format!("{top}/__init__.py")))
        .and_then(shell::quote);
    let arguments = plain.map(|top| format!(" discover -s {top}")).unwrap_or_default();
    candidate(folder, "unittest", &format!("python -m unittest{arguments}"))
}

fn candidate(folder: &ProjectFolder, tool: &str, command: &str) -> CheckCandidate {
    let program = program_of(command);
    let line =
        launch(folder, program).map_or(command.into(), |launcher| command.replacen(program, &launcher, 1));
    let mut candidate = CheckCandidate::new(tool, line);
    candidate.tools.extend(manager(folder).map(String::from));
    candidate
}

/// How one of Python's programs is started in the project's environment.
pub fn launch(folder: &ProjectFolder, program: &str) -> Option<String> {
    ["python", "python3", "pytest", "ruff", "flake8", "mypy", "pyright"].contains(&program).then_some(())?;
    let lacks_python = || program == "python" && cfg!(unix) && platform::find_program(program).is_none();
    let managed = manager(folder).map(|manager| format!("{manager} run {program}"));
    managed.or_else(|| in_venv(folder, program)).or_else(|| lacks_python().then(|| "python3".into()))
}

fn manager(folder: &ProjectFolder) -> Option<&'static str> {
    let locked = MANAGERS.iter().find(|(_, lock)| folder.has_above(lock));
    locked
        .or_else(|| MANAGERS[..2].iter().find(|(name, _)| has_section(&folder.text("pyproject.toml"), name)))
        .map(|own| own.0)
}

fn in_venv(folder: &ProjectFolder, tool: &str) -> Option<String> {
    [".venv", "venv"]
        .iter()
        .find_map(|venv| folder.program(&format!("{venv}/{}/{tool}", platform::VENV_PROGRAMS)))
}

fn shared_settings(folder: &ProjectFolder) -> Result<String, DetectError> {
    let lists = ["requirements*.txt", "*-requirements.txt"].map(|glob| folder.matching(glob)).concat();
    Ok(read_all(folder, SHARED_FILES)?
        + &lists.iter().map(|name| folder.text(name) + "\n").collect::<String>())
}

fn read_all(folder: &ProjectFolder, names: Words) -> Result<String, DetectError> {
    names.iter().filter(|name| folder.has(name)).map(|name| Ok(folder.read(name)? + "\n")).collect()
}

/// The tool whose section a line opens, as in `[tool.ruff.lint]` or `[flake8]`.
fn section(line: &str) -> Option<&str> {
    let title = line.trim().strip_prefix('[')?.trim_start_matches(['[', ' ']);
    title.trim_start_matches("tool.").trim_start_matches("tool:").split(['.', ']', ' ']).next()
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

pub fn includes(offer: &Offer, inner: &ProjectFolder) -> bool {
    let (path, candidate) = (offer.path_to(inner), &offer.candidate);
    if path.is_empty() {
        // unittest passes over the plain functions that pytest runs.
        return !candidate.runs_any(&["unittest"]) || candidate.runs_any(&["pytest"]);
    }
    let settings = shared_settings(&offer.folder).unwrap_or_default() + &offer.folder.text("pytest.ini");
    let paths = Pattern(r"^testpaths\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+.*)*)").groups(&settings).pop();
    let is_confined = candidate
        .commands
        .iter()
        .flatten()
        .any(|word| word.starts_with("tests") || word.starts_with("test/"));
    // A package with an environment of its own may need what the outer one lacks.
    let is_apart = MANAGERS.iter().any(|(_, lock)| inner.has(lock)) || inner.has("manage.py");
    let is_searched = paths.is_none_or(|paths| paths.contains(path.split('/').next().unwrap_or(path)));
    candidate.runs_any(&["pytest"]) && is_searched && !is_confined && !is_apart
}

pub fn filter(Offer { candidate: usual, folder, .. }: &Offer, pick: &TestPick) -> Option<Vec<String>> {
    let own_name = |name: &str| name.rsplit(':').next().unwrap_or(name).replace(' ', "_");
    if usual.runs("django") {
        let label = |path: &String| path.trim_end_matches(".py").replace('/', ".");
        let name = pick.name.iter().flat_map(|name| ["-k".into(), own_name(name)]);
        return appended(usual, pick.paths().iter().map(label).chain(name).collect());
    }
    if usual.runs("unittest") {
        let name = pick.name.iter().flat_map(|name| ["-k".into(), own_name(name)]);
        return appended(
            &candidate(folder, "unittest", "python -m unittest"),
            name.chain(pick.files.clone()).collect(),
        );
    }
    let defines = |path: &String, name: &str| {
        let text = format!("\n{}", folder.text(path));
        ["def", "async def", "class"].iter().any(|word| text.contains(&format!("\n{word} {name}")))
    };
    let arguments = match (&pick.topic, &pick.name) {
        // This matches the names of folders, files, classes and tests alike.
        (Some(topic), _) => {
            let words =
                topic.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            vec!["-k".into(), Vec::from_iter(words).join(" and ")]
        }
        (_, Some(name))
            if pick.places.is_empty()
                || pick.files.iter().all(|path| defines(path, name.split(':').next().unwrap_or(name))) =>
        {
            pick.files.iter().map(|path| format!("{path}::{name}")).collect()
        }
        _ => pick
            .paths()
            .into_iter()
            .chain(pick.name.iter().flat_map(|name| ["-k".into(), own_name(name)]))
            .collect(),
    };
    let pytest = candidate(folder, "pytest", "pytest");
    appended(if usual.line == "hatch test" { usual } else { &pytest }, arguments)
}
