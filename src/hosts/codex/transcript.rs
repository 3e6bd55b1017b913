//! Codex's transcript of a session, which it calls a rollout.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::hosts::entities::unescaped;
use crate::hosts::json::{items, text};
use crate::hosts::transcript::{Line, Notes, PlainSession, last_line};

/// A command's record may be written a moment after its hook has begun.
const LAG: Duration = Duration::from_secs(1);
/// That record holds the command's output, several times over.
const COMMAND_TAIL: u64 = 8 << 20;

/// Only the rollout says how a command ended, and a session may have none.
pub fn session(path: &Path) -> PlainSession<RolloutLine> {
    PlainSession::new(&super::Codex, path, !path.as_os_str().is_empty())
}

/// Whether the command of this tool call exited with 0. `None` if no record says.
pub fn passed(path: &Path, call: &str) -> Option<bool> {
    let began = Instant::now();
    let is_its_end =
        |line: &Value| line["payload"]["item"]["id"] == call && line["payload"]["item"]["exit_code"].is_i64();
    loop {
        let end = last_line(path, call, COMMAND_TAIL, is_its_end);
        if end.is_some() || !path.is_file() || began.elapsed() > LAG {
            return end.map(|line| line["payload"]["item"]["exit_code"] == 0);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RolloutLine {
    timestamp: Option<Timestamp>,
    payload: Payload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    r#type: String,
    role: String,
    content: Value,
    info: Value,
}

impl Line for RolloutLine {
    fn time(&self) -> Option<Timestamp> {
        self.timestamp
    }

    fn note(self, notes: &mut Notes) {
        let Payload { r#type, role, content, info } = self.payload;
        match (&*r#type, &*role) {
            ("message", "assistant") => {
                let parts: Vec<_> = items(&content).map(|part| text(&part["text"])).collect();
                notes.say(&notes.activity.said.len().to_string(), unescaped(&parts.concat()));
            }
            ("message", "user") => notes.activity.user_spoke = true,
            ("function_call" | "custom_tool_call" | "local_shell_call" | "web_search_call", _) => {
                notes.say("", String::new());
                notes.activity.used_tools = true;
            }
            // A count may be repeated, and then has the same total.
            ("token_count", _) if info.is_object() => {
                notes.count(
                    info["total_token_usage"]["total_tokens"].to_string(),
                    super::tokens(&info["last_token_usage"]),
                );
            }
            ("turn_aborted", _) => notes.activity.interrupted = true,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::events::HostSession;

    #[test]
    fn replies_tokens_commands_and_an_interruption_are_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let rollout = session(file.path());
        let mut cursor = rollout.cursor_at_end();
        let said = |words| json!({ "type": "message", "role": "assistant", "content": [{ "text": words }] });
        let count = |total: u64| {
            let info = json!({ "total_token_usage": { "total_tokens": total }, "last_token_usage": { "output_tokens": 7 } });
            json!({ "type": "token_count", "info": info })
        };
        let ended = |id, code| json!({ "type": "item_completed", "item": { "id": id, "exit_code": code } });
        let payloads = [
            said("&lt;loop&gt;"),
            json!({ "type": "function_call" }),
            ended("c1", 3),
            ended("c12", 0),
            count(7),
            count(7),
            said("two"),
            count(14),
            json!({ "type": "turn_aborted" }),
        ];
        std::fs::write(
            &file,
            payloads.map(|payload| format!("{}\n", json!({ "payload": payload }))).concat(),
        )
        .unwrap();
        let activity = rollout.activity(&mut cursor, Timestamp::MIN, false).unwrap();
        assert_eq!((activity.said.join("|"), activity.tokens), ("<loop>|two".into(), 14));
        assert!(activity.used_tools && activity.interrupted);
        assert_eq!(["c1", "c12"].map(|call| passed(file.path(), call)), [Some(false), Some(true)]);
    }
}
