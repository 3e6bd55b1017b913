//! `doctor` finds each fault, and following its fix mends it.

use std::fs;

use ralphloop::internal::process::Exit;
use serde_json::json;

use super::installed_program;
use crate::rig::{World, flat, text};

/// Each fault with its fix, on one line.
#[track_caller]
fn faults(world: &World) -> Vec<String> {
    let output = world.run("ralphloop", &["doctor"]);
    let report = format!("\n{}", String::from_utf8_lossy(&output.stdout));
    let faults: Vec<_> =
        report.split("\nFAULT ").skip(1).map(|rest| flat(rest.split("\nok ").next().unwrap())).collect();
    assert_eq!(output.exit, Exit::Code(i32::from(!faults.is_empty())), "{report}");
    faults
}

#[track_caller]
fn assert_fault(world: &World, what: &str, fix: &str) {
    let found = faults(world);
    let is_it =
        |fault: &String| fault.split_once(" Fix: ").is_some_and(|(a, b)| a.contains(what) && b.contains(fix));
    assert!(found.len() == 1 && is_it(&found[0]), "{found:#?}");
}

#[track_caller]
fn assert_healthy(world: &World) {
    assert_eq!(faults(world), [""; 0]);
}

#[test]
fn a_missing_or_damaged_install() {
    let world = World::without_model();
    assert!(faults(&world)[0].ends_with("Fix: run `ralphloop install`"));
    let world = world.installed();
    assert_healthy(&world);
    fs::remove_file(installed_program(&world)).unwrap();
    assert_fault(&world, "The installed program does not run", "ralphloop install");
    assert_healthy(&world.installed());
}

#[test]
fn a_hook_that_never_fires() {
    let world = World::new(|_, _| text("done")).installed();
    assert!(world.say_with("run ralph", &["--settings", r#"{"disableAllHooks": true}"#]).shown().is_empty());
    assert_fault(&world, "the hook never fired", "restart Claude Code");
    world.say("hello");
    assert_healthy(&world);
}

#[test]
fn hooks_or_the_plugin_turned_off() {
    let world = World::without_model().installed();
    world.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert_fault(&world, "All hooks are turned off in", "remove \"disableAllHooks\"");
    world.write(".claude/settings.json", "{}");
    world.ok("claude", &["plugin", "disable", super::ID]);
    assert_fault(&world, "The plugin is disabled in", "to true");
    world.ok("claude", &["plugin", "enable", super::ID]);
    assert_healthy(&world);
}

#[test]
fn a_client_that_is_too_old() {
    let world = World::without_model();
    world.write("../bin/claude", "#!/bin/sh\necho '2.0.14 (Claude Code)'");
    let advice = "Claude Code 2.0.14 is older than 2.1.163: run `claude update`.";
    assert!(flat(&world.ok("ralphloop", &["install"])).contains(advice));
    assert_fault(&world, "2.0.14 is older than 2.1.163", "claude update");
}

#[test]
fn the_official_plugin_beside_ours() {
    let world = World::without_model().installed();
    let market = json!({
        "name": "shop", "owner": { "name": "shop" }, "plugins": [{ "name": "ralph-loop", "source": "./" }],
    });
    world.write("../shop/.claude-plugin/marketplace.json", &market.to_string());
    world.write("../shop/.claude-plugin/plugin.json", r#"{"name": "ralph-loop"}"#);
    world.ok("claude", &["plugin", "marketplace", "add", world.root.join("shop").to_str().unwrap()]);
    world.ok("claude", &["plugin", "install", "ralph-loop@shop"]);
    assert_fault(&world, "\"ralph-loop@shop\" is enabled too", "set it to false");
    assert!(flat(&world.ok("ralphloop", &["install"])).contains("is enabled too"));
    world.ok("claude", &["plugin", "disable", "ralph-loop@shop"]);
    assert_healthy(&world);
}

#[test]
fn a_broken_setting_or_grammar() {
    let world = World::without_model().installed();
    world.configure("notify: true\nmax_iteration: 5");
    assert_fault(&world, "config.yaml:2: `max_iteration` is not a setting; did you mean", "correct");
    world.configure("detection: of");
    assert_fault(&world, "only phrases that name ralph start a loop", "correct");
    world.write(".claude/ralphloop/config.yaml", "detection: on");
    assert!(!faults(&world)[0].contains("only phrases"));
    fs::remove_file(world.config.join("ralphloop/config.yaml")).unwrap();
    for name in ["config", "grammar"] {
        let path = world.config.join(format!("ralphloop/{name}.yml"));
        world.write(&path, "version: 1");
        assert_fault(&world, &format!("~/.claude/ralphloop/{name}.yml is not read"), "correct");
        fs::rename(&path, path.with_extension("yaml")).unwrap();
    }
    let grammar = |rule: &str| world.write(".claude/ralphloop/grammar.yaml", &format!("rules:\n  - {rule}"));
    grammar("{name: de, intent: start, say: 'mach (weiter'}");
    assert_fault(&world, "grammar.yaml:2: ", "ralphloop grammar check");
    grammar("{name: de, intent: start, say: mach weiter, examples: [guten tag]}");
    assert_fault(&world, "guten tag", "ralphloop grammar check");
    grammar("{name: de, intent: start, say: mach weiter, examples: [mach weiter]}");
    assert_healthy(&world);
}

#[test]
fn a_loop_that_was_left_over() {
    let world = World::without_model().installed();
    world.prompt("start a ralph loop to tidy the docs");
    assert_healthy(&world);
    world.hook("SessionEnd", json!({}));
    let id = world.status()["loops"][0]["id"].as_str().unwrap().to_owned();
    assert_fault(
        &world,
        "left over from a session that has ended: \"tidy the docs\"",
        &format!("cancel {id}`"),
    );
    for columns in 30..40 {
        let report = world.ok("sh", &["-c", &format!("! COLUMNS={columns} ralphloop doctor")]);
        assert!(report.contains(&format!("`ralphloop cancel {id}`")), "{report}");
    }
    world.ok("ralphloop", &["cancel", &id]);
    assert_healthy(&world);

    world.write(world.state_file(), "no front matter");
    assert_fault(&world, "the state file is broken", "ralphloop cancel");
    world.ok("ralphloop", &["cancel"]);
    assert_healthy(&world);
}
