//! Follows a session's transcript. It is no stable interface and can be huge, so only its new end is read, and
//! nothing depends on its being there.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::events::{Activity, HostSession};
use crate::store::holder::HostProcess;

/// The most that is read of one file at one time; more when tokens have a budget and must all be counted.
const TAIL: u64 = 512 << 10;
const BUDGETED_TAIL: u64 = 32 << 20;
const LONGEST_LINE: u64 = 4 << 20;
const SUBAGENTS: usize = 2000;
const INTERRUPTED: &str = "[Request interrupted by user";
const FINISHED: &str = "<task-notification>";
/// The client ends a turn itself after this many continuations with no tool call.
const IDLE_CONTINUATIONS: u32 = 8;
/// The client indents what a hook shows, and keeps a margin.
const INDENT: usize = 7;

/// The path of a session's transcript.
pub struct Transcript(pub PathBuf);

/// For each file: the bytes read, and the last reply with the tokens counted for it.
type TranscriptCursor = BTreeMap<String, (u64, String, u64)>;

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

/// The session's own file, then those of its subagents.
fn files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let entries =
        std::fs::read_dir(path.with_extension("").join("subagents")).into_iter().flatten().flatten();
    let subagents = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    [path.to_owned()].into_iter().chain(subagents.take(SUBAGENTS))
}

fn key(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl HostSession for Transcript {
    fn process(&self) -> Option<HostProcess> {
        super::client_process()
    }

    fn columns(&self) -> usize {
        super::number("COLUMNS").filter(|&columns| columns > 0).unwrap_or(80usize).saturating_sub(INDENT)
    }

    fn cursor_at_end(&self) -> Value {
        let mark = |path: PathBuf| (key(&path), json!([path.metadata().map_or(0, |meta| meta.len()), "", 0]));
        Value::Object(files(&self.0).map(mark).collect())
    }

    fn activity(&self, cursor: &mut Value, since: Timestamp, thorough: bool) -> Option<Activity> {
        let mut marks = TranscriptCursor::deserialize(&*cursor).unwrap_or_default();
        // A loop that began elsewhere has no mark, and goes by the time of each line.
        let since = marks.is_empty().then_some(since);
        let (mut own, mut of_subagents) = (Activity::default(), Activity::default());
        for (index, file) in files(&self.0).enumerate() {
            let (mark, tail) =
                (marks.entry(key(&file)).or_default(), if thorough { BUDGETED_TAIL } else { TAIL });
            // What cannot be read is passed over.
            let _ = read(&file, mark, tail, since, if index == 0 { &mut own } else { &mut of_subagents });
        }
        *cursor = json!(marks);
        self.0.is_file().then(|| Activity { tokens: own.tokens.saturating_add(of_subagents.tokens), ..own })
    }

    /// The lack of a tool call means something only once the agent's replies have been seen.
    fn idle_continuations(&self, cursor: &Value) -> Option<u32> {
        let is_followed = cursor[key(&self.0)][1].as_str().is_some_and(|reply| !reply.is_empty());
        let cap = super::number("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP").unwrap_or(IDLE_CONTINUATIONS);
        (is_followed && cap > 0).then_some(cap)
    }
}

fn read(
    path: &Path,
    mark: &mut (u64, String, u64),
    tail: u64,
    since: Option<Timestamp>,
    activity: &mut Activity,
) -> io::Result<()> {
    let meta = path.metadata()?;
    if !meta.is_file() || meta.len() <= mark.0 {
        mark.0 = meta.len();
        return Ok(());
    }
    let mut file = File::open(path)?;
    mark.0 = file.seek(SeekFrom::Start(mark.0.max(meta.len().saturating_sub(tail))))?;
    let (mut reader, mut bytes) =
        (BufReader::with_capacity(64 << 10, file.take(meta.len() - mark.0)), Vec::new());
    loop {
        bytes.clear();
        let length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64;
        let line = serde_json::from_slice::<TranscriptLine>(&bytes);
        // The last line may still be being written.
        if line.is_err() && !bytes.ends_with(b"\n") && length < LONGEST_LINE {
            return Ok(());
        }
        mark.0 += length;
        if let Some(line) = line.ok().filter(|line| since.is_none() || line.timestamp >= since) {
            note(line, mark, activity);
        }
    }
}

fn note(line: TranscriptLine, (_, last_reply, counted): &mut (u64, String, u64), activity: &mut Activity) {
    let message = line.message;
    let blocks = || message.content.as_array().into_iter().flatten();
    match line.r#type.as_str() {
        "queue-operation" if line.operation == "enqueue" => {
            let text = line.content.as_str().unwrap_or_default().to_owned();
            if text.starts_with(FINISHED) { activity.finished.push(text) } else { activity.typed.push(text) }
        }
        "user" => {
            let mut texts = message
                .content
                .as_str()
                .into_iter()
                .chain(blocks().filter_map(|block| block["text"].as_str()));
            activity.interrupted |= texts.any(|text| text.starts_with(INTERRUPTED));
            activity.user_spoke = true;
        }
        "assistant" => {
            activity.agent_spoke = true;
            activity.interrupted = false;
            let text = blocks().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n");
            match activity.said.last_mut() {
                _ if text.trim().is_empty() => {}
                Some(earlier) if message.id == *last_reply => *earlier += &format!("\n{text}"),
                _ => activity.said.push(text),
            }
            activity.used_tools |= blocks().any(|block| block["type"] == "tool_use");
            let tokens = super::tokens(&message.usage).into_iter().fold(0, u64::saturating_add);
            // A reply is written a block at a time, each with the usage so far.
            if message.id != *last_reply || message.id.is_empty() {
                *last_reply = message.id;
                *counted = 0;
            }
            activity.tokens = activity.tokens.saturating_add(tokens.saturating_sub(*counted));
            *counted = tokens.max(*counted);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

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
