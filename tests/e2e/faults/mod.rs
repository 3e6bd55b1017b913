//! Whatever goes wrong, nothing is lost, no message is blocked and no turn is trapped.

mod clock;
mod disk;
mod escapes;
mod forms;
mod kills;
mod limits;
mod links;
mod races;

use std::path::PathBuf;

use serde_json::Value;

use crate::rig::World;

const START: &str = "start a ralph loop to tidy the docs";
const DONE: &str = "<promise>COMPLETE</promise>";

/// A world in which rounds that change nothing do not end a loop, and no client is started to review one.
fn patient() -> World {
    let world = World::without_model();
    world.configure("nudge_after: 0\nstall_after: 0\nreview: off\n");
    world
}

impl World {
    /// From now on, ralphloop is started by this shell text, which ends in `exec` or a command that takes one.
    fn launch_with(&self, launcher: &str) {
        let script = format!("#!/bin/sh\n{launcher} '{}' \"$@\"\n", env!("CARGO_BIN_EXE_ralphloop"));
        self.write("../bin/ralphloop", &script);
    }

    /// The files in one of our folders for this project, sorted.
    fn stored(&self, folder: &str) -> Vec<PathBuf> {
        let list =
            |dir: PathBuf| std::fs::read_dir(dir).into_iter().flatten().map(|entry| entry.unwrap().path());
        let projects = list(self.config.join("ralphloop/projects"));
        let mut files: Vec<_> = projects.flat_map(|project| list(project.join(folder))).collect();
        files.retain(|path| !path.ends_with(".new"));
        files.sort();
        files
    }

    /// `ralphloop log --json`, which must find every entry whole.
    #[track_caller]
    fn journal(&self) -> Vec<Value> {
        let output = self.run("ralphloop", &["log", "--json"]);
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn last_ending(&self) -> Value {
        let status = self.status();
        assert_eq!(status["state"], "none", "{status}");
        status["last_ending"].clone()
    }
}
