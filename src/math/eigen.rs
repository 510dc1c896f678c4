//! Eigenvalues as floats: quickly for a matrix of floats, and with every digit that is shown right for an exact one.

use std::f64::consts::LN_2;

use nalgebra::{DMatrix, DVector};

use super::polynomial::{Polynomial, RootPlaces};
use super::rational::scale_of;
use super::{Matrix, Q, Real};
use crate::control::Control;
use crate::error::Result;
use crate::sorting::Sorting;

/// The rounds of refinement that floats' eigenvalues get, before they are given up for poor guesses.
const ROUNDS_FROM_FLOATS: usize = 4;
/// The rounds from scratch. Close roots take about one for each bit that they share.
const MOST_ROUNDS: usize = 3000;
const UNKNOWN: Eigenvalue = Eigenvalue { re: f64::NAN, im: f64::NAN };

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eigenvalue {
    pub re: f64,
    pub im: f64,
}

/// Rescales the coordinates until each row is about as large as its column (Parlett and Reinsch 1969).
/// That keeps the eigenvalues, and stops a large entry from swamping them.
fn balance(a: &mut DMatrix<f64>) {
    let n = a.nrows();
    for _ in 0..8 {
        for i in 0..n {
            let others = || (0..n).filter(|&j| j != i);
            let row: f64 = others().map(|j| a[(i, j)].abs()).sum();
            let column: f64 = others().map(|j| a[(j, i)].abs()).sum();
            let factor = libm::exp2((libm::log2(row) / 2.0 - libm::log2(column) / 2.0).round());
            for j in others() {
                // With either side empty, the diagonal entry is an eigenvalue whatever the other side holds.
                (a[(i, j)], a[(j, i)]) =
                    if factor.is_normal() { (a[(i, j)] / factor, a[(j, i)] * factor) } else { (0.0, 0.0) };
            }
        }
    }
}

/// The eigenvalues of a float matrix; not-a-number if the QR iteration fails.
pub fn approximate(a: &Matrix<f64>) -> Vec<Eigenvalue> {
    let n = a.rows();
    let mut matrix = DMatrix::from_row_slice(n, n, a.entries());
    if matrix.iter().all(|&entry| entry == 0.0) {
        return vec![Eigenvalue { re: 0.0, im: 0.0 }; n];
    }
    if !matrix.iter().all(|entry| entry.is_finite()) {
        return vec![UNKNOWN; n];
    }
    balance(&mut matrix);
    // The iteration can stall on cyclic matrices; a reflection breaks their pattern.
    for attempt in 1..=8 {
        if let Some(schur) = matrix.clone().try_schur(f64::EPSILON, 200 * n) {
            return schur.complex_eigenvalues().iter().map(|z| Eigenvalue { re: z.re, im: z.im }).collect();
        }
        let axis = DVector::from_fn(n, |i, _| libm::sin((attempt * (i + 1) * (i + 2)) as f64)).normalize();
        let reflection = DMatrix::identity(n, n) - 2.0 * &axis * axis.transpose();
        matrix = &reflection * matrix * &reflection;
    }
    vec![UNKNOWN; n]
}

/// The eigenvalues of an exact matrix, and where they lie. They are the roots of its exact
/// characteristic polynomial, so their signs agree with those places.
pub fn of_exact(a: &Matrix<Q>, control: &Control) -> Result<(Vec<Eigenvalue>, RootPlaces)> {
    let polynomial = Polynomial::characteristic(a);
    let places = polynomial.root_places();
    let rest = Polynomial::new(polynomial.coefficients()[places.zeros..].to_vec());
    let mut roots = vec![(0.0, 0.0); places.zeros];
    match rest.coefficients() {
        [_] => {}
        [constant, lead] => roots.push(((-constant / lead).float(), 0.0)),
        _ => {
            let (guesses, power) = rough_eigenvalues(a);
            let guesses = Some((&guesses[places.zeros..], power));
            match rest.complex_roots(places.imaginary, guesses, ROUNDS_FROM_FLOATS, control)? {
                Some(found) => roots.extend(found),
                // A repeated root converges slowly, so repeats are divided out first.
                None => {
                    for layer in rest.square_free_layers() {
                        let imaginary = if places.imaginary == 0 { 0 } else { layer.root_places().imaginary };
                        let found = layer.complex_roots(imaginary, None, MOST_ROUNDS, control)?;
                        roots.extend(found.unwrap_or_else(|| vec![(f64::NAN, f64::NAN); layer.degree()]));
                    }
                }
            }
        }
    }
    Ok((roots.into_iter().map(|(re, im)| Eigenvalue { re, im }).collect(), places))
}

