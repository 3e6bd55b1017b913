//! Tells whether a check has more to do after its tests, which a failing test would keep from being done.

use super::candidates::CheckCandidate;
use super::folder::ProjectFolder;
use crate::shell::{self, Feed};
use crate::toolchains::recipes::Recipes;
use crate::toolchains::{ECOSYSTEMS, Runner};

/// The most scripts and recipes that are followed.
const MAX_FOLLOWED: usize = 100;
/// Programs that cannot fail a check.
#[rustfmt::skip]
const HARMLESS: &[&str] = &["echo", "printf", "true", ":", "exit", "cd", "set", "export", "tee", "tail", "cat", "rm"];

/// Whether anything is left to run once the first test runner has failed. True also where that cannot be told.
pub fn has_later_steps(runner: &Runner) -> bool {
    let mut walk =
        StepWalk { folder: ProjectFolder::new(&runner.dir, &runner.dir), steps: Vec::new(), followed: 0 };
    walk.follow(&runner.line, Feed::Whole);
    walk.steps.iter().position(|&runs_tests| runs_tests).is_none_or(|first| first + 1 < walk.steps.len())
}

struct StepWalk {
    folder: ProjectFolder,
    /// For each command in order, whether it is a test runner.
    steps: Vec<bool>,
    followed: usize,
}

impl StepWalk {
    fn follow(&mut self, text: &str, feed: Feed) {
        self.followed += 1;
        let commands = shell::parse(text, feed).commands;
        let paths = Vec::from_iter(commands.iter().flat_map(|command| command.words.iter().take(2)));
        for words in shell::programs(text, feed) {
            let is_it = |path: &&&String| {
                path.rsplit('/').next() == Some(&words[0]) && self.folder.is_shell_script(path)
            };
            let script = paths
                .iter()
                .find(is_it)
                .filter(|_| !ECOSYSTEMS.iter().any(|own| own.wrapper == Some(&words[0])));
            match &words[..] {
                _ if self.followed > MAX_FOLLOWED => self.steps.push(false),
                [cd, to] if cd == "cd" && feed == Feed::Whole => self.folder.dir.push(to),
                // Each line of a recipe starts afresh, and we do not tell its lines apart.
                [cd, _] if cd == "cd" => self.followed = MAX_FOLLOWED + 1,
                [program, ..] if HARMLESS.contains(&program.as_str()) || program.contains('=') => {}
                _ => match script {
                    Some(path) => self.follow(&self.folder.text(path), Feed::Whole),
                    None => self.command(words),
                },
            }
        }
    }

    fn command(&mut self, words: Vec<String>) {
        let own = Vec::from_iter(words[1..].iter().map(String::as_str).take_while(|word| *word != "--"));
        let operands =
            Vec::from_iter(own.iter().copied().filter(|word| !word.starts_with('-') && !word.contains('=')));
        let asked = ECOSYSTEMS.iter().find_map(|system| {
            let runner =
                system.task_runner.as_ref().filter(|runner| runner.programs.contains(&words[0].as_str()))?;
            let recipes =
                (runner.read)(&self.folder.text(system.markers.iter().find(|name| self.folder.has(name))?));
            let mut names = (runner.recipes_for)(&words[0], &operands);
            names.retain(|name| recipes.contains_key(name));
            Some((recipes, names)).filter(|(_, names)| !names.is_empty())
        });
        // A flag may send a task runner to other folders, or to many.
        let is_plain = own.iter().all(|word| !word.starts_with('-') || ["-s", "--silent"].contains(word));
        if let Some((recipes, names)) = asked.filter(|_| is_plain) {
            return names.iter().for_each(|name| self.recipe(&recipes, name));
        }
        let candidate = CheckCandidate { commands: vec![words], ..CheckCandidate::new("", "") };
        let launchers =
            ["npm test", "pnpm test", "yarn test", "composer test", "turbo", "nx", "lerna", "tox", "nox"];
        self.steps.push(candidate.languages() > 0 && !candidate.runs_any(&launchers));
    }

    fn recipe(&mut self, recipes: &Recipes, name: &str) {
        self.followed += 1;
        match recipes.get(name).filter(|_| self.followed <= MAX_FOLLOWED) {
            Some(recipe) => {
                recipe.needs.iter().for_each(|need| self.recipe(recipes, need));
                self.follow(&recipe.body, recipe.feed);
            }
            None => self.steps.push(false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_after_the_tests_are_found_through_scripts_and_targets() {
        let dir = tempfile::tempdir().unwrap();
        for (name, text) in [
            (
                "package.json",
                r#"{"scripts": {"test": "tsc && jest", "all": "npm test && eslint", "a": "jest", "posta": "tsc"}}"#,
            ),
            ("Makefile", "test:\n\tpytest\nboth: test lint\nlint:\n\truff check\nloop: loop\n"),
            ("one.sh", "set -e\npytest\necho done"),
            ("two.sh", "pytest\nmypy ."),
        ] {
            std::fs::write(dir.path().join(name), text).unwrap();
        }
        let has = |line: &&str| has_later_steps(&Runner { line: (*line).into(), dir: dir.path().into() });
        let alone = [
            "pytest -q | tail",
            "uv run pytest",
            "npm test",
            "make test",
            "./one.sh",
            "cargo build && cargo test",
        ];
        assert_eq!(alone.into_iter().find(has), None);
        let more = [
            "pytest && mypy .",
            "npm run all",
            "npm run a",
            "make both",
            "sh two.sh",
            "./unread",
            "pnpm -r test",
            "make loop",
        ];
        assert_eq!(more.into_iter().find(|line| !has(line)), None);
    }
}
