//! Finds what would keep the hooks from firing.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::json_file::JsonFile;
use super::{ID, MARKETPLACES, NAME, PLUGINS, plugin, source};
use crate::hosts::setup::{HealthCheck, bad, good, version};
use crate::platform;

/// The first client in which a Stop hook can hand the agent more context.
const OLDEST_CLIENT: &str = "2.1.163";
/// Plugins that use the same state file and commands.
const RIVALS: [&str; 2] = ["ralph-loop", "ralph-wiggum"];
/// Where an administrator's settings live on Linux, macOS and Windows.
const MANAGED: [&str; 3] = [
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
    r"C:\Program Files\ClaudeCode\managed-settings.json",
];
const REINSTALL: &str = "run `ralphloop install`";

/// Checks the installed plugin, the settings that apply in a project, and the client. Changes nothing.
pub fn findings(config_dir: &Path, project_root: &Path) -> Vec<HealthCheck> {
    let dir = plugin::dir(config_dir);
    let project =
        ["settings.json", "settings.local.json"].map(|name| project_root.join(".claude").join(name));
    let settings = SettingsStack::read(config_dir, &project, &managed());
    let mut findings = match settings.other_plugin(config_dir) {
        Some((id, folder)) => [vec![other_files(id, &folder, version)], settings.surroundings()].concat(),
        None => [vec![files(&dir, version)], settings.findings(&dir)].concat(),
    };
    findings.push(client(version(&platform::program("claude"))));
    findings.extend(super::pulse::pulse(config_dir));
    findings
}

/// The faults that installing cannot fix, each as a sentence with its remedy.
pub(super) fn obstacles(config_dir: &Path) -> Vec<String> {
    let mut findings = SettingsStack::read(config_dir, &[], &managed()).findings(&plugin::dir(config_dir));
    findings.push(client(version(&platform::program("claude"))));
    findings.into_iter().filter_map(HealthCheck::into_chore).collect()
}

fn managed() -> Vec<PathBuf> {
    MANAGED.iter().map(PathBuf::from).filter(|path| path.is_absolute()).collect()
}

fn files(dir: &Path, version: impl Fn(&Path) -> Result<String, String>) -> HealthCheck {
    let (ours, place) = (env!("CARGO_PKG_VERSION"), dir.display());
    if !dir.exists() {
        return bad(format!("The plugin is not installed in {place}"), REINSTALL);
    }
    match (version(&plugin::binary(dir)), plugin::altered(dir)) {
        (Err(cause), _) => bad(format!("The installed program does not run ({cause})"), REINSTALL),
        (Ok(found), _) if found != ours => {
            bad(format!("The installed program is version {found}, and this one is {ours}"), REINSTALL)
        }
        (_, Some(name)) => bad(format!("{name} in {place} is missing or changed"), REINSTALL),
        _ => good(format!("Version {ours} is installed in {place}")),
    }
}

/// The repository's plugin holds a launcher, which answers for the program that it finds.
fn other_files(id: &str, dir: &Path, version: impl Fn(&Path) -> Result<String, String>) -> HealthCheck {
    let (ours, name) = (env!("CARGO_PKG_VERSION"), format!("The plugin {id:?} in {}", dir.display()));
    match version(&plugin::binary(dir)) {
        Err(cause) => bad(format!("{name} has no program to run ({cause})"), REINSTALL),
        Ok(found) if found != ours => {
            bad(format!("{name} runs version {found}, and this one is {ours}"), REINSTALL)
        }
        Ok(_) => good(format!("{name} is enabled, and runs version {ours}")),
    }
}

fn client(version: Result<String, String>) -> HealthCheck {
    let numbers =
        |text: &str| text.split(['.', '-', '+']).map_while(|n| n.parse().ok()).collect::<Vec<u64>>();
    match version {
        Err(cause) => {
            bad(format!("Claude Code does not run ({cause})"), "install it and put `claude` on PATH")
        }
        Ok(found) if numbers(&found) < numbers(OLDEST_CLIENT) => {
            bad(format!("Claude Code {found} is older than {OLDEST_CLIENT}"), "run `claude update`")
        }
        Ok(found) => good(format!("Claude Code {found} is recent enough")),
    }
}

