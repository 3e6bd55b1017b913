//! Ends a round: gathers the evidence, asks the rules, and stores the verdict.

use anyhow::Result;

use super::examine::{Scope, fault};
use super::{Change, Done, Project, changed_files};
use crate::language::Signals;
use crate::rules::{Ending, Evidence, Goal, Outcome, Round, Verdict};
use crate::store::record::{Finding, Origin, Record};
use crate::workspace::Baseline;

/// What the host knows of the round that the agent has just finished.
#[derive(Clone, Debug, Default)]
pub struct Turn {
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
    /// `interrupted` is asked often while a check runs. Cancelling or pausing the loop stops the check too.
    pub fn round(
        &self,
        id: &str,
        turn: &Turn,
        interrupted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Done>> {
        self.round_with(id, turn, interrupted, |_| {})
    }

    /// As [`Self::round`]. `late` takes in what the host learned while the check ran, before the verdict.
    pub fn round_with(
        &self,
        id: &str,
        turn: &Turn,
        interrupted: &mut dyn FnMut() -> bool,
        late: impl FnOnce(&mut Record),
    ) -> Result<Option<Done>> {
        let Some(mut live) = self.place.reload(id) else { return Ok(None) };
        let (before, mut stopped) = (live.record.check.clone(), false);
        let mut cancelled = || {
            stopped |= interrupted();
            stopped || self.place.reload(id).is_none_or(|now| now.fault.is_some() || now.record.paused)
        };
        let tree = self.look(&live.record);
        let signals = &turn.signals;
        let mut scope = Scope {
            tree: tree.as_ref(),
            promised: signals.promised,
            may_run: !turn.planning,
            cancelled: &mut cancelled,
        };
        // The user should not have to wait for a check to see the agent's question.
        let skipped =
            signals.blocked.is_some() && !signals.promised || live.fault.is_some() || live.record.paused;
        let finding =
            if skipped { Some(Finding::default()) } else { self.examine(&mut live.record, &mut scope) };
        if stopped {
            return Ok(None);
        }
        self.change(&live, |record| {
            if record.paused {
                record.watch.pause_shown = true;
                return Ok(Change::Paused);
            }
            // What was found says nothing of a condition that was changed meanwhile.
            let same = record.check == before && record.promise() == live.record.promise();
            let Some(mut finding) = finding.filter(|_| same) else {
                return Ok(Change::Amended { condition: !same });
            };
            late(record);
            record.check.clone_from(&live.record.check);
            record.watch.free_stops = 0;
            record.changed = tree.as_ref().map(changed_files);
            let now = tree.as_ref().map(|tree| tree.fingerprint);
            // Only a finding that was taken over from the last round has its tree already.
            let reused = finding.round.tree.is_some();
            // Files that the check itself wrote are not the agent's progress.
            let untouched = record.finding.as_ref().filter(|last| now.is_some() && last.tree_after == now);
            finding.round.tree = untouched.map_or(now, |last| last.round.tree);
            let evidence = evidence(record, &finding, turn, tree.is_some());
            let runners = &record.check.runners;
            let watched = runners.is_empty()
                || record
                    .baseline
                    .as_ref()
                    .is_some_and(|baseline| baseline.covers(&self.place.root, runners));
            if !skipped {
                record.finding = Some(finding);
            }
            if record.origin == Origin::File && record.baseline.is_none() {
                record.baseline = Some(Baseline::lazy(&self.place.root));
            }
            Ok(match record.state.judge(&evidence, &self.settings.patience) {
                Verdict::GoOn(advice) => Change::Continued(advice),
                Verdict::End(ending, mut why) => {
                    if ending == Ending::Proven && !watched {
                        why += ", though changes to the tests could not be watched";
                    } else if ending == Ending::Proven && reused && !turn.idle {
                        // The agent's tools may have changed what lies outside the project.
                        why += " (in an earlier round, on the same files)";
                    }
                    // The rules give a question its own ending only where no other comes first.
                    if let Some(question) = evidence.blocked.filter(|_| ending != Ending::Blocked) {
                        why += &format!("; the agent also asks: {question}");
                    }
                    record.finish(ending, why);
                    Change::Ended
                }
            })
        })
    }
}

fn evidence(record: &Record, finding: &Finding, turn: &Turn, has_tree: bool) -> Evidence {
    let runs = !record.check.runners.is_empty();
    let doubts = [
        (record.is_edited(), "the condition was changed in the state file"),
        (turn.planning && runs, "no check runs in plan mode"),
        (
            runs && record.baseline.is_some() && !has_tree,
            "the project can no longer be compared with its start",
        ),
        (
            finding.empty && !finding.detail.is_empty(),
            "`make` took the check to be up to date, and ran nothing",
        ),
        (finding.empty, "the check passed without running a test"),
    ];
    let doubt = doubts.into_iter().find_map(|(applies, why)| applies.then(|| why.to_owned()));
    let mut round = Round { promised: turn.signals.promised, ..finding.round.clone() };
    // An epic's progress is counted in issues alone.
    if record.state.goal == Goal::Epic && !finding.items && round.check == Outcome::Failed {
        round.failures = Some(0);
    }
    let stuck = finding.stuck.then(|| "every open issue is blocked or deferred".to_owned());
    Evidence {
        round,
        blocked: turn.signals.blocked.as_ref().map(|why| why.chars().take(2000).collect()).or(stuck),
        fault: fault(finding).into(),
        doubt: doubt.or_else(|| record.check.doubt.clone()),
        proposed_limit: turn.signals.rounds,
        idle: turn.idle,
        host_gives_up: turn.host_gives_up,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::testing::Scratch;
    use super::*;
    use crate::rules::Advice;

    fn play(scratch: &Scratch, id: &str, promised: bool) -> Done {
        let turn = Turn { signals: Signals { promised, ..Signals::default() }, ..Turn::default() };
        scratch.project.round(id, &turn, &mut || false).unwrap().unwrap()
    }

    #[test]
    fn the_check_refuses_a_promise_and_then_proves_it() {
        let scratch = Scratch::new();
        let id = scratch.start("loop until `test -f done` passes").record.id;
        assert_eq!(play(&scratch, &id, true).change, Change::Continued(Advice::Refused));
        scratch.write("done", "");
        let record = play(&scratch, &id, true).record;
        assert_eq!(
            (record.end.unwrap().ending, record.changed),
            (Ending::Proven, Some((1, vec!["done".into()])))
        );
    }

    #[test]
    fn a_pass_that_was_never_guarded_says_so() {
        let scratch = Scratch::new();
        let live = scratch.start("run ralph --verify true");
        let unwatch = |record: &mut Record| {
            record.baseline = None;
            Ok(Change::Kept)
        };
        scratch.project.change(&live, unwatch).unwrap();
        let end = play(&scratch, &live.record.id, true).record.end.unwrap();
        assert!(end.ending == Ending::Proven && end.reason.ends_with("could not be watched"), "{end:?}");
    }

    #[test]
    fn a_question_beside_a_promise_is_not_lost() {
        let scratch = Scratch::new();
        let id = scratch.start("run ralph --verify true").record.id;
        let signals = Signals { promised: true, blocked: Some("Which key?".into()), ..Signals::default() };
        let done = scratch.project.round(&id, &Turn { signals, ..Turn::default() }, &mut || false);
        let end = done.unwrap().unwrap().record.end.unwrap();
        assert_eq!(
            (end.ending, &*end.reason),
            (Ending::Proven, "the check passed; the agent also asks: Which key?")
        );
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
        assert!(scratch.project.round(&id, &Turn::default(), &mut || true).unwrap().is_none());
        assert_eq!(scratch.project.place.reload(&id).unwrap().record.state.spent.rounds, 0);
    }
}
