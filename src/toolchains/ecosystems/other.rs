//! Tools that the guard and the reports know, but whose projects are not detected.

use super::*;

pub const OTHER: Ecosystem = Ecosystem {
    is_missing: |line| line.contains("is not recognized as an internal or external command"),
    checkers: &[Checker {
        looser: Pattern(r"^(?:--(?:filter|exclude\S*)|-[kER])(?:=|$)"),
        ..checker(Tests, r"(?:^|[ /])(?:ctest|rspec|phpunit|bats|dotnet test)(?: |$)")
    }],
    ..Ecosystem::DEFAULT
};
