//! Rust, with Cargo.

use super::*;

const SOURCES: Words = &["*.rs"];
const CFG: Pattern = Pattern(r"#!?\[\s*cfg\s*\(");

#[rustfmt::skip]
pub const CARGO: Ecosystem = Ecosystem {
    name: "cargo",
    markers: &["Cargo.toml"],
    commands: &[
        (Tests, "cargo test --no-fail-fast"), (Build, "cargo build"), (Types, "cargo check --all-targets"),
        (Lint, "cargo clippy --all-targets -- -D warnings"),
    ],
    tests: Some(&TestFiles {
        extensions: &["rs"],
        stems: &["*"],
        signs: &["#[test]", "::test]", "::test(", "#[rstest", "/// ```", "//! ```"],
        run_by: &["cargo test", "cargo nextest", "cargo llvm-cov", "cargo tarpaulin", "cross test"],
        needs_manifest: true,
    }),
    detect,
    includes,
    filter,
    is_lenient: |tools, text| tools.iter().any(|tool| tool == "clippy") && !contains_any(text, &["-D", "--deny"]),
    dialect: Some(|| Box::<CargoOutput>::default()),
    lines: &[("error: could not compile", r"^error: could not compile `", Unloaded)],
    progress: &["Compiling ", "Checking ", "Finished ", "Running ", "Doc-tests ", "Downloading ", "Downloaded ", "Blocking ", "running "],
    noise: &["stack backtrace:", "note: Some details are omitted", "note: run with `RUST_BACKTRACE"],
    is_missing: |line| contains_any(line, &["error: no such command:", "is not installed for the toolchain", "could not find `Cargo.toml`"]),
    language: Some(LANGUAGE),
    checkers: &[
        Checker {
            looser: Pattern(r"^(?:--(?:skip|no-run|list|lib|bins?|doc|test|exclude|ignored|package|no-default-features)|-[pE])(?:=|$)"),
            stricter: Pattern(r"^--(?:workspace|all|all-features|include-ignored)$"),
            filters_by_name: true,
            ..checker(Tests, r"\bcargo (?:\+\S+ )?(?:test|nextest run)\b")
        },
        Checker {
            looser: Pattern(r"^(?:-A|--allow=|--cap-lints|--exclude|-p=|--lib$)"),
            stricter: Pattern(r"^-D|^--(?:deny|workspace|all-targets|all-features)"),
            ..checker(Lint, r"\bcargo (?:\+\S+ )?clippy\b")
        },
        Checker {
            looser: Pattern(r"^--exclude"),
            stricter: Pattern(r"^--(?:workspace|all-targets)$"),
            ..checker(Build, r"\bcargo (?:\+\S+ )?(?:build|check)\b")
        },
    ],
    settings: &["Cargo.toml", ".cargo/config.toml", ".config/nextest.toml"],
    rules: &[
        (&[Tests], Pattern(r"^Cargo\.toml\.(?:package\.)?(autotests|(?:lib|bin|test)\.(?:test|doctest|harness))$"), Off),
        (&[Tests], Pattern(r"^Cargo\.toml\.(test\.required-features)$|^nextest.*\.(default-filter)$"), Added),
        (&[Tests], Pattern(r"^config\.toml\.target\..*\.(runner)$"), Added),
        (&[Tests], Pattern(r"^Cargo\.toml\.profile\.(?:test|dev)\.(debug-assertions|overflow-checks)$"), Off),
        (&[Tests, Lint, Build], Pattern(r"^Cargo\.toml\.workspace\.(members)$"), Removed),
        (&[Tests, Lint, Build], Pattern(r"^Cargo\.toml\.workspace\.(default-members)$"), Narrowed),
        (&[Tests, Lint, Build], Pattern(r"^Cargo\.toml\.(workspace\.exclude)$"), Added),
        (&[Lint], Pattern(r"^Cargo\.toml.*\.(lints\.\w+\.[\w-]+)(?:\.level)?$"), OffOrGone),
    ],
    switches: &[
        switch(&[Lint], &[".cargo/config", ".cargo/config.toml"], r#"^[^#\n]*(?:["' ]-A|--cap-lints).*"#),
        switch(&[Lint], SOURCES, r"^[ \t]*#!\[(?:allow|expect)\(.*"),
        suppression(&[Lint], SOURCES, r"#\[(?:allow|expect)\(.*"),
    ],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    syntax: Syntax::Rust,
    files: SOURCES,
    // Whether a file is built depends on `mod` lines, not on its name.
    collected: &[Pattern(r"\.rs$")],
    function: Pattern(r"\bfn\s+(\w+)"),
    group: Pattern(r"\bmod\s+(\w+)"),
    test: Pattern(r"#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck|proptest|\w+_test)\b"),
    assertion: Pattern(r"\b\w*assert\w*!\s*[(\[{]"),
    failure: Pattern(r"\b(?:panic|unreachable|bail|ensure)!\s*\(|\.(?:unwrap|expect)(?:_err)?\s*\(|\)\?|\bassert\w*\s*\("),
    outside: &[
        (Pattern(r"#\[\s*(ignore)\b"), Skipped),
        (Pattern(r"#\[\s*cfg_attr\s*\([^\]]*\bignore\b"), MaySkip),
        (Pattern(r"#\[\s*(should_panic)\b"), ExpectedToFail),
        (CFG, CompiledOut),
    ],
    inside: &[(IF_FALSE, DeadCode), (CFG, CompiledOut), (Pattern(r"\b_\s*=\s*[\w:]*catch_unwind\b"), Swallows)],
    whole_file: &[(Pattern(r"^[ \t]*#!\[\s*cfg\s*\("), CompiledOut)],
    ..Language::DEFAULT
};

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let manifest = folder.read("Cargo.toml")?;
    let mut found = candidates::fixed(system, folder, kind)?;
    // A manifest that does not parse may be the very thing to fix.
    let parsed = manifest.parse::<toml::Table>();
    if parsed.map_or(manifest.contains("[workspace"), |table| table.contains_key("workspace")) {
        // Left alone, Cargo takes only the root package or the default members.
        for CheckCandidate { line, .. } in &mut found {
            line.insert_str(line.find(" --").unwrap_or(line.len()), " --workspace");
        }
    }
    Ok(found)
}

