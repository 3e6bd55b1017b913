//! Every issue under a beads epic is closed.

use serde::{Deserialize, Serialize};

use super::{Check, Scene, beads, open_items, section};
use crate::rules::{Finish, Observation, Terms};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EpicCondition {
    pub id: String,
    /// The id in the state file, while that differs.
    pub edited_id: Option<String>,
}

impl EpicCondition {
    /// The epic that is worked on.
    pub fn current_id(&self) -> &str {
        self.edited_id.as_deref().unwrap_or(&self.id)
    }
}

impl Check for EpicCondition {
    fn label(&self) -> Option<String> {
        Some(format!("epic {}", self.id))
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        let survey =
            beads::survey_within(scene.project, self.current_id(), scene.time_limit, scene.cancelled);
        Some(survey.map_or_else(Observation::broken, observation))
    }

    fn terms(&self) -> Terms {
        Terms { finish: Finish::Reached("every issue is closed"), counts_down: true }
    }

    fn instruction(&self, _: &str) -> Option<String> {
        Some(format!(
            "The loop ends when every issue under epic {} is closed. Take a ready one, \
             do it, and `bd close` it only once it is really done.",
            self.current_id()
        ))
    }
}

fn observation(epic: beads::Epic) -> Observation {
    if epic.open.is_empty() && epic.closed == 0 {
        return Observation::broken(format!("{} has no issues under it", epic.id));
    }
    let [open, ready] =
        [&epic.open, &epic.ready].map(|issues| Vec::from_iter(issues.iter().map(ToString::to_string)));
    let detail = section("Open issues", &open) + &section("Ready next", &ready[..ready.len().min(3)]);
    let obstacle = epic.stuck.then(|| "every open issue is blocked or deferred".into());
    Observation { obstacle, ..open_items(&open, &detail) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_epic_with_no_issues_proves_nothing() {
        let epic = |closed| beads::Epic {
            id: "t-1".into(),
            open: Vec::new(),
            ready: Vec::new(),
            closed,
            stuck: false,
        };
        assert_eq!([0, 1].map(|closed| observation(epic(closed)).is_unmet()), [true, false]);
    }
}
