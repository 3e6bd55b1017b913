//! Swift, with its package manager.

use super::*;

#[rustfmt::skip]
pub const SWIFT: Ecosystem = Ecosystem {
    name: "swift",
    markers: &["Package.swift"],
    commands: &[(Tests, "swift test"), (Build, "swift build"), (Types, "swift build --build-tests")],
    tests: Some(&TestFiles {
        extensions: &["swift"],
        stems: &["*Tests", "*Test", "*Spec"],
        signs: &["func test", "@Test"],
        run_by: &["swift test", "xcodebuild test"],
        needs_manifest: false,
    }),
    detect: |system, folder, kind| match kind {
        Lint if folder.has(".swiftlint.yml") => Ok(vec![CheckCandidate::new("swiftlint", "swiftlint --strict")]),
        _ if folder.has("Package.swift") => candidates::fixed(system, folder, kind),
        _ => Ok(Vec::new()),
    },
    filter: |offer, pick| appended(&offer.candidate, vec!["--filter".into(), pick.name_pattern().unwrap_or_else(|| pick.stems().join("|"))]),
    // XCTest repeats its summary for each suite, so single tests are counted. Swift Testing follows it.
    lines: &[
        ("Test Case '", r"^Test Case '.*' passed ", OnePassed),
        ("Test Case '", r"^Test Case '(.*)' failed ", Listed),
        (" Test ", r#"^\S+ +Test (?:".*"|\S+\))(?: with \d+ test cases)? passed after "#, OnePassed),
        (" Test ", r#"^\S+ +Test (".*"|\S+\))(?: with \d+ test cases)? failed after "#, Listed),
        ("Executed 0 tests", r"^\s*Executed 0 tests", NoTests),
        ("No matching test cases", r"No matching test cases were run", NoTests),
    ],
    language: Some(LANGUAGE),
    checkers: &[
        Checker { looser: Pattern(r"^--(?:filter|skip|list-tests)(?:=|$)"), ..checker(Tests, r"\bswift test\b") },
        checker(Build, r"\bswift build\b"),
        checker(Lint, r"\bswiftlint\b"),
    ],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    files: &["*.swift"],
    collected: &[Pattern(r"(?:^|/)\w*Tests/")],
    function: Pattern(r"\bfunc\s+(\w+)"),
    group: Pattern(r"(?:^|\s)(?:class|struct|extension)\s+(\w+)"),
    test: Pattern(r"\bfunc\s+test|@Test\b"),
    assertion: Pattern(r"\bXCTAssert\w*\s*\(|#(?:expect|require)\s*\("),
    failure: Pattern(r"\bXCT(?:Fail|Unwrap)\s*\(|\bIssue\.record\s*\("),
    outside: &[(Pattern(r"\.(disabled)\s*\("), Skipped), (Pattern(r"\b(private|fileprivate)\s+func\s+test"), Uncollected)],
    inside: &[(IF_FALSE, DeadCode), (Pattern(r"\b(XCTSkip\w*|XCTExpectFailure|withKnownIssue)\b"), MaySkip)],
    whole_file: &[(Pattern(r"^[ \t]*#if\s+(false)\b"), Skipped)],
    ..Language::DEFAULT
};

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn a_second_build_system_with_no_tests_of_its_own_is_left_out() {
        let files = [
            ("Package.swift", ""),
            ("CMakeLists.txt", "include(CTest)"),
            ("Tests/A/CartTests.swift", "func testAdds"),
        ];
        assert_eq!(ask(&files, "tests"), "swift test");
    }
}
