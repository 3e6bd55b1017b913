//! What each of Codex's events means.

use std::mem::take;

use crate::engine::events::EventKind;
use crate::hosts::entities::unescaped;
use crate::hosts::input::{HookInput, shell_command};

/// `passed` finds how the tool call of that id ended, which the event does not say.
pub fn kinds(input: &mut HookInput, json: &[u8], passed: &dyn Fn(&str) -> Option<bool>) -> Vec<EventKind> {
    let tool = input.tool_name.as_deref().unwrap_or_default();
    let command = (tool == "Bash").then(|| shell_command(json)).flatten();
    vec![match &*input.hook_event_name {
        "UserPromptSubmit" => EventKind::Prompt(take(&mut input.prompt)),
        "PreToolUse" if tool == "request_user_input" => EventKind::Question,
        "PreToolUse" => EventKind::BeforeTool { command },
        "PostToolUse" => {
            let ran = |command| {
                Some(EventKind::CommandRan { command, passed: passed(input.tool_use_id.as_ref()?)? })
            };
            return command.and_then(ran).into_iter().chain([EventKind::AfterTools]).collect();
        }
        "Stop" => EventKind::Stop {
            reply: unescaped(&input.last_assistant_message),
            continued: input.stop_hook_active == Some(true),
            background: Vec::new(),
        },
        "SessionStart" => input.session_start(),
        "SessionEnd" => EventKind::SessionEnd,
        _ => return Vec::new(),
    }]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_whose_ending_is_not_known_has_not_run() {
        let json = br#"{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_use_id":"c1",
            "tool_input":{"command":"make"},"tool_response":"ok"}"#;
        let read = |passed| kinds(&mut HookInput::parse(json).unwrap(), json, &|_| passed);
        assert_eq!(read(None), [EventKind::AfterTools]);
        assert_eq!(read(Some(false))[0], EventKind::CommandRan { command: "make".into(), passed: false });
    }
}
