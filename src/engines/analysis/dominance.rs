//! Dominance between outcomes (Pareto) and between strategies, mixed ones included.

use super::rest_points::embed;
use super::zero_sum::solve_zero_sum;
use crate::control::Control;
use crate::error::Result;
use crate::game::TwoRoleGame;
use crate::math::rational::{dot, sum, unit};
use crate::math::simplex::maximise_on_cone;
use crate::math::{Matrix, Q, Real};
use crate::sorting::Sorting;

/// The pure outcomes that no other pure outcome betters for one player at no cost to the other.
pub fn pareto_optima(game: &TwoRoleGame) -> Vec<(usize, usize)> {
    let payoffs = |cell: (usize, usize)| (&game.payoffs[cell], &game.column_payoffs[cell]);
    let mut cells: Vec<(usize, usize)> =
        (0..game.rows.len()).flat_map(|i| (0..game.columns.len()).map(move |j| (i, j))).collect();
    cells.order_by(|&a, &b| payoffs(b).cmp(&payoffs(a)));
    let mut best: Option<(&Q, &Q)> = None;
    cells.retain(|&cell| {
        let is_optimal = best.is_none_or(|best| payoffs(cell) == best || payoffs(cell).1 > best.1);
        best = if is_optimal { Some(payoffs(cell)) } else { best };
        is_optimal
    });
    cells.order();
    cells
}

pub struct Dominated {
    pub strategy: usize,
    /// A mix that dominates it; a pure one where that does as well.
    pub by: Vec<Q>,
    pub is_strict: bool,
}

/// What each other row earns above row `i`, and those rows.
fn gains_over(a: &Matrix<Q>, i: usize) -> (Matrix<Q>, Vec<usize>) {
    let others: Vec<usize> = (0..a.rows()).filter(|&k| k != i).collect();
    (Matrix::from_fn(others.len(), a.columns(), |k, j| &a[(others[k], j)] - &a[(i, j)]), others)
}

fn strictly_better(gains: &Matrix<Q>, control: &Control) -> Result<Option<Vec<Q>>> {
    control.spend(100 * gains.entries().len())?;
    if let Some(k) = gains.each_row().position(|row| row.iter().all(Q::is_above_zero)) {
        return Ok(Some(unit(gains.rows(), k)));
    }
    // A best reply to some column is never strictly dominated.
    if gains.transpose().each_row().any(|column| !column.iter().any(Q::is_above_zero)) {
        return Ok(None);
    }
    let solved = solve_zero_sum(gains, &control.quiet())?;
    Ok(solved.value.is_above_zero().then_some(solved.row_strategy))
}

fn weakly_better(gains: &Matrix<Q>, control: &Control) -> Result<Option<Vec<Q>>> {
    let totals: Vec<Q> = gains.each_row().map(sum).collect();
    if let Some(k) =
        (0..gains.rows()).find(|&k| totals[k].is_above_zero() && !gains.row(k).iter().any(Q::is_below_zero))
    {
        return Ok(Some(unit(gains.rows(), k)));
    }
    let mix = maximise_on_cone(&gains.transpose().map(|gain| -gain), &totals, control)?;
    Ok(dot(&mix, &totals).is_above_zero().then_some(mix))
}

/// The dominated rows of `a`.
pub fn dominated(a: &Matrix<Q>, control: &Control) -> Result<Vec<Dominated>> {
    let mut found = Vec::new();
    for strategy in 0..a.rows() {
        let (gains, others) = gains_over(a, strategy);
        let strict = strictly_better(&gains, control)?;
        let is_strict = strict.is_some();
        if let Some(mix) = if is_strict { strict } else { weakly_better(&gains, control)? } {
            found.push(Dominated { strategy, by: embed(a.rows(), &others, mix), is_strict });
        }
    }
    Ok(found)
}

/// Iterated elimination of strictly dominated strategies, whose result does not depend on the order.
pub struct Elimination {
    /// The rows and the columns that go in each round.
    pub rounds: Vec<[Vec<usize>; 2]>,
    pub survivors: [Vec<usize>; 2],
}

pub fn eliminate(game: &TwoRoleGame, control: &Control) -> Result<Elimination> {
    let payoffs = [game.payoffs.clone(), game.column_payoffs.transpose()];
    let mut survivors = payoffs.each_ref().map(|a| (0..a.rows()).collect::<Vec<usize>>());
    let mut rounds = Vec::new();
    loop {
        let mut removed = [Vec::new(), Vec::new()];
        for player in 0..2 {
            let left = payoffs[player].select(&survivors[player], &survivors[1 - player]);
            for (place, &strategy) in survivors[player].iter().enumerate() {
                removed[player]
                    .extend(strictly_better(&gains_over(&left, place).0, control)?.map(|_| strategy));
            }
        }
        if removed.iter().all(Vec::is_empty) {
            return Ok(Elimination { rounds, survivors });
        }
        for player in 0..2 {
            survivors[player].retain(|strategy| !removed[player].contains(strategy));
        }
        rounds.push(removed);
    }
}
