//! A command runs, and finds nothing.

use serde::{Deserialize, Serialize};

use super::probe::{self, Printed};
use super::{Check, Scene, open_items, section};
use crate::rules::Observation;
use crate::toolchains::Runner;
use crate::toolchains::pattern::Pattern;
use crate::toolchains::report::is_launcher;

/// A whole line with which a checker says that it has nothing to report.
const ALL_CLEAR: Pattern = Pattern(
    r"(?ix)^\W*(?:success:\ )?(?:all\ checks\ passed
    |(?:found\ )?(?:no|0)\ (?:known\ )?(?:issue|error|problem|warning|finding|match|vulnerabilit)\w*(?:\ found)?(?:\ in\ \d+\ [a-z\ ]+)?)[.!]?$",
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NothingCondition {
    pub runner: Runner,
}

/// All that the command reports, a line each.
fn findings(printed: &Printed) -> Vec<String> {
    let Some(last) = printed.stages.last() else { return Vec::new() };
    let (words, searches) = (last.words(), printed.stages.iter().any(|stage| stage.is_search()));
    let counts = last.is_search() && last.code == 1 || words.first().is_some_and(|program| program == "wc");
    let is_nothing = |line: &str| match line {
        "" => true,
        _ if counts => line == "0" || line.ends_with(":0"),
        _ => !searches && (ALL_CLEAR.is_in(line) || is_launcher(line) && line.contains('@')),
    };
    let output =
        strip_ansi_escapes::strip_str(format!("{}\n{}", printed.out, printed.err).replace('\t', " "));
    let mut lines = output.lines().map(str::trim).peekable();
    let mut found = Vec::new();
    while let Some(line) = lines.next() {
        if !is_nothing(line) {
            found.push(line.to_owned());
        } else if line.starts_with('>') {
            // A package manager names the package, and then the script that it runs.
            lines.next_if(|script| script.starts_with('>'));
        }
    }
    // `grep -q` prints nothing when it matches. `grep -L` succeeds when it has nothing to list.
    let lists_misses = words.iter().any(|word| Pattern(r"^-[a-zA-Z]*L|^--files-without").is_in(word));
    if found.is_empty() && last.is_search() && last.code == 0 && !lists_misses {
        found.push("a match, which it does not print".into());
    }
    found
}

impl Check for NothingCondition {
    fn label(&self) -> Option<String> {
        Some(format!("{} (finds nothing)", self.runner.line))
    }

    fn runners(&self) -> &[Runner] {
        std::slice::from_ref(&self.runner)
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        let printed = match probe::run(&self.runner, "", scene) {
            Ok(printed) => printed,
            Err(seen) => return *seen,
        };
        let (line, mut found) = (&self.runner.line, findings(&printed));
        if found.is_empty() && printed.is_cut {
            found.push("more output than can be read".into());
        }
        let mut seen = open_items(&found, &section(&format!("`{line}` still finds"), &found));
        seen.found = if found.is_empty() { "nothing found".into() } else { format!("{} found", found.len()) };
        // A search that works in parallel prints in any order.
        found.sort();
        seen.signature = xxhash_rust::xxh3::xxh3_64(found.join("\n").as_bytes());
        probe::guarded(seen, &self.runner, &printed, scene)
    }
}

#[cfg(test)]
mod tests {
    use super::super::stages::Stage;
    use super::*;

    fn count(command: &str, code: i32, out: &str, err: &str) -> usize {
        let stages = vec![Stage { text: command.into(), code }];
        findings(&Printed {
            out: out.into(),
            err: err.into(),
            is_cut: false,
            stages,
            report: Default::default(),
        })
        .len()
    }

    #[test]
    fn a_count_of_zero_and_an_all_clear_are_nothing() {
        assert_eq!(count("grep -rc x .", 1, "a:0\nb:0\n", ""), 0);
        assert_eq!(count("wc -l", 0, "   0\n", ""), 0);
        assert_eq!(count("grep -rL licence .", 0, "", ""), 0);
        assert_eq!(count("ruff check", 0, "All checks passed!\n", ""), 0);
        assert_eq!(count("mypy .", 0, "Success: no issues found in 3 source files\n", ""), 0);
        assert_eq!(count("npm run lint", 0, "\n> app@1.0.0 lint\n> eslint .\n\n", ""), 0);
    }

    #[test]
    fn a_match_is_a_finding_whatever_it_looks_like() {
        assert_eq!(count("grep -h 0 a", 0, "0\n", ""), 1);
        assert_eq!(count("git grep -h errors", 0, "no errors\n", ""), 1);
        assert_eq!(count("grep -q x a", 0, "", ""), 1);
        assert_eq!(count("gofmt -l .", 0, "a.go\nb.go\n", ""), 2);
        assert_eq!(count("cargo clippy -q", 0, "", "warning: unused\n"), 1);
    }
}
