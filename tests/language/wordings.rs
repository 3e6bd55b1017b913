//! The many wordings of an order, of a condition, and of a reply that gives or only mentions a tag.

use std::collections::BTreeMap;

use ralphloop::language::{Grammar, Kind, Part, Situation, Target, parse};

/// Fails with every wording that `label` files under another heading than its own.
fn hold(yaml: &str, label: impl Fn(&str, &str) -> String) {
    let table: BTreeMap<String, Vec<String>> = serde_saphyr::from_str(yaml).unwrap();
    let all = table.iter().flat_map(|(heading, texts)| texts.iter().map(move |text| (heading, text)));
    let read = all.map(|(heading, text)| (heading, text, label(heading, text)));
    let misses = read.filter(|(heading, _, got)| *heading != got);
    let misses: Vec<_> =
        misses.map(|(heading, text, got)| format!("{text:?} is {got}, not {heading}")).collect();
    assert!(!table.is_empty() && misses.is_empty(), "{}", misses.join("\n"));
}

fn parts(promise: &str) -> Vec<Part> {
    Grammar::builtin().condition(promise, "").into_iter().map(|(_, part)| part).collect()
}

fn intent(text: &str, active: bool) -> String {
    format!("{:?}", parse(text, active).intent).to_lowercase()
}

#[test]
fn an_order_starts_a_loop_and_its_look_alikes_do_not() {
    let outcome = |heading: &str, text: &str| match heading {
        "ask" if parse(text, false).ask => "ask".into(),
        _ => intent(text, false),
    };
    hold(include_str!("../../fixtures/messages/wordings/starts.yaml"), outcome);
    hold(include_str!("../../fixtures/messages/wordings/near-misses.yaml"), |_, text| intent(text, false));
    hold(include_str!("../../fixtures/messages/wordings/ralph.yaml"), |_, text| intent(text, false));
    hold(include_str!("../../fixtures/messages/wordings/statements.yaml"), outcome);
}

#[test]
fn an_order_is_found_after_a_long_preamble_in_any_shape() {
    let order = "keep going until the tests pass, 9 rounds max";
    let preambles = [
        "so I was looking at it and I tried to fix the 3 things and then like the build just broke again "
            .repeat(30)
            + "so ",
        "The upload retries 3 times, then stops. I want to keep that. Fix the errors in the loop.\n"
            .repeat(200),
        (0..150)
            .map(|n| format!("- add field{n} with no more than 3 labels, and update its tests\n"))
            .collect(),
        "worker: loop until done 5\n".repeat(40_000) + "\n",
    ];
    for preamble in preambles {
        let frame = parse(&format!("{preamble}{order}"), false);
        let slots = (frame.promise.as_deref(), frame.max_iterations);
        assert_eq!(slots, (Some("the tests pass"), Some(9)), "{}", &preamble[..40]);
    }
}

#[test]
fn a_doubtful_order_is_asked_about_and_a_plain_message_is_not() {
    for (text, asked) in [
        ("I want it to keep going until tests pass", true),
        ("loop until the queue is empty", true),
        ("retry until the server is up", true),
        ("keep going until", true),
        ("make the worker loop until the queue is empty", true),
        ("fix the tests and keep going", false),
        ("keep going", false),
        ("why does it loop until tests pass?", false),
    ] {
        let reading = Grammar::builtin().read(text, Situation::Idle);
        assert_eq!([reading.offer.is_some(), reading.frame.ask], [asked; 2], "{text}");
    }
}

#[test]
fn plain_orders_start_with_no_model() {
    for lead in ["y ", "we should ", "yes, and make sure you ", "/plan.run ", "3 and 4 "] {
        let frame = parse(&format!("{lead}keep going until pytest -k metric passes"), false);
        assert_eq!((frame.promise.as_deref(), frame.task), (Some("pytest -k metric passes"), None), "{lead}");
    }
    for text in [
        "Fix the leak. Stop when valgrind is quiet",
        "only come back when it builds",
        "keep going till the end",
    ] {
        assert_eq!(intent(text, false), "start", "{text}");
    }
}

#[test]
fn stop_ralph_cancels_whatever_follows() {
    for rest in [
        " and write the changelog",
        " it is lost",
        "?",
        ". What does that mean?",
        "\n```\nlog\n```",
        " from this",
    ] {
        assert_eq!(intent(&format!("stop ralph{rest}"), true), "cancel", "{rest}");
    }
}

#[test]
fn a_loop_is_steered_by_words_about_it_and_not_by_words_about_code() {
    hold(include_str!("../../fixtures/messages/wordings/steering.yaml"), |_, text| intent(text, true));
}

#[test]
fn a_condition_gets_its_own_check_and_a_narrower_one_gets_none() {
    hold(include_str!("../../fixtures/messages/wordings/conditions.yaml"), |_, promise| {
        match &parts(promise)[..] {
            [Part::Usual(kind, None)] => format!("{kind:?}").to_lowercase(),
            [Part::Checklist(_)] => "checklist".into(),
            [Part::Other] => "other".into(),
            several => format!("{several:?}"),
        }
    });
}

