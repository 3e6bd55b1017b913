//! Makes the folder's files those of a snapshot.
//!
//! Only a file that the present snapshot holds is ever replaced or deleted, and each by one rename. Whoever has kept
//! that snapshot can so undo a restore, even one that was killed halfway.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::snapshot::WorkingIndex;
use super::{Entry, Snapshot, Workspace, git, noise};
use crate::platform::path_from_bytes;

/// Git's mode for a repository inside this one.
const GITLINK: &str = "160000";

/// What a restore did.
#[derive(Debug, Default, PartialEq)]
pub struct Restored {
    /// The files that were written or deleted.
    pub changed: Vec<String>,
    /// Those that differ and were left alone, since they are ignored or too large to be kept.
    pub spared: Vec<String>,
}

impl Workspace {
    /// `now` must just have been taken.
    pub fn restore(&self, now: &Snapshot, target: &Snapshot) -> Result<Restored> {
        let text = |entry: &Entry| String::from_utf8_lossy(&entry.name).into_owned();
        let mut built = noise::BuildFolders::default();
        // The agent may have made or removed the repository since, which is no reason to refuse.
        let mut spared =
            self.diff(now, &Snapshot { in_repository: now.in_repository, ..target.clone() })?.changed;
        let mut entries = self.entries(now, target)?;
        entries.retain(|entry| {
            let path = text(entry);
            let is_uncopied = [now, target].iter().any(|snapshot| snapshot.uncopied.contains_key(&path));
            let is_gitlink = entry.old.iter().chain(&entry.new).any(|(mode, _)| mode == GITLINK);
            !(is_uncopied || is_gitlink || built.contain(&self.root, &path))
        });
        self.keep_exact(now, &entries).context("the present files cannot be saved")?;
        let index = WorkingIndex::empty(self)?;
        let staged =
            self.stage(&index, &entries, |entry| &entry.new).context("its files cannot be read back")?;
        for name in
            entries.iter().filter(|entry| entry.new.is_some()).map(|entry| path_from_bytes(&entry.name))
        {
            let exact = self.exact_copies().join(target.id()).join(&name);
            if exact.is_file() {
                fs::copy(exact, staged.join(name))?;
            }
        }

        let mut changed = Vec::new();
        let mut apply = |entry: &Entry| -> Result<()> {
            let name = path_from_bytes(&entry.name);
            let done = match entry.new {
                Some(_) => self.put(&staged.join(&name), &name, entry.old.is_some()),
                None => self.delete(&name).map(|()| true),
            };
            changed.extend(
                done.with_context(|| format!("cannot restore {}", name.display()))?.then(|| text(entry)),
            );
            Ok(())
        };
        // A file that the snapshot lacks because it was ignored then must stay, so the rules come back first.
        let is_rules = |entry: &&Entry| path_from_bytes(&entry.name).ends_with(".gitignore");
        let (rules, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| is_rules(entry) && (entry.old.is_some() || self.is_free(entry)));
        rules.into_iter().try_for_each(&mut apply)?;
        let (written, deleted): (Vec<_>, Vec<_>) = others.into_iter().partition(|entry| entry.new.is_some());
        let ignored = self.ignored(&Vec::from_iter(deleted.iter().map(|entry| &entry.name[..])).join(&0))?;
        let ignored: HashSet<_> = git::records(&ignored).collect();
        let deleted = deleted.into_iter().filter(|entry| !ignored.contains(&entry.name[..]));
        deleted.chain(written).try_for_each(&mut apply)?;

        changed.sort();
        spared.retain(|path| changed.binary_search(path).is_err());
        Ok(Restored { changed, spared })
    }

    pub(super) fn exact_copies(&self) -> PathBuf {
        self.store.join("exact")
    }

    /// Copies the files that git would not give back as they are: a filter may drop a notebook's output, say.
    fn keep_exact(&self, now: &Snapshot, entries: &[Entry]) -> Result<()> {
        let index = WorkingIndex::empty(self)?;
        let as_kept = self.stage(&index, entries, |entry| &entry.old)?;
        for name in
            entries.iter().filter(|entry| entry.old.is_some()).map(|entry| path_from_bytes(&entry.name))
        {
            let (path, exact) = (self.root.join(&name), self.exact_copies().join(now.id()).join(&name));
            if path.symlink_metadata().is_ok_and(|meta| meta.is_file())
                && fs::read(&path)? != fs::read(as_kept.join(&name))?
            {
                fs::create_dir_all(exact.parent().unwrap_or(&self.store))?;
                self.count_copied(fs::copy(path, as_kept.join(&name))?);
                fs::rename(as_kept.join(name), exact)?;
            }
        }
        Ok(())
    }

