//! Linux and macOS.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use process_wrap::std::{CommandWrap, CommandWrapper, ProcessSession};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};
use rustix::time::{ClockId, clock_gettime};

use super::table;

/// Where a Python virtual environment keeps its programs.
pub(crate) const VENV_PROGRAMS: &str = "bin";

/// An argument of the database server that `bd` starts in a group of its own, whoever ran `bd`. The server is meant
/// to outlive the call, and a kill during a write can corrupt the tracker.
const TRACKER_SERVER: &str = "sql-server";

/// Reads a group's id, then blocks on the pipe, which closes only if we die. `$1` is the family's mark, and `$2` an
/// argument of the processes to spare.
const WATCHDOG: &str = r#"
spared=$2; read group; read _
signal() {
  [ -z "$group" ] || kill -s "$2" -- "-$group"
  for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do
    pid=${file#/proc/}; pid=${pid%/environ}
    tr '\0' '\n' < "/proc/$pid/cmdline" | grep -qxF "$spared" || kill -s "$2" "$pid"
  done
}
signal "$1" TERM; sleep 0.3; signal "$1" KILL; group=; signal "$1" KILL
"#;

/// A line for the system's shell.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", "--", line]);
    command
}

/// Whether an exit code is the shell's way of saying that it could not start a program.
pub(crate) fn shell_found_nothing(code: i32) -> bool {
    matches!(code, 126 | 127)
}

/// How to call the program at `path`, written with `/` and relative to `dir`, if it is there.
pub(crate) fn local_program(dir: &Path, path: &str) -> Option<String> {
    let meta = dir.join(path).metadata().ok().filter(|meta| meta.is_file())?;
    Some(match meta.permissions().mode() & 0o111 {
        // A script that was committed on Windows has no execute bit.
        0 => format!("sh {path}"),
        _ if path.contains('/') => path.into(),
        _ => format!("./{path}"),
    })
}

/// The file at `path`, if it can be run.
pub(super) fn runnable(path: &Path) -> Option<PathBuf> {
    let meta = path.metadata().ok()?;
    (meta.is_file() && meta.permissions().mode() & 0o111 != 0).then(|| path.to_owned())
}

/// The signals that ask a program to stop. Under `nohup` a hang-up is not one of them.
pub(super) fn stop_signals() -> Vec<i32> {
    // No safe call reads a signal's disposition, but a child inherits one that is ignored.
    let ignored = shell("kill -s HUP $$").stderr(Stdio::null()).status().is_ok_and(|status| status.success());
    let signals = [Signal::INT, Signal::TERM].into_iter().chain((!ignored).then_some(Signal::HUP));
    signals.map(Signal::as_raw).collect()
}

/// Whether a process is running. A zombie is not.
pub fn is_alive(pid: u32) -> bool {
    let Some(id) = to_pid(pid) else { return false };
    let exists = || matches!(process::test_kill_process(id), Ok(()) | Err(Errno::PERM));
    // It is asked twice, since a zombie may be reaped before the table is read.
    exists() && !table::has_ended(pid) && exists()
}

/// The process that started this one.
pub fn parent_id() -> Option<u32> {
    Some(std::os::unix::process::parent_id()).filter(|&pid| pid != 0)
}

/// Milliseconds on a clock that all processes share and nobody can set. It starts again at boot.
pub fn monotonic_ms() -> Option<u64> {
    Duration::try_from(clock_gettime(ClockId::Monotonic)).ok()?.as_millis().try_into().ok()
}

/// Blocks until the child ends but leaves it unreaped, so that no other process can be given its id.
pub(crate) fn await_end(child: &mut Child) {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    while let Err(Errno::INTR) = process::waitid(WaitId::Pid(Pid::from_child(child)), options) {}
}

fn to_pid(pid: u32) -> Option<Pid> {
    Pid::from_raw(pid.try_into().ok()?)
}

/// A command and all that it starts. They are killed when this is dropped, or when this process dies.
pub(crate) struct ProcessFamily {
    leader: u32,
    /// The name of a variable that members inherit, which finds those that left the session.
    mark: String,
    born: Instant,
    /// The descendants when the family was asked to end. Once their parents are gone, they may be impossible to find.
    descendants: Vec<u32>,
    watchdog: Child,
}

