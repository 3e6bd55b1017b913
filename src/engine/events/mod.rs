//! What each of a host's events does to a loop.

mod host;
mod order;
mod prompt;
mod session;
mod stop;
#[cfg(test)]
pub mod testing;
mod tools;

use std::cell::{Cell, OnceCell};
use std::io::Write;

use anyhow::Result;

pub use host::{Activity, EventKind, HostEvent, HostSession, Reply};

use super::{Caller, Project};
use crate::display::{Screen, banner, words};
use crate::language::{Reading, Situation};
use crate::store::holder::Origin;
use crate::store::record::{LoopChange, Record, Update};
use crate::store::{Detection, Grammars, OpenLoop, ProjectPaths, journal};

/// One event, with what is loaded for it. An ordinary message never loads the settings.
struct Handler<'a> {
    event: &'a HostEvent,
    host: &'a dyn HostSession,
    paths: ProjectPaths,
    caller: Caller,
    project: OnceCell<Project>,
    grammars: OnceCell<Grammars>,
    /// This event started a loop, and could not tell the agent its rules.
    unbriefed: Cell<bool>,
}

/// Adds to the `reply` as it goes, so that what was done before a fault is still told.
pub fn handle(
    event: &HostEvent,
    host: &dyn HostSession,
    paths: ProjectPaths,
    reply: &mut Reply,
) -> Result<()> {
    let session = Some(if event.session.is_empty() { "unnamed".into() } else { event.session.clone() });
    let caller =
        Caller { origin: Origin::Chat, session, process: host.process(), is_watched: host.shows_commands() };
    let (project, grammars, unbriefed) = Default::default();
    Handler { event, host, paths, caller, project, grammars, unbriefed }.handle(reply)
}

/// One line for whoever reads the hook's diagnostics.
pub fn log(text: &str) {
    let _ = writeln!(std::io::stderr(), "ralphloop: {}", words::line(text, 600));
}

