//! JavaScript and TypeScript, with npm, pnpm, yarn or bun.

mod output;

use serde_json::Value;

use super::*;
use crate::toolchains::recipes::Recipe;

const SOURCES: Words = &["*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.cts"];
/// Each package manager, how it starts an installed tool without fetching one, and its lock files.
const MANAGERS: &[(&str, &str, Words)] = &[
    ("pnpm", "pnpm exec", &["pnpm-lock.yaml", "pnpm-workspace.yaml"]),
    ("yarn", "yarn run", &["yarn.lock"]),
    ("bun", "bun run", &["bun.lock", "bun.lockb"]),
    ("npm", "npx --no-install", &["package-lock.json"]),
];
/// Tools that can run without a script: the kind, the package and the command.
const TOOLS: &[(Kind, &str, &str)] = &[
    (Tests, "jest", "jest"),
    (Tests, "vitest", "vitest run"),
    (Tests, "mocha", "mocha"),
    (Lint, "eslint", "eslint ."),
    (Types, "typescript", "tsc --noEmit"),
];

#[rustfmt::skip]
pub const NODE: Ecosystem = Ecosystem {
    name: "node",
    markers: &["package.json"],
    detect,
    task_runner: Some(TaskRunner {
        programs: &["npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"],
        noun: "script",
        read: |text| scripts(&serde_json::from_str(text).unwrap_or_default()),
        recipes_for,
        ignores_errors: |_, _, _| false,
    }),
    dialect: Some(|| Box::<output::NodeOutput>::default()),
    lines: &[
        ("No test", r"^No test(?: file)?s found", NoTests),
        ("Exception during run:", r"^\s*Exception during run:", Unloaded),
    ],
    progress: &[
        "ok ", "# Subtest:", "1..", "✓", "✔", "√", "✕", "×", "↓", "→", "▶", "﹣", "⎯", "Test Suites:", "Test Files ",
        "Snapshots:", "Time:", "Start at ", "Duration ",
    ],
    noise: &[
        "duration_ms:", "failureType:", "stack: |-", "error: |-", "async Promise.all", "at async Promise.all",
        "code: 'ERR_ASSERTION'", "code: 'ERR_TEST_FAILURE'", "name: 'AssertionError'", "operator: '", "generatedMessage:",
        "type: 'test'", "- Expected", "+ Received", "+ expected - actual", "+ actual - expected",
    ],
    is_launcher: |line| opens_with_any(line, &[
        "> ", "$ ", "npm ERR! ", "npm error ", "npm warn ", "npm WARN ", "npm notice", "yarn run ",
        "error Command failed", "info Visit ", "ELIFECYCLE", "error: script \"",
    ]),
    is_missing: |line| contains_any(line, &[
        "Missing script:", "Could not read package.json", "npx canceled due to missing packages", "ERR_PNPM_NO_SCRIPT",
        "error Command \"", "Couldn't find a script named", "error: Script not found",
    ]),
    language: Some(LANGUAGE),
    checkers: &[
        Checker {
            looser: Pattern(r"(?x)^(?:-[tgou]|--(?:passWithNoTests|pass-with-no-tests|testNamePattern|testPath\w+|testMatch|testRegex
                |modulePathIgnorePatterns|test-(?:name|skip)-pattern|test-only|f?grep|grep-invert|invert|ignore|exclude|filter|shard
                |onlyChanged|changed\w*|listTests|update|updateSnapshot|dangerouslyIgnoreUnhandledErrors))(?:=|$)"),
            stricter: Pattern(r"^--(?:forbid-only|forbid-pending|check-coverage)$"),
            ..checker(Tests, r"(?:^|[ /])(?:jest|vitest(?: run)?|mocha|ava|jasmine|(?:playwright|bun|deno|react-scripts|ng) test|(?:node|tsx)(?: \S+)*? --test)(?: |$)")
        },
        Checker {
            looser: Pattern(r"^--(?:quiet$|ignore|exclude|disable|no-eslintrc|no-config-lookup|no-error-on|rule=.*(?:off|warn|0))"),
            stricter: Pattern(r"^--(?:max-warnings|error-on-warnings|deny-warnings)"),
            ..checker(Lint, r"(?:^|[ /])(?:eslint|oxlint|stylelint|biome (?:check|lint|ci)|next lint)(?: |$)")
        },
        Checker {
            looser: Pattern(r"^--(?:noCheck|skipLibCheck|ignore-|exclude)|^false$"),
            stricter: Pattern(r"^--(?:strict|noImplicit)"),
            ..checker(Types, r"(?:^|[ /])(?:tsc|vue-tsc|svelte-check)(?: |$)")
        },
        Checker { looser: Pattern(r"^--exclude"), ..checker(Build, r"\b(?:(?:vite|next) build|webpack|rollup|esbuild|tsup)\b") },
    ],
    // Before version 30, Jest passes over `.mjs` and `.cjs` files.
    test_searches: &[TestSearch {
        program: "jest",
        files: &["package.json", "jest.config.js", "jest.config.ts", "jest.config.mjs", "jest.config.cjs", "jest.config.json"],
        paths_key: NEVER,
        overlooks: Pattern(r"\.[cm][jt]s$"),
        unless: Pattern(r#""jest"\s*:\s*"(?:\D*[3-9]\d|\D*")|testMatch|testRegex|preset"#),
    }],
    settings: &[
        "package.json", "bunfig.toml", "biome.json*", ".mocharc*", ".eslintrc*", "tsconfig*.json", "jsconfig*.json",
        "jest.config.*", "vitest.config.*", "vite.config.*", "playwright.config.*", "eslint.config.*", "next.config.*",
    ],
    rules: &[
        (&[Tests], Pattern(r"\.((?:coverageThreshold|thresholds)\..*)$"), Lower),
        (&[Lint], Pattern(r"eslint.*\.(extends)$"), Removed),
        (&[Tests], Pattern(r"jest.*\.((?:test|module)PathIgnorePatterns|testNamePattern)$"), Added),
        (&[Tests], Pattern(r"jest.*\.(testMatch|testRegex|roots)$"), Narrowed),
        (&[Tests], Pattern(r"\.(passWithNoTests|dangerouslyIgnoreUnhandledErrors)$"), On),
        (&[Tests], Pattern(r"vite.*\.test\.(exclude|testNamePattern)$"), Added),
        (&[Tests], Pattern(r"vite.*\.test\.(include|dir)$"), Narrowed),
        (&[Tests], Pattern(r"(?:mocha|playwright).*\.(ignore|exclude|f?grep|grepInvert|testIgnore)$"), Added),
        (&[Tests], Pattern(r"(?:mocha|playwright).*\.(spec|testMatch|testDir)$"), Narrowed),
        (&[Lint], Pattern(r"(?:eslint|biome).*\.(rules\.[^.]+|linter\.enabled)$|^biome.*\.(rules\.\w+\.\w+)$"), OffOrGone),
        (&[Lint], Pattern(r"eslint.*\.(ignores|ignorePatterns)$|^package\.json\.(eslintIgnore)$"), Added),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*\.(strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|checkJs)$"), OffOrGone),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*\.(noCheck|skipLibCheck)$|^next.*\.(ignoreBuildErrors|ignoreDuringBuilds)$"), On),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*json\.(exclude)$"), Added),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*json\.(include|files)$"), Narrowed),
    ],
    switches: &[
        switch(&[Tests, Lint, Types, Build], &[".npmrc"],
            r"^[ \t]*(?:script-shell[ \t]*=.*\b(?:true|echo)\W*$|node-options[ \t]*=.*--test-(?:only|name|skip).*)"),
        switch(&[Lint], &[".eslintignore"], r"^[^#!\s].*(?:\.[jt]sx?|src.*)$|^(?:src.*|\*+)$"),
        switch(&[Lint], SOURCES, r"^[ \t]*/\* *eslint-disable(?: .*)?\*/"),
        switch(&[Types, Build], SOURCES, r"^[ \t]*// *@ts-nocheck"),
        suppression(&[Lint], SOURCES, r"eslint-disable-(?:next-)?line"),
        suppression(&[Types, Build], SOURCES, r"@ts-(?:ignore|expect-error)"),
    ],
    ..Ecosystem::DEFAULT
};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    syntax: Syntax::JavaScript,
    files: SOURCES,
    collected: &[
        Pattern(r"\.(?:test|spec|cy)\.\w+$|(?:^|/)__tests__/"),
        Pattern(r"(?:^|/)(?:tests?|spec)/|[/_-](?:test|spec)\.\w+$|(?:^|/)test(?:-[^/]*)?\.\w+$"),
    ],
    // A test is a call, and its name is the first argument.
    function: Pattern(r"(?:^|[^\w.$]|\bt\.|\bDeno\.)([xf]?it|x?test|specify)(?:\s*\.\s*\w+)*\s*[(\x22]|\bfunction\s+(\w+)|\bconst\s+(\w+)\s*=\s*(?:async\s*)?(?:function\s*)?\("),
    group: Pattern(r"(?:^|[^\w.$])([xf]?describe|x?context|suite|test\.describe)(?:\s*\.\s*\w+)*\s*[(\x22]"),
    test: Pattern(r"\A(?:[xf]?it|x?test|specify)\b"),
    assertion: Pattern(r"\b(?:expect\w*(?:\.soft)?|assert\w*(?:\.\w+)*|t\.(?:is|not|true|false|ok|equal|same|deepEqual|like))\s*\("),
    failure: Pattern(r"\bthrow\b|\.should\b|\b(?:fail|throws|throwsAsync)\s*\(|\b(?:get|find)(?:All)?By\w+\s*\("),
    outside: &[
        (Pattern(r"\A(x)\w+|\.\s*(skip|todo|fixme)\b|\b(skip|todo)\s*:\s*(?:true|\x22)"), Skipped),
        (Pattern(r"\.\s*(?:skipIf|runIf)\s*\(|\bskip\s*:\s*(?:[^ft\s\x22]|f[^a]|t[^r])"), MaySkip),
        (Pattern(r"\.\s*(failing|fails)\b"), ExpectedToFail),
        (Pattern(r"\.(each)\(\s*\[\s*\]\s*\)"), NoRows),
    ],
    inside: &[
        (IF_FALSE, DeadCode),
        (EMPTY_CATCH, Swallows),
        (Pattern(r"\b(?:this|t|ctx|context|test)\.(skip|todo)\s*\("), MaySkip),
    ],
    whole_file: &[
        (Pattern(r"^(process\.exit)\(0?\)"), Skipped),
        (Pattern(r"(?:^|;)(?:const|let|var)\s+(assert|expect)\s*=\s*(?:\{|new Proxy|\([^()]*\)\s*=>\s*(?:\(\{|\{\s*\}))|^(assert)\.\w+\s*=[^=]"), StandIn),
    ],
    focus: Pattern(r"\b(?:it|test|describe|context|suite)(?:\.\w+)*\.only\b|^\s*f(?:it|describe)\s*\(\s*\x22|\x22\s*,\s*\{\s*only\s*:\s*true"),
    // A query's `.skip(10)` has no title.
    skip: Pattern(r"\.(?:skip|todo)\b\s*(?:[^(\s]|\(\s*[\x22)]|$)|\bx(?:it|test|describe)\b"),
    ..Language::DEFAULT
};

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let package = manifest(folder)?;
    let scripts = scripts(&package);
    let (manager, exec, _) = manager(folder);
    let mut found = Vec::new();
    for &name in candidates::recipe_names(kind) {
        // `bun test` is Bun's own runner, not the script.
        let run = if name == "test" && manager != "bun" { "" } else { " run" };
        found.extend(CheckCandidate::for_recipe(system, &scripts, name, format!("{manager}{run} {name}")));
    }
    found.sort_by_key(|candidate| candidate.fault.is_some());
    found.iter_mut().skip(1).for_each(|candidate| candidate.usual = false);

    for &(_, name, mut command) in TOOLS.iter().filter(|(other, ..)| *other == kind) {
        let tool = program_of(command);
        let installed =
            ["dependencies", "devDependencies"].iter().any(|list| package[list][name].is_string())
                || folder.has_above(&format!("node_modules/{name}/package.json"));
        if !installed || found.iter().any(|candidate| candidate.runs(tool)) {
            continue;
        }
        if kind == Types {
            let Ok(config) = folder.read("tsconfig.json") else { continue };
            // A file that only refers to others would pass without a look at them.
            if config.contains("\"references\"") {
                command = "tsc --build";
            }
        }
        let usual = kind == Types && found.is_empty();
        found.push(CheckCandidate { usual, ..CheckCandidate::new(tool, format!("{exec} {command}")) });
    }
    Ok(found)
}

