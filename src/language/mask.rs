//! Finds the parts of a message that are the user's own prose.
//!
//! Fences, tagged blocks, block quotes, logs, drawn boxes and source lines are left out. Inline code
//! and quotations are left to the tokenizer, which makes each a single token.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};

use super::compiler::tables::{MarkerKind, Tables};
use super::compiler::token::bullet;

/// This many bytes of prose are read from each end of a message. An order further in can only be asked about.
pub const EDGE: usize = 8 * 1024;
/// After this many tags without an end, the next masks the rest. It keeps the search linear.
const UNCLOSED_TAGS: u32 = 8;

/// The inside of a message that is nothing but one paste.
pub fn lone_paste(tables: &Tables, text: &str) -> Option<Range<usize>> {
    tables.markers(MarkerKind::PasteTag).find_map(|tag| {
        let open = text.len() - text.trim_start().strip_prefix('<')?.strip_prefix(tag)?.len();
        let start = open + text[open..].find('>')? + 1;
        let end = start + text[start..].find(&format!("</{tag}"))?;
        text[end..].split_once('>')?.1.trim().is_empty().then_some(start..end)
    })
}

/// The stretches of prose in `text[span]`, in order, up to `edge` bytes from each end.
pub fn prose(tables: &Tables, text: &str, span: Range<usize>, edge: usize) -> Vec<Range<usize>> {
    let text = &text[..span.end];
    let mut kept = Vec::new();
    let (mut at, mut unclosed, mut fence, mut listed) = (span.start, 0, None, false);
    let first = span.end - text[span.start..].trim_start().len();
    while at < text.len() {
        let mut end = line_end(text, at);
        let line = &text[at..end];
        let body = line.trim();
        if let Some(mark) = fence {
            if body.starts_with(mark) || body.ends_with(mark) {
                fence = None;
            }
        } else if let Some(mark) = opens_fence(body) {
            fence = Some(mark);
            if !is_foreign(tables, line, body, at > first && !listed) {
                keep(&mut kept, at..at + line.find(mark).unwrap_or(0));
            }
        } else if !is_foreign(tables, line, body, at > first && !listed) {
            listed = bullet(body).is_some() || listed && line.starts_with([' ', '\t']);
            while let Some(tagged) = tagged(tables, text, at..end, &mut unclosed) {
                keep(&mut kept, at..tagged.start);
                at = tagged.end;
                if at > end {
                    end = line_end(text, at);
                }
            }
            keep(&mut kept, at..end);
        }
        at = end;
    }
    edges(text, kept, edge)
}

fn line_end(text: &str, at: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |found| at + found + 1)
}

fn keep(kept: &mut Vec<Range<usize>>, span: Range<usize>) {
    match kept.last_mut() {
        Some(last) if last.end == span.start => last.end = span.end,
        _ if span.is_empty() => {}
        _ => kept.push(span),
    }
}

fn opens_fence(line: &str) -> Option<&'static str> {
    if !line.bytes().any(|byte| matches!(byte, b'`' | b'~' | b'"' | b'\'')) {
        return None;
    }
    let ticks = ["````", "```"].into_iter().find(|mark| line.contains(mark));
    let mark = ticks.or_else(|| ["~~~", "\"\"\"", "'''"].into_iter().find(|mark| line.starts_with(mark)))?;
    (line.matches(mark).count() % 2 == 1).then_some(mark)
}

