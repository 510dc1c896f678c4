//! The oscillations of each strategy's log-frequency, which tell a cycle from a damped spiral.
//!
//! A half-cycle runs from one turning point to the next, and its amplitude is the distance between the two.
//! Amplitudes and peaks are of ln x, so their tolerances are relative to the frequency.

use crate::math::float::largest;

/// A half-cycle wider than this comes from the very edge of the simplex.
const WIDE_AMPLITUDE: f64 = 20.0;
const SMALLEST_AMPLITUDE: f64 = 1e-6;
/// An oscillation is undamped if it keeps this much of its amplitude, from one third of its history to the next.
const UNDAMPED_RATIO: f64 = 0.999;
/// A logarithm has turned only once it has come back this far; less may be the integrator's error.
const SMALLEST_RETURN: f64 = 1e-7;
/// A peak this far above the earlier ones is growth, not the error of finding it.
const SMALLEST_RISE: f64 = 1e-4;
/// A variable that changes by this part of its scale in a step, up or down, may yet put an end to a cycle.
pub const SMALLEST_DRIFT: f64 = 1e-12;
const LOG_OF_RARE: f64 = -3.0;
/// An oscillation has stopped once a turn is this late, relative to its longest half-cycle.
const OVERDUE: f64 = 10.0;

/// The half-cycles that it takes to report a cycle, to see a trend in the peaks, and to end a run early.
const HALF_CYCLES_TO_REPORT: usize = 2;
const HALF_CYCLES_FOR_TREND: usize = 4;
const HALF_CYCLES_TO_STOP: usize = 24;
const WIDE_HALF_CYCLES_TO_STOP: usize = 4;
const HALF_CYCLES_KEPT: usize = 1024;

/// The extremum within a step of the Hermite cubic with these two values, and two slopes times the step:
/// p(s) = from + s rise + s (1 - s) ((1 - s) (early - rise) - s (late - rise)).
/// It is taken where the slope, interpolated linearly, is zero.
pub fn turning_value([from, to, early, late]: [f64; 4]) -> Option<f64> {
    if (early > 0.0) == (late > 0.0) || !from.is_finite() {
        return None;
    }
    let (s, rise) = (early / (early - late), to - from);
    Some(from + s * rise + s * (1.0 - s) * ((1.0 - s) * (early - rise) - s * (late - rise)))
}

/// The half-cycles of one coordinate.
#[derive(Clone, Default)]
struct History {
    /// The time and value of the last turning point.
    last: Option<(f64, f64)>,
    longest_half_cycle: f64,
    amplitudes: Vec<f64>,
    /// The upper end of each half-cycle.
    peaks: Vec<f64>,
    /// The time and value of the furthest point since the last turn.
    extreme: Option<(f64, f64)>,
    /// Whether that is a highest point; `None` before the coordinate has moved.
    is_rising: Option<bool>,
    /// Whether it rose in the last step, however little, or is a variable that drifts.
    is_climbing: bool,
}

impl History {
    /// Notes a turning point, and tells whether it ends a half-cycle.
    fn turn(&mut self, time: f64, value: f64) -> bool {
        let Some((then, before)) = self.last.replace((time, value)) else { return false };
        if self.amplitudes.len() == HALF_CYCLES_KEPT {
            self.amplitudes.drain(..HALF_CYCLES_KEPT / 2);
            self.peaks.drain(..HALF_CYCLES_KEPT / 2);
        }
        self.amplitudes.push((value - before).abs());
        self.peaks.push(value.max(before));
        self.longest_half_cycle = self.longest_half_cycle.max(time - then);
        true
    }

    /// Notes a point of the path, and tells whether it shows that a half-cycle has ended.
    #[inline]
    fn record(&mut self, time: f64, value: f64) -> bool {
        if !value.is_finite() {
            return false;
        }
        let (then, extreme) = *self.extreme.get_or_insert((time, value));
        let is_rising = value > extreme;
        let goes_on = self.is_rising == Some(is_rising);
        if !goes_on && (value - extreme).abs() <= SMALLEST_RETURN {
            return false;
        }
        self.extreme = Some((time, value));
        if goes_on {
            return false;
        }
        let had_moved = self.is_rising.replace(is_rising).is_some();
        had_moved && self.turn(then, extreme)
    }

    fn still_oscillates(&self, now: f64, least: usize) -> bool {
        // On the way to a heteroclinic cycle, each half-cycle may be far longer than the last.
        self.amplitudes.len() >= least
            && (self.last.is_some_and(|(then, _)| now - then <= OVERDUE * self.longest_half_cycle)
                || self.amplitudes.last().is_some_and(|&amplitude| amplitude >= WIDE_AMPLITUDE))
    }

    /// Whether it is on its way up, from peak to peak if it oscillates.
    fn is_spreading(&self, now: f64) -> bool {
        if !self.still_oscillates(now, HALF_CYCLES_FOR_TREND) {
            return self.is_climbing;
        }
        // Irregular oscillations set a record now and then, so a common type must rise twice in a row.
        let [first, middle, last] = largest_by_thirds(&self.peaks);
        last > middle + SMALLEST_RISE && (last < LOG_OF_RARE || middle > first + SMALLEST_RISE)
    }
}

/// The largest value in each third. Of only two values, the first counts twice.
fn largest_by_thirds(values: &[f64]) -> [f64; 3] {
    let window = (values.len() / 3).max(1);
    [3, 2, 1]
        .map(|back| largest(values[values.len().saturating_sub(back * window)..][..window].iter().copied()))
}

pub struct Oscillations(Vec<History>);

impl Oscillations {
    pub fn new(n: usize) -> Self {
        Self(vec![History::default(); n])
    }

    /// Notes a step of coordinate `i`: where it turned within the step, if it did, and where it ended.
    /// Tells whether a half-cycle has ended.
    #[inline]
    pub fn record(&mut self, i: usize, time: f64, turn: Option<f64>, end: f64, is_climbing: bool) -> bool {
        let history = &mut self.0[i];
        history.is_climbing = is_climbing && end.is_finite();
        let mut has_turned = false;
        if let Some(value) = turn {
            has_turned = history.record(time, value);
        }
        has_turned | history.record(time, end)
    }

    pub fn is_cycling(&self, now: f64) -> bool {
        self.is_undamped(now, HALF_CYCLES_TO_REPORT)
    }

    /// Whether there is no point in waiting for the population to settle.
    pub fn is_plainly_cycling(&self, now: f64) -> bool {
        let is_wide = self
            .0
            .iter()
            .any(|history| history.amplitudes.last().is_some_and(|&amplitude| amplitude > WIDE_AMPLITUDE));
        self.is_undamped(now, if is_wide { WIDE_HALF_CYCLES_TO_STOP } else { HALF_CYCLES_TO_STOP })
            && !self.0.iter().any(|history| history.is_spreading(now))
    }

    /// Whether two coordinates still oscillate, for `least` half-cycles so far, and no less widely than before.
    fn is_undamped(&self, now: f64, least: usize) -> bool {
        let keeps_amplitude = |history: &&History| {
            history.still_oscillates(now, least) && {
                let [_, earlier, latest] = largest_by_thirds(&history.amplitudes);
                latest > SMALLEST_AMPLITUDE && latest >= UNDAMPED_RATIO * earlier
            }
        };
        self.0.iter().filter(keeps_amplitude).count() >= 2
    }
}
