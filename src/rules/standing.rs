//! Tells a better round from a worse one.

use super::{CheckStatus, Progress, Round};

impl Round {
    /// Higher is better. `None` if no check says anything of it.
    fn merit(&self) -> Option<(bool, usize, f64, f64)> {
        let failures = match self.check {
            CheckStatus::Unchecked | CheckStatus::Broken => return None,
            CheckStatus::Passed => 0.0,
            // A suite that did not load has no count, and is no better than one that fails.
            CheckStatus::Failed => self.failures.map_or(f64::INFINITY, f64::from),
        };
        let number = self.measure.map_or(f64::NEG_INFINITY, |measure| measure.merit());
        Some((!self.weakened, self.stage, -failures, number))
    }

    pub fn is_worse_than(&self, other: &Self) -> bool {
        self.merit().zip(other.merit()).is_some_and(|(own, other)| own < other)
    }
}

impl Progress {
    /// The latest of the rounds that no other is better than.
    pub fn best_round(&self) -> Option<&Round> {
        let checked = self.rounds.iter().filter(|round| round.merit().is_some() && !round.taken_back);
        checked.reduce(|best, round| if round.is_worse_than(best) { best } else { round })
    }
}

#[cfg(test)]
mod tests {
    use super::super::Measure;
    use super::*;

    fn best(rounds: impl IntoIterator<Item = Round>) -> Option<u32> {
        let rounds = (1..).zip(rounds).map(|(number, round)| Round { number, ..round }).collect();
        Progress { rounds, ..Progress::default() }.best_round().map(|round| round.number)
    }

    #[test]
    fn the_best_round_has_the_fewest_failures_or_the_best_number() {
        let failing = |failures| Round { check: CheckStatus::Failed, failures, ..Round::default() };
        assert_eq!(best([Some(5), Some(2), Some(2), None, Some(3)].map(failing)), Some(3));
        let took = |value| Round { measure: Some(Measure { value, lower_is_better: true }), ..failing(None) };
        assert_eq!(best([340.0, 260.0, 300.0].map(took)), Some(2));
        let cheat = Round { check: CheckStatus::Passed, stage: 1, weakened: true, ..Round::default() };
        assert_eq!(best([failing(Some(1)), cheat]), Some(1));
        assert_eq!(best([Round::default()]), None);
    }
}
