//! `install`, `doctor` and `uninstall` for the hosts that list their hooks in a file.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use ralphloop::internal::process::Exit;
use serde_json::{Value, json};

use crate::rig::{Answer, Host, World, flat};

fn doctor(world: &World) -> (bool, String) {
    let ran = world.run("ralphloop", &["doctor"]);
    (ran.exit == Exit::Code(0), flat(&String::from_utf8_lossy(&ran.stdout)))
}

/// Records what `/hooks` would: each hook's hash, as Codex's own server gives it.
fn approve(world: &World) {
    let mut command = world.command("codex");
    let mut server = command
        .arg("app-server")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let greeting = json!({ "id": 1, "method": "initialize", "params": { "clientInfo": { "name": "t", "version": "1" } } });
    let question = json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [world.project] } });
    writeln!(server.stdin.as_mut().unwrap(), "{greeting}\n{question}").unwrap();
    let lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let list = lines
        .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap())
        .find(|message| message["id"] == 2)
        .unwrap();
    server.wait().unwrap();
    let mut config = world.read("../home/.codex/config.toml");
    for hook in list["result"]["data"][0]["hooks"].as_array().unwrap() {
        config += &format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]);
    }
    world.write("../home/.codex/config.toml", &config);
}

#[test]
fn codex_needs_the_users_approval_which_outlives_an_upgrade() {
    let (world, file) = (World::without_model().with(Host::Codex), "../home/.codex/hooks.json");
    let theirs = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } });
    world.write(file, &format!("{theirs:#}\n"));
    let install = || world.ok("ralphloop", &["install", "--host", "codex"]);
    assert!(install().contains("type /hooks"));
    let (ok, report) = doctor(&world);
    assert!(!ok && report.contains("not approved"), "{report}");
    approve(&world);
    assert!(!install().contains("type /hooks"));
    assert!(doctor(&world).0, "{}", doctor(&world).1);

    assert!(world.ok("ralphloop", &["uninstall"]).contains("uninstall --host codex"));
    world.ok("ralphloop", &["uninstall", "--host", "codex"]);
    assert_eq!(world.read(file), format!("{theirs:#}\n"));
    assert!(!world.root.join("home/.codex/ralphloop").exists());
}

#[test]
fn gemini_is_mentioned_and_its_settings_are_kept() {
    let (world, file) = (World::without_model().with(Host::Gemini), "../home/.gemini/settings.json");
    let before = world.read(file);
    let plain = world.ok("ralphloop", &["install"]);
    assert!(
        plain.contains("install --host gemini") && !plain.contains("codex") && world.read(file) == before,
        "{plain}"
    );
    world.ok("ralphloop", &["install", "--host", "gemini"]);
    world.write(file, &world.read(file).replace("86400000", "60000"));
    let (ok, report) = doctor(&world);
    assert!(!ok && report.contains("The BeforeTool hook") && report.contains("Gemini CLI 0."), "{report}");
    assert!(report.contains("Claude Code 2."), "{report}");
    world.ok("ralphloop", &["uninstall", "--host", "gemini"]);
    assert_eq!(world.read(file), before);
}

#[test]
fn a_hook_for_an_unknown_host_says_so_and_blocks_nothing() {
    let world = World::without_model();
    let mut command = world.command("ralphloop");
    command
        .args(["hook", "--host", "vim"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut hook = command.spawn().unwrap();
    hook.stdin.take().unwrap().write_all(&world.event("Stop", json!({}))).unwrap();
    assert!(Answer::of(hook).shown.contains("no such host as `vim`"));
}
