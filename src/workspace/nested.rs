//! Repositories inside the project that it ignores, as a folder of services often does.
//!
//! Work in one is progress. Its files are not copied, so a restore leaves them alone.

use std::collections::VecDeque;
use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use super::snapshot::{MAX_FILES, stamp};
use super::{Workspace, git, noise};
use crate::platform::path_from_bytes;

/// The search runs for every snapshot. It reads the shallowest folders first, up to about this many names.
const NAMES: usize = 1_000;
const DEPTH: usize = 3;
const MOST: usize = 32;

impl Workspace {
    /// Each one's path, which ends in `/`, and a hash of the lengths and times of its files.
    pub(super) fn ignored_repositories(&self) -> Vec<(String, u64)> {
        let found: String = self.repositories_near_the_top().iter().map(|path| format!("{path}\0")).collect();
        let ignored =
            if found.is_empty() { Vec::new() } else { self.ignored(found.as_bytes()).unwrap_or_default() };
        let stamped = |path: &[u8]| {
            let top = self.root.join(path_from_bytes(path));
            let listed =
                git::run(git::command(&top), &["ls-files", "-z", "-co", "--exclude-standard"], &[]).ok()?;
            let mut built = noise::BuildFolders::default();
            let mut files: Vec<_> = git::records(&listed).collect();
            files.retain(|name| {
                let name = String::from_utf8_lossy(name);
                !self.is_noise(&name) && !built.contain(&top, &name)
            });
            files.sort_unstable();
            let stamps =
                files.iter().take(MAX_FILES).map(|name| (name, stamp(&top.join(path_from_bytes(name)))));
            Some((
                String::from_utf8_lossy(path).into(),
                xxh3_64(format!("{:?}", Vec::from_iter(stamps)).as_bytes()),
            ))
        };
        git::records(&ignored).take(MOST).filter_map(stamped).collect()
    }

    /// A linked worktree, whose `.git` is a file, is some other loop's.
    fn repositories_near_the_top(&self) -> Vec<String> {
        let (mut queue, mut found, mut read) = (VecDeque::from([String::new()]), Vec::new(), 0);
        let mut built = noise::BuildFolders::default();
        while let Some(folder) = queue.pop_front().filter(|_| read < NAMES) {
            let entries = fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten().take(NAMES);
            let folders = entries
                .inspect(|_| read += 1)
                .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            let mut names: Vec<_> =
                folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            names.sort();
            for path in
                names.iter().map(|name| format!("{folder}{name}/")).filter(|path| !self.is_noise(path))
            {
                if self.root.join(&path).join(".git").is_dir() {
                    found.extend(Some(path).filter(|path| !built.contain(&self.root, path)));
                } else if path.matches('/').count() < DEPTH {
                    queue.push_back(path);
                }
            }
        }
        found
    }

    /// Which of these names the project ignores. Each name ends in a zero byte, here and in the answer.
    pub(super) fn ignored(&self, names: &[u8]) -> anyhow::Result<Vec<u8>> {
        // The `./` keeps a name that begins with a colon from being read as a pattern.
        let input: Vec<_> = git::records(names).flat_map(|name| [b"./", name, b"\0"].concat()).collect();
        let mut command = self.git(true);
        command.env_remove("GIT_LITERAL_PATHSPECS");
        // It exits with 1 if none is. With the index it would refuse a file in a submodule.
        let output = git::run_allowing(1, command, &["check-ignore", "-z", "--stdin", "--no-index"], &input)?;
        Ok(git::records(&output).flat_map(|name| [&name[2..], b"\0"].concat()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::ScratchTree;

    #[test]
    fn work_in_an_ignored_repository_counts_and_what_it_ignores_does_not() {
        let tree = ScratchTree::committed(&[(".gitignore", "api\nservices/\n")]);
        tree.sh("git init -q api; git init -q services/web; echo out > api/.gitignore; touch services/web/a");
        let start = tree.start();
        tree.sh("touch api/out services/loose; git -C services/web add a");
        assert_eq!(tree.since(&start).fingerprint, 0);
        tree.sh("touch api/new; echo 2 > services/web/a");
        assert_eq!(tree.since(&start).changed, ["api/", "services/web/"]);
    }
}
