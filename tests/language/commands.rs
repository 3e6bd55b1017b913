//! `parse`, `explain` and `grammar check`.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::sandbox::{PROJECT, Sandbox, USER};

#[test]
fn parse_writes_one_frame_a_line_and_names_each_bad_one() {
    let lines: [&[u8]; 7] = [
        br#"{"text": "fix it and loop until `make` passes, an hour max", "id": 7}"#,
        b"not json",
        br#"{"text": 3}"#,
        br#"{"text": "stop", "active": true}"#,
        b"\xff\x00\xfe",
        br#"{"text": "cut"#,
        br#"{"text": "stop"}"#,
    ];
    let ran = Sandbox::new().run(&["parse", "--jsonl"], &lines.join(&b'\n'));
    let frames: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let start = json!({
        "intent": "start", "task": "fix it", "promise": "`make` passes", "max_seconds": 3600, "verify": "make"
    });
    assert_eq!(frames.len(), lines.len());
    assert_eq!(
        [&frames[0], &frames[3], &frames[6]],
        [&start, &json!({ "intent": "cancel" }), &json!({ "intent": "none" })]
    );
    for bad in [1, 2, 4, 5] {
        assert!(frames[bad]["intent"] == "none" && frames[bad]["error"].is_string(), "{}", frames[bad]);
        assert!(ran.stderr.contains(&format!("line {}: ", bad + 1)), "{ran:?}");
    }
    assert!(!ran.ok);
}

#[test]
fn explain_names_the_rule_or_the_veto() {
    let explain = |args: &[&str]| Sandbox::new().run(&[&["explain"], args].concat(), b"").stdout;
    let start = explain(&["keep going until tests pass"]);
    assert!(start.contains("keep-going-until") && start.contains("^^^^^^^^^^ promise"), "{start}");
    let veto = explain(&["make the worker loop until the queue is empty"]);
    assert!(veto.contains("intent: none") && veto.contains("someone-else-loops"), "{veto}");
    assert!(explain(&["stop"]).contains("intent: none"));
    assert!(explain(&["--active", "stop"]).contains("intent: cancel"));
}

#[test]
fn explain_opens_with_what_would_happen_under_the_setting() {
    let sandbox = Sandbox::new();
    for (detection, text, opening) in [
        ("on", "loop until it builds", "Starts a loop."),
        ("on", "I want it to keep going until tests pass", "Starts nothing by itself. The agent is asked"),
        ("named", "I want it to keep going until tests pass", "Starts nothing."),
        ("named", "loop until it builds", "Does nothing here: detection is `named`"),
        ("named", "run ralph", "Starts a loop."),
        ("off", "run ralph", "Does nothing here: detection is `off`"),
        ("off", "/ralph-loop tidy up", "Starts a loop."),
    ] {
        sandbox.write(USER, "config.yaml", &format!("detection: {detection}"));
        let shown = sandbox.run(&["explain", text], b"").stdout;
        assert!(shown.starts_with(opening), "{detection}: {shown}");
    }
}

#[test]
fn explain_fits_the_terminal() {
    let text = "- 日本語のヘルプを直して、それから設定画面の文言も全部そろえる 🎉\r\n- document\tthe \u{1b}[2J flag\n\
                keep going until the documentation builds without a single warning, at most a dozen rounds";
    for columns in [80, 50, 24] {
        let mut sandbox = Sandbox::new();
        sandbox.columns = columns;
        sandbox.write(USER, "config.yaml", "detection: named");
        let shown = sandbox.run(&["explain", "--", text], b"").stdout;
        assert!(shown.lines().all(|line| line.width() <= columns), "{shown}");
        assert!(shown.contains("max_iterations: 12") && !shown.contains(['\u{1b}', '\r', '\t']), "{shown}");
    }
}

#[test]
fn grammar_check_runs_the_examples_and_names_what_fails() {
    let sandbox = Sandbox::new();
    let check = |source: &str| {
        sandbox.write(PROJECT, "grammar.yaml", source);
        sandbox.run(&["grammar", "check"], b"")
    };
    let good = "rules:\n  - name: es\n    intent: start\n    say: sigue hasta que {promise}\n    examples:\n      \
                - {text: sigue hasta que compile, promise: compile}\n";
    let ran = check(good);
    assert!(ran.ok && ran.stdout.contains("grammar.yaml: 1 example, 0 failing"), "{ran:?}");

    let ran = check(&format!("{good}      - sigue así\n"));
    assert!(!ran.ok && ran.stderr.contains("grammar.yaml:7: \"sigue así\" reads as"), "{ran:?}");
    let ran = check(&good.replace("{promise}", "{meta}"));
    assert!(!ran.ok && ran.stderr.contains("grammar.yaml:4: `meta` is no slot"), "{ran:?}");
    // A phrase so wide that it starts on what the built-in grammar leaves alone.
    let ran = check("rules: [{name: wide, intent: start, say: keep going}]");
    assert!(!ran.ok && ran.stderr.contains("\"keep going\" reads as"), "{ran:?}");
    let ran = sandbox.run(&["grammar", "check", "missing.yaml"], b"");
    assert!(!ran.ok && ran.stderr.contains("missing.yaml does not exist"), "{ran:?}");
}
