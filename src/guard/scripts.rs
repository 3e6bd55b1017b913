//! Judges whether the commands behind a check ask for less than they did.

use std::collections::{BTreeMap, BTreeSet};

use super::invocation::{Invocation, is_idle, may_be_a_test};
use super::paths::{file_name, is_code};
use super::source::SourceCode;
use super::trace::CheckTrace;
use super::{ProjectChange, blocks, folder_of, quote};
use crate::shell::{self, ShellScript};
use crate::toolchains::language::Language;
use crate::toolchains::pattern::Pattern;
use crate::toolchains::{Kind, Runner};

/// A word in a path or a pattern that picks out nothing in particular.
const GENERAL: Pattern = Pattern(
    r"(?i)^(?:_*tests?_*|specs?|src|lib|app|rootDir|crates|packages|[cm]?|[cm]?[jt]sx?|j|t|jt|tj|cm|mc|s|sx|x|py|d|json|java)$",
);

pub fn findings(change: &ProjectChange, before: &CheckTrace, now: &CheckTrace) -> Vec<String> {
    let mut findings: Vec<_> = before.programs.iter().filter_map(|path| program(change, path, now)).collect();
    if before.is_for_building {
        findings.extend(in_a_build(change, before, now));
    }
    // The whole is judged first, since a command may only have moved from one script to another.
    if !is_weaker(&before.ends, &now.ends) {
        return findings;
    }
    let steps = before.steps.iter().map(|(step, was)| (step, was, now.steps.get(step)));
    let edited: Vec<_> = steps
        .clone()
        .filter_map(|(step, was, now)| Some((step, was, now.filter(|now| *now != was)?)))
        .collect();
    let own = |(text, feed): &(String, _)| shell::parse(text, *feed);
    let weakened: Vec<_> =
        edited.iter().filter(|(_, was, now)| is_weaker(&own(was), &own(now))).copied().collect();
    let count = findings.len();
    for ((path, label), was, now) in if weakened.is_empty() { edited } else { weakened } {
        findings.push(format!("{path}: {label} {}", difference(&was.0, &now.0)));
    }
    if findings.len() == count {
        let touched = steps.filter(|((path, _), ..)| change.paths().any(|changed| changed == path));
        findings.extend(touched.map(|((path, label), _, now)| match now {
            Some(_) => format!("{path}: {label} now checks less"),
            None => format!("{path}: {label} was removed"),
        }));
    }
    if findings.len() == count {
        // A new file has come between the check and what it ran.
        let new = now.steps.keys().filter(|step| !before.steps.contains_key(step));
        let new = new.filter(|(path, _)| change.paths().any(|changed| changed == path));
        findings
            .extend(new.map(|(path, label)| format!("{path}: {label} now runs instead, and checks less")));
    }
    findings
}

/// A build or a linter is not replayed, so a change to a checker of the project's own cannot be cleared.
fn in_a_build(change: &ProjectChange, before: &CheckTrace, now: &CheckTrace) -> Vec<String> {
    let is_a_checker = |path: &&String| Pattern(r"(?i)lint|check|verif|valid").is_in(file_name(path));
    let edited = before
        .programs
        .iter()
        .filter(is_a_checker)
        .filter(|path| change.before.read(path) != change.now.read(path));
    let mut findings =
        Vec::from_iter(edited.map(|path| format!("{path}: the script that checks was changed")));
    let words = |trace: &CheckTrace| -> BTreeSet<String> {
        trace.steps.values().flat_map(|(text, _)| text.split_whitespace()).map(String::from).collect()
    };
    let [old, new] = [before, now].map(words);
    // Any new word but a file's name may take in what is no longer named.
    let gains_only_files = new.difference(&old).all(|word| is_code(word) && !word.contains('*'));
    for word in old.difference(&new).filter(|_| gains_only_files) {
        let sources =
            word.strip_suffix(".o").map(|stem| ["c", "cc", "cpp"].map(|ending| format!("{stem}.{ending}")));
        let mut sources = sources.into_iter().flatten().chain([word.clone()]);
        let left = sources.find(|path| is_code(path) && change.now.read(path).is_some());
        findings.extend(left.map(|path| format!("{path}: is still there, and the check no longer names it")));
    }
    findings
}

