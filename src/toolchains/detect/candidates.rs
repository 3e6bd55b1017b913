//! The commands that could be the check in a folder.

use super::folder::ProjectFolder;
use super::{DetectError, Want};
use crate::shell::{self, Feed};
use crate::toolchains::ecosystems::{ECOSYSTEMS, Ecosystem, TestFiles};
use crate::toolchains::recipes::Recipes;
use crate::toolchains::{Kind, world};

const MAX_RECIPES: usize = 200;
const MAX_SCRIPTS: usize = 8;
/// Programs that do no checking. A script of nothing else is a placeholder.
const IDLE: &[&str] =
    &["echo", "printf", "exit", "true", "false", ":", "cd", "set", "command", "which", "type", "hash"];
/// Programs that check, but run no test. A test script of nothing else is none.
#[rustfmt::skip]
const NO_TESTS: &[&str] = &[
    "eslint", "prettier", "xo", "standard", "biome", "oxlint", "stylelint", "markdownlint", "tsc", "ruff", "flake8",
    "black", "isort", "mypy", "pylint", "pyright", "shellcheck", "rubocop", "golangci-lint", "pre-commit",
];
/// Flags with which a runner never ends, and commands that never do.
const WATCH_FLAGS: &[&str] = &["--watch", "--watchAll", "--watch=true", "--watchAll=true"];
#[rustfmt::skip]
const WATCHERS: &[&str] = &[
    "vitest watch", "vitest dev", "vitest -w", "vitest --ui", "mocha -w", "tsc -w", "ava -w", "playwright --ui",
    "cypress open", "cargo watch", "dotnet watch", "nodemon", "ptw", "watchexec",
];
const REWRITING: &[&str] = &["--fix", "--write", "--apply", "--autocorrect", "--auto-correct"];

pub type CandidateList = Result<Vec<CheckCandidate>, DetectError>;

#[derive(Clone)]
pub struct CheckCandidate {
    pub line: String,
    /// The tools that it runs. The first is the one that it goes by, and is always there.
    pub tools: Vec<String>,
    /// The words of every command that it leads to.
    pub commands: Vec<Vec<String>>,
    /// The text of the recipes that it leads to. Empty if it runs a tool directly.
    pub recipe: String,
    /// Whether it is meant when the user names no tool.
    pub usual: bool,
    /// Whether it is only a guess, for a project that has no other command.
    pub last_resort: bool,
    /// Why it must not be run, though it is what the user means.
    pub fault: Option<&'static str>,
    /// Whether it lets lint warnings pass.
    pub lenient: bool,
}

impl CheckCandidate {
    pub fn new(tool: &str, line: impl Into<String>) -> Self {
        let line = line.into();
        let commands = shell::programs(&line, Feed::Whole);
        let tools =
            [tool.into()].into_iter().chain(commands.iter().flat_map(|words| tools_in(words))).collect();
        let recipe = String::new();
        Self { line, tools, commands, recipe, usual: true, last_resort: false, fault: None, lenient: false }
    }

