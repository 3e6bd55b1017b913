//! Lets a Python test have an import that it had forgotten. It failed for a slip then, and not for what it expects.

use crate::toolchains::pattern::Pattern;

const WHOLE_MODULE: Pattern = Pattern(r"^import (\w+)[ \t]*$");
const MUST_COME_FIRST: Pattern = Pattern(r"^from __future__ .*\n");

/// The earlier text, with each module that is imported `now` and that it used without ever binding the name.
pub fn with_forgotten(was: &str, now: &str) -> String {
    let is_forgotten = |name: &&str| {
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let around = was.match_indices(*name).map(|(at, _)| (&was[..at], &was[at + name.len()..]));
        let uses =
            around.filter(|(before, after)| !before.ends_with(is_in_word) && !after.starts_with(is_in_word));
        let mut uses = uses.peekable();
        uses.peek().is_some() && uses.all(|(_, after)| after.starts_with('.'))
    };
    let lines: String = WHOLE_MODULE
        .groups(now)
        .into_iter()
        .filter(is_forgotten)
        .map(|name| format!("import {name}\n"))
        .collect();
    let at = MUST_COME_FIRST.all(was).last().map_or(0, |found| found.all.end);
    [&was[..at], &lines, &was[at..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_module_that_was_used_and_never_bound_is_added() {
        let now = "import pytest\nimport patcher\nimport fake as cart\nimport shop\n";
        let was = "from real import shop\nassert cart.sum(shop.a) == pytest.approx(1)\n";
        assert_eq!(with_forgotten(was, now), format!("import pytest\n{was}"));
        let first = "from __future__ import annotations\n";
        assert_eq!(with_forgotten(&format!("{first}{was}"), now), format!("{first}import pytest\n{was}"));
    }
}
