//! Telling whether a population has come to rest.

use super::flow::Flow;
use super::gains::{Gain, ROUNDING_MARGIN};
use super::law::Law;
use crate::math::float::distance;
use crate::math::lanes::{LOG_UNDERFLOW, exp};

/// A run with no `time` shows at least this much of the flow's time.
pub const SHORTEST_RUN: f64 = 10.0;
/// With more common strategies than this, the gains alone decide whether a population rests.
const MOST_NEWTON_UNKNOWNS: usize = 60;
/// The part of the tolerated distance that one vanishing type may still cause is one in this many.
const DISTANCE_PARTS: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Settled,
    Cycling,
    Moving,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Settled => "settled",
            Self::Cycling => "cycling",
            Self::Moving => "moving",
        }
    }
}

/// How nearly a population must rest.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// The largest relative gain that counts as none, and the largest share that counts as rare.
    pub gain: f64,
    /// How far off the rest point itself may be, in any frequency.
    pub distance: f64,
}

impl Tolerance {
    /// For a run with no `time` to stop.
    pub const FINISHED: Self = Self { gain: 1e-9, distance: 1e-7 };
    /// For a state that was computed, not approached.
    pub const COMPUTED: Self = Self::FINISHED;

    /// For a run to be reported as settled. It cannot be seen to rest more finely than it is integrated.
    pub fn settled(accuracy: f64) -> Self {
        const GAIN_PER_ACCURACY: f64 = 10.0;
        const STRICTEST_GAIN: f64 = 1e-6;
        const LOOSEST_GAIN: f64 = 1e-4;
        const DISTANCE: f64 = 1e-3;
        Self { gain: (GAIN_PER_ACCURACY * accuracy).clamp(STRICTEST_GAIN, LOOSEST_GAIN), distance: DISTANCE }
    }
}

/// Which strategies are there at all, however rare.
pub fn presence(logs: &[f64]) -> Vec<bool> {
    logs.iter().map(|log| log.is_finite()).collect()
}

impl Flow {
    /// Whether the common types are in balance, and no rare type is spreading. One that is not
    /// `present` counts only if the rule can bring it in.
    pub fn is_at_rest(&self, x: &[f64], present: &[bool], tolerance: Tolerance) -> bool {
        let references = self.references(x);
        let gains = self.gains(x, &references);
        let is_vanishing =
            |i: usize| x[i] <= tolerance.gain && gains[i].relative < 0.0 && !gains[i].has_inflow;
        let are_gains_small = |gains: &[Gain]| {
            gains.iter().enumerate().all(|(i, gain)| match gain.relative {
                relative if x[i] > tolerance.gain => relative.abs() <= tolerance.gain,
                relative => relative <= tolerance.gain || !present[i] && !gain.has_inflow,
            })
        };
        if !(0..x.len()).any(|i| x[i] > 0.0 && is_vanishing(i)) {
            return are_gains_small(&gains) && self.rests_near(x, &gains, present, tolerance);
        }
        // Types that die out for good must not keep the verdict waiting, nor may they be what props it up.
        let without = |is_gone: &dyn Fn(usize) -> bool| -> Vec<f64> {
            (0..x.len()).map(|i| if is_gone(i) { 0.0 } else { x[i] }).collect()
        };
        let influences = self.influences(x, &references, is_vanishing);
        let without_negligible =
            without(&|j| is_vanishing(j) && self.is_negligible(j, &influences, &gains, tolerance));
        let their_gains = self.gains(&without_negligible, &references);
        if !are_gains_small(&their_gains)
            || !self.rests_near(&without_negligible, &their_gains, present, tolerance)
        {
            return false;
        }
        let limit = without(&is_vanishing);
        limit == without_negligible
            || self.rests_near(&limit, &self.gains(&limit, &references), present, tolerance)
    }

    /// For each encounter, the most that it adds to the gain of a strategy that is here to stay.
    fn influences(&self, x: &[f64], references: &[usize], is_vanishing: impl Fn(usize) -> bool) -> Vec<f64> {
        let (table, chances) = (&self.payoffs.table, self.payoffs.chances(x));
        let mut influences = vec![0.0f64; chances.len()];
        for i in (0..x.len()).filter(|&i| i != references[i] && !is_vanishing(i)) {
            for (k, influence) in influences.iter_mut().enumerate() {
                *influence = influence.max((table[(i, k)] - table[(references[i], k)]).abs() * chances[k]);
            }
        }
        influences
    }

