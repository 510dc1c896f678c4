//! One explicit Runge-Kutta step of order 8 on `L` populations at once, and its error estimate.
//! A single run is the case `L = 1`, so both have the same error control, bit for bit.

use super::butcher::{FIFTH_ORDER_ERROR, STAGES, THIRD_ORDER_ERROR, WEIGHTS};
use super::flow::{Flow, ROUNDING, Workspace};
use crate::math::lanes::Lanes;

/// The weight of the third-order estimate in the error, as Dormand and Prince chose it.
pub const THIRD_ORDER_WEIGHT: f64 = 0.01;

pub struct Stepper<const L: usize> {
    pub y: Vec<Lanes<L>>,
    pub next: Vec<Lanes<L>>,
    /// The slopes k_s of all stages, then that at `next`.
    slopes: Vec<Lanes<L>>,
    /// The state g at which the last stage took its slope.
    last_stage: Vec<Lanes<L>>,
    /// The mean frequencies over the step.
    pub mean: Vec<Lanes<L>>,
    /// The frequencies at `y`.
    first_x: Vec<Lanes<L>>,
    pub work: Workspace<L>,
}

pub struct Estimate<const L: usize> {
    /// The error in units of the tolerance.
    pub error: Lanes<L>,
    /// (h |lambda|)^2, for the dominant eigenvalue lambda of the flow's Jacobian.
    pub stiffness: Lanes<L>,
}

/// The sum of w_s k_s over the stages, in coordinate `i` of `n`.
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
    pub fn new(flow: &Flow) -> Self {
        let n = flow.len();
        let zeros = || vec![Lanes::ZERO; n];
        let slopes = vec![Lanes::ZERO; n * (STAGES + 1)];
        Self {
            y: zeros(),
            next: zeros(),
            slopes,
            last_stage: zeros(),
            mean: zeros(),
            first_x: zeros(),
            work: Workspace::new(flow),
        }
    }

    pub fn load(&mut self, lane: usize, state: &[f64]) {
        for (y, &value) in self.y.iter_mut().zip(state) {
            y.0[lane] = value;
        }
    }

    /// Evaluates the flow at `y`; needed after loading.
    #[inline(always)]
    pub fn evaluate_start(&mut self, flow: &Flow) {
        flow.rate(&self.y, &mut self.slopes[..self.y.len()], &mut self.work);
        self.first_x.copy_from_slice(&self.work.x);
    }

    /// Puts every lane where a single run is, whose start has been evaluated.
    pub fn start_from(&mut self, single: &Stepper<1>) {
        let spread = |lanes: &mut [Lanes<L>], values: &[Lanes<1>]| {
            lanes.iter_mut().zip(values).for_each(|(lanes, value)| *lanes = Lanes::splat(value.0[0]));
        };
        spread(&mut self.y, &single.y);
        spread(&mut self.slopes, single.slope());
        spread(&mut self.first_x, &single.first_x);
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
        self.compute_stages(flow, h);
        if !flow.is_logarithmic() {
            flow.find_absolute_tolerances(accuracy, &mut self.work);
        }
        self.estimate(flow, h, accuracy)
    }

    /// k_s = F(y + h sum a_sj k_j), and next = y + h sum b_s k_s. The same weights b give the mean of x.
    #[inline(always)]
    pub fn compute_stages(&mut self, flow: &Flow, h: Lanes<L>) {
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
            flow.rate(&self.next, &mut self.slopes[stage * n..][..n], &mut self.work);
            if let Some(&weight) = step_weights.get(stage) {
                for i in 0..n {
                    self.mean[i] += self.work.x[i] * weight;
                }
            }
        }
    }

    /// With E5 and E3 the squared norms of the embedded errors, each coordinate over its tolerance,
    /// error = E5 / sqrt(n (E5 + 0.01 E3)). The stiffness is |h (F(next) - F(g))|^2 / |next - g|^2.
    #[inline(always)]
    fn estimate(&self, flow: &Flow, h: Lanes<L>, accuracy: f64) -> Estimate<L> {
        let n = self.y.len();
        let (mut fifth, mut third) = (Lanes::ZERO, Lanes::ZERO);
        let (mut slope_norm, mut state_norm) = (Lanes::ZERO, Lanes::ZERO);
        for i in 0..n {
            let size = self.y[i].abs().max(self.next[i].abs());
            let square = |value: Lanes<L>| value * value;
            let slope_change = (self.slopes[STAGES * n + i] - self.slopes[(STAGES - 1) * n + i]) * h;
            let state_change = self.next[i] - self.last_stage[i];
            let error_weight = if flow.is_logarithmic() {
                // The logarithm of a vanished type acts on nothing, and would only dilute the stiffness.
                let weigh = |value: f64, share: f64| if share > 0.0 { value * share } else { 0.0 };
                slope_norm += square(slope_change).zip(self.work.x[i], weigh);
                state_norm += square(state_change).zip(self.work.x[i], weigh);
                // An absent strategy has y = -inf; its tolerance is infinite, and its error counts as 0.
                h / (size * ROUNDING + accuracy)
            } else {
                let per_tolerance = Lanes::splat(1.0) / (size * accuracy + self.work.atol[i]);
                slope_norm += square(slope_change * per_tolerance);
                state_norm += square(state_change * per_tolerance);
                (h * per_tolerance).map(|weight| weight.min(f64::MAX))
            };
            fifth += square(combine(&self.slopes, n, i, &FIFTH_ORDER_ERROR) * error_weight);
            third += square(combine(&self.slopes, n, i, &THIRD_ORDER_ERROR) * error_weight);
        }
        let error =
            fifth / ((fifth + third * THIRD_ORDER_WEIGHT) * n as f64 + f64::MIN_POSITIVE).map(f64::sqrt);
        Estimate { error, stiffness: slope_norm / state_norm }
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
            choose(&mut self.first_x[i], self.work.x[i]);
        }
    }
}
