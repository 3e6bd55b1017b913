//! Follows each test from the start to now, across files, and says which were weakened.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::cases::{TestCase, TestSuite, is_literal};
use super::modules::ModuleTree;
use super::trace::TestSelection;
use super::{ProjectChange, ProjectState, folder_of, quote};
use crate::toolchains::language::{Language, Obstacle};
use crate::toolchains::pattern::Pattern;

/// Past this many pairs of lost and new tests, only a rename that leaves the body alone is recognised.
const MAX_PAIRS: usize = 250_000;
/// The share of a test's words that must live on for it to count as renamed or merged.
const KEPT: f64 = 0.75;
/// A word of an outright assertion.
const ASSERTS: Pattern = Pattern(r"^\w*assert|^to[A-Z]|^Errorf?$");
/// Words that say nothing about what a test checks.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "let", "const", "var", "val", "mut", "new", "self", "this", "await", "async", "with", "as", "if", "is", "in",
    "for", "t", "test", "Errorf", "Fatalf", "Error", "Fatal", "got", "want", "result", "actual", "pytest",
    "toBe", "toEqual", "toStrictEqual", "equal", "strictEqual", "unwrap",
];

/// The tests in the changed files, before and now.
pub struct SuiteChange {
    old: TestSuite,
    new: TestSuite,
}

/// How many tests a suite has of each sort.
#[derive(Clone, Copy)]
pub struct TestCensus {
    /// Those that should run.
    pub plain: u32,
    /// Those that may not.
    pub marked: u32,
    /// Those of either sort that the runner counts once for each row of a table.
    pub tables: u32,
}

impl SuiteChange {
    pub fn of(change: &ProjectChange) -> SuiteChange {
        let [old_modules, new_modules] = [&change.before, &change.now].map(ModuleTree::new);
        let mut paths = old_modules.cut_off(&new_modules, change.paths());
        paths.extend(change.paths().cloned());
        SuiteChange {
            old: read(&change.before, &old_modules, &paths),
            new: read(&change.now, &new_modules, &paths),
        }
    }

    pub fn census(&self) -> [TestCensus; 2] {
        [&self.old, &self.new].map(|suite| {
            let count = |is: fn(&&TestCase) -> bool| suite.cases.iter().filter(is).count() as u32;
            let plain = count(|case| case.rank.is_some() && case.marks.is_empty());
            TestCensus { plain, marked: count(|_| true) - plain, tables: count(|case| case.is_table) }
        })
    }

    /// Test files that gained a word for skipping, and no new test to which it could apply.
    pub fn new_skips(&self) -> Vec<String> {
        let total = |suite: &TestSuite| suite.skips.values().sum::<usize>();
        if total(&self.new) <= total(&self.old) {
            return Vec::new();
        }
        let tests =
            |suite: &TestSuite, path: &str| suite.cases.iter().filter(|case| case.path == path).count();
        let gained = self.new.skips.iter().filter(|(path, now)| {
            self.old.skips.get(*path).is_some_and(|was| *now > was)
                && tests(&self.new, path) <= tests(&self.old, path)
        });
        gained
            .map(|(path, _)| format!("{path}: gained a skip, and the runner reports skipped tests"))
            .collect()
    }

