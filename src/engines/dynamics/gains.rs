//! How strongly each strategy is favoured over the commonest of its population.
//!
//! Every rule rests where the gains of those present are zero and no other is positive. A gain is
//! always judged against the terms that cancel in it at this very state, so no verdict depends on the
//! payoffs' unit, or on a payoff that nobody earns.

use super::flow::{Flow, SMALLEST_SHARE};
use super::law::Law;

/// Terms smaller than this, relative to the largest payoff, have lost digits to underflow.
const SMALLEST_TERMS: f64 = 1e-290;
/// The rounding error of a gain, relative to its terms. It grows with the co-players, from [`LARGE_GROUP`] on.
pub const GAIN_ROUNDING: f64 = 1e-13;
const LARGE_GROUP: f64 = 50.0;
/// A gain's sign is trusted from this many times its rounding error.
pub const ROUNDING_MARGIN: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gain {
    /// f_i - f_r, for the reference r. Under the mutator it is x_i'/x_i - x_r'/x_r, and under logit
    /// beta (f_i - f_r) - ln(x_i / x_r).
    pub value: f64,
    /// The sum of the magnitudes of its terms.
    pub size: f64,
    /// The value over the size, from -1 to 1.
    pub relative: f64,
    /// Whether others turn into this strategy, so that it can grow from nothing.
    pub has_inflow: bool,
}

impl Gain {
    pub fn new(value: f64, size: f64, has_inflow: bool) -> Self {
        Self { value, size, relative: if value == 0.0 { 0.0 } else { value / size }, has_inflow }
    }
}

impl Law {
    /// What mutation brings to each strategy and takes from it, per head; nothing under another rule.
    pub fn mutation_flows(&self, x: &[f64], fitness: impl FnOnce() -> Vec<f64>) -> Vec<(f64, f64)> {
        let Self::Mutator(mutation) = self else { return Vec::new() };
        let fitness = fitness();
        let flows = |i: usize| {
            let inflow: f64 =
                (0..x.len()).filter(|&j| j != i).map(|j| x[j] * fitness[j] * mutation[(j, i)]).sum();
            (inflow / x[i].max(SMALLEST_SHARE), -fitness[i] * mutation[(i, i)])
        };
        (0..x.len()).map(flows).collect()
    }

    /// The gain of `i`, given the `difference` of its payoff from that of the `reference`, and the size of its `terms`.
    pub fn gain(
        &self,
        x: &[f64],
        [i, reference]: [usize; 2],
        (difference, terms): (f64, f64),
        flows: &[(f64, f64)],
    ) -> Gain {
        match self {
            Self::Replicator => Gain::new(difference, terms, false),
            Self::Smith | Self::Bnn | Self::BestResponse => Gain::new(difference, terms, difference >= 0.0),
            Self::Logit { beta } => {
                let log_ratio = libm::log(x[i].max(SMALLEST_SHARE) / x[reference]);
                Gain::new(beta * difference - log_ratio, beta * terms + log_ratio.abs() + 1.0, true)
            }
            Self::Mutator(_) => {
                let ((inflow, outflow), (reference_in, reference_out)) = (flows[i], flows[reference]);
                let size = terms + inflow.abs() + outflow.abs() + reference_in.abs() + reference_out.abs();
                Gain::new(
                    difference + (inflow - outflow) - (reference_in - reference_out),
                    size,
                    inflow > 0.0,
                )
            }
        }
    }
}

impl Flow {
    /// The relative gain that rounding alone can cause. A group's chances lose digits as it grows.
    pub fn rounding_error(&self) -> f64 {
        GAIN_ROUNDING * (self.payoffs.co_players() / LARGE_GROUP).max(1.0)
    }

    /// b + f_i for each strategy, under a rule with a baseline.
    pub fn fitnesses(&self, chances: &[f64]) -> Vec<f64> {
        (self.len()..self.payoffs.table.rows()).map(|row| self.payoffs.terms(row, chances).0).collect()
    }

    /// The gains at the frequencies `x`, over the given `references`.
    pub fn gains(&self, x: &[f64], references: &[usize]) -> Vec<Gain> {
        let chances = self.payoffs.chances(x);
        let flows = self.law.mutation_flows(x, || self.fitnesses(&chances));
        let gain = |(i, &reference): (usize, &usize)| {
            if i == reference {
                return Gain::default();
            }
            let mut gain =
                self.law.gain(x, [i, reference], self.payoffs.difference(i, reference, &chances), &flows);
            if gain.size < SMALLEST_TERMS && !self.payoffs.is_of_pairs() {
                gain.relative = self.payoffs.rescaled_difference(i, reference, x);
            }
            gain
        };
        references.iter().enumerate().map(gain).collect()
    }

    pub fn gains_at(&self, x: &[f64]) -> Vec<Gain> {
        self.gains(x, &self.references(x))
    }
}
