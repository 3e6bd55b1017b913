//! What reaches a running loop from outside: the user's words, and word of other loops on its files.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Project;
use crate::store::holder::Origin;
use crate::store::record::{Baseline, Record};
use crate::store::{OpenLoop, journal};
use crate::workspace::Repository;

/// All that a loop has been told is repeated each round, and a client cuts a long brief.
const MOST_TOLD: usize = 4 << 10;

impl Project {
    /// Adds the user's words to every later round's prompt.
    pub fn tell(&self, live: &OpenLoop, text: &str) -> Result<()> {
        let told = self.change(live, |record| {
            let steering = &mut record.order.steering;
            steering.retain(|old| old != text);
            steering.push(text.into());
            ensure!(
                steering.iter().map(String::len).sum::<usize>() <= MOST_TOLD,
                "a loop can be told {} in all; put more in a file, and tell it to read that",
                crate::text::size(MOST_TOLD as u64)
            );
            Ok(crate::store::record::LoopChange::Kept)
        })?;
        told.filter(|done| done.record.end.is_none()).map(drop).context("the loop has ended")
    }

    /// The other loops, of any project, whose agent is at work on the same files.
    pub(super) fn neighbours(&self, record: &Record) -> Vec<String> {
        let top = |folder: &PathBuf| Repository::around(folder).map(|repository| repository.top);
        let own = folder(record);
        let shares = |other: &Record| {
            let (holder, theirs) = (&other.holder, folder(other));
            let has_agent = holder.session.is_some() || holder.origin == Origin::Run;
            (other.id != record.id && has_agent && !holder.is_idle())
                && (theirs.starts_with(&own) || own.starts_with(&theirs))
                && top(&theirs) == top(&own)
        };
        journal::everywhere(&self.paths)
            .flat_map(|(_, records)| records)
            .filter(shares)
            .map(|other| other.id)
            .collect()
    }
}

fn folder(Record { order, .. }: &Record) -> PathBuf {
    order.sites.here(match &order.baseline {
        Some(Baseline::Taken { root, .. }) => root,
        _ => &order.dir,
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::Scratch;
    use super::*;

    #[test]
    fn words_are_kept_once_and_too_many_are_refused_whole() {
        let scratch = Scratch::new();
        let (project, live) = (&scratch.project, scratch.start("run ralph"));
        ["a", "b", "a"].iter().for_each(|text| project.tell(&live, text).unwrap());
        assert!(project.tell(&live, &"x".repeat(MOST_TOLD)).unwrap_err().to_string().contains("4 KiB"));
        assert_eq!(project.paths.loops()[0].record.order.steering, ["b", "a"]);
    }
}