/// A part in the short form that heads its wordings in `goals.yaml`.
fn brief(part: &Part) -> String {
    match part {
        Part::Subset(subset, None) => format!("{subset:?}"),
        Part::Runner(words) => format!("Runner({})", words.join("|")),
        Part::Number(Target { measure, comparison, or_past, bound, unit, name }) => {
            let comparison = if *or_past { "Reaches".into() } else { format!("{comparison:?}") };
            let name = name.as_ref().map(|name| format!("{name} of ")).unwrap_or_default();
            format!("{name}{measure:?} {comparison} {bound}{}", unit.as_deref().unwrap_or_default())
        }
        Part::InARow(times, part) => format!("{times} x {}", brief(part)),
        Part::Usual(kind, None) => format!("{kind:?}"),
        other => format!("{other:?}"),
    }
    .replace('"', "")
}

#[test]
fn subsets_numbers_searches_streaks_and_ci_are_read_from_a_whole_order() {
    hold(include_str!("../../fixtures/messages/wordings/goals.yaml"), |_, words| {
        let order = if words.contains("until") { words.into() } else { format!("keep going until {words}") };
        let frame = parse(&order, false);
        let [promise, task] = [frame.promise, frame.task].map(Option::unwrap_or_default);
        let (_, parts): (Vec<_>, Vec<_>) = Grammar::builtin().condition(&promise, &task).into_iter().unzip();
        let commands: Vec<_> = parts.iter().filter_map(Part::command).collect();
        assert_eq!(frame.verify.unwrap_or_default(), commands.join(" && "), "{words}");
        parts.iter().map(brief).collect::<Vec<_>>().join(" + ")
    });
}

#[test]
fn a_check_that_is_demanded_apart_from_the_condition_counts() {
    hold(include_str!("../../fixtures/messages/wordings/demands.yaml"), |_, words| {
        let parts =
            Grammar::builtin().conditions_in(&words.replace("GO", "keep going until tests pass"), None);
        let found = Vec::from_iter(parts.iter().map(|(_, part)| brief(part)));
        if found.is_empty() { "nothing".into() } else { found.join(" + ") }
    });
}

#[test]
fn a_verb_that_is_split_round_a_pronoun_is_a_task() {
    for task in ["speed it up", "slim them down"] {
        assert_eq!(
            parse(&format!("{task} and keep going until tests pass"), false).task.as_deref(),
            Some(task)
        );
    }
}

#[test]
fn what_is_protected_ignored_or_restored_is_in_the_frame() {
    hold(include_str!("../../fixtures/messages/wordings/provisos.yaml"), |heading, words| {
        let frame =
            parse(&words.replace("GO", "keep going until tests pass"), heading.ends_with("in a loop"));
        let mut found = Vec::from_iter(frame.protect.iter().map(|path| format!("protect {path}")));
        found.extend(frame.ignore.iter().map(|tests| format!("ignore {tests}")));
        found.extend(frame.skip_optional.then(|| "skip optional".into()));
        found.extend(frame.skip_sections.iter().map(|name| format!("skip {name}")));
        found.extend(frame.restore.map(|to| format!("restore {to:?}")));
        found.extend(frame.verify.map(|line| format!("verify {line}")));
        let left = parts(frame.promise.as_deref().unwrap_or_default());
        if words.contains("until") || words.contains("GO") {
            let is_plain = matches!(left[..], [Part::Usual(Kind::Tests, None) | Part::Checklist(_)]);
            found.extend((!is_plain && !heading.starts_with("verify")).then(|| format!("{left:?}")));
        }
        let found = if found.is_empty() { "nothing".into() } else { found.join(", ") };
        if heading.ends_with("in a loop") { format!("{found} in a loop") } else { found }
    });
}

#[test]
fn checks_that_are_listed_in_a_sentence_all_stay_in_its_condition() {
    use Kind::*;
    for (promise, kinds) in [
        ("tests, lint and typecheck pass", &[Tests, Lint, Types][..]),
        ("build, tests, and lint are green", &[Build, Tests, Lint]),
        ("it builds, lint is clean, tests pass", &[Build, Lint, Tests]),
        ("it compiles and passes the tests", &[Build, Tests]),
        ("there are no type errors & the linter is happy", &[Types, Lint]),
    ] {
        let frame = parse(&format!("loop until {promise}, then build and push it"), false);
        assert_eq!(frame.promise.as_deref(), Some(promise));
        assert_eq!(parts(promise), Vec::from_iter(kinds.iter().map(|&kind| Part::Usual(kind, None))));
    }
}

#[test]
fn a_tag_counts_when_it_is_given_and_not_when_it_is_mentioned() {
    hold(include_str!("../../fixtures/messages/wordings/replies.yaml"), |heading, reply| {
        let (_, name) = heading.split_once('_').unwrap();
        let reply = reply.replace("TAG", &format!("<{name}>DONE</{name}>"));
        let signals = Grammar::builtin().signals(&reply, "DONE");
        format!("{}_{name}", if signals.promised || signals.blocked.is_some() { "gives" } else { "mentions" })
    });
}

#[test]
fn no_length_of_a_paste_makes_an_order_of_a_piece_of_it() {
    for unit in ["loop until `x` \"stop ralph\" (run\n", "Do not ever run ralph on the docs. "] {
        let sizes = (0..unit.len()).map(|shift| (shift, 20_000)).chain([(0, 1_000_000)]);
        for (shift, size) in sizes {
            let (pad, paste) = ("x".repeat(shift), unit.repeat(size / unit.len()));
            let text = format!("Why does the {pad} log say this? {paste}{pad}");
            assert_eq!(intent(&text, true), "none", "{unit} {shift} {size}");
        }
    }
}
