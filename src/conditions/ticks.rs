//! Every item of a checklist is ticked.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::checklist::{self, Item, LeftOut};
use super::{Check, Scene, open_items, section};
use crate::rules::{Finish, Observation, Terms};

/// At most this many changed files are searched for items that were filed away.
const ARCHIVES: usize = 32;
const DELETED: &str =
    "Deleted, which is not finishing; nor is striking out, skipping or rewording. Put these back and do them";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChecklistCondition {
    /// As the user named it.
    pub name: String,
    pub path: PathBuf,
    /// Every item that was seen in it, so that a deleted one stays owed.
    pub seen: Vec<Item>,
    #[serde(default)]
    pub left_out: LeftOut,
}

impl ChecklistCondition {
    fn items(&self, path: &Path) -> Result<Vec<Item>> {
        let entries = checklist::read(path)?;
        if entries.is_empty() {
            let examples = r#"`- [ ] task` or `"passes": false`"#;
            return Err(anyhow!(
                "cannot use the checklist {}: it has no items, such as {examples}",
                path.display()
            ));
        }
        Ok(self.left_out.apply(entries, &self.seen))
    }

    /// The other lists of this kind that were written during the loop. An older copy proves nothing.
    fn archives(&self, scene: &Scene, own: &Path) -> Vec<Vec<Item>> {
        let Some(changes) = scene.changes else { return Vec::new() };
        let mut paths: Vec<_> =
            changes.diff.changed.iter().map(|name| changes.workspace.root.join(name)).collect();
        paths.retain(|path| path != own && path.extension() == own.extension());
        paths.sort_by_key(|path| path.file_name() != own.file_name());
        paths.iter().take(ARCHIVES).filter_map(|path| self.items(path).ok()).collect()
    }

    /// The list that holds the most of our items, if any does. Of two such, the one with more left to do.
    fn moved(&self, archives: Vec<Vec<Item>>) -> Option<Vec<Item>> {
        let all = reopened(self.seen.iter().map(|item| &item.text));
        let scored = archives.into_iter().map(|items| (checklist::compare(&all, &items), items));
        let related = scored.filter(|(progress, _)| progress.removed.len() < all.len());
        related.min_by_key(|(progress, _)| (progress.removed.len(), progress.done)).map(|(_, items)| items)
    }

    fn compare(&mut self, now: Vec<Item>, archives: impl FnOnce(&Self) -> Vec<Vec<Item>>) -> Observation {
        let mut progress = checklist::compare(&self.seen, &now);
        if !progress.removed.is_empty() {
            let filed: Vec<_> = archives(self).into_iter().flatten().filter(|item| item.done).collect();
            progress.removed = checklist::compare(&reopened(&progress.removed), &filed).removed;
        }
        let detail =
            section(&format!("Open in {}", self.name), &progress.open) + &section(DELETED, &progress.removed);
        self.seen = [now, reopened(&progress.removed)].concat();
        let deleted = progress.removed.iter().map(|text| format!("{text} (deleted)"));
        open_items(&Vec::from_iter(progress.open.into_iter().chain(deleted)), &detail)
    }
}

fn reopened<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<Item> {
    texts.into_iter().map(|text| Item { text: text.clone(), done: false }).collect()
}

impl Check for ChecklistCondition {
    fn label(&self) -> Option<String> {
        Some(self.name.clone())
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        let path = scene.here(&self.path);
        Some(match self.items(&path) {
            Ok(now) => self.compare(now, |list| list.archives(scene, &path)),
            Err(cause) => {
                let is_gone = !path.exists() || checklist::read(&path).is_ok();
                let moved = is_gone.then(|| self.moved(self.archives(scene, &path))).flatten();
                // A list that git does not track is not in a new worktree, and is ticked where it was.
                match moved.or_else(|| self.items(&self.path).ok().filter(|_| !path.exists())) {
                    Some(now) => self.compare(now, |_| Vec::new()),
                    None => Observation::broken(cause),
                }
            }
        })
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
        list.compare(vec![item("parse flags", true), item("write the manual", false)], |_| Vec::new());
        for _ in 0..2 {
            let seen = list.compare(vec![item("parse flags", true)], |_| Vec::new());
            assert_eq!(seen.left, ["write the manual (deleted)"]);
        }
    }
}