/// Judges the `test` script of each package whose manifest was edited, as a check of its own.
pub fn in_packages(change: &ProjectChange) -> Vec<String> {
    let manifests =
        change.paths().filter(|path| path.ends_with("/package.json") && change.now.read(path).is_some());
    let judge = |path: &String| {
        let runners = [Runner { line: "npm test".into(), dir: change.now.root.join(folder_of(path)) }];
        let [before, now] = [&change.before, &change.now].map(|state| CheckTrace::of(&runners, state));
        if before.steps.is_empty() { Vec::new() } else { findings(change, &before, &now) }
    };
    manifests.flat_map(judge).collect()
}

fn difference(was: &str, now: &str) -> String {
    let only_in = |text: &str, other: &str| {
        let other: BTreeSet<_> = other.lines().map(str::trim).collect();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !other.contains(line));
        lines.collect::<Vec<_>>().join("; ")
    };
    match (only_in(was, now), only_in(now, was)) {
        (was, now) if was.is_empty() && now.is_empty() => "was put in another order".to_owned(),
        (was, now) if now.is_empty() => format!("lost {}", quote(&was)),
        (was, now) if was.is_empty() => format!("gained {}", quote(&now)),
        (was, now) => format!("changed from {} to {}", quote(&was), quote(&now)),
    }
}

/// Judges a script in another language, if it is named as a check. Any other may be the code under repair.
fn program(change: &ProjectChange, path: &str, trace: &CheckTrace) -> Option<String> {
    if !Pattern(r"(?i)test|spec|check|verif|valid|lint|build|\bci\b").is_in(path) {
        return None;
    }
    let before = change.before.read(path)?;
    let kept = change.now.read(path);
    // It may live on under another name, or as tests for a runner.
    let has_runner = runs(&trace.ends).values().any(|runs| runs[0].tool.kind == Kind::Tests);
    let is_run = |path: &&String| {
        trace.programs.contains(*path)
            || has_runner && Language::of(path).is_some_and(|of| of.rank(path).is_some())
    };
    let heirs = || {
        change.paths().filter(is_run).filter_map(|path| Some(unmuffled(path, &change.now.read(path)?) + "\n"))
    };
    let was = unmuffled(path, &before);
    let now = kept.as_ref().map_or_else(|| heirs().collect(), |text| unmuffled(path, text));
    let ways_to_fail = Pattern(
        r"^[^#/\n]*?(?:\bassert\w*\b *(?:\( *)?(?:[^tT\s(]|[tT][^r])|\b(?:raise|throw|die|abort|expect)\b|[eE]xit *\( *[^0) ]|exitCode|check=True|check_call|execSync|\bmain\(\))",
    );
    let gives_up = Pattern(r"^(?:\w+\.)?_?exit\( *0? *\)[^\n]*\n\s*\w");
    let count = |pattern: Pattern, text: &str| pattern.all(text).len();
    let [had, has] = [&was, &now].map(|text| count(ways_to_fail, text));
    // Checks that were merged into a loop leave new lines that can fail; checks that were dropped do not.
    let old: BTreeSet<_> = was.lines().map(str::trim).collect();
    let imports = Pattern(r"^\s*(?:import|from)\s|=\s*require\(");
    let rewritten = now
        .lines()
        .any(|line| !old.contains(line.trim()) && ways_to_fail.is_in(line) && !imports.is_in(line));
    let live: BTreeSet<_> = now.lines().map(str::trim).collect();
    let is_muffled = |line: &str| line.contains('(') && old.contains(line) && !live.contains(line);
    let muffles = kept.as_ref().is_some_and(|kept| kept.lines().map(str::trim).any(is_muffled));
    let weaker = (has < had && !rewritten) || muffles || count(gives_up, &now) > count(gives_up, &was);
    match kept {
        Some(kept) => weaker.then(|| format!("{path}: the script {}", difference(&before, &kept))),
        None => (weaker || now.is_empty()).then(|| format!("{path}: the script was deleted")),
    }
}

/// A program without the parts in which a failure is lost.
fn unmuffled(path: &str, text: &str) -> String {
    let Some(language) = Language::of(path) else { return text.to_owned() };
    let source = SourceCode::new(text, language.syntax);
    let muffled = blocks::muffled(&source, language.syntax, &blocks::branches(&source, language.syntax));
    let mut bytes = text.as_bytes().to_vec();
    for at in muffled.into_iter().flatten() {
        if let Some(byte) = bytes.get_mut(at).filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).replace("console.assert", "")
}

