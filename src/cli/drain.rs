//! `ralphloop drain`.

use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use super::run::AgentOptions;
use super::start::{LimitFlags, filled, rounds};
use crate::engine::Request;
use crate::engine::outer;
use crate::engine::outer::drain::{self, Drain};
use crate::engine::outer::{Assignment, Observer, RunEvent};
use crate::language::Frame;
use crate::rules;

/// Work through the ready beads epics, one after another or several at once
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ralphloop drain --dry-run\n  \
    ralphloop drain --max-dollars 20 -- --permission-mode acceptEdits --allowedTools Bash\n\n\
    Time, tokens and dollars are budgets for the whole drain.",
    mut_arg("max_iterations", |arg| arg.help("For each epic, rounds without progress; 0 means no limit"))
)]
pub struct DrainArgs {
    /// Instructions that the agent gets with every epic
    instructions: Vec<String>,
    /// Show the plan, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// A command that must succeed before an epic counts as finished
    #[arg(long, value_name = "COMMAND", value_parser = filled)]
    verify: Option<String>,
    /// The most epics to run; 0 means no limit
    #[arg(long, value_name = "N", value_parser = rounds, default_value = "50", allow_negative_numbers = true)]
    max_epics: u32,
    /// Work on so many epics at once, each on a branch in a worktree of its own
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: Option<u8>,
    /// The same as --jobs 1
    #[arg(long)]
    worktree: bool,
    /// What a drain tells the process of one of its jobs
    #[arg(long, hide = true, value_parser = |json: &str| serde_json::from_str::<Assignment>(json))]
    assignment: Option<Assignment>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    options: AgentOptions,
}

impl DrainArgs {
    pub fn run(self) -> Result<ExitCode> {
        let (project, grammars) = super::project()?;
        if self.dry_run {
            let plan = drain::plan(&project, self.verify.is_some())?;
            self.options.progress(Default::default()).tell(&RunEvent::Plan(&plan));
            return Ok(ExitCode::SUCCESS);
        }
        let request = Request {
            caller: outer::caller(),
            prompt: self.instructions.join(" "),
            dir: super::here()?,
            explicit_verify: self.verify.is_some(),
            frame: Frame {
                verify: self.verify,
                max_iterations: self.limits.max_iterations,
                ..Frame::default()
            },
            ..Request::default()
        };
        let budget = rules::Limits {
            iterations: 0,
            seconds: self.limits.max_time.unwrap_or(0),
            tokens: self.limits.max_tokens.unwrap_or(0),
            dollars: self.options.max_dollars.unwrap_or(0.0),
        };
        let runner = self.options.runner(&project, &grammars.grammar, &Default::default())?;
        let drain =
            Drain { runner: &runner, request: self.options.priced(request), budget, most: self.max_epics };
        let report = match (self.assignment, self.jobs.or(self.worktree.then_some(1))) {
            (Some(job), _) => return drain.run_job(&job).map(|()| ExitCode::SUCCESS),
            (None, Some(jobs)) => {
                outer::repository(&project)?;
                let program = std::env::current_exe().context("cannot find this program")?;
                drain.run_jobs(jobs.into(), &|job| {
                    let (mut command, job) = (Command::new(&program), serde_json::json!(job));
                    command.arg("drain").arg(format!("--assignment={job}")).args(std::env::args_os().skip(2));
                    command
                })
            }
            (None, None) => drain.run(),
        };
        runner.progress.tell(&RunEvent::Drained(&report));
        Ok(report.code().into())
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use crate::cli::Subcommand;

    #[test]
    fn words_before_the_dashes_are_the_agents_and_a_budget_needs_figures() {
        let parse = |line: &str| Subcommand::try_parse_from(line.split(' '));
        let Ok(Subcommand::Drain(args)) = parse("ralphloop drain commit often -- --model m") else {
            panic!()
        };
        assert_eq!(args.instructions, ["commit", "often"]);
        for flags in ["--max-dollars 1", "--max-tokens 9", "-- --model m"] {
            assert!(parse(&format!("ralphloop drain --agent a {flags}")).is_err(), "{flags}");
        }
    }
}
