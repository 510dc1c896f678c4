//! An integer simplex tableau for the polytope { x >= 0 : A x <= b } with b >= 0, and exact
//! linear programming on it.

use std::cmp::Ordering;

use dashu_int::IBig;

use super::integer::Integer;
use super::rational::quotient;
use super::{Matrix, Q};
use crate::control::Control;
use crate::error::Result;

/// An optimal point and the prices of the constraints.
pub struct Optimum {
    pub primal: Vec<Q>,
    pub dual: Vec<Q>,
}

/// Row i reads: scale * basic[i] + sum_j entries[i, j] * nonbasic[j] = entries[i, last].
/// Variables are numbered with those of x first and the slacks after them.
struct Tableau {
    entries: Matrix<IBig>,
    scale: IBig,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
}

impl Tableau {
    fn pivot(&mut self, row: usize, column: usize) {
        let pivot_row = self.entries.row(row).to_vec();
        let pivot = &pivot_row[column];
        for i in (0..self.entries.rows()).filter(|&i| i != row) {
            let entries = self.entries.row_mut(i);
            let factor = entries[column].clone();
            for (entry, above) in entries.iter_mut().zip(&pivot_row) {
                *entry = (&*entry * pivot - &factor * above) / &self.scale;
            }
            entries[column] = -factor;
        }
        self.entries[(row, column)] = std::mem::replace(&mut self.scale, pivot.clone());
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
    }

    /// The first constraint met along `column`, ties going to the lowest variable.
    fn leaving_row(&self, column: usize) -> Option<usize> {
        let (e, last) = (&self.entries, self.nonbasic.len());
        (0..self.basic.len()).filter(|&i| e[(i, column)].order().is_gt()).min_by(|&i, &k| {
            (&e[(i, last)] * &e[(k, column)])
                .cmp(&(&e[(k, last)] * &e[(i, column)]))
                .then(self.basic[i].cmp(&self.basic[k]))
        })
    }

    /// The steepest edge. Its slope is only estimated, which cannot make the answer wrong.
    fn steepest(&self, improving: impl Iterator<Item = usize>) -> Option<usize> {
        use dashu_base::BitTest;
        let shift = self.scale.bit_len().saturating_sub(60);
        let size = |value: &IBig| (value >> shift).to_f64().value();
        let slope = |j: usize| {
            let length: f64 = (0..self.basic.len()).map(|i| size(&self.entries[(i, j)]).powi(2)).sum();
            size(&self.entries[(self.basic.len(), j)]).powi(2) / (length + size(&self.scale).powi(2))
        };
        improving
            .map(|j| (slope(j), j))
            .max_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal))
            .map(|s| s.1)
    }
}

/// Maximises the sum of x; `None` if it is unbounded.
pub fn maximise_sum(a: &Matrix<IBig>, b: &[IBig], control: &Control) -> Result<Option<Optimum>> {
    let (m, n) = (a.rows(), a.columns());
    let entries = Matrix::from_fn(m + 1, n + 1, |i, j| match (i < m, j < n) {
        (true, true) => a[(i, j)].clone(),
        (true, false) => b[i].clone(),
        (false, true) => IBig::NEG_ONE,
        (false, false) => IBig::ZERO,
    });
    let mut tableau =
        Tableau { entries, scale: IBig::ONE, basic: (n..n + m).collect(), nonbasic: (0..n).collect() };
    let task = control.task("simplex pivots", 0);
    let mut stalled = 0;
    loop {
        let improving = (0..n).filter(|&j| tableau.entries[(m, j)].order().is_lt());
        // Bland's rule cannot cycle, so it takes over while the objective stands still.
        let entering = if stalled > m {
            improving.min_by_key(|&j| tableau.nonbasic[j])
        } else {
            tableau.steepest(improving)
        };
        let Some(column) = entering else { break };
        let Some(row) = tableau.leaving_row(column) else { return Ok(None) };
        stalled = if tableau.entries[(row, n)].is_zero() { stalled + 1 } else { 0 };
        control.spend(m * n * tableau.scale.cost())?;
        task.advance(1)?;
        tableau.pivot(row, column);
    }
    let value = |i: usize, j: usize| quotient(tableau.entries[(i, j)].clone(), &tableau.scale);
    let position = |list: &[usize], variable: usize| list.iter().position(|&v| v == variable);
    let primal = (0..n).map(|v| position(&tableau.basic, v).map_or(Q::ZERO, |i| value(i, n))).collect();
    let dual = (n..n + m).map(|v| position(&tableau.nonbasic, v).map_or(Q::ZERO, |j| value(m, j))).collect();
    Ok(Some(Optimum { primal, dual }))
}
