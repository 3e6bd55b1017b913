//! Takes a snapshot, and makes it independent of the repository's own objects.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::{Snapshot, Workspace, git, noise};
use crate::platform::{self, path_from_bytes};

/// With more changed or untracked files than this there is no snapshot.
pub const MAX_FILES: usize = 20_000;
/// One snapshot copies no file larger than the first figure, and no more in all than the second.
const LARGEST_COPY: u64 = 16 << 20;
const MOST_COPIED: u64 = 256 << 20;
/// A repository inside the project with more files than this is taken for someone else's code, and left out.
const MAX_NESTED: usize = 2_000;
/// With an index up to this size, which is some hundreds of files, [`Workspace::secure`] is quick.
const SMALL_INDEX: u64 = 64 << 10;
/// With more files than this that only look changed, as in a folder that was copied, git compares their content.
const MAX_SUSPECTS: usize = 1_000;

/// A private copy of our index. Two processes can then take snapshots at once, and a kill leaves no lock behind.
pub(super) struct WorkingIndex<'a> {
    workspace: &'a Workspace,
    pub folder: tempfile::TempDir,
    /// It began as the user's index, whose objects are still only in the repository.
    fresh: bool,
}

impl<'a> WorkingIndex<'a> {
    pub fn empty(workspace: &'a Workspace) -> Result<Self> {
        let store = &workspace.store;
        let create = || {
            platform::create_private_dir(store)?;
            if !store.join("HEAD").exists() {
                ["objects", "refs"].iter().try_for_each(|name| fs::create_dir_all(store.join(name)))?;
                fs::write(store.join("HEAD"), "ref: refs/heads/none\n")?;
            }
            tempfile::tempdir_in(store)
        };
        let folder =
            create().with_context(|| format!("cannot record the project's state in {}", store.display()))?;
        Ok(Self { workspace, folder, fresh: true })
    }

    pub fn run(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut command = self.workspace.git(self.fresh || args[0].ends_with("-files"));
        command.env("GIT_INDEX_FILE", self.folder.path().join("index"));
        if args[0] == "checkout-index" {
            git::run_long(command, args, input)
        } else {
            git::run(command, args, input)
        }
    }

    fn update(&self, flags: &[&str], names: &[Vec<u8>]) -> Result<()> {
        if !names.is_empty() {
            self.run(
                &[&["update-index"], flags, &["-z", "--stdin"]].concat(),
                &[names.join(&0), vec![0]].concat(),
            )?;
        }
        Ok(())
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let tree = String::from_utf8(self.run(&["write-tree", "--missing-ok"], &[])?)?.trim().to_owned();
        Ok(Snapshot { tree, in_repository: self.workspace.repository.is_some(), ..Snapshot::default() })
    }

    /// Starts from the user's index, so that no clean file has to be read.
    fn seed(&self) -> Result<()> {
        let Some(repository) = &self.workspace.repository else { return Ok(()) };
        let Ok(mut theirs) = File::open(repository.own_dir.join("index")) else { return Ok(()) };
        let mut ours = File::create(self.folder.path().join("index"))?;
        std::io::copy(&mut theirs, &mut ours)?;
        // Git distrusts the entries that are as new as the index, so the copy must not look newer.
        ours.set_modified(theirs.metadata()?.modified()?)?;
        if repository.top.join(".gitmodules").exists() {
            // A submodule's files are to count like any others.
            let staged = self.run(&["ls-files", "-z", "--stage"], &[])?;
            let links = git::records(&staged).filter(|record| record.starts_with(b"160000"));
            let names: Vec<_> = links
                .filter_map(|record| Some(record.splitn(2, |&byte| byte == b'\t').nth(1)?.to_vec()))
                .collect();
            self.update(&["--force-remove"], &names)?;
        }
        Ok(())
    }

    /// The files in the index that may differ from it. `diff-files` looks at many at once, and reads none.
    fn modified(&self) -> Result<Vec<u8>> {
        if !self.folder.path().join("index").metadata().is_ok_and(|meta| meta.len() > 0) {
            return Ok(Vec::new());
        }
        let args = ["diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=dirty"];
        let suspects = self.run(&args, &[])?;
        let is_large = |name| {
            let path = self.workspace.root.join(path_from_bytes(name));
            path.symlink_metadata().is_ok_and(|meta| meta.len() > LARGEST_COPY)
        };
        if git::records(&suspects).nth(MAX_SUSPECTS).is_some() || git::records(&suspects).any(is_large) {
            return self.run(&["ls-files", "-z", "--modified"], &[]);
        }
        Ok(suspects)
    }

