//! The record of files whose start git does not hold.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::disk::{Reader, Stat};
use super::{MAX_TEXT, Origin};
use crate::guard;

/// The most that is copied for the guard.
const MAX_PACK: usize = 64 << 20;
/// Some file systems round times to two seconds, so a younger time does not prove a file untouched.
const SETTLED: Duration = Duration::from_secs(2);

/// One loose file at the start.
#[derive(Serialize, Deserialize)]
pub struct Loose {
    /// `None` for a tracked file that had been deleted.
    pub hash: Option<u64>,
    #[serde(default)]
    pub executable: Option<bool>,
    stamp: Option<(u64, SystemTime)>,
    /// Where its copy lies in the pack.
    copy: Option<Range<usize>>,
}

impl Loose {
    pub fn is_untouched(&self, now: Option<&Stat>, taken_at: SystemTime) -> bool {
        let settled = |(_, time)| taken_at.duration_since(time).is_ok_and(|age| age > SETTLED);
        self.stamp.is_some_and(settled) && self.stamp == now.and_then(stamp)
    }

    pub fn origin(self) -> Origin {
        match (self.hash, self.copy) {
            (None, _) => Origin::Absent,
            (_, Some(range)) => Origin::Copy(range),
            _ => Origin::Unknown,
        }
    }
}

fn stamp(stat: &Stat) -> Option<(u64, SystemTime)> {
    // A time before 1970 cannot be written as JSON.
    Some((stat.meta.len(), stat.meta.modified().ok().filter(|time| *time >= SystemTime::UNIX_EPOCH)?))
}

/// Records `paths` under `keep` and returns the record's name. With no paths, nothing is written.
pub fn record(root: &Path, keep: &Path, paths: Vec<String>, lines: &[String]) -> Result<Option<String>> {
    if paths.is_empty() {
        return Ok(None);
    }
    let mut reader = Reader::new(root);
    let mut pack = Vec::new();
    let mut files = BTreeMap::new();
    for path in paths {
        let stat = reader.stat(&path);
        let hash = reader.hash(stat.as_ref())?;
        let wanted = stat.as_ref().filter(|_| pack.len() < MAX_PACK && guard::watches(&path, lines));
        let copy = wanted.and_then(|stat| stat.bytes(MAX_TEXT)).map(|bytes| {
            pack.extend_from_slice(&bytes);
            pack.len() - bytes.len()..pack.len()
        });
        files.insert(
            path,
            Loose {
                hash,
                executable: stat.as_ref().and_then(Stat::executable),
                stamp: stat.as_ref().and_then(stamp),
                copy,
            },
        );
    }
    let index = serde_json::to_vec(&files)?;
    // Named by content, so that two baselines can share a folder.
    let name = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&index));
    let write = |ending: &str, bytes: &[u8]| -> Result<()> {
        fs::create_dir_all(keep)?;
        // A temporary file is readable by its owner alone.
        let mut file = tempfile::NamedTempFile::new_in(keep)?;
        file.write_all(bytes)?;
        file.persist(keep.join(format!("{name}.{ending}")))?;
        Ok(())
    };
    write("pack", &pack)
        .and_then(|()| write("json", &index))
        .with_context(|| format!("cannot record the project's state in {}", keep.display()))?;
    Ok(Some(name))
}

pub fn load(keep: &Path, name: Option<&str>) -> Result<BTreeMap<String, Loose>> {
    let Some(name) = name else { return Ok(BTreeMap::new()) };
    let path = keep.join(format!("{name}.json"));
    let read = || anyhow::Ok(serde_json::from_str(&crate::text::read(&path, 64 << 20)?)?);
    read().with_context(|| format!("cannot read the project's state at the start from {}", path.display()))
}

/// The copies, end to end. Empty if they are lost.
pub fn pack(keep: &Path, name: Option<&str>) -> Vec<u8> {
    name.and_then(|name| fs::read(keep.join(format!("{name}.pack"))).ok()).unwrap_or_default()
}
