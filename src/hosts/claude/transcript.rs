//! Follows a session's transcript. It is no stable interface and can be huge, so only its new end is read, and
//! nothing depends on its being there.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::store::record::{Record, Watch};

/// The most that is read of one file at one time; more when tokens have a budget and must all be counted.
const TAIL: u64 = 512 << 10;
const BUDGETED_TAIL: u64 = 32 << 20;
const LONGEST_LINE: u64 = 4 << 20;
const SUBAGENTS: usize = 2000;
const INTERRUPTED: &str = "[Request interrupted by user";

/// What has happened since the last look.
#[derive(Debug, Default, PartialEq)]
pub struct News {
    /// What arrived during a turn: the user's messages, and the client's notes on background commands.
    pub queued: Vec<String>,
    /// The user pressed Esc, and the agent has not spoken since.
    pub interrupted: bool,
    pub user_spoke: bool,
    pub agent_spoke: bool,
    /// The text of each of the agent's messages.
    pub said: Vec<String>,
    pub used_tools: bool,
    /// Input, cache-write and output tokens, subagents included. Cache reads do not count.
    pub tokens: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    r#type: String,
    operation: String,
    content: Value,
    timestamp: Option<Timestamp>,
    message: Message,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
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

/// A watch to which all that is written so far is old.
pub fn from_now(path: &Path) -> Watch {
    let mark = |path: PathBuf| (key(&path), (path.metadata().map_or(0, |meta| meta.len()), String::new(), 0));
    Watch { read: files(path).map(mark).collect(), ..Watch::default() }
}

/// Whether the agent's replies have been seen in it, so that the lack of a tool call means something.
pub fn is_followed(path: &Path, watch: &Watch) -> bool {
    watch.read.get(&key(path)).is_some_and(|(_, reply, _)| !reply.is_empty())
}

/// Reads what is new, and counts its tokens.
pub fn follow(path: &Path, record: &mut Record) -> News {
    let tail = if record.state.limits.tokens > 0 { BUDGETED_TAIL } else { TAIL };
    // A loop that began elsewhere has no mark, and goes by the time of each line.
    let since = record.watch.read.is_empty().then_some(record.started_at);
    let (mut news, mut of_subagents) = (News::default(), News::default());
    for (index, file) in files(path).enumerate() {
        let mark = record.watch.read.entry(key(&file)).or_default();
        // What cannot be read is no news.
        let _ = read(&file, mark, tail, since, if index == 0 { &mut news } else { &mut of_subagents });
    }
    news.tokens = news.tokens.saturating_add(of_subagents.tokens);
    record.state.spent.tokens = record.state.spent.tokens.saturating_add(news.tokens);
    news
}

fn read(
    path: &Path,
    mark: &mut (u64, String, u64),
    tail: u64,
    since: Option<Timestamp>,
    news: &mut News,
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
        let line = serde_json::from_slice::<Line>(&bytes);
        // The last line may still be being written.
        if line.is_err() && !bytes.ends_with(b"\n") && length < LONGEST_LINE {
            return Ok(());
        }
        mark.0 += length;
        if let Some(line) = line.ok().filter(|line| since.is_none() || line.timestamp >= since) {
            note(line, mark, news);
        }
    }
}

fn note(line: Line, (_, last_reply, counted): &mut (u64, String, u64), news: &mut News) {
    let message = line.message;
    let blocks = || message.content.as_array().into_iter().flatten();
    match line.r#type.as_str() {
        "queue-operation" if line.operation == "enqueue" => {
            news.queued.extend(line.content.as_str().map(Into::into))
        }
        "user" => {
            let mut texts = message
                .content
                .as_str()
                .into_iter()
                .chain(blocks().filter_map(|block| block["text"].as_str()));
            news.interrupted |= texts.any(|text| text.starts_with(INTERRUPTED));
            news.user_spoke = true;
        }
        "assistant" => {
            (news.agent_spoke, news.interrupted) = (true, false);
            let text = blocks().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n");
            match news.said.last_mut() {
                _ if text.trim().is_empty() => {}
                Some(earlier) if message.id == *last_reply => *earlier += &format!("\n{text}"),
                _ => news.said.push(text),
            }
            news.used_tools |= blocks().any(|block| block["type"] == "tool_use");
            let tokens = super::tokens(&message.usage).into_iter().fold(0, u64::saturating_add);
            // A reply is written a block at a time, each with the usage so far.
            if message.id != *last_reply || message.id.is_empty() {
                (*last_reply, *counted) = (message.id, 0);
            }
            news.tokens = news.tokens.saturating_add(tokens.saturating_sub(*counted));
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
        let mut record = Record { watch: from_now(&path), ..Record::default() };
        append(&path, &format!("{}not json\n{}", reply("a", 1), &STOP[..20]));
        assert_eq!(follow(&path, &mut record), News { agent_spoke: true, tokens: 11, ..News::default() });
        append(&path, &format!("{}\n{}", &STOP[20..], reply("a", 5)));
        append(&dir.path().join("s/subagents/agent-1.jsonl"), &reply("b", 90));
        assert_eq!(follow(&path, &mut record).queued, ["stop ralph"]);
        assert_eq!(record.state.spent.tokens, 115);
    }

    #[test]
    fn a_loop_that_began_elsewhere_ignores_what_came_before_it() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.jsonl");
        let at = |year| {
            STOP.replace("ralph\"", &format!("{year}\",\"timestamp\":\"{year}-01-01T00:00:00Z\"")) + "\n"
        };
        append(&path, &(at(2001) + &at(2003)));
        let mut record = Record { started_at: "2002-01-01T00:00:00Z".parse().unwrap(), ..Record::default() };
        assert_eq!(follow(&path, &mut record).queued, ["stop 2003"]);
    }
}
