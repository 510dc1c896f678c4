//! Expected payoffs in floats: f_i is the sum, over the encounters k, of their chance times a_ik.
//! An encounter is with one opponent, with one composition of a group's other members, or is one outcome of many roles.

use std::borrow::Cow;

use super::group_payoffs::GroupPayoffs;
use super::role_payoffs::RolePayoffs;
use crate::game::{GroupGame, Outcomes};
use crate::math::Matrix;
use crate::math::float::largest;
use crate::math::lanes::Lanes;

#[derive(Clone, Debug)]
pub struct Payoffs {
    /// A column for each encounter and a row for each strategy, with entries of size 1 at most.
    /// Under a rule with a baseline, a second row for each strategy follows, with its fitness.
    pub table: Matrix<f64>,
    encounters: Encounters,
}

#[derive(Clone, Debug)]
enum Encounters {
    Pairs,
    Groups(GroupPayoffs),
    /// A row has what its strategy would earn if its role alone switched to it.
    Roles(RolePayoffs),
}

fn smallest_entry(table: &Matrix<f64>) -> f64 {
    table.entries().iter().map(|entry| entry.abs()).filter(|&entry| entry > 0.0).fold(1.0, f64::min)
}

#[inline(always)]
fn weighted<const L: usize>(values: &[Lanes<L>], weights: &[f64], entry: impl Fn(f64) -> f64) -> Lanes<L> {
    let mut sum = Lanes::ZERO;
    for (&value, &weight) in values.iter().zip(weights) {
        sum += value * entry(weight);
    }
    sum
}

impl Payoffs {
    pub fn of_pairs(table: Matrix<f64>) -> Self {
        Self { table, encounters: Encounters::Pairs }
    }

    pub fn of_roles(outcomes: &Outcomes, table: Matrix<f64>) -> Self {
        Self { encounters: Encounters::Roles(RolePayoffs::new(outcomes, &table)), table }
    }

    pub fn of_groups(game: &GroupGame, table: Matrix<f64>) -> Self {
        Self { encounters: Encounters::Groups(GroupPayoffs::new(game, smallest_entry(&table))), table }
    }

    pub fn is_of_pairs(&self) -> bool {
        matches!(self.encounters, Encounters::Pairs)
    }

    /// What [`Self::expect`] needs, if that is more than one number for each strategy.
    pub fn scratch_length(&self) -> usize {
        match &self.encounters {
            Encounters::Pairs => 0,
            Encounters::Groups(groups) => groups.scratch_length(),
            Encounters::Roles(roles) => roles.scratch_length(),
        }
    }

    /// How many others one player meets at a time.
    pub fn co_players(&self) -> f64 {
        match &self.encounters {
            Encounters::Pairs => 1.0,
            Encounters::Groups(groups) => groups.co_players as f64,
            Encounters::Roles(roles) => roles.outcomes.roles().len() as f64 - 1.0,
        }
    }

    /// The largest entry over the smallest that is not zero: how much slower one change can be than another.
    pub fn span(&self) -> f64 {
        1.0 / smallest_entry(&self.table)
    }

    /// Whether the encounter `k` is with at least one player of strategy `j`.
    pub fn involves(&self, k: usize, j: usize) -> bool {
        match &self.encounters {
            Encounters::Pairs => k == j,
            Encounters::Groups(groups) => groups.others[(k, j)] > 0,
            Encounters::Roles(RolePayoffs { outcomes, .. }) => {
                let (role, choice) = outcomes.owner(j);
                outcomes.choice(k, role) == choice
            }
        }
    }

    /// The table times any vector `x`. In a game of pairs, that is what [`Self::expect`] gives.
    #[inline(always)]
    pub fn against<const L: usize>(
        &self,
        x: &[Lanes<L>],
        entry: impl Fn(f64) -> f64 + Copy,
        f: &mut [Lanes<L>],
    ) {
        for (i, payoff) in f.iter_mut().enumerate() {
            *payoff = weighted(x, self.table.row(i), entry);
        }
    }

    /// Fills `f` with the expectation of `entry(a_ik)` at the frequencies `x`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    pub fn expect<const L: usize>(
        &self,
        x: &[Lanes<L>],
        entry: impl Fn(f64) -> f64 + Copy,
        f: &mut [Lanes<L>],
        scratch: &mut [Lanes<L>],
    ) {
        match &self.encounters {
            Encounters::Pairs => self.against(x, entry, f),
            Encounters::Groups(groups) => groups.expect(&self.table, x, entry, f, scratch),
            Encounters::Roles(roles) => roles.expect(x, entry, f, scratch),
        }
    }

    /// The logarithm of each encounter's chance, for shares with these logarithms.
    pub fn log_chances(&self, logs: &[f64]) -> Vec<f64> {
        match &self.encounters {
            Encounters::Pairs => logs.to_vec(),
            Encounters::Groups(groups) => groups.log_chances(logs),
            Encounters::Roles(roles) => roles.of_each_outcome(logs, |a, b| a + b),
        }
    }

    /// The chance of each encounter at the frequencies `x`, with none left out.
    pub fn chances<'a>(&self, x: &'a [f64]) -> Cow<'a, [f64]> {
        match &self.encounters {
            Encounters::Pairs => x.into(),
            Encounters::Groups(groups) => groups.chances(&logarithms(x)).into(),
            Encounters::Roles(roles) => roles.of_each_outcome(x, |a, b| a * b).into(),
        }
    }

    /// The sums of p_k a_ik and of p_k |a_ik|, for the row i and the `chances` p.
    pub fn terms(&self, row: usize, chances: &[f64]) -> (f64, f64) {
        signed_sums(self.table.row(row).iter().copied(), chances)
    }

    /// The same for the difference of two rows.
    pub fn difference(&self, row: usize, other: usize, chances: &[f64]) -> (f64, f64) {
        signed_sums(self.table.row(row).iter().zip(self.table.row(other)).map(|(a, b)| a - b), chances)
    }

    /// The first of those sums over the second, where the rows differ only in groups too unlikely for a float.
    pub fn rescaled_difference(&self, row: usize, other: usize, x: &[f64]) -> f64 {
        let differs = |k: usize| self.table[(row, k)] != self.table[(other, k)];
        let logs = self.log_chances(&logarithms(x));
        let log_largest = largest((0..logs.len()).filter(|&k| differs(k)).map(|k| logs[k]));
        if log_largest == f64::NEG_INFINITY {
            return 0.0;
        }
        let scaled: Vec<f64> = logs.iter().map(|log| libm::exp((log - log_largest).min(0.0))).collect();
        let (sum, size) = self.difference(row, other, &scaled);
        sum / size
    }
}

fn logarithms(x: &[f64]) -> Vec<f64> {
    x.iter().map(|&share| libm::log(share)).collect()
}

fn signed_sums(entries: impl Iterator<Item = f64>, chances: &[f64]) -> (f64, f64) {
    entries
        .zip(chances)
        .fold((0.0, 0.0), |sums, (a, chance)| (sums.0 + a * chance, sums.1 + a.abs() * chance))
}
