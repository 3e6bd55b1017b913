//! What a client sends a hook. The hosts share the names of most fields.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, Visitor};
use serde_json::Value;

use crate::engine::events::{EventKind, HostEvent};

/// The fields that we use. Each client adds more with each version.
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
    #[serde(deserialize_with = "lossy", alias = "turn_id")]
    pub prompt_id: String,
    #[serde(deserialize_with = "lossy")]
    pub prompt: String,
    #[serde(deserialize_with = "lossy", alias = "prompt_response")]
    pub last_assistant_message: String,
    pub stop_hook_active: Option<bool>,
    pub background_tasks: Value,
    pub source: Option<String>,
    pub tool_name: Option<String>,
    pub tool_use_id: Option<String>,
    /// The user cut the tool call short.
    pub is_interrupt: Option<bool>,
    /// Set inside a subagent.
    pub agent_id: Option<String>,
}

/// A call of the shell tool. `R` is what the host says came of it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShellCall<R: Default> {
    pub tool_input: ShellInput,
    pub tool_response: R,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShellInput {
    #[serde(deserialize_with = "lossy")]
    pub command: String,
}

impl<R: Default + DeserializeOwned> ShellCall<R> {
    /// These fields have other shapes for other tools, so they are read apart.
    pub fn parse(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(|call: &Self| !call.tool_input.command.is_empty())
    }
}

pub fn shell_command(json: &[u8]) -> Option<String> {
    ShellCall::<IgnoredAny>::parse(json).map(|call| call.tool_input.command)
}

impl HookInput {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let input: Self =
            serde_json::from_slice(json).context("the hook's input is not a valid JSON event")?;
        ensure!(!input.hook_event_name.is_empty(), "the hook's input has no `hook_event_name`");
        Ok(input)
    }

    pub fn dir(&self) -> &std::path::Path {
        std::path::Path::new(if self.cwd.is_empty() { "." } else { &self.cwd })
    }

    /// An event of this kind, in this session and turn.
    pub fn event(&self, kind: EventKind) -> HostEvent {
        HostEvent {
            kind,
            session: self.session_id.clone(),
            dir: (!self.cwd.is_empty()).then(|| self.dir().into()),
            turn: self.prompt_id.clone(),
            planning: self.permission_mode == "plan",
            in_subagent: self.agent_id.is_some(),
        }
    }

    pub fn session_start(&self) -> EventKind {
        match self.source.as_deref() {
            Some("compact") => EventKind::Compacted,
            source => EventKind::SessionStart { cleared: source == Some("clear") },
        }
    }
}

/// Text or null. The client cuts text by UTF-16 units, so half a character is no error.
pub fn lossy<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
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
