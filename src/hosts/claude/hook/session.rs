//! A session begins, is compacted or ends.

use anyhow::Result;

use super::{Answer, Hook};
use crate::display::{banner, brief, words};
use crate::engine::Change;
use crate::hosts::claude::install;
use crate::store::record::{Origin, Record};

impl Hook {
    pub(super) fn session_start(&self, answer: &mut Answer) -> Result<()> {
        let source = self.event.source.as_deref().unwrap_or_default();
        if source == "compact" {
            if let Some(live) = self.own().filter(|live| live.fault.is_none() && !live.record.paused) {
                answer.context.push(brief::afresh(&live.record, &self.place.state_path(&live.record)));
            }
            return Ok(());
        }
        install::note_pulse(&self.place.home);
        self.report_faults(answer);
        for live in self.loops() {
            let (record, own) = (&live.record, self.caller.owns(&live.record));
            let untold = live.fault.is_some() || !record.told && record.origin != Origin::Run;
            if !(untold && (own || self.caller.may_inherit(record))) {
                continue;
            }
            let shelve = |record: &mut Record| {
                if own || source == "clear" || record.is_abandoned() {
                    record.shelve();
                }
                record.told = true;
                Ok(Change::Paused)
            };
            match self.project().change(&live, shelve)? {
                Some(done) if done.change == Change::Ended => self.show(&done, answer),
                Some(done) => answer.note(&format!(
                    "a loop was left at iteration {} (\"{}\"). {}.",
                    banner::position(&done.record),
                    words::line(banner::task(&done.record), 60),
                    match self.screen().commands_only {
                        true if !done.record.left => "Run `ralphloop status` to see it",
                        false if !done.record.left => "If its session is over, say \"resume ralph\" to go on",
                        true => "Run `ralphloop resume` to go on, or type /cancel-ralph",
                        false => "Say \"resume ralph\" to go on, or \"stop ralph\" to drop it",
                    }
                )),
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn session_end(&self) -> Result<()> {
        let Some(live) = self.own() else { return Ok(()) };
        let leave = |record: &mut Record| {
            record.shelve();
            Ok(Change::Paused)
        };
        self.project().change(&live, leave).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::Chat;

    #[test]
    fn the_next_session_is_told_once_and_can_adopt_the_loop() {
        let chat = Chat::new();
        chat.say("start a ralph loop to tidy the docs");
        let start =
            || chat.send("SessionStart", json!({ "session_id": "next", "source": "startup" })).shown.len();
        assert_eq!(start(), 0);
        chat.send("SessionEnd", json!({}));
        assert_eq!([start(), start()], [1, 0]);
        let answer = chat.send("UserPromptSubmit", json!({ "session_id": "next", "prompt": "resume ralph" }));
        assert!(
            answer.shown[0].contains("RESUMED")
                && answer.context[0].contains("start a ralph loop to tidy the docs")
        );
    }
}
