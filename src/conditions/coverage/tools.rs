//! How each test runner is asked for coverage. Nothing is installed for it.

use std::path::{Path, PathBuf};

use crate::shell::{self, Feed};
use crate::toolchains::Runner;
use crate::toolchains::pattern::Pattern;
use crate::toolchains::recipes::{self, RecipeFormat};
use crate::{platform, text};

const MAX_MANIFEST: u64 = 1 << 20;
/// With more packages than this, the whole folder is measured.
const MAX_PACKAGES: usize = 8;
#[rustfmt::skip]
const PYTHON_FILES: [&str; 10] = [
    "pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml", ".coveragerc", "setup.py",
    "requirements.txt", "requirements-dev.txt", "uv.lock",
];

/// The line that runs these tests with coverage, or why there is none.
pub fn with_coverage(Runner { line, dir }: &Runner) -> Result<String, String> {
    let programs = shell::programs(line, Feed::Whole);
    let words = Vec::from_iter(programs.last().into_iter().flatten().map(String::as_str));
    match words[..] {
        _ if programs.len() > 1 => None,
        ["pytest", ..] => Some(pytest(line, dir)?),
        ["cargo", .., "--doc"] => None,
        ["go", "test", ..] => Some(format!("{line} -cover")),
        ["cargo", "test", ..] => {
            platform::find_program("cargo-llvm-cov").ok_or("cargo-llvm-cov is not installed")?;
            Some(line.replacen("cargo test", "cargo llvm-cov", 1))
        }
        ["make", target] => {
            let recipes = recipes::read(&read(dir, "Makefile"), RecipeFormat::Make);
            let alone = recipes
                .get(target)
                .filter(|recipe| recipe.needs.is_empty() && recipe.body.lines().count() == 1);
            // `make` hands no flag on, so a recipe that is one plain command is run without it.
            let command = alone.map(|recipe| recipe.body.trim().trim_start_matches('@'));
            match command.filter(|command| !command.contains('$') && !command.contains("make")) {
                Some(command) => Some(with_coverage(&Runner { line: command.into(), dir: dir.clone() })?),
                None => None,
            }
        }
        [manager @ ("npm" | "pnpm" | "yarn" | "bun"), .., script] => {
            let package: serde_json::Value =
                serde_json::from_str(&read(dir, "package.json")).unwrap_or_default();
            let pass_on = if manager == "npm" { " --" } else { "" };
            javascript(line, pass_on, package["scripts"][script].as_str().unwrap_or_default(), dir)?
        }
        _ => javascript(line, "", line, dir)?,
    }
    .ok_or_else(|| format!("there is no known way to get coverage from `{line}`"))
}

pub fn quoted(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if cfg!(unix) => quoted.into_owned(),
        _ => format!("\"{word}\""),
    }
}

fn read(dir: &Path, name: &str) -> String {
    text::read(&dir.join(name), MAX_MANIFEST).unwrap_or_default()
}

