//! The task runner `just`.

use super::*;

pub const JUST: Ecosystem = Ecosystem {
    name: "just",
    markers: &["justfile", "Justfile", ".justfile"],
    is_language: false,
    detect: candidates::usual_recipes,
    task_runner: Some(TaskRunner {
        programs: &["just"],
        noun: "recipe",
        line: |_, name| format!("just {name}"),
        read: |text| recipes::read(text, RecipeFormat::Just),
        recipes_for: recipes::named_or_default,
        ignores_errors: |_, _, _| false,
    }),
    is_launcher: |line| opens_with_any(line, &["error: Recipe `", "error: recipe `"]),
    is_missing: |line| line.contains("does not contain recipe"),
    ..Ecosystem::DEFAULT
};

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn a_recipe_must_run_without_arguments() {
        let just = |text| ask(&[("justfile", text)], "tests");
        assert_eq!(just("@test *args:\n    ./run {{args}}"), "just test");
        assert_eq!(just("test name:\n  ./run {{name}}"), "! no test runner found");
        assert_eq!(just("test := \"a\""), "! no test runner found");
    }
}
