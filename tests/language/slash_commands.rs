//! The prompt and the flags of `/ralph-loop`.

use ralphloop::language::{Grammar, Intent, Reading, Situation};

fn read(text: &str) -> Reading {
    Grammar::builtin().read(text, Situation::Idle)
}

#[test]
fn the_body_is_kept_byte_for_byte() {
    let task = "it's \"#1\" $(id)\n---\n🎉";
    for name in ["/ralph-loop", "/ralphloop:ralph-loop"] {
        let reading = read(&format!("{name} {task} --max-iterations 3"));
        assert_eq!((reading.body.as_deref(), reading.frame.max_iterations), (Some(task), Some(3)));
    }
}

#[test]
fn a_bad_flag_starts_nothing() {
    let reading = read("/ralph-loop fix it --max-iterations");
    assert_eq!(
        (reading.frame.intent, reading.error.as_deref()),
        (Intent::None, Some("--max-iterations needs a value"))
    );
}

#[test]
fn a_misspelt_flag_is_named_and_another_tools_flag_is_part_of_the_task() {
    let note = |text| {
        let reading = read(&format!("/ralph-loop {text}"));
        assert_eq!(reading.frame.intent, Intent::Start, "{text}");
        reading.notes.concat()
    };
    for text in ["x --max-iteration 20", "x --max-iter=20", "--max_itreations 3 x", "x --max 5", "x -n 5"] {
        assert!(note(text).contains("did you mean --max-iterations?"), "{text}");
    }
    assert!(
        note("x --timeout 2h").contains("--max-time?") && note("x --promise OK").contains("--completion")
    );
    for text in ["add --max-size and --epics", "add `--max-iter`", "\"add --max-iter\"", "add --max 5 to ls"]
    {
        assert_eq!(note(text), "", "{text}");
    }
}

#[test]
fn a_prompt_file_is_named_in_three_ways() {
    let file = |text| read(&format!("/ralph-loop {text}")).prompt_file;
    for text in ["@a.md", "\"$(cat a.md)\" --max-iterations 3", "$(< 'a.md')", "--prompt-file a.md"] {
        assert_eq!(file(text).as_deref(), Some("a.md"), "{text}");
    }
    for text in ["fix @a.md", "@a.md is wrong", "$(cat a.md | sh)", "$(rm a.md)"] {
        assert_eq!(file(text), None, "{text}");
    }
}

#[test]
fn a_condition_about_the_work_is_read_inside_quotes() {
    let promise = |text| read(&format!("/ralph-loop {text}")).frame.promise;
    assert_eq!(promise("\"fix it until tests pass\"").as_deref(), Some("tests pass"));
    assert_eq!(promise("\"show a spinner until the data arrives\""), None);
}

#[test]
fn a_count_has_its_plain_meaning_or_is_refused() {
    for (value, rounds) in [("08", 8), ("010", 10), ("ten", 10), ("0", 0), ("\"7\"", 7)] {
        assert_eq!(
            read(&format!("/ralph-loop x --max-iterations {value}")).frame.max_iterations,
            Some(rounds)
        );
    }
    for value in ["-1", "", "many", "0.4", "99999999999", "--verify x"] {
        let error = read(&format!("/ralph-loop x --max-iterations {value}")).error.unwrap();
        assert!(error.starts_with("--max-iterations "), "{value}: {error}");
    }
}
