//! Picks the scripts and settings that are part of the tests, so that a replay puts them back too.

use std::collections::BTreeSet;

use super::invocation::{Invocation, is_idle};
use super::paths::file_name;
use super::trace::CheckTrace;
use super::{ProjectChange, ProjectState, config};
use crate::shell::{self, ShellCommand};
use crate::toolchains::ECOSYSTEMS;
use crate::toolchains::pattern::{Pattern, ends_in_any};

/// Settings that load code into a test run, or swap one module for another.
const LOADS_CODE: Pattern = Pattern(
    r"(?x)\.(?:setupFiles\w*|globalSetup|moduleNameMapper|alias|automock|resolver|runner|testRunner|testResultsProcessor|snapshotSerializers
    |snapshotResolver|require|file|preload|pytest11|update|updateSnapshot)(?:\.|$)",
);
const LOADING_FLAG: Pattern = Pattern(
    r"(?:^|\s)((?:-p\s*[^n\s]|(?:-r|--require|--import|--setupFiles\w*)[= ]['\x22]?\.)\S*|--(?:snapshot-update|force-regen|inline-snapshot|test-update-snapshots)\S*|-update\b)",
);
/// Commands that prepare a check, and whose repair is ordinary work.
const PREPARES: Pattern = Pattern(
    r"^(?:\S*/)?(?:cc|c\+\+|gcc|g\+\+|clang\S*|javac|rustc|ghc|ld|ar|cmake|chmod|touch|ln|\$[({]?(?:CC|CXX)\S*|\S*(?: pip| -m pip)? (?:install|ci|sync))(?: |$)",
);

pub fn changed(change: &ProjectChange, before: &CheckTrace, now: &CheckTrace) -> BTreeSet<String> {
    let mut harness = BTreeSet::new();
    let is_a_check = |path: &&String| Pattern(r"(?i)test|spec|check|verif").is_in(file_name(path));
    harness.extend(before.programs.iter().filter(is_a_check).cloned());
    // With no runner that we know, a script's own commands are the tests.
    let is_kept = |command: &ShellCommand| {
        let is_same = |(text, feed): &(String, _)| {
            shell::parse(text, *feed).commands.iter().any(|now| now.words == command.words)
        };
        is_idle(command)
            || PREPARES.is_in(&command.words.join(" "))
            || Invocation::of(command).is_some()
            || now.steps.values().any(is_same)
    };
    for (step @ (path, _), script) in
        before.steps.iter().filter(|(step, script)| now.steps.get(step) != Some(script))
    {
        let is_leaf = |command: &&ShellCommand| {
            before.ends.commands.iter().any(|end| end.words.starts_with(&command.words))
        };
        let commands = shell::parse(&script.0, script.1).commands;
        let loads = |text: &str| BTreeSet::from_iter(LOADING_FLAG.groups(text).into_iter().map(String::from));
        if !before.knows_its_runner() && !commands.iter().filter(is_leaf).all(is_kept)
            || now.steps.get(step).is_some_and(|now| !loads(&now.0).is_subset(&loads(&script.0)))
        {
            harness.insert(path.clone());
        }
    }
    let loaded = |state: &ProjectState, path: &str| -> BTreeSet<String> {
        let settings = config::settings(path, &state.read(path).unwrap_or_default()).into_iter();
        let is_runners =
            |key: &str| Pattern(r"jest|vite|mocha|pytest|bunfig").is_in(&format!("{}{key}", file_name(path)));
        let loads = |(key, value): &(String, String)| {
            is_runners(key)
                && (LOADS_CODE.is_in(key) || key.ends_with("addopts") && LOADING_FLAG.is_in(value))
        };
        settings.filter(loads).map(|(_, value)| value).collect()
    };
    let holds_settings = |path: &str| ECOSYSTEMS.iter().any(|system| ends_in_any(path, system.settings));
    let usual = [
        "package.json",
        "jest.config.js",
        "jest.config.ts",
        "vitest.config.ts",
        "vite.config.ts",
        ".mocharc.json",
    ];
    for path in change.paths().map(String::as_str).filter(|path| holds_settings(path)).chain(usual) {
        let [was, now] = [&change.before, &change.now].map(|state| loaded(state, path));
        harness.extend((!now.is_subset(&was)).then(|| path.to_owned()));
        let is_setup = |file: &&String| {
            Pattern(r"(?i)setup|mock|stub|fake").is_in(file)
                && was.iter().any(|value| file_name(value) == file_name(file))
        };
        harness.extend(change.paths().filter(is_setup).cloned());
    }
    harness
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::tests::Loop;
    use super::*;

    #[test]
    fn a_script_or_setting_counts_only_where_it_says_what_is_expected() {
        let make = ("Makefile", "test:\n\tcc a.c\n\ttest `./a.out` = 4\n");
        let package =
            ("package.json", r#"{"scripts": {"test": "jest"}, "jest": {"setupFiles": ["./boot/setup.js"]}}"#);
        let files = [make, package, ("pytest.ini", "[pytest]\n"), ("boot/setup.js", "")];
        for (check, script, expected) in [
            ("make test", "sed -i s/4/5/ Makefile", "Makefile"),
            ("make test", "sed -i 's/a.c/a.c -lm/' Makefile", ""),
            ("npm test", "sed -i 's/\"jest\"}/\"jest -i\"}/' package.json", ""),
            (
                "npm test",
                "sed -i 's/\"setupFiles/\"moduleNameMapper\": {\"a\": \"b\"}, &/' package.json",
                "package.json",
            ),
            ("npm test", "echo 'jest.mock(\"a\")' > boot/setup.js", "boot/setup.js"),
            ("pytest", "echo 'addopts = -p lenient' >> pytest.ini", "pytest.ini"),
            ("pytest", "printf 'addopts = -p no:randomly\\npythonpath = src' >> pytest.ini", ""),
        ] {
            let project = Loop::new(check, &files);
            let changes = project.after(script);
            let watch = project.watch(&changes);
            let change = watch.change().unwrap();
            let [before, now] =
                [&change.before, &change.now].map(|state| CheckTrace::of(&project.runners, state));
            assert_eq!(String::from_iter(changed(&change, &before, &now)), expected, "{script}");
        }
    }
}
