//! Numbers and lengths of time, in digits or in words.

use ralphloop::language::Grammar;

#[test]
fn counts() {
    for (text, value) in [
        ("010", 10),
        ("twenty-five", 25),
        ("half a dozen", 6),
        ("1.5m", 1_500_000),
        ("200,000", 200_000),
        ("two hundred and fifty thousand", 250_000),
        ("half a million", 500_000),
        ("a couple of", 2),
    ] {
        assert_eq!(Grammar::builtin().count(text), Some(value), "{text}");
    }
}

#[test]
fn times() {
    for (text, value) in [
        ("half an hour", 1800),
        ("an hour and a half", 5400),
        ("1h30m", 5400),
        ("1h30", 5400),
        ("two and a half hours", 9000),
        ("a quarter of an hour", 900),
        ("1,5 hours", 5400),
        ("90s", 90),
    ] {
        assert_eq!(Grammar::builtin().seconds(text), Some(value), "{text}");
    }
}
