//! One explicit Runge-Kutta step of order 8, for any flow, and its error estimate.

use fearless_simd::{Level, dispatch};

use super::butcher::{FIFTH_ORDER_ERROR, STAGES, THIRD_ORDER_ERROR, WEIGHTS};
use super::flow::{Flow, values};
use super::step::{Estimate, Step};
use crate::math::lanes::Lanes;

/// The weight of the third-order estimate in the error, as Dormand and Prince chose it.
pub const THIRD_ORDER_WEIGHT: f64 = 0.01;
/// How much of a step can be lost when it is added to the clock and taken off again.
const ROUNDED_STEP: f64 = 1e-12;
/// The samples within a step that are computed side by side.
const SAMPLE_LANES: usize = 8;

pub struct Stages<const L: usize> {
    /// The slopes k_s of all stages.
    slopes: Vec<Lanes<L>>,
    /// The state g at which the last stage took its slope.
    last_stage: Vec<Lanes<L>>,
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

impl<const L: usize> Stages<L> {
    pub fn new(flow: &Flow) -> Self {
        let n = flow.len();
        Self { slopes: vec![Lanes::ZERO; n * STAGES], last_stage: vec![Lanes::ZERO; n] }
    }

    #[inline(always)]
    pub fn attempt(&mut self, step: &mut Step<L>, flow: &Flow, h: Lanes<L>, accuracy: f64) -> Estimate<L> {
        self.compute(step, flow, h);
        flow.rate(&step.next, &mut step.next_slope, &mut step.work);
        if !flow.is_logarithmic() {
            flow.find_absolute_tolerances(accuracy, &mut step.work);
        }
        self.estimate(step, flow, h, accuracy)
    }

    /// k_s = F(y + h sum a_sj k_j), and next = y + h sum b_s k_s. The same weights b give the mean of x.
    #[inline(always)]
    fn compute(&mut self, step: &mut Step<L>, flow: &Flow, h: Lanes<L>) {
        let (n, step_weights) = (step.y.len(), WEIGHTS[STAGES - 1]);
        for i in 0..n {
            self.slopes[i] = step.slope[i];
            step.mean[i] = step.x[i] * step_weights[0];
        }
        for stage in 1..=STAGES {
            if stage == STAGES {
                std::mem::swap(&mut step.next, &mut self.last_stage);
            }
            for i in 0..n {
                step.next[i] = step.y[i] + h * combine(&self.slopes, n, i, WEIGHTS[stage - 1]);
            }
            if let Some(&weight) = step_weights.get(stage) {
                flow.rate(&step.next, &mut self.slopes[stage * n..][..n], &mut step.work);
                for i in 0..n {
                    step.mean[i] += step.work.x[i] * weight;
                }
            }
        }
    }

    /// With E5 and E3 the squared norms of the embedded errors, each coordinate over its tolerance,
    /// error = E5 / sqrt(n (E5 + 0.01 E3)). The stiffness is |h (F(next) - F(g))|^2 / |next - g|^2.
    #[inline(always)]
    fn estimate(&self, step: &Step<L>, flow: &Flow, h: Lanes<L>, accuracy: f64) -> Estimate<L> {
        let n = step.y.len();
        let (mut fifth, mut third) = (Lanes::ZERO, Lanes::ZERO);
        let (mut slope_norm, mut state_norm) = (Lanes::ZERO, Lanes::ZERO);
        for i in 0..n {
            let square = |value: Lanes<L>| value * value;
            let slope_change = (step.next_slope[i] - self.slopes[(STAGES - 1) * n + i]) * h;
            let state_change = step.next[i] - self.last_stage[i];
            let error_weight = if flow.is_logarithmic() {
                slope_norm += step.weighted_square(i, slope_change);
                state_norm += step.weighted_square(i, state_change);
                h / step.log_tolerance(i, accuracy)
            } else {
                let per_tolerance = Lanes::splat(1.0) / (step.size(i) * accuracy + step.work.atol[i]);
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
}

impl Stages<SAMPLE_LANES> {
    /// Inside a step, a shorter step from the same start gives the state.
    pub fn logs_after(single: &Step<1>, flow: &Flow, h: f64, elapsed: &[f64]) -> Vec<Vec<f64>> {
        if matches!(*elapsed, [0.0, end] if end >= h * (1.0 - ROUNDED_STEP)) {
            return [&single.y, &single.next].map(|state| flow.logs_of(values(state))).into();
        }
        let spread = |values: &[Lanes<1>]| values.iter().map(|value| Lanes::splat(value.0[0])).collect();
        let (y, slope, x) = (spread(&single.y), spread(&single.slope), spread(&single.x));
        let (mut step, mut stages) = (Step { y, slope, x, ..Step::new(flow) }, Self::new(flow));
        let mut logs = Vec::with_capacity(elapsed.len());
        for batch in elapsed.chunks(SAMPLE_LANES) {
            let lengths = Lanes(std::array::from_fn(|lane| batch[lane.min(batch.len() - 1)]));
            dispatch!(Level::new(), _ => stages.compute(&mut step, flow, lengths));
            logs.extend((0..batch.len()).map(|lane| flow.logs_of(step.next.iter().map(|y| y.0[lane]))));
        }
        logs
    }
}
