//! Finds the project's own commands for a check, and the tests that none of them runs.

pub mod added;
pub mod candidates;
pub mod folder;
mod notes;
pub mod steps;
pub mod subset;
mod survey;
mod ties;

use std::fmt;
use std::path::Path;

use super::ecosystems::Ecosystem;
use super::{ECOSYSTEMS, Kind, Runner, Want};
use candidates::CheckCandidate;
use folder::ProjectFolder;
pub use notes::{Naming, ProjectNotes};
use survey::TestSuite;

/// The most commands in a check, and how deep packages are looked for where no test leads to them.
const MAX_COMMANDS: usize = 12;
const MAX_DEPTH: usize = 2;

/// What was found for a check.
#[derive(Debug, Default)]
pub struct Detected {
    /// Each command, with why it was chosen.
    pub commands: Vec<(Runner, String)>,
    /// What the commands leave out, or why there are none. Each is a short reason for the banner.
    pub gaps: Vec<String>,
}

impl Detected {
    fn nothing(why: impl ToString) -> Self {
        Self { commands: Vec::new(), gaps: vec![why.to_string()] }
    }
}

/// Why no command was chosen.
#[derive(Debug)]
pub enum DetectError {
    Unreadable(String, std::io::Error),
    InvalidJson(&'static str, serde_json::Error),
    NoTool(String),
    NoCommand(Kind),
}

impl fmt::Display for DetectError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(name, cause) => write!(f, "{name}: {cause}"),
            Self::InvalidJson(name, cause) => write!(f, "{name} is not valid JSON (line {})", cause.line()),
            Self::NoTool(tool) => write!(f, "no command found that runs {tool}"),
            Self::NoCommand(Kind::Tests) => f.write_str("no test runner found"),
            Self::NoCommand(Kind::Build) => f.write_str("no build command found"),
            Self::NoCommand(Kind::Lint) => f.write_str("no linter found"),
            Self::NoCommand(Kind::Types) => f.write_str("no type checker found"),
        }
    }
}

/// A command that an ecosystem offers in a folder.
#[derive(Clone)]
pub struct Offer {
    pub system: &'static Ecosystem,
    pub folder: ProjectFolder,
    pub candidate: CheckCandidate,
}

impl Offer {
    fn is_task(&self) -> bool {
        !self.system.is_language
    }

    /// Whether it is a task runner's recipe in which we know no tool.
    fn is_opaque(&self, kind: Kind) -> bool {
        self.is_task() && (kind != Kind::Tests || self.candidate.languages() == 0)
    }

    /// Whether its runner for this ecosystem, which it is known to run, takes in the tests of a folder.
    fn includes(&self, system: &Ecosystem, inner: &ProjectFolder) -> bool {
        (system.includes)(self, inner)
    }

    /// The path from its folder to one at or below it. That is empty or ends in `/`.
    pub fn path_to<'f>(&self, inner: &'f ProjectFolder) -> &'f str {
        inner.path.strip_prefix(&self.folder.path).unwrap_or_default()
    }

    /// Whether we can see that it runs the suite.
    fn covers(&self, suite: &TestSuite) -> bool {
        let Some(path) = suite.folder.strip_prefix(&self.folder.path) else { return false };
        let in_language = suite.is_for(self.system) || self.candidate.runs_tests_of(suite.kind);
        if path.is_empty() {
            return in_language;
        }
        let inner = self.folder.at(&suite.folder);
        let mut kin =
            ECOSYSTEMS.iter().filter(|system| suite.is_for(system) && self.folder.has_any(system.markers));
        self.candidate.mentions(path) && (in_language || self.candidate.runs_any(&["make test", "just test"]))
            || in_language && kin.any(|system| self.includes(system, &inner))
    }

    /// The command, and why it was chosen.
    fn explained(&self, notes: &ProjectNotes) -> (Runner, String) {
        let Self { system, folder, candidate } = self;
        let mut why = match system.markers.iter().find(|name| folder.has(name)) {
            Some(marker) if candidate.recipe.is_empty() => format!("there is a {}{marker}", folder.path),
            Some(marker) => format!("{}{marker} defines it", folder.path),
            None => "the test files are written for it".into(),
        };
        why.extend(notes.find(&candidate.short_form()).map(|(file, _)| format!(", and {file} names it")));
        (Runner { line: candidate.line.clone(), dir: folder.dir.clone() }, why)
    }
}

/// Finds the commands in the nearest manifest from `start` up to `root`, and in the packages below that.
pub fn detect(want: &Want, start: &Path, root: &Path) -> Detected {
    search(want, &ProjectFolder::new(start, root))
        .map_or_else(Detected::nothing, |choice| choice.detected(want))
}

/// The commands that are chosen for all that lies below a folder.
struct Choice {
    scope: ProjectFolder,
    offers: Vec<Offer>,
    faults: Vec<String>,
}

