//! Remembers which epic a drain holds, so that a later drain can give it back after a kill.
//!
//! Each drain keeps a file locked. The system frees the lock however the process dies, and a reused process id
//! cannot fool it.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::conditions::beads;
use crate::store::ProjectPaths;

/// A name in the tracker that nobody else has, and the epic that it may hold there.
pub struct Claim {
    root: PathBuf,
    actor: String,
    pub epic: Option<String>,
    file: File,
    path: PathBuf,
}

fn folder(paths: &ProjectPaths) -> PathBuf {
    paths.home.join("claims").join(format!("{:016x}", xxh3_64(paths.root.as_os_str().as_encoded_bytes())))
}

impl Claim {
    pub fn new(paths: &ProjectPaths) -> Result<Self> {
        let actor =
            format!("ralphloop-drain-{}-{:x}", std::process::id(), jiff::Timestamp::now().as_microsecond());
        let path = folder(paths).join(&actor);
        let file = fs::create_dir_all(folder(paths))
            .and_then(|()| File::create_new(&path))
            .and_then(|file| file.lock().map(|()| file))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { root: paths.root.clone(), actor, epic: None, file, path })
    }

    /// The claims of this project's drains that have died with an epic in hand.
    pub fn orphans(paths: &ProjectPaths) -> Vec<Self> {
        let open = |entry: fs::DirEntry| {
            let (path, mut epic) = (entry.path(), String::new());
            let mut file = File::options().read(true).write(true).open(&path).ok()?;
            file.try_lock().ok()?;
            (&mut file).take(1024).read_to_string(&mut epic).ok()?;
            // An empty file may be a new drain's, about to be locked.
            let epic = Some(Some(epic).filter(|epic| !epic.is_empty())?);
            Some(Self {
                root: paths.root.clone(),
                actor: entry.file_name().into_string().ok()?,
                epic,
                file,
                path,
            })
        };
        fs::read_dir(folder(paths)).into_iter().flatten().flatten().filter_map(open).collect()
    }

    /// False if the epic is closed or someone else has it. It is written down first, so no kill can lose it.
    pub fn take(&mut self, epic: &str) -> Result<bool> {
        self.write(Some(epic))?;
        let won = beads::claim(&self.root, epic, &self.actor)?;
        if !won {
            self.write(None)?;
        }
        Ok(won)
    }

    /// Gives the epic back, unless it is closed or has passed to someone else. Says whether it did.
    pub fn release(&mut self) -> Result<bool> {
        let Some(epic) = self.epic.clone() else { return Ok(false) };
        let ours = match beads::release(&self.root, &epic, &self.actor) {
            // A deleted epic would otherwise be complained of for ever.
            Err(cause) if format!("{cause:#}").contains("no issue found") => false,
            ours => ours?,
        };
        self.write(None).map(|()| ours)
    }

    /// Closes the epic in the name under which it was claimed.
    pub fn close(&self, epic: &str, reason: &str) -> Result<()> {
        beads::close_as(&self.root, epic, &self.actor, reason)
    }

    /// Drops the claim without asking the tracker.
    pub fn forget(&mut self) -> Result<()> {
        self.write(None)
    }

    fn write(&mut self, epic: Option<&str>) -> Result<()> {
        self.epic = epic.map(String::from);
        let mut file = &self.file;
        file.set_len(0)
            .and_then(|()| file.rewind())
            .and_then(|()| file.write_all(epic.unwrap_or_default().as_bytes()))
            .and_then(|()| file.sync_data())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.epic.is_none() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_an_orphan_only_once_its_drain_is_gone() {
        let dir = tempfile::tempdir().unwrap();
        let paths = ProjectPaths::scratch(dir.path(), dir.path());
        let mut claim = Claim::new(&paths).unwrap();
        claim.write(Some("t-long.1")).unwrap();
        claim.write(Some("t-1")).unwrap();
        assert!(Claim::orphans(&paths).is_empty());
        claim.file.unlock().unwrap();
        let mut orphan = Claim::orphans(&paths).remove(0);
        assert_eq!((orphan.epic.as_deref(), &orphan.actor), (Some("t-1"), &claim.actor));
        orphan.forget().unwrap();
        drop(orphan);
        assert!(!claim.path.exists());
    }
}
