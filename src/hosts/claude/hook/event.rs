//! What the client sends a hook.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::{Deserializer, Visitor};
use serde_json::Value;

/// Room for the longest message that is read, and its escapes.
const LIMIT: u64 = 32 << 20;
/// So much more is read and thrown away, so that the client does not meet a closed pipe.
const DRAINED: u64 = 256 << 20;

/// The fields that we use. The client adds more with each version.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Event {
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

impl Event {
    pub fn read(mut input: impl Read) -> Result<Self> {
        let mut bytes = Vec::with_capacity(8 << 10);
        input.by_ref().take(LIMIT + 1).read_to_end(&mut bytes).context("cannot read the hook's input")?;
        if bytes.len() as u64 > LIMIT {
            let _ = io::copy(&mut input.take(DRAINED), &mut io::sink());
            anyhow::bail!(
                "the input is over the limit of {}, so it went through unread",
                crate::text::size(LIMIT)
            );
        }
        let json = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).trim_ascii();
        ensure!(!json.is_empty(), "the hook's input is empty; it takes one JSON event on stdin");
        ensure!(json.starts_with(b"{"), "the hook's input is not a JSON object");
        let event: Self =
            serde_json::from_slice(json).context("the hook's input is not a valid JSON event")?;
        ensure!(!event.hook_event_name.is_empty(), "the hook's input has no `hook_event_name`");
        Ok(event)
    }

    pub fn is_planning(&self) -> bool {
        self.permission_mode == "plan"
    }

    /// The ids of the background commands and subagents that still run.
    pub fn running(&self) -> impl Iterator<Item = String> {
        let running =
            self.background_tasks.as_array().into_iter().flatten().filter(|task| task["status"] == "running");
        running.map(|task| task["id"].as_str().map_or_else(|| task.to_string(), Into::into))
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
        let event =
            Event::read(&br#"{"hook_event_name":"Stop","prompt":"stop \ud83d","cwd":null,"new":[1]}"#[..])
                .unwrap();
        assert!(event.prompt.starts_with("stop \u{fffd}") && event.cwd.is_empty());
    }

    #[test]
    fn bad_input_is_named() {
        let fault = |input: &mut dyn Read| format!("{:#}", Event::read(input).unwrap_err());
        for (input, cause) in
            [(" ", "empty"), ("[]", "not a JSON object"), ("{", "EOF"), ("{}", "hook_event_name")]
        {
            assert!(fault(&mut input.as_bytes()).contains(cause), "{input}");
        }
        assert!(fault(&mut io::repeat(b' ')).contains("32 MiB"));
    }
}
