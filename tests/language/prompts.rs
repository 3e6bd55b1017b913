//! The promise and the conditions in a prompt that is a document.

use ralphloop::language::{Grammar, Kind, Part};

fn promise(prompt: &str) -> Option<String> {
    Grammar::builtin().read_start(prompt).frame.promise
}

fn checks(prompt: &str) -> Vec<Part> {
    Grammar::builtin().conditions_in(prompt, Some("DONE")).into_iter().map(|(_, part)| part).collect()
}

#[test]
fn the_prompts_own_tag_is_the_promise() {
    for prompt in [
        "Port it. Print <promise>DONE</promise> once it works.",
        "Port it until the demo runs.\n\nThen say `<promise>DONE</promise>`.",
        "Port it.\n```\n<promise>DONE</promise>\n```",
        "If stuck, say <promise>HELP</promise>. If not, end on <promise> DONE </promise>.",
        "On <promise>BLOCKED</promise> I step in.\nEnd with <promise>DONE</promise>",
        "keep going until tests pass, then print <promise>DONE</promise>",
    ] {
        assert_eq!(promise(prompt).as_deref(), Some("DONE"), "{prompt}");
    }
}

#[test]
fn a_heading_or_a_scrap_of_a_document_is_no_promise() {
    for prompt in [
        "Build one story.\n\n## Stop condition\n\nAfter each story, look at the list.",
        "Build the page.\n- Show a spinner until the data arrives\n- Add a footer\nBe brief.",
    ] {
        assert_eq!(promise(prompt), None, "{prompt}");
    }
    for prompt in
        ["Port it.\nStop when the demo runs.\nBe brief.", "fix it until the demo runs\nSee the log."]
    {
        assert_eq!(promise(prompt).as_deref(), Some("the demo runs"), "{prompt}");
    }
}

#[test]
fn conditions_in_the_body_are_found() {
    let [tests, lint] = [Kind::Tests, Kind::Lint].map(|kind| Part::Usual(kind, None));
    for prompt in [
        "Fix it. Print <promise>DONE</promise> when all tests pass.",
        "When tests pass output DONE.",
        "1. Fix it\n2. Repeat until the tests pass\n3. Say DONE",
    ] {
        assert_eq!(checks(prompt), std::slice::from_ref(&tests), "{prompt}");
    }
    let listed = "## Success criteria\n\n- [ ] No lint errors\n- Tests pass (80% coverage)\n- `make e2e` passes\n\n\
                  Say DONE when finished.\n- use tabs";
    assert_eq!(checks(listed), [lint, tests, Part::Other, Part::Command("make e2e".into())]);
}

#[test]
fn a_step_on_the_way_is_no_condition_for_the_end() {
    assert_eq!(checks("When tests pass, commit. Say DONE when the page looks right."), []);
}

#[test]
fn a_bound_on_coverage_counts_wherever_it_is_demanded() {
    let grammar = Grammar::builtin();
    let bound = grammar.condition("coverage is at least 75%", "").remove(0).1;
    for prompt in [
        "Test the cart, 75% coverage at least. Keep going until done.",
        "Port it. I want at least 75% coverage.",
    ] {
        assert_eq!(checks(prompt), [bound.clone(), Part::Other], "{prompt}");
        assert_eq!(grammar.conditions_in(prompt, None).len(), 1, "{prompt}");
    }
    for prompt in [
        "We have 75% coverage. Port it.",
        "Make the job fail below at least 75% coverage.",
        "Port it, 75% coverage is not needed.",
    ] {
        assert_eq!(checks(prompt), [], "{prompt}");
    }
}
