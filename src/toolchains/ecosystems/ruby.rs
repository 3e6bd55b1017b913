//! Ruby, with RSpec or Minitest.

use super::*;

#[rustfmt::skip]
pub const RUBY: Ecosystem = Ecosystem {
    name: "ruby",
    markers: &["Gemfile", "Rakefile", ".rspec", "*.gemspec"],
    tests: Some(&TestFiles {
        extensions: &["rb"],
        stems: &["*_spec", "*_test", "test_*"],
        signs: &["RSpec.describe", "describe ", "def test_", "  test \"", "  test '"],
        run_by: &["rspec", "rake test", "rake spec", "rails test", "parallel_rspec"],
        needs_manifest: false,
    }),
    detect,
    // `rails test` passes over these.
    apart: &[("test/system/*_test.rb", "system"), ("test/system/*/*_test.rb", "system")],
    filter,
    launch: |folder, program| (["rspec", "rake", "rails"].contains(&program) && folder.has("Gemfile")).then(|| format!("bundle exec {program}")),
    lines: &[
        (" occurred outside of examples", r"errors? occurred outside of examples", Unloaded),
        ("Error)", r"^\S.*:in [`'].*\((?:Syntax|Load)Error\)$", Unloaded),
        (" example", r"^(?<total>\d+) examples?, (?<failed>\d+) failures?(?:, (?<skipped>\d+) pending)?$", Summary),
        ("rspec ", r"^rspec \S+ # (.*)", Listed),
        ("Failure/Error:", r"^\s+Failure/Error:", Account),
        (" assertions, ", r"^(?<total>\d+) (?:runs|tests), \d+ assertions, (?<failed>\d+) failures, (?<errors>\d+) errors, (?<skipped>\d+) (?:skips|pendings)", Summary),
    ],
    dialect: Some(|| Box::<MinitestOutput>::default()),
    progress: &["Finished in ", "Failed examples:"],
    is_missing: |line| contains_any(line, &["bundler: command not found", "Don't know how to build task"]),
    checkers: &[
        Checker {
            looser: Pattern(r"^(?:-[etn]|--(?:example|tag|exclude\S*|pattern|only-failures|name))(?:=|$)|^TEST"),
            ..checker(Tests, r"(?:^|[ /])(?:rspec|(?:rake|rails) test)(?: |$)")
        },
        Checker { looser: Pattern(r"^--(?:except|only|fail-level)"), ..checker(Lint, r"(?:^|[ /])(?:rubocop|standardrb)(?: |$)") },
    ],
    switches: &[
        switch(&[Tests], &[".rspec"], r"^--(?:tag|exclude-pattern|pattern|example|dry-run).*"),
        suppression(&[Lint], &["*.rb"], r"# *(?:rubocop|standard):(?:disable|todo)"),
    ],
    ..Ecosystem::DEFAULT
};

fn bundled(folder: &ProjectFolder, tool: &str, command: &str) -> CheckCandidate {
    CheckCandidate::new(tool, format!("{}{command}", if folder.has("Gemfile") { "bundle exec " } else { "" }))
}

