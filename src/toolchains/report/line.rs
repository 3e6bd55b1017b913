//! One line of output, from any tool.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};
use xxhash_rust::xxh3::xxh3_64;

#[rustfmt::skip]
const ERROR_SIGNS: [&str; 12] = [
    "error", "err!", "fail", "panic", "fatal", "exception", "traceback", "assert", "expected", "not found", "--> ",
    "*** ",
];

#[rustfmt::skip]
const WATCH_SIGNS: [&str; 6] = [
    "waiting for file changes", "watching for file changes", "watching for changes", "waiting for changes",
    "related to changed files", "related to files changed since",
];

/// What differs between two runs of the same failure.
const VOLATILE: &str = r#"(?x)
      \d{4}-\d\d-\d\d[T\ ]\d\d[\d:._]+ \S* | \b\d\d?:\d\d:\d\d[.,\d]*
    | \(?\b (\d+[mh]\ ?)* \d+(\.\d+)? \ ? (ns|us|\xC2\xB5s|ms|s|secs?|seconds?|min) \b\)?
    | \b0x[0-9a-f]{5,} | \b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12} | -[0-9a-f]{16}\b
    | \b(p?pid|tid|process|thread|goroutine|worker|child|job|node|seed|port|localhost|127\.0\.0\.1) [\ :=\#"'(\[-]+ (id\ )? \d+
    | '\ \(\d+\) | ==\d+== | \[\d{3,7}\] | \b\d+\ +(segmentation|killed|aborted|terminated|bus\ error)
    | \b1\d{9}(\d{3})*\b | \b[0-9a-f]{12,}\b
    | (/tmp|/var/folders|\\temp)[/\\][^\s'"):]*
    | \bte?mp[._-]?[a-z0-9_]{3,} [/\\] | \bte?mp[._-][a-z0-9_]{3,} | \btmp[a-z0-9_]{3,} | /[\w.-]*[a-z][._-]?\d{3,7}\b
"#;

/// Decodes a line and drops what a terminal would act on. Tabs stay.
pub fn clean(raw: &[u8]) -> Cow<'_, str> {
    let acts = |c: char| c != '\t' && crate::text::is_unsafe(c);
    let mut text = String::from_utf8_lossy(raw);
    if text.contains('\x1B') {
        text = text.split('\t').map(strip_ansi_escapes::strip_str).collect::<Vec<_>>().join("\t").into();
    }
    if text.contains(acts) { text.replace(acts, "").into() } else { text }
}

/// Cuts to `limit` bytes. Unlike `text::line` this keeps the spacing, which a compiler's carets depend on.
pub fn shorten(text: &str, limit: usize) -> String {
    let text = text.replace('\t', " ");
    if text.len() <= limit { text } else { format!("{}…", &text[..text.floor_char_boundary(limit - 3)]) }
}

/// Whether the line seems to report an error.
pub fn is_error(text: &str) -> bool {
    static SIGNS: LazyLock<Option<AhoCorasick>> =
        LazyLock::new(|| AhoCorasick::builder().ascii_case_insensitive(true).build(ERROR_SIGNS).ok());
    is_located(text) || SIGNS.as_ref().is_some_and(|signs| signs.is_match(text))
}

pub fn tells_of_watching(text: &str) -> bool {
    static SIGNS: LazyLock<Option<AhoCorasick>> =
        LazyLock::new(|| AhoCorasick::builder().ascii_case_insensitive(true).build(WATCH_SIGNS).ok());
    SIGNS.as_ref().is_some_and(|signs| signs.is_match(text))
}

/// Whether the line opens with a place in a file, as in `cart.go:4:`.
pub fn is_located(text: &str) -> bool {
    let mut parts = text.trim_start().splitn(3, ':');
    let (Some(file), Some(number), Some(_)) = (parts.next(), parts.next(), parts.next()) else {
        return false;
    };
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    !file.contains(' ') && extension.starts_with(char::is_alphabetic) && number.parse::<u32>().is_ok()
}

/// Whether the line is part of the source that a compiler quotes under a message.
pub fn is_source(text: &str) -> bool {
    text.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with(['|', '=', '-', '+', '.'])
}

/// A hash of the line without what changes from run to run.
pub fn fingerprint(text: &str) -> u64 {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let folder = regex::escape(std::env::temp_dir().to_string_lossy().trim_end_matches(['/', '\\']));
        let pattern = format!(r#"(?u:{folder})[/\\][^\s'"):]*|{VOLATILE}"#);
        RegexBuilder::new(&pattern).unicode(false).case_insensitive(true).build().ok()
    });
    let bytes = text.as_bytes();
    let steady = PATTERN.as_ref().map_or(bytes.into(), |pattern| pattern.replace_all(bytes, b""));
    xxh3_64(steady.trim_ascii())
}
