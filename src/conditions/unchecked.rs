//! Conditions that nothing looks at.

use serde::{Deserialize, Serialize};

use super::{Check, Scene};
use crate::rules::{Caveat, Finish, Observation, Terms};

/// A part of the goal for which the agent's word is taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordsCondition {
    pub why: Caveat,
}

impl Check for WordsCondition {
    fn label(&self) -> Option<String> {
        None
    }

    fn observe(&mut self, _: &mut Scene) -> Option<Observation> {
        Some(Observation::unchecked(self.why.clone()))
    }
}

/// As many refinement passes as the limit on rounds allows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassesCondition {}

impl Check for PassesCondition {
    fn label(&self) -> Option<String> {
        None
    }

    fn observe(&mut self, _: &mut Scene) -> Option<Observation> {
        Some(Observation::default())
    }

    fn terms(&self) -> Terms {
        Terms { finish: Finish::LastPass, counts_down: false }
    }

    fn instruction(&self, _: &str) -> Option<String> {
        Some("The loop ends after its last pass; no promise ends it early.".into())
    }
}

#[cfg(test)]
mod tests {
    use super::super::Condition;

    #[test]
    fn a_kind_with_no_fields_is_stored_by_its_name() {
        assert_eq!(
            serde_json::to_string(&Condition::Passes(super::PassesCondition {})).unwrap(),
            r#"{"kind":"passes"}"#
        );
    }
}
