//! Finds the commands of a `package.json`.

use serde_json::Value;

use super::*;
use crate::toolchains::recipes::Recipe;

/// Each package manager, how it starts an installed tool without fetching one, and its lock files.
const MANAGERS: &[(&str, &str, Words)] = &[
    ("pnpm", "pnpm exec", &["pnpm-lock.yaml", "pnpm-workspace.yaml"]),
    ("yarn", "yarn run", &["yarn.lock"]),
    ("bun", "bun run", &["bun.lock", "bun.lockb", "bunfig.toml"]),
    ("npm", "npx --no-install", &["package-lock.json"]),
];
/// Tools that can run without a script: the kind, the package and the command.
const TOOLS: &[(Kind, &str, &str)] = &[
    (Tests, "vitest", "vitest run"),
    (Tests, "jest", "jest"),
    (Tests, "mocha", "mocha"),
    (Tests, "ava", "ava"),
    (Tests, "@playwright/test", "playwright test"),
    (Lint, "xo", "xo"),
    (Lint, "eslint", "eslint ."),
    (Lint, "@biomejs/biome", "biome lint"),
    (Types, "typescript", "tsc --noEmit"),
];
/// Each runner, its command, the flag before whole files, and the flag before a pattern for names.
const FILTERS: &[(&str, &str, Option<&str>, Option<&str>)] = &[
    ("vitest", "vitest run", None, Some("-t")),
    ("jest", "jest", Some("--runTestsByPath"), Some("-t")),
    ("react-scripts test", "react-scripts test", Some("--runTestsByPath"), Some("-t")),
    ("mocha", "mocha", None, Some("--grep")),
    ("bun test", "bun test", None, Some("-t")),
    ("tsx --test", "tsx --test", None, Some("--test-name-pattern")),
    ("node --test", "node --test", None, Some("--test-name-pattern")),
    ("playwright test", "playwright test", None, Some("--grep")),
    ("ava", "ava", None, Some("--match")),
];

pub fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let package = if folder.has("package.json") { manifest(folder)? } else { Value::Null };
    let (manager, exec, _) = manager(folder);
    let mut found = candidates::usual_recipes(system, folder, kind)?;
    found.iter_mut().filter(|_| kind == Tests).for_each(|candidate| stop_watching(candidate, manager, exec));

    for &(_, name, mut command) in TOOLS.iter().filter(|(other, ..)| *other == kind) {
        let tool = program_of(command);
        let listed = is_listed(&package, name);
        let installed = listed || folder.has_above(&format!("node_modules/{name}/package.json"));
        if !installed || found.iter().any(|candidate| candidate.runs(tool)) {
            continue;
        }
        if kind == Types {
            let Ok(config) = folder.read("tsconfig.json") else { continue };
            // A file that only refers to others would pass without a look at them.
            if config.contains("\"references\"") {
                command = "tsc --build";
            }
        }
        let is_due = kind == Types || listed && (kind == Lint || folder.suite(system).is_some());
        let usual = is_due && !found.iter().any(|candidate| candidate.usual);
        found.push(CheckCandidate { usual, ..CheckCandidate::new(tool, format!("{exec} {command}")) });
    }
    if kind == Tests && !found.iter().any(|candidate| candidate.usual) {
        let tests = folder.sample_of_tests(system);
        if tests.contains("bun:test") || manager == "bun" && !tests.is_empty() {
            found.push(CheckCandidate::new("bun", "bun test"));
        } else if tests.contains("node:test") {
            found.push(CheckCandidate::new("node", "node --test"));
        } else if tests.contains("Deno.test") {
            found.push(CheckCandidate::new("deno", "deno test -A"));
        }
    }
    Ok(found)
}

fn is_listed(package: &Value, name: &str) -> bool {
    ["dependencies", "devDependencies"].iter().any(|list| package[list][name].is_string())
}

