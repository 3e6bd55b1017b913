//! Reads the client's `stream-json` as it comes. Lines and fields that are not known are passed over.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use crate::engine::outer::{AgentError, AgentRun};
use crate::hosts::claude::{tokens, total_tokens};
use crate::hosts::json::{items, text};
use crate::hosts::stream::EventReader;

const TOO_MANY_REQUESTS: u64 = 429;
const OVERLOADED: u64 = 529;
/// A tool's input is named by the first of these that it has.
const SUBJECTS: [&str; 6] = ["command", "file_path", "pattern", "url", "query", "description"];

#[derive(Default)]
pub struct ClientStream {
    /// The latest reply of the agent and of each subagent: its id, and the tokens in and out counted for it.
    replies: HashMap<String, (String, [u64; 2])>,
    streamed: u64,
    /// The reply that `AgentRun::reply` holds the text of.
    speaking: String,
    /// The client's own name for the latest API error.
    error: String,
    resets: Option<Timestamp>,
    /// The turn is over. A background task that ends opens another.
    finished: bool,
    subagents_work: bool,
}

impl EventReader for ClientStream {
    fn has_finished(&self) -> bool {
        self.finished
    }

    fn take(&mut self, event: &Value, run: &mut AgentRun) {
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
}

impl ClientStream {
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
        run.tokens = total_tokens(result).max(run.tokens);
        run.dollars = result["total_cost_usd"].as_f64().unwrap_or(0.0).max(run.dollars);
        if result["is_error"] != true {
            (run.reply, run.trouble) = (text(&result["result"]).into(), None);
            return;
        }
        let said = [&result["result"], &result["errors"][0]].into_iter().find_map(Value::as_str);
        let cause = said.unwrap_or(subtype).to_owned();
        // A context that has filled up is what the next round mends.
        let outgrown = match text(&result["terminal_reason"]) {
            // Refused before any work, it is our own prompt that does not fit, and the next would not either.
            "prompt_too_long" => run.used_tools || run.tokens > 0,
            reason => matches!(reason, "blocking_limit" | "rapid_refill_breaker"),
        };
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

/// The client gives seconds. A figure too large for that is read as milliseconds.
fn moment(number: i64) -> Option<Timestamp> {
    Timestamp::from_second(number).or_else(|_| Timestamp::from_millisecond(number)).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(events: &[Value]) -> AgentRun {
        crate::hosts::stream::read::<ClientStream>(events)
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
    fn every_kind_of_full_context_ends_the_round_unless_the_prompt_alone_fills_it() {
        let full = |reason| json!({ "type": "result", "is_error": true, "terminal_reason": reason, "result": "full" });
        for reason in ["prompt_too_long", "blocking_limit", "rapid_refill_breaker"] {
            let run = read(&[said("a", None, "working"), full(reason)]);
            assert_eq!(run.trouble, Some(AgentError::Cut("full".into())), "{reason}");
        }
        assert!(matches!(read(&[full("prompt_too_long")]).trouble, Some(AgentError::Failed { .. })));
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
}
