//! A scratch project for unit tests.

use super::{Caller, Project, Request};
use crate::language::Grammar;
use crate::store::holder::Origin;
use crate::store::{OpenLoop, ProjectPaths};

pub struct Scratch {
    pub project: Project,
    _dir: tempfile::TempDir,
}

pub fn chat(session: &str) -> Caller {
    Caller { session: Some(session.into()), ..Caller::new(Origin::Chat, Some(std::process::id())) }
}

impl Scratch {
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join("project")).unwrap();
        Self {
            project: Project::open(ProjectPaths::scratch(
                &dir.path().join("config"),
                &dir.path().join("project"),
            )),
            _dir: dir,
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        std::fs::write(self.project.paths.root.join(path), text).unwrap();
    }

    pub fn request(&self, text: &str) -> Request {
        Request::new(chat("s"), text, &Grammar::builtin().read_start(text), self.project.paths.root.clone())
    }

    pub fn start(&self, text: &str) -> OpenLoop {
        self.project.start(&Grammar::builtin(), &self.request(text)).unwrap();
        self.project.own(&chat("s")).unwrap()
    }
}
