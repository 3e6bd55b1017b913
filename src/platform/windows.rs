//! Windows.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use win32job::{ExtendedLimitInfo, Job};

/// Where a Python virtual environment keeps its programs.
pub(crate) const VENV_PROGRAMS: &str = "Scripts";

/// `CREATE_NO_WINDOW`: the command gets a hidden console of its own and cannot wait on ours.
const NO_WINDOW: u32 = 0x0800_0000;

const EXTENSIONS: [&str; 3] = ["exe", "bat", "cmd"];

/// A line for the system's shell.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

/// Whether an exit code is the shell's way of saying that it could not start a program.
pub(crate) fn shell_found_nothing(code: i32) -> bool {
    matches!(code, 126 | 127 | 9009)
}

/// How to call the program at `path`, written with `/` and relative to `dir`, if it is there.
pub(crate) fn local_program(dir: &Path, path: &str) -> Option<String> {
    let mut files = EXTENSIONS.into_iter().map(|extension| format!("{path}.{extension}"));
    files.find(|file| dir.join(file).is_file()).map(|file| format!(".\\{}", file.replace('/', "\\")))
}

/// The file that `path` names once it has its extension.
pub(super) fn runnable(path: &Path) -> Option<PathBuf> {
    EXTENSIONS.into_iter().map(|extension| path.with_extension(extension)).find(|file| file.is_file())
}

/// The signals that ask a program to stop.
pub(super) fn stop_signals() -> Vec<i32> {
    vec![signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM]
}

/// Whether a process is running. It is taken to be when the system cannot be asked.
pub fn is_alive(pid: u32) -> bool {
    let mut command = Command::new("tasklist");
    command.args(["/NH", "/FO", "CSV", "/FI", &format!("PID eq {pid}")]).stdin(Stdio::null());
    let listed = |output: &[u8]| String::from_utf8_lossy(output).contains(&format!("\",\"{pid}\",\""));
    pid != 0 && command.creation_flags(NO_WINDOW).output().map_or(true, |output| listed(&output.stdout))
}

/// The process that started this one. Windows has no safe call for it.
pub fn parent_id() -> Option<u32> {
    None
}

/// Milliseconds on a clock that all processes share. Windows has no safe call for it.
pub fn monotonic_ms() -> Option<u64> {
    None
}

/// Blocks until the child ends.
pub(crate) fn await_end(child: &mut Child) {
    let _ = child.wait();
}

/// A command and all that it starts. They are killed when this is dropped, or when this process dies.
pub(crate) struct ProcessFamily {
    job: Job,
}

impl ProcessFamily {
    /// Starts the command in a job object that ends with its last handle.
    pub(crate) fn spawn(mut command: Command) -> io::Result<(Self, Child)> {
        let mut limits = ExtendedLimitInfo::new();
        let job = Job::create_with_limit_info(limits.limit_kill_on_job_close()).map_err(io::Error::other)?;
        let mut child = command.creation_flags(NO_WINDOW).spawn()?;
        if let Err(cause) = job.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            child.kill()?;
            return Err(io::Error::other(cause));
        }
        Ok((Self { job }, child))
    }

    /// Ctrl-C cannot be sent to another console.
    pub(crate) fn interrupt(&self) -> bool {
        false
    }

    /// Leaves every member running.
    pub(crate) fn let_go(&mut self) {
        let _ = self.job.set_extended_limit_info(&ExtendedLimitInfo::new());
    }

    /// A job cannot be asked to end, so there is nothing to wait for.
    pub(crate) fn ask_to_end(&mut self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cmd_file_is_found_by_its_bare_name_and_runs() {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("bd.cmd"), "@exit /b 3\r\n").unwrap();
        let found = runnable(&dir.path().join("bd")).unwrap();
        assert_eq!(Command::new(found).status().unwrap().code(), Some(3));
    }

    #[test]
    fn the_shell_keeps_quotes_and_an_ended_child_is_not_alive() {
        let child = shell("echo \"a b\"").stdout(Stdio::piped()).spawn().unwrap();
        let pid = child.id();
        assert_eq!(child.wait_with_output().unwrap().stdout, b"\"a b\"\r\n");
        assert!(is_alive(std::process::id()) && !is_alive(pid));
    }
}