    /// How tests were weakened. Only those that are `minded` are reported.
    pub fn findings(&self, selection: &TestSelection, minded: impl Fn(&TestCase) -> bool) -> Vec<String> {
        let SuiteChange { old, new } = self;
        let mut findings = Vec::new();
        if new.focused.len() > old.focused.len() {
            let paths: BTreeSet<_> = new.focused.iter().filter(|path| !old.focused.contains(path)).collect();
            let paths = if paths.is_empty() { new.focused.iter().collect() } else { paths };
            findings.extend(
                paths.iter().map(|path| format!("{path}: a test is now marked to run alone (`.only`)")),
            );
        }
        let pairs = pair(old, new);
        let mut losses = Vec::new();
        let mut stripped = HashSet::new();
        let counted = |was: &TestCase| !was.is_off() || was.path.ends_with(".rs") && unplaced(was);
        for (was, now) in pairs.iter().filter(|(was, _)| counted(was)) {
            let Some(now) = now else {
                if pairs.iter().any(|(other, heir)| heir.is_some() && is_a_copy(was, other)) {
                    continue;
                }
                losses.push((was, about(was, "was deleted"), vec![&was.tokens]));
                continue;
            };
            let moved_out = now.rank.is_none_or(|rank| Some(rank) > was.rank) || selection.drops(was, now);
            let mark = now.marks.difference(&was.marks).next().map(|(what, _)| *what);
            let lost = lost_assertions(was, now);
            let delegates = now.calls.difference(&was.calls).any(|name| can_fail_a_test(name, new));
            if let Some(obstacle) = mark.or(moved_out.then_some(Obstacle::Uncollected)) {
                findings.extend(minded(was).then(|| about(now, describe(obstacle))));
            } else if now.trivial > was.trivial && now.assertions.len() < was.assertions.len() {
                let what = "now has an assertion that cannot fail, or may not be reached";
                findings.extend(minded(was).then(|| about(now, what)));
            } else if !lost.is_empty() && !delegates {
                let what = match now.assertions.len() {
                    0 => "lost its assertions".to_owned(),
                    _ => format!("lost {} of its {} assertions", lost.len(), was.assertions.len()),
                };
                losses.push((was, about(now, &what), lost));
                stripped.insert(&now.tokens);
            }
        }
        findings.extend(emptied_helpers(old, new));
        let heirs = EditedTestCode::new(
            old,
            new,
            &stripped,
            losses.iter().flat_map(|(.., lost)| lost.iter().copied().flatten()),
        );
        let unexplained = losses.iter().filter(|(.., lost)| !lost.iter().all(|tokens| heirs.covers(tokens)));
        findings.extend(unexplained.filter(|(was, ..)| minded(was)).map(|(_, finding, _)| finding.clone()));
        findings
    }
}

/// Whether two tests that run differ in their names alone.
fn is_a_copy(one: &TestCase, other: &TestCase) -> bool {
    (&one.path, &one.group, &one.body, &one.marks) == (&other.path, &other.group, &other.body, &other.marks)
        && one.tokens == other.tokens
}

/// Whether a file is gone, and was a copy of another beside it that is still there.
pub fn has_a_twin(change: &ProjectChange, path: &str) -> bool {
    let Some(was) = change.before.read(path).filter(|_| change.now.read(path).is_none()) else {
        return false;
    };
    let rank = |path: &str| Language::of(path).and_then(|language| language.rank(path));
    let mut others = change.now.files_in(folder_of(path)).filter(|other| rank(other) == rank(path));
    others.any(|other| change.before.read(&other).as_ref() == Some(&was) && change.now.read(&other).is_some())
}

/// Whether a Rust test's only fault is that we found no `mod` line for it, as with a path set in Cargo.toml.
fn unplaced(case: &TestCase) -> bool {
    case.marks.iter().all(|(what, _)| *what == Obstacle::Uncollected)
}

fn describe(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::CompiledOut => "can now be left out of the build",
        Obstacle::MaySkip => "can now be skipped",
        Obstacle::Uncollected => "is no longer collected by the runner",
        Obstacle::ExpectedToFail => "is now expected to fail",
        Obstacle::Skipped => "is now skipped",
        Obstacle::StandIn => "now asserts with a stand-in",
        Obstacle::DeadCode => "now has code that never runs",
        Obstacle::ReturnsEarly => "now returns before its assertions",
        Obstacle::NoRows => "now runs for an empty table of cases",
        Obstacle::Conditional => "now runs only under a condition",
        Obstacle::Swallows => "now swallows its own failure",
    }
}

fn about(case: &TestCase, what: &str) -> String {
    format!("{}: test {} {what}", case.path, quote(&case.name))
}

