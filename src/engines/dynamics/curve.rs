//! A trajectory as a line of points, fine enough to draw.

use super::run::Interpolant;
use crate::control::Control;
use crate::error::Result;
use crate::math::float::{distance, exponentials};

const MOST_POINTS: usize = 20_000;

/// The points of a curve, thinned evenly whenever they grow too many.
pub struct Curve {
    /// Each is a time, and the logarithms of the frequencies.
    pub points: Vec<(f64, Vec<f64>)>,
    most: usize,
    stride: u64,
    steps: u64,
    end: f64,
    is_discrete: bool,
}

impl Curve {
    pub fn new(end: f64, is_discrete: bool, values_per_point: usize) -> Self {
        let most = (10 * MOST_POINTS / values_per_point).clamp(200, MOST_POINTS);
        Self { points: Vec::new(), most, stride: 1, steps: 0, end, is_discrete }
    }

    pub fn follow(&mut self, from: f64, to: f64, logs_at: Interpolant, control: &Control) -> Result<()> {
        self.steps += 1;
        if !(self.steps - 1).is_multiple_of(self.stride) {
            return Ok(());
        }
        self.points.push((from, logs_at(from)));
        if self.stride == 1 && !self.is_discrete {
            // Enough pieces that none is long, in time or in the simplex.
            let last = logs_at(to);
            let moved = distance(&exponentials(&self.points[self.points.len() - 1].1), &exponentials(&last));
            let pieces = (moved * 150.0).max((to - from) / self.end * 200.0).clamp(2.0, 200.0) as usize;
            for time in (1..pieces).map(|k| from + (to - from) * k as f64 / pieces as f64) {
                control.check()?;
                self.points.push((time, logs_at(time)));
            }
            self.points.push((to, last));
        }
        if self.points.len() > self.most {
            let mut keeps = false;
            self.points.retain(|_| {
                keeps = !keeps;
                keeps
            });
            // Once most steps are down to a point or two, skip steps instead.
            if self.steps / self.stride > self.points.len() as u64 / 2 {
                self.stride *= 2;
            }
        }
        Ok(())
    }
}
