//! How fast each strategy changes, given the frequencies x and the payoffs f, with m = x.f (Sandholm 2010, chapter 5).
//!
//! The replicator equation is integrated as (ln x_i)' = f_i - m, which cannot leave the simplex
//! or lose a rare type. The other rules bring in absent strategies, and use x itself.

use std::ops::Range;

use super::rule::Rule;
use crate::math::lanes::Lanes;
use crate::math::{Matrix, Q, Real};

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
    /// x' = BR(x) - x, with equal weights on best replies that tie. It is for pictures; a run has its own method.
    BestResponse,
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
pub fn positive_part<const L: usize>(_: usize, _: usize, gain: Lanes<L>) -> Lanes<L> {
    gain.max(Lanes::ZERO)
}

/// f_i - m, as the sum of x_j (f_i - f_j), which keeps its digits where i is nearly everyone.
#[inline(always)]
pub fn excess<const L: usize>(i: usize, x: &[Lanes<L>], f: &[Lanes<L>]) -> Lanes<L> {
    let mut sum = Lanes::ZERO;
    for (&share, &payoff) in x.iter().zip(f) {
        sum += share * (f[i] - payoff);
    }
    sum
}

#[inline(always)]
pub fn scale_to_one<const L: usize>(values: &mut [Lanes<L>]) {
    let inverse = Lanes::splat(1.0) / total(values);
    for value in values {
        *value = *value * inverse;
    }
}

/// shares_i = exp(beta v_i) / sum_j exp(beta v_j).
#[inline(always)]
pub fn softmax<const L: usize>(v: &[Lanes<L>], beta: f64, shares: &mut [Lanes<L>]) {
    let mut top = v[0];
    for &value in v {
        top = top.max(value);
    }
    for (share, &value) in shares.iter_mut().zip(v) {
        *share = ((value - top) * beta).exp();
    }
    scale_to_one(shares);
}

impl Law {
    /// `beta` gives that number for a temperature.
    pub fn new(rule: &Rule, beta: impl FnOnce(&Q) -> f64) -> Self {
        match rule {
            Rule::Replicator | Rule::Discrete { .. } => Self::Replicator,
            Rule::Mutator { mutation, .. } => {
                let change = |i: usize, j: usize| (&mutation[(i, j)] - Q::from(u8::from(i == j))).float();
                Self::Mutator(Matrix::from_fn(mutation.rows(), mutation.rows(), change))
            }
            Rule::Logit { temperature } => Self::Logit { beta: beta(temperature) },
            Rule::Smith => Self::Smith,
            Rule::Bnn => Self::Bnn,
            Rule::BestResponse => Self::BestResponse,
        }
    }

    pub fn is_logarithmic(&self) -> bool {
        matches!(self, Self::Replicator)
    }

    /// Fills in the `rate` of the population `block`. Under mutation, the fitnesses follow the `payoffs`.
    ///
    /// `switch(i, j, gain)` stands for the gain's positive part. The gain is that of i over j under Smith's rule,
    /// and that of i over the mean, with j = i, under BNN.
    #[inline(always)]
    pub fn rates<const L: usize>(
        &self,
        block: Range<usize>,
        x: &[Lanes<L>],
        payoffs: &[Lanes<L>],
        rate: &mut [Lanes<L>],
        mut switch: impl FnMut(usize, usize, Lanes<L>) -> Lanes<L>,
    ) {
        let strategies = x.len();
        let (x, f, rate) = (&x[block.clone()], &payoffs[block.clone()], &mut rate[block.clone()]);
        let (n, first) = (x.len(), block.start);
        let mut mean = Lanes::ZERO;
        for (&share, &payoff) in x.iter().zip(f) {
            mean += share * payoff;
        }
        match self {
            Self::Replicator => {
                for (rate, &payoff) in rate.iter_mut().zip(f) {
                    *rate = payoff - mean;
                }
            }
            // x_i (f_i - m) + sum of x_j (b + f_j) (Q - I)_ji, so that a large b does not swamp selection.
            Self::Mutator(mutation) => {
                let fitness = &payoffs[strategies + first..];
                for i in 0..n {
                    rate[i] = x[i] * (f[i] - mean);
                    for j in 0..n {
                        rate[i] += x[j] * fitness[j] * mutation[(first + j, first + i)];
                    }
                }
            }
            Self::Logit { beta } => {
                softmax(f, *beta, rate);
                for i in 0..n {
                    rate[i] = rate[i] - x[i];
                }
            }
            Self::Smith => {
                for i in 0..n {
                    rate[i] = Lanes::ZERO;
                    for j in 0..n {
                        let (to, from) = (first + i, first + j);
                        rate[i] +=
                            x[j] * switch(to, from, f[i] - f[j]) - x[i] * switch(from, to, f[j] - f[i]);
                    }
                }
            }
            Self::Bnn => {
                for i in 0..n {
                    rate[i] = switch(first + i, first + i, excess(i, x, f));
                }
                let all = total(rate);
                for i in 0..n {
                    rate[i] = rate[i] - x[i] * all;
                }
            }
            Self::BestResponse => {
                let best = f.iter().fold(f[0], |best, &payoff| best.max(payoff));
                for (rate, payoff) in rate.iter_mut().zip(f) {
                    *rate = payoff.zip(best, |own, best| f64::from(own == best));
                }
                scale_to_one(rate);
                for i in 0..n {
                    rate[i] = rate[i] - x[i];
                }
            }
        }
    }
}
