//! The difference between two snapshots, for people.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Snapshot, Workspace, git};

/// What happened to one file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileChange {
    pub path: String,
    /// Its part of a patch that `git apply` takes. Empty for what is too large to be kept.
    pub patch: Vec<u8>,
}

impl FileChange {
    /// How many lines were added, and how many removed.
    pub fn lines(&self) -> (usize, usize) {
        let body = || self.patch.split(|&byte| byte == b'\n').skip_while(|line| !line.starts_with(b"@@"));
        [b"+", b"-"].map(|mark| body().filter(|line| line.starts_with(mark)).count()).into()
    }
}

impl Workspace {
    /// Each file that differs, by name. With `binary` the patch holds such files too, and does not just name them.
    pub fn patches(&self, from: &Snapshot, to: &Snapshot, binary: bool) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        let mut args = vec!["diff-tree", "-r", "-z", "--raw", "--patch", "--no-renames", "--relative"];
        args.extend(binary.then_some("--binary").into_iter().chain([&*from.tree, &to.tree]));
        let mut command = self.git_on_objects();
        command.args(["-c", "core.quotePath=false"]);
        let output = git::run(command, &args, &[])?;

        // The names come first, each after its modes and objects. The patches follow in the same order.
        let (mut rest, mut files) = (&output[..], Vec::new());
        while let [fields @ [b':', ..], name, after] =
            rest.splitn(3, |&byte| byte == 0).collect::<Vec<_>>()[..]
        {
            // A file that became a link, or the reverse, has a patch for each.
            files.push((String::from_utf8_lossy(name).into_owned(), 1 + usize::from(fields.ends_with(b"T"))));
            rest = after;
        }
        let rest = rest.strip_prefix(b"\0").unwrap_or(rest);
        let mut starts = memchr::memmem::find_iter(rest, b"\ndiff --git ").map(|at| at + 1);
        let mut begin = 0;
        let uncopied = BTreeSet::from_iter(from.uncopied.keys().chain(to.uncopied.keys()));
        for (path, parts) in files {
            let end = starts.nth(parts - 1).unwrap_or(rest.len());
            if !self.is_noise(&path) && !uncopied.contains(&path) {
                changes.push(FileChange { path, patch: rest[begin..end].into() });
            }
            begin = end;
        }
        let unkept = uncopied.into_iter().filter(|path| from.uncopied.get(*path) != to.uncopied.get(*path));
        changes.extend(unkept.map(|path| FileChange { path: path.clone(), patch: Vec::new() }));
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::ScratchTree;

    #[test]
    fn each_file_gets_its_own_patch_and_git_applies_them_all() {
        let tree = ScratchTree::committed(&[("a", "1\n2\n"), ("link", "x\n"), ("z z", "old\n")]);
        let start = tree.start();
        tree.sh(r"printf '1\ndiff --git a b\n++ 3\n' > a; ln -sf a link; rm 'z z'; printf '\0\1' > é; truncate -s 1G huge");
        let changes = tree.workspace().patches(&start, &tree.start(), true).unwrap();
        let seen: Vec<_> = changes.iter().map(|file| (&*file.path, file.patch.is_empty())).collect();
        assert_eq!(seen, [("a", false), ("huge", true), ("link", false), ("z z", false), ("é", false)]);
        assert_eq!([changes[0].lines(), changes[3].lines()], [(2, 1), (0, 1)]);

        let patch: Vec<_> = changes.into_iter().flat_map(|file| file.patch).collect();
        std::fs::write(tree.root.with_file_name("patch"), patch).unwrap();
        assert_eq!(tree.sh("rm huge; git apply -R ../patch; git status --short"), "");
    }
}
