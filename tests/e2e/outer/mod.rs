//! `ralphloop run`: rounds, endings, budgets and permissions.

mod checkpoints;
mod climbing;
pub mod job;
mod steering;
mod stopping;
mod terminal;
mod trouble;
mod worktrees;

use ralphloop::internal::is_alive;
use serde_json::json;

use crate::rig::{World, bash, text, tool};
use job::{is_fresh, pid_in, ralphloop};

const PROMISE: &str = "<promise>COMPLETE</promise>";
const ALLOW: &str = "--allowedTools=Bash";

#[test]
fn each_round_has_a_fresh_context_with_the_task_the_check_and_the_notes() {
    let world = World::new(|number, _| match number {
        1 => bash("echo OLD_OUTPUT; touch half"),
        2 => text(format!("The lexer is next.\n\n{PROMISE}")),
        3 => bash("touch whole"),
        _ => text(PROMISE),
    })
    .installed();
    world.write("check", "#!/bin/sh\ntest -f whole || { echo 'error: the lexer is broken'; exit 1; }");
    let prompt =
        format!("start a ralph loop to fix it's \"$(parser)\" 🎉\n{} THE END", "and more ".repeat(400));
    let ran =
        ralphloop(&world, &["run", &prompt, "--verify=./check", "--json", "--", ALLOW, "--model=chosen"])
            .exits(0);

    let requests = world.requests();
    assert_eq!(requests.iter().map(is_fresh).collect::<Vec<_>>(), [true, false, true, false]);
    assert!(requests[2]["model"] == "chosen" && !requests[2].to_string().contains("OLD_OUTPUT"));
    for part in [&*prompt, "The lexer is next.", "error: the lexer is broken", "promise is refused"] {
        assert!(world.told(3).contains(part), "{part}");
    }
    assert_eq!(
        ran.events("round_ended").iter().map(|round| &round["check"]).collect::<Vec<_>>(),
        ["failed", "passed"]
    );
    let (ended, status) = (ran.event("ended"), world.status());
    assert_eq!((&ended["ending"], &ended["loop"]["tokens"]), (&json!("proven"), &json!(4400)));
    // The hooks would have read the prompt as a start of their own.
    assert!(status["state"] == "none" && status["last"] == ended["loop"], "{status}");
    assert!(!world.transcripts().contains("RALPH LOOP ACTIVE"));
}

#[test]
fn each_ending_has_its_exit_code() {
    let world = World::without_model();
    let promise = format!("echo '{PROMISE}'");
    for (agent, flag, code, said) in [
        (&*format!("touch done; {promise}"), "--verify=test -f done", 0, "proven: the check passed"),
        ("./no-such-agent", "--verify=true", 1, "no-such-agent"),
        (&promise, "--max-iterations=3", 3, "claimed: the agent says so"),
        ("echo $$ >> work", "--max-iterations=2", 4, "limit: all 2 rounds were used"),
        // It prints its prompt, promise and all.
        ("cat", "--max-iterations=9", 5, "stalled: nothing new"),
        ("echo '<blocked>a key</blocked>'", "--verify=false", 6, "blocked: a key"),
        ("rm .claude/ralph-loop.local.md", "--verify=true", 7, "cancelled: the state file was removed"),
    ] {
        let prompt = format!("tidy up\n\n{PROMISE}");
        ralphloop(&world, &["run", &prompt, flag, "--agent", agent]).exits(code).says(said);
    }
    assert_eq!(world.read("work").lines().count(), 2);
}

#[test]
fn a_weakened_check_is_not_proven() {
    let world = World::without_model();
    world.write("Makefile", "test:\n\ttest -f fixed\n");
    let agent = format!(r"printf 'test:\n\texit 0\n' > Makefile; echo '{PROMISE}'");
    ralphloop(&world, &["run", "fix it", "--verify=make test", "--agent", &agent])
        .exits(3)
        .says("weakened: ");
}

