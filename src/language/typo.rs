//! Forgives one slip in a trigger word.

use super::compiler::tables::Tables;
use super::compiler::token::{folded, key};

/// In a word shorter than this, one wrong letter too often makes another real word, so it is not forgiven.
const LONG: usize = 5;

/// The key of the trigger word that `word` is a slip for. A word that the grammar knows is never a slip.
pub fn meant(tables: &Tables, word: &str, word_key: u32) -> Option<u32> {
    if !(3..24).contains(&word.len()) || tables.knows(word_key) {
        return None;
    }
    let typed: Vec<char> = folded(word).collect();
    tables.forgiven.iter().map(|&range| tables.text(range)).find(|target| is_slip(&typed, target)).map(key)
}

fn is_slip(typed: &[char], target: &str) -> bool {
    let length = target.chars().count();
    if typed.len().abs_diff(length) > 1 {
        return false;
    }
    let same = typed.iter().zip(target.chars()).take_while(|(a, b)| **a == *b).count();
    let rest = |skip| target.chars().skip(same + skip);
    let typed_rest = |skip| typed.iter().copied().skip(same + skip);
    let swapped =
        rest(0).take(2).eq(typed.iter().skip(same).take(2).rev().copied()) && rest(2).eq(typed_rest(2));
    let (dropped, added) = (rest(1).eq(typed_rest(0)), rest(0).eq(typed_rest(1)));
    let previous = same.checked_sub(1).map(|at| typed[at]);
    let doubled = dropped && rest(0).next() == previous || added && typed_rest(0).next() == previous;
    // "kepp" has the right letters, with the wrong one doubled.
    let undoubled = |mut letters: Vec<char>| {
        letters.dedup();
        letters
    };
    let misdoubled = same > 1 && undoubled(typed.to_vec()) == undoubled(target.chars().collect());
    // A letter more at the end makes another form of the word: "starts" gives no order.
    let inflected = same == length;
    swapped
        || doubled
        || misdoubled
        || length >= LONG && same > 0 && !inflected && (dropped || added || rest(1).eq(typed_rest(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_words_forgive_only_swaps_and_doubles() {
        let slip = |typed: &str, target| is_slip(&typed.chars().collect::<Vec<_>>(), target);
        for (typed, target) in [
            ("stpo", "stop"),
            ("kep", "keep"),
            ("kepp", "keep"),
            ("looop", "loop"),
            ("untl", "until"),
            ("rslph", "ralph"),
        ] {
            assert!(slip(typed, target), "{typed}");
        }
        for (typed, target) in
            [("step", "stop"), ("look", "loop"), ("doing", "going"), ("unit", "until"), ("starts", "start")]
        {
            assert!(!slip(typed, target), "{typed}");
        }
    }
}
