//! What the hook costs, as whole processes timed in one run: `cargo bench`.
//!
//! Needs git, bash and jq. It fails if a figure misses its target.

mod race;
mod stage;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use race::{Cost, race};
use stage::{PROGRAM, Stage};

const ORDINARY: &str = "The settings page shows the wrong time zone after a user changes their region. I think the \
    cached profile is not refreshed. Could you look at the profile service and the page's loader, and add a test?";
const NEAR_MISS: &str = "Make the worker loop until the queue is empty, and keep the retry count in the log.";
const START: &str = "Start a ralph loop to tidy the docs until they read well";
const OWN_GRAMMAR: &str = "version: 1
rules:
  - {name: weiter, intent: start, score: 3, say: ['mach weiter bis {promise}']}";
const ENDLESS: &str = "max_iterations: 0\nstall_after: 0\nnudge_after: 0";

#[derive(Default)]
struct Table {
    missed: bool,
}

impl Table {
    fn row(&mut self, what: &str, figure: f64, unit: &str, target: Option<f64>, detail: &str) {
        let missed = target.is_some_and(|most| figure > most);
        self.missed |= missed;
        let target = target.map(|most| format!("≤ {most:.2}{unit}")).unwrap_or_default();
        println!(
            "| {what} | {figure:.2}{unit} | {target}{} | {detail} |",
            if missed { " MISSED" } else { "" }
        );
    }

    fn ratio(&mut self, what: &str, ours: Cost, base: Cost, target: Option<f64>) {
        self.row(
            what,
            ours.millis / base.millis,
            "×",
            target,
            &format!("{:.2} / {:.2} ms", ours.millis, base.millis),
        );
    }
}

fn empty_program(stage: &Stage) -> PathBuf {
    let (source, program) = (stage.write("empty.rs", "fn main() {}"), stage.path("empty"));
    let built =
        Command::new("rustc").args(["-O", "-Cstrip=symbols", "-o"]).arg(&program).arg(source).status();
    assert!(built.unwrap().success());
    program
}

/// The program as a Linux release links it.
fn static_program() -> PathBuf {
    let target = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("static");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--target", &target, "--target-dir"]).arg(&folder);
    cargo.env("RUSTFLAGS", "-C target-feature=+crt-static -C relocation-model=static");
    assert!(cargo.status().unwrap().success());
    folder.join(target).join("release/ralphloop")
}

fn messages(table: &mut Table) {
    let (stage, other) = (Stage::new(), Stage::new());
    [&stage, &other].into_iter().for_each(Stage::commit);
    let empty = empty_program(&stage);
    let base = || stage.other(&empty, &[], "");
    let idle = stage.send("PostToolBatch", "", "");
    let [empty, ordinary, near, tools] =
        race(1000, [base(), stage.say(ORDINARY, ""), other.say(NEAR_MISS, "<loop>"), idle]);
    table.ratio("An ordinary message / an empty Rust program", ordinary, empty, Some(1.5));
    table.ratio("A message that the agent is asked about / the same", near, empty, None);
    table.ratio("A tool call outside a loop / the same", tools, empty, None);
    let manual = include_str!("../../docs/grammar.md").split("```yaml").nth(1).unwrap();
    let german = manual.split("```").next().unwrap();
    for (which, grammar) in [("a user's grammar", OWN_GRAMMAR), ("the manual's German grammar", german)] {
        let own = Stage::new();
        own.commit();
        own.write("home/.claude/ralphloop/grammar.yaml", grammar);
        let [without, with] = race(1000, [stage.say(ORDINARY, ""), own.say(ORDINARY, "")]);
        table.ratio(&format!("An ordinary message with {which} / without"), with, without, Some(1.15));
        // A grammar that failed to load would be quick too.
        own.say("mach weiter bis es läuft", "ACTIVE").run();
    }
    let [empty, start] = race(300, [base(), other.say(START, "ACTIVE").after(|| other.cancel())]);
    table.ratio("A start with no check / an empty Rust program", start, empty, Some(12.0));
}

fn static_build(table: &mut Table) {
    if cfg!(target_os = "linux") {
        let stage = Stage::new();
        let ours = stage.hook(static_program(), stage.say(ORDINARY, "").input, "");
        let [empty, ours] = race(1000, [stage.other(empty_program(&stage), &[], ""), ours]);
        table.ratio("An ordinary message, static build / an empty dynamic program", ours, empty, Some(1.0));
    }
}

fn pastes(table: &mut Table) {
    let stage = Stage::new();
    let event = stage.event("UserPromptSubmit", "Why does the log say this? TEXT");
    let (head, tail) = event.split_once("TEXT").unwrap();
    let kinds = [
        ("prose", "the ralph loop will keep going until tests pass, then stop and iterate on the run. "),
        ("one line", "loop until ralph keep going stop run iterate repeat "),
        ("lines with quotes", "loop until `x` \\\"stop ralph\\\" (run\\n"),
    ];
    for (kind, words) in kinds {
        let paste =
            |size| stage.hook(PROGRAM, stage.repeat(&format!("{size}.json"), [head, words, tail], size), "");
        let [one, ten] = race(15, [paste(1_000_000), paste(10_000_000)]);
        table.row(&format!("1 MB of trigger words, {kind}"), one.millis, " ms", Some(50.0), "");
        table.row("Its memory", one.megabytes, " MB", Some(30.0), "");
        table.ratio("10 MB / 1 MB", ten, one, Some(12.0));
    }
}

