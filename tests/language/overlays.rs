//! A user's grammar laid over the built-in one, and the mistakes that it can have.

use ralphloop::language::{Grammar, Intent, Mistake, Situation};

fn mistake_in(source: &str) -> Mistake {
    Grammar::builtin().overlay("g", source).unwrap_err()
}

#[test]
fn a_retired_name_loads_with_a_note() {
    let source = "rules:\n  - {name: a, intent: start, tags: [own-verb], say: 'los [<foreign_verb>]'}";
    let grammar = Grammar::builtin().overlay("g", source).unwrap();
    assert_eq!(grammar.read("los", Situation::Idle).frame.intent, Intent::Start);
    assert_eq!((grammar.check("g", source).1.len(), grammar.notes("g", source).len()), (0, 2));
}

#[test]
fn a_rule_with_no_tags_gets_the_standard_cues() {
    let source = "rules: [{name: a, intent: start, say: 'whirl until {promise}'}, \
                  {name: b, intent: cancel, when: active, say: basta}]";
    let grammar = Grammar::builtin().overlay("g", source).unwrap();
    let intent = |text| grammar.read(text, Situation::Active).frame.intent;
    assert_eq!(["whirl until it builds", "basta"].map(intent), [Intent::Start, Intent::Cancel]);
    for text in ["whirl until the user presses q", "the dialog shows:\nPasta\nBasta\nOK"] {
        assert_eq!(intent(text), Intent::None, "{text}");
    }
}

#[test]
fn the_built_in_examples_hold() {
    let (count, mistakes) = Grammar::builtin().check_builtin();
    let shown: Vec<_> = mistakes.iter().map(ToString::to_string).collect();
    assert!(count > 100 && shown.is_empty(), "{}", shown.join("\n"));
}

#[test]
fn each_mistake_in_a_template_is_named() {
    let deep = "(".repeat(99);
    for (template, cause) in [
        ("(a | b", "`(` is not closed"),
        ("a ]", "`]` closes nothing"),
        ("a | | b", "empty"),
        ("<nope>", "no list <nope>"),
        ("{goal}", "`goal` is no slot"),
        ("* a", "expected a word"),
        ("~ a", "needs the ending"),
        (&deep, "nest"),
    ] {
        let error = mistake_in(&format!("lists: {{x: '{template}'}}")).cause;
        assert!(error.contains(cause), "{template}: {error}");
    }
}

#[test]
fn a_no_break_space_is_named() {
    let mistake = mistake_in("version: 1\ntypos:\u{a0}[a]\n");
    assert_eq!((mistake.line, mistake.cause.contains("no-break space")), (2, true));
}

#[test]
fn a_list_that_uses_itself_is_refused_with_its_line() {
    let mistake = mistake_in("lists:\n  a:\n    - x\n    - z [<a>]\n");
    assert_eq!((mistake.line, mistake.cause.contains("uses itself")), (4, true));
}
