//! The right-hand sides, with f the payoffs and m = x.f (Sandholm 2010, chapter 5).
//!
//! The replicator equation is integrated as (ln x_i)' = f_i - m, which cannot leave the simplex
//! or lose a rare type. The other rules bring in absent strategies, and use x itself.

use std::ops::Range;

use crate::math::Matrix;
use crate::math::float::{exponentials, normalise_logs};
use crate::math::lanes::Lanes;

/// Stands for ln 0 where it is multiplied by a count.
const LOG_OF_NOTHING: f64 = -1e200;

/// Groups less likely than this are left out of a payoff.
const NEGLIGIBLE_LOG: f64 = -120.0;

#[derive(Clone, Debug)]
pub enum Law {
    Replicator,
    Mutator(Matrix<f64>),
    Logit { sharpness: f64 },
    Smith,
    Bnn,
}

#[derive(Clone, Debug)]
pub enum Payoffs {
    Pairs(Matrix<f64>),
    /// Co-players are multinomial: `others` has their counts, `table` a column for each row of it.
    Groups {
        others: Matrix<f64>,
        log_ways: Vec<f64>,
        table: Matrix<f64>,
    },
}

#[derive(Clone, Debug)]
pub struct Flow {
    pub law: Law,
    pub payoffs: Payoffs,
    pub populations: Vec<Range<usize>>,
}

/// Room for one evaluation. It leaves the frequencies in `x` and the payoffs in `f`.
pub struct Workspace<const L: usize> {
    pub x: Vec<Lanes<L>>,
    pub f: Vec<Lanes<L>>,
    spare: Vec<Lanes<L>>,
}

