//! What an agent with a fresh context is handed, and the notes that it leaves for the next.

use crate::display::{brief, report, words};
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
    let titled = |title: &str, text: &str| (!text.trim().is_empty()).then(|| format!("{title}{text}"));
    let parts = [
        Some(format!("{}\n{AFRESH}", brief::rules(record))),
        titled("The user's prompt:\n", &record.order.prompt),
        titled("Notes from earlier rounds, oldest first:", &listed(&record.progress.notes)),
        titled("The user has since said:", &listed(&record.order.steering)),
        titled("Where it stands:\n", &words::visible(&standing(record))),
        advice.map(|advice| brief::counsel(record, advice).into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}

fn listed(items: &[String]) -> String {
    items.iter().map(|item| format!("\n- {item}")).collect()
}

fn standing(record: &Record) -> String {
    let Some(climb) = record.order.conditions.climb() else { return brief::finding(record) };
    let state = &climb.state;
    let margin = if state.noise > 0.0 {
        format!(" by more than the noise of {}", climb.show(state.noise))
    } else {
        String::new()
    };
    let mut lines = vec![format!(
        "The files now give {}. Your round is kept only if it beats that{margin} and every check passes; \
         otherwise its files are put back.",
        climb.show(state.best)
    )];
    lines.extend(report::company(record));
    if !state.tried.is_empty() {
        lines.push(format!(
            "These were tried and are gone from the files, so try something else:{}",
            listed(&state.tried)
        ));
    }
    let unmet = record.progress.finding().map(|seen| seen.detail.trim_end());
    let finding = Some(&*state.last_finding).filter(|text| !text.is_empty()).or(unmet);
    lines.extend(finding.filter(|text| !text.is_empty()).map(|text| format!("At the last look, {text}")));
    lines.join("\n")
}

/// The last `most` bytes of a reply, on one line.
pub fn as_note(reply: &str, most: usize) -> String {
    let reply = reply.trim();
    let end = &reply[reply.ceil_char_boundary(reply.len().saturating_sub(most))..];
    let mut note =
        format!("{}{}", if end.len() < reply.len() { "…" } else { "" }, words::line(end, most * 2));
    // A later agent that quotes the note must not seem to give the tag itself.
    for tag in TAGS {
        note = note.replace(&format!("<{tag}>"), &format!("[{tag}: ")).replace(&format!("</{tag}>"), "]");
    }
    note
}

/// Keeps the end of a reply. `cut` says why the agent did not finish.
pub fn note(record: &mut Record, reply: &str, cut: Option<&str>) {
    let mut note = as_note(reply, NOTE);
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
