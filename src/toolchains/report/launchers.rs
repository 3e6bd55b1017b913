//! What `make`, `just` and the package managers say of their own, around the output of what they run.

/// How their lines open.
#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    "> ", "$ ", "npm ERR! ", "npm error ", "npm warn ", "npm WARN ", "npm notice",
    "yarn run ", "error Command failed", "info Visit ", "ELIFECYCLE",
    "error: script \"", "error: Recipe `", "error: recipe `",
];
/// The last word of a target that is there to be run, not built.
#[rustfmt::skip]
const CHECKS: &[&str] = &[
    "test", "tests", "check", "checks", "spec", "verify", "lint", "typecheck", "unit", "integration", "e2e", "ci",
];

/// Whether the line only says what a launcher starts, or that it failed.
pub fn is_launcher(text: &str) -> bool {
    let says_failed = |(_, said): (bool, &str)| said.starts_with("*** [") || said.contains("ing directory ");
    OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening))
        || from_make(text).is_some_and(says_failed)
}

/// Whether it is the outermost `make` that speaks, and what it says.
fn from_make(text: &str) -> Option<(bool, &str)> {
    let rest = text.strip_prefix("make").or_else(|| text.strip_prefix("gmake"))?;
    let (level, said) = rest.split_once(": ")?;
    (level.is_empty() || level.starts_with('[')).then_some((level.is_empty(), said))
}

/// Notices that `make` took a check for a file that needs no remaking.
#[derive(Default)]
pub struct Idleness {
    target: Option<String>,
    outermost: bool,
    /// Something else was printed, so an idle inner `make` may be one of many.
    busy: bool,
}

impl Idleness {
    pub fn read(&mut self, text: &str) {
        let Some((outermost, said)) = from_make(text) else {
            self.busy = self.busy || !(is_launcher(text) || text.contains("make "));
            return;
        };
        let target = said.strip_suffix(" is up to date.").or(said.strip_prefix("Nothing to be done for "));
        let target = target.map(|target| target.trim_matches(['\'', '`', '.']));
        let is_check = |target: &&str| {
            !target.contains('/')
                && target.rsplit(['-', '_']).next().is_some_and(|word| CHECKS.contains(&word))
        };
        if let Some(target) = target.filter(is_check).filter(|_| !self.outermost) {
            (self.target, self.outermost) = (Some(target.into()), outermost);
        }
    }

    pub fn target(self) -> Option<String> {
        self.target.filter(|_| self.outermost || !self.busy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_idle_check_is_noticed_and_an_idle_build_is_not() {
        for (output, idle) in [
            ("make: 'test' is up to date.", Some("test")),
            ("cc a.c\nmake: Nothing to be done for `test-unit'.", Some("test-unit")),
            ("make -C a check\nmake[1]: 'check' is up to date.", Some("check")),
            ("make[1]: Nothing to be done for 'check'.\nall 9 cases hold", None),
            ("make: 'build' is up to date.\nmake: Nothing to be done for 'all'.", None),
            ("make: 'test_runner' is up to date.\nmake: 'out/test' is up to date.", None),
        ] {
            let mut idleness = Idleness::default();
            output.lines().for_each(|line| idleness.read(line));
            assert_eq!(idleness.target().as_deref(), idle, "{output}");
        }
    }
}
