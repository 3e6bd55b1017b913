//! A `.claude` or a state file that is a symbolic link.

use std::fs;
use std::os::unix::fs::symlink;

use super::{DONE, START, patient};
use crate::rig::flat;

#[test]
fn a_linked_claude_folder_holds_a_loop_and_stays_a_link() {
    for target in ["../dotfiles", "agent files"] {
        let world = patient();
        world.write(format!("{target}/settings.json"), "{}");
        symlink(target, world.project.join(".claude")).unwrap();
        let before = world.ok("git", &["status", "--porcelain", "-uall"]);
        world.prompt(START);
        assert!(world.stop("Working.").shown.contains("Iteration 2/50"));
        assert!(world.read(format!("{target}/ralph-loop.local.md")).contains("iteration: 2"));
        assert_eq!(world.ok("git", &["status", "--porcelain", "-uall"]), before);
        assert!(world.stop(DONE).shown.contains("claimed") && world.project.join(".claude").is_symlink());
        assert_eq!(fs::read_dir(world.project.join(target)).unwrap().count(), 1);
    }
}

#[test]
fn a_claude_that_is_no_folder_is_named_and_left_alone() {
    for target in ["nowhere", ".claude", ".git/HEAD"] {
        let world = patient();
        symlink(target, world.project.join(".claude")).unwrap();
        assert!(world.prompt("hello").json.is_null() && world.stop("Hello.").json.is_null());
        let start = world.prompt(START);
        assert!(start.shown.contains("cannot write") && start.shown.contains(".claude"), "{start:?}");
        assert_eq!(world.project.join(".claude").read_link().unwrap().to_str(), Some(target));
        assert_eq!(world.status()["state"], "none");
    }
}

#[test]
fn nothing_is_written_through_a_link_in_the_place_of_a_state_file() {
    let world = patient();
    let (notes, absent) = (world.root.join("notes"), world.root.join("absent"));
    world.write(&notes, "private words");
    fs::create_dir(world.project.join(".claude")).unwrap();
    for target in [&notes, &absent] {
        symlink(target, world.state_file()).unwrap();
        symlink(target, world.project.join(".claude/.ralphloop-ralph-loop.local.md.new")).unwrap();
        let answers = [world.stop("Hello."), world.prompt(START), world.stop("Working."), world.stop(DONE)];
        assert!(answers[0].context.is_empty() && answers[3].shown.contains("claimed"), "{answers:?}");
        assert!(!format!("{answers:?}").contains("private"));
        assert!(world.read(&notes) == "private words" && !absent.exists());
    }
}

#[test]
fn a_state_file_that_became_a_link_is_read_and_its_target_is_kept() {
    let world = patient();
    world.prompt(START);
    let text = world.read(world.state_file()).replace("max_iterations: 50", "max_iterations: 2");
    world.write("../moved.md", &text);
    fs::remove_file(world.state_file()).unwrap();
    symlink("../../moved.md", world.state_file()).unwrap();
    assert!(world.stop("Working.").shown.contains("Iteration 2/2"));
    assert!(flat(&world.stop("Working.").shown).contains("ENDED: limit"));
    assert!(world.read("../moved.md") == text && world.state_file().symlink_metadata().is_err());
}
