//! Keeps a long prompt out of a live record, so that the hook after each tool call need not read or write it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use super::Locked;
use crate::store::record::Record;
use crate::store::{ProjectPaths, disk, journal};

const LONG: usize = 8 << 10;

pub(super) fn stamp(path: &Path) -> Option<(u64, Timestamp)> {
    let meta = path.metadata().ok()?;
    Some((meta.len(), meta.modified().ok()?.try_into().ok()?))
}

impl ProjectPaths {
    fn long_texts_path(&self, record: &Record) -> PathBuf {
        self.keep(&record.id).join("prompt.json")
    }

    pub(super) fn file_stamp(&self, record: &Record) -> Option<(u64, Timestamp)> {
        stamp(&self.state_path(record))
    }

    /// The record with its prompt and task. If they are lost, the state file still has the prompt.
    pub(in crate::store) fn with_long_texts(&self, mut record: Record) -> Record {
        if record.long_texts.take().is_some() {
            let json = std::fs::read(self.long_texts_path(&record)).unwrap_or_default();
            (record.order.prompt, record.order.task) = serde_json::from_slice(&json).unwrap_or_default();
        }
        record
    }

    /// The record as it is written. One that has ended goes in the journal, and so is whole.
    pub(super) fn as_stored<'a>(&self, record: &'a Record) -> Result<Cow<'a, Record>> {
        if record.end.is_some() {
            return Ok(Cow::Owned(self.with_long_texts(record.clone())));
        } else if record.order.prompt.len() <= LONG {
            return Ok(Cow::Borrowed(record));
        }
        let (mut short, path) = (record.clone(), self.long_texts_path(record));
        let json = serde_json::to_vec(&(std::mem::take(&mut short.order.prompt), short.order.task.take()))?;
        short.long_texts = Some(xxh3_64(&json));
        let on_disk = journal::read_record(&self.record_path(&record.id)).ok();
        if on_disk.is_none_or(|on_disk| on_disk.long_texts != short.long_texts) {
            crate::platform::create_private_dir(&self.keep(&record.id))?;
            disk::replace(&path, &json)?;
        }
        Ok(Cow::Owned(short))
    }

    /// The records, without long texts, of the loops whose state file is as we left it.
    pub fn unedited_records(&self) -> impl Iterator<Item = Record> {
        let is_unedited =
            |record: &Record| record.file_stamp.is_some() && record.file_stamp == self.file_stamp(record);
        self.records().into_iter().filter(move |record| record.end.is_none() && is_unedited(record))
    }
}

impl Locked<'_> {
    /// Saves a change that the state file does not show, unless the record is no longer `before`. Says whether it did.
    pub fn save_tally(&self, before: &Record, after: &Record) -> bool {
        let on_disk = journal::read_record(&self.paths.record_path(&before.id));
        on_disk.is_ok_and(|on_disk| on_disk == *before) && self.save_record(after).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::testing::Scratch;
    use crate::rules::Ending;

    #[test]
    fn a_long_prompt_is_out_of_the_live_record_and_in_the_journal() {
        let (scratch, prompt) = (Scratch::new(), format!("run ralph\n```\n{}", "x".repeat(super::LONG)));
        let (open, paths) = (scratch.start(&prompt), &scratch.project.paths);
        assert_eq!(
            (paths.unedited_records().next().unwrap().order.prompt.len(), &open.record.order.prompt),
            (0, &prompt)
        );
        scratch.project.end(&open, Ending::Cancelled, "").unwrap();
        assert_eq!(crate::store::journal::recent(paths).next().unwrap().order.prompt, prompt);
    }
}
