//! What a hook tells Codex. One key that it does not know for the event fails the hook, and ends the turn.

use serde_json::{Value, json};

use crate::display::words;
use crate::engine::events::Reply;
use crate::hosts::entities::advised;

pub fn encode(event: &str, reply: &Reply) -> Option<Value> {
    let mut answer = json!({});
    if let Some(shown) = crate::hosts::shown(reply) {
        answer["systemMessage"] = shown.into();
    }
    let context = words::visible(&reply.context.join("\n"));
    match (event, reply.denial, &reply.halt) {
        ("SessionEnd", ..) => return None,
        ("PreToolUse", Some(reason), _) => {
            answer["hookSpecificOutput"] = json!({ "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason });
        }
        // Codex does not end the turn. It gives the agent this in place of the tool's output.
        ("PostToolUse", _, Some(reason)) => {
            answer["continue"] = false.into();
            answer["stopReason"] = format!("{reason}. Use no more tools, and end your turn now.").into();
        }
        _ if context.is_empty() => {}
        ("Stop", ..) => (answer["decision"], answer["reason"]) = ("block".into(), advised(context).into()),
        _ => answer["hookSpecificOutput"] = json!({ "hookEventName": event, "additionalContext": context }),
    }
    Some(answer).filter(|answer| *answer != json!({}))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_is_answered_with_known_keys_alone_and_a_message_is_never_blocked() {
        let some = || vec!["text".to_owned()];
        let reply =
            Reply { shown: some(), context: some(), notification: Some("done".into()), ..Reply::default() };
        let keys =
            |event| Vec::from_iter(encode(event, &reply).unwrap().as_object().unwrap().keys().cloned());
        assert_eq!(keys("Stop"), ["systemMessage", "decision", "reason"]);
        assert_eq!(keys("UserPromptSubmit"), ["systemMessage", "hookSpecificOutput"]);
        assert_eq!(encode("Stop", &Reply::default()), None);
    }
}
