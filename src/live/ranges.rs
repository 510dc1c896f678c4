//! The range of a slider, where the scenario states none or only a part.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::math::Real;
use crate::scenario::sliders::StatedRange;

/// A slider has at least this many stops, unless its parameter must be whole.
const LEAST_STOPS: f64 = 100.0;
/// Below this, a value is a small rate, for which a slider up to 1 would be too coarse.
const SMALL: f64 = 0.05;
/// In steps, how far rounding may put a value from its stop.
const ON_A_STOP: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    from: f64,
    to: f64,
    step: f64,
}

/// Those that the page shows, by the names of their parameters.
pub type Ranges = BTreeMap<String, Range>;

/// The digit times a power of ten, as the float that prints shortest.
fn round_number(digit: u8, exponent: i32) -> f64 {
    format!("{digit}e{exponent}").parse().unwrap_or(f64::NAN)
}

/// 1, 2 and 5 times the powers of ten on both sides of `size`, in rising order.
fn round_numbers_near(size: f64) -> impl Iterator<Item = f64> {
    let exponent = libm::log10(size).floor().clamp(-400.0, 400.0) as i32;
    (exponent - 1..=exponent + 1).flat_map(|exponent| [1, 2, 5].map(|digit| round_number(digit, exponent)))
}

fn step_for(length: f64, is_whole: bool) -> f64 {
    let fitting =
        round_numbers_near(length / LEAST_STOPS).filter(|step| step * LEAST_STOPS <= length * (1.0 + 1e-9));
    if is_whole { 1.0 } else { fitting.last().unwrap_or(length) }
}

impl Range {
    /// A round range in which `value` can at least double, and which keeps to its sign where that is positive.
    fn around(value: f64, is_whole: bool) -> Self {
        let size = value.abs();
        let least = match size {
            _ if size == 0.0 || size >= 1.0 => (2.0 * size).max(10.0),
            _ if size >= SMALL => 1.0,
            _ => 5.0 * size,
        };
        let to = round_numbers_near(least).find(|&round| round >= least).unwrap_or(least);
        let from = match value {
            _ if is_whole => value.clamp(0.0, 2.0),
            _ if value > 0.0 => 0.0,
            _ => -to,
        };
        Self { from, to, step: step_for(to, is_whole) }
    }

    fn is_usable(&self) -> bool {
        (self.to - self.from).is_finite() && self.step > 0.0 && self.step <= self.to - self.from
    }

    /// The scenario's own range comes first. Otherwise the one `shown` stays, so that it holds still under a drag.
    pub fn choose(
        value: f64,
        is_whole: bool,
        stated: Option<&StatedRange>,
        shown: Option<&Self>,
    ) -> Option<Self> {
        let fresh = Self::around(value, is_whole);
        let still_fits = |range: &&Self| {
            let stops = (value - range.from) / range.step;
            let is_fine_enough = (stops - stops.round()).abs() < ON_A_STOP || range.step <= fresh.step;
            range.is_usable()
                && (range.from..=range.to).contains(&value)
                && is_fine_enough
                && (!is_whole || range.step == 1.0)
        };
        let range = match stated {
            Some(StatedRange { from, to, step, .. }) => Self {
                from: from.float(),
                to: to.float(),
                step: step.as_ref().map_or_else(|| step_for((to - from).float(), is_whole), Real::float),
            },
            None => shown.filter(still_fits).copied().unwrap_or(fresh),
        };
        Some(range).filter(Self::is_usable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(from: f64, to: f64, step: f64) -> Range {
        Range { from, to, step }
    }

    #[test]
    fn a_default_range_suits_the_size_and_the_sign() {
        for (value, expected) in [
            (2.0, range(0.0, 10.0, 0.1)),
            (5.0, range(0.0, 10.0, 0.1)),
            (15.0, range(0.0, 50.0, 0.5)),
            (0.2, range(0.0, 1.0, 0.01)),
            (0.001, range(0.0, 0.005, 0.00005)),
            (-1.4, range(-10.0, 10.0, 0.1)),
            (0.0, range(-10.0, 10.0, 0.1)),
        ] {
            assert_eq!(Range::choose(value, false, None, None), Some(expected), "{value}");
        }
        assert_eq!(Range::choose(100.0, true, None, None), Some(range(2.0, 200.0, 1.0)));
        assert_eq!(Range::choose(f64::INFINITY, false, None, None), None);
    }

    #[test]
    fn a_range_holds_still_until_it_cannot_show_the_value() {
        let shown = range(0.0, 10.0, 0.1);
        assert_eq!(Range::choose(10.0, false, None, Some(&shown)), Some(shown));
        assert_eq!(Range::choose(11.0, false, None, Some(&shown)), Some(range(0.0, 50.0, 0.5)));
        assert_eq!(Range::choose(2.0, false, None, Some(&range(0.0, 500.0, 5.0))), Some(shown));
    }
}
