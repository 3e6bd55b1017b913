//! A session begins, is compacted or ends.

use anyhow::Result;

use super::{Handler, Reply};
use crate::display::{banner, brief, words};
use crate::store::holder::{Origin, Presence};
use crate::store::record::{LoopChange, Record};

impl Handler<'_> {
    pub(super) fn compacted(&self, reply: &mut Reply) -> Result<()> {
        if let Some(live) = self.own().filter(|live| live.fault.is_none() && !live.record.holder.is_paused())
        {
            reply.context.push(brief::afresh(&live.record, &self.paths.state_path(&live.record)));
        }
        Ok(())
    }

    pub(super) fn session_start(&self, cleared: bool, reply: &mut Reply) -> Result<()> {
        self.report_faults(reply);
        for live in self.loops() {
            let (holder, own) = (&live.record.holder, self.caller.owns(&live.record));
            let untold =
                matches!(holder.presence, Presence::Present | Presence::Left) && holder.origin != Origin::Run;
            if !((untold || live.fault.is_some()) && (own || self.caller.may_inherit(&live.record))) {
                continue;
            }
            let hand_on = |record: &mut Record| {
                let has_left = own || cleared || record.holder.is_abandoned();
                record.holder.presence = Presence::Doubted;
                if has_left {
                    record.shelve();
                }
            };
            match self.project().note(&live, hand_on)? {
                Some(update) if update.change == LoopChange::Ended => self.show(&update, reply),
                Some(update) => reply.note(&self.left_over(&update.record)),
                None => {}
            }
        }
        Ok(())
    }

    fn left_over(&self, record: &Record) -> String {
        let advice = match (self.screen().commands_only, record.holder.has_left()) {
            (true, false) => "Run `ralphloop status` to see it",
            (false, false) => "If its session is over, say \"resume ralph\" to go on",
            (true, true) => "Run `ralphloop resume` to go on, or type /cancel-ralph",
            (false, true) => "Say \"resume ralph\" to go on, or \"stop ralph\" to drop it",
        };
        let task = words::line(banner::task(record), 60);
        format!("a loop was left at iteration {} (\"{task}\"). {advice}.", banner::position(record))
    }

    pub(super) fn session_end(&self) -> Result<()> {
        self.own().map(|live| self.project().note(&live, Record::shelve)).transpose().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::super::EventKind;
    use super::super::testing::Chat;

    #[test]
    fn the_next_session_is_told_once_and_can_adopt_the_loop() {
        let mut chat = Chat::new();
        chat.say("start a ralph loop to tidy the docs");
        let mut told = |session: &str, kind| {
            chat.event.session = session.into();
            chat.send(kind).shown.len()
        };
        let start = || EventKind::SessionStart { cleared: false };
        assert_eq!([told("next", start()), told("s", EventKind::SessionEnd)], [0, 0]);
        assert_eq!([told("next", start()), told("next", start())], [1, 0]);
        let reply = chat.say("resume ralph");
        assert!(
            reply.shown[0].contains("RESUMED")
                && reply.context[0].contains("start a ralph loop to tidy the docs")
        );
    }
}
