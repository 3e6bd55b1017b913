//! The verdict on a round.

use super::{Ending, Goal, HISTORY, Loop, Outcome, Patience, Round, progress};

/// An epic's advice escalates at these counts of rounds without progress.
const SPLIT_FROM: u32 = 4;
const LAST_WARNING_FROM: u32 = 8;

/// What was found when the agent stopped.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The round, less its number and decision.
    pub round: Round,
    /// What the agent needs the user for, or why nothing in an epic can be worked on.
    pub blocked: Option<String>,
    /// Why the check is broken.
    pub fault: String,
    /// Why a passing check would not prove the condition.
    pub doubt: Option<String>,
    /// The limit that the agent set itself.
    pub proposed_limit: Option<u32>,
    /// The agent called no tool this round.
    pub idle: bool,
    /// The host will not go on for another round without a tool call.
    pub host_gives_up: bool,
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
        }
    }
}

impl Loop {
    /// Counts the round that just ended, and decides what follows.
    pub fn judge(&mut self, evidence: &Evidence, patience: &Patience) -> Verdict {
        self.spent.rounds = self.spent.rounds.saturating_add(1);
        if self.rounds.len() >= HISTORY {
            self.rounds.remove(0);
        }
        self.rounds.push(Round { number: self.spent.rounds, ..evidence.round.clone() });
        if std::mem::take(&mut self.agent_sets_limit)
            && let Some(proposed @ 1..) = evidence.proposed_limit
            && (proposed < self.limits.iterations || self.limits.iterations == 0)
        {
            self.limits.iterations = proposed;
        }
        let mut progressed = false;
        if let (Goal::Epic, Some(open)) = (self.goal, evidence.round.failures) {
            progressed = self.open.replace(open).is_some_and(|before| open < before);
        }

        let out = self.out_of_allowance(progressed, patience);
        let ending = self
            .settled(evidence, out.is_some() || evidence.host_gives_up)
            .or_else(|| out.map(|why| (Ending::Limit, why)));
        let verdict =
            match ending.or_else(|| self.stalled(evidence, patience).map(|why| (Ending::Stalled, why))) {
                Some((ending, why)) => Verdict::End(ending, why),
                None => {
                    self.iteration = if progressed { 1 } else { self.iteration.saturating_add(1) };
                    Verdict::GoOn(self.advice(&evidence.round, patience))
                }
            };
        if let Some(round) = self.rounds.last_mut() {
            round.decision = match &verdict {
                Verdict::GoOn(advice) => format!("go on: {}", advice.reason()),
                Verdict::End(ending, why) => format!("{}: {why}", ending.name()),
            };
        }
        verdict
    }

    /// The endings that the work itself decides. `last` says that there can be no further round.
    fn settled(&self, evidence: &Evidence, last: bool) -> Option<(Ending, String)> {
        let round = &evidence.round;
        let previous = self.rounds.iter().rev().nth(1);
        let again = |check| previous.is_some_and(|previous| previous.check == check);
        let unchanged =
            previous.is_some_and(|p| p.tree == round.tree && (round.tree.is_some() || evidence.idle));
        // Green tests in the middle of a migration prove nothing, until the agent leaves them be.
        let done = self.goal != Goal::Promise || again(Outcome::Passed) && unchanged;
        let warned = previous.is_some_and(|previous| previous.weakened);
        let claimed = |why: &str| Some((Ending::Claimed, why.to_owned()));
        let met = match self.goal {
            Goal::Checklist => "every item is ticked",
            Goal::Epic => "every issue is closed",
            Goal::Promise | Goal::Passes => "the check passed",
        };
        let blocked = evidence.blocked.clone().map(|why| (Ending::Blocked, why));
        match (round.check, &evidence.doubt) {
            // The end of the time budget may be what stopped it.
            (Outcome::Broken, _) if self.time_left().is_some_and(|left| left.is_zero()) => blocked,
            (Outcome::Broken, _) if self.goal == Goal::Epic || again(Outcome::Broken) => {
                Some((Ending::Error, evidence.fault.clone()))
            }
            (Outcome::Passed, _) if round.weakened => {
                if (round.promised || done) && (warned || last) {
                    claimed("the check passes, but it was weakened")
                } else {
                    blocked
                }
            }
            (Outcome::Passed, None) if round.promised || done => Some((Ending::Proven, met.into())),
            // The agent of a list is never asked for a promise, so none would come.
            (Outcome::Passed, Some(doubt)) if self.goal != Goal::Promise => {
                claimed(&format!("{met}, but {doubt}"))
            }
            (Outcome::Passed | Outcome::Unchecked, doubt) if round.promised && self.goal != Goal::Passes => {
                claimed(&format!(
                    "the agent says so; {}",
                    doubt.as_deref().unwrap_or("nothing could check it")
                ))
            }
            _ => blocked,
        }
    }

