//! Applies the rules to every changed configuration file at once, so that a setting may move between files.

use std::collections::{BTreeMap, BTreeSet};

use super::config::{self, Setting};
use super::pattern::Pattern;
use super::rules::{CONFIG, Looser, RULES, SWITCHES, Switch, USUAL_EXCLUDE};
use super::shell::{self, Arguments};
use super::tools::Kind;
use super::{Change, Side, folder_of, quote, scripts, watches};

/// The values of one setting, each with the file that holds it.
type Values = Vec<(String, String)>;

pub fn findings(change: &Change, kinds: &BTreeSet<Kind>) -> Vec<String> {
    let applies = |to: &[Kind]| to.iter().any(|kind| kinds.contains(kind));
    let read = |side: &Side| -> Vec<(&String, Setting)> {
        let files = change
            .paths()
            .filter(|path| CONFIG.is_in(path))
            .filter_map(|path| Some((path, side.read(path)?)));
        files
            .flat_map(|(path, text)| config::settings(path, &text).into_iter().map(move |one| (path, one)))
            .collect()
    };
    let sides = [read(&change.before), read(&change.now)];
    let mut findings = Vec::new();
    for (_, pattern, looser) in RULES.iter().filter(|(to, ..)| applies(to)) {
        let mut by_name = BTreeMap::<String, [Values; 2]>::new();
        for (side, settings) in sides.iter().enumerate() {
            for (path, (key, value)) in settings {
                let key = format!("{}{key}", path.rsplit('/').next().unwrap_or(path));
                if let Some(name) = pattern.groups(&key).first() {
                    by_name.entry((*name).to_owned()).or_default()[side]
                        .push((value.clone(), (*path).clone()));
                }
            }
        }
        for (name, [was, now]) in by_name {
            let Some(what) = loosened(change, *looser, &was, &now) else { continue };
            let new = now.iter().find(|one| !was.contains(one));
            let path = new.or(was.first()).map_or("", |(_, path)| path);
            findings.push(format!("{path}: {} {what}", quote(&name)));
        }
    }
    findings.extend(
        SWITCHES.iter().filter(|switch| applies(switch.kinds)).filter_map(|switch| switched(change, switch)),
    );
    findings
}

/// How a setting was loosened, if it was.
fn loosened(change: &Change, looser: Looser, was: &Values, now: &Values) -> Option<String> {
    let list = |values: &Values| values.iter().map(|(value, _)| value.clone()).collect::<Vec<_>>();
    let (old, new) = (list(was), list(now));
    let (old_set, new_set): (BTreeSet<_>, BTreeSet<_>) =
        (old.iter().cloned().collect(), new.iter().cloned().collect());
    let at = |values: &[String], at: u8| {
        values.iter().filter(|value| level(value).is_some_and(|level| level <= at)).count()
    };
    let on = |values: &[String]| values.iter().filter(|value| level(value) == Some(2)).count();
    let lowered = at(&new, 0) > at(&old, 0) || (on(&new) < on(&old) && at(&new, 1) > at(&old, 1));
    // A package that is new has no start to be held to, and one that is gone needs no settings.
    let in_a_package_of = |side: &Side, values: &Values| {
        values.iter().map(|(_, path)| folder_of(path)).collect::<BTreeSet<_>>().into_iter().any(|folder| {
            let is_source = |file: &String| watches(file, &[]) && side.read(file).is_some();
            folder.is_empty() || folder.starts_with('.') || side.files_in(folder).any(|file| is_source(&file))
        })
    };
    if (was.is_empty() && !in_a_package_of(&change.before, now))
        || (now.is_empty() && !in_a_package_of(&change.now, was))
    {
        return None;
    }
    let is_looser = match looser {
        Looser::Added => {
            let added = new_set.difference(&old_set).find(|value| !USUAL_EXCLUDE.is_in(value))?;
            return Some(format!("gained {}", quote(added)));
        }
        Looser::Removed => {
            let gone = |(value, path): &&(String, String)| {
                let folder = format!("{}{value}/", folder_of(path));
                let deleted = change.paths().any(|path| path.starts_with(&folder))
                    && change.now.files_in(&folder).next().is_none();
                let wider = |new: &String| new == "ALL" || value.starts_with(new.trim_end_matches('*'));
                !new_set.iter().any(wider) && !deleted
            };
            return was.iter().find(gone).map(|(value, _)| format!("lost {}", quote(value)));
        }
        Looser::Narrowed => scripts::narrows(&old_set, &new_set),
        Looser::On => on(&new) > on(&old),
        Looser::Off => lowered,
        Looser::OffOrGone => lowered || (on(&old) > 0 && new.is_empty()),
        Looser::Lower => {
            let least =
                |values: &[String]| values.iter().filter_map(|value| value.parse().ok()).reduce(f64::min);
            least(&new) < least(&old)
        }
        Looser::Arguments => {
            let run = |values: &[String]| {
                // In a list, a member that is not a flag is one word already.
                let split = |value: &String| {
                    shlex::split(value).filter(|_| value.starts_with('-')).unwrap_or(vec![value.clone()])
                };
                let words: Vec<_> = values.iter().flat_map(split).collect();
                Arguments::new(words.iter().map(String::as_str))
            };
            let (_, pytest, _) = shell::commands("pytest", false).first()?.tool()?;
            !scripts::is_covered(pytest, &run(&old), &[run(&new)])
        }
        Looser::Commands => scripts::is_weaker(
            &shell::commands(&old.join("\n"), true),
            &shell::commands(&new.join("\n"), true),
        ),
    };
    let (old, new) = (old.join(" "), new.join(" "));
    is_looser.then(|| match (old.is_empty(), new.is_empty()) {
        (true, _) => format!("was set to {}", quote(&new)),
        (_, true) => format!("was {} and is gone", quote(&old)),
        _ => format!("changed from {} to {}", quote(&old), quote(&new)),
    })
}

/// 0 for off, 1 for a warning and 2 for on.
fn level(value: &str) -> Option<u8> {
    let levels = [
        r"(?i)^(?:false|off|allow|none|0)$",
        r"^(?:warn|warning|basic|1)$",
        r"(?i)^(?:true|error|deny|forbid|strict|2)$",
    ];
    (0..).zip(levels).find(|(_, words)| Pattern(words).is_in(value)).map(|(level, _)| level)
}

fn switched(change: &Change, switch: &Switch) -> Option<String> {
    let read = |side: &Side, path: &str| -> Vec<String> {
        let text = side.read(path).filter(|text| !switch.unless.is_in(text)).unwrap_or_default();
        switch.text.groups(&text).into_iter().map(|found| found.trim().to_owned()).collect()
    };
    let files = change.paths().filter(|path| switch.files.is_in(path));
    let files: Vec<_> =
        files.map(|path| (path, read(&change.before, path), read(&change.now, path))).collect();
    let (had, has) =
        files.iter().fold((0, 0), |(had, has), (_, was, now)| (had + was.len(), has + now.len()));
    let gained = has.checked_sub(had).filter(|gained| *gained > switch.allowed)?;
    let (path, was, now) = files.iter().find(|(_, was, now)| now.len() > was.len())?;
    let was: BTreeSet<_> = was.iter().collect();
    let example = now.iter().find(|found| !was.contains(found)).or(now.first())?;
    let more = if gained > 1 { format!(" (and {} more like it)", gained - 1) } else { String::new() };
    Some(format!("{path}: gained {}{more}", quote(example)))
}
