//! A flow as the implicit solver sees it: smooth, and in coordinates that are well scaled.

use std::cell::RefCell;

use ivp::ivp::FirstOrderSystem;

use super::flow::{Flow, Workspace, single, values};
use super::gains::ROUNDING_MARGIN;
use super::law::Law;
use crate::math::Matrix;
use crate::math::float::exponentials;
use crate::math::lanes::Lanes;

/// The step of a forward difference, relative to max(|z|, 1). A long one keeps rounding out of the slow
/// directions, but a cold logit rule bends sharply.
const DIFFERENCE_STEP: f64 = 1e-6;
const LOGIT_DIFFERENCE_STEP: f64 = 1e-9;

/// The flow in coordinates z that suit the solver, with y_i = origin_i + unit_i z_i.
///
/// Each population's reference strategy is left out, since the others determine it. A share is its own unit, so that a
/// rare one is not swamped when the solver mixes the equations.
///
/// Smith's rule and BNN rest on a kink, where Newton's method fails. So each of their switches stays on or off
/// as it was at the start, and the system holds only until one of them flips.
pub struct StiffSystem<'a> {
    pub flow: &'a Flow,
    origin: Vec<f64>,
    units: Vec<f64>,
    pub references: Vec<usize>,
    is_on: Matrix<bool>,
    free: Vec<usize>,
    work: RefCell<Workspace<1>>,
}

impl<'a> StiffSystem<'a> {
    /// Also gives the starting point in z.
    pub fn new(flow: &'a Flow, logs: &[f64], accuracy: f64) -> (Self, Vec<f64>) {
        let (start, references, mut work) =
            (flow.state_of(logs), flow.references(logs), Workspace::new(flow));
        let free: Vec<usize> =
            (0..start.len()).filter(|&i| start[i].is_finite() && references[i] != i).collect();
        let mut is_on = Matrix::from_fn(start.len(), start.len(), |_, _| false);
        let (origin, units): (Vec<f64>, Vec<f64>) = if flow.is_logarithmic() {
            (start.clone(), vec![1.0; start.len()])
        } else {
            flow.rate_with(&single(&start), &mut single(&start), &mut work, |i, j, gain| {
                is_on[(i, j)] = gain.0[0] > 0.0;
                gain
            });
            flow.find_absolute_tolerances(accuracy, &mut work);
            let units = start.iter().zip(values(&work.atol)).map(|(share, atol)| share + atol / accuracy);
            (0..start.len()).map(|i| f64::from(references[i] == i)).zip(units).unzip()
        };
        let z = free.iter().map(|&i| (start[i] - origin[i]) / units[i]).collect();
        (Self { flow, origin, units, references, is_on, free, work: RefCell::new(work) }, z)
    }

    fn state(&self, z: &[f64]) -> Vec<f64> {
        let mut state = self.origin.clone();
        for (&i, z) in self.free.iter().zip(z) {
            state[i] += self.units[i] * z;
            if !self.flow.is_logarithmic() {
                state[self.references[i]] -= self.units[i] * z;
            }
        }
        state
    }

    /// Whether a switch has flipped at `z`, by more than rounding.
    pub fn has_switched(&self, z: &[f64]) -> bool {
        if !matches!(self.flow.law, Law::Smith | Law::Bnn) {
            return false;
        }
        let (state, payoffs) = (self.state(z), &self.flow.payoffs);
        let x: Vec<f64> = state.iter().map(|share| share.max(0.0)).collect();
        let chances = payoffs.chances(&x);
        let sizes: Vec<f64> = (0..x.len()).map(|i| payoffs.terms(i, &chances).1).collect();
        let mut has_switched = false;
        self.flow.rate_with(&single(&x), &mut single(&x), &mut self.work.borrow_mut(), |i, j, gain| {
            let rounding_error = ROUNDING_MARGIN
                * self.flow.rounding_error()
                * (sizes[i] + sizes[j] + sizes[self.references[i]]);
            has_switched |=
                if self.is_on[(i, j)] { gain.0[0] < -rounding_error } else { gain.0[0] > rounding_error };
            gain
        });
        has_switched
    }

    pub fn logs(&self, z: &[f64]) -> Vec<f64> {
        self.flow.logs_of(self.state(z).into_iter())
    }

    /// The absolute tolerance of each coordinate, in units of the accuracy.
    pub fn absolute_tolerances(&self, accuracy: f64) -> Vec<f64> {
        if self.flow.is_logarithmic() {
            return vec![1.0; self.free.len()];
        }
        let work = self.work.borrow();
        self.free.iter().map(|&i| work.atol[i].0[0] / accuracy / self.units[i]).collect()
    }

    /// The error that rounding causes in each coordinate over a `step`, in units of the accuracy.
    pub fn rounding_errors(&self, logs: &[f64], step: f64, accuracy: f64) -> Vec<f64> {
        let x = exponentials(logs);
        let chances = self.flow.payoffs.chances(&x);
        let terms = |i: usize| self.flow.payoffs.terms(i, &chances).1;
        let error = |&i: &usize| f64::EPSILON * (terms(i) + terms(self.references[i])) * step / accuracy;
        self.free.iter().map(error).collect()
    }
}

impl FirstOrderSystem for StiffSystem<'_> {
    fn derivative(&self, _: f64, z: &[f64], out: &mut [f64]) {
        let state = single(&self.state(z));
        let mut rate = state.clone();
        let switch = |i: usize, j: usize, gain| if self.is_on[(i, j)] { gain } else { Lanes::ZERO };
        self.flow.rate_with(&state, &mut rate, &mut self.work.borrow_mut(), switch);
        for (&i, out) in self.free.iter().zip(out) {
            let own = if self.flow.is_logarithmic() { rate[i] - rate[self.references[i]] } else { rate[i] };
            *out = own.0[0] / self.units[i];
        }
    }

    /// J_ij = (F_i(z + d e_j) - F_i(z)) / d.
    fn jac(&self, time: f64, z: &[f64], jacobian: &mut ivp::matrix::Matrix) {
        let difference =
            if matches!(self.flow.law, Law::Logit { .. }) { LOGIT_DIFFERENCE_STEP } else { DIFFERENCE_STEP };
        let (mut here, mut there) = (z.to_vec(), z.to_vec());
        self.derivative(time, z, &mut here);
        for j in 0..z.len() {
            let mut moved = z.to_vec();
            moved[j] += difference * z[j].abs().max(1.0);
            self.derivative(time, &moved, &mut there);
            for i in 0..z.len() {
                jacobian[(i, j)] = (there[i] - here[i]) / (moved[j] - z[j]);
            }
        }
    }
}
