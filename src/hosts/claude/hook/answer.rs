//! What a hook tells the client. No answer blocks a message.

use serde_json::{Value, json};

use crate::display::words;

#[derive(Debug, Default)]
pub struct Answer {
    /// For the user. It costs the model nothing.
    pub shown: Vec<String>,
    /// For the agent. At a Stop, this is what keeps it working.
    pub context: Vec<String>,
    /// Why the tool may not be used.
    pub denial: Option<&'static str>,
    /// Why the turn ends at once.
    pub halt: Option<String>,
    pub notification: Option<String>,
}

impl Answer {
    /// One line for the user.
    pub fn note(&mut self, text: &str) {
        self.shown.push(format!("ralphloop: {}", words::line(text, 600)));
    }

    /// `None` if there is nothing to say.
    pub fn json(&self, event: &str) -> Option<Value> {
        let mut answer = json!({});
        if let Some(first) = self.shown.first() {
            // A box must not begin beside the client's own label.
            let gap = if first.contains('\n') { "\n" } else { "" };
            answer["systemMessage"] = format!("{gap}{}", self.shown.join("\n")).into();
        }
        if let Some(reason) = self.denial {
            answer["hookSpecificOutput"] = json!({ "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason });
        } else if !self.context.is_empty() {
            answer["hookSpecificOutput"] = json!({ "hookEventName": event, "additionalContext": words::visible(&self.context.join("\n")) });
        }
        if let Some(reason) = &self.halt {
            (answer["continue"], answer["stopReason"]) = (false.into(), reason.as_str().into());
        }
        if let Some(text) = &self.notification {
            let terminal =
                ["TERM", "TERM_PROGRAM"].map(|name| std::env::var(name).unwrap_or_default()).concat();
            answer["terminalSequence"] = notification(&terminal.to_lowercase(), text).into();
        }
        Some(answer).filter(|answer| *answer != json!({}))
    }
}

/// Terminals know different sequences, and some would show two if given two.
fn notification(terminal: &str, text: &str) -> String {
    let text = words::line(text, 120).replace(';', ",");
    if terminal.contains("kitty") {
        format!("\x1b]99;;{text}\x07")
    } else if ["rxvt", "foot", "warp"].iter().any(|name| terminal.contains(name)) {
        format!("\x1b]777;notify;ralphloop;{text}\x07")
    } else {
        format!("\x1b]9;{text}\x07")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_is_no_json_at_all() {
        assert_eq!(Answer::default().json("Stop"), None);
    }

    #[test]
    fn text_cannot_leave_its_notification() {
        assert_eq!(notification("xterm", "a\x07\x1b]0;b"), "\x1b]9;a\\u{7}\\u{1b}]0,b\x07");
    }
}
