//! Works out how a condition will be checked.

mod detected;
mod list;
mod mentions;
mod parts;

use super::{Project, Request};
use crate::conditions::{CommandCondition, Condition, Conditions, EpicCondition, Tolerated, WordsCondition};
use crate::language::{Form, Frame, Grammar, Kind, Measure, Part, Target};
use crate::rules::{Caveat, DEFAULT_PROMISE};
use mentions::is_checked;
use parts::repeated;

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
        let parts = grammar.condition(promise, task);
        let alone = || self.plan_parts(grammar, request, &parts, &[]);
        let counts_passes = request.form == Form::AgentLoop && frame.promise.is_none();
        if counts_passes || request.explicit_verify || request.caller.is_agent() {
            return alone();
        }
        // A password such as DONE says nothing itself, so the body says what it stands for.
        let may_be_a_password =
            !promise.trim().contains(' ') || request.prompt.contains(&format!("<promise>{promise}"));
        if let Some(plan) = may_be_a_password.then(alone).filter(|plan| plan.conditions.label().is_none()) {
            let password = frame.promise.as_deref().unwrap_or(DEFAULT_PROMISE);
            let in_body = grammar.conditions_in(&request.prompt, Some(password));
            return if in_body.is_empty() {
                plan
            } else {
                self.plan_message(grammar, request, &in_body, Vec::new())
            };
        }
        // "Work through PLAN.md until tests pass" asks for both.
        let mut list = grammar.condition("", task);
        list.retain(|(_, part)| matches!(part, Part::Checklist(_)));
        self.plan_message(grammar, request, &parts, list)
    }

    /// `task` settles what "until they pass" refers to.
    pub(super) fn plan(&self, grammar: &Grammar, request: &Request, task: &str) -> Plan {
        let parts = grammar.condition(request.frame.promise.as_deref().unwrap_or_default(), task);
        match request.caller.is_agent() || request.explicit_verify {
            true => self.plan_parts(grammar, request, &parts, &[]),
            false => self.plan_message(grammar, request, &parts, Vec::new()),
        }
    }

    /// The plan for a condition together with all else that the user's message demands.
    fn plan_message(
        &self,
        grammar: &Grammar,
        request: &Request,
        parts: &[(String, Part)],
        mut more: Vec<(String, Part)>,
    ) -> Plan {
        // A command's own promise outranks an "until" in its task, unless it could be proven without that.
        let is_open = request.form != Form::Phrase && parts.iter().all(|(_, part)| *part == Part::Other);
        let awaited = if is_open { Vec::new() } else { grammar.awaited_in(&request.prompt) };
        for (words, part) in awaited.into_iter().chain(grammar.conditions_in(&request.prompt, None)) {
            if part == Part::Other || parts.iter().chain(&more).all(|(_, other)| *other != part) {
                more.push((words, part));
            }
        }
        let mut plan = self.plan_parts(grammar, request, parts, &more);
        if plan.conditions.cover_the_goal() {
            let all = Vec::from_iter(parts.iter().chain(&more).map(|(_, part)| part));
            let mut mentions = grammar.mentions_in(&request.prompt).into_iter();
            if let Some((words, _)) =
                mentions.find(|(_, mention)| !is_checked(mention, &all, &plan.conditions))
            {
                let why = no_command_for(&crate::text::line(&words, 120));
                plan.conditions.add(Condition::Words(WordsCondition { why }));
            }
        }
        plan
    }

    /// `more` is what the message demands apart from its condition.
    fn plan_parts(
        &self,
        grammar: &Grammar,
        request: &Request,
        parts: &[(String, Part)],
        more: &[(String, Part)],
    ) -> Plan {
        let frame = &request.frame;
        let promise = frame.promise.as_deref().unwrap_or_default();
        let mut plan = Plan::default();

        // A command given beside the condition, not inside it, stands for all of it.
        let inside = parts.iter().any(|(_, part)| part.command().is_some());
        let verify = frame.verify.as_ref().filter(|_| request.explicit_verify || !inside);
        let whole = match verify {
            Some(line) => Some(self.given(request, line)),
            None => self.mapped(|key| same_words(key, promise)).map(Ok),
        };
        let covered = whole.is_some();
        let mut found = Vec::from_iter(whole.map(|runner| runner.map(CommandCondition::of)));
        let stated = parts.len();
        let parts = Vec::from_iter(parts.iter().chain(more.iter().filter(|part| !parts.contains(part))));
        for (at, (words, part)) in parts.iter().enumerate() {
            match part {
                Part::Checklist(name) if plan.implied_task.is_none() => {
                    plan.implied_task = Some(format!("work through {name}"));
                    found.push(self.checklist(request, name, &mut plan.notes));
                }
                // One pass of that command is no streak, and says nothing of what another one prints.
                Part::InARow(times, _) if verify.is_some() => found = repeated(found, *times),
                Part::NothingFound(_) | Part::Number(Target { measure: Measure::Command(_), .. })
                    if verify.is_some() =>
                {
                    found.extend(self.conditions_for(grammar, request, words, part, false))
                }
                // Nor does one command stand for several checks that the project has, unless a flag says so.
                Part::Usual(..) if verify.is_some() && !request.explicit_verify && stated > 1 => found
                    .extend(
                        self.conditions_for(grammar, request, words, part, false)
                            .into_iter()
                            .filter(Result::is_ok),
                    ),
                _ if covered && (at < stated || matches!(part, Part::Usual(Kind::Tests, _))) => {}
                // Beside an epic, such words only say that it is to be finished.
                Part::Other if frame.epic.is_some() && at < stated => {}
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
        // "Tests pass and nothing regresses" asks for all of them.
        let has = |wanted: fn(&Part) -> bool| parts.iter().any(|(_, part)| wanted(part));
        let is_for_new_failures = has(|part| *part == Part::NoNewFailures)
            && !has(|part| matches!(part, Part::Usual(Kind::Tests, _)));
        let (old, named): (Vec<_>, _) =
            frame.ignore.iter().cloned().partition(|name| name == Frame::OLD_FAILURES);
        let tolerated = Tolerated { old: is_for_new_failures || !old.is_empty(), named, at_start: None };
        if tolerated != Tolerated::default() {
            plan.conditions.tolerate(tolerated);
        }
        plan.notes.extend(self.notes_on(&plan.conditions, request));
        plan
    }

    fn notes_on(&self, conditions: &Conditions, request: &Request) -> Vec<String> {
        let mut notes =
            Vec::from_iter(conditions.all_runners().filter_map(|runner| self.whereabouts(runner)));
        let has_ci = conditions.0.iter().any(|condition| matches!(condition, Condition::Ci(_)));
        if has_ci {
            let wait = crate::text::time(self.settings.check_timeout.as_secs());
            notes.push(format!("The agent must commit and push; CI is then awaited for up to {wait}."));
        }
        if request.planning && (has_ci || conditions.all_runners().next().is_some()) {
            notes.push("No check runs in plan mode; until you leave it, the agent's word is taken.".into());
        }
        notes
    }
}

fn unchecked(why: impl ToString) -> Caveat {
    Caveat::Unchecked(why.to_string())
}

fn no_command_for(words: &str) -> Caveat {
    unchecked(format!("no command checks \"{words}\""))
}

pub(super) fn same_words(one: &str, other: &str) -> bool {
    let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
    !one.trim().is_empty() && words(one) == words(other)
}

#[cfg(test)]
mod tests {
    use super::super::testing::Scratch;
    use super::*;
    use crate::store::holder::Origin;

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
    fn a_given_command_keeps_the_streak_and_the_number_beside_it() {
        let scratch = Scratch::new();
        let plan = |text| scratch.project.plan(&Grammar::builtin(), &scratch.request(text), "").conditions;
        assert_eq!(plan("loop until tests pass 5 times in a row --verify ./t").commands().unwrap().times, 5);
        assert_eq!(plan("loop until `./b` is under 9 --verify ./t").label().unwrap(), "./t, ./b (under 9)");
        assert_eq!(plan("loop until `git push` prints nothing --verify ./t").label().unwrap(), "./t");
    }

    #[test]
    fn a_demand_in_another_sentence_is_checked_or_leaves_a_doubt() {
        let scratch = with_make();
        let plan = |text| scratch.project.first_plan(&Grammar::builtin(), &scratch.request(text)).conditions;
        for (text, label, doubts) in [
            ("loop until tests pass. `./l.sh` must pass too.", "make test, ./l.sh", 0),
            ("loop until it works. Check with `./t`. Make sure `./l` passes.", "./t, ./l", 0),
            ("loop until tests pass. Lint must be clean on Windows.", "make test", 1),
            ("loop until tests pass. The page should be blue.", "make test", 0),
        ] {
            assert_eq!(
                (plan(text).label().unwrap(), plan(text).doubts().count()),
                (label.into(), doubts),
                "{text}"
            );
        }
        let amended = planned(&scratch, "loop until tests pass. Lint must be clean too.");
        assert_eq!(amended, (vec!["make test".into(), "make lint".into()], false));
        let streak = plan("loop until `./t.sh` passes. It has to pass 10 times in a row.");
        assert_eq!(streak.commands().unwrap().times, 10);
    }

    #[test]
    fn old_and_named_failures_are_tolerated_only_where_that_is_said() {
        let scratch = with_make();
        let tolerated = |text| {
            let plan = scratch.project.plan(&Grammar::builtin(), &scratch.request(text), "");
            let Tolerated { old, named, .. } = plan.conditions.commands().unwrap().tolerated.clone();
            (old, named.join(" "))
        };
        assert_eq!(tolerated("loop until tests pass"), (false, "".into()));
        assert_eq!(tolerated("loop until tests pass and there are no regressions"), (false, "".into()));
        assert_eq!(tolerated("loop until there are no new failures"), (true, "".into()));
        assert_eq!(tolerated("loop until tests pass, ignore the pre-existing failures"), (true, "".into()));
        assert_eq!(tolerated("loop until tests pass except test_x"), (false, "test_x".into()));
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
