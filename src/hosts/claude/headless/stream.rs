//! Reads the client's `stream-json` as it comes. Lines and fields that are not known are passed over.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use crate::engine::outer::{AgentError, AgentRun, AgentStream};
use crate::hosts::claude::{sum, tokens};

/// A longer line is a tool's output, which tells us nothing.
const LONGEST_LINE: usize = 8 << 20;
const TOO_MANY_REQUESTS: u64 = 429;
const OVERLOADED: u64 = 529;
/// A tool's input is named by the first of these that it has.
const SUBJECTS: [&str; 6] = ["command", "file_path", "pattern", "url", "query", "description"];

#[derive(Default)]
pub struct ClientStream {
    line: Vec<u8>,
    overlong: bool,
    /// The latest reply of the agent and of each subagent: its id, and the tokens in and out counted for it.
    replies: HashMap<String, (String, [u64; 2])>,
    streamed: u64,
    /// The reply that `AgentRun::reply` holds the text of.
    speaking: String,
    /// The client's own name for the latest API error.
    error: String,
    resets: Option<Timestamp>,
    spoke: bool,
    /// The turn is over. A background task that ends opens another.
    finished: bool,
    subagents_work: bool,
}

impl AgentStream for ClientStream {
    fn feed(&mut self, bytes: &[u8], run: &mut AgentRun) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.overlong |= self.line.len() + piece.len() > LONGEST_LINE;
            if !self.overlong {
                self.line.extend_from_slice(piece);
            }
            if piece.ends_with(b"\n") {
                if let (false, Ok(event)) = (self.overlong, serde_json::from_slice(&self.line)) {
                    self.take(&event, run);
                }
                self.line.clear();
                self.overlong = false;
            }
        }
    }

    fn close(&mut self, cause: String, run: &mut AgentRun) {
        self.feed(b"\n", run);
        if !self.finished {
            // One that never began has refused its flags or its settings.
            run.trouble = Some(AgentError::Failed { cause, lasting: !self.spoke });
        }
    }
}

impl ClientStream {
    fn take(&mut self, event: &Value, run: &mut AgentRun) {
        self.spoke = true;
        let speaker = text(&event["parent_tool_use_id"]);
        match (text(&event["type"]), text(&event["subtype"])) {
            ("system", "init") => (self.finished, run.trouble) = (false, None),
            ("system", "permission_denied") => deny(event, run),
            ("system", "api_retry") => {
                run.activity = format!("the client tries again after {}", text(&event["error"]));
            }
            ("system", "background_tasks_changed") => {
                self.subagents_work = items(&event["tasks"]).any(|task| task["task_type"] != "local_bash");
            }
            ("rate_limit_event", _) => {
                let limit = &event["rate_limit_info"];
                self.resets =
                    limit["resetsAt"].as_i64().filter(|_| limit["status"] == "rejected").and_then(moment);
            }
            ("stream_event", _) => match &event["event"] {
                start if start["type"] == "message_start" => self.count(speaker, &start["message"], run),
                delta if delta["type"] == "message_delta" => self.count(speaker, delta, run),
                _ => {}
            },
            ("assistant", _) if event["error"].is_string() => self.error = text(&event["error"]).into(),
            ("assistant", _) => self.hear(speaker, &event["message"], run),
            ("result", subtype) => self.finish(subtype, event, run),
            _ => {}
        }
        run.resting = self.finished && !self.subagents_work;
    }

    /// A reply comes in pieces, each with its usage so far.
    fn count(&mut self, speaker: &str, message: &Value, run: &mut AgentRun) {
        let (id, counted) = self.replies.entry(speaker.into()).or_default();
        if let Some(new) = message["id"].as_str().filter(|new| new != id) {
            (*id, *counted) = (new.into(), [0, 0]);
        }
        for (counted, now) in counted.iter_mut().zip(tokens(&message["usage"])) {
            self.streamed = self.streamed.saturating_add(now.saturating_sub(*counted));
            *counted = now.max(*counted);
        }
        run.tokens = run.tokens.max(self.streamed);
    }

    fn hear(&mut self, speaker: &str, message: &Value, run: &mut AgentRun) {
        self.count(speaker, message, run);
        self.error.clear();
        for block in items(&message["content"]) {
            if block["type"] == "tool_use" {
                let subject =
                    SUBJECTS.iter().find_map(|key| block["input"][key].as_str()).unwrap_or_default();
                run.activity = format!("{} {subject}", text(&block["name"]));
                run.used_tools = true;
            } else if block["type"] == "text" && speaker.is_empty() {
                if self.speaking != text(&message["id"]) {
                    self.speaking = text(&message["id"]).into();
                    run.reply.clear();
                }
                run.reply.extend([text(&block["text"]), "\n"]);
            }
        }
    }

