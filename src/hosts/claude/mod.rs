//! Claude Code: its events, answers, transcript and install. No other folder knows the host.

mod answer;
mod event;
mod headless;
pub mod install;
mod reviewer;
mod sessions;
pub mod status_line;
mod transcript;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::input::HookInput;
use super::json::sum;
use super::setup::{HealthCheck, Installed};
use super::{Delivery, Host, var};
use crate::engine::events::{EventKind, Reply};
use crate::engine::outer::Agent;
use crate::engine::review::{Reviewer, Reviewers};
use crate::store::holder::HostProcess;
use crate::store::{Folders, ProjectPaths};

const PROGRAM: &str = "claude";
const SETTINGS_LIMIT: u64 = 8 << 20;

pub struct ClaudeCode;

impl Host for ClaudeCode {
    fn name(&self) -> &'static str {
        PROGRAM
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn decode(&self, json: &[u8]) -> Result<Delivery> {
        let mut input = HookInput::parse(json)?;
        let paths = session_paths(input.dir())?;
        let kind = event::kind(&mut input, json);
        if matches!(kind, Some(EventKind::SessionStart { .. })) {
            install::note_pulse(&paths.home);
        }
        let session = transcript::Transcript(std::mem::take(&mut input.transcript_path).into());
        Ok(Delivery::new(input, kind, session, paths))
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
        |name| super::reviewer(name.unwrap_or(PROGRAM))
    }

    fn process(&self) -> Option<HostProcess> {
        client_process()
    }

    fn project_variables(&self, root: &Path) -> Vec<(String, String)> {
        reviewer::project_variables(root)
    }

    fn tells_cost(&self) -> bool {
        true
    }

    fn is_installed(&self) -> bool {
        let settings = config_dir()
            .ok()
            .and_then(|dir| crate::text::read(&dir.join("settings.json"), SETTINGS_LIMIT).ok());
        settings.is_some_and(|settings| settings.contains("\"ralphloop@"))
    }

    fn install(&self, mcp: bool) -> Result<Installed> {
        install::install(&config_dir()?, mcp)
    }

    fn uninstall(&self) -> Result<Vec<String>> {
        install::uninstall(&config_dir()?)
    }

    fn inspect(&self, project: &Path) -> Result<Vec<HealthCheck>> {
        Ok(install::findings(&config_dir()?, project))
    }
}

fn number<T: std::str::FromStr>(name: &str) -> Option<T> {
    var(name)?.to_str()?.trim().parse().ok()
}

/// The tokens in and out that count in a reply's usage. Cache reads do not.
fn tokens(usage: &Value) -> [u64; 2] {
    [sum(usage, &["input_tokens", "cache_creation_input_tokens"]), sum(usage, &["output_tokens"])]
}

/// The tokens that count in a whole process's result, for every model that it used.
fn total_tokens(result: &Value) -> u64 {
    let models = result["modelUsage"].as_object().into_iter().flat_map(|models| models.values());
    let by_model =
        models.map(|usage| sum(usage, &["inputTokens", "cacheCreationInputTokens", "outputTokens"]));
    let of_last_turn = tokens(&result["usage"]).into_iter().fold(0, u64::saturating_add);
    by_model.fold(0, u64::saturating_add).max(of_last_turn)
}

/// The client's folder of settings, which holds ours.
pub fn config_dir() -> Result<PathBuf> {
    let given = var("CLAUDE_CONFIG_DIR").map(PathBuf::from);
    given
        .or_else(|| Some(std::env::home_dir()?.join(".claude")))
        .context("neither CLAUDE_CONFIG_DIR nor HOME is set")
}

pub fn folders() -> Result<Folders> {
    config_dir().map(folders_in)
}

pub fn folders_in(config_dir: PathBuf) -> Folders {
    Folders { of_user: config_dir, in_project: ".claude", not_work: &["worktrees/"] }
}

/// The project of the session that started this program. The agent's `cd` does not move it.
pub fn session_paths(dir: &Path) -> Result<ProjectPaths> {
    let folders = folders()?;
    Ok(var("CLAUDE_PROJECT_DIR").map_or_else(
        || ProjectPaths::around(&folders, dir),
        |root| ProjectPaths::new(&folders, root.as_ref()),
    ))
}

/// The client's process, when it started this program.
fn client_process() -> Option<HostProcess> {
    let told = number("CLAUDE_PID");
    told.or_else(crate::platform::parent_id).map(|id| HostProcess { id, guessed: told.is_none() })
}

/// The client of the MCP server. It sets no `CLAUDE_PID` for that, so one that the server sees is an outer client's.
pub fn server_client_id() -> Option<u32> {
    if var("CLAUDE_PLUGIN_ROOT").is_some() {
        crate::platform::parent_id()
    } else {
        client_process().map(|process| process.id)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_variable_that_is_no_number_counts_as_unset() {
        assert_eq!(
            ["CARGO_PKG_VERSION_MAJOR", "CARGO_PKG_NAME"].map(|name| super::number::<u32>(name).is_some()),
            [true, false]
        );
    }
}
