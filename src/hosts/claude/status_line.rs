//! What the client hands its status-line command on stdin.

use std::io::{BufReader, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

/// The client writes at once. Another caller may leave the pipe open and silent.
const PATIENCE: Duration = Duration::from_secs(1);
const LIMIT: u64 = 1 << 20;

/// The session whose status line is being drawn.
#[derive(Debug, Default, PartialEq)]
pub struct Asker {
    pub session: Option<String>,
    /// Where the session was started. The agent's `cd` does not move it.
    pub project: Option<PathBuf>,
}

impl Asker {
    /// Knows nothing if stdin holds anything but the client's JSON.
    pub fn on_stdin() -> Self {
        if std::io::stdin().is_terminal() {
            return Self::default();
        }
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(Self::read(std::io::stdin())));
        receiver.recv_timeout(PATIENCE).unwrap_or_default()
    }

    /// Reads one value, without waiting for the end of the input.
    fn read(input: impl Read) -> Self {
        let mut values = serde_json::Deserializer::from_reader(BufReader::new(input.take(LIMIT))).into_iter();
        let json: Value = values.next().and_then(Result::ok).unwrap_or_default();
        let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        Self {
            session: text(&json["session_id"]),
            project: text(&json["workspace"]["project_dir"]).map(Into::into),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_value_is_read_and_anything_else_names_nobody() {
        let json = br#"{"session_id": "s", "cwd": "/a/b", "workspace": {"project_dir": "/a"}}"#;
        assert_eq!(
            Asker::read(json.chain(std::io::repeat(b'x'))),
            Asker { session: Some("s".into()), project: Some("/a".into()) }
        );
        for input in ["", "[1]", "{", r#"{"session_id": 3}"#] {
            assert_eq!(Asker::read(input.as_bytes()), Asker::default());
        }
    }
}
