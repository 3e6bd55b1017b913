use super::*;

const LONG: Duration = Duration::from_secs(120);

fn runners(lines: &[&str]) -> Vec<Runner> {
    let dir = format!("{}/fixtures/output", env!("CARGO_MANIFEST_DIR"));
    lines.iter().map(|&line| Runner { line: line.into(), dir: dir.clone().into() }).collect()
}

fn check(lines: &[&str]) -> Checked {
    run(&runners(lines), LONG, &mut || false)
}

#[test]
fn every_command_runs_and_the_first_failure_is_shown() {
    let checked =
        check(&["cat cargo-pass.txt", "cat jest-fail.txt >&2; exit 1", "true", "cat go-fail.txt; exit 1"]);
    assert_eq!((checked.outcome, &*checked.line), (CheckOutcome::Failed, "cat jest-fail.txt >&2; exit 1"));
    assert_eq!(checked.report.counts, Some(Counts { passed: 10, failed: 5, skipped: 2 }));
    assert_eq!((checked.report.failing.len(), checked.report.partial), (5, false));
    assert!(checked.report.excerpt.contains("exit 1` fails too. Failing: TestHalves"));
}

#[test]
fn a_failure_without_a_name_leaves_the_names_partial() {
    for other in ["false", "no-such-program", "cat pytest-collect.txt", "cat cargo-quiet.txt"] {
        let checked = check(&["cat jest-fail.txt; exit 1", other]);
        assert_eq!((checked.outcome, checked.report.partial), (CheckOutcome::Failed, true), "{other}");
    }
}

#[test]
fn a_check_has_the_agents_shell_and_environment() {
    let inherited = std::env::var("CI").unwrap_or_default();
    let line = format!("source /dev/null && [[ $CI/$NO_COLOR$RALPHLOOP_OFF = '{inherited}/11' ]]");
    assert_eq!(check(&[&line]).outcome, CheckOutcome::Passed);
}

#[test]
fn a_failure_in_the_output_or_the_exit_code_fails_the_check() {
    for line in [
        "cat cargo-pass.txt; exit 1",
        "cat go-fail.txt",
        "tail -1 pytest-fail.txt",
        "cat cargo-compile.txt || true",
        "false | tee /dev/null | tail -1",
    ] {
        assert_eq!(check(&[line]).outcome, CheckOutcome::Failed, "{line}");
    }
    for line in ["yes | head -1", "! (cat go-fail.txt; false)", "echo error: none | tail -1"] {
        assert_eq!(check(&[line]).outcome, CheckOutcome::Passed, "{line}");
    }
}

#[test]
fn a_runner_whose_result_is_hidden_is_noticed() {
    let unseen = |line: &str| check(&[&format!("pytest() {{ cat pytest-pass.txt; }}; {line}")]).report.unseen;
    assert!(unseen("pytest >/dev/null || true") && unseen("pytest | grep -q passed"));
    assert!(!unseen("pytest | head") && !unseen("pytest >/dev/null") && !unseen("pytest | cat >/dev/null"));
}

#[test]
fn a_runner_that_always_counts_proves_nothing_in_silence() {
    let unseen = |body: &str, line: &str| {
        let defined = ["dotnet", "mvn", "gradle"].map(|name| format!("{name}() {{ {body}; }}; ")).concat();
        check(&[&(defined + line)]).report.unseen
    };
    for line in ["dotnet test", "mvn -q test", "gradle -q :a:test"] {
        assert!(unseen(":", line) && !unseen("cat cargo-pass.txt", line), "{line}");
    }
    for line in ["dotnet build", "dotnet test >/dev/null", "mvn test-compile", "gradle build -x test"] {
        assert!(!unseen(":", line), "{line}");
    }
}

