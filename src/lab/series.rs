//! Following a run: the rows of `frequencies.csv`, and a path for the charts.

use crate::dynamics::Interpolant;
use crate::error::Result;
use crate::math::float::{distance, exponentials};
use crate::report::table::Table;

const MOST_POINTS: usize = 20_000;

/// The points of a curve, thinned evenly whenever they grow too many.
pub struct Path {
    /// Each is a time, and the logarithms of the frequencies.
    pub points: Vec<(f64, Vec<f64>)>,
    most: usize,
    stride: u64,
    steps: u64,
    end: f64,
    is_discrete: bool,
}

impl Path {
    pub fn new(end: f64, is_discrete: bool, values_per_point: usize) -> Self {
        let most = (10 * MOST_POINTS / values_per_point).clamp(200, MOST_POINTS);
        Self { points: Vec::new(), most, stride: 1, steps: 0, end, is_discrete }
    }

    pub fn follow(&mut self, from: f64, to: f64, logs_at: Interpolant) {
        self.steps += 1;
        if !(self.steps - 1).is_multiple_of(self.stride) {
            return;
        }
        self.points.push((from, logs_at(from)));
        if self.stride == 1 && !self.is_discrete {
            // Enough pieces that none is long, in time or in the simplex.
            let last = logs_at(to);
            let moved = distance(&exponentials(&self.points[self.points.len() - 1].1), &exponentials(&last));
            let pieces = (moved * 150.0).max((to - from) / self.end * 200.0).clamp(2.0, 200.0) as usize;
            let times = (1..pieces).map(|k| from + (to - from) * k as f64 / pieces as f64);
            self.points.extend(times.map(|time| (time, logs_at(time))));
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
    }
}

/// Writes evenly spaced samples as the steps go by. A sample at the moment of an introduction shows the newcomers.
pub struct Sampler {
    run: usize,
    end: f64,
    count: usize,
    written: usize,
    is_discrete: bool,
}

impl Sampler {
    pub fn new(run: usize, end: f64, samples: usize, is_discrete: bool) -> Self {
        let count = if is_discrete || end == 0.0 { samples.min(end as usize + 1) } else { samples };
        Self { run, end, count, written: 0, is_discrete }
    }

    pub fn follow(
        &mut self,
        to: f64,
        logs_at: Interpolant,
        table: &mut Table,
        check: impl Fn() -> Result<()>,
    ) -> Result<()> {
        while self.written + 1 < self.count {
            let time = self.end * self.written as f64 / (self.count - 1) as f64;
            let time = if self.is_discrete { time.round() } else { time };
            if time >= to {
                break;
            }
            self.write(time, &logs_at(time), table)?;
            check()?;
        }
        Ok(())
    }

    pub fn write(&mut self, time: f64, logs: &[f64], table: &mut Table) -> Result<()> {
        self.written += 1;
        table.row(|row| row.integer(self.run).float(time).floats(&exponentials(logs)))
    }
}
