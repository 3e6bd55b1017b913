//! A small hidden file beside each state file.
//!
//! Someone who cancels a loop deletes the state file alone, while `git clean` and `git stash` take the mark too. In a
//! project that was moved, the mark says where the loop's record is.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Locked;
use crate::store::paths::STAGED;
use crate::store::record::Record;
use crate::store::{ProjectPaths, disk, journal};

/// With this end to its name, git ignores a mark as it does a state file.
const ENDING: &str = "-loop.local.md.mark";
const LIMIT: u64 = 64 << 10;
pub(super) const LOST_CHECK: &str = "its check, which is lost; say the condition again to get one";

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    pub id: String,
    pub started_at: Timestamp,
    pub has_check: bool,
    file: String,
    root: PathBuf,
}

impl ProjectPaths {
    pub(super) fn mark_path(&self, id: &str) -> PathBuf {
        self.states().join(format!("{STAGED}{id}{ENDING}"))
    }

    pub(super) fn has_mark(&self, record: &Record) -> bool {
        self.mark_path(&record.id).exists()
    }

    pub(super) fn is_stashed(&self, record: &Record) -> bool {
        let mark = format!("{}/{STAGED}{}{ENDING}", self.folders.in_project, record.id);
        crate::workspace::is_stashed(&self.root, &mark)
    }

    fn mark(&self, id: &str) -> Option<Mark> {
        let json = crate::text::read_bytes(&self.mark_path(id), LIMIT).ok()?;
        serde_json::from_slice(&json).ok().filter(|mark: &Mark| mark.id == id)
    }

    fn marked_ids(&self) -> impl Iterator<Item = String> {
        let id = |name: String| Some(name.strip_prefix(STAGED)?.strip_suffix(ENDING)?.to_owned());
        disk::names(&self.states()).into_iter().filter_map(id)
    }

    /// The mark of the state file with this name.
    pub(super) fn mark_on(&self, file: &str) -> Option<Mark> {
        self.marked_ids().filter_map(|id| self.mark(&id)).find(|mark| mark.file == file)
    }

    /// Where the project was, if it has been moved and not just copied.
    fn former(&self, mark: &Mark) -> Option<Self> {
        let former = Self::at(&self.folders, mark.root.clone());
        let is_copy =
            Self::new(&self.folders, &mark.root).root != self.root && former.mark_path(&mark.id).exists();
        (former.root != self.root && !is_copy).then_some(former)
    }

    /// The loop's record from where the project was, with its paths leading here.
    pub(super) fn moved_record(&self, mark: &Mark) -> Option<Record> {
        let former = self.former(mark)?;
        // A hook that still ran at the old place has ended the loop there for want of its state file.
        let record = journal::read_record(&former.record_path(&mark.id))
            .ok()
            .or_else(|| journal::recent(&former).find(|past| past.id == mark.id))
            .filter(|record| record.end.as_ref().is_none_or(|end| end.is_by_removal()))?;
        let mut record = Record { end: None, ..former.with_long_texts(record) };
        let texts = (std::mem::take(&mut record.order.prompt), record.order.task.take());
        let mut order = serde_json::to_value(&record.order).ok()?;
        move_paths(&mut order, &former.root, &self.root);
        record.order = serde_json::from_value(order).ok()?;
        (record.order.prompt, record.order.task) = texts;
        Some(record)
    }
}

/// Each kind of condition keeps paths of its own, so every text is looked at.
fn move_paths(value: &mut Value, from: &Path, to: &Path) {
    match value {
        Value::String(text) => {
            if let Ok(rest) = Path::new(text).strip_prefix(from) {
                *text =
                    to.components().chain(rest.components()).collect::<PathBuf>().to_string_lossy().into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| move_paths(item, from, to)),
        Value::Object(fields) => fields.values_mut().for_each(|field| move_paths(field, from, to)),
        _ => {}
    }
}

impl Locked<'_> {
    pub(super) fn put_mark(&self, record: &Record) -> Result<()> {
        let mark = Mark {
            id: record.id.clone(),
            started_at: record.started_at,
            has_check: record.order.conditions.label().is_some(),
            file: record.file.clone(),
            root: self.paths.root.clone(),
        };
        if self.paths.mark(&record.id).as_ref() != Some(&mark) {
            self.exclude_from_git();
            disk::create(&self.paths.mark_path(&record.id), &serde_json::to_vec(&mark)?)?;
        }
        Ok(())
    }

    /// Fetches the records of a project that was moved, and removes the marks that stand for nothing.
    pub(super) fn tidy_marks(&self) {
        let paths = self.paths;
        for id in paths.marked_ids().filter(|id| !paths.record_path(id).exists()) {
            let has_file = |mark: &Mark| {
                paths.states().join(&mark.file).exists()
                    && paths.records().iter().all(|other| other.file != mark.file)
            };
            match paths.mark(&id).filter(has_file) {
                Some(mark) => drop(self.fetch(&mark)),
                None => drop(disk::remove(&paths.mark_path(&id))),
            }
        }
    }

    fn fetch(&self, mark: &Mark) -> Result<()> {
        let (Some(former), Some(record)) = (self.paths.former(mark), self.paths.moved_record(mark)) else {
            return Ok(());
        };
        if former.keep(&mark.id).exists() {
            // A look at the loop may have made an empty store here already.
            let _ = std::fs::remove_dir_all(self.paths.keep(&mark.id));
            crate::platform::create_private_dir(&self.paths.baselines())?;
            std::fs::rename(former.keep(&mark.id), self.paths.keep(&mark.id))?;
        }
        self.save_record(&record)?;
        disk::remove(&former.record_path(&mark.id))?;
        self.put_mark(&record)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_paths_in_the_old_folder_are_moved() {
        let mut value =
            serde_json::json!({ "a": ["/old", "/old/web"], "b": ["/older", "cat /old/x", "web"] });
        move_paths(&mut value, "/old".as_ref(), "/new".as_ref());
        assert_eq!(
            value,
            serde_json::json!({ "a": ["/new", "/new/web"], "b": ["/older", "cat /old/x", "web"] })
        );
    }
}
