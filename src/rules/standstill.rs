//! Tells steady work from standing still.

use super::{CheckStatus, Round};

/// How many of the latest rounds brought nothing new: failures and tree both as in some earlier round.
pub fn still(rounds: &[Round]) -> u32 {
    let is_old = |at: &usize| {
        let round = &rounds[*at];
        let same = |other: &Round| {
            (other.tree, other.check) == (round.tree, round.check)
                // A measured number is seldom the same twice.
                && (other.signature == round.signature || round.measure.is_some())
        };
        let merit = |round: &Round| round.measure.map(|measure| measure.merit());
        if round.measure.is_some() && *at > 0 && rounds[..*at].iter().all(|other| merit(other) < merit(round))
        {
            return false;
        }
        // No check ran before the first round, so it has only the tree to go by.
        round.tree.is_some() && (rounds[..*at].iter().any(same) || round.number == 1 && round.tree == Some(0))
    };
    (0..rounds.len()).rev().take_while(is_old).count() as u32
}

/// For how many rounds in a row the very same named tests have failed.
pub fn same_failures(rounds: &[Round]) -> u32 {
    let latest = rounds.last().map(|round| round.signature);
    let same =
        |round: &&Round| round.check == CheckStatus::Failed && round.named && Some(round.signature) == latest;
    rounds.iter().rev().take_while(same).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounds(states: &[(u64, u64)]) -> Vec<Round> {
        let round = |(number, &(tree, signature))| Round {
            number,
            tree: Some(tree),
            signature,
            check: CheckStatus::Failed,
            named: true,
            ..Round::default()
        };
        (1..).zip(states).map(round).collect()
    }

    #[test]
    fn standing_still_and_cycling_count_alike() {
        assert_eq!(still(&rounds(&[(0, 1), (0, 1), (0, 1)])), 3);
        assert_eq!(still(&rounds(&[(1, 1), (2, 2), (1, 1), (2, 2)])), 2);
    }

    #[test]
    fn a_new_tree_or_a_new_error_is_progress() {
        assert_eq!(still(&rounds(&[(0, 1), (0, 1), (5, 1)])), 0);
        assert_eq!(still(&rounds(&[(0, 1), (0, 2), (0, 3)])), 0);
        assert_eq!(same_failures(&rounds(&[(1, 9), (2, 1), (3, 1)])), 2);
    }
}
