//! What each of Gemini's events means.

use std::mem::take;

use serde::Deserialize;

use super::answer::is_our_own;
use super::memo::Memo;
use crate::engine::events::EventKind;
use crate::hosts::entities::unescaped;
use crate::hosts::input::{HookInput, ShellCall, lossy, shell_command};

const SHELL: &str = "run_shell_command";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ShellResult {
    #[serde(deserialize_with = "lossy")]
    llm_content: String,
    error: Option<serde::de::IgnoredAny>,
}

pub fn kinds(input: &mut HookInput, json: &[u8], memo: &mut Memo) -> Vec<EventKind> {
    let tool = input.tool_name.as_deref().unwrap_or_default();
    vec![match &*input.hook_event_name {
        // It holds the user's prompt, which would start the loop again.
        "BeforeAgent" if is_our_own(&input.prompt) => return Vec::new(),
        "BeforeAgent" => {
            memo.forget();
            EventKind::Prompt(take(&mut input.prompt))
        }
        "BeforeTool" if tool == "ask_user" => EventKind::Question,
        "BeforeTool" => {
            EventKind::BeforeTool { command: (tool == SHELL).then(|| shell_command(json)).flatten() }
        }
        "AfterTool" => {
            let ran = (tool == SHELL).then(|| command_ran(json)).flatten();
            return ran.into_iter().chain([EventKind::AfterTools]).collect();
        }
        "AfterAgent" => EventKind::Stop {
            // Gemini's own flag is lost at the first tool call.
            continued: input.stop_hook_active == Some(true) || memo.has_continued(),
            reply: unescaped(memo.news(&input.last_assistant_message)),
            background: Vec::new(),
        },
        "SessionStart" => input.session_start(),
        "SessionEnd" => {
            memo.forget();
            EventKind::SessionEnd
        }
        _ => return Vec::new(),
    }]
}

/// The exit code is only in the text for the model: a line after the output, which is there unless the code is 0.
fn command_ran(json: &[u8]) -> Option<EventKind> {
    let ShellCall::<ShellResult> { tool_input, tool_response: result } = ShellCall::parse(json)?;
    let mut lines =
        result.llm_content.lines().filter(|line| !line.ends_with("untrusted_context>")).peekable();
    // A command that was cancelled, or sent to the background, is told of in other words.
    lines.peek().filter(|first| first.starts_with("Output: "))?;
    let last = lines
        .rfind(|line| !line.starts_with("Process Group PGID: ") && !line.starts_with("Background PIDs: "))?;
    let failed = result.error.is_some() || last.starts_with("Exit Code: ") || last.starts_with("Signal: ");
    Some(EventKind::CommandRan { command: tool_input.command, passed: !failed })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_command_that_ran_to_exit_code_0_has_passed() {
        for (told, passed) in [
            ("Output: ok\nProcess Group PGID: 7", Some(true)),
            ("Output: a\nExit Code: 3\nb\nProcess Group PGID: 7", Some(true)),
            ("Output: no\nExit Code: 3\nBackground PIDs: 8\nProcess Group PGID: 7", Some(false)),
            ("Output: (empty)\nSignal: 9", Some(false)),
            ("Command moved to background (PID: 7).", None),
        ] {
            let response =
                json!({ "llmContent": format!("<untrusted_context>\n{told}\n</untrusted_context>") });
            let json = json!({ "tool_input": { "command": "make" }, "tool_response": response }).to_string();
            let expected = passed.map(|passed| EventKind::CommandRan { command: "make".into(), passed });
            assert_eq!(command_ran(json.as_bytes()), expected, "{told}");
        }
    }
}
