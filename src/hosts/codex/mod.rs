//! Codex CLI: its events, answers, transcript, headless mode and install.

mod answer;
mod event;
mod headless;
mod install;
mod reviewer;
mod stream;
mod transcript;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::input::HookInput;
use super::setup::{HealthCheck, Installed};
use super::{Delivery, Host};
use crate::engine::events::Reply;
use crate::engine::outer::Agent;
use crate::engine::review::{Reviewer, Reviewers};

pub struct Codex;

impl Host for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn title(&self) -> &'static str {
        "Codex"
    }

    fn decode(&self, json: &[u8]) -> Result<Delivery> {
        let mut input = HookInput::parse(json)?;
        let paths = super::paths_around(input.dir())?;
        let rollout = PathBuf::from(&input.transcript_path);
        let passed = |call: &str| paths.has_loops().then(|| transcript::passed(&rollout, call)).flatten();
        let kinds = event::kinds(&mut input, json, &passed);
        Ok(Delivery::new(input, kinds, transcript::session(&rollout), paths))
    }

    fn encode(&self, name: &str, reply: &Reply) -> Option<Value> {
        answer::encode(name, reply)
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

/// The tokens that count in a usage. Cache reads do not.
fn tokens(usage: &Value) -> u64 {
    let sum = |keys| super::json::sum(usage, keys);
    sum(&["input_tokens", "output_tokens"]).saturating_sub(sum(&["cached_input_tokens"]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn cached_input_is_not_counted() {
        let usage =
            serde_json::json!({ "input_tokens": 1000, "cached_input_tokens": 900, "output_tokens": 5 });
        assert_eq!(super::tokens(&usage), 105);
    }
}
