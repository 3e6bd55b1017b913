//! Plays events to the engine inside a unit test.

use std::cell::RefCell;

use super::{Activity, EventKind, HostEvent, HostSession, Reply};
use crate::engine::testing::Scratch;

pub struct Chat {
    pub scratch: Scratch,
    /// What the next events have in common.
    pub event: HostEvent,
    /// The host's notes on background commands, which the next look that moves a cursor takes.
    pub finished: RefCell<Vec<String>>,
}

impl HostSession for Chat {
    fn activity(&self, cursor: &mut serde_json::Value, _: jiff::Timestamp, _: bool) -> Option<Activity> {
        let (finished, read) = (self.finished.borrow(), cursor.as_u64().unwrap_or(0) as usize);
        *cursor = finished.len().into();
        (!finished.is_empty())
            .then(|| Activity { finished: finished[read..].to_vec(), ..Activity::default() })
    }
}

impl Chat {
    pub fn new() -> Self {
        Self {
            scratch: Scratch::new(),
            event: HostEvent { session: "s".into(), ..HostEvent::default() },
            finished: RefCell::default(),
        }
    }

    pub fn configure(&self, yaml: &str) {
        let home = &self.scratch.project.paths.home;
        std::fs::create_dir_all(home).unwrap();
        std::fs::write(home.join("config.yaml"), yaml).unwrap();
    }

    pub fn send(&self, kind: EventKind) -> Reply {
        let mut reply = Reply::default();
        super::handle(
            &HostEvent { kind, ..self.event.clone() },
            self,
            self.scratch.project.paths.clone(),
            &mut reply,
        )
        .unwrap();
        reply
    }

    pub fn say(&self, prompt: &str) -> Reply {
        self.send(EventKind::Prompt(prompt.into()))
    }

    pub fn stop(&self, reply: &str, background: &[&str]) -> Reply {
        let background = background.iter().map(ToString::to_string).collect();
        self.send(EventKind::Stop { reply: reply.into(), continued: false, background })
    }
}
