//! One file describes each ecosystem, for detection, reports and the guard alike.
//!
//! A description states only what it has, and takes the rest from [`Ecosystem::DEFAULT`]. `just.rs` is the shortest.

mod cargo;
mod dart;
mod deno;
mod dotnet;
mod elixir;
mod go;
mod just;
mod jvm;
mod make;
mod native;
mod node;
mod other;
mod php;
mod python;
mod ruby;
mod swift;
mod task;

use super::Kind::{self, Build, Lint, Tests, Types};
use super::detect::candidates::{self, CandidateList, CheckCandidate, program_of};
use super::detect::folder::ProjectFolder;
use super::detect::subset::{TestPick, appended};
use super::detect::{DetectError, Offer};
use super::language::{EMPTY_CATCH, IF_FALSE, Language, Obstacle::*, Syntax};
use super::pattern::{NEVER, Pattern};
use super::recipes::{self, RecipeFormat, Recipes};
use super::report::{Dialect, LineForm, LineRole, Meaning::*, Report, Tally, is_launcher};
use crate::shell;
use Loosening::*;

/// A line of output is offered to the dialects in this order, so those with looser forms come later.
pub const ECOSYSTEMS: &[&Ecosystem] = &[
    &cargo::CARGO,
    &go::GO,
    &python::PYTHON,
    &ruby::RUBY,
    &php::PHP,
    &node::NODE,
    &deno::DENO,
    &jvm::MAVEN,
    &jvm::GRADLE,
    &jvm::SBT,
    &dotnet::DOTNET,
    &swift::SWIFT,
    &elixir::ELIXIR,
    &dart::DART,
    &native::CMAKE,
    &native::AUTOTOOLS,
    &make::MAKE,
    &just::JUST,
    &task::TASK,
    &other::SCRIPT,
    &other::BAZEL,
    &other::BATS,
];

type Words = &'static [&'static str];

/// A language's build tool, or a task runner.
pub struct Ecosystem {
    /// What users call it.
    pub name: &'static str,
    /// Files that mark a folder as one of its projects. A name may hold a `*`.
    pub markers: Words,
    /// False for a task runner, which may stand beside the tools of any language.
    pub is_language: bool,
    /// The command for each kind of check, if that is the same in every project.
    pub commands: &'static [(Kind, &'static str)],
    /// A script that projects keep to run in place of the program, such as `mvnw`.
    pub wrapper: Option<&'static str>,
    /// Finds the commands in a marked folder. The default gives `commands`.
    pub detect: fn(&Ecosystem, &ProjectFolder, Kind) -> CandidateList,
    /// Whether it builds through a Makefile, so that one beside it is its own or a lesser way to build.
    pub writes_makefile: bool,
    /// What its tests look like. Ecosystems of one language share this.
    pub tests: Option<&'static TestFiles>,
    /// Whether a command that runs its tests takes in those of a folder at or below the command's own.
    pub includes: fn(&Offer, &ProjectFolder) -> bool,
    /// The settings or tests of each runner that the usual command leaves out, with a word of its command.
    pub apart: &'static [(&'static str, &'static str)],
    /// The lines that run only some of the tests of a command.
    pub filter: fn(&Offer, &TestPick) -> Option<Vec<String>>,
    /// How the project starts one of its programs, if not by its bare name.
    pub launch: fn(&ProjectFolder, &str) -> Option<String>,
    /// Whether a script with these tools and this text lets lint warnings pass.
    pub is_lenient: fn(&[String], &str) -> bool,
    /// How to read the recipes in the first of its `markers` that exists.
    pub task_runner: Option<TaskRunner>,

    /// Starts a reader for what its test runners print.
    pub dialect: Option<fn() -> Box<dyn Dialect>>,
    /// The lines of its runners that need no such reader.
    pub lines: &'static [LineForm],
    /// The folders of a module in which its runner leaves JUnit XML.
    pub results: Words,
    /// Its commands that leave counts whenever they run a test, and may pass in silence when they run none.
    pub counting: Pattern,
    /// Its programs that may answer from an earlier run, and the flag that makes them run the tests.
    pub afresh: (Words, &'static str),
    /// How lines open that tell of progress, not of a fault.
    pub progress: Words,
    /// How lines open that are of no use to the agent.
    pub noise: Words,
    /// Whether a line only says what its launcher starts, or that this failed.
    pub is_launcher: fn(&str) -> bool,
    /// Whether a line says that the script or tool to run is not there.
    pub is_missing: fn(&str) -> bool,

    pub language: Option<Language>,
    pub checkers: &'static [Checker],
    pub test_searches: &'static [TestSearch],
    /// Globs for the files whose settings are held to the `rules`.
    pub settings: Words,
    /// For the given kinds of check, a setting and the change that loosens it. The pattern sees a file's name and a
    /// dotted key, as in `Cargo.toml.lib.test`. Its group names the setting, whichever file holds it.
    pub rules: &'static [(&'static [Kind], Pattern, Loosening)],
    pub switches: &'static [Switch],
}

