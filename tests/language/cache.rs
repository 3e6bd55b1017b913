//! A user's grammar is compiled once and cached. Nothing that happens to the cache may change a reading.

use std::fs;
use std::path::PathBuf;

use super::sandbox::{PROJECT, Sandbox, USER};

const CACHE: &str = "config/ralphloop/grammar-cache";

fn write_rule(sandbox: &Sandbox, level: &str, verb: &str) {
    let rule = format!("rules:\n  - name: own\n    intent: start\n    say: {verb} bis {{promise}}\n");
    sandbox.write(level, "grammar.yaml", &rule);
}

fn starts(sandbox: &Sandbox, verb: &str) -> bool {
    let ran =
        sandbox.run(&["parse", "--jsonl"], format!("{{\"text\": \"{verb} bis es geht\"}}\n").as_bytes());
    assert!(ran.ok && ran.stderr.is_empty(), "{ran:?}");
    ran.stdout.contains("\"start\"")
}

#[track_caller]
fn only_file(sandbox: &Sandbox) -> PathBuf {
    let mut files: Vec<_> = fs::read_dir(sandbox.path(CACHE)).unwrap().map(|entry| entry.unwrap()).collect();
    assert_eq!(files.len(), 1, "{files:?}");
    files.remove(0).path()
}

#[test]
fn nothing_is_written_without_a_grammar_and_a_good_cache_is_not_written_again() {
    let sandbox = Sandbox::new();
    sandbox.say("rename the logo");
    assert!(!sandbox.path("config").exists());

    write_rule(&sandbox, USER, "mach");
    sandbox.say("rename the logo");
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    fs::File::options().write(true).open(only_file(&sandbox)).unwrap().set_modified(long_ago).unwrap();
    assert!(sandbox.say("mach bis es geht").contains("ACTIVE"));
    assert_eq!(only_file(&sandbox).metadata().unwrap().modified().unwrap(), long_ago);
}

#[test]
fn an_edit_a_second_file_and_a_removal_hold_at_once() {
    let sandbox = Sandbox::new();
    let known = || ["mach", "lauf", "spiel"].map(|verb| starts(&sandbox, verb));
    write_rule(&sandbox, USER, "mach");
    assert_eq!(known(), [true, false, false]);
    write_rule(&sandbox, USER, "lauf");
    assert_eq!(known(), [false, true, false]);
    only_file(&sandbox);
    write_rule(&sandbox, PROJECT, "spiel");
    assert_eq!(known(), [false, false, true]);
    fs::remove_file(sandbox.path(PROJECT).join("grammar.yaml")).unwrap();
    assert_eq!(known(), [false, true, false]);
}

#[test]
fn a_file_that_breaks_is_reported_every_time() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, USER, "mach");
    assert!(starts(&sandbox, "mach"));
    write_rule(&sandbox, USER, "(mach");
    for _ in 0..2 {
        assert!(sandbox.say("mach bis es geht").contains("grammar.yaml:4: `(` is not closed"));
    }
}

#[test]
fn a_damaged_cache_is_replaced() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, USER, "mach");
    assert!(starts(&sandbox, "mach"));
    let path = only_file(&sandbox);
    let good = fs::read(&path).unwrap();
    // With one digit changed the file would still parse.
    let mut altered = good.clone();
    altered[good.iter().rposition(u8::is_ascii_digit).unwrap()] ^= 1;
    for damaged in [&[], &good[..5], &good[..good.len() / 2], &altered] {
        fs::write(&path, damaged).unwrap();
        assert!(starts(&sandbox, "mach"));
        assert_eq!(fs::read(&path).unwrap(), good);
    }
}

#[test]
fn the_grammar_works_when_something_else_stands_in_the_caches_place() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, USER, "mach");
    fs::write(sandbox.path(CACHE), "not a folder").unwrap();
    assert!(starts(&sandbox, "mach"));

    fs::remove_file(sandbox.path(CACHE)).unwrap();
    assert!(starts(&sandbox, "mach"));
    let path = only_file(&sandbox);
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    assert!(starts(&sandbox, "mach"));
    assert_eq!(only_file(&sandbox), path);

    if cfg!(unix) {
        fs::remove_dir(&path).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        assert!(starts(&sandbox, "mach"));
    }
}

#[test]
fn processes_that_fill_the_cache_at_once_all_read_rightly() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, USER, "mach");
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert!(starts(&sandbox, "mach")));
        }
    });
    only_file(&sandbox);
}

#[test]
fn uninstalling_removes_the_cache() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, PROJECT, "mach");
    assert!(starts(&sandbox, "mach") && sandbox.path(CACHE).exists());
    assert!(sandbox.run(&["uninstall"], b"").ok);
    assert!(!sandbox.path(USER).exists());
}

#[test]
fn an_accent_that_is_saved_apart_from_its_letter_matches_with_and_without_the_cache() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, USER, "u\u{308}be");
    assert!(starts(&sandbox, "übe") && starts(&sandbox, "übe"));
}
