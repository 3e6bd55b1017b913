//! A scratch project for unit tests.

use super::{Caller, Project, Request};
use crate::language::Grammar;
use crate::store::record::Origin;
use crate::store::{Live, Place};

pub struct Scratch {
    pub project: Project,
    _dir: tempfile::TempDir,
}

pub fn chat(session: &str) -> Caller {
    Caller { origin: Origin::Chat, session: Some(session.into()), host: Some(std::process::id()) }
}

impl Scratch {
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join("project")).unwrap();
        Self {
            project: Project::open(Place::new(&dir.path().join("config"), &dir.path().join("project"))),
            _dir: dir,
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        std::fs::write(self.project.place.root.join(path), text).unwrap();
    }

    pub fn request(&self, text: &str) -> Request {
        Request::new(chat("s"), text, &Grammar::builtin().read_start(text), self.project.place.root.clone())
    }

    pub fn start(&self, text: &str) -> Live {
        self.project.start(&Grammar::builtin(), &self.request(text)).unwrap();
        self.project.own(&chat("s")).unwrap()
    }
}
