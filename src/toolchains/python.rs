//! Python's tools, and the environment to run them in.

use super::Kind;
use super::offers::{Offer, Place};
use super::table::{PYTEST_FILES, PYTHON_SHARED, PYTHON_TOOLS};
use crate::platform;

/// How many entries of a folder are looked at for a test file.
const ENTRIES: usize = 500;

pub fn offers(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    let shared = read_all(place, PYTHON_SHARED)?;
    if kind == Kind::Tests {
        return Ok(pytest(place, &shared).into_iter().collect());
    }
    let mut offers = Vec::new();
    for &(_, mut command, files) in PYTHON_TOOLS.iter().filter(|(other, ..)| *other == kind) {
        let tool = command.split(' ').next().unwrap_or(command);
        let configured = files.iter().any(|name| place.has(name)) || has_section(&shared, tool);
        if tool == "mypy" && names_its_files(&(read_all(place, files)? + &shared)) {
            command = tool;
        }
        if configured || mentions(&shared, tool) {
            offers.push(Offer { usual: configured, ..offer(place, &shared, command) });
        }
    }
    Ok(offers)
}

/// pytest, if the project names it, or has test files and pytest is installed. Django has a runner of its own.
pub fn pytest(place: &Place, shared: &str) -> Option<Offer> {
    let named = mentions(shared, "pytest") || PYTEST_FILES.iter().any(|name| place.has(name));
    let installed = || in_venv(place, "pytest").is_some() || platform::find_program("pytest").is_some();
    (named || has_tests(place) && !place.has("manage.py") && installed())
        .then(|| offer(place, shared, "pytest"))
}

fn offer(place: &Place, shared: &str, command: &str) -> Offer {
    let tool = command.split(' ').next().unwrap_or(command);
    let locked = ["uv", "poetry"].into_iter().find(|name| place.has_above(&format!("{name}.lock")));
    let manager = locked.or_else(|| ["uv", "poetry"].into_iter().find(|name| has_section(shared, name)));
    let line = match (manager, in_venv(place, tool)) {
        (Some(manager), _) => format!("{manager} run {command}"),
        (None, Some(program)) => command.replacen(tool, &program, 1),
        (None, None) => command.into(),
    };
    let mut offer = Offer::new(tool, line);
    offer.tools.extend(manager.map(String::from));
    offer
}

fn in_venv(place: &Place, tool: &str) -> Option<String> {
    [".venv", "venv"]
        .iter()
        .find_map(|venv| place.program(&format!("{venv}/{}/{tool}", platform::VENV_PROGRAMS)))
}

fn read_all(place: &Place, names: &[&str]) -> Result<String, String> {
    names.iter().filter(|name| place.has(name)).map(|name| Ok(place.read(name)? + "\n")).collect()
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

fn has_tests(place: &Place) -> bool {
    let entries = |dir| place.dir.join(dir).read_dir().into_iter().flatten().take(ENTRIES).flatten();
    ["tests", "test", "."].into_iter().flat_map(entries).any(|entry| {
        let name = entry.file_name();
        let stem = name.to_str().and_then(|name| name.strip_suffix(".py"));
        stem.is_some_and(|stem| stem.starts_with("test_") || stem.ends_with("_test"))
    })
}
