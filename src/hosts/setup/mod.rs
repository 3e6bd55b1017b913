//! What installing in any host is made of.

pub mod files;
mod health;
mod hooks_file;
mod wiring;

use std::path::PathBuf;

pub use health::{HealthCheck, bad, good, version};
pub use wiring::{Hook, Wiring};

/// The outcome of an install.
#[derive(Debug)]
pub struct Installed {
    /// The copy of this program that the hooks run.
    pub binary: PathBuf,
    /// What the user should know, a sentence each.
    pub notes: Vec<String>,
    /// What remains to be done in the client or the user's settings.
    pub to_do: Vec<String>,
}
