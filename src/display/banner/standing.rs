//! Puts the results of rounds into a few words.

use crate::rules::{CheckStatus, Finish, Round};
use crate::store::record::Record;

/// What the check said in one round; nothing if none ran.
pub fn verdict(record: &Record, round: &Round) -> Option<String> {
    let items = matches!(record.order.terms().finish, Finish::Reached(_)) && !round.named;
    Some(match (round.check, round.failures) {
        (CheckStatus::Unchecked, _) => return None,
        (CheckStatus::Broken, _) => "could not run".into(),
        (CheckStatus::Passed, _) if round.weakened => "passing, but weakened".into(),
        _ if let Some(measure) = round.measure => measure.value.to_string(),
        (CheckStatus::Passed, _) => if items { "all done" } else { "passing" }.into(),
        (CheckStatus::Failed, Some(count @ 1..)) => {
            format!("{count} {}", if items { "open" } else { "failing" })
        }
        (CheckStatus::Failed, _) => "failing".into(),
    })
}

/// The rounds that were checked. A number's trend begins at the start.
fn checked(record: &Record) -> impl DoubleEndedIterator<Item = &Round> {
    let start = record.order.at_start().filter(|start| start.measure.is_some());
    start.into_iter().chain(&record.progress.rounds).filter(|round| round.check != CheckStatus::Unchecked)
}

/// The latest result, and the count or number before it if that differs.
pub fn standing(record: &Record) -> Option<String> {
    let mut rounds = checked(record).rev();
    let last = rounds.next()?;
    let before = rounds.next().and_then(|round| match (round.measure, last.measure) {
        (Some(was), Some(now)) => (was != now).then(|| was.value.to_string()),
        _ if round.check == CheckStatus::Passed && last.check != CheckStatus::Passed => {
            verdict(record, round)
        }
        _ => round.failures.filter(|&was| Some(was) != last.failures).map(|was| was.to_string()),
    });
    let found = record.progress.finding().filter(|seen| seen.is_unmet() && !seen.found.is_empty());
    let now = found.map(|seen| seen.found.clone()).or(verdict(record, last))?;
    Some(now + &before.map(|was| format!(" (was {was})")).unwrap_or_default())
}

/// "7 → 2 → passing", with the middle left out of a long run.
pub(super) fn trend(record: &Record) -> Option<String> {
    let mut steps: Vec<_> = checked(record).filter_map(|round| verdict(record, round)).collect();
    steps.dedup();
    if steps.len() > 4 {
        steps.splice(1..steps.len() - 2, ["…".into()]);
    }
    Some(steps.join(" → ")).filter(|trend| !trend.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Measure;

    #[test]
    fn a_number_is_shown_from_the_start_on() {
        let measure = |value| Some(Measure { value, lower_is_better: true });
        let took = |value| Round { check: CheckStatus::Failed, measure: measure(value), ..Round::default() };
        let mut record = Record::default();
        record.order.first_check.result = Some(took(340.0));
        record.progress.rounds = vec![took(260.5)];
        assert_eq!(standing(&record).unwrap(), "260.5 (was 340)");
        assert_eq!(trend(&record).unwrap(), "340 → 260.5");
    }
}
