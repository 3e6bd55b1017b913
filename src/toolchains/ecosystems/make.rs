//! The task runner `make`.

use super::*;

/// A flag with which `make` runs nothing, or passes over failures.
const IGNORING_FLAG: Pattern =
    Pattern(r"^(?:-[ksrRw]*[int][ksrRwint]*|--(?:ignore-errors|dry-run|just-print|recon|touch))$");
/// The last word of a target that is there to be run, not built.
#[rustfmt::skip]
const CHECKS: &[&str] = &[
    "test", "tests", "check", "checks", "spec", "verify", "lint", "typecheck", "unit", "integration", "e2e", "ci",
];
const C_FLAGS_IN: Words = &["GNUmakefile", "makefile", "Makefile", "Makefile.am", "CMakeLists.txt"];

pub const MAKE: Ecosystem = Ecosystem {
    name: "make",
    markers: &["GNUmakefile", "makefile", "Makefile"],
    is_language: false,
    detect,
    task_runner: Some(TaskRunner {
        programs: &["make"],
        noun: "recipe",
        line: |_, name| format!("make {name}"),
        read: |text| recipes::read(text, RecipeFormat::Make),
        recipes_for: recipes::named_or_default,
        ignores_errors,
    }),
    switches: &[
        switch(&[Tests], C_FLAGS_IN, r"^[^#\n]*(-DNDEBUG)"),
        switch(&[Tests, Build], C_FLAGS_IN, r"^[^#\n]*(-Wno-error\S*)"),
        safeguard(&[Tests, Build], C_FLAGS_IN, r"^[^#\n]*(-Werror)"),
    ],
    dialect: Some(|| Box::<MakeOutput>::default()),
    is_launcher: |line| {
        from_make(line).is_some_and(|(_, said)| said.starts_with("*** [") || said.contains("ing directory "))
    },
    // A missing prerequisite is a fault in the build, not a missing target.
    is_missing: |line| {
        line.contains("] Error 127") || line.contains("No rule to make target") && !line.contains("needed by")
    },
    ..Ecosystem::DEFAULT
};

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    let found = candidates::usual_recipes(system, folder, kind)?;
    let gnu_name = match kind {
        Tests if found.is_empty() => "check",
        Build if found.is_empty() => "all",
        _ => return Ok(found),
    };
    // `check` and `all` often do much else, or only look for tools.
    let mut found = candidates::recipes(system, folder, kind, &[gnu_name])?;
    found.iter_mut().for_each(|candidate| candidate.last_resort = true);
    Ok(found)
}

fn ignores_errors(words: &[String], file: &str, target: &str) -> bool {
    let ignored = Pattern(r"^\.IGNORE[ \t]*:([^#\n]*)").groups(file);
    let flags = Pattern(r"^(?:export |override )*(?:GNU)?MAKEFLAGS[ \t]*[:+?]*=([^#\n]*)").groups(file);
    ignored.iter().any(|names| names.trim().is_empty() || names.split_whitespace().any(|name| name == target))
        || words.iter().any(|word| IGNORING_FLAG.is_in(word))
        || flags.iter().flat_map(|flags| flags.split_whitespace()).any(|flag| IGNORING_FLAG.is_in(flag))
        || Pattern(r"^SHELL[ \t]*:*=[ \t]*(?:\S*/)?(?:true|echo)\b").is_in(file)
}

/// Whether it is the outermost `make` that speaks, and what it says.
fn from_make(text: &str) -> Option<(bool, &str)> {
    let rest = text.strip_prefix("make").or_else(|| text.strip_prefix("gmake"))?;
    let (level, said) = rest.split_once(": ")?;
    (level.is_empty() || level.starts_with('[')).then_some((level.is_empty(), said))
}

/// Notices that `make` took a check for a file that needs no remaking, or passed over a step that failed.
#[derive(Default)]
struct MakeOutput {
    name: Option<String>,
    outermost: bool,
    /// Something else was printed, so an idle inner `make` may be one of many.
    busy: bool,
    /// A chore such as `rm` has complained, which explains the next error that `make` ignores.
    chore_failed: bool,
    ignored_a_failure: bool,
}

impl Dialect for MakeOutput {
    fn overhear(&mut self, line: &str) {
        let Some((outermost, said)) = from_make(line) else {
            self.chore_failed |=
                opens_with_any(line, &["rm: ", "rmdir: ", "mkdir: ", "cp: ", "mv: ", "ln: "]);
            self.busy = self.busy || !(is_launcher(line) || line.contains("make "));
            return;
        };
        if said.ends_with("(ignored)") && !std::mem::take(&mut self.chore_failed) && !said.contains("clean") {
            self.ignored_a_failure = true;
        }
        let target = said.strip_suffix(" is up to date.").or(said.strip_prefix("Nothing to be done for "));
        let target = target.unwrap_or_default().trim_matches(['\'', '`', '.']);
        let is_check = target.rsplit(['-', '_']).next().is_some_and(|word| CHECKS.contains(&word));
        if is_check && !target.contains('/') && !self.outermost {
            self.name = Some(target.into());
            self.outermost = outermost;
        }
    }

    fn amend(&self, report: &mut Report) {
        report.unseen |= self.ignored_a_failure;
        if report.ran == 0 && (self.outermost || !self.busy) {
            report.idle.clone_from(&self.name);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn targets_are_told_from_variables() {
        let make = |text, want| ask(&[("Makefile", text)], want);
        assert_eq!(make(".PHONY: test\nunit test: app ## a=b\n\t@./run", "tests"), "make test");
        assert_eq!(make("check: ; ./run", "tests"), "make check");
        assert_eq!(make("all: $(OBJECTS)", "build"), "make all");
        assert_eq!(make("lint: py\npy:\n\t$(RUFF) check \\\n .", "lint ruff"), "make lint");
        for text in
            ["test := 1", "test = a:b", "# test:\n", "test: A = 1", ".PHONY: test", "test:\n\t@echo soon"]
        {
            assert_eq!(make(text, "tests"), "! no test runner found", "{text}");
        }
        assert_eq!(
            make("build: up\nup:\n\tdocker push a", "build"),
            "! `make build` acts outside the project"
        );
    }

    #[test]
    fn a_comment_hides_no_push() {
        let makefile = ("Makefile", "test:\n\t./t.sh # don't skip\n\tgit push\n");
        assert_eq!(ask(&[makefile], "tests"), "! `make test` acts outside the project");
    }

    #[test]
    fn an_ignored_failure_is_noticed_unless_a_chore_failed() {
        let unseen = |output| crate::toolchains::report::tests::read(output).unseen;
        assert!(unseen("FAIL: login\nmake: [Makefile:2: test] Error 1 (ignored)"));
        assert!(!unseen("rm: cannot remove 'a'\nmake: [Makefile:2: test] Error 1 (ignored)"));
        assert!(!unseen("make: [Makefile:9: clean] Error 1 (ignored)"));
    }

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
            assert_eq!(crate::toolchains::report::tests::read(output).idle.as_deref(), idle, "{output}");
        }
    }
}
