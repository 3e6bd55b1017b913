//! Reads what JavaScript's test runners print.

use super::*;
use crate::toolchains::pattern::ends_in_any;

const MAX_TITLE: usize = 1000;
const MAX_WAITING: usize = 2000;

/// The part of a runner's output that is being read, where a line alone does not tell.
#[derive(Default, PartialEq)]
enum NodeSection {
    JestFile(String),
    VitestFailures,
    NodeFailures,
    /// With the parts of a title that has not yet come to its colon.
    MochaFailures(Option<String>),
    PlaywrightRun,
    /// The list under its count of failures.
    PlaywrightFailures,
    #[default]
    Other,
}

/// Reads the runners together, since Vitest and Jest both print `FAIL`.
#[derive(Default)]
pub struct NodeOutput {
    section: NodeSection,
    /// The last failure in TAP, which may turn out to be only a group of tests.
    tap_name: Option<String>,
    /// Set from Node's `tests N` line to the end of its summary.
    in_summary: bool,
    in_group: bool,
    /// How many of Mocha's failures are still to be named.
    mocha_left: u32,
    /// AVA's lines for the failing tests whose accounts are still to come.
    ava_left: Vec<String>,
    /// The passes since a script began. AVA gives no count of them once a test has failed.
    ava_ticks: u32,
}

impl Dialect for NodeOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        let text = line.trim_start();
        let role = self.playwright(line, tally).or_else(|| self.ava(line, tally));
        let role = role.or_else(|| self.mocha(text, tally)).or_else(|| self.vitest(text, tally));
        let role = role.or_else(|| self.jest(text, tally));
        let role = role.or_else(|| self.node(text, tally));
        role.or_else(|| is_frame(text).then_some(LineRole::Noise))
    }

    /// A file that did not load is named among the failures, but is no test.
    fn amend(&self, report: &mut Report) {
        let files =
            report.failing.iter().filter(|name| !name.contains(' ') && ends_in_any(name, SOURCES)).count()
                as u32;
        report.unloaded |= files > 0;
        report.partial |= files > 0;
        report.ran = report.ran.saturating_sub(files).max(report.counts.map_or(0, |counts| counts.passed));
    }
}

impl NodeOutput {
    fn playwright(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        if line.starts_with("Running ") && line.contains(" using ") && line.contains(" worker") {
            self.section = NodeSection::PlaywrightRun;
            return Some(LineRole::Progress);
        }
        if !matches!(self.section, NodeSection::PlaywrightRun | NodeSection::PlaywrightFailures) {
            // This is how it gives the place of an error that came before any test.
            tally.unloaded |=
                line.starts_with("   at ") && Pattern(r"^   at \S+\.[cm]?[jt]sx?:\d+$").is_in(line);
            return None;
        }
        let count =
            Pattern(r"^  (\d+ (?:passed|failed|flaky|skipped|interrupted|did not run))(?: \(\S+\))?$");
        if let Some((number, word)) = count.groups(line).pop().and_then(|text| text.split_once(' ')) {
            // A flaky test passed when it was tried again.
            tally.count(number.parse().ok()?, if word == "flaky" { "passed" } else { word });
            tally.cut_short |= matches!(word, "interrupted" | "did not run");
            self.section =
                if word == "failed" { NodeSection::PlaywrightFailures } else { NodeSection::PlaywrightRun };
            return Some(LineRole::Progress);
        }
        let place = Pattern(r"(:\d+:\d+) \xE2\x80\xBA ").all(line).into_iter().next()?.group;
        if self.section == NodeSection::PlaywrightFailures {
            // A test's line number moves with every edit above it.
            tally.name(&[&line[..place.start], line[place.end..].trim_end_matches('─')].concat());
        }
        Some(if Pattern(r"^ +\d+\) ").is_in(line) { LineRole::FAILURE } else { LineRole::Progress })
    }

    fn ava(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        if line.starts_with("> ") {
            self.ava_ticks = 0;
        }
        let text = line.strip_prefix("  ")?;
        if text.starts_with("✔ ") && !text.contains("[expected fail]") {
            self.ava_ticks = self.ava_ticks.saturating_add(1);
        }
        if let Some((number, word)) = text.split_once(" test ").or_else(|| text.split_once(" tests "))
            && let (Ok(number), "passed" | "failed") = (number.parse(), word)
        {
            let ticks = std::mem::take(&mut self.ava_ticks);
            tally.count(if word == "failed" { ticks } else { 0 }, "passed");
            tally.count(number, word);
            return Some(LineRole::Progress);
        }
        // This line joins the title to its error with only a space. The heading of the account is the title alone.
        if let Some(joined) = text.strip_prefix(['✘', '✖']).and_then(|rest| rest.strip_prefix(" [fail]: "))
        {
            self.ava_left.extend((self.ava_left.len() < MAX_WAITING).then(|| format!("{joined} ")));
            return Some(LineRole::Progress);
        }
        // The accounts come in the order of those lines.
        self.ava_left.first()?.strip_prefix(text).filter(|rest| rest.starts_with(' '))?;
        self.ava_left.remove(0);
        tally.name(text);
        Some(LineRole::FAILURE)
    }

