//! Asks the toolchains for the project's own commands.

use std::path::{Path, PathBuf};

use super::{Project, Request, unchecked};
use crate::conditions::{CommandCondition, Condition, SuiteSearch};
use crate::language::{Grammar, Kind, Subset};
use crate::rules::Caveat;
use crate::toolchains::{self, Detected, Runner, Want};
use crate::workspace::Repository;

impl Project {
    /// The conditions for a usual check, and the reason for any part of it that has no command.
    pub(super) fn detected(&self, request: &Request, want: &Want) -> Vec<Result<Condition, Caveat>> {
        let mut found = self.conditions_of(request, |start, root| toolchains::detect(want, start, root));
        if let (Kind::Tests, None, Some(Ok(Condition::Command(commands)))) =
            (want.kind, &want.tool, found.first_mut())
        {
            commands.every_suite =
                Some(SuiteSearch { start: request.dir.clone(), ceiling: self.ceiling(&request.dir) });
        }
        found
    }

    /// The same for some of the tests.
    pub(super) fn subset(
        &self,
        request: &Request,
        subset: &Subset,
        tool: Option<&str>,
    ) -> Vec<Result<Condition, Caveat>> {
        self.conditions_of(request, |start, root| toolchains::detect_subset(subset, tool, start, root))
    }

    /// The condition for a runner's command that the user wrote with no backticks.
    pub(super) fn named_runner(&self, request: &Request, words: &[String]) -> Vec<Result<Condition, Caveat>> {
        let condition = self.given(request, &words.join(" ")).and_then(|given| {
            let runner = toolchains::detect_runner(words, &given.dir, &self.ceiling(&given.dir));
            let runner = runner.ok_or_else(|| unchecked("the command's words cannot be passed on safely"))?;
            Ok(CommandCondition::of(runner))
        });
        vec![condition]
    }

    fn conditions_of(
        &self,
        request: &Request,
        find: impl Fn(&Path, &Path) -> Detected,
    ) -> Vec<Result<Condition, Caveat>> {
        if !self.settings.detect_checks {
            return vec![Err(unchecked("detected checks are turned off"))];
        }
        let Detected { commands, gaps } = find(&request.dir, &self.ceiling(&request.dir));
        let commands = commands.into_iter().map(|(runner, _)| Ok(CommandCondition::of(runner)));
        commands.chain(gaps.into_iter().map(|gap| Err(unchecked(gap)))).collect()
    }

    /// What the check of a new loop would be and why, a sentence a line. Nothing is run.
    pub fn explain_check(&self, grammar: &Grammar, request: &Request) -> Vec<String> {
        let plan = self.first_plan(grammar, request);
        let (runners, ceiling) = (plan.conditions.runners(), self.ceiling(&request.dir));
        let kinds =
            [Kind::Tests, Kind::Build, Kind::Lint, Kind::Types].into_iter().filter(|_| !runners.is_empty());
        let usual = kinds
            .flat_map(|kind| toolchains::detect(&Want { kind, tool: None }, &request.dir, &ceiling).commands);
        let usual: Vec<_> = usual.collect();
        let why = |runner: &Runner| match usual.iter().find(|(other, _)| other == runner) {
            _ if self.settings.checks.iter().any(|(_, line)| *line == runner.line) => {
                "the settings map the condition to it"
            }
            _ if request.frame.verify.as_ref() == Some(&runner.line) => "you gave it",
            Some((_, why)) => why,
            None => "that is how this project runs what you named",
        };
        let mut lines = vec![format!("Check: {}", plan.conditions.label().as_deref().unwrap_or("none"))];
        lines.extend(runners.iter().map(|runner| format!("  `{}`, since {}", runner.line, why(runner))));
        let times = plan.conditions.commands().map(|commands| commands.times).filter(|&times| times > 1);
        lines.extend(times.map(|times| format!("  It must pass {times} times in a row")));
        lines.extend(plan.notes.iter().map(|note| format!("  {note}")));
        lines.extend(plan.conditions.doubts().map(|doubt| format!("  At best `claimed`: {doubt}")));
        lines
    }

    /// `npm test` means another thing in each folder, so any but the project's own is named.
    pub(super) fn whereabouts(&self, Runner { line, dir }: &Runner) -> Option<String> {
        let root = &self.paths.root;
        let folder = match root.strip_prefix(dir) {
            Ok(below) => below.iter().map(|_| "..").collect(),
            Err(_) => dir.strip_prefix(root).unwrap_or(dir).to_owned(),
        };
        (dir != root).then(|| format!("`{line}` runs in {}", folder.display()))
    }

    /// How far up a manifest or lock file is looked for. A session may start deep inside its repository.
    fn ceiling(&self, dir: &Path) -> PathBuf {
        let root = &self.paths.root;
        // A repository of dotfiles is nobody's project.
        let top = Repository::around(dir)
            .map(|repository| repository.top)
            .filter(|top| root.starts_with(top) && Some(top) != home().as_ref());
        top.unwrap_or_else(|| root.clone())
    }
}

fn home() -> Option<PathBuf> {
    std::env::home_dir()?.canonicalize().ok()
}
