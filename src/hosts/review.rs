//! Starts a reviewer, a host's client or the user's command, in the user's environment and not the project's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::SERVED;
use crate::engine::outer::{AgentError, AgentRun, AgentStream};
use crate::engine::review::{ReviewAnswer, ReviewJob, Reviewer};
use crate::platform::process::{self, Exit, Stream};
use crate::text;

/// So many bytes of the client's complaints are kept, from their end.
const COMPLAINT: usize = 4 << 10;
/// The same for the output of a command.
const OUTPUT: usize = 256 << 10;

/// A line for the shell, which reads the prompt and prints the verdict.
pub struct CommandReviewer(pub String);

impl Reviewer for CommandReviewer {
    fn review(&self, job: &mut ReviewJob) -> ReviewAnswer {
        let command = start(job, |_| Ok(crate::platform::shell(&self.0)));
        ask(command, job.prompt, Printed(Vec::new()), job)
    }
}

struct Printed(Vec<u8>);

impl AgentStream for Printed {
    fn feed(&mut self, bytes: &[u8], _: &mut AgentRun) {
        keep_end(&mut self.0, bytes, OUTPUT);
    }

    fn close(&mut self, _: String, run: &mut AgentRun) {
        run.reply = String::from_utf8_lossy(&self.0).into();
    }
}

fn keep_end(kept: &mut Vec<u8>, bytes: &[u8], most: usize) {
    kept.extend(bytes);
    kept.drain(..kept.len().saturating_sub(most));
}

/// The command for the client of this name.
pub fn client(program: &str, job: &ReviewJob) -> Result<Command> {
    start(job, |path| {
        find(program, path).map(Command::new).with_context(|| format!("`{program}` is not on PATH"))
    })
}

/// Takes out the variables that the project has handed to this hook. `command` is given the user's own PATH.
fn start(job: &ReviewJob, command: impl FnOnce(&OsString) -> Result<Command>) -> Result<Command> {
    let set = SERVED.get().map(|host| [job.project, job.dir].map(|dir| host.project_variables(dir)).concat());
    let inherited =
        |(name, value): &(String, String)| std::env::var_os(name).is_some_and(|now| now == **value);
    let undone: Vec<_> =
        set.into_iter().flatten().filter(inherited).map(|(name, _)| (users_own(&name), name)).collect();
    let path = match undone.iter().find(|(_, name)| name == "PATH") {
        Some((own, _)) => {
            own.clone().context("the project's settings replace PATH, so they would choose the reviewer")?
        }
        None => std::env::var_os("PATH").unwrap_or_default(),
    };
    let mut command = command(&path)?;
    for (own, name) in undone {
        match own {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.current_dir(job.dir).env("RALPHLOOP_OFF", "1");
    Ok(command)
}

/// A relative folder on PATH would lead into the project.
fn find(program: &str, path: &OsString) -> Option<PathBuf> {
    let mut dirs = std::env::split_paths(path).filter(|dir| dir.is_absolute());
    dirs.find_map(|dir| crate::platform::find_program(dir.join(program).to_str()?))
}

/// A variable as it stood when the user started the host. Only Linux tells.
fn users_own(name: &str) -> Option<OsString> {
    let all = std::fs::read(format!("/proc/{}/environ", SERVED.get()?.process()?.id)).ok()?;
    let value = all
        .split(|&byte| byte == 0)
        .find_map(|pair| pair.strip_prefix(name.as_bytes())?.strip_prefix(b"="))?;
    Some(crate::platform::path_from_bytes(value).into())
}

/// A folder of ours, with this one file, for a client that would load the settings of the folder that it starts in.
pub fn desk(own_dir: &Path, file: &str, text: &str) -> std::io::Result<PathBuf> {
    let desk = own_dir.join("review");
    super::setup::files::replace(&desk.join(file), text.as_bytes(), None).map(|()| desk)
}

/// The prompt for a client that starts at its desk.
pub fn from_outside(job: &ReviewJob) -> String {
    format!("The work is not in your current folder but in: {}\n\n{}", job.dir.display(), job.prompt)
}

/// Hands the client the prompt. Its reply is the verdict.
pub fn ask(
    command: Result<Command>,
    prompt: &str,
    mut stream: impl AgentStream,
    job: &mut ReviewJob,
) -> ReviewAnswer {
    let (mut run, mut errors) = (AgentRun::default(), Vec::new());
    let mut sink = |from, bytes: &[u8]| match from {
        Stream::Out => stream.feed(bytes, &mut run),
        Stream::Err => keep_end(&mut errors, bytes, COMPLAINT),
    };
    let exit = match command {
        Ok(command) => process::run(command, Some(prompt.into()), job.time_limit, job.cancelled, &mut sink),
        Err(cause) => Exit::NotStarted(format!("{cause:#}")),
    };
    let complaint = strip_ansi_escapes::strip_str(String::from_utf8_lossy(&errors));
    let complaint = complaint.trim().lines().last().map(|line| format!(": {line}")).unwrap_or_default();
    let verdict = match exit {
        Exit::Code(code) => {
            let exited = format!("exited with code {code}{complaint}");
            stream.close(format!("it {exited}"), &mut run);
            match run.trouble {
                None if code == 0 => Ok(run.reply),
                None => Err(format!("the reviewer {exited}")),
                Some(
                    AgentError::Cut(cause)
                    | AgentError::Limited { cause, .. }
                    | AgentError::Failed { cause, .. },
                ) => Err(format!("the reviewer failed: {}", text::line(&cause, 300))),
            }
        }
        Exit::TimedOut => {
            Err(format!("the reviewer ran out of time after {}", text::time(job.time_limit.as_secs())))
        }
        Exit::NotStarted(cause) => Err(format!("the reviewer could not start: {cause}")),
        Exit::Signal | Exit::Cancelled => Err("the reviewer was killed".into()),
    };
    ReviewAnswer { verdict, tokens: run.tokens, dollars: run.dollars }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_command_gets_the_prompt_and_its_failure_is_named() {
        let verdict = |line: &str| {
            let (dir, time_limit) = (Path::new("/"), std::time::Duration::from_secs(600));
            let mut job =
                ReviewJob { prompt: "$(look)", dir, project: dir, time_limit, cancelled: &mut || false };
            CommandReviewer(line.into()).review(&mut job).verdict
        };
        assert_eq!(verdict("cat; echo noise >&2").unwrap(), "$(look)");
        assert_eq!(
            verdict("echo log in >&2; exit 3").unwrap_err(),
            "the reviewer exited with code 3: log in"
        );
    }

    #[test]
    fn a_client_is_never_taken_from_a_relative_folder() {
        assert_eq!(find("sh", &"/no/such:/bin".into()), Some("/bin/sh".into()));
        assert_eq!(find("sh", &format!("{}bin", "../".repeat(30)).into()), None);
    }
}
