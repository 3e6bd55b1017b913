//! A session's last message, when it started no loop but may have been an order.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::record::Record;
use super::{ProjectPaths, disk, state_file};
use crate::language::Frame;

/// Offers that no session took up are cleared once there are this many.
const KEPT: usize = 32;
const VERSION: u32 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub message: String,
    pub frame: Frame,
    /// The loop that the agent's answer would start. It is kept until the turn ends.
    #[serde(default)]
    pub draft: Option<Box<Record>>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    offer: T,
}

impl ProjectPaths {
    fn offer_path(&self, session: &str) -> PathBuf {
        self.own.join("offers").join(format!("{:016x}", xxh3_64(session.as_bytes())))
    }

    pub fn make_offer(&self, session: &str, offer: &Offer) -> Result<()> {
        let dir = self.own.join("offers");
        if disk::names(&dir).len() >= KEPT {
            std::fs::remove_dir_all(&dir)?;
        }
        std::fs::create_dir_all(dir)?;
        Ok(disk::create(
            &self.offer_path(session),
            &serde_json::to_vec(&Stored { version: VERSION, offer })?,
        )?)
    }

    pub fn offer(&self, session: &str) -> Option<Offer> {
        let text = crate::text::read(&self.offer_path(session), 4 * state_file::LIMIT).ok()?;
        let stored: Stored<Offer> = serde_json::from_str(&text).ok()?;
        (stored.version <= VERSION).then_some(stored.offer)
    }

    /// An offer stands for one message only.
    pub fn take_offer(&self, session: &str) -> Option<Offer> {
        self.offer(session).filter(|_| disk::remove(&self.offer_path(session)).is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offer_is_taken_once_and_only_by_its_session() {
        let dir = tempfile::tempdir().unwrap();
        let (paths, offer) = (
            ProjectPaths::scratch(dir.path(), dir.path()),
            Offer { message: "x".into(), frame: Frame::default(), draft: None },
        );
        paths.make_offer("../a", &offer).unwrap();
        assert_eq!(
            [paths.take_offer("b"), paths.take_offer("../a"), paths.take_offer("../a")],
            [None, Some(offer), None]
        );
    }
}
