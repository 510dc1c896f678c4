//! Zero-sum games: the maximin and minimax rules, and the mixed value by linear programming (von Neumann 1928).

use dashu_int::IBig;

use crate::control::Control;
use crate::error::Result;
use crate::math::rational::{dot, normalised, table_of_integers, unit};
use crate::math::simplex::maximise;
use crate::math::{Matrix, Q};

pub struct ZeroSum {
    pub maximin: Q,
    pub minimax: Q,
    pub maximin_rows: Vec<usize>,
    pub minimax_columns: Vec<usize>,
    pub value: Q,
    pub row_strategy: Vec<Q>,
    pub column_strategy: Vec<Q>,
}

impl ZeroSum {
    pub fn saddle_points(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.maximin_rows.iter().filter(|_| self.maximin == self.minimax);
        rows.flat_map(|&i| self.minimax_columns.iter().map(move |&j| (i, j)))
    }
}

/// The best of the rows' worst payoffs, and the rows that secure it.
fn safest(a: &Matrix<Q>) -> (Q, Vec<usize>) {
    let worst: Vec<Option<&Q>> = a.each_row().map(|row| row.iter().min()).collect();
    let best = worst.iter().copied().max().flatten();
    (best.cloned().unwrap_or_default(), (0..a.rows()).filter(|&i| worst[i] == best).collect())
}

/// Solves the game in which the column pays `a` to the row.
pub fn solve_zero_sum(a: &Matrix<Q>, control: &Control) -> Result<ZeroSum> {
    let (m, n) = (a.rows(), a.columns());
    let ((maximin, maximin_rows), (least_loss, minimax_columns)) =
        (safest(a), safest(&a.transpose().map(|entry| -entry)));
    let minimax = -least_loss;
    let (row_strategy, column_strategy) = if maximin == minimax {
        (unit(m, maximin_rows[0]), unit(n, minimax_columns[0]))
    } else {
        let lowest = a.entries().iter().min().cloned().unwrap_or_default();
        let positive = table_of_integers(a.map(|entry| entry - &lowest).entries(), control)?
            .into_iter()
            .map(|entry| entry + 1u8);
        let optimum = maximise(
            &Matrix::new(m, n, positive.collect()),
            &vec![IBig::ONE; m],
            &vec![IBig::ONE; n],
            control,
        )?;
        (normalised(&optimum.dual), normalised(&optimum.primal))
    };
    let played = row_strategy.iter().position(|share| !share.is_zero()).unwrap_or(0);
    let value = dot(a.row(played), &column_strategy);
    Ok(ZeroSum { maximin, minimax, maximin_rows, minimax_columns, value, row_strategy, column_strategy })
}
