//! The Unix process table: `/proc` on Linux, `ps` elsewhere.

use std::fs;
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::time::Duration;

const HAS_PROC: bool = cfg!(target_os = "linux");
/// How much of a process's environment is searched for the mark.
const ENVIRONMENT_LIMIT: usize = 256 << 10;

struct ProcessRow {
    pid: u32,
    state: char,
    parent: u32,
    /// This is 0 in a row from `ps`, which has no portable way to give the session.
    session: u32,
}

impl ProcessRow {
    fn read(pid: u32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The program's name comes first, in brackets, and may hold anything.
        let rest = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let mut fields = rest.split_whitespace();
        let (state, parent) = (fields.next()?.chars().next()?, fields.next()?.parse().ok()?);
        Some(Self { pid, state, parent, session: fields.nth(1)?.parse().ok()? })
    }

    fn has_ended(&self) -> bool {
        matches!(self.state, 'Z' | 'X')
    }
}

fn ps(selection: &[&str]) -> Vec<ProcessRow> {
    let mut command = Command::new("/bin/ps");
    command.args(selection).args(["-o", "pid=", "-o", "ppid=", "-o", "stat="]).stdin(Stdio::null());
    let output = command.output().map(|output| output.stdout).unwrap_or_default();
    let row = |line: &str| {
        let mut fields = line.split_whitespace();
        let (pid, parent) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(ProcessRow { pid, parent, state: fields.next()?.chars().next()?, session: 0 })
    };
    String::from_utf8_lossy(&output).lines().filter_map(row).collect()
}

fn pids() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Whether the table shows the process as a zombie.
pub fn has_ended(pid: u32) -> bool {
    let row = if HAS_PROC { ProcessRow::read(pid) } else { ps(&["-p", &pid.to_string()]).pop() };
    row.is_some_and(|row| row.has_ended())
}

/// Whether the process was started with this word as one of its arguments.
pub fn has_argument(pid: u32, word: &str) -> bool {
    let (line, gap) = if HAS_PROC {
        (fs::read(format!("/proc/{pid}/cmdline")), 0)
    } else {
        let mut command = Command::new("/bin/ps");
        command.args(["-p", &pid.to_string(), "-o", "command="]).stdin(Stdio::null());
        (command.output().map(|output| output.stdout), b' ')
    };
    line.is_ok_and(|line| {
        line.trim_ascii_end().split(|&byte| byte == gap).any(|part| part == word.as_bytes())
    })
}

/// The children of a process, their children, and so on.
pub fn descendants(root: u32) -> Vec<u32> {
    let mut rows: Vec<ProcessRow> =
        if HAS_PROC { pids().filter_map(ProcessRow::read).collect() } else { ps(&["-A"]) };
    let (mut found, mut parents) = (Vec::new(), vec![root]);
    while let Some(parent) = parents.pop() {
        for row in rows.extract_if(.., |row| row.parent == parent) {
            found.push(row.pid);
            parents.push(row.pid);
        }
    }
    found
}

/// Running processes in the session of `leader`, started `age` ago, or with the variable `mark`. Linux only.
pub fn members(leader: u32, mark: &str, age: Duration) -> Vec<u32> {
    // Process ids rise and cannot wrap round within a second, so after a quick command only newer ids are read.
    let newest = || fs::read_to_string("/proc/loadavg").ok()?.split_whitespace().nth(4)?.parse::<u32>().ok();
    let in_order = age < Duration::from_secs(1) && newest().is_some_and(|newest| newest >= leader);
    let rows = pids().filter(|&pid| !in_order || pid >= leader).filter_map(ProcessRow::read);
    // Session 0 holds kernel threads and what started outside our view. Nothing under `leader` can join it.
    rows.filter(|row| {
        !row.has_ended() && (row.session == leader || row.session != 0 && is_marked(row.pid, mark))
    })
    .map(|row| row.pid)
    .collect()
}

fn is_marked(pid: u32, mark: &str) -> bool {
    // It is read in one call, since an `exec` between two calls would cut it short.
    let read = |buffer: &mut [u8]| fs::File::open(format!("/proc/{pid}/environ"))?.read(buffer);
    let is_busy = || ProcessRow::read(pid).is_some_and(|row| matches!(row.state, 'R' | 'D'));
    environment(read, is_busy).split(|&byte| byte == 0).any(|entry| entry.starts_with(mark.as_bytes()))
}

/// Reads a process's environment. It looks empty during an `exec`, so an empty one is read again until the
/// process is idle.
fn environment(
    mut read: impl FnMut(&mut [u8]) -> io::Result<usize>,
    mut is_busy: impl FnMut() -> bool,
) -> Vec<u8> {
    let (mut buffer, mut at_rest) = (vec![0; ENVIRONMENT_LIMIT], false);
    for _ in 0..100 {
        match read(&mut buffer) {
            Ok(0) if !at_rest => at_rest = !is_busy(),
            length => {
                buffer.truncate(length.unwrap_or(0));
                return buffer;
            }
        }
        if !at_rest {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::process::Child;

    use process_wrap::std::{CommandWrap, CommandWrapper, ProcessSession};

    use super::*;

    /// Each gets a new session, as a family does: ours may be session 0, which `members` skips.
    fn waiting_child(variable: &str) -> Child {
        let mut command = crate::platform::shell("echo; read _");
        ProcessSession.pre_spawn(&mut command, &CommandWrap::with_new("", |_| {})).unwrap();
        let mut child =
            command.env(variable, "1").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        // `spawn` can return while the child still shows our environment.
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        child
    }

    #[test]
    fn a_child_is_found_by_descent_by_session_and_by_its_own_mark_only() {
        let me = std::process::id();
        let mark = format!("TABLE_TEST_{me}_");
        let children = [waiting_child("UNMARKED"), waiting_child(&mark)];
        let [leader, stray] = children.each_ref().map(Child::id);
        let by_descent = descendants(me);
        let by_mark = BTreeSet::from_iter(members(leader, &mark, Duration::MAX));
        let by_another = members(leader, &format!("{mark}2"), Duration::ZERO);
        for mut child in children {
            child.kill().unwrap();
            child.wait().unwrap();
        }
        assert!(by_descent.contains(&leader) && by_descent.contains(&stray) && !by_descent.contains(&me));
        assert_eq!(by_mark, if HAS_PROC { [leader, stray].into() } else { BTreeSet::new() });
        assert_eq!(by_another, if HAS_PROC { vec![leader] } else { vec![] });
    }

    #[test]
    fn an_empty_environment_is_read_again_once_the_process_is_at_rest() {
        let seen = |reads: &[&str], busy: &[bool]| {
            let (mut reads, mut busy) = (reads.iter(), busy.iter());
            environment(|buffer| reads.next().unwrap().as_bytes().read(buffer), || *busy.next().unwrap())
        };
        assert_eq!(seen(&["A=1"], &[]), b"A=1");
        assert_eq!(seen(&["", "", "A=1"], &[true, false]), b"A=1");
        assert_eq!(seen(&["", ""], &[false]), b"");
        assert_eq!(environment(|_| Ok(0), || true), b"");
        assert_eq!(environment(|_| Err(io::ErrorKind::NotFound.into()), || true), b"");
    }

    #[test]
    fn ps_gives_the_parent() {
        let row = ps(&["-p", &std::process::id().to_string()]).pop().expect("ps is installed");
        assert_eq!((row.pid, row.parent), (std::process::id(), std::os::unix::process::parent_id()));
        assert!(!row.has_ended());
    }
}
