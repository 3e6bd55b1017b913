//! Ends a round: observes the conditions, asks the rules, and stores the verdict.

use std::time::Duration;

use anyhow::Result;

use super::review::Reviewers;
use super::{Project, tree};
use crate::conditions::{Changes, Conditions, Scene};
use crate::guard;
use crate::language::{Frame, Signals};
use crate::rules::{
    Caveat, CheckStatus, Ending, Finish, Objection, Observation, Progress, RoundFacts, Verdict,
};
use crate::store::holder::{Origin, RunState};
use crate::store::record::{FirstCheckStage, LoopChange, Order, Record, Update};

const LEAST_OVERRUN: Duration = Duration::from_secs(5);
const LONGEST_QUESTION: usize = 2000;
/// So many bytes of the end of the agent's last message are kept.
const LONGEST_NOTE: usize = 600;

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
        let mut facts = observations.map(|observations| facts(&seen, turn, observations, changes.as_ref()));
        if let Some(facts) = facts.as_mut().filter(|_| !skipped) {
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

fn facts(
    record: &Record,
    turn: &FinishedTurn,
    observations: Vec<Observation>,
    changes: Option<&Changes>,
) -> RoundFacts {
    let (Record { order, progress, .. }, signals) = (record, &turn.signals);
    let now = changes.map(|changes| changes.diff.fingerprint);
    // Files that the check itself wrote are not the agent's progress.
    let tree = match now.is_some() && progress.tree_after_check == now {
        true => progress.rounds.last().map_or(Some(0), |round| round.tree),
        false => now,
    };
    let mut caveats = caveats(order, changes);
    let has_work = order.task.is_some() && order.terms().finish == Finish::Promise;
    let is_tried = order.conditions_in_force().is_some_and(Conditions::is_tried_first) && !turn.planning;
    // A pass that is in doubt proves nothing in any case, and the doubt is the better reason.
    let in_doubt =
        |seen: &Observation| seen.status == CheckStatus::Passed && seen.caveats.iter().any(Caveat::is_doubt);
    let is_undone = has_work && is_tried && tree == Some(0) && !observations.iter().any(in_doubt);
    let at_start = order.at_start().map(|round| round.check);
    if is_undone
        && at_start.is_none()
        && progress.rounds.iter().all(|round| round.check == CheckStatus::Passed)
    {
        caveats.push(Caveat::NoWork);
    }
    RoundFacts {
        observations,
        caveats,
        tree,
        untouched: is_undone && at_start == Some(CheckStatus::Passed),
        promised: signals.promised,
        note: note(&turn.reply, order.promise()),
        question: signals.blocked.as_ref().map(|why| crate::text::line(why, LONGEST_QUESTION)),
        proposed_limit: signals.rounds,
        idle: turn.idle,
        host_gives_up: turn.host_gives_up,
        objection: None,
    }
}

/// The end of a reply on one line, without the promise.
fn note(reply: &str, promise: &str) -> String {
    let reply = reply.replace(&format!("<promise>{promise}</promise>"), "");
    let cut = reply.ceil_char_boundary(reply.trim_end().len().saturating_sub(LONGEST_NOTE));
    format!("{}{}", if cut > 0 { "…" } else { "" }, crate::text::line(&reply[cut..], 2 * LONGEST_NOTE))
}

/// The caveats that belong to the loop as a whole.
fn caveats(order: &Order, changes: Option<&Changes>) -> Vec<Caveat> {
    let dirs = Vec::from_iter(order.conditions.all_runners().map(|runner| order.sites.here(&runner.dir)));
    let of_tree = match changes {
        _ if dirs.is_empty() && order.protected.is_empty() => None,
        None if order.baseline.is_some() => Some(Caveat::StartLost),
        Some(changes) if dirs.iter().all(|dir| changes.workspace.sees(dir)) => None,
        _ => Some(Caveat::Unwatched),
    };
    let (tests, globs): (Vec<_>, Vec<_>) =
        order.protected.iter().cloned().partition(|glob| glob == Frame::THE_TESTS);
    let touched = changes
        .filter(|_| !order.protected.is_empty())
        .map(|changes| guard::protected(changes, &globs, !tests.is_empty()));
    let edited = order.is_edited().then_some(Caveat::ConditionEdited);
    edited.into_iter().chain(of_tree).chain(touched.into_iter().flatten()).collect()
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
