//! The command line: one file a command.

mod cancel;
mod completions;
mod diff;
mod doctor;
mod drain;
mod explain;
mod grammar;
mod install;
mod log;
mod mcp;
mod parse;
mod pause;
mod progress;
mod report;
mod restore;
mod resume;
mod run;
mod start;
mod status;
mod tell;
mod uninstall;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use clap::error::{ContextKind, ContextValue};

use crate::display::{Screen, banner, words};
use crate::engine::{Project, outer};
use crate::hosts::claude;
use crate::store::record::{Record, Update};
use crate::store::{Grammars, OpenLoop, ProjectPaths, journal};

/// Keep a coding agent working until a condition holds, and have the condition checked.
#[derive(Parser)]
#[command(
    name = "ralphloop",
    version,
    after_help = "Example:\n  ralphloop install\n\n\
    Then, in Claude Code:\n  fix the auth bugs and keep going until tests pass"
)]
enum Subcommand {
    Install(install::InstallArgs),
    Uninstall(uninstall::UninstallArgs),
    Doctor(doctor::DoctorArgs),
    Start(start::StartArgs),
    Run(run::RunArgs),
    Drain(drain::DrainArgs),
    Status(status::StatusArgs),
    Tell(tell::TellArgs),
    Pause(pause::PauseArgs),
    Resume(resume::ResumeArgs),
    #[command(alias = "stop")]
    Cancel(cancel::CancelArgs),
    Log(log::LogArgs),
    Diff(diff::DiffArgs),
    Restore(restore::RestoreArgs),
    Report(report::ReportArgs),
    Explain(explain::ExplainArgs),
    Parse(parse::ParseArgs),
    Grammar(grammar::GrammarArgs),
    Completions(completions::CompletionsArgs),
    Mcp(mcp::McpArgs),
    /// Serve one event from stdin; the installed hooks call this
    #[command(
        after_help = "Example:\n  echo '{\"hook_event_name\": \"Stop\", \"session_id\": \"s\"}' | ralphloop hook"
    )]
    Hook {
        /// The agent that sends it; Claude Code by default
        #[arg(long, value_parser = crate::hosts::names())]
        host: Option<String>,
    },
    /// Do the slow part of a loop's start; ralphloop calls this itself
    #[command(hide = true)]
    Prepare {
        project: std::path::PathBuf,
        id: String,
    },
}

/// Runs the program.
pub fn main() -> ExitCode {
    // The hook starts on every message, and must never exit with the 2 that the client takes as "block".
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|name| name == "hook") && !args.any(|flag| flag == "--help" || flag == "-h") {
        return run(Subcommand::Hook { host: None });
    }
    let parsed = Subcommand::try_parse_from(start::shield_prompts(std::env::args_os()));
    run(parsed.unwrap_or_else(|error| with_hint(error, std::env::args_os().nth(1)).exit()))
}

/// A flag that `run` or `drain` does not know is most often meant for the client.
fn with_hint(mut error: clap::Error, command: Option<std::ffi::OsString>) -> clap::Error {
    if error.kind() == clap::error::ErrorKind::UnknownArgument
        && command.is_some_and(|name| name == "run" || name == "drain")
    {
        let hint = "Claude Code's flags go last, after `--`, as in: -- --permission-mode acceptEdits";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
    }
    error
}

fn run(command: Subcommand) -> ExitCode {
    let result = match command {
        Subcommand::Install(args) => args.run(),
        Subcommand::Uninstall(args) => args.run(),
        Subcommand::Doctor(args) => args.run(),
        Subcommand::Start(args) => args.run(),
        Subcommand::Run(args) => args.run(),
        Subcommand::Drain(args) => args.run(),
        Subcommand::Mcp(args) => args.run(),
        Subcommand::Status(args) => args.run(),
        Subcommand::Pause(args) => args.run(),
        Subcommand::Resume(args) => args.run(),
        Subcommand::Cancel(args) => args.run(),
        Subcommand::Log(args) => args.run(),
        Subcommand::Diff(args) => args.run(),
        Subcommand::Restore(args) => args.run(),
        Subcommand::Report(args) => args.run(),
        Subcommand::Tell(args) => args.run(),
        Subcommand::Explain(args) => args.run(),
        Subcommand::Parse(args) => args.run(),
        Subcommand::Grammar(args) => args.run(),
        Subcommand::Completions(args) => args.run(),
        Subcommand::Prepare { project, id } => claude::folders()
            .and_then(|folders| Project::open(ProjectPaths::new(&folders, &project)).prepare(&id))
            .map(|()| ExitCode::SUCCESS),
        // It reads its own arguments.
        Subcommand::Hook { .. } => {
            crate::hosts::serve(&claude::ClaudeCode);
            Ok(ExitCode::SUCCESS)
        }
    };
    result.unwrap_or_else(|cause| match cause.downcast_ref::<std::io::Error>() {
        Some(cause) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            warn(&format!("{cause:#}"));
            ExitCode::FAILURE
        }
    })
}

