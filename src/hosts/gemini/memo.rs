//! What must be remembered from one of a turn's events to the next. A turn with no loop writes nothing.

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::engine::events::Reply;

const LIMIT: u64 = 1 << 20;

pub struct Memo {
    /// Holds the length and hash of all that the agent had replied at its last stop.
    replied: PathBuf,
    /// Holds what the agent is yet to be told.
    untold: PathBuf,
    /// The same as in `replied`, for this stop.
    replied_now: String,
}

fn fingerprint(text: &str) -> String {
    format!("{} {:016x}", text.len(), xxh3_64(text.as_bytes()))
}

impl Memo {
    pub fn open(home: &Path, session: &str) -> Self {
        let path = |kind| home.join(format!("gemini/{:016x}.{kind}", xxh3_64(session.as_bytes())));
        Self { replied: path("replied"), untold: path("untold"), replied_now: String::new() }
    }

    pub fn forget(&self) {
        let _ = [&self.replied, &self.untold].map(fs::remove_file);
    }

    pub fn has_continued(&self) -> bool {
        self.replied.exists()
    }

    /// Gemini gives every reply since the user's message. A promise from an earlier round must not count again.
    pub fn news<'a>(&mut self, replies: &'a str) -> &'a str {
        self.replied_now = fingerprint(replies);
        let before = crate::text::read(&self.replied, LIMIT).unwrap_or_default();
        let length = before.split(' ').next().and_then(|length| length.parse().ok());
        let split = length.and_then(|length| replies.split_at_checked(length));
        split.filter(|(old, _)| fingerprint(old) == before).map_or(replies, |(_, new)| new)
    }

    /// Gemini drops what a hook tells the agent before a tool call, so that is told after it.
    pub fn settle(&self, event: &str, reply: &mut Reply) {
        let earlier =
            || crate::text::read(&self.untold, LIMIT).ok().filter(|_| fs::remove_file(&self.untold).is_ok());
        let written = match event {
            "BeforeTool" if !reply.context.is_empty() => write(
                &self.untold,
                &Vec::from_iter(earlier().into_iter().chain(reply.context.drain(..))).join("\n"),
            ),
            "AfterTool" => return drop(reply.context.splice(..0, earlier())),
            "AfterAgent" if reply.context.is_empty() => return self.forget(),
            "AfterAgent" => write(&self.replied, &self.replied_now),
            _ => return,
        };
        if let Err(cause) = written {
            reply.note(&format!("cannot write in {}: {cause}", self.replied.with_file_name("").display()));
        }
    }
}

fn write(path: &Path, text: &str) -> std::io::Result<()> {
    crate::hosts::setup::files::replace(path, text.as_bytes(), None)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn telling(text: &str) -> Reply {
        Reply { context: vec![text.into()], ..Reply::default() }
    }

    #[test]
    fn only_what_follows_the_last_continued_stop_is_new() {
        let home = tempfile::tempdir().unwrap();
        let stop = |replies: &'static str, mut reply: Reply| {
            let mut memo = Memo::open(home.path(), "s");
            let news = memo.news(replies);
            memo.settle("AfterAgent", &mut reply);
            news
        };
        assert_eq!(stop("é", telling("go on")), "é");
        assert_eq!(stop("é\nb", telling("go on")), "\nb");
        assert_eq!(stop("é\nb", telling("go on")), "");
        assert_eq!(stop("other words", Reply::default()), "other words");
        assert_eq!(stop("other words", Reply::default()), "other words");
    }

    #[test]
    fn what_is_said_before_a_tool_call_is_told_once_after_it() {
        let home = tempfile::tempdir().unwrap();
        let told = |event, mut reply: Reply| {
            Memo::open(home.path(), "s").settle(event, &mut reply);
            reply.context.join("|")
        };
        assert_eq!(told("BeforeTool", telling("a")), "");
        assert_eq!([told("AfterTool", telling("b")), told("AfterTool", telling("c"))], ["a|b", "c"]);
    }
}
