//! Rest points and eigenvalues of any flow, numerically. The search may miss some.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;

use super::flow::Flow;
use crate::control::Control;
use crate::error::Result;
use crate::math::Matrix;
use crate::math::eigen::{self, Eigenvalue};
use crate::math::float::distance;
use crate::math::random::Seed;

const NEWTON_STEPS: usize = 60;
const RESIDUAL: f64 = 1e-12;
const SAME_POINT: f64 = 1e-6;
const MOST_POINTS: usize = 24;

impl Flow {
    /// Pairs (i, leader): moving weight from the commonest of a population to i stays in the simplex.
    fn directions(&self, x: &[f64], among: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
        let within = |block: &std::ops::Range<usize>| {
            let leader = block.clone().max_by(|&i, &j| x[i].total_cmp(&x[j])).unwrap_or(block.start);
            block.clone().filter(|&i| i != leader && among(i)).map(|i| (i, leader)).collect::<Vec<_>>()
        };
        self.populations.iter().flat_map(within).collect()
    }

    /// The eigenvalues at a rest point, on the flow's clock.
    pub fn eigenvalues(&self, x: &[f64]) -> Vec<Eigenvalue> {
        let directions = self.directions(x, |_| true);
        let speeds = |x: &[f64]| {
            let velocity = self.velocity(x);
            directions.iter().map(|&(i, _)| velocity[i]).collect()
        };
        let mut values = eigen::approximate(&jacobian(x, &directions, speeds));
        eigen::sort(&mut values);
        values
    }

    /// Newton's method from `x`, among the strategies present in it.
    fn polish(&self, mut x: Vec<f64>) -> Option<Vec<f64>> {
        for _ in 0..NEWTON_STEPS {
            let directions = self.directions(&x, |i| x[i] > 0.0);
            // Payoff differences vanish only inside the face, where the speeds would vanish on its edges too.
            let residuals = |x: &[f64]| -> Vec<f64> {
                let values = if self.is_logarithmic() { self.payoffs_at(x) } else { self.velocity(x) };
                directions
                    .iter()
                    .map(|&(i, leader)| values[i] - if self.is_logarithmic() { values[leader] } else { 0.0 })
                    .collect()
            };
            let (here, k) = (residuals(&x), directions.len());
            if here.iter().all(|residual| residual.abs() < RESIDUAL) {
                return Some(x);
            }
            let slopes = DMatrix::from_row_slice(k, k, jacobian(&x, &directions, residuals).entries());
            let mut change = vec![0.0; x.len()];
            for (&(i, leader), step) in
                directions.iter().zip(slopes.lu().solve(&DVector::from_vec(here))?.iter())
            {
                (change[i], change[leader]) = (change[i] - step, change[leader] + step);
            }
            let room = x
                .iter()
                .zip(&change)
                .filter(|(_, change)| **change < 0.0)
                .map(|(share, change)| -0.9 * share / change);
            let length = room.fold(1.0, f64::min);
            x.iter_mut().zip(&change).for_each(|(share, change)| *share += length * change);
        }
        None
    }

    /// Rest points reached from the `hints` and from `tries` fixed starts on the strategies `used`.
    pub fn rest_points_on(
        &self,
        used: &[usize],
        hints: Vec<Vec<f64>>,
        tries: usize,
        control: &Control,
    ) -> Result<Vec<Vec<f64>>> {
        let mut generator = Seed(0).generator();
        let random = (0..tries).map(|attempt| {
            let mut x = vec![0.0; self.len()];
            used.iter().for_each(|&i| {
                x[i] = libm::pow(-libm::log(generator.sample(rand::distr::Open01)), (attempt % 3 + 1) as f64)
            });
            self.normalise(&mut x);
            x
        });
        let mut found: Vec<Vec<f64>> = Vec::new();
        for start in hints.into_iter().chain(random) {
            control.check()?;
            let is_inside = |x: &Vec<f64>| !self.is_logarithmic() || used.iter().all(|&i| x[i] > SAME_POINT);
            let point = self
                .polish(start)
                .filter(|x| is_inside(x) && found.iter().all(|known| distance(known, x) > SAME_POINT));
            found.extend(point.filter(|_| found.len() < MOST_POINTS));
        }
        Ok(found)
    }
}

/// One-sided differences of second order, which never leave the simplex.
fn jacobian(x: &[f64], directions: &[(usize, usize)], function: impl Fn(&[f64]) -> Vec<f64>) -> Matrix<f64> {
    const STEP: f64 = 1e-6;
    let here = function(x);
    let column = |&(i, leader): &(usize, usize)| {
        let [near, far] = [STEP, 2.0 * STEP].map(|step| {
            let mut moved = x.to_vec();
            (moved[i], moved[leader]) = (x[i] + step, x[leader] - step);
            function(&moved)
        });
        (0..here.len()).map(|k| (4.0 * near[k] - far[k] - 3.0 * here[k]) / (2.0 * STEP)).collect::<Vec<f64>>()
    };
    Matrix::new(directions.len(), here.len(), directions.iter().flat_map(column).collect()).transpose()
}