    /// The `line` that runs a recipe, judged by all that the recipe leads to. A placeholder gives `None`.
    pub fn for_recipe(
        system: &Ecosystem,
        folder: &ProjectFolder,
        recipes: &Recipes,
        (kind, name): (Kind, &str),
        line: String,
    ) -> Option<Self> {
        let runner = system.task_runner.as_ref()?;
        let first = recipes.get(name).filter(|recipe| !recipe.needs_arguments)?;
        let mut candidate = Self { commands: Vec::new(), ..Self::new(program_of(&line), line.clone()) };
        let run_by = |name: &str| (runner.recipes_for)(runner.programs[0], &[name]);
        let mut waiting = run_by(name);
        let mut seen = Vec::new();
        while let Some(name) = waiting.pop() {
            let Some(recipe) = recipes.get(&name) else { continue };
            if seen.contains(&name) || seen.len() == MAX_RECIPES {
                continue;
            }
            let bodies = [&recipe.body, &recipe.body_by_names];
            for words in bodies.iter().flat_map(|body| shell::programs(body, recipe.feed)) {
                let operands = words[1..].iter().take_while(|word| *word != "--");
                let called: Vec<_> = operands.flat_map(|word| run_by(word)).collect();
                let calls = runner.programs.contains(&words[0].as_str());
                // A call that is followed says nothing itself. One with flags may lead to other folders.
                let is_followed = calls
                    && words
                        .iter()
                        .all(|word| !word.starts_with('-') && word != &name && !seen.contains(word))
                    && called.iter().any(|name| recipes.contains_key(name));
                waiting.extend(called.into_iter().filter(|_| calls));
                candidate.tools.extend(tools_in(&words));
                candidate.commands.extend((!is_followed || world::reaches_out(&words)).then_some(words));
            }
            waiting.extend_from_slice(&recipe.needs);
            candidate.recipe.extend([&recipe.body, "\n"]);
            seen.push(name);
        }
        // A prerequisite that we cannot find has its rule elsewhere, and may do the checking.
        let is_whole = first.needs.iter().all(|need| recipes.contains_key(need));
        let is_idle =
            |program: &str| IDLE.contains(&program) || kind == Kind::Tests && NO_TESTS.contains(&program);
        if is_whole && candidate.commands.iter().all(|words| is_idle(&words[0])) {
            return None;
        }
        candidate.lenient =
            ECOSYSTEMS.iter().any(|system| (system.is_lenient)(&candidate.tools, &candidate.recipe));
        if candidate.commands.iter().any(|words| world::reaches_out(words)) {
            candidate.fault = Some("acts outside the project");
        } else if candidate.has_word(WATCH_FLAGS) || candidate.runs_any(WATCHERS) {
            candidate.fault = Some("watches and would never end");
        }
        candidate.open_scripts(folder);
        Some(candidate)
    }

    /// Adds the commands of the shell scripts that it runs, to learn which runner they lead to.
    pub fn open_scripts(&mut self, folder: &ProjectFolder) {
        let commands = shell::parse(&self.recipe, Feed::LineByLine).commands;
        let paths = commands.iter().flat_map(|command| command.words.iter().take(2));
        for path in paths.filter(|word| folder.is_shell_script(word)).take(MAX_SCRIPTS) {
            let text = folder.text(path);
            self.commands.extend(shell::programs(&text, Feed::Whole));
            self.recipe.push_str(&text);
        }
    }

    pub fn runs(&self, tool: &str) -> bool {
        self.tools.iter().any(|other| other == tool)
    }

    /// Whether one of its commands is one of these, such as `cargo test`, even behind `docker run` or the like.
    pub fn runs_any(&self, commands: &[&str]) -> bool {
        let busy = self.commands.iter().filter(|words| !IDLE.contains(&words[0].as_str()));
        busy.filter(|words| !words.iter().any(|word| word == "install" || word == "--version")).any(|words| {
            let words = || words.iter().flat_map(|word| word.split_whitespace());
            commands.iter().any(|command| {
                let mut rest = words().map(|word| word.rsplit('/').next().unwrap_or(word));
                let is = |word: &str, wanted| word.split(':').any(|part| part == wanted);
                command.split(' ').all(|wanted| rest.any(|word| is(word, wanted)))
            })
        })
    }

    pub fn runs_tests_of(&self, kind: &TestFiles) -> bool {
        self.runs_any(kind.run_by)
    }

    /// How many languages' tests it is known to run.
    pub fn languages(&self) -> usize {
        let run = ECOSYSTEMS.iter().filter_map(|system| system.tests).filter(|kind| self.runs_tests_of(kind));
        run.map(|kind| kind.extensions).collect::<std::collections::BTreeSet<_>>().len()
    }

    pub fn has_word(&self, words: &[&str]) -> bool {
        self.commands.iter().flatten().any(|word| words.contains(&word.as_str()))
    }

    /// Whether its recipes name a folder, whose path ends in `/`.
    pub fn mentions(&self, folder: &str) -> bool {
        let is_edge = |c: char| !c.is_alphanumeric() && !"_-./".contains(c);
        let mut paths = self.recipe.split(is_edge).map(|path| path.trim_start_matches("./"));
        paths.any(|path| format!("{path}/").starts_with(folder))
    }

    pub fn suits(&self, want: &Want) -> bool {
        let meant = want.tool.as_ref().map_or(self.usual, |tool| self.runs(tool));
        meant && !(self.lenient && want.kind == Kind::Lint)
    }

