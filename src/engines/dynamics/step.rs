//! The two ends of an explicit step of `L` populations, and the measure of its error. Both explicit methods fill these in.

use super::flow::{Flow, ROUNDING, Workspace};
use crate::math::lanes::Lanes;

pub struct Step<const L: usize> {
    pub y: Vec<Lanes<L>>,
    /// The rates and the frequencies at `y`.
    pub slope: Vec<Lanes<L>>,
    pub x: Vec<Lanes<L>>,
    pub next: Vec<Lanes<L>>,
    pub next_slope: Vec<Lanes<L>>,
    /// The mean frequencies over the step.
    pub mean: Vec<Lanes<L>>,
    /// After a step, it holds the evaluation at `next`.
    pub work: Workspace<L>,
}

pub struct Estimate<const L: usize> {
    /// At most 1 for a step that meets the tolerance. It grows as the eighth power of the step.
    pub error: Lanes<L>,
    /// (h |lambda|)^2, for the dominant eigenvalue lambda of the flow's Jacobian. Both methods are stable up to about 6^2.
    pub stiffness: Lanes<L>,
}

impl<const L: usize> Step<L> {
    pub fn new(flow: &Flow) -> Self {
        let zeros = || vec![Lanes::ZERO; flow.len()];
        let work = Workspace::new(flow);
        Self {
            y: zeros(),
            slope: zeros(),
            x: zeros(),
            next: zeros(),
            next_slope: zeros(),
            mean: zeros(),
            work,
        }
    }

    #[inline(always)]
    pub fn size(&self, i: usize) -> Lanes<L> {
        self.y[i].abs().max(self.next[i].abs())
    }

    /// The error allowed in a logarithm. An absent strategy has y = -inf, so that any error is allowed.
    #[inline(always)]
    pub fn log_tolerance(&self, i: usize, accuracy: f64) -> Lanes<L> {
        self.size(i) * ROUNDING + accuracy
    }

    /// Weighs the square of a logarithm's change. That of a vanished type acts on nothing, and would only dilute the stiffness.
    #[inline(always)]
    pub fn weighted_square(&self, i: usize, change: Lanes<L>) -> Lanes<L> {
        (change * change).zip(self.work.x[i], |square, share| if share > 0.0 { square * share } else { 0.0 })
    }
}
