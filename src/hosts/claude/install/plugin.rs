//! The plugin's folder, written from files that the program carries.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::NAME;
use crate::hosts::setup::files::{copy_program, holds, replace};

macro_rules! embed {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    ".claude-plugin/marketplace.json",
    ".claude-plugin/plugin.json",
    "commands/cancel-ralph.md",
    "commands/ralph-help.md",
    "commands/ralph-loop.md",
    "hooks/hooks.json",
];

const MCP_FILE: &str = ".mcp.json";
const MCP: &str = r#"{
  "mcpServers": {
    "ralphloop": { "command": "${CLAUDE_PLUGIN_ROOT}/bin/ralphloop", "args": ["mcp"] }
  }
}
"#;

pub fn dir(config_dir: &Path) -> PathBuf {
    config_dir.join(NAME).join("plugin")
}

pub fn binary(dir: &Path) -> PathBuf {
    dir.join("bin").join(NAME).with_extension(std::env::consts::EXE_EXTENSION)
}

pub fn serves_mcp(dir: &Path) -> bool {
    dir.join(MCP_FILE).exists()
}

/// The first file that is missing or is not as this version writes it.
pub fn altered(dir: &Path) -> Option<&'static str> {
    FILES.iter().find(|(name, text)| !holds(&dir.join(name), text.as_bytes())).map(|(name, _)| *name)
}

/// The client reads this folder in place, so every file changes in one step and the program goes first.
pub fn write(dir: &Path, program: &Path, mcp: bool) -> Result<()> {
    copy_program(program, &binary(dir))?;
    let server = (mcp || serves_mcp(dir)).then_some(&(MCP_FILE, MCP));
    for (name, text) in FILES.iter().chain(server) {
        let path = dir.join(name);
        if !holds(&path, text.as_bytes()) {
            replace(&path, text.as_bytes(), None)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    // A command that only an older version had would still be offered.
    for entry in fs::read_dir(dir.join("commands"))? {
        let path = entry?.path();
        let ours = FILES.iter().any(|(name, _)| path.ends_with(name));
        if !ours && path.extension().is_some_and(|end| end == "md") {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::tests::home;
    use super::*;

    #[test]
    fn the_manifest_has_the_crates_version() {
        let (_, text) = FILES.iter().find(|(name, _)| name.ends_with("/plugin.json")).unwrap();
        let manifest: serde_json::Value = serde_json::from_str(text).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }

    #[test]
    fn every_command_is_carried_and_none_can_reach_a_shell_or_be_called_by_the_model() {
        for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/commands")).unwrap() {
            let path = entry.unwrap().path();
            let (_, text) = FILES.iter().find(|(name, _)| path.ends_with(name)).expect("not embedded");
            let name = format!("name: {}", path.file_stem().unwrap().display());
            for key in [&name, "disable-model-invocation: true"] {
                assert!(text.lines().any(|line| line == key), "{path:?} lacks {key}");
            }
            assert!(!text.contains(['$', '!']), "{path:?}");
        }
    }

    #[test]
    fn an_upgrade_replaces_all_but_the_choice_of_mcp() {
        let (home, program) = home("");
        let dir = dir(home.path());
        write(&dir, &program, false).unwrap();
        assert!(!serves_mcp(&dir));
        write(&dir, &program, true).unwrap();
        fs::write(dir.join("commands/retired.md"), "").unwrap();
        fs::write(dir.join("hooks/hooks.json"), "{}").unwrap();
        assert_eq!(altered(&dir), Some("hooks/hooks.json"));

        fs::write(&program, "two").unwrap();
        write(&dir, &program, false).unwrap();
        write(&dir, &binary(&dir), false).unwrap();
        assert_eq!(fs::read_to_string(binary(&dir)).unwrap(), "two");
        assert_eq!(altered(&dir), None);
        assert!(serves_mcp(&dir) && !dir.join("commands/retired.md").exists());
    }
}