struct SettingsFile {
    path: PathBuf,
    values: Value,
    managed: bool,
}

/// The client's settings files. A later one overrides an earlier one.
#[derive(Default)]
struct SettingsStack {
    layers: Vec<SettingsFile>,
    broken: Vec<HealthCheck>,
}

impl SettingsStack {
    fn read(config_dir: &Path, project: &[PathBuf], managed: &[PathBuf]) -> Self {
        let mut all = Self::default();
        for path in [config_dir.join("settings.json")].iter().chain(project).chain(managed) {
            match JsonFile::open(path) {
                Ok(file) => {
                    let managed = managed.contains(path);
                    all.layers.push(SettingsFile { path: path.clone(), values: file.root.into(), managed });
                }
                Err(cause) => all.broken.push(bad(format!("{cause:#}"), "repair that file")),
            }
        }
        all
    }

    /// The value in force, and the file that sets it.
    fn get(&self, pick: impl Fn(&Value) -> &Value) -> Option<(&Value, std::path::Display<'_>)> {
        let mut values = self.layers.iter().rev().map(|layer| (pick(&layer.values), layer.path.display()));
        values.find(|(value, _)| !value.is_null())
    }

    fn plugin_ids(&self) -> impl Iterator<Item = &String> {
        self.layers
            .iter()
            .filter_map(|layer| layer.values[PLUGINS].as_object())
            .flat_map(|section| section.keys())
    }

    /// The plugin's id and folder, if `install` did not write it. Of plugins with one name, the client loads the first.
    fn other_plugin(&self, config_dir: &Path) -> Option<(&str, PathBuf)> {
        let is_on = |id: &str| self.get(|values| &values[PLUGINS][id]).is_some_and(|(on, _)| *on == true);
        let (id, market) = self
            .plugin_ids()
            .filter(|id| is_on(id))
            .find_map(|id| Some((id, id.strip_prefix(NAME)?.strip_prefix('@')?)))?;
        let declared = self.get(|values| &values[MARKETPLACES][market]["source"]).map(|(source, _)| source);
        Some((id, source::other_folder(config_dir, id, declared)?))
    }

    fn findings(&self, dir: &Path) -> Vec<HealthCheck> {
        let mut findings = self.surroundings();
        findings.insert(self.broken.len(), self.enabled(dir));
        findings
    }

    /// What matters however the plugin was installed.
    fn surroundings(&self) -> Vec<HealthCheck> {
        let mut findings = self.broken.clone();
        findings.push(self.hooks());
        let ids: std::collections::BTreeSet<_> = self.plugin_ids().collect();
        for id in
            ids.into_iter().filter(|id| id.split_once('@').is_some_and(|(name, _)| RIVALS.contains(&name)))
        {
            if let Some((Value::Bool(true), path)) = self.get(|values| &values[PLUGINS][id]) {
                let what = format!("The plugin {id:?} is enabled too, and uses the same state file");
                findings.push(bad(what, format!("set it to false under {PLUGINS:?} in {path}")));
            }
        }
        findings
    }

    fn enabled(&self, dir: &Path) -> HealthCheck {
        let source = self.get(|values| &values[MARKETPLACES][NAME]["source"]["path"]);
        let source = source.and_then(|(path, _)| path.as_str()).map(Path::new);
        let here = source.is_some_and(|path| path.canonicalize().ok() == dir.canonicalize().ok());
        match self.get(|values| &values[PLUGINS][ID]) {
            None => bad("The plugin is not enabled", REINSTALL),
            Some((Value::Bool(false), path)) => {
                bad(format!("The plugin is disabled in {path}"), format!("set {ID:?} to true there"))
            }
            Some(_) if !here => bad("The settings do not point at the installed plugin", REINSTALL),
            Some((_, path)) => good(format!("The plugin is enabled in {path}")),
        }
    }

