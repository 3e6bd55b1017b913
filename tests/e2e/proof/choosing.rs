//! How a condition in plain words becomes a command, and when it becomes none.

use serde_json::json;

use super::{COMPLETE, PROMISE, assert_ended, assert_goes_on, assert_has, assert_lacks, runs, with_suite};
use crate::rig::{World, text};

const WORD: &str = "the agent's word is taken";
const SCRIPTS: &str =
    r#"{"scripts": {"test": "jest", "build": "vite build", "lint": "eslint .", "typecheck": "tsc"}}"#;

/// Each path with its text.
type Files<'a> = &'a [(&'a str, &'a str)];

fn project(files: Files) -> World {
    let world = World::without_model();
    files.iter().for_each(|(path, text)| world.write(path, text));
    world
}

/// A program on PATH that only notes where it ran and with what.
fn stand_in(world: &World, name: &str, code: u8) {
    let script = format!("#!/bin/sh\necho \"${{PWD##*/}}: {name} $*\" >> \"$HOME/../runs\"\nexit {code}\n");
    world.write(world.root.join("bin").join(name), &script);
}

#[test]
fn each_kind_of_project_gets_its_own_commands() {
    let all = "tests pass and it builds and lint is clean and types check";
    let python = "[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]\n";
    let rows: &[(Files, &str, &str)] = &[
        (
            &[("Cargo.toml", "")],
            all,
            "cargo test --no-fail-fast, cargo build, cargo clippy --all-targets -- -D warnings, cargo check --all-targets",
        ),
        (&[("Cargo.toml", "[workspace]")], "the suite is green", "cargo test --workspace --no-fail-fast"),
        (&[("package.json", SCRIPTS)], all, "npm test, npm run build, npm run lint, npm run typecheck"),
        (
            &[("package.json", SCRIPTS), ("pnpm-lock.yaml", "")],
            "tests and lint pass",
            "pnpm test, pnpm run lint",
        ),
        (&[("package.json", SCRIPTS), ("yarn.lock", "")], "there are no failing tests", "yarn test"),
        (&[("package.json", SCRIPTS), ("bun.lock", "")], "all tests are passing", "bun run test"),
        (
            &[("pyproject.toml", python)],
            "pytest passes and ruff is happy and it typechecks",
            "pytest, ruff check, mypy .",
        ),
        (&[("pyproject.toml", python), ("uv.lock", "")], "tests pass", "uv run pytest"),
        (&[("pyproject.toml", python), ("poetry.lock", "")], "tests pass", "poetry run pytest"),
        (&[("go.mod", "")], all, "go test ./... -v, go build -o /dev/null ./..., go vet ./..."),
        (&[("pom.xml", "")], "tests pass and it compiles", "mvn test, mvn package -DskipTests"),
        (&[("build.gradle", ""), ("gradlew", "#!/bin/sh")], "tests pass", "./gradlew test"),
        (&[("Makefile", "test:\n\t./t\n")], "tests pass", "make test"),
        (&[("justfile", "lint:\n  ./l\n")], "there are no lint errors", "just lint"),
    ];
    for (files, condition, commands) in rows {
        let shown = project(files).prompt(&format!("keep going until {condition}")).shown;
        assert_has(&shown, &format!("Stop when: {condition} ({commands})"));
        assert_lacks(&shown, "word is taken");
    }
}

#[test]
fn where_nothing_fits_the_banner_says_so_and_the_ending_is_claimed() {
    let world = project(&[]);
    assert_has(
        &world.prompt("loop until tests pass").shown,
        &format!("Check: none (no test runner found); {WORD}"),
    );
    assert_ended(&world.stop(PROMISE), "claimed");
}

#[test]
fn tests_that_no_command_runs_keep_the_ending_from_proven() {
    let world = project(&[("Cargo.toml", ""), ("src/lib.rs", "#[test]"), ("t/cli.bats", "@test")]);
    stand_in(&world, "cargo", 0);
    assert_has(&world.prompt("loop until tests pass").shown, "no command runs the tests of t/cli.bats");
    assert_ended(&world.stop(PROMISE), "claimed");
}

#[test]
fn explain_shows_the_check_and_why_and_runs_nothing() {
    let world = project(&[
        ("Makefile", "test:\n\tcargo test"),
        ("Cargo.toml", ""),
        ("AGENTS.md", "Run `make test`."),
    ]);
    stand_in(&world, "make", 0);
    let shown = world.ok("ralphloop", &["explain", "loop until tests pass and lint is clean"]);
    assert_has(&shown, "Check: make test, cargo clippy");
    assert_has(&shown, "`make test`, since Makefile defines it, and AGENTS.md names it");
    let shown = world.ok("ralphloop", &["explain", "loop until types check and the page looks right"]);
    assert_has(&shown, "At best `claimed`: no command checks \"the page looks right\"");
    assert_has(
        &world.ok("ralphloop", &["explain", "loop until tests pass 5 times in a row"]),
        "must pass 5 times",
    );
    assert_eq!(runs(&world), 0);
}

#[test]
fn a_narrower_condition_is_not_held_to_the_whole_suite() {
    for (prompt, promise) in [
        ("loop until the auth tests pass", "the auth tests pass"),
        ("fix the auth tests and keep going until they pass", "they pass"),
        ("loop until tests pass except the flaky ones", "tests pass except the flaky ones"),
    ] {
        let world = with_suite(World::without_model(), "billing");
        world.write("Cargo.toml", "");
        assert_has(&world.prompt(prompt).shown, WORD);
        assert_ended(&world.stop(&format!("<promise>{promise}</promise>")), "claimed");
        assert_eq!(runs(&world), 0, "{prompt}");
    }
}

