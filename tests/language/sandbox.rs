//! The binary, with a home and a project of its own.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

pub const USER: &str = "config/ralphloop";
pub const PROJECT: &str = "project/.claude/ralphloop";

pub struct Sandbox {
    folder: tempfile::TempDir,
    pub columns: usize,
}

#[derive(Debug)]
pub struct Ran {
    pub ok: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self { folder: tempfile::tempdir().unwrap(), columns: 80 };
        std::fs::create_dir_all(sandbox.path("project/.claude")).unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        name.split('/').fold(self.folder.path().into(), |path: PathBuf, part| path.join(part))
    }

    /// Writes a file at the `USER` or the `PROJECT` level.
    pub fn write(&self, level: &str, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(level)).unwrap();
        std::fs::write(self.path(level).join(name), text).unwrap();
    }

    pub fn run(&self, args: &[&str], input: &[u8]) -> Ran {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_ralphloop"))
            .args(args)
            .env_clear()
            .envs(["PATH", "SYSTEMROOT"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .env("HOME", self.folder.path())
            .env("CLAUDE_CONFIG_DIR", self.path("config"))
            .env("CLAUDE_PROJECT_DIR", self.path("project"))
            .env("COLUMNS", self.columns.to_string())
            .current_dir(self.path("project"))
            .stdin(stdin)
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { ok: output.status.success(), stdout, stderr }
    }

    /// Sends an event to the hook, which must block nothing. Returns its answer, or null.
    #[track_caller]
    pub fn hook(&self, name: &str, field: &str, text: &str) -> Value {
        let event =
            json!({ "hook_event_name": name, "session_id": "s", "cwd": self.path("project"), field: text });
        let ran = self.run(&["hook"], event.to_string().as_bytes());
        assert!(ran.ok && !ran.stdout.contains("a bug was met"), "{ran:?}");
        let answer =
            if ran.stdout.is_empty() { Value::Null } else { serde_json::from_str(&ran.stdout).unwrap() };
        assert!(answer["decision"].is_null(), "{answer}");
        answer
    }

    /// What the user is shown after typing a message.
    #[track_caller]
    pub fn say(&self, text: &str) -> String {
        self.hook("UserPromptSubmit", "prompt", text)["systemMessage"].as_str().unwrap_or_default().to_owned()
    }

    pub fn status(&self) -> Value {
        serde_json::from_str(&self.run(&["status", "--json"], b"").stdout).unwrap()
    }

    /// The one loop that exists, or null.
    pub fn the_loop(&self) -> Value {
        self.status()["loops"][0].take()
    }
}
