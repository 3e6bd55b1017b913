//! Plays events to the hook inside a unit test.

use serde_json::{Value, json};

use super::{Answer, Event, Hook};
use crate::engine::testing::Scratch;

pub struct Chat(pub Scratch);

impl Chat {
    pub fn new() -> Self {
        Self(Scratch::new())
    }

    pub fn configure(&self, yaml: &str) {
        let home = &self.0.project.place.home;
        std::fs::create_dir_all(home).unwrap();
        std::fs::write(home.join("config.yaml"), yaml).unwrap();
    }

    pub fn send(&self, name: &str, fields: Value) -> Answer {
        let place = self.0.project.place.clone();
        let mut event = json!({ "hook_event_name": name, "session_id": "s", "cwd": place.root });
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let mut answer = Answer::default();
        Hook::new(Event::read(event.to_string().as_bytes()).unwrap(), place, None)
            .handle(&mut answer)
            .unwrap();
        answer
    }

    pub fn say(&self, prompt: &str) -> Answer {
        self.send("UserPromptSubmit", json!({ "prompt": prompt }))
    }
}
