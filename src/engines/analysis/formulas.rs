//! Closed forms: the Bishop-Cannings equalities solved by Cramer's rule over rational functions.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::control::Control;
use crate::error::Result;
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;
use crate::math::{Matrix, Real};

/// The rough cost of a step on constants; formulas with letters charge for themselves.
const WORK_PER_MINOR: usize = 1000;

/// The frequencies of all strategies at the rest point whose support is `used`.
pub fn rest_point(a: &Matrix<Formula>, used: &[usize], control: &Control) -> Result<Vec<Formula>> {
    let k = used.len();
    // The minors of the first rows, by their set of columns; expansion needs no division.
    let mut minors = BTreeMap::from([(0usize, Formula::one())]);
    for &row in &used[1..] {
        let mut next: BTreeMap<usize, Formula> = BTreeMap::new();
        for (columns, minor) in &minors {
            for j in (0..k).filter(|j| columns >> j & 1 == 0) {
                control.spend(WORK_PER_MINOR)?;
                let term = minor.times(&a[(row, used[j])].minus(&a[(used[0], used[j])]));
                let sum = next.entry(columns | 1 << j).or_insert_with(Formula::zero);
                *sum = if (columns >> j).count_ones().is_multiple_of(2) {
                    sum.plus(&term)
                } else {
                    sum.minus(&term)
                };
            }
        }
        minors = next;
    }
    let cofactor = |j: usize| {
        let minor = &minors[&(((1 << k) - 1) ^ (1 << j))];
        if j.is_multiple_of(2) { minor.clone() } else { Formula::zero().minus(minor) }
    };
    let total = (0..k).fold(Formula::zero(), |sum, j| sum.plus(&cofactor(j)));
    Ok((0..a.rows())
        .map(|i| used.iter().position(|&u| u == i).map_or_else(Formula::zero, |j| cofactor(j).over(&total)))
        .collect())
}

/// Alternatives, each a list of formulas with the signs that they must all have.
pub type Conditions = Vec<Vec<(Formula, Ordering)>>;

/// When the support `used` carries an ESS in a game of two strategies.
pub fn two_strategy_conditions(a: &Matrix<Formula>, used: &[usize]) -> Conditions {
    use Ordering::{Equal, Greater, Less};
    let leads = [a[(0, 0)].minus(&a[(1, 0)]), a[(1, 1)].minus(&a[(0, 1)])];
    let lead = |i: usize, order: Ordering| (leads[i].clone(), order);
    let pure = |i: usize| vec![vec![lead(i, Greater)], vec![lead(i, Equal), lead(1 - i, Less)]];
    // With equal gains from switching, as in the donation game, one strategy leads by what the other trails.
    let is_additive = leads[0].plus(&leads[1]).vanishes();
    let simplified = |mut conditions: Conditions| {
        conditions.retain(|all| !is_additive || all.len() == 1);
        conditions.retain(|all| {
            all.iter()
                .all(|(formula, order)| formula.as_constant().is_none_or(|c| c.signum_order() == *order))
        });
        let can_vanish = |formula: &Formula| {
            formula.parts().is_none_or(|(top, _)| top.as_constant().is_none_or(|c| c.is_zero()))
        };
        conditions.retain(|all| all.iter().all(|(formula, order)| order.is_ne() || can_vanish(formula)));
        for all in conditions.iter_mut() {
            all.retain(|(formula, _)| formula.as_constant().is_none());
        }
        conditions
    };
    simplified(if let &[only] = used { pure(only) } else { vec![vec![lead(0, Less), lead(1, Less)]] })
}
