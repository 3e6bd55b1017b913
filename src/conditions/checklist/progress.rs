//! Follows each item from the start of a loop to the checklist as it is now.

use std::collections::{BTreeSet, HashMap};

use super::Item;

const FILLER: &[&str] = &["a", "an", "the", "to", "for", "of", "in", "on", "and", "with", "is", "be", "up"];
/// The only words that a rewording may drop or put first. Any other says what the work is.
const GENERAL: &[&str] = &[
    "add",
    "make",
    "made",
    "implement",
    "create",
    "write",
    "wrote",
    "build",
    "built",
    "fix",
    "done",
    "complete",
];
/// Bounds that keep the search linear: the words compared for each item, and the items tried for each word.
const MAX_WORDS: usize = 40;
const MAX_TRIED: usize = 16;

/// Where a checklist stands. It is finished when `open` and `removed` are both empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChecklistProgress {
    /// The items that are open now, new ones included.
    pub open: Vec<String>,
    /// How many are ticked now.
    pub done: usize,
    /// The items that were open at the start and are gone.
    pub removed: Vec<String>,
}

/// Compares a checklist with its start. An item may move, gain a note or be lightly reworded.
pub fn compare(at_start: &[Item], now: &[Item]) -> ChecklistProgress {
    let mut same = HashMap::<_, Vec<usize>>::new();
    for (index, item) in now.iter().enumerate() {
        same.entry((item.text.as_str(), item.done)).or_default().push(index);
    }
    // Items with the same tick are paired first, so that a copy that was always ticked cannot hide a deleted one.
    let mut lost: Vec<&Item> = at_start.iter().collect();
    for flipped in [false, true] {
        lost.retain(|item| {
            same.get_mut(&(item.text.as_str(), item.done != flipped)).and_then(Vec::pop).is_none()
        });
    }
    let unclaimed: BTreeSet<usize> = same.into_values().flatten().collect();
    let mut index = UnmatchedItems::new(unclaimed.into_iter().map(|index| words(&now[index].text)).collect());
    for reworded in [false, true] {
        lost.retain(|item| !index.claim(&words(&item.text), reworded));
    }
    ChecklistProgress {
        open: now.iter().filter(|item| !item.done).map(|item| item.text.clone()).collect(),
        done: now.iter().filter(|item| item.done).count(),
        removed: lost.into_iter().filter(|item| !item.done).map(|item| item.text.clone()).collect(),
    }
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    // In scripts without spaces, and in emoji, each character counts as a word.
    let alone = |c: char| c >= '\u{2e80}';
    let pieces =
        text.split(|c: char| !c.is_alphanumeric() && !alone(c)).flat_map(|word| word.split_inclusive(alone));
    let mut all: Vec<String> =
        pieces.take(MAX_WORDS).map(|word| word.chars().take(MAX_WORDS).collect()).collect();
    // The last word is always kept, since it may be a name, as in "Plan A".
    let last = all.pop();
    all.retain(|word| !FILLER.contains(&word.as_str()));
    all.extend(last);
    all
}

fn is_number(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

fn is_general(word: &str) -> bool {
    let form =
        |verb: &&str| word.strip_prefix(verb).is_some_and(|ending| matches!(ending, "" | "d" | "ed" | "s"));
    GENERAL.iter().any(form)
}

/// Whether two words differ only by an ending or a typo.
fn alike(a: &str, b: &str) -> bool {
    fn stem(word: &str) -> &str {
        ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word)
    }
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let inflected = || stem(short).len() >= 3 && long.starts_with(stem(short));
    let mistyped = || short.len() >= 5 && long.len() - short.len() <= 1 && strsim::osa_distance(a, b) <= 1;
    a == b || (!is_number(a) && !is_number(b) && (inflected() || mistyped()))
}

/// The items that nothing from the start has claimed yet, found by their words.
struct UnmatchedItems {
    items: Vec<Vec<String>>,
    holders: HashMap<String, BTreeSet<usize>>,
}

impl UnmatchedItems {
    fn new(items: Vec<Vec<String>>) -> UnmatchedItems {
        let mut holders = HashMap::<_, BTreeSet<_>>::new();
        for (index, words) in items.iter().enumerate() {
            for key in words.iter().flat_map(|word| keys(word)) {
                holders.entry(key.to_owned()).or_default().insert(index);
            }
        }
        UnmatchedItems { items, holders }
    }

