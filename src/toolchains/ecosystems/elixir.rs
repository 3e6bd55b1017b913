//! Elixir, with Mix.

use super::*;

#[rustfmt::skip]
pub const ELIXIR: Ecosystem = Ecosystem {
    name: "mix",
    markers: &["mix.exs"],
    commands: &[(Tests, "mix test"), (Build, "mix compile")],
    tests: Some(&TestFiles { extensions: &["exs"], stems: &["*_test"], signs: &["test "], run_by: &["mix test", "mix coveralls"], needs_manifest: true }),
    detect: |system, folder, kind| match kind {
        Lint if folder.text("mix.exs").contains(":credo") => Ok(vec![CheckCandidate::new("credo", "mix credo")]),
        Types if folder.text("mix.exs").contains(":dialyxir") => Ok(vec![CheckCandidate::new("dialyzer", "mix dialyzer")]),
        _ => candidates::fixed(system, folder, kind),
    },
    includes: |offer, inner| offer.path_to(inner).is_empty() || offer.path_to(inner).starts_with("apps/") && offer.folder.text("mix.exs").contains("apps_path"),
    filter: |offer, pick| {
        let places = Vec::from_iter(pick.places.iter().map(|(path, line)| format!("{path}:{line}")));
        appended(&offer.candidate, if places.is_empty() { pick.paths() } else { places })
    },
    lines: &[
        (" failure", r"^(?:(?<total1>\d+) doctests?, )?(?:(?<total2>\d+) propert(?:y|ies), )?(?:(?<total>\d+) tests?, )?(?<failed>\d+) failures?(?:, (?<skipped1>\d+) excluded)?(?:, (?<errors>\d+) invalid)?(?:, (?<skipped>\d+) skipped)?(?: \(\d+ excluded\))?$", Summary),
        ("test ", r"^ +\d+\) (?:doc)?test (.* \([\w.]+\))$", Failing),
        ("== Compilation error", r"^== Compilation error", Unloaded),
        ("There are no tests to run", r"^There are no tests to run", NoTests),
    ],
    noise: &["stacktrace:"],
    checkers: &[
        Checker { looser: Pattern(r"^--(?:only|exclude|stale|failed)(?:=|$)"), takes_value: Pattern("^--only$"), ..checker(Tests, r"\bmix test\b") },
        checker(Build, r"\bmix compile\b"),
        checker(Lint, r"\bmix credo\b"),
    ],
    switches: &[switch(&[Tests], &["*_test.exs", "test_helper.exs"], r"@(?:module|describe)?tag :skip|\bexclude: .*")],
    ..Ecosystem::DEFAULT
};

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn an_umbrella_runs_its_applications() {
        let files = [
            ("mix.exs", "apps_path: \"apps\""),
            ("apps/a/mix.exs", ""),
            ("apps/a/test/a_test.exs", "test \"a\""),
        ];
        assert_eq!(ask(&files, "tests"), "mix test");
    }
}
