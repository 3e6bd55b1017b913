//! A session begins, is compacted, is moved or ends.

use anyhow::Result;
use jiff::Timestamp;

use super::{Handler, Reply};
use crate::display::{banner, brief, words};
use crate::store::OpenLoop;
use crate::store::holder::{Holder, Origin, Presence, RunState, TurnState};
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
        if self.carry_over()? {
            return Ok(());
        }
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

    /// Takes the loop of a session that the host has moved into this one. Says whether there was one.
    pub(super) fn carry_over(&self) -> Result<bool> {
        let was_ours = |record: &Record| {
            !self.caller.owns(record)
                && record.holder.session.as_ref().is_some_and(|earlier| self.host.continues(earlier))
        };
        let Some(live) = self
            .paths
            .records()
            .iter()
            .filter(|record| was_ours(record))
            .find_map(|record| self.paths.reload(&record.id))
        else {
            return Ok(false);
        };
        let take = |record: &mut Record| {
            let old = &record.holder;
            let runs = !old.is_paused() || old.presence == Presence::Left && old.left_running;
            record.holder = Holder {
                session: self.caller.session.clone(),
                process: self.caller.process,
                state: if runs { RunState::Running } else { RunState::Paused },
                presence: Presence::Present,
                turn: TurnState {
                    since: Some(Timestamp::now()),
                    used_tools: old.turn.used_tools,
                    ..TurnState::default()
                },
                ..old.clone()
            };
        };
        Ok(self.project().note(&live, take)?.is_some())
    }

    /// Tells the user, once, of each loop that was found lying about and paused.
    pub(super) fn mention_strays(&self, loops: &[OpenLoop], reply: &mut Reply) -> Result<()> {
        for live in loops.iter().filter(|live| live.stray) {
            let tell = |record: &mut Record| {
                (record.holder.state, record.holder.presence) = (RunState::Paused, Presence::HandedOn)
            };
            self.project().note(live, tell)?.inspect(|update| reply.note(&self.left_over(&update.record)));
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
        let lacks: String =
            record.order.unenforced.iter().map(|what| format!(" Not enforced: {what}.")).collect();
        format!("a loop was left at iteration {} (\"{task}\"). {advice}.{lacks}", banner::position(record))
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
