//! Evolutionary stability in a finite population (Schaffer 1988).

use crate::control::Control;
use crate::engines::analysis::ess::all_ess;
use crate::error::Result;
use crate::math::{Matrix, Q};

/// A mutant also changes what its N - 1 rivals earn, so what counts is b_ij = a_ij - a_ji / (N - 1).
fn relative_payoffs(a: &Matrix<Q>, size: u32) -> Matrix<Q> {
    Matrix::from_fn(a.rows(), a.rows(), |i, j| &a[(i, j)] - &a[(j, i)] / Q::from(size - 1))
}

/// The ESS among `size` individuals, who are at least two.
pub fn ess(payoffs: &Matrix<Q>, size: u32, control: &Control) -> Result<Vec<Vec<Q>>> {
    all_ess(&relative_payoffs(payoffs, size), control)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::rational::ratio;
    use crate::testing::matrix;

    #[test]
    fn hawks_are_commoner_in_a_small_population() {
        // With V/C = 1/2, their share is N / (N - 2) times that.
        let hawk_dove = matrix(&[[-1, 2], [0, 1]]);
        assert_eq!(ess(&hawk_dove, 5, &Control::default()).unwrap(), [[ratio(5, 6), ratio(1, 6)]]);
    }
}