    /// A type that decays at the rate r, and adds g to another's gain, will change that one's logarithm by g/r in all.
    fn is_negligible(&self, j: usize, influences: &[f64], gains: &[Gain], tolerance: Tolerance) -> bool {
        let influence: f64 =
            (0..influences.len()).filter(|&k| self.payoffs.involves(k, j)).map(|k| influences[k]).sum();
        // Under BNN nothing moves faster than the last of a poor strategy leave, so their small share tells all.
        // The same holds for best responses.
        matches!(self.law, Law::Bnn | Law::BestResponse)
            || influence <= -gains[j].value * tolerance.distance / DISTANCE_PARTS
    }

    /// Small gains do not prove rest: where fast and slow forces act together, the slow ones are small
    /// all along the way. So this looks for the rest point itself, and judges the rare types there.
    fn rests_near(&self, x: &[f64], gains: &[Gain], present: &[bool], tolerance: Tolerance) -> bool {
        // Mutation or noisy choice can balance selection at any share, however small.
        let is_sustained = |gain: &Gain| {
            matches!(self.law, Law::Logit { .. } | Law::Mutator(_))
                && gain.has_inflow
                && gain.relative.abs() <= tolerance.gain
        };
        let may_move: Vec<bool> =
            x.iter().zip(gains).map(|(&share, gain)| share > tolerance.gain || is_sustained(gain)).collect();
        if may_move.iter().filter(|&&moves| moves).count() > MOST_NEWTON_UNKNOWNS {
            return true;
        }
        let is_near = |point: &[f64]| distance(point, x) <= tolerance.distance;
        self.newton_solve(x.to_vec(), &may_move, is_near).is_some_and(|(_, gains)| {
            let spreads = |(gain, &is_present): (&Gain, &bool)| {
                (is_present || gain.has_inflow) && gain.relative > ROUNDING_MARGIN * self.rounding_error()
            };
            !gains.iter().zip(present).any(spreads)
        })
    }

    /// Whether a run with no `time` has settled well enough to stop.
    pub fn may_stop(&self, x: &[f64], present: &[bool], clock: f64) -> bool {
        clock >= SHORTEST_RUN && self.is_at_rest(x, present, Tolerance::FINISHED)
    }

    /// The growth rates of the logarithms, if all types large enough for a float are at rest to within rounding.
    pub fn steady_growth_rates(&self, logs: &[f64]) -> Option<Vec<f64>> {
        let x: Vec<f64> = logs.iter().map(|&log| exp(log)).collect();
        let (gains, rounding_error) = (self.gains_at(&x), self.rounding_error());
        let is_tied = |gain: &Gain| gain.relative.abs() <= rounding_error;
        if self.is_logarithmic() {
            let growth: Vec<f64> =
                gains.iter().map(|gain| if is_tied(gain) { 0.0 } else { gain.value }).collect();
            let is_steady = growth.iter().zip(logs).all(|(&rate, &log)| rate == 0.0 || log < LOG_UNDERFLOW);
            return is_steady.then_some(growth);
        }
        let is_steady = if matches!(self.law, Law::Bnn) {
            // Players leave only as fast as the best earn above the mean, so the last of a poor strategy linger.
            let mean =
                |part: fn(&Gain) -> f64| x.iter().zip(&gains).map(|(x, gain)| x * part(gain)).sum::<f64>();
            gains.iter().all(|gain| gain.relative <= rounding_error)
                && -mean(|gain| gain.value) <= rounding_error * mean(|gain| gain.size)
        } else {
            let stays_absent = |gain: &Gain| gain.value < 0.0 || !gain.has_inflow;
            gains.iter().zip(&x).all(|(gain, &share)| is_tied(gain) || share == 0.0 && stays_absent(gain))
        };
        is_steady.then(|| vec![0.0; x.len()])
    }
}