    fn hooks(&self) -> HealthCheck {
        if let Some((Value::Bool(true), path)) = self.get(|values| &values["disableAllHooks"]) {
            return bad(format!("All hooks are turned off in {path}"), "remove \"disableAllHooks\" there");
        }
        // The client heeds this key only in an administrator's settings.
        match self.layers.iter().find(|layer| layer.managed && layer.values["allowManagedHooksOnly"] == true)
        {
            Some(layer) => bad(
                format!("Only managed hooks are allowed by {}", layer.path.display()),
                "ask your administrator about \"allowManagedHooksOnly\"",
            ),
            None => good("Hooks are allowed"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::install_from;
    use super::super::tests::home;
    use super::*;

    /// The faults of a fresh install under these project, local and managed settings.
    fn faults(texts: [&str; 3]) -> String {
        let (home, program) = home("");
        install_from(&program, home.path(), false).unwrap();
        let paths = ["project", "local", "managed"].map(|name| home.path().join(name));
        paths.iter().zip(texts).for_each(|(path, text)| fs::write(path, text).unwrap());
        let findings =
            SettingsStack::read(home.path(), &paths[..2], &paths[2..]).findings(&plugin::dir(home.path()));
        assert!(findings.iter().all(|found| found.ok == found.fix.is_none()));
        let faults: Vec<_> = findings.into_iter().filter(|found| !found.ok).map(|found| found.what).collect();
        faults.join("; ").replace(&home.path().join("").display().to_string(), "")
    }

    #[test]
    fn the_strongest_settings_file_decides() {
        let off = r#"{"disableAllHooks": true}"#;
        let only = r#"{"allowManagedHooksOnly": true}"#;
        let rival = r#"{"enabledPlugins": {"ralph-wiggum@m": true, "ralph-loopy@m": true}}"#;
        let moved = r#"{"extraKnownMarketplaces": {"ralphloop": {"source": {"path": "gone"}}}}"#;
        for (texts, expected) in [
            (["", "", ""], ""),
            ([off, "", ""], "All hooks are turned off in project"),
            ([off, r#"{"disableAllHooks": false}"#, ""], ""),
            (["", "", only], "Only managed hooks are allowed by managed"),
            ([only, "", ""], ""),
            (
                ["", r#"{"enabledPlugins": {"ralphloop@ralphloop": false}}"#, ""],
                "The plugin is disabled in local",
            ),
            (
                [rival, rival, ""],
                "The plugin \"ralph-wiggum@m\" is enabled too, and uses the same state file",
            ),
            ([rival, r#"{"enabledPlugins": {"ralph-wiggum@m": false}}"#, ""], ""),
            ([moved, "", ""], "The settings do not point at the installed plugin"),
            (
                ["{", "", ""],
                "project is not a valid JSON object: EOF while parsing an object at line 1 column 1",
            ),
        ] {
            assert_eq!(faults(texts), expected, "{texts:?}");
        }
    }

    #[test]
    fn each_fault_of_the_installed_copy_is_named() {
        let (home, program) = home("");
        let dir = plugin::dir(home.path());
        let current = |_: &Path| Ok(env!("CARGO_PKG_VERSION").to_owned());
        assert!(files(&dir, current).what.contains("not installed"));
        install_from(&program, home.path(), false).unwrap();
        assert!(files(&dir, current).ok);
        assert!(files(&dir, |_| Ok("0.0.1".into())).what.contains("is version 0.0.1"));
        assert!(files(&dir, version).what.contains("does not run"));
        fs::remove_file(dir.join("hooks/hooks.json")).unwrap();
        assert!(files(&dir, current).what.starts_with("hooks/hooks.json"));
    }

    #[test]
    fn client_versions_compare_as_numbers() {
        for (found, ok) in [("2.1.163", true), ("2.1.99", false), ("2.10.0-beta", true), ("1.9.999", false)] {
            assert_eq!(client(Ok(found.into())).ok, ok, "{found}");
        }
        assert!(client(version(Path::new("no-such-client"))).what.contains("no-such-client was not found"));
    }
}