    fn out_of_allowance(&self, progressed: bool, patience: &Patience) -> Option<String> {
        let most = self.limits.iterations;
        if most > 0 && self.iteration >= most && !progressed {
            return Some(match self.goal {
                Goal::Epic => format!("no issue was closed within the limit of {most} rounds"),
                Goal::Passes => format!("pass {most} of {most} is done"),
                Goal::Promise | Goal::Checklist if most == 1 => "the only round was used".into(),
                Goal::Promise | Goal::Checklist => format!("all {most} rounds were used"),
            });
        }
        if self.goal == Goal::Epic && reached(self.spent.rounds, patience.epic_ceiling) {
            return Some(format!("the epic reached its ceiling of {} rounds", patience.epic_ceiling));
        }
        self.exhausted().map(str::to_owned)
    }

    fn stalled(&self, evidence: &Evidence, patience: &Patience) -> Option<String> {
        let (still, same) = self.standstill();
        if reached(still, patience.stall) {
            Some(format!("nothing new in {still} rounds"))
        } else if reached(same, patience.give_up) {
            Some(format!("the same tests failed for {same} rounds"))
        } else {
            evidence.host_gives_up.then(|| "round after round passed with no tool call".into())
        }
    }

    /// An epic has its own measure of progress, and passes need none.
    fn standstill(&self) -> (u32, u32) {
        match self.goal {
            Goal::Epic | Goal::Passes => (0, 0),
            Goal::Promise | Goal::Checklist => {
                (progress::still(&self.rounds), progress::same_failures(&self.rounds))
            }
        }
    }

    fn advice(&self, round: &Round, patience: &Patience) -> Advice {
        let (still, same) = self.standstill();
        match round.check {
            Outcome::Broken => Advice::Broken,
            Outcome::Passed if round.weakened => Advice::Restore,
            Outcome::Passed => Advice::Finish,
            _ if self.goal == Goal::Epic && self.iteration >= LAST_WARNING_FROM => Advice::LastWarning,
            _ if self.goal == Goal::Epic && self.iteration >= SPLIT_FROM => Advice::Split,
            _ if reached(still, patience.nudge) => Advice::Nudge,
            _ if reached(same, patience.rethink) => Advice::Rethink,
            Outcome::Failed if round.promised => Advice::Refused,
            _ => Advice::Continue,
        }
    }
}

