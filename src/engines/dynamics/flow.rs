//! The right-hand sides, with f the payoffs and m = x.f (Sandholm 2010, chapter 5).
//!
//! The replicator equation is integrated as (ln x_i)' = f_i - m, which cannot leave the simplex
//! or lose a rare type. The other rules bring in absent strategies, and use x itself.

use std::ops::Range;

use super::payoffs::Payoffs;
use crate::math::Matrix;
use crate::math::float::{exponentials, normalise_logs};
use crate::math::lanes::Lanes;

/// A rule that follows the frequencies themselves takes one below this for absent.
pub const SMALLEST_SHARE: f64 = 1e-300;
/// The error that rounding forces on a sum, relative to its terms.
pub const ROUNDING: f64 = 1e-14;
/// The absolute tolerance of a share to which nobody switches.
const LEAST_ABSOLUTE_TOLERANCE: f64 = 1e-5 * SMALLEST_SHARE;
/// A gain's sign is in doubt within this many times the accuracy, relative to the terms in that gain.
const SIGN_MARGIN: f64 = 10.0;

#[derive(Clone, Debug)]
pub enum Law {
    /// x_i' = x_i (f_i - m).
    Replicator,
    /// x_i' = sum_j x_j (b + f_j) Q_ji - x_i (b + m). It holds Q - I, whose rows sum to 0, so that a tiny
    /// chance of mutation is not rounded away.
    Mutator(Matrix<f64>),
    /// x_i' = softmax(beta f)_i - x_i, where beta is the largest payoff over the temperature.
    Logit { beta: f64 },
    /// x_i' = sum_j x_j [f_i - f_j]+ - x_i sum_j [f_j - f_i]+.
    Smith,
    /// Brown, von Neumann and Nash: x_i' = [f_i - m]+ - x_i sum_j [f_j - m]+.
    Bnn,
}

#[derive(Clone, Debug)]
pub struct Flow {
    pub law: Law,
    pub payoffs: Payoffs,
    pub populations: Vec<Range<usize>>,
}

/// The buffers of one evaluation. It leaves the frequencies in `x`, and the payoffs and any fitnesses in `f`.
pub struct Workspace<const L: usize> {
    pub x: Vec<Lanes<L>>,
    pub f: Vec<Lanes<L>>,
    /// The absolute tolerances, filled by [`Flow::find_absolute_tolerances`].
    pub atol: Vec<Lanes<L>>,
    /// For each payoff, the sum of the magnitudes of its terms.
    sizes: Vec<Lanes<L>>,
    scratch: Vec<Lanes<L>>,
}

impl<const L: usize> Workspace<L> {
    pub fn new(flow: &Flow) -> Self {
        let zeros = || vec![Lanes::ZERO; flow.len()];
        let f = vec![Lanes::ZERO; flow.payoffs.table.rows()];
        Self { x: zeros(), f, atol: zeros(), sizes: zeros(), scratch: zeros() }
    }
}

pub fn single(values: &[f64]) -> Vec<Lanes<1>> {
    values.iter().map(|&value| Lanes([value])).collect()
}

pub fn values(lanes: &[Lanes<1>]) -> impl Iterator<Item = f64> {
    lanes.iter().map(|lane| lane.0[0])
}

#[inline(always)]
fn total<const L: usize>(values: &[Lanes<L>]) -> Lanes<L> {
    let mut sum = Lanes::ZERO;
    for &value in values {
        sum += value;
    }
    sum
}

#[inline(always)]
fn positive_part<const L: usize>(_: usize, _: usize, gain: Lanes<L>) -> Lanes<L> {
    gain.max(Lanes::ZERO)
}

/// f_i - m, as the sum of x_j (f_i - f_j), which keeps its digits where i is nearly everyone.
#[inline(always)]
fn excess<const L: usize>(i: usize, x: &[Lanes<L>], f: &[Lanes<L>]) -> Lanes<L> {
    let mut sum = Lanes::ZERO;
    for (&share, &payoff) in x.iter().zip(f) {
        sum += share * (f[i] - payoff);
    }
    sum
}

