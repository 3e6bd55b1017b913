//! Runs a command within a time limit, in bounded memory, and leaves no process behind.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::platform::{self, ProcessFamily};

/// The most that [`capture`] keeps of each stream.
pub const CAPTURE_LIMIT: usize = 32 << 20;

/// How often the caller is asked whether to cancel.
const POLL: Duration = Duration::from_millis(100);
/// How long an interrupted command has to clean up, and how long a pipe is waited on after the kill.
const GRACE: Duration = Duration::from_secs(1);
/// Output waits in at most `QUEUE` pieces of `CHUNK` bytes; past that the command blocks.
const QUEUE: usize = 8;
const CHUNK: usize = 64 << 10;
/// At most this much is read after a command ends. It is more than the queue and two pipes can hold.
const LEFT_OVER: usize = 4 << 20;

/// Which of a command's outputs some bytes came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Err,
}

/// How a command ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It exited with this code.
    Code(i32),
    /// A signal that we did not send ended it.
    Signal,
    /// It ran out of time and was killed.
    TimedOut,
    /// The caller cancelled it.
    Cancelled,
    /// It could not start, for this reason.
    NotStarted(String),
}

/// A command's ending and all of its output.
#[derive(Debug)]
pub struct Captured {
    /// How it ended.
    pub exit: Exit,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
}

/// Runs a command, hands its output to `sink` as it comes, and kills all that it started.
///
/// It reads `stdin` or nothing, and has no terminal. `cancelled` is asked every 100 ms. At the limit or on
/// cancel the command is asked to end and killed a second later. It dies too if this process is killed.
pub fn run(
    command: Command,
    stdin: Option<Vec<u8>>,
    limit: Duration,
    cancelled: &mut dyn FnMut() -> bool,
    sink: &mut dyn FnMut(Stream, &[u8]),
) -> Exit {
    steer(command, stdin, limit, &mut |_| cancelled(), sink)
}

/// As [`run`], for a caller that may interrupt the command in its own way before it cancels.
pub(crate) fn steer(
    command: Command,
    stdin: Option<Vec<u8>>,
    limit: Duration,
    cancelled: &mut dyn FnMut(&ProcessFamily) -> bool,
    sink: &mut dyn FnMut(Stream, &[u8]),
) -> Exit {
    supervise(command, stdin, limit, Leftovers::Killed, cancelled, sink)
}

/// What becomes of the processes that a command leaves running when it ends by itself.
#[derive(Clone, Copy, PartialEq)]
enum Leftovers {
    Killed,
    Spared,
}

fn supervise(
    command: Command,
    stdin: Option<Vec<u8>>,
    limit: Duration,
    leftovers: Leftovers,
    cancelled: &mut dyn FnMut(&ProcessFamily) -> bool,
    sink: &mut dyn FnMut(Stream, &[u8]),
) -> Exit {
    let program = command.get_program().to_string_lossy().into_owned();
    let missing = command.get_current_dir().filter(|dir| !dir.is_dir());
    if let Some(dir) = missing {
        return Exit::NotStarted(format!("the folder {} does not exist", dir.display()));
    }
    let (mut family, events) = match start(command, stdin) {
        Ok(started) => started,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            return Exit::NotStarted(format!("{program} was not found"));
        }
        Err(cause) => return Exit::NotStarted(format!("{program}: {cause}")),
    };
    let mut monitor = ChildMonitor { events, sink, ended: None, closed: false };
    let began = Instant::now();
    let interrupted = loop {
        monitor.pump(limit.saturating_sub(began.elapsed()).min(POLL), |monitor| monitor.ended.is_some());
        if monitor.ended.is_some() || monitor.closed {
            break None;
        } else if cancelled(&family) {
            break Some(Exit::Cancelled);
        } else if began.elapsed() >= limit {
            break Some(Exit::TimedOut);
        }
    };
    if interrupted.is_some() && family.ask_to_end() {
        monitor.pump(GRACE, |_| false);
    }
    if interrupted.is_none() && leftovers == Leftovers::Spared {
        family.let_go();
    }
    drop(family);
    monitor.drain();
    let status = monitor.ended.and_then(|mut child| child.wait().ok());
    interrupted.unwrap_or_else(|| status.and_then(|status| status.code()).map_or(Exit::Signal, Exit::Code))
}

/// Runs a command with no input and collects its output.
///
/// Fails, and ends the command, when a stream passes [`CAPTURE_LIMIT`].
pub fn capture(command: Command, limit: Duration) -> io::Result<Captured> {
    capture_with(command, None, limit, CAPTURE_LIMIT, &mut || false)
}

