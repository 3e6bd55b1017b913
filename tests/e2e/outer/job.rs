//! A `ralphloop run` or `drain` in progress. Nothing here tidies up after it, so a child that it leaves shows.

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::rig::{LONGEST_RUN, World, eventually, within};

pub struct Job {
    child: Child,
    output: PathBuf,
}

/// What a job printed, on both streams, and how it exited.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub text: String,
}

impl Job {
    pub fn start(world: &World, args: &[&str]) -> Self {
        Self::of(world, "ralphloop", args)
    }

    pub fn of(world: &World, program: &str, args: &[&str]) -> Self {
        let (file, output): (File, _) = tempfile::NamedTempFile::new_in(&world.root).unwrap().keep().unwrap();
        let mut command = world.command(program);
        command
            .args(args)
            .stdin(Stdio::null())
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .process_group(0);
        Self { child: command.spawn().unwrap(), output }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.output).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        assert!(eventually(|| self.text().contains(text)), "{text:?} did not appear:\n{}", self.text());
    }

    /// To its whole group, as a terminal sends it.
    pub fn signal(&self, name: &str) {
        let line = format!("kill -s {name} -- -{}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    #[track_caller]
    pub fn finish(mut self) -> Ran {
        let ended = within(LONGEST_RUN, || self.child.try_wait().unwrap().is_some());
        assert!(ended, "it did not end:\n{}", self.text());
        let status = self.child.wait().unwrap();
        Ran { code: status.code().or(status.signal().map(|signal| -signal)).unwrap(), text: self.text() }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.text.contains(text), "{text:?} is not in:\n{}", self.text);
        self
    }

    /// The events of this name. Every line must be JSON.
    pub fn events(&self, name: &str) -> Vec<Value> {
        let all = self.text.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
        all.filter(|event| event["event"] == name).collect()
    }

    #[track_caller]
    pub fn event(&self, name: &str) -> Value {
        self.events(name).pop().unwrap_or_else(|| panic!("no {name} in:\n{}", self.text))
    }
}

#[track_caller]
pub fn ralphloop(world: &World, args: &[&str]) -> Ran {
    Job::start(world, args).finish()
}

/// Waits until a process has written its id to this file beside the project.
#[track_caller]
pub fn pid_in(world: &World, name: &str) -> u32 {
    let read = || fs::read_to_string(world.root.join(name)).ok()?.strip_suffix('\n')?.parse().ok();
    assert!(eventually(|| read().is_some()), "{name} was not written");
    read().unwrap()
}

/// Whether a request opens a session.
pub fn is_fresh(request: &Value) -> bool {
    request["messages"].as_array().unwrap().iter().all(|message| message["role"] != "assistant")
}