    fn mocha(&mut self, text: &str, tally: &mut Tally) -> Option<LineRole> {
        let (first, rest) = text.split_once(' ').unwrap_or_default();
        // Mocha always opens its summary with the passes and the time.
        let opens = rest.starts_with("passing (");
        let in_summary = matches!(self.section, NodeSection::MochaFailures(_));
        if let Ok(number) = first.parse()
            && (opens || in_summary && matches!(rest, "pending" | "failing"))
        {
            tally.count(number, if opens { "passing" } else { rest });
            self.section = NodeSection::MochaFailures(None);
            self.mocha_left = if rest == "failing" { number } else { 0 };
            return Some(LineRole::Progress);
        }
        let NodeSection::MochaFailures(held) = &mut self.section else { return None };
        let numbered = first.strip_suffix(')').is_some_and(|number| number.parse::<u32>().is_ok());
        let title = match held.take() {
            Some(opening) => format!("{opening} › {text}"),
            None if numbered && self.mocha_left > 0 => rest.into(),
            None => return None,
        };
        let Some(name) = title.strip_suffix(':') else {
            *held = Some(title).filter(|title| title.len() < MAX_TITLE);
            return Some(LineRole::Progress);
        };
        self.mocha_left -= 1;
        tally.name(name);
        Some(LineRole::FAILURE)
    }

    fn vitest(&mut self, text: &str, tally: &mut Tally) -> Option<LineRole> {
        if text.starts_with('⎯') && text.contains(" Failed ") {
            self.section = NodeSection::VitestFailures;
        }
        if let Some(summary) = text.strip_prefix("Tests  ") {
            return tally
                .summary(if summary == "no tests" { "0 passed" } else { summary })
                .inspect(|_| self.section = NodeSection::Other);
        }
        if self.section != NodeSection::VitestFailures {
            return None;
        }
        let name = text.strip_prefix("FAIL ")?;
        tally.name(if name.contains(" > ") { name } else { name.split(" [ ").next()? });
        Some(LineRole::FAILURE)
    }

    fn jest(&mut self, text: &str, tally: &mut Tally) -> Option<LineRole> {
        if let Some(summary) = text.strip_prefix("Tests: ") {
            return tally.summary(summary).inspect(|_| self.section = NodeSection::Other);
        }
        if text.starts_with("PASS ") {
            self.section = NodeSection::Other;
            return Some(LineRole::Progress);
        }
        if let Some(rest) = text.strip_prefix("FAIL ") {
            let file = rest.split_once(" (").map_or(rest, |(file, _)| file);
            self.section = NodeSection::JestFile(file.trim().trim_start_matches("./").into());
            return None;
        }
        let (NodeSection::JestFile(file), Some(title)) = (&self.section, text.strip_prefix("● ")) else {
            return None;
        };
        let name = match title {
            "Console" => return Some(LineRole::Progress),
            "Test suite failed to run" => file.clone(),
            _ => format!("{file} › {title}"),
        };
        tally.name(&name);
        Some(LineRole::FAILURE)
    }

    fn node(&mut self, text: &str, tally: &mut Tally) -> Option<LineRole> {
        if let Some((word, value)) =
            text.strip_prefix(['#', 'ℹ']).and_then(|rest| rest.trim().split_once(' '))
            && value.parse::<f64>().is_ok()
            && (self.in_summary || word == "tests")
        {
            self.in_summary = word != "duration_ms";
            tally.count(value.parse().unwrap_or(0), word);
            return Some(LineRole::Progress);
        }
        if let Some(rest) = text.strip_prefix("not ok ") {
            if rest.contains("# TODO") {
                return Some(LineRole::Progress);
            }
            let name = rest.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches([' ', '-']);
            self.in_group = false;
            self.tap_name = tally.name(if name.is_empty() { text } else { name });
            // One name now stands for two tests.
            tally.cut_short |= self.tap_name.is_none();
            return Some(LineRole::FAILURE);
        }
        if text == "type: 'suite'" || text.starts_with("location: ") && self.in_group {
            self.in_group = true;
            return Some(LineRole::Noise);
        }
        if text == "failureType: 'subtestsFailed'" {
            tally.failing.remove(&self.tap_name.take()?);
            return Some(LineRole::Progress);
        }
        let title = text.strip_prefix("✖ ")?;
        if title == "failing tests:" {
            self.section = NodeSection::NodeFailures;
            return Some(LineRole::Progress);
        }
        let timed = title.strip_suffix("ms)").and_then(|rest| rest.rsplit_once(" (")).map(|(name, _)| name);
        if self.section != NodeSection::NodeFailures || title.contains(") # ") {
            return timed.map(|_| LineRole::Progress);
        }
        tally.name(timed.unwrap_or(title));
        Some(LineRole::FAILURE)
    }
}

/// Whether the line is a stack frame outside the project, source quoted round a failure, or the edge of a TAP block.
fn is_frame(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    (text.starts_with("at ") || text.starts_with('❯')) && contains_any(text, &["node:", "node_modules/"])
        || text.trim_start_matches("async ").starts_with("node:") && text.ends_with(is_digit)
        || text.contains("(node:internal/")
        || text.ends_with(')') && text.contains(" (node:")
        || text.starts_with(is_digit) && text.trim_start_matches(is_digit).starts_with('|')
        || matches!(text, "---" | "...")
}
