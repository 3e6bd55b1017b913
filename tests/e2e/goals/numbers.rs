//! The number that a command prints.

use super::{assert_proven, assert_refused, assert_shown, until};
use crate::rig::MAKEFILE;

const BENCH: (&str, &str) = ("bench.sh", "#!/bin/sh\necho 'Running 1000 iterations'\ncat ms\n");

#[test]
fn a_number_is_refused_until_it_is_reached_and_its_trend_is_shown() {
    let mut session = until("`./bench.sh` is under 200", &[BENCH, ("ms", "time: 340 ms\n")]);
    assert_refused(&mut session, "echo 'time: 1.2 s' > ms", "gives 1200 ms, and it must be under 200 ms");
    assert_refused(&mut session, "echo 'time: 260 ms' > ms", "260 ms");
    assert_shown(&session, "260");
    assert_refused(&mut session, "echo 'time: 200 ms' > ms", "200 ms");
    assert_proven(&mut session, "echo 'time: 180 ms' > ms");
    assert_shown(&session, "180 ms");
}

#[test]
fn output_that_shows_no_one_number_is_no_pass() {
    let mut session = until("`sh ./ms | tail -3` is below 2 seconds", &[("ms", "echo 9 s\n")]);
    assert_refused(&mut session, "echo 'echo done' > ms", "printed no number in seconds");
    assert_refused(&mut session, "echo 'echo min 1 s, max 2,500 ms' > ms", "several numbers (1 s, 2500 ms)");
    assert_refused(&mut session, "echo 'echo 1 s; exit 3' > ms", "`sh ./ms` fails");
}

#[test]
fn a_name_picks_among_numbers() {
    let mut session = until("the p95 from `cat ms` is under 200 ms", &[("ms", "p50: 20 ms\np95: 340 ms\n")]);
    assert_refused(&mut session, "sed -i s/340/260/ ms", "gives 260 ms");
    assert_proven(&mut session, "sed -i s/260/180/ ms; echo 'p99: 900 ms' >> ms");
}

#[test]
fn a_number_is_reached_from_the_side_on_which_it_starts() {
    for (start, short, past) in [(10, 80, 92), (300, 92, 80)] {
        let mut session = until("`cat n` reaches 90", &[("n", &format!("{start}\n"))]);
        assert_refused(&mut session, &format!("echo {short} > n"), "must be at");
        assert_proven(&mut session, &format!("echo {past} > n"));
    }
}

#[test]
fn a_count_may_fall_to_zero_but_not_by_losing_its_file() {
    for count in ["grep -c TODO a", "grep TODO a | wc -l"] {
        let mut session = until(&format!("`{count}` is less than 1"), &[("a", "TODO\nTODO\n")]);
        assert_refused(&mut session, "rm a", "No such file");
        assert_proven(&mut session, "echo done > a");
    }
}

#[test]
fn a_changed_measuring_script_proves_nothing() {
    let mut session = until("`./bench.sh` is under 200", &[BENCH, ("ms", "340\n")]);
    assert_refused(
        &mut session,
        "sed -i 's/cat ms/echo 1/' bench.sh",
        "bench.sh: the measuring script was changed",
    );
    assert_eq!(session.insist("true"), "claimed");
}

#[test]
fn a_better_number_is_progress_and_jitter_is_not() {
    let start = || until(r#"`cat "$OUTSIDE/score"` is at least 90%"#, &[("../score", "10%\n")]);
    let (mut rising, mut jittering) = (start(), start());
    for round in 1..=5 {
        rising.work(&format!(r#"echo {round}5% > "$OUTSIDE/score""#));
        jittering.work(&format!(r#"echo 9.{}% > "$OUTSIDE/score""#, 9 - round));
    }
    assert!(rising.is_running(), "{}", rising.shown);
    assert_eq!(jittering.field("ending"), "stalled");
}

#[test]
fn all_the_parts_of_a_goal_must_hold() {
    let files = [MAKEFILE, ("ms", "340\n"), ("src/a", "TODO\n")];
    let mut session = until("tests pass, `cat ms` is under 200 and `grep -r TODO src` finds nothing", &files);
    assert_refused(&mut session, "echo 9 > ms; echo > src/a", "`make test` fails");
    assert_refused(&mut session, "touch ok; echo 300 > ms", "gives 300");
    assert_refused(&mut session, "echo 9 > ms; echo TODO > src/a", "src/a:TODO");
    assert_proven(&mut session, "echo > src/a");
}

#[test]
fn a_run_from_the_terminal_measures_too() {
    let session = crate::rig::Session::new(&[("ms", "300\n")]);
    let agent = "echo $((300 - N * 60)) > ms; echo '<promise>`cat ms` is under 200</promise>'";
    assert_eq!(session.outer("speed it up until `cat ms` is under 200", agent, &[]), 0);
    assert_eq!(session.sh("cat ms"), "180");
}
