//! Ends a round: observes the conditions, asks the rules, and stores the verdict.

use std::time::Duration;

use anyhow::Result;

use super::{Project, tree};
use crate::conditions::{Changes, Scene};
use crate::language::Signals;
use crate::rules::{Caveat, Finish, Progress, RoundFacts, Verdict};
use crate::store::holder::{Origin, RunState};
use crate::store::record::{LoopChange, Order, Record, Update};

const LEAST_OVERRUN: Duration = Duration::from_secs(5);
const LONGEST_QUESTION: usize = 2000;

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
            may_end: signals.promised || seen.order.terms().finish != Finish::Promise,
            idle: turn.idle,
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
        let (now, after) = (changes.as_ref().map(|changes| changes.diff.fingerprint), scene.tree_after);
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
            let (true, Some(observations)) = (same, observations) else {
                return Ok(LoopChange::Amended(!same));
            };
            late(record);
            let Record { order, progress, holder, .. } = record;
            order.conditions = seen.order.conditions;
            order.baseline = seen.order.baseline;
            holder.turn.free_stops = 0;
            // Files that the check itself wrote are not the agent's progress.
            let untouched = now.is_some() && progress.tree_after_check == now;
            let facts = RoundFacts {
                observations,
                caveats: caveats(order, changes.as_ref()),
                tree: if untouched { progress.rounds.last().and_then(|round| round.tree) } else { now },
                promised: signals.promised,
                question: signals.blocked.as_ref().map(|why| crate::text::line(why, LONGEST_QUESTION)),
                proposed_limit: signals.rounds,
                idle: turn.idle,
                host_gives_up: turn.host_gives_up,
            };
            progress.changed = changes.as_ref().map(tree::changed_files);
            let verdict = progress.judge(order.terms(), &facts, &self.settings.thresholds);
            if !skipped {
                progress.observations = facts.observations;
                progress.tree_after_check = after.or(now);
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

    /// The check's own limit, or less if the time budget is nearly spent. The last check may overrun it a little.
    fn time_for_check(&self, progress: &Progress) -> Duration {
        let overrun = (Duration::from_secs(progress.limits.seconds) / 10).max(LEAST_OVERRUN);
        let left = progress.time_left().map_or(Duration::MAX, |left| left.saturating_add(overrun));
        left.min(self.settings.check_timeout)
    }
}

/// The caveats that belong to the loop as a whole.
fn caveats(order: &Order, changes: Option<&Changes>) -> Vec<Caveat> {
    let runners = order.conditions.runners();
    let of_tree = match changes {
        _ if runners.is_empty() => None,
        None if order.baseline.is_some() => Some(Caveat::StartLost),
        Some(changes) if runners.iter().all(|runner| changes.workspace.sees(&runner.dir)) => None,
        _ => Some(Caveat::Unwatched),
    };
    order.is_edited().then_some(Caveat::ConditionEdited).into_iter().chain(of_tree).collect()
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
    fn a_pass_that_was_never_guarded_says_so() {
        let scratch = Scratch::new();
        let live = scratch.start("run ralph --verify true");
        scratch.project.note(&live, |record| record.order.baseline = None).unwrap();
        let end = play(&scratch, &live.record.id, true).record.end.unwrap();
        assert!(end.ending == Ending::Proven && end.reason.ends_with("could not be watched"), "{end:?}");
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
