//! Finds the conditions for one part of a goal. Only the user's commands and the project's own are ever chosen.

use std::path::Path;

use super::{Project, Request, no_command_for, same_words, unchecked};
use crate::conditions::{
    Bound, CiCondition, CommandCondition, Condition, CoverageCondition, NothingCondition, NumberCondition,
};
use crate::language::{Grammar, Kind, Measure, Part, Target};
use crate::rules::Caveat;
use crate::store::holder::Origin;
use crate::toolchains::{self, Runner, Want};
use crate::workspace::Repository;

const TESTS: Part = Part::Usual(Kind::Tests, None);

/// Conditions, and for each piece that has none, the reason.
type Planned = Vec<Result<Condition, Caveat>>;

impl Project {
    /// `alone` says that the goal has no other part.
    pub(super) fn conditions_for(
        &self,
        grammar: &Grammar,
        request: &Request,
        words: &str,
        part: &Part,
        alone: bool,
    ) -> Planned {
        let means_the_same = |key: &str| {
            let is_named = matches!(part, Part::Usual(..) | Part::Subset(..) | Part::Ci);
            is_named && matches!(&grammar.condition(key, "")[..], [(_, meant)] if meant == part)
        };

        if let Some(runner) =
            self.mapped(|key| same_words(key, words)).or_else(|| self.mapped(means_the_same))
        {
            return vec![Ok(CommandCondition::of(runner))];
        }
        let within = |part| self.conditions_for(grammar, request, words, part, alone);
        vec![match part {
            Part::Command(line) => self.given(request, line).map(CommandCondition::of),
            Part::Usual(kind, tool) => {
                return self.detected(request, &Want { kind: *kind, tool: tool.clone() });
            }
            Part::Subset(subset, tool) => {
                return listed(self.subset(request, subset, tool.as_deref()), |commands| {
                    &mut commands.singled_out
                });
            }
            Part::Runner(words) => return self.named_runner(request, words),
            Part::NoNewFailures => return listed(within(&TESTS), |commands| &mut commands.lenient),
            Part::InARow(times, part) => return repeated(within(part), *times),
            Part::Number(target @ Target { measure: Measure::Command(line), .. }) => {
                let (bound, name) = (bound(target), target.name.clone().unwrap_or_default());
                self.given(request, line).map(|runner| {
                    Condition::Number(NumberCondition::new(runner, bound, name, target.or_past))
                })
            }
            Part::Number(target) => return with_coverage(within(&TESTS), target),
            Part::NothingFound(line) => self
                .given(request, &with_new_files(line))
                .map(|runner| Condition::Nothing(NothingCondition { runner })),
            Part::Ci if !self.settings.detect_checks => Err(unchecked("detected checks are turned off")),
            Part::Ci => {
                CiCondition::new(self.lasting_folder(&request.dir)).map(Condition::Ci).map_err(unchecked)
            }
            _ if alone => Err(Caveat::NoCommand),
            _ => Err(no_command_for(words)),
        }]
    }

    /// The project's root, unless `dir` is in another repository. The agent may delete a folder below it.
    fn lasting_folder<'a>(&'a self, dir: &'a Path) -> &'a Path {
        let top = |dir| Repository::around(dir).map(|repository| repository.top);
        if top(dir) == top(&self.paths.root) { &self.paths.root } else { dir }
    }

    pub(super) fn mapped(&self, is_meant: impl Fn(&str) -> bool) -> Option<Runner> {
        let (_, line) = self.settings.checks.iter().find(|(key, _)| is_meant(key))?;
        Some(Runner { line: line.clone(), dir: self.paths.root.clone() })
    }

    pub(super) fn given(&self, request: &Request, line: &str) -> Result<Runner, Caveat> {
        let is_flagged = request.explicit_verify && request.frame.verify.as_deref() == Some(line);
        match request.caller.origin {
            Origin::Agent | Origin::File => Err(unchecked("only the user can name a command to run")),
            _ if !is_flagged && toolchains::acts_on_the_world(line) => {
                Err(unchecked(format!("`{line}` acts on the outside world, so it runs only after --verify")))
            }
            // In a chat the current folder is the agent's, and the user may not know where that is.
            Origin::Chat => Ok(Runner { line: line.into(), dir: self.paths.root.clone() }),
            Origin::Terminal | Origin::Run => Ok(Runner { line: line.into(), dir: request.dir.clone() }),
        }
    }
}

