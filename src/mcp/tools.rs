//! The four tools. What an agent may not do is enforced in `ops`.

use anyhow::{Context, Result, ensure};

use super::arguments::{ALL, Argument};
use crate::display::report::Status;
use crate::display::{banner, brief, words};
use crate::engine::{Caller, Project, Request};
use crate::language::{Frame, Grammar};
use crate::store::OpenLoop;
use crate::store::record::{LoopChange, Update};

/// A description costs context in every chat, so it is short.
pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub takes: &'static [Argument],
    pub only_reads: bool,
    pub run: fn(&Door, Frame) -> Result<String>,
}

pub const TOOLS: [Tool; 4] = [
    Tool {
        name: "start_loop",
        about: "Start a ralph loop: each time you stop, you get the task again until the condition holds. \
                Needs a task or an epic.",
        takes: ALL,
        only_reads: false,
        run: Door::start,
    },
    Tool {
        name: "loop_status",
        about: "This session's ralph loop, and how the last one ended.",
        takes: &[],
        only_reads: true,
        run: Door::status,
    },
    Tool {
        name: "amend_loop",
        about: "Change a loop that you started. In the user's loop you can only lower max_iterations.",
        takes: ALL.split_at(1).1,
        only_reads: false,
        run: Door::amend,
    },
    Tool {
        name: "cancel_loop",
        about: "End a loop that you started.",
        takes: &[],
        only_reads: false,
        run: Door::cancel,
    },
];

/// The project as one session's agent reaches it.
///
/// Settings and grammar are read once. They can name commands and limits, and the agent can write to them.
pub struct Door {
    pub project: Project,
    pub grammar: Grammar,
    pub caller: Caller,
    /// The session's hooks are turned off, so a loop would lie in wait for some other session.
    pub unserved: bool,
}

impl Door {
    fn start(&self, frame: Frame) -> Result<String> {
        ensure!(!self.unserved, "no loop can start here: this session is run by ralphloop itself");
        ensure!(frame.task.is_some() || frame.epic.is_some(), "give a `task` or an `epic`");
        Ok(self.tell(&self.project.start(&self.grammar, &self.request(frame))?))
    }

    fn status(&self, _: Frame) -> Result<String> {
        let mut status = Status::of(&self.project.paths);
        status.loops.retain(|record| self.caller.owns(record));
        // Hundreds of rounds, or a long task, would cost more context than they tell.
        for record in status.loops.iter_mut().chain(&mut status.last) {
            let rounds = &mut record.progress.rounds;
            rounds.drain(..rounds.len().saturating_sub(1));
            record.order.task = record.order.task.as_deref().map(|task| words::line(task, 400));
        }
        Ok(words::json(&status.json()))
    }

    fn amend(&self, frame: Frame) -> Result<String> {
        ensure!(frame != Frame::default(), "give a condition or a limit to change");
        Ok(self.tell(&self.project.amend(&self.grammar, &self.own()?, &self.request(frame))?))
    }

    fn cancel(&self, _: Frame) -> Result<String> {
        Ok(self.tell(&self.project.cancel(&self.own()?, &self.caller)?))
    }

    fn own(&self) -> Result<OpenLoop> {
        self.project.own(&self.caller).context("this session has no loop")
    }

    fn request(&self, frame: Frame) -> Request {
        let (prompt, dir) = (frame.task.clone().unwrap_or_default(), self.project.paths.root.clone());
        Request { caller: self.caller.clone(), frame, prompt, dir, ..Request::default() }
    }

    /// What the agent is told. The user is told by the next hook.
    fn tell(&self, done: &Update) -> String {
        let record = &done.record;
        let mut lines = vec![match &record.end {
            Some(end) => format!("The loop has ended: {}.", end.reason),
            None => brief::start(record),
        }];
        if let LoopChange::Started(notes) = &done.change {
            lines.extend(notes.iter().cloned());
        }
        if record.end.is_none() {
            lines.extend(banner::doubts(record).map(|why| format!("Not checked: {why}.")));
        }
        let keep = |client| self.project.paths.keep_notice(client, &record.id, done.change.clone());
        if let Some(Err(cause)) = self.caller.process_id().map(keep) {
            lines.push(format!("Tell the user of this, since no banner can be shown: {cause:#}."));
        }
        words::visible(&lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::super::arguments::schema;
    use super::*;

    #[test]
    fn the_tools_cost_little_context() {
        let size = |tool: &Tool| tool.name.len() + tool.about.len() + words::json(&schema(tool.takes)).len();
        let bytes: usize = TOOLS.iter().map(size).sum();
        assert!(bytes < 1500, "{bytes}");
    }
}
