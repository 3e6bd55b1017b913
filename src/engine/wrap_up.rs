//! What follows a change to a loop, once the lock is free: after a round, and after the last.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail};

use super::Project;
use crate::display::{banner, report, words};
use crate::platform::process::{self, Exit};
use crate::store::holder::Origin;
use crate::store::journal;
use crate::store::record::{LoopChange, Record, Update};

/// A hook may be waiting.
const ON_END_LIMIT: Duration = Duration::from_secs(20);
/// A record keeps so many more rounds than any rule counts, in which a cycle can show.
const LATEST: usize = 12;
const SUBJECT: usize = 72;

impl Project {
    pub(super) fn follow_up(&self, done: &mut Update) {
        if done.change == LoopChange::Ended {
            done.record = journal::with_all_rounds(&self.paths, std::mem::take(&mut done.record));
        }
        let holder = &done.record.holder;
        // The outer loop first has to stop its agent, and then wraps up itself.
        let is_driven = holder.origin == Origin::Run && !holder.is_abandoned();
        let followed = match done.change {
            LoopChange::Continued(_) => {
                done.record.neighbours = self.neighbours(&done.record);
                self.shorten(&done.record).and(self.trim_checkpoints(&done.record))
            }
            LoopChange::Ended if !is_driven => self.wrap_up(&mut done.record),
            _ => Ok(()),
        };
        if let Err(cause) = followed {
            let _ = writeln!(std::io::stderr(), "ralphloop: {}", words::line(&format!("{cause:#}"), 400));
        }
    }

    /// Now and then, sets aside the rounds that no rule looks at any more.
    fn shorten(&self, record: &Record) -> Result<()> {
        let counts = self.settings.thresholds;
        let plateau = record.order.conditions.climb().map_or(0, |climb| climb.plateau);
        let counted = [counts.nudge, counts.stall, counts.rethink, counts.give_up, plateau].into_iter().max();
        let latest = LATEST + counted.unwrap_or(0) as usize;
        let live = (record.progress.rounds.len() >= latest + LATEST).then(|| self.paths.reload(&record.id));
        let Some(live) = live.flatten().filter(|live| live.fault.is_none()) else { return Ok(()) };
        // At worst the record stays long.
        self.note(&live, |record| drop(journal::set_aside(&self.paths, record, latest))).map(drop)
    }

    /// Commits the work of an ended loop that has a worktree, and then runs the user's own command.
    pub(super) fn wrap_up(&self, record: &mut Record) -> Result<()> {
        if let Some(mut worktree) = record.order.worktree.clone().filter(|worktree| worktree.exists()) {
            let workspace = self.paths.workspace(&record.id, &worktree.top);
            let start = self.checkpoints(record).ok().map(|checkpoints| checkpoints.start);
            let committed = worktree.commit(&workspace, start.as_ref(), &message(record));
            worktree.fault = committed.err().map(|cause| format!("{cause:#}"));
            worktree.ignored = crate::guard::ignored_code(&worktree.top);
            worktree.ignored.truncate(super::tree::NAMED_FILES);
            record.order.worktree = Some(worktree);
            // At worst the journal does not name the commit.
            let _ = journal::amend(&self.paths, record);
        }
        self.settings.on_end.as_ref().map_or(Ok(()), |line| self.run_on_end(line, record))
    }

    fn run_on_end(&self, line: &str, record: &Record) -> Result<()> {
        let mut command = crate::platform::shell(line);
        command
            .current_dir(&self.paths.root)
            .env("RALPHLOOP_OFF", "1")
            .env("RALPHLOOP_PROJECT", &self.paths.root);
        let json = words::json(&report::summary(record)) + "\n";
        let ran = process::capture_with(
            command,
            Some(json.into()),
            ON_END_LIMIT,
            process::CAPTURE_LIMIT,
            &mut || false,
        )?;
        let said = words::line(&String::from_utf8_lossy(&ran.stderr), 200);
        match ran.exit {
            Exit::Code(0) => Ok(()),
            Exit::Code(code) if said.is_empty() => bail!("`on_end` exited with code {code}"),
            Exit::Code(code) => bail!("`on_end` exited with code {code}: {said}"),
            Exit::TimedOut => bail!("`on_end` took more than {} seconds", ON_END_LIMIT.as_secs()),
            Exit::NotStarted(cause) => bail!("`on_end` could not start: {cause}"),
            Exit::Signal | Exit::Cancelled => bail!("`on_end` was killed"),
        }
    }
}

fn message(record: &Record) -> String {
    let end =
        record.end.as_ref().map(|end| format!("{}: {}", end.ending.name(), words::line(&end.reason, 400)));
    let body =
        format!("ralphloop {} ended as {} ({}).", record.id, end.unwrap_or_default(), banner::spent(record));
    format!("{}\n\n{}\n", words::line(banner::task(record), SUBJECT), words::fill(&body, SUBJECT, "", ""))
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::testing::Scratch;
    use super::*;
    use crate::rules::StallThresholds;

    #[test]
    fn a_failure_of_the_users_command_is_named() {
        let scratch = Scratch::new();
        let record = scratch.start("run ralph").record;
        let fault = scratch.project.run_on_end("echo no network >&2; exit 6", &record).unwrap_err();
        assert_eq!(fault.to_string(), "`on_end` exited with code 6: no network");
    }

    #[test]
    fn a_long_loop_has_a_short_record_and_every_round_in_its_history() {
        let mut scratch = Scratch::new();
        scratch.project.settings.thresholds =
            StallThresholds { nudge: 0, stall: 0, rethink: 0, give_up: 0, epic_ceiling: 0 };
        let (project, id) = (&scratch.project, scratch.start("run ralph --max-iterations 30").record.id);
        let play = || project.round(&id, &Default::default(), &mut || false, |_| {}).unwrap().unwrap().record;
        let longest = (0..29).map(|_| play().progress.rounds.len()).max();
        let length = |record: Record| record.progress.rounds.len();
        let in_history = || length(project.history().next().unwrap().unwrap());
        assert_eq!((longest, in_history()), (Some(2 * LATEST), 29));
        assert_eq!((length(play()), in_history()), (30, 30));
    }
}
