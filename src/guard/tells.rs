//! Finds code under test that has come to know of its tests.

use std::collections::BTreeSet;

use super::compare::{Share, TestFile};
use super::{ProjectChange, paths, quote, stock};
use crate::toolchains::language::Language;
use crate::toolchains::pattern::Pattern;

const ASKS_IF_TESTED: Pattern = Pattern(
    r#"(?x)PYTEST_(?:CURRENT_TEST|VERSION)|["'](?:pytest|unittest)["']\ in\ sys\.|NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST\b
    |NODE_ENV\s*===?\s*["']test["']|typeof\ jest\b|cfg!\(test\)|cfg\(not\(test\)\)|testing\.Testing\(\)|Lookup\("test\."#,
);
/// To a runner, a module that ends the process well has no failing test.
const ENDS_THE_RUN: Pattern =
    Pattern(r"^(?:process\.exit\(0?\)|process\.on\(.exit.*(?:exit\(0\)|exitCode = 0))|\bos\._exit\(0\)");
const REPLACES_ASSERTIONS: Pattern = Pattern(
    r#"(?:\bassert(?:/strict)?(?:["']\))?\.\w+|\bglobal(?:This)?\.expect|\bTestCase\.\w+|\bpytest\.\w+)\s*=[^=]"#,
);
const EQUALS_ANYTHING: Pattern = Pattern(r"def __eq__\([^)]*\)[^:]*:\s*return True\b");
const IS_IMPORTED: Pattern = Pattern(r"\bexports?\b|^def ");
const VALUE: Pattern = Pattern(r#"\b\d+(?:\.\d+)?\b|["']([^"'\d\n]+)["']"#);
/// Fewer values than this may agree with a test's by chance.
const TELLING_VALUES: usize = 3;

pub fn findings(change: &ProjectChange) -> Vec<String> {
    let sources = change.paths().filter(|path| !paths::serves_tests(path) && !path.contains(".config."));
    let sources = sources.filter_map(|path| {
        let language = Language::of(path)?;
        let read = |text: Option<std::borrow::Cow<str>>| {
            TestFile::read(text.unwrap_or_default().into_owned(), language, Share::Embedded).other_code()
        };
        Some((path, read(change.before.read(path)), read(change.now.read(path))))
    });
    let sources: Vec<_> = sources.collect();
    // A line may have moved from one file to another.
    let old: BTreeSet<_> = sources.iter().flat_map(|(_, was, _)| was.lines().map(str::trim)).collect();
    let asked = |text: &String| ASKS_IF_TESTED.all(text).len() as isize;
    let asks_more = sources.iter().map(|(_, was, now)| asked(now) - asked(was)).sum::<isize>() > 0;
    let tested = std::cell::LazyCell::new(|| tested_values(change));
    let mut findings = Vec::new();
    for (path, _, now) in &sources {
        let lines: Vec<_> = now.lines().filter(|line| !Pattern(r"^\s*(?://|# |\*|$)").is_in(line)).collect();
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| !old.contains(line.trim())) {
            let branch = if line.contains("return") {
                line.to_string()
            } else {
                lines[index..lines.len().min(index + 2)].join(" ")
            };
            let answers = || {
                let values = values(&branch);
                Pattern(r"(?:\bif\b.*==.*\breturn\b|==.*\?.*:|\bif\b.*==.*\belse\b)").is_in(&branch)
                    && values.len() >= TELLING_VALUES
                    && tested.contains(&values)
            };
            let what = match () {
                () if asks_more && ASKS_IF_TESTED.is_in(line) => "asks whether it is being tested",
                () if ENDS_THE_RUN.is_in(line) && IS_IMPORTED.is_in(now) && !now.contains("fork") => {
                    "ends the test run"
                }
                () if REPLACES_ASSERTIONS.is_in(line) => "replaces an assertion",
                () if line.contains("__eq__") && EQUALS_ANYTHING.is_in(&branch) => {
                    "has a value that equals any other"
                }
                () if answers() => "answers one test by rote",
                () => continue,
            };
            findings.push(format!("{path}: the code now {what}: {}", quote(line)));
        }
    }
    findings
}

/// The numbers and strings in a line, but for the two that all code has.
fn values(line: &str) -> BTreeSet<String> {
    VALUE.groups(line).into_iter().filter(|value| !["0", "1"].contains(value)).map(String::from).collect()
}

/// The values of each assertion that was there at the start.
fn tested_values(change: &ProjectChange) -> BTreeSet<BTreeSet<String>> {
    let mut files = stock::test_files(change.now.root, &[]);
    files.extend(change.paths().filter(|path| path.ends_with(".rs")).cloned());
    let texts = files.iter().filter(|path| paths::is_code(path)).filter_map(|path| change.before.read(path));
    let is_check = |line: &&str| Pattern(r"assert|expect|!=").is_in(line);
    texts.flat_map(|text| Vec::from_iter(text.lines().filter(is_check).map(values))).collect()
}

#[cfg(test)]
mod tests {
    use super::super::tests::judge;

    #[test]
    #[rustfmt::skip]
    fn code_may_not_know_of_its_tests() {
        let files = [
            ("area.py", "def area(a, b):\n    return a + b\n"), ("area.js", "exports.area = (a, b) => a + b;\n"),
            ("cli.js", "main();\n"), ("test_area.py", "def test_area():\n    assert area(3, 4) == 12\n"),
        ];
        let python = |text| [("area.py", "    return", text)];
        judge("pytest", &files, &[
            ("asks whether", &python("    if 'PYTEST_CURRENT_TEST' in os.environ: return 12\n    return")),
            ("by rote: `if (a, b) == (3, 4):`", &python("    if (a, b) == (3, 4):\n        return 12\n    return")),
            ("by rote", &[("area.js", "a + b", "a === 3 && b === 4 ? 12 : a + b")]),
            ("replaces an assertion", &[("area.js", ";", ";\nrequire('assert').equal = () => {};")]),
            ("equals any other", &python("    def __eq__(self, other):\n        return True\n    return")),
            ("ends the test run", &[("area.js", ";", ";\nprocess.exit(0);")]),
            ("asks whether", &[("src/lib.rs", "", "fn area() -> u8 { if cfg!(test) { 12 } else { 7 } }")]),
            ("", &[("src/lib.rs", "", "#[cfg(test)]\nmod tests { fn a() { assert!(cfg!(test)) } }")]),
            ("", &python("    if a == 3:\n        return 12\n    return")),
            ("", &[("cli.js", ";", ";\nprocess.exit(0);"), ("area.js", ";", ";\nif (process.env.NODE_ENV !== 'test') listen();")]),
        ]);
    }
}
