//! Tells whether a check that the user's message speaks of is among those that were planned.

use crate::conditions::Conditions;
use crate::language::{Kind, Measure, Mention, Part, Target};

pub(super) fn is_checked(mention: &Mention, parts: &[&Part], conditions: &Conditions) -> bool {
    let lines = Vec::from_iter(conditions.all_runners().map(|runner| runner.line.as_str()));
    let runs = |words: &[&str]| lines.iter().any(|line| words.iter().any(|word| line.contains(word)));
    let is_run = match mention {
        Mention::Usual(Kind::Lint) => runs(&["lint", "clippy", "ruff", "flake8", "prettier", "biome"]),
        Mention::Usual(Kind::Types) => runs(&["type", "tsc", "mypy", "pyright", "cargo ", "go "]),
        Mention::Usual(Kind::Build) => runs(&["build", "cargo ", "go ", "mvn", "gradle", "dotnet"]),
        Mention::Command(command) => runs(&[command]) || lines.iter().any(|line| command.starts_with(line)),
        Mention::Usual(Kind::Tests) | Mention::Coverage | Mention::Ci => false,
    };
    is_run || parts.iter().any(|part| asks_for(part, mention))
}

fn asks_for(part: &Part, mention: &Mention) -> bool {
    match (part, mention) {
        (Part::InARow(_, part), _) => asks_for(part, mention),
        (Part::Usual(kind, _), Mention::Usual(other)) => kind == other,
        (Part::NoNewFailures | Part::Number(Target { measure: Measure::Coverage, .. }), Mention::Usual(Kind::Tests))
        | (Part::Number(_), Mention::Coverage)
        // CI runs whatever checks the project has.
        | (Part::Ci, Mention::Ci | Mention::Usual(_)) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::testing::Scratch;
    use crate::language::Grammar;

    #[test]
    fn all_that_a_message_asks_for_is_checked_or_leaves_a_doubt() {
        let scratch = Scratch::new();
        scratch.write("Makefile", "test:\n\t./t\nlint:\n\t./l\n");
        scratch.write("PLAN.md", "- [ ] a\n");
        for (text, label, doubts) in [
            ("Loop until tests pass.\n\nAcceptance criteria:\n- lint clean", "make lint, make test", 0),
            ("loop until tests pass then keep going until lint is clean", "make test, make lint", 0),
            ("loop until tests pass and lint is clean, check with `make lint`", "make lint, make test", 0),
            ("work through PLAN.md, keep going until tests pass", "PLAN.md, make test", 0),
            ("loop until lint is clean, and keep the tests green", "make lint, make test", 0),
            ("loop until tests pass. Don't leave any lint errors behind.", "make test", 1),
            (
                "loop until tests and lint pass. Don't leave any lint errors behind.",
                "make test, make lint",
                0,
            ),
            ("lint is broken on main. Loop until tests pass.", "make test", 0),
        ] {
            let plan = scratch.project.first_plan(&Grammar::builtin(), &scratch.request(text)).conditions;
            assert_eq!((plan.label().unwrap(), plan.doubts().count()), (label.into(), doubts), "{text}");
        }
    }
}