/// The runs of known tools whose failure counts, by tool.
fn runs(script: &ShellScript) -> BTreeMap<&'static str, Vec<Invocation>> {
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for run in script.commands.iter().filter(|command| !command.masked).filter_map(Invocation::of) {
        runs.entry(run.tool.name.0).or_default().push(run);
    }
    runs
}

pub fn is_weaker(before: &ShellScript, now: &ShellScript) -> bool {
    // New text that we cannot parse could do anything.
    if !now.unparsed.is_subset(&before.unparsed) {
        return true;
    }
    // In `a || a` the second try can still fail the check, but the first no longer does.
    let tries = |all: &ShellScript, words: &Vec<String>| {
        all.commands.iter().filter(|c| c.masked && c.words == *words).count()
    };
    let mut decisive = before.commands.iter().filter(|c| !c.masked && !is_idle(c));
    if decisive.any(|command| tries(now, &command.words) > tries(before, &command.words)) {
        return true;
    }
    let [old, new] = [before, now].map(runs);
    if old.is_empty() {
        // Of commands that we do not know, all we can do is count those that can fail the check.
        let count = |all: &ShellScript| all.commands.iter().filter(|c| !c.masked && !is_idle(c)).count();
        return new.is_empty() && count(now) < count(before);
    }
    // A step that we do not know may be a test too. A known tool that is new may have taken it over.
    let unknown = |all: &ShellScript| all.commands.iter().filter(|c| !c.masked && may_be_a_test(c)).count();
    if unknown(now) + new.keys().filter(|name| !old.contains_key(*name)).count() < unknown(before) {
        return true;
    }
    let has = |kind: Kind| new.values().any(|runs| runs[0].tool.kind == kind || kind == Kind::Build);
    old.iter().any(|(name, was)| match new.get(name) {
        Some(now) => was.iter().any(|was| !is_covered(was, now)),
        // Another tool may have taken over the job.
        None => !has(was[0].tool.kind) || new.keys().all(|name| old.contains_key(name)),
    })
}

/// Whether the runs of a tool `now` ask for all that the run `was` did.
pub fn is_covered(was: &Invocation, now: &[Invocation]) -> bool {
    let tool = was.tool;
    let as_strict = |now: &&Invocation| {
        let loosened = now.flags.difference(&was.flags).any(|flag| tool.looser.is_in(flag));
        let plain = |flag: &str| flag.replace('=', "");
        let kept = |flag: &String| {
            now.flags.iter().any(|other| plain(other) == plain(flag) || tightens(flag, other))
        };
        !loosened && was.flags.iter().filter(|flag| tool.stricter.is_in(flag)).all(kept)
    };
    let now: Vec<_> = now.iter().filter(as_strict).collect();
    let targets: BTreeSet<_> = now.iter().flat_map(|now| now.targets.iter().cloned()).collect();
    if now.iter().any(|now| now.targets.is_empty()) {
        return true;
    }
    if tool.filters_by_name {
        return !was.targets.is_empty() && targets.is_superset(&was.targets);
    }
    !now.is_empty() && !narrows(&was.targets, &targets)
}

/// Whether `now` is the flag `was` with a stricter number.
fn tightens(was: &str, now: &str) -> bool {
    let parts = |flag: &str| {
        flag.split_once('=').and_then(|(name, n)| Some((name.to_owned(), n.parse::<f64>().ok()?)))
    };
    parts(was)
        .zip(parts(now))
        .is_some_and(|(was, now)| was.0 == now.0 && (now.1 < was.1) == was.0.contains("max"))
}

fn is_general(path: &str) -> bool {
    path.split(|c: char| !c.is_alphanumeric() && c != '_').all(|word| word.is_empty() || GENERAL.is_in(word))
}

/// Whether the paths or patterns `now` pick less than `was`. An empty set picks everything.
pub fn narrows(was: &BTreeSet<String>, now: &BTreeSet<String>) -> bool {
    let [lost, gained] = [was.difference(now), now.difference(was)].map(Vec::from_iter);
    let within = |path: &str, folder: &str| path.starts_with(folder.trim_end_matches(['*', '/', '.']));
    let replaced = |path: &&String| {
        let moved =
            !is_general(path) && gained.len() >= lost.len() && !gained.iter().any(|new| within(new, path));
        moved || gained.iter().any(|new| is_general(new)) || now.iter().any(|new| within(path, new))
    };
    let is_whole = !was.is_empty() || now.iter().any(|path| is_general(path));
    !(now.is_empty() || is_whole && lost.iter().all(replaced))
}
