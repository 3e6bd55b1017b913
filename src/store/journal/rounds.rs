//! Keeps a long loop's earlier rounds out of its live record, which every hook reads, so that no round costs more.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use crate::rules::Round;
use crate::store::record::Record;
use crate::store::{ProjectPaths, json_lines};

/// How many of the latest rounds a loop's history has, beside those in its record.
const SHOWN: usize = 500;

pub(super) fn path(paths: &ProjectPaths, id: &str) -> PathBuf {
    paths.keep(id).join(format!("rounds-{id}.jsonl"))
}

/// Moves all rounds to a file but the `latest` few, the first and the best. The caller holds the lock.
pub fn set_aside(paths: &ProjectPaths, record: &mut Record, latest: usize) -> io::Result<()> {
    let best = [
        record.progress.best_round().map(|round| round.number),
        record.order.conditions.climb().map(|climb| climb.state.best_round),
    ];
    let last = record.progress.spent.rounds as usize;
    let stays = |round: &Round| {
        round.number == 1 || best.contains(&Some(round.number)) || round.number as usize + latest > last
    };
    crate::platform::create_private_dir(&paths.keep(&record.id))?;
    json_lines::append(
        &path(paths, &record.id),
        record.progress.rounds.iter().filter(|round| !stays(round)),
    )?;
    record.progress.rounds.retain(stays);
    Ok(())
}

/// The record with the rounds that were set aside. It is for reading, or for the journal.
pub fn with_all_rounds(paths: &ProjectPaths, mut record: Record) -> Record {
    let Ok(earlier) = json_lines::read::<Round>(&path(paths, &record.id)) else { return record };
    let oldest = (record.progress.spent.rounds as usize).saturating_sub(SHOWN);
    let all = earlier.filter(|round| round.number as usize > oldest).chain(record.progress.rounds);
    record.progress.rounds =
        BTreeMap::from_iter(all.map(|round| (round.number, round))).into_values().collect();
    record
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::io::Write;

    use super::*;
    use crate::rules::CheckStatus;

    #[test]
    fn the_record_stays_short_and_the_history_whole_even_after_a_kill() {
        let dir = tempfile::tempdir().unwrap();
        let (paths, mut record) = (ProjectPaths::scratch(dir.path(), dir.path()), Record::default());
        let failing = |number: u32| Round {
            number,
            check: CheckStatus::Failed,
            failures: Some(1 + number.abs_diff(7)),
            ..Round::default()
        };
        (record.progress.rounds, record.progress.spent.rounds) = ((1..=600).map(failing).collect(), 600);
        set_aside(&paths, &mut record.clone(), 2).unwrap();
        File::options().append(true).open(path(&paths, "")).unwrap().write_all(b"\n{\"num").unwrap();
        set_aside(&paths, &mut record, 2).unwrap();
        let numbers =
            |record: &Record| Vec::from_iter(record.progress.rounds.iter().map(|round| round.number));
        assert_eq!(numbers(&record), [1, 7, 599, 600]);
        assert_eq!(
            numbers(&with_all_rounds(&paths, record)),
            Vec::from_iter([1, 7].into_iter().chain(101..=600))
        );
    }
}
