//! `diff`, `restore` and `log`: every round can be seen, and had back.

use serde_json::{Value, json};

use super::job::ralphloop;
use crate::rig::{Session, World, flat};

const GIT_STATE: &str = "git for-each-ref; git stash list; git ls-files --stage; git count-objects";

/// While `../kill` exists, a restore is killed once it has written the ignore rules and nothing else.
pub fn kill_restores(world: &World) {
    let git = world.ok("sh", &["-c", "command -v git"]);
    let script = format!(
        "#!/bin/sh\ncase $* in *check-ignore*) rm \"$OUTSIDE/kill\" 2>/dev/null && kill -9 $PPID;; esac\nexec {git} \"$@\"\n"
    );
    world.write("../bin/git", &script);
}

#[test]
fn any_round_of_a_run_can_be_seen_and_restored_and_git_is_untouched() {
    let session = Session::new(&[("a", "start\n"), (".gitignore", "cache\n")]);
    session.sh("echo stashed > a; git stash -q; echo staged > b; git add b");
    let (before, cli) = (session.sh(GIT_STATE), |args: &[&str]| ralphloop(&session.world, args));
    let agent = "echo round$N > a; touch new$N; echo $N > cache; echo note$N";
    assert_eq!(session.outer("polish it", agent, &["--max-iterations=3"]), 4);

    let second = cli(&["diff", "--round=2"]).exits(0).says("-round1\n+round2\n").text;
    assert!(second.contains("new2") && !second.contains("new1") && !second.contains("cache"), "{second}");
    assert!(flat(&cli(&["log", "last"]).text).contains("Changed: a, new2 Note: note2"));
    let log: Value = serde_json::from_str(&cli(&["log", "last", "--json"]).text).unwrap();
    assert_eq!(
        (&log["history"][0]["files"], &log["history"][0]["note"]),
        (&json!(["a", "new1"]), &json!("note1"))
    );

    session.sh("echo mine > a; touch own");
    assert!(!cli(&["diff"]).says("-start\n+round3\n").text.contains("mine"), "the loop is over");
    cli(&["restore", "--round=2"]).exits(0).says("after round 2");
    assert_eq!(flat(&session.sh("cat a cache; ls")), "round2 3 a b cache new1 new2");
    cli(&["restore", "--round=0"]).exits(0);
    assert_eq!(flat(&session.sh("cat a; ls")), "start a b cache");
    session.sh("echo later > a");
    let undo = |_| {
        cli(&["restore", "--undo"]).exits(0).text.contains("before the last").then(|| session.sh("cat a"))
    };
    assert_eq!((0..3).filter_map(undo).collect::<Vec<_>>(), ["round2", "mine", "later"]);
    assert_eq!(session.sh(GIT_STATE), before);

    cli(&["restore", "--round=4"]).exits(1).says("there is no round 4");
    cli(&["restore", "--best"]).exits(1).says("no check tells which round was best");
    cli(&["restore"]).exits(2);
    cli(&["diff", "nosuch"]).exits(1).says("no such loop");
}

#[test]
fn a_chat_loop_that_ends_worse_can_go_back_to_its_best_round() {
    let check =
        "#!/bin/sh\nfor n in $(seq $(cat failures)); do echo \"--- FAIL: Test$n (0.00s)\"; done; exit 1\n";
    let mut session = Session::new(&[("check", check), ("failures", "5\n")]);
    session.say("/ralph-loop fix it --verify ./check --max-iterations 3");
    session.work("echo 4 > failures").work("echo 1 > failures").sh("touch half");
    ralphloop(&session.world, &["diff", "--stat"]).says("+1      -1  failures").says("half");
    session.work("echo 3 > failures");
    assert!(session.shown.contains("Round 2 was better"), "{}", session.shown);
    ralphloop(&session.world, &["restore", "--best"]).exits(0).says("after round 2");
    assert_eq!(flat(&session.sh("cat failures; ls")), "1 check failures");
}

#[test]
fn a_diff_applies_and_never_steers_the_terminal() {
    let session = Session::new(&[("a", "1\n")]);
    let agent = r"printf 'caf\351\r\n' > a; printf '\0\1' > image; printf '\033[2J\n' > escape";
    session.outer("polish it", agent, &["--max-iterations=1"]);
    let shown = ralphloop(&session.world, &["diff"]).says("--binary keeps them").text;
    assert!(shown.contains("\\u{1b}[2J") && !shown.contains('\u{1b}'), "{shown}");
    assert_eq!(session.sh("ralphloop diff --binary | git apply -R; git status --short"), "");
}

#[test]
fn a_restore_that_is_killed_halfway_loses_no_file() {
    let session = Session::new(&[("a", "start\n"), (".gitignore", "start\n")]);
    session.outer("polish it", "echo one > a", &["--max-iterations=1"]);
    kill_restores(&session.world);
    let files = || flat(&session.sh("cat .gitignore *"));
    session.sh("echo mine | tee .gitignore a new; touch ../kill");
    ralphloop(&session.world, &["restore", "--round=0"]).exits(-9);
    assert_eq!(files(), "start mine mine");
    ralphloop(&session.world, &["restore", "--round=0"]).exits(0);
    assert_eq!(files(), "start start");
    ralphloop(&session.world, &["restore", "--undo"]).exits(0);
    assert_eq!(files(), "mine mine mine");
}

#[test]
fn work_in_an_ignored_repository_is_progress_and_is_never_restored() {
    let mut session = Session::new(&[(".gitignore", "api/\n")]);
    session.sh("git init -q api");
    session.say("/ralph-loop port the service");
    assert!((0..4).all(|number| session.work(&format!("echo {number} > api/f{number}")).is_running()));
    ralphloop(&session.world, &["restore", "--round=1"])
        .exits(0)
        .says("Left alone, as ignored or too large: api/");
    assert_eq!(flat(&session.sh("cat api/*")), "0 1 2 3");
}
