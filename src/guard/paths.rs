//! Tells tests from the code under test by their paths.

use crate::toolchains::language::Language;
use crate::toolchains::pattern::Pattern;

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
}
