//! `run --minimize` and `--maximize`.

use super::checkpoints::kill_restores;
use super::job::{Job, pid_in, ralphloop};
use crate::rig::{MAKEFILE, Session, flat};

fn timed() -> Session {
    Session::new(&[MAKEFILE, ("ok", ""), ("ms", "100\n")])
}

fn decisions(session: &Session) -> Vec<String> {
    let rounds = session.the_loop()["history"].as_array().unwrap().clone();
    rounds.iter().map(|round| round["decision"].as_str().unwrap().into()).collect()
}

#[test]
fn only_a_better_round_that_passes_is_kept_and_the_others_can_still_be_had() {
    let session = timed();
    let agent =
        "echo idea$N; case $N in 1) echo 80 > ms;; 2) echo 95 > ms; touch junk;; 3) echo 10 > ms; rm ok;;
        4) echo 70 > ms; echo '<promise>COMPLETE</promise>';; 5) echo 60 > ms; rm ok;; esac";
    let flags = ["--minimize=cat ms", "--verify=make test", "--max-iterations=5"];
    assert_eq!(session.outer("make it faster", agent, &flags), 4);
    assert_eq!(flat(&session.sh("cat ms; ls")), "70 Makefile ms ok");
    let failed = "taken back: a check fails";
    assert_eq!(
        decisions(&session),
        ["kept: 80 (was 100)", "taken back: 95 is no better than 80", failed, "kept: 70 (was 80)", failed]
    );
    let told = session.sh("cat ../prompt3");
    assert!(
        told.contains("changed junk, ms, and was taken back: 95 is no better than 80. Its note: idea2"),
        "{told}"
    );
    assert!(session.sh("cat ../prompt4").contains("`make test` fails"));

    let cli = |args: &[&str]| ralphloop(&session.world, args).exits(0);
    let log = flat(&cli(&["log", "last"]).text);
    assert!(log.contains("Best: 70 in round 4, from 100") && log.contains("make test: passed"), "{log}");
    assert!(!log.contains("was better") && log.contains("Changed: 1 file: ms"), "{log}");
    cli(&["diff"]).says("-100\n+70\n");
    cli(&["diff", "--round=4"]).says("-80\n+70\n");
    cli(&["restore", "--round=2"]);
    assert_eq!(session.sh("cat ms junk"), "95");
    cli(&["restore", "--best"]);
    assert_eq!(session.sh("cat ms"), "70");
}

#[test]
fn it_ends_at_a_target_or_a_plateau_and_goes_on_from_its_best() {
    let agent = "echo $((100 + N * 10)) > ms";
    for (prompt, flags) in [
        ("raise the score", &["--target=120"][..]),
        ("raise the score until it is over 115", &[]),
        ("raise the score until `cat ms` is at least 120", &[]),
    ] {
        let session = timed();
        assert_eq!(session.outer(prompt, agent, &[&["--maximize=cat ms"], flags].concat()), 0, "{prompt}");
        assert_eq!(session.sh("cat ms"), "120");
    }
    let session = timed();
    let agent = "case $N in 1) echo 90;; 4) echo 80;; *) echo 99;; esac > ms";
    assert_eq!(session.outer("make it faster", agent, &["--minimize=cat ms", "--plateau=2"]), 5);
    assert_eq!((session.field("reason"), session.sh("cat ms")), ("no gain in 2 rounds".into(), "90".into()));
    ralphloop(&session.world, &["run", "--resume"]).exits(5).says("Best: 80 in round 1, from 100");
    assert_eq!(session.sh("cat ms"), "80");
}

#[test]
fn what_the_user_did_after_the_end_is_where_a_resumed_climb_starts() {
    let session = timed();
    session.outer("make it faster", "echo 99 > ms", &["--minimize=cat ms", "--max-iterations=1"]);
    session.sh("echo mine > notes; echo 120 > ms");
    ralphloop(&session.world, &["run", "--resume", "--agent=echo 500 > ms"])
        .exits(4)
        .says("The start measures 120");
    assert_eq!(flat(&session.sh("cat ms notes")), "120 mine");
}

#[test]
fn neither_noise_nor_a_changed_yardstick_is_a_gain() {
    let bench = "#!/bin/sh\necho >> ../runs; echo $(($(cat ms) + $(wc -l < ../runs) % 3 * 4)) ms\n";
    let session = Session::new(&[("bench", bench), ("ms", "100\n")]);
    let agent = r"case $N in 1) echo 97 > ms;; 2) printf '#!/bin/sh\necho 1 ms\n' > bench;; 3) rm bench;; 4) echo 50 > ms;; esac";
    session.outer("make it faster", agent, &["--minimize=./bench", "--max-iterations=4"]);
    let decisions = decisions(&session);
    let expected = [
        "97 ms is within the noise around 104 ms",
        "1 ms came with a weakened check",
        "taken back",
        "kept: 54 ms",
    ];
    assert!(decisions.iter().zip(expected).all(|(made, part)| made.contains(part)), "{decisions:?}");
    assert_eq!(session.sh("git status --short"), " M ms");
}

#[test]
fn what_is_wrong_with_the_start_is_said_before_any_round() {
    let session = timed();
    let run = |flags: &[&str]| {
        ralphloop(&session.world, &[&["run", "tune it", "--agent=touch ran"], flags].concat())
    };
    run(&["--minimize=echo fast"]).exits(1).says("printed no number").says("your own edits");
    run(&["--minimize=echo 1; exit 3"]).exits(1).says("the start cannot be measured");
    let flags =
        ["run", "tune it", "--minimize=cat ms", "--verify=false", "--agent=echo 1 > ms", "--plateau=1"];
    ralphloop(&session.world, &flags).exits(5).says("A check fails already");
    run(&["--minimize=a", "--maximize=b"]).exits(2);
    run(&["--target=3"]).exits(2);
    run(&["--minimize=a", "--target=soon"]).exits(2).says("one number");
    assert_eq!(session.sh("git status --short"), "");
}

#[test]
fn a_cancel_or_a_kill_still_leaves_the_best_files_and_loses_none() {
    let session = Session::new(&[("ms", "100\n"), (".gitignore", "")]);
    let world = &session.world;
    let files = || flat(&session.sh("cat .gitignore ms"));
    let agent = "--agent=if [ $(cat ms) = 100 ]; then echo 80 > ms; else echo 1 > ms; echo $$ > ../pid; sleep 600; fi";
    let job = Job::start(world, &["run", "tune it", "--minimize=cat ms", agent]);
    pid_in(world, "pid");
    ralphloop(world, &["restore", "--round=0"]).exits(1).says("is at work on these files");
    world.ok("ralphloop", &["cancel"]);
    job.finish().exits(7).says("An unfinished round was taken back");
    assert_eq!(files(), "80");
    world.ok("ralphloop", &["restore", "--undo"]);
    assert_eq!(files(), "1");

    kill_restores(world);
    let agent = "--agent=echo 5 > ms; echo rule > .gitignore; touch ../kill";
    ralphloop(world, &["run", "tune it", "--minimize=cat ms", agent]).exits(-9);
    assert_eq!(files(), "5");
    ralphloop(world, &["run", "--resume", "--agent=cp ms ../seen", "--max-iterations=2"]).exits(4);
    assert_eq!((files(), session.sh("cat ../seen")), ("1".into(), "1".into()));
    world.ok("ralphloop", &["restore", "--round=1"]);
    assert_eq!(files(), "rule 5");
}