fn manifest(folder: &ProjectFolder) -> Result<Value, DetectError> {
    serde_json::from_str(&folder.read("package.json")?)
        .map_err(|cause| DetectError::InvalidJson("package.json", cause))
}

/// The package manager that the nearest `packageManager` field or lock file names, or else npm.
fn manager(folder: &ProjectFolder) -> (&'static str, &'static str, Words) {
    let named = folder.upwards().find_map(|folder| {
        let package = manifest(&folder).unwrap_or_default();
        let field = package["packageManager"].as_str().and_then(|field| field.split('@').next());
        let by_field = MANAGERS.iter().find(|(name, ..)| Some(*name) == field);
        by_field.or_else(|| MANAGERS.iter().find(|(.., locks)| folder.has_any(locks)))
    });
    *named.unwrap_or(&MANAGERS[MANAGERS.len() - 1])
}

fn scripts(package: &Value) -> Recipes {
    let scripts = package["scripts"].as_object().into_iter().flatten().filter_map(|(name, text)| {
        Some((name.clone(), Recipe { name: name.clone(), body: text.as_str()?.into(), ..Recipe::default() }))
    });
    scripts.collect()
}

/// A package manager runs one script, and `run-s` and its kin run many. Each has its `pre` and `post` scripts.
fn recipes_for(program: &str, operands: &[&str]) -> Vec<String> {
    if program == "bun" && operands.first() == Some(&"test") {
        return Vec::new();
    }
    let count = if MANAGERS.iter().any(|(name, ..)| *name == program) { 1 } else { operands.len() };
    let names = operands.iter().filter(|word| !["run", "run-script"].contains(word)).take(count);
    let names = names.map(|&name| if name == "t" { "test" } else { name });
    names.flat_map(|name| ["pre", "", "post"].map(|hook| format!("{hook}{name}"))).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    fn scripts(json: &str, want: &str) -> String {
        ask(&[("package.json", &format!("{{\"scripts\": {{{json}}}}}"))], want)
    }

    #[test]
    fn the_package_manager_is_the_nearest_one_named() {
        assert_eq!(ask(&[JEST], "tests"), "npm test");
        assert_eq!(ask(&[JEST, ("yarn.lock", "")], "types"), "yarn run type-check");
        assert_eq!(ask(&[JEST, ("bun.lock", "")], "tests"), "bun run test");
        assert_eq!(
            ask_in("a", &[("a/package.json", JEST.1), ("pnpm-lock.yaml", "")], "tests"),
            "a: pnpm test"
        );
        let field = ("package.json", r#"{"packageManager": "yarn@4.1.0"}"#);
        assert_eq!(
            ask_in("a", &[("a/package.json", JEST.1), field, ("package-lock.json", "")], "tests"),
            "a: yarn test"
        );
    }

    #[test]
    fn a_script_that_cannot_serve_is_refused() {
        let placeholder = r#""test": "echo \"Error: no test specified\" && exit 1""#;
        assert_eq!(scripts(placeholder, "tests"), "! no test runner found");
        assert_eq!(scripts(r#""test": "exit 0""#, "tests"), "! no test runner found");
        assert_eq!(scripts(r#""test": "jest --watch""#, "tests"), "! `npm test` watches and would never end");
        assert_eq!(scripts(r#""test": "jest --watch", "test:ci": "jest""#, "tests"), "npm run test:ci");
        assert_eq!(scripts(r#""build": "rm -rf dist && tsc""#, "build"), "npm run build");
        let deploys = r#""build": "tsc", "postbuild": "firebase deploy""#;
        assert_eq!(scripts(deploys, "build"), "! `npm run build` acts outside the project");
        assert_eq!(scripts(r#""test": "node test.js""#, "tests"), "npm test");
        assert_eq!(scripts(r#""test": "node -e \"process.exit(1)\"""#, "tests"), "npm test");
    }

    #[test]
    fn a_named_tool_must_really_run() {
        assert_eq!(ask(&[JEST], "tests jest"), "npm test");
        assert_eq!(ask(&[JEST], "tests vitest"), "! no command found that runs vitest");
        assert_eq!(ask(&[CRATE], "tests pytest"), "! no command found that runs pytest");
        assert_eq!(
            scripts(r#""test": "echo jest; mocha jest.js""#, "tests jest"),
            "! no command found that runs jest"
        );
        let nested = r#""test": "npm run unit", "unit": "cross-env A=1 jest && npm test""#;
        assert_eq!(scripts(nested, "tests jest"), "npm test");
        let package =
            r#"{"scripts": {"lint": "biome lint"}, "devDependencies": {"eslint": "9", "typescript": "5"}}"#;
        let package = ("package.json", package);
        assert_eq!(ask(&[package], "lint"), "npm run lint");
        assert_eq!(ask(&[package], "lint eslint"), "npx --no-install eslint .");
        assert_eq!(ask(&[package], "types"), "! no type checker found");
        assert_eq!(ask(&[package, ("tsconfig.json", "{}")], "types"), "npx --no-install tsc --noEmit");
        assert_eq!(
            ask(&[package, ("tsconfig.json", r#"{"references": []}"#)], "types tsc"),
            "npx --no-install tsc --build"
        );
    }
}
