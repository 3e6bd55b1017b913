//! State files, settings and grammars as people save them read the same, or get a message that names the cause.

use serde_json::Value;

use crate::rig::World;

const STATE: &str = include_str!("../../../fixtures/formats/v1/ralph-loop.local.md");
const CONFIG: &str = include_str!("../../../fixtures/formats/v1/config.yaml");
const GRAMMAR: &str = include_str!("../../../fixtures/formats/v1/grammar.yaml");

/// What is made of the file, or what is held against it.
type Reader = fn(&World, &[u8]) -> Result<String, String>;

fn save(world: &World, name: &str, bytes: &[u8]) {
    let folder = world.project.join(".claude");
    std::fs::create_dir_all(folder.join("ralphloop")).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
}

fn output(world: &World, line: &str) -> Result<String, String> {
    let output = world.run("sh", &["-c", line]);
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if err.is_empty() { Ok(out) } else { Err(err) }
}

fn state(world: &World, bytes: &[u8]) -> Result<String, String> {
    save(world, "ralph-loop.local.md", bytes);
    let mut status = world.status();
    let Some(Value::Object(live)) = status["loops"].get_mut(0) else {
        return Err(status["last"]["reason"].to_string());
    };
    // The task is the user's own text, outer spaces included.
    live["task"] = live["task"].as_str().unwrap().trim().into();
    live.remove("id");
    Ok(Value::from(live.clone()).to_string())
}

fn config(world: &World, bytes: &[u8]) -> Result<String, String> {
    save(world, "ralphloop/config.yaml", bytes);
    output(
        world,
        "ralphloop start 'until the café opens' && ralphloop cancel >/dev/null && ralphloop explain 'loop until it builds'",
    )
}

fn grammar(world: &World, bytes: &[u8]) -> Result<String, String> {
    save(world, "ralphloop/grammar.yaml", bytes);
    let lines =
        r#"'{"text": "bleib dran bis es geht, max zwölf rounds"}' '{"text": "hör auf", "active": true}'"#;
    output(world, &format!("printf '%s\\n' {lines} | ralphloop parse --jsonl"))
}

/// The same text as editors, shells and other systems leave it.
fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let wide = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(unit).collect();
    let texts = [
        ("CR", text.replace('\n', "\r")),
        ("CRLF", crlf.clone()),
        ("CRLF at first", text.replacen('\n', "\r\n", 3)),
        ("CRLF later", crlf.replacen("\r\n", "\n", 3)),
        ("a byte-order mark", format!("\u{feff}{text}")),
        ("no last line end", text.trim_end().into()),
        ("blank lines around", format!("\n\n{text}\n\n")),
        ("a line of spaces", text.replacen('\n', "\n   \n", 2)),
        ("trailing spaces", text.replace('\n', " \n")),
        ("a comment line", text.replacen('\n', "\n# 19 µm, Гезе, 屈滅, 👨‍🔧\n", 1)),
        ("a comment after a value", text.replacen("1\n", "1 # so\n", 1).replacen("2\n", "2 # so\n", 1)),
    ];
    let encodings = [
        ("UTF-16LE", wide(u16::to_le_bytes)),
        ("UTF-16BE", wide(u16::to_be_bytes)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(text).0.into_owned()),
    ];
    texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(encodings).collect()
}

/// `same` and `refused` are edits of the sample; a refusal must hold the given cause.
#[track_caller]
fn check(read: Reader, sample: &str, parts: &[&str], same: &[[&str; 2]], refused: &[[&str; 3]]) {
    let world = World::without_model();
    let expected = read(&world, sample.as_bytes()).unwrap();
    assert!(parts.iter().all(|part| expected.contains(part)), "{expected}");
    let edited = |from: &str, to: &str| {
        assert!(sample.contains(from), "{from}");
        read(&world, sample.replace(from, to).as_bytes())
    };
    for (name, bytes) in forms(sample) {
        assert_eq!(read(&world, &bytes).as_ref(), Ok(&expected), "{name}");
    }
    for [from, to] in same {
        assert_eq!(edited(from, to).as_ref(), Ok(&expected), "{to}");
    }
    for [from, to, cause] in refused {
        let fault = edited(from, to).expect_err(to);
        assert!(fault.contains(cause), "{to}: {fault}");
    }
}

#[test]
fn state_files() {
    check(
        state,
        STATE,
        &["\"max_iterations\":20", "the café's tests pass", "\"running\""],
        &[["true", "TRUE"], ["20\n", "\"20\"\n"], ["20\n", "020\n"], ["20\n", "20.0\n"], ["\"s\"", "s"]],
        &[
            [STATE, "", "line 1: it does not begin with `---`"],
            ["---\nactive", "```\n---\nactive", "line 1: it does not begin with `---`"],
            ["---\nactive", "---\n---\nactive", "line 2: `---` is doubled"],
            ["true", "true.", "`active` must be true or false, not `true.`"],
            [": ", ":\u{a0}", "line 2: a no-break space"],
        ],
    );
}

#[test]
fn settings() {
    check(
        config,
        CONFIG,
        &["(test -f open)", "12 rounds, 1h 30m, 2M tokens", "detection is `named`"],
        &[
            ["version", "---\nversion"],
            ["named", "NAMED"],
            ["false", "False"],
            ["12\n", "\"12\"\n"],
            ["2000000", "2,000,000"],
            ["é", "e\u{301}"],
        ],
        &[
            ["version", "```yaml\nversion", "config.yaml:1: unexpected character"],
            ["named", "named.", "config.yaml:2: `detection` must be on, named or off, not `named.`"],
            ["named", "ｎａｍｅｄ", "config.yaml:2: `detection` must be"],
            [": ", ":\u{a0}", "config.yaml:1: a no-break space"],
        ],
    );
}

#[test]
fn grammars() {
    check(
        grammar,
        GRAMMAR,
        &["\"promise\":\"es geht\",\"max_iterations\":12", "cancel"],
        &[["version", "---\nversion"], ["ö", "o\u{308}"]],
        &[
            ["version", "```yaml\nversion", "grammar.yaml:1: unexpected character"],
            ["intent: start", "intent: START", "grammar.yaml:8: unknown variant `START`"],
            ["    intent: start\n", "", "grammar.yaml:7: missing field `intent`"],
            ["  zwölf", "\tzwölf", "grammar.yaml:5: tabs"],
            [": ", ":\u{a0}", "grammar.yaml:1: a no-break space"],
        ],
    );
}
