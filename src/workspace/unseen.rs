//! What a check can read although `git status` is silent about it.

use std::collections::BTreeMap;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::disk::Reader;
use super::git::{self, Repo};
use super::{Baseline, CLOCK_TICK, MAX_FILES, Origin, Start, noise};

impl Baseline {
    /// The text in the index of each file that git was told to overlook, and that was written since the start.
    pub(crate) fn hidden(
        &self,
        root: &Path,
        wanted: impl Fn(&str) -> bool,
    ) -> BTreeMap<String, Option<String>> {
        let Some(repo) = self.repo(root) else { return BTreeMap::new() };
        let files = self.overlooked(&repo, wanted);
        let origins: Vec<_> =
            files.iter().map(|(_, id)| Origin::Blob { top: repo.top.clone(), id: id.clone() }).collect();
        let blobs = git::blobs(origins.iter());
        files
            .into_iter()
            .filter_map(|(path, id)| Some((path, Some(crate::text::decode(blobs.get(&id)?)))))
            .collect()
    }

    /// A hash of the names, sizes and times of the files that git ignores or overlooks. Logs, caches and the folders
    /// of build tools and package managers are left out.
    pub fn stamp_of_unseen(&self, root: &Path, keep: &Path) -> u64 {
        let Some(repo) = self.repo(root) else { return 0 };
        let root = repo.root();
        let ours = noise::ours(&root, keep).map(|way| root.join(way));
        let matters = |entry: &walkdir::DirEntry| {
            let name =
                entry.path().strip_prefix(&root).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
            match entry.file_type().is_dir() {
                true => {
                    !noise::by_name(&format!("{}/", name.trim_end_matches('/')))
                        && !noise::is_product(entry.path())
                        && Some(entry.path()) != ours.as_deref()
                }
                false => !noise::by_name(&name) && !name.ends_with(".log"),
            }
        };
        let overlooked = self.overlooked(&repo, |_| true).into_iter().map(|(path, _)| path);
        let entries = overlooked.chain(repo.ignored().unwrap_or_default()).flat_map(|path| {
            walkdir::WalkDir::new(root.join(path))
                .sort_by_file_name()
                .into_iter()
                .filter_entry(matters)
                .flatten()
        });
        let mut hasher = Xxh3::new();
        for entry in entries.take(MAX_FILES).filter(|entry| !entry.file_type().is_dir()) {
            let stamp =
                entry.metadata().ok().map(|meta| (meta.len(), meta.modified().ok(), meta.permissions()));
            hasher.update(format!("{:?}", (entry.path(), stamp)).as_bytes());
        }
        hasher.digest()
    }

    fn repo(&self, root: &Path) -> Option<Repo> {
        matches!(self.start, Start::Git { .. }).then(|| Repo::around(self.folder(root)))?
    }

    fn overlooked(&self, repo: &Repo, wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let since = self.taken_at.checked_sub(CLOCK_TICK).unwrap_or(self.taken_at);
        // Setting the mark writes the index, so most rounds need not list it.
        if !repo.indexed_since(since) {
            return Vec::new();
        }
        let root = repo.root();
        let reader = Reader::new(&root);
        repo.overlooked(|path| wanted(path) && reader.modified_since(path, since)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Project;

    #[test]
    fn an_ignored_file_changes_the_stamp_and_a_log_or_cache_does_not() {
        let project =
            Project::committed(&[(".gitignore", "gen\n*.log\nnode_modules\ntarget\n"), ("gen/a", "1")]);
        let baseline = project.take();
        let stamp = || baseline.stamp_of_unseen(&project.root, &project.keep);
        let first = stamp();
        ["a.log", "node_modules/a/b.js", "target/CACHEDIR.TAG"]
            .iter()
            .for_each(|path| project.write(path, "x"));
        assert_eq!(stamp(), first);
        project.write("gen/a", "22");
        assert_ne!(stamp(), first);
    }
}
