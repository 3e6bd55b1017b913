//! What is known of a round, and whether that amounts to proof.

use super::observation::deciding;
use super::{Caveat, CheckStatus, Observation, Round, Terms};

/// What was found when the agent stopped.
#[derive(Clone, Debug, Default)]
pub struct RoundFacts {
    pub observations: Vec<Observation>,
    /// Those that belong to the loop, not to one condition.
    pub caveats: Vec<Caveat>,
    /// The fingerprint of the agent's changes, if there is a tree to compare.
    pub tree: Option<u64>,
    /// There is a task, the check passed before any work, and no file has changed.
    pub untouched: bool,
    pub promised: bool,
    /// The end of the agent's last message.
    pub note: String,
    /// What the agent needs the user for.
    pub question: Option<String>,
    /// The limit that the agent set itself.
    pub proposed_limit: Option<u32>,
    /// The agent called no tool this round.
    pub idle: bool,
    /// The host will not go on for another round without a tool call.
    pub host_gives_up: bool,
    pub objection: Option<Objection>,
}

/// Why a loop that would end as done may not. Nothing here can improve an ending.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objection {
    /// One of the agent's own checks was not seen to pass.
    Unseen,
    /// The reviewer found gaps.
    Gaps,
    /// It did, and may not be asked again.
    LastGaps,
}

impl RoundFacts {
    pub(super) fn caveats(&self) -> impl Iterator<Item = &Caveat> {
        self.caveats.iter().chain(self.observations.iter().flat_map(|seen| &seen.caveats))
    }

    /// The one gate to `proven`. It names what is allowed, so that anything new is refused.
    pub(super) fn is_proof(&self) -> bool {
        !self.observations.is_empty()
            && self.observations.iter().all(|seen| seen.status == CheckStatus::Passed)
            && self.caveats().all(|caveat| matches!(caveat, Caveat::Remark(_)))
            && !self.untouched
            && self.objection.is_none()
    }

    /// The weightiest doubt. Those about unchecked parts are named together.
    pub(super) fn doubt(&self) -> String {
        let Some(first) = self.caveats().filter(|caveat| caveat.is_doubt()).min() else {
            return "nothing could check it".into();
        };
        let alike =
            self.caveats().filter(|caveat| std::mem::discriminant(*caveat) == std::mem::discriminant(first));
        let mut texts: Vec<_> = alike.map(ToString::to_string).collect();
        texts.dedup();
        texts.join("; ")
    }

    /// What is remembered of it.
    pub fn round(&self, number: u32, terms: Terms) -> Round {
        let nothing = Observation::default();
        let planning = self.caveats().any(|caveat| *caveat == Caveat::PlanMode);
        let seen =
            deciding(&self.observations).filter(|seen| seen.is_unmet() || !planning).unwrap_or(&nothing);
        // An epic's progress is counted in issues alone.
        let past_the_issues = terms.counts_down && !seen.items && seen.status == CheckStatus::Failed;
        Round {
            number,
            check: seen.status,
            failures: if past_the_issues { Some(0) } else { seen.failures },
            signature: seen.signature,
            named: seen.named,
            tree: self.tree,
            promised: self.promised,
            weakened: self.caveats().any(|caveat| matches!(caveat, Caveat::Weakened(_))),
            stage: self.observations.iter().filter(|seen| seen.status == CheckStatus::Passed).count(),
            measure: if seen.is_unmet() {
                seen.number
            } else {
                self.observations.iter().rev().find_map(|seen| seen.number)
            },
            note: self.note.clone(),
            ..Round::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::{Ending, Finish, Limits, Progress, Verdict};
    use super::*;

    fn caveats() -> impl Strategy<Value = Vec<Caveat>> {
        use Caveat::*;
        let text = || "x".to_owned();
        let kinds = vec![
            Weakened(text()),
            ConditionEdited,
            PlanMode,
            StartLost,
            NothingToMake,
            NoTests,
            NoCommand,
            Unchecked(text()),
            ChosenByGoal,
            Unwatched,
            NoWork,
            Remark(text()),
        ];
        prop_oneof![3 => Just(Vec::new()), 1 => prop::sample::subsequence(kinds, 1..3)]
    }

    fn facts() -> impl Strategy<Value = RoundFacts> {
        use CheckStatus::*;
        let status = prop::sample::select(vec![Passed, Passed, Passed, Passed, Failed, Broken, Unchecked]);
        let seen = (status, caveats()).prop_map(|(status, caveats)| Observation {
            status,
            caveats,
            ..Observation::default()
        });
        let objection = prop::sample::select(vec![Objection::Unseen, Objection::Gaps, Objection::LastGaps]);
        let rare = prop::bool::weighted(0.15);
        let parts = (prop::collection::vec(seen, 0..4), caveats(), prop::option::of(0..3u64));
        (parts, any::<[bool; 2]>(), [rare, rare], prop::option::weighted(0.15, objection)).prop_map(
            |((observations, caveats, tree), [promised, idle], [untouched, host_gives_up], objection)| {
                RoundFacts {
                    observations,
                    caveats,
                    tree,
                    untouched,
                    promised,
                    idle,
                    host_gives_up,
                    objection,
                    ..RoundFacts::default()
                }
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default()
        })]

        /// Earlier rounds are arbitrary too, so no pass of theirs can stand in for this one's.
        #[test]
        fn only_a_full_fresh_unweakened_pass_is_proven(
            rounds in prop::collection::vec(facts(), 1..6),
            finish in prop::sample::select(vec![Finish::Promise, Finish::Reached("done")]),
            iterations in 0..5u32,
        ) {
            let limits = Limits { iterations, ..Limits::default() };
            let mut progress = Progress { iteration: 1, limits, ..Progress::default() };
            for facts in rounds {
                let verdict = progress.judge(Terms { finish, counts_down: false }, &facts, &Default::default());
                let passes = facts.observations.iter().filter(|seen| seen.status == CheckStatus::Passed).count();
                let flaws = facts.caveats().filter(|caveat| **caveat != Caveat::Remark("x".into())).count();
                let is_sound = passes > 0
                    && passes == facts.observations.len()
                    && (flaws, facts.untouched, facts.objection) == (0, false, None);
                let is_proven = matches!(verdict, Verdict::End(Ending::Proven, _));
                prop_assert!(!is_proven || is_sound);
                prop_assert!(is_proven || !(is_sound && facts.promised));
            }
        }
    }
}
