//! `tell`, `status --all`, `report`, the user's own command, and loops that share a folder.

use serde_json::{Value, json};

use super::job::{Job, ralphloop};
use crate::rig::{GO, MAKEFILE, Session, eventually};

const WAITS: &str = "--agent=echo >> ../rounds; cat > ../prompt$(wc -l < ../rounds); echo $$ >> work
    until [ -f ../go ]; do sleep 0.05; done";

#[test]
fn what_a_run_is_told_stays_in_its_prompt_and_loops_in_one_folder_hear_of_each_other() {
    let mut session = Session::new(&[]);
    ralphloop(&session.world, &["tell", "hello"]).exits(1).says("no loop is running");
    let job = Job::start(&session.world, &["run", "polish it", "--max-iterations=3", WAITS]);
    assert!(eventually(|| session.world.project.join("work").exists()));
    let run = session.field("id");
    ralphloop(&session.world, &["tell", "leave the \"$(logo)\"", "alone"]).exits(0);

    session.say("/ralph-loop tidy the docs");
    assert!(
        session.shown.contains(&format!("Another loop ({run}) works on the same files")),
        "{}",
        session.shown
    );
    ralphloop(&session.world, &["tell", "be brief"]).exits(1).says("there are several loops");
    ralphloop(&session.world, &["tell", "--all", "be brief"]).exits(0);
    session.work("touch docs");
    assert!(
        session.shown.contains("Another loop") && session.told.contains("Another agent"),
        "{}",
        session.told
    );
    assert!(session.told.contains("be brief") && !session.told.contains("logo"), "{}", session.told);

    session.sh("touch ../go");
    assert_eq!(job.finish().exits(4).text.matches("Another loop").count(), 1);
    for round in [2, 3] {
        let prompt = session.world.read(format!("../prompt{round}"));
        assert!(
            prompt.contains("- leave the \"$(logo)\" alone\n- be brief") && prompt.contains("Another agent")
        );
    }
    assert!(!session.work("touch more").shown.contains("Another loop"));
}

#[test]
fn the_loops_of_every_project_are_listed_from_anywhere() {
    let mut session = Session::new(&[]);
    assert_eq!(session.sh("ralphloop status --all"), "No loop is running anywhere.");
    session.say("/ralph-loop tidy the docs");
    session.sh("git init -q ../other; cd ../other; ralphloop start 'port the tests'; ralphloop pause");
    let all: Value = serde_json::from_str(&session.sh("cd /; ralphloop status --all --json")).unwrap();
    let seen = |at: usize| ["task", "state", "project"].map(|field| all["loops"][at][field].clone());
    assert_eq!(seen(0), [json!("tidy the docs"), json!("running"), json!(session.world.project)]);
    assert_eq!(seen(1), [json!("port the tests"), json!("paused"), json!(session.world.root.join("other"))]);
    let text = session.sh("rm .claude/ralph-loop.local.md; ralphloop status --all");
    assert!(text.contains("port the tests") && text.contains("/other") && !text.contains("tidy"), "{text}");
}

#[test]
fn the_users_command_gets_each_loop_once_as_it_ends() {
    let mut session = Session::new(&[MAKEFILE]);
    session.world.configure("on_end: cat >> ../ended");
    session.say(GO).work("touch a");
    assert!(!session.world.root.join("ended").exists());
    session.promise("touch ok").say("/ralph-loop tidy up").say("stop ralph");
    session.outer("polish it", "touch b", &["--max-iterations=1", "--worktree"]);
    let ended = session.world.read("../ended");
    let loops: Vec<Value> = ended.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(loops.iter().map(|one| &one["ending"])), ["proven", "cancelled", "limit"]);
    assert_eq!(
        (&loops[0]["evidence"][0]["found"], &loops[2]["branch"]),
        (&json!("passed"), &json!("ralph/polish-it"))
    );

    session.world.configure("on_end: echo offline >&2; exit 7");
    let flags = ["run", "polish it", "--agent=touch c", "--max-iterations=1"];
    ralphloop(&session.world, &flags).exits(4).says("`on_end` exited with code 7: offline");
}

#[test]
fn the_report_has_the_outcome_a_plot_and_each_round_and_all_text_stays_text() {
    let session = Session::new(&[]);
    ralphloop(&session.world, &["report"]).exits(1).says("no loop yet");
    let agent = "echo \"<script>a($N)</script>\" > \"<b>$N\"; echo \"<img src=x onerror=b($N)>\"";
    session.outer("polish <i>it</i>", agent, &["--max-iterations=2"]);
    ralphloop(&session.world, &["report", "--output=../page.html"]).exits(0);
    let page = session.world.read("../page.html");
    for part in ["all 2 rounds were used", "<svg", "&lt;script&gt;a(2)", "onerror=b(1)&gt;", "&lt;b&gt;1"] {
        assert!(page.contains(part), "{part}");
    }
    for markup in ["<script", "<img", "<b>", "<i>it", "http://", "https://"] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert_eq!(session.sh("cat \"$(ralphloop report)\""), session.sh("ralphloop report --output -"));
    ralphloop(&session.world, &["report", "--output=no/such"]).exits(1).says("cannot write no/such");
}
