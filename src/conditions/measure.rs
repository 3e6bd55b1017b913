//! Reads the number that a command reports. Pure; docs/goals.md states the rule.

use std::fmt;

use crate::toolchains::pattern::Pattern;

/// How many rival numbers an error names.
const NAMED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    Time,
    Size,
    Share,
}

/// Each unit's spellings, and its worth in nanoseconds, bytes or percent.
#[rustfmt::skip]
const UNITS: &[(&str, Dimension, f64)] = &[
    ("ns nsec nanosecond", Dimension::Time, 1.0),
    ("us µs μs usec microsecond", Dimension::Time, 1e3),
    ("ms msec millis millisecond", Dimension::Time, 1e6),
    ("s sec second", Dimension::Time, 1e9),
    ("m min minute", Dimension::Time, 6e10),
    ("h hr hour", Dimension::Time, 3.6e12),
    ("b byte", Dimension::Size, 1.0),
    ("kb kbyte kilobyte", Dimension::Size, 1e3),
    ("mb megabyte", Dimension::Size, 1e6),
    ("gb gigabyte", Dimension::Size, 1e9),
    ("K kib", Dimension::Size, 1024.0),
    ("M mib", Dimension::Size, 1_048_576.0),
    ("G gib", Dimension::Size, 1_073_741_824.0),
    ("% percent pct", Dimension::Share, 1.0),
];

/// Digits with their separators and exponent. Dates, clocks and versions match too, and are then refused whole.
const DIGITS: Pattern = Pattern(r"\.?\d+(?:[.,_':/-]\d+)*(?:[eE][-+]?\d+\b)?");
const NO_VALUE: Pattern = Pattern(r"(?:^|[ :=])[-+]?(?:(?i:nan|inf|infinity)|N/A)(?:[ ,%]|$)");
/// A word that says how the measuring was done, not what it found.
const SETUP: Pattern = Pattern(
    r"(?i)^(?:run|iter|iteration|sample|loop|time|thread|worker|round|trial|benchmark|warmup|seed)s?$",
);

/// A number as it was printed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Number {
    pub value: f64,
    /// The unit or other word after it; empty if there is none.
    pub unit: String,
    /// What stands before it on its line, back to the last number.
    label: String,
}

impl Number {
    /// Its value in `unit`, where both are times or both are sizes. Otherwise it is as printed.
    pub fn value_in(&self, unit: &str) -> f64 {
        match (known(&self.unit), known(unit)) {
            (Some((own, from)), Some((other, to))) if own == other && from != to => {
                // Twelve digits, so that 0.29 s is 290 ms and no hair less.
                format!("{:.11e}", self.value * from / to).parse().unwrap_or(self.value)
            }
            _ => self.value,
        }
    }

    pub fn has_known_unit(&self) -> bool {
        known(&self.unit).is_some()
    }

    pub fn is_labelled(&self) -> bool {
        !self.label.is_empty()
    }

    /// Whether `name` is the word after it, or a word of its label.
    fn is_called(&self, name: &str) -> bool {
        let stem = |word: &str| word.trim_end_matches('s').to_lowercase();
        let mut words = self.label.split(|c: char| !c.is_alphanumeric()).chain([&*self.unit]);
        !stem(name).is_empty() && words.any(|word| stem(word) == stem(name))
    }

    fn is_setup(&self) -> bool {
        let label = self.label.trim_end_matches([':', '=', ' ']).rsplit(' ').next().unwrap_or_default();
        // "time: 3" is a result, and "3 times" is not.
        SETUP.is_in(&self.unit) && self.unit != "time"
            || self.unit.is_empty() && SETUP.is_in(label) && !label.to_lowercase().starts_with("time")
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gap = if matches!(&*self.unit, "" | "%") { "" } else { " " };
        write!(out, "{}{gap}{}", self.value, self.unit)
    }
}

/// A value and its unit, for people.
pub fn show(value: f64, unit: &str) -> String {
    Number { value, unit: unit.into(), ..Number::default() }.to_string()
}

/// The one number in `output`. The error reads on from the command's name.
///
/// `unit` is the unit or the word that the number is expected to have, or is empty.
pub fn read(output: &str, unit: &str) -> Result<Number, String> {
    let mut all = candidates(output, unit, "");
    match &all[..] {
        [] => Err("printed no number".into()),
        [_] => Ok(all.remove(0)),
        _ => Err(format!("printed several numbers ({}); print the one alone on the last line", list(&all))),
    }
}

/// The first few, for people.
pub fn list(numbers: &[Number]) -> String {
    let more = (numbers.len() > NAMED).then(|| "…".to_owned());
    Vec::from_iter(numbers.iter().take(NAMED).map(Number::to_string).chain(more)).join(", ")
}