/// Whether a line is quoted, drawn, logged or source code, by its shape alone.
fn is_foreign(tables: &Tables, line: &str, body: &str, may_be_indented: bool) -> bool {
    if body.is_empty() {
        return false;
    }
    let bytes = body.as_bytes();
    let marked = [">", "//", "/*", "#!", "-- ", "$ ", "@@", "|", "{", "}", "% ", "; "]
        .iter()
        .any(|m| body.starts_with(m));
    // `# ` opens both headings and comments. Three words or more are taken for a comment.
    let comment = body.strip_prefix("# ").is_some_and(|words| words.split_whitespace().nth(2).is_some());
    let drawn = body.starts_with(|c| matches!(c, '\u{2500}'..='\u{25a0}' | '⎿' | '⏺' | '●' | '❯'));
    let digits = bytes.iter().take_while(|b| b.is_ascii_digit()).count();
    let stamped = matches!(
        (digits, &bytes[digits..]),
        (1..=2, [b':', b'0'..=b'9', ..]) | (4, [b'-' | b'/', b'0'..=b'9', ..])
    );
    let hash = bytes.iter().take_while(|b| b.is_ascii_hexdigit()).count();
    let logged_commit =
        hash >= 7 && bytes.get(hash) == Some(&b' ') && bytes[..hash].iter().any(u8::is_ascii_digit);
    let is_attachment = || tables.markers(MarkerKind::Attachment).any(|label| body.starts_with(label));
    let labelled = body.starts_with('[') && !is_attachment() && bytes.iter().take(40).any(|&b| b == b']');
    let added = matches!(bytes, [b'+', next, ..] if !next.is_ascii_digit()) && bullet(body).is_none();
    let source = body.ends_with('{') || body.ends_with(");");
    let indented =
        may_be_indented && (line.starts_with("    ") || line.starts_with('\t')) && bullet(body).is_none();
    marked
        || comment
        || drawn
        || is_log_line(tables, body)
        || stamped
        || logged_commit
        || labelled
        || added
        || source
        || indented
}

/// Whether a line opens or ends as the lines of loggers and test runners do.
fn is_log_line(tables: &Tables, line: &str) -> bool {
    let ends_word = |rest: &str| rest.is_empty() || rest.starts_with([' ', ':', '\t']);
    let marked = tables.markers.iter().any(|&(kind, marker)| match kind {
        MarkerKind::LogOpening => line.starts_with(tables.text(marker)),
        MarkerKind::LogFirstWord => line.strip_prefix(tables.text(marker)).is_some_and(ends_word),
        MarkerKind::LogEnding => line.ends_with(tables.text(marker)),
        _ => false,
    });
    let timed = line.strip_suffix("ms)").is_some_and(|rest| rest.trim_end().ends_with(char::is_numeric));
    marked
        || line.starts_with(['✓', '✔', '✗', '✘', '✕', '✖', '×', '√', '❌'])
        || timed && line.rsplit_once('(').is_some_and(|(_, time)| time.starts_with(char::is_numeric))
}

/// The first `<tag>…</tag>` that opens in `line`. A client wraps pastes and its own text in such tags.
fn tagged(tables: &Tables, text: &str, line: Range<usize>, unclosed: &mut u32) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    for open in memchr_iter(b'<', &bytes[line.clone()]).map(|at| line.start + at) {
        let in_name = |b: &&u8| b.is_ascii_lowercase() || matches!(b, b'-' | b'_');
        let name = &text[open + 1..][..bytes[open + 1..].iter().take(64).take_while(in_name).count()];
        let after = open + 1 + name.len();
        let is_paste = || tables.markers(MarkerKind::PasteTag).any(|tag| tag == name);
        // A name straight after a word is a type's parameter, as in `Vec<usize>`.
        let is_generic = || open > 0 && bytes[open - 1].is_ascii_alphanumeric() && !is_paste();
        if name.is_empty() || !matches!(bytes.get(after), Some(b'>' | b' ')) || is_generic() {
            continue;
        }
        if let Some(close) = memmem::find(&bytes[after..], format!("</{name}").as_bytes()) {
            let end = memchr(b'>', &bytes[after + close..]).map_or(text.len(), |at| after + close + at + 1);
            return Some(open..end);
        }
        *unclosed += 1;
        let is_the_clients = name.contains(['-', '_']) && text[line.start..open].trim_end().is_empty();
        if is_the_clients || is_paste() || *unclosed > UNCLOSED_TAGS {
            return Some(open..text.len());
        }
    }
    None
}

/// The places in `span` where a line begins, and those where a sentence does.
fn breaks(text: &str, span: Range<usize>) -> (Vec<usize>, Vec<usize>) {
    let part = &text[span.clone()];
    let after = |(at, mark): (usize, &str)| span.start + at + mark.len();
    let ends_sentence = |&(at, mark): &(usize, &str)| !mark.is_ascii() || part[at + 1..].starts_with(' ');
    let stops = part.match_indices(['.', '!', '?', '。', '！', '？']).filter(ends_sentence);
    (part.match_indices('\n').map(after).collect(), stops.map(after).collect())
}

