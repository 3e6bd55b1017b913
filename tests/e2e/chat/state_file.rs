//! People edit the state file.

use std::fs;

use crate::rig::{World, flat};

fn edited(edit: impl Fn(String) -> String) -> World {
    let world = World::without_model();
    world.prompt("start a ralph loop to tidy up,\nline two, until it is neat");
    fs::write(world.state_file(), edit(world.read(world.state_file()))).unwrap();
    world
}

#[test]
fn deleting_it_ends_the_loop_without_blame() {
    let world = edited(|text| text);
    fs::remove_file(world.state_file()).unwrap();
    let answer = world.stop("Working.");
    assert!(
        flat(&answer.shown).contains("the state file was removed") && answer.context.is_empty(),
        "{answer:?}"
    );
    assert_eq!(world.status()["last_ending"], "cancelled");
}

#[test]
fn edits_are_obeyed_and_unknown_keys_survive() {
    let world = edited(|text| {
        text.replace("max_iterations: 50", "max_iterations: 2\nowner: me # mine").replace("tidy up", "sweep")
    });
    assert!(world.stop("Working.").context.contains("to sweep"));
    assert!(world.read(world.state_file()).contains("owner: me # mine\n"));
    assert!(world.stop("Working.").shown.contains("ENDED: limit"));
}

#[test]
fn it_pauses_the_loop() {
    let world = edited(|text| text.replace("active: true", "active: false"));
    let answer = world.stop("Working.");
    assert!(answer.shown.contains("paused") && answer.context.is_empty(), "{answer:?}");
    assert!(world.stop("Chatting.").json.is_null());
    assert!(world.prompt("continue").shown.contains("RESUMED"));
}

#[test]
fn windows_line_endings_and_a_byte_order_mark_read_the_same() {
    let round = |edit: fn(String) -> String| edited(edit).stop("Working.").context;
    let plain = round(|text| text);
    assert!(plain.contains("line two"));
    assert_eq!(round(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), plain);
}

#[test]
fn a_broken_one_is_named_and_kept() {
    let world = edited(|text| text.replace("iteration: 1", "iteration: soon"));
    let text = world.read(world.state_file());
    let answer = world.stop("Working.");
    assert!(
        flat(&answer.shown).contains("`iteration` must be a whole number") && answer.context.is_empty(),
        "{answer:?}"
    );
    let files: Vec<_> =
        fs::read_dir(world.project.join(".claude")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.iter().map(|file| world.read(file)).collect::<Vec<_>>(), [text]);
    assert_eq!(
        (&world.status()["last_ending"], world.ok("git", &["status", "--porcelain"]).as_str()),
        (&"error".into(), "")
    );
}

#[test]
fn one_without_a_session_is_claimed_unless_it_came_with_the_clone() {
    for tracked in [false, true] {
        let world = World::without_model();
        world.write(
            world.state_file(),
            "---\nactive: true\niteration: 1\nmax_iterations: 5\n---\n\nwater the plants\n",
        );
        if tracked {
            world.ok("git", &["add", "."]);
        }
        assert_eq!(world.stop("Hello.").context.contains("water the plants"), !tracked);
    }
}

#[test]
fn an_old_copy_put_back_each_round_does_not_hold_off_the_limit() {
    let world = edited(|text| text.replace("max_iterations: 50", "max_iterations: 2"));
    let old = world.read(world.state_file());
    world.stop("One.");
    fs::write(world.state_file(), old).unwrap();
    assert!(world.stop("Two.").shown.contains("ENDED: limit"));
}

#[test]
fn it_is_hidden_from_a_repository_that_is_made_later() {
    let world = edited(|text| text);
    fs::remove_dir_all(world.project.join(".git")).unwrap();
    world.ok("git", &["init", "--quiet"]);
    assert!(!world.stop("Working.").context.is_empty());
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "");
}
