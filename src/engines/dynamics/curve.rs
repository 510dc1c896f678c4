//! A trajectory as a line of points, fine enough to draw.

use super::run::{Interpolant, TIMES_AT_ONCE};
use crate::control::Control;
use crate::error::Result;
use crate::math::float::{distance, exponentials};

const MOST_POINTS: usize = 20_000;

/// The points of a curve, thinned evenly whenever they grow too many.
pub struct Curve {
    /// Each is a time, the logarithms of the frequencies, and then the values of any variables.
    pub points: Vec<(f64, Vec<f64>)>,
    strategies: usize,
    most: usize,
    /// How often the points have been halved, as a factor on the length of new pieces.
    coarseness: f64,
    stride: u64,
    steps: u64,
    end: f64,
    is_discrete: bool,
}

impl Curve {
    pub fn new(end: f64, is_discrete: bool, strategies: usize, values_per_point: usize) -> Self {
        let most = (10 * MOST_POINTS / values_per_point).clamp(200, MOST_POINTS);
        Self { points: Vec::new(), strategies, most, coarseness: 1.0, stride: 1, steps: 0, end, is_discrete }
    }

    /// The largest change of a frequency, or of a variable in relation to its size.
    pub fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        let (n, relative) =
            (self.strategies, |(a, b): (&f64, &f64)| (a - b).abs() / a.abs().max(b.abs()) / 4.0);
        a[n..]
            .iter()
            .zip(&b[n..])
            .map(relative)
            .fold(distance(&exponentials(&a[..n]), &exponentials(&b[..n])), f64::max)
    }

    pub fn follow(&mut self, from: f64, to: f64, logs_at: Interpolant, control: &Control) -> Result<()> {
        self.steps += 1;
        if !(self.steps - 1).is_multiple_of(self.stride) {
            return Ok(());
        }
        if self.stride > 1 || self.is_discrete {
            self.points.extend([from].into_iter().zip(logs_at(&[from])));
        } else if let Ok([first, last]) = <[_; 2]>::try_from(logs_at(&[from, to])) {
            // Enough pieces that none is long, in time or in the simplex.
            let moved = self.distance(&first, &last);
            let pieces = (moved * 150.0).max((to - from) / self.end * 200.0).clamp(2.0, 200.0);
            let pieces = (pieces / self.coarseness).round() as usize;
            let times: Vec<f64> =
                (1..pieces).map(|k| from + (to - from) * k as f64 / pieces as f64).collect();
            self.points.push((from, first));
            for times in times.chunks(TIMES_AT_ONCE) {
                control.check()?;
                self.points.extend(times.iter().copied().zip(logs_at(times)));
            }
            self.points.push((to, last));
        }
        if self.points.len() > self.most {
            let mut keeps = false;
            self.points.retain(|_| {
                keeps = !keeps;
                keeps
            });
            self.coarseness *= 2.0;
            // Once most steps are down to a point or two, skip steps instead.
            if self.steps / self.stride > self.points.len() as u64 / 2 {
                self.stride *= 2;
            }
        }
        Ok(())
    }
}
