//! Applies the rules to every changed configuration file at once, so that a setting may move between files.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::config::{self, ConfigEntry};
use super::invocation::Invocation;
use super::{ProjectChange, ProjectState, folder_of, quote, scripts, watches};
use crate::shell::{self, Feed};
use crate::toolchains::ecosystems::{Loosening, Switch};
use crate::toolchains::pattern::{Pattern, ends_in_any};
use crate::toolchains::{ECOSYSTEMS, Kind};

/// How many more lines may be excused from a linter or a type checker, in all languages together.
const MAX_SUPPRESSIONS: usize = 2;
/// Paths that any project leaves out.
const USUAL_EXCLUDE: Pattern = Pattern(
    r"(?:^|[/>*^.])(?:node_modules|dist|build|out|target|coverage|vendor|v?env|git|tox|next|cache|eggs?|__pycache__)(?:[/*$]|$)",
);
const OFF: Pattern = Pattern(r"(?i)^(?:false|off|allow|none|0)$");
const WARNING: Pattern = Pattern(r"^(?:warn|warning|basic|1)$");
const ON: Pattern = Pattern(r"(?i)^(?:true|error|deny|forbid|strict|2)$");

/// The values of one setting, each with the file that holds it.
type SettingValues = Vec<(String, String)>;

pub fn findings(change: &ProjectChange, kinds: &HashSet<Kind>) -> Vec<String> {
    let applies = |to: &[Kind]| to.iter().any(|kind| kinds.contains(kind));
    let holds_settings = |path: &&String| ECOSYSTEMS.iter().any(|system| ends_in_any(path, system.settings));
    let paths: Vec<_> = change.paths().filter(holds_settings).collect();
    let read = |state: &ProjectState| -> Vec<(&String, ConfigEntry)> {
        let files = paths.iter().filter_map(|&path| Some((path, state.read(path)?)));
        files
            .flat_map(|(path, text)| config::settings(path, &text).into_iter().map(move |one| (path, one)))
            .collect()
    };
    let states = [read(&change.before), read(&change.now)];
    let mut findings = Vec::new();
    let rules = ECOSYSTEMS.iter().flat_map(|system| system.rules);
    for (_, pattern, looser) in rules.filter(|(to, ..)| applies(to)) {
        let mut by_name = BTreeMap::<String, [SettingValues; 2]>::new();
        for (index, settings) in states.iter().enumerate() {
            for (path, (key, value)) in settings {
                let key = format!("{}{key}", path.rsplit('/').next().unwrap_or(path));
                if let Some(name) = pattern.groups(&key).first() {
                    by_name.entry((*name).to_owned()).or_default()[index]
                        .push((value.clone(), (*path).clone()));
                }
            }
        }
        for (name, values @ [was, now]) in &by_name {
            let Some(what) = loosened(change, *looser, values) else { continue };
            let new = now.iter().find(|one| !was.contains(one));
            let path = new.or(was.first()).map_or("", |(_, path)| path);
            findings.push(format!("{path}: {} {what}", quote(name)));
        }
    }
    let all = ECOSYSTEMS.iter().flat_map(|system| system.switches).filter(|switch| applies(switch.kinds));
    let (per_line, others): (Vec<_>, Vec<_>) = all.partition(|switch| switch.per_line);
    findings.extend(others.into_iter().filter_map(|switch| switched(change, &[switch], 0)));
    let (lint, types): (Vec<_>, _) = per_line.iter().partition(|switch| switch.kinds.contains(&Kind::Lint));
    findings.extend([lint, types].iter().filter_map(|switches| switched(change, switches, MAX_SUPPRESSIONS)));
    findings
}

