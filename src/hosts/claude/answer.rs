//! What a hook tells the client. No answer blocks a message.

use serde_json::{Value, json};

use crate::display::words;
use crate::engine::events::Reply;

pub fn encode(event: &str, reply: &Reply) -> Option<Value> {
    let mut answer = json!({});
    if let Some(shown) = crate::hosts::shown(reply) {
        answer["systemMessage"] = shown.into();
    }
    if let Some(reason) = reply.denial {
        answer["hookSpecificOutput"] = json!({ "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason });
    } else if !reply.context.is_empty() {
        answer["hookSpecificOutput"] =
            json!({ "hookEventName": event, "additionalContext": words::visible(&reply.context.join("\n")) });
    }
    if let Some(reason) = &reply.halt {
        answer["continue"] = false.into();
        answer["stopReason"] = reason.as_str().into();
    }
    if let Some(text) = &reply.notification {
        let terminal = ["TERM", "TERM_PROGRAM"].map(|name| std::env::var(name).unwrap_or_default()).concat();
        answer["terminalSequence"] = notification(&terminal.to_lowercase(), text).into();
    }
    Some(answer).filter(|answer| *answer != json!({}))
}

/// Terminals know different sequences, and some would show two if given two.
fn notification(terminal: &str, text: &str) -> String {
    let text = words::line(text, 120).replace(';', ",");
    if terminal.contains("kitty") {
        format!("\x1b]99;;{text}\x07")
    } else if ["rxvt", "foot", "warp"].iter().any(|name| terminal.contains(name)) {
        format!("\x1b]777;notify;ralphloop;{text}\x07")
    } else {
        format!("\x1b]9;{text}\x07")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_is_no_json_at_all() {
        assert_eq!(encode("Stop", &Reply::default()), None);
    }

    #[test]
    fn text_cannot_leave_its_notification() {
        assert_eq!(notification("xterm", "a\x07\x1b]0;b"), "\x1b]9;a\\u{7}\\u{1b}]0,b\x07");
    }
}