/// Makes a script that is only a watching runner run once.
fn stop_watching(candidate: &mut CheckCandidate, manager: &str, exec: &str) {
    let script = candidate.recipe.trim();
    let mut words: Vec<_> = script.split(' ').collect();
    if script.contains(['&', '|', ';', '\n']) {
        return;
    }
    if script.starts_with("ng test") && !contains_any(script, &["--watch", "--no-watch"]) {
        candidate.line += if manager == "npm" { " -- --watch=false" } else { " --watch=false" };
    } else if candidate.fault.is_some() && ["vitest", "jest", "mocha"].contains(&words[0]) {
        words.retain(|word| !["watch", "dev", "run", "--ui"].contains(word) && !word.starts_with("--watch"));
        words.retain(|word| *word != "-w" || script.starts_with("jest"));
        if words[0] == "vitest" {
            words.insert(1, "run");
        }
        let once = CheckCandidate::new(words[0], format!("{exec} {}", words.join(" ")));
        *candidate = CheckCandidate { usual: candidate.usual, ..once };
    }
}

fn manifest(folder: &ProjectFolder) -> Result<Value, DetectError> {
    serde_json::from_str(&folder.read("package.json")?)
        .map_err(|cause| DetectError::InvalidJson("package.json", cause))
}

/// The package manager that the nearest `packageManager` field or lock file names, or else npm.
fn manager(folder: &ProjectFolder) -> (&'static str, &'static str, Words) {
    let named = folder.upwards().find_map(|folder| {
        let package = manifest(&folder).unwrap_or_default();
        let field = package["packageManager"].as_str().and_then(|field| field.split('@').next());
        let by_field = MANAGERS.iter().find(|(name, ..)| Some(*name) == field);
        by_field.or_else(|| MANAGERS.iter().find(|(.., locks)| folder.has_any(locks)))
    });
    *named.unwrap_or(&MANAGERS[MANAGERS.len() - 1])
}

pub fn script_line(folder: &ProjectFolder, name: &str) -> String {
    let (manager, ..) = manager(folder);
    // `bun test` is Bun's own runner, not the script.
    format!("{manager}{} {name}", if name == "test" && manager != "bun" { "" } else { " run" })
}

pub fn scripts(text: &str) -> Recipes {
    let package: Value = serde_json::from_str(text).unwrap_or_default();
    let scripts = package["scripts"].as_object().into_iter().flatten().filter_map(|(name, text)| {
        Some((name.clone(), Recipe { name: name.clone(), body: text.as_str()?.into(), ..Recipe::default() }))
    });
    scripts.collect()
}

/// A package manager runs one script, and `run-s` and its kin run many. Each has its `pre` and `post` scripts.
pub fn recipes_for(program: &str, operands: &[&str]) -> Vec<String> {
    if program == "bun" && operands.first() == Some(&"test") {
        return Vec::new();
    }
    let count = if MANAGERS.iter().any(|(name, ..)| *name == program) { 1 } else { operands.len() };
    let names = operands.iter().filter(|word| !["run", "run-script"].contains(word)).take(count);
    let names = names.map(|&name| if name == "t" { "test" } else { name });
    names.flat_map(|name| ["pre", "", "post"].map(|hook| format!("{hook}{name}"))).collect()
}

pub fn launch(folder: &ProjectFolder, program: &str) -> Option<String> {
    let is_tool = program == "cypress" || TOOLS.iter().any(|(.., command)| program_of(command) == program);
    let is_local = || {
        folder.has_above(&format!("node_modules/.bin/{program}"))
            || folder.has_above("package.json") && crate::platform::find_program(program).is_none()
    };
    (is_tool && is_local()).then(|| format!("{} {program}", manager(folder).1))
}

