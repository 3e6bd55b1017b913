//! Splits a headless client's output into its JSON events. Other lines are passed over.

use serde_json::Value;

use crate::engine::outer::{AgentError, AgentRun, AgentStream};

/// A longer line is a tool's output, which tells us nothing.
const LONGEST_LINE: usize = 8 << 20;

/// What one client's events say of its run.
pub trait EventReader {
    fn take(&mut self, event: &Value, run: &mut AgentRun);

    /// Whether the client has said how its turn ended.
    fn has_finished(&self) -> bool;
}

#[derive(Default)]
pub struct JsonLines<R> {
    reader: R,
    line: Vec<u8>,
    overlong: bool,
    spoke: bool,
}

impl<R: EventReader> AgentStream for JsonLines<R> {
    fn feed(&mut self, bytes: &[u8], run: &mut AgentRun) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.overlong |= self.line.len() + piece.len() > LONGEST_LINE;
            if !self.overlong {
                self.line.extend_from_slice(piece);
            }
            if piece.ends_with(b"\n") {
                if let (false, Ok(event)) = (self.overlong, serde_json::from_slice(&self.line)) {
                    self.spoke = true;
                    self.reader.take(&event, run);
                }
                self.line.clear();
                self.overlong = false;
            }
        }
    }

    fn close(&mut self, cause: String, run: &mut AgentRun) {
        self.feed(b"\n", run);
        if !self.reader.has_finished() {
            // One that never began has refused its flags or its settings.
            run.trouble = Some(AgentError::Failed { cause, lasting: !self.spoke });
        }
    }
}

/// What a reader makes of these events, when they come in small pieces with noise between them.
#[cfg(test)]
pub fn read<R: EventReader + Default>(events: &[Value]) -> AgentRun {
    let (mut lines, mut run) = (JsonLines::<R>::default(), AgentRun::default());
    let all: String = events.iter().map(|event| format!("{event}\nnoise\n")).collect();
    all.as_bytes().chunks(7).for_each(|chunk| lines.feed(chunk, &mut run));
    run
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Echo;

    impl EventReader for Echo {
        fn take(&mut self, event: &Value, run: &mut AgentRun) {
            run.reply += &event.to_string();
        }

        fn has_finished(&self) -> bool {
            false
        }
    }

    #[test]
    fn an_endless_line_is_dropped_and_a_missing_result_is_a_failure() {
        let (mut lines, mut run) = (JsonLines::<Echo>::default(), AgentRun::default());
        (0..20).for_each(|_| lines.feed(&vec![b'1'; 1 << 20], &mut run));
        assert!(lines.line.len() <= LONGEST_LINE);
        lines.feed(b"\n42", &mut run);
        lines.close("killed".into(), &mut run);
        assert_eq!(run.reply, "42");
        assert_eq!(run.trouble, Some(AgentError::Failed { cause: "killed".into(), lasting: false }));
    }
}
