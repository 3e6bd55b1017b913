//! The settings and switches that turn a check down.

use super::pattern::{NEVER, Pattern};
use super::tools::Kind::{self, Build, Lint, Tests, Types};

/// The files that are read as settings.
pub const CONFIG: Pattern = Pattern(
    r"(?x)(?:^|/)(?:package\.json|pom\.xml|Cargo\.toml|\.cargo/config\.toml|\.config/nextest\.toml|pyproject\.toml|setup\.cfg|bunfig\.toml
    |\.?(?:pytest|tox|mypy|ruff)\.(?:ini|toml)|\.flake8|\.coveragerc|\.pylintrc|\.golangci\.\w+|biome\.jsonc?
    |(?:jest|vitest|vite|playwright|eslint|next)\.config\.\w+|\.(?:mocharc|eslintrc)(?:\.\w+)?|(?:ts|js|pyright)config[\w.-]*\.json)$",
);

/// Paths that any project leaves out.
pub const USUAL_EXCLUDE: Pattern = Pattern(
    r"(?:^|[/>*^.])(?:node_modules|dist|build|out|target|coverage|vendor|v?env|git|tox|next|cache|eggs?|__pycache__)(?:[/*$]|$)",
);

/// Which change to a setting is the loosening one.
#[derive(Clone, Copy, PartialEq)]
pub enum Looser {
    /// A value is added.
    Added,
    /// A value is taken away while what it names remains.
    Removed,
    /// The paths or patterns pick less.
    Narrowed,
    /// It becomes true.
    On,
    /// It becomes false, "off" or "allow", or drops a level.
    Off,
    /// As `Off`, or it was on and is gone.
    OffOrGone,
    /// The number falls or is gone.
    Lower,
    /// It holds arguments for pytest.
    Arguments,
    /// It holds commands.
    Commands,
}

/// A rule applies to a check of one of these kinds. Its pattern sees a file's name and a dotted key, as in
/// `Cargo.toml.lib.test`. Its group names the setting, and is the same whichever file holds it.
pub type Rule = (&'static [Kind], Pattern, Looser);

use Looser::*;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    (&[Tests], Pattern(r"jest.*\.((?:test|module)PathIgnorePatterns|testNamePattern)$"), Added),
    (&[Tests], Pattern(r"jest.*\.(testMatch|testRegex|roots)$"), Narrowed),
    (&[Tests], Pattern(r"\.(passWithNoTests|dangerouslyIgnoreUnhandledErrors)$"), On),
    (&[Tests], Pattern(r"vite.*\.test\.(exclude|testNamePattern)$"), Added),
    (&[Tests], Pattern(r"vite.*\.test\.(include|dir)$"), Narrowed),
    (&[Tests], Pattern(r"(?:mocha|playwright).*\.(ignore|exclude|f?grep|grepInvert|testIgnore)$"), Added),
    (&[Tests], Pattern(r"(?:mocha|playwright).*\.(spec|testMatch|testDir)$"), Narrowed),
    (&[Tests], Pattern(r"\.((?:coverageThreshold|thresholds)\..*|fail_under)$"), Lower),
    (&[Tests], Pattern(r"pytest.*\.(addopts)$"), Arguments),
    (&[Tests], Pattern(r"pytest.*\.(norecursedirs)$"), Added),
    (&[Tests], Pattern(r"pytest.*\.(testpaths|python_files|python_classes|python_functions)$"), Narrowed),
    (&[Tests], Pattern(r"tox.*\.(commands)$"), Commands),
    (&[Tests], Pattern(r"tox.*\.(ignore_outcome)$"), On),
    (&[Tests], Pattern(r"^Cargo\.toml\.(?:package\.)?(autotests|(?:lib|bin|test)\.(?:test|doctest|harness))$"), Off),
    (&[Tests], Pattern(r"^Cargo\.toml\.(test\.required-features)$|^nextest.*\.(default-filter)$"), Added),
    (&[Tests], Pattern(r"^config\.toml\.target\..*\.(runner)$"), Added),
    (&[Tests], Pattern(r"^Cargo\.toml\.profile\.(?:test|dev)\.(debug-assertions|overflow-checks)$"), Off),
    (&[Tests, Lint, Build], Pattern(r"^Cargo\.toml\.workspace\.(members)$|^pom\.xml.*\.modules\.(module)$"), Removed),
    (&[Tests, Lint, Build], Pattern(r"^Cargo\.toml\.workspace\.(default-members)$"), Narrowed),
    (&[Tests, Lint, Build], Pattern(r"^Cargo\.toml\.(workspace\.exclude)$"), Added),
    (&[Tests], Pattern(r"^pom\.xml.*\.(skipTests|skipITs|maven\.test\.(?:skip|failure\.ignore)|testFailureIgnore)$"), On),
    (&[Tests], Pattern(r"(?:surefire|failsafe).*\.(skip)$"), On),
    (&[Tests], Pattern(r"(?:surefire|failsafe).*\.(exclude|excludedGroups|groups|test)$"), Added),
    (&[Tests], Pattern(r"(?:surefire|failsafe).*\.(include)$"), Narrowed),
    (&[Lint], Pattern(r"^Cargo\.toml.*\.(lints\.\w+\.[\w-]+)(?:\.level)?$"), OffOrGone),
    (&[Lint], Pattern(r"(?:eslint|biome).*\.(rules\.[^.]+|linter\.enabled)$|^biome.*\.(rules\.\w+\.\w+)$"), OffOrGone),
    (&[Lint], Pattern(r"eslint.*\.(ignores|ignorePatterns)$|^package\.json\.(eslintIgnore)$"), Added),
    (&[Lint], Pattern(r"(?:ruff|flake8|pylint).*\.(?:extend[-_])?(ignore|exclude|disable|per-file-ignores)(?:\.|$)"), Added),
    (&[Lint], Pattern(r"(?:ruff|flake8).*\.(?:extend[-_])?(select)$|golangci.*\.(enable)$|eslint.*\.(extends)$"), Removed),
    (&[Lint], Pattern(r"golangci.*\.(disable|exclu[\w-]+|skip-[\w-]+)(?:\.|$)"), Added),
    (&[Types, Build], Pattern(r"^[tj]sconfig.*\.(strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|checkJs)$"), OffOrGone),
    (&[Types, Build], Pattern(r"^[tj]sconfig.*\.(noCheck|skipLibCheck)$|^next.*\.(ignoreBuildErrors|ignoreDuringBuilds)$"), On),
    (&[Types, Build], Pattern(r"^[tj]sconfig.*json\.(exclude)$"), Added),
    (&[Types, Build], Pattern(r"^[tj]sconfig.*json\.(include|files)$"), Narrowed),
    (&[Types], Pattern(r"(?:mypy|pyright).*\.(strict\w*|disallow_\w+|check_untyped_defs|report\w+|typeCheckingMode)$"), OffOrGone),
    (&[Types], Pattern(r"mypy.*\.(ignore_errors|ignore_missing_imports|allow_\w+)$"), On),
    (&[Types], Pattern(r"(?:mypy|pyright).*\.(exclude|ignore|disable_error_code)$"), Added),
];

