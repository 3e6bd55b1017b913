//! Keeps a record and its state file in step: edits flow in, our own changes flow out.
//!
//! No key here names a command. A state file cannot make us run one.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::Settings;
use super::holder::{Origin, RunState};
use super::record::Record;
use super::state_file::StateFile;
use crate::conditions::{Condition, EpicCondition, PassesCondition};
use crate::rules::{DEFAULT_PROMISE, Finish, Limits};

/// The state file of a project's first loop.
pub const MAIN: &str = "ralph-loop.local.md";
pub const AGENT: &str = "agent-loop.local.md";
pub const EPIC: &str = "bd-epic-loop.local.md";
/// How the name of every state file that we make begins.
pub const OURS: &str = "ralph-loop.";

pub fn is_state_file(name: &str) -> bool {
    name == AGENT || name == EPIC || name.starts_with(OURS) && name.ends_with(".local.md")
}

/// The loop that a file written by something else describes.
pub fn adopt(name: &str, file: &StateFile, settings: &Settings) -> Result<Record> {
    let mut record = Record { file: name.into(), ..Record::new(Origin::File) };
    record.holder.session = file.text("session_id")?;
    let (order, promise) = (&mut record.order, file.text("completion_promise")?);
    if name == EPIC {
        let id = file.text("epic_id")?.context("`epic_id` is missing")?;
        order.task = Some(format!("drain epic {id}"));
        order.conditions.add(Condition::Epic(EpicCondition { id, edited_id: None }));
    } else if name == AGENT
        && promise.is_none()
        && file.number::<u32>("max_iterations")?.is_some_and(|n| n > 0)
    {
        order.conditions.add(Condition::Passes(PassesCondition {}));
    } else {
        anyhow::ensure!(file.has("iteration") || !file.body.trim().is_empty(), "it holds no loop");
        record.progress.agent_sets_limit = name == AGENT && file.text("max_iterations")?.is_none();
    }
    order.promise = promise.unwrap_or_else(|| DEFAULT_PROMISE.into());
    order.task =
        order.task.take().or_else(|| file.body.lines().find(|line| !line.trim().is_empty()).map(Into::into));
    record.started_at = started_at(file).unwrap_or(record.started_at);
    record.progress.limits = settings.limits_for(record.order.terms());
    read(file, &mut record)?;
    // Some scripts count from 0. The round that has just ended was the first all the same.
    record.progress.iteration = record.progress.iteration.max(1);
    Ok(record)
}

pub fn started_at(file: &StateFile) -> Option<Timestamp> {
    file.text("started_at").ok()??.parse().ok()
}

/// Obeys what was edited. A key that was deleted leaves its value as it was.
pub fn read(file: &StateFile, record: &mut Record) -> Result<()> {
    let state = &mut record.progress;
    record.holder.state = match (file.flag("active")?, record.holder.state) {
        (Some(true), _) => RunState::Running,
        (Some(false), RunState::Running) => RunState::Pausing,
        (_, state) => state,
    };
    // `git checkout` can put an old copy back, round after round. An epic's count falls by design, under its ceiling.
    let least = if record.order.terms().counts_down || record.holder.origin == Origin::File {
        0
    } else {
        state.iteration
    };
    state.iteration = file.number("iteration")?.unwrap_or(state.iteration).max(least);
    let limits = Limits {
        iterations: file.number("max_iterations")?.unwrap_or(state.limits.iterations),
        seconds: file.number("max_seconds")?.unwrap_or(state.limits.seconds),
        tokens: file.number("max_tokens")?.unwrap_or(state.limits.tokens),
        ..state.limits
    };
    if let Some(epic) = record.order.conditions.epic_mut() {
        state.open =
            file.number::<i64>("last_open_count")?.map_or(state.open, |count| u32::try_from(count).ok());
        epic.edited_id = file.text("epic_id")?.filter(|edited| *edited != epic.id);
    }
    record.order.edited_promise =
        file.text("completion_promise")?.filter(|edited| edited.trim() != record.order.promise.trim());
    if let Some(edited) = started_at(file).filter(|edited| *edited != record.started_at) {
        let earlier = record.started_at.as_millisecond().saturating_sub(edited.as_millisecond());
        state.spent.millis = state.spent.millis.saturating_add_signed(earlier);
        record.started_at = edited;
    }
    record.set_limits(limits);
    record.order.prompt.clone_from(&file.body);
    Ok(())
}

/// Whether Prettier may be run over the project, and so over our file.
pub fn may_meet_prettier(root: &Path, record: &Record) -> bool {
    let is_sign = |name: &String| name == "package.json" || name.contains("prettier");
    record.order.conditions.label().is_some_and(|check| check.contains("prettier"))
        || record.order.prompt.contains("prettier")
        || super::disk::names(root).iter().any(is_sign)
}

pub fn write(record: &Record, file: &mut StateFile) {
    let state = &record.progress;
    file.set("active", !record.holder.is_paused());
    file.set("iteration", state.iteration);
    file.set("max_iterations", state.limits.iterations);
    for (key, limit) in [("max_seconds", state.limits.seconds), ("max_tokens", state.limits.tokens)] {
        if limit > 0 || file.has(key) {
            file.set(key, limit);
        }
    }
    if let Some(epic) = record.order.conditions.epic() {
        file.set("epic_id", epic.current_id());
        file.set("last_open_count", state.open.map_or(-1, i64::from));
    }
    let terms = record.order.terms();
    if !terms.counts_down && terms.finish != Finish::LastPass
        || file.text("completion_promise").is_ok_and(|old| old.is_some())
    {
        file.set("completion_promise", record.order.promise());
    }
    if started_at(file) != Some(record.started_at) {
        file.set("started_at", record.started_at.to_string());
    }
    if record.holder.session.is_some() || file.has("session_id") {
        file.set("session_id", record.holder.session.clone());
    }
    file.body.clone_from(&record.order.prompt);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adopted(name: &str, front: &str) -> Result<Record> {
        adopt(
            name,
            &StateFile::parse(format!("---\n{front}\n---\ntask").as_bytes()).unwrap(),
            &Settings::default(),
        )
    }

    #[test]
    fn foreign_files_get_their_defaults_and_never_a_command() {
        let Record { order, progress, .. } = adopted(EPIC, "epic_id: t-1").unwrap();
        assert_eq!(
            (order.terms().counts_down, progress.iteration, progress.limits.iterations, progress.open),
            (true, 1, 10, None)
        );
        assert_eq!(adopted(EPIC, "iteration: 1").unwrap_err().to_string(), "`epic_id` is missing");
        let passes = adopted(AGENT, "max_iterations: 3 # passes\ncompletion_promise: null").unwrap();
        assert_eq!(passes.order.terms().finish, Finish::LastPass);
        assert_eq!(
            adopted(MAIN, "completion_promise: tests pass\nverify: rm x").unwrap().order.conditions.label(),
            None
        );
    }

    #[test]
    fn an_edited_promise_is_obeyed_but_remembered_as_edited() {
        let mut record = adopted(MAIN, "completion_promise: A").unwrap();
        let mut file = StateFile::default();
        write(&record, &mut file);
        for (promise, edited) in [("B", true), ("A", false)] {
            file.set("completion_promise", promise);
            read(&file, &mut record).unwrap();
            assert_eq!((record.order.promise(), record.order.is_edited()), (promise, edited));
        }
    }
}
