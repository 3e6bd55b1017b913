//! Reads the agent's messages for its answer to "was that an order to loop?".

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{EventKind, Handler, Reply};
use crate::display::brief;
use crate::store::OpenLoop;
use crate::store::record::Record;

/// A host may write down what was said a tenth of a second late, which a quick tool call outruns.
const TRANSCRIPT_LAG: Duration = Duration::from_millis(500);

impl Handler<'_> {
    /// What the agent has said since the record's mark, oldest first.
    fn said(&self, record: &Record) -> Vec<String> {
        let last = if let EventKind::Stop { reply, .. } = &self.event.kind { reply.trim() } else { "" };
        let (began, mut said) = (Instant::now(), Vec::new());
        while let Some(activity) = self.peek(record) {
            said = activity.said;
            let caught_up =
                activity.agent_spoke && said.last().map_or("", |text| text.trim()).ends_with(last);
            if caught_up || began.elapsed() > TRANSCRIPT_LAG {
                break;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        said.extend((!last.is_empty()).then(|| last.to_owned()));
        said
    }

    /// Starts the loop that the agent has confirmed, or ends the one that it has declined.
    pub(super) fn hear_the_agent(&self, reply: &mut Reply) -> Result<()> {
        self.hear_goal(reply)?;
        // Most records rule a decline out, and are cheaper to read than their loops.
        if self.paths.has_loops()
            && self.paths.records().iter().any(|record| record.order.declinable.is_some())
        {
            self.own().map(|live| self.hear_decline(&live, reply)).transpose()?;
        }
        Ok(())
    }

    fn hear_goal(&self, reply: &mut Reply) -> Result<()> {
        let session = &self.event.session;
        let Some(draft) = self.paths.offer(session).and_then(|offer| offer.draft) else { return Ok(()) };
        if self.own().is_some() {
            return Ok(());
        }
        let grammar = &self.grammars().grammar;
        let Some(goal) = self.said(&draft).iter().find_map(|text| grammar.signals(text, "").goal) else {
            return Ok(());
        };
        self.paths.take_offer(session);
        let done = self.project().confirm(grammar, &self.caller, *draft, &goal)?;
        self.show(&done, reply);
        match self.event.kind {
            EventKind::AfterTools => reply.context.push(brief::start(&done.record)),
            _ => self.unbriefed.set(true),
        }
        Ok(())
    }

    fn hear_decline(&self, live: &OpenLoop, reply: &mut Reply) -> Result<()> {
        if live.record.order.declinable.is_none() || live.fault.is_some() {
            return Ok(());
        }
        let first = self.said(&live.record).into_iter().next();
        if first.as_ref().is_some_and(|text| self.grammars().grammar.signals(text, "").declined) {
            self.project().decline(live, &self.event.session)?.inspect(|done| self.show(done, reply));
        } else if first.is_some() || matches!(self.event.kind, EventKind::Stop { .. }) {
            self.project().note(live, |record| record.order.declinable = None)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Chat;

    #[test]
    fn an_ask_that_gets_no_answer_leaves_only_the_offer() {
        let chat = Chat::new();
        let asked = chat.say("wiggle the cable til the light is on");
        assert!(asked.shown.is_empty() && asked.context[0].contains("<loop>"));
        assert_eq!(
            ["Done.", "<loop>x</loop>"].map(|said| chat.stop(said, &[])),
            [Default::default(), Default::default()]
        );
        assert!(chat.say("ralph it").shown[0].contains("the light is on"));
    }
}