    /// Its figures are for the whole process, subagents included, however many turns there were.
    fn finish(&mut self, subtype: &str, result: &Value, run: &mut AgentRun) {
        self.finished = true;
        items(&result["permission_denials"]).for_each(|denial| deny(denial, run));
        let models = result["modelUsage"].as_object().into_iter().flat_map(|models| models.values());
        let kinds = ["inputTokens", "cacheCreationInputTokens", "outputTokens"];

        run.tokens = models.map(|usage| sum(usage, &kinds)).fold(0, u64::saturating_add).max(run.tokens);
        run.dollars = result["total_cost_usd"].as_f64().unwrap_or(0.0).max(run.dollars);
        if result["is_error"] != true {
            (run.reply, run.trouble) = (text(&result["result"]).into(), None);
            return;
        }
        let said = [&result["result"], &result["errors"][0]].into_iter().find_map(Value::as_str);
        let cause = said.unwrap_or(subtype).to_owned();
        // A context that has filled up is what the next round mends.
        let outgrown = result["terminal_reason"] == "prompt_too_long" && run.used_tools;
        let limited = matches!(result["api_error_status"].as_u64(), Some(TOO_MANY_REQUESTS | OVERLOADED));
        run.trouble = Some(match self.error.as_str() {
            _ if outgrown || matches!(subtype, "error_max_turns" | "error_max_budget_usd") => {
                AgentError::Cut(cause)
            }
            "authentication_failed" | "billing_error" => AgentError::Failed { cause, lasting: true },
            error if limited || error == "rate_limit" => AgentError::Limited { cause, until: self.resets },
            _ => AgentError::Failed { cause, lasting: false },
        });
    }
}

fn deny(denial: &Value, run: &mut AgentRun) {
    run.denied.extend(denial["tool_name"].as_str().map(String::from));
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The client gives seconds. A figure too large for that is read as milliseconds.
fn moment(number: i64) -> Option<Timestamp> {
    Timestamp::from_second(number).or_else(|_| Timestamp::from_millisecond(number)).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(events: &[Value]) -> AgentRun {
        let mut run = AgentRun::default();
        let (mut reader, all) =
            (ClientStream::default(), events.iter().map(|event| format!("{event}\nnoise\n")));
        all.collect::<String>().as_bytes().chunks(7).for_each(|chunk| reader.feed(chunk, &mut run));
        run
    }

    fn said(id: &str, speaker: Option<&str>, words: &str) -> Value {
        let usage = json!({ "input_tokens": 10, "cache_read_input_tokens": 999, "output_tokens": 1 });
        let message = json!({ "id": id, "content": [{ "type": "text", "text": words }], "usage": usage });
        json!({ "type": "assistant", "message": message, "parent_tool_use_id": speaker })
    }

    #[test]
    fn each_reply_counts_once_and_only_the_agents_last_is_kept() {
        let delta = json!({ "type": "message_delta", "usage": { "output_tokens": 50 } });
        let run = read(&[
            said("a", None, "old"),
            said("b", None, "one"),
            said("c", Some("tool"), "a subagent's"),
            said("b", None, "two"),
            json!({ "type": "stream_event", "event": delta }),
        ]);
        assert_eq!((run.tokens, run.reply.as_str()), (11 + 60 + 11, "one\ntwo\n"));
    }

    #[test]
    fn a_usage_limit_comes_with_its_end() {
        for resets in [1_798_189_943_i64, 1_798_189_943_000] {
            let limit = json!({ "status": "rejected", "resetsAt": resets });
            let run = read(&[
                json!({ "type": "rate_limit_event", "rate_limit_info": limit }),
                json!({ "type": "result", "is_error": true, "api_error_status": 429, "result": "hit" }),
            ]);
            let until = "2026-12-25T09:12:23Z".parse().ok();
            assert_eq!(run.trouble, Some(AgentError::Limited { cause: "hit".into(), until }));
        }
    }

    #[test]
    fn it_rests_beside_a_background_command_but_not_beside_a_subagent() {
        let rests = |kind| {
            let tasks = json!([{ "task_type": kind }]);
            let change = json!({ "type": "system", "subtype": "background_tasks_changed", "tasks": tasks });
            read(&[change, json!({ "type": "result" })]).resting
        };
        assert_eq!(["local_bash", "local_agent"].map(rests), [true, false]);
    }

    #[test]
    fn an_endless_line_is_dropped_and_a_missing_result_is_a_failure() {
        let (mut reader, mut run) = (ClientStream::default(), AgentRun::default());
        (0..20).for_each(|_| reader.feed(&vec![b'x'; 1 << 20], &mut run));
        assert!(reader.line.len() <= LONGEST_LINE);
        reader.feed(format!("\n{}", said("a", None, "hi")).as_bytes(), &mut run);
        reader.close("killed".into(), &mut run);
        assert_eq!(run.reply, "hi\n");
        assert_eq!(run.trouble, Some(AgentError::Failed { cause: "killed".into(), lasting: false }));
    }
}
