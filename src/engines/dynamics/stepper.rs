//! Explicit steps on `L` populations at once, by the method that suits the flow.
//! A single run is the case `L = 1`, so both have the same error control, bit for bit.

use super::dormand_prince::Stages;
use super::flow::Flow;
use super::run::Segment;
use super::step::{Estimate, Step};
use super::taylor::Series;
use crate::math::lanes::Lanes;

enum Method<const L: usize> {
    Taylor(Series<L>),
    DormandPrince(Stages<L>),
}

pub struct Stepper<const L: usize> {
    pub step: Step<L>,
    method: Method<L>,
}

impl<const L: usize> Stepper<L> {
    /// A run that waits to settle is held to short steps, where a series gains little. It also ends at one of its
    /// steps, so that another method would report another `time`.
    pub fn new(flow: &Flow, segment: Segment) -> Self {
        let method = if flow.is_logarithmic() && flow.payoffs.is_of_pairs() && segment.step_limit.is_none() {
            Method::Taylor(Series::new(flow))
        } else {
            Method::DormandPrince(Stages::new(flow))
        };
        Self { step: Step::new(flow), method }
    }

    pub fn load(&mut self, lane: usize, state: &[f64]) {
        for (y, &value) in self.step.y.iter_mut().zip(state) {
            y.0[lane] = value;
        }
    }

    /// Evaluates the flow at `y`; needed after loading.
    #[inline(always)]
    pub fn evaluate_start(&mut self, flow: &Flow) {
        let Step { y, slope, x, work, .. } = &mut self.step;
        flow.rate(y, slope, work);
        x.copy_from_slice(&work.x);
    }

    /// Computes `next`, a step `h` from `y`.
    #[inline(always)]
    pub fn attempt(&mut self, flow: &Flow, h: Lanes<L>, accuracy: f64) -> Estimate<L> {
        match &mut self.method {
            Method::Taylor(series) => series.attempt(&mut self.step, flow, h, accuracy),
            Method::DormandPrince(stages) => stages.attempt(&mut self.step, flow, h, accuracy),
        }
    }

    /// Makes `next` the present state in the lanes whose step was accepted.
    #[inline(always)]
    pub fn commit(&mut self, accepted: [bool; L]) {
        let Step { y, slope, x, next, next_slope, work, .. } = &mut self.step;
        let choose = |old: &mut Lanes<L>, new: Lanes<L>| {
            for lane in 0..L {
                old.0[lane] = if accepted[lane] { new.0[lane] } else { old.0[lane] };
            }
        };
        for i in 0..y.len() {
            choose(&mut y[i], next[i]);
            choose(&mut slope[i], next_slope[i]);
            choose(&mut x[i], work.x[i]);
        }
    }
}

impl Stepper<1> {
    /// The logarithms of the frequencies at these times within the last step `h`. Looking never alters the path.
    pub fn logs_after(&self, flow: &Flow, h: f64, elapsed: &[f64]) -> Vec<Vec<f64>> {
        match &self.method {
            Method::Taylor(series) => series.logs_after(&self.step, flow, h, elapsed),
            Method::DormandPrince(_) => Stages::logs_after(&self.step, flow, h, elapsed),
        }
    }

    /// Cuts coordinate `i` of the last step `h` into pieces that a cubic follows well. `visit` gets the part of the
    /// step that is left after each piece, and then its two values and its two slopes times its length.
    #[inline(always)]
    pub fn pieces(&self, i: usize, h: f64, mut visit: impl FnMut(f64, [f64; 4])) {
        let Step { y, next, slope, next_slope, .. } = &self.step;
        let whole = [y[i], next[i], slope[i] * h, next_slope[i] * h].map(|lane| lane.0[0]);
        match &self.method {
            Method::Taylor(series) if series.may_turn(i) => series.pieces(i, whole, visit),
            _ => visit(0.0, whole),
        }
    }
}
