//! Ends a round: observes the conditions, asks the rules, and stores the verdict.

use std::time::Duration;

use anyhow::Result;

use super::facts::facts;
use super::review::Reviewers;
use super::{Project, tree};
use crate::conditions::Scene;
use crate::language::Signals;
use crate::rules::{Ending, Objection, Progress, RoundFacts, Verdict};
use crate::store::holder::{Origin, RunState};
use crate::store::record::{FirstCheckStage, LoopChange, Record, Update};

const LEAST_OVERRUN: Duration = Duration::from_secs(5);

/// What the host knows of the round that the agent has just finished.
#[derive(Clone, Debug, Default)]
pub struct FinishedTurn {
    /// What its last message states.
    pub signals: Signals,
    /// It called no tool.
    pub idle: bool,
    /// The host will not go on for another round without a tool call.
    pub host_gives_up: bool,
    /// The host is in plan mode, so no command may run.
    pub planning: bool,
    /// Its last message.
    pub reply: String,
    pub reviewers: Option<Reviewers>,
}

impl Project {
    /// Judges the round. `None` if the loop has ended meanwhile, or if `interrupted` stopped the check.
    ///
    /// No lock is held while the conditions are observed, and `interrupted` is asked often. Cancelling or pausing the
    /// loop stops the check too. `late` takes in what the host learned meanwhile, before the verdict.
    pub fn round(
        &self,
        id: &str,
        turn: &FinishedTurn,
        interrupted: &mut dyn FnMut() -> bool,
        late: impl FnOnce(&mut Record),
    ) -> Result<Option<Update>> {
        let Some(live) = self.paths.reload(id) else { return Ok(None) };
        let (mut seen, signals, mut stopped) = (live.record.clone(), &turn.signals, false);
        let mut cancelled = || {
            stopped |= interrupted();
            stopped
                || self
                    .paths
                    .reload(id)
                    .is_none_or(|now| now.fault.is_some() || now.record.holder.is_paused())
        };
        let (changes, store) = (self.changes(&mut seen), self.paths.keep(id));
        let mut scene = Scene {
            changes: changes.as_ref(),

            sites: seen.order.sites.clone(),
            may_run: !turn.planning,
            ..Scene::new(&self.paths.root, &store, self.time_for_check(&seen.progress), &mut cancelled)
        };
        // The user should not have to wait for a check to see the agent's question.
        let skipped =
            signals.blocked.is_some() && !signals.promised || live.fault.is_some() || seen.holder.is_paused();
        let observations = if skipped || seen.order.conditions_in_force().is_none() {
            Some(Vec::new())
        } else {
            seen.order.conditions.observe(&mut scene)
        };
        let aftermath = scene.aftermath();
        let mut facts =
            observations.map(|observations| facts(&seen, turn, observations, changes.as_ref(), &store));
        if let Some(facts) = facts.as_mut().filter(|_| !skipped) {
            facts
                .caveats
                .extend(changes.iter().flat_map(|changes| self.unchecked_work(&seen, &changes.diff)));
            facts.objection = self.scrutinize(&mut seen, turn, facts, &mut scene);
        }
        let facts = facts.filter(|_| !(scene.cancelled)());
        if stopped {
            return Ok(None);
        }
        // A state file that something else wrote gets its baseline when we first meet it.
        if seen.holder.origin == Origin::File && seen.order.baseline.is_none() {
            self.take_baseline(&mut seen);
        }
        self.change(&live, |record| {
            if record.holder.is_paused() {
                record.holder.state = RunState::Paused;
                return Ok(LoopChange::Paused);
            }
            // What was found says nothing of a condition that was changed meanwhile.
            let before = &live.record.order;
            let same =
                record.order.conditions == before.conditions && record.order.promise() == before.promise();
            let (true, Some(facts)) = (same, facts) else {
                return Ok(LoopChange::Amended(!same));
            };
            record.progress.own_checks = seen.progress.own_checks;
            late(record);
            let Record { order, progress, holder, .. } = record;
            order.conditions = seen.order.conditions;
            order.baseline = seen.order.baseline;
            holder.turn.free_stops = 0;
            if !turn.planning {
                order.first_check.stage = FirstCheckStage::Over;
            }
            let (spent, earlier) = (seen.progress.spent, live.record.progress.spent);
            progress.spent.tokens = progress.spent.tokens.saturating_add(spent.tokens - earlier.tokens);
            progress.spent.dollars += spent.dollars - earlier.dollars;
            progress.review = seen.progress.review;
            progress.changed = changes.as_ref().map(tree::changed_files);
            let verdict = progress.judge(order.terms(), &facts, &self.settings.thresholds);
            progress.snapshot = changes.as_ref().map(|changes| changes.now.id());
            if let Some(round) = progress.rounds.last_mut() {
                round.snapshot.clone_from(&progress.snapshot);
            }
            if !skipped {
                (progress.observations, progress.caveats) = (facts.observations, facts.caveats);
                let (tree, written) = aftermath.unzip();
                progress.tree_after_check = tree;
                progress.rewritten.extend(written.into_iter().flatten());
                progress.rewritten.sort();
                progress.rewritten.dedup();
                progress.rewritten.truncate(tree::NAMED_FILES);
            }
            Ok(match verdict {
                Verdict::GoOn(advice) => LoopChange::Continued(advice),
                Verdict::End(ending, why) => {
                    record.finish(ending, why);
                    LoopChange::Ended
                }
            })
        })
    }

