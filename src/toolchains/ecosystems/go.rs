//! Go.

use std::collections::VecDeque;

use super::*;

/// The most lines that are held for tests whose result is still to come.
const MAX_HELD: usize = 200;
/// Left alone, Go writes a single program into the project, and fails if a folder has its name.
const BUILD: &str = if cfg!(windows) { "go build -o NUL ./..." } else { "go build -o /dev/null ./..." };
const GOLANGCI_FILES: Words = &[".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"];

#[rustfmt::skip]
pub const GO: Ecosystem = Ecosystem {
    name: "go",
    markers: &["go.mod"],
    // Only with `-v` does Go tell of tests that passed or were skipped.
    commands: &[(Tests, "go test ./... -v"), (Build, BUILD), (Lint, "go vet ./..."), (Types, BUILD)],
    tests: Some(&TestFiles {
        extensions: &["go"],
        stems: &["*_test"],
        signs: &["func Test", "func Example", "func Fuzz"],
        run_by: &["go test", "gotestsum", "ginkgo"],
        needs_manifest: true,
    }),
    detect,
    filter,
    dialect: Some(|| Box::<GoOutput>::default()),
    lines: &[
        (" failed]", r"^FAIL\s+\S+ \[(?:build|setup) failed\]", Unloaded),
        ("[no test", r"^(?:\?|ok)\s.*\[no test(?: files|s to run)\]", NoTests),
    ],
    progress: &["ok "],
    language: Some(LANGUAGE),
    checkers: &[
        Checker {
            looser: Pattern(r"^--?(?:run=|skip=|short$|list|c$|count=0|exec)"),
            stricter: Pattern(r"^-race$"),
            takes_value: Pattern(r"^--?coverprofile$"),
            ..checker(Tests, r"\bgo test\b|\bgotestsum\b")
        },
        Checker {
            looser: Pattern(r"^--(?:exclude|disable|issues-exit-code|new)"),
            ..checker(Lint, r"(?:^|[ /])(?:golangci-lint run|go vet|staticcheck)(?: |$)")
        },
        checker(Build, r"\bgo build\b"),
    ],
    settings: GOLANGCI_FILES,
    rules: &[
        (&[Lint], Pattern(r"golangci.*\.(enable)$"), Removed),
        (&[Lint], Pattern(r"golangci.*\.(disable|exclu[\w-]+|skip-[\w-]+)(?:\.|$)"), Added),
    ],
    switches: &[
        Switch { unless: Pattern(r"\.Run\(\)|\w\(m[,)]"), ..switch(&[Tests], &["*_test.go"], r"^func TestMain\(.*") },
        suppression(&[Lint], &["*.go"], r"// *nolint"),
    ],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    syntax: Syntax::Go,
    files: &["*.go"],
    collected: &[Pattern(r"^(?:[^_./][^/]*/)*[^_./][^/]*_test\.go$")],
    function: Pattern(r"^func\s+(?:\([^)]*\)\s*)?(\w+)"),
    test: Pattern(r"\b(?:Test|Fuzz)(?:[^a-z\s(]\w*)?\s*\((?:\s*\)|[^)]*\.[TF]\b)|\bExample\w*\(\)"),
    assertion: Pattern(r"\b(?:assert|require)\w*(?:\(\))?(?:\.\w+)?\s*\(|\bExpect\s*\("),
    failure: Pattern(r"\b(?:t|tb|f)\.(?:Error|Fatal|Fail)\w*\s*\(|\bpanic\s*\("),
    inside: &[(IF_FALSE, DeadCode), (Pattern(r"\.(Skip)(?:f|Now)?\s*\("), MaySkip)],
    whole_file: &[(Pattern(r"^//(?:go:build| \+build) .*"), CompiledOut)],
    focus: Pattern(r"\bF(?:It|Describe|Context)\s*\("),
    skip: Pattern(r"\.Skip(?:f|Now)?\("),
    ..Language::DEFAULT
};

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let mut found = candidates::fixed(system, folder, kind)?;
    if kind == Lint && GOLANGCI_FILES.iter().any(|name| folder.has_above(name)) {
        found.iter_mut().for_each(|candidate| candidate.usual = false);
        found.push(CheckCandidate::new("golangci-lint", "golangci-lint run"));
    }
    Ok(found)
}

