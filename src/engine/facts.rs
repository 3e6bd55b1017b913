//! Gathers what the rules need to know of a round.

use std::path::Path;

use super::FinishedTurn;
use crate::conditions::Conditions;
use crate::guard;
use crate::language::Protection;
use crate::rules::{Caveat, CheckStatus, Finish, Observation, RoundFacts};
use crate::store::record::{Order, Record};
use crate::workspace::Changes;

const LONGEST_QUESTION: usize = 2000;
/// So many bytes of the end of the agent's last message are kept.
const LONGEST_NOTE: usize = 600;

pub(super) fn facts(
    record: &Record,
    turn: &FinishedTurn,
    observations: Vec<Observation>,
    changes: Option<&Changes>,
    store: &Path,
) -> RoundFacts {
    let (Record { order, progress, .. }, signals) = (record, &turn.signals);
    let now = changes.map(|changes| changes.diff.fingerprint);
    // Files that the check itself wrote are not the agent's progress.
    let tree = match now.is_some() && progress.tree_after_check == now {
        true => progress.rounds.last().map_or(Some(0), |round| round.tree),
        false => now,
    };
    let mut caveats = caveats(order, changes, store);
    let has_work = order.has_work() && order.terms().finish == Finish::Promise;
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
fn caveats(order: &Order, changes: Option<&Changes>, store: &Path) -> Vec<Caveat> {
    let dirs = Vec::from_iter(order.conditions.all_runners().map(|runner| order.sites.here(&runner.dir)));
    let of_tree = match changes {
        _ if dirs.is_empty() && order.protected.is_empty() => None,
        None if order.baseline.is_some() => Some(Caveat::StartLost),
        Some(changes) if dirs.iter().all(|dir| changes.workspace.sees(dir)) => None,
        _ => Some(Caveat::Unwatched),
    };
    let protection = Protection::of(&order.protected);
    let list = order.conditions.checklist().map(|list| order.sites.here(&list.path));
    let touched = changes.filter(|_| !order.protected.is_empty()).map(|changes| {
        [
            guard::protected(changes, &protection, list.as_deref()),
            guard::protected_and_ignored(changes, &protection.closed, store),
        ]
        .concat()
    });
    let edited = order.is_edited().then_some(Caveat::ConditionEdited);
    edited.into_iter().chain(of_tree).chain(touched.into_iter().flatten()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_the_end_of_the_reply_without_the_promise() {
        assert_eq!(note("It was\nstale. <promise>done</promise>", "done"), "It was stale.");
        let long = note(&format!("{} the end", "é".repeat(LONGEST_NOTE)), "done");
        assert!(long.starts_with('…') && long.ends_with("é the end"), "{long}");
    }
}