fn search(want: &Want, start: &ProjectFolder) -> Result<Choice, DetectError> {
    let mut languages_passed = Vec::new();
    for folder in start.upwards() {
        // Past a package that has no such command, only its own language counts, unless a tool was named.
        // Green tests of the server prove nothing about a web client that has none.
        let any_counts = languages_passed.is_empty() || want.tool.is_some();
        let offers =
            offers_in(&folder, want, |system| any_counts || languages_passed.contains(&system.name))?;
        if !offers.is_empty() {
            return Ok(Choice::below(folder, offers, want));
        }
        let marked = ECOSYSTEMS.iter().filter(|system| system.is_language && folder.has_any(system.markers));
        languages_passed.extend(marked.map(|system| system.name));
    }
    let here = Choice::below(start.clone(), Vec::new(), want);
    // A folder such as `docs` has no check of its own.
    let top =
        start.upwards().skip(1).last().filter(|_| here.offers.is_empty() && languages_passed.is_empty());
    Ok(top.map_or(here, |top| Choice::below(top, Vec::new(), want)))
}

fn offers_in(
    folder: &ProjectFolder,
    want: &Want,
    counts: impl Fn(&Ecosystem) -> bool,
) -> Result<Vec<Offer>, DetectError> {
    let mut offers = Vec::new();
    for system in ECOSYSTEMS.iter().filter(|system| counts(system) && folder.has_any(system.markers)) {
        offers.extend(offers_of(system, folder, want)?);
    }
    Ok(ties::settle(offers, want))
}

fn offers_of(
    system: &'static Ecosystem,
    folder: &ProjectFolder,
    want: &Want,
) -> Result<Vec<Offer>, DetectError> {
    let candidates = (system.detect)(system, folder, want.kind)?.into_iter().filter(|one| one.suits(want));
    Ok(candidates.map(|candidate| Offer { system, folder: folder.clone(), candidate }).collect())
}

impl Choice {
    fn below(scope: ProjectFolder, offers: Vec<Offer>, want: &Want) -> Self {
        let mut choice = Self { scope, offers: Vec::new(), faults: Vec::new() };
        choice.take(offers);
        if want.kind == Kind::Tests && choice.real_suites().next().is_some() {
            choice.add_suites(want);
        } else if want.tool.is_none() || choice.offers.is_empty() {
            choice.add_packages(want);
        }
        if choice.offers.iter().any(|offer| !offer.candidate.last_resort) {
            choice.offers.retain(|offer| !offer.candidate.last_resort);
        }
        choice
    }

    fn take(&mut self, offers: impl IntoIterator<Item = Offer>) {
        for offer in offers {
            match offer.candidate.fault {
                Some(fault) => self.faults.push(format!("`{}` {fault}", offer.candidate.line)),
                None => self.offers.push(offer),
            }
        }
    }

    fn suites(&self) -> impl Iterator<Item = &TestSuite> {
        self.scope.survey.suites().iter().filter(|suite| suite.folder.starts_with(&self.scope.path))
    }

    fn real_suites(&self) -> impl Iterator<Item = &TestSuite> {
        self.suites().filter(|suite| self.scope.survey.is_real(suite))
    }

    fn uncovered(&self) -> impl Iterator<Item = &TestSuite> {
        let is_covered = |suite: &TestSuite| self.offers.iter().any(|offer| offer.covers(suite));
        self.suites().filter(move |suite| !is_covered(suite) && self.scope.survey.is_real(suite))
    }

    fn has_tests(&self, offer: &Offer) -> bool {
        self.suites().any(|suite| offer.covers(suite) && self.scope.survey.is_real(suite))
    }

    /// The folders below the scope that have a manifest, the outer ones first.
    fn packages(&self) -> Vec<ProjectFolder> {
        let paths = self.scope.survey.packages().keys();
        let below = paths.filter(|path| path.starts_with(&self.scope.path) && **path != self.scope.path);
        below.map(|path| self.scope.at(path)).collect()
    }

    /// Adds a command for each suite that none runs so far.
    fn add_suites(&mut self, want: &Want) {
        let survey = self.scope.survey.clone();
        let mut left: Vec<_> = survey
            .suites()
            .iter()
            .filter(|suite| !self.offers.iter().any(|offer| offer.covers(suite)))
            .collect();
        for folder in self.packages() {
            let is_due = |suite: &TestSuite| suite.folder.starts_with(&folder.path) && survey.is_real(suite);
            if self.offers.len() < MAX_COMMANDS && left.iter().any(|suite| is_due(suite)) {
                let mut offers = offers_in(&folder, want, |_| true).unwrap_or_default();
                let may_run = |offer: &Offer, suite: &TestSuite| {
                    offer.is_opaque(want.kind) && suite.folder == folder.path
                };
                offers.retain(|offer| {
                    left.iter().any(|suite| is_due(suite) && (offer.covers(suite) || may_run(offer, suite)))
                });
                left.retain(|suite| {
                    !offers.iter().any(|offer| offer.candidate.fault.is_none() && offer.covers(suite))
                });
                self.take(offers);
            }
        }
        // Tests with no manifest may be anybody's scripts, so they run only if nothing else does.
        let is_sure =
            |offer: &Offer| !offer.candidate.last_resort && (offer.is_task() || self.has_tests(offer));
        if !self.offers.iter().any(is_sure) {
            for suite in left.iter().filter(|suite| suite.stray && survey.is_real(suite)) {
                let system = ECOSYSTEMS.iter().find(|system| suite.is_for(system));
                self.take(
                    system.and_then(|system| offers_of(system, &self.scope, want).ok()).unwrap_or_default(),
                );
            }
        }
        // A runner with no tests would keep the others from proving anything.
        if self.offers.len() > 1 && self.offers.iter().any(|offer| self.has_tests(offer)) {
            let is_needed =
                |offer: &Offer| offer.is_task() || offer.candidate.languages() == 0 || self.has_tests(offer);
            self.offers = self.offers.iter().filter(|offer| is_needed(offer)).cloned().collect();
        }
    }

