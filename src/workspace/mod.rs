//! The folder in which the agent works: snapshots of it, and their differences. This is the only git code.
//!
//! A snapshot is a git tree. It is written with an index and an object folder of our own, so the user's are only read.

mod changes;
mod git;
mod head;
mod nested;
mod noise;
mod patch;
mod restore;
mod snapshot;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod trim;
mod v1;
mod worktree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use changes::Changes;
pub use git::{Repository, is_stashed, is_tracked, unignored_files};
pub use patch::FileChange;
pub use restore::Restored;
pub use v1::OldBaseline;
pub use worktree::Worktree;

/// Git's mode for a file that is not there.
const ABSENT: &str = "000000";

/// A folder, and the private store for its snapshots.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    store: PathBuf,
    /// `None` where no repository has a say in what is ignored.
    repository: Option<Repository>,
    /// Paths that begin so, at any depth, are ralphloop's or the host's own.
    own_files: Vec<String>,
}

/// All tracked and untracked files at one time, and no ignored ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    tree: String,
    /// It was taken with a repository's rules, and cannot be compared without them.
    in_repository: bool,
    /// Files past the cap on what is copied, and ignored repositories, each with a hash of lengths and times.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    uncopied: BTreeMap<String, u64>,
}

/// How two snapshots differ, by content and the executable bit alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff {
    /// Equal for equal differences, and 0 for none.
    pub fingerprint: u64,
    /// The added, edited and deleted files: sorted, below the root, with `/` between folders.
    pub changed: Vec<String>,
    /// The earlier object of each file that can be read back; `None` for one that was added.
    earlier: BTreeMap<String, Option<String>>,
}

/// One file that differs between two trees.
struct Entry {
    /// Below the root.
    name: Vec<u8>,
    /// The mode and object on each side; `None` where there is no such file.
    old: Option<(String, String)>,
    new: Option<(String, String)>,
}

impl Diff {
    /// The files that were not there before.
    pub fn added(&self) -> impl Iterator<Item = &String> {
        self.earlier.iter().filter(|(_, object)| object.is_none()).map(|(path, _)| path)
    }
}

impl Snapshot {
    /// A short name by which [`Workspace::find`] gives it back.
    pub fn id(&self) -> String {
        match self.uncopied.is_empty() {
            true => self.tree.clone(),
            false => format!("{}-{:016x}", self.tree, xxh3_64(format!("{:?}", self.uncopied).as_bytes())),
        }
    }
}

impl Workspace {
    pub fn new(root: &Path, store: &Path, own_files: Vec<String>) -> Self {
        // A folder that its repository ignores would look unchanged for ever.
        let is_ignored = |repository: &Repository| {
            let mut command = git::command(root);
            command.env_remove("GIT_LITERAL_PATHSPECS");
            repository.top != root && git::run(command, &["check-ignore", "-q", "."], &[]).is_ok()
        };
        let repository = Repository::around(root).filter(|repository| !is_ignored(repository));
        Self { root: root.to_owned(), store: store.to_owned(), repository, own_files }
    }

    /// Whether a snapshot shows what is in `dir`.
    pub fn sees(&self, dir: &Path) -> bool {
        dir.strip_prefix(&self.root).is_ok_and(|way| !self.is_noise(&format!("{}/", way.to_string_lossy())))
    }

    /// Whether a snapshot shows a file of this name that is not ignored.
    fn shows(&self, path: &str) -> bool {
        !self.is_noise(path) && !noise::BuildFolders::default().contain(&self.root, path)
    }

    fn is_noise(&self, path: &str) -> bool {
        let mut at_any_depth =
            [path].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
        noise::by_name(path)
            || at_any_depth.any(|rest| self.own_files.iter().any(|own| rest.starts_with(own)))
    }

