//! Reads the agent's messages for its answer to "was that an order to loop?".

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Answer, Hook};
use crate::display::brief;
use crate::engine::Change;
use crate::hosts::claude::transcript;
use crate::store::Live;
use crate::store::record::Record;

/// The client writes its transcript about a tenth of a second late, which a quick tool call outruns.
const TRANSCRIPT_LAG: Duration = Duration::from_millis(500);

impl Hook {
    /// What the agent has said since the record's mark, oldest first.
    fn said(&self, record: &Record) -> Vec<String> {
        let last = self.event.last_assistant_message.trim();
        let began = Instant::now();
        let mut said = loop {
            let news = transcript::follow(self.transcript(), &mut record.clone());
            let caught_up =
                news.agent_spoke && news.said.last().map_or("", |text| text.trim()).ends_with(last);
            if caught_up || !self.transcript().is_file() || began.elapsed() > TRANSCRIPT_LAG {
                break news.said;
            }
            std::thread::sleep(Duration::from_millis(20));
        };
        said.extend(Some(self.event.last_assistant_message.clone()).filter(|text| !text.trim().is_empty()));
        said
    }

    /// Starts the loop that the agent has confirmed, or ends the one that it has declined.
    pub(super) fn hear_the_agent(&self, answer: &mut Answer) -> Result<()> {
        if self.event.agent_id.is_some() {
            return Ok(());
        }
        match self.own() {
            Some(live) => self.hear_decline(&live, answer),
            None => self.hear_goal(answer),
        }
    }

    fn hear_goal(&self, answer: &mut Answer) -> Result<()> {
        let session = &self.event.session_id;
        let Some(draft) = self.place.offer(session).and_then(|offer| offer.draft) else { return Ok(()) };
        let grammar = &self.grammars().grammar;
        let Some(goal) = self.said(&draft).iter().find_map(|text| grammar.signals(text, "").goal) else {
            return Ok(());
        };
        self.place.take_offer(session);
        let done = self.project().confirm(grammar, &self.caller, *draft, &goal)?;
        self.show(&done, answer);
        match &*self.event.hook_event_name {
            "PostToolBatch" => answer.context.push(brief::start(&done.record)),
            _ => self.unbriefed.set(true),
        }
        Ok(())
    }

    fn hear_decline(&self, live: &Live, answer: &mut Answer) -> Result<()> {
        if live.record.declinable.is_none() || live.fault.is_some() {
            return Ok(());
        }
        let first = self.said(&live.record).into_iter().next();
        if first.as_ref().is_some_and(|text| self.grammars().grammar.signals(text, "").declined) {
            self.project().decline(live, &self.event.session_id)?.inspect(|done| self.show(done, answer));
        } else if first.is_some() || self.event.hook_event_name == "Stop" {
            let settle = |record: &mut Record| {
                record.declinable = None;
                Ok(Change::Kept)
            };
            self.project().change(live, settle)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::Chat;

    #[test]
    fn an_ask_that_gets_no_answer_leaves_only_the_offer() {
        let chat = Chat::new();
        let asked = chat.say("wiggle the cable til the light is on");
        assert!(asked.shown.is_empty() && asked.context[0].contains("<loop>"));
        assert_eq!(chat.send("Stop", json!({ "last_assistant_message": "Done." })).json("Stop"), None);
        assert_eq!(
            chat.send("Stop", json!({ "last_assistant_message": "<loop>x</loop>" })).json("Stop"),
            None
        );
        assert!(chat.say("ralph it").shown[0].contains("the light is on"));
    }
}