    /// The files that may differ from the index, or are not in it.
    fn differing(&self) -> Result<Vec<Vec<u8>>> {
        let workspace = self.workspace;
        let caches: Vec<_> = noise::FOLDERS.iter().map(|name| format!("--exclude={name}/")).collect();
        let mut args = vec!["ls-files", "-z", "--others", "--exclude-standard"];
        args.extend(caches.iter().map(String::as_str));
        let (others, modified) = std::thread::scope(|scope| {
            let modified = scope.spawn(|| self.modified());
            (self.run(&args, &[]), modified.join())
        });
        let listed = [others?, modified.ok().context("cannot list the changed files")??].concat();
        let mut names = Vec::new();
        for name in git::records(&listed) {
            if !name.ends_with(b"/") {
                names.push(name.to_vec());
            } else if !workspace.is_noise(&String::from_utf8_lossy(name)) {
                // Git names only the folder of a repository inside this one.
                let command = git::command(&workspace.root.join(path_from_bytes(name)));
                let inner = git::run(command, &["ls-files", "-z", "-co", "--exclude-standard"], &[])
                    .unwrap_or_default();
                let files: Vec<_> = git::records(&inner).map(|file| [name, file].concat()).collect();
                names.extend(Some(files).filter(|files| files.len() <= MAX_NESTED).into_iter().flatten());
            }
        }
        let mut built = noise::BuildFolders::default();
        names.dedup();
        names.retain(|name| {
            let path = String::from_utf8_lossy(name);
            !(path.ends_with('/') || workspace.is_noise(&path) || built.contain(&workspace.root, &path))
        });
        ensure!(names.len() <= MAX_FILES, "more than {MAX_FILES} changed or untracked files to compare");
        Ok(names)
    }
}

impl Workspace {
    /// Records the files as they stand.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let kept =
            self.store.join(format!("index-{:016x}", xxh3_64(self.root.as_os_str().as_encoded_bytes())));
        let mut index = WorkingIndex::empty(self)?;
        // Git replaces an index and never writes into it, so a link is as good as a copy.
        index.fresh = fs::hard_link(&kept, index.folder.path().join("index")).is_err();
        let mut names = if index.fresh { Vec::new() } else { index.differing()? };
        // Our index may hold files that are ignored by now.
        if index.fresh || names.iter().any(|name| name.ends_with(b".gitignore")) {
            index = WorkingIndex::empty(self)?;
            index.seed()?;
            names = index.differing()?;
        }

