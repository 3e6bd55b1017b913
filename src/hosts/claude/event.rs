//! What each of the client's events means.

use std::mem::take;

use serde::Deserialize;

use crate::engine::events::EventKind;
use crate::hosts::input::{HookInput, ShellCall, shell_command};

/// What came of a shell command that the client does not call a failure.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ShellResult {
    background_task_id: Option<String>,
    interrupted: bool,
    /// The client excuses exit code 1 from `grep`, `diff`, `test` and the like, and says here what it meant.
    return_code_interpretation: Option<String>,
}

/// `None` for an event that is none of ours.
pub fn kind(input: &mut HookInput, json: &[u8]) -> Option<EventKind> {
    let is_shell = matches!(input.tool_name.as_deref(), Some("Bash" | "PowerShell"));
    Some(match &*input.hook_event_name {
        "UserPromptSubmit" => EventKind::Prompt(take(&mut input.prompt)),
        "PreToolUse" if input.tool_name.as_deref() == Some("AskUserQuestion") => EventKind::Question,
        "PreToolUse" => EventKind::BeforeTool { command: is_shell.then(|| shell_command(json)).flatten() },
        "PostToolUse" if is_shell => {
            let ShellCall::<ShellResult> { tool_input, tool_response: result } = ShellCall::parse(json)?;
            if result.background_task_id.is_some() || result.interrupted {
                return None;
            }
            EventKind::CommandRan {
                command: tool_input.command,
                passed: result.return_code_interpretation.is_none(),
            }
        }
        "PostToolUseFailure" if is_shell && input.is_interrupt != Some(true) => {
            EventKind::CommandRan { command: shell_command(json)?, passed: false }
        }
        "PostToolBatch" => EventKind::AfterTools,
        "Stop" => EventKind::Stop {
            reply: take(&mut input.last_assistant_message),
            continued: input.stop_hook_active == Some(true),
            background: running_tasks(input),
        },
        "StopFailure" => EventKind::TurnFailed,
        "SessionStart" => input.session_start(),
        "SessionEnd" => EventKind::SessionEnd,
        _ => return None,
    })
}

fn running_tasks(input: &HookInput) -> Vec<String> {
    let tasks = crate::hosts::json::items(&input.background_tasks).filter(|task| task["status"] == "running");
    tasks.map(|task| task["id"].as_str().map_or_else(|| task.to_string(), Into::into)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(event: &str, tool: &str, rest: &str) -> Option<EventKind> {
        let json = format!(r#"{{"hook_event_name":"{event}","tool_name":"{tool}",{rest}}}"#);
        kind(&mut HookInput::parse(json.as_bytes()).unwrap(), json.as_bytes())
    }

    #[test]
    fn only_a_command_that_ran_to_exit_code_0_has_passed() {
        for (event, rest, passed) in [
            ("PostToolUse", r#""tool_response":{"stdout":"\ud83d","interrupted":false}"#, Some(true)),
            (
                "PostToolUse",
                r#""tool_response":{"returnCodeInterpretation":"No matches found"}"#,
                Some(false),
            ),
            ("PostToolUse", r#""tool_response":{"backgroundTaskId":"b1"}"#, None),
            ("PostToolUse", r#""tool_response":{"interrupted":true}"#, None),
            ("PostToolUseFailure", r#""error":"Exit code 3""#, Some(false)),
            ("PostToolUseFailure", r#""is_interrupt":true"#, None),
        ] {
            let expected = passed.map(|passed| EventKind::CommandRan { command: "make".into(), passed });
            assert_eq!(
                read(event, "Bash", &format!(r#""tool_input":{{"command":"make"}},{rest}"#)),
                expected,
                "{rest}"
            );
        }
    }

    #[test]
    fn another_tools_input_is_no_command_whatever_its_shape() {
        for input in [r#"{"command":"make"}"#, r#"{"command":[1]}"#, r#""\ud83d""#] {
            let rest = format!(r#""tool_input":{input}"#);
            assert_eq!(read("PreToolUse", "mcp__x", &rest), Some(EventKind::BeforeTool { command: None }));
            assert_eq!(read("PostToolUse", "mcp__x", &rest), None);
        }
    }
}