impl Handler<'_> {
    fn handle(&self, reply: &mut Reply) -> Result<()> {
        let kind = &self.event.kind;
        // A subagent's events do not speak to the user.
        if matches!(kind, EventKind::Question | EventKind::AfterTools | EventKind::Stop { .. })
            && !self.event.in_subagent
        {
            self.show_notices(reply);
            self.hear_the_agent(reply)?;
        }
        let turn_is_over =
            matches!(kind, EventKind::Stop { .. } | EventKind::TurnFailed | EventKind::SessionEnd);
        if turn_is_over && self.paths.offer(&self.event.session).is_some() {
            self.project().drop_ask(&self.event.session)?;
        }
        match kind {
            EventKind::Prompt(text) => self.prompt(text, reply),
            EventKind::Question => self.question(reply),
            EventKind::BeforeTool { command } => self.before_tool(command.as_deref(), reply),
            EventKind::CommandRan { command, passed } => self.command_ran(command, *passed),
            EventKind::AfterTools => self.after_tools(reply),
            EventKind::Stop { reply: said, continued, background } => {
                // The host may write a move down only after the new session has begun.
                self.carry_over()?;
                self.stop(said, *continued, background, reply)
            }
            EventKind::TurnFailed => self.turn_failed(),
            EventKind::SessionStart { cleared } => self.session_start(*cleared, reply),
            EventKind::Compacted => self.compacted(reply),
            EventKind::SessionEnd => self.session_end(),
        }
    }

    fn project(&self) -> &Project {
        self.project.get_or_init(|| Project::open(self.paths.clone()))
    }

    fn grammars(&self) -> &Grammars {
        self.grammars.get_or_init(|| Grammars::load(&self.paths))
    }

    fn loops(&self) -> Vec<OpenLoop> {
        if self.paths.has_loops() { self.paths.loops() } else { Vec::new() }
    }

    fn own(&self) -> Option<OpenLoop> {
        self.loops().into_iter().find(|live| self.caller.owns(&live.record))
    }

    /// Takes in what is new in the session, and counts its tokens.
    fn follow(&self, record: &mut Record) -> Activity {
        let since = record.holder.turn.since.unwrap_or(record.started_at);
        let thorough = record.progress.limits.tokens > 0;
        let activity =
            self.host.activity(&mut record.holder.turn.cursor, since, thorough).unwrap_or_default();
        record.progress.spent.tokens = record.progress.spent.tokens.saturating_add(activity.tokens);
        activity.said.iter().for_each(|text| self.hear_checks(record, text));
        activity
    }

    /// Takes in the checks that a message of the agent's names.
    fn hear_checks(&self, record: &mut Record, text: &str) {
        if record.order.wants_own_checks() && text.contains("check") {
            let signals = self.grammars().grammar.signals(text, "");
            if signals.no_check || !signals.checks.is_empty() {
                record.progress.own_checks.name(&signals.checks);
            }
        }
    }

    /// What is new in the session, which stays new.
    fn peek(&self, record: &Record) -> Option<Activity> {
        let since = record.holder.turn.since.unwrap_or(record.started_at);
        self.host.activity(&mut record.holder.turn.cursor.clone(), since, false)
    }

    fn heeds(&self, reading: &Reading, situation: Situation) -> bool {
        self.project().settings.detection.heeds(reading, situation != Situation::Idle)
    }

    fn screen(&self) -> Screen {
        let commands_only = self.project().settings.detection == Detection::Off;
        Screen { columns: self.host.columns(), chat: true, commands_only }
    }

    /// Shows the user what was done, and logs the decision.
    fn show(&self, update: &Update, reply: &mut Reply) {
        reply.shown.push(banner::of(update, self.screen()));
        let goes_on = matches!(update.change, LoopChange::Continued(_) | LoopChange::Kept);
        if !goes_on && self.host.has_goal() {
            reply.note("a /goal is active too, and the loop's limits do not bind it. `/goal clear` ends it.");
        }
        if let Some(end) = &update.record.end {
            log(&format!("{}: {}", end.ending.name(), end.reason));
            // A user who has just typed is looking already.
            let is_looking =
                matches!(self.event.kind, EventKind::Prompt(_)) || update.change == LoopChange::Declined;
            if self.project().settings.notify && !is_looking {
                reply.notification =
                    Some(format!("Ralph loop {}: {}", end.ending.name(), banner::task(&update.record)));
            }
        } else if let LoopChange::Continued(advice) = update.change {
            log(&format!("go on: {}", advice.reason()));
        }
    }

    /// Shows what the agent did through MCP, whose tools have no way to reach the user.
    fn show_notices(&self, reply: &mut Reply) {
        for mut update in self.caller.process_id().map(|id| self.paths.take_notices(id)).unwrap_or_default() {
            if let LoopChange::Started(notes) = &mut update.change {
                notes.insert(0, "The agent started this loop.".into());
            }
            self.show(&update, reply);
        }
    }

    /// Names what is wrong with the user's settings and grammars, and the loops that we cannot read.
    fn report_faults(&self, reply: &mut Reply) {
        let faults = self.project().settings.faults.iter().chain(&self.grammars().faults).cloned();
        let newer = journal::of_newer_versions(&self.paths).map(|(_, why)| why);
        faults.chain(newer).take(5).for_each(|fault| reply.note(&fault));
    }
}

#[cfg(test)]
mod tests {
    use super::testing::Chat;

    #[test]
    fn with_detection_off_only_commands_start_and_a_named_cancel_still_ends() {
        let chat = Chat::new();
        chat.configure("detection: off");
        assert!(chat.say("start a ralph loop to tidy up").shown.is_empty());
        assert!(chat.say("/ralph-loop tidy up").shown[0].contains("Type /cancel-ralph to cancel"));
        assert!(chat.say("stop ralph").shown[0].contains("cancelled"));
    }
}