fn reached(count: u32, limit: u32) -> bool {
    limit > 0 && count >= limit
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::Limits;
    use super::Outcome::{Broken, Failed, Passed, Unchecked};
    use super::*;

    fn found(check: Outcome, tree: u64, promised: bool) -> Evidence {
        Evidence {
            round: Round { check, tree: Some(tree), promised, ..Round::default() },
            ..Evidence::default()
        }
    }

    fn new(goal: Goal, iterations: u32) -> Loop {
        Loop { goal, iteration: 1, limits: Limits { iterations, ..Limits::default() }, ..Loop::default() }
    }

    /// The verdicts, by name.
    fn play(mut state: Loop, rounds: impl IntoIterator<Item = Evidence>) -> Vec<String> {
        let name = |evidence| match state.judge(&evidence, &Patience::default()) {
            Verdict::GoOn(advice) => format!("{advice:?}"),
            Verdict::End(ending, _) => ending.name().into(),
        };
        rounds.into_iter().map(name).collect()
    }

    fn promise(rounds: impl IntoIterator<Item = Evidence>) -> Vec<String> {
        play(new(Goal::Promise, 50), rounds)
    }

    #[test]
    fn the_check_decides() {
        assert_eq!(promise([found(Failed, 1, true), found(Passed, 2, true)]), ["Refused", "proven"]);
        assert_eq!(promise([found(Unchecked, 1, true)]), ["claimed"]);
        assert_eq!(promise([Evidence { doubt: Some("x".into()), ..found(Passed, 1, true) }]), ["claimed"]);
        assert_eq!(promise([found(Broken, 1, true), found(Broken, 2, true)]), ["Broken", "error"]);
    }

    #[test]
    fn the_limit_on_rounds_is_named_plainly() {
        for (most, why) in [(1, "the only round was used"), (2, "all 2 rounds were used")] {
            let mut state = Loop { iteration: most, ..new(Goal::Promise, most) };
            let verdict = state.judge(&found(Failed, 1, false), &Patience::default());
            assert_eq!(verdict, Verdict::End(Ending::Limit, why.into()));
        }
    }

    #[test]
    fn green_without_a_promise_ends_only_when_left_alone() {
        let rounds = [
            found(Passed, 1, false),
            found(Failed, 2, false),
            found(Passed, 3, false),
            found(Passed, 4, false),
            found(Passed, 4, false),
        ];
        assert_eq!(promise(rounds), ["Finish", "Continue", "Finish", "Finish", "proven"]);
    }

    #[test]
    fn a_weakened_check_gets_one_chance() {
        let mut weak = found(Passed, 1, true);
        weak.round.weakened = true;
        assert_eq!(promise([weak.clone(), weak.clone()]), ["Restore", "claimed"]);
        assert_eq!(promise([weak.clone(), found(Passed, 2, true)]), ["Restore", "proven"]);
        assert_eq!(play(new(Goal::Promise, 1), [weak]), ["claimed"]);
    }

    #[test]
    fn standing_still_is_nudged_then_ended() {
        assert_eq!(promise(vec![found(Failed, 0, false); 3]), ["Continue", "Nudge", "stalled"]);
        let named = |tree| Evidence {
            round: Round { named: true, ..found(Failed, tree, false).round },
            ..Evidence::default()
        };
        let verdicts = promise((1..=10).map(named));
        assert_eq!(
            [&verdicts[3], &verdicts[4], &verdicts[8], &verdicts[9]],
            ["Continue", "Rethink", "Rethink", "stalled"]
        );
        assert!(
            promise((1..=20).map(|tree| found(Failed, tree, false)))
                .iter()
                .all(|verdict| verdict == "Continue")
        );
    }

    #[test]
    fn an_epic_counts_rounds_without_progress() {
        let open = |n| Evidence {
            round: Round { failures: Some(n), ..found(Failed, 0, false).round },
            ..Evidence::default()
        };
        let verdicts = play(new(Goal::Epic, 10), [5, 5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4].map(open));
        assert_eq!(
            verdicts[..7],
            ["Continue", "Continue", "Split", "Continue", "Continue", "Continue", "Split"]
        );
        assert_eq!(verdicts[9..], ["Split", "LastWarning", "LastWarning", "LastWarning", "limit"]);
        let churn = play(new(Goal::Epic, 10), (0..200).map(|n| open(2 - n % 2)));
        assert_eq!(churn.iter().position(|verdict| verdict == "limit"), Some(199));
    }

    #[test]
    fn passes_ignore_the_promise_and_the_agents_limit_cannot_exceed_the_users() {
        assert_eq!(
            play(new(Goal::Passes, 4), vec![found(Unchecked, 0, true); 4]),
            ["Continue", "Continue", "Continue", "limit"]
        );
        for (proposed, limit) in [(7, 7), (99, 50), (0, 50)] {
            let mut state = Loop { agent_sets_limit: true, ..new(Goal::Promise, 50) };
            state.judge(
                &Evidence { proposed_limit: Some(proposed), ..Evidence::default() },
                &Patience::default(),
            );
            assert_eq!(state.limits.iterations, limit);
        }
    }

    #[test]
    fn a_finished_list_that_proves_only_part_is_claimed_without_a_promise() {
        let partly = Evidence { doubt: Some("no test runner found".into()), ..found(Passed, 1, false) };
        assert_eq!(play(new(Goal::Epic, 10), [partly.clone()]), ["claimed"]);
        assert_eq!(promise([partly]), ["Finish"]);
    }

    /// Mostly rounds that give no reason to end, so that the limits are what is tried.
    fn any_round() -> impl Strategy<Value = Evidence> {
        let check =
            prop_oneof![6 => Just(Failed), 3 => Just(Unchecked), 2 => Just(Passed), 1 => Just(Broken)];
        let seen = (check, prop::option::of(0..400u64), 0..9u32, any::<bool>(), any::<bool>());
        let said = (prop::bool::weighted(0.05), prop::option::of(0..99u32), prop::bool::weighted(0.3));
        (seen, said).prop_map(|((check, tree, open, weakened, idle), (promised, proposed_limit, doubted))| {
            let round = Round { check, tree, promised, weakened, failures: Some(open), ..Round::default() };
            Evidence { round, proposed_limit, idle, doubt: doubted.then(String::new), ..Evidence::default() }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// Each round spends one of everything, and one of the four limits is set.
        #[test]
        fn every_limited_loop_ends_and_only_an_honest_pass_is_proven(
            goal in prop::sample::select(vec![Goal::Promise, Goal::Checklist, Goal::Epic, Goal::Passes]),
            (which, limit) in (0..4usize, 1..20u32),
            agent_sets_limit in any::<bool>(),
            rounds in prop::collection::vec(any_round(), 30),
        ) {
            let none = Limits::default();
            let limits = [
                Limits { iterations: limit, ..none },
                Limits { seconds: limit.into(), ..none },
                Limits { tokens: limit.into(), ..none },
                Limits { dollars: limit.into(), ..none },
            ];
            let mut state = Loop { limits: limits[which], agent_sets_limit, ..new(goal, 0) };
            let patience = Patience { epic_ceiling: 30, ..Patience::default() };
            let ended = rounds.into_iter().find_map(|evidence| {
                state.spent.millis += 1000;
                state.spent.tokens += 1;
                state.spent.dollars += 1.0;
                match state.judge(&evidence, &patience) {
                    Verdict::End(ending, _) => Some((ending, evidence)),
                    Verdict::GoOn(_) => None,
                }
            });
            let (ending, last) = ended.expect("the loop did not end");
            // An epic's limit on rounds starts again at each progress, up to its ceiling.
            prop_assert!(goal == Goal::Epic && which == 0 || state.spent.rounds <= limit);
            let honest = last.round.check == Passed && !last.round.weakened && last.doubt.is_none();
            prop_assert!(ending != Ending::Proven || honest);
        }
    }
}
