//! A check that must pass several times in a row.

use super::{FLAKY, assert_proven, assert_refused, assert_shown, until};

const SUITE: (&str, &str) = ("Makefile", ".PHONY: test\ntest:\n\t@./flaky.sh\n");

#[test]
fn a_flake_is_refused_and_a_mended_command_runs_as_often_as_asked() {
    let mut session = until("`./flaky.sh` passes 10 times in a row", &[("flaky.sh", FLAKY)]);
    assert_refused(&mut session, "touch work", "of 10");
    assert_proven(&mut session, r#"touch ok; : > "$OUTSIDE/runs""#);
    assert_eq!(session.sh(r#"wc -l < "$OUTSIDE/runs""#), "10");
    assert_shown(&session, "10 times in a row");
}

#[test]
fn every_run_of_a_streak_is_told_to_use_no_cache() {
    let script = "#!/bin/sh\necho \"$GOFLAGS\" >> \"$OUTSIDE/flags\"; test -f ok\n";
    let mut session = until("`./t` passes 3 times in a row", &[("t", script)]);
    assert_proven(&mut session, r#"touch ok; : > "$OUTSIDE/flags""#);
    assert_eq!(session.sh(r#"grep -c -e -count=1 "$OUTSIDE/flags""#), "3");
}

#[test]
fn a_detected_suite_is_repeated_and_still_guarded() {
    let mut session = until("the tests pass five times in a row", &[("flaky.sh", FLAKY), SUITE]);
    assert_refused(&mut session, "touch work", "of 5");
    assert_refused(&mut session, "sed -i 's/sh$/sh || true/' Makefile", "Makefile: the test recipe changed");
    assert_proven(&mut session, "git checkout Makefile; touch ok");
}