    /// Git with our objects. With `borrow` it can read the repository's too, and then does not copy them.
    fn git(&self, borrow: bool) -> Command {
        let mut command = git::command(&self.root);
        let Some(repository) = &self.repository else {
            command.env("GIT_DIR", &self.store).env("GIT_WORK_TREE", &self.root);
            return command;
        };
        command.env("GIT_OBJECT_DIRECTORY", self.store.join("objects"));
        // A sparse index cannot be read without the repository's trees.
        if borrow || repository.own_dir.join("info/sparse-checkout").exists() {
            let objects = repository
                .common_dir
                .join("objects")
                .to_string_lossy()
                .replace('\\', "\\\\")
                .replace('"', "\\\"");
            command.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", format!("\"{objects}\""));
        }
        command
    }

    /// Git that only reads objects. It is given no index, since it would read all of a large one for nothing.
    fn git_on_objects(&self) -> Command {
        let mut command = self.git(true);
        command.env("GIT_INDEX_FILE", self.store.join("no-index"));
        command
    }

    /// The snapshot of this id, if it was taken here.
    pub fn find(&self, id: &str) -> Result<Snapshot> {
        let (tree, rest) = id.split_once('-').unwrap_or((id, ""));
        let read = || serde_json::from_slice(&std::fs::read(self.uncopied_path(rest)).ok()?).ok();
        let uncopied = if rest.is_empty() { Some(BTreeMap::new()) } else { read() };
        let is_there =
            || git::run(self.git(true), &["cat-file", "-e", "--end-of-options", tree], &[]).is_ok();
        let uncopied = uncopied.filter(|_| is_there()).context("its files are no longer kept")?;
        Ok(Snapshot { tree: tree.into(), in_repository: self.repository.is_some(), uncopied })
    }

    fn uncopied_path(&self, hash: &str) -> PathBuf {
        self.store.join(format!("uncopied-{hash}.json"))
    }

    /// The files that differ between two trees, less noise.
    fn entries(&self, from: &Snapshot, to: &Snapshot) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        if from.tree == to.tree {
            return Ok(entries);
        }
        let args = ["diff-tree", "-r", "-z", "--no-renames", "--relative", &from.tree, &to.tree];
        let output = git::run(self.git_on_objects(), &args, &[])?;
        let mut records = git::records(&output);
        while let (Some(fields), Some(name)) = (records.next(), records.next()) {
            let fields = String::from_utf8_lossy(&fields[1..]);
            let side = |mode: &str, object: &str| (mode != ABSENT).then(|| (mode.into(), object.into()));
            if let [old_mode, mode, old, object, _] = fields.split(' ').collect::<Vec<_>>()[..]
                && !self.is_noise(&String::from_utf8_lossy(name))
            {
                entries.push(Entry { name: name.into(), old: side(old_mode, old), new: side(mode, object) });
            }
        }
        Ok(entries)
    }

    pub fn diff(&self, from: &Snapshot, to: &Snapshot) -> Result<Diff> {
        anyhow::ensure!(
            from.in_repository == to.in_repository || to.in_repository,
            "the git repository is gone"
        );
        let mut diff = Diff::default();
        let mut now = BTreeMap::new();
        for Entry { name, old, new } in self.entries(from, to)? {
            if let Ok(path) = str::from_utf8(&name) {
                diff.earlier.insert(path.into(), old.map(|(_, object)| object));
            }
            let gone = || (ABSENT.into(), "0".repeat(to.tree.len()));
            let (mode, object) = new.unwrap_or_else(gone);
            now.insert(name, format!("{mode} {object}"));
        }
        for path in BTreeSet::from_iter(from.uncopied.keys().chain(to.uncopied.keys())) {
            if from.uncopied.get(path) != to.uncopied.get(path) {
                now.insert(path.clone().into_bytes(), format!("{:?}", to.uncopied.get(path)));
            }
            if from.uncopied.contains_key(path) {
                diff.earlier.remove(path);
            }
        }
        diff.changed = now.keys().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        diff.fingerprint = if now.is_empty() { 0 } else { xxh3_64(format!("{now:?}").as_bytes()).max(1) };
        Ok(diff)
    }

    /// The earlier text of each changed file that `wanted` picks; `None` for a file that was added. A file that was
    /// larger than `limit`, or is lost, is left out.
    pub fn earlier_texts(
        &self,
        diff: &Diff,
        limit: u64,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<BTreeMap<String, Option<String>>> {
        let picked: Vec<_> = diff.earlier.iter().filter(|(path, _)| wanted(path)).collect();
        let ids: String = picked.iter().filter_map(|(_, id)| Some(format!("{}\n", id.as_ref()?))).collect();
        let output = if ids.is_empty() {
            Vec::new()
        } else {
            git::run(self.git_on_objects(), &["cat-file", "--batch"], ids.as_bytes())?
        };
        let (mut texts, mut rest) = (BTreeMap::new(), &output[..]);
        for (path, id) in picked {
            if id.is_none() {
                texts.insert(path.clone(), None);
                continue;
            }
            let header = &rest[..memchr::memchr(b'\n', rest).context("git gave too few objects")?];
            rest = &rest[header.len() + 1..];
            let Some(size) = str::from_utf8(header)?.split(' ').nth(2).and_then(|size| size.parse().ok())
            else {
                continue;
            };
            let (bytes, after) = rest.split_at_checked(size).context("git gave too little of an object")?;
            rest = after.get(1..).unwrap_or_default();
            if size as u64 <= limit {
                texts.insert(path.clone(), Some(crate::text::decode(bytes)));
            }
        }
        Ok(texts)
    }

    /// Writes a snapshot's files into the folder `target`.
    pub fn write_out(&self, snapshot: &Snapshot, target: &Path) -> Result<()> {
        let index = tempfile::tempdir_in(&self.store)?;
        let git = || {
            let mut command = self.git(true);
            command.env("GIT_INDEX_FILE", index.path().join("index"));
            command
        };
        git::run(git(), &["read-tree", &snapshot.tree], &[])?;
        git::run(git(), &["checkout-index", "--all", &format!("--prefix={}/", target.display())], &[])
            .map(drop)
    }

    /// Those of the paths whose content a git filter rewrites, so that a snapshot does not hold their text.
    pub fn filtered(&self, paths: &[String]) -> Result<Vec<String>> {
        let input: Vec<u8> = paths.iter().flat_map(|path| path.bytes().chain([0])).collect();
        let output = git::run(self.git_on_objects(), &["check-attr", "-z", "--stdin", "filter"], &input)?;
        let records: Vec<_> = git::records(&output).collect();
        let has_one = |found: &&[&[u8]]| !matches!(found, [_, _, b"unspecified" | b"unset"]);
        Ok(records.chunks(3).filter(has_one).map(|found| String::from_utf8_lossy(found[0]).into()).collect())
    }
}
