//! Reads the events of `gemini -o stream-json`.

use serde_json::Value;

use crate::engine::outer::{AgentError, AgentRun};
use crate::hosts::json::{sum, text};
use crate::hosts::stream::EventReader;

/// Gemini names its errors only in prose, and never says when a limit ends.
const LIMITED: [&str; 7] =
    ["quota", "rate limit", "resource_exhausted", "resource exhausted", "429", "capacity", "overloaded"];
const LASTING: [&str; 4] = ["api key", "unauthenticated", "permission_denied", "auth method"];
const FULL: [&str; 2] = ["maximum number of tokens", "max session turns"];
/// Headless, the tools that would need approval are not offered at all.
const WITHHELD: [&str; 4] = ["run_shell_command", "replace", "write_file", "web_fetch"];
const SUBJECTS: [&str; 4] = ["command", "file_path", "pattern", "query"];

#[derive(Default)]
pub struct GeminiStream {
    finished: bool,
    /// The next text begins a new message.
    paused: bool,
    /// The id and name of each call that has no result yet.
    calls: Vec<(Value, String)>,
}

impl EventReader for GeminiStream {
    fn take(&mut self, event: &Value, run: &mut AgentRun) {
        match text(&event["type"]) {
            "message" if event["role"] == "assistant" => {
                if std::mem::take(&mut self.paused) {
                    run.reply.clear();
                }
                run.reply += text(&event["content"]);
            }
            "tool_use" => {
                let subject = SUBJECTS.iter().find_map(|key| event["parameters"][key].as_str());
                run.activity = format!("{} {}", text(&event["tool_name"]), subject.unwrap_or_default());
                (self.paused, run.used_tools) = (true, true);
                self.calls.push((event["tool_id"].clone(), text(&event["tool_name"]).into()));
            }
            "tool_result" => {
                let is_denied = |tool: &String| match text(&event["error"]["type"]) {
                    "tool_not_registered" => WITHHELD.contains(&tool.as_str()),
                    kind => kind == "policy_violation",
                };
                let answered = self.calls.extract_if(.., |(id, _)| *id == event["tool_id"]);
                run.denied.extend(answered.map(|(_, tool)| tool).filter(is_denied));
            }
            "result" => {
                (self.finished, run.resting) = (true, true);
                run.tokens = tokens(&event["stats"]).max(run.tokens);
                run.trouble =
                    (event["status"] == "error").then(|| trouble(text(&event["error"]["message"]), run));
            }
            _ => {}
        }
    }

    fn has_finished(&self) -> bool {
        self.finished
    }
}

/// Only the total has the tokens spent on thought. Cache reads do not count.
fn tokens(stats: &Value) -> u64 {
    let total = sum(stats, &["total_tokens"]).saturating_sub(sum(stats, &["cached"]));
    total.max(sum(stats, &["input", "output_tokens"]))
}

fn trouble(message: &str, run: &AgentRun) -> AgentError {
    let (cause, lower) = (message.to_owned(), message.to_lowercase());
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    if says(&FULL) && run.used_tools {
        AgentError::Cut(cause)
    } else if says(&LIMITED) {
        AgentError::Limited { cause, until: None }
    } else {
        AgentError::Failed { cause, lasting: says(&LASTING) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::hosts::stream::read;

    #[test]
    fn the_reply_is_the_agents_last_message_and_a_withheld_tool_is_denied() {
        let message = |role, words| json!({ "type": "message", "role": role, "content": words });
        let run = read::<GeminiStream>(&[
            message("user", "<promise>X</promise>"),
            message("assistant", "old"),
            json!({ "type": "tool_use", "tool_id": "1", "tool_name": "write_file" }),
            json!({ "type": "tool_result", "tool_id": "1", "error": { "type": "tool_not_registered" } }),
            message("assistant", "ne"),
            message("assistant", "w"),
            json!({ "type": "result", "status": "success", "stats": { "total_tokens": 1107, "cached": 200 } }),
        ]);
        assert_eq!((&*run.reply, run.tokens, run.trouble), ("new", 907, None));
        assert_eq!(run.denied, ["write_file".into()].into());
    }

    #[test]
    fn each_failure_has_its_kind() {
        let worked = AgentRun { used_tools: true, ..AgentRun::default() };
        let kind = |message| trouble(message, &worked);
        assert!(matches!(
            kind("exhausted your daily quota; switch to another /auth method"),
            AgentError::Limited { .. }
        ));
        assert!(matches!(kind("count (1429000) exceeds the maximum number of tokens"), AgentError::Cut(_)));
        assert!(matches!(kind("[API Error: API key not valid.]"), AgentError::Failed { lasting: true, .. }));
        assert!(matches!(kind("fetch failed"), AgentError::Failed { lasting: false, .. }));
    }
}
