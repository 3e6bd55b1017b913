//! A disk that is full, and a project that is read-only or gone.

use std::fs;
use std::io::Write;
use std::process::Command;

use ralphloop::internal::process::Exit;

use super::{DONE, START, patient};
use crate::rig::{World, flat};

/// Takes a loop through each of its writes with too little room. `full` takes the room away or gives it back.
fn survives_a_full_disk(world: &World, cause: &str, full: &dyn Fn(bool)) {
    let while_full = |act: &dyn Fn() -> crate::rig::Answer| {
        full(true);
        let answer = act();
        full(false);
        answer
    };
    assert!(while_full(&|| world.prompt("what does this function do?")).json.is_null());

    let refused = while_full(&|| world.prompt(START));
    assert!(refused.shown.contains(cause) && !refused.shown.contains("ACTIVE"), "{refused:?}");
    assert!(world.status()["state"] == "none" && !world.state_file().exists());

    // Too long for whatever room its own files give back.
    let long = format!("{START} again{}", "\nand mind the index".repeat(2000));
    world.prompt(START);
    let refused = while_full(&|| world.prompt(&long));
    assert!(refused.shown.contains(cause), "{refused:?}");
    assert_eq!(
        world.status()["loops"][0]["task"],
        "tidy the docs",
        "a start that failed ended the running loop"
    );

    // A round that cannot be counted must not be played, or the loop would have no limit.
    let stop = while_full(&|| world.stop("Working."));
    assert!(flat(&stop.shown).contains(cause) && stop.context.is_empty(), "{stop:?}");
    assert_eq!(world.stop("Working.").context, "");
    assert_eq!(world.journal()[0]["task"], "tidy the docs");

    world.prompt(START);
    let cancel = while_full(&|| world.prompt("stop ralph"));
    assert_eq!(world.stop("Working.").context, "", "the loop came back after {cancel:?}");
    assert_eq!(world.last_ending(), "cancelled");

    world.prompt(START);
    assert!(
        world.stop("Working.").shown.contains("Iteration 2/50") && world.stop(DONE).shown.contains("claimed")
    );
    assert_eq!(fs::read_dir(world.project.join(".claude")).unwrap().count(), 0);
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "");
}

#[test]
fn a_limit_on_file_size_loses_nothing() {
    // One block has room for a state file, but not for a record.
    for blocks in [0, 1] {
        let world = patient();
        let limit = format!("trap '' XFSZ; ulimit -f {blocks}; exec");
        survives_a_full_disk(&world, "File too large", &|full| {
            world.launch_with(if full { &limit } else { "exec" })
        });
    }
}

#[test]
fn a_disk_that_is_really_full_loses_nothing() {
    const SMALL: &str = "RALPHLOOP_TEST_SMALL_DISK";
    if std::env::var_os(SMALL).is_some() {
        let world = patient();
        let ballast = world.root.join("ballast");
        return survives_a_full_disk(&world, "No space left", &|full| {
            let mut file = fs::File::create(&ballast).unwrap();
            while full && file.write_all(&[0; 4096]).is_ok() {}
        });
    }
    let disk = tempfile::tempdir().unwrap();
    let mounted = || {
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", r#"mount -t tmpfs -o size=2m small "$TMPDIR" && exec "$@""#, "sh"]);
        command.env("TMPDIR", disk.path()).env(SMALL, "1");
        command
    };
    if !mounted().arg("true").output().is_ok_and(|output| output.status.success()) {
        // Not through `eprintln`, which the test runner would hide.
        return writeln!(std::io::stderr(), "SKIPPED: no private mount can be made here for a full disk")
            .unwrap();
    }
    let again = ["--exact", "faults::disk::a_disk_that_is_really_full_loses_nothing"];
    let output = mounted().arg(std::env::current_exe().unwrap()).args(again).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "{report}");
}

/// Takes away, or gives back, the right to write under `path`.
fn protect(world: &World, path: &std::path::Path, on: bool) {
    let path = path.to_str().unwrap();
    world.ok("chmod", &["-R", if on { "a-w" } else { "u+w" }, path]);
    // Root writes anywhere until it gives up that power.
    let plain = match world.ok("id", &["-u"]).as_str() {
        "0" => "exec setpriv --bounding-set=-all --inh-caps=-all",
        _ => "exec",
    };
    world.launch_with(plain);
    let probe =
        world.run("sh", &["-c", &format!("{plain} sh -c 'mkdir \"$0\" && rmdir \"$0\"' \"$0/probe\""), path]);
    assert_eq!(probe.exit != Exit::Code(0), on, "{probe:?}");
}

#[test]
fn a_read_only_project_or_home_starts_nothing_and_says_why() {
    for home in [false, true] {
        let world = patient();
        let path = if home { &world.config } else { &world.project };
        protect(&world, path, true);
        let answers =
            [world.prompt("hello"), world.stop("Hello."), world.hook("SessionStart", serde_json::json!({}))];
        let start = world.prompt("run ralph --verify true");
        protect(&world, path, false);
        assert!(answers.iter().all(|answer| answer.json.is_null()), "{answers:?}");
        assert!(start.shown.contains("Permission denied") && start.shown.lines().count() == 1, "{start:?}");
        assert!(world.status()["state"] == "none" && world.stored("baselines").is_empty());
    }
}

#[test]
fn a_project_that_turns_read_only_ends_its_loop_once() {
    let world = patient();
    world.prompt(START);
    protect(&world, &world.project, true);
    let [first, second] = [world.stop("Working."), world.stop("Working.")];
    let ending = world.last_ending();
    protect(&world, &world.project, false);
    assert!(flat(&first.shown).contains("Permission denied") && first.context.is_empty(), "{first:?}");
    assert!(second.json.is_null() && ending == "error", "{second:?} {ending}");

    assert!(
        world.prompt("run ralph").shown.contains("ACTIVE") && !world.read(world.state_file()).contains(START)
    );
    assert_eq!(world.journal()[1]["task"], "tidy the docs");
}

#[test]
fn a_deleted_project_ends_its_loop_and_stays_deleted() {
    for through_a_link in [false, true] {
        let mut world = patient();
        if through_a_link {
            std::os::unix::fs::symlink(".", world.root.join("link")).unwrap();
            world.project = world.root.join("link/my project");
        }
        world.prompt("run ralph --verify false");
        fs::remove_dir_all(&world.project).unwrap();
        let stop = world.stop(DONE);
        assert!(
            flat(&stop.shown).contains("the state file was removed") && stop.context.is_empty(),
            "{stop:?}"
        );
        assert!(world.prompt("hello").json.is_null());
        assert!(world.prompt(START).shown.contains("does not exist") && !world.project.exists());
        assert_eq!(world.stored("journal").len(), 1);
    }
}