#[inline(always)]
fn scale_to_one<const L: usize>(values: &mut [Lanes<L>]) {
    let inverse = Lanes::splat(1.0) / total(values);
    for value in values {
        *value = *value * inverse;
    }
}

/// shares_i = exp(beta v_i) / sum_j exp(beta v_j).
#[inline(always)]
fn softmax<const L: usize>(v: &[Lanes<L>], beta: f64, shares: &mut [Lanes<L>]) {
    let mut top = v[0];
    for &value in v {
        top = top.max(value);
    }
    for (share, &value) in shares.iter_mut().zip(v) {
        *share = ((value - top) * beta).exp();
    }
    scale_to_one(shares);
}

impl Flow {
    pub fn len(&self) -> usize {
        self.populations.last().map_or(0, |block| block.end)
    }

    pub fn is_logarithmic(&self) -> bool {
        matches!(self.law, Law::Replicator)
    }

    /// The integrator's coordinates for these log-frequencies.
    pub fn state_of(&self, logs: &[f64]) -> Vec<f64> {
        if self.is_logarithmic() { logs.to_vec() } else { exponentials(logs) }
    }

    /// The logarithm of the frequency that one of those coordinates stands for.
    pub fn log_of(&self, y: f64) -> f64 {
        match y {
            _ if self.is_logarithmic() => y,
            SMALLEST_SHARE.. => libm::log(y),
            _ => f64::NEG_INFINITY,
        }
    }

    pub fn logs_of(&self, state: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut logs: Vec<f64> = state.map(|y| self.log_of(y)).collect();
        for block in &self.populations {
            normalise_logs(&mut logs[block.clone()]);
        }
        logs
    }

    pub fn normalise(&self, x: &mut [f64]) {
        for block in &self.populations {
            let sum: f64 = x[block.clone()].iter().sum();
            for share in &mut x[block.clone()] {
                *share /= sum;
            }
        }
    }

    /// For each strategy, the reference that it is compared with: the commonest of its population.
    pub fn references(&self, x: &[f64]) -> Vec<usize> {
        let mut references = Vec::with_capacity(x.len());
        for block in &self.populations {
            references.resize(block.end, block.clone().max_by(|&i, &j| x[i].total_cmp(&x[j])).unwrap_or(0));
        }
        references
    }

    /// The rate of change of the integrator's coordinates `y`.
    #[inline(always)]
    pub fn rate<const L: usize>(&self, y: &[Lanes<L>], rate: &mut [Lanes<L>], work: &mut Workspace<L>) {
        self.rate_with(y, rate, work, positive_part);
    }

    /// The same with `switch(i, j, gain)` in the place of the gain's positive part. The gain is that of
    /// i over j under Smith's rule, and that of i over the mean, with j = i, under BNN.
    #[inline(always)]
    pub fn rate_with<const L: usize>(
        &self,
        y: &[Lanes<L>],
        rate: &mut [Lanes<L>],
        work: &mut Workspace<L>,
        switch: impl FnMut(usize, usize, Lanes<L>) -> Lanes<L>,
    ) {
        for block in &self.populations {
            let (y, x) = (&y[block.clone()], &mut work.x[block.clone()]);
            if self.is_logarithmic() {
                softmax(y, 1.0, x);
            } else {
                for (share, &value) in x.iter_mut().zip(y) {
                    *share = value.max(Lanes::ZERO);
                }
                scale_to_one(x);
            }
        }
        self.evaluate(rate, work, switch);
    }

