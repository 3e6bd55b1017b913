//! Keeps a loop's snapshots within a bound on disk.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use super::{Workspace, git};

/// Past this size the oldest snapshots go, until half of it is left.
const BOUND: u64 = 1 << 30;
/// The store is measured only once it may have grown by this share of the bound, so a round's cost does not grow.
const SHARE: u64 = 16;
/// What a snapshot is taken to cost beside its files.
const TREES: u64 = 256 << 10;

fn tally(store: &Path) -> u64 {
    fs::read_to_string(store.join("tally")).ok().and_then(|text| text.parse().ok()).unwrap_or(0)
}

impl Workspace {
    /// Whether a snapshot was taken here, and its store is still there.
    pub fn has_snapshots(&self) -> bool {
        self.store.join("HEAD").exists()
    }

    pub(super) fn count_copied(&self, bytes: u64) {
        // At worst the store is measured later.
        let _ = fs::write(self.store.join("tally"), (tally(&self.store) + bytes + TREES).to_string());
    }

    /// Whether [`Self::trim`] may have something to do in this store.
    pub fn has_grown(store: &Path) -> bool {
        tally(store) >= BOUND / SHARE
    }

    /// If the store is too large, drops all snapshots but the `pinned` ones and as many `others` as fit, in that order.
    pub fn trim(&self, pinned: &[String], others: &[String]) -> Result<()> {
        self.trim_to(BOUND, pinned, others)
    }

    fn trim_to(&self, bound: u64, pinned: &[String], others: &[String]) -> Result<()> {
        let began = SystemTime::now();
        fs::write(self.store.join("tally"), "0")?;
        for copies in fs::read_dir(self.exact_copies()).into_iter().flatten().flatten() {
            if !pinned.iter().chain(others.first()).any(|id| copies.file_name() == id.as_str()) {
                fs::remove_dir_all(copies.path())?;
            }
        }
        let mut loose = self.loose_objects();
        if loose.values().map(|(size, _)| size).sum::<u64>() <= bound {
            return Ok(());
        }
        // Our index must lose nothing, since the next snapshot builds on it.
        let now = self.snapshot()?.tree;
        let mut seen = HashSet::new();
        let mut keep =
            |objects: Vec<String>| -> u64 { objects.iter().filter_map(|id| Some(loose.remove(id)?.0)).sum() };
        keep(self.objects_of(&now, None)?);
        let (mut last, mut used) = (now, 0);
        for (at, id) in pinned.iter().chain(others).enumerate() {
            let tree = id.split('-').next().unwrap_or(id);
            if at >= pinned.len() && used > bound / 2 {
                break;
            } else if seen.insert(tree) && self.find(id).is_ok() {
                used += keep(self.objects_of(tree, Some(&last))?);
                last = tree.into();
            }
        }
        // Git renews the time of an object that another process has need of meanwhile.
        let is_unused =
            |path: &PathBuf| path.metadata().and_then(|meta| meta.modified()).is_ok_and(|at| at < began);
        loose.into_values().map(|(_, path)| path).filter(is_unused).try_for_each(fs::remove_file)?;
        Ok(())
    }

    /// The objects that we wrote, each with its size. The start's are in a pack, which stays.
    fn loose_objects(&self) -> BTreeMap<String, (u64, PathBuf)> {
        let files = walkdir::WalkDir::new(self.store.join("objects")).min_depth(2).into_iter().flatten();
        let object = |file: walkdir::DirEntry| {
            let folder = file.path().parent()?.file_name()?.to_str().filter(|name| name.len() == 2)?;
            let id = format!("{folder}{}", file.file_name().to_str()?);
            Some((id, (file.metadata().ok()?.len(), file.into_path())))
        };
        files.filter_map(object).collect()
    }

    /// A tree and all that is in it, less what it shares with `other`.
    fn objects_of(&self, tree: &str, other: Option<&str>) -> Result<Vec<String>> {
        let (args, field) = match other {
            Some(other) => (vec!["diff-tree", "-r", "-t", "--no-renames", other, tree], 3),
            None => (vec!["ls-tree", "-r", "-t", "--full-tree", tree], 2),
        };
        let mut command = self.git_on_objects();
        command.current_dir(self.repository.as_ref().map_or(&self.root, |repository| &repository.top));
        let listing = git::run(command, &args, &[])?;
        let listing = String::from_utf8_lossy(&listing);
        let ids = listing.lines().filter_map(|line| line.split_whitespace().nth(field));
        Ok(ids.chain([tree]).map(String::from).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::ScratchTree;

    #[test]
    fn past_the_bound_the_oldest_go_and_the_pinned_stay_whole() {
        let tree = ScratchTree::committed(&[("d/same", "1")]);
        let workspace = tree.workspace();
        let round = |number| {
            tree.sh(&format!("head -c 100000 /dev/urandom > d/big; cp d/big ../{number}"));
            tree.start().id()
        };
        let mut ids: Vec<_> = (0..10).map(round).collect();
        tree.sh("find ../store/objects -type f | xargs touch -d yesterday");
        let pinned = [ids[1].clone()];
        ids.reverse();
        workspace.trim_to(2_000_000, &pinned, &ids).unwrap();
        assert!(ids.iter().all(|id| workspace.find(id).is_ok()));

        workspace.trim_to(500_000, &pinned, &ids).unwrap();
        ids.reverse();
        let kept: Vec<_> = (0..10).filter(|&at| workspace.find(&ids[at]).is_ok()).collect();
        assert_eq!(kept, [0, 1, 7, 8, 9], "the start always stays");
        assert!(workspace.loose_objects().values().map(|(size, _)| size).sum::<u64>() < 500_000);
        for at in kept {
            workspace.restore(&tree.start(), &workspace.find(&ids[at]).unwrap()).unwrap();
            tree.sh(&format!("cmp d/big ../{at}"));
        }
    }

    #[test]
    fn the_store_is_measured_only_after_much_was_copied() {
        let tree = ScratchTree::folder(&[("a", "1")]);
        let workspace = tree.workspace();
        tree.start();
        assert!(!super::Workspace::has_grown(&workspace.store));
        workspace.count_copied(super::BOUND / super::SHARE);
        assert!(super::Workspace::has_grown(&workspace.store));
        workspace.trim(&[], &[]).unwrap();
        assert!(!super::Workspace::has_grown(&workspace.store));
    }
}
