//! A linked worktree on a branch of its own, in which a loop leaves the user's checkout alone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Diff, Repository, Snapshot, Workspace, git};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Worktree {
    pub top: PathBuf,
    pub branch: String,
    /// The commit at which the branch began.
    pub base: String,
    /// The commit that holds the work, once that is committed. `None` too if there was none.
    #[serde(default)]
    pub commit: Option<String>,
    /// Why the work could not be committed.
    #[serde(default)]
    pub fault: Option<String>,
    /// The first few files of code that git ignores, and that the commit so lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<String>,
}

fn text(dir: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&git::run_long(git::command(dir), args, &[])?).trim_end().into())
}

/// Git that can commit even where the user has never said who they are. Nobody is there to unlock a key.
fn committing(dir: &Path) -> std::process::Command {
    let mut command = git::command(dir);
    command.args(["-c", "commit.gpgSign=false"]);
    if ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].iter().any(|name| text(dir, &["var", name]).is_err()) {
        command.args(["-c", "user.name=ralphloop", "-c", "user.email=ralphloop@localhost"]);
    }
    command
}

impl Repository {
    /// Whether it has changes or files that a new worktree would lack.
    pub fn has_uncommitted_work(&self) -> bool {
        text(&self.top, &["status", "--porcelain"]).is_ok_and(|status| !status.is_empty())
    }

    /// Adds a worktree in `folder`, on a new branch `ralph/NAME` at the present commit. A taken name gets a number.
    pub fn add_worktree(&self, folder: &Path, name: &str) -> Result<Worktree> {
        let base = text(&self.top, &["rev-parse", "--verify", "--quiet", "HEAD"]);
        let base =
            base.ok().context("a worktree needs a commit to start from, and this repository has none")?;
        crate::platform::create_private_dir(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        // Git trips over a worktree that another process has half added.
        let lock = File::create(folder.join(".lock"))?;
        lock.lock()?;
        let refs = text(&self.top, &["for-each-ref", "--format=%(refname)", "refs/heads/"])?;
        let has = |branch: &str| refs.lines().any(|line| line.strip_prefix("refs/heads/") == Some(branch));
        // A branch cannot lie below another.
        let prefix = if has("ralph") { "ralph-" } else { "ralph/" };
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let is_free = |name: &String| !has(&format!("{prefix}{name}")) && !folder.join(name).exists();
        let name = names.find(is_free).unwrap_or_default();
        let (top, branch) = (folder.canonicalize()?.join(&name), format!("{prefix}{name}"));
        text(&self.top, &["worktree", "add", "--quiet", "-b", &branch, &top.to_string_lossy(), &base])?;
        Ok(Worktree { top, branch, base, commit: None, fault: None, ignored: Vec::new() })
    }
}

impl Worktree {
    pub fn exists(&self) -> bool {
        self.top.join(".git").is_file()
    }

    /// Whether no earlier loop has left work in it.
    pub fn is_unused(&self) -> bool {
        (&self.commit, &self.fault) == (&None, &None)
    }

    /// Commits the changes, and the new files that a snapshot shows and that differ from `start`: no caches, and
    /// nothing that preparing the worktree put there.
    pub fn commit(&mut self, workspace: &Workspace, start: Option<&Snapshot>, message: &str) -> Result<()> {
        ensure!(self.exists(), "the worktree {} is gone", self.top.display());
        let run = |args: &[&str], input: &[u8]| git::run_long(committing(&self.top), args, input);
        ensure!(run(&["ls-files", "--unmerged"], &[])?.is_empty(), "a merge or rebase there is unfinished");
        let branch = format!("refs/heads/{}", self.branch);
        let is_lost = text(&self.top, &["rev-parse", "--verify", &branch]).is_err();
        ensure!(
            is_lost || text(&self.top, &["merge-base", "--is-ancestor", &branch, "HEAD"]).is_ok(),
            "it has left {}, which has commits that it lacks",
            self.branch
        );
        let listed = run(&["ls-files", "-z", "--others", "--exclude-standard"], &[])?;
        let since = start.and_then(|start| workspace.diff(start, &workspace.snapshot().ok()?).ok());
        let is_work = |name: &&[u8]| {
            let path = String::from_utf8_lossy(name);
            let is_changed =
                |diff: &Diff| diff.changed.binary_search_by(|changed| changed.as_str().cmp(&path)).is_ok();
            !path.ends_with('/') && since.as_ref().map_or_else(|| workspace.shows(&path), is_changed)
        };
        let new: Vec<_> =
            git::records(&listed).filter(is_work).flat_map(|name| [name, b"\0"].concat()).collect();
        run(&["add", "--update"], &[])?;
        run(&["update-index", "--add", "-z", "--stdin"], &new)?;
        if run(&["diff-index", "--cached", "--quiet", "HEAD"], &[]).is_err() {
            run(&["commit", "--quiet", "--cleanup=whitespace", "--file=-"], message.as_bytes())?;
        }
        // The agent may have left the branch, and the user is told to merge that.
        if !text(&self.top, &["symbolic-ref", "HEAD"]).is_ok_and(|head| head == branch) {
            run(&["branch", "--force", "--no-track", &self.branch, "HEAD"], &[])?;
        }
        self.commit = Some(text(&self.top, &["rev-parse", "HEAD"])?).filter(|tip| *tip != self.base);
        Ok(())
    }

