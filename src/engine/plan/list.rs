//! Finds the file of a checklist.

use std::path::{Component, Path};

use super::{Project, Request, unchecked};
use crate::conditions::{ChecklistCondition, Condition, checklist};
use crate::rules::Caveat;

impl Project {
    pub(super) fn checklist(
        &self,
        request: &Request,
        name: &str,
        notes: &mut Vec<String>,
    ) -> Result<Condition, Caveat> {
        let inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if request.caller.is_agent() && !inside {
            return Err(unchecked("only the user can name a checklist outside the project"));
        }
        let path =
            Some(request.dir.join(name)).filter(|path| path.exists()).unwrap_or(self.paths.root.join(name));
        // Writing the list may be the first part of the task.
        let seen = checklist::read(&path)
            .inspect_err(|cause| notes.push(format!("The list is not there yet: {cause}.")));
        Ok(Condition::Checklist(ChecklistCondition {
            name: name.into(),
            path,
            seen: seen.unwrap_or_default(),
        }))
    }
}
