//! `ralphloop run`, and the options that `drain` shares with it.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::progress::ProgressDisplay;
use super::start::{Wish, filled, rounds, seconds};
use crate::conditions::measure::{self, Number};
use crate::conditions::{Bound, ClimbCondition};
use crate::engine::outer::{self, Driver, Place, RetryPolicy, ShellAgent};
use crate::engine::{Project, Request};
use crate::hosts;
use crate::language::{Comparison, Grammar};
use crate::platform::Stop;
use crate::store::OpenLoop;
use crate::store::holder::Origin;
use crate::store::record::{Launch, Record};
use crate::toolchains::Runner;

/// Loop from the terminal, with a fresh context each round
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    ralphloop run \"fix the parser until tests pass, 2 hours max\" -- --permission-mode acceptEdits\n  \
    ralphloop run \"speed up the parser\" --worktree --minimize ./bench --verify \"make test\"\n  \
    ralphloop run --resume\n\n\
    Exit codes: 0 proven, 1 error, 3 claimed, 4 limit, 5 stalled, 6 blocked, 7 cancelled, 8 paused")]
pub struct RunArgs {
    #[command(flatten)]
    wish: Wish,
    /// Go on with a loop that was interrupted, paused or unfinished; the id is needed only when there are several
    #[arg(long, value_name = "ID", conflicts_with_all = ["prompt", "prompt_file", "completion_promise", "verify", "epic"])]
    resume: Option<Option<String>>,
    /// Work on a new branch in a worktree of its own, and commit the result there
    #[arg(long, conflicts_with = "resume")]
    worktree: bool,
    #[command(flatten)]
    climb: ClimbFlags,
    #[command(flatten)]
    options: AgentOptions,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("climb").conflicts_with_all(["resume", "epic"]))]
struct ClimbFlags {
    /// Keep a round only if this command prints a lower number, and every check still passes
    #[arg(long, value_name = "COMMAND", value_parser = filled, group = "climb")]
    minimize: Option<String>,
    /// The same, for a higher number
    #[arg(long, value_name = "COMMAND", value_parser = filled, group = "climb")]
    maximize: Option<String>,
    /// The number at which that ends, such as 200ms or 0.95
    #[arg(long, value_name = "NUMBER", value_parser = number, requires = "climb", allow_hyphen_values = true)]
    target: Option<Number>,
    /// Rounds in a row without a gain that end it; 0 means no limit
    #[arg(long, value_name = "N", value_parser = rounds, requires = "climb", default_value = "5")]
    plateau: u32,
}

fn number(text: &str) -> Result<Number, &'static str> {
    measure::read(text, "").map_err(|_| "it must be one number, such as 200ms or 0.95")
}

impl ClimbFlags {
    fn condition(self) -> Option<ClimbCondition> {
        let lower_is_better = self.minimize.is_some();
        let comparison = if lower_is_better { Comparison::AtMost } else { Comparison::AtLeast };
        Some(ClimbCondition {
            runner: Runner { line: self.minimize.or(self.maximize)?, dir: Default::default() },
            lower_is_better,
            target: self.target.map(|number| Bound { comparison, value: number.value, unit: number.unit }),
            plateau: self.plateau,
            state: Default::default(),
        })
    }
}

/// Which agent is started, and how much trouble is borne.
#[derive(clap::Args)]
pub struct AgentOptions {
    /// The budget in dollars, by the client's own figures
    #[arg(long, value_name = "N", value_parser = dollars, allow_negative_numbers = true)]
    #[arg(conflicts_with = "agent")]
    pub max_dollars: Option<f64>,
    /// The longest round, after which the agent is stopped and starts afresh; 0s means no limit
    #[arg(long, value_name = "TIME", value_parser = seconds, default_value = "2h")]
    max_round_time: u64,
    /// The longest that rate limits are waited for between two rounds; past it the loop is paused
    #[arg(long, value_name = "TIME", value_parser = seconds, default_value = "12h")]
    max_wait: u64,
    /// Failures of the agent in a row that end the loop
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), default_value = "5")]
    max_errors: u32,
    /// The first wait after a failure or a rate limit; it doubles up to 15m
    #[arg(long, value_name = "TIME", value_parser = seconds, default_value = "30s")]
    retry_delay: u64,
    /// The client that does the work; Claude Code by default
    #[arg(long, value_parser = hosts::names(), conflicts_with = "agent")]
    host: Option<String>,
    /// Another agent: a shell command that takes the prompt on stdin and replies on stdout
    #[arg(long, value_name = "COMMAND", value_parser = filled, conflicts_with = "max_tokens")]
    agent: Option<String>,
    /// One JSON event a line
    #[arg(long)]
    json: bool,
    /// Flags for the client, passed on as they are
    #[arg(last = true, value_name = "CLIENT FLAGS", conflicts_with = "agent")]
    flags: Vec<String>,
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    crate::language::dollars(text).ok_or("it must be an amount above 0, such as 20")
}

