//! ralphloop in a world: installing it, calling its hook, and reading what it did.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::world::Turn;
use super::{World, text};

/// What the hook answered.
#[derive(Debug, Default)]
pub struct Answer {
    /// For the user.
    pub shown: String,
    /// For the agent. At a Stop it is empty if the agent may stop.
    pub context: String,
    pub json: Value,
    pub stderr: String,
}

impl World {
    /// For tests that call the hook themselves.
    pub fn without_model() -> Self {
        Self::new(|_, _| text("unused"))
    }

    pub fn installed(self) -> Self {
        self.ok("ralphloop", &["install"]);
        self
    }

    /// Writes the user's settings.
    pub fn configure(&self, yaml: &str) {
        self.write(self.config.join("ralphloop/config.yaml"), yaml);
    }

    pub fn state_file(&self) -> PathBuf {
        self.project.join(".claude/ralph-loop.local.md")
    }

    /// A file's text, relative to the project.
    #[track_caller]
    pub fn read(&self, path: impl AsRef<std::path::Path>) -> String {
        std::fs::read_to_string(self.project.join(path)).unwrap()
    }

    /// All that the client has written down of its sessions.
    pub fn transcripts(&self) -> String {
        let files = walkdir::WalkDir::new(self.config.join("projects")).into_iter().flatten();
        files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
    }

    /// `ralphloop status --json`.
    pub fn status(&self) -> Value {
        serde_json::from_str(&self.ok("ralphloop", &["status", "--json"])).unwrap()
    }

    /// The text of the agent's request of this number, from 1, as far as it is new since its last reply.
    pub fn told(&self, number: usize) -> String {
        fn gather(value: &Value, all: &mut String) {
            match value {
                Value::String(text) => *all += &format!("{text}\n"),
                Value::Array(items) => items.iter().for_each(|item| gather(item, all)),
                Value::Object(fields) => fields.values().for_each(|field| gather(field, all)),
                _ => {}
            }
        }
        let (request, mut all) = (&self.requests()[number - 1], String::new());
        let messages =
            ["messages", "input", "contents"].iter().find_map(|key| request[key].as_array()).unwrap();
        let is_reply = |message: &Value| {
            message["role"] == "assistant" || message["role"] == "model" || message["type"] == "function_call"
        };
        let from = messages.iter().rposition(is_reply).map_or(0, |at| at + 1);
        messages[from..].iter().for_each(|message| gather(message, &mut all));
        all
    }

    /// Starts the hook on these bytes, as the client would. This test stands for the client's process.
    pub fn spawn_hook(&self, input: &[u8]) -> Child {
        let mut command = self.command("ralphloop");
        command.arg("hook").env("CLAUDE_PROJECT_DIR", &self.project).current_dir(&self.root);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // It may refuse the input before it has all of it.
        let _ = child.stdin.take().unwrap().write_all(input);
        child
    }

    /// An event of the session "s", unless `fields` says otherwise.
    pub fn event(&self, name: &str, fields: Value) -> Vec<u8> {
        let mut event = json!({ "hook_event_name": name, "session_id": "s", "cwd": self.project });
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        event.to_string().into_bytes()
    }

    #[track_caller]
    pub fn hook(&self, name: &str, fields: Value) -> Answer {
        Answer::of(self.spawn_hook(&self.event(name, fields)))
    }

    /// The user sends a message.
    #[track_caller]
    pub fn prompt(&self, prompt: &str) -> Answer {
        self.hook("UserPromptSubmit", json!({ "prompt": prompt }))
    }

    /// The agent stops with this reply.
    #[track_caller]
    pub fn stop(&self, reply: &str) -> Answer {
        self.hook("Stop", json!({ "last_assistant_message": reply }))
    }
}

impl Answer {
    /// Waits for a hook, which must exit 0 and block nothing.
    #[track_caller]
    pub fn of(hook: Child) -> Self {
        let output = hook.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{}: {stderr}", output.status);
        let json: Value = match output.stdout.is_empty() {
            true => Value::Null,
            false => serde_json::from_slice(&output.stdout).unwrap(),
        };
        assert!(json["decision"].is_null(), "{json}");
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (shown, context) =
            (text(&json["systemMessage"]), text(&json["hookSpecificOutput"]["additionalContext"]));
        assert!(!shown.contains("a bug was met"), "{shown}");
        Self { shown, context, json, stderr }
    }
}

impl Turn {
    /// What the hooks showed the user, in order.
    pub fn shown(&self) -> Vec<String> {
        let answers = self.events.iter().filter(|event| event["subtype"] == "hook_response");
        let answers =
            answers.filter_map(|event| serde_json::from_str::<Value>(event["stdout"].as_str()?).ok());
        answers.filter_map(|answer| Some(answer["systemMessage"].as_str()?.to_owned())).collect()
    }

    pub fn session(&self) -> &str {
        self.result["session_id"].as_str().unwrap()
    }
}

/// A banner's words on one line, so that a test does not depend on where it wraps.
pub fn flat(banner: &str) -> String {
    banner
        .split(|c: char| c.is_whitespace() || ('─'..='╿').contains(&c))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
