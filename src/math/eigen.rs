//! Eigenvalues as floats. They are for display: no verdict rests on them.

use nalgebra::{DMatrix, DVector};

use super::polynomial::{Polynomial, RootPlaces};
use super::rational::scale_of;
use super::{Matrix, Q, Real};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eigenvalue {
    pub re: f64,
    pub im: f64,
}

/// The eigenvalues of a float matrix; not-a-number if the QR iteration fails.
pub fn approximate(a: &Matrix<f64>) -> Vec<Eigenvalue> {
    let n = a.rows();
    let mut matrix = DMatrix::from_row_slice(n, n, a.entries());
    if matrix.iter().all(|&entry| entry == 0.0) {
        return vec![Eigenvalue { re: 0.0, im: 0.0 }; n];
    }
    // The iteration can stall on cyclic matrices; a reflection breaks their pattern.
    for attempt in 1..=8 {
        if let Some(schur) = matrix.clone().try_schur(f64::EPSILON, 200 * n) {
            return schur.complex_eigenvalues().iter().map(|z| Eigenvalue { re: z.re, im: z.im }).collect();
        }
        let axis = DVector::from_fn(n, |i, _| libm::sin((attempt * (i + 1) * (i + 2)) as f64)).normalize();
        let reflection = DMatrix::identity(n, n) - 2.0 * &axis * axis.transpose();
        matrix = &reflection * matrix * &reflection;
    }
    vec![Eigenvalue { re: f64::NAN, im: f64::NAN }; n]
}

/// The eigenvalues of an exact matrix, and where they lie.
pub fn of_exact(a: &Matrix<Q>) -> (Vec<Eigenvalue>, RootPlaces) {
    let scale = scale_of(a.entries());
    let scaled = a.map(|entry| entry / &scale);
    let polynomial = Polynomial::characteristic(&scaled);
    let places = polynomial.root_places();
    let mut values = approximate(&scaled.map(Q::float));
    // Floats lose half their digits on a repeated root, so close roots are separated exactly.
    let is_close = |u: &Eigenvalue, v: &Eigenvalue| (u.re - v.re).abs() + (u.im - v.im).abs() < 0.02;
    if (0..values.len()).any(|i| values[..i].iter().any(|other| is_close(other, &values[i]))) {
        let layers = polynomial.square_free_layers();
        if layers.len() > 1 {
            values = layers.iter().flat_map(|layer| approximate(&companion(layer))).collect();
        }
    }
    values.sort_by(|u, v| libm::hypot(u.re, u.im).total_cmp(&libm::hypot(v.re, v.im)));
    values[..places.zeros].fill(Eigenvalue { re: 0.0, im: 0.0 });
    values[places.zeros..].sort_by(|u, v| u.re.abs().total_cmp(&v.re.abs()));
    values[places.zeros..][..places.imaginary].iter_mut().for_each(|value| value.re = 0.0);
    let unscaled = |part: f64| if part == 0.0 { 0.0 } else { part * scale.float() };
    (values.iter().map(|v| Eigenvalue { re: unscaled(v.re), im: unscaled(v.im) }).collect(), places)
}

fn companion(polynomial: &Polynomial) -> Matrix<f64> {
    let (c, n) = (polynomial.coefficients(), polynomial.degree());
    Matrix::from_fn(n, n, |i, j| if j + 1 == n { -(&c[i] / &c[n]).float() } else { f64::from(i == j + 1) })
}

/// Largest real part first.
pub fn sort(values: &mut [Eigenvalue]) {
    values.sort_by(|u, v| v.re.total_cmp(&u.re).then(v.im.total_cmp(&u.im)));
}

#[cfg(test)]
mod tests {
    use super::*;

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
