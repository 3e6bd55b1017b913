//! What an agent did through its tools, kept until a hook of the same client can show it to the user.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::platform;
use crate::store::record::{Deed, Record};
use crate::store::{Place, disk, journal};

/// Only the latest are kept, since a client without our hooks never collects them.
const KEPT: usize = 8;
const LIMIT: u64 = 1 << 20;

impl Place {
    fn unshown(&self) -> PathBuf {
        self.own.join("unshown")
    }

    fn deeds(&self, host: u32) -> Option<Vec<(String, Deed)>> {
        serde_json::from_str(&crate::text::read(&self.unshown().join(host.to_string()), LIMIT).ok()?).ok()
    }

    pub fn keep_unshown(&self, host: u32, id: &str, deed: Deed) -> Result<()> {
        let (_locked, dir) = (self.lock()?, self.unshown());
        for name in disk::names(&dir).iter().filter(|name| !name.parse().is_ok_and(platform::is_alive)) {
            let _ = disk::remove(&dir.join(name));
        }
        let mut deeds = self.deeds(host).unwrap_or_default();
        deeds.push((id.into(), deed));
        let (path, bytes) =
            (dir.join(host.to_string()), serde_json::to_vec(&deeds[deeds.len().saturating_sub(KEPT)..])?);
        let written = std::fs::create_dir_all(&dir).and_then(|()| disk::replace(&path, &bytes));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Each deed once, with its loop as it stands now. When there is none, this costs one look for a file.
    pub fn take_unshown(&self, host: u32) -> Vec<(Deed, Record)> {
        let path = self.unshown().join(host.to_string());
        let Some(_locked) = path.exists().then(|| self.lock().ok()).flatten() else { return Vec::new() };
        let deeds = self.deeds(host).unwrap_or_default();
        let _ = disk::remove(&path);
        let find = |id: &str| {
            self.reload(id)
                .map(|live| live.record)
                .or_else(|| journal::recent(self).find(|past| past.id == id))
        };
        deeds.into_iter().filter_map(|(id, deed)| Some((deed, find(&id)?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;

    #[test]
    fn the_latest_deeds_are_handed_once_to_their_own_client() {
        let scratch = Scratch::new();
        let (id, place, host) =
            (scratch.start("run ralph").record.id, &scratch.project.place, std::process::id());
        for _ in 0..KEPT + 2 {
            place.keep_unshown(host, &id, Deed::Amended(false)).unwrap();
        }
        assert_eq!([host + 1, host, host].map(|host| place.take_unshown(host).len()), [0, KEPT, 0]);
    }
}