    /// What speaks against a loop that would end as done: the agent's own checks, and then the reviewer.
    fn scrutinize(
        &self,
        record: &mut Record,
        turn: &FinishedTurn,
        facts: &RoundFacts,
        scene: &mut Scene,
    ) -> Option<Objection> {
        let watched = record.order.wants_own_checks();
        if watched {
            self.observe_own_checks(record, scene.changes.map(|changes| changes.diff.fingerprint));
        }
        let verdict = record.progress.clone().judge(record.order.terms(), facts, &self.settings.thresholds);
        if !matches!(verdict, Verdict::End(Ending::Proven | Ending::Claimed, _)) {
            return None;
        } else if watched && !turn.planning && record.progress.own_checks.refuse() {
            return Some(Objection::Unseen);
        }
        record.progress.observations.clone_from(&facts.observations);
        self.review(record, turn, facts.tree, scene)
    }

    /// The check's own limit, or less if the time budget is nearly spent. The last check may overrun it a little.
    pub(super) fn time_for_check(&self, progress: &Progress) -> Duration {
        let overrun = (Duration::from_secs(progress.limits.seconds) / 10).max(LEAST_OVERRUN);
        let left = progress.time_left().map_or(Duration::MAX, |left| left.saturating_add(overrun));
        left.min(self.settings.check_timeout)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::testing::Scratch;
    use super::*;
    use crate::rules::{Advice, Ending};

    fn play(scratch: &Scratch, id: &str, promised: bool) -> Update {
        let turn =
            FinishedTurn { signals: Signals { promised, ..Signals::default() }, ..FinishedTurn::default() };
        scratch.project.round(id, &turn, &mut || false, |_| {}).unwrap().unwrap()
    }

    #[test]
    fn the_check_refuses_a_promise_and_then_proves_it() {
        let scratch = Scratch::new();
        let id = scratch.start("loop until `test -f done` passes").record.id;
        assert_eq!(play(&scratch, &id, true).change, LoopChange::Continued(Advice::Refused));
        scratch.write("done", "");
        let record = play(&scratch, &id, true).record;
        assert_eq!(
            (record.end.unwrap().ending, record.progress.changed),
            (Ending::Proven, Some((1, vec!["done".into()])))
        );
    }

    #[test]
    fn a_pass_that_was_never_guarded_is_a_claim() {
        let scratch = Scratch::new();
        let live = scratch.start("run ralph --verify true");
        scratch.project.note(&live, |record| record.order.baseline = None).unwrap();
        let end = play(&scratch, &live.record.id, true).record.end.unwrap();
        assert!(end.ending == Ending::Claimed && end.reason.ends_with("could not be watched"), "{end:?}");
    }

    #[test]
    fn what_a_check_writes_is_no_progress() {
        let scratch = Scratch::new();
        let id = scratch.start("run ralph --verify \"echo x >> notes; false\"").record.id;
        let last = (0..3).map(|_| play(&scratch, &id, false)).collect::<Vec<_>>().remove(2);
        assert_eq!(last.record.end.unwrap().ending, Ending::Stalled);
    }

    #[test]
    fn an_interrupted_check_spends_no_round() {
        let scratch = Scratch::new();
        let id = scratch.start("run ralph --verify \"sleep 600\"").record.id;
        assert!(
            scratch.project.round(&id, &FinishedTurn::default(), &mut || true, |_| {}).unwrap().is_none()
        );
        assert_eq!(scratch.project.paths.reload(&id).unwrap().record.progress.spent.rounds, 0);
    }
}