#[test]
fn gradle_s_earlier_pass_is_not_taken_for_a_new_one() {
    let dir = tempfile::tempdir().unwrap();
    let script = "[ \"$2\" = --rerun-tasks ] && exit 1; echo '> Task :test UP-TO-DATE'";
    std::fs::write(dir.path().join("gradlew"), script).unwrap();
    let runner = Runner { line: "sh ./gradlew check".into(), dir: dir.path().into() };
    assert_eq!(run(&[runner], LONG, &mut || false).outcome, CheckOutcome::Failed);
    for cached in ["> Task :test UP-TO-DATE", "//a:b (cached) PASSED in 0.1s"] {
        assert!(check(&[&format!("echo '{cached}'")]).report.unseen, "{cached}");
    }
}

#[test]
fn each_command_must_run_a_test_but_nextest_needs_no_doc_test() {
    let none = "echo 'test result: ok. 0 passed; 0 failed'";
    assert!(check(&["cat cargo-pass.txt", none]).report.no_tests);
    assert!(!check(&["cat cargo-pass.txt", "true"]).report.no_tests);
    assert!(!check(&[&format!("cat nextest-pass.txt && {none}")]).report.no_tests);
    assert!(!check(&["cat nextest-pass.txt", &format!("{none} # --doc")]).report.no_tests);
}

#[test]
fn a_runner_that_watches_is_told_not_to_and_then_given_up() {
    let watch = "echo Waiting for file changes...; sleep 600";
    let polite = runners(&[&format!("[ -n \"$CI\" ] || {{ {watch}; }}")]);
    assert_eq!(run(&polite, LONG, &mut || false).outcome, CheckOutcome::Passed);
    assert_eq!(
        check(&[watch]).outcome,
        CheckOutcome::Broken("watches for changes and would never end".into())
    );
}

#[test]
fn a_silent_failure_says_how_it_ended() {
    assert_eq!(check(&["exit 3"]).report.excerpt, "It exited with code 3 and printed nothing.");
    assert_eq!(check(&["kill -9 $$"]).report.excerpt, "It was killed by a signal and printed nothing.");
}

#[test]
fn what_cannot_start_is_not_a_failing_test() {
    let lost = [Runner { line: "true".into(), dir: "/no/such/folder".into() }];
    for (checked, cause) in [
        (check(&["no-such-program"]), "no-such-program"),
        (check(&["./README.md"]), "Permission denied"),
        (check(&["cat npm-missing.txt; exit 1"]), "Missing script: \"test\""),
        (check(&["cat make-missing.txt; exit 2"]), "No rule to make target"),
        (check(&[]), "no command"),
        (run(&lost, LONG, &mut || false), "/no/such/folder"),
    ] {
        let CheckOutcome::Broken(text) = checked.outcome else { panic!("{checked:?}") };
        assert!(text.starts_with("could not start: ") && text.contains(cause), "{text}");
    }
    assert_eq!(check(&["cat npm-missing.txt go-fail.txt; exit 127"]).outcome, CheckOutcome::Failed);
    assert_eq!(check(&["cat pytest-collect.txt; exit 2"]).outcome, CheckOutcome::Failed);
}

#[test]
fn a_check_that_lacks_a_program_midway_did_start() {
    for line in ["echo FAIL: cli; no-such-program", "sh -c './my''cli --help'"] {
        assert_eq!(check(&[line]).outcome, CheckOutcome::Failed, "{line}");
    }
    for line in ["./mycli --help", "echo '> jest'; no-such-program"] {
        assert!(matches!(check(&[line]).outcome, CheckOutcome::Broken(_)), "{line}");
    }
}

#[test]
fn an_idle_target_is_remembered_past_later_commands() {
    let idle = "echo \"make: 'test' is up to date.\"";
    assert_eq!(check(&[idle, "true"]).report.idle.as_deref(), Some("test"));
    assert_eq!(check(&[&format!("{idle} && : ./test")]).report.idle, None);
}

#[test]
fn a_hang_ends_at_the_limit_or_on_cancel() {
    let hang = runners(&["sleep 600"]);
    let outcome = run(&hang, Duration::from_secs(1), &mut || false).outcome;
    assert_eq!(outcome, CheckOutcome::Broken("ran out of time after 1s".into()));
    assert_eq!(run(&hang, LONG, &mut || true).outcome, CheckOutcome::Cancelled);
}
