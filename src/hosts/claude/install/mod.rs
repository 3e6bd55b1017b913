//! Installs the plugin for one user, removes it, and finds what keeps it from working.

mod health;
mod json_file;
mod plugin;
mod pulse;
mod records;
mod source;
mod trial;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

pub use health::findings;
use json_file::JsonFile;
pub use pulse::note_pulse;
pub use trial::{SENTENCE, trial};

use crate::hosts::setup::Installed;
use crate::hosts::setup::files::remove_folder;

/// The name of the plugin, and of the marketplace that holds only it.
const NAME: &str = "ralphloop";
/// How settings refer to the plugin.
const ID: &str = "ralphloop@ralphloop";
const MARKETPLACES: &str = "extraKnownMarketplaces";
const PLUGINS: &str = "enabledPlugins";

/// Writes the plugin and a copy of the running program under `config_dir`, and enables it.
///
/// `mcp` turns the MCP server on; without it an earlier choice stands.
pub fn install(config_dir: &Path, mcp: bool) -> Result<Installed> {
    let program = std::env::current_exe().context("cannot find the running program")?;
    let installed = install_from(&program, config_dir, mcp)?;
    Ok(Installed { to_do: health::obstacles(config_dir), ..installed })
}

fn install_from(program: &Path, config_dir: &Path, mcp: bool) -> Result<Installed> {
    let config_dir = &std::path::absolute(config_dir).context("cannot use the configuration folder")?;
    let dir = plugin::dir(config_dir);
    let path = dir.to_str().with_context(|| format!("{} is not valid Unicode", dir.display()))?;
    let source = json!({ "source": "directory", "path": path });

    // Settings are checked first and saved last, so they never name a plugin that is not there.
    let mut settings = JsonFile::open(&config_dir.join("settings.json"))?;
    settings.section(MARKETPLACES)?.insert(NAME.into(), json!({ "source": source }));
    settings.section(PLUGINS)?.insert(ID.into(), true.into());
    plugin::write(&dir, program, mcp)?;
    settings.save()?;

    let mut notes =
        vec!["Claude Code sessions that are open now need a restart to load the plugin.".to_owned()];
    if plugin::serves_mcp(&dir) {
        notes.push("The MCP server is on. To turn it off, uninstall and install again without --mcp.".into());
    }
    if let Err(cause) = records::add(config_dir, source) {
        notes.push(format!("Claude Code may load the plugin only at its second start: {cause:#}"));
    }
    Ok(Installed { binary: plugin::binary(&dir), notes, to_do: Vec::new() })
}

/// Undoes [`install`], and says what was removed and what was kept.
pub fn uninstall(config_dir: &Path) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let path = config_dir.join("settings.json");
    let mut settings = JsonFile::open(&path)?;
    settings.remove(MARKETPLACES, NAME);
    settings.remove(PLUGINS, ID);
    if settings.save()? {
        notes.push(format!("Removed the plugin from {}.", path.display()));
    }
    let dir = plugin::dir(config_dir);
    if remove_folder(&dir)? {
        notes.push(format!("Removed {}.", dir.display()));
    }
    notes.push(if notes.is_empty() {
        "ralphloop was not installed.".into()
    } else {
        "Claude Code sessions that are open now need a restart.".into()
    });
    if settings.root.get("statusLine").is_some_and(|line| line.to_string().contains(NAME)) {
        notes.push(format!("\"statusLine\" in {} still calls ralphloop; remove it there.", path.display()));
    }
    if let Err(cause) = records::remove(config_dir) {
        notes.push(format!("Claude Code may still list the plugin: {cause:#}"));
    }
    let home = config_dir.join(NAME);
    pulse::forget_pulse(&home);
    crate::store::Grammars::remove_cache(&home);
    // This removes the folder only if it is empty, so the user's own files are kept.
    if fs::remove_dir(&home).is_err() && home.exists() {
        notes.push(format!("Kept any journals, config.yaml and grammar.yaml in {}.", home.display()));
    }
    Ok(notes)
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    /// A configuration folder with these settings, and a stand-in for the program.
    pub(super) fn home(settings: &str) -> (tempfile::TempDir, PathBuf) {
        let dir = tempfile::Builder::new().prefix("a home ").tempdir().unwrap();
        fs::write(dir.path().join("settings.json"), settings).unwrap();
        let program = dir.path().join("program");
        fs::write(&program, "one").unwrap();
        (dir, program)
    }

    fn settings(dir: &Path) -> String {
        fs::read_to_string(dir.join("settings.json")).unwrap()
    }

    #[test]
    fn installing_twice_is_installing_once_and_uninstalling_restores_the_settings() {
        let before = "{\n  \"z\": 1,\n  \"enabledPlugins\": {\n    \"b@m\": false\n  },\n  \"a\": \"é\"\n}\n";
        let (dir, program) = home(before);
        let installed = install_from(&program, dir.path(), false).unwrap();
        assert_eq!(fs::read_to_string(&installed.binary).unwrap(), "one");
        let once = settings(dir.path());
        assert!(once.contains("\"b@m\": false,\n    \"ralphloop@ralphloop\": true"), "{once}");
        install_from(&program, dir.path(), false).unwrap();
        assert_eq!(settings(dir.path()), once);

        uninstall(dir.path()).unwrap();
        assert_eq!(settings(dir.path()), before);
        assert!(!dir.path().join("ralphloop").exists());
        assert_eq!(uninstall(dir.path()).unwrap(), ["ralphloop was not installed."]);
    }

    #[test]
    fn a_status_line_that_calls_us_is_named_and_left_to_the_user() {
        for (command, named) in [("ralphloop status --line", true), ("date", false)] {
            let (dir, program) = home(&json!({ "statusLine": { "command": command } }).to_string());
            install_from(&program, dir.path(), false).unwrap();
            assert_eq!(uninstall(dir.path()).unwrap().concat().contains("statusLine"), named);
            assert!(settings(dir.path()).contains(command));
        }
    }

    #[test]
    fn broken_settings_stop_everything() {
        for (text, cause) in [
            ("{\"a\": 1,}", "trailing comma at line 1"),
            ("[]", "expected a map"),
            ("{\"enabledPlugins\": []}", "\"enabledPlugins\" is not an object"),
        ] {
            let (dir, program) = home(text);
            let error = format!("{:#}", install_from(&program, dir.path(), false).unwrap_err());
            assert!(error.contains("settings.json") && error.contains(cause), "{error}");
            assert_eq!(settings(dir.path()), text);
            assert!(!dir.path().join("ralphloop").exists());
        }
    }

    #[test]
    fn a_missing_folder_is_made_and_the_users_files_outlive_the_plugin() {
        let (dir, program) = home("");
        let config_dir = dir.path().join("new/.claude");
        install_from(&program, &config_dir, false).unwrap();
        let own = config_dir.join("ralphloop/config.yaml");
        fs::write(&own, "kept").unwrap();
        let notes = uninstall(&config_dir).unwrap();
        assert!(notes.last().unwrap().starts_with("Kept any journals"), "{notes:?}");
        assert!(own.exists() && !plugin::dir(&config_dir).exists());
    }
}
