//! A figure by round, as a picture for the page.

use maud::{Markup, html};

const WIDTH: f64 = 880.0;
const HEIGHT: f64 = 240.0;
/// The room for labels: left, right, top and bottom.
const MARGINS: [f64; 4] = [64.0, 20.0, 16.0, 32.0];
const MOST_LABELS: u32 = 12;

pub struct Point {
    pub round: u32,
    /// `None` where the round has no such figure.
    pub value: Option<f64>,
    /// Its changes were undone, so the line passes it by.
    pub taken_back: bool,
    pub is_best: bool,
    pub label: String,
}

/// Round values that span the data. Counts start at zero and have no fractions.
fn ticks(values: &[f64], are_counts: bool) -> Vec<f64> {
    let low = values.iter().copied().reduce(f64::min).filter(|_| !are_counts).unwrap_or(0.0);
    let high = values.iter().copied().fold(low, f64::max);
    let span = if high > low { high - low } else { low.abs().max(1.0) };
    let rough = if are_counts { (span / 4.0).max(1.0) } else { span / 4.0 };
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| *step >= rough)
        .unwrap_or(power * 10.0);
    let first = (low / step).floor();
    let count = ((high / step).ceil() - first).clamp(1.0, 8.0) as u32;
    (0..=count).map(|at| (first + f64::from(at)) * step).collect()
}

fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.6e}").parse().unwrap_or(value);
    Some((rounded + 0.0).to_string())
        .filter(|plain| plain.len() <= 8)
        .unwrap_or_else(|| format!("{rounded:e}"))
}

pub fn draw(title: &str, points: &[Point], are_counts: bool) -> Markup {
    let [left, right, top, bottom] = MARGINS;
    let ticks = ticks(&Vec::from_iter(points.iter().filter_map(|point| point.value)), are_counts);
    let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
    let [first, last] = [points.first(), points.last()].map(|point| point.map_or(0, |point| point.round));
    let along = |round: u32| (f64::from(round - first) + 0.5) / f64::from(last - first + 1);
    let x = |round| format!("{:.1}", left + along(round) * (WIDTH - left - right));
    let y = |value: f64| format!("{:.1}", top + (high - value) / (high - low) * (HEIGHT - top - bottom));
    let kept = points.iter().filter(|point| !point.taken_back);
    let line: Vec<_> =
        kept.filter_map(|point| Some(format!("{},{}", x(point.round), y(point.value?)))).collect();
    let every = (last - first) / MOST_LABELS + 1;
    let radius = if points.len() > 80 { 2.5 } else { 4.5 };
    html! {
        svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
            @for tick in &ticks {
                line.grid x1=(left) x2=(WIDTH - right) y1=(y(*tick)) y2=(y(*tick)) {}
                text x=(left - 8.0) y=(y(*tick)) dy="0.32em" text-anchor="end" { (short(*tick)) }
            }
            polyline points=(line.join(" ")) {}
            @for point in points {
                @if point.round % every == 0 {
                    text x=(x(point.round)) y=(HEIGHT - 10.0) text-anchor="middle" {
                        @if point.round == 0 { "start" } @else { (point.round) }
                    }
                }
                a href={ "#round-" (point.round) } {
                    title { (point.label) }
                    @if let Some(value) = point.value {
                        circle.undone[point.taken_back].best[point.is_best] cx=(x(point.round)) cy=(y(value)) r=(radius) {}
                    } @else {
                        text.missing x=(x(point.round)) y=(top) dy="0.32em" text-anchor="middle" { "×" }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_spans_any_data_in_round_steps() {
        let labels = |values: &[f64], are_counts| {
            Vec::from_iter(ticks(values, are_counts).into_iter().map(short)).join(" ")
        };
        assert_eq!(labels(&[7.0, 2.0], true), "0 2 4 6 8");
        assert_eq!(labels(&[], true), "0 1");
        assert_eq!(labels(&[0.31, 0.58], false), "0.3 0.4 0.5 0.6");
        assert_eq!(labels(&[-5.0, -5.0], false), "-6 -4");
        assert_eq!(labels(&[1e12, 3e12], false), "1e12 1.5e12 2e12 2.5e12 3e12");
    }
}