fn rounds(table: &mut Table) {
    let (stage, long, small) = (Stage::new(), Stage::new(), Stage::new());
    small.commit();
    let line = format!("{{\"type\":\"user\",\"message\":{{\"content\":\"{}\"}}}}\n", "word ".repeat(200));
    for (stage, size) in [(&stage, 0), (&long, 100_000_000), (&small, 0)] {
        stage.write("home/.claude/ralphloop/config.yaml", ENDLESS);
        stage.repeat("transcript.jsonl", ["", &line, ""], size);
        stage.say(START, "ACTIVE").run();
    }
    let jq = stage.other("bash", &["-c", "jq -n 1"], "1");
    let [jq, round, late, in_git] = race(100, [jq, stage.round(), long.round(), small.round()]);
    // The target is set against jq 1.6. Later ones start several times faster.
    let version = stage.command("jq", &["--version"]).output().unwrap().stdout;
    let target = version.starts_with(b"jq-1.6").then_some(1.0 / 3.0);
    table.ratio("A round with no repository / `bash -c 'jq -n 1'`", round, jq, target);
    table.ratio("A round in a repository of one file / the same", in_git, jq, None);
    table.ratio("A round with a 100 MB transcript / with an empty one", late, round, Some(1.2));
}

fn long_loops(table: &mut Table) {
    let edits = std::cell::Cell::new(0);
    let stages = [(); 2].map(|()| Stage::new());
    let note = "I changed the parser, and will look at the lexer next. ".repeat(12);
    let mut rounds = stages.each_ref().map(|stage| {
        stage.commit();
        stage.write("home/.claude/ralphloop/config.yaml", ENDLESS);
        stage.say(START, "ACTIVE").run();
        let work = || drop(stage.write("project/README", &edits.replace(edits.get() + 1).to_string()));
        stage.send("Stop", &note, "Iteration").after(work)
    });
    for (round, count) in rounds.iter_mut().zip([30, 480]) {
        for _ in 0..count {
            round.run();
        }
    }
    let [short, long] = race(40, rounds);
    table.ratio("A round with its checkpoint, about the 500th / about the 50th", long, short, Some(1.2));
}

fn tool_calls(table: &mut Table) {
    let (short, long) = (Stage::new(), Stage::new());
    short.say(START, "ACTIVE").run();
    long.say(&format!("/ralph-loop {}", "tidy the docs. ".repeat(70_000)), "ACTIVE").run();
    let [short, long] = race(300, [&short, &long].map(|stage| stage.send("PostToolBatch", "", "")));
    table.ratio("A tool call under a prompt of 1 MB / under a short one", long, short, Some(1.5));
}

#[cfg(unix)]
fn odd_names(table: &mut Table) {
    use std::os::unix::ffi::OsStrExt;
    let stages = [500, 5000].map(|count| {
        let stage = Stage::new();
        stage.commit();
        stage.write("home/.claude/ralphloop/config.yaml", ENDLESS);
        stage.say(START, "ACTIVE").run();
        for number in 0..count {
            let name = [&b"caf\xe9"[..], number.to_string().as_bytes()].concat();
            std::fs::write(stage.path("project").join(std::ffi::OsStr::from_bytes(&name)), name).unwrap();
        }
        stage
    });
    let [few, many] = race(15, stages.each_ref().map(Stage::round));
    table.ratio("A round among 5,000 files whose names are not UTF-8 / among 500", many, few, Some(12.0));
}

fn big_repository(table: &mut Table) {
    let stage = Stage::new();
    for number in 0..50_000 {
        let kind = if number % 10 == 0 { "test" } else { "part" };
        stage.write(
            &format!("project/m{}/{kind}_{number}.py", number / 100),
            &format!("def {kind}_{number}():\n    assert {number}\n"),
        );
    }
    // Git reads again any file that is as new as its index.
    std::thread::sleep(std::time::Duration::from_secs(2));
    stage.commit();
    stage.write("home/.claude/ralphloop/config.yaml", ENDLESS);
    stage.write("project/m0/test_0.py", "def test_0():\n    assert not 0\n");
    let status = || stage.other("git", &["status"], "test_0.py");
    let start = || stage.say("/ralph-loop fix it --verify true", "ACTIVE").after(|| stage.cancel());
    let [git, began] = race(15, [status(), start()]);
    table.ratio("A start among 50,000 files / `git status`", began, git, Some(3.0));
    let mut edits = 0..;
    let work = || drop(stage.write("project/m0/part_1.py", &format!("value = {}\n", edits.next().unwrap())));
    let [git, round] = race(15, [status(), stage.round().after(work)]);
    table.ratio("A round there, with check, guard and checkpoint / the same", round, git, Some(3.0));
}

fn main() -> ExitCode {
    type Group = fn(&mut Table);
    let groups: &[(&str, Group)] = &[
        ("messages", messages),
        ("pastes", pastes),
        ("rounds", rounds),
        ("long", long_loops),
        ("tools", tool_calls),
        #[cfg(unix)]
        ("names", odd_names),
        ("repository", big_repository),
        ("static", static_build),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let mut table = Table::default();
    println!("| Measure | Figure | Target | Medians |\n| --- | --- | --- | --- |");
    for (_, group) in
        groups.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|arg| arg == name))
    {
        group(&mut table);
    }
    if table.missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
