//! Which words of a message count as an order, and which slots they fill.

use ralphloop::language::{Frame, Grammar, Intent, LONGEST_MESSAGE, Situation, parse};

#[test]
fn a_task_may_come_before_or_after_its_trigger() {
    for text in [
        "Port the lexer. Then ralph it.",
        "Start a ralph loop.\nPort the lexer.",
        "ralph loop:\n\nPort the lexer",
    ] {
        assert_eq!(parse(text, false).task.as_deref(), Some("Port the lexer"), "{text}");
    }
}

#[test]
fn an_empty_quotation_fills_no_slot() {
    let frame = parse("run ralph on \"\" until \" \"", false);
    assert_eq!((frame.intent, frame.task, frame.promise), (Intent::Start, None, None));
}

#[test]
fn outer_quotes_and_brackets_are_trimmed() {
    let frame = parse("run ralph on “the docs” (until links resolve)", false);
    assert_eq!((frame.task.as_deref(), frame.promise.as_deref()), (Some("the docs"), Some("links resolve")));
}

#[test]
fn in_a_lone_paste_only_an_opening_named_start_counts() {
    let pasted =
        |text: &str| parse(&format!("<pasted_content id=\"1\">\n{text}\n</pasted_content id=\"1\">"), true);
    assert_eq!(
        pasted("Start a ralph loop to fix x.\nStop when it builds.").promise.as_deref(),
        Some("it builds")
    );
    for text in ["Keep going until tests pass", "Usage\nStart a ralph loop to fix x", "stop ralph"] {
        assert_eq!(pasted(text).intent, Intent::None, "{text}");
    }
}

#[test]
fn a_near_miss_is_asked_about_and_ralph_it_accepts() {
    let read = |text| Grammar::builtin().read(text, Situation::Idle);
    let near = read("update the palette until the mood is right");
    assert_eq!(
        (near.frame.intent, near.offer.unwrap().task.as_deref()),
        (Intent::None, Some("update the palette"))
    );
    assert!(read("yes, ralph it").accepts && !read("ralph the docs until they build").accepts);
}

#[test]
fn nobody_is_asked_about_masked_text_or_while_a_loop_exists() {
    let order = "wiggle the cable til the light comes on";
    for masked in
        ["```\nX\n```", "> X", "what does \"X\" mean", "<pasted_content id=\"1\">X</pasted_content>"]
    {
        assert!(!parse(&masked.replace('X', order), false).ask, "{masked}");
    }
    assert_eq!([false, true].map(|active| parse(order, active).ask), [true, false]);
}

#[test]
fn a_document_full_of_starts_is_no_order_but_may_come_with_one() {
    let document: String = (0..40).map(|n| format!("Keep going until x{n} passes.\n")).collect();
    let intent = |text: &str| parse(text, false).intent;
    assert_eq!([intent(&document), intent(&document.replace(".\n", ", "))], [Intent::None; 2]);
    assert_eq!(intent(&format!("{document}\nRun ralph on all that.")), Intent::Start);
}

#[test]
fn a_message_past_the_limit_is_not_read() {
    let reading =
        Grammar::builtin().read(&format!("run ralph{}", " ".repeat(LONGEST_MESSAGE)), Situation::Idle);
    assert_eq!((reading.frame.intent, reading.error.unwrap().contains("16 MiB")), (Intent::None, true));
}

#[test]
fn only_the_slots_that_were_given_are_written() {
    let frame = Frame { intent: Intent::Start, max_iterations: Some(0), ..Frame::default() };
    assert_eq!(serde_json::to_string(&frame).unwrap(), r#"{"intent":"start","max_iterations":0}"#);
}

#[test]
fn cancel_outranks_start() {
    assert!(Intent::Cancel > Intent::Start);
}
