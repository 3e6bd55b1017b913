//! A scratch home and project for the hook to run in.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::race::Entrant;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_ralphloop");

pub struct Stage {
    folder: tempfile::TempDir,
}

impl Stage {
    pub fn new() -> Self {
        let stage = Self { folder: tempfile::tempdir().unwrap() };
        stage.write("home/.gitconfig", "[user]\nname = bench\nemail = bench@example.com\n[gc]\nauto = 0\n");
        stage.write("project/README", "");

        stage
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        self.repeat(name, ["", text, ""], text.len())
    }

    /// Writes the middle part again and again up to `size`. A child inherits our peak memory, so little is held.
    pub fn repeat(&self, name: &str, [head, middle, tail]: [&str; 3], size: usize) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = BufWriter::new(File::create(&path).unwrap());
        let middles = std::iter::repeat_n(middle, size / middle.len().max(1));
        [head]
            .into_iter()
            .chain(middles)
            .chain([tail])
            .for_each(|part| file.write_all(part.as_bytes()).unwrap());
        path
    }

    pub fn command(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.path("project")).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.path("home"));
        command.env("CLAUDE_PROJECT_DIR", self.path("project"));
        command
    }

    /// Makes the project a repository of all its files.
    pub fn commit(&self) {
        for args in [&["init", "--quiet"][..], &["add", "."], &["commit", "--quiet", "--message", "all"]] {
            assert!(self.command("git", args).status().unwrap().success());
        }
    }

    /// A program that takes no notice of its input.
    pub fn other(&self, program: impl AsRef<OsStr>, args: &[&str], expected: &'static str) -> Entrant<'_> {
        Entrant::new(self.command(program, args), self.write("nothing", ""), expected)
    }

    pub fn hook(&self, program: impl AsRef<Path>, input: PathBuf, expected: &'static str) -> Entrant<'_> {
        Entrant::new(self.command(program.as_ref(), &["hook"]), input, expected)
    }

    /// The JSON of an event whose one text is `text`.
    pub fn event(&self, name: &str, text: &str) -> String {
        let field = if name == "Stop" { "last_assistant_message" } else { "prompt" };
        let (cwd, transcript) = (self.path("project"), self.path("transcript.jsonl"));
        json!({ "hook_event_name": name, "session_id": "s", "cwd": cwd, "transcript_path": transcript, field: text })
            .to_string()
    }

    pub fn send(&self, name: &str, text: &str, expected: &'static str) -> Entrant<'_> {
        let file = format!("{:x}.json", xxhash_rust::xxh3::xxh3_64([name, text].concat().as_bytes()));
        self.hook(PROGRAM, self.write(&file, &self.event(name, text)), expected)
    }

    pub fn say(&self, text: &str, expected: &'static str) -> Entrant<'_> {
        self.send("UserPromptSubmit", text, expected)
    }

    pub fn round(&self) -> Entrant<'_> {
        self.send("Stop", "I changed the parser and will look at the lexer next.", "Iteration")
    }

    pub fn cancel(&self) {
        self.command(PROGRAM, &["cancel"]).output().unwrap();
    }
}
