//! The agent has stopped: a round is over, unless it only waits for a background command.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Answer, Hook, log};
use crate::display::{brief, words};
use crate::engine::{Change, Done, Turn};
use crate::hosts::claude::transcript::{self, News};
use crate::language::{Intent, Situation};
use crate::store::Live;
use crate::store::record::Record;

/// The client ends a turn itself after this many continuations with no tool call.
const CLIENT_CAP: u32 = 8;
/// So many stops in a row may spend no round, or an agent that keeps starting commands would never run out.
const FREE_STOPS: u32 = 5;
const POLL: Duration = Duration::from_millis(100);

impl Hook {
    pub(super) fn stop(&self, answer: &mut Answer) -> Result<()> {
        let loops = self.loops();
        let waiting = || loops.iter().find(|live| self.caller.may_claim(&live.record) && !live.record.paused);
        let Some(live) = loops.iter().find(|live| self.caller.owns(&live.record)).or_else(waiting) else {
            log("this session has no loop, so the agent may stop");
            return Ok(());
        };
        if live.fault.is_none() && live.record.paused && live.record.watch.pause_shown {
            log("the loop is paused, so the agent may stop");
            return Ok(());
        }
        let mut turn = Turn { planning: self.event.is_planning(), ..Turn::default() };
        let cap = crate::hosts::claude::number("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP").unwrap_or(CLIENT_CAP);
        let mut queued = Vec::new();
        let count = |record: &mut Record, news: News| {
            queued = news.queued;
            turn.idle = !std::mem::take(&mut record.watch.used_tools);
            let counts = turn.idle
                && self.event.stop_hook_active == Some(true)
                && transcript::is_followed(self.transcript(), &record.watch);
            let so_far = if counts { record.watch.continuations } else { 0 };
            turn.host_gives_up = cap > 0 && so_far >= cap;
            record.watch.continuations = so_far + 1;
        };
        let Some(record) = self.catch_up(live, count, answer)? else { return Ok(()) };
        turn.signals = self.grammars().grammar.signals(&self.event.last_assistant_message, record.promise());

        let pending: Vec<_> = self.event.running().filter(|id| !record.watch.waited.contains(id)).collect();
        let finished = turn.signals.promised || turn.signals.blocked.is_some() || turn.host_gives_up;
        if !pending.is_empty()
            && !finished
            && record.watch.free_stops < FREE_STOPS
            && record.state.exhausted().is_none()
        {
            return self.wait(record, pending, queued, answer);
        }

        let mut ahead = record.clone();
        let mut interrupted = || self.order(&transcript::follow(self.transcript(), &mut ahead)).is_some();
        match self
            .project()
            .round_with(&record.id, &turn, &mut interrupted, |record| self.count_late(record))?
        {
            Some(done) => self.go_on(
                &done,
                live.record.session.is_none() && live.record.state.spent.rounds == 0 || self.unbriefed.get(),
                answer,
            ),
            None => self.obey_what_interrupted(&record.id, answer)?,
        }
        Ok(())
    }

    /// The client may write the last reply down only after the Stop has begun.
    fn count_late(&self, record: &mut Record) {
        let mut ahead = record.clone();
        // An order must stay unread for the hook that will obey it.
        if self.order(&transcript::follow(self.transcript(), &mut ahead)).is_none() {
            *record = ahead;
        }
    }

    /// An API error or a usage limit ended the turn. No round is spent.
    pub(super) fn stop_failure(&self) -> Result<()> {
        let Some(live) = self.own().filter(|live| live.fault.is_none()) else { return Ok(()) };
        let answered = |record: &mut Record| {
            record.watch.unanswered = None;
            Ok(Change::Kept)
        };
        self.project().change(&live, answered).map(drop)
    }

    /// A cancel or pause that was typed during the turn. The client may not hand it to a hook until the loop is over.
    pub(super) fn order(&self, news: &News) -> Option<Intent> {
        let readings = news.queued.iter().map(|text| self.grammars().grammar.read(text, Situation::Active));
        let heeded = readings
            .filter(|reading| self.heeds(reading, Situation::Active))
            .map(|reading| reading.frame.intent);
        let orders = heeded.filter(|intent| matches!(intent, Intent::Cancel | Intent::Pause));
        orders.chain(news.interrupted.then_some(Intent::Pause)).max_by_key(|&intent| intent == Intent::Cancel)
    }

    /// Claims the loop, and takes in what the transcript has to tell. `None` if the loop no longer runs.
    pub(super) fn catch_up(
        &self,
        live: &Live,
        also: impl FnOnce(&mut Record, News),
        answer: &mut Answer,
    ) -> Result<Option<Record>> {
        let mut order = None;
        let update = |record: &mut Record| {
            anyhow::ensure!(
                self.caller.owns(record) || self.caller.may_claim(record),
                "another session has taken the loop"
            );
            (record.session, record.host, record.left) =
                (self.caller.session.clone(), self.caller.host, false);
            record.watch.host_guessed = crate::hosts::claude::client_is_guessed();
            let news = transcript::follow(self.transcript(), record);
            order = self.order(&news);
            record.paused |= order == Some(Intent::Pause);
            (record.watch.unanswered, record.watch.pause_shown) = (None, record.paused);
            record.watch.used_tools |= news.used_tools;
            also(record, news);
            Ok(if record.paused { Change::Paused } else { Change::Kept })
        };
        let Some(mut done) = self.project().change(live, update)? else { return Ok(None) };
        if let Some(live) =
            order.filter(|&intent| intent == Intent::Cancel).and_then(|_| self.place.reload(&done.record.id))
        {
            done = self.project().cancel(&live, &self.caller)?;
        }
        if done.change == Change::Kept {
            return Ok(Some(done.record));
        }
        self.show(&done, answer);
        Ok(None)
    }