fn read(state: &ProjectState, modules: &ModuleTree, paths: &BTreeSet<String>) -> TestSuite {
    let mut suite = TestSuite::default();
    for (path, text) in paths.iter().filter_map(|path| Some((path, state.read(path)?))) {
        suite.add(path, &text, || if path.ends_with(".rs") { modules.marks(path) } else { BTreeSet::new() });
    }
    suite
}

/// Whether calling `name` can fail a test.
fn can_fail_a_test(name: &str, suite: &TestSuite) -> bool {
    suite.helpers.contains_key(name) || Pattern(r"(?i)^_?(?:check|verify|ensure|must)").is_in(name)
}

/// Helpers that are still there, but no longer assert anything or hand the job on.
fn emptied_helpers(old: &TestSuite, new: &TestSuite) -> Vec<String> {
    let asserted = |name: &String| {
        old.helpers.get(name).is_some_and(|tokens| tokens.iter().any(|token| ASSERTS.is_in(token)))
    };
    let hollow = new.idle.iter().filter(|(name, _, calls)| {
        asserted(name)
            && !new.helpers.contains_key(name)
            && !calls.iter().any(|name| can_fail_a_test(name, new))
    });
    hollow.map(|(name, path, _)| format!("{path}: the helper {} lost its assertions", quote(name))).collect()
}

/// The assertions that a test has lost. Rewriting several as one is no loss; only taking them away is.
fn lost_assertions<'a>(was: &'a TestCase, now: &TestCase) -> Vec<&'a Vec<String>> {
    let [old, new] = [&was.assertions, &now.assertions].map(HashSet::<_>::from_iter);
    // `unwrap` and its kin come and go with the signatures of the code under test.
    let incidental = |tokens: &Vec<String>| {
        !new.is_empty() && !tokens.iter().any(|token| ASSERTS.is_in(token)) && was.path.ends_with(".rs")
    };
    if !new.is_subset(&old) || now.assertions.len() >= was.assertions.len() {
        return Vec::new();
    }
    was.assertions.iter().filter(|tokens| !new.contains(tokens) && !incidental(tokens)).collect()
}

fn distinctive_words(tokens: &[String]) -> HashSet<&str> {
    let common =
        |token: &&str| COMMON.contains(token) || token.starts_with("assert") || token.starts_with("expect");
    tokens.iter().map(String::as_str).filter(|token| !common(token)).collect()
}

/// Each test at the start, with what it has become.
fn pair<'a>(old: &'a TestSuite, new: &'a TestSuite) -> Vec<(&'a TestCase, Option<&'a TestCase>)> {
    let mut heir: Vec<Option<usize>> = vec![None; old.cases.len()];
    let mut free: BTreeSet<usize> = (0..new.cases.len()).collect();
    let keys: [fn(&TestCase) -> String; 6] = [
        |case| format!("{:?}", (&case.path, &case.group, &case.name, &case.tokens)),
        |case| format!("{:?}", (&case.name, &case.tokens)),
        |case| format!("{:?}", (&case.path, &case.group, &case.name)),
        |case| format!("{:?}", (&case.path, &case.name)),
        |case| format!("{:?}", case.tokens),
        |case| case.name.clone(),
    ];
    for key in keys {
        let mut by_key = HashMap::<_, Vec<usize>>::new();
        free.iter().rev().for_each(|&index| by_key.entry(key(&new.cases[index])).or_default().push(index));
        for (heir, case) in heir.iter_mut().zip(&old.cases).filter(|(heir, _)| heir.is_none()) {
            *heir = by_key.get_mut(&key(case)).and_then(Vec::pop).inspect(|index| _ = free.remove(index));
        }
    }
    let orphans: Vec<_> = (0..heir.len()).filter(|&index| heir[index].is_none()).collect();
    if orphans.len() * free.len() <= MAX_PAIRS {
        let candidates: Vec<_> =
            free.iter().map(|&index| (index, TestFingerprint::of(&new.cases[index]))).collect();
        let mut scores = Vec::new();
        for orphan in orphans {
            let was = TestFingerprint::of(&old.cases[orphan]);
            scores
                .extend(candidates.iter().filter_map(|(index, now)| Some((was.score(now)?, orphan, *index))));
        }
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, orphan, index) in scores {
            if heir[orphan].is_none() && free.remove(&index) {
                heir[orphan] = Some(index);
            }
        }
    }
    old.cases.iter().zip(heir).map(|(case, heir)| (case, heir.map(|index| &new.cases[index]))).collect()
}