    /// Merges another branch in. On a conflict nothing is changed.
    pub fn merge(&self, branch: &str) -> Result<()> {
        let args = ["merge", "--quiet", "--no-edit", "--ff", &format!("refs/heads/{branch}")];
        let merged = git::run_long(committing(&self.top), &args, &[]);
        merged.map(drop).inspect_err(|_| drop(text(&self.top, &["merge", "--abort"])))
    }

    /// Removes a worktree in which no agent has worked, with its branch.
    pub fn discard(&self, repository: &Repository) -> Result<()> {
        fs::remove_dir_all(&self.top)?;
        text(&repository.top, &["worktree", "remove", "--force", &self.top.to_string_lossy()])?;
        text(&repository.top, &["branch", "--quiet", "-D", &self.branch]).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::ScratchTree;
    use super::*;

    fn added(tree: &ScratchTree) -> Worktree {
        Repository::around(&tree.root)
            .unwrap()
            .add_worktree(&tree.root.with_file_name("trees"), "fix")
            .unwrap()
    }

    #[test]
    fn the_work_is_committed_without_caches_even_off_the_branch() {
        let tree = ScratchTree::committed(&[("a", "1"), ("b", "1")]);
        let (mut worktree, workspace) = (added(&tree), tree.at("../trees/fix"));
        tree.sh("touch ../trees/fix/prepared");
        let start = workspace.snapshot().unwrap();
        worktree.commit(&workspace, Some(&start), "Nothing").unwrap();
        assert_eq!(worktree.commit, None);
        tree.sh(
            "cd ../trees/fix; git checkout -q --detach; rm a; mkdir node_modules; touch new node_modules/x",
        );
        worktree.commit(&workspace, Some(&start), "# Fix").unwrap();
        assert_eq!(tree.sh("git show --format=%s --name-status ralph/fix"), "# Fix\n\nD\ta\nA\tnew");
        assert!(worktree.commit.is_some() && tree.sh("git status --short").is_empty());
    }

    #[test]
    fn the_branch_loses_no_commit_and_gains_no_conflict() {
        let diverge = "cd ../trees/fix; echo 2 > a; git commit -qam mine; git checkout -q HEAD~; echo 3 > a";
        for (more, fault) in
            [("", "has commits that it lacks"), ("git commit -qam b; git merge ralph/fix || :", "unfinished")]
        {
            let tree = ScratchTree::committed(&[("a", "1")]);
            let mut worktree = added(&tree);
            tree.sh(&format!("{diverge}; {more}"));
            let cause = worktree.commit(&tree.at("../trees/fix"), None, "Fix").unwrap_err().to_string();
            assert!(cause.contains(fault), "{cause}");
            assert_eq!(tree.sh("git log -1 --format=%s ralph/fix"), "mine");
        }
    }

    #[test]
    fn a_taken_name_gets_a_number_and_a_discarded_worktree_leaves_nothing() {
        let tree = ScratchTree::committed(&[("a", "1")]);
        let state = || tree.sh("git for-each-ref; git worktree list");
        let (before, both) = (state(), [added(&tree), added(&tree)]);
        assert_eq!(both[1].branch, "ralph/fix-2");
        both.iter().for_each(|worktree| worktree.discard(&Repository::around(&tree.root).unwrap()).unwrap());
        assert_eq!(state(), before);
        tree.sh("git branch ralph");
        assert_eq!(added(&tree).branch, "ralph-fix");
    }

    #[test]
    fn a_merge_that_conflicts_changes_nothing() {
        let tree = ScratchTree::committed(&[("a", "1")]);
        let [first, second, third] = [(); 3].map(|()| added(&tree));
        tree.sh(
            "for name in fix fix-2; do cd ../trees/$name; echo $name > a; git commit -qam work; cd -; done",
        );
        third.merge(&first.branch).unwrap();
        assert!(third.merge(&second.branch).is_err());
        assert_eq!(tree.sh("cd ../trees/fix-3; cat a; git status --short"), "fix");
    }
}
