//! Reads the box, if there is one, in a line of Markdown.

use super::labels;

/// What may stand before a box: quotes, bullets, numbers, heading marks, emphasis and escapes.
const LEAD: &str = ">-*+•◦▪·–—−‐#.)_\\";
const TICKS: &str = "xX✓✔✅☑√хХｘＸ";
/// Marks that are a box with no brackets round them.
const BOXES: &str = "☐☑☒⬜◻□🔲🔳";
/// Marks that may stand for a box, or only decorate a line.
const EMOJI: &str = "✅✓✔❌✗✘✖❎⬛⏳⌛🚧🔄⏸⏭⛔🚫⭕⚠❓🔴🟡🟠⚪🟨🟥";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    Box,
    /// An emoji, or a word in brackets that may be a tag.
    Perhaps,
}

#[derive(Debug)]
pub struct TaskBox {
    pub done: bool,
    pub certainty: Certainty,
    /// A star follows the box, which is how Kiro marks an optional task.
    pub starred: bool,
    pub text: String,
}

pub fn find(line: &str) -> Option<TaskBox> {
    let Some(row) = line.trim().strip_prefix('|') else { return opening(line) };
    let cells: Vec<_> = row.split('|').map(|cell| (cell, opening(cell))).collect();
    let boxes = || cells.iter().filter_map(|(_, task)| task.as_ref());
    let certainty =
        boxes().map(|task| task.certainty).min_by_key(|&certainty| certainty != Certainty::Box)?;
    let texts = cells.iter().map(|(cell, task)| task.as_ref().map_or(*cell, |task| &task.text));
    Some(TaskBox {
        done: boxes().filter(|task| task.certainty == certainty).all(|task| task.done),
        certainty,
        starred: false,
        text: texts.collect::<Vec<_>>().join(" "),
    })
}

/// The box that opens a line or a cell.
fn opening(line: &str) -> Option<TaskBox> {
    let lettered = line.trim_start().strip_prefix(|c: char| c.is_ascii_alphabetic());
    let unlettered =
        lettered.and_then(|rest| rest.strip_prefix(['.', ')'])).filter(|rest| rest.starts_with(' '));
    let is_lead = |c: char| c.is_whitespace() || c.is_ascii_digit() || LEAD.contains(c);
    let rest = unlettered.unwrap_or(line).trim_start_matches(is_lead);
    let lead = line[..line.len() - rest.len()].trim();
    let first = rest.chars().next()?;
    let (done, certainty, text) = if BOXES.contains(first) || EMOJI.contains(first) {
        let certainty = if BOXES.contains(first) { Certainty::Box } else { Certainty::Perhaps };
        (TICKS.contains(first), certainty, &rest[first.len_utf8()..])
    } else {
        let (mark, text) = rest.strip_prefix(['[', '［'])?.split_once([']', '］'])?;
        let mark = mark.trim_end_matches('\\').trim();
        let is_word = mark.chars().nth(1).is_some();
        let is_link = text.starts_with('(')
            || is_word && text.starts_with('[')
            || text.starts_with(':') && lead.is_empty();
        if is_link && !mark.is_empty() {
            return None;
        }
        (!is_word && mark.starts_with(|c| TICKS.contains(c)), bracketed(mark, lead)?, text)
    };
    // "⬜ = to do" is a legend.
    if text.trim_start().starts_with('=') {
        return None;
    }
    let starred = text.strip_prefix("* ").or(text.strip_prefix("\\* ")).filter(|_| !lead.ends_with(" *"));
    let text = starred.or(text.strip_prefix("** ")).unwrap_or(text);
    Some(TaskBox { done, certainty, starred: starred.is_some(), text: text.into() })
}

/// Whether what stands in brackets makes them a box. A number is a footnote.
fn bracketed(mark: &str, lead: &str) -> Option<Certainty> {
    if mark.contains(['[', '^']) || !mark.is_empty() && mark.chars().all(char::is_numeric) {
        return None;
    }
    let is_listed = !lead.is_empty() && !lead.contains('#');
    match mark.chars().count() {
        0 | 1 => Some(Certainty::Box),
        _ if is_listed && (labels::is_status(mark) || !mark.contains(char::is_alphanumeric)) => {
            Some(Certainty::Box)
        }
        _ => is_listed.then_some(Certainty::Perhaps),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_after_a_box_is_no_part_of_the_text() {
        let task = find("  - [ ]* 1.1 a").unwrap();
        assert_eq!((task.starred, task.text.as_str()), (true, "1.1 a"));
        assert!(!find("- **[ ]** a").unwrap().starred && !find("- *[ ]* a").unwrap().starred);
    }
}
