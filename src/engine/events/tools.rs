//! The events around tool calls. One round can last hours, so budgets are enforced here too.

use std::path::PathBuf;

use anyhow::Result;

use super::{Handler, Reply};
use crate::display::{banner, brief};
use crate::rules::Ending;
use crate::store::OpenLoop;
use crate::store::holder::Presence;
use crate::store::record::{FirstCheckStage, Record};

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

    /// The record of the loop that this session works on or will take up, without its prompt.
    fn record_at_work(&self) -> Option<Record> {
        let records = if self.paths.has_loops() { self.paths.records() } else { Vec::new() };
        let running = || records.iter().filter(|record| record.end.is_none() && !record.holder.is_paused());
        let own = running().find(|record| self.caller.owns(record));
        own.or_else(|| running().find(|record| self.caller.may_claim(record))).cloned()
    }

    /// Holds the first tool call back until the first check is over, and hands the agent its result.
    pub(super) fn before_tool(&self, command: Option<&str>, reply: &mut Reply) -> Result<()> {
        let Some(record) = self.record_at_work() else { return Ok(()) };
        if record.order.first_check.stage != FirstCheckStage::Over && !self.event.planning {
            self.await_first_check(&record)?;
            self.tell_first_check(&record.id, reply)?;
        }
        if !self.event.in_subagent {
            self.follow_agent(&record)?;
            if let Some(command) = command.filter(|_| record.order.wants_own_checks()) {
                self.project().command_begins(&record, command);
            }
        }
        Ok(())
    }

    pub(super) fn follow_agent(&self, record: &Record) -> Result<()> {
        let has_moved = |dir: &&PathBuf| **dir != self.paths.root || record.order.sites.current.is_some();
        self.event
            .dir
            .as_ref()
            .filter(has_moved)
            .map_or(Ok(()), |dir| self.project().follow_agent(record, dir))
    }

    pub(super) fn await_first_check(&self, record: &Record) -> Result<()> {
        let mut ahead = record.clone();
        let mut interrupted = || self.order(&self.follow(&mut ahead)).is_some();
        self.project().first_check(&record.id, self.project().start_wait(record), &mut interrupted)
    }

    fn tell_first_check(&self, id: &str, reply: &mut Reply) -> Result<()> {
        let Some(live) = self.paths.reload(id).filter(|live| live.fault.is_none()) else { return Ok(()) };
        // Of several calls at once, only one is told.
        let tell = |record: &mut Record| {
            if record.order.first_check.stage == FirstCheckStage::Untold && !self.event.in_subagent {
                record.order.first_check.stage = FirstCheckStage::Over;
                reply.context.push(brief::first_check(record));
                banner::rewritten(record).inspect(|text| reply.note(text));
            }
        };
        self.project().note(&live, tell).map(drop)
    }

    pub(super) fn command_ran(&self, command: &str, passed: bool) -> Result<()> {
        let Some(record) = self.record_at_work().filter(|_| !self.event.in_subagent) else { return Ok(()) };
        if command.contains("worktree") {
            self.project().notice_worktrees(
                &record,
                self.event.dir.as_ref().unwrap_or(&self.paths.root),
                command,
            )?;
        }
        if record.order.wants_own_checks() {
            self.project().command_ran(&record, command, passed)
        } else {
            Ok(())
        }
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
