//! Step-size control and stiffness detection for the explicit method (Hairer, Norsett and Wanner 1993,
//! section II.4; Hairer and Wanner 1996, section IV.2).

/// On the flow's clock, where rates are of order 1.
const FIRST_STEP: f64 = 0.25;
const SAFETY_FACTOR: f64 = 0.9;
/// The bounds on the ratio of a step to the one before.
const MIN_FACTOR: f64 = 0.3;
const MAX_FACTOR: f64 = 6.0;
/// A step is lengthened by up to this factor to reach the end, so that no sliver is left.
const LAST_STEP_FACTOR: f64 = 1.01;
/// The value of h |lambda| past which a step is near the edge of the method's stability region.
const STABILITY_BOUND: f64 = 5.0;
/// The flow counts as stiff once its score is above both of these. The more strategies there are, the
/// dearer an implicit step is.
const STIFF_SCORE: usize = 30;
const STIFF_SCORE_PER_STRATEGY: usize = 4;
/// With no more explicit steps than this left, a change of method does not pay.
const FEW_STEPS_LEFT: f64 = 300.0;
/// With more strategies than this, one implicit step would take seconds, and could not be interrupted.
const MOST_IMPLICIT: usize = 400;

#[derive(Clone, Copy)]
pub struct StepController {
    step: f64,
    was_rejected: bool,
    /// Up by 2 for an accepted step past the [`STABILITY_BOUND`], and down by 1 for any other.
    stiff_score: u32,
}

impl StepController {
    pub const START: Self = Self { step: FIRST_STEP, was_rejected: false, stiff_score: 0 };

    pub fn step(&self) -> f64 {
        self.step
    }

    /// Keeps the step, and starts to watch for stiffness afresh.
    pub fn restarted(self) -> Self {
        Self { step: self.step, ..Self::START }
    }

    pub fn propose(&self, remaining: f64) -> f64 {
        if self.step * LAST_STEP_FACTOR >= remaining { remaining } else { self.step }
    }

    /// Whether the step `h` is accepted. Either way the next is h * safety * error^(-1/8), within its bounds.
    #[inline(always)]
    pub fn update(&mut self, h: f64, error: f64, stiffness: f64) -> bool {
        let is_accepted = error <= 1.0;
        let max_factor = if is_accepted && !self.was_rejected { MAX_FACTOR } else { 1.0 };
        // `max` also turns the not-a-number of a wild step into the sharpest cut.
        self.step =
            h * f64::min(f64::max(SAFETY_FACTOR / error.sqrt().sqrt().sqrt(), MIN_FACTOR), max_factor);
        self.was_rejected = !is_accepted;
        if is_accepted {
            let is_stiff = stiffness > STABILITY_BOUND * STABILITY_BOUND;
            self.stiff_score =
                if is_stiff { self.stiff_score + 2 } else { self.stiff_score.saturating_sub(1) };
        }
        is_accepted
    }

    /// Whether stability, not accuracy, holds the step back, with a long way still to go.
    pub fn is_stiff(&self, remaining: f64, strategies: usize) -> bool {
        strategies <= MOST_IMPLICIT
            && self.stiff_score as usize > STIFF_SCORE.max(STIFF_SCORE_PER_STRATEGY * strategies)
            && remaining > FEW_STEPS_LEFT * self.step
    }
}
