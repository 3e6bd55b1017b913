//! Each sample in `fixtures/formats/` opens whole, and a file from a newer version is named and kept.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/formats");
/// Where the samples say that their project is.
const SAMPLE_ROOT: &str = "/home/me/cafe";
const STATE: &str = "cafe/.claude/ralph-loop.local.md";

/// A project in `cafe/` and a configuration folder in `config/`.
struct Scratch {
    dir: tempfile::TempDir,
    /// Our folder for the project.
    own: PathBuf,
}

impl Scratch {
    fn new() -> Self {
        let mut scratch = Self { dir: tempfile::tempdir().unwrap(), own: PathBuf::new() };
        fs::create_dir_all(scratch.at("cafe/.claude")).unwrap();
        scratch.run(&["start", "anything"]);
        scratch.run(&["cancel"]);
        scratch.own =
            fs::read_dir(scratch.at("config/ralphloop/projects")).unwrap().next().unwrap().unwrap().path();
        fs::remove_dir_all(scratch.own.join("journal")).unwrap();
        scratch
    }

    fn at(&self, path: impl AsRef<Path>) -> PathBuf {
        self.dir.path().canonicalize().unwrap().join(path)
    }

    fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.at(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.at(path)).unwrap()
    }

    /// Puts a sample in place, moved to this project, and returns its text.
    fn put(&self, sample: &str, path: impl AsRef<Path>) -> String {
        let root = json!(self.at("cafe")).to_string();
        let text = self.read(Path::new(SAMPLES).join(sample)).replace(SAMPLE_ROOT, root.trim_matches('"'));
        self.write(path, &text);
        text
    }

    /// Puts the loop of a folder of samples in place, with its state file and baseline. Returns the record's path and content.
    fn put_loop(&self, folder: &str) -> (PathBuf, Value) {
        let record: Value =
            serde_json::from_str(&self.put(&format!("{folder}/live.json"), "record")).unwrap();
        let id = record["id"].as_str().unwrap();
        let path = self.own.join(format!("live/{id}.json"));
        self.put(&format!("{folder}/live.json"), &path);
        self.put(&format!("{folder}/ralph-loop.local.md"), STATE);
        let baseline = Path::new(SAMPLES).join(folder).join("baseline");
        for file in
            walkdir::WalkDir::new(&baseline).into_iter().flatten().filter(|file| file.path().is_file())
        {
            let copy = self.own.join("baselines").join(id).join(file.path().strip_prefix(&baseline).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file.path(), &copy).unwrap();
        }
        fs::create_dir_all(self.own.join("baselines").join(id).join("refs")).unwrap();
        (path, record)
    }

    /// All that the program prints.
    fn feed(&self, args: &[&str], input: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ralphloop"));
        command.args(args).current_dir(self.at("cafe")).env_remove("RALPHLOOP_OFF").env("COLUMNS", "200");
        command.env("CLAUDE_CONFIG_DIR", self.at("config")).env("CLAUDE_PROJECT_DIR", self.at("cafe"));
        // `doctor` must not find the user's own client.
        if args == ["doctor"] {
            command.env("PATH", self.dir.path());
        }
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn run(&self, args: &[&str]) -> String {
        self.feed(args, "")
    }

    fn hook(&self, name: &str, text: &str) -> String {
        let event = json!({ "hook_event_name": name, "session_id": "s", "prompt": text, "last_assistant_message": text });
        self.feed(&["hook"], &event.to_string())
    }

    fn status(&self) -> Value {
        serde_json::from_str(&self.run(&["status", "--json"])).unwrap()
    }
}

/// Every value in `sample` is in `found`, which may have gained fields.
#[track_caller]
fn assert_holds(found: &Value, sample: &Value, path: &str) {
    match sample {
        Value::Object(fields) => {
            for (key, value) in fields {
                let found = found.get(key).unwrap_or_else(|| panic!("{path}.{key} is lost from {found}"));
                assert_holds(found, value, &format!("{path}.{key}"));
            }
        }
        Value::Array(items) if found.as_array().map(Vec::len) == Some(items.len()) => {
            found
                .as_array()
                .unwrap()
                .iter()
                .zip(items)
                .for_each(|(found, item)| assert_holds(found, item, path));
        }
        _ => assert_eq!(found, sample, "{path}"),
    }
}

#[track_caller]
fn assert_says(output: &str, parts: &[&str]) {
    let words = output.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().for_each(|part| assert!(words.contains(part), "no {part:?} in {output}"));
}

