//! Input past its limit is refused, within 128 MiB of memory and 20 seconds of processor time.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{DONE, START, patient};
use crate::rig::{Answer, World, eventually, flat};

/// macOS has no limit on data that it enforces.
const CAP: &str = match cfg!(target_os = "linux") {
    true => "ulimit -d 131072 && ulimit -t 20 && exec",
    false => "ulimit -t 20 && exec",
};

fn capped() -> World {
    let world = patient();
    world.launch_with(CAP);
    world
}

/// The answer of a hook that must not hang.
#[track_caller]
fn send(world: &World, name: &str, fields: Value) -> Answer {
    let mut hook = world.spawn_hook(&world.event(name, fields));
    if !eventually(|| hook.try_wait().unwrap().is_some()) {
        hook.kill().unwrap();
    }
    Answer::of(hook)
}

fn start(world: &World, prompt: &str) -> String {
    flat(&send(world, "UserPromptSubmit", json!({ "prompt": prompt })).shown)
}

/// Puts each thing that must not be read at `path` in turn. `check` gets the cause that should be named.
fn each_unreadable(world: &World, path: &Path, limit: &str, check: impl Fn(&str)) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let clear = || drop(fs::remove_file(path));
    clear();
    fs::File::create(path).unwrap().set_len(1 << 30).unwrap();
    check(&format!("larger than the limit of {limit}"));
    clear();
    world.ok("mkfifo", &[path.to_str().unwrap()]);
    check("not a regular file");
    clear();
    std::os::unix::fs::symlink("/dev/zero", path).unwrap();
    check("not a regular file");
    clear();
}

