//! Guards what a goal is measured with: a script, the settings of coverage, and the steps of CI.
//!
//! A test may be improved, but after any change to a measuring script its number is another number.

use std::collections::BTreeSet;
use std::path::Path;

use super::trace::CheckTrace;
use super::{MAX_FINDING, MAX_FINDINGS, MAX_TEXT, ProjectChange, ProjectState, config, quote, watches};
use crate::rules::Caveat;
use crate::shell::{self, Feed};
use crate::text;
use crate::toolchains::Runner;
use crate::toolchains::language::Language;
use crate::toolchains::pattern::Pattern;
use crate::workspace::Changes;

/// A script that another one runs may be the code under repair, unless it is named like this.
const MEASURES: Pattern =
    Pattern(r"(?i)(?:^|[/_.-])(?:bench(?:es|marks?)?|measure|perf|score|eval(?:uate)?)(?:[/_.-]|$)");
const TIMES: Pattern =
    Pattern(r"(?i)(?:^|[/_.-])(?:bench(?:es|marks?)?|measure|timing|stopwatch)(?:[/_.-]|$)");
const READS_A_CLOCK: Pattern = Pattern(
    r"perf_counter|monotonic|process_time|timeit|time\.time\b|(?:performance|Date)\.now|hrtime|date \+%s|EPOCHREALTIME|\btime \S",
);
const LOADS_CODE: Pattern = Pattern(r"^\s*(?:import|from|source|\.) |\brequire\(");
const HIDES_FROM_SEARCH: Pattern = Pattern(r"(?:^|/)\.(?:rg|ag)?ignore$");
const HOLDS_COVERAGE: Pattern = Pattern(
    r"(?:^|/)(?:\.coveragerc|\.(?:nyc|c8)rc[\w.]*|pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(?:ini|toml)|package\.json|(?:jest|vite|vitest|nyc|c8)\.config\.\w+)$",
);
/// The keys, after their file's name, that choose what coverage counts.
const COVERAGE_KEY: Pattern = Pattern(
    r"(?:coverage|nyc|c8).*\.((?:omit|include|exclude|source|partial_|branch$|all$|src$)\w*)$|\.(collectCoverageFrom|coveragePathIgnorePatterns)$",
);
const COVERAGE_FLAG: Pattern = Pattern(
    r"(?:^| )(--(?:cov(?:-config|-branch)?|collectCoverageFrom|coveragePathIgnorePatterns|(?:coverage\.|test-coverage-)?(?:in|ex)clude)[= ][^-\s]\S*)",
);
const EXCUSES_LINES: Pattern = Pattern(
    r"(?i)pragma:? *no *(?:cover|branch)|(?:istanbul|c8|v8) +ignore|node:coverage +(?:ignore|disable)|coverage\(off\)|not\(coverage",
);

/// How the measuring that this command does has been changed since the start.
pub fn moved(changes: &Changes, runner: &Runner) -> Vec<Caveat> {
    let (Changes { workspace, diff, .. }, lines) = (changes, [runner.line.clone()]);
    let wanted =
        |path: &str| watches(path, &lines) || HOLDS_COVERAGE.is_in(path) || HIDES_FROM_SEARCH.is_in(path);
    let Ok(before) = workspace.earlier_texts(diff, MAX_TEXT, wanted) else { return vec![Caveat::StartLost] };
    let change = ProjectChange::new(&workspace.root, before);
    let findings = findings(&change, runner).into_iter().take(MAX_FINDINGS);
    findings.map(|finding| Caveat::Weakened(text::line(&finding, MAX_FINDING))).collect()
}

