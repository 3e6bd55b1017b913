//! Knows the tools of each ecosystem: finds the project's own command for a check, runs it and reads its output.

mod candidates;
pub mod ecosystems;
pub mod language;
pub mod pattern;
pub mod recipes;
pub mod report;
pub mod run;
mod world;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use crate::language::Kind;
use candidates::{CheckCandidate, ProjectFolder};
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

/// Why no command was chosen.
#[derive(Debug)]
pub enum DetectError {
    Unreadable(&'static str, std::io::Error),
    InvalidJson(&'static str, serde_json::Error),
    Unsafe { line: String, fault: &'static str },
    Rivals(String, String),
    NoTool(String),
    NoCommand(Kind),
}

impl fmt::Display for DetectError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(name, cause) => write!(f, "{name}: {cause}"),
            Self::InvalidJson(name, cause) => write!(f, "{name} is not valid JSON (line {})", cause.line()),
            Self::Unsafe { line, fault } => write!(f, "`{line}` {fault}"),
            Self::Rivals(one, other) => write!(f, "both {one} and {other} could be meant"),
            Self::NoTool(tool) => write!(f, "no command found that runs {tool}"),
            Self::NoCommand(Kind::Tests) => f.write_str("no test runner found"),
            Self::NoCommand(Kind::Build) => f.write_str("no build command found"),
            Self::NoCommand(Kind::Lint) => f.write_str("no linter found"),
            Self::NoCommand(Kind::Types) => f.write_str("no type checker found"),
        }
    }
}

/// Finds the command in the nearest manifest from `start` up to `root`. The error is a short reason for the banner.
pub fn detect(want: &Want, start: &Path, root: &Path) -> Result<Runner, String> {
    search(want, &ProjectFolder { dir: start, root }).map_err(|cause| cause.to_string())
}

fn search(want: &Want, start: &ProjectFolder) -> Result<Runner, DetectError> {
    let mut languages_passed = Vec::new();
    for folder in start.upwards() {
        // Past a package that has no such command, only its own language counts, unless a tool was named.
        // Green tests of the server prove nothing about a web client that has none.
        let any_counts = languages_passed.is_empty() || want.tool.is_some();
        let mut candidates = Vec::new();
        for system in ECOSYSTEMS {
            if (any_counts || languages_passed.contains(&system.name)) && folder.has_any(system.markers) {
                candidates.extend((system.detect)(system, &folder, want.kind)?);
                languages_passed.extend(system.is_language.then_some(system.name));
            }
        }
        candidates.retain(|candidate| candidate.suits(want));
        if let Some(line) = choose(candidates)? {
            return Ok(Runner { line, dir: folder.dir.into() });
        }
    }
    let mut unmarked = ECOSYSTEMS.iter().filter_map(|system| (system.detect_unmarked)(start, want.kind));
    if languages_passed.is_empty()
        && let Some(candidate) = unmarked.find(|candidate| candidate.suits(want))
    {
        return Ok(Runner { line: candidate.line, dir: start.dir.into() });
    }
    Err(want.tool.clone().map_or(DetectError::NoCommand(want.kind), DetectError::NoTool))
}

/// The one command that is meant. A script or target that runs all the others stands for them.
fn choose(mut candidates: Vec<CheckCandidate>) -> Result<Option<String>, DetectError> {
    if candidates.iter().any(|candidate| candidate.usual) {
        candidates.retain(|candidate| candidate.usual);
    }
    let covers = |one: &&CheckCandidate| candidates.iter().all(|other| one.runs(&other.tools[0]));
    match (candidates.iter().find(covers), &candidates[..]) {
        (Some(CheckCandidate { fault: Some(fault), line, .. }), _) => {
            Err(DetectError::Unsafe { line: line.clone(), fault })
        }
        (Some(candidate), _) => Ok(Some(candidate.line.clone())),
        (None, [one, other, ..]) => Err(DetectError::Rivals(one.tools[0].clone(), other.tools[0].clone())),
        (None, _) => Ok(None),
    }
}

#[cfg(all(test, unix))]
mod tests;
