//! Follows the agent from one work tree of the repository to another.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Project;
use crate::rules::Caveat;
use crate::sites::Sites;
use crate::store::record::Record;
use crate::workspace::{Diff, Repository};
use crate::{shell, text};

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
                let first_seen = [(top.clone(), Some(0))].into();
                Sites { current: Some(top.clone()), known: [(home, None), (top, Some(0))].into(), first_seen }
            }
            _ => Sites::default(),
        }
    }

    /// How the work tree at `top` differs from the loop's start.
    fn changes_in(&self, record: &Record, sites: &Sites, top: &Path) -> Option<Diff> {
        let mut there = record.clone();
        there.order.sites = Sites { current: Some(top.into()), ..sites.clone() };
        self.changes(&mut there).map(|changes| changes.diff)
    }

    /// Notes the work trees that a command of the agent's has made, since it can work in one without going there.
    pub(super) fn notice_worktrees(&self, record: &Record, dir: &Path, command: &str) -> Result<()> {
        let mut sites = record.order.sites.clone();
        let adds = |words: &&Vec<String>| words.windows(2).any(|pair| pair == ["worktree", "add"]);
        for word in shell::programs(command, shell::Feed::Whole).iter().filter(adds).flatten() {
            if let Some((home, Some(top))) = self.tops(&dir.join(word))
                && top != home
                && !sites.known.contains_key(&top)
            {
                sites.known.entry(home).or_insert(Some(0));
                let now = self.changes_in(record, &sites, &top).map(|diff| diff.fingerprint);
                sites.first_seen.insert(top, now);
            }
        }
        let live = (sites != record.order.sites).then(|| self.paths.reload(&record.id)).flatten();
        live.map_or(Ok(()), |live| self.note(&live, |record| record.order.sites = sites).map(drop))
    }

    /// The agent's other work trees that have changes to files which are unchanged in `here`.
    fn stray_work(&self, record: &Record, here: &Diff) -> Vec<PathBuf> {
        let sites = &record.order.sites;
        let has_work = |(top, first): &(&PathBuf, &Option<u64>)| {
            self.changes_in(record, sites, top).is_some_and(|there| {
                Some(there.fingerprint) != **first
                    && there.changed.iter().any(|path| !here.changed.contains(path))
            })
        };
        let others = sites.first_seen.iter().filter(|(top, _)| Some(*top) != sites.current.as_ref());
        others
            .filter(|(top, _)| top.join(".git").exists())
            .filter(has_work)
            .map(|(top, _)| top.clone())
            .collect()
    }

    /// A doubt for each work tree whose work the check does not see.
    pub(super) fn unchecked_work(&self, record: &Record, here: &Diff) -> impl Iterator<Item = Caveat> {
        let doubt =
            |top: PathBuf| format!("the work in {} is not in the tree that was checked", text::path(&top));
        self.stray_work(record, here).into_iter().map(doubt).map(Caveat::Unchecked)
    }

    /// The one work tree that holds the work, if nothing has changed where the loop is.
    pub(super) fn work_elsewhere(&self, record: &Record) -> Option<PathBuf> {
        record.order.sites.first_seen.first_key_value()?;
        let here = self.changes(&mut record.clone()).filter(|changes| changes.diff.fingerprint == 0)?;
        <[PathBuf; 1]>::try_from(self.stray_work(record, &here.diff)).ok().map(|[top]| top)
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
        sites.known.entry(home.clone()).or_insert(Some(0));
        let is_new = !sites.known.contains_key(&top);
        let made_as = sites.first_seen.get(&top).copied();
        sites.known.entry(top.clone()).or_default();
        let fingerprint = |top: &Path| self.changes_in(record, &sites, top).map(|diff| diff.fingerprint);
        let (now, at_left) = (fingerprint(&top), is_left_there.then(|| fingerprint(&left)));
        let left_has_work = at_left.is_some_and(|tree| Some(&tree) != sites.known.get(&left));
        if top != home {
            sites.first_seen.entry(top.clone()).or_insert(now);
        }
        let first = sites.known.entry(top.clone()).or_default();
        *first = first.or(made_as.flatten()).or(now);
        let first = *first;
        if is_new || first != now || !left_has_work {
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
                record.progress.tree_after_check = first;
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
