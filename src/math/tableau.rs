//! An integer simplex tableau for the polytope { x >= 0 : A x <= b }, where b >= 0.

use std::cmp::Ordering;

use dashu_int::IBig;

use super::integer::{Integer, Overflow};
use super::rational::quotient;
use super::{Matrix, Q};

/// Row i reads: scale * basic[i] + sum_j entries[i, j] * nonbasic[j] = entries[i, last]. One more
/// row holds the costs. The variables of x come first in the numbering, and the slacks after them.
#[derive(Clone)]
pub struct Tableau<T> {
    pub entries: Matrix<T>,
    pub scale: T,
    pub basic: Vec<usize>,
    pub nonbasic: Vec<usize>,
}

impl<T: Integer> Tableau<T> {
    /// The tableau at the origin, for minimising `costs` times x.
    pub fn new(a: &Matrix<IBig>, b: &[IBig], costs: &[IBig]) -> Result<Self, Overflow> {
        let (m, n, zero) = (a.rows(), a.columns(), IBig::ZERO);
        let entries = Matrix::from_fn(m + 1, n + 1, |i, j| match (i < m, j < n) {
            (true, true) => &a[(i, j)],
            (true, false) => &b[i],
            (false, true) => &costs[j],
            (false, false) => &zero,
        });
        let (entries, scale) = (entries.try_map(|entry| T::from_big(entry))?, T::from_big(&IBig::ONE)?);
        Ok(Self { entries, scale, basic: (n..n + m).collect(), nonbasic: (0..n).collect() })
    }

    pub fn cost(&self, column: usize) -> &T {
        &self.entries[(self.basic.len(), column)]
    }

    pub fn level(&self, row: usize) -> &T {
        &self.entries[(row, self.nonbasic.len())]
    }

    /// The tableau after the variables of `row` and `column` have changed places. The pivot must be positive.
    pub fn pivoted(&self, row: usize, column: usize, divisor: &T::Divisor) -> Result<Self, Overflow> {
        let (pivot_row, width) = (self.entries.row(row), self.entries.columns());
        let mut entries = Vec::with_capacity(self.entries.entries().len());
        for (i, old) in self.entries.each_row().enumerate() {
            if i == row {
                entries.extend_from_slice(old);
                entries[i * width + column] = self.scale.clone();
                continue;
            }
            for j in 0..width {
                let crossed = || T::cross(&old[j], &pivot_row[column], &old[column], &pivot_row[j], divisor);
                entries.push(if j == column { old[j].negated() } else { crossed()? });
            }
        }
        let (mut basic, mut nonbasic) = (self.basic.clone(), self.nonbasic.clone());
        std::mem::swap(&mut basic[row], &mut nonbasic[column]);
        Ok(Self {
            entries: Matrix::new(self.entries.rows(), width, entries),
            scale: pivot_row[column].clone(),
            basic,
            nonbasic,
        })
    }

    /// The first constraint met along `column`. Ties are broken as if b were moved by ever smaller
    /// amounts (the lexicographic rule), so that no sequence of improving pivots can cycle.
    pub fn leaving_row(&self, column: usize) -> Option<usize> {
        let (e, n) = (&self.entries, self.nonbasic.len());
        let by_column = |i: usize, k: usize, j: usize| {
            T::compare_products(&e[(i, j)], &e[(k, column)], &e[(k, j)], &e[(i, column)])
        };
        let by_slack = |i: usize, k: usize, slack: usize| match self
            .nonbasic
            .iter()
            .position(|&variable| variable == slack)
        {
            Some(j) => by_column(i, k, j),
            None => (self.basic[i] == slack).cmp(&(self.basic[k] == slack)),
        };
        let rows = || (0..self.basic.len()).filter(|&i| e[(i, column)].order().is_gt());
        // Breaking a tie is costly, so it waits until the tie is known to be for first place.
        let mut has_tie = false;
        let first = rows().reduce(|first, i| {
            let order = by_column(i, first, n);
            has_tie = order.is_eq() || has_tie && order.is_gt();
            if order.is_lt() { i } else { first }
        })?;
        if !has_tie {
            return Some(first);
        }
        rows().filter(|&i| by_column(i, first, n).is_eq()).min_by(|&i, &k| {
            let mut ties = (n..n + self.basic.len()).map(|slack| by_slack(i, k, slack));
            ties.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    /// The values of x.
    pub fn point(&self) -> Vec<Q> {
        let (mut x, scale) = (vec![Q::ZERO; self.nonbasic.len()], self.scale.to_big());
        for (row, &variable) in
            self.basic.iter().enumerate().filter(|(_, variable)| **variable < self.nonbasic.len())
        {
            x[variable] = quotient(self.level(row).to_big(), &scale);
        }
        x
    }
}
