//! Patterns that sit in constant tables. A regular expression is built on first use, so start-up pays nothing.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use regex::bytes::{Regex, RegexBuilder};

/// An ASCII pattern in which `^` and `$` match at every line.
#[derive(Clone, Copy)]
pub struct Pattern(pub &'static str);

/// Matches nothing.
pub const NEVER: Pattern = Pattern("");

/// A match, and the first group that took part in it (or the whole match again).
pub struct PatternMatch {
    pub all: Range<usize>,
    pub group: Range<usize>,
}

thread_local! {
    static BUILT: RefCell<HashMap<&'static str, Option<Rc<Regex>>>> = RefCell::default();
}

impl Pattern {
    fn regex(self, text: &str) -> Option<Rc<Regex>> {
        if self.0.is_empty() || text.is_empty() {
            return None;
        }
        let build = || {
            let regex = RegexBuilder::new(self.0).unicode(false).multi_line(true).crlf(true).build();
            debug_assert!(regex.is_ok(), "{regex:?}");
            regex.ok().map(Rc::new)
        };
        BUILT.with_borrow_mut(|built| built.entry(self.0).or_insert_with(build).clone())
    }

    pub fn is_in(self, text: &str) -> bool {
        self.regex(text).is_some_and(|regex| regex.is_match(text.as_bytes()))
    }

    pub fn all(self, text: &str) -> Vec<PatternMatch> {
        let Some(regex) = self.regex(text) else { return Vec::new() };
        let found = regex.captures_iter(text.as_bytes()).filter_map(|groups| {
            let all = groups.get(0)?.range();
            let group = groups.iter().skip(1).flatten().next().map_or(all.clone(), |group| group.range());
            Some(PatternMatch { all, group })
        });
        found.collect()
    }

    /// The named groups that took part in any match, with their texts.
    pub fn named(self, text: &str) -> Vec<(String, &str)> {
        let Some(regex) = self.regex(text) else { return Vec::new() };
        let mut found = Vec::new();
        for groups in regex.captures_iter(text.as_bytes()) {
            let names = regex.capture_names().flatten();
            found.extend(names.filter_map(|name| Some((name.into(), text.get(groups.name(name)?.range())?))));
        }
        found
    }

    /// The text of each match's group.
    pub fn groups(self, text: &str) -> Vec<&str> {
        self.all(text).into_iter().filter_map(|found| text.get(found.group)).collect()
    }
}

/// Whether a path ends in one of the `globs`, each of which may have one `*`. This builds no regular expression.
pub fn ends_in_any(path: &str, globs: &[&str]) -> bool {
    globs.iter().any(|glob| {
        let mut parts = path.rsplit('/');
        glob.rsplit('/').all(|wanted| parts.next().is_some_and(|part| fits_glob(part, wanted)))
    })
}

/// Whether the text fits a pattern in which one `*` stands for anything but a `/`.
pub fn fits_glob(text: &str, glob: &str) -> bool {
    let Some((start, end)) = glob.split_once('*') else { return text == glob };
    text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)).is_some_and(|rest| !rest.contains('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_group_that_took_part_is_given() {
        assert_eq!(Pattern(r"^a(\d)$|b(\d)|c").groups("a1\r\nb2 c"), ["1", "2", "c"]);
        assert!(!NEVER.is_in("anything"));
    }
}
