//! The one seam for code that differs between operating systems.

mod basics;
pub mod process;
mod signals;
#[cfg(unix)]
mod table;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub(crate) use basics::{create_private_dir, in_own_group, kill_group, path_from_bytes};
pub(crate) use os::{ProcessFamily, VENV_PROGRAMS, await_end, local_program, shell_found_nothing};
pub use os::{is_alive, monotonic_ms, parent_id, shell};
pub(crate) use signals::Stop;

/// Where on PATH a program is. On Windows that may be a `.cmd` file, which its bare name would not start.
pub(crate) fn find_program(name: &str) -> Option<std::path::PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).find_map(|dir| os::runnable(&dir.join(name)))?;
    std::path::absolute(found).ok()
}

/// What starts the program of this name. Windows itself looks only for an `.exe`, and npm installs a `.cmd`.
pub(crate) fn program(name: &str) -> std::path::PathBuf {
    cfg!(windows).then(|| find_program(name)).flatten().unwrap_or_else(|| name.into())
}
