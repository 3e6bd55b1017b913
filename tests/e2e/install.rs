//! The installer and the plugin's files, as the real client sees them.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use ralphloop::internal::install::{inspect, install, uninstall};
use serde_json::{Value, json};

use crate::rig::{Reply, World, bash, eventually, inside, text, tool};

const ID: &str = "ralphloop@ralphloop";

/// Installing runs `claude --version`, so the test itself runs in a world too.
fn sealed(body: impl FnOnce()) {
    inside(|| ((), World::new(|_, _| text("unused"))), body);
}

/// Installs, then swaps the program for a script that records each call under `mark`.
fn install_recorder(world: &World, mcp: bool, mark: &str) {
    let binary = install(&world.config, mcp).unwrap().binary;
    let log = "\"$CLAUDE_PROJECT_DIR/../calls\"";
    let record = format!(r#"printf '["{mark} %s", %s]\n' "$1" "$input" >> {log}"#);
    world.write(binary, &format!("#!/bin/sh\ninput=null\n[ \"$1\" = hook ] && input=$(cat)\n{record}\n"));
}

/// Each call as its mark and argument, and its input.
fn calls(world: &World) -> Vec<(String, Value)> {
    let log = fs::read_to_string(world.root.join("calls")).unwrap_or_default();
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events(world: &World) -> Vec<String> {
    calls(world).iter().filter_map(|(_, input)| Some(input["hook_event_name"].as_str()?.to_owned())).collect()
}

fn listed(world: &World) -> Option<Value> {
    let plugins: Vec<Value> =
        serde_json::from_str(&world.ok("claude", &["plugin", "list", "--json"])).unwrap();
    plugins.into_iter().find(|plugin| plugin["id"] == ID)
}

#[test]
fn the_client_accepts_lists_runs_and_forgets_the_plugin() {
    sealed(|| {
        let world = World::new(|number, _| if number == 1 { bash("true") } else { text("done") });
        install_recorder(&world, true, "ours");
        let plugin = world.config.join("ralphloop/plugin");
        for path in [plugin.join(".claude-plugin/plugin.json"), plugin] {
            let report = world.ok("claude", &["plugin", "validate", path.to_str().unwrap()]);
            assert!(report.ends_with("Validation passed"), "{report}");
        }
        assert_eq!(listed(&world).unwrap()["enabled"], true);

        world.say("hello");
        assert_eq!(
            events(&world),
            ["SessionStart", "UserPromptSubmit", "PostToolBatch", "Stop", "SessionEnd"]
        );
        assert!(calls(&world).iter().any(|(call, _)| call == "ours mcp"));
        let request = world.requests()[0].to_string();
        assert!(!request.contains("cancel-ralph") && !request.contains("ralph-help"), "offered to the model");

        uninstall(&world.config).unwrap();
        assert_eq!(listed(&world), None);
        assert!(!world.ok("claude", &["plugin", "marketplace", "list"]).contains("ralphloop"));
    });
}

#[test]
fn an_upgrade_wins_over_the_clients_cache() {
    sealed(|| {
        let world = World::new(|_, _| text("done"));
        install_recorder(&world, false, "old");
        world.ok("claude", &["plugin", "uninstall", ID]);
        world.ok("claude", &["plugin", "install", ID]);
        let cache = world.config.join("plugins/cache/ralphloop");
        assert!(cache.is_dir());

        install_recorder(&world, false, "new");
        world.say("hello");
        let calls = calls(&world);
        assert!(!calls.is_empty() && calls.iter().all(|(call, _)| call == "new hook"), "{calls:?}");
        uninstall(&world.config).unwrap();
        assert!(!cache.exists());
    });
}

#[test]
fn bare_commands_reach_the_hook_raw_and_nothing_in_them_runs() {
    sealed(|| {
        let options = ["a", "b"].map(|label| json!({ "label": label, "description": label }));
        let question =
            json!({ "question": "Which?", "header": "Pick", "multiSelect": false, "options": options });
        let world = World::new(move |number, _| match number {
            ..=3 => text(format!("answer {number}")),
            4 => Reply::Error(429),
            _ => tool("AskUserQuestion", json!({ "questions": [question] })),
        });
        install_recorder(&world, false, "ours");
        let terminal = world.terminal(100, &[]);
        let lines =
            ["/ralph-loop it's !`touch one` $(touch two) $ARGUMENTS \"x\"", "/cancel-ralph", "/ralph-help"];
        for (index, line) in lines.into_iter().enumerate() {
            terminal.say(line);
            terminal.wait_for(&format!("answer {}", index + 1));
        }
        let prompts: Vec<_> = calls(&world).into_iter().map(|(_, input)| input["prompt"].clone()).collect();
        let prompts = prompts.iter().filter_map(Value::as_str).map(|line| line.replace("/ralphloop:", "/"));
        assert_eq!(prompts.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>(), lines);
        assert!(world.requests()[0].to_string().contains("Follow the brief"));
        assert_eq!(world.ok("git", &["status", "--porcelain"]), "");

        for event in ["StopFailure", "PreToolUse"] {
            terminal.say("go on");
            assert!(eventually(|| events(&world).iter().any(|seen| seen == event)), "{}", terminal.screen());
        }
    });
}

#[test]
fn linked_settings_stay_linked_and_keep_their_permissions() {
    sealed(|| {
        let world = World::new(|_, _| text("unused"));
        let (link, target) = (world.config.join("settings.json"), world.config.join("../dotfiles.json"));
        fs::write(&target, "{\n  \"model\": \"x\"\n}\n").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("../dotfiles.json", &link).unwrap();
        install(&world.config, false).unwrap();
        assert!(fs::read_to_string(&target).unwrap().contains(ID));
        uninstall(&world.config).unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), "{\n  \"model\": \"x\"\n}\n");
        assert!(link.is_symlink());
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    });
}

#[test]
fn a_program_that_is_running_can_be_replaced() {
    sealed(|| {
        let world = World::new(|_, _| text("unused"));
        let binary = install(&world.config, false).unwrap().binary;
        fs::copy("/bin/sleep", &binary).unwrap();
        let mut running = world.command(&binary).arg("600").spawn().unwrap();
        let again = install(&world.config, false);
        running.kill().unwrap();
        running.wait().unwrap();
        assert!(
            fs::read(again.unwrap().binary).unwrap() == fs::read(std::env::current_exe().unwrap()).unwrap()
        );
    });
}

#[test]
fn inspection_reads_the_real_client_and_the_projects_settings() {
    sealed(|| {
        let world = World::new(|_, _| text("unused"));
        let faults = || {
            let findings = inspect(&world.config, &world.project).into_iter();
            findings.filter(|found| !found.ok).map(|found| found.what).collect::<Vec<_>>().join("\n")
        };
        assert!(faults().contains("not installed"));
        let binary = install(&world.config, false).unwrap().binary;
        world.write(binary, concat!("#!/bin/sh\necho ralphloop ", env!("CARGO_PKG_VERSION")));
        assert_eq!(faults(), "");
        world.write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
        assert!(
            faults().starts_with("All hooks are turned off in") && faults().ends_with("settings.local.json")
        );

        // This process finds its client in the outer world.
        let client = std::path::absolute("../bin/claude").unwrap();
        world.write(client, "#!/bin/sh\necho '2.0.14 (Claude Code)'");
        let notes = install(&world.config, false).unwrap().notes;
        assert!(
            notes.contains(&"Claude Code 2.0.14 is older than 2.1.163: run `claude update`.".into()),
            "{notes:?}"
        );
    });
}
