//! The verdict on a round.

use super::observation::deciding;
use super::{
    CheckStatus, Ending, HISTORY, Objection, Progress, Round, RoundFacts, StallThresholds, standstill,
};

/// An epic's advice escalates at these counts of rounds without progress.
const SPLIT_FROM: u32 = 4;
const LAST_WARNING_FROM: u32 = 8;

/// What a loop's conditions mean for how it is judged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    pub finish: Finish,
    /// The limit on rounds starts again whenever fewer items are open.
    pub counts_down: bool,
}

/// What finishes a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Finish {
    /// The agent's promise, and the check if there is one.
    #[default]
    Promise,
    /// This state of a list, with no promise.
    Reached(&'static str),
    /// Only the last of its passes.
    LastPass,
}

/// What the agent is told when the loop goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Carry on.
    Continue,
    /// The promise was given beside a failing check.
    Refused,
    /// The check passes: finish, or promise.
    Finish,
    /// The check was weakened: put it back.
    Restore,
    /// The check could not run.
    Broken,
    /// Nothing has changed for a while.
    Nudge,
    /// The same tests keep failing.
    Rethink,
    /// No issue has been closed for a while: split it, or record what blocks it.
    Split,
    /// The epic is about to be given up.
    LastWarning,
    /// The check passed before any work, and none has been done.
    Untouched,
    /// The promise was given before the agent's own check was seen to pass.
    Unseen,
    /// The reviewer found gaps.
    Gaps,
}

/// Whether the loop goes on.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Another round.
    GoOn(Advice),
    /// The ending, and why.
    End(Ending, String),
}

impl Advice {
    /// The reason for another round, in a few words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Continue => "not done yet",
            Self::Refused => "promise refused: the check fails",
            Self::Finish => "the check passes; no promise yet",
            Self::Restore => "the check was weakened",
            Self::Broken => "the check could not run",
            Self::Nudge => "nothing has changed",
            Self::Rethink => "the same tests keep failing",
            Self::Split => "no issue closed for a while",
            Self::LastWarning => "last warning: no issue closed",
            Self::Untouched => "the check passed from the start, and nothing has changed",
            Self::Unseen => "promise refused: the agent's own check was not seen to pass",
            Self::Gaps => "promise refused: the reviewer found gaps",
        }
    }
}

impl Progress {
    /// Counts the round that just ended, and decides what follows.
    pub fn judge(&mut self, terms: Terms, facts: &RoundFacts, thresholds: &StallThresholds) -> Verdict {
        self.spent.rounds = self.spent.rounds.saturating_add(1);
        if self.rounds.len() >= HISTORY {
            self.rounds.remove(0);
        }
        let round = facts.round(self.spent.rounds, terms);
        self.rounds.push(round.clone());
        if std::mem::take(&mut self.agent_sets_limit)
            && let Some(proposed @ 1..) = facts.proposed_limit
            && (proposed < self.limits.iterations || self.limits.iterations == 0)
        {
            self.limits.iterations = proposed;
        }
        let mut progressed = false;
        if terms.counts_down
            && let Some(open) = round.failures
        {
            progressed = self.open.replace(open).is_some_and(|before| open < before);
        }

        let out = self.out_of_allowance(terms, progressed, thresholds);
        let ending = self
            .settled(terms, facts, &round, out.is_some() || facts.host_gives_up)
            .or_else(|| out.map(|why| (Ending::Limit, why)))
            .or_else(|| self.stalled(terms, facts, thresholds).map(|why| (Ending::Stalled, why)));
        let (verdict, decision) = match ending {
            Some((ending, why)) => {
                let decision = format!("{}: {why}", ending.name());
                let why = match &facts.question {
                    Some(question) if ending != Ending::Blocked => {
                        format!("{why}; the agent also asks: {question}")
                    }
                    _ => why,
                };
                (Verdict::End(ending, why), decision)
            }
            None => {
                self.iteration = if progressed { 1 } else { self.iteration.saturating_add(1) };
                let advice = self.advice(terms, facts, &round, thresholds);
                (Verdict::GoOn(advice), format!("go on: {}", advice.reason()))
            }
        };
        if let Some(round) = self.rounds.last_mut() {
            round.decision = decision;
        }
        verdict
    }