    /// Adds the commands of the packages near the top, unless one above them may stand for them.
    fn add_packages(&mut self, want: &Want) {
        let depth = |path: &str| path.matches('/').count();
        for folder in self.packages() {
            let mut above = self.offers.iter().filter(|offer| folder.path.starts_with(&offer.folder.path));
            let outer: Vec<_> = above.clone().map(|offer| offer.system).collect();
            let is_near = depth(&folder.path) <= depth(&self.scope.path) + MAX_DEPTH;
            if is_near
                && !survey::in_test_folder(&folder.path)
                && !above.any(|offer| offer.is_task() && !offer.candidate.last_resort)
                && self.offers.len() < MAX_COMMANDS
            {
                let is_new = |system: &Ecosystem| {
                    (outer.is_empty() || system.is_language)
                        && !outer.iter().any(|other| other.is_kin(system))
                };
                self.take(offers_in(&folder, want, is_new).unwrap_or_default());
            }
        }
    }

    /// The suites that no command runs, as far as we can see.
    fn unrun(&self) -> impl Iterator<Item = &TestSuite> {
        let opaque = || self.offers.iter().filter(|offer| offer.is_opaque(Kind::Tests));
        let may_be_run = move |suite: &&TestSuite| {
            opaque().any(|offer| {
                let path = suite.folder.strip_prefix(&offer.folder.path);
                path.is_some_and(|path| path.is_empty() || offer.candidate.mentions(path))
            })
        };
        self.uncovered().filter(move |suite| !may_be_run(suite))
    }

    /// A file of each such suite.
    fn left_out(&self) -> Vec<&String> {
        self.unrun().filter_map(|suite| self.scope.survey.first_test(suite)).collect()
    }

    /// The settings of each runner that is kept apart from the others, and that no command runs.
    fn left_apart(&self) -> Vec<&String> {
        let files = || self.scope.survey.files().iter().filter(|path| path.starts_with(&self.scope.path));
        let is_run = |system: &'static Ecosystem, path: &str, program: &str| {
            let runs_it = |offer: &Offer| offer.candidate.runs_any(&[program, "e2e"]);
            // A workspace's command may reach it through the package's own script.
            let folder = self.scope.at(survey::folder_of(path));
            let reaches = |offer: &Offer| {
                folder.path.starts_with(&offer.folder.path)
                    && offer.system.is_kin(system)
                    && offer.includes(system, &folder)
            };
            let scripts =
                || offers_of(system, &folder, &Want { kind: Kind::Tests, tool: None }).unwrap_or_default();
            self.offers.iter().any(runs_it)
                || self.offers.iter().any(|offer| offer.folder.path != folder.path && reaches(offer))
                    && scripts().iter().any(|own| !own.candidate.recipe.is_empty() && runs_it(own))
        };
        let is_used = |system: &&&Ecosystem| {
            self.scope.survey.packages().values().flatten().any(|used| used.name == system.name)
        };
        let apart = ECOSYSTEMS
            .iter()
            .filter(is_used)
            .flat_map(|&system| system.apart.iter().map(move |own| (system, own)));
        let left = apart.filter_map(|(system, (glob, program))| {
            files().find(|path| super::pattern::ends_in_any(path, &[glob]) && !is_run(system, path, program))
        });
        left.collect()
    }

    fn detected(&self, want: &Want) -> Detected {
        let mut gaps = self.faults.clone();
        if self.offers.is_empty() && gaps.is_empty() {
            return Detected::nothing(
                want.tool.clone().map_or(DetectError::NoCommand(want.kind), DetectError::NoTool),
            );
        }
        if want.kind == Kind::Tests && want.tool.is_none() && !self.offers.is_empty() {
            gaps.extend(not_run(&[self.left_out(), self.left_apart()].concat()));
        }
        let notes = ProjectNotes::of(&self.scope);
        Detected { commands: self.offers.iter().map(|offer| offer.explained(&notes)).collect(), gaps }
    }
}

fn not_run(files: &[&String]) -> Option<String> {
    let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
    Some(format!("no command runs the tests of {}{more}", files.first()?))
}

#[cfg(all(test, unix))]
mod tests;
