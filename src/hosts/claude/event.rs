//! What the client sends a hook.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::{Deserializer, Visitor};
use serde_json::Value;

use crate::engine::events::{EventKind, HostEvent};

/// The fields that we use. The client adds more with each version.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct HookInput {
    pub hook_event_name: String,
    #[serde(deserialize_with = "lossy")]
    pub session_id: String,
    #[serde(deserialize_with = "lossy")]
    pub transcript_path: String,
    #[serde(deserialize_with = "lossy")]
    pub cwd: String,
    #[serde(deserialize_with = "lossy")]
    pub permission_mode: String,
    /// The same for every event of one turn.
    #[serde(deserialize_with = "lossy")]
    pub prompt_id: String,
    #[serde(deserialize_with = "lossy")]
    pub prompt: String,
    #[serde(deserialize_with = "lossy")]
    pub last_assistant_message: String,
    pub stop_hook_active: Option<bool>,
    pub background_tasks: Value,
    pub source: Option<String>,
    pub tool_name: Option<String>,
    /// Set inside a subagent.
    pub agent_id: Option<String>,
}

impl HookInput {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let input: Self =
            serde_json::from_slice(json).context("the hook's input is not a valid JSON event")?;
        ensure!(!input.hook_event_name.is_empty(), "the hook's input has no `hook_event_name`");
        Ok(input)
    }

    /// `None` for an event that is none of ours.
    pub fn neutral(self) -> Option<HostEvent> {
        let tasks =
            self.background_tasks.as_array().into_iter().flatten().filter(|task| task["status"] == "running");
        let background =
            tasks.map(|task| task["id"].as_str().map_or_else(|| task.to_string(), Into::into)).collect();
        let kind = match (&*self.hook_event_name, self.source.as_deref()) {
            ("UserPromptSubmit", _) => EventKind::Prompt(self.prompt),
            ("PreToolUse", _) if self.tool_name.as_deref() == Some("AskUserQuestion") => EventKind::Question,
            ("PostToolBatch", _) => EventKind::AfterTools,
            ("Stop", _) => EventKind::Stop {
                reply: self.last_assistant_message,
                continued: self.stop_hook_active == Some(true),
                background,
            },
            ("StopFailure", _) => EventKind::TurnFailed,
            ("SessionStart", Some("compact")) => EventKind::Compacted,
            ("SessionStart", source) => EventKind::SessionStart { cleared: source == Some("clear") },
            ("SessionEnd", _) => EventKind::SessionEnd,
            _ => return None,
        };
        Some(HostEvent {
            kind,
            session: self.session_id,
            dir: (!self.cwd.is_empty()).then(|| self.cwd.into()),
            turn: self.prompt_id,
            planning: self.permission_mode == "plan",
            in_subagent: self.agent_id.is_some(),
        })
    }
}

/// Text or null. The client cuts text by UTF-16 units, so half a character is no error.
fn lossy<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    struct Lossy;
    impl<'de> Visitor<'de> for Lossy {
        type Value = String;

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("text")
        }

        fn visit_none<E>(self) -> Result<String, E> {
            Ok(String::new())
        }

        fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<String, D::Error> {
            input.deserialize_bytes(self)
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), Into::into))
        }
    }
    input.deserialize_option(Lossy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_character_a_null_and_new_fields_are_borne() {
        let event = HookInput::parse(
            &br#"{"hook_event_name":"Stop","prompt":"stop \ud83d","cwd":null,"new":[1]}"#[..],
        )
        .unwrap();
        assert!(event.prompt.starts_with("stop \u{fffd}") && event.cwd.is_empty());
    }
}