    /// The rates at the frequencies `work.x`.
    #[inline(always)]
    fn evaluate<const L: usize>(
        &self,
        rate: &mut [Lanes<L>],
        work: &mut Workspace<L>,
        mut switch: impl FnMut(usize, usize, Lanes<L>) -> Lanes<L>,
    ) {
        self.payoffs.expect(&work.x, |entry| entry, &mut work.f, &mut work.scratch);
        for block in &self.populations {
            let (x, f, rate) = (&work.x[block.clone()], &work.f[block.clone()], &mut rate[block.clone()]);
            let (n, first) = (x.len(), block.start);
            let mut mean = Lanes::ZERO;
            for (&share, &payoff) in x.iter().zip(f) {
                mean += share * payoff;
            }
            match &self.law {
                Law::Replicator => {
                    for (rate, &payoff) in rate.iter_mut().zip(f) {
                        *rate = payoff - mean;
                    }
                }
                // x_i (f_i - m) + sum of x_j (b + f_j) (Q - I)_ji, so that a large b does not swamp selection.
                Law::Mutator(mutation) => {
                    let fitness = &work.f[work.x.len() + first..];
                    for i in 0..n {
                        rate[i] = x[i] * (f[i] - mean);
                        for j in 0..n {
                            rate[i] += x[j] * fitness[j] * mutation[(first + j, first + i)];
                        }
                    }
                }
                Law::Logit { beta } => {
                    softmax(f, *beta, rate);
                    for i in 0..n {
                        rate[i] = rate[i] - x[i];
                    }
                }
                Law::Smith => {
                    for i in 0..n {
                        rate[i] = Lanes::ZERO;
                        for j in 0..n {
                            let (to, from) = (first + i, first + j);
                            rate[i] +=
                                x[j] * switch(to, from, f[i] - f[j]) - x[i] * switch(from, to, f[j] - f[i]);
                        }
                    }
                }
                Law::Bnn => {
                    for i in 0..n {
                        rate[i] = switch(first + i, first + i, excess(i, x, f));
                    }
                    let all = total(rate);
                    for i in 0..n {
                        rate[i] = rate[i] - x[i] * all;
                    }
                }
            }
        }
    }

    /// Fills `work.atol`, after [`Self::rate`], for a rule that follows the frequencies themselves.
    ///
    /// A share's error is held relative to the share, however rare. But players switch to it when a
    /// payoff difference changes sign, and that is known no better than the common shares are. So it is
    /// also allowed this much error, relative to what may be flowing in.
    #[inline(never)]
    pub fn find_absolute_tolerances<const L: usize>(&self, accuracy: f64, work: &mut Workspace<L>) {
        let Workspace { x, f, atol, sizes, scratch } = work;
        atol.fill(Lanes::splat(LEAST_ABSOLUTE_TOLERANCE));
        if matches!(self.law, Law::Mutator(_) | Law::Replicator) {
            return;
        }
        self.payoffs.expect(x, f64::abs, sizes, scratch);
        let may_be_positive = |gain: Lanes<L>, size: Lanes<L>| {
            gain.zip(size, |gain, size| if gain >= -SIGN_MARGIN * accuracy * size { accuracy } else { 0.0 })
        };
        for block in &self.populations {
            let (x, f, sizes) = (&x[block.clone()], &f[block.clone()], &sizes[block.clone()]);
            let (atol, choice) = (&mut atol[block.clone()], &mut scratch[block.clone()]);
            let mut mean_size = Lanes::ZERO;
            for (&share, &size) in x.iter().zip(sizes) {
                mean_size += share * size;
            }
            if let Law::Logit { beta } = self.law {
                softmax(f, beta, choice);
            }
            for i in 0..x.len() {
                match self.law {
                    Law::Logit { beta } => {
                        let relative_error = (sizes[i] + mean_size) * (beta * ROUNDING);
                        atol[i] += (choice[i] * relative_error).map(|error| error.min(accuracy));
                    }
                    Law::Smith => {
                        for j in (0..x.len()).filter(|&j| j != i) {
                            atol[i] += x[j] * may_be_positive(f[i] - f[j], sizes[i] + sizes[j]);
                        }
                    }
                    _ => atol[i] += may_be_positive(excess(i, x, f), sizes[i] + mean_size),
                }
            }
        }
    }

    /// x' on the flow's clock.
    pub fn velocity(&self, x: &[f64]) -> Vec<f64> {
        let (mut work, mut rate) = (Workspace { x: single(x), ..Workspace::new(self) }, single(x));
        self.evaluate(&mut rate, &mut work, positive_part);
        values(&rate)
            .zip(x)
            .map(|(rate, share)| if self.is_logarithmic() { rate * share } else { rate })
            .collect()
    }
}
