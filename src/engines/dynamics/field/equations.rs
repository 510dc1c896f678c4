//! The differential equations of a field, as the steps see them.
//!
//! The state has the coordinates of the strategies, then those of the stocks, and last the integrals of the
//! frequencies over the step, whose error keeps a step from striding over a sudden change.

use super::sliding::mixture;
use super::system::{FieldSystem, Values, exp_of_present};
use crate::engines::dynamics::flow::{ROUNDING, SMALLEST_SHARE};
use crate::engines::dynamics::law::{Law, positive_part};
use crate::game::field::Domain;
use crate::math::Real;
use crate::math::float::{largest, log_add, normalise_logs};
use crate::math::lanes::Lanes;

/// A share that players switch to is followed down to this, relative to the accuracy. Where they switch at
/// a kink, the inflow is known no better than the common shares are.
const LEAST_SHARE: f64 = 1e-40;
const LEAST_SHARE_AT_A_KINK: f64 = 1e-4;
/// A stock that can pass zero is followed down to this, relative to its scale.
const LEAST_STOCK: f64 = 1e-40;
/// The most error that a step is forgiven for rounding in the expressions, relative to a coordinate's unit.
const MOST_NOISE: f64 = 1e-6;
/// The mean frequencies need fewer digits than the path.
const LOOSER_FOR_MEANS: f64 = 10.0;

pub struct Equations<'a> {
    pub system: &'a FieldSystem,
    pub has_ramps: bool,
    /// Those of the last evaluation.
    pub values: Values,
    /// The strategy whose logarithm stays put during a step, which removes a direction that means nothing.
    pub reference: usize,
    baseline: f64,
    x: Vec<Lanes<1>>,
    /// The payoffs, and then the fitnesses.
    f: Vec<Lanes<1>>,
    rates: Vec<Lanes<1>>,
}

impl<'a> Equations<'a> {
    pub fn new(system: &'a FieldSystem, has_ramps: bool) -> Self {
        let zeros = |times: usize| vec![Lanes::ZERO; times * system.strategies()];
        let (values, baseline) = (system.values(), system.rule.baseline().map_or(0.0, Real::float));
        Self { system, has_ramps, values, reference: 0, baseline, x: zeros(1), f: zeros(2), rates: zeros(1) }
    }

    /// The number of coordinates before the integrals.
    pub fn dimension(&self) -> usize {
        self.x.len() + self.system.domains.len()
    }

    pub fn state(&self, logs: &[f64], coordinates: &[f64]) -> Vec<f64> {
        let own = |&log: &f64| if self.system.law.is_logarithmic() { log } else { libm::exp(log) };
        logs.iter().map(own).chain(coordinates.iter().copied()).chain(logs.iter().map(|_| 0.0)).collect()
    }

    fn log_of(&self, coordinate: f64) -> f64 {
        match coordinate {
            _ if self.system.law.is_logarithmic() => coordinate,
            SMALLEST_SHARE.. => libm::log(coordinate),
            _ => f64::NEG_INFINITY,
        }
    }

    /// The logarithms of the frequencies, and the coordinates of the stocks.
    pub fn parts(&self, y: &[f64]) -> [Vec<f64>; 2] {
        let mut logs: Vec<f64> =
            y[..self.x.len()].iter().map(|&coordinate| self.log_of(coordinate)).collect();
        normalise_logs(&mut logs);
        [logs, y[self.x.len()..self.dimension()].to_vec()]
    }

    /// What oscillations are judged by, each with its slope: the logarithm of each frequency, and then each
    /// stock's coordinate in its unit. A stock that is a share counts like a frequency.
    pub fn levels(&self, y: &[f64], slope: &[f64]) -> Vec<(f64, f64)> {
        let ([logs, coordinates], x) = (self.parts(y), &slope[self.dimension()..]);
        let mean: f64 = x.iter().zip(slope).map(|(share, rate)| share * rate).sum();
        let growth =
            |i: usize| if self.system.law.is_logarithmic() { slope[i] - mean } else { slope[i] / x[i] };
        let of_stock = |(k, (coordinate, &scale)): (usize, (f64, &f64))| {
            if self.system.domains[k - x.len()] == Domain::Share {
                return (-log_add(0.0, -coordinate), slope[k] * Domain::Share.value(-coordinate));
            }
            (coordinate / self.unit(k, scale), slope[k] / self.unit(k, scale))
        };
        let stocks = (x.len()..).zip(coordinates.into_iter().zip(&self.system.scales)).map(of_stock);
        logs.into_iter().zip((0..x.len()).map(growth)).chain(stocks).collect()
    }

