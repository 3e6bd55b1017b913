//! Keeps a coding agent working until a condition holds.
//!
//! The library's promised interface is [`language`], which reads a message for a request to loop.

mod cli;
mod display;
mod evidence;
mod host;
pub mod language;
mod mcp;
mod ops;
mod outer;
mod platform;
mod rules;
mod store;
mod text;

#[doc(hidden)]
pub use cli::main;

/// For this crate's own tests and fuzzers. Nothing here is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::evidence::{beads, process};
    pub use crate::host::install;
    pub use crate::platform::is_alive;
}
