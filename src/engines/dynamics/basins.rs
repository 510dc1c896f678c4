//! Basins of attraction: where uniform random starts end, and how often.

use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;

use super::batch::{FinalState, final_states, is_sensitive_to_rounding};
use super::ending::NEAR;
use super::run::Schedule;
use super::system::System;
use crate::control::Control;
use crate::error::Result;
use crate::math::float::{distance, normalise_logs};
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

/// A numbered series of random starts.
pub struct RandomStarts<'a> {
    pub system: &'a System,
    pub schedule: &'a Schedule,
    pub seed: Seed,
    pub count: u64,
}

impl RandomStarts<'_> {
    /// The logarithms of a uniform point in each population's simplex: exponential weights, scaled.
    fn logs(&self, number: u64) -> Vec<f64> {
        let mut generator = self.seed.part(number).generator();
        let weight = |_| libm::log(-libm::log(generator.sample::<f64, _>(rand::distr::Open01)));
        let mut logs: Vec<f64> = (0..self.system.flow.len()).map(weight).collect();
        for block in &self.system.flow.populations {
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
            let ends = final_states(self.system, &starts, self.schedule, &quiet)?;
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
            if is_sensitive_to_rounding(self.system, &self.logs(number), self.schedule, control)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
