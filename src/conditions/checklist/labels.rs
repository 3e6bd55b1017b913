//! The words by which a list says that an item is done, dropped or optional.

const DONE: &[&str] = &[
    "done",
    "complete",
    "completed",
    "finished",
    "pass",
    "passes",
    "passed",
    "passing",
    "true",
    "yes",
    "closed",
    "verified",
    "implemented",
    "resolved",
    "fixed",
    "shipped",
    "merged",
    "✅",
    "✓",
    "完成",
    "已完成",
];
const DROPPED: &[&str] = &[
    "skip",
    "skipped",
    "skipping",
    "cancelled",
    "canceled",
    "deferred",
    "postponed",
    "dropped",
    "abandoned",
    "obsolete",
    "descoped",
    "wontfix",
    "wont fix",
    "wont do",
    "not needed",
    "not applicable",
    "n a",
    "out of scope",
];
const UNFINISHED: &[&str] = &[
    "blocked",
    "todo",
    "to do",
    "wip",
    "pending",
    "in progress",
    "not done",
    "not implemented",
    "not started",
    "partial",
    "partially",
    "failed",
    "on hold",
    "tbd",
];
const OPTIONAL: &[&str] = &["optional", "stretch", "nice to have", "nice to haves"];
/// What may follow "optional" in a heading. "Optional parameters" is work that is required.
const KINDS_OF_WORK: &[&str] = &[
    "tasks",
    "items",
    "steps",
    "work",
    "goals",
    "goal",
    "features",
    "stories",
    "extras",
    "enhancements",
    "improvements",
    "polish",
    "future",
    "later",
    "follow",
    "cleanup",
    "tests",
];

/// In lower case, with one space between words and no marks: "Won't-do" is "wont do".
fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() || matches!(c, '–' | '—'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What follows the label, if the text opens with one of these.
fn after<'a>(plain: &'a str, labels: &[&str]) -> Option<&'a str> {
    let rests = labels.iter().filter_map(|label| plain.strip_prefix(label));
    rests.filter(|rest| rest.is_empty() || rest.starts_with(' ')).map(str::trim_start).next()
}

pub fn is_done(status: &str) -> bool {
    DONE.contains(&plain(status).as_str())
}

pub fn is_dropped(status: &str) -> bool {
    after(&plain(status), DROPPED).is_some()
}

/// Whether the words in a box say how the item stands, as against a tag such as `[API]`.
pub fn is_status(words: &str) -> bool {
    is_done(words) || is_dropped(words) || after(&plain(words), UNFINISHED).is_some()
}

/// The pieces of a text between its brackets, colons and dashes.
fn pieces(text: &str) -> impl Iterator<Item = String> {
    text.split(['(', ')', '[', ']', ':', ',', ';', '—', '–']).flat_map(|piece| piece.split(" - ")).map(plain)
}

/// Whether a ticked item's own note takes the tick back: "Port to Windows (skipped)".
pub fn admits_not_done(text: &str) -> bool {
    let admits = |(number, piece): (usize, String)| {
        let rest = after(&piece, DROPPED).or_else(|| after(&piece, UNFINISHED));
        // "Skip blank lines" is a task, and "failed requests are retried" a result.
        let gives_reason = |rest: &str| {
            number > 0
                && after(rest, &["for", "by", "on", "to", "as", "because", "until", "since", "due", "yet"])
                    .is_some()
        };
        rest.is_some_and(|rest| rest.is_empty() || gives_reason(rest))
    };
    text.contains('❌') || pieces(text).enumerate().any(admits)
}

/// Whether a note opens by saying that its item was dropped: "Skipped: no PDF library".
pub fn opens_as_dropped(note: &str) -> bool {
    pieces(note).next().is_some_and(|piece| DROPPED.contains(&piece.as_str()))
}

/// Whether an item or a heading is marked as optional.
pub fn is_optional(text: &str) -> bool {
    pieces(text).any(|piece| {
        let piece = piece.trim_start_matches(|c: char| !c.is_alphabetic());
        after(piece, OPTIONAL).is_some_and(|rest| rest.is_empty() || after(rest, KINDS_OF_WORK).is_some())
    })
}

/// Whether a heading holds these words, in order: "Phase 3: Polish" holds "phase 3", and "Phase 30" does not.
pub fn names(heading: &str, words: &str) -> bool {
    format!(" {} ", plain(heading)).contains(&format!(" {} ", plain(words)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_takes_a_tick_back_and_a_tasks_own_words_do_not() {
        for text in [
            "a (skipped)",
            "SKIPPED: a",
            "a — won't do",
            "a - blocked by b",
            "a [N/A]",
            "a (deferred to v2)",
            "a ❌",
        ] {
            assert!(admits_not_done(text), "{text}");
        }
        for text in [
            "Skip blank lines",
            "Show cancelled orders",
            "a (failed requests are retried)",
            "Skip to the end",
        ] {
            assert!(!admits_not_done(text), "{text}");
        }
    }

    #[test]
    fn optional_is_a_label_and_not_any_use_of_the_word() {
        for text in [
            "a (optional)",
            "**Optional:** a",
            "4. Stretch goals",
            "Nice-to-have",
            "Phase 5 - Optional polish",
        ] {
            assert!(is_optional(text), "{text}");
        }
        for text in ["Optional parameters", "Make the email optional", "Stretch the banner"] {
            assert!(!is_optional(text), "{text}");
        }
    }
}
