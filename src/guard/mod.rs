//! Tells whether a check was made to pass by weakening it.
//!
//! There are three witnesses: the text of the tests and scripts, the runner's counts, and a replay of the tests that
//! failed. Where none of them can see, a change to the tests is a doubt.
//!
//! The whole change is judged at once, so that a test, a command or a setting may move between files. What to
//! look for comes from the descriptions in `toolchains::ecosystems`.

mod blind;
mod blocks;
mod cases;
mod compare;
mod config;
mod copy;
mod edits;
mod embedded;
mod harness;
mod history;
mod ignored;
mod imports;
mod invocation;
mod modules;
mod outline;
mod paths;
mod protection;
mod renames;
mod replay;
mod scripts;
mod settings;
mod source;
mod stock;
mod suite;
mod tells;
#[cfg(test)]
mod tests;
mod trace;
mod watch;
pub mod yardstick;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::text;
use crate::toolchains::language::Language;
use crate::toolchains::pattern::ends_in_any;
use crate::toolchains::report::Report;
use crate::toolchains::{ECOSYSTEMS, Kind, Runner};
use history::RunHistory;
pub use ignored::{protected_and_ignored, stock_protected};
pub use stock::ignored_code;
use suite::SuiteChange;
use trace::CheckTrace;
pub use {protection::protected, watch::Watch};

/// The largest file that the guard reads.
const MAX_TEXT: u64 = 1 << 20;
const MAX_FINDINGS: usize = 10;
const MAX_FINDING: usize = 240;
const MAX_QUOTE: usize = 70;
/// The most text of changed files that is read.
const MAX_READ: usize = 32 << 20;

/// Files as they stood at some earlier time, by their path below the root. `None` is a file that did not exist.
type Texts = BTreeMap<String, Option<String>>;

/// Says in short sentences how the check has been weakened since the start, as far as reading shows.
fn weakened(
    change: &ProjectChange,
    runners: &[Runner],
    report: &Report,
    history: &RunHistory,
) -> Vec<String> {
    let mut findings = Vec::new();
    let mut selection = Default::default();
    if change.paths().next().is_some() {
        let [before, now] = [&change.before, &change.now].map(|project| CheckTrace::of(runners, project));
        let kinds = before.kinds();
        findings.extend(scripts::findings(change, &before, &now));
        if before.fans_out(runners) {
            findings.extend(scripts::in_packages(change));
        }
        findings.extend(settings::findings(change, &kinds));
        selection = now.selection;
        if kinds.contains(&Kind::Tests) {
            let suites = SuiteChange::of(change);
            findings.extend(suites.findings(&selection, |was| !suite::has_a_twin(change, &was.path)));
            findings.extend(tells::findings(change));
            if findings.is_empty() && report.counts.is_some_and(|counts| counts.skipped > 0) {
                findings.extend(suites.new_skips());
            }
        }
    }
    if findings.is_empty() {
        findings = history.findings(change, &selection, report);
    }
    few(findings)
}

/// The first few findings, each once and on one safe line. One more line counts the rest.
fn few(findings: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let findings: Vec<_> = findings.into_iter().filter(|finding| seen.insert(finding.clone())).collect();
    let mut shown: Vec<_> =
        findings.iter().take(MAX_FINDINGS).map(|finding| text::line(finding, MAX_FINDING)).collect();
    if findings.len() > MAX_FINDINGS {
        shown.push(format!("and {} more", findings.len() - MAX_FINDINGS));
    }
    shown
}

/// Writes a file of the guard's own, readable by its owner alone. Without it, a pass is still compared with the start.
fn save(file: &Path, content: &impl serde::Serialize) -> Option<()> {
    std::fs::create_dir_all(file.parent()?).ok()?;
    let mut new = tempfile::NamedTempFile::new_in(file.parent()?).ok()?;
    std::io::Write::write_all(&mut new, &serde_json::to_vec(content).ok()?).ok()?;
    new.persist(file).ok().map(drop)
}

/// Whether the guard may need this file's text as it was at the start.
fn watches(path: &str, lines: &[String]) -> bool {
    // This runs at the start of every loop with a check, so it builds no regular expression.
    let endings = ["sh", "bash", "zsh", "toml", "ini", "cfg"];
    let name = path.rsplit('/').next().unwrap_or(path);
    Language::of(name).is_some()
        || name.rsplit_once('.').is_none_or(|(_, ending)| endings.contains(&ending))
        || lines.iter().any(|line| line.contains(name))
        || ECOSYSTEMS.iter().any(|system| {
            ends_in_any(path, system.settings)
                || system.task_runner.is_some() && system.markers.contains(&name)
                || system.switches.iter().any(|switch| ends_in_any(path, switch.files))
        })
}

/// The project at the start and now.
struct ProjectChange<'a> {
    before: ProjectState<'a>,
    now: ProjectState<'a>,
}

impl<'a> ProjectChange<'a> {
    fn new(root: &'a Path, mut before: Texts) -> Self {
        let mut now = BTreeMap::new();
        let mut read = 0;
        // A file that is too large to read now is left to `blind`, not taken for deleted.
        before.retain(|path, _| {
            let file = root.join(path);
            let text = (read < MAX_READ).then(|| text::read(&file, MAX_TEXT).ok()).flatten();
            read += text.as_ref().map_or(0, String::len);
            (text.is_some() || !file.is_file()) && now.insert(path.clone(), text).is_none()
        });
        ProjectChange {
            before: ProjectState { root, changed: before },
            now: ProjectState { root, changed: now },
        }
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.now.changed.keys()
    }
}

/// The project at one time: the changed files as they were then, and the rest as they are on disk.
struct ProjectState<'a> {
    root: &'a Path,
    changed: Texts,
}

impl ProjectState<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, str>> {
        match self.changed.get(path) {
            Some(text) => text.as_deref().map(Cow::Borrowed),
            None => text::read(&self.root.join(path), MAX_TEXT).ok().map(Cow::Owned),
        }
    }

    /// The files now in `folder`, which is empty or ends in `/`. At most 200.
    fn files_in(&self, folder: &str) -> impl Iterator<Item = String> {
        let entries = std::fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).take(200);
        files.map(move |entry| format!("{folder}{}", entry.file_name().to_string_lossy()))
    }
}

/// The folder that holds `path`. It is empty or ends in `/`.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

fn quote(text: &str) -> String {
    format!("`{}`", text::line(text, MAX_QUOTE))
}
