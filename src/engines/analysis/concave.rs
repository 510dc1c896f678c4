//! Games that are concave, but not strictly. Their equilibria form one convex set, so an ESS is the
//! only equilibrium, and it is enough to find any one.

use dashu_int::IBig;

use super::nash::positive_integers;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::integer::Integer;
use crate::math::rational::normalised;
use crate::math::tableau::Tableau;
use crate::math::{Matrix, Q};

/// Whether d.Ad <= 0 for all d that sum to 0, with equality for some.
pub fn is_singular_and_concave(a: &Matrix<IBig>, control: &Control) -> Result<bool> {
    let n = a.rows();
    if (0..n).any(|i| (0..i).any(|j| &a[(i, i)] + &a[(j, j)] > &a[(i, j)] + &a[(j, i)])) {
        return Ok(false);
    }
    let loss = |i: usize, j: usize| &a[(0, j)] + &a[(i, 0)] - &a[(i, j)] - &a[(0, 0)];
    let (mut form, mut scale, mut is_singular) =
        (Matrix::from_fn(n, n, |i, j| loss(i, j) + loss(j, i)), IBig::ONE, false);
    for k in 1..n {
        control.spend((n - k) * (n - k) * scale.cost() / 2)?;
        let pivot = form[(k, k)].clone();
        if pivot.order().is_le() {
            if form.row(k)[k..].iter().any(|entry| !entry.is_zero()) {
                return Ok(false);
            }
            is_singular = true;
            continue;
        }
        for (i, j) in (k + 1..n).flat_map(|i| (i..n).map(move |j| (i, j))) {
            form[(i, j)] = IBig::cross(&form[(i, j)], &pivot, &form[(k, i)], &form[(k, j)], &scale)?;
        }
        scale = pivot;
    }
    Ok(is_singular)
}

/// A symmetric equilibrium, by complementary pivoting (Lemke and Howson 1964).
pub fn one_equilibrium(a: &Matrix<Q>, control: &Control) -> Result<Vec<Q>> {
    let (n, lost) = (a.rows(), || Error::unfinished("complementary pivoting lost its path"));
    let mut tableau =
        Tableau::<IBig>::new(&positive_integers(a, control)?, &vec![IBig::ONE; n], &vec![IBig::ZERO; n])?;
    let mut entering = 0;
    loop {
        control.spend(2 * n * n * tableau.scale.cost())?;
        let column = tableau.nonbasic.iter().position(|&variable| variable == entering).ok_or_else(lost)?;
        let row = tableau.leaving_row(column).ok_or_else(lost)?;
        let leaving = tableau.basic[row];
        tableau = tableau.pivoted(row, column, &tableau.scale)?;
        if leaving.is_multiple_of(n) {
            return Ok(normalised(&tableau.point()));
        }
        entering = (leaving + n) % (2 * n);
    }
}
