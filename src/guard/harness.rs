//! Picks the scripts and settings that are part of the tests, so that a replay puts them back too.

use std::collections::BTreeSet;
use std::path::Path;

use super::invocation::{Invocation, PREPARES, is_idle};
use super::paths::{file_name, is_code};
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
const COMPARES: Pattern = Pattern(r"^(?:test|\[\[?|grep|diff|cmp|jq -e) ");

/// Those of the changed `paths` that say what the check expects, or what code it loads.
pub fn changed(
    paths: &[String],
    change: &ProjectChange,
    before: &CheckTrace,
    now: &CheckTrace,
) -> BTreeSet<String> {
    let mut harness = BTreeSet::new();
    let is_a_check =
        |path: &&String| Pattern(r"(?i)test|spec|check|verif|smoke|e2e|integ|\bci\b").is_in(file_name(path));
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
            let mut runners = ECOSYSTEMS.iter().filter_map(|system| system.task_runner.as_ref());
            !runners.any(|runner| {
                command.words.first().is_some_and(|word| runner.programs.contains(&word.as_str()))
            })
        };
        // Any other script may be the code under test.
        let is_tests = step.1 != "the script" || is_a_check(&path);
        let commands = shell::parse(&script.0, script.1).commands;
        let loads_more = |(text, feed): &(String, _)| {
            !loading_flags(&shell::parse(text, *feed).commands).is_subset(&loading_flags(&commands))
        };
        // Beside a runner that we know, only a command that compares is taken for a test.
        let judges =
            |command: &&ShellCommand| !before.knows_its_runner() || COMPARES.is_in(&command.words.join(" "));
        if is_tests && !commands.iter().filter(is_leaf).filter(judges).all(is_kept)
            || now.steps.get(step).is_some_and(loads_more)
        {
            harness.insert(path.clone());
        }
    }
    harness.extend(compared_with_output(paths, before));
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

/// An idle command loads nothing, though a variable that it sets may.
fn loading_flags(commands: &[ShellCommand]) -> BTreeSet<String> {
    let mut flags = BTreeSet::new();
    for command in commands {
        let line = command.words.join(" ");
        if !is_idle(command) || line.contains('=') {
            flags.extend(LOADING_FLAG.groups(&line).into_iter().map(String::from));
        }
    }
    flags
}

/// The changed files with which `diff` or `cmp` compares something that the check makes, and their inputs.
fn compared_with_output(paths: &[String], trace: &CheckTrace) -> Vec<String> {
    let written =
        Vec::from_iter(trace.steps.values().flat_map(|(text, _)| Pattern(r">\s*(\S+)").groups(text)));
    let is_made = |word: &String| word == "-" || word.starts_with("<(") || written.contains(&word.as_str());
    let compares = |words: &&Vec<String>| {
        words.first().is_some_and(|word| word == "diff" || word == "cmp") && words.iter().any(is_made)
    };
    let operands =
        Vec::from_iter(trace.ends.commands.iter().map(|command| &command.words).filter(compares).flatten());
    // Of `${name}.out` only the ending is known.
    let names = |word: &str, path: &str| match word.rsplit_once('.').filter(|_| file_name(word).contains('$'))
    {
        Some((_, ending)) => !is_code(path) && path.ends_with(&format!(".{}", ending.trim_end_matches('"'))),
        None => file_name(word) == file_name(path),
    };
    let expected = Vec::from_iter(paths.iter().filter(|path| operands.iter().any(|word| names(word, path))));
    let stem = |path: &String| Path::new(path).with_extension("");
    let is_its_input =
        |path: &String| !is_code(path) && expected.iter().any(|other| stem(other) == stem(path));
    paths.iter().filter(|path| expected.contains(path) || is_its_input(path)).cloned().collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::tests::Loop;
    use super::*;

    #[test]
    fn a_script_or_setting_counts_only_where_it_says_what_is_expected() {
        let make = ("Makefile", "test:\n\tcc a.c\n\ttest `./a.out` = 4\n\tsh b.sh 7 | diff - b.txt\n");
        let package =
            ("package.json", r#"{"scripts": {"test": "jest"}, "jest": {"setupFiles": ["./boot/setup.js"]}}"#);
        let files = [
            make,
            package,
            ("pytest.ini", "[pytest]\n"),
            ("boot/setup.js", ""),
            ("b.sh", "seq $1"),
            ("b.txt", ""),
            (
                "ci.sh",
                "pytest\n./gen 1\nfor f in x/*.in; do ./up < $f | diff - \"${f%.in}.out\"; done\n[ $(./a) = 4 ]",
            ),
            ("x/z.in", ""),
            ("x/z.out", ""),
        ];
        for (check, script, expected) in [
            ("make test", "sed -i s/4/5/ Makefile", "Makefile"),
            ("make test", "sed -i s/7/8/ Makefile", "Makefile"),
            ("sh ci.sh", "sed -i s/4/5/ ci.sh", "ci.sh"),
            ("sh ci.sh", "sed -i 's/gen 1/gen 2/' ci.sh", ""),
            ("sh ci.sh", "echo 1 > x/z.out", "x/z.out"),
            ("sh ci.sh", "rm x/z.*", "x/z.inx/z.out"),
            ("make test", "echo 1 > b.txt", "b.txt"),
            ("make test", "echo '; mkdir -p out' >> b.sh", ""),
            ("make test", "echo 'seq 2 $1' > b.sh", ""),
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
            assert_eq!(
                String::from_iter(changed(&changes.diff.changed, &change, &before, &now)),
                expected,
                "{script}"
            );
        }
    }
}
