//! The commands that could be the check in a folder.

use std::path::Path;

use super::ecosystems::{ECOSYSTEMS, Ecosystem};
use super::recipes::Recipes;
use super::{DetectError, Kind, Want, world};
use crate::shell::{self, Feed};
use crate::{platform, text};

const MAX_MANIFEST: u64 = 1 << 20;
const MAX_RECIPES: usize = 200;
/// Programs that do no checking. A script of nothing else is a placeholder.
const IDLE: &[&str] = &["echo", "printf", "exit", "true", "false", ":"];
/// Flags with which a runner never ends.
const WATCHING: &[&str] = &["--watch", "--watchAll", "--watch=true", "--watchAll=true"];

pub type CandidateList = Result<Vec<CheckCandidate>, DetectError>;

pub struct ProjectFolder<'a> {
    pub dir: &'a Path,
    pub root: &'a Path,
}

impl ProjectFolder<'_> {
    /// This folder and those above it, up to the root.
    pub fn upwards(&self) -> impl Iterator<Item = Self> {
        let dirs = self.dir.ancestors().take_while(|dir| *dir == self.dir || dir.starts_with(self.root));
        dirs.map(|dir| Self { dir, root: self.root })
    }

    pub fn has(&self, name: &str) -> bool {
        self.dir.join(name).is_file()
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    pub fn has_above(&self, name: &str) -> bool {
        self.upwards().any(|folder| folder.has(name))
    }

    pub fn read(&self, name: &'static str) -> Result<String, DetectError> {
        let content = text::read(&self.dir.join(name), MAX_MANIFEST);
        Ok(content
            .map_err(|cause| DetectError::Unreadable(name, cause))?
            .replace("\r\n", "\n")
            .replace('\r', "\n"))
    }

    /// How to call a program of the project's own, here or further up.
    pub fn program(&self, path: &str) -> Option<String> {
        (0..self.upwards().count())
            .find_map(|up| platform::local_program(self.dir, &("../".repeat(up) + path)))
    }
}

pub struct CheckCandidate {
    pub line: String,
    /// The tools that it runs. The first is the one that it goes by, and is always there.
    pub tools: Vec<String>,
    /// Whether it is meant when the user names no tool.
    pub usual: bool,
    /// Why it must not be run, though it is what the user means.
    pub fault: Option<&'static str>,
    /// Whether it lets lint warnings pass.
    pub lenient: bool,
}

impl CheckCandidate {
    pub fn new(tool: &str, line: String) -> Self {
        let mut tools = vec![tool.into()];
        tools.extend(shell::programs(&line, Feed::Whole).iter().flat_map(|words| tools_in(words)));
        Self { line, tools, usual: true, fault: None, lenient: false }
    }

    /// The `line` that runs a recipe, judged by all that the recipe leads to. A placeholder gives `None`.
    pub fn for_recipe(system: &Ecosystem, recipes: &Recipes, name: &str, line: String) -> Option<Self> {
        let runner = system.task_runner.as_ref()?;
        let first = recipes.get(name).filter(|recipe| !recipe.needs_arguments)?;
        let mut candidate = Self::new(program_of(&line), line.clone());
        let run_by = |name: &str| (runner.recipes_for)(runner.programs[0], &[name]);
        let mut waiting = run_by(name);
        let mut seen = Vec::new();
        let mut commands = Vec::new();
        let mut text = String::new();
        while let Some(name) = waiting.pop() {
            let Some(recipe) = recipes.get(&name) else { continue };
            if seen.contains(&name) || seen.len() == MAX_RECIPES {
                continue;
            }
            let bodies = [&recipe.body, &recipe.body_by_names];
            for words in bodies.iter().flat_map(|body| shell::programs(body, recipe.feed)) {
                if runner.programs.contains(&words[0].as_str()) {
                    waiting.extend(
                        words[1..].iter().take_while(|word| *word != "--").flat_map(|word| run_by(word)),
                    );
                }
                commands.push(words);
            }
            waiting.extend_from_slice(&recipe.needs);
            text.push_str(&recipe.body);
            seen.push(name);
        }
        // A prerequisite that we cannot find has its rule elsewhere, and may do the checking.
        let is_whole = first.needs.iter().all(|need| recipes.contains_key(need));
        if is_whole && commands.iter().all(|words| IDLE.contains(&words[0].as_str())) {
            return None;
        }
        candidate.tools.extend(commands.iter().flat_map(|words| tools_in(words)));
        candidate.lenient = ECOSYSTEMS.iter().any(|system| (system.is_lenient)(&candidate.tools, &text));
        if commands.iter().any(|words| world::reaches_out(words)) {
            candidate.fault = Some("acts outside the project");
        } else if commands.iter().flatten().any(|word| WATCHING.contains(&word.as_str())) {
            candidate.fault = Some("watches and would never end");
        }
        Some(candidate)
    }

    pub fn runs(&self, tool: &str) -> bool {
        self.tools.iter().any(|other| other == tool)
    }

    pub fn suits(&self, want: &Want) -> bool {
        let meant = want.tool.as_ref().map_or(self.usual, |tool| self.runs(tool));
        meant && !(self.lenient && want.kind == Kind::Lint)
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

/// The first recipe among `names` that does some work.
pub fn first_recipe(system: &Ecosystem, folder: &ProjectFolder, names: &[&str]) -> CandidateList {
    let file = system.markers.iter().find(|name| folder.has(name));
    let Some((file, runner)) = file.zip(system.task_runner.as_ref()) else { return Ok(Vec::new()) };
    let recipes = (runner.read)(&folder.read(file)?);
    let named =
        |name: &&str| CheckCandidate::for_recipe(system, &recipes, name, format!("{} {name}", system.name));
    Ok(names.iter().find_map(named).into_iter().collect())
}

/// The usual names of scripts and targets for a kind of check, best first.
#[rustfmt::skip]
pub fn recipe_names(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Tests => &["test", "tests", "test:all", "test-all", "test:ci"],
        Kind::Build => &["build", "compile"],
        Kind::Lint => &["lint", "lint:check", "lint-check", "check:lint", "eslint", "clippy"],
        Kind::Types => &[
            "typecheck", "type-check", "type_check", "check-types", "check:types", "types:check", "test:types",
            "lint:types", "tsc", "mypy",
        ],
    }
}
