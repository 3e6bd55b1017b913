//! Tools that the guard and the reports know, but whose projects are not detected.

use super::*;

pub const OTHER: Ecosystem = Ecosystem {
    is_missing: |line| line.contains("is not recognized as an internal or external command"),
    lines: &[
        (
            " example",
            r"^(?<total>\d+) examples?, (?<failed>\d+) failures?(?:, (?<skipped>\d+) pending)?",
            Summary,
        ),
        ("rspec ", r"^rspec \S+ # (.*)", Listed),
        ("::", r"^\d+\) ([\w\\]+::\w+)", Failing),
        ("Failure/Error:", r"^\s+Failure/Error:", Account),
    ],
    checkers: &[Checker {
        looser: Pattern(r"^(?:--(?:filter|exclude\S*)|-[kER])(?:=|$)"),
        ..checker(Tests, r"(?:^|[ /])(?:ctest|rspec|phpunit|bats|dotnet test)(?: |$)")
    }],
    ..Ecosystem::DEFAULT
};
