//! A number that is to get better, round by round. The outer loop takes back a round in which it does not.

use serde::{Deserialize, Serialize};

use super::{Bound, Check, Condition, Conditions, Scene, measure, probe};
use crate::rules::{CheckStatus, Finish, Measure, Observation, Terms};
use crate::toolchains::Runner;

/// How often the start is measured: the first figure if the readings agree, and the second if not.
const FIRST_READINGS: [usize; 2] = [3, 5];
/// Where there is noise, a gain is the middle one of so many readings.
const READINGS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClimbCondition {
    pub runner: Runner,
    pub lower_is_better: bool,
    pub target: Option<Bound>,
    /// So many rounds in a row that are taken back end the loop. Zero means no limit.
    pub plateau: u32,
    #[serde(default)]
    pub state: ClimbState,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClimbState {
    /// That of the first reading, so that 1.2 s is never taken for less than 340 ms.
    pub unit: String,
    /// `None` until it has been measured.
    pub start: Option<f64>,
    /// How far apart the readings of the start lay.
    pub noise: f64,
    pub best: f64,
    /// Round 0 is the start, or where a resumed loop began.
    pub best_round: u32,
    /// `None` while the start is the best.
    pub best_snapshot: Option<String>,
    /// What was seen of each condition in the best round.
    pub best_seen: Vec<Observation>,
    /// What the checks said of the last round, if that was taken back.
    pub last_finding: String,
    /// The latest rounds that were taken back, as the agent is told of them.
    pub tried: Vec<String>,
    /// The agent may have changed files that have been neither kept nor taken back.
    pub unsettled: bool,
}

/// What there is to observe in place of a number, or `None` after a cancel.
type NoReading = Box<Option<Observation>>;

impl Conditions {
    /// A climb is the last condition, so it is measured only if all others hold.
    pub fn climb(&self) -> Option<&ClimbCondition> {
        if let Some(Condition::Climb(climb)) = self.0.last() { Some(climb) } else { None }
    }

    pub fn climb_mut(&mut self) -> Option<&mut ClimbCondition> {
        if let Some(Condition::Climb(climb)) = self.0.last_mut() { Some(climb) } else { None }
    }
}

impl ClimbCondition {
    pub fn show(&self, value: f64) -> String {
        // Twelve digits hide what subtraction leaves over.
        measure::show(format!("{value:.11e}").parse().unwrap_or(value), &self.state.unit)
    }

    /// By how much a value is better than the best.
    pub fn gain(&self, value: f64) -> f64 {
        if self.lower_is_better { self.state.best - value } else { value - self.state.best }
    }

    pub fn is_gain(&self, value: f64) -> bool {
        self.gain(value) > self.state.noise
    }

    /// A lucky reading does not reach the target, unless the best was there already.
    fn is_reached(&self, value: f64) -> bool {
        let holds =
            |value| self.target.as_ref().is_some_and(|bound| bound.comparison.holds(value, bound.value));
        holds(value)
            && (self.is_gain(value) || holds(self.state.best) && self.gain(value) >= -self.state.noise)
    }

    fn read(&mut self, scene: &mut Scene) -> Result<(f64, probe::Printed), NoReading> {
        let (printed, unit) = (probe::run(&self.runner, "", scene)?, &mut self.state.unit);
        let is_silent = measure::candidates(&printed.out, unit, "").is_empty();
        let number = measure::read(if is_silent { &printed.err } else { &printed.out }, unit);
        let number = number
            .map_err(|why| Some(probe::failure(format!("`{}` {why}", self.runner.line), &printed.report)))?;
        if unit.is_empty() && self.state.start.is_none() && number.has_known_unit() {
            unit.clone_from(&number.unit);
        }
        Ok((number.value_in(unit), printed))
    }

    /// Measures the start and its noise. The error is why that failed, or `None` after a cancel.
    pub fn calibrate(&mut self, scene: &mut Scene) -> Result<(), Option<String>> {
        self.state.unit = self.target.as_ref().map(|bound| bound.unit.clone()).unwrap_or_default();
        let mut values: Vec<f64> = Vec::new();
        while values.len() < FIRST_READINGS[usize::from(values.iter().any(|value| *value != values[0]))] {
            values.push(self.read(scene).map_err(|seen| seen.map(|seen| seen.detail))?.0);
        }
        let best = middle(&mut values);
        self.state = ClimbState {
            start: Some(best),
            best,
            noise: values[values.len() - 1] - values[0],
            ..std::mem::take(&mut self.state)
        };
        Ok(())
    }

    pub fn observation(&self, value: f64) -> Observation {
        Observation {
            status: CheckStatus::Passed,
            number: Some(Measure { value, lower_is_better: self.lower_is_better }),
            found: format!("`{}` gives {}", self.runner.line, self.show(value)),
            ..Observation::default()
        }
    }

    fn look(&mut self, scene: &mut Scene) -> Result<Observation, NoReading> {
        let (first, printed) = self.read(scene)?;
        let mut values = vec![first];
        while self.state.noise > 0.0 && self.is_gain(first) && values.len() < READINGS {
            values.push(self.read(scene)?.0);
        }
        let value = middle(&mut values);
        // The guard looks only at a pass, and any gain may have been had by changing the yardstick.
        let seen = self.observation(value);
        let seen = probe::guarded(seen, &self.runner, &printed, scene).ok_or(None)?;
        Ok(Observation {
            status: if self.is_reached(value) { CheckStatus::Passed } else { CheckStatus::Failed },
            ..seen
        })
    }
}

/// Sorts the values, and gives their median.
fn middle(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Check for ClimbCondition {
    fn label(&self) -> Option<String> {
        let aim = if self.lower_is_better { "as low as can be" } else { "as high as can be" };
        Some(format!("{} ({})", self.runner.line, self.target.as_ref().map_or(aim.into(), Bound::words)))
    }

    fn runners(&self) -> &[Runner] {
        std::slice::from_ref(&self.runner)
    }

    /// The outer loop measures the start itself, and more than once.
    fn is_tried_first(&self) -> bool {
        false
    }

    fn observe(&mut self, scene: &mut Scene) -> Option<Observation> {
        self.look(scene).map_or_else(|seen| *seen, Some)
    }

    fn terms(&self) -> Terms {
        let state = if self.target.is_some() { "the target is reached" } else { "the number gets no better" };
        Terms { finish: Finish::Reached(state), counts_down: false }
    }

    fn instruction(&self, label: &str) -> Option<String> {
        Some(format!(
            "Make one change a round that gives `{}` a {} number, and then stop. It is measured for you, with: {label}.",
            self.runner.line,
            if self.lower_is_better { "lower" } else { "higher" }
        ))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::language::Comparison;

    /// A climb whose command prints these readings in turn, and what is seen in the rounds after its start.
    fn climbed(readings: &str, target: f64, rounds: usize) -> (ClimbState, Vec<(f64, bool)>) {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("all"), readings.replace(", ", "\n") + "\n").unwrap();
        let line = "echo >> n; sed -n \"$(grep -c '' n)p\" all".into();
        let mut climb = ClimbCondition {
            runner: Runner { line, dir: dir.path().into() },
            lower_is_better: true,
            target: Some(Bound { comparison: Comparison::AtMost, value: target, unit: String::new() }),
            plateau: 0,
            state: ClimbState::default(),
        };
        let mut never = || false;
        let scene = &mut Scene::new(dir.path(), dir.path(), std::time::Duration::MAX, &mut never);
        scene.may_run = true;
        climb.calibrate(scene).unwrap();
        let seen = (0..rounds).map(|_| climb.observe(scene).unwrap());
        let seen =
            seen.map(|seen| (seen.number.unwrap().value, seen.status == CheckStatus::Passed)).collect();
        (climb.state, seen)
    }

    #[test]
    fn a_steady_number_is_read_once_a_round_in_its_first_unit() {
        let (state, seen) = climbed("340 ms, 340 ms, 340 ms, 1.2 s, 0.2 s", 200.0, 2);
        assert_eq!(
            (state.start, state.noise, seen),
            (Some(340.0), 0.0, vec![(1200.0, false), (200.0, true)])
        );
    }

    #[test]
    fn neither_noise_nor_one_lucky_reading_reaches_the_target() {
        let (state, seen) = climbed("100, 104, 96, 101, 99, 94, 50, 100, 102, 80, 82, 81", 95.0, 3);
        assert_eq!((state.best, state.noise), (100.0, 8.0));
        assert_eq!(seen, [(94.0, false), (100.0, false), (81.0, true)]);
    }
}
