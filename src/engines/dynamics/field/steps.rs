//! Single steps of a field's equations: explicit ones of order 8, and for stiff stretches the linearly implicit
//! Euler method, extrapolated to order 6 (Hairer and Wanner 1996, section IV.9).

use nalgebra::{DMatrix, DVector};

use super::equations::Equations;
use crate::engines::dynamics::butcher::{FIFTH_ORDER_ERROR, STAGES, THIRD_ORDER_ERROR, WEIGHTS};
use crate::engines::dynamics::dormand_prince::THIRD_ORDER_WEIGHT;
use crate::engines::dynamics::extrapolation::extrapolate;
use crate::math::float::largest;
use crate::math::{Matrix, eigen};

const EXTRAPOLATIONS: usize = 6;
/// The step of a forward difference, relative to a coordinate's unit. It is far narrower than a ramp.
const DIFFERENCE_STEP: f64 = 1e-8;

/// Where a step begins.
pub struct Start {
    pub clock: f64,
    pub y: Vec<f64>,
    pub slope: Vec<f64>,
    /// With it the step is implicit.
    pub jacobian: Option<DMatrix<f64>>,
}

pub struct Step {
    pub next: Vec<f64>,
    /// The slope at `next`.
    pub slope: Vec<f64>,
    /// An estimate of the error, and for an explicit step a rougher one.
    errors: [Vec<f64>; 2],
}

impl Step {
    /// The error in units of the `tolerances`, combined as Dormand and Prince do.
    pub fn error(&self, tolerances: &[f64]) -> f64 {
        let [fine, rough] = self.errors.each_ref().map(|errors| {
            errors.iter().zip(tolerances).map(|(error, tolerance)| (error / tolerance).powi(2)).sum::<f64>()
        });
        fine / (fine + THIRD_ORDER_WEIGHT * rough + f64::MIN_POSITIVE).sqrt()
    }
}

impl Start {
    /// `None` if the step to the clock `to` meets a state at which an expression has no value.
    pub fn step(&self, equations: &mut Equations, to: f64) -> Option<Step> {
        let (change, errors) = match &self.jacobian {
            Some(jacobian) => self.implicit(equations, jacobian, to)?,
            None => self.explicit(equations, to)?,
        };
        let next: Vec<f64> = self.y.iter().zip(change).map(|(y, change)| y + change).collect();
        let mut slope = vec![0.0; next.len()];
        equations.derivative(to, &next, &mut slope).then_some(Step { next, slope, errors })
    }

    fn explicit(&self, equations: &mut Equations, to: f64) -> Option<(Vec<f64>, [Vec<f64>; 2])> {
        let (n, h) = (self.y.len(), to - self.clock);
        let (mut slopes, mut state) = (self.slope.clone(), self.y.clone());
        slopes.resize(STAGES * n, 0.0);
        let combined = |slopes: &[f64], weights: &[f64], k: usize| {
            h * weights.iter().enumerate().map(|(stage, weight)| weight * slopes[stage * n + k]).sum::<f64>()
        };
        for (stage, weights) in (1..STAGES).zip(WEIGHTS) {
            for k in 0..n {
                state[k] = self.y[k] + combined(&slopes, weights, k);
            }
            let clock = (self.clock + h * weights.iter().sum::<f64>()).min(to);
            equations.derivative(clock, &state, &mut slopes[stage * n..][..n]).then_some(())?;
        }
        let [change, fifth, third] = [WEIGHTS[STAGES - 1], &FIFTH_ORDER_ERROR, &THIRD_ORDER_ERROR]
            .map(|weights| (0..n).map(|k| combined(&slopes, weights, k)).collect());
        Some((change, [fifth, third]))
    }

    /// Row j takes j steps (I - hJ) d = h F, and the rows are extrapolated to h = 0.
    fn implicit(
        &self,
        equations: &mut Equations,
        jacobian: &DMatrix<f64>,
        to: f64,
    ) -> Option<(Vec<f64>, [Vec<f64>; 2])> {
        let (n, mut rate) = (self.y.len(), self.slope.clone());
        let [best, rougher] = extrapolate(EXTRAPOLATIONS, |parts| {
            let h = (to - self.clock) / parts as f64;
            let (solver, mut change) = ((DMatrix::identity(n, n) - jacobian * h).lu(), DVector::zeros(n));
            for part in 1..=parts {
                let state: Vec<f64> = self.y.iter().zip(&change).map(|(y, change)| y + change).collect();
                equations
                    .derivative((self.clock + h * part as f64).min(to), &state, &mut rate)
                    .then_some(())?;
                change += solver.solve(&(DVector::from_column_slice(&rate) * h))?;
            }
            Some(change.data.into())
        })?;
        let error = best.iter().zip(rougher).map(|(best, rougher)| best - rougher).collect();
        Some((best, [error, Vec::new()]))
    }

    /// By differences, towards whichever side the expressions have a value.
    pub fn find_jacobian(&self, equations: &mut Equations) -> DMatrix<f64> {
        let (n, mut rate) = (self.y.len(), self.slope.clone());
        let mut jacobian = DMatrix::zeros(n, n);
        for column in (0..equations.dimension()).filter(|&k| self.y[k].is_finite()) {
            let own = self.y[column].abs();
            let stock = column.checked_sub(equations.system.strategies());
            let typical = own.max(DIFFERENCE_STEP.sqrt() * stock.map_or(1.0, |k| equations.system.scales[k]));
            for change in [1.0, -1.0].map(|sign| sign * DIFFERENCE_STEP * equations.unit(column, typical)) {
                let mut moved = self.y.clone();
                moved[column] += change;
                if moved != self.y && equations.derivative(self.clock, &moved, &mut rate) {
                    for row in 0..n {
                        jacobian[(row, column)] =
                            (rate[row] - self.slope[row]) / (moved[column] - self.y[column]);
                    }
                    break;
                }
            }
        }
        jacobian
    }
}

/// The largest size of an eigenvalue, among the first coordinates of this `dimension`.
pub fn spectral_radius(jacobian: &DMatrix<f64>, dimension: usize) -> f64 {
    let values = eigen::approximate(&Matrix::from_fn(dimension, dimension, |i, j| jacobian[(i, j)]));
    largest(values.iter().map(|z| libm::hypot(z.re, z.im)))
}
