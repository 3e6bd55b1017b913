//! Serves one of the client's events. Whatever goes wrong, the message goes through and the turn can end.

mod answer;
mod event;
mod order;
mod prompt;
mod session;
mod stop;
#[cfg(test)]
mod testing;
mod tools;

use std::cell::{Cell, OnceCell};
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use answer::Answer;
use event::Event;

use crate::display::{Screen, banner, words};
use crate::engine::{Caller, Change, Done, Project};
use crate::language::{Reading, Situation};
use crate::store::record::Origin;
use crate::store::{Detection, Grammars, Live, Place, journal};

/// The client indents what a hook shows, and keeps a margin.
const INDENT: usize = 7;

/// One event, with what is loaded for it. An ordinary message never loads the settings.
struct Hook {
    event: Event,
    place: Place,
    caller: Caller,
    project: OnceCell<Project>,
    grammars: OnceCell<Grammars>,
    /// This event started a loop, and could not tell the agent its rules.
    unbriefed: Cell<bool>,
}

/// Reads an event from stdin and answers on stdout.
pub fn serve() {
    std::panic::set_hook(Box::new(|panic| {
        let mut answer = Answer::default();
        answer.note(&format!("a bug was met, and nothing was blocked: {panic}"));
        send(&answer, "");
        std::process::exit(0);
    }));
    let (mut answer, mut name) = (Answer::default(), String::new());
    let served = Event::read(std::io::stdin().lock()).and_then(|event| {
        if super::is_switched_off() {
            return Ok(());
        }
        name.clone_from(&event.hook_event_name);
        let place = super::session_place(Path::new(if event.cwd.is_empty() { "." } else { &event.cwd }))?;
        Hook::new(event, place, super::client_id()).handle(&mut answer)
    });
    if let Err(cause) = served {
        log(&format!("{cause:#}"));
        answer.note(&format!("{cause:#}"));
    }
    send(&answer, &name);
}

fn send(answer: &Answer, event: &str) {
    if let Some(json) = answer.json(event) {
        // If the client has gone, there is nobody to tell.
        let _ = writeln!(std::io::stdout(), "{}", words::json(&json));
    }
}

fn log(text: &str) {
    let _ = writeln!(std::io::stderr(), "ralphloop: {}", words::line(text, 600));
}

impl Hook {
    fn new(event: Event, place: Place, host: Option<u32>) -> Self {
        let session = Some(event.session_id.clone()).filter(|id| !id.is_empty()).or(Some("unnamed".into()));
        let caller = Caller { origin: Origin::Chat, session, host };
        Self {
            event,
            place,
            caller,
            project: OnceCell::new(),
            grammars: OnceCell::new(),
            unbriefed: Cell::new(false),
        }
    }

    fn handle(&self, answer: &mut Answer) -> Result<()> {
        // What the agent did through MCP. A subagent's hooks do not speak to the user.
        if matches!(&*self.event.hook_event_name, "PostToolBatch" | "Stop") && self.event.agent_id.is_none() {
            Done::take_unshown(&self.place, &self.caller).iter().for_each(|done| self.show(done, answer));
        }
        if matches!(&*self.event.hook_event_name, "PreToolUse" | "PostToolBatch" | "Stop") {
            self.hear_the_agent(answer)?;
        }
        let turn_is_over = matches!(&*self.event.hook_event_name, "Stop" | "StopFailure" | "SessionEnd");
        if turn_is_over && self.place.offer(&self.event.session_id).is_some() {
            self.project().drop_ask(&self.event.session_id)?;
        }
        match self.event.hook_event_name.as_str() {
            "UserPromptSubmit" => self.prompt(answer),
            "Stop" => self.stop(answer),
            "StopFailure" => self.stop_failure(),
            "PostToolBatch" => self.after_tools(answer),
            "PreToolUse" => self.before_tool(answer),
            "SessionStart" => self.session_start(answer),
            "SessionEnd" => self.session_end(),
            other => {
                log(&format!("the event {other} is not one of ours, so it is ignored"));
                Ok(())
            }
        }
    }

    fn project(&self) -> &Project {
        self.project.get_or_init(|| Project::open(self.place.clone()))
    }

    fn grammars(&self) -> &Grammars {
        self.grammars.get_or_init(|| Grammars::load(&self.place))
    }

    fn transcript(&self) -> &Path {
        Path::new(&self.event.transcript_path)
    }

    fn loops(&self) -> Vec<Live> {
        if self.place.has_loops() { self.place.loops() } else { Vec::new() }
    }

    fn own(&self) -> Option<Live> {
        self.loops().into_iter().find(|live| self.caller.owns(&live.record))
    }

    fn heeds(&self, reading: &Reading, situation: Situation) -> bool {
        self.project().settings.detection.heeds(reading, situation != Situation::Idle)
    }

    fn screen(&self) -> Screen {
        let columns =
            super::number("COLUMNS").filter(|&columns| columns > 0).unwrap_or(80usize).saturating_sub(INDENT);
        Screen { columns, chat: true, commands_only: self.project().settings.detection == Detection::Off }
    }

    /// Shows the user what was done, and logs the decision.
    fn show(&self, done: &Done, answer: &mut Answer) {
        answer.shown.push(banner::of(done, self.screen()));
        if let Some(end) = &done.record.end {
            log(&format!("{}: {}", end.ending.name(), end.reason));
            // A user who has just typed is looking already.
            if self.project().settings.notify
                && self.event.hook_event_name != "UserPromptSubmit"
                && done.change != Change::Declined
            {
                answer.notification =
                    Some(format!("Ralph loop {}: {}", end.ending.name(), banner::task(&done.record)));
            }
        } else if let Change::Continued(advice) = done.change {
            log(&format!("go on: {}", advice.reason()));
        }
    }

    /// Names what is wrong with the user's settings and grammars, and the loops that we cannot read.
    fn report_faults(&self, answer: &mut Answer) {
        let faults = self.project().settings.faults.iter().chain(&self.grammars().faults).cloned();
        let newer = journal::of_newer_versions(&self.place).map(|(_, why)| why);
        faults.chain(newer).take(5).for_each(|fault| answer.note(&fault));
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
