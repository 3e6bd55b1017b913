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

pub(crate) use os::{Family, VENV_PYTHON, await_end, local_program, shell_found_nothing, wrapper};
pub use os::{is_alive, monotonic_ms, parent_id, shell};
