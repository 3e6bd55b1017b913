//! Scripts and tools in `package.json`.

use serde_json::Value;

use super::Kind;
use super::offers::{Offer, Place};
use super::shell::commands;
use super::table::{NODE_EXEC, NODE_LOCKS, NODE_TOOLS, task_names};
use super::tasks::gather;

pub fn offers(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    let package = manifest(place)?;
    let manager = manager(place);
    let mut offers = Vec::new();
    let scripts = task_names(kind).iter().filter(|name| package["scripts"][name].is_string());
    for &name in scripts {
        // `bun test` is Bun's own runner, not the script.
        let run = if name == "test" && manager != "bun" { "" } else { " run" };
        offers.extend(Offer::script(
            manager,
            format!("{manager}{run} {name}"),
            &body(&package["scripts"], name),
        ));
    }
    offers.sort_by_key(|offer| offer.fault.is_some());
    offers.iter_mut().skip(1).for_each(|offer| offer.usual = false);

    let exec = NODE_EXEC.iter().find(|(name, _)| *name == manager).map_or("", |(_, exec)| exec);
    for &(_, name, mut command) in NODE_TOOLS.iter().filter(|(other, ..)| *other == kind) {
        let tool = command.split(' ').next().unwrap_or(command);
        let installed =
            ["dependencies", "devDependencies"].iter().any(|list| package[list][name].is_string())
                || place.has_above(&format!("node_modules/{name}/package.json"));
        if !installed || offers.iter().any(|offer| offer.tools.iter().any(|other| other == tool)) {
            continue;
        }
        if kind == Kind::Types {
            let Ok(config) = place.read("tsconfig.json") else { continue };
            // A file that only refers to others would pass without a look at them.
            if config.contains("\"references\"") {
                command = "tsc --build";
            }
        }
        let usual = kind == Kind::Types && offers.is_empty();
        offers.push(Offer { usual, ..Offer::new(tool, format!("{exec} {command}")) });
    }
    Ok(offers)
}

fn manifest(place: &Place) -> Result<Value, String> {
    let parsed = serde_json::from_str(&place.read("package.json")?);
    parsed.map_err(|cause| format!("package.json is not valid JSON (line {})", cause.line()))
}

/// The package manager that the nearest `packageManager` field or lock file names.
fn manager(place: &Place) -> &'static str {
    let named = |dir| {
        let place = Place { dir, root: place.root };
        let package = manifest(&place).unwrap_or_default();
        let field = package["packageManager"].as_str().and_then(|field| field.split('@').next());
        let by_field = NODE_EXEC.iter().find(|(name, _)| Some(*name) == field);
        by_field.or_else(|| NODE_LOCKS.iter().find(|(_, lock)| place.has(lock))).map(|(name, _)| *name)
    };
    place.upwards().find_map(named).unwrap_or("npm")
}

/// A script with its `pre` and `post` scripts and those that it calls.
fn body(scripts: &Value, name: &str) -> String {
    gather(name, |name| {
        let text = scripts[name].as_str()?;
        let mut calls = vec![format!("pre{name}"), format!("post{name}")];
        for words in commands(text) {
            if matches!(&*words[0], "npm" | "pnpm" | "yarn" | "bun" | "run-s" | "run-p" | "npm-run-all") {
                calls.extend(words.into_iter().skip(1).take_while(|word| word != "--"));
            }
        }
        Some((text.into(), calls))
    })
}
