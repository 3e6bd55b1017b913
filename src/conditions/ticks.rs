//! Every item of a checklist is ticked.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::checklist::{self, Item};
use super::{Check, Scene, open_items, section};
use crate::rules::{Finish, Observation, Terms};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChecklistCondition {
    /// As the user named it.
    pub name: String,
    pub path: PathBuf,
    /// Every item that was seen in it, so that a deleted one stays owed.
    pub seen: Vec<Item>,
}

impl ChecklistCondition {
    fn compare(&mut self, now: Vec<Item>) -> Observation {
        let progress = checklist::compare(&self.seen, &now);
        let detail = section(&format!("Open in {}", self.name), &progress.open)
            + &section("Deleted, which is not finishing; put these back and do them", &progress.removed);
        let lost = progress.removed.iter().map(|text| Item { text: text.clone(), done: false });
        self.seen = now.into_iter().chain(lost).collect();
        let deleted = progress.removed.iter().map(|text| format!("{text} (deleted)"));
        open_items(&Vec::from_iter(progress.open.into_iter().chain(deleted)), &detail)
    }
}

impl Check for ChecklistCondition {
    fn label(&self) -> Option<String> {
        Some(self.name.clone())
    }

    fn observe(&mut self, _: &mut Scene) -> Option<Observation> {
        Some(checklist::read(&self.path).map_or_else(Observation::broken, |now| self.compare(now)))
    }

    fn terms(&self) -> Terms {
        Terms { finish: Finish::Reached("every item is ticked"), counts_down: false }
    }

    fn instruction(&self, label: &str) -> Option<String> {
        Some(format!(
            "The loop ends when every item is ticked ({label}). Tick one only once it is really done."
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_that_is_added_and_then_deleted_stays_owed() {
        let item = |text: &str, done| Item { text: text.into(), done };
        let mut list =
            ChecklistCondition { seen: vec![item("parse flags", false)], ..ChecklistCondition::default() };
        list.compare(vec![item("parse flags", true), item("write the manual", false)]);
        for _ in 0..2 {
            assert_eq!(list.compare(vec![item("parse flags", true)]).left, ["write the manual (deleted)"]);
        }
    }
}
