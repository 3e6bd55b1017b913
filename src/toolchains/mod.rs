//! Knows the tools of each ecosystem: finds the project's own command for a check, runs it and reads its output.

mod detect;
pub mod ecosystems;
pub mod language;
pub mod pattern;
pub mod recipes;
pub mod report;
pub mod run;
mod world;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use crate::language::Kind;
pub use detect::added::added_suite;
pub use detect::steps::has_later_steps;
pub use detect::subset::{detect_runner, detect_subset};
pub use detect::{Detected, detect};
pub use ecosystems::ECOSYSTEMS;
pub use world::acts_on_the_world;

/// The check that the user's words ask for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Want {
    /// What it is about.
    pub kind: Kind,
    /// A tool that the user named, in lower case. Only a command that runs it will do.
    pub tool: Option<String>,
}

/// A command and where it runs. Its `Debug` form is hashed into the name of a stored file, so it must not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runner {
    /// A line for the shell, as shown to the user.
    pub line: String,
    /// The folder to run it in.
    pub dir: PathBuf,
}

#[cfg(all(test, unix))]
mod tests;
