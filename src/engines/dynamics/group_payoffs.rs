//! Expected payoffs in groups. Co-players are multinomial: the counts k have the chance (sum k_j)! / prod k_j! times prod x_j^k_j.
//!
//! That is in proportion to a product of one Poisson weight for each count. In a large group, each weight matters only
//! near its mean, so most encounters are never looked at.

use std::ops::Range;

use crate::game::GroupGame;
use crate::math::Matrix;
use crate::math::float::{largest, log_factorial, normalise_logs};
use crate::math::lanes::{LOG_UNDERFLOW, Lanes, exp};

/// The integrator leaves out a group if ln(its weight * the largest payoff / the smallest) is below this.
const NEGLIGIBLE_LOG: f64 = -120.0;
/// A long sum is added up in this many parts, which the processor works on side by side.
const PARTIAL_SUMS: usize = 4;

#[inline(always)]
fn weighted_sum<const L: usize>(
    weights: &[Lanes<L>],
    values: &[f64],
    entry: impl Fn(f64) -> f64,
) -> Lanes<L> {
    let mut sums = [Lanes::ZERO; PARTIAL_SUMS];
    let ((weights, last_weights), (values, last_values)) =
        (weights.as_chunks::<PARTIAL_SUMS>(), values.as_chunks::<PARTIAL_SUMS>());
    for (weights, values) in weights.iter().zip(values) {
        for part in 0..PARTIAL_SUMS {
            sums[part] += weights[part] * entry(values[part]);
        }
    }
    for part in 0..PARTIAL_SUMS - 1 {
        if let (Some(&weight), Some(&value)) = (last_weights.get(part), last_values.get(part)) {
            sums[part] += weight * entry(value);
        }
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}

#[derive(Clone, Debug)]
pub struct GroupPayoffs {
    /// The head counts of the co-players, a row for each encounter.
    pub others: Matrix<u32>,
    pub co_players: usize,
    /// The logarithms of the multinomial coefficients.
    log_coefficients: Vec<f64>,
    /// The stretches of encounters along which only the last two counts change, from (0, all) to (all, 0).
    lines: Vec<Range<usize>>,
    negligible: f64,
}

impl GroupPayoffs {
    /// `smallest` is the least payoff that is not zero, over the largest.
    pub fn new(game: &GroupGame, smallest: f64) -> Self {
        let (others, co_players, n) = (game.others.clone(), game.size - 1, game.strategies.len());
        let log_factorials: Vec<f64> = (0..=co_players).map(|k| log_factorial(k as f64)).collect();
        let log_coefficient = |counts: &[u32]| {
            log_factorials[co_players] - counts.iter().map(|&k| log_factorials[k as usize]).sum::<f64>()
        };
        let starts = (0..others.rows()).filter(|&k| n > 1 && others[(k, n - 2)] == 0);
        Self {
            log_coefficients: others.each_row().map(log_coefficient).collect(),
            lines: starts.map(|k| k..k + others[(k, n - 1)] as usize + 1).collect(),
            negligible: exp((NEGLIGIBLE_LOG + libm::log(smallest)).max(LOG_UNDERFLOW)),
            others,
            co_players,
        }
    }

    pub fn scratch_length(&self) -> usize {
        (self.others.columns() + 1) * (self.co_players + 1)
    }

    /// Fills in the Poisson weights of each count, over that of the likeliest, and gives the counts that have any.
    #[inline(always)]
    fn weigh<const L: usize>(&self, share: Lanes<L>, weights: &mut [Lanes<L>]) -> Range<usize> {
        weights.fill(Lanes::ZERO);
        let (mut first, mut end) = (weights.len(), 0);
        for lane in 0..L {
            let mean = share.0[lane] * self.co_players as f64;
            let likeliest = (mean as usize).min(self.co_players);
            let (mut k, mut weight) = (likeliest, 1.0);
            while weight >= self.negligible && k <= self.co_players {
                weights[k].0[lane] = weight;
                k += 1;
                weight *= mean / k as f64;
            }
            end = end.max(k);
            (k, weight) = (likeliest, 1.0);
            while weight >= self.negligible && k > 0 {
                weight *= k as f64 / mean;
                k -= 1;
                weights[k].0[lane] = weight;
            }
            first = first.min(k);
        }
        first..end
    }

    #[inline(always)]
    fn cut_off<const L: usize>(&self, weight: Lanes<L>) -> Lanes<L> {
        weight.map(|own| if own < self.negligible { 0.0 } else { own })
    }

    /// Fills `f` with the expectation of `entry(a_ik)` at the frequencies `x`.
    #[inline(always)]
    pub fn expect<const L: usize>(
        &self,
        table: &Matrix<f64>,
        x: &[Lanes<L>],
        entry: impl Fn(f64) -> f64,
        f: &mut [Lanes<L>],
        scratch: &mut [Lanes<L>],
    ) {
        let (n, length) = (x.len(), self.co_players + 1);
        if n == 1 {
            return f
                .iter_mut()
                .zip(table.entries())
                .for_each(|(f, &payoff)| *f = Lanes::splat(entry(payoff)));
        }
        let mut last_two = [0..0, 0..0];
        for (&share, weights) in x.iter().zip(scratch.chunks_exact_mut(length)) {
            last_two = [last_two[1].clone(), self.weigh(share, weights)];
        }
        let (weights, along) = scratch.split_at_mut(n * length);
        let (rising, falling) = weights[(n - 2) * length..].split_at(length);
        f.fill(Lanes::ZERO);
        let mut total = Lanes::ZERO;
        for line in &self.lines {
            let mut common = Lanes::splat(1.0);
            for (j, &count) in self.others.row(line.start)[..n - 2].iter().enumerate() {
                common = common * weights[j * length + count as usize];
            }
            let ([rises, falls], last) = (&last_two, line.len() - 1);
            if line.len() <= PARTIAL_SUMS {
                for k in 0..line.len() {
                    let weight = self.cut_off(common * rising[k] * falling[last - k]);
                    total += weight;
                    for (i, payoff) in f.iter_mut().enumerate() {
                        *payoff += weight * entry(table[(i, line.start + k)]);
                    }
                }
                continue;
            }
            let is_small =
                |weight: Lanes<L>| weight.0.iter().fold(true, |all, &own| all & (own < self.negligible));
            let matters = |&k: &usize| !is_small(common * rising[k] * falling[last - k]);
            let mut span = rises.start.max(line.len().saturating_sub(falls.end))
                ..rises.end.min(line.len().saturating_sub(falls.start));
            let Some(first) = (!is_small(common)).then(|| span.find(matters)).flatten() else { continue };
            // A lane's sum must not depend on what the other lanes make it look at, so it starts at a whole
            // round of partial sums, and what is too small for it is zero.
            let (first, end) = (first - first % PARTIAL_SUMS, span.rfind(matters).unwrap_or(first) + 1);
            let along = &mut along[first..end];
            let pairs = rising[first..end].iter().zip(falling[last + 1 - end..=last - first].iter().rev());
            for (weight, (&rising, &falling)) in along.iter_mut().zip(pairs) {
                *weight = self.cut_off(common * rising * falling);
            }
            for (i, payoff) in f.iter_mut().enumerate() {
                *payoff += weighted_sum(along, &table.row(i)[line.start + first..line.start + end], &entry);
            }
            total += weighted_sum(along, &table.row(0)[..end - first], |_| 1.0);
        }
        for payoff in f {
            *payoff = *payoff / total;
        }
    }

    /// The logarithm of each encounter's chance, apart from rounding, for shares with these logarithms.
    fn log_weights(&self, logs: &[f64]) -> Vec<f64> {
        let log_weight = |(counts, log_coefficient): (&[u32], &f64)| {
            let present = counts.iter().zip(logs).filter(|(count, _)| **count > 0);
            present.fold(*log_coefficient, |sum, (&count, log)| sum + f64::from(count) * log)
        };
        self.others.each_row().zip(&self.log_coefficients).map(log_weight).collect()
    }

    pub fn log_chances(&self, logs: &[f64]) -> Vec<f64> {
        let mut log_chances = self.log_weights(logs);
        normalise_logs(&mut log_chances);
        log_chances
    }

    pub fn chances(&self, logs: &[f64]) -> Vec<f64> {
        let mut chances = self.log_weights(logs);
        let top = largest(chances.iter().copied());
        chances.iter_mut().for_each(|chance| *chance = libm::exp(*chance - top));
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        chances
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::compositions;
    use crate::math::Real;
    use crate::math::random::Seed;
    use crate::testing::{names, random_matrix};

    #[test]
    fn a_window_gives_the_whole_sum_and_lanes_do_not_disturb_each_other() {
        let shares =
            [[0.2, 0.5, 0.1, 0.2], [1.0, 0.0, 0.0, 0.0], [1e-30, 1e-3, 1.0, 0.0], [0.0, 1e-9, 1e-9, 1.0]];
        for (n, size) in [(1, 5), (2, 2), (2, 3000), (3, 7), (3, 300), (4, 40)] {
            let others = compositions(size - 1, n);
            let payoffs = random_matrix(others.rows(), n, 9, &mut Seed(1).generator());
            let table = payoffs.transpose().map(Real::float);
            let groups = GroupPayoffs::new(&GroupGame { size, strategies: names(n), others, payoffs }, 0.1);
            let share = |lane: usize, j: usize| {
                (shares[lane][j] + 1e-300) / (shares[lane][..n].iter().sum::<f64>() + n as f64 * 1e-300)
            };
            let x: Vec<Lanes<4>> =
                (0..n).map(|j| Lanes(std::array::from_fn(|lane| share(lane, j)))).collect();
            let mut together = x.clone();
            groups.expect(&table, &x, |a| a, &mut together, &mut vec![Lanes::ZERO; groups.scratch_length()]);
            for lane in 0..4 {
                let x: Vec<Lanes<1>> = (0..n).map(|j| Lanes([share(lane, j)])).collect();
                let mut alone = x.clone();
                groups.expect(&table, &x, |a| a, &mut alone, &mut vec![Lanes::ZERO; groups.scratch_length()]);
                let chances = groups.chances(&x.iter().map(|share| share.0[0].ln()).collect::<Vec<_>>());
                for i in 0..n {
                    let plain: f64 = chances.iter().zip(table.row(i)).map(|(chance, a)| chance * a).sum();
                    assert!((alone[i].0[0] - plain).abs() < 1e-10, "{n} strategies in groups of {size}");
                    assert_eq!(alone[i].0[0], together[i].0[lane]);
                }
            }
        }
    }
}