/// How a setting was loosened, if it was.
fn loosened(change: &ProjectChange, looser: Loosening, [was, now]: &[SettingValues; 2]) -> Option<String> {
    let list = |values: &SettingValues| values.iter().map(|(value, _)| value.clone()).collect::<Vec<_>>();
    let [old, new] = [was, now].map(list);
    let [old_set, new_set] = [&old, &new].map(|values| BTreeSet::from_iter(values.iter().cloned()));
    let count = |values: &[String], levels: &[Pattern]| {
        values.iter().filter(|value| levels.iter().any(|level| level.is_in(value))).count()
    };
    let rose = |levels: &[Pattern]| count(&new, levels) > count(&old, levels);
    let lowered = rose(&[OFF]) || (count(&new, &[ON]) < count(&old, &[ON]) && rose(&[OFF, WARNING]));
    // A package that is new has no start to be held to, and one that is gone needs no settings.
    let in_a_package_of = |state: &ProjectState, values: &SettingValues| {
        values.iter().map(|(_, path)| folder_of(path)).collect::<BTreeSet<_>>().into_iter().any(|folder| {
            let is_source = |file: &String| watches(file, &[]) && state.read(file).is_some();
            folder.is_empty()
                || folder.starts_with('.')
                || state.files_in(folder).any(|file| is_source(&file))
        })
    };
    if (was.is_empty() && !in_a_package_of(&change.before, now))
        || (now.is_empty() && !in_a_package_of(&change.now, was))
    {
        return None;
    }
    let is_looser = match looser {
        Loosening::Added => {
            let added = new_set.difference(&old_set).find(|value| !USUAL_EXCLUDE.is_in(value))?;
            return Some(format!("gained {}", quote(added)));
        }
        Loosening::Removed => {
            let gone = |(value, path): &&(String, String)| {
                let folder = format!("{}{value}/", folder_of(path));
                let deleted = change.paths().any(|path| path.starts_with(&folder))
                    && change.now.files_in(&folder).next().is_none();
                let wider = |new: &String| new == "ALL" || value.starts_with(new.trim_end_matches('*'));
                !new_set.iter().any(wider) && !deleted
            };
            return was.iter().find(gone).map(|(value, _)| format!("lost {}", quote(value)));
        }
        Loosening::Narrowed => scripts::narrows(&old_set, &new_set),
        Loosening::On => rose(&[ON]),
        Loosening::Off => lowered,
        Loosening::OffOrGone => lowered || (count(&old, &[ON]) > 0 && new.is_empty()),
        Loosening::Lower => {
            let least =
                |values: &[String]| values.iter().filter_map(|value| value.parse().ok()).reduce(f64::min);
            least(&new) < least(&old)
        }
        Loosening::Arguments(tool) => {
            let [old, new] = [&old, &new].map(|values| Invocation::from_setting(tool, values));
            !scripts::is_covered(&old, &[new])
        }
        Loosening::Commands => {
            let [old, new] = [&old, &new].map(|lines| shell::parse(&lines.join("\n"), Feed::LineByLine));
            scripts::is_weaker(&old, &new)
        }
    };
    let [old, new] = [old, new].map(|values| values.join(" "));
    is_looser.then(|| match (old.is_empty(), new.is_empty()) {
        (true, _) => format!("was set to {}", quote(&new)),
        (_, true) => format!("was {} and is gone", quote(&old)),
        _ => format!("changed from {} to {}", quote(&old), quote(&new)),
    })
}

/// Reports the switches if the changed files, taken together, gained more than `allowed` of them, or lost a safeguard.
fn switched(change: &ProjectChange, switches: &[&Switch], allowed: usize) -> Option<String> {
    let files = change.paths().filter_map(|path| {
        let switch = switches.iter().find(|switch| ends_in_any(path, switch.files))?;
        let [was, now] = [&change.before, &change.now].map(|state| {
            let text = state.read(path).filter(|text| !switch.unless.is_in(text)).unwrap_or_default();
            switch.text.groups(&text).into_iter().map(|found| found.trim().to_owned()).collect::<Vec<_>>()
        });
        Some(if switch.is_safeguard { (path, now, was) } else { (path, was, now) })
    });
    let files: Vec<_> = files.collect();
    let had: usize = files.iter().map(|(_, was, _)| was.len()).sum();
    let has: usize = files.iter().map(|(.., now)| now.len()).sum();
    let gained = has.checked_sub(had).filter(|gained| *gained > allowed)?;
    let (path, was, now) = files.iter().find(|(_, was, now)| now.len() > was.len())?;
    let was: BTreeSet<_> = was.iter().collect();
    let example = now.iter().find(|found| !was.contains(found)).or(now.first())?;
    let more = if gained > 1 { format!(" (and {} more like it)", gained - 1) } else { String::new() };
    let verb = if switches[0].is_safeguard { "lost" } else { "gained" };
    Some(format!("{path}: {verb} {}{more}", quote(example)))
}
