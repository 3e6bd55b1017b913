//! `codex exec`, as the outer loop starts it for each round.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::stream::ExecStream;
use crate::engine::outer::{Agent, AgentStream};
use crate::hosts::headless::{self, NEW_SESSION, OWN_FORMAT, Refused, WORK_HERE};
use crate::hosts::stream::JsonLines;

const REFUSED: &Refused = &[
    (&["--json", "--output-schema"], OWN_FORMAT),
    (&["resume", "fork"], NEW_SESSION),
    (&["--cd", "-C", "--worktree", "--cloud", "--remote"], WORK_HERE),
];

pub struct Client {
    program: PathBuf,
    flags: Vec<String>,
}

impl Client {
    pub fn find(flags: &[String]) -> Result<Self> {
        headless::refuse(flags, REFUSED)?;
        Ok(Self { program: headless::program(&super::Codex)?, flags: flags.into() })
    }
}

impl Agent for Client {
    fn command(&self, _: Option<f64>) -> Command {
        let mut command = Command::new(&self.program);
        // The prompt comes first, or a flag that takes a list would take it.
        command.args(["exec", "--json", "-"]).args(&self.flags);
        command
    }

    fn stream(&self) -> Option<Box<dyn AgentStream>> {
        Some(Box::new(JsonLines::<ExecStream>::default()))
    }

    fn flags_to_allow(&self, _: &BTreeSet<String>) -> String {
        "--sandbox workspace-write".into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_flag_that_moves_the_work_is_named() {
        assert!(
            super::Client::find(&["--cd=/".into()]).err().unwrap().to_string().starts_with("--cd cannot")
        );
    }
}
