//! C# and F#, with `dotnet`.

use super::*;

const MARKERS: Words = &["*.sln", "*.slnx", "*.csproj", "*.fsproj"];

#[rustfmt::skip]
pub const DOTNET: Ecosystem = Ecosystem {
    name: "dotnet",
    markers: MARKERS,
    commands: &[(Tests, "dotnet test"), (Build, "dotnet build"), (Types, "dotnet build"), (Lint, "dotnet format --verify-no-changes")],
    tests: Some(&TestFiles {
        extensions: &["cs", "fs"],
        stems: &["*Test", "*Tests", "*Spec", "*Specs", "*Facts", "*Fixture", "UnitTest*"],
        signs: &["[Fact", "[Theory", "[Test", "[<Fact", "[<Test"],
        run_by: &["dotnet test"],
        needs_manifest: true,
    }),
    detect,
    includes: |offer, inner| {
        let solutions = MARKERS[..2].iter().flat_map(|glob| offer.folder.matching(glob));
        let listed: String = solutions.map(|name| offer.folder.text(&name).replace('\\', "/")).collect();
        listed.contains(offer.path_to(inner))
    },
    filter: |offer, pick| {
        let names = pick.name.as_ref().map_or_else(|| pick.stems(), |name| vec![name.replace(' ', "")]);
        let terms = Vec::from_iter(names.iter().map(|name| format!("FullyQualifiedName~{name}")));
        appended(&offer.candidate, vec!["--filter".into(), terms.join("|")])
    },
    lines: &[
        ("!  - Failed:", r"^\w+! +- Failed: +(?<failed>\d+), Passed: +(?<passed>\d+), Skipped: +(?<skipped>\d+)", Summary),
        ("! - Failed:", r"^\w+! +- Failed: +(?<failed>\d+), Passed: +(?<passed>\d+), Skipped: +(?<skipped>\d+)", Summary),
        // With more detail asked for, on a terminal, and with the Microsoft Testing Platform.
        ("     Passed: ", r"^     Passed: (?<passed>\d+)$", Summary),
        ("     Failed: ", r"^     Failed: (?<failed>\d+)$", Summary),
        ("    Skipped: ", r"^    Skipped: (?<skipped>\d+)$", Summary),
        ("Test summary: ", r"^Test summary: total: \d+, failed: (?<failed>\d+), succeeded: (?<passed>\d+), skipped: (?<skipped>\d+)", Summary),
        ("  succeeded: ", r"^  succeeded: (?<passed>[1-9]\d*)$", Summary),
        ("  Failed ", r"^  Failed (.+) \[[^\]]*\]$", Failing),
        ("No test ", r"^No test (?:is available|matches the given)", NoTests),
        (": error ", r"(?:\)|^[CF]SC ): error [CF]S\d+", Unloaded),
    ],
    counting: Pattern(r"^dotnet test(?: |$)"),
    noise: &["at System.", "Stack Trace:", "Error Message:"],
    language: Some(LANGUAGE),
    checkers: &[
        Checker { looser: Pattern(r"^--(?:filter|list-tests)(?:=|$)"), ..checker(Tests, r"\bdotnet test\b") },
        checker(Build, r"\bdotnet build\b"),
        checker(Lint, r"\bdotnet format\b"),
    ],
    switches: &[switch(&[Tests], &["*.csproj", "*.props"], r"<IsTestProject>false|<Compile Remove=.*|<VSTestTestCaseFilter>.*")],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    files: &["*.cs"],
    // A test may be in any file of a test project.
    collected: &[Pattern(r"\.cs$")],
    function: Pattern(r"\b(?:void|Task|ValueTask)\s+(\w+)"),
    group: Pattern(r"(?:^|\s)class\s+(\w+)"),
    test: Pattern(r"\[\s*(?:Fact|Theory|Test|TestCase|TestMethod|DataTestMethod)\b"),
    assertion: Pattern(r"\b\w*Assert\.\w+\s*[(<]"),
    failure: Pattern(r"\.Should\w*\s*[(<]|\.Verify\w*\s*\("),
    outside: &[(Pattern(r"\b(Skip)\s*=|[\[,]\s*(Ignore|Explicit)\b"), Skipped)],
    inside: &[(IF_FALSE, DeadCode), (EMPTY_CATCH, Swallows), (Pattern(r"\bAssert\.(Ignore|Inconclusive|Skip|Pass)\b"), MaySkip)],
    whole_file: &[(Pattern(r"^[ \t]*#if\s+(false)\b"), Skipped)],
    ..Language::DEFAULT
};

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let files: Vec<_> = MARKERS.iter().flat_map(|glob| folder.matching(glob)).collect();
    let Some(first) = files.first() else { return Ok(Vec::new()) };
    // In a project with no tests, `dotnet test` succeeds and says nothing.
    let has_tests = || {
        contains_any(&folder.text(first).to_lowercase(), &["test", "xunit", "nunit"])
            || folder.suite(system).is_some()
    };
    if kind == Tests && first.ends_with("proj") && !has_tests() {
        return Ok(Vec::new());
    }
    let mut found = candidates::fixed(system, folder, kind)?;
    // It refuses to choose among several.
    if let Some(name) = shell::quote(first).filter(|_| files.len() > 1) {
        found.iter_mut().for_each(|candidate| candidate.line += &format!(" {name}"));
    }
    Ok(found)
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn a_solution_runs_the_projects_that_it_lists() {
        let projects = [
            ("Shop/Shop.csproj", ""),
            ("Shop.Tests/T.csproj", "xunit"),
            ("Shop.Tests/CartTests.cs", "[Fact]"),
        ];
        assert_eq!(ask(&projects, "tests"), "Shop.Tests: dotnet test");
        let files = [&projects[..], &[("Shop.sln", r"Shop.Tests\T.csproj")]].concat();
        assert_eq!(ask_in("Shop", &files, "tests"), "dotnet test");
        assert_eq!(ask(&[("A B.sln", ""), ("A.csproj", "")], "build"), "dotnet build 'A B.sln'");
    }
}
