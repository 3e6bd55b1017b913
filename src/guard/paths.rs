//! Tells tests from the code under test by their paths, and holds the agent to the paths that the user protected.
#![allow(dead_code)]

use crate::conditions::Changes;
use crate::rules::Caveat;

/// The changed, added and deleted paths that the user protected. `the_tests` protects every test file.
pub fn protected(changes: &Changes, globs: &[String], the_tests: bool) -> Vec<Caveat> {
    let is_protected = |path: &&String| {
        globs.iter().any(|glob| std::path::Path::new(path).starts_with(glob))
            || the_tests && path.contains("test")
    };
    let paths = changes.diff.changed.iter().filter(is_protected);
    paths.map(|path| Caveat::Weakened(format!("{path}: a protected file was changed"))).collect()
}
