//! The tags in an agent's reply count only where it states them.

use ralphloop::language::Grammar;

fn promised(reply: &str) -> bool {
    Grammar::builtin().signals(&reply.replace("TAG", "<promise>it's `ok`</promise>"), "it's `ok`").promised
}

#[test]
fn a_statement_counts() {
    for reply in [
        "TAG",
        "All green.\n\nTAG",
        "Done! **TAG**",
        "There are no failures left, so: TAG",
        "```\nlog\n```\nTAG",
        "I did not touch the tests. TAG",
        "<promise>\n it's `ok` \n</promise>",
        "Nothing fails any more TAG",
        "I couldn't say TAG before. Now I can:\nTAG",
        "The tests no longer fail and I didn't skip any: TAG",
    ] {
        assert!(promised(reply), "{reply}");
    }
}

#[test]
fn a_mention_does_not() {
    for reply in [
        "I must not say TAG yet.",
        "I'll output TAG when it is done.",
        "``TAG``",
        "```\nTAG\n```",
        "> TAG",
        "│ Exit: TAG │",
        "Exit: TAG",
        "You asked for \"TAG\".",
        "TAG would be a lie",
        "Should I say TAG?",
        "Once it is fixed I will write:\n\nTAG",
        "<promise>It's `ok`</promise>",
        "I can’t give TAG, two fail",
        "Not yet: TAG",
        "The loop ends with TAG",
    ] {
        assert!(!promised(reply), "{reply}");
    }
}

#[test]
fn an_answer_to_the_ask_counts_only_as_a_statement() {
    let read = |reply: &str| {
        let with = |tag| Grammar::builtin().signals(&reply.replace("TAG", tag), "x");
        [with("<loop>it boots</loop>").goal.as_deref() == Some("it boots"), with("<no-loop/>").declined]
    };
    for reply in
        ["TAG", "TAG\nI dropped one.", "Understood. TAG Will start now.", "TAG That is the editor's job."]
    {
        assert_eq!(read(reply), [true; 2], "{reply}");
    }
    for reply in
        ["`TAG`", "```xml\nTAG\n```", "> TAG", "I won't write TAG here.", "If it were, I would say TAG."]
    {
        assert_eq!(read(reply), [false; 2], "{reply}");
    }
}

#[test]
fn the_agents_own_checks_come_verbatim_and_in_order() {
    let signals = |reply: &str| Grammar::builtin().signals(reply, "x");
    let command = "test \"`cat a`\" = 'b c' && sort < in > out";
    for reply in
        ["TAG", "My check is TAG.", "I'll use TAG to prove it.", "It fails now:\n\nTAG\n\nOn to the fix."]
    {
        assert_eq!(
            signals(&reply.replace("TAG", &format!("<check>{command}</check>"))).checks,
            [command],
            "{reply}"
        );
    }
    assert_eq!(
        signals("<check>`make a`</check>\n<check>make b</check> <check>make a</check>").checks,
        ["make a", "make b"]
    );
    for reply in
        ["`TAG`", "```\nTAG\n```", "> TAG", "You said \"TAG\".", "I could use TAG.", "Should it be TAG?"]
    {
        let signals = signals(&reply.replace("TAG", "<check>make</check>"));
        assert!(signals.checks.is_empty() && !signals.no_check, "{reply}");
    }
    assert!(signals("<check>COMMAND</check>").checks.is_empty());
    for reply in ["<check>none</check>", "<check></check>", "No command fits. <no-check/>"] {
        assert!(signals(reply).no_check && signals(reply).checks.is_empty(), "{reply}");
    }
}
