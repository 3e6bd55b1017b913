//! The client's transcript of a session and of its subagents.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::engine::events::{Activity, HostSession};
use crate::engine::review::Reviewers;
use crate::hosts::Host;
use crate::hosts::json::{items, text};
use crate::hosts::transcript::{self, Line, Notes, keyed};
use crate::store::holder::HostProcess;

const SUBAGENTS: usize = 2000;
/// A Workflow's agents write to `subagents/workflows/ID/`.
const SUBAGENT_DEPTH: usize = 3;
const INTERRUPTED: &str = "[Request interrupted by user";
const FINISHED: &str = "<task-notification>";
/// The client ends a turn itself after this many continuations with no tool call.
const IDLE_CONTINUATIONS: u32 = 8;
/// The client indents what a hook shows, and keeps a margin.
const INDENT: usize = 7;

/// The path of a session's transcript.
pub struct Transcript(pub PathBuf);

#[derive(Default, Deserialize)]
#[serde(default)]
struct TranscriptLine {
    r#type: String,
    operation: String,
    content: Value,
    timestamp: Option<Timestamp>,
    message: ApiMessage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiMessage {
    id: String,
    content: Value,
    usage: Value,
}

/// The session's own file, then those of its subagents and of each Workflow's agents. Each comes with its key.
fn files(path: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let folder = path.with_extension("").join("subagents");
    let entries = walkdir::WalkDir::new(&folder).max_depth(SUBAGENT_DEPTH).into_iter().flatten();
    let subagents = entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"))
        .map(move |path| (path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy().into_owned(), path));
    [keyed(path)].into_iter().chain(subagents.take(SUBAGENTS))
}

impl HostSession for Transcript {
    fn process(&self) -> Option<HostProcess> {
        super::client_process()
    }

    fn shows_commands(&self) -> bool {
        true
    }

    fn reviewers(&self) -> Option<Reviewers> {
        Some(super::ClaudeCode.reviewers())
    }

    fn columns(&self) -> usize {
        super::number("COLUMNS").filter(|&columns| columns > 0).unwrap_or(80usize).saturating_sub(INDENT)
    }

    fn cursor_at_end(&self) -> Value {
        transcript::cursor_at_end(files(&self.0))
    }

    fn activity(&self, cursor: &mut Value, since: Timestamp, thorough: bool) -> Option<Activity> {
        transcript::follow::<TranscriptLine>(files(&self.0), cursor, since, thorough)
    }

    fn continues(&self, earlier: &str) -> bool {
        super::sessions::continues(&self.0, earlier)
    }

    fn has_goal(&self) -> bool {
        super::sessions::has_goal(&self.0)
    }

    /// The lack of a tool call means something only once the agent's replies have been seen.
    fn idle_continuations(&self, cursor: &Value) -> Option<u32> {
        let is_followed = cursor[keyed(&self.0).0][1].as_str().is_some_and(|reply| !reply.is_empty());
        let cap = super::number("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP").unwrap_or(IDLE_CONTINUATIONS);
        (is_followed && cap > 0).then_some(cap)
    }
}

impl Line for TranscriptLine {
    fn time(&self) -> Option<Timestamp> {
        self.timestamp
    }

