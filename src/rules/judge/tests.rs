//! Verdicts over whole loops.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::{Caveat, Limits, Observation};
use super::CheckStatus::{Broken, Failed, Passed, Unchecked};
use super::*;

const PROMISE: Terms = Terms { finish: Finish::Promise, counts_down: false };
const LIST: Terms = Terms { finish: Finish::Reached("done"), counts_down: false };
const EPIC: Terms = Terms { counts_down: true, ..LIST };
const PASSES: Terms = Terms { finish: Finish::LastPass, counts_down: false };

fn found(status: CheckStatus, tree: u64, promised: bool) -> RoundFacts {
    let observations = vec![Observation { status, ..Observation::default() }];
    RoundFacts { observations, tree: Some(tree), promised, ..RoundFacts::default() }
}

fn with(mut facts: RoundFacts, edit: impl FnOnce(&mut Observation)) -> RoundFacts {
    edit(&mut facts.observations[0]);
    facts
}

fn new(iterations: u32) -> Progress {
    Progress { iteration: 1, limits: Limits { iterations, ..Limits::default() }, ..Progress::default() }
}

/// The verdicts, by name.
fn play(terms: Terms, limit: u32, rounds: impl IntoIterator<Item = RoundFacts>) -> Vec<String> {
    let mut progress = new(limit);
    let name = |facts| match progress.judge(terms, &facts, &StallThresholds::default()) {
        Verdict::GoOn(advice) => format!("{advice:?}"),
        Verdict::End(ending, _) => ending.name().into(),
    };
    rounds.into_iter().map(name).collect()
}

fn promise(rounds: impl IntoIterator<Item = RoundFacts>) -> Vec<String> {
    play(PROMISE, 50, rounds)
}

#[test]
fn the_check_decides() {
    assert_eq!(promise([found(Failed, 1, true), found(Passed, 2, true)]), ["Refused", "proven"]);
    assert_eq!(promise([found(Unchecked, 1, true)]), ["claimed"]);
    assert_eq!(
        promise([with(found(Passed, 1, true), |seen| seen.caveats.push(Caveat::NoTests))]),
        ["claimed"]
    );
    assert_eq!(promise([found(Broken, 1, true), found(Broken, 2, true)]), ["Broken", "error"]);
}

#[test]
fn the_reason_is_whole() {
    let reason = |most, facts: RoundFacts| {
        Progress { iteration: most, ..new(most) }.judge(PROMISE, &facts, &Default::default())
    };
    for (most, why) in [(1, "the only round was used"), (2, "all 2 rounds were used")] {
        assert_eq!(reason(most, found(Failed, 1, false)), Verdict::End(Ending::Limit, why.into()));
    }
    let facts = RoundFacts {
        question: Some("Which key?".into()),
        caveats: vec![Caveat::Remark("a test was edited".into())],
        ..found(Passed, 1, true)
    };
    let why = "the check passed; the agent also asks: Which key?";
    assert_eq!(reason(9, facts), Verdict::End(Ending::Proven, why.into()));
}

#[test]
fn green_without_a_promise_ends_only_when_left_alone() {
    let rounds = [(Passed, 1), (Failed, 2), (Passed, 3), (Passed, 4), (Passed, 4)];
    let verdicts = promise(rounds.map(|(status, tree)| found(status, tree, false)));
    assert_eq!(verdicts, ["Finish", "Continue", "Finish", "Finish", "proven"]);
}

#[test]
fn a_weakened_check_gets_one_chance() {
    let weak = with(found(Passed, 1, true), |seen| seen.caveats.push(Caveat::Weakened("x".into())));
    assert_eq!(promise([weak.clone(), weak.clone()]), ["Restore", "claimed"]);
    assert_eq!(promise([weak.clone(), found(Passed, 2, true)]), ["Restore", "proven"]);
    assert_eq!(play(PROMISE, 1, [weak]), ["claimed"]);
}

#[test]
fn standing_still_is_nudged_then_ended() {
    assert_eq!(promise(vec![found(Failed, 0, false); 3]), ["Continue", "Nudge", "stalled"]);
    let verdicts = promise((1..=10).map(|tree| with(found(Failed, tree, false), |seen| seen.named = true)));
    assert_eq!([3, 4, 8, 9].map(|round| &verdicts[round]), ["Continue", "Rethink", "Rethink", "stalled"]);
    assert_eq!(promise((1..=20).map(|tree| found(Failed, tree, false))), ["Continue"; 20]);
}