        let (mut present, mut gone) = (Vec::new(), Vec::new());
        for name in names {
            let path = self.root.join(path_from_bytes(&name));
            // Git does not follow a link that has taken a folder's place.
            let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.root);
            match path.symlink_metadata() {
                _ if folders.any(Path::is_symlink) => gone.push(name),
                Ok(meta) if meta.is_symlink() || meta.is_file() && File::open(&path).is_ok() => {
                    present.push((meta.len(), name))
                }
                Ok(meta) if meta.is_file() => present.push((u64::MAX, name)),
                _ => gone.push(name),
            }
        }
        let (copied, uncopied) = within_the_cap(present.into_iter().map(|file| (file.0, file)).collect());
        let (sizes, copied): (Vec<_>, Vec<_>) = copied.into_iter().unzip();
        index.update(&["--force-remove"], &gone)?;
        index.update(&["--add", "--remove", "--replace"], &copied)?;
        let is_same = gone.is_empty() && copied.is_empty();
        let mut snapshot = match self.known_tree(&index, &kept).filter(|_| is_same) {
            Some(tree) => Snapshot { tree, in_repository: self.repository.is_some(), ..Snapshot::default() },
            None => {
                let snapshot = index.snapshot()?;
                // At worst the next snapshot starts from the user's index again.
                let _ = self.keep_index(&index, &kept, &snapshot.tree);
                self.count_copied(sizes.iter().sum());
                snapshot
            }
        };
        let stamped = |(_, name): &(u64, Vec<u8>)| {
            (String::from_utf8_lossy(name).into(), stamp(&self.root.join(path_from_bytes(name))))
        };
        snapshot.uncopied = uncopied.iter().map(stamped).chain(self.ignored_repositories()).collect();
        if let Some((_, hash)) = snapshot.id().split_once('-') {
            let spare = index.folder.path().join("uncopied");
            fs::write(&spare, serde_json::to_vec(&snapshot.uncopied)?)?;
            fs::rename(spare, self.uncopied_path(hash))?;
        }
        if index.fresh && self.is_quick_to_secure() {
            self.secure(&snapshot)?;
        }
        Ok(snapshot)
    }

    /// The tree that this very index gave last time, which spares reading and writing it again.
    fn known_tree(&self, index: &WorkingIndex, kept: &Path) -> Option<String> {
        let note = fs::read_to_string(kept.with_extension("tree")).ok().filter(|_| !index.fresh)?;
        Some(note.strip_prefix(&format!("{} ", stamp(&index.folder.path().join("index"))))?.into())
    }

    fn keep_index(&self, index: &WorkingIndex, kept: &Path, tree: &str) -> std::io::Result<()> {
        let [index, note] = ["index", "tree"].map(|name| index.folder.path().join(name));
        fs::write(&note, format!("{} {tree}", stamp(&index)))?;
        fs::rename(index, kept)?;
        fs::rename(note, kept.with_extension("tree"))
    }

    /// If not, the caller of the first snapshot must see to [`Self::secure`].
    pub fn is_quick_to_secure(&self) -> bool {
        let index =
            self.repository.as_ref().and_then(|repository| repository.own_dir.join("index").metadata().ok());
        index.is_none_or(|meta| meta.len() <= SMALL_INDEX)
    }

    /// Copies the snapshot's objects out of the repository, so that it outlives a rebase and `git gc`.
    pub fn secure(&self, snapshot: &Snapshot) -> Result<()> {
        if self.repository.is_none() {
            return Ok(());
        }
        let listing = git::run(self.git(true), &["ls-tree", "-r", "-t", "--long", &snapshot.tree], &[])?;
        let listing = String::from_utf8_lossy(&listing);
        let objects =
            listing.lines().filter_map(
                |line| match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
                    [_, "tree", id, _] => Some((0, id)),
                    // The size is no number where the object is missing, as in a partial clone.
                    [_, "blob", id, size] => Some((size.parse().ok()?, id)),
                    _ => None,
                },
            );
        let (ids, _) = within_the_cap(objects.chain([(0, &*snapshot.tree)]).collect());
        let pack = self.store.join("objects/pack/pack");
        let args =
            ["pack-objects", "-q", "--window=0", "--threads=1", "--compression=1", &pack.to_string_lossy()];
        git::run(self.git(true), &args, (ids.join("\n") + "\n").as_bytes()).map(drop)
    }
}

/// What is copied, smallest first, and what is not.
fn within_the_cap<T>(mut sized: Vec<(u64, T)>) -> (Vec<T>, Vec<T>) {
    sized.sort_by_key(|(size, _)| *size);
    let mut total: u64 = 0;
    let fitting = sized.iter().take_while(|(size, _)| {
        total = total.saturating_add(*size);
        *size <= LARGEST_COPY && total <= MOST_COPIED
    });
    let count = fitting.count();
    let mut items: Vec<_> = sized.into_iter().map(|(_, item)| item).collect();
    let rest = items.split_off(count);
    (items, rest)
}

/// Stands for the content of a file that is not read.
pub fn stamp(path: &Path) -> u64 {
    let facts =
        path.symlink_metadata().ok().map(|meta| (meta.len(), meta.modified().ok(), meta.permissions()));
    xxh3_64(format!("{facts:?}").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_files_are_copied_up_to_the_cap() {
        let sized = [(LARGEST_COPY + 1, 'h'), (1, 's')].into_iter().chain([(LARGEST_COPY, 'm'); 20]);
        let (copied, left) = within_the_cap(sized.collect());
        assert_eq!((copied[0], copied.len(), left.last()), ('s', 16, Some(&'h')));
    }
}