fn includes(offer: &Offer, inner: &ProjectFolder) -> bool {
    let path = offer.path_to(inner);
    let manifest = offer.folder.text("Cargo.toml").parse::<toml::Table>().unwrap_or_default();
    let Some(workspace) = manifest.get("workspace").filter(|_| !path.is_empty()) else {
        return path.is_empty();
    };
    let excluded = workspace.get("exclude").and_then(|list| list.as_array()).into_iter().flatten();
    let takes_all = !manifest.contains_key("package") && workspace.get("default-members").is_none();
    (takes_all
        || contains_any(
            &(offer.candidate.line.clone() + &offer.candidate.recipe + " "),
            &["--workspace", "--all ", "--all\n"],
        ))
        && !inner.text("Cargo.toml").contains("[workspace]")
        && !excluded
            .filter_map(|folder| folder.as_str())
            .any(|folder| path.starts_with(&format!("{folder}/")))
}

/// A file is a target of its own or a module of one, and Cargo filters by the path of modules.
fn filter(_: &Offer, pick: &TestPick) -> Option<Vec<String>> {
    if let Some(name) = &pick.name {
        let name =
            if pick.topic.is_some() { name.to_lowercase().replace([' ', '-'], "_") } else { name.clone() };
        return Some(vec![shell::with_arguments("cargo test --no-fail-fast", &[name])?]);
    }
    let mut targets = std::collections::BTreeMap::<Vec<String>, Vec<String>>::new();
    for path in &pick.files {
        let mut parts =
            path.trim_end_matches(".rs").split('/').filter(|part| !["mod", "main", "lib"].contains(part));
        let target =
            if parts.next()? == "tests" { vec!["--test".into(), parts.next()?.into()] } else { Vec::new() };
        let module: String = parts.flat_map(|part| [part, "::"]).collect();
        targets.entry(target).or_default().push(module);
    }
    let line = |(mut arguments, mut modules): (Vec<String>, Vec<String>)| {
        modules.sort();
        modules.dedup_by(|inner, outer| inner.starts_with(&*outer));
        if !modules[0].is_empty() {
            arguments.extend(["--".into()].into_iter().chain(modules));
        }
        shell::with_arguments("cargo test --no-fail-fast", &arguments)
    };
    targets.into_iter().map(line).collect()
}

#[derive(Default)]
struct CargoOutput {
    in_failure_list: bool,
    nextest: Nextest,
}

/// Nextest quotes each failing test's own summary, and may try a test again. So only its closing lines count.
#[derive(Default, PartialEq)]
enum Nextest {
    #[default]
    Absent,
    Running,
    Closing,
}

