//! One explicit Runge-Kutta step of order 8 on `L` populations at once, and its step control.
//! A single run is the case `L = 1`, so both have the same error control, bit for bit.

use super::coefficients::{FIFTH_ORDER_ERROR, STAGES, THIRD_ORDER_ERROR, WEIGHTS};
use super::flow::{Flow, Law, Workspace};
use crate::math::lanes::Lanes;

/// The error that rounding forces on a coordinate, relative to its size.
const ROUNDING: f64 = 1e-14;
/// A step times the largest rate of change of the flow, past which the method is at its limit.
const STABILITY_BOUND: f64 = 5.0;

pub struct Stepper<const L: usize> {
    pub y: Vec<Lanes<L>>,
    pub next: Vec<Lanes<L>>,
    /// The slopes of all stages, then that at `next`.
    slopes: Vec<Lanes<L>>,
    last_stage: Vec<Lanes<L>>,
    /// The mean frequencies over the step.
    pub mean: Vec<Lanes<L>>,
    first_x: Vec<Lanes<L>>,
    pub room: Workspace<L>,
}

pub struct Estimate<const L: usize> {
    /// The error in units of the tolerance.
    pub error: Lanes<L>,
    /// The square of the step times the flow's largest rate of change.
    pub stiffness: Lanes<L>,
}

#[inline(always)]
fn combine<const L: usize>(slopes: &[Lanes<L>], n: usize, i: usize, weights: &[f64]) -> Lanes<L> {
    let mut sum = slopes[i] * weights[0];
    // From the sixth stage on, the second and third have no weight.
    for stage in if weights.len() > 4 { 3 } else { 1 }..weights.len() {
        sum += slopes[stage * n + i] * weights[stage];
    }
    sum
}

impl<const L: usize> Stepper<L> {
    pub fn new(n: usize) -> Self {
        let zeros = || vec![Lanes::ZERO; n];
        let slopes = vec![Lanes::ZERO; n * (STAGES + 1)];
        Self {
            y: zeros(),
            next: zeros(),
            slopes,
            last_stage: zeros(),
            mean: zeros(),
            first_x: zeros(),
            room: Workspace::new(n),
        }
    }

    pub fn load(&mut self, lane: usize, state: &[f64]) {
        self.y.iter_mut().zip(state).for_each(|(y, &value)| y.0[lane] = value);
    }

    /// Evaluates the flow at `y`; needed after loading.
    #[inline(always)]
    pub fn prime(&mut self, flow: &Flow) {
        flow.rate(&self.y, &mut self.slopes[..self.y.len()], &mut self.room);
        self.first_x.copy_from_slice(&self.room.x);
    }

    pub fn slope(&self) -> &[Lanes<L>] {
        &self.slopes[..self.y.len()]
    }

    pub fn next_slope(&self) -> &[Lanes<L>] {
        &self.slopes[STAGES * self.y.len()..]
    }

    /// Computes `next`, a step `h` from `y`.
    #[inline(always)]
    pub fn attempt(&mut self, flow: &Flow, h: Lanes<L>, accuracy: f64) -> Estimate<L> {
        let n = self.y.len();
        let step_weights = WEIGHTS[STAGES - 1];
        for i in 0..n {
            self.mean[i] = self.first_x[i] * step_weights[0];
        }
        for stage in 1..=STAGES {
            if stage == STAGES {
                std::mem::swap(&mut self.next, &mut self.last_stage);
            }
            for i in 0..n {
                self.next[i] = self.y[i] + h * combine(&self.slopes, n, i, WEIGHTS[stage - 1]);
            }
            flow.rate(&self.next, &mut self.slopes[stage * n..][..n], &mut self.room);
            if let Some(&weight) = step_weights.get(stage) {
                for i in 0..n {
                    self.mean[i] += self.room.x[i] * weight;
                }
            }
        }
        // Mutants can be very rare and still matter, so their error is held relative to their share.
        let (absolute, relative) =
            if matches!(flow.law, Law::Mutator(_)) { (1e-290, accuracy) } else { (accuracy, ROUNDING) };
        let (mut fifth, mut third, mut turn, mut shift) =
            (Lanes::ZERO, Lanes::ZERO, Lanes::ZERO, Lanes::ZERO);
        for i in 0..n {
            // An absent strategy has y = -inf; its tolerance is infinite, and its error counts as 0.
            let unit = h / (self.y[i].abs().max(self.next[i].abs()) * relative + absolute);
            let square = |value: Lanes<L>| value * value;
            fifth += square(combine(&self.slopes, n, i, &FIFTH_ORDER_ERROR) * unit);
            third += square(combine(&self.slopes, n, i, &THIRD_ORDER_ERROR) * unit);
            // The logarithm of a vanished type acts on nothing, and would only dilute the estimate.
            let weight = if flow.is_logarithmic() { self.room.x[i] } else { Lanes::splat(1.0) };
            let weigh = |value: f64, weight: f64| if weight > 0.0 { value * weight } else { 0.0 };
            turn +=
                square(self.slopes[STAGES * n + i] - self.slopes[(STAGES - 1) * n + i]).zip(weight, weigh);
            shift += square(self.next[i] - self.last_stage[i]).zip(weight, weigh);
        }
        let error = fifth / ((fifth + third * 0.01) * n as f64 + f64::MIN_POSITIVE).map(f64::sqrt);
        Estimate { error, stiffness: h * h * turn / shift }
    }

    /// Makes `next` the present state in the lanes whose step was accepted.
    #[inline(always)]
    pub fn commit(&mut self, accepted: [bool; L]) {
        let n = self.y.len();
        let choose = |old: &mut Lanes<L>, new: Lanes<L>| {
            for lane in 0..L {
                old.0[lane] = if accepted[lane] { new.0[lane] } else { old.0[lane] };
            }
        };
        for i in 0..n {
            let slope = self.slopes[STAGES * n + i];
            choose(&mut self.y[i], self.next[i]);
            choose(&mut self.slopes[i], slope);
            choose(&mut self.first_x[i], self.room.x[i]);
        }
    }
}

/// The step control of one population.
#[derive(Clone, Copy)]
pub struct Pacer {
    step: f64,
    was_rejected: bool,
    stiff_steps: u32,
}

impl Pacer {
    pub const START: Self = Self { step: 0.25, was_rejected: false, stiff_steps: 0 };

    pub fn propose(&self, remaining: f64) -> f64 {
        if self.step * 1.01 >= remaining { remaining } else { self.step }
    }

    /// Whether the step `h` stands; either way, chooses the next one.
    #[inline(always)]
    pub fn judge(&mut self, h: f64, error: f64, stiffness: f64) -> bool {
        let is_accepted = error <= 1.0;
        let growth = if is_accepted && !self.was_rejected { 6.0 } else { 1.0 };
        // `max` also turns the not-a-number of a wild step into the sharpest cut.
        self.step = h * f64::min(f64::max(0.9 / error.sqrt().sqrt().sqrt(), 0.3), growth);
        self.was_rejected = !is_accepted;
        if is_accepted {
            let is_stiff = stiffness > STABILITY_BOUND * STABILITY_BOUND;
            self.stiff_steps =
                if is_stiff { self.stiff_steps + 2 } else { self.stiff_steps.saturating_sub(1) };
        }
        is_accepted
    }

    /// Whether stability, not accuracy, holds the step back, with a long way still to go.
    pub fn is_stiff(&self, remaining: f64) -> bool {
        self.stiff_steps > 30 && remaining > 300.0 * self.step
    }
}
