//! Our hooks in Codex's `hooks.json`. Codex skips them in silence until the user has approved them.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Codex;
use crate::hosts::json::{items, text};
use crate::hosts::setup::{HealthCheck, Hook, Installed, Wiring, bad, good};
use crate::hosts::{Host, var};
use crate::platform;

/// An approval holds for one command and time limit, so a change here makes every user approve again.
const HOOKS: [Hook; 6] = [
    ("UserPromptSubmit", 300),
    ("PreToolUse", 86_400),
    ("PostToolUse", 600),
    ("Stop", 86_400),
    ("SessionStart", 600),
    ("SessionEnd", 3),
];
const APPROVE: &str = "start `codex`, type /hooks, and approve ralphloop's hooks";
const PATIENCE: Duration = Duration::from_secs(20);

pub fn wiring() -> Result<Wiring> {
    let dir = var("CODEX_HOME").map(Into::into).or_else(|| Some(std::env::home_dir()?.join(".codex")));
    Ok(Wiring {
        host: &Codex,
        dir: std::path::absolute(dir.context("neither CODEX_HOME nor HOME is set")?)?,
        file: "hooks.json",
        allow_comments: false,
        hooks: &HOOKS,
        handler: |command, seconds| json!({ "type": "command", "command": command, "timeout": seconds }),
    })
}

pub fn install(mcp: bool) -> Result<Installed> {
    let wiring = wiring()?;
    let installed = wiring.install(mcp)?;
    Ok(Installed { to_do: approval(&wiring, &wiring.dir).into_chore().into_iter().collect(), ..installed })
}

pub fn inspect(project: &Path) -> Result<Vec<HealthCheck>> {
    let wiring = wiring()?;
    let mut findings = wiring.inspect();
    if findings.iter().all(|finding| finding.ok) {
        findings.push(approval(&wiring, project));
    }
    Ok(findings)
}

fn approval(wiring: &Wiring, project: &Path) -> HealthCheck {
    let Some(list) = list_hooks(project) else {
        return bad(
            "Codex could not be asked whether the hooks are approved",
            format!("install or update it, then {APPROVE}"),
        );
    };
    judge(&Vec::from_iter(
        items(&list["data"][0]["hooks"]).filter(|hook| wiring.is_ours(text(&hook["command"]))),
    ))
}

fn judge(ours: &[&Value]) -> HealthCheck {
    let runs = |hook: &&Value| {
        hook["enabled"] != false && matches!(text(&hook["trustStatus"]), "trusted" | "managed")
    };
    if ours.len() < HOOKS.len() {
        bad(
            "Codex does not load the hooks",
            "update it, and remove `hooks = false` under [features] in its config.toml",
        )
    } else if ours.len() > HOOKS.len() {
        bad(
            "Codex loads the hooks twice",
            "remove ralphloop's from the project's .codex/hooks.json or config.toml",
        )
    } else if ours.iter().all(runs) {
        good("Codex has the user's approval for the hooks")
    } else {
        bad("Codex skips hooks that are not approved, in silence", APPROVE)
    }
}

/// Asks Codex's own server. It drops the question if its input is closed before it has answered.
fn list_hooks(project: &Path) -> Option<Value> {
    let mut command = Command::new(platform::program(Codex.name()));
    command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = platform::in_own_group(&mut command).spawn().ok()?;
    let us = json!({ "name": "ralphloop", "version": env!("CARGO_PKG_VERSION") });
    let greeting = json!({ "id": 1, "method": "initialize", "params": { "clientInfo": us } });
    let question =
        json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [project.to_string_lossy()] } });
    let _ = server.stdin.as_mut().map(|input| writeln!(input, "{greeting}\n{question}"));
    let (output, (sender, answers)) = (server.stdout.take(), mpsc::channel());
    std::thread::spawn(move || {
        let lines =
            output.into_iter().flat_map(|output| BufReader::new(output).lines().map_while(Result::ok));
        let mut messages = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        sender.send(messages.find(|message| message["id"] == 2))
    });
    let answer = answers.recv_timeout(PATIENCE);
    platform::kill_group(server.id());
    let _ = server.wait();
    answer.ok()??.get("result").cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hook_must_be_loaded_once_enabled_and_approved() {
        let trusted = json!({ "trustStatus": "trusted", "enabled": true });
        let with = |last: &[&Value]| judge(&[&[&trusted; HOOKS.len() - 1], last].concat());
        assert!(with(&[&trusted]).ok);
        assert!(
            with(&[]).what.contains("does not load") && with(&[&trusted, &trusted]).what.contains("twice")
        );
        for hook in
            [json!({ "trustStatus": "modified" }), json!({ "trustStatus": "trusted", "enabled": false })]
        {
            assert_eq!(with(&[&hook]).fix.unwrap(), APPROVE);
        }
    }
}
