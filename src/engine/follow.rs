//! Follows the agent from one work tree of the repository to another.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Project;
use crate::sites::Sites;
use crate::store::record::Record;
use crate::workspace::Repository;

impl Project {
    /// The top of the project's own work tree, and that of the one which holds `dir`, if one does.
    fn tops(&self, dir: &Path) -> Option<(PathBuf, Option<PathBuf>)> {
        let home = Repository::around(&self.paths.root)?;
        let mut around =
            std::iter::successors(Repository::around(dir), |inner| Repository::around(inner.top.parent()?));
        Some((home.top, around.find(|tree| tree.common_dir == home.common_dir).map(|tree| tree.top)))
    }

    pub(super) fn sites_at_start(&self, dir: &Path) -> Sites {
        match self.tops(dir) {
            Some((home, Some(top))) if home != top => {
                Sites { current: Some(top.clone()), known: [(home, None), (top, Some(0))].into() }
            }
            _ => Sites::default(),
        }
    }

    /// Moves the loop to the work tree that holds `dir`. A mere visit to one that it has been in moves nothing.
    pub(super) fn follow_agent(&self, record: &Record, dir: &Path) -> Result<()> {
        let Some((home, found)) = self.tops(dir) else { return Ok(()) };
        let left = record.order.sites.current.clone().unwrap_or(home.clone());
        let is_left_there = left.join(".git").exists();
        let top = found.unwrap_or(if is_left_there { left.clone() } else { home.clone() });
        if top == left {
            return Ok(());
        }
        let mut sites = record.order.sites.clone();
        sites.known.entry(home).or_insert(Some(0));
        let is_new = !sites.known.contains_key(&top);
        sites.known.entry(top.clone()).or_default();
        let fingerprint = |top: &PathBuf| {
            let mut there = record.clone();
            there.order.sites = Sites { current: Some(top.clone()), ..sites.clone() };
            self.changes(&mut there).map(|changes| changes.diff.fingerprint)
        };
        let (now, at_left) = (fingerprint(&top), is_left_there.then(|| fingerprint(&left)));
        let left_has_work = at_left.is_some_and(|tree| Some(&tree) != sites.known.get(&left));
        let first = sites.known.entry(top.clone()).or_default();
        *first = first.or(now);
        if is_new || *first != now || !left_has_work {
            sites.current = Some(top);
            sites.known.insert(left, at_left.flatten());
        }
        let Some(live) = self.paths.reload(&record.id).filter(|_| sites != record.order.sites) else {
            return Ok(());
        };
        let noted = self.note(&live, |record| {
            record.order.sites = sites;
            // A new work tree lacks what the user has not committed, and that is no work of the agent's.
            if is_new && at_left.is_some_and(|tree| tree == record.progress.tree_after_check.or(Some(0))) {
                record.progress.tree_after_check = now;
            }
        });
        noted.map(drop)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::testing::Scratch;

    #[test]
    fn the_loop_stays_with_the_work_until_that_is_merged() {
        let scratch = Scratch::new();
        let (project, root) = (&scratch.project, &scratch.project.paths.root);
        let sh = |script: &str| {
            assert!(crate::platform::shell(script).current_dir(root).status().unwrap().success());
        };
        sh("git init -q && git -c user.name=a -c user.email=a@b commit -qm a --allow-empty");
        let (id, tree) = (scratch.start("run ralph").record.id, root.with_file_name("tree"));
        let checked_after = |dir| {
            project.follow_agent(&project.paths.reload(&id).unwrap().record, dir).unwrap();
            project.paths.reload(&id).unwrap().record.order.sites.here(root)
        };
        sh("touch early; git worktree add -q ../tree");
        assert_eq!(checked_after(&tree), tree);
        sh("touch ../tree/work");
        assert_eq!(checked_after(root), tree);
        sh("cp ../tree/work .");
        assert_eq!(checked_after(root), *root);
    }
}