impl ProcessFamily {
    /// Starts the command in a session of its own, where it has no terminal to wait on.
    pub(crate) fn spawn(mut command: Command) -> io::Result<(Self, Child)> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let (count, now) = (COUNT.fetch_add(1, Ordering::Relaxed), monotonic_ms().unwrap_or(0));
        let mark = format!("RALPHLOOP_RUN_{}_{now}_{count}_", std::process::id());
        ProcessSession.pre_spawn(&mut command, &CommandWrap::with_new("", |_| {}))?;
        let watchdog = shell(WATCHDOG)
            .args(["ralphloop-watchdog", &mark, TRACKER_SERVER])
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut family = Self { leader: 0, mark, born: Instant::now(), descendants: Vec::new(), watchdog };
        let child = command.env(&family.mark, "1").spawn()?;
        family.leader = child.id();
        if let Some(pipe) = &mut family.watchdog.stdin {
            let _ = pipe.write_all(format!("{}\n", family.leader).as_bytes());
        }
        Ok((family, child))
    }

    /// Does what Ctrl-C would. Says whether the request is worth waiting for.
    pub(crate) fn interrupt(&self) -> bool {
        to_pid(self.leader).is_some_and(|group| process::kill_process_group(group, Signal::INT).is_ok())
    }

    /// Asks every member to end, so that each can clean up. Says whether the request is worth waiting for.
    pub(crate) fn ask_to_end(&mut self) -> bool {
        self.descendants = table::descendants(self.leader);
        self.signal(Signal::TERM);
        true
    }

    /// Leaves every member running.
    pub(crate) fn let_go(&mut self) {
        self.leader = 0;
    }

    fn signal(&self, signal: Signal) -> bool {
        let Some(group) = to_pid(self.leader) else { return false };
        let mut members = table::members(self.leader, &self.mark, self.born.elapsed());
        members.extend(&self.descendants);
        members.sort_unstable();
        members.dedup();
        let is_stray = |pid: &Pid| process::getpgid(Some(*pid)) != Ok(group);
        members.retain(|&pid| {
            !(to_pid(pid).is_some_and(|id| is_stray(&id)) && table::has_argument(pid, TRACKER_SERVER))
        });
        // Many programs take a second request as an order to skip their clean-up, so each gets one.
        for pid in members.iter().filter_map(|&pid| to_pid(pid)).filter(is_stray) {
            let _ = process::kill_process(pid, signal);
        }
        let _ = process::kill_process_group(group, signal);
        !members.is_empty()
    }
}

impl Drop for ProcessFamily {
    fn drop(&mut self) {
        // A member may fork while we look, so look until nobody is left.
        for _ in 0..50 {
            if !self.signal(Signal::KILL) {
                break;
            }
            self.descendants.clear();
            std::thread::sleep(Duration::from_millis(2));
        }
        let _ = self.watchdog.kill();
        let _ = self.watchdog.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zombie_and_an_impossible_id_are_not_alive() {
        assert!(is_alive(std::process::id()));
        assert!(is_alive(parent_id().unwrap()));
        assert!(!is_alive(0) && !is_alive(u32::MAX));
        let mut child = shell("exit 3").spawn().unwrap();
        await_end(&mut child);
        assert!(!is_alive(child.id()));
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }

    #[test]
    fn a_line_that_opens_with_a_dash_is_a_command() {
        let status = shell("-x").stderr(Stdio::null()).status().unwrap();
        assert!(shell_found_nothing(status.code().unwrap()));
    }

    #[test]
    fn a_file_that_cannot_be_run_is_no_program() {
        let dir = tempfile::tempdir().unwrap();
        let file = dir.path().join("pytest");
        std::fs::write(&file, "").unwrap();
        assert_eq!((runnable(&file), runnable(dir.path())), (None, None));
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o755)).unwrap();
        assert_eq!(runnable(&file), Some(file));
    }

    #[test]
    fn the_clock_moves_on() {
        let before = monotonic_ms().unwrap();
        std::thread::sleep(Duration::from_millis(3));
        assert!(monotonic_ms().unwrap() > before);
    }
}
