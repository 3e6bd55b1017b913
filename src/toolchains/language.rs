//! What tests look like in a language, for the guard.

use super::pattern::{NEVER, Pattern};

/// How comments, strings and blocks are written. `Jvm` suits most languages that descend from C.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Rust,
    Python,
    JavaScript,
    Go,
    Jvm,
}

/// What keeps a test from counting. Of several that are new, the guard reports the first in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    CompiledOut,
    MaySkip,
    Uncollected,
    ExpectedToFail,
    Skipped,
    StandIn,
    DeadCode,
    ReturnsEarly,
    NoRows,
    Conditional,
    Swallows,
}

pub type ObstacleSigns = &'static [(Pattern, Obstacle)];
pub const EMPTY_CATCH: Pattern = Pattern(r"\b(catch)\s*(?:\([^()]*\))?\s*\{\s*\}");
pub const IF_FALSE: Pattern = Pattern(r"\bif\s*\(?\s*(?:false|False|0)\s*(?:\)|\{|:)");

/// Unless noted, the patterns see code with comments and the insides of strings blanked, and every quote as `"`.
pub struct Language {
    pub syntax: Syntax,
    /// Globs for its source files.
    pub files: &'static [&'static str],
    /// Paths that a runner collects, the surest first.
    pub collected: &'static [Pattern],
    /// Paths that a runner stays out of unless it is told otherwise.
    pub shunned: Pattern,
    /// A function, up to its name, which is the group.
    pub function: Pattern,
    /// A module or class, likewise.
    pub group: Pattern,
    /// The attributes and signature of a function that is a test.
    pub test: Pattern,
    /// An assertion that is only as good as its arguments, up to where they begin.
    pub assertion: Pattern,
    /// Code that can fail a test whatever its arguments.
    pub failure: Pattern,
    /// Obstacles in the attributes of a test, or of a group around it.
    pub outside: ObstacleSigns,
    /// Obstacles in a test's body.
    pub inside: ObstacleSigns,
    /// Obstacles to a whole file. These patterns see the text as written.
    pub whole_file: ObstacleSigns,
    /// A word for the runner to run this test and no other.
    pub focus: Pattern,
    /// A word for skipping, in a language where it can be given another name.
    pub skip: Pattern,
}

impl Language {
    #[rustfmt::skip]
    pub const DEFAULT: Self = Self {
        syntax: Syntax::Jvm, files: &[], collected: &[], shunned: NEVER, function: NEVER, group: NEVER, test: NEVER,
        assertion: NEVER, failure: NEVER, outside: &[], inside: &[], whole_file: &[], focus: NEVER, skip: NEVER,
    };

    pub fn of(path: &str) -> Option<&'static Self> {
        let mut languages = super::ECOSYSTEMS.iter().filter_map(|system| system.language.as_ref());
        languages.find(|language| super::pattern::ends_in_any(path, language.files))
    }

    /// How surely a runner collects this path: 0 is surest, and `None` is not at all.
    pub fn rank(&self, path: &str) -> Option<usize> {
        if Pattern(r"(?:^|/)(?:\.[^/]+|testdata)/").is_in(path) {
            return None;
        }
        let rank = self.collected.iter().position(|pattern| pattern.is_in(path))?;
        Some(if self.shunned.is_in(path) { rank + self.collected.len() } else { rank })
    }
}