    fn note(self, notes: &mut Notes) {
        let (ApiMessage { id, content, usage }, activity) = (self.message, &mut notes.activity);
        let mut texts =
            content.as_str().into_iter().chain(items(&content).filter_map(|block| block["text"].as_str()));
        match self.r#type.as_str() {
            "queue-operation" if self.operation == "enqueue" => {
                let text = text(&self.content).to_owned();
                if text.starts_with(FINISHED) {
                    activity.finished.push(text)
                } else {
                    activity.typed.push(text)
                }
            }
            "user" => {
                activity.interrupted |= texts.any(|text| text.starts_with(INTERRUPTED));
                activity.user_spoke = true;
            }
            "assistant" => {
                activity.used_tools |= items(&content).any(|block| block["type"] == "tool_use");
                notes.say(&id, texts.collect::<Vec<_>>().join("\n"));
                notes.count(id, super::tokens(&usage).into_iter().fold(0, u64::saturating_add));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::io::Write;

    use serde_json::json;

    use super::*;

    const STOP: &str = r#"{"type":"queue-operation","operation":"enqueue","content":"stop ralph"}"#;

    fn reply(id: &str, output: u32) -> String {
        let usage =
            format!(r#"{{"input_tokens":10,"cache_read_input_tokens":999,"output_tokens":{output}}}"#);
        format!("{{\"type\":\"assistant\",\"message\":{{\"id\":\"{id}\",\"usage\":{usage}}}}}\n")
    }

    fn append(path: &Path, text: &str) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        File::options().create(true).append(true).open(path).unwrap().write_all(text.as_bytes()).unwrap();
    }

    #[test]
    fn each_reply_counts_once_and_old_lines_never() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.jsonl");
        append(&path, &format!("{}{STOP}\n", reply("old", 500)));
        let mut cursor = Transcript(path.clone()).cursor_at_end();
        let mut follow = || Transcript(path.clone()).activity(&mut cursor, Timestamp::MIN, false).unwrap();
        append(&path, &format!("{}not json\n{}", reply("a", 1), &STOP[..20]));
        assert_eq!(follow(), Activity { agent_spoke: true, tokens: 11, ..Activity::default() });
        append(&path, &format!("{}\n{}", &STOP[20..], reply("a", 5)));
        append(&dir.path().join("s/subagents/agent-1.jsonl"), &reply("b", 90));
        let activity = follow();
        assert_eq!((activity.typed, activity.tokens), (vec!["stop ralph".into()], 104));
    }

    #[test]
    fn the_agents_of_every_workflow_count_once() {
        let dir = tempfile::tempdir().unwrap();
        let transcript = Transcript(dir.path().join("s.jsonl"));
        let of = |workflow| dir.path().join(format!("s/subagents/workflows/{workflow}/agent-1.jsonl"));
        append(&transcript.0, "\n");
        append(&of("old"), &reply("a", 5000));
        let mut cursor = transcript.cursor_at_end();
        append(&of("one"), &reply("b", 90));
        append(&of("two"), &reply("c", 190));
        let mut tokens = || transcript.activity(&mut cursor, Timestamp::MIN, false).unwrap().tokens;
        assert_eq!([tokens(), tokens()], [300, 0]);
    }

    #[test]
    fn text_before_a_tool_call_is_given_message_by_message() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.jsonl");
        let text = |text| json!({ "type": "text", "text": text });
        for (id, block) in [
            ("a", text("One.")),
            ("a", text("<check>make</check>")),
            ("a", json!({ "type": "tool_use" })),
            ("b", json!({ "type": "thinking", "thinking": "hm" })),
            ("b", text("Two.")),
        ] {
            append(
                &path,
                &format!("{}\n", json!({ "type": "assistant", "message": { "id": id, "content": [block] } })),
            );
        }
        let activity =
            Transcript(path).activity(&mut json!({ "s.jsonl": [0, "", 0] }), Timestamp::MIN, false);
        assert_eq!(activity.unwrap().said, ["One.\n<check>make</check>", "Two."]);
    }

    #[test]
    fn a_loop_that_began_elsewhere_ignores_what_came_before_it() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.jsonl");
        let at = |year| {
            STOP.replace("ralph\"", &format!("{year}\",\"timestamp\":\"{year}-01-01T00:00:00Z\"")) + "\n"
        };
        append(&path, &(at(2001) + &at(2003)));
        let activity =
            Transcript(path).activity(&mut Value::Null, "2002-01-01T00:00:00Z".parse().unwrap(), false);
        assert_eq!(activity.unwrap().typed, ["stop 2003"]);
    }
}
