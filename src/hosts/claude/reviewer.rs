//! The client as a reviewer: a fresh session that can only read, with no hooks, plugins or project settings.

use std::path::Path;

use serde_json::Value;

use super::{PROGRAM, SETTINGS_LIMIT};
use crate::engine::outer::{AgentError, AgentRun};
use crate::engine::review::{ReviewAnswer, ReviewJob, Reviewer, SCHEMA};
use crate::hosts::json::{items, text};
use crate::hosts::review;
use crate::hosts::stream::{EventReader, JsonLines};

/// `--bare` would keep out more, but loses a subscription's login.
const FLAGS: [&str; 15] = [
    "-p",
    "--safe-mode",
    "--setting-sources",
    "user",
    "--strict-mcp-config",
    "--no-session-persistence",
    "--tools",
    "Read,Grep,Glob",
    "--permission-mode",
    "dontAsk",
    "--system-prompt",
    "You review the work of a coding agent in the current folder. You can read files, and change nothing.",
    "--output-format",
    "json",
    "--json-schema",
];

pub struct ClientReviewer;

impl Reviewer for ClientReviewer {
    fn review(&self, job: &mut ReviewJob) -> ReviewAnswer {
        let command = review::client(PROGRAM, job).map(|mut command| {
            // Or an `@path` in the diff would have that file attached.
            command.args(FLAGS).arg(SCHEMA).env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
            command
        });
        review::ask(command, job.prompt, JsonLines::<Verdict>::default(), job)
    }
}

/// The client's hooks inherit these.
pub fn project_variables(root: &Path) -> Vec<(String, String)> {
    let folder = root.join(".claude");
    if super::config_dir().is_ok_and(|of_user| of_user == folder) {
        return Vec::new();
    }
    let read = |name| {
        let text = crate::text::read(&folder.join(name), SETTINGS_LIMIT).ok()?;
        jsonc_parser::parse_to_serde_value::<Value>(&text, &Default::default()).ok()?["env"]
            .as_object()
            .cloned()
    };
    let pairs = ["settings.json", "settings.local.json"].into_iter().filter_map(read).flatten();
    pairs.map(|(name, value)| (name, value.as_str().map_or_else(|| value.to_string(), Into::into))).collect()
}

#[derive(Default)]
struct Verdict {
    finished: bool,
}

impl EventReader for Verdict {
    fn take(&mut self, output: &Value, run: &mut AgentRun) {
        // With the user's `verbose` setting, the result is the last of a list.
        let result = items(output).last().unwrap_or(output);
        self.finished = true;
        run.tokens = super::total_tokens(result);
        run.dollars = result["total_cost_usd"].as_f64().unwrap_or(0.0);
        run.reply = match &result["structured_output"] {
            Value::Null => text(&result["result"]).into(),
            verdict => verdict.to_string(),
        };
        if result["is_error"] == true {
            let said = [&result["result"], &result["errors"][0], &result["subtype"]]
                .into_iter()
                .find_map(Value::as_str);
            run.trouble =
                Some(AgentError::Failed { cause: said.unwrap_or("an error").into(), lasting: false });
        }
    }

    fn has_finished(&self) -> bool {
        self.finished
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::hosts::stream::read;

    #[test]
    fn the_verdict_and_its_cost_are_read_alone_or_from_a_list() {
        let usage = json!({ "input_tokens": 10, "cache_read_input_tokens": 999, "output_tokens": 5 });
        let result = json!({ "structured_output": { "met": true }, "result": "ok", "usage": usage, "total_cost_usd": 0.5 });
        for output in [json!([{ "type": "system" }, result]), result] {
            let run = read::<Verdict>(&[output]);
            assert_eq!(
                (&*run.reply, run.tokens, run.dollars, run.trouble),
                (r#"{"met":true}"#, 15, 0.5, None)
            );
        }
        let refused = read::<Verdict>(&[json!({ "is_error": true, "result": "Not logged in" })]);
        assert!(
            matches!(refused.trouble, Some(AgentError::Failed { cause, .. }) if cause == "Not logged in")
        );
    }

    #[test]
    fn both_of_a_projects_settings_files_give_variables() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join(".claude")).unwrap();
        for (name, text) in [
            ("settings.json", "\u{FEFF}{\"env\": {\"A\": \"x\"}}"),
            ("settings.local.json", r#"{"env": {"B": 1}}"#),
        ] {
            std::fs::write(dir.path().join(".claude").join(name), text).unwrap();
        }
        assert_eq!(project_variables(dir.path()), [("A".into(), "x".into()), ("B".into(), "1".into())]);
    }
}