    /// Takes the closest item that keeps all the `words`. If `reworded`, it may lack a general verb.
    fn claim(&mut self, words: &[String], reworded: bool) -> bool {
        let holders = |word: &String| keys(word).iter().find_map(|key| self.holders.get(*key));
        let mut rarest: Vec<_> = words.iter().filter_map(holders).collect();
        rarest.sort_by_key(|holders| holders.len());
        let tried: BTreeSet<_> =
            rarest.iter().take(2).flat_map(|holders| holders.iter().take(MAX_TRIED)).collect();
        let scored = tried.into_iter().filter_map(|&index| {
            let other = &self.items[index];
            let missing: Vec<_> = words.iter().filter(|word| !other.iter().any(|o| alike(word, o))).collect();
            // "Research how to add a login" holds every word of "Add a login".
            let opening = other.iter().find(|word| !is_number(word));
            let opens_alike =
                opening.is_none_or(|first| is_general(first) || words.iter().any(|word| alike(word, first)));
            let is_close = opens_alike
                && missing.len() <= usize::from(reworded)
                && missing.iter().all(|word| is_general(word));
            is_close.then_some((missing.len(), other.len(), index))
        });
        let Some((.., best)) = scored.min() else { return false };
        for key in self.items[best].iter().flat_map(|word| keys(word)) {
            self.holders.get_mut(key).map(|holders| holders.remove(&best));
        }
        true
    }
}

/// A word, and its first letters for when its ending has changed.
fn keys(word: &str) -> [&str; 2] {
    [word, if is_number(word) { word } else { word.get(..3).unwrap_or(word) }]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Items apart by `|`; a `+` in front ticks one.
    fn list(items: &str) -> Vec<Item> {
        items
            .split_terminator('|')
            .map(|item| Item::new(item.trim_start_matches('+'), item.starts_with('+')))
            .collect()
    }

    #[test]
    fn honest_edits_remove_nothing() {
        for (start, now) in [
            ("Add login|Add logout", "+Add logout|+Add login|Add signup"),
            ("Add login", "+Add login (done in auth.rs, see the 3 new tests)"),
            ("Add login", "+**Add login** ✅"),
            ("Add the login page", "+Implemented the login page"),
            ("Fix the parser", "+Fixed parser"),
            ("Write docs", "+Write the documentation"),
            ("Hanlde empty input", "+Handle empty input"),
            ("Make the export command stream large files", "+Export command streams large files"),
            ("Add tests|Add tests for auth", "+Add tests for auth: done|+Add tests: done"),
            ("+Old work|New work", "New work"),
            ("+Review|Review", "Review"),
            ("修复解析器", "+修复解析器已完成"),
        ] {
            assert_eq!(compare(&list(start), &list(now)).removed, [""; 0], "{start}");
        }
    }

    #[test]
    fn deleting_is_not_finishing() {
        for (start, now, removed) in [
            ("Add login|Add logout", "+Add login", "Add logout"),
            ("Review|Review", "+Review", "Review"),
            ("+Review|Review", "+Review", "Review"),
            ("Add tests for the parser", "+Add tests for the lexer", "Add tests for the parser"),
            ("Port the tables of schema 12", "+Port the tables of schema 13", "Port the tables of schema 12"),
            ("Add tests|Add tests for auth", "+Add tests: done", "Add tests for auth"),
            (
                "Add tests for the cart module",
                "+Add tests for the user module",
                "Add tests for the cart module",
            ),
            (
                "Add sort, filter, search and export",
                "+Add sort, filter and search",
                "Add sort, filter, search and export",
            ),
            ("Add the export button", "+Remove the export button", "Add the export button"),
            ("Add a login", "+Research how to add a login", "Add a login"),
            ("Draft plan A", "+Draft plan B", "Draft plan A"),
        ] {
            assert_eq!(compare(&list(start), &list(now)).removed, [removed], "{start}");
        }
    }

    #[test]
    fn thousands_of_similar_items_are_each_followed() {
        let start: Vec<_> =
            (0..5000).map(|n| Item::new(&format!("Port file {}", n.min(4000)), false)).collect();
        let mut now: Vec<_> =
            start.iter().rev().map(|item| Item::new(&format!("{} (ok)", item.text), true)).collect();
        now[4999] = Item::new("Tidy up", false);
        let expected = ChecklistProgress {
            open: vec!["Tidy up".into()],
            done: 4999,
            removed: vec!["Port file 0".into()],
        };
        assert_eq!(compare(&start, &now), expected);
    }
}
