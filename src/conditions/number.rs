//! The number that a command prints reaches a bound.

use serde::{Deserialize, Serialize};

use super::measure::{self, Number};
use super::probe::{self, Printed};
use super::{Check, Scene, coverage};
use crate::language::Comparison;
use crate::rules::{Caveat, CheckStatus, Measure, Observation};
use crate::toolchains::Runner;

/// What a number must reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    pub comparison: Comparison,
    pub value: f64,
    /// Empty if the user gave none.
    pub unit: String,
}

impl Bound {
    pub fn words(&self) -> String {
        let comparison = match self.comparison {
            Comparison::Below => "under",
            Comparison::AtMost => "at most",
            Comparison::Exactly => "exactly",
            Comparison::AtLeast => "at least",
            Comparison::Above => "over",
        };
        format!("{comparison} {}", measure::show(self.value, &self.unit))
    }

    fn is_met_by(&self, value: f64) -> bool {
        self.comparison.holds(value, self.value)
    }

    fn wants_less_than(&self, value: f64) -> bool {
        match self.comparison {
            Comparison::Exactly => value >= self.value,
            other => matches!(other, Comparison::Below | Comparison::AtMost),
        }
    }

    /// The observation of this value. `subject` is the start of a sentence that the value ends.
    pub fn observation(&self, subject: &str, value: f64) -> Observation {
        let found = measure::show(value, &self.unit);
        let is_met = self.is_met_by(value);
        Observation {
            status: if is_met { CheckStatus::Passed } else { CheckStatus::Failed },
            number: Some(Measure { value, lower_is_better: self.wants_less_than(value) }),
            detail: if is_met {
                String::new()
            } else {
                format!("{subject} {found}, and it must be {}.", self.words())
            },
            found,
            ..Observation::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberCondition {
    pub runner: Runner,
    pub bound: Bound,
    /// What the user calls the number, or nothing.
    #[serde(default)]
    pub name: String,
    /// The bound is to be reached or passed, from whichever side the number starts on.
    #[serde(default)]
    pub or_past: bool,
    /// That of the first reading, where the user gave none. It keeps 1.2 s from counting as less than 340 ms.
    #[serde(default)]
    first_unit: String,
    /// That reading came after the work and met the bound, as 1.2 s meets "under 200".
    #[serde(default)]
    is_unit_a_guess: bool,
    /// The reading before any work.
    #[serde(default)]
    start: Option<f64>,
}

impl NumberCondition {
    pub fn new(runner: Runner, bound: Bound, name: String, or_past: bool) -> Self {
        Self { runner, bound, name, or_past, first_unit: String::new(), is_unit_a_guess: false, start: None }
    }

    /// The bound with what the first readings have settled. With no start to tell the side, it is exact.
    fn bound_in_force(&self) -> Bound {
        let comparison = match self.start.filter(|_| self.or_past) {
            Some(start) if start > self.bound.value => Comparison::AtMost,
            Some(start) if start < self.bound.value => Comparison::AtLeast,
            _ => self.bound.comparison,
        };
        Bound { comparison, unit: self.unit().into(), ..self.bound }
    }

    fn unit(&self) -> &str {
        if self.bound.unit.is_empty() { &self.first_unit } else { &self.bound.unit }
    }

    fn numbers(&self, printed: &Printed) -> Vec<Number> {
        let unit = self.unit();
        let total =
            coverage::total(&printed.out).filter(|_| matches!(unit, "" | "%") && self.name.is_empty());
        let outputs = total
            .map(|total| format!("{total}%"))
            .into_iter()
            .chain([&printed.out, &printed.err].map(String::clone));
        let mut readings = outputs.map(|output| measure::candidates(&output, unit, &self.name));
        let mut numbers = readings.find(|numbers| !numbers.is_empty()).unwrap_or_default();
        // The result has had a unit, so "errors: 0" is not it.
        numbers
            .retain(|number| self.first_unit.is_empty() || number.has_known_unit() || !number.is_labelled());
        numbers
    }

    fn judge(&mut self, printed: &Printed, at_start: bool) -> Observation {
        let (line, numbers) = (&self.runner.line, self.numbers(printed));
        let unclear = |why: &str| probe::failure(format!("`{line}` {why}"), &printed.report);
        let Some(first) = numbers.first() else {
            let unit = if self.unit().is_empty() { String::new() } else { format!(" in {}", self.unit()) };
            return unclear(&format!("printed no number{unit}"));
        };
        if printed.is_cut {
            return unclear("printed too much to tell which number is meant");
        }
        if self.unit().is_empty() && numbers.len() == 1 && first.has_known_unit() {
            self.first_unit = first.unit.clone();
            self.is_unit_a_guess = !at_start && first.unit != "%";
        }
        if at_start && numbers.len() == 1 {
            self.start = Some(first.value_in(self.unit()));
        }
        let bound = self.bound_in_force();
        let values = Vec::from_iter(numbers.iter().map(|number| number.value_in(&bound.unit)));
        // Which one is meant does not matter so long as they agree.
        if values.iter().any(|&value| bound.is_met_by(value) != bound.is_met_by(values[0])) {
            let all = measure::list(&numbers);
            return unclear(&format!("printed several numbers ({all}), and not all are {}", bound.words()));
        }
        let worst = if bound.wants_less_than(values[0]) { f64::max } else { f64::min };
        let mut seen =
            bound.observation(&format!("`{line}` gives"), values.iter().copied().fold(values[0], worst));
        self.is_unit_a_guess &= seen.status == CheckStatus::Passed;
        let why =
            || format!("the bound has no unit, and no earlier reading shows that {} is meant", bound.unit);
        seen.caveats.extend(self.is_unit_a_guess.then(why).map(Caveat::Unchecked));
        let may_be_a_share = |number: &Number| {
            number.unit.is_empty()
                && number.value.fract() != 0.0
                && number.value < 1.0
                && !bound.is_met_by(number.value * 100.0)
        };
        if seen.status == CheckStatus::Passed && bound.unit == "%" && numbers.iter().any(may_be_a_share) {
            seen.caveats
                .push(Caveat::Unchecked(format!("`{line}` prints no %, so its number may be a share of 1")));
        }
        seen
    }
}

impl Check for NumberCondition {
    fn label(&self) -> Option<String> {
        let Bound { value, unit, .. } = &self.bound;
        let bound = if self.or_past {
            format!("reaches {}", measure::show(*value, unit))
        } else {
            self.bound.words()
        };
        Some(format!("{} ({bound})", self.runner.line))
    }

    fn runners(&self) -> &[Runner] {
        std::slice::from_ref(&self.runner)
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        match probe::run(&self.runner, "", scene) {
            Ok(printed) => {
                probe::guarded(self.judge(&printed, scene.at_start), &self.runner, &printed, scene)
            }
            Err(seen) => *seen,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn under(value: f64, unit: &str) -> NumberCondition {
        let bound = Bound { comparison: Comparison::Below, value, unit: unit.into() };
        NumberCondition::new(Runner { line: "bench".into(), dir: ".".into() }, bound, String::new(), false)
    }

    fn judged(condition: &mut NumberCondition, out: &str, err: &str) -> (bool, Option<f64>) {
        let printed = Printed {
            out: out.into(),
            err: err.into(),
            is_cut: false,
            stages: Vec::new(),
            report: Default::default(),
        };
        let seen = condition.judge(&printed, false);
        (
            seen.status == CheckStatus::Passed && seen.caveats.is_empty(),
            seen.number.map(|number| number.value),
        )
    }

    #[test]
    fn the_first_unit_is_kept() {
        let mut condition = under(200.0, "");
        assert_eq!(judged(&mut condition, "340 ms", ""), (false, Some(340.0)));
        assert_eq!(judged(&mut condition, "1.2 s", ""), (false, Some(1200.0)));
        assert_eq!(judged(&mut condition, "timed out, retries: 3", ""), (false, None));
        assert_eq!(judged(&mut condition, "900 µs", ""), (true, Some(0.9)));
    }

    #[test]
    fn a_unit_that_only_the_passing_reading_gives_is_a_doubt() {
        let mut condition = under(200.0, "");
        assert_eq!([0; 2].map(|_| judged(&mut condition, "1.2 s", "")), [(false, Some(1.2)); 2]);
        assert_eq!(judged(&mut under(200.0, "s"), "1.2 s", ""), (true, Some(1.2)));
        assert_eq!(judged(&mut under(20.0, ""), "12%", ""), (true, Some(12.0)));
    }

    #[test]
    fn a_bare_fraction_meets_a_percentage_only_if_it_does_as_a_share_too() {
        let passes = |out| judged(&mut under(5.0, "%"), out, "").0;
        assert_eq!(["0.20", "0.02", "0.2%", "3", "0"].map(passes), [false, true, true, true, true]);
    }

    #[test]
    fn several_numbers_pass_only_if_all_do() {
        assert_eq!(judged(&mut under(200.0, "ms"), "p50 20ms p99 150ms", ""), (true, Some(150.0)));
        assert_eq!(judged(&mut under(200.0, "ms"), "p50 20ms p99 900ms", ""), (false, None));
        assert_eq!(judged(&mut under(5.0, ""), "12 errors\nDone in 3s", ""), (false, None));
    }

    #[test]
    fn standard_error_is_read_only_if_the_output_has_no_number() {
        assert_eq!(judged(&mut under(2.0, "s"), "12 rows", "real 0m1.5s"), (true, Some(1.5)));
        assert_eq!(judged(&mut under(2.0, ""), "12", "warning 1"), (false, Some(12.0)));
        assert_eq!(judged(&mut under(2.0, ""), "done", ""), (false, None));
    }
}