/// The same, with each command to pass this many times in a row.
pub(super) fn repeated(mut planned: Planned, times: u32) -> Planned {
    for condition in &mut planned {
        if let Ok(Condition::Command(commands)) = condition {
            commands.times = commands.times.max(times);
            commands.runners.iter_mut().for_each(uncache);
        }
    }
    planned
}

/// Some runners answer from a cache when no file has changed, which would make one pass look like many.
fn uncache(Runner { line, .. }: &mut Runner) {
    if let Some(fresh) = toolchains::run::afresh(line) {
        *line = fresh;
    }
}

/// `git grep` passes over a file that was added or moved and not yet staged.
fn with_new_files(line: &str) -> String {
    let has_a_scope =
        ["--cached", "--no-index", "--untracked", "--recurse", "HEAD"].iter().any(|word| line.contains(word));
    if has_a_scope { line.into() } else { line.replacen("git grep ", "git grep --untracked ", 1) }
}

fn bound(target: &Target) -> Bound {
    Bound {
        comparison: target.comparison,
        value: target.bound,
        unit: target.unit.clone().unwrap_or_default(),
    }
}

/// Each of the project's test suites must reach the target.
fn with_coverage(tests: Planned, target: &Target) -> Planned {
    // "Coverage above 0.9" is a share of one.
    let is_share = target.unit.is_none() && target.bound < 1.0;
    let value = if is_share { (target.bound * 1e4).round() / 100.0 } else { target.bound };
    let measured = |runner: &Runner| {
        let bound = Bound { value, unit: "%".into(), ..bound(target) };
        CoverageCondition::new(runner, bound).map(Condition::Coverage).map_err(unchecked)
    };
    let each = tests.into_iter().flat_map(|planned| match planned {
        Ok(Condition::Command(suite)) => suite.runners.iter().map(measured).collect(),
        other => vec![other],
    });
    each.collect()
}

/// Puts the runners on one of the lists that say where old failures may stay.
fn listed(
    mut found: Vec<Result<Condition, Caveat>>,
    list: fn(&mut CommandCondition) -> &mut Vec<Runner>,
) -> Vec<Result<Condition, Caveat>> {
    for condition in &mut found {
        if let Ok(Condition::Command(commands)) = condition {
            *list(commands) = commands.runners.clone();
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::super::super::testing::Scratch;
    use super::*;

    fn label(scratch: &Scratch, goal: &str, origin: Origin) -> Option<String> {
        let mut request = scratch.request(&format!("loop until {goal}"));
        request.caller.origin = origin;
        scratch.project.plan(&Grammar::builtin(), &request, "").conditions.label()
    }

    #[test]
    fn an_agent_can_name_no_command_of_any_kind() {
        let scratch = Scratch::new();
        for goal in ["`./a` is under 5", "`./a` finds nothing", "`./a` passes 3 times in a row"] {
            assert!(label(&scratch, goal, Origin::Chat).unwrap().starts_with("./a"), "{goal}");
            assert_eq!(label(&scratch, goal, Origin::Agent), None, "{goal}");
        }
    }

    #[test]
    fn a_streak_does_not_come_from_a_cache() {
        let line = |goal| label(&Scratch::new(), goal, Origin::Chat).unwrap();
        assert!(line("`./gradlew test` passes 3 times in a row").starts_with("./gradlew test --rerun-tasks"));
        assert_eq!(line("`./gradlew test` passes"), "./gradlew test");
    }

    #[test]
    fn settings_choose_the_command_for_a_streak_for_coverage_and_for_ci() {
        let mut scratch = Scratch::new();
        let checks = [("tests pass", "go test ./x"), ("CI is green", "./ci")];
        scratch.project.settings.checks = checks.map(|(key, line)| (key.into(), line.into())).into();
        for (goal, expected) in [
            ("the suite is green 3 times in a row", "go test ./x"),
            ("coverage is above 0.9", "go test ./x -cover (over 90%)"),
            ("CI passes", "./ci"),
        ] {
            assert!(label(&scratch, goal, Origin::Chat).unwrap().starts_with(expected), "{goal}");
        }
    }

    #[test]
    fn git_grep_looks_at_new_files_too() {
        let label = label(&Scratch::new(), "`git grep TODO` finds nothing", Origin::Chat);
        assert_eq!(label.unwrap(), "git grep --untracked TODO (finds nothing)");
    }
}
