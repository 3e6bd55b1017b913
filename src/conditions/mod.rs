//! The kinds of condition that a loop can hold. Each looks at the world and gives an [`Observation`].

pub mod beads;
pub mod checklist;
mod ci;
mod climb;
mod command;
mod coverage;
mod epic;
pub mod measure;
mod nothing;
mod number;
pub mod probe;
mod scene;
mod stages;
mod ticks;
mod unchecked;

use serde::{Deserialize, Serialize};

pub use ci::CiCondition;
pub use climb::ClimbCondition;
pub use command::{CommandCondition, SuiteSearch, Tolerated};
pub use coverage::CoverageCondition;
pub use epic::EpicCondition;
pub use nothing::NothingCondition;
pub use number::{Bound, NumberCondition};
pub use scene::Scene;
pub use ticks::ChecklistCondition;
pub use unchecked::{PassesCondition, WordsCondition};

use crate::rules::{Caveat, CheckStatus, Finish, Observation, Terms};
use crate::toolchains::Runner;

/// How many failures or open items are named, and in how many columns each.
const NAMED: usize = 10;
const NAME_WIDTH: usize = 120;

/// One kind of condition.
pub trait Check {
    /// What is run or read, for people. `None` if nothing is.
    fn label(&self) -> Option<String>;

    /// Looks at the world. `None` if the look was cancelled.
    fn observe(&mut self, scene: &mut Scene) -> Option<Observation>;

    /// The commands that it runs in the project.
    fn runners(&self) -> &[Runner] {
        &[]
    }

    /// Whether it is tried before any work is done.
    fn is_tried_first(&self) -> bool {
        !self.runners().is_empty()
    }

    /// What it means for how the loop is judged.
    fn terms(&self) -> Terms {
        Terms::default()
    }

    /// What the agent is told, where the loop does not end by a promise. `label` is that of all conditions.
    fn instruction(&self, _label: &str) -> Option<String> {
        None
    }
}

/// A condition as it is stored. They are looked at in this order, the cheap ones first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Condition {
    Epic(EpicCondition),
    Checklist(ChecklistCondition),
    Nothing(NothingCondition),
    Command(CommandCondition),
    Number(NumberCondition),
    Coverage(CoverageCondition),
    Ci(CiCondition),
    Words(WordsCondition),
    Passes(PassesCondition),
    Climb(ClimbCondition),
}

/// The one place that lists the kinds, for both forms of reference.
macro_rules! as_check {
    ($condition:expr) => {
        match $condition {
            Condition::Epic(check) => check,
            Condition::Checklist(check) => check,
            Condition::Command(check) => check,
            Condition::Nothing(check) => check,
            Condition::Number(check) => check,
            Condition::Coverage(check) => check,
            Condition::Ci(check) => check,
            Condition::Words(check) => check,
            Condition::Passes(check) => check,
            Condition::Climb(check) => check,
        }
    };
}

/// All that must hold for a loop to end. It is fixed when the user states it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions(pub Vec<Condition>);

impl Conditions {
    fn checks(&self) -> impl Iterator<Item = &dyn Check> {
        self.0.iter().map(|condition| -> &dyn Check { as_check!(condition) })
    }

    /// Looks at each in turn, up to the first that is not met. `None` if that was cancelled.
    pub fn observe(&mut self, scene: &mut Scene) -> Option<Vec<Observation>> {
        let mut observations: Vec<Observation> = Vec::new();
        for condition in &mut self.0 {
            let check: &mut dyn Check = as_check!(condition);
            observations.push(check.observe(scene)?);
            if observations.iter().any(Observation::is_unmet) {
                break;
            }
        }
        Some(observations)
    }

    /// Looks at all that is tried before any work is done. The others are given as unchecked.
    pub fn try_first(&mut self, scene: &mut Scene) -> Option<Vec<Observation>> {
        let look = |condition: &mut Condition| {
            let check: &mut dyn Check = as_check!(condition);
            if check.is_tried_first() { check.observe(scene) } else { Some(Observation::default()) }
        };
        self.0.iter_mut().map(look).collect()
    }

    pub fn is_tried_first(&self) -> bool {
        self.checks().any(Check::is_tried_first)
    }

    /// What each one runs or reads.
    pub fn labels(&self) -> impl Iterator<Item = Option<String>> {
        self.checks().map(Check::label)
    }

    /// All that is run or read, for people. `None` if nothing is.
    pub fn label(&self) -> Option<String> {
        self.checks().filter_map(Check::label).reduce(|all, label| format!("{all}, {label}"))
    }