#[test]
fn every_kind_of_state_file_opens() {
    let ours = json!({
        "state": "running", "task": "Fix the menu.", "iteration": 2, "max_iterations": 20, "max_seconds": 7200,
        "max_tokens": 500_000, "promise": "the café's tests pass", "started_at": "2026-01-02T10:00:00Z", "session_id": "s",
    });
    let official = json!({
        "state": "running", "task": "Port the café's price list to the new schema.", "iteration": 3, "max_iterations": 0,
        "promise": "DONE", "started_at": "2026-01-02T10:00:00Z", "session_id": null,
    });
    let agent = json!({
        "task": "Tighten the wording of the café's menu.", "iteration": 2, "max_iterations": 6, "promise": "POLISHED",
    });
    let epic = json!({ "check": "epic shop-4f2", "iteration": 4, "max_iterations": 12, "started_at": "2026-01-02T10:00:00Z" });
    for (sample, name, expected, kept) in [
        ("ralph-loop", "ralph-loop", ours, "Keep the \"daily special\" as it is.\n"),
        ("official", "ralph-loop", official, "completion_promise: \"DONE\"\n"),
        ("agent-loop", "agent-loop", agent, "max_iterations: 6 # a middling task\n"),
        ("bd-epic-loop", "bd-epic-loop", epic, "last_open_count: 7\n"),
    ] {
        let (scratch, path) = (Scratch::new(), format!("cafe/.claude/{name}.local.md"));
        scratch.put(&format!("v1/{sample}.local.md"), &path);
        assert_holds(&scratch.status()["loops"][0], &expected, sample);
        scratch.run(&["pause"]);
        assert!(
            scratch.read(&path).contains("active: false\n") && scratch.read(&path).contains(kept),
            "{sample}"
        );
    }
}

#[test]
fn a_loop_that_the_official_plugin_started_runs_to_its_end() {
    let scratch = Scratch::new();
    scratch.put("v1/official.local.md", STATE);
    assert_says(&scratch.hook("Stop", "Working."), &["Iteration 4", "Port the café's price list"]);
    assert_says(&scratch.hook("Stop", "<promise>DONE</promise>"), &["ENDED: claimed"]);
    assert!(!scratch.at(STATE).exists());
}

/// Where each field of format 1 is now.
fn moved(old: &Value) -> Value {
    let pick =
        |from: &Value, keys: &str| Value::from_iter(keys.split(' ').map(|key| (key, from[key].clone())));
    let mut new = pick(old, "id resumes replaces file started_at");
    new["order"] = pick(old, "dir prompt task foreign_task promise edited_promise launch");
    new["order"]["conditions"] = json!([pick(&old["check"], "runners")]);
    new["order"]["baseline"]["v1"] = old["baseline"].clone();
    new["holder"] = pick(old, "origin session");
    new["holder"]["process"]["id"] = old["host"].clone();
    new["holder"]["turn"] = pick(&old["watch"], "unanswered used_tools continuations waited free_stops");
    new["holder"]["turn"]["cursor"] = old["watch"]["read"].clone();
    new["progress"] = pick(old, "iteration limits spent agent_sets_limit open rounds changed notes");
    new["progress"]["observations"] = json!([pick(&old["finding"], "detail left items")]);
    new["progress"]["tree_after_check"] = old["finding"]["tree_after"].clone();
    new
}

#[test]
fn a_live_record_and_its_state_file_are_written_back_whole() {
    for version in ["v1", "v2"] {
        let scratch = Scratch::new();
        let (path, sample) = scratch.put_loop(version);
        let state = scratch.read(STATE);
        scratch.run(&["pause"]);
        assert_eq!(scratch.read(STATE), state.replace("active: true", "active: false"));
        let written: Value = serde_json::from_str(&scratch.read(path)).unwrap();
        let mut expected = if version == "v1" { moved(&sample) } else { sample };
        for changes in ["clock", "staged", "file_stamp"] {
            expected[changes] = written[changes].clone();
        }
        assert_holds(&written, &expected, version);
    }
}

