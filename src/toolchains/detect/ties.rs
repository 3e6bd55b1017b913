//! Settles between the commands that one folder offers.

use super::notes::{Naming, ProjectNotes};
use super::{Offer, Want};
use crate::platform;
use crate::toolchains::Kind;

/// Leaves the commands that together are the folder's check. Where nothing tells two apart, both run.
pub fn settle(mut offers: Vec<Offer>, want: &Want) -> Vec<Offer> {
    if offers.iter().any(|offer| offer.candidate.usual) {
        offers.retain(|offer| offer.candidate.usual);
    }
    let [first, _, ..] = &offers[..] else { return offers };
    let notes = ProjectNotes::of(&first.folder);
    let mut at = 0;
    while at < offers.len() {
        let beats = |one: &Offer| {
            one.system.name != offers[at].system.name && outranks(one, &offers[at], want, &notes)
        };
        if offers.iter().any(beats) {
            offers.remove(at);
        } else {
            at += 1;
        }
    }
    // One command is enough to run a tool that the user named.
    offers.truncate(if want.tool.is_some() { 1 } else { usize::MAX });
    offers
}

/// Whether `other` is needless beside `one`. The first of two that each outrank the other is dropped.
fn outranks(one: &Offer, other: &Offer, want: &Want, notes: &ProjectNotes) -> bool {
    let naming = |offer: &Offer| notes.naming(&offer.candidate.short_form());
    if one.candidate.fault.is_some() || one.candidate.last_resort {
        return false;
    }
    let is_earlier = || one.system.rank() < other.system.rank();
    if one.is_task() && other.is_task() {
        let weight =
            |offer: &Offer| (offer.candidate.fault.is_none(), naming(offer), offer.candidate.languages());
        return other.candidate.last_resort
            || weight(one) > weight(other)
            || weight(one) == weight(other) && is_earlier();
    }
    if one.system.is_kin(other.system) {
        // Two build tools for the same code, such as Maven and Gradle.
        let weight = |offer: &Offer| {
            let form = offer.candidate.short_form();
            (offer.candidate.fault.is_none(), notes.naming(form.split(' ').next().unwrap_or_default()))
        };
        return weight(one) > weight(other) || weight(one) == weight(other) && is_earlier();
    }
    // A recipe that only wraps the language's command gives way to it where the project or the machine says so.
    let gives_way = |recipe: &Offer, own: &Offer| {
        let is_missing = || platform::find_program(&recipe.candidate.tools[0]).is_none();
        let is_preferred = naming(own) == Naming::ForAgents && naming(recipe) != Naming::ForAgents;
        recipe.is_task()
            && recipe.candidate.languages() <= 1
            && (is_preferred || naming(own) != Naming::Nowhere && is_missing())
    };
    if wraps(one, other, want) {
        let is_enough = want.kind != Kind::Tests || one.includes(other.system, &other.folder);
        return (is_enough || naming(one) > naming(other)) && !gives_way(one, other);
    }
    if wraps(other, one, want) {
        return other.candidate.fault.is_some()
            || gives_way(other, one)
            || naming(one) > naming(other) && !other.includes(one.system, &one.folder);
    }
    // We cannot tell what the recipe does. It may be the whole check, another one, or a demo.
    if one.is_opaque(want.kind) {
        return naming(one) == Naming::ForAgents && naming(other) == Naming::Nowhere;
    }
    other.is_opaque(want.kind)
        && naming(other) != Naming::ForAgents
        && (one.system.writes_makefile || naming(one) > naming(other))
}

/// Whether `outer` is a recipe that runs the same as `inner`.
fn wraps(outer: &Offer, inner: &Offer, want: &Want) -> bool {
    !outer.candidate.recipe.is_empty()
        && match inner.system.tests.filter(|_| want.kind == Kind::Tests) {
            Some(kind) => outer.candidate.runs_tests_of(kind),
            None => outer.candidate.runs(&inner.candidate.tools[0]),
        }
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    const E2E: (&str, &str) = ("Makefile", "test:\n\t./e2e");

    #[test]
    fn a_recipe_stands_for_the_commands_that_it_runs() {
        assert_eq!(
            ask(&[CRATE, JEST, ("Makefile", "test:\n\tcargo test\n\tnpm test")], "tests"),
            "make test"
        );
        assert_eq!(ask(&[CRATE, JEST, ("Makefile", "test:\n\tcargo test")], "tests"), "npm test; make test");
        assert_eq!(ask(&[CRATE, E2E, ("e2e", "#!/bin/sh\ncargo nextest run")], "tests"), "make test");
        assert_eq!(ask(&[CRATE, ("Makefile", "test:\n\tcargo test\n\tgit push")], "tests"), CARGO_TEST);
        assert_eq!(
            ask(&[CRATE, ("Makefile", "lint:\n\tcargo clippy")], "lint clippy"),
            ask(&[CRATE], "lint")
        );
        assert_eq!(ask(&[CRATE, ("Makefile", "lint:\n\tcargo clippy -- -Dwarnings")], "lint"), "make lint");
    }

    #[test]
    fn a_name_is_not_enough() {
        assert_eq!(ask(&[CRATE, E2E], "tests"), format!("{CARGO_TEST}; make test"));
        assert_eq!(
            ask(&[CRATE, ("Makefile", "test:\n\tcargo run --example a")], "tests"),
            format!("{CARGO_TEST}; make test")
        );
        assert_eq!(ask(&[CRATE, ("Makefile", "check:\n\t./spelling")], "tests"), CARGO_TEST);
        assert_eq!(ask(&[("Makefile", "check:\n\t@command -v git")], "tests"), "! no test runner found");
        assert_eq!(ask(&[PYTEST, ("Makefile", "test:\n\tpython -m unittest")], "tests"), "pytest; make test");
    }

    #[test]
    fn the_project_s_own_word_settles_a_tie() {
        assert_eq!(ask(&[CRATE, E2E, ("AGENTS.md", "Run `make test`.")], "tests"), "make test");
        assert_eq!(
            ask(&[CRATE, E2E, (".github/workflows/ci.yml", "- run: cargo test")], "tests"),
            CARGO_TEST
        );
        let wrapper = ("Makefile", "test:\n\tcargo test");
        assert_eq!(
            ask(&[CRATE, wrapper, ("CLAUDE.md", "Use `cargo test`, not `make test`.")], "tests"),
            CARGO_TEST
        );
        let both = [("pom.xml", ""), ("build.gradle", ""), (".gitlab-ci.yml", "script: gradle build")];
        assert_eq!([ask(&both[..2], "tests"), ask(&both, "tests")], ["mvn test", "gradle test"]);
        assert_eq!(ask(&[("AGENTS.md", "Run `./all-tests`.")], "tests"), "! no test runner found");
    }
}
