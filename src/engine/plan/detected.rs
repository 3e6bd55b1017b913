//! Asks the toolchains for the project's own commands.

use std::path::{Path, PathBuf};

use super::{Project, Request, unchecked};
use crate::conditions::{CommandCondition, Condition};
use crate::language::Kind;
use crate::rules::Caveat;
use crate::toolchains::{self, Runner, Want};
use crate::workspace::Repository;

impl Project {
    /// The conditions for a usual check, and the reason for any part of it that has no command.
    pub(super) fn detected(&self, request: &Request, want: &Want) -> Vec<Result<Condition, Caveat>> {
        if !self.settings.detect_checks {
            return vec![Err(unchecked("detected checks are turned off"))];
        }
        let runner = toolchains::detect(want, &request.dir, &self.ceiling(&request.dir)).map_err(unchecked);
        vec![runner.map(|runner| CommandCondition::of(runner, want.kind == Kind::Tests))]
    }

    /// `npm test` means another thing in each folder, so any but the project's own is named.
    pub(super) fn whereabouts(&self, Runner { line, dir }: &Runner) -> Option<String> {
        let root = &self.paths.root;
        let folder = match root.strip_prefix(dir) {
            Ok(below) => below.iter().map(|_| "..").collect(),
            Err(_) => dir.strip_prefix(root).unwrap_or(dir).to_owned(),
        };
        (dir != root).then(|| format!("`{line}` runs in {}", folder.display()))
    }

    /// How far up a manifest or lock file is looked for. A session may start deep inside its repository.
    fn ceiling(&self, dir: &Path) -> PathBuf {
        let root = &self.paths.root;
        // A repository of dotfiles is nobody's project.
        let top = Repository::around(dir)
            .map(|repository| repository.top)
            .filter(|top| root.starts_with(top) && Some(top) != home().as_ref());
        top.unwrap_or_else(|| root.clone())
    }
}

fn home() -> Option<PathBuf> {
    std::env::home_dir()?.canonicalize().ok()
}