impl Ecosystem {
    #[rustfmt::skip]
    const DEFAULT: Self = Self {
        name: "", markers: &[], is_language: true, commands: &[], wrapper: None, task_runner: None,
        detect: candidates::fixed, is_lenient: |_, _| false, writes_makefile: false, tests: None, apart: &[],
        includes: |offer, inner| offer.path_to(inner).is_empty(), filter: |_, _| None, launch: |_, _| None,
        dialect: None, lines: &[], results: &[], progress: &[], noise: &[], is_launcher: |_| false, is_missing: |_| false,
        counting: NEVER, afresh: (&[], ""),
        language: None, checkers: &[], test_searches: &[], settings: &[], rules: &[], switches: &[],
    };

    /// Whether the two are for one language.
    pub fn is_kin(&self, other: &Self) -> bool {
        self.name == other.name
            || self.tests.zip(other.tests).is_some_and(|(one, other)| one.extensions == other.extensions)
    }

    /// Its place in [`ECOSYSTEMS`], which breaks a tie.
    pub fn rank(&self) -> Option<usize> {
        ECOSYSTEMS.iter().position(|system| system.name == self.name)
    }
}

/// How the tests of a language are told from its other files.
pub struct TestFiles {
    pub extensions: Words,
    /// Globs for a name without its extension. In a folder such as `tests`, any name will do.
    pub stems: Words,
    /// The file also holds one of these, if any are given.
    pub signs: Words,
    /// The commands that run them, each as words that come in this order.
    pub run_by: Words,
    /// Whether they count only below one of the ecosystem's markers.
    pub needs_manifest: bool,
}

pub struct TaskRunner {
    /// The programs that run its recipes.
    pub programs: Words,
    /// What it calls a recipe.
    pub noun: &'static str,
    /// The line that runs a recipe in a folder.
    pub line: fn(&ProjectFolder, &str) -> String,
    pub read: fn(&str) -> Recipes,
    /// The recipes that a program runs for these operands. A name may hold a `*`.
    pub recipes_for: fn(&str, &[&str]) -> Vec<String>,
    /// Whether the command's words or the file's text make the named recipe pass whatever it does.
    pub ignores_errors: fn(&[String], &str, &str) -> bool,
}

/// A tool that checks run. Its patterns see a flag joined to its value by `=`.
pub struct Checker {
    pub kind: Kind,
    /// Its name in a command, up to where its arguments begin.
    pub name: Pattern,
    /// Flags that make it ask for less.
    pub looser: Pattern,
    /// Flags that make it ask for more.
    pub stricter: Pattern,
    /// Flags whose value is the next word, beyond those that most tools share.
    pub takes_value: Pattern,
    /// Whether its operands filter tests by name, and so are not paths.
    pub filters_by_name: bool,
}

const fn checker(kind: Kind, name: &'static str) -> Checker {
    Checker {
        kind,
        name: Pattern(name),
        looser: NEVER,
        stricter: NEVER,
        takes_value: NEVER,
        filters_by_name: false,
    }
}

/// How the settings in `files` decide where a program looks for tests.
pub struct TestSearch {
    pub program: &'static str,
    pub files: Words,
    /// The key of the setting that lists the paths to search.
    pub paths_key: Pattern,
    /// Test files that the program passes over, `unless` its settings hold that pattern.
    pub overlooks: Pattern,
    pub unless: Pattern,
}

/// Which change to a setting loosens a check.
#[derive(Clone, Copy)]
pub enum Loosening {
    Added,
    /// A value is taken away while what it names remains.
    Removed,
    /// The paths or patterns pick less.
    Narrowed,
    On,
    /// It becomes false, "off" or "allow", or drops a level.
    Off,
    OffOrGone,
    /// The number falls or is gone.
    Lower,
    /// It holds arguments for this tool, and they ask for less.
    Arguments(&'static Checker),
    /// It holds commands, and they ask for less.
    Commands,
}

/// Text that loosens a check whenever the changed `files`, taken together, have more of it.
pub struct Switch {
    pub kinds: &'static [Kind],
    pub files: Words,
    pub text: Pattern,
    /// A file that also holds this is let off.
    pub unless: Pattern,
    /// It excuses only one line of code. Honest work adds a few of those.
    pub per_line: bool,
    /// It is the loss of this text that loosens the check.
    pub is_safeguard: bool,
}

const fn switch(kinds: &'static [Kind], files: Words, text: &'static str) -> Switch {
    Switch { kinds, files, text: Pattern(text), unless: NEVER, per_line: false, is_safeguard: false }
}

const fn safeguard(kinds: &'static [Kind], files: Words, text: &'static str) -> Switch {
    Switch { is_safeguard: true, ..switch(kinds, files, text) }
}

const fn suppression(kinds: &'static [Kind], files: Words, text: &'static str) -> Switch {
    Switch { per_line: true, ..switch(kinds, files, text) }
}

pub fn opens_with_any(line: &str, openings: &[&str]) -> bool {
    let line = line.trim_start();
    openings.iter().any(|opening| line.starts_with(opening))
}

pub fn contains_any(line: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| line.contains(sign))
}