    /// Fills in the `rate` of each coordinate on the clock, and tells whether all have a value.
    pub fn derivative(&mut self, clock: f64, y: &[f64], rate: &mut [f64]) -> bool {
        let (system, n, dimension) = (self.system, self.x.len(), self.dimension());
        let (is_logarithmic, top) = (system.law.is_logarithmic(), largest(y[..n].iter().copied()));
        let x = &mut rate[dimension..];
        for (share, &y) in x.iter_mut().zip(y) {
            *share = if is_logarithmic { exp_of_present(y - top) } else { y.max(0.0) };
        }
        let total: f64 = x.iter().sum();
        for (share, lane) in x.iter_mut().zip(&mut self.x) {
            *share /= total;
            *lane = Lanes([*share]);
        }
        let inputs = x.iter().copied().chain(system.inputs(&[], &y[n..]));
        if !system.evaluate(&mut self.values, clock, inputs, false) {
            return false;
        }
        let sides = if self.has_ramps { system.sides(&self.values) } else { Vec::new() };
        let on_side = |(weight, side): (f64, Values)| {
            let mut rate: Vec<f64> = system.outputs().map(|register| side.registers[register]).collect();
            self.apply_rule(&mut rate, total);
            (weight, rate)
        };
        if let Some(mixed) = mixture(sides.into_iter().map(on_side)) {
            rate[..dimension].copy_from_slice(&mixed);
        } else {
            for (k, register) in system.outputs().enumerate() {
                rate[k] = self.values.registers[register];
            }
            self.apply_rule(&mut rate[..dimension], total);
        }
        rate.iter().all(|rate| rate.is_finite())
    }

    /// Turns the system's outputs into rates on the clock, where the shares sum to `total`.
    fn apply_rule(&mut self, rate: &mut [f64], total: f64) {
        let (system, n, is_logarithmic) = (self.system, self.x.len(), self.system.law.is_logarithmic());
        for i in 0..n {
            (self.f[i], self.f[n + i]) =
                (Lanes([rate[i] - rate[self.reference]]), Lanes([self.baseline + rate[i]]));
        }
        system.law.rates(0..n, &self.x, &self.f, &mut self.rates, positive_part);
        for i in 0..n {
            rate[i] = if is_logarithmic { self.f[i].0[0] } else { self.rates[i].0[0] };
        }
        for rate in &mut *rate {
            *rate /= system.time_scale;
        }
        for i in (0..n).filter(|_| !is_logarithmic) {
            // This restores a sum of 1, from which the shares could otherwise drift.
            rate[i] += self.x[i].0[0] * (1.0 - total);
        }
    }

    /// The rounding error of each coordinate's rate, at the last evaluation.
    pub fn noise(&self) -> Vec<f64> {
        let (system, sized) = (self.system, self.system.with_sizes(&self.values));
        let noise = |k: usize| match self.x.get(k) {
            None => sized[k].1,
            Some(share) => match (sized[k].1 + sized[self.reference].1, &system.law) {
                (terms, Law::Mutator(_)) => terms * share.0[0],
                (terms, Law::Logit { beta }) => terms * beta * share.0[0],
                (terms, _) => terms,
            },
        };
        (0..self.dimension()).map(|k| ROUNDING * noise(k) / system.time_scale).collect()
    }

    /// The size against which a change of coordinate `k` is measured, when it has the size `own`.
    pub fn unit(&self, k: usize, own: f64) -> f64 {
        match (k.checked_sub(self.x.len()), &self.system.law) {
            (None, Law::Replicator) => 1.0,
            (None, Law::Smith | Law::Bnn) => own + LEAST_SHARE_AT_A_KINK,
            (None, _) => own + LEAST_SHARE,
            (Some(k), _) if self.system.domains[k] == Domain::Any => {
                own + LEAST_STOCK * self.system.scales[k]
            }
            (Some(_), _) => 1.0,
        }
    }

    /// The error allowed in each coordinate, for a step `h` from `y` to `next`.
    pub fn tolerances(&self, [y, next]: [&[f64]; 2], noise: &[f64], h: f64, accuracy: f64) -> Vec<f64> {
        let tolerance = |k: usize| {
            let own = y[k].abs().max(next[k].abs());
            let Some(noise) = noise.get(k) else { return LOOSER_FOR_MEANS * accuracy * h };
            let scale = k
                .checked_sub(self.x.len())
                .map_or(1.0, |k| self.unit(self.x.len() + k, own + self.system.scales[k]));
            accuracy * self.unit(k, own) + ROUNDING * own + (noise * h).min(MOST_NOISE * scale)
        };
        (0..y.len()).map(tolerance).collect()
    }
}
