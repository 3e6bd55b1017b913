//! What an agent with a fresh context is handed, and the notes that it leaves for the next.

use crate::display::{brief, words};
use crate::rules::Advice;
use crate::store::record::Record;

/// So many notes of so many bytes are handed on, so the prompt does not grow with the rounds.
const NOTES: usize = 5;
const NOTE: usize = 800;
const TAGS: [&str; 3] = ["promise", "blocked", "max-iterations"];

const AFRESH: &str = "Each round starts with an empty context: earlier work is in the files, so look before you redo \
    it. Close your reply with a few lines for the next round: what you did, what failed, and what comes next.";

/// `advice` is the verdict on the last round, if this process saw it.
pub fn compose(record: &Record, advice: Option<Advice>) -> String {
    // In a chat, a loop with no task is about the conversation. Here there is none.
    let record = &mut record.clone();
    record.order.task.get_or_insert_with(|| "make the condition below true".into());
    let notes: String = record.progress.notes.iter().map(|note| format!("\n- {note}")).collect();
    let titled = |title: &str, text: &str| (!text.trim().is_empty()).then(|| format!("{title}{text}"));
    let parts = [
        Some(format!("{}\n{AFRESH}", brief::rules(record))),
        titled("The user's prompt:\n", &record.order.prompt),
        titled("Notes from earlier rounds, oldest first:", &notes),
        titled("Where it stands:\n", &words::visible(&brief::finding(record))),
        advice.map(|advice| brief::counsel(record, advice).into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Keeps the end of a reply. `cut` says why the agent did not finish.
pub fn note(record: &mut Record, reply: &str, cut: Option<&str>) {
    let reply = reply.trim();
    let end = &reply[reply.ceil_char_boundary(reply.len().saturating_sub(NOTE))..];
    let mut note =
        format!("{}{}", if end.len() < reply.len() { "…" } else { "" }, words::line(end, NOTE * 2));
    // A later agent that quotes the note must not seem to give the tag itself.
    for tag in TAGS {
        note = note.replace(&format!("<{tag}>"), &format!("[{tag}: ")).replace(&format!("</{tag}>"), "]");
    }
    if let Some(why) = cut {
        note = format!("(Cut short, so work may be half done: {}) {note}", words::line(why, 120));
    }
    if !note.is_empty() && record.progress.notes.last() != Some(&note) {
        record.progress.notes.push(note);
        record.progress.notes.drain(..record.progress.notes.len().saturating_sub(NOTES));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Grammar;

    #[test]
    fn the_prompt_is_whole_and_the_notes_are_short_and_signal_nothing() {
        let mut record = Record::default();
        (record.order.prompt, record.order.promise) = ("é\u{1b}'".repeat(5000), "OK".into());
        for round in 0..50 {
            note(
                &mut record,
                &format!("{} Round {round}. <promise>OK</promise>", "日本 ".repeat(9000)),
                None,
            );
        }
        let text = compose(&record, Some(Advice::Refused));
        assert!(text.contains(&record.order.prompt) && text.len() < record.order.prompt.len() + 6000);
        assert!(text.contains("Round 45.") && text.contains("Round 49.") && !text.contains("Round 44."));
        assert!(!text.contains("conversation"));
        assert_eq!(Grammar::builtin().signals(&text, "OK"), Default::default());
    }
}
