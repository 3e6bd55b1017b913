//! Holds `docs/grammar.md` to what the program does.

use ralphloop::language::{Grammar, Intent, Kind, Part, Situation};
use serde_json::Value;

const PAGE: &str = include_str!("../../docs/grammar.md");

fn with(yaml: &str) -> Grammar {
    Grammar::builtin().overlay("docs/grammar.md", yaml).unwrap()
}

/// The names in the first column of the table with this header.
fn first_column(header: &str) -> Vec<&'static str> {
    let rows = PAGE.lines().skip_while(|line| !line.starts_with(header)).skip(2);
    let cells = rows.map_while(|row| row.strip_prefix("| ")?.split(" | ").next());
    let names: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert!(!names.is_empty(), "no table opens with {header}");
    names
}

#[test]
fn the_example_grammar_loads_passes_and_breaks_nothing() {
    let yaml = PAGE.split("```yaml").nth(1).unwrap().split("```").next().unwrap();
    let grammar = with(yaml);
    assert_eq!(grammar.check("docs/grammar.md", yaml), (4, Vec::new()));
    assert_eq!(grammar.check_builtin().1, []);
    assert_eq!(grammar.condition("alle Tests grün sind", "")[0].1, Part::Usual(Kind::Tests, None));
}

#[test]
fn the_tables_name_every_slot_and_class() {
    for (header, unknown) in [("| Slot |", "{nope}"), ("| Class |", "@nope")] {
        let mistake = Grammar::builtin().overlay("g", &format!("lists: {{x: '{unknown}'}}")).unwrap_err();
        let mut real: Vec<_> = mistake.cause.split_once("use one of ").unwrap().1.split(", ").collect();
        let mut documented = first_column(header);
        real.sort_unstable();
        documented.sort_unstable();
        assert_eq!(documented, real);
    }
}

#[test]
fn every_list_and_scope_that_is_named_exists() {
    for list in first_column("| List |") {
        with(&format!("lists: {{x: <{list}>}}"));
    }
    for scope in first_column("| `in` | Looks at") {
        with(&format!("cues: [{{name: c, why: w, for: [all], in: {scope}, weight: 0}}]"));
    }
}

#[test]
fn a_built_in_rule_can_be_turned_off() {
    let grammar = with("rules: [{name: iterate-on, intent: start, score: -99, say: iterate}]");
    let intent = |grammar: &Grammar| grammar.read("iterate on the logo", Situation::Idle).frame.intent;
    assert_eq!([intent(&Grammar::builtin()), intent(&grammar)], [Intent::Start, Intent::None]);
}

#[test]
fn the_built_in_cues_are_few_short_and_each_has_an_example() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/grammar")).unwrap();
    let read = |path| serde_saphyr::from_str::<Value>(&std::fs::read_to_string(path).unwrap()).unwrap();
    let cues: Vec<_> = files
        .flat_map(|file| read(file.unwrap().path())["cues"].as_array().cloned().unwrap_or_default())
        .collect();
    assert!((1..=70).contains(&cues.len()), "{} cues", cues.len());
    for cue in cues {
        assert!(cue["examples"].is_array() || cue["counter_examples"].is_array(), "{cue}");
        let templates =
            ["has", "lacks"].map(|key| cue[key].as_array().cloned().unwrap_or(vec![cue[key].clone()]));
        assert!(templates.iter().flatten().filter_map(Value::as_str).all(|text| text.len() <= 160), "{cue}");
    }
}
