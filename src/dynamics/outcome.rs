//! Telling whether a population has settled, cycles, or is still on its way.

use super::flow::{Flow, Law, Payoffs};
use crate::math::float::largest;
use crate::math::lanes::{LOG_UNDERFLOW, exp};

/// The relative tolerance at which a population is reported as settled.
const SETTLED: f64 = 1e-6;
/// The tighter one at which a run with no `time` stops.
const FINISHED: f64 = 1e-9;
/// Such a run shows at least this much of the flow's time.
pub const SHORTEST_RUN: f64 = 10.0;
/// A logarithm that swings by more than this comes from the very edge of the simplex.
const WIDE_SWING: f64 = 20.0;
/// The one at which what is left is rounding.
const FROZEN: f64 = 1e-13;
const SMALLEST_SWING: f64 = 1e-6;
/// A crest this far above the earlier ones is growth, not the error of finding it.
const SMALLEST_RISE: f64 = 1e-4;
const LOG_OF_RARE: f64 = -3.0;
const SWINGS_KEPT: usize = 1024;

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

/// A population cannot be seen to rest more finely than it is integrated.
pub fn settled_tolerance(accuracy: f64) -> f64 {
    (10.0 * accuracy).clamp(SETTLED, 1e-4)
}

/// Which strategies are there at all, however rare.
pub fn presence(logs: &[f64]) -> Vec<bool> {
    logs.iter().map(|log| log.is_finite()).collect()
}

impl Flow {
    /// What strategy `i` earns above `leader`, and the size of the terms that cancel in it.
    fn advantage(&self, i: usize, leader: usize, x: &[f64], group_payoffs: &[f64]) -> (f64, f64) {
        match &self.payoffs {
            Payoffs::Pairs(table) => table
                .row(i)
                .iter()
                .zip(table.row(leader))
                .zip(x)
                .fold((0.0, 0.0), |sums, ((a, b), x)| (sums.0 + (a - b) * x, sums.1 + (a - b).abs() * x)),
            Payoffs::Groups { .. } => (group_payoffs[i] - group_payoffs[leader], 1.0),
        }
    }

    /// Each strategy's advantage over the commonest of its population: as it is, and relative to
    /// the terms that it is made of, which does not depend on the payoffs' scale.
    fn advantages(&self, x: &[f64]) -> Vec<(f64, f64)> {
        let group_payoffs =
            if matches!(self.payoffs, Payoffs::Groups { .. }) { self.payoffs_at(x) } else { Vec::new() };
        let mut advantages = Vec::with_capacity(x.len());
        for block in &self.populations {
            let leader = block.clone().max_by(|&i, &j| x[i].total_cmp(&x[j])).unwrap_or(block.start);
            for i in block.clone() {
                let (gain, size) = self.advantage(i, leader, x, &group_payoffs);
                advantages.push((gain, if gain == 0.0 { 0.0 } else { gain / size }));
            }
        }
        advantages
    }

    /// Whether the common types earn the same, and no rare type among the `present` earns more.
    pub fn is_at_rest(&self, x: &[f64], present: &[bool], tolerance: f64) -> bool {
        if !self.is_logarithmic() {
            // Under BNN the speed falls as the square of the distance that is left.
            let slowest = if matches!(self.law, Law::Bnn) { 0.01 * tolerance } else { tolerance };
            return self.velocity(x).iter().all(|speed| speed.abs() <= slowest);
        }
        let rests = |x: &[f64]| {
            let gains = self.advantages(x);
            let unrest =
                (0..x.len()).filter(|&i| x[i] > tolerance).fold(0.0, |most, i| gains[i].1.abs().max(most));
            // A rare type's advantage is real unless the unrest of the common ones can explain it.
            let explained = (100.0 * unrest).max(10.0 * FROZEN).min(tolerance);
            unrest <= tolerance && (0..x.len()).all(|i| !present[i] || gains[i].1 <= explained)
        };
        let is_rare = |&share: &f64| share <= tolerance;
        rests(x)
            || x.iter().any(is_rare)
                && rests(&x.iter().map(|s| if is_rare(s) { 0.0 } else { *s }).collect::<Vec<_>>())
    }

    /// Whether a strategy that is absent from `x` would earn clearly more than those who are there.
    pub fn can_be_invaded(&self, x: &[f64]) -> bool {
        self.advantages(x).iter().zip(x).any(|(&(_, relative), &share)| share == 0.0 && relative > 1e-3)
    }

    /// Whether a run with no `time` has settled well enough to stop.
    pub fn may_stop(&self, x: &[f64], present: &[bool], clock: f64) -> bool {
        clock >= SHORTEST_RUN && self.is_at_rest(x, present, FINISHED)
    }