/// Moves a cut to the nearest break in `span`, of which it is one end. With no break, nothing of `span` is left.
///
/// A piece of a sentence may have lost its "don't" or its opening quote. A line's end is the safer
/// break, since a full stop may be inside a quotation.
fn snap(text: &str, span: Range<usize>, cut: usize) -> usize {
    let far_end = if cut == span.start { span.end } else { span.start };
    let nearest = |places: Vec<usize>| places.into_iter().min_by_key(|place| place.abs_diff(cut));
    let (lines, sentences) = breaks(text, span);
    let line = nearest(lines);
    line.filter(|line| line.abs_diff(cut) <= EDGE / 2).or(nearest(sentences)).or(line).unwrap_or(far_end)
}

/// The whole sentences in the first and the last `edge` bytes of the stretches.
fn edges(text: &str, kept: Vec<Range<usize>>, edge: usize) -> Vec<Range<usize>> {
    let total: usize = kept.iter().map(Range::len).sum();
    if total <= 2 * edge {
        return kept;
    }
    let (mut seen, mut edges) = (0, Vec::new());
    for span in kept {
        let place = |offset: usize| {
            text.floor_char_boundary(span.start + offset.saturating_sub(seen).min(span.len()))
        };
        let (head, tail) = (place(edge), place(total - edge));
        let head = if head < span.end { snap(text, span.start..head, head) } else { head };
        let tail = if tail > span.start { snap(text, tail..span.end, tail) } else { tail };
        keep(&mut edges, span.start..head);
        keep(&mut edges, tail..span.end);
        seen += span.len();
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Grammar;

    static GRAMMAR: std::sync::LazyLock<Grammar> =
        std::sync::LazyLock::new(|| Grammar::builtin().overlay("g", "markers: {paste_tag: [clip]}").unwrap());

    fn visible(text: &str) -> String {
        prose(&GRAMMAR.tables, text, 0..text.len(), EDGE).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn foreign_text_is_left_out() {
        for foreign in [
            "```\nx\n```\n",
            "> x\n",
            "12:40 x\n",
            "7be03d1 x\n",
            "║ x ║\n",
            "    x\n",
            "// x\n",
            "<a-b>\nx\n</a-b>",
        ] {
            assert_eq!(visible(&format!("one\n{foreign}two")), "one\ntwo", "{foreign}");
        }
    }

    #[test]
    fn a_test_runners_lines_are_left_out() {
        for line in ["✗ x", "  ✓ x", "FAIL x", "--- FAIL: x", "not ok 3 x", "test x ... ok", "x (12 ms)"]
        {
            assert_eq!(visible(&format!("one\n{line}\ntwo")), "one\ntwo", "{line}");
        }
        assert_eq!(visible("FAILING again (under 9 ms)"), "FAILING again (under 9 ms)");
    }

    #[test]
    fn an_unclosed_fence_or_paste_masks_the_rest_but_a_stray_tag_does_not() {
        assert_eq!(visible("see ```\nx"), "see ");
        assert_eq!(visible("> see ```\nx"), "");
        assert_eq!(visible("see <clip id=\"1\">x"), "see ");
        assert_eq!(visible("swap <div> for Vec<u8>"), "swap <div> for Vec<u8>");
    }

    #[test]
    fn only_the_edges_of_long_prose_are_read() {
        let text = format!("first. {}. last", "é ".repeat(20_000));
        let seen = visible(&text);
        assert_eq!(seen, "first. last");
    }

    #[test]
    fn a_cut_leaves_no_piece_of_a_line_or_a_sentence() {
        for unit in ["say \"a. b\" é\n", " do not go on.", "不要继续。"] {
            for shift in 0..unit.len() {
                let pad = "x".repeat(shift) + "\n";
                let seen = visible(&format!("{pad}{}{pad}", unit.repeat(3_000)));
                assert!((EDGE..=2 * EDGE).contains(&seen.len()), "{unit} {shift}");
                assert_eq!(seen.replace(unit, ""), pad.repeat(2), "{unit} {shift}");
            }
        }
    }

    #[test]
    fn a_paste_is_lone_only_with_nothing_beside_it() {
        let text = "<clip id=\"9\">\nx\n</clip id=\"9\">\n";
        assert_eq!(&text[lone_paste(&GRAMMAR.tables, text).unwrap()], "\nx\n");
        assert_eq!(lone_paste(&GRAMMAR.tables, &format!("{text}why?")), None);
    }
}
