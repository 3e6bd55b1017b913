//! C and C++, with CMake or the autotools.

use super::*;

#[rustfmt::skip]
const TESTS: TestFiles = TestFiles {
    extensions: &["c", "cc", "cpp", "cxx"],
    stems: &["test*", "*_test", "*_tests", "*Test", "*Tests", "*_unittest", "*-test"],
    signs: &[],
    run_by: &["ctest", "make check"],
    needs_manifest: true,
};

#[rustfmt::skip]
pub const CMAKE: Ecosystem = Ecosystem {
    name: "cmake",
    markers: &["CMakeLists.txt"],
    writes_makefile: true,
    tests: Some(&TESTS),
    detect: cmake,
    includes: |_, _| true,
    filter: |offer, pick| appended(&offer.candidate, vec!["-R".into(), pick.name_pattern().unwrap_or_else(|| pick.stems().join("|"))]),
    lines: &[("No tests were found", r"^No tests were found!!!", NoTests)],
    dialect: Some(|| Box::<NativeOutput>::default()),
    progress: &["-- ", "Total Test time", "The following tests"],
    checkers: &[
        Checker {
            looser: Pattern(r"^(?:--(?:exclude|tests-regex|label|show-only)\S*|-[ERLN]E?)(?:=|$)"),
            takes_value: Pattern(r"^-[RL]E?$"),
            ..checker(Tests, r"(?:^|[ /])ctest(?: |$)")
        },
    ],
    switches: &[switch(&[Tests], &["CMakeLists.txt"], r"\b(?:DISABLED|WILL_FAIL) +(?:TRUE|ON|1)|^[ \t]*#[ \t]*add_test.*")],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
pub const AUTOTOOLS: Ecosystem = Ecosystem {
    name: "autotools",
    markers: &["configure.ac"],
    writes_makefile: true,
    tests: Some(&TESTS),
    detect: autotools,
    includes: |_, _| true,
    lines: &[("# ", r"^# (?:PASS: +(?<passed>\d+)|(?:FAIL|XPASS|ERROR): +(?<failed>\d+)|(?:SKIP|XFAIL): +(?<skipped>\d+))$", Summary)],
    switches: &[switch(&[Tests], &["Makefile.am"], r"^XFAIL_TESTS.*")],
    ..Ecosystem::DEFAULT
};

fn cmake(_: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let text = folder.read("CMakeLists.txt")?.to_lowercase();
    // One without `project` is a part of the one above it.
    if !contains_any(&text, &["project(", "project ("])
        && folder.upwards().skip(1).any(|above| above.has("CMakeLists.txt"))
    {
        return Ok(Vec::new());
    }
    let is_taken = folder.dir.join("build").exists() && !folder.has("build/CMakeCache.txt");
    let out = if is_taken { "cmake-build" } else { "build" };
    let build = format!("cmake -S . -B {out} && cmake --build {out}");
    Ok(Vec::from_iter(match kind {
        Build => Some(CheckCandidate::new("cmake", build)),
        Tests if contains_any(&text, &["enable_testing", "ctest", "add_test"]) => Some(CheckCandidate::new(
            "ctest",
            format!("{build} && ctest --test-dir {out} --output-on-failure"),
        )),
        _ => None,
    }))
}

fn autotools(_: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let preparation = match () {
        () if folder.has("Makefile") => "",
        () if folder.has("configure") => "./configure && ",
        () => "autoreconf -i && ./configure && ",
    };
    // Only Automake promises a `check` target.
    let has_check = folder.has("Makefile.am") || folder.text("Makefile.in").contains("\ncheck:");
    let target = match kind {
        Tests if has_check => " check",
        Tests if folder.text("Makefile.in").contains("\ntest:") => " test",
        Build => "",
        _ => return Ok(Vec::new()),
    };
    Ok(vec![CheckCandidate::new("make", format!("{preparation}make{target}"))])
}

/// Reads the line that CTest and Automake print for each test.
#[derive(Default)]
struct NativeOutput {
    in_automake: bool,
}

impl Dialect for NativeOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        self.in_automake |= line.starts_with("make") && line.contains(" check-TESTS");
        if self.in_automake && opens_with_any(line, &["FAIL: ", "XPASS: ", "ERROR: "]) {
            tally.name(line.split_once(' ')?.1);
            return Some(LineRole::Progress);
        }
        let (_, rest) = line.split_once(" Test ").filter(|_| line.ends_with(" sec"))?;
        let (name, result) = rest.trim_start().strip_prefix('#')?.split_once(": ")?.1.split_once(" .")?;
        if contains_any(result, &["Passed", "Skipped", "(Disabled)"]) {
            tally.count(1, if result.contains("Passed") { "passed" } else { "skipped" });
            return Some(LineRole::Progress);
        }
        tally.count(1, "failed");
        tally.name(name);
        Some(LineRole::FAILURE)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn ctest_comes_before_a_makefile_that_may_run_a_demo() {
        let files =
            [("CMakeLists.txt", "project(a)\nenable_testing()"), ("Makefile", "test: demo\n\t./demo")];
        let line = "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure";
        assert_eq!(ask(&files, "tests"), line);
        assert_eq!(ask(&[("CMakeLists.txt", "project(a)")], "tests"), "! no test runner found");
    }

    #[test]
    fn the_autotools_start_from_what_is_there() {
        let files =
            [("configure.ac", ""), ("Makefile.am", ""), ("configure", "#!"), ("Makefile", "check: all")];
        assert_eq!(ask(&files[..2], "tests"), "autoreconf -i && ./configure && make check");
        assert_eq!(ask(&files[..3], "tests"), "./configure && make check");
        assert_eq!(ask(&files, "tests"), "make check");
    }
}