/// As [`capture`], with input, a limit of `most_bytes` on each stream, and a way to cancel.
pub(crate) fn capture_with(
    command: Command,
    stdin: Option<Vec<u8>>,
    limit: Duration,
    most_bytes: usize,
    cancelled: &mut dyn FnMut() -> bool,
) -> io::Result<Captured> {
    collect(command, stdin, limit, most_bytes, Leftovers::Killed, cancelled)
}

/// As [`capture_with`], for a program that leaves a server running on purpose.
pub(crate) fn capture_sparing(
    command: Command,
    limit: Duration,
    most_bytes: usize,
    cancelled: &mut dyn FnMut() -> bool,
) -> io::Result<Captured> {
    collect(command, None, limit, most_bytes, Leftovers::Spared, cancelled)
}

fn collect(
    command: Command,
    stdin: Option<Vec<u8>>,
    limit: Duration,
    most_bytes: usize,
    leftovers: Leftovers,
    cancelled: &mut dyn FnMut() -> bool,
) -> io::Result<Captured> {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let overflowed = std::cell::Cell::new(false);
    let cancelled = &mut |_: &ProcessFamily| overflowed.get() || cancelled();
    let exit = supervise(command, stdin, limit, leftovers, cancelled, &mut |stream, bytes| {
        let kept = if stream == Stream::Out { &mut stdout } else { &mut stderr };
        if kept.len() + bytes.len() > most_bytes {
            overflowed.set(true);
        } else {
            kept.extend_from_slice(bytes);
        }
    });
    if overflowed.get() {
        let cause = format!("printed more than the limit of {}", crate::text::size(most_bytes as u64));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(Captured { exit, stdout, stderr })
}

enum ChildEvent {
    Output(Stream, Vec<u8>),
    Ended(Child),
}

struct ChildMonitor<'a> {
    events: Receiver<ChildEvent>,
    sink: &'a mut dyn FnMut(Stream, &[u8]),
    ended: Option<Child>,
    /// The command has ended and both pipes are closed.
    closed: bool,
}

impl ChildMonitor<'_> {
    /// Takes events until `done`, until no more can come, or for `span`.
    fn pump(&mut self, span: Duration, done: fn(&Self) -> bool) {
        let mut left = span;
        let began = Instant::now();
        while !self.closed && !done(self) && !left.is_zero() {
            self.take(self.events.recv_timeout(left));
            left = span.saturating_sub(began.elapsed());
        }
    }

    /// Takes the last output, however slow the sink is. Time and bytes are limited, since a process that we could
    /// not find may hold a pipe open for ever.
    fn drain(&mut self) {
        let (mut time_left, mut room) = (GRACE, LEFT_OVER);
        while !self.closed && !time_left.is_zero() && room > 0 {
            let began = Instant::now();
            let event = self.events.recv_timeout(time_left);
            time_left = time_left.saturating_sub(began.elapsed());
            room = room.saturating_sub(self.take(event));
        }
    }

    /// Returns how many bytes of output the event held.
    fn take(&mut self, event: Result<ChildEvent, RecvTimeoutError>) -> usize {
        match event {
            Ok(ChildEvent::Output(stream, bytes)) => {
                (self.sink)(stream, &bytes);
                return bytes.len();
            }
            Ok(ChildEvent::Ended(child)) => self.ended = Some(child),
            Err(cause) => self.closed = cause == RecvTimeoutError::Disconnected,
        }
        0
    }
}

fn start(mut command: Command, stdin: Option<Vec<u8>>) -> io::Result<(ProcessFamily, Receiver<ChildEvent>)> {
    command.stdin(if stdin.is_some() { Stdio::piped() } else { Stdio::null() });
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let (family, mut child) = ProcessFamily::spawn(command)?;
    let (sender, events) = sync_channel(QUEUE);
    if let (Some(mut pipe), Some(bytes)) = (child.stdin.take(), stdin) {
        // A command is free not to read its input, so a failed write is no fault.
        thread::Builder::new().spawn(move || pipe.write_all(&bytes))?;
    }
    forward(child.stdout.take(), Stream::Out, sender.clone())?;
    forward(child.stderr.take(), Stream::Err, sender.clone())?;
    thread::Builder::new().spawn(move || {
        platform::await_end(&mut child);
        let _ = sender.send(ChildEvent::Ended(child));
    })?;
    Ok((family, events))
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    stream: Stream,
    to: SyncSender<ChildEvent>,
) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; CHUNK];
        loop {
            match pipe.read(&mut buffer) {
                Ok(length @ 1..)
                    if to.send(ChildEvent::Output(stream, buffer[..length].to_vec())).is_ok() => {}
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    })?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests;
