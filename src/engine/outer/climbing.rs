//! Hill climbing: a round is kept if its number is better and every check still passes, and is otherwise taken back.

use anyhow::{Context, Result, ensure};

use super::lease::Lease;
use super::prompt;
use crate::conditions::{Bound, ClimbCondition, Condition, Scene};
use crate::display::words;
use crate::engine::{Project, tree};
use crate::language::{Comparison, Grammar, Part};
use crate::rules::{CheckStatus, Ending, Round};
use crate::store::record::Record;

/// How many of the rounds that were taken back the agent is reminded of, and of how many files in each.
const REMEMBERED: usize = 10;
const NAMED: usize = 5;
/// So many words may stand for the number, as "the time is" does in "the time is under 50ms".
const SUBJECT: usize = 3;

/// Adds a climb to a loop that has not begun. Returns what the user should know.
pub(super) fn add(record: &mut Record, mut climb: ClimbCondition, grammar: &Grammar) -> Result<Vec<String>> {
    ensure!(
        record.order.baseline.is_some(),
        "no round could be taken back, since the files cannot be recorded"
    );
    let (stated, conditions) = (target_in(grammar, &record.order.promise), &mut record.order.conditions);
    // As a check, a bound on this very number would have every round short of it taken back.
    conditions.0.retain(|condition| {
        let bound = match condition {
            Condition::Number(number) if number.runner.line == climb.runner.line => {
                Some(number.bound.clone())
            }
            Condition::Words(_) => stated.clone(),
            _ => None,
        };
        let Some(bound) = bound.and_then(|bound| in_direction(bound, climb.lower_is_better)) else {
            return true;
        };
        climb.target.get_or_insert(bound);
        false
    });
    let unguarded = conditions.label().is_none().then_some(
        "No check guards the work, so a round that breaks it is kept if its number is better. Add one with --verify.",
    );
    conditions.0.push(Condition::Climb(climb));
    let exposed = record.order.worktree.is_none().then_some(
        "A round that is no better is taken back, and your own edits made meanwhile would go back with it. \
         --worktree avoids that.",
    );
    Ok(exposed.into_iter().chain(unguarded).map(String::from).collect())
}

/// The bound as a climb's target, unless it lies the other way. To reach a number is to be there or past it.
fn in_direction(bound: Bound, lower_is_better: bool) -> Option<Bound> {
    let comparison = match (bound.comparison, lower_is_better) {
        (Comparison::Exactly, true) => Comparison::AtMost,
        (Comparison::Exactly, false) => Comparison::AtLeast,
        (own @ (Comparison::Below | Comparison::AtMost), true)
        | (own @ (Comparison::Above | Comparison::AtLeast), false) => own,
        _ => return None,
    };
    Some(Bound { comparison, ..bound })
}

/// The bound in a condition that is nothing else, such as "it is under 50ms".
fn target_in(grammar: &Grammar, promise: &str) -> Option<Bound> {
    let words: Vec<_> = promise.split_whitespace().collect();
    (0..words.len().min(SUBJECT + 1)).find_map(|skipped| {
        match &grammar.condition(&format!("`./measure` {}", words[skipped..].join(" ")), "")[..] {
            [(_, Part::Number(target))] if grammar.condition(promise, "").len() <= 1 => Some(Bound {
                comparison: target.comparison,
                value: target.bound,
                unit: target.unit.clone().unwrap_or_default(),
            }),
            _ => None,
        }
    })
}

fn edit(lease: &mut Lease, change: impl FnOnce(&mut ClimbCondition)) -> Result<()> {
    lease.edit(|record| record.order.conditions.climb_mut().map_or((), change))
}

