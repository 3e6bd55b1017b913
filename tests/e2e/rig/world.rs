//! A temporary home and git project, and an environment that leads nowhere else.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use ralphloop::internal::process::{self, Captured, Exit};
use serde_json::{Value, json};

use super::model::{Model, Reply};
use super::{LONGEST_RUN, TOOLS, program, tools};

const KEY: &str = "sk-made-up-for-the-scripted-model";
/// Set in a test that runs inside a world.
const INSIDE: &str = "RALPHLOOP_TEST_INSIDE";

pub struct World {
    /// Holds `bin/`, which is first on PATH, and the two folders below.
    pub root: PathBuf,
    /// The client's configuration folder.
    pub config: PathBuf,
    pub project: PathBuf,
    /// All that a program started here inherits.
    pub env: BTreeMap<&'static str, OsString>,
    model: Model,
    _folder: tempfile::TempDir,
}

/// One headless turn.
pub struct Turn {
    pub events: Vec<Value>,
    /// The closing record, with `result`, `is_error` and `session_id`.
    pub result: Value,
}

impl World {
    /// `script` gets each request's number, from 1, and its body.
    pub fn new(script: impl Fn(usize, &Value) -> Reply + Send + Sync + 'static) -> Self {
        let folder = tempfile::Builder::new().prefix("world ").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let [home, config, project, bin, tmp] =
            ["home", "home/.claude", "my project", "bin", "tmp"].map(|name| root.join(name));
        for dir in [&config, &project, &bin, &tmp] {
            fs::create_dir_all(dir).unwrap();
        }
        symlink(program("claude"), bin.join("claude")).unwrap();
        symlink(env!("CARGO_BIN_EXE_ralphloop"), bin.join("ralphloop")).unwrap();

        // Answers the questions of a first start.
        let answers = json!({
            "hasCompletedOnboarding": true,
            "customApiKeyResponses": { "approved": [KEY[KEY.len() - 20..]] },
            "projects": { project.to_str().unwrap(): { "hasTrustDialogAccepted": true } },
        });
        fs::write(home.join(".claude.json"), answers.to_string()).unwrap();
        fs::write(home.join(".gitconfig"), "[user]\nname = test\nemail = test@example.com\n").unwrap();

        let model = Model::start(Arc::new(script));
        let env = BTreeMap::from([
            ("HOME", home.into()),
            ("TMPDIR", tmp.into()),
            ("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", bin.display()).into()),
            ("LANG", "C.UTF-8".into()),
            ("TERM", "xterm-256color".into()),
            ("ANTHROPIC_BASE_URL", model.url().into()),
            ("ANTHROPIC_API_KEY", KEY.into()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
            ("CLAUDE_CODE_MAX_RETRIES", "0".into()),
            ("BASH_DEFAULT_TIMEOUT_MS", LONGEST_RUN.as_millis().to_string().into()),
        ]);
        let world = Self { root, config, project, env, model, _folder: folder };
        world.ok("git", &["init", "--quiet"]);
        world
    }

    /// The bodies of the agent's requests so far.
    pub fn requests(&self) -> Vec<Value> {
        self.model.worker.requests()
    }

    /// Scripts the reviewer, which otherwise finds every goal met. Its requests are numbered apart, from 1.
    pub fn reviewed_by(self, script: impl Fn(usize, &Value) -> Reply + Send + Sync + 'static) -> Self {
        self.model.reviewer.play(Arc::new(script));
        self
    }

    /// The bodies of the reviewer's requests so far.
    pub fn reviews(&self) -> Vec<Value> {
        self.model.reviewer.requests()
    }

    /// Writes a file, relative to the project, with its folders. One that opens with `#!` can be run.
    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Never through a link: those in `bin/` lead to programs that all tests share.
        let _ = fs::remove_file(&path);
        if !text.starts_with("#!") {
            return fs::write(&path, text).unwrap();
        }
        // By another process: a child that another test forks could hold our file open, and it would not run.
        let script = r#"printf %s "$0" > "$1" && chmod +x "$1""#;
        assert!(Command::new("sh").args(["-c", script, text]).arg(path).status().unwrap().success());
    }

    /// A command in the project, with this world's environment alone.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project).env_clear().envs(&self.env);
        command
    }

    pub fn run(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Captured {
        let mut command = self.command(program);
        command.args(args);
        process::capture(command, LONGEST_RUN).unwrap()
    }

    /// The output of a program that must succeed.
    #[track_caller]
    pub fn ok(&self, program: impl AsRef<OsStr>, args: &[&str]) -> String {
        stdout(self.run(program, args))
    }

    pub fn say(&self, prompt: &str) -> Turn {
        self.say_with(prompt, &[])
    }

    pub fn say_with(&self, prompt: &str, flags: &[&str]) -> Turn {
        let fixed = [
            "--print",
            "--verbose",
            "--output-format=stream-json",
            "--include-hook-events",
            "--allowedTools=Bash,Read,Write,Edit",
        ];
        let output = self.run("claude", &[&fixed, flags, &["--", prompt]].concat());
        let lines = output.stdout.split(|&byte| byte == b'\n');
        let events: Vec<Value> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        let result = events.iter().rfind(|event| event["type"] == "result").cloned();
        Turn { events, result: result.unwrap_or_else(|| panic!("no result: {}", describe(&output))) }
    }
}

/// The output of a program that must have succeeded.
#[track_caller]
pub fn stdout(output: Captured) -> String {
    assert!(output.exit == Exit::Code(0), "{}", describe(&output));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}

fn describe(output: &Captured) -> String {
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    format!("{:?}\n{out}\n{err}", output.exit)
}

/// Runs `body` in a world's project and environment, for library calls that start programs.
///
/// A process has one environment, so the current test is started again in there. What `build` returns beside
/// the world lives until then.
pub fn inside<T>(build: impl FnOnce() -> (T, World), body: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return body();
    }
    let (kept, mut world) = build();
    world.env.extend([(INSIDE, "1".into()), (TOOLS, tools().into())]);
    let report =
        world.ok(std::env::current_exe().unwrap(), &["--exact", std::thread::current().name().unwrap()]);
    assert!(report.contains(" 1 passed"), "the test did not run: {report}");
    drop(kept);
}