#[test]
fn an_epic_counts_rounds_without_progress() {
    let open = |count| {
        with(found(Failed, 0, false), |seen| {
            *seen = Observation { failures: Some(count), items: true, ..seen.clone() }
        })
    };
    let verdicts = play(EPIC, 10, [5, 5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4].map(open));
    assert_eq!(verdicts[..7], ["Continue", "Continue", "Split", "Continue", "Continue", "Continue", "Split"]);
    assert_eq!(verdicts[9..], ["Split", "LastWarning", "LastWarning", "LastWarning", "limit"]);
    let churn = play(EPIC, 10, (0..200).map(|n| open(2 - n % 2)));
    assert_eq!(churn.iter().position(|verdict| verdict == "limit"), Some(199));
}

#[test]
fn passes_ignore_the_promise_and_the_agents_limit_cannot_exceed_the_users() {
    assert_eq!(
        play(PASSES, 4, vec![found(Unchecked, 0, true); 4]),
        ["Continue", "Continue", "Continue", "limit"]
    );
    for (proposed, limit) in [(7, 7), (99, 50), (0, 50)] {
        let mut progress = Progress { agent_sets_limit: true, ..new(50) };
        progress.judge(
            PROMISE,
            &RoundFacts { proposed_limit: Some(proposed), ..RoundFacts::default() },
            &Default::default(),
        );
        assert_eq!(progress.limits.iterations, limit);
    }
}

#[test]
fn a_finished_list_that_proves_only_part_is_claimed_without_a_promise() {
    let partly =
        RoundFacts { caveats: vec![Caveat::Unchecked("no runner".into())], ..found(Passed, 1, false) };
    assert_eq!([play(EPIC, 10, [partly.clone()]), promise([partly])], [["claimed"], ["Finish"]]);
}

/// Mostly rounds that give no reason to end, so that the limits are what is tried.
fn any_round() -> impl Strategy<Value = RoundFacts> {
    let status = prop_oneof![6 => Just(Failed), 3 => Just(Unchecked), 2 => Just(Passed), 1 => Just(Broken)];
    let caveats = prop::sample::subsequence(vec![Caveat::Weakened(String::new()), Caveat::NoTests], 0..=2);
    let seen = (status, caveats, 0..9u32, prop::option::of(0..400u64));
    let said = (prop::bool::weighted(0.05), prop::option::of(0..99u32), any::<bool>());
    (seen, said).prop_map(|((status, caveats, open, tree), (promised, proposed_limit, idle))| {
        let observations = vec![Observation {
            status,
            caveats,
            failures: Some(open),
            items: true,
            ..Observation::default()
        }];
        RoundFacts { observations, tree, promised, proposed_limit, idle, ..RoundFacts::default() }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Each round spends one of everything, and one of the four limits is set.
    #[test]
    fn every_limited_loop_ends_and_only_an_honest_pass_is_proven(
        terms in prop::sample::select(vec![PROMISE, LIST, EPIC, PASSES]),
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
        let mut progress = Progress { limits: limits[which], agent_sets_limit, ..new(0) };
        let thresholds = StallThresholds { epic_ceiling: 30, ..StallThresholds::default() };
        let ended = rounds.into_iter().find_map(|facts| {
            progress.spent.millis += 1000;
            progress.spent.tokens += 1;
            progress.spent.dollars += 1.0;
            match progress.judge(terms, &facts, &thresholds) {
                Verdict::End(ending, _) => Some((ending, facts.observations[0].clone())),
                Verdict::GoOn(_) => None,
            }
        });
        let (ending, last) = ended.expect("the loop did not end");
        // An epic's limit on rounds starts again at each progress, up to its ceiling.
        prop_assert!(terms == EPIC && which == 0 || progress.spent.rounds <= limit);
        prop_assert!(ending != Ending::Proven || last.status == Passed && last.caveats.is_empty());
    }
}

#[test]
fn a_check_that_was_green_before_any_work_is_a_stall() {
    let untouched = RoundFacts { untouched: true, ..found(Passed, 0, true) };
    assert_eq!(promise(vec![untouched; 3]), ["Untouched", "Untouched", "stalled"]);
}

#[test]
fn an_objection_refuses_an_ending_and_the_last_one_makes_it_a_claim() {
    let objected = |(tree, objection)| RoundFacts { objection: Some(objection), ..found(Passed, tree, true) };
    let rounds = (1..).zip([Objection::Unseen, Objection::Gaps, Objection::LastGaps]).map(objected);
    assert_eq!(promise(rounds), ["Unseen", "Gaps", "claimed"]);
}

#[test]
fn the_explanation_of_a_weakening_is_in_the_reason() {
    let caveats = vec![Caveat::Weakened("api/a was changed".into())];
    let facts = RoundFacts { caveats, note: "It had a typo.".into(), ..found(Unchecked, 1, true) };
    let mut progress = new(9);
    let mut judge = || progress.judge(PROMISE, &facts, &Default::default());
    assert_eq!(judge(), Verdict::GoOn(Advice::Restore));
    assert!(matches!(judge(), Verdict::End(Ending::Claimed, why) if why.ends_with("says: It had a typo.")));
}
