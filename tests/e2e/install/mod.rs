//! `install`, `uninstall` and the plugin's files, as a user and the real client meet them.

mod action;
mod doctor;
mod marketplace;
mod release;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use ralphloop::internal::process::Exit;
use serde_json::{Value, json};

use crate::rig::{Answer, Reply, World, bash, eventually, flat, text, tool};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const ID: &str = "ralphloop@ralphloop";

/// Copies these files and folders of the checkout into the folder `to`.
fn copy_checkout(world: &World, parts: &[&str], to: &Path) {
    fs::create_dir_all(to).unwrap();
    for part in parts {
        world.ok("cp", &["-R", &format!("{CHECKOUT}/{part}"), to.to_str().unwrap()]);
    }
}

fn installed_program(world: &World) -> PathBuf {
    world.config.join("ralphloop/plugin/bin/ralphloop")
}

/// Installs, then swaps the program for a script that records each call under `mark`.
fn install_recorder(world: &World, flags: &[&str], mark: &str) {
    world.ok("ralphloop", &[&["install"], flags].concat());
    let log = "\"$CLAUDE_PROJECT_DIR/../calls\"";
    let record = format!(r#"printf '["{mark} %s", %s]\n' "$1" "$input" >> {log}"#);
    let script = format!("#!/bin/sh\ninput=null\n[ \"$1\" = hook ] && input=$(cat)\n{record}\n");
    world.write(installed_program(world), &script);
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

/// A model that does the work of [`assert_a_loop_works`] in its second round.
pub fn late_worker() -> World {
    World::new(|number, _| match number {
        2 => bash("touch built"),
        _ => text("<promise>COMPLETE</promise>"),
    })
}

#[track_caller]
pub fn assert_a_loop_works(world: &World) {
    let shown = world.say("start a ralph loop to build it --verify \"test -f built\"").shown();
    let expected = ["RALPH LOOP ACTIVE", "Iteration 2/50", "ENDED: proven"];
    assert!(
        shown.len() == 3 && shown.iter().zip(expected).all(|(banner, part)| banner.contains(part)),
        "{shown:#?}"
    );
}

#[test]
fn the_self_check_shows_a_whole_loop_and_leaves_nothing_behind() {
    let world = World::without_model();
    // The user's own settings play no part in it.
    world.configure("detection: off");
    let output = world.ok("ralphloop", &["install"]);
    let parts = ["RALPH LOOP ACTIVE", "Iteration 2/50", "refused", "ENDED: proven", "The self-check passed"];
    assert!(parts.map(|part| output.find(part).expect(&output)).is_sorted(), "{output}");
    assert!(!output.contains("Left to do"), "{output}");
    assert_eq!(fs::read_dir(world.root.join("tmp")).unwrap().count(), 0);
    assert!(!world.project.join(".claude").exists() && !world.config.join("ralphloop/projects").exists());
}

#[test]
fn it_installs_before_the_client_does_and_outlives_the_checkout() {
    let mut world = late_worker();
    let path = world.env.insert("PATH", "/usr/bin:/bin".into()).unwrap();
    world.ok("mkdir", &["../checkout"]);
    world.ok("cp", &[env!("CARGO_BIN_EXE_ralphloop"), "../checkout/"]);
    fs::remove_dir(&world.config).unwrap();
    let output = flat(&world.ok(world.root.join("checkout/ralphloop"), &["install"]));
    for part in [
        "The self-check passed",
        "install it and put `claude` on PATH",
        "Left to do",
        "installed in ~/.claude/ralphloop/plugin/bin. Add that folder to PATH",
    ] {
        assert!(output.contains(part), "{output}");
    }
    fs::remove_dir_all(world.root.join("checkout")).unwrap();
    fs::remove_file(world.root.join("bin/ralphloop")).unwrap();
    world.env.insert("PATH", path);
    assert_a_loop_works(&world);
}

#[test]
fn installing_again_changes_nothing_even_from_the_installed_copy() {
    let mut world = World::without_model();
    let config = world.root.join("other config");
    world.env.insert("CLAUDE_CONFIG_DIR", config.clone().into());
    world.config = config;
    let files = || {
        let entries = walkdir::WalkDir::new(&world.config).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|file| (file.metadata().unwrap().modified().unwrap(), file.into_path())).collect::<Vec<_>>()
    };
    world.ok("ralphloop", &["install"]);
    let once = files();
    world.ok("ralphloop", &["install"]);
    world.ok(installed_program(&world), &["install"]);
    assert_eq!(files(), once);
    assert!(!world.root.join("home/.claude/ralphloop").exists());
}

#[test]
fn an_upgrade_under_a_running_hook_keeps_loops_and_settings() {
    let world = World::without_model().installed();
    let program = installed_program(&world);
    // Bytes past its end make it another copy that still runs.
    world.ok("sh", &["-c", "echo older >> \"$0\"", program.to_str().unwrap()]);
    world.write(world.config.join("ralphloop/plugin/hooks/hooks.json"), "{}");
    world.configure("max_iterations: 7");
    world.write(
        world.config.join("ralphloop/grammar.yaml"),
        "rules: [{name: de, intent: cancel, say: hör auf}]",
    );
    let settings = world.config.join("settings.json");
    world.write(&settings, &world.read(&settings).replacen('{', "{\n  \"model\": \"mine\",", 1));
    let before = world.read(&settings);
    world.prompt("run ralph");
    world.prompt("stop ralph");
    world.prompt("run ralph --verify \"touch ../began; until test -f ../go; do sleep 0.01; done; false\"");

    fs::write(world.root.join("event"), world.event("Stop", json!({}))).unwrap();
    let mut command = world.command(&program);
    command.arg("hook").stdin(fs::File::open(world.root.join("event")).unwrap());
    let old_hook = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(eventually(|| world.root.join("began").exists()));
    let upgrade = world.run("ralphloop", &["install"]);
    world.write("../go", "");
    assert!(Answer::of(old_hook).shown.contains("Iteration 2/7"));
    assert_eq!(upgrade.exit, Exit::Code(0), "{upgrade:?}");

    assert!(fs::read(&program).unwrap() == fs::read(env!("CARGO_BIN_EXE_ralphloop")).unwrap());
    assert_eq!((world.read(&settings), &world.status()["last_ending"]), (before, &json!("cancelled")));
    world.ok("ralphloop", &["doctor"]);
    assert!(world.stop("Working.").shown.contains("Iteration 3/7"));
    assert!(world.prompt("hör auf").shown.contains("cancelled"));
}

#[test]
fn the_client_accepts_lists_runs_and_forgets_the_plugin() {
    let mut world = World::new(|number, _| if number == 1 { bash("true") } else { text("done") });
    // The client gives this hook less time than a shell may need on a busy machine.
    world.env.insert("CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS", "60000".into());
    install_recorder(&world, &["--mcp"], "ours");
    let plugin = world.config.join("ralphloop/plugin");
    for path in [plugin.join(".claude-plugin/plugin.json"), plugin] {
        let report = world.ok("claude", &["plugin", "validate", path.to_str().unwrap()]);
        assert!(report.ends_with("Validation passed"), "{report}");
    }
    assert_eq!(listed(&world).unwrap()["enabled"], true);

    world.say("hello");
    assert_eq!(
        events(&world),
        [
            "SessionStart",
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "PostToolBatch",
            "Stop",
            "SessionEnd"
        ]
    );
    assert!(calls(&world).iter().any(|(call, _)| call == "ours mcp"));
    let request = world.requests()[0].to_string();
    assert!(!request.contains("cancel-ralph") && !request.contains("ralph-help"), "offered to the model");

    world.hook("SessionStart", json!({}));
    world.ok("ralphloop", &["uninstall"]);
    assert!(listed(&world).is_none() && !world.config.join("ralphloop").exists());
    assert!(!world.ok("claude", &["plugin", "marketplace", "list"]).contains("ralphloop"));
}

#[test]
fn an_upgrade_wins_over_the_clients_cache() {
    let world = World::new(|_, _| text("done"));
    install_recorder(&world, &[], "old");
    world.ok("claude", &["plugin", "uninstall", ID]);
    world.ok("claude", &["plugin", "install", ID]);
    let cache = world.config.join("plugins/cache/ralphloop");
    assert!(cache.is_dir());

    install_recorder(&world, &[], "new");
    world.say("hello");
    let calls = calls(&world);
    assert!(!calls.is_empty() && calls.iter().all(|(call, _)| call == "new hook"), "{calls:?}");
    world.ok("ralphloop", &["uninstall"]);
    assert!(!cache.exists());
}

#[test]
fn bare_commands_reach_the_hook_raw_and_nothing_in_them_runs() {
    let options = ["a", "b"].map(|label| json!({ "label": label, "description": label }));
    let question =
        json!({ "question": "Which?", "header": "Pick", "multiSelect": false, "options": options });
    let world = World::new(move |number, _| match number {
        ..=3 => text(format!("answer {number}")),
        4 => Reply::Error(429),
        _ => tool("AskUserQuestion", json!({ "questions": [question] })),
    });
    install_recorder(&world, &[], "ours");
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
}

#[test]
fn linked_settings_stay_linked_and_keep_their_permissions() {
    let world = World::without_model();
    let (link, target) = (world.config.join("settings.json"), world.config.join("../dotfiles.json"));
    fs::write(&target, "{\n  \"model\": \"x\"\n}\n").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../dotfiles.json", &link).unwrap();
    world.ok("ralphloop", &["install"]);
    assert!(world.read(&target).contains(ID));
    world.ok("ralphloop", &["uninstall"]);
    assert_eq!(world.read(&target), "{\n  \"model\": \"x\"\n}\n");
    assert!(link.is_symlink());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn completions_work_in_bash_and_are_written_for_the_other_shells() {
    let world = World::without_model();
    let complete = r#"eval "$(ralphloop completions bash)"
        COMP_WORDS=(ralphloop "$@") COMP_CWORD=$#
        _ralphloop ralphloop "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[@]}""#;
    assert_eq!(world.ok("bash", &["-c", complete, "bash", "doc"]), "doctor");
    assert_eq!(world.ok("bash", &["-c", complete, "bash", "start", "--max-it"]), "--max-iterations");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(world.ok("ralphloop", &["completions", shell]).contains("max-iterations"), "{shell}");
    }
}
