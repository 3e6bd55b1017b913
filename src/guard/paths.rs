//! Tells tests from the code under test by their paths, and holds the agent to the paths that the user protected.

use std::path::Path;

use globset::GlobBuilder;

use super::{MAX_TEXT, compare, few};
use crate::rules::Caveat;
use crate::text;
use crate::toolchains::language::Language;
use crate::toolchains::pattern::Pattern;
use crate::workspace::Changes;

/// Endings of code in the languages that the guard does not read.
const UNREAD_CODE: Pattern = Pattern(
    r"(?x)\.(?:rb|php|cs|fs|vb|swift|scala|groovy|kts|c|cc|cpp|cxx|h|hpp|m|mm|exs?|erl|hs|ml|clj[sc]?|lisp|el|scm|rkt|lua|p[lm]|t|[rR]|jl
    |dart|zig|nim|d|cr|v|sol|elm|gleam|gd|coffee|tcl|sh|bash|zsh|bats|ps1|feature|robot)$",
);
const TEST_FOLDER: Pattern = Pattern(
    r"(?x)(?:^|/)(?i:__\w*(?:tests?|mocks|snapshots|fixtures)__|tests?|e2e|cypress|test[-_]?(?:data|utils?|helpers?|support|suite)
    |test[-_]\w+|[\w.-]+[-_.]tests?|mocks|fixtures?)/|(?:^|/)\w+Tests?/|^t/",
);
/// Code that holds tests, by the name of its file.
const TESTS: Pattern = Pattern(
    r"(?:^|/)(?:(?i:tests?[_.-])|Test[A-Z])[^/]*$|(?:[_.-](?i:tests?|spec|cy)|[a-z](?:Tests?|Spec|IT))\.\w+$|\.(?:bats|t|feature|robot)$",
);
/// Code that serves tests.
const SUPPORT: Pattern = Pattern(
    r"(?xi)(?:^|/)specs?/|(?:^|[/_.-])(?:mocks?|fixtures?|tests?)(?:[_.-][^/]*)?\.\w+$
    |(?:^|/)(?:conftest|(?:site|user)customize|runtests?|setupTests|test(?:util|helper|setup|support)s?|(?:jest|vitest|mocha)[.-]?\w*setup\w*)\.\w+$",
);
/// Data that tests are compared with.
const EXPECTED: Pattern = Pattern(
    r"(?xi)(?:^|/)(?:(?:[^/]*-)?snapshots?|goldens?|expected|baselines?|cassettes|fixtures?|testdata|__\w+__)/|\.(?:snap|ambr|stderr|stdout)$
    |(?:^|[/_.-])(?:expected|golden|approved|verified|fixtures?|test[-_]?(?:cases|data|vectors))(?:[_.-][^/]*)?$",
);

pub fn is_code(path: &str) -> bool {
    Language::of(path).is_some() || UNREAD_CODE.is_in(path)
}

pub fn is_named_as_tests(path: &str) -> bool {
    is_code(path) && TESTS.is_in(path)
}

pub fn is_expected_data(path: &str) -> bool {
    !is_code(path) && EXPECTED.is_in(path)
}

/// Whether the whole file is tests, or is there for their sake.
pub fn serves_tests(path: &str) -> bool {
    let is_paperwork = Pattern(r"(?i)(?:^|/)(?:readme[^/]*|\.git\w+)$").is_in(path);
    let is_test_code = || is_code(path) && (TESTS.is_in(path) || SUPPORT.is_in(path));
    !is_paperwork && (TEST_FOLDER.is_in(path) || is_test_code() || is_expected_data(path))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The changed, added and deleted paths that the user protected. `the_tests` protects every test, wherever it is.
pub fn protected(changes: &Changes, globs: &[String], the_tests: bool) -> Vec<Caveat> {
    let Changes { workspace, diff, .. } = changes;
    let globs: Vec<_> = globs.iter().map(|glob| covers(glob, &workspace.root)).collect();
    let is_protected =
        |path: &str| globs.iter().any(|covers| covers(path)) || the_tests && serves_tests(path);
    let is_wanted = |path: &str| is_protected(path) || the_tests && Language::of(path).is_some();
    let earlier = workspace.earlier_texts(diff, MAX_TEXT, is_wanted).unwrap_or_default();
    let found = diff.changed.iter().filter_map(|path| {
        let (file, was) = (workspace.root.join(path), earlier.get(path));
        if !is_protected(path) {
            let [was, now] = [was?.clone(), text::read(&file, MAX_TEXT).ok()].map(Option::unwrap_or_default);
            let differs = compare::test_code(path, &was) != compare::test_code(path, &now);
            return differs.then(|| format!("{path}: the tests in it were changed, and they are protected"));
        }
        let what = match was {
            Some(None) => "added",
            _ if file.symlink_metadata().is_err() => "deleted",
            _ => "changed",
        };
        Some(format!("{path}: was {what}, and it is protected"))
    });
    few(found).into_iter().map(Caveat::Weakened).collect()
}

/// Whether a path is, or lies below, what the glob names. A glob with no folder in it holds at any depth.
pub fn covers(glob: &str, root: &Path) -> impl Fn(&str) -> bool + use<> {
    let within = Path::new(glob).strip_prefix(root).ok().and_then(Path::to_str);
    let name = within.unwrap_or(glob).trim_end_matches('/');
    let anywhere = within.is_none() && !name.contains('/');
    let name = name.trim_start_matches("./").trim_start_matches('/');
    let whole = if matches!(name, "" | ".") { "**" } else { name };
    // A name such as `app/[id]` is a path, though it reads as a pattern too.
    let forms = [whole.to_owned(), globset::escape(whole)].map(|form| {
        let form = format!("{}{form}", if anywhere { "**/" } else { "" });
        GlobBuilder::new(&form).literal_separator(true).build().ok().map(|glob| glob.compile_matcher())
    });
    move |path| Path::new(path).ancestors().any(|part| forms.iter().flatten().any(|form| form.is_match(part)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_serves_tests_is_told_from_what_they_test() {
        let theirs = "tests/data/a.json src/a.test.ts pkg/a_test.go conftest.py src/__mocks__/db.js jest.setup.js \
                      spec/a_spec.rb App.Tests/A.cs src/parse/tests.rs src/snapshots/a.snap expected.txt run_tests.sh t/a.t";
        let others = "src/latest.py contest/a.js spec/openapi.yaml src/snapshots/store.rs tests/README.md src/expected.rs \
                      src/attest.go features/cart.ts";
        theirs.split_whitespace().for_each(|path| assert!(serves_tests(path), "{path}"));
        others.split_whitespace().for_each(|path| assert!(!serves_tests(path), "{path}"));
    }

    #[test]
    fn a_glob_covers_what_it_names_and_all_below() {
        for (glob, inside, outside) in [
            ("api/", "web/api/v1/a.json", "apis/a"),
            ("./api", "api/a", "web/api/a"),
            ("/work/api", "api/a", "web/api/a"),
            ("*.snap", "a/b.snap", "a/b.snap.ts"),
            ("src/**/schema.sql", "src/schema.sql", "lib/src/schema.sql"),
            ("src/*.rs", "src/a.rs", "src/a/b.rs"),
            ("app/[id]", "app/[id]/page.tsx", "app/new/page.tsx"),
            ("a[", "a[", "a"),
        ] {
            let covers = covers(glob, Path::new("/work"));
            assert!(covers(inside) && !covers(outside), "{glob}");
        }
    }
}