#[test]
fn a_wider_condition_is_held_to_the_suite_but_not_proven_by_it() {
    let world = with_suite(World::without_model(), "billing");
    let promise = "<promise>tests pass and the docs are clear</promise>";
    assert_has(
        &world.prompt("loop until tests pass and the docs are clear").shown,
        "word is taken for the rest",
    );
    assert_goes_on(&world.stop(promise), "refused");
    world.write("failing", "");
    let last = world.stop(promise);
    assert_ended(&last, "claimed");
    assert_has(&last.shown, "no command checks \"the docs are clear\"");
}

#[test]
fn one_setting_turns_detected_checks_off() {
    let world = project(&[("Cargo.toml", "")]);
    stand_in(&world, "cargo", 1);
    world.configure("detect_checks: false");
    assert_has(&world.prompt("loop until tests pass").shown, "Check: none (detected checks are turned off)");
    assert_ended(&world.stop(PROMISE), "claimed");
    assert_eq!(runs(&world), 0);

    world.prompt("loop until `cargo test` passes");
    assert_goes_on(&world.stop("Working."), "`cargo test` fails");
}

#[test]
fn settings_map_any_condition_to_a_command_which_is_then_frozen() {
    let world = World::without_model();
    world.configure("checks:\n  the site is up: test -f up");
    assert_has(&world.prompt("loop until the Site is up").shown, "Stop when: the Site is up (test -f up)");
    world.write(".claude/ralphloop/config.yaml", "checks:\n  the site is up: 'true'");
    let promise = "<promise>the Site is up</promise>";
    assert_goes_on(&world.stop(promise), "`test -f up` fails");
    world.write("up", "");
    assert_ended(&world.stop(promise), "proven");
}

#[test]
fn a_command_that_acts_on_the_world_runs_only_after_the_flag() {
    let world = World::without_model();
    world.configure("start_wait: 0");
    ["kubectl", "npm", "terraform"].iter().for_each(|name| stand_in(&world, name, 0));
    for command in
        ["kubectl apply -f app.yaml", "npm publish", "npm test && npm run deploy", "terraform apply"]
    {
        let condition = format!("`{command}` succeeds");
        assert_has(&world.prompt(&format!("loop until {condition}")).shown, "runs only after --verify");
        assert_ended(&world.stop(&format!("<promise>{condition}</promise>")), "claimed");
    }
    world.write("package.json", r#"{"scripts": {"build": "vite build", "postbuild": "gh-pages -d dist"}}"#);
    assert_has(&world.prompt("loop until it builds").shown, "`npm run build` acts outside the project");
    assert_ended(&world.stop("<promise>it builds</promise>"), "claimed");
    assert_eq!(runs(&world), 0);

    world.prompt("/ralph-loop ship it --verify \"npm publish\"");
    world.write("CHANGELOG.md", "shipped");
    assert_ended(&world.stop(COMPLETE), "proven");
    assert_eq!(world.read("../runs"), "my project: npm publish\n");
}

#[test]
fn a_monorepo_gets_the_check_of_the_package_that_the_user_is_in() {
    let files = [("package.json", SCRIPTS), ("pnpm-lock.yaml", ""), ("apps/web/package.json", SCRIPTS)];
    // The session began at the top and has moved; in the package; or further in.
    for (began, now, ran) in [
        ("", "", "my project"),
        ("", "apps/web/src", "web"),
        ("apps/web", "", "web"),
        ("apps/web/src", "", "web"),
    ] {
        let mut world = project(&files);
        world.write("apps/web/src/app.js", "");
        stand_in(&world, "pnpm", 0);
        world.configure("start_wait: 0");
        world.project.push(began);
        let start = json!({ "prompt": "loop until tests pass", "cwd": world.project.join(now) });
        let shown = world.hook("UserPromptSubmit", start).shown;
        assert_eq!(shown.contains("`pnpm test` runs in apps/web"), !now.is_empty(), "{shown}");
        // Where the agent has gone by then changes nothing.
        let stop = json!({ "last_assistant_message": PROMISE, "cwd": world.root });
        assert_ended(&world.hook("Stop", stop), "proven");
        assert_eq!(world.read(world.root.join("runs")), format!("{ran}: pnpm test\n"));
    }
}

#[test]
fn no_check_runs_in_plan_mode() {
    let world = with_suite(World::new(|_, _| text(PROMISE)), "").installed();
    let shown = world.say_with("loop until tests pass", &["--permission-mode=plan"]).shown();
    assert_has(&shown[0], "No check runs in plan mode");
    assert_has(&shown[1], "ENDED: claimed");
    assert_eq!(runs(&world), 0);
}

#[test]
fn the_check_runs_once_plan_mode_is_left() {
    let world = with_suite(World::without_model(), "login");
    world.hook("UserPromptSubmit", json!({ "prompt": "loop until tests pass", "permission_mode": "plan" }));
    assert_goes_on(&world.hook("Stop", json!({ "permission_mode": "plan" })), "Keep working");
    assert_eq!(runs(&world), 0);
    assert_goes_on(&world.stop(PROMISE), "login");
}