    /// Writes one side's files in a private folder, so that one that is lost is missed before anything is touched.
    fn stage(
        &self,
        index: &WorkingIndex,
        entries: &[Entry],
        side: fn(&Entry) -> &Option<(String, String)>,
    ) -> Result<PathBuf> {
        let prefix = index.run(&["rev-parse", "--show-prefix"], &[])?;
        let prefix = prefix.strip_suffix(b"\n").unwrap_or_default();
        let line = |entry: &Entry| {
            let (mode, object) = side(entry).as_ref()?;
            Some([format!("{mode} {object}\t").as_bytes(), prefix, &entry.name, b"\0"].concat())
        };
        index.run(
            &["update-index", "-z", "--index-info"],
            &Vec::from_iter(entries.iter().filter_map(line)).concat(),
        )?;
        let folder = index.folder.path().join("files");
        index.run(&["checkout-index", "--all", &format!("--prefix={}/", folder.display())], &[])?;
        Ok(folder.join(path_from_bytes(prefix)))
    }

    fn is_free(&self, entry: &Entry) -> bool {
        self.has_room_for(&path_from_bytes(&entry.name))
    }

    /// Whether a new file would replace nothing, and land nowhere else through a link.
    fn has_room_for(&self, name: &Path) -> bool {
        let kind = |path: &Path| self.root.join(path).symlink_metadata().ok();
        kind(name).is_none() && name.ancestors().skip(1).filter_map(kind).all(|meta| meta.is_dir())
    }

    /// False if something that no snapshot holds is in the way.
    fn put(&self, staged: &Path, name: &Path, replaces: bool) -> io::Result<bool> {
        let path = self.root.join(name);
        if !replaces {
            // An empty folder holds nothing to lose.
            let _ = fs::remove_dir(&path);
            if !self.has_room_for(name) {
                return Ok(false);
            }
        }
        let folder = path.parent().unwrap_or(&self.root);
        fs::create_dir_all(folder)?;
        keep_permissions(&path, staged)?;
        match fs::rename(staged, &path) {
            Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {
                let spare =
                    tempfile::Builder::new().prefix(noise::SPARE).make_in(folder, |at| copy(staged, at))?;
                spare.persist(&path)?;
            }
            moved => moved?,
        }
        Ok(true)
    }

    /// Deletes a file, and the folders that it leaves empty.
    fn delete(&self, name: &Path) -> io::Result<()> {
        match fs::remove_file(self.root.join(name)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
            _ => {}
        }
        let here = std::env::current_dir().unwrap_or_default();
        let folders = name.ancestors().skip(1).map(|folder| self.root.join(folder));
        let _ =
            folders.take_while(|folder| *folder != self.root && *folder != here).try_for_each(fs::remove_dir);
        Ok(())
    }
}

/// Git knows only whether a file can be run. One that only its owner could read must stay so.
#[cfg(unix)]
fn keep_permissions(old: &Path, new: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode =
        |path: &Path| Some(path.symlink_metadata().ok().filter(fs::Metadata::is_file)?.permissions().mode());
    let (Some(was), Some(is)) = (mode(old), mode(new)) else { return Ok(()) };
    let runnable = if is & 0o100 == 0 { 0 } else { (was & 0o444) >> 2 };
    fs::set_permissions(new, fs::Permissions::from_mode(was & 0o666 | runnable))
}

