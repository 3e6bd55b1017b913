//! Runs the check before any work, so that a later pass can be told from one that was there all along.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Project, tree};
use crate::conditions::Scene;
use crate::rules::{CheckStatus, RoundFacts};
use crate::store::OpenLoop;
use crate::store::record::{FirstCheck, FirstCheckStage, Record};

const POLL: Duration = Duration::from_millis(10);
/// A check that is given up has this long to die, so that it is not in the agent's way.
const DYING: Duration = Duration::from_secs(3);

impl Project {
    /// How long the agent is held back. Old failures cannot be told from new ones without the result.
    pub(super) fn start_wait(&self, record: &Record) -> Duration {
        let needed = record.order.conditions.commands().is_some_and(|commands| commands.tolerated.old);
        if needed {
            self.settings.start_wait.max(self.settings.check_timeout)
        } else {
            self.settings.start_wait
        }
    }

    /// Runs the first check if it is due, or waits for the process that does. After `wait` it is given up.
    pub fn first_check(&self, id: &str, wait: Duration, interrupted: &mut dyn FnMut() -> bool) -> Result<()> {
        if self.awaits_first_check(id).is_none() {
            return Ok(());
        }
        let (began, store) = (Instant::now(), self.paths.keep(id));
        crate::platform::create_private_dir(&store)?;
        let turn = File::create(store.join("first-check.lock"))?;
        let mut given_up =
            || began.elapsed() > wait || interrupted() || self.awaits_first_check(id).is_none();
        while turn.try_lock().is_err() && !given_up() {
            std::thread::sleep(POLL);
        }
        let begun = if given_up() { None } else { self.awaits_first_check(id) };
        let tried = begun.as_ref().and_then(|live| self.try_first(live.record.clone(), &mut given_up));
        // Whoever ran the check has something to note even if another process has given it up.
        let live = if tried.is_some() { self.paths.reload(id) } else { self.awaits_first_check(id) };
        let Some(live) = live.filter(|live| live.fault.is_none()) else { return Ok(()) };
        self.note(&live, |Record { order, progress, .. }| {
            let was_due = std::mem::take(&mut order.first_check.stage) == FirstCheckStage::Due;
            let Some((tried, begun)) = tried.zip(begun).filter(|_| progress.rounds.is_empty()) else {
                return;
            };
            progress.tree_after_check = tried.progress.tree_after_check;
            progress.rewritten = tried.progress.rewritten;
            // The user may have changed the condition meanwhile.
            if was_due && order.conditions == begun.record.order.conditions {
                order.conditions = tried.order.conditions;
                order.first_check = tried.order.first_check;
                progress.observations = tried.progress.observations;
            }
        })?;
        let ended = Instant::now();
        while turn.try_lock().is_err() && ended.elapsed() < DYING {
            std::thread::sleep(POLL);
        }
        Ok(())
    }

    fn awaits_first_check(&self, id: &str) -> Option<OpenLoop> {
        self.paths.reload(id).filter(|live| {
            let record = &live.record;
            live.fault.is_none()
                && !record.holder.is_paused()
                && record.order.first_check.stage == FirstCheckStage::Due
        })
    }

    /// The record with any result, and with what the check wrote. `None` if work has been done already.
    fn try_first(&self, mut record: Record, cancelled: &mut dyn FnMut() -> bool) -> Option<Record> {
        let (changes, store) = (self.changes(&mut record), self.paths.keep(&record.id));
        if changes.as_ref().is_some_and(|changes| changes.diff.fingerprint != 0) {
            return None;
        }
        let mut scene = Scene {
            sites: record.order.sites.clone(),
            changes: changes.as_ref(),
            at_start: true,
            may_run: true,
            ..Scene::new(&self.paths.root, &store, self.time_for_check(&record.progress), cancelled)
        };
        let Record { order, progress, .. } = &mut record;
        order.first_check = FirstCheck::default();
        if let Some(observations) = order.conditions.try_first(&mut scene) {
            let facts = RoundFacts { observations, ..RoundFacts::default() };
            order.first_check = FirstCheck {
                stage: FirstCheckStage::Untold,
                result: Some(facts.round(0, order.terms()))
                    .filter(|round| round.check != CheckStatus::Broken),
                of: order.conditions.label(),
            };
            // An epic has been looked at already.
            let known = progress.observations.len();
            progress.observations.extend(facts.observations.into_iter().skip(known));
        }
        if let Some((tree, mut written)) = scene.aftermath() {
            written.truncate(tree::NAMED_FILES);
            (progress.tree_after_check, progress.rewritten) = (Some(tree), written);
        }
        Some(record)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::testing::{Scratch, chat};
    use super::*;
    use crate::language::Grammar;
    use crate::store::holder::Origin;

    /// The record after the first check of a loop that waits for a session.
    fn tried(check: &str, wait: Duration, work: impl FnOnce(&Scratch)) -> Record {
        let scratch = Scratch::new();
        let mut request = scratch.request(&format!("run ralph --verify \"{check}\""));
        request.caller = crate::engine::Caller { origin: Origin::Terminal, ..chat("s") };
        let id = scratch.project.start(&Grammar::builtin(), &request).unwrap().record.id;
        work(&scratch);
        scratch.project.first_check(&id, wait, &mut || false).unwrap();
        scratch.project.paths.reload(&id).unwrap().record
    }

    #[test]
    fn the_result_is_kept_with_the_files_that_the_check_wrote() {
        let record = tried("touch a; false", Duration::MAX, |_| {});
        assert_eq!(record.order.at_start().unwrap().check, CheckStatus::Failed);
        assert_eq!((record.progress.rewritten, record.progress.spent.rounds), (vec!["a".into()], 0));
    }

    #[test]
    fn there_is_no_result_after_work_or_after_the_wait() {
        let late = tried("true", Duration::MAX, |scratch| scratch.write("a", ""));
        let slow = tried("sleep 600", Duration::from_millis(50), |_| {});
        for record in [late, slow] {
            assert_eq!(record.order.first_check, FirstCheck::default());
        }
    }

    #[test]
    fn what_a_killed_check_wrote_is_no_work() {
        let scratch = Scratch::new();
        let mut request = scratch.request("run ralph --verify \"touch a; sleep 600\"");
        request.caller.origin = Origin::Terminal;
        let id = scratch.project.start(&Grammar::builtin(), &request).unwrap().record.id;
        scratch
            .project
            .first_check(&id, Duration::MAX, &mut || scratch.project.paths.root.join("a").exists())
            .unwrap();
        let record = scratch.project.paths.reload(&id).unwrap().record;
        assert_eq!((record.order.at_start(), &record.progress.rewritten), (None, &vec!["a".to_owned()]));
    }
}
