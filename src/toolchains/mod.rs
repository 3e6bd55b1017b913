//! Finds the project's own command for "tests pass", "it builds", "lint is clean" and "types check".

mod node;
mod offers;
mod python;
pub mod report;
pub mod run;
mod shell;
mod table;
mod tasks;
mod world;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use crate::language::Kind;
use offers::{Offer, Place};
use table::could_not_start;
use table::{ECOSYSTEMS, Ecosystem};
pub use world::acts_on_the_world;

/// The check that the user's words ask for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Want {
    /// What it is about.
    pub kind: Kind,
    /// A tool that the user named, in lower case. Only a command that runs it will do.
    pub tool: Option<String>,
}

/// A command and where it runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runner {
    /// A line for the shell, as shown to the user.
    pub line: String,
    /// The folder to run it in.
    pub dir: PathBuf,
}

/// Finds the command in the nearest manifest from `start` up to `root`. The error is a short reason for the banner.
///
/// Past a package that has no such command, only a manifest of the same language counts, unless a tool was
/// named: green tests of the server prove nothing about a web client that has none.
pub fn detect(want: &Want, start: &Path, root: &Path) -> Result<Runner, String> {
    let mut passed: Vec<&str> = Vec::new();
    for dir in (Place { dir: start, root }).upwards() {
        let place = Place { dir, root };
        let counts =
            |system: &&Ecosystem| passed.is_empty() || want.tool.is_some() || passed.contains(&system.name);
        let has = |system: &&Ecosystem| system.manifests.iter().any(|name| place.has(name));
        let present: Vec<&Ecosystem> = ECOSYSTEMS.iter().filter(counts).filter(has).collect();
        let mut offers = Vec::new();
        for system in &present {
            offers.extend((system.offers)(&place, want.kind)?.into_iter().filter(|offer| offer.suits(want)));
        }
        if let Some(line) = choose(offers)? {
            return Ok(Runner { line, dir: dir.into() });
        }
        passed.extend(present.iter().filter(|system| system.is_language).map(|system| system.name));
    }
    // Python needs no manifest.
    if passed.is_empty()
        && want.kind == Kind::Tests
        && let Some(offer) = python::pytest(&Place { dir: start, root }, "").filter(|offer| offer.suits(want))
    {
        return Ok(Runner { line: offer.line, dir: start.into() });
    }
    Err(match (&want.tool, want.kind) {
        (Some(tool), _) => format!("no command found that runs {tool}"),
        (None, Kind::Tests) => "no test runner found".into(),
        (None, Kind::Build) => "no build command found".into(),
        (None, Kind::Lint) => "no linter found".into(),
        (None, Kind::Types) => "no type checker found".into(),
    })
}

/// The one command that is meant. A script or target that runs all the others stands for them.
fn choose(mut offers: Vec<Offer>) -> Result<Option<String>, String> {
    if offers.iter().any(|offer| offer.usual) {
        offers.retain(|offer| offer.usual);
    }
    let covers = |offer: &&Offer| offers.iter().all(|other| offer.tools.contains(&other.tools[0]));
    match (offers.iter().find(covers), &offers[..]) {
        (Some(Offer { fault: Some(fault), line, .. }), _) => Err(format!("`{line}` {fault}")),
        (Some(offer), _) => Ok(Some(offer.line.clone())),
        (None, [one, two, ..]) => Err(format!("both {} and {} could be meant", one.tools[0], two.tools[0])),
        (None, _) => Ok(None),
    }
}

#[cfg(all(test, unix))]
mod tests;
