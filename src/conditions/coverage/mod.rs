//! The tests pass, and cover enough of the code.

mod tools;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::number::Bound;
use super::{Check, Scene, probe, section};
use crate::rules::{Caveat, CheckStatus, Observation};
use crate::toolchains::Runner;
use crate::toolchains::pattern::Pattern;

const MAX_PROFILE: u64 = 256 << 20;

/// The total of each tool's table. Where it has several, that of lines.
const TOTALS: [Pattern; 4] = [
    // cargo llvm-cov: regions, functions, lines.
    Pattern(r"^TOTAL(?: +\d+ +\d+ +(?:[\d.]+%|-)){2} +\d+ +\d+ +([\d.]+)%"),
    // coverage.py. With no statements it reports 100%.
    Pattern(r"^TOTAL +[1-9]\d*(?: +\d+)+ +([\d.]+)% *$"),
    // Jest, Vitest, c8 and nyc: statements, branches, functions, lines.
    Pattern(r"^All files *(?:\| *[\d.]+ *){3}\| *([\d.]+) *\|"),
    // Node cuts "all files" to the width of the other names, of which there must be one.
    Pattern(r"\|[^%\n]*\n[^ \n]+ -+\n[^ \n]+ a[^|\n]*\| *([\d.]+) *\|.*\n.*\n[^ \n]+ end of coverage report"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoverageCondition {
    pub runner: Runner,
    pub bound: Bound,
}

impl CoverageCondition {
    /// Has the project's command for its tests report coverage. The error says why it cannot.
    pub fn new(tests: &Runner, bound: Bound) -> Result<Self, String> {
        Ok(Self { runner: Runner { line: tools::with_coverage(tests)?, dir: tests.dir.clone() }, bound })
    }
}

/// The percentage in a coverage report. Of several reports, the lowest.
pub fn total(output: &str) -> Option<f64> {
    let output = strip_ansi_escapes::strip_str(output);
    let totals = TOTALS.iter().flat_map(|pattern| pattern.groups(&output));
    totals.filter_map(|total| total.parse().ok()).reduce(f64::min)
}

/// The share of statements that ran, and where the others are, from a profile of Go's. It prints no total itself.
fn read_profile(profile: &str) -> Option<(f64, Vec<&str>)> {
    let mut blocks = BTreeMap::new();
    for line in profile.lines().skip(1) {
        let [runs, statements, place] = line.rsplitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
        blocks.entry(place).or_insert((statements.parse::<u32>().ok()?, false)).1 |= runs != "0";
    }
    let count =
        |blocks: &BTreeMap<_, (u32, bool)>| blocks.values().map(|&(count, _)| u64::from(count)).sum::<u64>();
    let all = count(&blocks);
    blocks.retain(|_, (_, ran)| !*ran);
    Some((((all - count(&blocks)) * 1000).checked_div(all)? as f64 / 10.0, blocks.into_keys().collect()))
}

/// The rows of a report that have something left to cover.
fn gaps(output: &str) -> Vec<&str> {
    let is_row = Pattern(r"\| *[\d.]+ *\||\d% *[\d ,>-]*$");
    let is_full = Pattern(r"^TOTAL|^All files|^[^%]* 100(?:\.0+)?%$|(?:\| *100(?:\.00)? *){3}\| *$");
    output.lines().filter(|line| is_row.is_in(line) && !is_full.is_in(line)).collect()
}

impl Check for CoverageCondition {
    fn label(&self) -> Option<String> {
        Some(format!("{} ({})", self.runner.line, self.bound.words()))
    }

    fn runners(&self) -> &[Runner] {
        std::slice::from_ref(&self.runner)
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        let (line, profile) = (&self.runner.line, scene.store.join("cover.out"));
        let is_go = line.ends_with(" -cover");
        let more = if is_go {
            format!(" -coverprofile={}", tools::quoted(&profile.to_string_lossy()))
        } else {
            String::new()
        };
        let _ = std::fs::remove_file(&profile);
        let printed = match probe::run(&self.runner, &more, scene) {
            Ok(printed) => printed,
            Err(seen) => return *seen,
        };
        let profile = crate::text::read(&profile, MAX_PROFILE).unwrap_or_default();
        let in_table = || Some((total(&printed.out)?, gaps(&printed.out)));
        let Some((percent, gaps)) = (if is_go { read_profile(&profile) } else { in_table() }) else {
            return Some(probe::failure(format!("`{line}` reported no coverage"), &printed.report));
        };
        let mut seen = self.bound.observation("Coverage is", percent);
        if seen.status == CheckStatus::Failed {
            seen.detail += &format!(
                "\n{}",
                section("Not wholly covered", &Vec::from_iter(gaps.into_iter().map(String::from)))
            );
        }
        seen = probe::guarded(seen, &self.runner, &printed, scene)?;
        if printed.report.no_tests {
            seen.caveats.push(Caveat::NoTests);
        }
        Some(seen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(tool: &str) -> String {
        std::fs::read_to_string(format!("{}/fixtures/output/{tool}-coverage.txt", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    }

    #[test]
    fn each_tools_total_is_that_of_lines() {
        for (tool, expected, gap) in [
            ("pytest", 75.0, "pkg/m.py"),
            ("jest", 60.0, "m.js"),
            ("vitest", 27.27, "m.js"),
            ("node", 75.0, "m.js"),
            ("cargo", 66.67, "lib.rs"),
        ] {
            assert_eq!(total(&report(tool)), Some(expected), "{tool}");
            assert!(gaps(&report(tool)).concat().contains(gap), "{tool}");
        }
        assert!(!gaps(&report("pytest")).concat().contains("__init__"));
    }

    #[test]
    fn a_report_on_no_code_has_no_total() {
        assert_eq!(total("TOTAL   0   0   100%"), None);
        let rows: Vec<_> =
            report("node").lines().filter(|line| !line.contains(".js")).map(String::from).collect();
        assert_eq!(total(&rows.join("\n")), None);
        assert_eq!(read_profile("mode: set\n"), None);
    }

    #[test]
    fn a_block_of_go_counts_once_and_the_total_is_rounded_down() {
        let profile = "mode: set\nm/a.go:1.1,2.2 2 0\nm/a.go:1.1,2.2 2 1\nm/b c.go:3.1,4.2 1 0\n";
        assert_eq!(read_profile(profile), Some((66.6, vec!["m/b c.go:3.1,4.2"])));
    }
}