    fn obey_what_interrupted(&self, id: &str, answer: &mut Answer) -> Result<()> {
        match self.place.reload(id) {
            Some(live) => self.catch_up(&live, |_, _| {}, answer).map(drop),
            None => {
                log("the loop was ended meanwhile, so the agent may stop");
                Ok(())
            }
        }
    }

    /// `unbriefed` says that the loop was started where the agent did not hear of it.
    fn go_on(&self, done: &Done, unbriefed: bool, answer: &mut Answer) {
        self.show(done, answer);
        let (record, path) = (&done.record, self.place.state_path(&done.record));
        match done.change {
            Change::Ended | Change::Paused => {}
            Change::Continued(advice) => {
                answer.context.push(brief::round(record, advice, &path));
                answer.context.extend(unbriefed.then(|| brief::UNATTENDED.into()));
            }
            _ => answer.context.push(brief::afresh(record, &path)),
        }
    }

    /// Waits here, since a command that never ends would fire no further hook. `queued` is what this hook has
    /// read already: a command may have ended since the client listed it.
    fn wait(
        &self,
        mut ahead: Record,
        pending: Vec<String>,
        queued: Vec<String>,
        answer: &mut Answer,
    ) -> Result<()> {
        let began = Instant::now();
        let limit =
            self.project().settings.background_wait.min(ahead.state.time_left().unwrap_or(Duration::MAX));
        let is_ours = |text: &String| {
            text.starts_with("<task-notification>") && pending.iter().any(|id| text.contains(id))
        };
        let mut report = queued.into_iter().find(is_ours);
        while report.is_none() && began.elapsed() < limit {
            std::thread::sleep(POLL);
            let news = transcript::follow(self.transcript(), &mut ahead);
            let runs =
                self.place.reload(&ahead.id).is_some_and(|now| now.fault.is_none() && !now.record.paused);
            if !runs || self.order(&news).is_some() {
                return self.obey_what_interrupted(&ahead.id, answer);
            }
            report = news.queued.into_iter().find(is_ours);
        }
        let Some(live) = self.place.reload(&ahead.id) else { return Ok(()) };
        let note = |record: &mut Record, _| {
            record.watch.free_stops += 1;
            record.watch.waited.retain(|id| self.event.running().any(|running| running == *id));
            record.watch.waited.extend(
                pending.into_iter().filter(|id| report.as_ref().is_none_or(|text| text.contains(id))),
            );
        };
        if self.catch_up(&live, note, answer)?.is_some() {
            log("go on: a background command was waited for; no round is spent");
            answer.context.push(match report {
                Some(text) => format!(
                    "Ralph loop: a background command has ended. Use its result and keep working.\n{}",
                    words::line(&text, 600)
                ),
                None => {
                    "Ralph loop: a background command is still running, and will not be waited for again. \
                         If you need its result, wait for it in the foreground. Keep working."
                        .into()
                }
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::Chat;

    #[test]
    fn a_background_command_that_ends_as_the_hook_starts_is_not_missed() {
        let chat = Chat::new();
        chat.configure("background_wait: 1s");
        let path = chat.0.project.place.home.join("s.jsonl");
        chat.send("UserPromptSubmit", json!({ "prompt": "run ralph", "transcript_path": path }));
        let note = |id| {
            let content = format!("<task-notification>{id} is done");
            json!({ "type": "queue-operation", "operation": "enqueue", "content": content })
        };
        std::fs::write(&path, format!("{}\n{}\n", note("b1"), note("b2"))).unwrap();
        let tasks = json!([{ "id": "b2", "status": "running" }]);
        let answer = chat.send("Stop", json!({ "background_tasks": tasks, "transcript_path": path }));
        assert!(answer.context.concat().contains("b2 is done"), "{:?}", answer.context);
    }

    #[test]
    fn a_background_command_is_waited_for_once_and_endless_ones_cannot_stop_the_count() {
        let chat = Chat::new();
        chat.configure("background_wait: 0s\nstall_after: 0");
        chat.say("run ralph");
        let spends_a_round = |id: u32| {
            let answer = chat
                .send("Stop", json!({ "background_tasks": [{ "id": id.to_string(), "status": "running" }] }));
            assert!(!answer.context.is_empty());
            !answer.shown.is_empty()
        };
        assert_eq!([0, 0, 0].map(spends_a_round), [false, true, true]);
        assert_eq!([1, 2, 3, 4, 5, 6].map(spends_a_round), [false, false, false, false, false, true]);
    }
}
