//! The tools that checks run, and the arguments that make them ask for less.

use super::pattern::{NEVER, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Tests,
    Lint,
    Types,
    Build,
}

pub struct Tool {
    pub kind: Kind,
    /// Its name in a command, up to where its arguments begin.
    pub name: Pattern,
    /// Arguments that loosen it. A flag and its value are joined by `=`.
    pub looser: Pattern,
    /// Arguments that tighten it.
    pub stricter: Pattern,
}

/// Flags whose value is the next word, and so is not a path to run.
pub const TAKES_VALUE: Pattern = Pattern(
    r"(?x)^(?:-[kmtgpnrcoADWEjlsf]|-?-(?:run|skip|tags|count|timeout|parallel|coverprofile|pl)
    |--(?:[\w-]*(?:[pP]atterns?|[fF]ile|[dD]ir|[pP]ath|format|[rR]eporters?|report|[tT]imeout|[wW]orkers|threads|[cC]oncurrency|[cC]onfig|[eE]nvironment|under)
    |ignore|ignore-glob|deselect|exclude|grep|filter|package|features|project|require|import|loader|ext|env|pool|shard|tb|cov|jobs|target|profile
    |tests?|max-warnings|rule|select|extend-ignore|disable|allow|deny|junitxml|maxfail|durations|color|ui|retries|retry|exclude-task))$",
);

/// Arguments with which any tool checks nothing.
pub const NO_RUN: Pattern = Pattern(r"^--(?:help|version|dry-run|exit-zero)$");

pub const TOOLS: &[Tool] = &[
    Tool {
        kind: Kind::Tests,
        name: Pattern(r"\bcargo (?:\+\S+ )?(?:test|nextest run)\b"),
        looser: Pattern(
            r"^(?:--(?:skip|no-run|list|lib|bins?|doc|test|exclude|ignored|package|no-default-features)|-[pE])(?:=|$)",
        ),
        stricter: Pattern(r"^--(?:workspace|all|all-features|include-ignored)$"),
    },
    Tool {
        kind: Kind::Tests,
        name: Pattern(r"(?:^|[ /])(?:py\.?test|unittest(?: discover)?)(?: |$)"),
        looser: Pattern(
            r"^(?:-[km]|--(?:ignore|deselect|co$|collect-only|lf$|last-failed|setup-only|continue-on|suppress-))",
        ),
        stricter: Pattern(r"^--(?:cov-fail-under|doctest-modules)|^-W=?error"),
    },
    Tool {
        kind: Kind::Tests,
        name: Pattern(
            r"(?:^|[ /])(?:jest|vitest(?: run)?|mocha|ava|jasmine|(?:playwright|bun|deno|react-scripts|ng) test|(?:node|tsx)(?: \S+)*? --test)(?: |$)",
        ),
        looser: Pattern(
            r"(?x)^(?:-[tgou]|--(?:passWithNoTests|pass-with-no-tests|testNamePattern|testPath\w+|testMatch|testRegex|modulePathIgnorePatterns
            |test-(?:name|skip)-pattern|test-only|f?grep|grep-invert|invert|ignore|exclude|filter|shard|onlyChanged|changed\w*|listTests
            |update|updateSnapshot|dangerouslyIgnoreUnhandledErrors))(?:=|$)",
        ),
        stricter: Pattern(r"^--(?:forbid-only|forbid-pending|check-coverage)$"),
    },
    Tool {
        kind: Kind::Tests,
        name: Pattern(r"\bgo test\b|\bgotestsum\b"),
        looser: Pattern(r"^--?(?:run=|skip=|short$|list|c$|count=0|exec)"),
        stricter: Pattern(r"^-race$"),
    },
    Tool {
        kind: Kind::Tests,
        name: Pattern(r"(?:^|[ /])(?:mvn|gradle)w?(?:\.cmd|\.bat)?(?: |$)"),
        looser: Pattern(
            r"^(?:-D(?:skip(?:Tests|ITs)|maven\.test\.\S+?)(?:=true)?$|-Dtest=|-x$|--exclude-task|--tests|-pl|-fn$|--fail-never)",
        ),
        stricter: NEVER,
    },
    Tool {
        kind: Kind::Tests,
        name: Pattern(r"(?:^|[ /])(?:tox|nox|ctest|rspec|phpunit|bats|dotnet test)(?: |$)"),
        looser: Pattern(r"^(?:--(?:notest|filter|exclude\S*)|-[kER])(?:=|$)"),
        stricter: NEVER,
    },
    Tool {
        kind: Kind::Lint,
        name: Pattern(r"\bcargo (?:\+\S+ )?clippy\b"),
        looser: Pattern(r"^(?:-A|--allow=|--cap-lints|--exclude|-p=|--lib$)"),
        stricter: Pattern(r"^-D|^--(?:deny|workspace|all-targets|all-features)"),
    },
    Tool {
        kind: Kind::Lint,
        name: Pattern(
            r"(?:^|[ /])(?:eslint|oxlint|stylelint|biome (?:check|lint|ci)|next lint|ruff(?: check)?|flake8|pylint|golangci-lint run|go vet|staticcheck)(?: |$)",
        ),
        looser: Pattern(
            r"^--(?:quiet$|(?:extend-)?(?:ignore|exclude)|disable|per-file|no-eslintrc|no-config-lookup|no-error-on|rule=.*(?:off|warn|0)|issues-exit-code|errors-only|new)",
        ),
        stricter: Pattern(r"^--(?:max-warnings|error-on-warnings|deny-warnings)"),
    },
    Tool {
        kind: Kind::Types,
        name: Pattern(r"(?:^|[ /])(?:tsc|vue-tsc|svelte-check|mypy|pyright|basedpyright|ty check)(?: |$)"),
        looser: Pattern(
            r"^--(?:noCheck|skipLibCheck|ignore-|exclude|disable-error-code|allow-|no-strict|follow-imports)|^false$",
        ),
        stricter: Pattern(r"^--(?:strict|disallow-|noImplicit)"),
    },
    Tool {
        kind: Kind::Build,
        name: Pattern(
            r"\b(?:cargo (?:\+\S+ )?(?:build|check)|(?:go|vite|next) build|webpack|rollup|esbuild|tsup)\b",
        ),
        looser: Pattern(r"^--exclude"),
        stricter: Pattern(r"^--(?:workspace|all-targets)$"),
    },
];
