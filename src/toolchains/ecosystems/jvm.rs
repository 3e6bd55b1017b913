//! Java, Kotlin and Scala, with Maven, Gradle or sbt.

use super::*;

#[rustfmt::skip]
const TESTS: TestFiles = TestFiles {
    extensions: &["java", "kt", "scala", "groovy"],
    stems: &["*Test", "*Tests", "*Spec", "*Suite"],
    signs: &["Test", "test", "Spec"],
    run_by: &[
        "mvn test", "mvn verify", "mvnw test", "mvnw verify", "gradle test", "gradle check", "gradlew test", "gradlew check",
        "gradlew build", "sbt test",
    ],
    needs_manifest: true,
};

#[rustfmt::skip]
pub const MAVEN: Ecosystem = Ecosystem {
    name: "maven",
    markers: &["pom.xml"],
    commands: &[(Tests, "mvn test"), (Build, "mvn package -DskipTests"), (Types, "mvn test-compile")],
    wrapper: Some("mvnw"),
    tests: Some(&TESTS),
    includes: |offer, inner| {
        let top = offer.path_to(inner).split('/').next().unwrap_or_default();
        top.is_empty() || offer.folder.text("pom.xml").contains(&format!("<module>{top}"))
    },
    // Failsafe runs these, in a later phase.
    apart: &[("*IT.java", "verify")],
    filter: maven_filter,
    lines: &[
        ("COMPILATION ERROR", r"^\[ERROR\] COMPILATION ERROR", Unloaded),
        ("[INFO] ", r"^\[INFO\] (?:No tests to run|Tests are skipped)", NoTests),
        (" SKIPPED", r"^\[INFO\] .* \.+ SKIPPED$", CutShort),
    ],
    results: &["target/surefire-reports", "target/failsafe-reports"],
    counting: Pattern(r"^mvnw? (?:\S+ )*test(?: |$)"),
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
    tests: Some(&TESTS),
    includes: |offer, inner| offer.path_to(inner).is_empty() || !inner.has("settings.gradle*"),
    filter: |offer, pick| appended(&offer.candidate, selectors(pick, '.').into_iter().flat_map(|test| ["--tests".into(), test]).collect()),
    lines: &[
        (":test NO-SOURCE", r"^> Task \S*:test NO-SOURCE", NoTests),
        (":test", r"^> Task \S*:test(?:\w+Test)? (?:UP-TO-DATE|FROM-CACHE)", Reused),
        (":compile", r"^> Task \S*:compile\w+ FAILED", Unloaded),
    ],
    results: &["build/test-results"],
    counting: Pattern(r"^gradlew? (?:(?:-q|--quiet|--offline|--no-\S+|clean\w*) )*(?:\S*:)?test(?: |$)"),
    afresh: (&["gradle", "gradlew"], "--rerun-tasks"),
    switches: &[switch(&[Tests], &["*.gradle", "*.gradle.kts"],
        r"^[^/\n]*(?:[iI]gnoreFailures *=? *true|\b(?:isE|e)nabled *=? *false|onlyIf *\{ *false|(?:in|ex)cludeTestsMatching|excludeTags|excludedTaskNames|\bexclude\W+\*).*")],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
pub const SBT: Ecosystem = Ecosystem {
    name: "sbt",
    markers: &["build.sbt"],
    commands: &[(Tests, "sbt test"), (Build, "sbt compile"), (Types, "sbt Test/compile")],
    tests: Some(&TESTS),
    includes: |_, _| true,
    // sbt reads its argument as a command, and can pick only whole classes for every framework.
    filter: |_, pick| {
        let are_plain = pick.stems().iter().all(|stem| stem.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let command = format!("testOnly *{}", pick.stems().join(" *"));
        Some(vec![shell::with_arguments("sbt", &[command]).filter(|_| are_plain && pick.name.is_none())?])
    },
    lines: &[("Compilation failed", r"^\[error\] .*Compilation failed", Unloaded)],
    results: &["target/test-reports"],
    checkers: &[checker(Tests, r"\bsbt test\b")],
    ..Ecosystem::DEFAULT
};

/// A module needs those beside it, so the whole build is asked for it. The others then have no such test.
fn maven_filter(Offer { candidate, folder, .. }: &Offer, pick: &TestPick) -> Option<Vec<String>> {
    let mut arguments = vec![format!("-Dtest={}", selectors(pick, '#').join(","))];
    let path = |outer: &ProjectFolder, inner: &ProjectFolder| {
        inner.dir.strip_prefix(&outer.dir).unwrap_or(&inner.dir).to_string_lossy().replace('\\', "/")
    };
    let top = folder.upwards().reduce(|inner, outer| {
        let entry = format!("<module>{}</module>", path(&outer, &inner));
        let is_listed =
            outer.text("pom.xml").split("<profiles>").next().is_some_and(|own| own.contains(&entry));
        if is_listed { outer } else { inner }
    })?;
    let module = path(&top, folder);
    if !module.is_empty() {
        let pom = "../".repeat(module.split('/').count()) + "pom.xml";
        let lenient = ["-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"];
        arguments.extend(["-f", &pom, "-pl", &module, "-am"].into_iter().chain(lenient).map(String::from));
    }
    appended(candidate, arguments)
}

/// The test classes, each with the method after the `separator` if one is meant.
fn selectors(pick: &TestPick, separator: char) -> Vec<String> {
    let method =
        |class: &str| match pick.name.as_deref().map(|name| name.rsplit(['#', '.']).next().unwrap_or(name)) {
            Some(name) if pick.topic.is_some() => format!("{class}{separator}{}", pick.glob_for(name)),
            Some(name) if name != class => format!("{class}{separator}{name}"),
            _ => class.into(),
        };
    pick.stems().iter().map(|class| method(class)).collect()
}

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
        assert_eq!(ask(&[("build.sbt", "")], "tests"), "sbt test");
        assert_eq!(ask(&[("pom.xml", "")], "lint"), "! no linter found");
        assert_eq!(ask(&[("build.gradle", ""), ("gradlew", "#!")], "build"), "./gradlew assemble");
        assert_eq!(
            ask_in("a", &[("a/build.gradle.kts", ""), ("gradlew", "#!")], "tests"),
            "a: ../gradlew test"
        );
    }

    #[test]
    fn mavens_integration_tests_are_named_as_left_out() {
        let tests = [("src/test/ATest.java", "@Test"), ("src/test/AIT.java", "@Test")];
        let with = |manifest| ask(&[(manifest, ""), tests[0], tests[1]], "tests");
        assert_eq!(with("pom.xml"), "mvn test; ! no command runs the tests of src/test/AIT.java");
        assert_eq!(with("build.gradle"), "gradle test");
    }
}
