//! Java and Kotlin, with Maven or Gradle.

use super::*;

#[rustfmt::skip]
pub const MAVEN: Ecosystem = Ecosystem {
    name: "maven",
    markers: &["pom.xml"],
    commands: &[(Tests, "mvn test"), (Build, "mvn package -DskipTests"), (Types, "mvn test-compile")],
    wrapper: Some("mvnw"),
    progress: &["[INFO]"],
    language: Some(LANGUAGE),
    checkers: &[Checker {
        looser: Pattern(r"^(?:-D(?:skip(?:Tests|ITs)|maven\.test\.\S+?)(?:=true)?$|-Dtest=|-x$|--exclude-task|--tests|-pl|-fn$|--fail-never)"),
        takes_value: Pattern(r"^(?:--?pl|--exclude-task)$"),
        ..checker(Tests, r"(?:^|[ /])(?:mvn|gradle)w?(?:\.cmd|\.bat)?(?: |$)")
    }],
    settings: &["pom.xml"],
    rules: &[
        (&[Tests, Lint, Build], Pattern(r"^pom\.xml.*\.modules\.(module)$"), Removed),
        (&[Tests], Pattern(r"^pom\.xml.*\.(skipTests|skipITs|maven\.test\.(?:skip|failure\.ignore)|testFailureIgnore)$"), On),
        (&[Tests], Pattern(r"(?:surefire|failsafe).*\.(skip)$"), On),
        (&[Tests], Pattern(r"(?:surefire|failsafe).*\.(exclude|excludedGroups|groups|test)$"), Added),
        (&[Tests], Pattern(r"(?:surefire|failsafe).*\.(include)$"), Narrowed),
    ],
    switches: &[switch(&[Tests], &[".mvn/maven.config"], r"-D(?:skipTests|maven\.test\.|test=)\S*|--fail-never")],
    ..Ecosystem::DEFAULT
};

/// The language and the checker of [`MAVEN`] serve Gradle too.
#[rustfmt::skip]
pub const GRADLE: Ecosystem = Ecosystem {
    name: "gradle",
    markers: &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
    commands: &[(Tests, "gradle test"), (Build, "gradle assemble"), (Types, "gradle testClasses")],
    wrapper: Some("gradlew"),
    switches: &[switch(&[Tests], &["*.gradle", "*.gradle.kts"],
        r"^[^/\n]*(?:[iI]gnoreFailures *=? *true|\b(?:isE|e)nabled *=? *false|onlyIf *\{ *false|(?:in|ex)cludeTestsMatching|excludeTags|excludedTaskNames|\bexclude\W+\*).*")],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    syntax: Syntax::Jvm,
    files: &["*.java", "*.kt"],
    collected: &[
        Pattern(r"(?:^|/)\w*[tT]est/(?:.*/)?(?:Test\w*|\w*(?:Tests?|TestCase|Spec))\.\w+$"),
        Pattern(r"(?:^|/)\w*[tT]est/"),
    ],
    function: Pattern(r"\b(?:void|fun)\s+(\w+|\x22 *\x22)"),
    group: Pattern(r"(?:^|\s)class\s+(\w+)"),
    test: Pattern(r"@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|Property)\b|\bpublic\s+void\s+test"),
    assertion: Pattern(r"\bassert\w+\s*[(<{]|\bassert\b|\b(?:verify|expect|andExpect)\w*\s*[({]"),
    failure: Pattern(r"\bfail\s*\(|\bshould[A-Z]\w*|\bthrow\s+(?:new\s+)?AssertionError"),
    outside: &[
        (Pattern(r"@(?:\w+\.)*(Disabled|Ignore)\b|\b(enabled)\s*=\s*false"), Skipped),
        (Pattern(r"@(?:\w+\.)*(?:Disabled|Enabled)\w+\s*\(?"), MaySkip),
        (Pattern(r"@Test\s*\(\s*(expected)"), ExpectedToFail),
        (Pattern(r"\b(private)\s+(?:void|fun)\b"), Uncollected),
    ],
    inside: &[(IF_FALSE, DeadCode), (EMPTY_CATCH, Swallows), (Pattern(r"\b(assume\w+|Assumptions\.abort)\s*\("), MaySkip)],
    ..Language::DEFAULT
};

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn the_project_s_wrapper_is_used() {
        assert_eq!(ask(&[("pom.xml", "")], "tests mvn"), "mvn test");
        assert_eq!(ask(&[("pom.xml", ""), ("mvnw", "")], "tests maven"), "sh mvnw test");
        assert_eq!(ask(&[("pom.xml", "")], "lint"), "! no linter found");
        assert_eq!(ask(&[("build.gradle", ""), ("gradlew", "#!")], "build"), "./gradlew assemble");
        assert_eq!(
            ask_in("a", &[("a/build.gradle.kts", ""), ("gradlew", "#!")], "tests"),
            "a: ../gradlew test"
        );
    }
}
