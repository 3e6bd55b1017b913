//! Gemini CLI: its events, answers, transcript, headless mode and install.

mod answer;
mod event;
mod headless;
mod install;
mod memo;
mod reviewer;
mod stream;
mod transcript;

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::input::HookInput;
use super::setup::{HealthCheck, Installed};
use super::{Delivery, Host};
use crate::engine::events::Reply;
use crate::engine::outer::Agent;
use crate::engine::review::{Reviewer, Reviewers};

/// As `RALPHLOOP_OFF`. On GitHub Actions, Gemini hands its hooks few variables but those with this prefix.
const OFF: &str = "GEMINI_CLI_RALPHLOOP_OFF";

pub struct Gemini;

impl Host for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn decode(&self, json: &[u8]) -> Result<Delivery> {
        let mut input = HookInput::parse(json)?;
        let paths = super::paths_around(input.dir())?;
        let session = transcript::session(input.transcript_path.as_ref());
        if super::var(OFF).is_some() {
            return Ok(Delivery::new(input, Vec::new(), session, paths));
        }
        let mut memo = memo::Memo::open(&paths.home, &input.session_id);
        let (kinds, name) = (event::kinds(&mut input, json, &mut memo), input.hook_event_name.clone());
        let settle = Box::new(move |reply: &mut Reply| memo.settle(&name, reply));
        Ok(Delivery { settle, ..Delivery::new(input, kinds, session, paths) })
    }

    fn encode(&self, name: &str, reply: &Reply) -> Option<Value> {
        Some(answer::encode(name, reply))
    }

    fn agent(&self, flags: &[String]) -> Result<Box<dyn Agent>> {
        Ok(Box::new(headless::Client::find(flags)?))
    }

    fn reviewer(&self) -> Box<dyn Reviewer> {
        Box::new(reviewer::ClientReviewer)
    }

    fn reviewers(&self) -> Reviewers {
        |name| super::reviewer(name.unwrap_or(Self.name()))
    }

    fn project_variables(&self, root: &Path) -> Vec<(String, String)> {
        reviewer::project_variables(root)
    }

    fn is_installed(&self) -> bool {
        install::wiring().is_ok_and(|wiring| wiring.is_installed())
    }

    fn install(&self, mcp: bool) -> Result<Installed> {
        install::install(mcp)
    }

    fn uninstall(&self) -> Result<Vec<String>> {
        install::wiring()?.uninstall()
    }

    fn inspect(&self, project: &Path) -> Result<Vec<HealthCheck>> {
        install::inspect(project)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_is_an_empty_object_or_gemini_would_show_our_diagnostics() {
        assert_eq!(Gemini.encode("AfterAgent", &Reply::default()), Some(serde_json::json!({})));
    }
}
