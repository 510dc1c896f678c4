//! Basins of attraction: where uniform random starts end, and how often.

use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;

use super::ending::NEAR;
use super::integrate::run_from_logs;
use super::outcome::Outcome;
use super::run::{Dynamics, End, FinalState, Schedule};
use super::sensitivity::perturbed_end_from_logs;
use crate::control::Control;
use crate::error::Result;
use crate::math::float::{distance, exponentials, normalise_logs};
use crate::math::random::Seed;

const BATCH: u64 = 512;
const BATCHES_AT_ONCE: u64 = 128;
const MOST_BASINS: usize = 100;
/// Chaos shows in nearly every start that does not settle, so a few are enough to look for it.
const STARTS_PERTURBED: usize = 3;

pub struct Basin {
    /// The first end point seen in it.
    pub x: Vec<f64>,
    pub count: u64,
}

#[derive(Default)]
pub struct Basins {
    /// In the order found.
    pub basins: Vec<Basin>,
    pub starts: u64,
    pub unsettled: u64,
    /// The starts that settled elsewhere, once there were too many basins to list.
    pub scattered: u64,
    /// The numbers of the first starts that did not settle.
    first_unsettled: Vec<u64>,
}

impl Basins {
    /// The basin that a start with this end belongs to, if it is among those found.
    pub fn basin_of(&self, end: &FinalState) -> Option<usize> {
        self.basins.iter().position(|basin| end.is_settled && distance(&basin.x, &end.x) < NEAR)
    }

    fn add(&mut self, end: FinalState) {
        self.starts += 1;
        if !end.is_settled {
            self.unsettled += 1;
            if self.first_unsettled.len() < STARTS_PERTURBED {
                self.first_unsettled.push(self.starts - 1);
            }
        } else if let Some(index) = self.basin_of(&end) {
            self.basins[index].count += 1;
        } else if self.basins.len() < MOST_BASINS {
            self.basins.push(Basin { x: end.x, count: 1 });
        } else {
            self.scattered += 1;
        }
    }
}

/// Where each start, given by its logarithms, ends.
pub fn final_states(
    dynamics: &dyn Dynamics,
    starts: &[Vec<f64>],
    schedule: &Schedule,
    control: &Control,
) -> Result<Vec<FinalState>> {
    let final_state = |(start, known): (&Vec<f64>, Option<FinalState>)| match known {
        Some(state) => Ok(state),
        None => {
            let end = run_alone(dynamics, start, schedule, control)?;
            Ok(FinalState { x: exponentials(&end.logs), is_settled: end.outcome == Outcome::Settled })
        }
    };
    starts.iter().zip(dynamics.run_together(starts, schedule, control)?).map(final_state).collect()
}

/// A single run, for which stopping early is an error.
fn run_alone(dynamics: &dyn Dynamics, start: &[f64], schedule: &Schedule, control: &Control) -> Result<End> {
    let end = run_from_logs(dynamics, dynamics, start.to_vec(), schedule, None, control)?;
    match end.stopped {
        Some(error) => Err(error),
        None => Ok(end),
    }
}

/// A numbered series of random starts.
pub struct RandomStarts<'a> {
    pub dynamics: &'a dyn Dynamics,
    pub schedule: &'a Schedule,
    pub seed: Seed,
    pub count: u64,
}

impl RandomStarts<'_> {
    /// The logarithms of a uniform point in each population's simplex: exponential weights, scaled.
    fn logs(&self, number: u64) -> Vec<f64> {
        let mut generator = self.seed.part(number).generator();
        let weight = |_| libm::log(-libm::log(generator.sample::<f64, _>(rand::distr::Open01)));
        let populations = self.dynamics.populations();
        let mut logs: Vec<f64> = populations.iter().cloned().flatten().map(weight).collect();
        for block in populations {
            normalise_logs(&mut logs[block.clone()]);
        }
        logs
    }

    /// Runs the starts into `basins`, as far as the work gets. On each batch's own thread, `describe` is shown
    /// the logarithms of each start and its end. `take` then gets the batches' descriptions in order.
    pub fn run<T: Default + Send>(
        &self,
        basins: &mut Basins,
        control: &Control,
        describe: impl Fn(&mut T, &[f64], &[f64]) + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let (quiet, task) = (control.quiet(), control.task("random starts", self.count));
        let run_batch = |numbers: Range<u64>| -> Result<_> {
            let starts: Vec<Vec<f64>> = numbers.map(|number| self.logs(number)).collect();
            let ends = final_states(self.dynamics, &starts, self.schedule, &quiet)?;
            let mut description = T::default();
            for (start, end) in starts.iter().zip(&ends) {
                describe(&mut description, start, &end.x);
            }
            task.advance(starts.len() as u64)?;
            Ok((ends, description))
        };
        let batches = self.count.div_ceil(BATCH);
        for first in (0..batches).step_by(BATCHES_AT_ONCE as usize) {
            let wave = (first..batches.min(first + BATCHES_AT_ONCE)).into_par_iter();
            let wave = wave.map(|batch| run_batch(batch * BATCH..self.count.min((batch + 1) * BATCH)));
            for done in wave.collect::<Vec<_>>() {
                let (ends, description) = done?;
                take(description)?;
                for end in ends {
                    basins.add(end);
                }
            }
        }
        Ok(())
    }

    /// Whether rounding decides where one of the first unsettled starts ends.
    pub fn are_sensitive(&self, basins: &Basins, control: &Control) -> Result<bool> {
        for &number in &basins.first_unsettled {
            let (dynamics, start) = (self.dynamics, self.logs(number));
            let end = run_alone(dynamics, &start, self.schedule, control)?;
            if perturbed_end_from_logs(dynamics, dynamics, &start, self.schedule, &end, control)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
