//! Finds task boxes. A box that Markdown would not render still counts, since its writer meant it.

use std::ops::Range;

use anyhow::{Result, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::Item;

/// What may stand before a box: quotes, bullets, numbers, heading marks, emphasis and escapes.
const LEAD: &str = ">-*+•◦▪·–—−‐#.)_\\";
const TICKS: &str = "xX✓✔✅☑√×✗✘хХｘＸ";
/// Common marks for "under way", "put off" and "dropped". None of them is done.
const UNFINISHED: &str = "-–—~/>?!_.*+=oO";

pub fn parse(text: &str) -> Result<Vec<Item>> {
    let mut hidden = hidden(text).into_iter().peekable();
    let mut items = Vec::new();
    let mut start = 0;
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let mut visible = String::new();
        let (mut from, end) = (start, start + line.len());
        while let Some((range, closed)) = hidden.peek().filter(|(range, _)| range.start < end).cloned() {
            ensure!(
                closed || item(line).is_none(),
                "the box on line {} is inside a code fence or comment that is never closed",
                number + 1
            );
            visible.push_str(text.get(from..range.start).unwrap_or_default());
            from = range.end.min(end);
            if range.end > end {
                break;
            }
            hidden.next();
        }
        visible.push_str(text.get(from..end).unwrap_or_default());
        items.extend(item(&visible));
        start = end;
    }
    Ok(items)
}

/// The code fences and comments in order, each with whether it is closed.
fn hidden(text: &str) -> Vec<(Range<usize>, bool)> {
    let mut ranges = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        let source = text.get(range.clone()).unwrap_or_default();
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                let closed = source.trim_end().split_once('\n').map(|(_, rest)| rest);
                ranges
                    .push((range, closed.is_some_and(|rest| rest.ends_with("```") || rest.ends_with("~~~"))));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let mut at = 0;
                while let Some(open) = source[at..].find("<!--").map(|found| at + found) {
                    let close = source[open..].find("-->");
                    at = close.map_or(source.len(), |found| open + found + 3);
                    ranges.push((range.start + open..range.start + at, close.is_some()));
                }
            }
            _ => {}
        }
    }
    ranges
}

fn item(line: &str) -> Option<Item> {
    let Some(row) = line.trim().strip_prefix('|') else {
        return task_box(line).map(|(done, text)| Item::new(text, done));
    };
    let mut cells: Vec<_> = row.split('|').collect();
    let (column, (done, text)) = cells.iter().enumerate().find_map(|(n, cell)| Some((n, task_box(cell)?)))?;
    cells[column] = text;
    Some(Item::new(&cells.join(" "), done))
}

/// Whether the box that opens `line` is ticked, and the text after it.
fn task_box(line: &str) -> Option<(bool, &str)> {
    let lettered = line.trim_start().strip_prefix(|c: char| c.is_ascii_alphabetic());
    let line = lettered
        .and_then(|rest| rest.strip_prefix(['.', ')']))
        .filter(|rest| rest.starts_with(' '))
        .unwrap_or(line);
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || LEAD.contains(c));
    if let Some(text) = rest.strip_prefix(['☐', '☑', '☒']) {
        return Some((!rest.starts_with('☐'), text));
    }
    let (mark, text) = rest.strip_prefix(['[', '［'])?.split_once([']', '］'])?;
    let mut marks = mark.trim_end_matches('\\').trim().chars();
    let done = match (marks.next(), marks.next()) {
        (None, _) => false,
        (Some(mark), None) if TICKS.contains(mark) || UNFINISHED.contains(mark) => TICKS.contains(mark),
        _ => return None,
    };
    let link = text.starts_with('(') && !mark.trim().is_empty();
    let definition = text.starts_with(':') && line.trim_start().starts_with('[') && !mark.trim().is_empty();
    (!link && !definition).then(|| (done, text.strip_prefix("** ").unwrap_or(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_count_as_people_type_them() {
        let open = [
            "- [ ] a",
            "- [] a",
            "-[ ] a",
            "-[]a",
            "* [  ] a",
            "+\t[ ]\ta",
            "12) [ ] a",
            "b. [ ] a",
            "[ ] a",
            "> - [ ] a",
            "        - [ ] a",
            "- [\u{a0}] a",
            "– [ ] a",
            "## [ ] a",
            "- \\[ \\] a",
            "- [-] a",
            "- [~] a",
            "☐ a",
            "| a | [ ] |",
            "- **[ ]** a",
            "- [ ] a <!-- note -->",
            "<!-- note --> - [ ] a",
            "<details>\n- [ ] a\n</details>",
        ];
        let done = ["- [x] a", "- [X] a", "- [ x] a", "-[x ]a", "1. [✓] a", "- ☑ a", "| [x] a |"];
        for (lines, done) in [(&open[..], false), (&done[..], true)] {
            for line in lines {
                assert_eq!(parse(line).unwrap(), [Item::new("a", done)], "{line}");
            }
        }
    }

    #[test]
    fn code_comments_and_links_hold_no_boxes() {
        for text in [
            "```\n- [ ] a\n```",
            "~~~md\n- [ ] a\n~~~",
            "````\n```\n- [ ] a\n```\n````",
            "- b\n  ```\n  - [ ] a\n  ```",
            "<!--\n- [ ] a\n\n- [ ] b\n-->",
            "<!-- - [ ] a -->",
            "- [x](https://example.com)",
            "[x]: page.md",
            "- [1] a note",
            "- [WIP] a",
            "- `[ ]` is a box",
            "Type [ ] for a box",
        ] {
            assert_eq!(parse(&format!("{text}\n\n- [x] z")).unwrap(), [Item::new("z", true)], "{text}");
        }
    }

    #[test]
    fn boxes_lost_to_an_unclosed_fence_or_comment_are_an_error() {
        for opener in ["```", "<!--"] {
            let error = parse(&format!("- [x] a\n\n{opener}\n- [ ] b\n")).unwrap_err();
            assert!(error.to_string().contains("line 4"), "{error}");
        }
    }
}