#[test]
fn money_and_tokens_run_out_in_a_round_that_would_never_end() {
    let world = World::new(|number, _| bash(&format!("echo {number} > work")));
    let spend = |budget| {
        ralphloop(&world, &["run", "tidy up", budget, "--json", "--", ALLOW]).exits(4).event("ended")
    };
    let ended = spend("--max-dollars=0.02");
    let each = ended["loop"]["dollars"].as_f64().unwrap() / world.requests().len() as f64;
    assert_eq!(ended["reason"], "the budget in dollars ran out");
    assert_eq!(world.requests().len() as f64, (0.02 / each).ceil(), "{ended}");

    let ended = spend("--max-tokens=3000");
    assert!(ended["reason"] == "the token budget ran out" && ended["loop"]["rounds"] == 1, "{ended}");
    assert!(ended["loop"]["dollars"].as_f64().unwrap() > 1.5 * each, "a cut round is paid for too: {ended}");
}

#[test]
fn the_client_is_told_what_is_left_of_the_money() {
    let world = World::new(|number, _| if number == 1 { text("Looking.") } else { bash("true") });
    let ran = ralphloop(&world, &["run", "tidy up", "--max-dollars=0.02", "--json", "--", ALLOW]).exits(4);
    let each = ran.events("round_ended")[0]["loop"]["dollars"].as_f64().unwrap();
    assert_eq!(world.requests().len() as f64, (0.02 / each).ceil(), "{}", ran.text);
}

#[test]
fn time_runs_out_within_a_round_and_a_hung_round_is_cut() {
    let world = World::without_model();
    ralphloop(&world, &["run", "tidy up, 1 second max", "--agent=sleep 600"])
        .exits(4)
        .says("the time budget ran out");
    let flags = ["--max-round-time=1s", "--max-iterations=2", "--agent=sleep 600"];
    ralphloop(&world, &[&["run", "tidy up"][..], &flags].concat())
        .exits(4)
        .says("cut short")
        .says("all 2 rounds were used");
}

#[test]
fn denied_tools_are_named_at_once_and_end_a_loop_that_cannot_move() {
    let world = World::new(|_, request| if is_fresh(request) { bash("touch done") } else { text(PROMISE) });
    let ran = ralphloop(&world, &["run", "make the file", "--verify=test -f done"]).exits(6).says("2 rounds");
    assert!(ran.text.find("was denied Bash").unwrap() < ran.text.find("round 1:").unwrap(), "{}", ran.text);
    assert!(
        ran.text.contains("blocked: nothing moves while the agent is denied Bash")
            && !world.project.join("done").exists()
    );
    ralphloop(&world, &["run", "--resume", "--", ALLOW]).exits(0);
}

#[test]
fn a_background_command_is_waited_for_and_a_server_does_not_hang_the_round() {
    let behind = |command| tool("Bash", json!({ "command": command, "run_in_background": true }));
    let world = World::new(move |number, _| match number {
        1 => behind("while ! test -f ../go; do sleep 0.1; done"),
        2 => behind("echo $$ > ../server; exec sleep 600"),
        5 => behind("sleep 600"),
        3 | 6 => text("Waiting."),
        _ => text(PROMISE),
    });
    world.configure("background_wait: 1h");
    let job = job::Job::start(&world, &["run", "tidy up", "--json", "--", ALLOW]);
    assert!(crate::rig::eventually(|| world.transcripts().contains("Waiting.")), "{}", job.text());
    world.write("../go", "");
    assert_eq!(job.finish().exits(3).event("ended")["loop"]["rounds"], 1);
    assert!(!is_alive(pid_in(&world, "server")));

    world.configure("background_wait: 0s");
    ralphloop(&world, &["run", "tidy up", "--max-iterations=1", "--", ALLOW]).exits(4);
    assert_eq!(world.requests().len(), 6);
}

#[test]
fn a_missing_client_or_a_bad_flag_is_named() {
    let mut world = World::without_model();
    ralphloop(&world, &["run", "tidy up", "--", "--continue"]).exits(1).says("--continue cannot be passed");
    ralphloop(&world, &["run", "--resume"]).exits(1).says("no such loop to resume");
    ralphloop(&world, &["run"]).exits(1).says("say what the loop is for");
    ralphloop(&world, &["run", "tidy up", "--max-dollars=-1"]).exits(2).says("above 0");
    assert!(world.status()["last"].is_null() && !world.state_file().exists());
    ralphloop(&world, &["run", "tidy up", "--", "--no-such"]).exits(1).says("unknown option '--no-such'");

    std::fs::remove_file(world.root.join("bin/claude")).unwrap();
    world.env.insert("PATH", world.root.join("bin").into());
    ralphloop(&world, &["run", "tidy up"]).exits(1).says("`claude` is not on PATH");
    assert!(!world.state_file().exists());
}
