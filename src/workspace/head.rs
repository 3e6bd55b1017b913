//! The commit that a work tree is on, and how the work stands to it.

use anyhow::{Context, Result};

use super::{Repository, Workspace, git, noise};

/// How many branches are remembered, the latest first.
const TIPS: &str = "--count=20";

/// A file that differs from the commit.
pub struct Uncommitted {
    pub path: std::path::PathBuf,
    pub is_tracked: bool,
}

impl Repository {
    fn ask(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&git::run(git::command(&self.top), args, &[])?).trim_end().into())
    }

    pub fn head_commit(&self) -> Result<String> {
        self.ask(&["rev-parse", "--verify", "--quiet", "HEAD"]).ok().context("there is no commit yet")
    }

    pub fn has_remote(&self) -> bool {
        self.ask(&["remote"]).is_ok_and(|names| !names.is_empty())
    }

    /// Whether a remote's branch held the commit when git last spoke to it.
    pub fn is_pushed(&self, commit: &str) -> bool {
        self.ask(&["for-each-ref", "--count=1", "--contains", commit, "refs/remotes"])
            .is_ok_and(|found| !found.is_empty())
    }

    /// The last commits of the latest branches.
    pub fn branch_tips(&self) -> Vec<String> {
        let args = [
            "for-each-ref",
            TIPS,
            "--sort=-committerdate",
            "--format=%(objectname)",
            "refs/heads",
            "refs/remotes",
        ];
        self.ask(&args).unwrap_or_default().lines().map(String::from).collect()
    }

    /// Whether the history of one of `tips` holds the commit.
    pub fn is_behind(&self, commit: &str, tips: &[String]) -> bool {
        let args = ["rev-list", "--ignore-missing", "-1", commit, "--not"].into_iter();
        self.ask(&Vec::from_iter(args.chain(tips.iter().map(String::as_str))))
            .is_ok_and(|newer| newer.is_empty())
    }

    /// The files in these folders that differ between two commits.
    pub fn changed_between(&self, from: &str, to: &str, folders: &[&str]) -> Result<Vec<String>> {
        let args = [&["diff-tree", "-r", "-z", "--name-only", from, to, "--"], folders].concat();
        Ok(self.ask(&args)?.split_terminator('\0').map(String::from).collect())
    }

    /// Caches, build products and the workspace's own files are left out.
    pub fn uncommitted(&self, workspace: Option<&Workspace>) -> Result<Vec<Uncommitted>> {
        let status = self.ask(&["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"])?;
        let mut built = noise::BuildFolders::default();
        let files = status.split_terminator('\0').filter_map(|entry| {
            let (name, is_tracked) = (entry.get(3..)?, !entry.starts_with("??"));
            let is_noise = workspace.map_or(noise::by_name(name), |workspace| workspace.is_noise(name));
            let is_work = !is_noise && (is_tracked || !built.contain(&self.top, name));
            is_work.then(|| Uncommitted { path: self.top.join(name), is_tracked })
        });
        Ok(files.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::ScratchTree;
    use super::*;

    #[test]
    fn work_is_uncommitted_then_new_then_pushed() {
        let tree = ScratchTree::committed(&[("a", "1")]);
        let repository = Repository::around(&tree.root).unwrap();
        let (start, tips) = (repository.head_commit().unwrap(), repository.branch_tips());
        tree.sh("echo 2 > a; touch 'b c' x.pyc");
        let files = repository.uncommitted(None).unwrap();
        assert_eq!(Vec::from_iter(files.iter().map(|file| file.is_tracked)), [true, false]);
        tree.sh(
            "git add -A; git commit -qm work; git init -q --bare ../remote; git remote add origin ../remote",
        );
        let head = repository.head_commit().unwrap();
        assert_eq!(repository.changed_between(&start, &head, &["b c"]).unwrap(), ["b c"]);
        assert!(repository.is_behind(&start, &tips) && !repository.is_behind(&head, &tips));
        assert!(!repository.is_pushed(&head));
        tree.sh("git push -q origin HEAD");
        assert!(repository.is_pushed(&head));
    }
}