    /// The growth rates of the logarithms, if all types large enough for a float are at rest.
    pub fn frozen_growth(&self, logs: &[f64]) -> Option<Vec<f64>> {
        let x: Vec<f64> = logs.iter().map(|&log| exp(log)).collect();
        if !self.is_logarithmic() {
            let speeds = self.velocity(&x);
            let is_still = |i: usize| speeds[i].abs() <= FROZEN * x[i] || x[i] < FROZEN && speeds[i] < 0.0;
            return (0..x.len()).all(is_still).then(|| vec![0.0; x.len()]);
        }
        let growth: Vec<f64> = self
            .advantages(&x)
            .iter()
            .map(|&(gain, relative)| if relative.abs() <= FROZEN { 0.0 } else { gain })
            .collect();
        growth.iter().zip(logs).all(|(&rate, &log)| rate == 0.0 || log < LOG_UNDERFLOW).then_some(growth)
    }
}

/// The distances between the successive turning points of one coordinate.
#[derive(Clone, Default)]
struct History {
    /// The time and value of the last turning point.
    last: Option<(f64, f64)>,
    longest_wait: f64,
    swings: Vec<f64>,
    /// The upper end of each swing.
    crests: Vec<f64>,
    is_climbing: bool,
}

impl History {
    fn still_swings(&self, now: f64, least: usize) -> bool {
        // On the way to a heteroclinic cycle, each wait may be far longer than the last.
        self.swings.len() >= least
            && (self.last.is_some_and(|(then, _)| now - then <= 10.0 * self.longest_wait)
                || self.swings.last().is_some_and(|&swing| swing >= WIDE_SWING))
    }

    /// Whether it is on its way up, through its swings if it has any.
    fn is_spreading(&self, now: f64) -> bool {
        if !self.still_swings(now, 4) {
            return self.is_climbing;
        }
        // Irregular swings set a record now and then, so a common type must rise twice in a row.
        let [first, middle, last] = largest_by_thirds(&self.crests);
        last > middle + SMALLEST_RISE && (last < LOG_OF_RARE || middle > first + SMALLEST_RISE)
    }
}

/// Of only two values, the first counts twice.
fn largest_by_thirds(values: &[f64]) -> [f64; 3] {
    let window = (values.len() / 3).max(1);
    [3, 2, 1]
        .map(|back| largest(values[values.len().saturating_sub(back * window)..][..window].iter().copied()))
}

pub struct Swings(Vec<History>);

impl Swings {
    pub fn new(n: usize) -> Self {
        Self(vec![History::default(); n])
    }

    /// Notes a turning point of coordinate `i`, and tells whether it ends a swing.
    pub fn turn(&mut self, i: usize, time: f64, value: f64) -> bool {
        let history = &mut self.0[i];
        let Some((then, before)) = history.last.replace((time, value)) else { return false };
        if history.swings.len() == SWINGS_KEPT {
            history.swings.drain(..SWINGS_KEPT / 2);
            history.crests.drain(..SWINGS_KEPT / 2);
        }
        history.swings.push((value - before).abs());
        history.crests.push(value.max(before));
        history.longest_wait = history.longest_wait.max(time - then);
        true
    }

    pub fn heads(&mut self, i: usize, slope: f64) {
        self.0[i].is_climbing = slope > 0.0;
    }

    /// Looks for a turning point within a step, given its two values and two slopes times the step.
    pub fn follow(&mut self, i: usize, time: f64, [from, to, early, late]: [f64; 4]) -> bool {
        self.heads(i, if from.is_finite() { late } else { 0.0 });
        if (early > 0.0) == (late > 0.0) || !from.is_finite() {
            return false;
        }
        let s = early / (early - late);
        let hermite = from
            + s * (to - from)
            + s * (1.0 - s) * ((1.0 - s) * (early - (to - from)) - s * (late - (to - from)));
        self.turn(i, time, hermite)
    }

    /// Whether there is no point in waiting for the population to settle.
    pub fn is_plainly_cycling(&self, now: f64) -> bool {
        let is_wide =
            self.0.iter().any(|history| history.swings.last().is_some_and(|&swing| swing > WIDE_SWING));
        self.is_cycling(now, if is_wide { 4 } else { 24 })
            && !self.0.iter().any(|history| history.is_spreading(now))
    }

    /// Whether two coordinates still swing, at least `least` times so far, and no less widely than before.
    pub fn is_cycling(&self, now: f64, least: usize) -> bool {
        let keeps_swinging = |history: &&History| {
            history.still_swings(now, least) && {
                let [_, earlier, latest] = largest_by_thirds(&history.swings);
                latest > SMALLEST_SWING && latest >= 0.999 * earlier
            }
        };
        self.0.iter().filter(keeps_swinging).count() >= 2
    }
}