pub fn includes(offer: &Offer, inner: &ProjectFolder) -> bool {
    let Some(name) =
        offer.path_to(inner).trim_end_matches('/').rsplit('/').next().filter(|name| !name.is_empty())
    else {
        return true;
    };
    // Another task runner's `npm test` does what the script does.
    let script = detect(&NODE, &offer.folder, Tests).ok().and_then(|found| found.into_iter().next());
    let calls_script = offer.system.name != NODE.name && offer.candidate.runs_any(&["npm", "pnpm", "yarn"]);
    let outer = script.as_ref().filter(|_| calls_script).unwrap_or(&offer.candidate);
    let own = scripts(&inner.text("package.json"));
    let filters = Pattern(r#"(?:--filter|--workspace|-[Fw]|--scope|workspace)[ =]["']?([^\s"']+)"#)
        .groups(&outer.recipe);
    let is_recursive = outer.has_word(&["-r", "--recursive", "--workspaces", "-ws", "workspaces"])
        || outer.runs_any(&["turbo", "nx", "lerna"]);
    if !filters.is_empty() || is_recursive {
        let picks = |filter: &&str| match filter.strip_prefix("./").and_then(|path| path.split_once('*')) {
            Some((folder, _)) => offer.path_to(inner).starts_with(folder),
            None => filter.contains(['*', '!']) || filter.rsplit('/').next() == Some(name),
        };
        let has_target = own.keys().any(|script| script.starts_with("test")) || outer.runs_any(&["nx"]);
        if has_target && (filters.is_empty() || filters.iter().any(picks)) {
            return true;
        }
    }
    // These search the whole tree, but know a package's own settings only in a workspace.
    let is_workspace = offer.folder.has("pnpm-workspace.yaml")
        || offer.folder.text("package.json").contains("\"workspaces\"");
    let mut searching =
        ["vitest", "jest", "bun test", "node --test"].into_iter().filter(|tool| outer.runs_any(&[tool]));
    match own.get("test").filter(|script| !script.body.contains("no test specified")) {
        Some(script) => is_workspace && searching.any(|tool| script.body.contains(tool)),
        None => searching.next().is_some(),
    }
}

pub fn filter(Offer { candidate, folder, .. }: &Offer, pick: &TestPick) -> Option<Vec<String>> {
    let package = manifest(folder).unwrap_or_default();
    let is_for_browser = pick.files.iter().all(|path| folder.text(path).contains("@playwright/test"));
    let fitting = || FILTERS.iter().filter(|(runner, ..)| is_for_browser == runner.starts_with("playwright"));
    let run = fitting().find(|(runner, ..)| candidate.runs_any(&[runner]) || candidate.runs(runner));
    let &(runner, command, files_flag, name_flag) =
        run.or_else(|| fitting().find(|(runner, ..)| is_for_browser || is_listed(&package, runner)))?;
    let mut arguments = Vec::new();
    let glob = pick.name.as_ref().filter(|_| runner == "ava").map(|name| pick.glob_for(name));
    if let Some(pattern) = glob.or_else(|| pick.name_pattern()) {
        arguments.extend([name_flag?.into(), pattern]);
    }
    // Node's runner and Mocha do not search a folder as the others do.
    match pick.folder.as_ref().filter(|_| !runner.ends_with("--test") && runner != "mocha") {
        Some(folder) => arguments.push(format!("{folder}/")),
        None => arguments.extend(files_flag.map(String::from).into_iter().chain(pick.files.clone())),
    }
    // The script has the project's settings. It will do unless it names tests of its own or does more.
    let names_paths = |pair: &[String]| {
        pair[1].contains(['/', '*']) && !pair[0].starts_with("--") && !pair[1].starts_with('-')
    };
    let is_plain = matches!(&candidate.commands[..], [words] if run.is_some() && !runner.ends_with("--test") && !words.windows(2).any(names_paths));
    let line = match runner {
        // This is a script that was kept from watching, or the runner itself.
        _ if is_plain && candidate.recipe.is_empty() => candidate.line.clone(),
        _ if is_plain && candidate.fault.is_none() && candidate.recipe.trim().lines().count() == 1 => {
            candidate.line.clone() + if candidate.line.starts_with("npm ") { " --" } else { "" }
        }
        "bun test" | "node --test" => command.into(),
        _ => format!("{} {command}", manager(folder).1),
    };
    Some(vec![shell::with_arguments(&line, &arguments)?])
}