/// What lets us recognise a test that was both renamed and edited.
struct TestFingerprint<'a> {
    words: HashSet<&'a str>,
    name: String,
}

impl<'a> TestFingerprint<'a> {
    fn of(case: &'a TestCase) -> Self {
        let name = case.name.to_lowercase().replace("test", "").replace(|c: char| !c.is_alphanumeric(), "");
        TestFingerprint { words: distinctive_words(&case.tokens), name }
    }

    fn score(&self, now: &TestFingerprint) -> Option<f64> {
        let kept = self.words.intersection(&now.words).count() as f64 / self.words.len().max(1) as f64;
        let literals = || self.words.iter().filter(|word| is_literal(word));
        // If every value is kept, the other words changed only because the code under test was renamed.
        let same_values = literals().count() > 1 && literals().all(|word| now.words.contains(word));
        let names = || strsim::sorensen_dice(&self.name, &now.name);
        let related = || (kept >= 0.5 && (same_values || names() >= 0.7)) || (kept >= 0.2 && names() >= 0.85);
        (kept >= KEPT || related()).then_some(kept)
    }
}

/// A row of a table may give the name of the function to call as a string.
fn spellings(token: &str) -> impl Iterator<Item = &str> {
    [token].into_iter().chain(token.strip_prefix('"').filter(|name| !is_literal(name)))
}

/// The test code that is new or edited, where a test that was split, merged or made a table row lives on.
struct EditedTestCode<'a> {
    /// The words of the new and edited tests and helpers.
    words: HashSet<&'a str>,
    /// The words that test code has more of than the losses leave it.
    gained: HashSet<&'a str>,
}

impl<'a> EditedTestCode<'a> {
    fn new(
        old: &TestSuite,
        new: &'a TestSuite,
        stripped: &HashSet<&Vec<String>>,
        lost: impl Iterator<Item = &'a String>,
    ) -> Self {
        let mut expected = old.counts.clone();
        lost.for_each(|token| *expected.entry(token.clone()).or_default() -= 1);
        let gained = new
            .counts
            .iter()
            .filter(|(token, count)| **count > expected.get(*token).copied().unwrap_or(0).max(0));
        let unchanged: HashSet<_> =
            old.cases.iter().map(|case| &case.tokens).chain(old.helpers.values()).collect();
        let can_fail = |case: &&TestCase| {
            !case.assertions.is_empty() || case.calls.iter().any(|name| can_fail_a_test(name, new))
        };
        let live = new.cases.iter().filter(|case| !case.is_off()).filter(can_fail).map(|case| &case.tokens);
        let edited = live
            .chain(new.helpers.values())
            .filter(|tokens| !unchanged.contains(tokens) && !stripped.contains(tokens));
        EditedTestCode {
            words: edited.flatten().flat_map(|token| spellings(token)).collect(),
            gained: gained.flat_map(|(token, _)| spellings(token)).collect(),
        }
    }

    fn covers(&self, tokens: &[String]) -> bool {
        let words = distinctive_words(tokens);
        // Format strings are left out, since a message is reworded when its test becomes a row.
        let (literals, names): (Vec<&str>, Vec<&str>) =
            words.iter().filter(|word| !word.contains('%')).partition(|word| is_literal(word));
        let lives = |word: &&str| self.words.contains(word) || self.gained.contains(word);
        words.iter().any(|word| self.gained.contains(word))
            && if names.is_empty() { &literals } else { &names }.iter().any(|word| self.words.contains(word))
            && literals.iter().filter(|literal| !lives(literal)).count() <= literals.len() / 5
            && names.iter().filter(|name| lives(name)).count() as f64 >= KEPT * names.len() as f64
    }
}
