//! A loop in the real client, headless.

mod conditions;
mod input;
mod losses;
mod orders;
mod prompts;
mod restore;
mod sessions;
mod state_file;

use crate::rig::{World, bash, flat, text};

#[test]
fn a_sentence_starts_a_loop_and_the_promise_ends_it() {
    let world = World::new(|number, _| match number {
        1 | 3 => bash(&format!("echo {number} >> work")),
        2 => text("Some are fixed."),
        _ => text("All fixed.\n\n<promise>tests pass</promise>"),
    })
    .installed();
    let prompt = "Start a ralph loop to fix auth bugs, stop when tests pass";
    let shown: Vec<_> = world.say(prompt).shown().iter().map(|banner| flat(banner)).collect();
    assert_eq!(shown.len(), 3, "{shown:#?}");
    assert!(
        shown[0].contains("RALPH LOOP ACTIVE Task: fix auth bugs Iteration: 1 Stop when: tests pass"),
        "{}",
        shown[0]
    );
    assert!(
        shown[1].contains("Iteration 2/50") && shown[1].contains("Exit: <promise>tests pass</promise>"),
        "{}",
        shown[1]
    );
    assert!(shown[2].contains("ENDED: claimed"), "{}", shown[2]);

    assert!(world.told(1).contains("<promise>tests pass</promise>. Never give it falsely"));
    assert!(world.told(3).contains(prompt));
    assert_eq!((world.requests().len(), &world.status()["last_ending"]), (4, &"claimed".into()));
    assert!(!world.state_file().exists());
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "?? work");
}

#[test]
fn awkward_text_is_stored_and_repeated_byte_for_byte() {
    let task = "it's \"quoted\" # $(touch ran) `touch ran`\n---\nactive: false\n\t🎉 \\n";
    for prompt in [format!("Start a ralph loop: {task}"), format!("/ralph-loop {task}")] {
        let world = World::new(|number, _| match number {
            1 => bash("cat .claude/ralph-loop.local.md > ../state"),
            2 => text("Not yet."),
            _ => text("<promise>COMPLETE</promise>"),
        })
        .installed();
        world.say(&prompt);
        assert!(world.read("../state").ends_with(&format!("{task}\n")), "{}", world.read("../state"));
        assert!(world.told(3).contains(task), "{}", world.told(3));
        assert!(!world.project.join("ran").exists());
    }
}

#[test]
fn a_count_is_read_plainly_or_refused() {
    let limit = |value: &str| {
        let world = World::without_model();
        let answer = world.prompt(&format!("/ralph-loop tidy up --max-iterations {value}"));
        let state = std::fs::read_to_string(world.state_file()).unwrap_or_default();
        let line = state.lines().find_map(|line| line.strip_prefix("max_iterations: "));
        assert!(line.is_some() || answer.shown.contains("--max-iterations"), "{answer:?}");
        line.map(|number| number.parse::<u32>().unwrap())
    };
    assert_eq!(["08", "010", "ten", "0"].map(limit), [8, 10, 10, 0].map(Some));
    assert_eq!(["-1", "", "lots", "2.5", "99999999999999999999"].map(limit), [None; 5]);
}

#[test]
fn the_loop_follows_an_agent_that_changes_folder_until_its_limit() {
    let world = World::new(|number, _| match number % 2 {
        1 => bash("mkdir sub && cd sub && pwd > here"),
        _ => text("Deeper."),
    })
    .installed();
    let shown = world.say("run ralph on the folders, max 3 iterations").shown();
    assert!(flat(shown.last().unwrap()).contains("ENDED: limit"), "{shown:#?}");
    assert_eq!(world.requests().len(), 6);
    assert!(world.read("sub/sub/sub/here").contains("my project"));
    assert!(!world.project.join("sub/.claude").exists() && !world.state_file().exists());
}

#[test]
fn a_second_start_replaces_with_a_task_and_amends_without() {
    let world = World::without_model();
    world.prompt("start a ralph loop to fix the parser until it is fast");
    assert!(world.prompt("loop until it is small").shown.contains("CONDITION CHANGED"));
    let round = world.stop("<promise>it is fast</promise>").context;
    assert!(round.contains("fix the parser") && round.contains("<promise>it is small</promise>"), "{round}");

    assert!(flat(&world.prompt("start a ralph loop to write docs").shown).contains("replaces the loop"));
    let round = world.stop("Some.").context;
    assert!(round.contains("write docs") && !round.contains("parser"), "{round}");
    assert_eq!(std::fs::read_dir(world.project.join(".claude")).unwrap().count(), 2, "one file and its mark");
}

#[test]
fn a_promise_that_is_mentioned_or_old_ends_nothing() {
    let world = World::new(|number, _| match number {
        1 | 5 => text("<promise>DONE</promise>"),
        2 => text("I must not say <promise>DONE</promise> yet."),
        3 => text("The exit is `<promise>DONE</promise>`. Also <promise>done</promise>"),
        _ => text("> <promise>DONE</promise>\n\nThat was the last loop."),
    })
    .installed();
    world.configure("stall_after: 0");
    let start = "/ralph-loop tidy up --completion-promise DONE";
    let first = world.say(start);
    assert_eq!(world.requests().len(), 1);
    let shown = world.say_with(start, &["--resume", first.session()]).shown();
    assert!(flat(shown.last().unwrap()).contains("Spent: 4 rounds"), "{shown:#?}");
}

#[test]
fn an_agent_that_only_talks_is_stopped_by_us_and_not_by_the_client() {
    for (settings, reason) in [("", "nothing new in 3 rounds"), ("stall_after: 0", "no tool call")] {
        let world = World::new(|number, _| text(format!("Thought {number}."))).installed();
        world.configure(settings);
        let closing = flat(world.say("run ralph with no limit").shown().last().unwrap());
        assert!(closing.contains("ENDED: stalled") && closing.contains(reason), "{closing}");
        assert!(world.requests().len() <= 9 && !world.state_file().exists());
    }
}

#[test]
fn an_ordinary_chat_is_left_alone() {
    let world = World::new(|number, _| if number == 1 { bash("true") } else { text("Here.") }).installed();
    let turn = world.say("make the worker loop over the queue");
    assert_eq!((turn.shown().len(), world.requests().len()), (0, 2));
    assert!(!world.told(1).to_lowercase().contains("ralph loop"));
    assert!(!world.project.join(".claude").exists() && !world.config.join("ralphloop/projects").exists());
}

#[test]
fn the_command_line_starts_pauses_resumes_and_cancels() {
    let world = World::without_model();
    let state_after = |args: &[&str]| {
        world.ok("ralphloop", args);
        world.status()["state"].as_str().unwrap().to_owned()
    };
    assert!(world.status()["last_ending"].is_null());
    assert_eq!(state_after(&["start", "tidy the docs", "--max-iterations", "4"]), "running");
    assert!(world.stop("Hello.").context.contains("tidy the docs"));
    assert_eq!(state_after(&["pause"]), "paused");
    assert_eq!(world.stop("Hello.").context, "");
    assert_eq!(state_after(&["resume"]), "running");
    assert!(world.stop("Hello.").context.contains("tidy the docs"));
    assert_eq!(state_after(&["cancel"]), "none");
    assert_eq!(
        (world.stop("Hello.").context.as_str(), &world.status()["last_ending"]),
        ("", &"cancelled".into())
    );
}
