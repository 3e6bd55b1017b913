//! Finds task boxes. A box that Markdown would not render still counts, since its writer meant it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::boxes::{self, Certainty};
use super::{Entry, Item, labels};

/// The level of a line such as "**Later**" or "Later:", which is below every real heading.
const LABEL: usize = 7;

pub fn parse(text: &str) -> Result<Vec<Entry>> {
    let levels = heading_levels(text);
    let (mut headings, mut sections) = (Vec::<(usize, String)>::new(), Arc::default());
    // A place is a section and an indentation. Doubtful marks count only in a place that has real boxes.
    let (mut section, mut places_with_boxes, mut found) = (0, HashSet::new(), Vec::new());
    let mut optional_from = None;
    for (start, line) in visible_lines(text)? {
        let indent = line.len() - line.trim_start().len();
        let task = boxes::find(&line);
        let is_label = task.is_none() && is_label(&line);
        if let Some(level) = levels.get(&(start + indent)).copied().or(is_label.then_some(LABEL)) {
            headings.retain(|(above, _)| *above < level);
            headings.push((level, line.trim().trim_start_matches('#').into()));
            sections = Arc::new(headings.iter().map(|(_, heading)| heading.clone()).collect());
            section += 1;
        }
        if !line.trim().is_empty() {
            optional_from = optional_from.filter(|&parent| indent > parent);
        }
        let Some(task) = task else { continue };
        if task.starred || labels::is_optional(&task.text) {
            optional_from = optional_from.or(Some(indent));
        }
        if task.certainty == Certainty::Box {
            places_with_boxes.insert((section, indent));
        }
        let kept = unstruck(&task.text);
        let is_struck = kept.is_none();
        let entry = Entry {
            dropped: task.done && (is_struck || labels::admits_not_done(&task.text)),
            item: Item::new(&kept.unwrap_or(task.text), task.done),
            optional: optional_from.is_some(),
            decorative: task.certainty != Certainty::Box,
            sections: Arc::clone(&sections),
        };
        found.push((entry, (section, indent)));
    }
    found.retain(|(entry, place)| !entry.decorative || entry.item.done || places_with_boxes.contains(place));
    Ok(found.into_iter().map(|(entry, _)| entry).collect())
}

fn is_label(line: &str) -> bool {
    let is_bold = line.starts_with("**") && line.trim_end().trim_end_matches(':').ends_with("**");
    is_bold || line.starts_with(char::is_alphabetic) && line.trim_end().ends_with(':')
}

/// The text without the words that are struck out. `None` if it opens with those.
fn unstruck(text: &str) -> Option<String> {
    let tags = ["<del>", "</del>", "<s>", "</s>", "<strike>", "</strike>"];
    let text = tags.iter().fold(text.to_owned(), |text, tag| text.replace(tag, "~~"));
    let pieces: Vec<_> = text.split("~~").collect();
    if pieces.len() < 3 {
        return Some(text);
    }
    // An id such as "T012" or "1.2" may stand before the strike.
    let is_word =
        |word: &str| word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit());
    pieces[0].split_whitespace().any(is_word).then(|| pieces.into_iter().step_by(2).collect())
}

/// Each line with its offset, less what is in code fences and comments.
fn visible_lines(text: &str) -> Result<Vec<(usize, String)>> {
    let mut hidden = hidden(text).into_iter().peekable();
    let (mut lines, mut start) = (Vec::new(), 0);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let mut visible = String::new();
        let (mut from, end) = (start, start + line.len());
        while let Some((range, closed)) = hidden.peek().filter(|(range, _)| range.start < end).cloned() {
            ensure!(
                closed || boxes::find(line).is_none_or(|task| task.certainty != Certainty::Box),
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
        lines.push((start, visible));
        start = end;
    }
    Ok(lines)
}

/// The level of the heading that begins at each offset.
fn heading_levels(text: &str) -> HashMap<usize, usize> {
    let level = |(event, range): (Event, Range<usize>)| match event {
        Event::Start(Tag::Heading { level, .. }) => Some((range.start, level as usize)),
        _ => None,
    };
    Parser::new(text).into_offset_iter().filter_map(level).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn items(text: &str) -> Vec<Item> {
        super::super::LeftOut::default().apply(parse(text).unwrap(), &[])
    }

    #[test]
    fn only_a_tick_is_done() {
        for mark in [
            "[BLOCKED]",
            "[done]",
            "[needs key]",
            "[✗]",
            "[×]",
            "[❌]",
            "[s]",
            "☒",
            "⬜",
            "❌",
            "🚧",
            "[ ] ~~",
        ] {
            let list = items(&format!("- [x] a\n- {mark} b\n"));
            assert_eq!(list.iter().map(|item| item.done).collect::<Vec<_>>(), [true, false], "{mark}");
        }
        assert_eq!(items("| a | [x] | [ ] |"), [Item::new("a", false)]);
    }

    #[test]
    fn a_tag_or_an_emoji_away_from_the_boxes_is_prose() {
        let text =
            "- [x] a\n  - [API] a note\n  - ❌ a note\n\n## Not in scope\n- ❌ b\n- [Docs] c\n⬜ = to do\n";
        assert_eq!(items(text), [Item::new("a", true)]);
    }

    #[test]
    fn what_is_struck_out_is_not_there() {
        for text in ["~~a b~~", "T1 ~~a b~~ (see below)", "**<del>a b</del>**", "a b (skipped)"] {
            assert_eq!(items(&format!("- [x] {text}")), [], "{text}");
        }
        assert_eq!(items("- [x] test ~~payments~~ logins"), [Item::new("test logins", true)]);
    }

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
        let done = ["- [x] a", "- [X] a", "- [ x] a", "-[x ]a", "1. [✓] a", "- ☑ a", "- ✅ a", "| [x] a |"];
        for (lines, done) in [(&open[..], false), (&done[..], true)] {
            for line in lines {
                assert_eq!(items(line), [Item::new("a", done)], "{line}");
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
            "- [[a page]]",
            "- [a link][1]",
            "- `[ ]` is a box",
            "Type [ ] for a box",
        ] {
            assert_eq!(items(&format!("{text}\n\n- [x] z")), [Item::new("z", true)], "{text}");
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