    /// The endings that the work itself decides. `last` says that there can be no further round.
    fn settled(
        &self,
        terms: Terms,
        facts: &RoundFacts,
        round: &Round,
        last: bool,
    ) -> Option<(Ending, String)> {
        let previous = self.rounds.iter().rev().nth(1);
        let again = |check| previous.is_some_and(|previous| previous.check == check);
        let unchanged =
            previous.is_some_and(|p| p.tree == round.tree && (round.tree.is_some() || facts.idle));
        // Green tests in the middle of a migration prove nothing, until the agent leaves them be.
        let done =
            round.promised || terms.finish != Finish::Promise || again(CheckStatus::Passed) && unchanged;
        // Beside a failing check, the agent was not told that it may explain.
        let warned =
            previous.is_some_and(|previous| previous.weakened && previous.check != CheckStatus::Failed);
        let claimed = |why: &str| Some((Ending::Claimed, why.to_owned()));
        let met = if let Finish::Reached(state) = terms.finish { state } else { "the check passed" };
        let obstacle = deciding(&facts.observations).and_then(|seen| seen.obstacle.clone());
        let stuck = if round.check == CheckStatus::Failed { obstacle.clone() } else { None };
        let blocked = facts.question.clone().or(stuck).map(|why| (Ending::Blocked, why));
        match (round.check, facts.objection) {
            // The end of the time budget may be what stopped it.
            (CheckStatus::Broken, _) if self.time_left().is_some_and(|left| left.is_zero()) => blocked,
            (CheckStatus::Broken, _) if terms.counts_down || again(CheckStatus::Broken) => {
                Some((Ending::Error, obstacle.unwrap_or_default()))
            }
            (CheckStatus::Broken | CheckStatus::Failed, _)
            | (_, Some(Objection::Unseen | Objection::Gaps)) => blocked,
            _ if !done || facts.untouched || terms.finish == Finish::LastPass => blocked,
            // A list is done only when it is seen to be.
            (CheckStatus::Unchecked, _) if !round.promised => blocked,
            _ if round.weakened && !warned && !last => blocked,
            _ if round.weakened => {
                let what = match round.check {
                    CheckStatus::Passed => "the check passes, but it was weakened",
                    _ => "the agent says so, but it changed what it was to leave alone",
                };
                let explained = warned && !facts.note.is_empty();
                claimed(&if explained {
                    format!("{what}; the agent says: {}", facts.note)
                } else {
                    what.into()
                })
            }
            (_, Some(Objection::LastGaps)) => claimed("the agent says so, but the reviewer still finds gaps"),
            _ if facts.is_proof() => Some((Ending::Proven, met.into())),
            // The agent of a list is never asked for a promise, so none would come.
            (CheckStatus::Passed, _) if terms.finish != Finish::Promise => {
                claimed(&format!("{met}, but {}", facts.doubt()))
            }
            _ if round.promised => claimed(&format!("the agent says so; {}", facts.doubt())),
            _ => blocked,
        }
    }

    fn out_of_allowance(
        &self,
        terms: Terms,
        progressed: bool,
        thresholds: &StallThresholds,
    ) -> Option<String> {
        let most = self.limits.iterations;
        if most > 0 && self.iteration >= most && !progressed {
            return Some(match terms.finish {
                _ if terms.counts_down => format!("no issue was closed within the limit of {most} rounds"),
                Finish::LastPass => format!("pass {most} of {most} is done"),
                _ if most == 1 => "the only round was used".into(),
                _ => format!("all {most} rounds were used"),
            });
        }
        if terms.counts_down && reached(self.spent.rounds, thresholds.epic_ceiling) {
            return Some(format!("the epic reached its ceiling of {} rounds", thresholds.epic_ceiling));
        }
        self.exhausted().map(str::to_owned)
    }

    fn stalled(&self, terms: Terms, facts: &RoundFacts, thresholds: &StallThresholds) -> Option<String> {
        let (still, same) = self.standstill(terms);
        if reached(still, thresholds.stall) {
            let green =
                if facts.untouched { "; the check passed before any work, so it proves nothing" } else { "" };
            Some(format!("nothing new in {still} rounds{green}"))
        } else if reached(same, thresholds.give_up) {
            Some(format!("the same tests failed for {same} rounds"))
        } else {
            facts.host_gives_up.then(|| "round after round passed with no tool call".into())
        }
    }

    /// An epic has its own measure of progress, and passes need none.
    fn standstill(&self, terms: Terms) -> (u32, u32) {
        if terms.counts_down || terms.finish == Finish::LastPass {
            return (0, 0);
        }
        (standstill::still(&self.rounds), standstill::same_failures(&self.rounds))
    }

    fn advice(
        &self,
        terms: Terms,
        facts: &RoundFacts,
        round: &Round,
        thresholds: &StallThresholds,
    ) -> Advice {
        let (still, same) = self.standstill(terms);
        match round.check {
            CheckStatus::Broken => Advice::Broken,
            _ if facts.objection == Some(Objection::Unseen) => Advice::Unseen,
            _ if facts.objection.is_some() => Advice::Gaps,
            CheckStatus::Passed | CheckStatus::Unchecked if round.weakened => Advice::Restore,
            CheckStatus::Passed if facts.untouched => Advice::Untouched,
            CheckStatus::Passed => Advice::Finish,
            _ if terms.counts_down && self.iteration >= LAST_WARNING_FROM => Advice::LastWarning,
            _ if terms.counts_down && self.iteration >= SPLIT_FROM => Advice::Split,
            _ if reached(still, thresholds.nudge) => Advice::Nudge,
            _ if reached(same, thresholds.rethink) => Advice::Rethink,
            CheckStatus::Failed if round.promised => Advice::Refused,
            _ => Advice::Continue,
        }
    }
}

fn reached(count: u32, limit: u32) -> bool {
    limit > 0 && count >= limit
}

#[cfg(test)]
mod tests;
