//! PHP, with PHPUnit or Pest, and Composer's scripts.

use serde_json::Value;

use super::*;
use crate::toolchains::recipes::Recipe;

/// Each tool's kind, its command, and the files that only it reads.
const TOOLS: &[(Kind, &str, Words)] = &[
    (Tests, "pest", &["tests/Pest.php"]),
    (Tests, "phpunit", &["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]),
    (Lint, "phpcs", &["phpcs.xml", "phpcs.xml.dist", ".phpcs.xml"]),
    (Lint, "pint --test", &["pint.json"]),
    (Types, "phpstan analyse", &["phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon"]),
];

#[rustfmt::skip]
pub const PHP: Ecosystem = Ecosystem {
    name: "php",
    markers: &["composer.json", "phpunit.xml", "phpunit.xml.dist"],
    tests: Some(&TestFiles {
        extensions: &["php"],
        stems: &["*Test"],
        signs: &["function test", "@test", "#[Test", "test(", "it("],
        run_by: &["phpunit", "pest", "paratest", "simple-phpunit", "artisan test", "composer test"],
        needs_manifest: false,
    }),
    detect,
    filter: |offer, pick| {
        let pattern = pick.name_pattern().or_else(|| (pick.paths().len() > 1).then(|| pick.stems().join("|")));
        let path = Some(pick.paths()).filter(|paths| paths.len() == 1).unwrap_or_default();
        let name = pattern.into_iter().flat_map(|pattern| ["--filter".into(), format!("/{pattern}/")]);
        appended(&tool(&offer.folder, Tests)?, name.chain(path).collect())
    },
    launch: |folder, program| (program == "phpunit").then(|| installed(folder, program)),
    task_runner: Some(TaskRunner {
        programs: &["composer"],
        noun: "script",
        line: |_, name| format!("composer {name}"),
        read: scripts,
        recipes_for: |_, operands| Vec::from_iter(operands.iter().find(|word| !word.starts_with("run")).map(|&name| name.into())),
        ignores_errors: |_, _, _| false,
    }),
    lines: &[
        ("OK (", r"^OK \((?<passed>\d+) tests?, \d+ assertions?\)", Summary),
        (", Assertions: ", r"^Tests: (?<total>\d+), Assertions: \d+|, Errors: (?<errors>\d+)|, Failures: (?<failed>\d+)|, (?:Skipped|Incomplete): (?<skipped>\d+)", Summary),
        ("No tests executed!", r"^No tests executed!", NoTests),
        ("Parse", r"^PHP (?:Parse error:|Fatal error: +Uncaught ParseError)", Unloaded),
    ],
    dialect: Some(|| Box::<PhpunitOutput>::default()),
    progress: &["FAILURES!", "ERRORS!"],
    is_launcher: |line| line.starts_with("Script ") && line.contains(" event returned with error code "),
    language: Some(LANGUAGE),
    checkers: &[
        Checker {
            looser: Pattern(r"^--(?:filter|group|exclude\S*|testsuite|list-\S+)(?:=|$)"),
            takes_value: Pattern(r"^--(?:group|exclude-group|testsuite)$"),
            ..checker(Tests, r"(?:^|[ /])(?:phpunit|pest|artisan test)(?: |$)")
        },
        Checker { looser: Pattern(r"^--(?:ignore|exclude)"), ..checker(Lint, r"(?:^|[ /])(?:phpcs|pint)(?: |$)") },
        checker(Types, r"(?:^|[ /])phpstan(?: analy[sz]e)?(?: |$)"),
    ],
    switches: &[
        switch(&[Tests], &["phpunit*.xml", "phpunit.xml.dist"], r"<exclude>[^<\n]*[tT]est.*"),
        suppression(&[Lint, Types], &["*.php"], r"phpcs:(?:ignore|disable)|@phpstan-ignore"),
    ],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    files: &["*.php"],
    collected: &[Pattern(r"Test\.php$")],
    function: Pattern(r"\bfunction\s+(\w+)"),
    group: Pattern(r"(?:^|\s)class\s+(\w+)"),
    test: Pattern(r"\bfunction\s+test|#\[\s*Test\b"),
    assertion: Pattern(r"\b(?:assert\w*|expect\w*)\s*\("),
    failure: Pattern(r"\bfail\s*\("),
    outside: &[(Pattern(r"\b(private|protected)\s+function\b"), Uncollected), (Pattern(r"#\[\s*Requires\w+\s*\(?"), MaySkip)],
    inside: &[(IF_FALSE, DeadCode), (EMPTY_CATCH, Swallows), (Pattern(r"\b(markTest(?:Skipped|Incomplete))\s*\("), MaySkip)],
    ..Language::DEFAULT
};

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let mut found = candidates::usual_recipes(system, folder, kind)?;
    let usual = found.iter().all(|script| script.fault.is_some());
    found.extend(tool(folder, kind).map(|tool| CheckCandidate { usual, ..tool }));
    Ok(found)
}

fn tool(folder: &ProjectFolder, kind: Kind) -> Option<CheckCandidate> {
    let configured = TOOLS.iter().find(|(other, _, files)| *other == kind && folder.has_any(files));
    let bare = || (kind == Tests && folder.suite(&PHP).is_some()).then_some("phpunit tests");
    let command = configured.map(|(_, command, _)| *command).or_else(bare)?;
    let program = program_of(command);
    Some(CheckCandidate::new(program, command.replacen(program, &installed(folder, program), 1)))
}

/// The project's own copy, or else the system's, or else where Composer will put it.
fn installed(folder: &ProjectFolder, program: &str) -> String {
    let path = format!("vendor/bin/{program}");
    let global = || crate::platform::find_program(program).map(|_| program.into());
    folder.program(&path).or_else(global).unwrap_or(path)
}

/// A script is a command or a list of them, in which `@name` calls another.
fn scripts(text: &str) -> Recipes {
    let manifest: Value = serde_json::from_str(text).unwrap_or_default();
    let recipe = |(name, steps): (&String, &Value)| {
        let steps = steps
            .as_array()
            .map_or(std::slice::from_ref(steps), Vec::as_slice)
            .iter()
            .filter_map(Value::as_str);
        let command = |step: &str| match step.strip_prefix('@') {
            Some(call) if !call.starts_with("php ") && !call.starts_with("composer ") => {
                format!("composer {call}\n")
            }
            call => format!("{}\n", call.unwrap_or(step)),
        };
        let body = steps.map(command).collect();
        (
            name.clone(),
            Recipe { name: name.clone(), body, feed: shell::Feed::LineByLine, ..Recipe::default() },
        )
    };
    manifest["scripts"].as_object().into_iter().flatten().map(recipe).collect()
}

/// PHPUnit numbers its risky and skipped tests as it does the failing ones, under another heading.
#[derive(Default)]
struct PhpunitOutput {
    in_failures: bool,
}

impl Dialect for PhpunitOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        if line.ends_with(':')
            && (opens_with_any(line, &["There was ", "There were "]) || line.contains(" triggered "))
        {
            self.in_failures =
                matches!(line.split(' ').nth(3), Some("failure:" | "failures:" | "error:" | "errors:"));
            return Some(LineRole::Progress);
        }
        let (number, name) = line.split_once(") ").filter(|_| self.in_failures && line.contains("::"))?;
        number.parse::<u32>().ok()?;
        tally.name(name.split(" (").next()?);
        Some(LineRole::FAILURE)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn a_script_comes_before_the_runner_itself() {
        let own = [("composer.json", "{}"), ("phpunit.xml", ""), ("vendor/bin/phpunit", "#!")];
        assert_eq!(ask(&own, "tests"), "vendor/bin/phpunit");
        let scripts =
            ("composer.json", r#"{"scripts": {"test": ["@unit"], "unit": "@php vendor/bin/phpunit"}}"#);
        assert_eq!(ask(&[scripts, own[1]], "tests"), "composer test");
        assert_eq!(ask(&own[..1], "tests"), "! no test runner found");
    }
}