fn entries(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// `script` is what `line` runs, and `pass_on` comes before the flags that are meant for it.
fn javascript(line: &str, pass_on: &str, script: &str, dir: &Path) -> Result<Option<String>, String> {
    let programs = shell::programs(script, Feed::Whole);
    let has = |name: &str| dir.ancestors().any(|dir| dir.join("node_modules").join(name).is_dir());
    Ok(match programs.last().map(|words| &*words[0]) {
        _ if Pattern(r"(?:^|[ /])(?:c8|nyc) |--experimental-test-coverage").is_in(script) => {
            Some(line.into())
        }
        Some("jest") => Some(format!("{line}{pass_on} --coverage --coverageReporters=text")),
        Some("vitest") if !has("@vitest/coverage-v8") && !has("@vitest/coverage-istanbul") => {
            return Err("@vitest/coverage-v8 is not installed".into());
        }
        Some("vitest") => Some(format!("{line}{pass_on} --coverage.enabled --coverage.reporter=text")),
        // Node takes no flag after the files.
        Some("node") if programs.len() == 1 && programs[0].iter().any(|word| word == "--test") => {
            Some(script.replacen("node ", "node --experimental-test-coverage ", 1))
        }
        _ => None,
    })
}

fn pytest(line: &str, dir: &Path) -> Result<String, String> {
    let settings = PYTHON_FILES.map(|name| read(dir, name)).join("\n") + "\n" + line;
    let has_sources = Pattern(r"--cov(?:[= \x22']|$)").is_in(&settings);
    if !has_sources && !Pattern(r"pytest[-_]cov").is_in(&settings) && !has_pytest_cov(line, dir) {
        return Err("pytest-cov is not installed".into());
    }
    let sources = if has_sources {
        String::new()
    } else if Pattern(
        r"^\[(?:tool\.coverage\.|coverage:)?run\][^\[]*(?:\[[^\]]*\]\n[^\[]*)*?^(?:source\w*|include) *=",
    )
    .is_in(&settings)
    {
        " --cov".into()
    } else {
        python_sources(dir).iter().map(|name| format!(" --cov={}", quoted(name))).collect()
    };
    Ok(format!("{line}{sources} --cov-report=term-missing"))
}

/// A bare `--cov` would count the tests' own lines, and leave out the code that they never import.
fn python_sources(dir: &Path) -> Vec<String> {
    let is_package =
        |path: &PathBuf| path.join("__init__.py").is_file() || path.ends_with("src") && path.is_dir();
    let names =
        entries(dir).filter(is_package).filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
    let mut names: Vec<_> = names.filter(|name| !name.starts_with("test")).collect();
    names.sort();
    if (1..=MAX_PACKAGES).contains(&names.len()) { names } else { vec![".".into()] }
}

/// Whether the plugin lies in the environment of the `pytest` that the line runs.
fn has_pytest_cov(line: &str, dir: &Path) -> bool {
    let first = line.split(' ').next().unwrap_or(line);
    let program =
        if first.contains(['/', '\\']) { Some(dir.join(first)) } else { platform::find_program("pytest") };
    let prefix =
        program.and_then(|program| Some(program.canonicalize().ok()?.ancestors().nth(2)?.to_owned()));
    prefix.into_iter().chain([dir.join(".venv")]).any(|prefix| {
        let mut libraries = entries(&prefix.join("lib")).chain([prefix.join("Lib")]);
        libraries.any(|dir| {
            ["site", "dist"].iter().any(|kind| dir.join(format!("{kind}-packages/pytest_cov")).is_dir())
        })
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn line(tests: &str, files: &[(&str, &str)]) -> String {
        let dir = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::create_dir_all(dir.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(dir.path().join(name), text).unwrap();
        }
        with_coverage(&Runner { line: tests.into(), dir: dir.path().into() }).unwrap_or_else(|why| why)
    }

    #[test]
    fn pytest_measures_what_the_project_names_or_else_its_packages() {
        let pytest = |files| line(".venv/bin/pytest", files).replace(" --cov-report=term-missing", "");
        let plugin = (".venv/lib/python3.12/site-packages/pytest_cov/a", "");
        assert_eq!(pytest(&[]), "pytest-cov is not installed");
        let files = [plugin, ("app/__init__.py", ""), ("tests/__init__.py", "")];
        assert_eq!(pytest(&files), ".venv/bin/pytest --cov=app");
        let files = [plugin, ("pyproject.toml", "[tool.coverage.run]\nomit = ['a']\nsource = ['b']")];
        assert_eq!(pytest(&files), ".venv/bin/pytest --cov");
        assert_eq!(pytest(&[("pytest.ini", "addopts = --cov=app")]), ".venv/bin/pytest");
    }

    #[test]
    fn a_script_gets_its_own_runners_flags() {
        let script = |tests, body: &str| {
            line(tests, &[("package.json", &format!(r#"{{"scripts":{{"test":"{body}"}}}}"#))])
        };
        assert_eq!(script("npm test", "tsc && jest"), "npm test -- --coverage --coverageReporters=text");
        assert_eq!(script("pnpm test", "jest"), "pnpm test --coverage --coverageReporters=text");
        assert_eq!(script("npm test", "node --test t/"), "node --experimental-test-coverage --test t/");
        assert_eq!(line("make test", &[("Makefile", "test:\n\t@go test ./...\n")]), "go test ./... -cover");
        assert_eq!(script("npm test", "c8 mocha"), "npm test");
        assert_eq!(script("npm test", "vitest run"), "@vitest/coverage-v8 is not installed");
        assert_eq!(script("npm test", "mocha"), "there is no known way to get coverage from `npm test`");
    }
}
