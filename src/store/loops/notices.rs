//! What an agent did through its tools, kept until a hook of the same client can show it to the user.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::platform;
use crate::store::record::{LoopChange, Update};
use crate::store::{ProjectPaths, disk, journal};

/// Only the latest are kept, since a client without our hooks never collects them.
const KEPT: usize = 8;
const LIMIT: u64 = 1 << 20;

impl ProjectPaths {
    fn notices(&self) -> PathBuf {
        self.own.join("unshown")
    }

    fn changes(&self, host: u32) -> Option<Vec<(String, LoopChange)>> {
        serde_json::from_str(&crate::text::read(&self.notices().join(host.to_string()), LIMIT).ok()?).ok()
    }

    pub fn keep_notice(&self, host: u32, id: &str, change: LoopChange) -> Result<()> {
        let (_locked, dir) = (self.lock()?, self.notices());
        for name in disk::names(&dir).iter().filter(|name| !name.parse().is_ok_and(platform::is_alive)) {
            let _ = disk::remove(&dir.join(name));
        }
        let mut changes = self.changes(host).unwrap_or_default();
        changes.push((id.into(), change));
        let (path, bytes) =
            (dir.join(host.to_string()), serde_json::to_vec(&changes[changes.len().saturating_sub(KEPT)..])?);
        let written = std::fs::create_dir_all(&dir).and_then(|()| disk::replace(&path, &bytes));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Each change once, with its loop as it stands now. When there is none, this costs one look for a file.
    pub fn take_notices(&self, host: u32) -> Vec<Update> {
        let path = self.notices().join(host.to_string());
        let Some(_locked) = path.exists().then(|| self.lock().ok()).flatten() else { return Vec::new() };
        let changes = self.changes(host).unwrap_or_default();
        let _ = disk::remove(&path);
        let find = |id: &str| {
            self.reload(id)
                .map(|live| live.record)
                .or_else(|| journal::recent(self).find(|past| past.id == id))
        };
        let update = |(id, change): (String, LoopChange)| {
            let mut record = find(&id)?;
            if change != LoopChange::Ended {
                record.end = None;
            }
            Some(Update { change, record })
        };
        changes.into_iter().filter_map(update).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;

    #[test]
    fn the_latest_changes_are_handed_once_to_their_own_client() {
        let scratch = Scratch::new();
        let (id, paths, host) =
            (scratch.start("run ralph").record.id, &scratch.project.paths, std::process::id());
        for _ in 0..KEPT + 2 {
            paths.keep_notice(host, &id, LoopChange::Amended(false)).unwrap();
        }
        assert_eq!([host + 1, host, host].map(|host| paths.take_notices(host).len()), [0, KEPT, 0]);
    }
}