/// Every number in `output` that may be the one meant. `name` is what the user called it, or is empty.
pub fn candidates(output: &str, unit: &str, name: &str) -> Vec<Number> {
    let output = strip_ansi_escapes::strip_str(output.replace('\t', "  ").replace('\r', "\n"));
    let lines: Vec<_> = output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut all = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        all.extend(numbers_in(line).into_iter().map(|(number, alone)| (number, alone, index)));
    }
    let mut narrow = |keep: &dyn Fn(&Number) -> bool| {
        let any = all.iter().any(|(number, ..)| keep(number));
        all.retain(|(number, ..)| !any || keep(number));
        any
    };
    for word in name.split_whitespace() {
        // A "latency" may be printed as a "time", but no other percentile stands for "p95".
        let is_exact = word.contains(|c: char| c.is_ascii_digit());
        if !narrow(&|number| number.is_called(word)) && is_exact && !narrow(&|number| !number.is_labelled()) {
            return Vec::new();
        }
    }
    let dimension = |unit: &str| known(unit).map(|(dimension, _)| dimension);
    let has_unit = |number: &Number| match dimension(unit) {
        Some(wanted) => dimension(&number.unit) == Some(wanted),
        None => number.is_called(unit),
    };
    if !narrow(&has_unit) {
        all.retain(|(number, ..)| !number.is_setup() && (unit.is_empty() || number.unit.is_empty()));
    }
    // A last line that is only a number is the result, and so is the sum that `wc` and `du` end with.
    if let Some((last, true, index)) = all.last()
        && index + 1 == lines.len()
        && (last.unit == "total" || all.iter().filter(|(_, alone, _)| *alone).count() == 1)
    {
        return vec![last.clone()];
    }
    // The result is what could not be worked out, so the numbers beside it are not.
    if NO_VALUE.is_in(&output) {
        return Vec::new();
    }
    let mut seen = std::collections::HashSet::new();
    all.into_iter().map(|(number, ..)| number).filter(|number| seen.insert(number.to_string())).collect()
}

fn known(unit: &str) -> Option<(Dimension, f64)> {
    let find = |unit: &str| UNITS.iter().find(|(names, ..)| names.split(' ').any(|name| name == unit));
    let lower = unit.to_lowercase();
    let singular = lower.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(&lower);
    find(unit).or(find(&lower)).or(find(singular)).map(|&(_, dimension, worth)| (dimension, worth))
}

/// The numbers on a line, each with whether the line holds nothing else but its unit.
fn numbers_in(line: &str) -> Vec<(Number, bool)> {
    let line = line.replace(['\u{a0}', '\u{202f}', '\u{2009}'], " ").replace('−', "-");
    let (mut found, mut read): (Vec<(Number, bool)>, _) = (Vec::new(), 0);
    for digits in DIGITS.all(&line).into_iter().map(|found| found.all) {
        let Some(mut before) = line.get(read..digits.start) else { continue };
        let (mut text, after) = (&line[digits.clone()], &line[digits.end..]);
        if before.ends_with('.') {
            text = text.trim_start_matches('.');
        }
        let (unit, length) = unit_at(after);
        let is_negative = before.ends_with('-') && !before.ends_with("--");
        before = before.strip_suffix('-').unwrap_or(before);
        let Some(value) = value_of(text) else { continue };
        let is_time = |unit| known(unit).is_some_and(|(dimension, _)| dimension == Dimension::Time);
        let mut number = Number { value, unit: unit.into(), label: before.trim().into() };
        let follows = before.trim().is_empty() && !is_negative;
        let is_alone = |opens_line: bool| opens_line && after[length..].trim().is_empty();
        match found.last_mut() {
            // 1m30s
            Some((last, alone))
                if follows
                    && is_time(unit)
                    && matches!(&*last.unit, "h" | "m" | "min")
                    && last.unit != unit =>
            {
                (last.value, last.unit) = (last.value_in(unit) + value, unit.into());
                *alone = is_alone(last.label.is_empty());
            }
            // 1 250 ms
            Some((last, _))
                if before == " "
                    && last.unit.is_empty()
                    && number.has_known_unit()
                    && text.find('.').unwrap_or(text.len()) == 3 =>
            {
                (last.value, last.unit) = (last.value * 1000.0 + value, unit.into());
            }
            _ if before.ends_with(|c: char| c.is_alphanumeric() || "_/#@\\".contains(c)) => continue,
            _ if ["±", "+/-", "+-"].iter().any(|sign| before.trim_end().ends_with(sign)) => {}
            // A hash or a name, such as 3fa9c.
            _ if !is_time(unit)
                && !after.starts_with(' ')
                && after[length..].starts_with(|c: char| c.is_ascii_digit() || c == '_') =>
            {
                continue;
            }
            _ => {
                if after.starts_with('k') && unit == "k" {
                    (number.value, number.unit) = (value * 1000.0, String::new());
                }
                number.value *= if is_negative { -1.0 } else { 1.0 };
                found.push((number, is_alone(read == 0 && before.is_empty())));
            }
        }
        read = digits.end + length;
    }
    found
}

