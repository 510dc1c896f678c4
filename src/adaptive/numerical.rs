//! Singular points of any G, from the gradient on a grid, and at its turning points in between.

use std::cmp::Ordering;

use super::{SAMPLES, Shape, Survey, Trait};
use crate::error::{Error, Result};

/// Where `is_before` turns false between two points.
fn bisect(mut low: f64, mut high: f64, is_before: impl Fn(f64) -> bool) -> (f64, f64) {
    for _ in 0..100 {
        let middle = (low + high) / 2.0;
        *if is_before(middle) { &mut low } else { &mut high } = middle;
    }
    (low, high)
}

fn sign(value: f64, tolerance: f64) -> Ordering {
    if value.abs() > tolerance { value.total_cmp(&0.0) } else { Ordering::Equal }
}

impl Trait {
    pub(super) fn numerical_survey(&self) -> Result<Survey> {
        let (low, high) = self.ends();
        // The very ends may have infinite slopes, and a zero there is not inside the range.
        let grid: Vec<f64> =
            self.samples().map(|y| y.clamp(low + 1e-9 * (high - low), high - 1e-9 * (high - low))).collect();
        let jets: Vec<_> = grid.iter().map(|&y| self.on_diagonal(y)).collect();
        if jets.iter().filter(|(jet, has_kink)| *has_kink || jet.x.is_nan()).count() > SAMPLES / 100 {
            return Err(Error::input("the payoff has no slope where x = y, so it has no selection gradient")
                .help("replace abs(x - y), or a comparison of x with y, by a smooth function"));
        }
        let gradient = |y: f64| self.on_diagonal(y).0.x;
        // Zero, within the rounding of a value of this size and of the terms that cancel in it.
        let noise = |y: f64| {
            let jet = self.on_diagonal(y).0;
            1e-14 * (jet.xx.abs() + jet.xy.abs()) * (y.abs() + high - low)
        };
        let is_rising = |y: f64| {
            let jet = self.on_diagonal(y).0;
            jet.xx + jet.xy > 0.0
        };
        let mut probes = vec![grid[0]];
        for pair in grid.windows(2) {
            let rises = is_rising(pair[0]);
            probes.extend(
                (rises != is_rising(pair[1])).then(|| bisect(pair[0], pair[1], |y| is_rising(y) == rises).0),
            );
            probes.push(pair[1]);
        }
        // A gradient that fades into underflow has not reached a zero.
        if probes.iter().any(|&y| gradient(y) != 0.0 && gradient(y).abs() < 1e-250) {
            probes.retain(|&y| gradient(y) != 0.0 || self.on_diagonal(y).0.xx.abs() > 1e-250);
        }
        let probes: Vec<(f64, Ordering)> =
            probes.into_iter().map(|y| (y, sign(gradient(y), noise(y)))).collect();
        let mut survey = Survey { shapes: Vec::new(), signs: Vec::new() };
        let runs: Vec<&[(f64, Ordering)]> = probes.chunk_by(|a, b| a.1 == b.1).collect();
        for (index, run) in runs.iter().enumerate() {
            let (first, last, own) = (run[0].0, run[run.len() - 1].0, run[0].1);
            let is_stretch = own.is_ne() || last - first > 1.5 * (high - low) / SAMPLES as f64;
            if !is_stretch {
                survey
                    .shapes
                    .extend((index > 0 && index + 1 < runs.len()).then(|| self.shape((first, first))));
                continue;
            }
            // Unless a zero was met on the way, the sign has changed between two probes.
            if survey.shapes.len() < survey.signs.len() {
                let before = runs[index - 1][runs[index - 1].len() - 1];
                survey
                    .shapes
                    .push(self.shape(bisect(before.0, first, |y| sign(gradient(y), 0.0) == before.1)));
            }
            survey.signs.push(own);
        }
        Ok(survey)
    }

    fn shape(&self, (low, high): (f64, f64)) -> Shape {
        let ((jet, has_kink), (other, _)) = (self.on_diagonal(low), self.on_diagonal(high));
        let width = self.ends().1 - self.ends().0;
        let resolution = 1e-12 * (jet.value.abs() + jet.xy.abs() * width * width);
        let tolerance = 1e-9 * (jet.xx.abs() + jet.xy.abs()) + resolution / (width * width);
        let jumps = (jet.x - other.x).abs() > tolerance * width;
        Shape {
            value: if low.abs() < 1e-15 * width { 0.0 } else { low },
            curvatures: (!has_kink && !jumps).then(|| [sign(jet.xx, tolerance), sign(jet.xy, tolerance)]),
            is_flat: self.samples().all(|x| (self.at(x, low) - jet.value).abs() <= resolution),
        }
    }
}