impl<const L: usize> Workspace<L> {
    pub fn new(n: usize) -> Self {
        Self { x: vec![Lanes::ZERO; n], f: vec![Lanes::ZERO; n], spare: vec![Lanes::ZERO; n] }
    }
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
fn weighted<const L: usize>(values: &[Lanes<L>], weights: &[f64]) -> Lanes<L> {
    let mut sum = Lanes::ZERO;
    for (&value, &weight) in values.iter().zip(weights) {
        sum += value * weight;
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

#[inline(always)]
fn softmax<const L: usize>(logs: &[Lanes<L>], sharpness: f64, shares: &mut [Lanes<L>]) {
    let mut top = logs[0];
    for &log in logs {
        top = top.max(log);
    }
    for (share, &log) in shares.iter_mut().zip(logs) {
        *share = ((log - top) * sharpness).exp();
    }
    scale_to_one(shares);
}

impl Flow {
    pub fn len(&self) -> usize {
        self.populations.last().map_or(0, |block| block.end)
    }

    /// The explicit steps between reports of progress; fewer where a step is costly.
    pub fn bout(&self) -> u64 {
        let (Payoffs::Pairs(table) | Payoffs::Groups { table, .. }) = &self.payoffs;
        if table.entries().len() > 100_000 { 5 } else { super::continuous::BOUT }
    }

    pub fn is_logarithmic(&self) -> bool {
        matches!(self.law, Law::Replicator)
    }

    /// The integrator's coordinates for these log-frequencies.
    pub fn state_of(&self, logs: &[f64]) -> Vec<f64> {
        if self.is_logarithmic() { logs.to_vec() } else { exponentials(logs) }
    }

    pub fn logs_of(&self, state: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut logs: Vec<f64> =
            state.map(|y| if self.is_logarithmic() { y } else { libm::log(y.max(0.0)) }).collect();
        self.populations.iter().for_each(|block| normalise_logs(&mut logs[block.clone()]));
        logs
    }

    pub fn normalise(&self, x: &mut [f64]) {
        for block in &self.populations {
            let sum: f64 = x[block.clone()].iter().sum();
            x[block.clone()].iter_mut().for_each(|share| *share /= sum);
        }
    }

    /// Fills `room.f` from `room.x`.
    #[inline(always)]
    pub fn earn<const L: usize>(&self, room: &mut Workspace<L>) {
        let Workspace { x, f, spare } = room;
        match &self.payoffs {
            Payoffs::Pairs(table) => {
                for (payoff, row) in f.iter_mut().zip(table.entries().chunks_exact(x.len())) {
                    *payoff = weighted(x, row);
                }
            }
            Payoffs::Groups { others, log_ways, table } => {
                for i in 0..x.len() {
                    spare[i] = x[i].map(|share| libm::log(share).max(LOG_OF_NOTHING));
                    f[i] = Lanes::ZERO;
                }
                let mut all = Lanes::ZERO;
                for (k, &ways) in log_ways.iter().enumerate() {
                    let log = weighted(spare, others.row(k)) + ways;
                    if log.0.iter().all(|&log| log < NEGLIGIBLE_LOG) {
                        continue;
                    }
                    let chance =
                        log.zip(log.exp(), |log, chance| if log < NEGLIGIBLE_LOG { 0.0 } else { chance });
                    all += chance;
                    for i in 0..x.len() {
                        f[i] += chance * table[(i, k)];
                    }
                }
                for payoff in f {
                    *payoff = *payoff / all;
                }
            }
        }
    }

    /// The rate of change of the integrator's coordinates `y`.
    #[inline(always)]
    pub fn rate<const L: usize>(&self, y: &[Lanes<L>], rate: &mut [Lanes<L>], room: &mut Workspace<L>) {
        for block in &self.populations {
            let (y, x) = (&y[block.clone()], &mut room.x[block.clone()]);
            if self.is_logarithmic() {
                softmax(y, 1.0, x);
            } else {
                for (share, &value) in x.iter_mut().zip(y) {
                    *share = value.max(Lanes::ZERO);
                }
                scale_to_one(x);
            }
        }
        self.earn(room);
        for block in &self.populations {
            self.respond(
                block.start,
                &room.x[block.clone()],
                &room.f[block.clone()],
                &mut rate[block.clone()],
            );
        }
    }

    #[inline(always)]
    fn respond<const L: usize>(&self, first: usize, x: &[Lanes<L>], f: &[Lanes<L>], rate: &mut [Lanes<L>]) {
        let n = x.len();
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
            Law::Mutator(mutation) => {
                for i in 0..n {
                    rate[i] = x[i] * mean * -1.0;
                    for j in 0..n {
                        rate[i] += x[j] * f[j] * mutation[(first + j, first + i)];
                    }
                }
            }
            Law::Logit { sharpness } => {
                softmax(f, *sharpness, rate);
                for i in 0..n {
                    rate[i] = rate[i] - x[i];
                }
            }
            Law::Smith => {
                for i in 0..n {
                    rate[i] = Lanes::ZERO;
                    for j in 0..n {
                        rate[i] +=
                            x[j] * (f[i] - f[j]).max(Lanes::ZERO) - x[i] * (f[j] - f[i]).max(Lanes::ZERO);
                    }
                }
            }
            Law::Bnn => {
                for i in 0..n {
                    rate[i] = (f[i] - mean).max(Lanes::ZERO);
                }
                let excess = total(rate);
                for i in 0..n {
                    rate[i] = rate[i] - x[i] * excess;
                }
            }
        }
    }

    /// The (shifted and scaled) payoffs at the frequencies `x`.
    pub fn payoffs_at(&self, x: &[f64]) -> Vec<f64> {
        let mut room = Workspace::<1>::new(x.len());
        room.x.iter_mut().zip(x).for_each(|(lane, &share)| lane.0[0] = share);
        self.earn(&mut room);
        room.f.iter().map(|lane| lane.0[0]).collect()
    }

    /// x' on the flow's clock.
    pub fn velocity(&self, x: &[f64]) -> Vec<f64> {
        let lanes = |values: &[f64]| values.iter().map(|&v| Lanes([v])).collect::<Vec<_>>();
        let (shares, f, mut rate) = (lanes(x), lanes(&self.payoffs_at(x)), lanes(x));
        for block in &self.populations {
            self.respond(block.start, &shares[block.clone()], &f[block.clone()], &mut rate[block.clone()]);
        }
        rate.iter()
            .zip(x)
            .map(|(rate, share)| rate.0[0] * if self.is_logarithmic() { *share } else { 1.0 })
            .collect()
    }
}