/// The word that opens `after`, and how many bytes it takes up. A word before a colon labels the next number.
fn unit_at(after: &str) -> (&str, usize) {
    let rest = after.strip_prefix(' ').unwrap_or(after);
    let mut end = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
    if rest.starts_with('%') {
        end = 1;
    } else if end > 0 && rest[end..].starts_with("/s") {
        end += 1 + rest[end + 1..].find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len() - end - 1);
    }
    let is_label = rest[end..].starts_with([':', '=']) && known(&rest[..end]).is_none()
        || rest[end..].starts_with(|c: char| c.is_ascii_digit()) && known(&rest[..end]).is_none();
    let is_path = known(&rest[..end]).is_none() && Pattern(r"\A[./_-]\w").is_in(&rest[end..]);
    if end == 0 || (is_label || is_path) && rest.len() < after.len() {
        return ("", 0);
    }
    (&rest[..end], after.len() - rest.len() + end)
}

/// `None` for a date, a clock, a version or a list.
fn value_of(digits: &str) -> Option<f64> {
    // The first of "85/100".
    let digits =
        digits.split_once('/').filter(|(_, rest)| !rest.contains('/')).map_or(digits, |(top, _)| top);
    let plain = if Pattern(r"^[1-9]\d{0,2}(?:[,_']\d{2,3})*[,_']\d{3}(?:\.\d+)?$").is_in(digits) {
        digits.replace([',', '_', '\''], "")
    } else if Pattern(r"^(?:\d+|\d{1,3}(?:\.\d{3})+),\d+$").is_in(digits) {
        digits.replace('.', "").replace(',', ".")
    } else {
        digits.into()
    };
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(output: &str, unit: &str) -> String {
        list(&candidates(output, unit, ""))
    }

    #[test]
    fn numbers_are_read_as_tools_print_them() {
        for (output, expected) in [
            ("42\n", "42"),
            ("time: 340 ms", "340 ms"),
            ("\u{1b}[32m1,250.5ms\u{1b}[0m\r\n", "1250.5 ms"),
            ("took 1 250 ms", "1250 ms"),
            ("12,34,567 rows", "1234567 rows"),
            ("Zeit: 1.250,5 ms", "1250.5 ms"),
            ("0,125", "0.125"),
            ("loss=1.5e-3", "0.0015"),
            ("delta: -3.5%", "-3.5%"),
            ("score .75", "0.75"),
            ("waiting...250", "250"),
            ("real\t1m2.500s", "62.5 s"),
            ("1.5M\tdist", "1.5 M"),
            ("4000 dist/app.js", "4000"),
            ("120\tdist", "120"),
            ("12k", "12000"),
            ("score: 85/100", "85"),
            ("9,000 req/s", "9000 req/s"),
            ("bench: 1,234 ns/iter (+/- 56)", "1234 ns"),
            ("mean 12.5 ms ± 0.3 ms", "12.5 ms"),
            ("2026-03-01 12:30:05 tool v1.2.3 (3fa9c01, x86_64, utf-8) p95: 180", "180"),
            ("Running 1000 iterations\nthreads: 4\ntime: 180", "180"),
            ("step 1 of 3\n17", "17"),
            (" 10 a.py\n 20 b.py\n 30 total", "30 total"),
            ("latency: NaN ms, errors: 0", ""),
            ("1e999", ""),
        ] {
            assert_eq!(found(output, ""), expected, "{output}");
        }
    }

    #[test]
    fn a_unit_or_a_name_picks_among_numbers() {
        let output = "Found 12 errors and 3 warnings in 0.29s (48 MB)";
        assert_eq!(
            ["errors", "warning", "ms", "kB", "%"].map(|unit| found(output, unit)),
            ["12 errors", "3 warnings", "0.29 s", "48 MB", ""]
        );
        assert_eq!(list(&candidates("p50: 20 p99: 900", "ms", "the p99 latency")), "900");
        assert_eq!(read(output, "ms").unwrap().value_in("milliseconds"), 290.0);
        assert_eq!(candidates("p50: 20 ms", "ms", "p99"), []);
        assert_eq!(found("compiled 3 files", "errors"), "");
        assert_eq!(read("2M", "").unwrap().value_in("KiB"), 2048.0);
    }

    #[test]
    fn no_number_is_guessed() {
        assert_eq!(read("done", "").unwrap_err(), "printed no number");
        for output in ["12 errors\nDone in 3s", "340\n100", "min 1 ms, max 900 ms"] {
            assert!(read(output, "").unwrap_err().starts_with("printed several numbers"), "{output}");
        }
    }

    #[test]
    fn any_text_can_be_read() {
        let pieces = ["1", ".", ",", " ", "µs", "m", "/s", "-", "é", "%", "e", ":", "000", "±", "k"];
        for mut code in 0..pieces.len().pow(3) {
            let mut text = String::from("2");
            for _ in 0..3 {
                text += pieces[code % pieces.len()];
                code /= pieces.len();
            }
            assert!(candidates(&text.repeat(2), "ms", "").iter().all(|number| number.value.is_finite()));
        }
    }
}
