//! The one seam for code that differs between operating systems.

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

pub(crate) use os::{Family, VENV_PROGRAMS, await_end, local_program, shell_found_nothing};
pub use os::{is_alive, monotonic_ms, parent_id, shell};

/// Whether the shell would find a program by this name.
pub(crate) fn is_on_path(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|dir| local_program(&dir, name).is_some())
}