/// Measures the start, if that is yet to do or the files have changed while the loop rested. Returns what the user is told.
pub(super) fn calibrate(
    project: &Project,
    lease: &mut Lease,
    stopped: &dyn Fn() -> bool,
) -> Result<Option<String>> {
    let record = lease.record.clone();
    if record.progress.spent.rounds == 0 && record.order.conditions.climb().is_some() {
        // A resumed loop counts its rounds anew.
        edit(lease, |climb| climb.state.best_round = 0)?;
    }
    let Some(mut climb) = record.order.conditions.climb().cloned() else { return Ok(None) };
    // What the user has done while the loop rested must not go back with the next round.
    if record.resumes.is_some() || climb.state.start.is_some() {
        let checkpoints = project.checkpoints(&record)?;
        let now = checkpoints.workspace.snapshot()?;
        if !checkpoints.best_of_climb().is_ok_and(|best| best == now) {
            let state = &mut climb.state;
            (state.start, state.best_round, state.best_snapshot) = (None, 0, Some(now.id()));
        }
    }
    if climb.state.start.is_some() {
        return Ok(None);
    }
    let mut cancelled = || {
        let is_lost = lease.follow().is_err() || !lease.is_ours() || lease.record.holder.is_paused();
        stopped() || is_lost || lease.record.progress.exhausted().is_some()
    };
    let store = project.paths.keep(&record.id);
    let measured = climb.calibrate(&mut Scene {
        sites: record.order.sites.clone(),
        may_run: true,
        ..Scene::new(&project.paths.root, &store, project.settings.check_timeout, &mut cancelled)
    });
    match measured {
        Err(None) => return Ok(None),
        Err(Some(why)) => {
            let why = format!("the start cannot be measured: {}", words::line(&why, 400));
            return lease.end(Ending::Error, &why).map(|()| None);
        }
        Ok(()) => {}
    }
    let (start, noise) = (climb.show(climb.state.best), climb.show(climb.state.noise));
    let mut told = match climb.state.noise > 0.0 {
        true => format!(
            "The start measures {start}. Its readings lie {noise} apart, so a gain must be more than that."
        ),
        false => format!("The start measures {start}, with no noise."),
    };
    if record.progress.finding().is_some_and(|seen| seen.is_unmet()) {
        told += " A check fails already, and no round is kept in which it does.";
    }
    climb.state.best_seen = record.progress.observations;
    climb.state.best_seen.resize(record.order.conditions.0.len() - 1, Default::default());
    climb.state.best_seen.push(climb.observation(climb.state.best));
    edit(lease, |own| *own = climb).map(|()| Some(told))
}

/// The agent is about to work. After a kill, the next run so knows to take that work back.
pub(super) fn unsettle(lease: &mut Lease) -> Result<()> {
    match lease.record.order.conditions.climb() {
        Some(climb) if !climb.state.unsettled => edit(lease, |climb| climb.state.unsettled = true),
        _ => Ok(()),
    }
}

/// Why the round may not be kept, if it may not.
fn objection(record: &Record, climb: &ClimbCondition, round: &Round) -> Option<String> {
    let (progress, best) = (&record.progress, climb.show(climb.state.best));
    let own = progress.observations.get(record.order.conditions.0.len() - 1);
    let value = own.and_then(|seen| seen.number).map(|number| number.value);
    Some(match value {
        _ if round.check == CheckStatus::Unchecked => "it was not measured".into(),
        None => own.map_or("a check fails".into(), |seen| {
            words::line(seen.detail.lines().next().unwrap_or(""), 200)
        }),
        Some(value) if round.weakened => {
            let how = progress.weakenings().next().map(|how| words::line(&how.to_string(), 200));
            format!("{} came with a weakened check ({})", climb.show(value), how.unwrap_or_default())
        }
        Some(_) if round.snapshot.is_none() => "its files could not be recorded".into(),
        // On the very same files, a better reading is only noise.
        Some(value)
            if round.check == CheckStatus::Passed
                || climb.is_gain(value) && !is_best(record, climb, round) =>
        {
            return None;
        }
        Some(value) if climb.gain(value) > 0.0 => {
            format!("{} is within the noise around {best}", climb.show(value))
        }
        Some(value) => format!("{} is no better than {best}", climb.show(value)),
    })
}

fn is_best(record: &Record, climb: &ClimbCondition, round: &Round) -> bool {
    let kept = record.progress.rounds.iter().find(|kept| kept.number == climb.state.best_round);
    round.snapshot == climb.state.best_snapshot || round.tree == kept.map_or(Some(0), |kept| kept.tree)
}

