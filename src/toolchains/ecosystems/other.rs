//! Tests that no language's tool runs: a project's own script, Bazel and Bats.

use super::*;
use crate::toolchains::detect::{Naming, ProjectNotes};

const SCRIPTS: Words =
    &["script/test", "scripts/test", "scripts/test.sh", "test.sh", "run_tests.sh", "run-tests.sh"];

/// The script is a last resort, and only if the project names it or it runs a known runner.
pub const SCRIPT: Ecosystem = Ecosystem {
    name: "script",
    markers: SCRIPTS,
    is_language: false,
    detect: |_, folder, kind| {
        let Some(path) = SCRIPTS.iter().find(|path| kind == Tests && folder.has(path)) else {
            return Ok(Vec::new());
        };
        let Some(line) = folder.program(path) else { return Ok(Vec::new()) };
        let mut script =
            CheckCandidate { recipe: line.clone(), last_resort: true, ..CheckCandidate::new("script", line) };
        script.open_scripts(folder);
        let is_known = script.languages() > 0 || ProjectNotes::of(folder).naming(path) != Naming::Nowhere;
        let is_safe = !script.commands.iter().any(|words| crate::toolchains::world::reaches_out(words));
        Ok(Vec::from_iter((is_known && is_safe).then_some(script)))
    },
    lines: &[(
        " tests",
        r"(?i)^\W*(?:ran 0 tests|0 tests(?: (?:run|ran|executed|found|passed))?(?:, 0 \w+)*|no tests (?:were )?(?:found|ran|run|executed|to run))\W*$",
        NoTests,
    )],
    checkers: &[Checker {
        looser: Pattern(r"^(?:-[eS]|--exclude|--severity)"),
        takes_value: Pattern(r"^-[eS]$"),
        ..checker(Lint, r"(?:^|[ /])shellcheck(?: |$)")
    }],
    switches: &[
        switch(&[Lint], &[".shellcheckrc"], r"^disable=.*"),
        switch(&[Lint], &["*.sh"], r"\A(?:#.*\n)*(# *shellcheck +disable=.*)"),
        suppression(&[Lint], &["*.sh"], r"# *shellcheck +disable="),
        // Many linters pass over what git ignores.
        switch(&[Lint], &[".gitignore"], r"^[^#!*\s].*\.(?:py|[cm]?[jt]sx?)$"),
    ],
    is_missing: |line| line.contains("is not recognized as an internal or external command"),
    ..Ecosystem::DEFAULT
};

pub const BAZEL: Ecosystem = Ecosystem {
    name: "bazel",
    lines: &[("(cached) PASSED", r"^//\S+ +\(cached\) PASSED", Reused)],
    afresh: (&["bazel", "bazelisk"], "--nocache_test_results"),
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
pub const BATS: Ecosystem = Ecosystem {
    name: "bats",
    tests: Some(&TestFiles { extensions: &["bats"], stems: &["*"], signs: &["@test"], run_by: &["bats"], needs_manifest: false }),
    checkers: &[Checker { looser: Pattern(r"^(?:--filter\S*|-f)(?:=|$)"), ..checker(Tests, r"(?:^|[ /])bats(?: |$)") }],
    ..Ecosystem::DEFAULT
};

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn a_script_needs_more_than_its_name() {
        let script = ("script/test", "#!/bin/sh\n./cases");
        assert_eq!(ask(&[script], "tests"), "! no test runner found");
        assert_eq!(ask(&[script, ("AGENTS.md", "Run `script/test`.")], "tests"), "script/test");
        assert_eq!(ask(&[("test.sh", "#!/bin/sh\nbats t")], "tests"), "./test.sh");
        assert_eq!(ask(&[("test.sh", "#!/bin/sh\ncargo test"), CRATE], "tests"), CARGO_TEST);
    }
}
