//! The things that a condition can ask for.

/// A kind of check that most projects have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The whole test suite.
    Tests,
    /// The build.
    Build,
    /// The linter.
    Lint,
    /// The type checker.
    Types,
}

/// One of the things that a condition asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// A usual check, with the tool in lower case if the user named one.
    Usual(Kind, Option<String>),
    /// A command in backticks that must succeed.
    Command(String),
    /// A file whose items must all be ticked.
    Checklist(String),
    /// Some of the tests, with the tool in lower case if the user named one.
    Subset(Subset, Option<String>),
    /// A runner's command with no backticks, as its program and arguments. No shell may see it.
    Runner(Vec<String>),
    /// The tests, of which only those that failed at the start may fail.
    NoNewFailures,
    /// A number that must reach a bound.
    Number(Target),
    /// A command in backticks that must run and print nothing.
    NothingFound(String),
    /// A check that must pass this many times running: `Usual`, `Command`, `Subset` or `Runner`.
    InARow(u32, Box<Part>),
    /// The project's CI must be green.
    Ci,
    /// Something that only the agent can judge.
    Other,
}

impl Part {
    /// Whether this is one run of a check that passes or fails.
    pub(super) fn is_a_run(&self) -> bool {
        matches!(self, Self::Usual(..) | Self::Command(_) | Self::Subset(..) | Self::Runner(_))
    }

    /// The command in backticks that must succeed, once or several times.
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::Command(line) => Some(line),
            Self::InARow(_, part) => part.command(),
            _ => None,
        }
    }
}

/// Which tests are meant, in the user's own spelling.
#[derive(Clone, Debug, PartialEq)]
pub enum Subset {
    /// A test's name or title: `test_add`, `parser::tests::empty`, "adds two numbers".
    Name(String),
    /// A file or a folder, perhaps with a test after it: `tests/test_add.py::test_zero`.
    Path(String),
    /// A package, crate or workspace.
    Package(String),
    /// A kind of test, such as "unit" or "e2e". It names a script or a folder, and is no filter on names.
    Suite(String),
    /// What the tests are about: the "auth" of "the auth tests". Up to three words.
    Words(String),
}

/// A number to reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// Where the number comes from.
    pub measure: Measure,
    /// How it must stand to the bound.
    pub comparison: Comparison,
    /// With [`Comparison::Exactly`], a number past the bound will do too, as seen from where it started: "reaches 90".
    pub or_past: bool,
    /// The bound, in `unit`.
    pub bound: f64,
    /// The unit as it was typed, in lower case: "ms", "seconds", "%".
    pub unit: Option<String>,
    /// What the user calls the number, in lower case: the "p95" of "the p95 from `./bench`".
    pub name: Option<String>,
}

/// Where a number comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// A command in backticks prints it.
    Command(String),
    /// The tests' coverage, in percent.
    Coverage,
}

/// How a number must stand to its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    /// Less than it.
    Below,
    /// Less than it, or equal.
    AtMost,
    /// Equal to it.
    Exactly,
    /// More than it, or equal.
    AtLeast,
    /// More than it.
    Above,
}

impl Comparison {
    /// Whether `number` stands so to `bound`.
    pub fn holds(self, number: f64, bound: f64) -> bool {
        match self {
            Self::Below => number < bound,
            Self::AtMost => number <= bound,
            Self::Exactly => number == bound,
            Self::AtLeast => number >= bound,
            Self::Above => number > bound,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::*;

    #[test]
    fn only_three_comparisons_accept_the_bound_itself() {
        let all = [Below, AtMost, Exactly, AtLeast, Above];
        assert_eq!(all.map(|it| it.holds(2.0, 2.0)), [false, true, true, true, false]);
        assert_eq!(all.map(|it| it.holds(1.0, 2.0)), [true, true, false, false, false]);
    }
}
