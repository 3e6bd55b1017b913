//! `run --worktree`.

use super::job::{Job, pid_in, ralphloop};
use crate::rig::{MAKEFILE, Session, flat};

const FIX: &str = "--agent=touch ok; echo '<promise>tests pass</promise>'";
const RUN: [&str; 3] = ["run", "fix it until tests pass", "--worktree"];

#[test]
fn the_work_is_committed_on_a_branch_and_the_checkout_is_left_alone() {
    let session = Session::new(&[MAKEFILE]);
    let cli = |args: &[&str]| ralphloop(&session.world, args);
    session.sh("echo mine > draft");
    session.world.configure("worktree_setup: ln -s \"$RALPHLOOP_PROJECT/draft\" prepared");
    let ran = cli(&[&RUN[..], &[FIX]].concat()).exits(0);
    ran.says("What you have not committed").says("git merge ralph/fix-it").says("git worktree remove fix-it");
    assert_eq!(session.sh("git status --short"), "?? draft");
    assert_eq!(session.sh("git show --format=%s --name-only ralph/fix-it"), "fix it\n\nok");
    let folder = session.field("worktree");
    assert!(session.sh(&format!("cd '{folder}'; cat prepared; ralphloop log")).contains("proven"));

    cli(&["restore", "--round=0"]).exits(0).says("The files in ");
    cli(&["restore", "--undo"]).exits(0);
    session.sh("git worktree remove --force fix-it; git merge -q ralph/fix-it; make test");
    cli(&["diff"]).exits(0).says("b/ok");
    cli(&["restore", "--round=0"]).exits(1).says("is gone");
}

#[test]
fn code_that_git_ignores_is_named_as_missing_from_the_branch() {
    let session = Session::new(&[MAKEFILE, (".gitignore", "lib/\n*.log\n")]);
    let agent = "--agent=mkdir lib; touch ok lib/ops.py a.log; echo '<promise>tests pass</promise>'";
    let ran = ralphloop(&session.world, &[&RUN[..], &[agent]].concat());
    assert!(
        ran.text.contains("only in the worktree: lib/ops.py") && !ran.text.contains("a.log"),
        "{}",
        ran.text
    );
}

#[test]
fn a_worktree_that_cannot_work_is_reported_before_any_round_and_removed() {
    let session = Session::new(&[(".gitignore", "tools\n"), ("tools/check", "#!/bin/sh\ntest -f ok\n")]);
    let run = || ralphloop(&session.world, &[&RUN[..], &["--verify=tools/check", FIX]].concat());
    let ran = run().exits(1).says("could not start").says("worktree_setup");
    assert!(!ran.text.contains("round 1") && !ran.text.contains("--resume"), "{}", ran.text);
    session.world.configure("worktree_setup: echo no space; exit 1");
    run().exits(1).says("`worktree_setup` failed: no space");
    assert_eq!(session.sh("git branch --list 'ralph/*'; git worktree list | wc -l"), "1");
    session.world.configure("worktree_setup: cp -r \"$RALPHLOOP_PROJECT/tools\" .");
    run().exits(0);

    session.sh("rm -rf .git");
    run().exits(1).says("needs a git repository");
    session.sh("git init -q");
    run().exits(1).says("needs a commit");
}

#[test]
fn an_interrupted_run_goes_on_in_its_worktree_and_its_subfolder() {
    let session = Session::new(&[("app/ms", "100\n")]);
    let world = &session.world;
    let script =
        r#"cd app; exec ralphloop run "tune it" --worktree --minimize="cat ms" --target=50 --agent="$0""#;
    let agent = "[ $(cat ms) = 100 ] && echo 80 > ms || { echo $$ > \"$OUTSIDE/pid\"; sleep 600; }";
    let job = Job::of(world, "sh", &["-c", script, agent]);
    pid_in(world, "pid");
    assert!(flat(&world.ok("ralphloop", &["status", "--all"])).contains("on ralph/tune-it"));
    job.signal("INT");
    assert!(!job.finish().exits(130).text.contains("your own edits"));
    ralphloop(world, &["run", "--resume", "--agent=echo $(($(cat ms) / 2)) > ms"]).exits(0);
    assert_eq!(session.sh("git show ralph/tune-it:app/ms; cat app/ms"), "40\n100");
}
