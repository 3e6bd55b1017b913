//! Our hooks in Gemini's `settings.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use crate::hosts::json::items;
use crate::hosts::setup::{HealthCheck, Hook, Installed, Wiring, bad, good};
use crate::hosts::var;

const HOOKS: [Hook; 6] = [
    ("BeforeAgent", 300),
    ("BeforeTool", 86_400),
    ("AfterTool", 600),
    ("AfterAgent", 86_400),
    ("SessionStart", 600),
    ("SessionEnd", 60),
];
/// What `/hooks` calls them.
const NAME: &str = "ralphloop";
const SETTINGS: &str = "settings.json";

pub fn wiring() -> Result<Wiring> {
    let home = var("GEMINI_CLI_HOME").map(Into::into).or_else(std::env::home_dir);
    Ok(wiring_in(
        std::path::absolute(home.context("neither GEMINI_CLI_HOME nor HOME is set")?)?.join(".gemini"),
    ))
}

fn wiring_in(dir: PathBuf) -> Wiring {
    Wiring {
        host: &super::Gemini,
        dir,
        file: SETTINGS,
        allow_comments: true,
        hooks: &HOOKS,
        handler: |command, seconds| json!({ "name": NAME, "type": "command", "command": command, "timeout": seconds * 1000 }),
    }
}

pub fn install(mcp: bool) -> Result<Installed> {
    let wiring = wiring()?;
    let mut installed = wiring.install(mcp)?;
    installed
        .notes
        .push("Gemini CLI asks you to trust each project's folder; the hooks need no other approval.".into());
    Ok(Installed { to_do: allowed(&wiring, &[]).into_chore().into_iter().collect(), ..installed })
}

pub fn inspect(project: &Path) -> Result<Vec<HealthCheck>> {
    let wiring = wiring()?;
    Ok([wiring.inspect(), vec![allowed(&wiring, &[project.join(".gemini")])]].concat())
}

/// The settings in `others` outrank the user's.
fn allowed(wiring: &Wiring, others: &[PathBuf]) -> HealthCheck {
    let paths = others.iter().chain([&wiring.dir]).map(|dir| dir.join(SETTINGS));
    let layers = Vec::from_iter(paths.map(|path| (wiring.read(&path)["hooksConfig"].clone(), path)));
    let switch = layers.iter().find(|(config, _)| config["enabled"].is_boolean());
    if let Some((_, path)) = switch.filter(|(config, _)| config["enabled"] == false) {
        return bad(
            format!("All hooks are turned off in {}", path.display()),
            "remove hooksConfig.enabled there",
        );
    }
    match layers.iter().find(|(config, _)| items(&config["disabled"]).any(|name| name == NAME)) {
        Some((_, path)) => bad(
            format!("The hooks are disabled in {}", path.display()),
            "type `/hooks enable ralphloop` in Gemini CLI",
        ),
        None => good("Gemini CLI's settings allow the hooks"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_projects_switch_outranks_the_users_and_a_disabled_name_holds_anywhere() {
        let [user, project] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (configs, ok) in [
            (["{}", "{}"], true),
            ([r#"{"enabled": false}"#, "{}"], false),
            ([r#"{"enabled": false}"#, r#"{"enabled": true}"#], true),
            ([r#"{"disabled": ["ralphloop"]}"#, r#"{"enabled": true}"#], false),
        ] {
            for (dir, config) in [&user, &project].into_iter().zip(configs) {
                std::fs::write(dir.path().join(SETTINGS), format!("// mine\n{{\"hooksConfig\": {config}}}"))
                    .unwrap();
            }
            assert_eq!(
                allowed(&wiring_in(user.path().into()), &[project.path().into()]).ok,
                ok,
                "{configs:?}"
            );
        }
    }
}