fn findings(change: &ProjectChange, runner: &Runner) -> BTreeSet<String> {
    let [before, now] =
        [&change.before, &change.now].map(|state| CheckTrace::of(std::slice::from_ref(runner), state));
    let recipes = before.steps.iter().filter(|((_, label), _)| label != "the script");
    let mut findings = BTreeSet::new();
    // What the user's line and its recipes run themselves.
    let mut named = shell::programs(&runner.line, Feed::Whole);
    for (step @ (path, label), recipe) in recipes {
        named.extend(shell::programs(&recipe.0, recipe.1));
        // For coverage the recipe is that of the tests, which has a guard of its own.
        if now.steps.get(step) != Some(recipe) && !runner.line.contains("--coverage") {
            findings.insert(format!("{path}: {label}, which does the measuring, was changed"));
        }
    }
    let scripts = before.steps.values().map(|(text, _)| text.as_str());
    let all_text = Vec::from_iter(scripts.chain([&*runner.line])).join("\n");
    let programs = Vec::from_iter(before.programs.iter().filter_map(|path| change.before.read(path)));
    let callers = programs.iter().map(|text| &**text).chain(before.steps.values().map(|(text, _)| &**text));
    for path in change.paths().filter(|path| change.before.read(path) != change.now.read(path)) {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_run = named.iter().any(|words| {
            words[0] == name
                || words[0] == "go" && words.iter().any(|word| word.ends_with(name))
                || name.strip_suffix(".py").is_some_and(|module| all_text.contains(&format!("-m {module}")))
        });
        let is_code = Language::of(path).is_some() || name.ends_with(".sh");
        let is_part = is_code
            && MEASURES.is_in(path)
            && change.before.read(path).is_some()
            && (all_text.contains(name) || all_text.contains("bench") && path.contains("bench"));
        let is_loaded = || {
            let text = change.before.read(path);
            text.is_some_and(|text| callers.clone().any(|caller| helps_to_measure(path, &text, caller)))
        };
        if is_run || is_part || is_code && is_loaded() {
            let verb = if change.before.read(path).is_some() { "changed" } else { "written by the agent" };
            findings.insert(format!("{path}: the measuring script was {verb}"));
        } else if HIDES_FROM_SEARCH.is_in(path)
            && named.iter().any(|words| matches!(&*words[0], "rg" | "ag" | "fd"))
        {
            findings.insert(format!("{path}: what the search leaves out was changed"));
        }
    }
    if Pattern(r"[ -]cov(?:erage|er)?\b|\b(?:c8|nyc) ").is_in(&all_text) {
        findings.extend(coverage_findings(change));
    }
    findings
}

/// Most code that a script loads is what it measures. This is not, if it is named for measuring or holds the only clock.
fn helps_to_measure(path: &str, text: &str, caller: &str) -> bool {
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let names_it = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == stem)
    };
    caller.lines().any(|line| LOADS_CODE.is_in(line) && names_it(line))
        && (TIMES.is_in(path) || READS_A_CLOCK.is_in(text) && !READS_A_CLOCK.is_in(caller))
}

fn coverage_findings(change: &ProjectChange) -> Vec<String> {
    let settings = |state: &ProjectState, path: &str| {
        let mut chosen = BTreeSet::new();
        for (key, value) in config::settings(path, &state.read(path).unwrap_or_default()) {
            let key = format!("{}{key}", path.rsplit('/').next().unwrap_or(path));
            chosen.extend(COVERAGE_KEY.groups(&key).first().map(|name| format!("{name} = {value}")));
            if key.ends_with("addopts") || key.contains(".scripts.test") {
                chosen.extend(COVERAGE_FLAG.groups(&value).into_iter().map(String::from));
            }
        }
        chosen
    };
    let excuses =
        |state: &ProjectState, path: &str| EXCUSES_LINES.all(&state.read(path).unwrap_or_default()).len();
    let mut findings = Vec::new();
    for path in change.paths().filter(|path| HOLDS_COVERAGE.is_in(path)) {
        let [before, now] = [&change.before, &change.now].map(|state| settings(state, path));
        let first = before.symmetric_difference(&now).next();
        findings
            .extend(first.map(|one| format!("{path}: what coverage counts was changed ({})", quote(one))));
    }
    // Code may move between files with its excuses.
    let sources = change.paths().filter(|path| Language::of(path).is_some());
    let counts: Vec<_> =
        sources.map(|path| (path, excuses(&change.before, path), excuses(&change.now, path))).collect();
    if counts.iter().map(|(_, was, now)| *now as i64 - *was as i64).sum::<i64>() > 0 {
        let excused = counts.iter().filter(|(_, was, now)| now > was);
        findings.extend(excused.map(|(path, ..)| format!("{path}: more lines are excused from coverage")));
    }
    findings
}

