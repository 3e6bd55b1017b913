//! The agent has stopped: a round is over, unless it only waits for a background command.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Activity, Handler, Reply, log};
use crate::display::{brief, words};
use crate::engine::FinishedTurn;
use crate::language::{Intent, Situation};
use crate::store::OpenLoop;
use crate::store::holder::{Presence, RunState};
use crate::store::record::{FirstCheckStage, LoopChange, Record, Update};

/// So many stops in a row may spend no round, or an agent that keeps starting commands would never run out.
const FREE_STOPS: u32 = 5;
const POLL: Duration = Duration::from_millis(100);

impl Handler<'_> {
    pub(super) fn stop(
        &self,
        said: &str,
        continued: bool,
        background: &[String],
        reply: &mut Reply,
    ) -> Result<()> {
        let loops = self.loops();
        let waiting = || {
            loops.iter().find(|live| self.caller.may_claim(&live.record) && !live.record.holder.is_paused())
        };
        let Some(live) = loops.iter().find(|live| self.caller.owns(&live.record)).or_else(waiting) else {
            log("this session has no loop, so the agent may stop");
            return Ok(());
        };
        if live.fault.is_none() && live.record.holder.state == RunState::Paused {
            log("the loop is paused, so the agent may stop");
            return Ok(());
        }
        let mut turn = FinishedTurn {
            planning: self.event.planning,
            reply: said.into(),
            reviewers: self.host.reviewers(),
            ..FinishedTurn::default()
        };
        let mut ended = Vec::new();
        let count = |record: &mut Record, activity: Activity| {
            ended = activity.finished;
            self.hear_checks(record, said);
            let state = &mut record.holder.turn;
            turn.idle = !std::mem::take(&mut state.used_tools);
            let cap = if turn.idle && continued { self.host.idle_continuations(&state.cursor) } else { None };
            let so_far = if cap.is_some() { state.continuations } else { 0 };
            turn.host_gives_up = cap.is_some_and(|cap| so_far >= cap);
            state.continuations = so_far + 1;
        };
        let Some(record) = self.catch_up(live, count, reply)? else { return Ok(()) };
        turn.signals = self.grammars().grammar.signals(said, record.order.promise());

        let pending = background.iter().any(|id| !record.holder.turn.waited.contains(id));
        let finished = turn.signals.promised || turn.signals.blocked.is_some() || turn.host_gives_up;
        if pending
            && !finished
            && record.holder.turn.free_stops < FREE_STOPS
            && record.progress.exhausted().is_none()
        {
            return self.wait(record, background, ended, reply);
        }

        let only_asks = turn.signals.blocked.is_some() && !turn.signals.promised;
        if record.order.first_check.stage != FirstCheckStage::Over && !turn.planning && !only_asks {
            self.settle_first_check(&record, turn.idle && self.peek(&record).is_some())?;
        }
        match self.project().work_elsewhere(&record) {
            Some(top) => self.project().follow_agent(&record, &top)?,
            None => self.follow_agent(&record)?,
        }
        let mut ahead = record.clone();
        let mut interrupted = || self.order(&self.follow(&mut ahead)).is_some();
        match self.project().round(&record.id, &turn, &mut interrupted, |record| self.count_late(record))? {
            Some(done) => self.go_on(
                &done,
                live.record.holder.session.is_none() && live.record.progress.spent.rounds == 0
                    || self.unbriefed.get(),
                reply,
            ),
            None => self.obey_what_interrupted(&record.id, reply)?,
        }
        Ok(())
    }

    /// No tool call has waited for the first check, so files that changed while it ran may be the agent's work.
    fn settle_first_check(&self, record: &Record, agent_was_idle: bool) -> Result<()> {
        self.await_first_check(record)?;
        let is_unsure = |live: &OpenLoop| {
            !agent_was_idle && live.fault.is_none() && !live.record.progress.rewritten.is_empty()
        };
        let Some(live) = self.paths.reload(&record.id).filter(is_unsure) else { return Ok(()) };
        let forget = |record: &mut Record| {
            record.order.first_check = Default::default();
            (record.progress.tree_after_check, record.progress.rewritten) = (None, Vec::new());
        };
        self.project().note(&live, forget).map(drop)
    }

    /// The client may write the last reply down only after the Stop has begun.
    fn count_late(&self, record: &mut Record) {
        let mut ahead = record.clone();
        // An order must stay unread for the hook that will obey it.
        if self.order(&self.follow(&mut ahead)).is_none() {
            *record = ahead;
        }
    }

    /// No round is spent.
    pub(super) fn turn_failed(&self) -> Result<()> {
        let Some(live) = self.own().filter(|live| live.fault.is_none()) else { return Ok(()) };
        self.project().note(&live, |record| record.holder.turn.unanswered = None).map(drop)
    }

    /// A cancel or pause that was typed during the turn. The client may not hand it to a hook until the loop is over.
    pub(super) fn order(&self, activity: &Activity) -> Option<Intent> {
        let readings =
            activity.typed.iter().map(|text| self.grammars().grammar.read(text, Situation::Active));
        let heeded = readings
            .filter(|reading| self.heeds(reading, Situation::Active))
            .map(|reading| reading.frame.intent);
        let orders = heeded.filter(|intent| matches!(intent, Intent::Cancel | Intent::Pause));
        orders
            .chain(activity.interrupted.then_some(Intent::Pause))
            .max_by_key(|&intent| intent == Intent::Cancel)
    }

    /// Claims the loop, and takes in what is new in the session. `None` if the loop no longer runs.
    pub(super) fn catch_up(
        &self,
        live: &OpenLoop,
        also: impl FnOnce(&mut Record, Activity),
        reply: &mut Reply,
    ) -> Result<Option<Record>> {
        let mut order = None;
        let update = |record: &mut Record| {
            anyhow::ensure!(
                self.caller.owns(record) || self.caller.may_claim(record),
                "another session has taken the loop"
            );
            let activity = self.follow(record);
            order = self.order(&activity);
            let holder = &mut record.holder;
            holder.session.clone_from(&self.caller.session);
            holder.process = self.caller.process;
            holder.presence = Presence::Present;
            if holder.is_paused() || order == Some(Intent::Pause) {
                holder.state = RunState::Paused;
            }
            holder.turn.unanswered = None;
            holder.turn.used_tools |= activity.used_tools;
            also(record, activity);
            Ok(if record.holder.is_paused() { LoopChange::Paused } else { LoopChange::Kept })
        };
        let Some(mut done) = self.project().change(live, update)? else { return Ok(None) };
        if order == Some(Intent::Cancel)
            && let Some(live) = self.paths.reload(&done.record.id)
        {
            done = self.project().cancel(&live, &self.caller)?;
        }
        if done.change == LoopChange::Kept {
            return Ok(Some(done.record));
        }
        self.show(&done, reply);
        Ok(None)
    }

    fn obey_what_interrupted(&self, id: &str, reply: &mut Reply) -> Result<()> {
        match self.paths.reload(id) {
            Some(live) => self.catch_up(&live, |_, _| {}, reply).map(drop),
            None => {
                log("the loop was ended meanwhile, so the agent may stop");
                Ok(())
            }
        }
    }

    /// `unbriefed` says that the loop was started where the agent did not hear of it.
    fn go_on(&self, done: &Update, unbriefed: bool, reply: &mut Reply) {
        self.show(done, reply);
        let (record, path) = (&done.record, self.paths.state_path(&done.record));
        match done.change {
            LoopChange::Ended | LoopChange::Paused => {}
            LoopChange::Continued(advice) => {
                reply.context.push(brief::round(record, advice, &path));
                reply.context.extend(unbriefed.then(|| brief::rules(record)));
            }
            _ => reply.context.push(brief::afresh(record, &path)),
        }
    }

    /// Waits here, since a command that never ends would fire no further hook. `ended` is what this hook has
    /// read already: a command may have ended since the host listed it.
    fn wait(
        &self,
        mut ahead: Record,
        background: &[String],
        ended: Vec<String>,
        reply: &mut Reply,
    ) -> Result<()> {
        let began = Instant::now();
        let limit =
            self.project().settings.background_wait.min(ahead.progress.time_left().unwrap_or(Duration::MAX));
        let pending =
            Vec::from_iter(background.iter().filter(|id| !ahead.holder.turn.waited.contains(id)).cloned());
        let is_ours = |text: &String| pending.iter().any(|id| text.contains(id));
        let mut report = ended.into_iter().find(is_ours);
        while report.is_none() && began.elapsed() < limit {
            std::thread::sleep(POLL);
            let activity = self.follow(&mut ahead);
            let runs = self
                .paths
                .reload(&ahead.id)
                .is_some_and(|now| now.fault.is_none() && !now.record.holder.is_paused());
            if !runs || self.order(&activity).is_some() {
                return self.obey_what_interrupted(&ahead.id, reply);
            }
            report = activity.finished.into_iter().find(is_ours);
        }
        let Some(live) = self.paths.reload(&ahead.id) else { return Ok(()) };
        let note = |record: &mut Record, _| {
            record.holder.turn.free_stops += 1;
            record.holder.turn.waited.retain(|id| background.contains(id));
            record.holder.turn.waited.extend(
                pending.into_iter().filter(|id| report.as_ref().is_none_or(|text| text.contains(id))),
            );
        };
        if self.catch_up(&live, note, reply)?.is_some() {
            log("go on: a background command was waited for; no round is spent");
            reply.context.push(match report {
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
    use super::super::testing::Chat;

    #[test]
    fn a_background_command_that_ends_as_the_hook_starts_is_not_missed() {
        let chat = Chat::new();
        chat.configure("background_wait: 1s");
        chat.say("run ralph");
        chat.finished.replace(vec!["b1 is done".into(), "b2 is done".into()]);
        let reply = chat.stop("", &["b2"]);
        assert!(reply.context.concat().contains("b2 is done"), "{:?}", reply.context);
    }

    #[test]
    fn a_background_command_is_waited_for_once_and_endless_ones_cannot_stop_the_count() {
        let chat = Chat::new();
        chat.configure("background_wait: 0s\nstall_after: 0");
        chat.say("run ralph");
        let spends_a_round = |id: u32| {
            let reply = chat.stop("", &[&id.to_string()]);
            assert!(!reply.context.is_empty());
            !reply.shown.is_empty()
        };
        assert_eq!([0, 0, 0].map(spends_a_round), [false, true, true]);
        assert_eq!([1, 2, 3, 4, 5, 6].map(spends_a_round), [false, false, false, false, false, true]);
    }
}
