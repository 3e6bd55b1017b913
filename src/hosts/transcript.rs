//! Follows a session's transcript. None is a stable interface and each can be huge, so only the new end is read, and
//! nothing depends on its being there.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Host;
use crate::engine::events::{Activity, HostSession};
use crate::engine::review::Reviewers;
use crate::store::holder::HostProcess;

/// The most that is read of one file at one time; more when tokens have a budget and must all be counted.
const TAIL: u64 = 512 << 10;
const BUDGETED_TAIL: u64 = 32 << 20;
const LONGEST_LINE: u64 = 4 << 20;
/// The room for a banner where the host does not say. It leaves a margin in 80 columns.
const COLUMNS: usize = 72;

/// For one file: the bytes read, and the last reply with the tokens counted for it.
type Mark = (u64, String, u64);

/// One JSON line of a host's transcript.
pub trait Line: DeserializeOwned {
    fn time(&self) -> Option<Timestamp>;

    fn note(self, notes: &mut Notes);
}

/// What the new lines of one file come to.
#[derive(Default)]
pub struct Notes {
    pub activity: Activity,
    mark: Mark,
    /// The reply that the last of `activity.said` belongs to.
    speaking: String,
}

impl Notes {
    /// The agent has written this piece of the reply `id`.
    pub fn say(&mut self, id: &str, text: String) {
        (self.activity.agent_spoke, self.activity.interrupted) = (true, false);
        match self.activity.said.last_mut() {
            _ if text.trim().is_empty() => {}
            Some(earlier) if id == self.speaking => *earlier += &format!("\n{text}"),
            _ => {
                self.speaking = id.into();
                self.activity.said.push(text);
            }
        }
    }

    pub fn is_last_counted(&self, id: &str) -> bool {
        self.mark.1 == id
    }

    /// The reply `id` has cost so much by now. A reply may be written down several times.
    pub fn count(&mut self, id: String, tokens: u64) {
        let (_, last_reply, counted) = &mut self.mark;
        if id != *last_reply || id.is_empty() {
            (*last_reply, *counted) = (id, 0);
        }
        self.activity.tokens = self.activity.tokens.saturating_add(tokens.saturating_sub(*counted));
        *counted = tokens.max(*counted);
    }
}

/// A session of which its host tells no more than one transcript, with lines of the form `L`.
pub struct PlainSession<L> {
    host: &'static dyn Host,
    path: PathBuf,
    shows_commands: bool,
    form: PhantomData<L>,
}

impl<L> PlainSession<L> {
    pub fn new(host: &'static dyn Host, path: &Path, shows_commands: bool) -> Self {
        Self { host, path: path.into(), shows_commands, form: PhantomData }
    }
}

impl<L: Line> HostSession for PlainSession<L> {
    fn process(&self) -> Option<HostProcess> {
        self.host.process()
    }

    fn shows_commands(&self) -> bool {
        self.shows_commands
    }

    fn reviewers(&self) -> Option<Reviewers> {
        Some(self.host.reviewers())
    }

    fn columns(&self) -> usize {
        COLUMNS
    }

    fn cursor_at_end(&self) -> Value {
        cursor_at_end([keyed(&self.path)])
    }

    fn activity(&self, cursor: &mut Value, since: Timestamp, thorough: bool) -> Option<Activity> {
        follow::<L>([keyed(&self.path)], cursor, since, thorough)
    }
}

/// A file under the key that a cursor knows it by.
pub fn keyed(path: &Path) -> (String, PathBuf) {
    (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path.into())
}

pub fn cursor_at_end(files: impl IntoIterator<Item = (String, PathBuf)>) -> Value {
    let mark =
        |(key, path): (_, PathBuf)| (key, json!([path.metadata().map_or(0, |meta| meta.len()), "", 0]));
    Value::Object(files.into_iter().map(mark).collect())
}

/// Moves the cursor on. The first file is the session's own, and of the others only the tokens count.
pub fn follow<L: Line>(
    files: impl IntoIterator<Item = (String, PathBuf)>,
    cursor: &mut Value,
    since: Timestamp,
    thorough: bool,
) -> Option<Activity> {
    let mut marks = BTreeMap::<String, Mark>::deserialize(&*cursor).unwrap_or_default();
    // A loop that began elsewhere has no mark, and goes by the time of each line.
    let since = marks.is_empty().then_some(since);
    let mut found = files.into_iter().map(|(key, path)| {
        let mut notes = Notes { mark: marks.remove(&key).unwrap_or_default(), ..Notes::default() };
        // What cannot be read is passed over.
        let _ = read::<L>(&path, if thorough { BUDGETED_TAIL } else { TAIL }, since, &mut notes);
        marks.insert(key, notes.mark);
        path.is_file().then_some(notes.activity)
    });
    let own = found.next()?;
    let others = found.flatten().fold(0, |sum: u64, other| sum.saturating_add(other.tokens));
    *cursor = json!(marks);
    own.map(|own| Activity { tokens: own.tokens.saturating_add(others), ..own })
}

fn read<L: Line>(path: &Path, tail: u64, since: Option<Timestamp>, notes: &mut Notes) -> io::Result<()> {
    let meta = path.metadata()?;
    if !meta.is_file() || meta.len() <= notes.mark.0 {
        notes.mark.0 = meta.len();
        return Ok(());
    }
    let mut file = File::open(path)?;
    notes.mark.0 = file.seek(SeekFrom::Start(notes.mark.0.max(meta.len().saturating_sub(tail))))?;
    let (mut reader, mut bytes) =
        (BufReader::with_capacity(64 << 10, file.take(meta.len() - notes.mark.0)), Vec::new());
    loop {
        bytes.clear();
        let length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64;
        let line = serde_json::from_slice::<L>(&bytes);
        // The last line may still be being written.
        if line.is_err() && !bytes.ends_with(b"\n") && length < LONGEST_LINE {
            return Ok(());
        }
        notes.mark.0 += length;
        if let Some(line) = line.ok().filter(|line| since.is_none() || line.time() >= since) {
            line.note(notes);
        }
    }
}

/// The last line in the file's last `tail` bytes that has `word` as a JSON string and passes the test.
pub fn last_line(path: &Path, word: &str, tail: u64, test: impl Fn(&Value) -> bool) -> Option<Value> {
    let length = path.metadata().ok().filter(|meta| meta.is_file())?.len();
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(tail))).ok()?;
    file.take(tail).read_to_end(&mut bytes).ok()?;
    let quoted = format!("\"{word}\"");
    let line_at = |at: usize| {
        let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);
        serde_json::Deserializer::from_slice(&bytes[start..]).into_iter::<Value>().next()?.ok()
    };
    memchr::memmem::rfind_iter(&bytes, &quoted).filter_map(line_at).find(test)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_of_a_reply_are_joined_and_its_tokens_count_once() {
        let mut notes = Notes::default();
        for (id, text, tokens) in [("a", "one", 5), ("a", "two", 7), ("b", " ", 10), ("b", "three", 10)] {
            notes.say(id, text.into());
            notes.count(id.into(), tokens);
        }
        assert_eq!((notes.activity.said.join("|"), notes.activity.tokens), ("one\ntwo|three".into(), 17));
    }
}