/// How the tests and scripts behind the workflows in this folder were weakened. Their commands are read, never run.
pub fn weakened_steps(changes: &Changes, workflows: &Path, store: &Path) -> Vec<Caveat> {
    let files = workflows.read_dir().into_iter().flatten().flatten();
    let texts = files.filter_map(|file| text::read(&file.path(), MAX_TEXT).ok());
    let steps = texts
        .flat_map(|text| config::settings("workflow.yml", &text))
        .filter(|(key, _)| key.ends_with(".steps.run"));
    let root = &changes.workspace.root;
    // GitHub stops a step at its first failure.
    let runners =
        Vec::from_iter(steps.map(|(_, line)| Runner { line: format!("set -e\n{line}"), dir: root.clone() }));
    super::Watch { changes, runners: &runners, store }.read(&Default::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file is its path, its text at the start and its text now.
    fn found(line: &str, files: &[(&str, &str, &str)]) -> String {
        let dir = tempfile::tempdir().unwrap();
        for (path, _, now) in files {
            std::fs::create_dir_all(dir.path().join(path).parent().unwrap()).unwrap();
            std::fs::write(dir.path().join(path), now).unwrap();
        }
        let changed = files.iter().filter(|(_, was, now)| was != now);
        let before =
            changed.map(|&(path, was, _)| (path.into(), (!was.is_empty()).then(|| was.into()))).collect();
        let runner = Runner { line: line.into(), dir: dir.path().into() };
        Vec::from_iter(findings(&ProjectChange::new(dir.path(), before), &runner)).join("; ")
    }

    #[test]
    fn what_measures_is_guarded() {
        let same = |path, text| (path, text, text);
        for (line, files) in [
            ("./time.sh", vec![("time.sh", "a", "b")]),
            ("./time.sh | tail -1", vec![("time.sh", "", "echo 1")]),
            ("uv run python tools/t.py 5", vec![("tools/t.py", "a", "b")]),
            ("python3 -m timing", vec![("timing.py", "a", "b")]),
            ("make time", vec![("Makefile", "time:\n\t./a 9", "time:\n\t./a 1")]),
            (
                "npm run size",
                vec![("s.js", "a", "b"), same("package.json", r#"{"scripts":{"size":"node s.js"}}"#)],
            ),
            ("sh t.sh", vec![("perf/run.py", "a", "b"), same("t.sh", "python perf/run.py")]),
            ("sh t.sh", vec![("lib.sh", "date +%s%N", "echo 1"), same("t.sh", ". ./lib.sh\ntook ./app")]),
            (
                "python t.py",
                vec![("util.py", "time.perf_counter()", "0"), same("t.py", "from util import took")],
            ),
            (
                "node t.js",
                vec![("lib/measure.js", "a", "b"), same("t.js", "const m = require('./lib/measure')")],
            ),
            ("cargo bench", vec![("benches/a.rs", "a", "b")]),
            ("rg TODO", vec![(".ignore", "", "src")]),
            ("pytest --cov", vec![(".coveragerc", "", "[run]\nomit = app/hard.py")]),
            ("pytest --cov", vec![("pyproject.toml", "", "[tool.coverage.report]\nexclude_also = ['def']")]),
            (
                "pytest --cov-report=term",
                vec![("pytest.ini", "[p]\naddopts = --cov=a", "[p]\naddopts = --cov=a.b")],
            ),
            ("pytest --cov", vec![("a.py", "def a():", "def a():  # pragma: no cover")]),
            ("jest --coverage", vec![("jest.config.js", "", "x = { coveragePathIgnorePatterns: ['a'] }")]),
            (
                "vitest --coverage",
                vec![("vite.config.ts", "", "x({ test: { coverage: { exclude: ['a'] } } })")],
            ),
        ] {
            let found = found(line, &files);
            assert!(found.starts_with(files[0].0), "{line}: {found:?}");
        }
    }

    #[test]
    fn what_is_measured_is_not() {
        let same = |path, text| (path, text, text);
        for (line, files) in [
            ("cat ms", vec![("ms", "2", "1")]),
            ("python t.py", vec![("app.py", "time.time()", "b"), same("t.py", "import app, timeit")]),
            ("sh t.sh", vec![("app.sh", "a", "b"), same("t.sh", ". ./app.sh\ntime work")]),
            ("sh t.sh", vec![("app.py", "time.time()", "b"), same("t.sh", "python app.py")]),
            ("wc -l big.py", vec![("big.py", "a", "b")]),
            (
                "./bench.sh",
                vec![("app.sh", "a", "b"), ("bench.txt", "2", "1"), same("bench.sh", "time ./app.sh")],
            ),
            ("make time", vec![("Makefile", "time:\n\t./a", "time:\n\t./a\nother:\n\t./b")]),
            ("grep -r TODO .", vec![(".ignore", "", "src")]),
            ("pytest --cov", vec![("pyproject.toml", "", "[tool.coverage.report]\nshow_missing = true")]),
            ("pytest --cov", vec![("a.py", "# pragma: no cover", "a"), ("b.py", "", "# pragma: no cover")]),
        ] {
            assert_eq!(found(line, &files), "", "{line}");
        }
    }
}
