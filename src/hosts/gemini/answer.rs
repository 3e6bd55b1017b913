//! What a hook tells Gemini.

use serde_json::{Value, json};

use crate::display::words;
use crate::engine::events::Reply;
use crate::hosts::entities::advised;

/// Gemini hands what continues a turn back to the hook as if the user had typed it. This line tells the two apart.
const SIGNATURE: &str = "[From ralphloop, on the user's behalf]";

/// Other hooks' reasons may be joined to ours.
pub fn is_our_own(prompt: &str) -> bool {
    prompt.lines().any(|line| line == SIGNATURE)
}

pub fn encode(event: &str, reply: &Reply) -> Value {
    let mut answer = json!({});
    if let Some(shown) = crate::hosts::shown(reply) {
        answer["systemMessage"] = shown.into();
    }
    let context = words::visible(&reply.context.join("\n"));
    match (event, reply.denial, &reply.halt) {
        ("BeforeTool", Some(reason), _) => {
            (answer["decision"], answer["reason"]) = ("deny".into(), reason.into())
        }
        (_, _, Some(reason)) => {
            (answer["continue"], answer["stopReason"]) = (false.into(), reason.as_str().into())
        }
        _ if context.is_empty() => {}
        ("AfterAgent", ..) => {
            (answer["decision"], answer["reason"]) =
                ("block".into(), format!("{SIGNATURE}\n{context}").into());
        }
        _ => {
            answer["hookSpecificOutput"] =
                json!({ "hookEventName": event, "additionalContext": advised(context) })
        }
    }
    answer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_continues_a_turn_is_known_again_and_a_message_is_never_blocked() {
        let reply = Reply { context: vec!["keep going until tests pass".into()], ..Reply::default() };
        let reason = encode("AfterAgent", &reply)["reason"].as_str().unwrap().to_owned();
        assert!(is_our_own(&reason) && is_our_own(&format!("another hook's\n{reason}")));
        assert!(!is_our_own(&reply.context[0]) && encode("BeforeAgent", &reply)["decision"].is_null());
    }
}
