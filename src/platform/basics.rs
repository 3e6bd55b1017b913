//! Small operations on paths and process groups that each system spells differently.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A path as git prints it.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Creates a folder that only the user can read. On Windows the user's profile is private already.
pub fn create_private_dir(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Keeps Ctrl-C from the command, and lets [`kill_group`] reach all that it starts.
pub fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

pub fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader as i32) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    #[cfg(not(unix))]
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_group_is_killed_with_what_it_started() {
        let mut shell = crate::platform::shell("sleep 600 & wait");
        let child = super::in_own_group(shell.stdout(std::process::Stdio::piped())).spawn().unwrap();
        super::kill_group(child.id());
        // The pipe closes only once `sleep` is gone too.
        assert!(!child.wait_with_output().unwrap().status.success());
    }
}