    /// A list ends the loop by itself only if nothing else needs the agent's word. An epic always does.
    fn finisher(&self) -> Option<&dyn Check> {
        let check = self.checks().find(|check| check.terms() != Terms::default())?;
        let terms = check.terms();
        (terms.counts_down || terms.finish == Finish::LastPass || self.doubts().next().is_none())
            .then_some(check)
    }

    pub fn terms(&self) -> Terms {
        self.finisher().map(Check::terms).unwrap_or_default()
    }

    pub fn instruction(&self) -> Option<String> {
        self.finisher()?.instruction(&self.label().unwrap_or_default())
    }

    /// Whether every part of the goal has a check.
    pub fn cover_the_goal(&self) -> bool {
        self.label().is_some() && self.doubts().next().is_none()
    }

    /// Why the agent's word is needed for all or a part of it.
    pub fn doubts(&self) -> impl Iterator<Item = &Caveat> {
        self.0.iter().filter_map(|condition| {
            if let Condition::Words(words) = condition { Some(&words.why) } else { None }
        })
    }

    pub fn commands(&self) -> Option<&CommandCondition> {
        self.0
            .iter()
            .find_map(|condition| if let Condition::Command(own) = condition { Some(own) } else { None })
    }

    /// The commands of every kind of condition.
    pub fn all_runners(&self) -> impl Iterator<Item = &Runner> {
        self.checks().flat_map(Check::runners)
    }

    /// The commands that must succeed.
    pub fn runners(&self) -> &[Runner] {
        self.commands().map_or(&[], |commands| &commands.runners)
    }

    pub fn checklist(&self) -> Option<&ChecklistCondition> {
        self.0
            .iter()
            .find_map(|condition| if let Condition::Checklist(list) = condition { Some(list) } else { None })
    }

    pub fn epic(&self) -> Option<&EpicCondition> {
        self.0
            .iter()
            .find_map(|condition| if let Condition::Epic(epic) = condition { Some(epic) } else { None })
    }

    pub fn epic_mut(&mut self) -> Option<&mut EpicCondition> {
        self.0
            .iter_mut()
            .find_map(|condition| if let Condition::Epic(epic) = condition { Some(epic) } else { None })
    }

    /// Lets these failures stay. Says whether there is a command that could have them.
    pub fn tolerate(&mut self, tolerated: Tolerated) -> bool {
        let applies = self.commands().is_some();
        if applies {
            self.add(Condition::Command(CommandCondition { tolerated, ..CommandCondition::default() }));
        }
        applies
    }

    /// Adds a condition in its place. Commands are gathered in one, since the guard judges them together.
    pub fn add(&mut self, new: Condition) {
        if self.0.contains(&new) {
            return;
        }
        match (self.0.iter_mut().find(|old| matches!(old, Condition::Command(_))), new) {
            (Some(Condition::Command(old)), Condition::Command(new)) => old.join(new),

            (_, new) => self.0.push(new),
        }
        self.0.sort_by_key(|condition| match condition {
            Condition::Epic(_) => 0,
            Condition::Checklist(_) => 1,
            Condition::Nothing(_) => 2,
            Condition::Ci(_) => 4,
            _ => 3,
        });
    }
}

fn first_names<'a>(all: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    all.into_iter().take(NAMED).map(|name| crate::text::line(name, NAME_WIDTH)).collect()
}

/// A heading and the first few of a list; nothing for an empty one.
fn section(heading: &str, all: &[String]) -> String {
    let rest = (all.len() > NAMED).then(|| format!("and {} more", all.len() - NAMED));
    let lines: String = first_names(all).into_iter().chain(rest).map(|name| format!("- {name}\n")).collect();
    if all.is_empty() { lines } else { format!("{heading} ({}):\n{lines}", all.len()) }
}

/// The observation of a list in which these items are `open`.
fn open_items(open: &[String], detail: &str) -> Observation {
    Observation {
        status: if open.is_empty() { CheckStatus::Passed } else { CheckStatus::Failed },
        failures: Some(open.len() as u32),
        left: first_names(open),
        signature: xxhash_rust::xxh3::xxh3_64(open.join("\n").as_bytes()),
        items: true,
        detail: detail.trim_end().into(),
        ..Observation::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_cut_and_counted() {
        let text = section("Open", &vec!["x".repeat(500); 60]);
        assert!(text.starts_with("Open (60):") && text.ends_with("- and 50 more\n") && text.len() < 1400);
    }

    #[test]
    fn a_list_needs_no_promise_unless_words_stand_beside_it() {
        let mut conditions = Conditions(vec![Condition::Checklist(ChecklistCondition::default())]);
        assert!(conditions.instruction().is_some());
        conditions.add(Condition::Words(WordsCondition { why: Caveat::NoCommand }));
        assert_eq!(conditions.terms(), Terms::default());
    }
}
