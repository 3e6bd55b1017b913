//! The client without a terminal, as the outer loop starts it for each round.

mod stream;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::engine::outer::{Agent, AgentStream};
use crate::hosts::headless::{self, NEW_SESSION, OWN_FORMAT, Refused, WORK_HERE};
use crate::hosts::stream::JsonLines;

/// Only the partial messages carry a reply's output tokens before the turn is over.
const FIXED: [&str; 4] =
    ["--print", "--verbose", "--output-format=stream-json", "--include-partial-messages"];
const BUDGET: &str = "--max-budget-usd";
const EDITORS: [&str; 3] = ["Edit", "Write", "NotebookEdit"];
const REFUSED: &Refused = &[
    (&["--output-format", "--input-format"], OWN_FORMAT),
    (&["--continue", "-c", "--resume", "-r", "--session-id", "--from-pr"], NEW_SESSION),
    (&["--worktree", "-w", "--background", "--bg", "--cloud", "--teleport"], WORK_HERE),
];

/// The client, and the user's flags for it.
pub struct Client {
    program: PathBuf,
    flags: Vec<String>,
    /// The user's own cap on one round's dollars.
    cap: Option<f64>,
}

impl Client {
    pub fn find(flags: &[String]) -> Result<Self> {
        let client = Self::new(PathBuf::new(), flags)?;
        Ok(Self { program: headless::program(&super::ClaudeCode)?, ..client })
    }

    fn new(program: PathBuf, flags: &[String]) -> Result<Self> {
        headless::refuse(flags, REFUSED)?;
        let (mut client, mut flags) = (Self { program, flags: Vec::new(), cap: None }, flags.iter());
        while let Some(flag) = flags.next() {
            let (name, value) =
                flag.split_once('=').map_or((&**flag, None), |(name, value)| (name, Some(value)));
            if name == BUDGET {
                let cap = value.or_else(|| Some(flags.next()?)).and_then(|value| value.parse().ok());
                let cap = cap.filter(|&cap: &f64| cap > 0.0 && cap.is_finite());
                client.cap = Some(cap.with_context(|| format!("{BUDGET} needs an amount above 0"))?);
            } else {
                client.flags.push(flag.clone());
            }
        }
        Ok(client)
    }
}

impl Agent for Client {
    fn stream(&self) -> Option<Box<dyn AgentStream>> {
        Some(Box::new(JsonLines::<stream::ClientStream>::default()))
    }

    fn flags_to_allow(&self, tools: &BTreeSet<String>) -> String {
        let (edits, others): (Vec<_>, Vec<_>) =
            tools.iter().map(String::as_str).partition(|tool| EDITORS.contains(tool));
        let mode = (!edits.is_empty()).then(|| "--permission-mode acceptEdits".to_owned());
        let named = (!others.is_empty()).then(|| format!("--allowedTools {}", others.join(",")));
        mode.into_iter().chain(named).collect::<Vec<_>>().join(" ")
    }

    fn command(&self, dollars: Option<f64>) -> Command {
        let mut command = Command::new(&self.program);
        // Rounded up, so that a client that stops for money has used up our budget too.
        let budget =
            dollars.into_iter().chain(self.cap).reduce(f64::min).map(|left| (left * 1e6).ceil() / 1e6);
        command.args(FIXED).args(budget.map(|left| format!("{BUDGET}={left}"))).args(&self.flags);
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(flags: &str, dollars: Option<f64>) -> Result<String> {
        let flags: Vec<_> = flags.split_whitespace().map(String::from).collect();
        let command = Client::new(PathBuf::new(), &flags)?.command(dollars);
        Ok(command
            .get_args()
            .skip(FIXED.len())
            .map(|arg| arg.to_str().unwrap())
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn the_smaller_of_two_budgets_holds_and_nothing_else_is_added() {
        assert_eq!(added("", None).unwrap(), "");
        assert_eq!(added("--max-budget-usd 2 --model m", Some(5.0)).unwrap(), "--max-budget-usd=2 --model m");
        assert_eq!(added("--max-budget-usd=2", Some(1e-9)).unwrap(), "--max-budget-usd=0.000001");
    }

    #[test]
    fn the_hint_allows_no_more_than_was_denied() {
        let client = Client::new(PathBuf::new(), &[]).unwrap();
        let hint = |tools: &[&str]| client.flags_to_allow(&tools.iter().map(ToString::to_string).collect());
        assert_eq!(hint(&["WebFetch"]), "--allowedTools WebFetch");
        assert_eq!(hint(&["Bash", "Edit", "Write"]), "--permission-mode acceptEdits --allowedTools Bash");
    }

    #[test]
    fn a_flag_that_would_break_the_loop_is_named() {
        for flag in ["--output-format=text", "-c", "--worktree", "--max-budget-usd", "--max-budget-usd=nan"] {
            let error = added(flag, None).unwrap_err().to_string();
            assert!(error.starts_with(flag.split('=').next().unwrap()), "{error}");
        }
    }
}
