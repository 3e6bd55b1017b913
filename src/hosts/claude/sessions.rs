//! What a transcript says of its session as a whole: that it was moved, or that it has a goal.

use std::path::Path;

use serde_json::Value;

use crate::hosts::transcript::last_line;

/// The record of a move is among the last. That of a goal is written again at each stop.
const MOVE_TAIL: u64 = 256 << 10;
const GOAL_TAIL: u64 = 4 << 20;

/// Whether `/bg` moved the session `earlier` into the one with this transcript.
pub fn continues(transcript: &Path, earlier: &str) -> bool {
    let session = transcript.file_stem().and_then(|name| name.to_str());
    last_record(&transcript.with_file_name(format!("{earlier}.jsonl")), "continued-in", MOVE_TAIL)
        .is_some_and(|record| session.is_some() && record["continuedInSessionId"].as_str() == session)
}

/// Whether a `/goal` is set, and has been neither met, given up nor cleared.
pub fn has_goal(transcript: &Path) -> bool {
    last_record(transcript, "goal_status", GOAL_TAIL)
        .is_some_and(|record| record["attachment"]["met"] == false && record["attachment"]["failed"] != true)
}

/// The last record of this type, or with an attachment of this type, in the file's last `tail` bytes.
fn last_record(path: &Path, kind: &str, tail: u64) -> Option<Value> {
    last_line(path, kind, tail, |record| record["type"] == kind || record["attachment"]["type"] == kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_record_of_a_goal_counts_and_a_quoted_one_is_none() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let status =
            |met| format!(r#"{{"type":"attachment","attachment":{{"type":"goal_status","met":{met}}}}}"#);
        let quoted = format!(r#"{{"type":"user","toolUseResult":{}}}"#, status(false));
        for (lines, active) in [
            ([status(true), status(false)], true),
            ([status(false), status(true)], false),
            ([status(true), quoted], false),
        ] {
            std::fs::write(&file, lines.join("\n")).unwrap();
            assert_eq!(has_goal(file.path()), active, "{lines:?}");
        }
    }

    #[test]
    fn a_move_leads_to_one_session() {
        let dir = tempfile::tempdir().unwrap();
        let moved = r#"{"type":"continued-in","continuedInSessionId":"b"}"#;
        std::fs::write(dir.path().join("a.jsonl"), format!("{moved}\n{{}}\n")).unwrap();
        assert_eq!(["b.jsonl", "c.jsonl"].map(|name| continues(&dir.path().join(name), "a")), [true, false]);
    }
}