impl AgentOptions {
    /// The request with its budget in dollars. Not every client says what it costs.
    pub fn priced(&self, mut request: Request) -> Request {
        request.frame.max_dollars = self.max_dollars.or(request.frame.max_dollars);
        let sees_cost =
            self.agent.is_none() && hosts::named(self.host.as_deref()).is_ok_and(|host| host.tells_cost());
        Request { sees_cost, scripted: self.agent.is_some(), ..request }
    }

    pub fn progress(&self, stop: Stop) -> ProgressDisplay {
        ProgressDisplay::new(self.json, super::screen(), stop)
    }

    /// `earlier` is how the loop's agent was last started, which holds unless the user says otherwise.
    pub fn runner<'a>(
        &self,
        project: &'a Project,
        grammar: &'a Grammar,
        earlier: &Launch,
    ) -> Result<Driver<'a>> {
        let given = Launch { agent: self.agent.clone(), flags: self.flags.clone(), host: self.host.clone() };
        let launch = match given == Launch::default() {
            true => earlier.clone(),
            false => Launch { host: given.host.or_else(|| earlier.host.clone()), ..given },
        };
        let host = hosts::named(launch.host.as_deref())?;
        let (agent, reviewers) = match &launch.agent {
            Some(line) => (Box::new(ShellAgent(line.clone())) as _, hosts::NAMED_REVIEWERS),
            None => (host.agent(&launch.flags)?, host.reviewers()),
        };
        ensure!(
            self.max_dollars.is_none() || host.tells_cost(),
            "{} does not say what it costs; use --max-tokens in place of --max-dollars",
            host.title()
        );
        let stop = Stop::on_signals().context("cannot watch for Ctrl-C")?;
        let policy = RetryPolicy {
            errors: self.max_errors,
            delay: self.retry_delay,
            wait: self.max_wait,
            round: self.max_round_time,
        };
        let progress = Box::new(self.progress(stop.clone()));
        Ok(Driver {
            project,
            grammar,
            agent,
            reviewers,
            launch,
            policy,
            progress,
            stop,
            launched: false.into(),
        })
    }
}

/// A loop that can go on.
enum Unfinished {
    Left(Box<OpenLoop>),
    Ended(Box<Record>),
}

fn unfinished(project: &Project, id: Option<String>) -> Result<Unfinished> {
    let is_meant = |record: &Record| {
        id.as_ref().map_or(record.holder.origin == Origin::Run, |id| record.id.starts_with(id))
    };
    let loops =
        project.paths.loops().into_iter().filter(|live| live.fault.is_none() && is_meant(&live.record));
    let (idle, busy): (Vec<_>, Vec<_>) = loops.partition(|live| live.record.holder.is_idle());
    let ids: Vec<_> = idle.iter().map(|live| live.record.id.as_str()).collect();
    ensure!(ids.len() <= 1, "several loops can go on; name one after --resume: {}", ids.join(", "));
    if let Some(live) = idle.into_iter().next() {
        return Ok(Unfinished::Left(live.into()));
    }
    if let Some(OpenLoop { record, .. }) = busy.first() {
        bail!("loop {0} is still running; `ralphloop pause {0}` lets it be taken over", record.id);
    }
    let ended = project.resumable(&outer::caller()).filter(is_meant);
    Ok(Unfinished::Ended(
        ended.context("there is no such loop to resume; `ralphloop log` lists the past ones")?.into(),
    ))
}

impl RunArgs {
    pub fn run(self) -> Result<ExitCode> {
        let (project, grammars) = super::project()?;
        let grammar = &grammars.grammar;
        // The agent is found before the loop is touched, so a missing one leaves nothing behind.
        let runner = |earlier| self.options.runner(&project, grammar, earlier);
        let mut request = self.options.priced(Request { caller: outer::caller(), ..Request::default() });
        self.wish.limits.apply(&mut request);
        let (old, new) = (self.resume.map(|id| unfinished(&project, id)).transpose()?, Launch::default());
        let (runner, begun) = match &old {
            Some(Unfinished::Left(live)) => {
                (runner(&live.record.order.launch)?, project.resume(live, &request)?)
            }
            Some(Unfinished::Ended(record)) => {
                (runner(&record.order.launch)?, project.revive(*record.clone(), &request)?)
            }
            None => {
                let request = self.options.priced(self.wish.request(outer::caller(), grammar)?);
                let name =
                    request.frame.task.as_ref().or(request.frame.epic.as_ref()).unwrap_or(&request.prompt);
                let place = match self.worktree {
                    true => Place::NewWorktree { name: name.clone(), merges: Vec::new() },
                    false => Place::Here,
                };
                let runner = runner(&new)?;
                let begun = runner.open(&request, place, self.climb.condition())?;
                (runner, begun)
            }
        };
        Ok(runner.drive(begun)?.halt.code().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_is_a_positive_amount() {
        assert_eq!(["$2.50", "20"].map(dollars), [Ok(2.5), Ok(20.0)]);
        assert!(["0", "-1", "inf", "NaN", "", "lots"].into_iter().all(|text| dollars(text).is_err()));
    }
}
