//! Turns a baseline of format 1 into a snapshot. It held a commit, and hashes and some copies of the other files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::snapshot::WorkingIndex;
use super::{Snapshot, Workspace};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OldBaseline {
    taken_at: SystemTime,
    start: OldStart,
    /// The folder that was compared, if that was not the project's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elsewhere: Option<PathBuf>,
}

/// `loose` names the files that hold the hashes and the copies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldStart {
    Lazy { commit: Option<String> },
    Git { commit: Option<String>, loose: Option<String> },
    Folder { loose: Option<String> },
}

#[derive(Deserialize)]
struct LooseFile {
    /// `None` for a tracked file that had been deleted.
    hash: Option<u64>,
    executable: Option<bool>,
    copy: Option<Range<usize>>,
}

impl Workspace {
    /// The snapshot that would have been taken in the baseline's place.
    pub fn migrate(&self, old: &OldBaseline) -> Result<Snapshot> {
        let (commit, loose) = match &old.start {
            OldStart::Lazy { commit } => {
                (commit.as_deref().or(self.repository.as_ref().map(|_| "HEAD")), None)
            }
            OldStart::Git { commit, loose } => (commit.as_deref(), loose.as_ref()),
            OldStart::Folder { loose } => (None, loose.as_ref()),
        };
        let read =
            |ending| loose.map(|name| std::fs::read(self.store.join(format!("{name}.{ending}")))).transpose();
        let files = read("json").context("cannot read the project's state at the start")?;
        let mut files: BTreeMap<String, LooseFile> =
            files.map_or(Ok(BTreeMap::new()), |json| serde_json::from_slice(&json))?;
        let copies = read("pack")?.unwrap_or_default();

        let (now, index) = (self.snapshot()?, WorkingIndex::empty(self)?);
        if let Some(commit) = commit {
            index.run(&["read-tree", "--end-of-options", commit], &[])?;
        }
        let is_old = |path: &str| {
            let written = self.root.join(path).symlink_metadata().and_then(|meta| meta.modified());
            written.is_ok_and(|at| at < old.taken_at)
        };
        if matches!(old.start, OldStart::Lazy { .. }) {
            let unlisted =
                self.diff(&index.snapshot()?, &now)?.changed.into_iter().filter(|path| is_old(path));
            files.extend(
                unlisted.map(|path| (path, LooseFile { hash: Some(0), executable: None, copy: None })),
            );
        }
        let prefix = String::from_utf8(index.run(&["rev-parse", "--show-prefix"], &[])?)?;
        let (mut as_now, mut entries, mut uncopied) = (String::new(), String::new(), now.uncopied.clone());
        uncopied.retain(|path, _| is_old(path));
        for (path, file) in files.into_iter().filter(|(path, _)| !now.uncopied.contains_key(path)) {
            let is_same = || {
                std::fs::read(self.root.join(&path))
                    .is_ok_and(|bytes| Some(xxhash_rust::xxh3::xxh3_64(&bytes)) == file.hash)
            };
            if file.hash.is_none() {
                index.run(&["update-index", "--force-remove", "--", &path], &[])?;
            } else if is_old(&path) && file.copy.is_none() || is_same() {
                as_now += &format!("{path}\0");
            } else if let Some(copy) = file.copy.and_then(|range| copies.get(range)) {
                let id = String::from_utf8(index.run(&["hash-object", "-w", "--stdin"], copy)?)?;
                let mode = if file.executable == Some(true) { 100_755 } else { 100_644 };
                entries += &format!("{mode} {}\t{}{path}\0", id.trim(), prefix.trim());
            } else {
                uncopied.insert(path, 0);
            }
        }
        index.run(&["update-index", "--add", "--replace", "-z", "--stdin"], as_now.as_bytes())?;
        index.run(&["update-index", "-z", "--index-info"], entries.as_bytes())?;
        let snapshot = Snapshot { uncopied, ..index.snapshot()? };
        self.secure(&snapshot).map(|()| snapshot)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::ScratchTree;

    #[test]
    fn a_commit_with_loose_files_becomes_the_same_start() {
        let tree = ScratchTree::committed(&[("clean", "1"), ("dirty", "1"), ("gone", "1")]);
        let commit = tree
            .sh("git rev-parse HEAD; rm gone; mkdir ../store; printf was > ../store/l.pack; echo 2 > dirty");
        let files =
            json!({ "dirty": { "hash": 1, "copy": { "start": 0, "end": 3 } }, "gone": { "hash": null } });
        std::fs::write(tree.root.join("../store/l.json"), files.to_string()).unwrap();
        let old = json!({ "taken_at": std::time::SystemTime::UNIX_EPOCH, "start": { "git": { "commit": commit, "loose": "l" } } });
        let start = tree.workspace().migrate(&serde_json::from_value(old).unwrap()).unwrap();
        assert_eq!(tree.earlier(&start), [("dirty".into(), Some("was".into()))]);
    }
}
