//! Claude Code: its events, answers, transcript and install. No other folder knows the host.

pub mod headless;
pub mod hook;
pub mod install;
pub mod status_line;
mod transcript;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::store::Place;

fn var(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn number<T: std::str::FromStr>(name: &str) -> Option<T> {
    var(name)?.to_str()?.trim().parse().ok()
}

/// The tokens in and out that count in a reply's usage. Cache reads do not.
fn tokens(usage: &Value) -> [u64; 2] {
    [sum(usage, &["input_tokens", "cache_creation_input_tokens"]), sum(usage, &["output_tokens"])]
}

fn sum(usage: &Value, keys: &[&str]) -> u64 {
    keys.iter().filter_map(|key| usage[key].as_u64()).fold(0, u64::saturating_add)
}

/// The client's folder of settings, which holds ours.
pub fn config_dir() -> Result<PathBuf> {
    let given = var("CLAUDE_CONFIG_DIR").map(PathBuf::from);
    given
        .or_else(|| Some(std::env::home_dir()?.join(".claude")))
        .context("neither CLAUDE_CONFIG_DIR nor HOME is set")
}

/// The project of the session that started this program. The agent's `cd` does not move it.
pub fn session_place(dir: &Path) -> Result<Place> {
    let config = config_dir()?;
    Ok(var("CLAUDE_PROJECT_DIR")
        .map_or_else(|| Place::around(&config, dir), |root| Place::new(&config, root.as_ref())))
}

/// Set for the outer loop's agent and for checks, which must not start loops of their own.
pub fn is_switched_off() -> bool {
    var("RALPHLOOP_OFF").is_some()
}

/// The client's process, when it started this program.
pub fn client_id() -> Option<u32> {
    number("CLAUDE_PID").or_else(crate::platform::parent_id)
}

/// Whether [`client_id`] is only this program's parent.
pub fn client_is_guessed() -> bool {
    number::<u32>("CLAUDE_PID").is_none()
}

/// [`client_id`] for the MCP server. The client sets no `CLAUDE_PID` for it, so one that it sees is an outer client's.
pub fn server_client_id() -> Option<u32> {
    if var("CLAUDE_PLUGIN_ROOT").is_some() { crate::platform::parent_id() } else { client_id() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_variable_that_is_no_number_counts_as_unset() {
        assert_eq!(
            ["CARGO_PKG_VERSION_MAJOR", "CARGO_PKG_NAME"].map(|name| super::number::<u32>(name).is_some()),
            [true, false]
        );
    }
}
