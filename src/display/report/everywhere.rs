//! The loops of every project.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Status, state, summary};
use crate::display::{Screen, banner, words};
use crate::store::record::Record;
use crate::store::{ProjectPaths, journal};

/// Each loop that has not ended, with its project's folder.
pub struct Everywhere(Vec<(PathBuf, Record)>);

impl Everywhere {
    pub fn of(any: &ProjectPaths) -> Self {
        let mut all = Vec::new();
        for (paths, records) in journal::everywhere(any) {
            match paths {
                Some(paths) => all
                    .extend(Status::of(&paths).loops.into_iter().map(|record| (paths.root.clone(), record))),
                None => all.extend(records.into_iter().map(|record| (record.order.dir.clone(), record))),
            }
        }
        all.retain(|(project, _)| project.is_dir());
        all.sort_by_key(|(project, record)| (record.holder.is_idle(), project.clone(), record.started_at));
        Self(all)
    }

    pub fn json(&self) -> Value {
        let entry = |(project, record): &(PathBuf, Record)| {
            let mut entry = summary(record);
            entry["project"] = json!(project.to_string_lossy());
            entry
        };
        json!({
            "state": self.0.first().map_or("none", |(_, record)| state(record)),
            "loops": self.0.iter().map(entry).collect::<Vec<_>>(),
        })
    }

    pub fn text(&self, screen: Screen) -> String {
        let entry = |(project, record): &(PathBuf, Record)| {
            let state = if record.holder.is_abandoned() && !record.holder.is_paused() {
                "left"
            } else {
                state(record)
            };
            let head = format!("{:<9}{state:<8}{:>7}  ", record.id, banner::position(record));
            let task = words::line(banner::task(record), screen.columns.saturating_sub(head.len()).max(10));
            let mut facts = vec![crate::text::path(project)];
            facts.extend(record.order.sites.current.iter().filter(|top| !project.starts_with(top)).map(
                |top| {
                    let branch =
                        record.order.worktree.as_ref().map(|worktree| format!("on {}", worktree.branch));
                    branch.unwrap_or_else(|| format!("in {}", crate::text::path(top)))
                },
            ));
            facts.extend(banner::standing(record).into_iter().chain(banner::costs(record.progress.spent)));
            format!("{head}{task}\n         {}", words::line(&facts.join(" · "), 4096))
        };
        self.0
            .iter()
            .map(entry)
            .reduce(|all, entry| format!("{all}\n{entry}"))
            .unwrap_or("No loop is running anywhere.".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;

    #[test]
    fn a_loop_whose_project_was_deleted_is_not_listed() {
        let scratch = Scratch::new();
        let paths = &scratch.project.paths;
        scratch.start("run ralph");
        assert_eq!(Everywhere::of(paths).json()["loops"][0]["project"], json!(paths.root));
        std::fs::remove_dir_all(&paths.root).unwrap();
        assert_eq!(Everywhere::of(paths).json(), json!({ "state": "none", "loops": [] }));
    }
}
