//! The rows of `frequencies.csv`.

use crate::control::Control;
use crate::engines::dynamics::{Interpolant, TIMES_AT_ONCE};
use crate::error::Result;
use crate::report::table::Table;

/// Writes evenly spaced samples as the steps go by. A sample at the moment of an introduction shows the newcomers.
pub struct Sampler {
    run: usize,
    strategies: usize,
    end: f64,
    count: usize,
    written: usize,
    is_discrete: bool,
}

impl Sampler {
    pub fn new(run: usize, strategies: usize, end: f64, samples: usize, is_discrete: bool) -> Self {
        let count = if is_discrete || end == 0.0 { samples.min(end as usize + 1) } else { samples };
        Self { run, strategies, end, count, written: 0, is_discrete }
    }

    pub fn follow(
        &mut self,
        to: f64,
        logs_at: Interpolant,
        table: &mut Table,
        control: &Control,
    ) -> Result<()> {
        loop {
            let due =
                (self.written..self.count - 1).map(|sample| self.time(sample)).take_while(|&time| time < to);
            let times: Vec<f64> = due.take(TIMES_AT_ONCE).collect();
            if times.is_empty() {
                return Ok(());
            }
            for (&time, state) in times.iter().zip(logs_at(&times)) {
                self.write(time, &state, table)?;
            }
            control.check()?;
        }
    }

    fn time(&self, sample: usize) -> f64 {
        let time = self.end * sample as f64 / (self.count - 1) as f64;
        if self.is_discrete { time.round() } else { time }
    }

    /// The `state` has the logarithms of the frequencies, and then any variables.
    pub fn write(&mut self, time: f64, state: &[f64], table: &mut Table) -> Result<()> {
        let (logs, variables) = state.split_at(self.strategies);
        self.written += 1;
        table.row(|row| {
            logs.iter()
                .fold(row.integer(self.run).float(time), |row, &log| row.float(libm::exp(log)))
                .floats(variables)
        })
    }
}