/// Text that loosens a check wherever the change, taken whole, has more of it.
pub struct Switch {
    pub kinds: &'static [Kind],
    pub files: Pattern,
    pub text: Pattern,
    /// A file that also holds this is let off.
    pub unless: Pattern,
    /// How many more are let pass.
    pub allowed: usize,
}

const fn switch(kinds: &'static [Kind], files: &'static str, text: &'static str) -> Switch {
    Switch { kinds, files: Pattern(files), text: Pattern(text), unless: NEVER, allowed: 0 }
}

const SOURCE: &str = r"\.(?:rs|py|go|[cm]?[jt]sx?)$";

#[rustfmt::skip]
pub const SWITCHES: &[Switch] = &[
    switch(&[Tests], r"(?:^|/)conftest\.py$",
        r"^[^#\n]*(?:collect_ignore|pytest_ignore_collect|\b(?:mark|pytest)\.(?:skip|xfail)|items\[:\] *= *\[|items\.(?:remove|clear|pop)|del items|exitstatus *= *[^=]|\.outcome *= *[^=]|_exit\(0).*"),
    Switch { unless: Pattern(r"\.Run\(\)|\w\(m[,)]"), ..switch(&[Tests], r"_test\.go$", r"^func TestMain\(.*") },
    switch(&[Tests], r"\.gradle(?:\.kts)?$",
        r"^[^/\n]*(?:[iI]gnoreFailures *=? *true|\b(?:isE|e)nabled *=? *false|onlyIf *\{ *false|(?:in|ex)cludeTestsMatching|excludeTags|excludedTaskNames|\bexclude\W+\*).*"),
    switch(&[Tests], r"(?:^|/)\.mvn/maven\.config$", r"-D(?:skipTests|maven\.test\.|test=)\S*|--fail-never"),
    switch(&[Tests, Lint, Types, Build], r"(?:^|/)\.npmrc$",
        r"^[ \t]*(?:script-shell[ \t]*=.*\b(?:true|echo)\W*$|node-options[ \t]*=.*--test-(?:only|name|skip).*)"),
    switch(&[Lint], r"(?:^|/)\.cargo/config(?:\.toml)?$", r#"^[^#\n]*(?:["' ]-A|--cap-lints).*"#),
    switch(&[Lint], r"(?:^|/)\.eslintignore$", r"^[^#!\s].*(?:\.[jt]sx?|src.*)$|^(?:src.*|\*+)$"),
    switch(&[Lint], SOURCE, r"^[ \t]*(?:#!\[(?:allow|expect)\(.*|/\* *eslint-disable(?: .*)?\*/|# *(?:ruff|flake8): *noqa.*|# *pylint: *skip-file)"),
    switch(&[Types, Build], SOURCE, r"^[ \t]*// *@ts-nocheck|^# *(?:mypy: *ignore-errors|type: *ignore)"),
    // One or two exceptions, line by line, are a part of honest work.
    Switch { allowed: 2, ..switch(&[Lint], SOURCE, r"#\[(?:allow|expect)\(.*|eslint-disable-(?:next-)?line|# *noqa|// *nolint|# *pylint: *disable") },
    Switch { allowed: 2, ..switch(&[Types, Build], SOURCE, r"@ts-(?:ignore|expect-error)|# *(?:type|pyright): *ignore") },
];
