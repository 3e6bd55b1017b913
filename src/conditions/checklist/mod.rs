//! Checklists: Markdown task boxes, and JSON lists of stories or tasks.

mod boxes;
mod labels;
mod markdown;
mod progress;
mod stories;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

pub use progress::compare;

const MAX_BYTES: u64 = 4 << 20;

/// One task box or story.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// What is to be done, on one line.
    pub text: String,
    /// Whether it is ticked, or passes.
    pub done: bool,
}

/// An item, with what its file says about it besides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    item: Item,
    /// It is struck out, cancelled or noted as skipped.
    dropped: bool,
    optional: bool,
    /// Its mark is an emoji that prose uses too.
    decorative: bool,
    /// The headings, or the keys and titles, that it stands under.
    sections: Arc<Vec<String>>,
}

/// The items that the user does not ask for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeftOut {
    pub optional: bool,
    /// Words from the headings of sections.
    pub sections: Vec<String>,
}

impl LeftOut {
    /// The items that count. One that was owed and is no longer among them is missed, as if it had been deleted.
    pub fn apply(&self, entries: Vec<Entry>, seen: &[Item]) -> Vec<Item> {
        let known: HashSet<_> = seen.iter().map(|item| item.text.as_str()).collect();
        let counts = |entry: &Entry| {
            // "Show the state (cancelled)" may be what the item has always said.
            let is_dropped = entry.dropped && !(entry.item.done && known.contains(entry.item.text.as_str()));
            let under = |is: &dyn Fn(&str) -> bool| entry.sections.iter().any(|heading| is(heading));
            let is_optional = self.optional && (entry.optional || under(&labels::is_optional));
            let is_named = self.sections.iter().any(|words| under(&|heading| labels::names(heading, words)));
            !is_dropped && !is_optional && !is_named
        };
        entries.into_iter().filter(counts).map(|entry| entry.item).collect()
    }
}

/// Whether these make a list, and not a plan in prose.
pub fn has_boxes(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| !entry.decorative)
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

/// Reads a checklist of at most 4 MiB: stories if the name ends in `.json`, or else Markdown.
pub fn read(path: &Path) -> Result<Vec<Entry>> {
    let parse = || {
        let text = crate::text::read(path, MAX_BYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        let text = uncoloured(&text).replace(['\u{feff}', '\u{200b}', '\u{2060}', '\u{fe0f}', '\u{1a}'], "");
        let json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        if json { stories::parse(&text) } else { markdown::parse(&text) }
    };
    // The cause goes into the message itself, so that it shows however the error is printed.
    parse().map_err(|cause| anyhow!("cannot use the checklist {}: {cause:#}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(name: &str, bytes: &[u8]) -> Vec<Entry> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        read(&folder.path().join(name)).unwrap()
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
                assert_eq!(LeftOut::default().apply(entries(name, &bytes), &[]), expected);
            }
        }
    }

    /// The texts of the items that count.
    fn counted(name: &str, text: &str, left_out: &LeftOut) -> String {
        let items = left_out.apply(entries(name, text.as_bytes()), &[]);
        items.iter().map(|item| &item.text[..1]).collect()
    }

    #[test]
    fn optional_items_and_named_sections_are_left_out_only_when_asked() {
        let markdown = "# Plan\n- [ ] a\n- [ ]* b\n  - [ ] c\n- [ ] d (optional)\n\n## Stretch goals\n- [ ] e\n### More\n\
                        - [ ] f\n\nPhase 3\n---\n- [ ] g\n\n**Optional**\n- [ ] h\n## Phase 30\n- [ ] i\n- [x] ~~j~~\n";
        let json = r#"{"tasks": [{"id": "a", "done": false}, {"id": "b", "optional": true, "done": false,
            "subtasks": [{"id": "c", "done": false}]}, {"id": "d", "required": false, "done": false}],
            "stretchGoals": [{"id": "e", "done": false}, {"id": "f", "done": false}],
            "phases": [{"name": "Phase 3", "tasks": [{"id": "g", "done": false}, {"id": "h", "priority": "optional"}]},
            {"name": "Phase 30", "tasks": [{"id": "i", "done": false}, {"id": "j", "status": "cancelled"}]}]}"#;
        for (name, text) in [("a.md", markdown), ("a.json", json)] {
            assert_eq!(counted(name, text, &LeftOut::default()), "abcdefghi");
            assert_eq!(counted(name, text, &LeftOut { optional: true, sections: Vec::new() }), "agi");
            assert_eq!(
                counted(name, text, &LeftOut { optional: false, sections: vec!["phase 3".into()] }),
                "abcdefi"
            );
        }
    }

    #[test]
    fn prose_has_no_boxes_even_with_emoji() {
        for (name, text) in
            [("a.md", ""), ("a.md", "1. a\n- ✅ fast\n- ❌ slow"), ("a.json", "{\"stories\": []}")]
        {
            assert!(!has_boxes(&entries(name, text.as_bytes())), "{text}");
        }
    }
}
