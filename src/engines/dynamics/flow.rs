//! A law with a table of payoffs: the right-hand side that is integrated.

use std::ops::Range;

use super::law::{Law, excess, positive_part, scale_to_one, softmax};
use super::payoffs::Payoffs;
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
        Self {
            x: zeros(),
            f,
            atol: zeros(),
            sizes: zeros(),
            scratch: vec![Lanes::ZERO; flow.len().max(flow.payoffs.scratch_length())],
        }
    }
}

pub fn single(values: &[f64]) -> Vec<Lanes<1>> {
    values.iter().map(|&value| Lanes([value])).collect()
}

pub fn values(lanes: &[Lanes<1>]) -> impl Iterator<Item = f64> {
    lanes.iter().map(|lane| lane.0[0])
}

/// Scales the shares of each population to sum to 1.
pub fn normalise(populations: &[Range<usize>], x: &mut [f64]) {
    for block in populations {
        let sum: f64 = x[block.clone()].iter().sum();
        for share in &mut x[block.clone()] {
            *share /= sum;
        }
    }
}

impl Flow {
    pub fn len(&self) -> usize {
        self.populations.last().map_or(0, |block| block.end)
    }

    pub fn is_logarithmic(&self) -> bool {
        self.law.is_logarithmic()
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
        normalise(&self.populations, x);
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
    ///
    /// Inlining lets it use the caller's vector instructions. In a browser all code has them, so one copy serves.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    pub fn rate<const L: usize>(&self, y: &[Lanes<L>], rate: &mut [Lanes<L>], work: &mut Workspace<L>) {
        self.rate_with(y, rate, work, positive_part);
    }

    /// The same with the `switch` of [`Law::rates`].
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
            self.law.rates(block.clone(), &work.x, &work.f, rate, &mut switch);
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
