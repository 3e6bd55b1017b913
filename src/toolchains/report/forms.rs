//! Reads the runners whose lines each tell their meaning alone, from a table in their ecosystem's description.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{Dialect, LineRole, Tally};
use crate::toolchains::ECOSYSTEMS;
use crate::toolchains::pattern::Pattern;

/// A text that the line holds, the pattern that it then must fit, and what it means. The text spares most checks from
/// building the pattern.
pub type LineForm = (&'static str, &'static str, Meaning);

#[derive(Clone, Copy)]
pub enum Meaning {
    /// The groups named `passed`, `failed`, `errors`, `skipped` and `total` hold numbers. A name may end in a digit.
    Summary,
    OnePassed,
    /// The runner took the result of an earlier run for this one.
    Reused,
    /// The group names a failing test, whose account follows.
    Failing,
    /// The group names a failing test, in a list.
    Listed,
    /// The account of a failing test follows.
    Account,
    /// Some tests could not be compiled or loaded.
    Unloaded,
    /// The runner found nothing to run.
    NoTests,
    /// The runner gave up before it had run every test.
    CutShort,
}

struct FormTable {
    forms: Vec<&'static LineForm>,
    signs: AhoCorasick,
}

static TABLE: LazyLock<Option<FormTable>> = LazyLock::new(|| {
    let forms: Vec<_> = ECOSYSTEMS.iter().flat_map(|system| system.lines).collect();
    Some(FormTable { signs: AhoCorasick::new(forms.iter().map(|form| form.0)).ok()?, forms })
});

pub struct FormReader;

impl Dialect for FormReader {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        let FormTable { forms, signs } = TABLE.as_ref()?;
        let mut signed = signs.find_overlapping_iter(line).map(|found| forms[found.pattern().as_usize()]);
        let &(_, pattern, meaning) = signed.find(|form| Pattern(form.1).is_in(line))?;
        match meaning {
            Meaning::Summary => add_summary(&Pattern(pattern).named(line), tally),
            Meaning::Failing | Meaning::Listed => _ = tally.name(Pattern(pattern).groups(line).first()?),
            Meaning::Account => {}
            Meaning::OnePassed => tally.count(1, "passed"),
            Meaning::Reused => tally.reused = true,
            Meaning::NoTests => tally.found_none = true,
            Meaning::CutShort => tally.cut_short = true,
            Meaning::Unloaded => {
                tally.unloaded = true;
                return None;
            }
        }
        Some(if matches!(meaning, Meaning::Failing | Meaning::Account) {
            LineRole::FAILURE
        } else {
            LineRole::Progress
        })
    }
}

fn add_summary(groups: &[(String, &str)], tally: &mut Tally) {
    let sum = |word: &str| {
        let numbers = groups.iter().filter(|(name, _)| name.starts_with(word));
        numbers.filter_map(|(_, number)| number.parse().ok()).fold(0, u32::saturating_add)
    };
    let (failed, skipped) = (sum("failed").saturating_add(sum("errors")), sum("skipped"));
    tally.count(sum("passed").max(sum("total").saturating_sub(failed).saturating_sub(skipped)), "passed");
    tally.count(failed, "failed");
    tally.count(skipped, "skipped");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_builds_and_fits_no_plain_line() {
        for (_, pattern, _) in &TABLE.as_ref().unwrap().forms {
            assert!(!Pattern(pattern).is_in("all is well"), "{pattern}");
        }
    }
}