/// Prints text that is safe for a terminal, as a command's last act or on its way.
fn say(text: &str) -> Result<ExitCode> {
    writeln!(std::io::stdout(), "{}", words::visible(text))?;
    Ok(ExitCode::SUCCESS)
}

fn warn(text: &str) {
    let _ = writeln!(std::io::stderr(), "ralphloop: {}", words::visible(text));
}

fn show(done: &Update) -> Result<ExitCode> {
    say(&banner::of(done, screen()))
}

fn screen() -> Screen {
    let told = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let columns = told.or_else(|| Some(terminal_size::terminal_size_of(std::io::stdout())?.0.0.into()));
    Screen { columns: columns.unwrap_or(80).clamp(24, 200), chat: false, commands_only: false }
}

fn here() -> Result<std::path::PathBuf> {
    std::env::current_dir().context("cannot find the current folder")
}

fn paths() -> Result<ProjectPaths> {
    let (folders, here) = (claude::folders()?, here()?);
    let paths = ProjectPaths::around(&folders, &outer::home_of(&here).unwrap_or(here));
    journal::of_newer_versions(&paths).for_each(|(_, why)| warn(&why));
    Ok(paths)
}

/// The project around the current folder, with its grammar. Faults in either are named, and the rest holds.
fn project() -> Result<(Project, Grammars)> {
    paths().map(project_at)
}

fn project_at(paths: ProjectPaths) -> (Project, Grammars) {
    let project = Project::open(paths);
    let grammars = Grammars::load(&project.paths);
    project.settings.faults.iter().chain(&grammars.faults).for_each(|fault| warn(fault));
    (project, grammars)
}

/// Every loop, running ones first and then the latest first. One that cannot be read is named.
fn history(project: &Project) -> impl Iterator<Item = Record> {
    project.history().filter_map(|entry| entry.inspect_err(|cause| warn(&format!("{cause:#}"))).ok())
}

/// The loop, running or ended, whose id begins so. With no id, or `last`, it is the latest.
fn find(project: &Project, id: Option<&str>) -> Result<Record> {
    match id.filter(|id| *id != "last") {
        None => history(project).next().context("this project has had no loop yet"),
        Some(id) => history(project)
            .find(|record| record.id.starts_with(id))
            .with_context(|| format!("there is no such loop as {id}; `ralphloop log` lists them")),
    }
}

/// Which loops a command is for.
#[derive(clap::Args)]
struct Which {
    /// The loop, by the id that `status` shows; needed only when there are several
    id: Option<String>,
    /// Every loop in the project
    #[arg(long, conflicts_with = "id")]
    all: bool,
}

impl Which {
    fn pick(&self, mut loops: Vec<OpenLoop>) -> Result<Vec<OpenLoop>> {
        if let Some(id) = &self.id {
            loops.retain(|live| live.record.id.starts_with(id));
            anyhow::ensure!(
                !loops.is_empty(),
                "there is no such loop as {id}; `ralphloop status` lists them"
            );
        }
        if loops.len() > 1 && !self.all {
            let row = |live: &OpenLoop| {
                format!("\n  {}  {}", live.record.id, words::line(banner::task(&live.record), 60))
            };
            bail!(
                "there are several loops; name one, or use --all:{}",
                loops.iter().map(row).collect::<String>()
            );
        }
        Ok(loops)
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn a_client_flag_in_the_wrong_place_is_pointed_to_the_right_one() {
        let error =
            Subcommand::try_parse_from(["ralphloop", "run", "fix it", "--model", "opus"]).err().unwrap();
        assert!(with_hint(error, Some("run".into())).to_string().contains("after `--`"));
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        for command in Subcommand::command().get_subcommands().filter(|command| !command.is_hide_set()) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter_map(|line| line.split_once("ralphloop ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for (_, example) in examples {
                let words = shlex::split(example.split(" >").next().unwrap()).unwrap();
                assert!(
                    Subcommand::try_parse_from(["ralphloop".into()].into_iter().chain(words)).is_ok(),
                    "{example}"
                );
            }
        }
    }
}