/// Keeps or takes back the round that was just judged, and ends the loop at a plateau.
pub(super) fn settle(project: &Project, lease: &mut Lease) -> Result<()> {
    let record = lease.record.clone();
    let (Some(climb), Some(round)) = (record.order.conditions.climb(), record.progress.rounds.last()) else {
        return Ok(());
    };
    let (mut climb, mut round, mut files) = (climb.clone(), round.clone(), None);
    match (objection(&record, &climb, &round), round.measure) {
        (None, Some(measure)) => {
            round.decision =
                format!("kept: {} (was {})", climb.show(measure.value), climb.show(climb.state.best));
            let state = &mut climb.state;
            (state.best, state.best_round, state.best_snapshot) =
                (measure.value, round.number, round.snapshot.clone());
            (state.best_seen, state.last_finding) = (record.progress.observations.clone(), String::new());
        }
        (why, _) => {
            let back = take_back(project, &record)?;
            (round.taken_back, round.decision) = (true, format!("taken back: {}", why.unwrap_or_default()));
            let names = Some(words::line(&back.undone[..back.undone.len().min(NAMED)].join(", "), 200));
            let tried = &mut climb.state.tried;
            tried.push(format!(
                "Round {} changed {}, and was {}. Its note: {}",
                round.number,
                names.filter(|names| !names.is_empty()).unwrap_or("nothing".into()),
                round.decision,
                prompt::as_note(&round.note, 200)
            ));
            tried.drain(..tried.len().saturating_sub(REMEMBERED));
            let finding = record.progress.finding().map(|seen| seen.detail.trim_end().into());
            climb.state.last_finding = finding.unwrap_or_default();
            files = Some(back);
        }
    }
    if round.measure.is_some() && record.progress.observations.len() == record.order.conditions.0.len() {
        // Falling short of the target is no failure.
        round.check = CheckStatus::Passed;
    }
    climb.state.unsettled = false;
    let plateau = climb.plateau as usize;
    lease.amend(|record| {
        record.order.conditions.climb_mut().into_iter().for_each(|own| *own = climb.clone());
        record.progress.rounds.pop();
        record.progress.rounds.push(round);
        files.into_iter().for_each(|back| back.note_in(record));
    })?;
    let misses = lease.record.progress.rounds.iter().rev().take_while(|round| round.taken_back).count();
    if plateau > 0 && misses >= plateau {
        lease.end(Ending::Stalled, &format!("no gain in {}", words::count(misses, "round")))?;
    }
    Ok(())
}

/// Takes back the work of a round that was never judged. Returns what the user is told.
pub(super) fn retreat(project: &Project, lease: &mut Lease) -> Result<Option<String>> {
    let is_taken_over = lease.record.end.is_none() && !lease.is_ours();
    if is_taken_over || !lease.record.order.conditions.climb().is_some_and(|climb| climb.state.unsettled) {
        return Ok(None);
    }
    let back = take_back(project, &lease.record)?;
    let told = "An unfinished round was taken back. `ralphloop restore --undo` gives its files.";
    let told = (!back.undone.is_empty()).then(|| told.into());
    lease.amend(|record| {
        record.order.conditions.climb_mut().into_iter().for_each(|climb| climb.state.unsettled = false);
        back.note_in(record);
    })?;
    Ok(told)
}

/// The files, once they are the best round's again.
struct TakenBack {
    undone: Vec<String>,
    snapshot: String,
    since_start: Vec<String>,
}

impl TakenBack {
    fn note_in(mut self, record: &mut Record) {
        let count = self.since_start.len();
        self.since_start.truncate(tree::NAMED_FILES);
        record.progress.changed = Some((count, self.since_start));
        record.progress.snapshot = Some(self.snapshot);
        if let Some(climb) = record.order.conditions.climb() {
            (record.progress.observations, record.progress.caveats) =
                (climb.state.best_seen.clone(), Vec::new());
        }
        // An ending that rests on a round which is gone says nothing of the files that are left.
        if let Some(end) =
            record.end.as_mut().filter(|end| matches!(end.ending, Ending::Proven | Ending::Claimed))
        {
            (end.ending, end.reason) =
                (Ending::Stalled, "the round that reached the target had to be taken back".into());
        }
    }
}

fn take_back(project: &Project, record: &Record) -> Result<TakenBack> {
    let back = || -> Result<TakenBack> {
        let checkpoints = project.checkpoints(record)?;
        let best = checkpoints.best_of_climb()?;
        let undone = checkpoints.put_back(Some(&best), true)?.changed;
        let since_start = checkpoints.workspace.diff(&checkpoints.start, &best)?.changed;
        Ok(TakenBack { undone, snapshot: best.id(), since_start })
    };
    back().context("the round cannot be taken back")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_read_only_from_a_condition_that_is_nothing_else() {
        let target = |promise| target_in(&Grammar::builtin(), promise).map(|bound| bound.words());
        assert_eq!(target("it is under 50ms").as_deref(), Some("under 50 ms"));
        assert_eq!(target("the score is at least 0.9").as_deref(), Some("at least 0.9"));
        let reached = target_in(&Grammar::builtin(), "it reaches 90").unwrap();
        assert_eq!(in_direction(reached, false).unwrap().words(), "at least 90");
        assert_eq!(in_direction(target_in(&Grammar::builtin(), "it is over 9").unwrap(), true), None);
        for promise in ["COMPLETE", "it is fast", "it is under 50 and the docs are good"] {
            assert_eq!(target(promise), None, "{promise}");
        }
    }
}
