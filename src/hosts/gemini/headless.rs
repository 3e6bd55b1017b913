//! Gemini without a terminal, as the outer loop starts it for each round.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::stream::GeminiStream;
use crate::engine::outer::{Agent, AgentStream};
use crate::hosts::headless::{self, NEW_SESSION, OWN_FORMAT, Refused, WORK_HERE};
use crate::hosts::stream::JsonLines;

const EDITORS: [&str; 2] = ["replace", "write_file"];
const REFUSED: &Refused = &[
    (&["--output-format", "-o", "--prompt-interactive", "-i", "--acp"], OWN_FORMAT),
    (&["--resume", "-r", "--session-id", "--session-file"], NEW_SESSION),
    (&["--worktree", "-w"], WORK_HERE),
];

pub struct Client {
    program: PathBuf,
    flags: Vec<String>,
}

impl Client {
    pub fn find(flags: &[String]) -> Result<Self> {
        headless::refuse(flags, REFUSED)?;
        Ok(Self { program: headless::program(&super::Gemini)?, flags: flags.into() })
    }
}

impl Agent for Client {
    fn command(&self, _: Option<f64>) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-o", "stream-json"]).args(&self.flags).env(super::OFF, "1");
        command
    }

    fn stream(&self) -> Option<Box<dyn AgentStream>> {
        Some(Box::new(JsonLines::<GeminiStream>::default()))
    }

    fn flags_to_allow(&self, tools: &BTreeSet<String>) -> String {
        let only_edits = tools.iter().all(|tool| EDITORS.contains(&tool.as_str()));
        format!("--approval-mode {}", if only_edits { "auto_edit" } else { "yolo" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_allows_no_more_than_was_denied() {
        let client = Client { program: PathBuf::new(), flags: Vec::new() };
        let hint = |tool: &str| client.flags_to_allow(&[tool.into()].into());
        assert_eq!(
            ["replace", "run_shell_command"].map(hint),
            ["--approval-mode auto_edit", "--approval-mode yolo"]
        );
    }
}
