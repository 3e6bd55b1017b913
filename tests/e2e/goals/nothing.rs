//! A search that must find nothing.

use super::{assert_proven, assert_refused, assert_shown, until};

#[test]
fn the_agent_is_shown_what_is_left_until_nothing_is() {
    let mut session = until("`grep -rn TODO src` finds nothing", &[("src/a", "TODO one\nTODO two\n")]);
    assert_refused(&mut session, "sed -i 1d src/a", "src/a:1:TODO two");
    assert_proven(&mut session, "echo done > src/a");
    assert_shown(&session, "nothing found");
}

#[test]
fn a_search_that_fails_has_not_found_nothing() {
    for search in [
        "grep -rn TODO gone",
        "cat gone 2>/dev/null | grep TODO",
        "grep -rs TODO gone || true",
        "no-such-tool",
    ] {
        let ending = until(&format!("`{search}` finds nothing"), &[]).insist("touch work");
        assert!(!["proven", "claimed"].contains(&&*ending), "{search}: {ending}");
    }
}

#[test]
fn a_command_that_acts_on_the_world_is_not_run_for_its_output() {
    for holds in ["prints nothing", "is under 5", "passes 3 times in a row"] {
        let mut session = until(&format!("`touch ran; git push` {holds}"), &[]);
        assert_shown(&session, "acts on the outside world");
        assert_eq!(session.insist("touch work"), "claimed");
        assert!(!session.cwd.join("ran").exists());
    }
}
