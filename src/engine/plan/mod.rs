//! Works out how a condition will be checked.

mod detected;
mod list;

use super::{Project, Request};
use crate::conditions::{CommandCondition, Condition, Conditions, EpicCondition, WordsCondition};
use crate::language::{Form, Grammar, Kind, Part};
use crate::rules::{Caveat, DEFAULT_PROMISE};
use crate::store::holder::Origin;
use crate::toolchains::{self, Runner, Want};

/// The conditions that some words stand for.
#[derive(Debug, Default)]
pub struct Plan {
    pub conditions: Conditions,
    /// The work that an epic or a list stands for.
    pub implied_task: Option<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl Project {
    /// The plan for a new loop, with the conditions in its prompt's body.
    pub(super) fn first_plan(&self, grammar: &Grammar, request: &Request) -> Plan {
        let (frame, task) = (&request.frame, request.frame.task.as_deref().unwrap_or_default());
        let promise = frame.promise.as_deref().unwrap_or_default();
        let mut parts = grammar.condition(promise, task);
        let plan = self.plan_parts(grammar, request, &parts);
        let counts_passes = request.form == Form::AgentLoop && frame.promise.is_none();
        if counts_passes || request.explicit_verify || request.caller.is_agent() {
            return plan;
        }
        // A password such as DONE says nothing itself, so the body says what it stands for.
        let is_password = plan.conditions.label().is_none()
            && (!promise.trim().contains(' ') || request.prompt.contains(&format!("<promise>{promise}")));
        let password = is_password.then_some(frame.promise.as_deref().unwrap_or(DEFAULT_PROMISE));
        let in_body = grammar.conditions_in(&request.prompt, password);
        if in_body.is_empty() {
            return plan;
        }
        if is_password {
            parts = in_body;
        } else {
            parts.extend(in_body.into_iter().filter(|(_, part)| *part != Part::Other));
        }
        self.plan_parts(grammar, request, &parts)
    }

    /// `task` settles what "until they pass" refers to.
    pub(super) fn plan(&self, grammar: &Grammar, request: &Request, task: &str) -> Plan {
        let promise = request.frame.promise.as_deref().unwrap_or_default();
        self.plan_parts(grammar, request, &grammar.condition(promise, task))
    }

    fn plan_parts(&self, grammar: &Grammar, request: &Request, parts: &[(String, Part)]) -> Plan {
        let frame = &request.frame;
        let promise = frame.promise.as_deref().unwrap_or_default();
        let mut plan = Plan::default();

        // A command given beside the condition, not inside it, stands for all of it.
        let inside = parts.iter().any(|(_, part)| part.command().is_some());
        let whole = match &frame.verify {
            Some(line) if request.explicit_verify || !inside => Some(self.given(request, line)),
            _ => self.mapped(|key| same_words(key, promise)).map(Ok),
        };
        let covered = whole.is_some();
        let mut found =
            Vec::from_iter(whole.map(|runner| runner.map(|runner| CommandCondition::of(runner, false))));
        for (words, part) in parts {
            match part {
                Part::Checklist(name) if plan.implied_task.is_none() => {
                    plan.implied_task = Some(format!("work through {name}"));
                    found.push(self.checklist(request, name, &mut plan.notes));
                }
                _ if covered => {}
                // Beside an epic, such words only say that it is to be finished.
                Part::Other if frame.epic.is_some() => {}
                _ => found.extend(self.conditions_for(grammar, request, words, part, parts.len() == 1)),
            }
        }
        if let Some(id) = frame.epic.clone() {
            plan.implied_task = Some(format!("drain epic {id}"));
            found.push(Ok(Condition::Epic(EpicCondition { id, edited_id: None })));
        }
        for condition in found {
            plan.conditions.add(condition.unwrap_or_else(|why| Condition::Words(WordsCondition { why })));
        }
        let runners = plan.conditions.runners();
        plan.notes.extend(runners.iter().filter_map(|runner| self.whereabouts(runner)));
        if request.planning && !runners.is_empty() {
            plan.notes
                .push("No check runs in plan mode; until you leave it, the agent's word is taken.".into());
        }
        plan
    }

    /// The conditions for one part, or why there are none.
    fn conditions_for(
        &self,
        grammar: &Grammar,
        request: &Request,
        words: &str,
        part: &Part,
        alone: bool,
    ) -> Vec<Result<Condition, Caveat>> {
        let means_the_same = |key: &str| matches!((&grammar.condition(key, "")[..], part), ([(_, meant)], Part::Usual(..)) if meant == part);
        let command = |runner| CommandCondition::of(runner, matches!(part, Part::Usual(Kind::Tests, _)));
        if let Some(runner) =
            self.mapped(|key| same_words(key, words)).or_else(|| self.mapped(means_the_same))
        {
            return vec![Ok(command(runner))];
        }
        vec![match part {
            Part::Command(line) => self.given(request, line).map(command),
            Part::Usual(kind, tool) => {
                return self.detected(request, &Want { kind: *kind, tool: tool.clone() });
            }
            _ if alone => Err(Caveat::NoCommand),
            _ => Err(unchecked(format!("no command checks \"{words}\""))),
        }]
    }

    fn mapped(&self, is_meant: impl Fn(&str) -> bool) -> Option<Runner> {
        let (_, line) = self.settings.checks.iter().find(|(key, _)| is_meant(key))?;
        Some(Runner { line: line.clone(), dir: self.paths.root.clone() })
    }

    fn given(&self, request: &Request, line: &str) -> Result<Runner, Caveat> {
        match request.caller.origin {
            Origin::Agent | Origin::File => Err(unchecked("only the user can name a command to run")),
            _ if !request.explicit_verify && toolchains::acts_on_the_world(line) => {
                Err(unchecked(format!("`{line}` acts on the outside world, so it runs only after --verify")))
            }
            // In a chat the current folder is the agent's, and the user may not know where that is.
            Origin::Chat => Ok(Runner { line: line.into(), dir: self.paths.root.clone() }),
            Origin::Terminal | Origin::Run => Ok(Runner { line: line.into(), dir: request.dir.clone() }),
        }
    }
}

fn unchecked(why: impl ToString) -> Caveat {
    Caveat::Unchecked(why.to_string())
}

pub(super) fn same_words(one: &str, other: &str) -> bool {
    let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
    !one.trim().is_empty() && words(one) == words(other)
}

#[cfg(test)]
mod tests {
    use super::super::testing::Scratch;
    use super::*;