fn detect(system: &Ecosystem, folder: &ProjectFolder, kind: Kind) -> CandidateList {
    if kind == Lint {
        let standard = folder.has(".standard.yml")
            || contains_any(&folder.text("Gemfile"), &["\"standard", "'standard"]);
        let linter =
            if standard { Some("standardrb") } else { folder.has(".rubocop.yml").then_some("rubocop") };
        return Ok(Vec::from_iter(linter.map(|linter| bundled(folder, linter, linter))));
    }
    let files = folder.suite(system).filter(|_| kind == Tests).map_or(&[][..], |suite| &suite.files);
    let is_in = |top: &str| files.iter().any(|path| path[folder.path.len()..].starts_with(top));
    let is_rspec = folder.has(".rspec") || folder.text("Gemfile").contains("rspec");
    let has_rspec = kind == Tests
        && (is_rspec && !is_in("test/")
            || is_in("spec/") && !folder.sample_of_tests(system).contains("minitest"));
    let mut found = Vec::from_iter(has_rspec.then(|| bundled(folder, "rspec", "rspec")));
    if kind == Tests && (is_in("test/") || !has_rspec) {
        let rakefile = folder.text("Rakefile");
        let own = |script: &str| {
            folder
                .has(script)
                .then(|| folder.program(script))
                .flatten()
                .map(|line| line.replace("sh bin/", "ruby bin/"))
        };
        if let Some(line) = own("bin/rails").filter(|_| folder.has("config/application.rb")) {
            found.push(CheckCandidate::new("rails", format!("{line} test")));
        } else if let Some(line) = own("bin/test").filter(|_| !files.is_empty()) {
            found.push(CheckCandidate::new("rails", line));
        } else if contains_any(&rakefile, &["TestTask", "task :test", "task test:"]) {
            found.push(bundled(folder, "rake", "rake test"));
        } else if is_in("test/") {
            let command =
                r#"ruby -Ilib -Itest -e 'Dir["./test/**/{*_test,test_*}.rb"].each { |file| require file }'"#;
            found.push(CheckCandidate { last_resort: true, ..bundled(folder, "minitest", command) });
        }
    }
    Ok(found)
}

fn filter(Offer { system, folder, .. }: &Offer, pick: &TestPick) -> Option<Vec<String>> {
    let is_spec = pick.files.iter().all(|path| path.ends_with("_spec.rb"));
    let usual = detect(system, folder, Tests).ok()?.into_iter().find(|one| one.runs("rspec") == is_spec)?;
    let name = pick.name_pattern().into_iter().flat_map(|pattern| match is_spec {
        true => ["--example-matches".into(), pattern],
        false => ["-n".into(), format!("/{}/", pattern.replace(' ', "."))],
    });
    if is_spec || usual.runs("rails") {
        return appended(&usual, pick.paths().into_iter().chain(name).collect());
    }
    let ruby = bundled(folder, "minitest", "ruby -Ilib -Itest").line;
    let line = |file: &String| {
        shell::with_arguments(&ruby, &Vec::from_iter([file.clone()].into_iter().chain(name.clone())))
    };
    pick.files.iter().map(line).collect()
}

/// Minitest names a test on the line after the word that it failed.
#[derive(Default)]
struct MinitestOutput {
    is_next: bool,
}

impl Dialect for MinitestOutput {
    fn read(&mut self, line: &str, tally: &mut Tally) -> Option<LineRole> {
        let word = line.trim_start_matches(|c: char| c == ' ' || c == ')' || c.is_ascii_digit());
        if !std::mem::replace(&mut self.is_next, matches!(word, "Failure:" | "Error:")) {
            return None;
        }
        let name = line.strip_suffix(':').filter(|name| name.contains('#'))?;
        tally.name(name.split(" [").next()?);
        Some(LineRole::FAILURE)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn each_folder_of_tests_gets_its_runner() {
        let (gems, spec) = (("Gemfile", ""), ("spec/cart_spec.rb", "describe Cart"));
        let test = ("test/cart_test.rb", "def test_adds");
        assert_eq!(ask(&[gems, spec], "tests"), "bundle exec rspec");
        assert_eq!(ask(&[spec], "tests"), "rspec");
        assert_eq!(
            ask(&[gems, spec, test, ("Rakefile", "Rake::TestTask.new")], "tests"),
            "bundle exec rspec; bundle exec rake test"
        );
        assert_eq!(
            ask(&[gems, test, ("bin/rails", "#!"), ("config/application.rb", "")], "tests"),
            "bin/rails test"
        );
        let rails =
            [gems, ("bin/rails", "#!"), ("config/application.rb", ""), ("test/system/a_test.rb", test.1)];
        assert!(ask(&rails, "tests").ends_with("no command runs the tests of test/system/a_test.rb"));
        assert_eq!(ask(&[gems, test, ("bin/test", "#!")], "tests"), "bin/test");
        assert_eq!(ask(&[gems], "tests"), "! no test runner found");
        assert_eq!(ask(&[gems, (".rubocop.yml", "")], "lint"), "bundle exec rubocop");
    }
}