/// The eigenvalues of the rounded matrix, smallest first, and the power of 2 by which they are to be multiplied.
fn rough_eigenvalues(a: &Matrix<Q>) -> (Vec<(f64, f64)>, isize) {
    let power = (scale_of(a.entries()).log() / LN_2) as isize;
    let unit = Q::from(2).pow(power);
    let mut values = approximate(&a.map(|entry| (entry / &unit).float()));
    values.order_by(|u, v| libm::hypot(u.re, u.im).total_cmp(&libm::hypot(v.re, v.im)));
    (values.iter().map(|z| (z.re, z.im)).collect(), power)
}

/// Largest real part first.
pub fn sort(values: &mut [Eigenvalue]) {
    values.order_by(|u, v| v.re.total_cmp(&u.re).then(v.im.total_cmp(&u.im)));
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::expr::parse_number;
    use crate::math::random::Seed;
    use crate::testing::random_matrix;

    fn of_exact(a: &Matrix<Q>) -> (Vec<Eigenvalue>, RootPlaces) {
        let (mut values, places) = super::of_exact(a, &Control::default()).unwrap();
        sort(&mut values);
        (values, places)
    }

    #[test]
    fn a_tiny_real_part_keeps_its_sign_and_its_digits() {
        for text in ["1e-20", "-3e-90", "0"] {
            let gap = parse_number(text).unwrap();
            let (values, _) =
                of_exact(&Matrix::new(2, 2, vec![&gap + Q::ONE, 5.into(), (-1).into(), &gap - Q::ONE]));
            assert!((values[0].re - gap.float()).abs() <= 1e-10 * gap.float().abs(), "{values:?}");
            assert!((values[0].im - 2.0).abs() < 1e-10 && values[1].im == -values[0].im, "{values:?}");
        }
    }

    /// The diagonal of a triangular matrix, hidden by exact changes of basis, comes back.
    #[test]
    fn eigenvalues_of_very_different_sizes_are_all_right() {
        let mut generator = Seed(4).generator();
        for round in 0..60 {
            let n = 2 + round % 5;
            let mut a = random_matrix(n, n, 3, &mut generator);
            for i in 0..n {
                a.row_mut(i)[..i].fill(Q::ZERO);
                a[(i, i)] *= Q::from(10).pow(30 * generator.random_range(-1..=1i32) as isize);
            }
            let mut wanted: Vec<f64> = (0..n).map(|i| a[(i, i)].float()).collect();
            wanted.sort_by(|u, v| v.total_cmp(u));
            for to in 1..n {
                for j in 0..n {
                    a[(to, j)] = &a[(to, j)] + &a[(to - 1, j)];
                }
                for i in 0..n {
                    a[(i, to - 1)] = &a[(i, to - 1)] - &a[(i, to)];
                }
            }
            for (found, wanted) in of_exact(&a).0.iter().zip(&wanted) {
                assert!(
                    (found.re - wanted).abs() <= 1e-10 * wanted.abs() && found.im == 0.0,
                    "{found:?}, {wanted}"
                );
            }
        }
    }

    #[test]
    fn signs_agree_with_the_exact_places() {
        let mut generator = Seed(5).generator();
        for round in 0..300 {
            let n = 2 + round % 4;
            let a = random_matrix(n, n, 1, &mut generator);
            let a = a.map(|entry| entry * Q::from(10).pow(if generator.random_ratio(1, 5) { 12 } else { 0 }));
            let (values, places) = of_exact(&a);
            assert_eq!(values.len(), n);
            assert_eq!(values[0].re > 0.0, places.has_positive_real_part, "{a:?}");
            assert_eq!(
                values.iter().filter(|z| z.re == 0.0).count(),
                places.zeros + places.imaginary,
                "{a:?}"
            );
        }
    }

    #[test]
    fn a_cyclic_permutation_has_the_roots_of_unity() {
        for n in 2..=12 {
            let (values, _) = of_exact(&Matrix::from_fn(n, n, |i, j| Q::from(u8::from((i + 1) % n == j))));
            assert!(values.iter().all(|v| (libm::hypot(v.re, v.im) - 1.0).abs() < 1e-12), "{values:?}");
        }
    }

    #[test]
    fn a_defective_matrix_keeps_its_digits() {
        let (values, _) = of_exact(&Matrix::new(3, 3, [0, 1, 0, 0, 0, 1, -1, -3, -3].map(Q::from).to_vec()));
        assert!(values.iter().all(|v| (v.re + 1.0).abs() < 1e-14 && v.im == 0.0), "{values:?}");
    }
}
