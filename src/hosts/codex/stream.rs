//! Reads the events of `codex exec --json`. Those of the type `error` are mere warnings and retries.

use jiff::civil::{DateTime, Time};
use jiff::{Timestamp, ZonedDateTime};
use serde_json::Value;

use crate::engine::outer::{AgentError, AgentRun};
use crate::hosts::entities::unescaped;
use crate::hosts::json::text;
use crate::hosts::stream::EventReader;

/// Codex names its errors only in prose.
const LIMITED: [&str; 6] =
    ["usage limit", "rate limit", "status: 429", "status 429", "at capacity", "high demand"];
const LASTING: [&str; 3] = ["status 401", "missing environment variable", "quota exceeded"];
const FULL: &str = "context window";

#[derive(Default)]
pub struct ExecStream {
    finished: bool,
}

impl EventReader for ExecStream {
    fn take(&mut self, event: &Value, run: &mut AgentRun) {
        let item = &event["item"];
        match (text(&event["type"]), text(&item["type"])) {
            ("item.completed", "agent_message") => run.reply = unescaped(text(&item["text"])),
            (_, kind @ ("command_execution" | "file_change" | "mcp_tool_call" | "web_search")) => {
                let subject = [&item["command"], &item["changes"][0]["path"], &item["tool"], &item["query"]];
                run.activity = subject.into_iter().find_map(Value::as_str).unwrap_or(kind).into();
                run.used_tools = true;
                run.denied.extend((item["status"] == "declined").then(|| kind.into()));
            }
            ("turn.completed", _) => {
                (self.finished, run.resting) = (true, true);
                run.tokens = super::tokens(&event["usage"]).max(run.tokens);
            }
            ("turn.failed", _) => {
                self.finished = true;
                run.trouble = Some(trouble(text(&event["error"]["message"]), run));
            }
            _ => {}
        }
    }

    fn has_finished(&self) -> bool {
        self.finished
    }
}

fn trouble(message: &str, run: &AgentRun) -> AgentError {
    let (cause, lower) = (message.to_owned(), message.to_lowercase());
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    if says(&[FULL]) && (run.used_tools || !run.reply.is_empty()) {
        AgentError::Cut(cause)
    } else if says(&LIMITED) {
        AgentError::Limited { cause, until: reset(&lower, &ZonedDateTime::now()) }
    } else {
        AgentError::Failed { cause, lasting: says(&LASTING) }
    }
}

/// The end of the minute in "try again at 4:22 am" or "… at jan 2nd, 2027 6:22 pm", which is local time.
fn reset(message: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let (_, when) = message.rsplit_once("try again at ")?;
    let when =
        ["st,", "nd,", "rd,", "th,"].iter().fold(when.to_owned(), |when, ending| when.replace(ending, ","));
    let when = when.trim().trim_end_matches('.');
    let today = || Time::strptime("%I:%M %p", when).map(|time| DateTime::from_parts(now.date(), time));
    let local = DateTime::strptime("%b %d, %Y %I:%M %p", when).or_else(|_| today()).ok()?;
    local
        .to_zoned_datetime(now.time_zone().clone())
        .ok()?
        .timestamp()
        .checked_add(jiff::SignedDuration::from_mins(1))
        .ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::hosts::stream::read;

    #[test]
    fn the_last_message_is_the_reply_and_a_warning_is_no_failure() {
        let item = |kind, words| json!({ "type": "item.completed", "item": { "type": kind, "text": words } });
        let run = read::<ExecStream>(&[
            item("agent_message", "old"),
            item("command_execution", ""),
            json!({ "type": "error", "message": "Reconnecting: rate limit" }),
            item("agent_message", "new"),
            item("reasoning", "hm"),
            json!({ "type": "turn.completed", "usage": { "input_tokens": 9 } }),
        ]);
        assert_eq!((&*run.reply, run.tokens, run.used_tools, run.trouble), ("new", 9, true, None));
    }

    #[test]
    fn each_failure_has_its_kind() {
        let worked = AgentRun { used_tools: true, ..AgentRun::default() };
        let kind = |message| trouble(message, &worked);
        assert!(matches!(
            kind("exceeded retry limit, last status: 429"),
            AgentError::Limited { until: None, .. }
        ));
        assert!(matches!(kind("ran out of room in the model's context window"), AgentError::Cut(_)));
        assert!(matches!(
            kind("unexpected status 401 Unauthorized"),
            AgentError::Failed { lasting: true, .. }
        ));
        assert!(matches!(kind("stream disconnected"), AgentError::Failed { lasting: false, .. }));
    }

    #[test]
    fn a_reset_is_read_in_local_time() {
        let zone = jiff::tz::TimeZone::fixed(jiff::tz::offset(2));
        let now = "2026-12-29T01:00:00Z".parse::<Timestamp>().unwrap().to_zoned_datetime(zone);
        for (when, until) in [
            ("4:22 am.", "2026-12-29T02:23:00Z"),
            ("jan 2nd, 2027 6:22 pm.", "2027-01-02T16:23:00Z"),
            ("dawn", ""),
        ] {
            assert_eq!(reset(&format!("or try again at {when}"), &now), until.parse().ok(), "{when}");
        }
    }
}