    fn planned(scratch: &Scratch, text: &str) -> (Vec<String>, bool) {
        let plan = scratch.project.plan(&Grammar::builtin(), &scratch.request(text), "");
        (
            plan.conditions.runners().iter().map(|runner| runner.line.clone()).collect(),
            plan.conditions.doubts().count() > 0,
        )
    }

    fn with_make() -> Scratch {
        let scratch = Scratch::new();
        scratch.write("Makefile", "test:\n\t./t\nlint:\n\t./l\n");
        scratch
    }

    #[test]
    fn a_condition_gets_neither_a_wider_nor_a_narrower_check() {
        let scratch = with_make();
        assert_eq!(
            planned(&scratch, "loop until tests and lint pass"),
            (vec!["make test".into(), "make lint".into()], false)
        );
        assert_eq!(planned(&scratch, "loop until the auth tests pass"), (vec![], true));
        assert_eq!(
            planned(&scratch, "loop until tests pass and the docs are nice"),
            (vec!["make test".into()], true)
        );
        assert_eq!(planned(&scratch, "loop until tests pass --verify ./ci"), (vec!["./ci".into()], false));
    }

    #[test]
    fn a_command_that_acts_on_the_world_needs_the_flag_and_an_agent_gets_none() {
        let scratch = Scratch::new();
        assert_eq!(planned(&scratch, "loop until `git push` succeeds"), (vec![], true));
        assert_eq!(planned(&scratch, "run ralph --verify \"git push\""), (vec!["git push".into()], false));
        let mut request = scratch.request("loop until `true` passes --verify true");
        request.caller.origin = Origin::Agent;
        assert!(scratch.project.plan(&Grammar::builtin(), &request, "").conditions.runners().is_empty());
    }

    #[test]
    fn settings_outrank_detection_and_outlive_it() {
        let mut scratch = with_make();
        let checks = [("tests pass", "./t"), ("the Auth tests pass", "./auth")];
        scratch.project.settings.checks = checks.map(|(key, line)| (key.into(), line.into())).into();
        scratch.project.settings.detect_checks = false;
        assert_eq!(planned(&scratch, "loop until the suite is green"), (vec!["./t".into()], false));
        assert_eq!(
            planned(&scratch, "loop until the auth tests pass and lint is clean"),
            (vec!["./auth".into()], true)
        );
    }
}
