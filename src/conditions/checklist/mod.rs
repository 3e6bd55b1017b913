//! Checklists: Markdown task boxes, and a `prd.json` of stories.

mod markdown;
mod progress;
mod stories;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

pub use progress::compare;

const MAX_BYTES: u64 = 4 << 20;

/// One task box or story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// What is to be done, on one line.
    pub text: String,
    /// Whether it is ticked, or passes.
    pub done: bool,
}

impl Item {
    fn new(text: &str, done: bool) -> Item {
        let text = uncoloured(text);
        let words: Vec<_> =
            text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
        Item { text: if words.is_empty() { "(no text)".to_owned() } else { words.join(" ") }, done }
    }
}

/// Drops the colour codes that come with text pasted from a terminal.
fn uncoloured(text: &str) -> String {
    if !text.contains('\u{1b}') {
        return text.to_owned();
    }
    // Each line is stripped alone, since a code that is cut short would swallow the lines after it.
    let lines = text.split('\n').map(|line| strip_ansi_escapes::strip_str(line.replace('\t', " ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// Reads a checklist of at most 4 MiB: stories if the name ends in `.json`, or else Markdown. A file with no
/// items is an error.
pub fn read(path: &Path) -> Result<Vec<Item>> {
    let parse = || {
        let text = crate::text::read(path, MAX_BYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        let text = uncoloured(&text).replace(['\u{feff}', '\u{200b}', '\u{2060}', '\u{fe0f}', '\u{1a}'], "");
        let json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        let items = if json { stories::parse(&text)? } else { markdown::parse(&text)? };
        let kind = if json { "stories" } else { "task boxes such as `- [ ] task`" };
        ensure!(!items.is_empty(), "it has no items: found no {kind}");
        Ok(items)
    };
    // The cause goes into the message itself, so that it shows however the error is printed.
    parse().map_err(|cause| anyhow!("cannot use the checklist {}: {cause:#}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_bytes(name: &str, bytes: &[u8]) -> Result<Vec<Item>> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        read(&folder.path().join(name))
    }

    #[test]
    fn the_samples_read_the_same_however_they_are_saved() {
        let todo = [
            ("Parse the config file", true),
            ("Add a café menu", false),
            ("List the prices", true),
            ("Show what's \"sold out\"", false),
            ("Write the changelog", false),
            ("Tag version 1.2", true),
        ];
        let prd = [("US-001: Sign in", true), ("US-002: Order at the café", false), ("US-003: Pay", false)];
        let samples = [
            ("TODO.md", include_str!("../../../fixtures/checklists/TODO.md"), &todo[..]),
            ("prd.json", include_str!("../../../fixtures/checklists/prd.json"), &prd[..]),
        ];
        for (name, text, expected) in samples {
            let expected: Vec<_> = expected.iter().map(|(text, done)| Item::new(text, *done)).collect();
            let text = text.replace("\r\n", "\n");
            let forms = [
                text.clone().into_bytes(),
                text.replace('\n', "\r").into_bytes(),
                text.replace('\n', "\u{1b}[0m\n\u{1b}[32m").into_bytes(),
                text.replace(' ', "\u{a0}").into_bytes(),
                format!("\u{feff}{}", text.replace('\n', "\r\n"))
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect(),
            ];
            for bytes in forms {
                assert_eq!(read_bytes(name, &bytes).unwrap(), expected);
            }
        }
    }

    #[test]
    fn a_file_with_no_items_says_so() {
        for (name, text) in
            [("a.md", ""), ("a.md", "- a list\n- with no boxes"), ("a.json", "{\"stories\": []}")]
        {
            let error = read_bytes(name, text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(name) && error.contains("no items"), "{error}");
        }
    }
}