    /// How people write it: `make test`, `cargo test`, `pytest`.
    pub fn short_form(&self) -> String {
        let words = shell::programs(&self.line, Feed::Whole).pop().unwrap_or_default();
        let plain = words
            .iter()
            .enumerate()
            .take_while(|(at, word)| *at == 0 || word.starts_with(char::is_alphabetic));
        Vec::from_iter(plain.map(|(_, word)| word.as_str())).join(" ")
    }
}

pub fn program_of(command: &str) -> &str {
    command.split(' ').next().unwrap_or(command)
}

/// The names by which a user may ask for a command: `mvnw` is also `maven` and `mvn`, and `cargo clippy` is `clippy`.
fn tools_in(words: &[String]) -> Vec<String> {
    let known = ECOSYSTEMS.iter().find_map(|system| {
        let program = program_of(system.commands.first()?.1);
        (program == words[0] || system.wrapper == Some(&words[0])).then_some([system.name, program])
    });
    let Some(names) = known else { return words[..1].to_vec() };
    names.into_iter().map(String::from).chain(words.get(1).cloned()).collect()
}

/// The ecosystem's fixed commands, run through the project's wrapper script if it has one.
pub fn fixed(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let wrapper = system.wrapper.and_then(|wrapper| folder.program(wrapper));
    let commands = system.commands.iter().filter(|(other, _)| *other == kind).map(|(_, command)| {
        let program = program_of(command);
        CheckCandidate::new(system.name, command.replacen(program, wrapper.as_deref().unwrap_or(program), 1))
    });
    Ok(commands.collect())
}

/// The folder's recipes among `names` that do some work. The first is the usual one: the safest, and then the best named.
pub fn recipes(system: &Ecosystem, folder: &ProjectFolder, kind: Kind, names: &[&str]) -> CandidateList {
    let file = system.markers.iter().find(|name| folder.has(name));
    let Some((file, runner)) = file.zip(system.task_runner.as_ref()) else { return Ok(Vec::new()) };
    let recipes = (runner.read)(&folder.read(file)?);
    let named = |&name| {
        CheckCandidate::for_recipe(system, folder, &recipes, (kind, name), (runner.line)(folder, name))
    };
    let mut found: Vec<_> = names.iter().filter_map(named).collect();
    found.sort_by_key(|one| (one.fault.is_some(), kind == Kind::Lint && one.has_word(REWRITING)));
    found.iter_mut().skip(1).for_each(|candidate| candidate.usual = false);
    Ok(found)
}

/// The recipes that go by the usual names. Without one for all the tests, those for their parts serve together.
pub fn usual_recipes(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let mut found = recipes(system, folder, kind, recipe_names(kind))?;
    if kind == Kind::Tests && found.is_empty() {
        for part in ["unit", "integration"] {
            let names = suite_recipe_names(part);
            let names = Vec::from_iter(names.iter().map(String::as_str));
            found.extend(recipes(system, folder, kind, &names)?.into_iter().take(1));
        }
    }
    Ok(found)
}

/// The usual names of scripts and targets for a kind of check, best first.
#[rustfmt::skip]
fn recipe_names(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Tests => &["test", "tests", "test:all", "test-all", "test:ci", "test:run"],
        Kind::Build => &["build", "compile"],
        Kind::Lint => &[
            "lint:check", "lint-check", "check:lint", "lint", "lint:ci", "test:lint", "test:eslint", "test:code",
            "lint:eslint", "eslint", "clippy",
        ],
        Kind::Types => &[
            "typecheck", "type-check", "type_check", "check-types", "check:types", "types:check", "test:types",
            "test:typecheck", "lint:types", "tsc", "mypy",
        ],
    }
}

/// The names of a recipe for some of the tests, such as the `unit` ones.
pub fn suite_recipe_names(suite: &str) -> Vec<String> {
    let forms = ["test:*", "test-*", "test_*", "*:test", "*-test", "*-tests", "*_test"];
    let bare = ["unit", "integration", "e2e", "smoke"].contains(&suite).then_some("*");
    forms.into_iter().chain(bare).map(|form| form.replace('*', suite)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runner_is_seen_behind_other_programs_but_not_when_it_is_only_named() {
        let runs = |line: &str| CheckCandidate::new("a", line).runs_any(&["cargo test", "pytest"]);
        assert!(runs("nix-shell --run 'cargo +stable test'") && runs("docker compose run web bin/pytest -q"));
        assert!(
            !runs("cargo build") && !runs("pip install pytest") && !runs("command -v pytest; echo pytest")
        );
    }
}
