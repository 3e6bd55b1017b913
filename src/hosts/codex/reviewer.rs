//! Codex as a reviewer: a fresh session in the read-only sandbox, with no hooks, servers or project settings.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::stream::ExecStream;
use crate::engine::review::{ReviewAnswer, ReviewJob, Reviewer, SCHEMA};
use crate::hosts::stream::JsonLines;
use crate::hosts::{Host, review};

const FLAGS: [&str; 8] = [
    "exec",
    "--json",
    "--sandbox",
    "read-only",
    "--ephemeral",
    "--skip-git-repo-check",
    "--disable",
    "hooks",
];
/// What could act outside the sandbox is turned off. `--disable` would fail on a name that a version lacks.
const SETTINGS: [&str; 6] = [
    "project_doc_max_bytes=0",
    "approval_policy=never",
    "notify=[]",
    "features.apps=false",
    "features.plugins=false",
    "features.multi_agent=false",
];
const SCHEMA_FILE: &str = "verdict.json";
const CONFIG_LIMIT: u64 = 8 << 20;

pub struct ClientReviewer;

impl Reviewer for ClientReviewer {
    fn review(&self, job: &mut ReviewJob) -> ReviewAnswer {
        review::ask(command(job), &review::from_outside(job), JsonLines::<ExecStream>::default(), job)
    }
}

fn command(job: &ReviewJob) -> Result<Command> {
    let (mut command, wiring) = (review::client(super::Codex.name(), job)?, super::install::wiring()?);
    let desk =
        review::desk(&wiring.own_dir(), SCHEMA_FILE, SCHEMA).context("cannot write the verdict's schema")?;
    let settings = SETTINGS.map(String::from).into_iter().chain(servers_off(&wiring.dir.join("config.toml")));
    command.current_dir(desk).args(FLAGS).args(settings.flat_map(|setting| ["-c".into(), setting]));
    command.args(["--output-schema", SCHEMA_FILE, "-"]);
    Ok(command)
}

/// The user's MCP servers run outside the sandbox, and can only be turned off by name.
fn servers_off(config: &Path) -> Vec<String> {
    let config =
        crate::text::read(config, CONFIG_LIMIT).ok().and_then(|text| text.parse::<toml::Table>().ok());
    let servers = config.as_ref().and_then(|config| config.get("mcp_servers")?.as_table());
    servers.into_iter().flatten().map(|(name, _)| format!("mcp_servers.{name}.enabled=false")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_of_the_users_servers_is_turned_off() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "model = 'm'\n[mcp_servers.db]\ncommand = 'x'\n").unwrap();
        assert_eq!(super::servers_off(file.path()), ["mcp_servers.db.enabled=false"]);
    }
}
