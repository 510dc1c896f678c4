//! Newton's method for a rest point, in the coordinates u_i = ln(x_i / x_r) for the reference r. They
//! hold a rare share as precisely as a common one.

use nalgebra::{DMatrix, DVector};

use super::flow::{Flow, SMALLEST_SHARE};
use super::gains::Gain;
use super::law::Law;

const MOST_STEPS: usize = 60;
/// The step of a central difference in u. The Jacobian is then good to about 1e-10.
const DIFFERENCE_STEP: f64 = 1e-5;
/// A direction in which the relative gains change by less than this is taken to lie along a continuum.
const SMALLEST_SINGULAR_VALUE: f64 = 1e-9;
/// The most that u changes in one step, for a share above `RARE`.
const LONGEST_STEP: f64 = 2.0;
const RARE: f64 = 1e-3;
pub const MOST_SVD_ITERATIONS: usize = 1000;

/// The fraction of a Newton `step` to take. A rare share may fall freely, and may rise to [`RARE`] at no charge.
fn damping(x: &[f64], free: &[usize], step: &[f64]) -> f64 {
    let allowed = |(&i, &change): (&usize, &f64)| match change {
        0.0.. => (LONGEST_STEP + libm::log(RARE / x[i]).max(0.0)) / change.abs(),
        _ if x[i] > RARE => LONGEST_STEP / -change,
        _ => 1.0,
    };
    free.iter().zip(step).map(allowed).fold(1.0, f64::min)
}

/// Under logit a rare share rests near x_i exp(gain_i). One that belongs below the range of floats is set to 0.
fn drop_underflowing(x: &mut [f64], gains: &[Gain]) {
    for (share, gain) in x.iter_mut().zip(gains) {
        if *share < RARE * RARE && *share * libm::exp(gain.value) < SMALLEST_SHARE {
            *share = 0.0;
        }
    }
}

impl Flow {
    /// J_ij = d measure(gain_i) / d u_j by central differences, among the strategies that are `free` to move.
    pub fn jacobian(
        &self,
        x: &[f64],
        references: &[usize],
        free: &[usize],
        measure: impl Fn(&Gain) -> f64,
    ) -> DMatrix<f64> {
        let mut jacobian = DMatrix::zeros(free.len(), free.len());
        for (column, &j) in free.iter().enumerate() {
            let [above, below] = [DIFFERENCE_STEP, -DIFFERENCE_STEP].map(|step| {
                let mut moved = x.to_vec();
                moved[j] *= libm::exp(step);
                self.normalise(&mut moved);
                self.gains(&moved, references)
            });
            for (row, &i) in free.iter().enumerate() {
                jacobian[(row, column)] = (measure(&above[i]) - measure(&below[i])) / (2.0 * DIFFERENCE_STEP);
            }
        }
        jacobian
    }

    /// The least-norm solution of J du = -residual, for the strategies that are `free`.
    fn newton_step(
        &self,
        x: &[f64],
        references: &[usize],
        free: &[usize],
        gains: &[Gain],
    ) -> Option<Vec<f64>> {
        let is_logit = matches!(self.law, Law::Logit { .. });
        // atanh((G - L)/(G + L)) = ln(G/L)/2 for gains G and losses L, which is nearly linear in u however steep the payoffs are.
        let residual = |gain: &Gain| if is_logit { gain.value } else { libm::atanh(gain.relative) };
        let mut jacobian = self.jacobian(x, references, free, residual);
        let mut right = DVector::from_iterator(free.len(), free.iter().map(|&i| -residual(&gains[i])));
        if is_logit {
            for (row, &i) in free.iter().enumerate() {
                jacobian.row_mut(row).unscale_mut(gains[i].size);
                right[row] /= gains[i].size;
            }
        }
        if !jacobian.iter().chain(&right).all(|entry| entry.is_finite()) {
            return None;
        }
        let step = jacobian
            .try_svd(true, true, f64::EPSILON, MOST_SVD_ITERATIONS)?
            .solve(&right, SMALLEST_SINGULAR_VALUE)
            .ok()?;
        step.iter().any(|change| change.abs() > f64::EPSILON).then(|| step.data.into())
    }

    /// A state near `x` where the gains of the strategies that `may_move` are down to rounding, with
    /// the gains there. The others keep their ratio to the reference.
    /// The search ends at a state where it no longer `goes_on`.
    pub fn newton_solve(
        &self,
        mut x: Vec<f64>,
        may_move: &[bool],
        goes_on: impl Fn(&[f64]) -> bool,
    ) -> Option<(Vec<f64>, Vec<Gain>)> {
        for _ in 0..MOST_STEPS {
            let references = self.references(&x);
            let gains = self.gains(&x, &references);
            if matches!(self.law, Law::Logit { .. }) {
                drop_underflowing(&mut x, &gains);
            }
            let free: Vec<usize> =
                (0..x.len()).filter(|&i| may_move[i] && x[i] > 0.0 && references[i] != i).collect();
            if free.iter().all(|&i| gains[i].relative.abs() <= self.rounding_error()) {
                return Some((x, gains));
            }
            let step = self.newton_step(&x, &references, &free, &gains)?;
            let length = damping(&x, &free, &step);
            for (&i, change) in free.iter().zip(&step) {
                x[i] = (x[i] * libm::exp(length * change)).max(2.0 * SMALLEST_SHARE);
            }
            self.normalise(&mut x);
            if !goes_on(&x) {
                break;
            }
        }
        None
    }
}
