//! Finds the file of a checklist.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::{Project, Request, unchecked};
use crate::conditions::checklist::{self, LeftOut};
use crate::conditions::{ChecklistCondition, Condition};
use crate::rules::Caveat;

/// Bounds on the search for a list that was named without its folder. `.kiro/specs/NAME/tasks.md` is 4 deep.
const DEPTH: usize = 4;
const FILES: usize = 20_000;
const NOT_SEARCHED: [&str; 7] =
    [".git", "node_modules", "target", "vendor", ".venv", "worktrees", "templates"];

impl Project {
    pub(super) fn checklist(
        &self,
        request: &Request,
        name: &str,
        notes: &mut Vec<String>,
    ) -> Result<Condition, Caveat> {
        let existing = |name| {
            [&request.dir, &self.paths.root].map(|dir| dir.join(name)).into_iter().find(|path| path.exists())
        };
        // "@tasks.md" is how a client mentions a file.
        let name = name.strip_prefix('@').filter(|_| existing(name).is_none()).unwrap_or(name);
        let inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if request.caller.is_agent() && !inside {
            return Err(unchecked("only the user can name a checklist outside the project"));
        }
        let root = &self.paths.root;
        let (name, path) = match existing(name).ok_or_else(|| only_open_list(root, name)) {
            Ok(path) => (name.into(), path),
            Err(Some(below)) => (below.display().to_string(), root.join(below)),
            Err(None) => (name.into(), root.join(name)),
        };
        let entries = match checklist::read(&path) {
            // Boxes that the agent adds to a plan would be its own account of that plan.
            Ok(entries)
                if !checklist::has_boxes(&entries) && path.metadata().is_ok_and(|file| file.len() > 2) =>
            {
                return Err(unchecked(format!("{name} has no boxes to tick")));
            }
            Ok(entries) => entries,
            // Writing the list may be the first part of the task.
            Err(cause) => {
                let state = if path.exists() { "must be mended" } else { "is not there yet" };
                notes.push(format!("The list {state}: {cause}."));
                Vec::new()
            }
        };
        let frame = &request.frame;
        let left_out = LeftOut { optional: frame.skip_optional, sections: frame.skip_sections.clone() };
        let (all, seen) = (entries.len(), left_out.apply(entries, &[]));
        if seen.is_empty() && all > 0 {
            return Err(unchecked(format!("every item of {name} is left out")));
        } else if seen.len() < all {
            notes.push(format!("Left out of {name}: {} of its {all} items.", all - seen.len()));
        }
        Ok(Condition::Checklist(ChecklistCondition { name, path, seen, left_out }))
    }
}

/// The one file of that name below `root` that has open items, as a path from there.
fn only_open_list(root: &Path, name: &str) -> Option<PathBuf> {
    let files = WalkDir::new(root).max_depth(DEPTH).into_iter();
    let files = files
        .filter_entry(|file| file.depth() == 0 || !NOT_SEARCHED.iter().any(|name| file.file_name() == *name));
    let is_open = |path: &PathBuf| {
        checklist::read(path)
            .is_ok_and(|entries| LeftOut::default().apply(entries, &[]).iter().any(|item| !item.done))
    };
    let named = files.take(FILES).flatten().filter(|file| file.file_name().eq_ignore_ascii_case(name));
    let mut lists = named.map(walkdir::DirEntry::into_path).filter(is_open);
    let only = lists.next().filter(|_| lists.next().is_none())?;
    only.strip_prefix(root).ok().map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::super::super::testing::Scratch;
    use super::*;

    #[test]
    fn a_bare_name_finds_the_only_list_that_is_open() {
        let scratch = Scratch::new();
        let root = &scratch.project.paths.root;
        let write = |folder: &str, text: &str| {
            std::fs::create_dir_all(root.join(folder)).unwrap();
            std::fs::write(root.join(folder).join("tasks.md"), text).unwrap();
        };
        write("specs/old", "- [x] a");
        write("specs/new", "- [ ] b");
        assert_eq!(only_open_list(root, "TASKS.md"), Some("specs/new/tasks.md".into()));
        write("specs/next", "- [ ] c");
        assert_eq!(only_open_list(root, "tasks.md"), None);
    }
}