#[test]
fn a_baseline_still_knows_its_files_and_their_text() {
    let pack = fs::read_dir(format!("{SAMPLES}/v1/baseline"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .max()
        .unwrap();
    let tests = fs::read_to_string(pack).unwrap();
    for version in ["v1", "v2"] {
        for (now, expected) in
            [(tests.as_str(), "ENDED: proven"), (tests.split("\n\n").next().unwrap(), "test_special")]
        {
            let scratch = Scratch::new();
            scratch.put_loop(version);
            scratch.run(&["resume"]);
            scratch.write("cafe/tests/test_menu.py", now);
            scratch.write("cafe/open/sign", "");
            assert_says(&scratch.hook("Stop", "<promise>the café's tests pass</promise>"), &[expected]);
        }
    }
}

#[test]
fn the_state_that_a_restore_replaced_can_be_had_back() {
    let scratch = Scratch::new();
    let (_, record) = scratch.put_loop("v2");
    scratch.put(
        "v2/undo.json",
        scratch.own.join("baselines").join(record["id"].as_str().unwrap()).join("undo.json"),
    );
    assert_says(&scratch.run(&["restore", "--undo"]), &["before the last restore"]);
    assert_says(&scratch.read("cafe/tests/test_menu.py"), &["test_special"]);
}

#[test]
fn a_loop_of_format_1_in_a_repository_is_compared_with_its_commit_and_its_loose_files() {
    for (gutted, expected) in
        [("none", "ENDED: proven"), ("tea", "`test_tea` was deleted"), ("cake", "`test_cake` was deleted")]
    {
        let scratch = Scratch::new();
        let write = |name| {
            scratch.write(
                format!("cafe/tests/test_{name}.py"),
                &format!("def test_{name}():\n    assert {name}()\n"),
            )
        };
        write("tea");
        // With this author and time, the commit is the one that the sample names.
        for args in ["init -q --object-format=sha1", "add -A", "commit -qm start"] {
            let mut git = Command::new("git");
            git.args(args.split(' '))
                .current_dir(scratch.at("cafe"))
                .env("GIT_CONFIG_GLOBAL", scratch.at("none"));
            for who in ["AUTHOR", "COMMITTER"] {
                let facts = [("NAME", "a"), ("EMAIL", "a@example.com"), ("DATE", "2026-01-02T09:00:00Z")];
                git.envs(facts.map(|(what, value)| (format!("GIT_{who}_{what}"), value)));
            }
            assert!(git.status().unwrap().success());
        }
        write("cake");
        scratch.put_loop("v1/in-git");
        scratch.write(format!("cafe/tests/test_{gutted}.py"), "");
        scratch.write("cafe/open/sign", "");
        assert_says(&scratch.hook("Stop", "<promise>`cd open` passes</promise>"), &[expected]);
    }
}

#[test]
fn a_journal_entry_is_reported_and_can_be_resumed() {
    let scratch = Scratch::new();
    let sample: Value =
        serde_json::from_str(&scratch.put("v1/journal.json", scratch.own.join("journal/00000001-a.json")))
            .unwrap();
    let expected = json!({
        "ending": "blocked", "reason": "I need the supplier's number", "ended_at": "2026-01-02T10:01:30Z",
        "task": "restock the café", "check": "TODO.md", "rounds": 2, "seconds": 90, "tokens": 2400,
        "left": ["Order more tea"], "history": [{ "round": 1, "failures": 1 }, { "round": 2 }],
    });
    assert_holds(&serde_json::from_str(&scratch.run(&["log", "last", "--json"])).unwrap(), &expected, "log");

    assert_says(&scratch.hook("UserPromptSubmit", "resume ralph"), &["RESUMED"]);
    let id = scratch.status()["loops"][0]["id"].as_str().unwrap().to_owned();
    let resumed: Value =
        serde_json::from_str(&scratch.read(scratch.own.join(format!("live/{id}.json")))).unwrap();
    let list = &sample["check"]["checklist"];
    let expected = json!({
        "order": {
            "prompt": sample["prompt"], "promise": sample["promise"], "baseline": { "v1": sample["baseline"] },
            "conditions": [{ "name": list["name"], "path": list["path"], "seen": list["at_start"] }],
        },
        "progress": { "limits": sample["limits"] },
    });
    assert_holds(&resumed, &expected, "resumed");

    scratch.put("v2/journal.json", scratch.own.join("journal/00000002-b.json"));
    let expected = json!({ "ending": "cancelled", "check": "cd open", "rounds": 2, "tokens": 1200 });
    assert_holds(
        &serde_json::from_str(&scratch.run(&["log", "2757b45f", "--json"])).unwrap(),
        &expected,
        "log",
    );
}

#[test]
fn goals_reviews_and_climbs_open_whole() {
    let scratch = Scratch::new();
    let log = |sample: &str| -> Value {
        scratch.put(&format!("v2/journal-{sample}.json"), scratch.own.join("journal/00000001-a.json"));
        serde_json::from_str(&scratch.run(&["log", "last", "--json"])).unwrap()
    };
    let found = [
        "nothing found",
        "passed, 2 times in a row",
        "150",
        "no command checks \"the menu looks right\"",
        "seen to pass; never seen to fail",
        "in round 3, the menu has no prices",
    ];
    assert_holds(
        &log("goals"),
        &json!({ "evidence": found.map(|found| json!({ "found": found })) }),
        "goals",
    );
    let rounds =
        json!([{ "number": 80.0, "note": "Tried a cache." }, { "number": 95.0, "taken_back": true }]);
    assert_holds(&log("climb"), &json!({ "best_number": 80.0, "history": rounds }), "climb");
}

fn offer_path(scratch: &Scratch) -> PathBuf {
    scratch.own.join(format!("offers/{:016x}", xxhash_rust::xxh3::xxh3_64(b"s")))
}

#[test]
fn an_offer_is_taken_up() {
    let scratch = Scratch::new();
    let sample: Value = serde_json::from_str(&scratch.put("v1/offer.json", offer_path(&scratch))).unwrap();
    scratch.hook("UserPromptSubmit", "ralph it");
    assert_eq!(scratch.status()["loops"][0]["promise"], sample["offer"]["frame"]["promise"]);
    assert!(scratch.read(STATE).contains(sample["offer"]["message"].as_str().unwrap()));
}

#[test]
fn settings_and_a_grammar_take_effect_with_no_fault() {
    let scratch = Scratch::new();
    scratch.put("v1/config.yaml", "config/ralphloop/config.yaml");
    scratch.put("v1/grammar.yaml", "config/ralphloop/grammar.yaml");
    assert_says(&scratch.run(&["doctor"]), &["ok Settings and grammars load. Detection is `named`"]);
    assert_says(&scratch.run(&["grammar", "check"]), &["grammar.yaml: 3 examples, 0 failing"]);
    assert_says(
        &scratch.run(&["start", "bleib dran bis the café opens"]),
        &["(test -f open)", "12 rounds, 1h 30m, 2M"],
    );
}

#[test]
fn a_pulse_tells_that_the_hook_has_fired() {
    let scratch = Scratch::new();
    scratch.write(format!("config/ralphloop/plugin/bin/ralphloop{}", std::env::consts::EXE_SUFFIX), "");
    let path = "config/ralphloop/last-session";
    let sample = scratch.put("v1/last-session", path);
    assert_says(&scratch.run(&["doctor"]), &["The hook has fired"]);
    scratch.hook("SessionStart", "");
    let [old, new] = [sample, scratch.read(path)].map(|text| text.trim().parse::<jiff::Timestamp>().unwrap());
    assert_ne!(old, new);
}

/// A later version may change the shape of anything but `version` and `file`.
fn from_the_future(mut record: Value) -> String {
    (record["version"], record["limits"]) = (3.into(), "of another shape".into());
    record.to_string()
}

#[test]
fn a_loop_of_a_newer_version_is_named_and_left_alone() {
    let scratch = Scratch::new();
    let (path, record) = scratch.put_loop("v1");
    scratch.write(&path, &from_the_future(record));
    let before = (scratch.read(&path), scratch.read(STATE));
    for output in [scratch.hook("SessionStart", ""), scratch.run(&["doctor"]), scratch.run(&["cancel"])] {
        assert_says(&output, &["is version 3, which needs a newer ralphloop"]);
    }
    assert!(!scratch.hook("Stop", "Working.").contains("additionalContext"));
    assert_says(&scratch.hook("UserPromptSubmit", "run ralph"), &["ACTIVE"]);
    assert_says(&scratch.hook("UserPromptSubmit", "stop ralph"), &["ENDED: cancelled"]);
    assert_eq!((scratch.read(&path), scratch.read(STATE)), before);
}

#[test]
fn a_damaged_record_is_named_and_its_loop_can_no_longer_be_proven() {
    let scratch = Scratch::new();
    scratch.write(scratch.put_loop("v1").0, "");
    scratch.write("cafe/open/sign", "");
    assert_says(&scratch.run(&["doctor"]), &["FAULT A loop has lost its check", "is broken", "Fix: delete"]);
    assert_says(&scratch.hook("Stop", "<promise>the café's tests pass</promise>"), &["ENDED: claimed"]);
}

#[test]
fn a_newer_journal_entry_setting_or_grammar_is_named_and_kept() {
    let scratch = Scratch::new();
    let entry = scratch.own.join("journal/00000001-a.json");
    let mut files = vec![(
        from_the_future(serde_json::from_str(&scratch.put("v1/journal.json", &entry)).unwrap()),
        entry,
    )];
    for name in ["config.yaml", "grammar.yaml"] {
        let path = scratch.at("config/ralphloop").join(name);
        files.push((
            scratch.put(&format!("v1/{name}"), &path).replace("version: 1", "version: 2\nnew_key: [1]"),
            path,
        ));
    }
    files.iter().for_each(|(text, path)| scratch.write(path, text));
    let newer =
        ["config.yaml", "grammar.yaml"].map(|name| format!("{name}:1: version 2 needs a newer ralphloop"));
    assert_says(&scratch.hook("UserPromptSubmit", "run ralph"), &[&newer[0], &newer[1], "ACTIVE"]);
    scratch.run(&["cancel"]);
    assert_says(
        &scratch.run(&["log"]),
        &["00000001-a.json is version 3, which needs a newer ralphloop", "cancelled"],
    );
    files.iter().for_each(|(text, path)| assert_eq!(scratch.read(path), *text));
}