#[test]
fn a_hook_refuses_endless_input_and_an_overlong_message() {
    let world = capped();
    let mut command = world.command("ralphloop");
    command
        .arg("hook")
        .stdin(fs::File::open("/dev/zero").unwrap())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    assert!(Answer::of(command.spawn().unwrap()).shown.contains("over the limit of 32 MiB"));

    assert!(start(&world, &format!("{START}{}", " x".repeat(8 << 20))).contains("over 16 MiB"));
    let deep = format!(r#"{{"hook_event_name": "Stop", "background_tasks": {}"#, "[".repeat(1 << 20));
    assert!(Answer::of(world.spawn_hook(deep.as_bytes())).shown.contains("not a valid JSON event"));
    assert_eq!(world.status()["state"], "none");
}

#[test]
fn parse_refuses_an_overlong_line_and_reads_the_next() {
    let input =
        r#"{ head -c 200000000 /dev/zero; echo; echo '{"text": "stop ralph"}'; } | ralphloop parse --jsonl"#;
    let frames = String::from_utf8(capped().run("sh", &["-c", input]).stdout).unwrap();
    assert!(
        frames.contains("over the limit of 32 MiB") && frames.ends_with("{\"intent\":\"cancel\"}\n"),
        "{frames}"
    );
}

#[test]
fn a_state_file_that_cannot_be_read_is_named_and_kept_aside() {
    let world = capped();
    let refused = |cause: &str| {
        let stop = send(&world, "Stop", json!({}));
        assert!(flat(&stop.shown).contains(cause) && stop.context.is_empty(), "{stop:?}");
    };
    each_unreadable(&world, &world.state_file(), "20 MiB", refused);
    world.write(world.state_file(), &format!("---\n{}---\ntask", "# note\n".repeat(200_000)));
    refused("the front matter is larger than the limit of 1 MiB");
    assert_eq!(fs::read_dir(world.project.join(".claude")).unwrap().count(), 4);
}

#[test]
fn settings_and_grammars_that_cannot_be_read_are_named_and_a_loop_still_starts() {
    let world = capped();
    for name in ["config.yaml", "grammar.yaml"] {
        each_unreadable(&world, &world.project.join(".claude/ralphloop").join(name), "1 MiB", |cause| {
            let shown = start(&world, START);
            assert!(shown.contains(&format!("{name}: {cause}")) && shown.contains("ACTIVE"), "{shown}");
        });
    }
}

#[test]
fn yaml_that_nests_or_multiplies_without_end_is_refused() {
    let level = |n: u32| format!("  l{}: &l{0} [{}]\n", n + 1, vec![format!("*l{n}"); 9].join(", "));
    let multiplies = format!("lists:\n  l0: &l0 [a, b]\n{}", (0..12).map(level).collect::<String>());
    for yaml in [multiplies, format!("lists: {}{}\n", "[".repeat(100_000), "]".repeat(100_000))] {
        let world = capped();
        world.configure(&yaml);
        world.write(".claude/ralphloop/grammar.yaml", &yaml);
        world.write(world.state_file(), &format!("---\n{yaml}---\ntask"));
        assert!(flat(&send(&world, "Stop", json!({})).shown).contains("the state file is broken"));
        let shown = start(&world, START);
        assert!(
            ["config.yaml:", "grammar.yaml:", "ACTIVE"].iter().all(|part| shown.contains(part)),
            "{shown}"
        );
    }
}

#[test]
fn a_checklist_that_cannot_be_read_is_named() {
    let world = capped();
    each_unreadable(&world, &world.project.join("TODO.md"), "4 MiB", |cause| {
        let shown = start(&world, "fix them and keep going until everything in TODO.md is ticked");
        assert!(shown.contains(cause), "{shown}");
        assert!(!send(&world, "Stop", json!({ "last_assistant_message": DONE })).shown.contains("proven"));
    });
}

#[test]
fn files_that_a_loop_can_do_without_never_hold_it_up() {
    let world = capped();
    let transcript = world.root.join("transcript.jsonl");
    let pulse = world.config.join("ralphloop/last-session");
    for path in
        [&transcript, &pulse, &world.project.join("package.json"), &world.project.join(".git/info/exclude")]
    {
        each_unreadable(&world, path, "", |_| {
            let fields = |key: &str, text: &str| json!({ "transcript_path": transcript, key: text });
            assert!(send(&world, "SessionStart", fields("source", "startup")).json.is_null());
            let start = send(&world, "UserPromptSubmit", fields("prompt", "loop until tests pass"));
            assert!(start.shown.contains("ACTIVE"), "{path:?}: {start:?}");
            assert!(
                send(&world, "UserPromptSubmit", fields("prompt", "stop ralph")).shown.contains("cancelled")
            );
        });
    }
}

#[test]
fn the_clients_settings_and_a_journal_entry_that_cannot_be_read_are_named() {
    let world = capped();
    let refused = |command: &str, cause: &str| {
        let output = world.run("ralphloop", &[command]);
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    };
    each_unreadable(&world, &world.config.join("settings.json"), "8 MiB", |cause| refused("install", cause));
    world.prompt(START);
    world.stop(DONE);
    each_unreadable(&world, &world.stored("journal")[0], "256 MiB", |cause| refused("log", cause));
}

#[test]
fn the_journal_and_the_baselines_do_not_grow_without_bound() {
    let world = patient();
    world.write("tests/test_a.py", "def test_a(): pass\n");
    let play = || {
        world.prompt("run ralph --verify false");
        world.prompt("stop ralph");
    };
    play();
    let (first, baseline) = (world.stored("journal").remove(0), world.stored("baselines").remove(0));
    for n in 2..300 {
        fs::copy(&first, first.with_file_name(format!("{n:08}-{n}.json"))).unwrap();
        // As a kill between taking a baseline and saving its loop leaves one.
        fs::create_dir(baseline.with_file_name(format!("lost-{n}"))).unwrap();
    }
    play();
    assert_eq!(world.journal().len(), 200);
    assert!(world.stored("baselines").len() <= 50 && !baseline.exists());

    for path in &world.stored("journal")[100..] {
        fs::File::options().write(true).open(path).unwrap().set_len(10 << 20).unwrap();
    }
    play();
    assert_eq!(world.stored("journal").len(), 7, "six entries of 10 MiB fit in 64 MiB");
}
