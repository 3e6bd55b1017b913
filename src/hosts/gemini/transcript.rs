//! Gemini's transcript of a session. A reply is written again each time that one of its tool calls moves on.

use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::hosts::entities::unescaped;
use crate::hosts::json::{items, sum, text};
use crate::hosts::transcript::{Line, Notes, PlainSession};

const INTERRUPTED: &str = "Request cancelled.";

pub fn session(path: &Path) -> PlainSession<ChatLine> {
    PlainSession::new(&super::Gemini, path, true)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ChatLine {
    id: String,
    r#type: String,
    timestamp: Option<Timestamp>,
    content: Value,
    tokens: Value,
    tool_calls: Vec<IgnoredAny>,
}

impl Line for ChatLine {
    fn time(&self) -> Option<Timestamp> {
        self.timestamp
    }

    fn note(self, notes: &mut Notes) {
        let parts = items(&self.content).filter(|part| part["thought"] != true).map(|part| &part["text"]);
        let words: String = parts.chain([&self.content]).map(text).collect();
        match &*self.r#type {
            "gemini" => {
                if !notes.is_last_counted(&self.id) {
                    notes.say(&self.id, unescaped(&words));
                }
                notes.activity.used_tools |= !self.tool_calls.is_empty();
                let all = sum(&self.tokens, &["input", "output", "thoughts", "tool"]);
                notes.count(self.id, all.saturating_sub(sum(&self.tokens, &["cached"])));
            }
            "user" => notes.activity.user_spoke = true,
            "info" => notes.activity.interrupted |= words == INTERRUPTED,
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
    fn a_reply_that_is_written_again_is_heard_and_counted_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let chat = session(file.path());
        let mut cursor = chat.cursor_at_end();
        let tokens = json!({ "input": 100, "cached": 90, "output": 5, "thoughts": 2 });
        let reply = |calls| json!({ "id": "a", "type": "gemini", "content": "one", "tokens": tokens, "toolCalls": calls });
        let lines = [
            reply(json!([])),
            json!({ "$set": {} }),
            reply(json!([{}])),
            json!({ "type": "info", "content": INTERRUPTED }),
        ];
        std::fs::write(&file, lines.map(|line| format!("{line}\n")).concat()).unwrap();
        let activity = chat.activity(&mut cursor, Timestamp::MIN, false).unwrap();
        assert_eq!((activity.said.concat(), activity.tokens), ("one".into(), 17));
        assert!(activity.used_tools && activity.interrupted);
    }
}