impl CargoOutput {
    fn nextest(&mut self, text: &str, tally: &mut Tally) -> Option<LineRole> {
        if text.starts_with("Starting ") && text.contains(" across ") {
            self.nextest = Nextest::Running;
            return Some(LineRole::Progress);
        }
        if let Some((run, summary)) =
            text.strip_prefix("Summary [").and_then(|rest| rest.split_once(" run: "))
        {
            self.nextest = Nextest::Closing;
            tally.cut_short |= run.contains('/');
            return tally.summary(summary);
        }
        if self.nextest == Nextest::Absent {
            return None;
        }
        let Some(name) =
            Pattern(r"^[A-Z][A-Z0-9 /+-]* \[[ >\d.]+s\] +(?:\([^)]*\) +)?(.*)").groups(text).pop()
        else {
            let is_quoted = text.starts_with("test ") || text == "failures:";
            return (self.nextest == Nextest::Running && is_quoted).then_some(LineRole::Progress);
        };
        let status = text.split(" [").next()?;
        if self.nextest == Nextest::Closing
            && contains_any(status, &["FAIL", "SIG", "ABORT", "TIMEOUT", "TMT"])
        {
            tally.name(name);
        }
        Some(LineRole::Progress)
    }
}

impl Dialect for CargoOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        if let Some(role) = self.nextest(line.trim_start(), tally) {
            return Some(role);
        }
        // Cargo counts the failed targets only if it went on past the first.
        if line.starts_with("error: test failed, to rerun") {
            tally.cut_short = true;
            return Some(LineRole::Progress);
        } else if line.starts_with("error: ")
            && (line.ends_with(" target failed:") || line.ends_with(" targets failed:"))
        {
            tally.cut_short = false;
            return Some(LineRole::Progress);
        }
        // Cargo's own indented lines come on the other stream, and may arrive in the middle of the list.
        let is_a_name = |name: &&str| !name.starts_with(' ') && !name.contains('`');
        let listed = line.strip_prefix("    ").filter(|_| self.in_failure_list).filter(is_a_name);
        self.in_failure_list = line == "failures:" || listed.is_some();
        if let Some(rest) = line.strip_prefix("test result: ") {
            return tally.summary(rest.split_once(". ")?.1);
        }
        if line.starts_with("---- ") && line.ends_with(" stdout ----")
            || line.trim_start().starts_with("thread '") && line.contains(" panicked at ")
        {
            return Some(LineRole::FAILURE);
        }
        let result = line.strip_prefix("test ").and_then(|rest| rest.split_once(" ... "));
        let failed = result.filter(|(_, result)| result.starts_with("FAILED")).map(|(name, _)| name);
        if let Some(name) = failed.or(line.strip_suffix(" --- FAILED")).or(listed) {
            // A doc test's line number moves with every edit above it.
            let name = name.split_once("(line ").map_or(name, |(name, _)| name.trim_end_matches([' ', '-']));
            tally.name(name.trim_end_matches(" - should panic"));
        } else if result.is_none() && !self.in_failure_list {
            return is_frame(line.trim_start()).then_some(LineRole::Noise);
        }
        Some(LineRole::Progress)
    }
}

/// Whether the line is a numbered frame of a backtrace, or a place in the standard library.
fn is_frame(text: &str) -> bool {
    let Some((number, symbol)) = text.split_once(' ') else { return false };
    let is_symbol =
        || symbol.starts_with('<') || symbol.split(' ').next().is_some_and(|word| word.contains("::"));
    number.strip_suffix(':').is_some_and(|number| number.parse::<u32>().is_ok() && is_symbol())
        || number == "at" && symbol.contains("/rustc/")
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn cargo_covers_a_whole_workspace_and_fails_on_warnings() {
        assert_eq!(ask(&[CRATE], "tests"), CARGO_TEST);
        assert_eq!(ask(&[CRATE], "lint clippy"), "cargo clippy --all-targets -- -D warnings");
        let files = [("Cargo.toml", "[package]\n[workspace]\nmembers = [\"a\"]"), ("a/Cargo.toml", CRATE.1)];
        assert_eq!(ask(&files, "tests"), "cargo test --workspace --no-fail-fast");
        assert_eq!(ask(&files, "lint"), "cargo clippy --workspace --all-targets -- -D warnings");
        assert_eq!(ask_in("a/src", &files, "types"), "a: cargo check --all-targets");
        assert_eq!(ask(&[("Cargo.toml", "[package")], "build"), "cargo build");
    }
}