/// Go runs packages, so some files of one become the names of their tests.
fn filter(Offer { folder, .. }: &Offer, pick: &TestPick) -> Option<Vec<String>> {
    let package =
        |path: &String| path.rsplit_once('/').map_or(".".into(), |(folder, _)| format!("./{folder}"));
    let mut arguments: Vec<String> =
        Vec::from_iter(pick.files.iter().map(package).collect::<std::collections::BTreeSet<_>>());
    let in_package =
        |package: &String| folder.at(&format!("{}{package}", folder.path)).matching("*_test.go").len();
    let pattern = match pick.name_pattern() {
        Some(name) if name.starts_with("Test") => Some(format!("^{name}$")),
        None if pick.folder.is_none()
            && arguments.iter().map(in_package).sum::<usize>() > pick.files.len() =>
        {
            let text: String = pick.files.iter().map(|path| folder.text(path) + "\n").collect();
            Some(format!("^({})$", Pattern(r"^func ((?:Test|Example|Fuzz)\w*)").groups(&text).join("|")))
        }
        other => other,
    };
    if let Some(folder) = &pick.folder {
        arguments = vec![format!("./{folder}/...")];
    }
    arguments.push("-v".into());
    arguments.extend(pattern.into_iter().flat_map(|pattern| ["-run".into(), pattern]));
    Some(vec![shell::with_arguments("go test", &arguments)?])
}

#[derive(Default)]
struct GoOutput {
    running: Option<String>,
    verbose: bool,
    /// Whether a test of the package that is being read has failed by name.
    named: bool,
    /// Each line with the test that printed it. Go gives a test's result only after its output.
    held: VecDeque<(String, String)>,
}

impl Dialect for GoOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        if let Some((verb, name)) = line.strip_prefix("=== ").and_then(|rest| rest.split_once(' '))
            && matches!(verb, "RUN" | "CONT" | "NAME" | "PAUSE")
        {
            self.running = Some(name.trim().into());
            self.verbose = true;
            return Some(LineRole::Noise);
        }
        if let Some((result, rest)) =
            line.trim_start().strip_prefix("--- ").and_then(|rest| rest.split_once(": "))
            && matches!(result, "PASS" | "FAIL" | "SKIP")
        {
            let name = rest.split(' ').next()?;
            let own =
                self.held.iter().filter(|(test, _)| test == name).map(|(_, text)| text.clone()).collect();
            self.held.retain(|(test, _)| test != name);
            self.running = None;
            tally.count(1, result);
            if result != "FAIL" {
                return Some(LineRole::Progress);
            }
            tally.name(name);
            self.named = true;
            return Some(LineRole::Failure(own));
        }
        if let Some(test) = &self.running
            && line.starts_with("    ")
        {
            if self.held.len() == MAX_HELD {
                self.held.pop_front();
            }
            self.held.push_back((test.clone(), line.into()));
            return Some(LineRole::Noise);
        }
        tally.ran_some |= !self.verbose && line.starts_with("ok  \t");
        tally.cut_short |= line.starts_with("panic: ") && self.named;
        // A package can fail outside any test, as by a panic at its start.
        if let Some(package) = line.strip_prefix("FAIL\t").and_then(|rest| rest.split_whitespace().next())
            && !std::mem::take(&mut self.named)
            && !line.ends_with(" failed]")
        {
            tally.name(package);
            tally.cut_short = true;
        }
        let package_ends = matches!(line, "FAIL" | "PASS") || line.starts_with("FAIL\t");
        if package_ends {
            self.running = None;
        }
        package_ends.then_some(LineRole::Progress)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn golangci_lint_is_preferred_where_it_is_configured() {
        assert_eq!(ask(&[("go.mod", "")], "tests"), "go test ./... -v");
        assert_eq!(ask(&[("go.mod", ""), (".golangci.yml", "")], "lint"), "golangci-lint run");
        assert_eq!(ask(&[("go.mod", ""), (".golangci.yml", "")], "lint go"), "go vet ./...");
    }
}
