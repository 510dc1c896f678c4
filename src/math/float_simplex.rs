//! Large linear programmes of the form max { sum of x : x >= 0, A x <= 1 }. The simplex method finds a basis in floats,
//! and integers then prove it optimal (Applegate, Cook, Dash and Espinoza 2007).

use dashu_int::IBig;
use fearless_simd::{Level, Simd, dispatch};

use super::float_tableau::FloatTableau;
use super::lifting;
use super::random::Seed;
use super::simplex::Optimum;
use super::{Matrix, Q};
use crate::control::Control;
use crate::error::Result;

/// These three are relative to the bounds of 1. None of them can make an answer wrong.
const LEAST_GAIN: f64 = 1e-11;
const LEAST_PIVOT: f64 = 1e-9;
/// Each bound is moved by up to this much, so that ties do not stall the search.
const PERTURBATION: f64 = 1e-9;
/// Floats are given up after this many pivots for each row and column; they need about one.
const MOST_PIVOTS: usize = 20;

/// Makes the pivot along the steepest edge, and tells whether there was one.
#[inline(always)]
fn improve<S: Simd>(simd: S, tableau: &mut FloatTableau) -> bool {
    let (m, costs) = (tableau.basic.len(), tableau.costs());
    let mut lengths = vec![1.0; costs.len()];
    for i in 0..m {
        for (length, entry) in lengths.iter_mut().zip(tableau.row(i)) {
            *length += entry * entry;
        }
    }
    let slopes =
        (0..costs.len()).filter(|&j| costs[j] < -LEAST_GAIN).map(|j| (costs[j] * costs[j] / lengths[j], j));
    let Some((_, column)) = slopes.reduce(|best, next| if next.0 > best.0 { next } else { best }) else {
        return false;
    };
    let limits = (0..m).filter(|&i| tableau.entry(i, column) > LEAST_PIVOT);
    let steps = limits.map(|i| (tableau.level(i).max(0.0) / tableau.entry(i, column), i));
    let Some((_, row)) = steps.reduce(|first, next| if next.0 < first.0 { next } else { first }) else {
        return false;
    };
    tableau.pivot(simd, row, column);
    true
}

/// The constraints that seem to be tight at the optimum, and the variables that seem to be basic.
fn guess_basis(a: &Matrix<f64>, control: &Control) -> Result<[Vec<usize>; 2]> {
    let (m, n, mut tableau) = (a.rows(), a.columns(), FloatTableau::default());
    tableau.reset(m, n, |i, j| a[(i, j)], -1.0);
    for i in 0..m {
        *tableau.level_mut(i) += PERTURBATION * (Seed(0).part(i as u64).0 as f64 / u64::MAX as f64);
    }
    let task = control.task("simplex pivots", 0);
    for _ in 0..MOST_PIVOTS * (m + n) {
        if !dispatch!(Level::new(), simd => improve(simd, &mut tableau)) {
            break;
        }
        control.spend(m * n / 4)?;
        task.advance(1)?;
    }
    let tight = tableau.nonbasic.iter().filter_map(|variable| variable.checked_sub(n));
    Ok([tight.collect(), tableau.basic.iter().copied().filter(|&variable| variable < n).collect()])
}

/// A positive multiple of the x that is zero outside `used` and makes the rows `tight` of A x equal to 1.
/// `None` unless x >= 0, and `is_allowed` accepts each row of A x beside 1.
fn feasible_point<'a>(
    (rows, columns, a): (usize, usize, &dyn Fn(usize, usize) -> &'a IBig),
    [tight, used]: [&[usize]; 2],
    is_allowed: fn(&IBig, &IBig) -> bool,
    control: &Control,
) -> Result<Option<Vec<Q>>> {
    let basis = Matrix::from_fn(tight.len(), used.len(), |i, j| a(tight[i], used[j]).clone());
    let solved = lifting::solve(&basis, &vec![IBig::ONE; used.len()], control)?;
    let Some((numerators, denominator)) = solved.filter(|(x, _)| x.iter().all(|v| *v >= IBig::ZERO)) else {
        return Ok(None);
    };
    let sums =
        lifting::products((0..rows).map(|i| used.iter().map(move |&j| a(i, j))), &numerators, control)?;
    let mut x = vec![Q::ZERO; columns];
    for (&j, numerator) in used.iter().zip(numerators) {
        x[j] = numerator.into();
    }
    let is_tight = tight.iter().all(|&i| sums[i] == denominator);
    Ok((is_tight && sums.iter().all(|sum| is_allowed(sum, &denominator))).then_some(x))
}

/// Positive multiples of the exact optimal point and prices, or `None` if floats do not find them.
/// `rough` is `a` scaled so that the optimum is near 1.
///
/// The primal and the dual point of one basis have the same sum, so both are optimal if both are feasible.
pub fn maximise(a: &Matrix<IBig>, rough: &Matrix<f64>, control: &Control) -> Result<Option<Optimum>> {
    let ([tight, used], m, n) = (guess_basis(rough, control)?, a.rows(), a.columns());
    let primal = feasible_point((m, n, &|i, j| &a[(i, j)]), [&tight, &used], IBig::le, control)?;
    let Some(primal) = primal else { return Ok(None) };
    let dual = feasible_point((n, m, &|j, i| &a[(i, j)]), [&used, &tight], IBig::ge, control)?;
    Ok(dual.map(|dual| Optimum { primal, dual }))
}
