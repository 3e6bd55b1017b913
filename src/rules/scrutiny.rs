//! What stands behind a goal that no check of the user's covers: the agent's own checks, and the reviewer.

use serde::{Deserialize, Serialize};

/// After so many refusals in a row, the agent's own checks are left to the reviewer.
const REFUSALS: u32 = 2;
const MOST_CHECKS: usize = 10;

/// The reviewer's part in a loop so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Review {
    pub refusals: u32,
    /// The round of the last review, or of the last attempt at one.
    pub round: Option<u32>,
    /// What the last verdict found missing. With none, the goal was met.
    pub gaps: Vec<String>,
    /// Why the last attempt gave no verdict.
    pub fault: Option<String>,
    /// The changed files that it was not shown.
    pub left_out: Vec<String>,
}

/// The commands that the agent has named as its checks. We only watch it run them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnChecks {
    pub named: Vec<OwnCheck>,
    /// Those that it named earlier and has dropped.
    pub replaced: Vec<OwnCheck>,
    /// Promises in a row that were refused for them.
    pub refusals: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnCheck {
    pub command: String,
    pub seen_to_fail: bool,
    /// Its last run passed, and the files are as they were then.
    pub passes: bool,
}

/// A shell command that the agent ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandRun {
    /// See [`OwnCheck::key`].
    pub key: u64,
    pub passed: bool,
    /// The tree's fingerprints, where they were taken.
    pub before: Option<u64>,
    pub after: Option<u64>,
}

impl OwnCheck {
    /// The same for two spellings of a command that must end alike.
    pub fn key(command: &str) -> u64 {
        let words = Vec::from_iter(command.split([' ', '\t']).filter(|word| !word.is_empty())).join(" ");
        xxhash_rust::xxh3::xxh3_64(words.trim().trim_end_matches(" 2>&1").as_bytes())
    }
}

impl OwnChecks {
    /// The checks of one message take the place of all earlier ones.
    pub fn name(&mut self, commands: &[String]) {
        let mut old = std::mem::take(&mut self.named);
        for command in commands.iter().take(MOST_CHECKS) {
            let is_it = |check: &OwnCheck| OwnCheck::key(&check.command) == OwnCheck::key(command);
            if !self.named.iter().any(is_it) {
                self.replaced.retain(|check| !is_it(check));
                let known = old.iter().position(is_it).map(|at| old.remove(at));
                self.named
                    .push(known.unwrap_or(OwnCheck { command: command.clone(), ..OwnCheck::default() }));
            }
        }
        self.replaced.extend(old);
        self.replaced.truncate(MOST_CHECKS);
    }

    pub fn includes(&self, key: u64) -> bool {
        self.named.iter().any(|check| OwnCheck::key(&check.command) == key)
    }

    /// Takes in what the agent has run, oldest first. `now` is the tree's fingerprint.
    pub fn observe(&mut self, runs: &[CommandRun], now: Option<u64>) {
        let named: Vec<_> = runs.iter().filter(|run| self.includes(run.key)).collect();
        for check in self.named.iter_mut().chain(&mut self.replaced) {
            let key = OwnCheck::key(&check.command);
            check.seen_to_fail |= runs.iter().any(|run| run.key == key && !run.passed);
            check.passes = named.iter().rposition(|run| run.key == key).is_some_and(|last| {
                // What a later check wrote is no change either.
                let carry = |tree, run: &&CommandRun| if run.before == tree { run.after } else { tree };
                named[last].passed && named[last + 1..].iter().fold(named[last].after, carry) == now
            });
        }
    }

    /// Whether a promise is refused for them, which is counted.
    pub fn refuse(&mut self) -> bool {
        let unseen = self.named.iter().any(|check| !check.passes);
        self.refusals = if unseen { self.refusals.saturating_add(1) } else { 0 };
        unseen && self.refusals <= REFUSALS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(command: &str, passed: bool, before: u64, after: u64) -> CommandRun {
        CommandRun { key: OwnCheck::key(command), passed, before: Some(before), after: Some(after) }
    }

    fn named(commands: &[&str]) -> OwnChecks {
        let mut checks = OwnChecks::default();
        checks.name(&Vec::from_iter(commands.iter().map(ToString::to_string)));
        checks
    }

    #[test]
    fn a_pass_counts_until_something_but_a_check_changes_the_tree() {
        let passing = |runs: &[CommandRun], now| {
            let mut checks = named(&["a", "b"]);
            checks.observe(runs, Some(now));
            Vec::from_iter(checks.named.iter().map(|check| check.passes))
        };
        assert_eq!(passing(&[run("a", true, 1, 2), run(" b  2>&1", true, 2, 3)], 3), [true, true]);
        assert_eq!(passing(&[run("a", true, 1, 2), run("b", true, 3, 3)], 3), [false, true]);
        assert_eq!(passing(&[run("a", true, 1, 1), run("edit", true, 1, 2)], 2), [false, false]);
        assert_eq!(
            passing(&[run("a", true, 1, 1), run("a", false, 1, 1), run("b || true", true, 1, 1)], 1),
            [false; 2]
        );
    }

    #[test]
    fn a_replaced_check_is_remembered_with_its_failure() {
        let mut checks = named(&["a", "b"]);
        checks.name(&["b".into(), "true".into()]);
        checks.observe(&[run("a", false, 1, 1)], Some(1));
        assert_eq!(checks.replaced, [OwnCheck { command: "a".into(), seen_to_fail: true, passes: false }]);
        assert_eq!([(); 3].map(|()| checks.refuse()), [true, true, false]);
    }
}