#[cfg(not(unix))]
fn keep_permissions(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if let Ok(target) = fs::read_link(from) {
        return std::os::unix::fs::symlink(target, to);
    }
    fs::copy(from, to).map(drop)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::testing::ScratchTree;
    use super::*;

    const LISTING: &str = "find . -name .git -prune -o ! -type d -printf '%p %y %m %l ' -exec sh -c \
        '[ -L \"$0\" ] || cat \"$0\"; echo' {} ';' | sort";
    const STEPS: [&str; 9] = [
        "rm -rf a; echo 2 > a",
        "rm -rf a",
        "rm -rf a; mkdir -p a/b; echo 3 > a/b/c",
        "rm -rf a; ln -s d a",
        "rm -rf d; echo 4 > d",
        "rm -rf d; mkdir d; echo 5 > d/e; chmod +x d/e",
        "echo 6 > ':(x) é*'",
        "git add -A; git commit -qm work --allow-empty",
        "git stash -qu || :",
    ];

    fn back_to(tree: &ScratchTree, snapshot: &Snapshot) -> Restored {
        tree.workspace().restore(&tree.start(), &tree.workspace().find(&snapshot.id()).unwrap()).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_state_comes_back_from_any_other(steps in prop::array::uniform2(prop::collection::vec(prop::sample::select(&STEPS[..]), 1..4))) {
            let tree = ScratchTree::committed(&[("a", "1"), ("d/e", "1")]);
            let states = steps.map(|steps| (tree.sh(&format!("{}\n{LISTING}", steps.join("\n"))), tree.start()));
            for (listing, snapshot) in states {
                prop_assert_eq!(back_to(&tree, &snapshot).spared, Vec::<String>::new());
                prop_assert_eq!(tree.sh(LISTING), listing);
            }
        }
    }

    #[test]
    fn what_is_ignored_now_or_was_then_or_is_too_large_is_left_alone() {
        let files = [(".gitignore", "secret\n"), ("secret", "1")];
        for tree in [ScratchTree::folder(&files), ScratchTree::committed(&files)] {
            tree.sh("printf 1 > late; printf 1 > grown; mkdir out ../elsewhere; touch out/x");
            let start = tree.start();
            tree.sh("printf 'late\\nout\\n' > .gitignore; printf 2 > late; truncate -s 1G grown");
            tree.sh("rm -r out; ln -s ../elsewhere out");
            let restored = back_to(&tree, &start);
            assert_eq!(restored.changed, [".gitignore"]);
            assert_eq!(restored.spared, ["grown", "late", "out/x", "secret"]);
            assert_eq!(tree.sh("cat secret late; ls ../elsewhere; stat -c %s grown"), "121073741824");
        }
    }

    #[test]
    fn a_subfolder_is_restored_alone_and_a_private_file_stays_private() {
        let tree = ScratchTree::committed(&[("a", "1"), ("d/b", "1")]);
        let workspace = tree.at("d");
        let start = workspace.snapshot().unwrap();
        tree.sh("printf 2 > a; printf 2 > d/b; chmod 700 d/b; touch d/new");
        assert_eq!(workspace.restore(&workspace.snapshot().unwrap(), &start).unwrap().changed, ["b", "new"]);
        assert_eq!(tree.sh("cat a d/b; stat -c ' %a' d/b"), "21 600");
    }

    #[test]
    fn what_a_filter_or_a_rule_on_line_ends_would_drop_comes_back() {
        let tree = ScratchTree::committed(&[(".gitattributes", "a filter=strip\nb text\n"), ("a", "1\n")]);
        tree.sh("git config filter.strip.clean 'grep -v output'");
        let start = tree.start();
        tree.sh(r"printf '2\noutput\n' > a; printf 'x\r\ny' > b");
        let mine = tree.start();
        back_to(&tree, &start);
        assert_eq!(tree.sh("cat *"), "1");
        back_to(&tree, &mine);
        assert_eq!(tree.sh("cat *"), "2\noutput\nx\r\ny");
    }

    #[test]
    fn a_repository_that_was_made_or_removed_since_is_no_obstacle() {
        let files = [("a", "1")];
        for (tree, step) in
            [(ScratchTree::folder(&files), "git init -q"), (ScratchTree::committed(&files), "rm -rf .git")]
        {
            let start = tree.start();
            tree.sh(&format!("{step}; printf 2 > a"));
            tree.workspace().restore(&tree.start(), &start).unwrap();
            assert_eq!(tree.sh("cat a"), "1");
        }
    }

    #[test]
    fn a_link_in_a_folders_place_and_a_new_file_in_a_submodule_go_back() {
        let tree = ScratchTree::committed(&[("d/e", "1")]);
        tree.sh("git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib");
        let (listing, start) = (tree.sh(LISTING), tree.start());
        tree.sh("mv d f; ln -s f d; echo 2 > f/e; touch lib/new");
        back_to(&tree, &start);
        assert_eq!(tree.sh(LISTING), listing);
    }

    #[test]
    fn nothing_is_touched_if_one_file_is_lost() {
        let tree = ScratchTree::folder(&[("a", "1"), ("b", "lost")]);
        let start = tree.start();
        tree.sh(
            "id=$(git hash-object b); rm -f ../store/objects/${id:0:2}/${id:2}; printf 2 > a; printf 2 > b",
        );
        assert!(tree.workspace().restore(&tree.start(), &start).is_err());
        assert_eq!(tree.sh("cat a b"), "22");
    }
}
