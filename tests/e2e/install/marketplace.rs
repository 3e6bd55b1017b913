//! The repository as a marketplace, which holds a launcher where the program would be.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use ralphloop::internal::process::Exit;

use super::{ID, assert_a_loop_works, copy_checkout, late_worker};
use crate::rig::{World, flat, text};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ralphloop");

/// Installs the plugin from a copy of the repository, as the marketplace `name`.
fn add_repository(world: &World, name: &str) -> PathBuf {
    let copy = world.root.join(format!("it's \"{name}\""));
    copy_checkout(world, &[".claude-plugin", "bin", "commands", "hooks"], &copy);
    let list = copy.join(".claude-plugin/marketplace.json");
    world.write(&list, &world.read(&list).replacen("\"ralphloop\"", &format!("\"{name}\""), 1));
    world.ok("claude", &["plugin", "marketplace", "add", copy.to_str().unwrap()]);
    world.ok("claude", &["plugin", "install", &format!("ralphloop@{name}")]);
    copy
}

#[test]
fn without_a_program_it_says_once_how_to_get_one() {
    let mut world = World::new(|_, _| text("Hello."));
    fs::remove_file(world.root.join("bin/ralphloop")).unwrap();
    let copy = add_repository(&world, "ralphloop");
    // Neither the launcher itself nor a file of the project's passes for the program.
    world.write("ralphloop", "#!/bin/sh\necho wrong");
    let path = format!("{}/bin:.:{}/bin:/usr/bin:/bin", copy.display(), world.root.display());
    world.env.insert("PATH", path.into());

    let turns = [world.say("hello"), world.say("run ralph")];
    let answers =
        turns.iter().flat_map(|turn| &turn.events).filter(|event| event["subtype"] == "hook_response");
    assert!(answers.clone().all(|answer| answer["exit_code"] == 0 && answer["stderr"] == ""));
    assert_eq!(answers.filter(|answer| answer["stdout"] != "").count(), 1);
    let advice = turns[0].shown().remove(0);
    let folder = advice.split_once("cargo install --locked --path ").expect(&advice).1;
    assert_eq!(world.ok("sh", &["-c", &format!("printf %s {folder}")]), copy.to_str().unwrap());

    let doctor = world.run(PROGRAM, &["doctor"]);
    let report = flat(&String::from_utf8_lossy(&doctor.stdout));
    assert!(doctor.exit == Exit::Code(1) && report.contains("has no program to run"), "{report}");
}

#[test]
fn it_uses_a_program_on_path() {
    let world = late_worker();
    add_repository(&world, "ralphloop");
    assert_a_loop_works(&world);
    assert!(flat(&world.ok("ralphloop", &["doctor"])).contains(&format!("The plugin \"{ID}\" in")));
}

#[test]
fn added_over_an_install_it_uses_that_and_no_event_is_handled_twice() {
    let world = late_worker().installed();
    fs::remove_file(world.root.join("bin/ralphloop")).unwrap();
    let copy = add_repository(&world, "ralphloop");
    add_repository(&world, "company");
    assert_a_loop_works(&world);
    world.ok(PROGRAM, &["doctor"]);

    // Installing again takes the launcher, and its cost, out of the way.
    symlink(PROGRAM, world.root.join("bin/ralphloop")).unwrap();
    world.ok("ralphloop", &["install"]);
    world.write(copy.join("bin/ralphloop"), "#!/bin/sh\nexit 1");
    assert_eq!(world.say("run ralph").shown().len(), 2);
    assert!(flat(&world.ok("ralphloop", &["doctor"])).contains("is installed in"));
}
