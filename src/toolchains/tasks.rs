//! Targets of `make` and recipes of `just`, read without running either.

use std::collections::HashMap;

use super::Kind;
use super::offers::{Offer, Place};
use super::table::{JUSTFILES, MAKEFILES, task_names};

/// How many tasks are followed from the first.
const FOLLOWED: usize = 200;

/// A task's commands, and the tasks that it calls.
type Task = (String, Vec<String>);

/// The commands of a task and of all that it calls, one after another.
pub fn gather(first: &str, find: impl Fn(&str) -> Option<Task>) -> String {
    let (mut body, mut seen, mut waiting) = (String::new(), Vec::new(), vec![first.to_owned()]);
    while let Some(name) = waiting.pop().filter(|_| seen.len() < FOLLOWED) {
        if !seen.contains(&name)
            && let Some((text, calls)) = find(&name)
        {
            body.extend([&text, "\n"]);
            waiting.extend(calls);
            seen.push(name);
        }
    }
    body
}

pub fn make(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    // The GNU names for the two.
    let more: &[&str] = match kind {
        Kind::Tests => &["check"],
        Kind::Build => &["all"],
        _ => &[],
    };
    let mut offers = offers(place, "make", MAKEFILES, &[task_names(kind), more].concat())?;
    // Beside a language's manifest, `check` and `all` often do much else.
    let languages = super::ECOSYSTEMS.iter().filter(|system| system.is_language);
    if languages.flat_map(|system| system.manifests).any(|name| place.has(name)) {
        offers.iter_mut().for_each(|offer| offer.usual &= !more.iter().any(|name| offer.line[5..] == **name));
    }
    Ok(offers)
}

pub fn just(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    offers(place, "just", JUSTFILES, task_names(kind))
}

fn offers(place: &Place, tool: &str, files: &[&str], names: &[&str]) -> Result<Vec<Offer>, String> {
    let Some(file) = files.iter().find(|name| place.has(name)) else { return Ok(Vec::new()) };
    let tasks = parse(&place.read(file)?, tool == "just");
    let offer = |&name: &&str| {
        let (_, calls) = tasks.get(name)?;
        let mut body = gather(name, |name| tasks.get(name).cloned());
        // A prerequisite that we cannot find has its rule elsewhere, so the target is no placeholder.
        if calls.iter().any(|call| !tasks.contains_key(call)) {
            body.push_str(tool);
        }
        Offer::script(tool, format!("{tool} {name}"), &body)
    };
    Ok(names.iter().find_map(offer).into_iter().collect())
}

fn parse(text: &str, is_just: bool) -> HashMap<String, Task> {
    let mut tasks: HashMap<String, Task> = HashMap::new();
    let mut current: Vec<&str> = Vec::new();
    let text = text.replace("\\\n", " ");
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
        let (mut recipe, mut calls) = (line, "");
        let is_recipe = line.starts_with('\t') || is_just && line.starts_with(' ');
        if !is_recipe {
            let Some((head, rest)) = line.split('#').next().and_then(|line| line.split_once(':')) else {
                continue;
            };
            (calls, recipe) = rest.trim_start_matches(':').split_once(';').unwrap_or((rest, ""));
            current = targets(head, calls, is_just);
        }
        let recipe = plain_variables(recipe.trim().trim_start_matches(['@', '-', '+']));
        let again = recipe.strip_prefix("make ").or(recipe.strip_prefix("just ")).unwrap_or("");
        for name in &current {
            let (body, called) = tasks.entry((*name).into()).or_default();
            body.extend([&recipe, "\n"]);
            called.extend(calls.split_whitespace().chain(again.split_whitespace()).map(String::from));
        }
    }
    tasks
}

/// The names that a line with a colon defines: none for an assignment or a recipe that needs arguments.
fn targets<'a>(head: &'a str, rest: &str, is_just: bool) -> Vec<&'a str> {
    let mut words = head.trim_start_matches('@').split_whitespace();
    if !is_just {
        return if head.contains('=') || rest.contains('=') { Vec::new() } else { words.take(8).collect() };
    }
    let name = words.next().filter(|_| !rest.starts_with('='));
    let optional = words.next().is_none_or(|first| first.contains('=') || first.starts_with('*'));
    name.filter(|_| optional).into_iter().collect()
}

/// Reads `$(CARGO)` as `cargo`, which is what such a variable nearly always holds.
fn plain_variables(recipe: &str) -> String {
    let mut parts = recipe.split("$(");
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let (name, rest) = part.split_once(')').unwrap_or(("", part));
        plain.extend([&name.to_lowercase(), rest]);
    }
    plain
}
