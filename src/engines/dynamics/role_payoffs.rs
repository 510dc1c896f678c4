//! Expected payoffs of three or more roles, without going through every outcome for every strategy.
//!
//! The other roles are split into two halves. The chance of their choices is then a product p q, and a payoff is
//! the sum over q of the sum over p, whose inner loop runs over neighbouring numbers.

use std::ops::Range;

use crate::game::Outcomes;
use crate::math::Matrix;
use crate::math::lanes::Lanes;

#[derive(Clone, Debug)]
pub struct RolePayoffs {
    pub outcomes: Outcomes,
    roles: Vec<Role>,
}

#[derive(Clone, Debug)]
struct Role {
    /// Its rows of the whole table: its strategies, and then any of their fitnesses.
    rows: Vec<usize>,
    /// The populations of the other roles.
    halves: [Vec<Range<usize>>; 2],
    /// A row for each choice of the first half. It has the entries of all `rows` for each choice of the second.
    table: Matrix<f64>,
}

fn choices(populations: &[Range<usize>]) -> usize {
    populations.iter().map(Range::len).product()
}

/// Fills `chances` with that of each choice of these populations.
#[inline(always)]
fn multiply_out<const L: usize>(populations: &[Range<usize>], x: &[Lanes<L>], chances: &mut [Lanes<L>]) {
    let mut count = 1;
    chances[0] = Lanes::splat(1.0);
    for block in populations {
        for k in (0..count).rev() {
            let chance = chances[k];
            for (j, &share) in x[block.clone()].iter().enumerate() {
                chances[k * block.len() + j] = chance * share;
            }
        }
        count *= block.len();
    }
}

impl RolePayoffs {
    pub fn new(outcomes: &Outcomes, table: &Matrix<f64>) -> Self {
        let of_role = |role: usize| {
            let mut first = outcomes.populations.clone();
            let own = first.remove(role);
            let second = first.split_off(first.len().div_ceil(2));
            let rows: Vec<usize> =
                (0..table.rows()).filter(|row| own.contains(&(row % outcomes.strategies()))).collect();
            let entries =
                outcomes.of_the_others(role).flat_map(|k| rows.iter().map(move |&row| table[(row, k)]));
            let table = Matrix::new(choices(&first), choices(&second) * rows.len(), entries.collect());
            Role { rows, halves: [first, second], table }
        };
        Self { outcomes: outcomes.clone(), roles: outcomes.roles().map(of_role).collect() }
    }

    pub fn scratch_length(&self) -> usize {
        self.roles.iter().map(|role| role.table.rows() + 2 * role.table.columns()).max().unwrap_or(0)
    }

    /// Fills `f` with the expectation of `entry(payoff)` at the frequencies `x`.
    #[inline(never)]
    pub fn expect<const L: usize>(
        &self,
        x: &[Lanes<L>],
        entry: impl Fn(f64) -> f64,
        f: &mut [Lanes<L>],
        scratch: &mut [Lanes<L>],
    ) {
        for Role { rows, halves, table } in &self.roles {
            let (sums, chances) = scratch.split_at_mut(table.columns());
            sums.fill(Lanes::ZERO);
            multiply_out(&halves[0], x, chances);
            for (&chance, payoffs) in chances.iter().zip(table.each_row()) {
                for (sum, &payoff) in sums.iter_mut().zip(payoffs) {
                    *sum += chance * entry(payoff);
                }
            }
            multiply_out(&halves[1], x, chances);
            for (j, &row) in rows.iter().enumerate() {
                f[row] = Lanes::ZERO;
                for (&chance, sums) in chances.iter().zip(sums.chunks_exact(rows.len())) {
                    f[row] += chance * sums[j];
                }
            }
        }
    }

    /// For each outcome, the `values` of the strategies in it, combined.
    pub fn of_each_outcome(&self, values: &[f64], combine: impl Fn(f64, f64) -> f64 + Copy) -> Vec<f64> {
        let blocks = self.outcomes.populations.iter().map(|block| values[block.clone()].to_vec());
        let extend = |so_far: Vec<f64>, next: Vec<f64>| {
            so_far.iter().flat_map(|&a| next.iter().map(move |&b| combine(a, b))).collect()
        };
        blocks.reduce(extend).unwrap_or_default()
    }
}
