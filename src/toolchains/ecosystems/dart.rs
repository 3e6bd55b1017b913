//! Dart and Flutter.

use super::*;

#[rustfmt::skip]
pub const DART: Ecosystem = Ecosystem {
    name: "dart",
    markers: &["pubspec.yaml"],
    commands: &[(Tests, "dart test"), (Lint, "dart analyze"), (Types, "dart analyze")],
    tests: Some(&TestFiles {
        extensions: &["dart"], stems: &["*_test"], signs: &["test(", "testWidgets("], run_by: &["dart test", "flutter test"], needs_manifest: true,
    }),
    detect,
    filter: |offer, pick| {
        let name = pick.name_pattern().into_iter().flat_map(|pattern| ["--name".into(), pattern]);
        appended(&offer.candidate, name.chain(pick.paths()).collect())
    },
    lines: &[
        (": loading ", r"^\d+:\d\d \+\d+.*: loading .* \[E\]$", Unloaded),
        (" [E]", r"^\d+:\d\d \+\d+(?: ~\d+)?(?: -\d+)?: (.*) \[E\]$", Failing),
        (" tests ", r"^\d+:\d\d \+(?<passed>\d+)(?: ~(?<skipped>\d+))?(?: -(?<failed>\d+))?: (?:All (?:other )?|Some )tests (?:passed|failed|skipped)", Summary),
        ("No tests ", r"^No tests (?:ran|were found|match)", NoTests),
    ],
    checkers: &[
        Checker {
            looser: Pattern(r"^(?:-[nNtx]|--(?:name|plain-name|tags|exclude-tags|update-goldens))(?:=|$)"),
            takes_value: Pattern(r"^--(?:name|plain-name)$"),
            ..checker(Tests, r"\b(?:dart|flutter) test\b")
        },
        Checker { looser: Pattern(r"^--no-fatal"), ..checker(Lint, r"\b(?:dart|flutter) analyze\b") },
    ],
    ..Ecosystem::DEFAULT
};

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let manifest = folder.read("pubspec.yaml")?;
    // The top of a workspace has no tests, and its packages are found by theirs.
    if kind == Tests && manifest.contains("\nworkspace:") && folder.suite(system).is_none() {
        return Ok(Vec::new());
    }
    let program = if manifest.contains("sdk: flutter") { "flutter" } else { "dart" };
    let found = candidates::fixed(system, folder, kind)?;
    Ok(found.iter().map(|own| CheckCandidate::new(program, own.line.replacen("dart", program, 1))).collect())
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn each_package_gets_the_runner_of_its_kit() {
        let files = [
            ("packages/app/pubspec.yaml", "flutter:\n  sdk: flutter"),
            ("packages/app/test/a_test.dart", "testWidgets("),
            ("packages/core/pubspec.yaml", ""),
            ("packages/core/test/a_test.dart", "test("),
        ];
        assert_eq!(ask(&files, "tests"), "packages/app: flutter test; packages/core: dart test");
    }
}
