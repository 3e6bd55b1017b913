//! The events around tool calls. One round can last hours, so budgets are enforced here too.

use anyhow::Result;

use super::{Answer, Hook};
use crate::display::brief;
use crate::hosts::claude::transcript;
use crate::rules::Ending;
use crate::store::Live;

impl Hook {
    /// The session's running loop. One that its agent started counts before any Stop has claimed it.
    fn running(&self) -> Option<Live> {
        let is_ours = |live: &Live| {
            self.caller.owns(&live.record)
                || live.record.host.is_some() && self.caller.may_claim(&live.record)
        };
        // A faulty file may be half edited; the next Stop will see.
        self.loops().into_iter().find(is_ours).filter(|live| live.fault.is_none() && !live.record.paused)
    }

    pub(super) fn before_tool(&self, answer: &mut Answer) -> Result<()> {
        if self.event.tool_name.as_deref() == Some("AskUserQuestion") && self.running().is_some() {
            answer.denial = Some(brief::UNATTENDED);
        }
        Ok(())
    }

    pub(super) fn after_tools(&self, answer: &mut Answer) -> Result<()> {
        let Some(live) = self.running() else { return Ok(()) };
        // A message that was typed meanwhile reaches its own hook next.
        if self.order(&transcript::follow(self.transcript(), &mut live.record.clone())).is_some() {
            return Ok(());
        }
        let in_subagent = self.event.agent_id.is_some();
        let Some(record) =
            self.catch_up(&live, |record, _| record.watch.used_tools |= !in_subagent, answer)?
        else {
            return Ok(());
        };
        let Some(why) = record.state.exhausted() else { return Ok(()) };
        answer.halt = Some(format!("Ralph loop: {why}"));
        // A subagent's halt ends only its own turn, so the loop must be there to halt the main one.
        if let Some(live) = self.place.reload(&record.id).filter(|_| !in_subagent) {
            self.project().end(&live, Ending::Limit, why)?.inspect(|done| self.show(done, answer));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::Chat;

    #[test]
    fn a_question_is_denied_only_while_the_loop_runs() {
        let chat = Chat::new();
        let denied = |prompt| {
            chat.say(prompt);
            chat.send("PreToolUse", json!({ "tool_name": "AskUserQuestion" })).denial.is_some()
        };
        assert_eq!(["hello", "run ralph", "pause ralph"].map(denied), [false, true, false]);
    }
}
