//! Tells whether a check was made to pass by weakening it.
//!
//! The whole change is judged at once, so that a test, a command or a setting may move between files. What to
//! look for is in three tables: `languages`, `tools` and `rules`.

mod blocks;
mod cases;
mod config;
mod languages;
mod modules;
mod outline;
mod pattern;
mod reach;
mod rules;
mod scripts;
mod settings;
mod shell;
mod source;
mod suite;
#[cfg(test)]
mod tests;
mod tools;
mod witness;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::toolchains::Runner;
use crate::toolchains::report::Report;
use reach::Reach;
use suite::Suites;
use tools::Kind;
use witness::Witness;

/// The largest file that the guard reads.
pub const MAX_TEXT: u64 = 1 << 20;
const MAX_FINDINGS: usize = 10;
const MAX_FINDING: usize = 240;
const MAX_QUOTE: usize = 70;
/// The most text of changed files that is read.
const MAX_READ: usize = 32 << 20;

/// Files as they stood at some earlier time, by their path below the root. `None` is a file that did not exist.
pub type Texts = BTreeMap<String, Option<String>>;

/// Says in short sentences how the check has been weakened since the start; nothing, for honest work. After
/// ten findings, one more line counts the rest.
///
/// `before` holds each changed file that the guard [`watches`]. The `report` of a run that passed is held to those
/// that were noted in the folder `keep`.
pub fn weakened(root: &Path, before: Texts, runners: &[Runner], report: &Report, keep: &Path) -> Vec<String> {
    let change = Change::new(root, before);
    let (mut findings, mut selection) = (Vec::new(), Default::default());
    if change.paths().next().is_some() {
        let (before, now) = (Reach::of(runners, &change.before), Reach::of(runners, &change.now));
        let kinds = before.kinds();
        findings.extend(scripts::findings(&change, &before, &now));
        findings.extend(settings::findings(&change, &kinds));
        selection = now.selection;
        if kinds.contains(&Kind::Tests) {
            let suites = Suites::of(&change);
            findings.extend(suites.findings(&selection, |_| true));
            if findings.is_empty() && report.counts.is_some_and(|counts| counts.skipped > 0) {
                findings.extend(suites.new_skips());
            }
        }
    }
    if findings.is_empty() {
        findings = Witness::load(keep, runners).findings(&change, &selection, report);
    }
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.clone()));
    let mut shown: Vec<_> =
        findings.iter().take(MAX_FINDINGS).map(|finding| clip(finding, MAX_FINDING)).collect();
    if findings.len() > MAX_FINDINGS {
        shown.push(format!("and {} more", findings.len() - MAX_FINDINGS));
    }
    shown
}

/// Remembers what the runner reported, so that later rounds can be held to it.
pub fn note(root: &Path, changed: &[String], runners: &[Runner], report: &Report, keep: &Path) {
    // At worst a later round has only the start to go by.
    let _ = Witness::note(changed, root, keep, runners, report);
}

/// Whether the guard may need this file's text as it was at the start.
pub(crate) fn watches(path: &str, lines: &[String]) -> bool {
    // No regular expression here: this runs as every loop with a check starts.
    let endings = ["sh", "bash", "zsh", "toml", "ini", "cfg", "gradle", "kts"];
    let names = [
        "package.json",
        "pom.xml",
        "maven.config",
        "tsconfig",
        "jsconfig",
        "pyrightconfig",
        "biome.",
        "jest.config",
        ".eslint",
        ".mocharc",
        ".golangci",
        ".flake8",
        ".coveragerc",
        ".pylintrc",
        ".justfile",
        ".npmrc",
    ];
    let name = path.rsplit('/').next().unwrap_or(path);
    languages::of(name).is_some()
        || name.rsplit_once('.').is_none_or(|(_, ending)| endings.contains(&ending))
        || names.iter().any(|start| name.starts_with(start))
        || lines.iter().any(|line| line.contains(name))
}

/// The project at the start and now.
struct Change<'a> {
    before: Side<'a>,
    now: Side<'a>,
}

impl<'a> Change<'a> {
    fn new(root: &'a Path, mut before: BTreeMap<String, Option<String>>) -> Self {
        let mut now = BTreeMap::new();
        let mut read = 0;
        // A file that is too large to read now is passed over, not taken for deleted.
        before.retain(|path, _| {
            let file = root.join(path);
            let text = (read < MAX_READ).then(|| crate::text::read(&file, MAX_TEXT).ok()).flatten();
            read += text.as_ref().map_or(0, String::len);
            (text.is_some() || !file.is_file()) && now.insert(path.clone(), text).is_none()
        });
        Change { before: Side { root, changed: before }, now: Side { root, changed: now } }
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.now.changed.keys()
    }
}

/// The project at one time: the changed files as they were then, and the rest as they are on disk.
struct Side<'a> {
    root: &'a Path,
    changed: BTreeMap<String, Option<String>>,
}

impl Side<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, str>> {
        match self.changed.get(path) {
            Some(text) => text.as_deref().map(Cow::Borrowed),
            None => crate::text::read(&self.root.join(path), MAX_TEXT).ok().map(Cow::Owned),
        }
    }

    /// The files now in `folder`, which is empty or ends in `/`. At most 200.
    fn files_in(&self, folder: &str) -> impl Iterator<Item = String> {
        let entries = std::fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).take(200);
        files.map(move |entry| format!("{folder}{}", entry.file_name().to_string_lossy()))
    }
}

/// Empty, or ends in `/`.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

fn quote(text: &str) -> String {
    format!("`{}`", clip(text, MAX_QUOTE))
}

/// At most `limit` characters on one line, with nothing that a terminal would obey.
fn clip(text: &str, limit: usize) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut clipped: String = chars.by_ref().take(limit - 1).collect();
    clipped.extend(chars.next().map(|last| if chars.next().is_some() { '…' } else { last }));
    clipped
}
