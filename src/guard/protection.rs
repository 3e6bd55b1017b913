//! Holds the agent to the paths that the user protected.

use std::path::Path;

use globset::GlobBuilder;

use super::paths::serves_tests;
use super::{MAX_TEXT, compare, few};
use crate::language::{Frame, Protection};
use crate::rules::Caveat;
use crate::text;
use crate::toolchains::language::Language;
use crate::toolchains::pattern::Pattern;
use crate::workspace::Changes;

const LOCK_FILE: Pattern = Pattern(r"(?:\.lockb?|-lock\.(?:json|yaml)|go\.sum)$");

/// The protected files that were changed, added or deleted. A `list` that is to be ticked is never out of bounds.
pub fn protected(changes: &Changes, protection: &Protection, list: Option<&Path>) -> Vec<Caveat> {
    let Changes { workspace, diff, .. } = changes;
    let (is_named, the_tests) = named_by(&protection.closed, &workspace.root);
    let (is_opened, tests_are_open) = named_by(&protection.open, &workspace.root);
    let is_closed = |path: &str| is_named(path) || the_tests && serves_tests(path);
    let is_open = |path: &str| is_opened(path) || tests_are_open && serves_tests(path);
    let is_outside = |path: &str| {
        !protection.open.is_empty() && !is_open(path) && list != Some(&workspace.root.join(path))
    };
    let is_protected = |path: &str| is_closed(path) || is_outside(path);
    let is_wanted = |path: &str| is_protected(path) || the_tests && Language::of(path).is_some();
    let earlier = workspace.earlier_texts(diff, MAX_TEXT, is_wanted).unwrap_or_default();
    let found = diff.changed.iter().filter_map(|path| {
        let (file, was) = (workspace.root.join(path), earlier.get(path));
        if !is_protected(path) {
            let (was, now) = (was?.clone()?, text::read(&file, MAX_TEXT).unwrap_or_default());
            let differs = compare::test_code(path, &was) != compare::test_code(path, &now);
            return differs.then(|| format!("{path}: the tests in it were changed, and they are protected"));
        }
        let what = match was {
            // A new test changes none of the old ones, and a tool writes a lock file unasked.
            Some(None) if !is_named(path) && (!is_outside(path) || LOCK_FILE.is_in(path)) => return None,
            Some(None) => "added",
            _ if file.symlink_metadata().is_err() => "deleted",
            _ => "changed",
        };
        Some(format!("{path}: was {what}, and it is protected"))
    });
    few(found).into_iter().map(Caveat::Weakened).collect()
}

/// What the globs among the entries cover, and whether the tests are among them.
fn named_by(entries: &[String], root: &Path) -> (impl Fn(&str) -> bool + use<>, bool) {
    let (tests, globs): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| *entry == Frame::THE_TESTS);
    let globs = Vec::from_iter(globs.into_iter().map(|glob| covers(glob, root)));
    (move |path: &str| globs.iter().any(|covers| covers(path)), !tests.is_empty())
}

/// Whether a path is, or lies below, what the glob names. A glob with no folder in it holds at any depth.
pub fn covers(glob: &str, root: &Path) -> impl Fn(&str) -> bool + use<> {
    let within = Path::new(glob).strip_prefix(root).ok().and_then(Path::to_str);
    let name = within.unwrap_or(glob).trim_end_matches('/');
    let anywhere = within.is_none() && !name.contains('/');
    let name = name.trim_start_matches("./").trim_start_matches('/');
    let whole = if matches!(name, "" | ".") { "**" } else { name };
    // "The readme" is README.md.
    let is_a_word = glob.chars().all(char::is_alphabetic);
    let with_ending = if is_a_word { format!("{whole}.*") } else { whole.into() };
    // A name such as `app/[id]` is a path, though it reads as a pattern too.
    let forms = [with_ending, globset::escape(whole)].map(|form| {
        let form = format!("{}{form}", if anywhere { "**/" } else { "" });
        GlobBuilder::new(&form)
            .literal_separator(true)
            .case_insensitive(is_a_word)
            .build()
            .ok()
            .map(|glob| glob.compile_matcher())
    });
    move |path| Path::new(path).ancestors().any(|part| forms.iter().flatten().any(|form| form.is_match(part)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_covers_what_it_names_and_all_below() {
        for (glob, inside, outside) in [
            ("api/", "web/api/v1/a.json", "apis/a"),
            ("./api", "api/a", "web/api/a"),
            ("/work/api", "api/a", "web/api/a"),
            ("readme", "README.md", "readme_parser.py"),
            ("*.snap", "a/b.snap", "a/b.snap.ts"),
            ("src/**/schema.sql", "src/schema.sql", "lib/src/schema.sql"),
            ("src/*.rs", "src/a.rs", "src/a/b.rs"),
            ("app/[id]", "app/[id]/page.tsx", "app/new/page.tsx"),
            ("a[", "a[", "a"),
        ] {
            let covers = covers(glob, Path::new("/work"));
            assert!(covers(inside) && !covers(outside), "{glob}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_new_test_or_lock_file_is_allowed_unless_its_place_is_named() {
        let project = super::super::tests::Loop::new("true", &[("tests/test_a.py", "")]);
        let changes = project.after("touch tests/test_b.py Cargo.lock");
        let found = |entry: &str| protected(&changes, &Protection::of(&[entry.into()]), None).len();
        assert_eq!(
            ["the tests", "outside tests/", "tests/", "*.lock", "outside src/"].map(found),
            [0, 0, 1, 1, 1]
        );
    }
}
