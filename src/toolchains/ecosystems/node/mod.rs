//! JavaScript and TypeScript, with npm, pnpm, yarn or bun.

mod commands;
mod output;

use super::*;

const SOURCES: Words = &["*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.cts"];

#[rustfmt::skip]
pub const TESTS: TestFiles = TestFiles {
    extensions: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
    stems: &["*.test", "*.spec", "*_test", "*-test", "test"],
    signs: &["test(", "test.", "it(", "describe(", "assert", "expect(", "node:test"],
    run_by: &[
        "npm test", "pnpm test", "yarn test", "bun test", "deno test", "turbo test", "nx test", "lerna test", "ng test",
        "react-scripts test", "node --test", "tsx --test", "jest", "vitest", "mocha", "ava", "jasmine",
    ],
    needs_manifest: false,
};

#[rustfmt::skip]
pub const NODE: Ecosystem = Ecosystem {
    name: "node",
    markers: &["package.json"],
    tests: Some(&TESTS),
    detect: commands::detect,
    includes: commands::includes,
    apart: &[("playwright.config.*", "playwright"), ("cypress.config.*", "cypress")],
    filter: commands::filter,
    launch: commands::launch,
    task_runner: Some(TaskRunner {
        programs: &["npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"],
        noun: "script",
        line: commands::script_line,
        read: commands::scripts,
        recipes_for: commands::recipes_for,
        ignores_errors: |_, _, _| false,
    }),
    dialect: Some(|| Box::<output::NodeOutput>::default()),
    lines: &[
        ("(fail) ", r"^\(fail\) (.*?)(?: \[[\d.]+m?s\])?$", Listed),
        (" pass", r"^ *(?<passed>\d+) pass$", Summary),
        (" fail", r"^ *(?<failed>\d+) fail$", Summary),
        (" skip", r"^ *(?<skipped>\d+) skip$", Summary),
        ("No test", r"^No test(?: file)?s found", NoTests),
        (" test", r"^  (?<skipped>\d+) tests? (?:skipped|todo)$", Summary),
        (" known failure", r"^  (?<skipped>\d+) known failures?$", Summary),
        (" exited with a non-zero", r"^  \S+ \S+ exited with a non-zero exit code", Unloaded),
        // Playwright then says nothing of having no tests. Any counts outrank this.
        ("--pass-with-no-tests", r"^[>$] .*playwright test .*--pass-with-no-tests", NoTests),
        ("Exception during run:", r"^\s*Exception during run:", Unloaded),
    ],
    counting: Pattern(r"(?:^| )playwright test .*--pass-with-no-tests"),
    progress: &[
        "ok ", "# Subtest:", "1..", "✓", "✔", "√", "✕", "×", "↓", "→", "▶", "﹣", "⎯", "Test Suites:", "Test Files ",
        "Snapshots:", "Time:", "Start at ", "Duration ",
    ],
    noise: &[
        "duration_ms:", "failureType:", "stack: |-", "error: |-", "async Promise.all", "at async Promise.all",
        "code: 'ERR_ASSERTION'", "code: 'ERR_TEST_FAILURE'", "name: 'AssertionError'", "operator: '", "generatedMessage:",
        "type: 'test'", "Error Context: ", "- Expected", "+ Received", "+ expected - actual", "+ actual - expected",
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
            looser: Pattern(r"^-A|^--(?:quiet$|allow|ignore|exclude|disable|no-eslintrc|no-config-lookup|no-error-on|rule=.*(?:off|warn|0))"),
            stricter: Pattern(r"^--(?:max-warnings|error-on-warnings|deny-warnings)"),
            ..checker(Lint, r"(?:^|[ /])(?:eslint|oxlint|stylelint|biome (?:check|lint|ci)|next lint)(?: |$)")
        },
        Checker {
            looser: Pattern(r"^--(?:noCheck|skipLibCheck|ignore-|exclude)|^false$"),
            stricter: Pattern(r"^--(?:strict|noImplicit)"),
            ..checker(Types, r"(?:^|[ /])(?:tsc|vue-tsc|svelte-check)(?: |$)")
        },
        Checker { looser: Pattern(r"^--ignore"), ..checker(Lint, r"(?:^|[ /])prettier(?: |$)") },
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
        "package.json", "bunfig.toml", "biome.json*", ".mocharc*", ".eslintrc*", ".oxlintrc*",
        "tsconfig*.json", "jsconfig*.json",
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
        (&[Lint], Pattern(r"(?:eslint|oxlint|biome).*\.(rules\.[^.]+|linter\.enabled)$|^biome.*\.(rules\.\w+\.\w+)$"), OffOrGone),
        (&[Lint], Pattern(r"(?:eslint|oxlint).*\.(ignores|ignorePatterns)$|^package\.json\.(eslintIgnore)$"), Added),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*\.(strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|checkJs)$"), OffOrGone),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*\.(noCheck|skipLibCheck)$|^next.*\.(ignoreBuildErrors|ignoreDuringBuilds)$"), On),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*json\.(exclude)$"), Added),
        (&[Types, Build], Pattern(r"^[tj]sconfig.*json\.(include|files)$"), Narrowed),
    ],
    switches: &[
        switch(&[Tests, Lint, Types, Build], &[".npmrc"],
            r"^[ \t]*(?:script-shell[ \t]*=.*\b(?:true|echo)\W*$|node-options[ \t]*=.*--test-(?:only|name|skip).*)"),
        switch(&[Lint], &[".eslintignore", ".prettierignore"], r"^[^#!\s].*(?:\.[jt]sx?|src.*)$|^(?:src.*|\*+)$"),
        switch(&[Lint], SOURCES, r"^[ \t]*/\* *(?:es|ox)lint-disable(?: .*)?\*/"),
        switch(&[Types, Build], SOURCES, r"^[ \t]*// *@ts-nocheck"),
        suppression(&[Lint], SOURCES, r"(?:es|ox)lint-disable-(?:next-)?line"),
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
        assert_eq!(scripts(r#""test": "jest --watch""#, "tests"), "npx --no-install jest");
        assert_eq!(
            scripts(r#""test": "vitest watch --dir a""#, "tests"),
            "npx --no-install vitest run --dir a"
        );
        assert_eq!(
            scripts(r#""test": "tsc && vitest watch""#, "tests"),
            "! `npm test` watches and would never end"
        );
        assert_eq!(scripts(r#""test": "ng test""#, "tests"), "npm test -- --watch=false");
        assert_eq!(
            scripts(r#""test": "npm run lint", "lint": "eslint .""#, "tests"),
            "! no test runner found"
        );
        assert_eq!(scripts(r#""test": "jest --watch", "test:ci": "jest""#, "tests"), "npm run test:ci");
        assert_eq!(scripts(r#""build": "rm -rf dist && tsc""#, "build"), "npm run build");
        let deploys = r#""build": "tsc", "postbuild": "firebase deploy""#;
        assert_eq!(scripts(deploys, "build"), "! `npm run build` acts outside the project");
        assert_eq!(scripts(r#""test": "node test.js""#, "tests"), "npm test");
        assert_eq!(scripts(r#""test": "node -e \"process.exit(1)\"""#, "tests"), "npm test");
    }

    #[test]
    fn a_lint_script_that_only_looks_comes_first() {
        assert_eq!(
            scripts(r#""lint": "biome lint --write", "lint:check": "biome lint""#, "lint"),
            "npm run lint:check"
        );
        assert_eq!(scripts(r#""lint": "eslint --fix", "test:lint": "eslint""#, "lint"), "npm run test:lint");
    }

    #[test]
    fn tests_need_no_script() {
        let bare = ("package.json", "{}");
        assert_eq!(ask(&[bare, ("bun.lock", ""), ("a.test.ts", "test(")], "tests"), "bun test");
        assert_eq!(ask(&[bare, ("test/a.js", "import 'node:test'")], "tests"), "node --test");
        let vitest = ("package.json", r#"{"devDependencies": {"vitest": "3"}}"#);
        assert_eq!(ask(&[vitest, ("a.test.ts", "test(")], "tests"), "npx --no-install vitest run");
        let parts = r#""test:unit": "jest a", "test:integration": "jest b""#;
        assert_eq!(scripts(parts, "tests"), "npm run test:unit; npm run test:integration");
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
