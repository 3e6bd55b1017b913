//! Recognises a function or type that was renamed in the code and in its tests alike, which edits no test.

use std::collections::{HashMap, HashSet};

use super::compare::splice;
use super::source::SourceCode;
use crate::toolchains::language::Syntax;
use crate::toolchains::pattern::Pattern;

const WORD: Pattern = Pattern(r"\w+");
const DEFINED: Pattern = Pattern(
    r"\b(?:def|fn|function|class|struct|enum|trait|type|interface|fun)\s+(\w+)|^func\s+(?:\([^)]*\)\s*)?(\w+)|\bexports\.(\w+)\s*=|^(?:export\s+)?const\s+(\w+)",
);

/// A file's language, and its text before and now.
pub type Versions<'a> = (Syntax, [&'a str; 2]);

/// Each old name with its new one.
#[derive(Default)]
pub struct Renames(HashMap<String, String>);

impl Renames {
    /// Pairs a name that the `sources` no longer define with a new one, where a line of the `tests` swaps the two.
    pub fn find(sources: &[Versions], tests: &[Versions]) -> Self {
        let code = |files: &[Versions], side: usize| -> Vec<String> {
            files.iter().map(|(syntax, texts)| SourceCode::new(texts[side], *syntax).code).collect()
        };
        let sources = [0, 1].map(|side| code(sources, side));
        let defined = sources
            .each_ref()
            .map(|all| HashSet::<_>::from_iter(all.iter().flat_map(|code| DEFINED.groups(code))));
        let tests = [0, 1].map(|side| code(tests, side));
        let [before, now] = [0, 1].map(|side| {
            let is_own = |word: &&str| defined[side].contains(word) && !defined[1 - side].contains(word);
            let mut lines = HashMap::<Vec<&str>, HashSet<Vec<&str>>>::new();
            for words in tests[side].iter().flat_map(|code| code.lines()).map(|line| WORD.groups(line)) {
                let shape = words.iter().map(|word| if is_own(word) { "" } else { word }).collect();
                lines.entry(shape).or_default().insert(words.into_iter().filter(is_own).collect());
            }
            lines
        });
        let mut renames = HashMap::new();
        for (shape, old) in before.iter().filter(|(_, old)| old.len() == 1) {
            let Some(new) = now.get(shape).filter(|new| new.len() == 1) else { continue };
            let pairs: Vec<_> = old.iter().flatten().zip(new.iter().flatten()).collect();
            // A line with several names, such as an import, may have been sorted anew.
            if let [(old, new)] = pairs[..] {
                let known: &mut String = renames.entry(old.to_string()).or_insert(new.to_string());
                *known = known.as_str().min(new).to_owned();
            }
        }
        Self(renames)
    }

    /// The text with the new names. Strings stay as they are, since they may be expected values.
    pub fn apply(&self, text: &str, syntax: Syntax) -> String {
        if self.0.is_empty() {
            return text.into();
        }
        let source = SourceCode::new(text, syntax);
        let words = WORD.all(&source.code).into_iter().map(|found| found.all);
        splice(
            text,
            words.filter_map(|span| Some((span.clone(), &**self.0.get(source.text(&span))?))).collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_followed_only_if_the_old_one_is_gone() {
        let tests = [(Syntax::Python, ["assert cost(1) == 'cost'", "assert price(1) == 'price'"])];
        let renamed = |now| {
            let renames = Renames::find(&[(Syntax::Python, ["def cost(): pass", now])], &tests);
            renames.apply(tests[0].1[0], Syntax::Python)
        };
        assert_eq!(renamed("def price(): pass"), "assert price(1) == 'cost'");
        assert_eq!(renamed("def cost(): pass\ndef price(): pass"), "assert cost(1) == 'cost'");
    }
}
