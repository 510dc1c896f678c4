//! Zero-sum games: the maximin and minimax rules, and the mixed value by linear programming (von Neumann 1928).

use dashu_base::BitTest;
use dashu_int::IBig;

use crate::control::Control;
use crate::error::Result;
use crate::math::integer::Integer;
use crate::math::rational::{dot, normalised, table_of_integers, unit};
use crate::math::simplex::{Optimum, maximise};
use crate::math::{Matrix, Q, float_simplex};

/// Up to this many payoffs, pivoting in integers takes no more than a few milliseconds.
const MOST_CELLS_IN_INTEGERS: usize = 400;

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

/// The best of the strategies' `worst` payoffs, and the strategies that secure it.
fn safest<'a>(worst: Vec<Option<&'a Q>>, better: fn(&'a Q, &'a Q) -> &'a Q) -> (Q, Vec<usize>) {
    let best = worst.iter().copied().flatten().reduce(better);
    (best.cloned().unwrap_or_default(), (0..worst.len()).filter(|&i| worst[i] == best).collect())
}

fn optimum_in_integers(a: &Matrix<Q>, control: &Control) -> Result<Optimum> {
    let (m, n, lowest) = (a.rows(), a.columns(), a.entries().iter().min().cloned().unwrap_or_default());
    let shifted = table_of_integers(a.map(|entry| entry - &lowest).entries(), control)?;
    let positive = Matrix::new(m, n, shifted.into_iter().map(|entry| entry + 1u8).collect());
    maximise(&positive, &vec![IBig::ONE; m], &vec![IBig::ONE; n], control)
}

/// The value is moved to between 1 and 2 by way of its bounds, on which a hopeless strategy has no effect.
pub(super) fn optimum_from_floats(
    a: &Matrix<Q>,
    [maximin, minimax]: [&Q; 2],
    control: &Control,
) -> Result<Option<Optimum>> {
    let mut whole = table_of_integers(a.entries(), control)?;
    let [low, high] = [maximin, minimax].map(|bound| {
        a.entries().iter().position(|entry| entry == bound).map_or(IBig::ZERO, |place| whole[place].clone())
    });
    let gap = high - &low;
    let floor = low - &gap;
    whole.iter_mut().for_each(|entry| *entry -= &floor);
    let shifted = Matrix::new(a.rows(), a.columns(), whole);
    let surplus = gap.bit_len().saturating_sub(64);
    let float = |entry: &IBig| (entry >> surplus).rough();
    let unit = float(&gap);
    float_simplex::maximise(&shifted, &shifted.map(|entry| float(entry) / unit), control)
}

/// Solves the game in which the column pays `a` to the row.
pub fn solve_zero_sum(a: &Matrix<Q>, control: &Control) -> Result<ZeroSum> {
    let (m, n) = (a.rows(), a.columns());
    let (maximin, maximin_rows) = safest(a.each_row().map(|row| row.iter().min()).collect(), Ord::max);
    let worst_losses = (0..n).map(|j| a.each_row().map(|row| &row[j]).max());
    let (minimax, minimax_columns) = safest(worst_losses.collect(), Ord::min);
    let (row_strategy, column_strategy) = if maximin == minimax {
        (unit(m, maximin_rows[0]), unit(n, minimax_columns[0]))
    } else {
        let is_large = m * n > MOST_CELLS_IN_INTEGERS;
        let proven = if is_large { optimum_from_floats(a, [&maximin, &minimax], control)? } else { None };
        let optimum = proven.map_or_else(|| optimum_in_integers(a, control), Ok)?;
        (normalised(&optimum.dual), normalised(&optimum.primal))
    };
    let played = row_strategy.iter().position(|share| !share.is_zero()).unwrap_or(0);
    let value = dot(a.row(played), &column_strategy);
    Ok(ZeroSum { maximin, minimax, maximin_rows, minimax_columns, value, row_strategy, column_strategy })
}
