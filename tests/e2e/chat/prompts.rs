//! Long prompts, as ralph users write them.

use crate::rig::{MAKEFILE, Session};

const FILE: (&str, &str) =
    ("PROMPT.md", "Rename one helper a round. At the end say <promise>RENAMED</promise>.\n");

#[test]
fn the_prompts_tag_ends_the_loop_and_a_heading_is_no_condition() {
    let mut chat = Session::new(&[]);
    chat.say("/ralph-loop \"Write the importer. Print <promise>FINISHED</promise> once it works.\"");
    assert_eq!(chat.round("touch a", "<promise>FINISHED</promise>").field("ending"), "claimed");
    let prompt = "Build one story.\n\n## Stop condition\n\nAfter each story, look at the list.";
    assert_eq!(chat.outer(prompt, "touch b; echo '<promise>COMPLETE</promise>'", &[]), 3);
    assert_eq!(chat.the_loop()["rounds"], 1);
}

#[test]
fn a_condition_in_the_body_gets_its_check() {
    for (prompt, ending) in [
        (
            "\"Fix the cache. Print <promise>DONE</promise> when all tests pass.\" --completion-promise DONE",
            "proven",
        ),
        (
            "Fix it.\n\nSuccess criteria:\n- All tests pass\n\nSay <promise>DONE</promise> when done.",
            "proven",
        ),
        (
            "Fix it.\n\nWhen complete:\n- Tests passing\n- README updated\n- Output: <promise>DONE</promise>",
            "claimed",
        ),
    ] {
        let mut chat = Session::new(&[MAKEFILE]);
        assert!(chat.say(&format!("/ralph-loop {prompt}")).promise("touch a").is_running(), "{prompt}");
        assert_eq!(
            [chat.field("promise"), chat.field("check"), chat.insist("touch ok")],
            ["DONE", "make test", ending]
        );
    }
}

#[test]
fn a_prompt_is_read_from_a_file_with_no_shell() {
    for words in ["\"$(cat PROMPT.md)\"", "@PROMPT.md", "--prompt-file PROMPT.md"] {
        let mut chat = Session::new(&[FILE]);
        assert!(chat.say(&format!("/ralph-loop {words}")).told.contains("Rename one helper"), "{words}");
        assert!(
            chat.work("touch a").told.contains("Rename one helper") && chat.field("promise") == "RENAMED"
        );
        chat.say("stop ralph").say(&format!("/ralph-loop {}", words.replace("PROMPT", "LOST")));
        assert!(chat.shown.contains("the prompt file LOST.md does not exist") && !chat.is_running());
    }
}

#[test]
fn the_command_line_takes_a_prompt_from_a_file_or_a_pipe_and_one_that_begins_with_a_dash() {
    let chat = Session::new(&[FILE]);
    for command in ["ralphloop start --prompt-file PROMPT.md", "ralphloop start --prompt-file - < PROMPT.md"]
    {
        chat.sh(command);
        assert_eq!(chat.field("promise"), "RENAMED");
        chat.sh("ralphloop cancel");
    }
    for prompt in ["---\ntitle: nightly\n---\nTidy the imports.", "- tidy the imports"] {
        chat.sh("rm -f \"$OUTSIDE/n\"");
        assert_eq!(chat.outer(prompt, "echo '<promise>COMPLETE</promise>'", &["--max-iterations", "2"]), 3);
        assert!(chat.world.read("../prompt1").contains(prompt) && chat.the_loop()["max_iterations"] == 2);
    }
}

#[test]
fn a_flag_that_is_nearly_ours_is_named_and_the_loop_starts() {
    let mut chat = Session::new(&[]);
    assert!(chat.say("/ralph-loop tidy the docs --max 5").is_running());
    assert!(
        chat.shown.contains("--max is no flag") && chat.shown.contains("--max-iterations"),
        "{}",
        chat.shown
    );
}
