//! The events around tool calls. One round can last hours, so budgets are enforced here too.

use anyhow::Result;

use super::{Handler, Reply};
use crate::display::brief;
use crate::rules::Ending;
use crate::store::OpenLoop;
use crate::store::holder::Presence;

impl Handler<'_> {
    /// The session's running loop. One that its agent started counts before any Stop has claimed it.
    fn running(&self) -> Option<OpenLoop> {
        let is_ours = |live: &OpenLoop| {
            self.caller.owns(&live.record)
                || live.record.holder.process.is_some() && self.caller.may_claim(&live.record)
        };
        // A faulty file may be half edited; the next Stop will see.
        self.loops()
            .into_iter()
            .find(is_ours)
            .filter(|live| live.fault.is_none() && !live.record.holder.is_paused())
    }

    pub(super) fn question(&self, reply: &mut Reply) -> Result<()> {
        if self.running().is_some() {
            reply.denial = Some(brief::UNATTENDED);
        }
        Ok(())
    }

    /// Counts the usual tool call, after which the loop just goes on, without reading its prompt. `None` for any other.
    fn tally(&self) -> Option<()> {
        let before = self.paths.unedited_records().find(|record| self.caller.owns(record))?;
        let mut after = before.clone();
        after.tick();
        let activity = self.follow(&mut after);
        let holder = &mut after.holder;
        holder.turn.unanswered = None;
        holder.turn.used_tools |= activity.used_tools || !self.event.in_subagent;
        let is_steady = !holder.is_paused()
            && holder.presence == Presence::Present
            && holder.process == self.caller.process;
        let goes_on = is_steady && self.order(&activity).is_none() && after.progress.exhausted().is_none();
        (goes_on && self.paths.lock().ok()?.save_tally(&before, &after)).then_some(())
    }

    pub(super) fn after_tools(&self, reply: &mut Reply) -> Result<()> {
        if !self.paths.has_loops() || self.tally().is_some() {
            return Ok(());
        }
        let Some(live) = self.running() else { return Ok(()) };
        // A message that was typed meanwhile reaches its own hook next.
        if self.order(&self.peek(&live.record).unwrap_or_default()).is_some() {
            return Ok(());
        }
        let in_subagent = self.event.in_subagent;
        let Some(record) =
            self.catch_up(&live, |record, _| record.holder.turn.used_tools |= !in_subagent, reply)?
        else {
            return Ok(());
        };
        let Some(why) = record.progress.exhausted() else { return Ok(()) };
        reply.halt = Some(format!("Ralph loop: {why}"));
        // A subagent's halt ends only its own turn, so the loop must be there to halt the main one.
        if !in_subagent && let Some(live) = self.paths.reload(&record.id) {
            self.project().end(&live, Ending::Limit, why)?.inspect(|done| self.show(done, reply));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Chat;

    #[test]
    fn a_question_is_denied_only_while_the_loop_runs() {
        let chat = Chat::new();
        let denied = |prompt| {
            chat.say(prompt);
            chat.send(super::super::EventKind::Question).denial.is_some()
        };
        assert_eq!(["hello", "run ralph", "pause ralph"].map(denied), [false, true, false]);
    }
}
