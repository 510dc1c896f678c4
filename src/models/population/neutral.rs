//! A chance of fixation beside the 1/N of a neutral mutant.

use super::input::Input;
use crate::engines::population::fixation::Fixation;

/// A chance whose logarithm is nearer than this to that of a neutral mutant differs from it only by rounding.
pub const NEUTRAL_LOG_RATIO: f64 = 1e-9;

/// The logarithm of the chance, over 1/N.
pub fn log_ratio(input: &Input, fixation: &Fixation) -> f64 {
    fixation.log_probability + libm::log(input.population.size.into())
}

/// The significant digits that show how a chance differs from the neutral one.
pub fn digits_to_tell_apart(log_ratio: f64) -> usize {
    if log_ratio.abs() < NEUTRAL_LOG_RATIO {
        3
    } else {
        (2.5 - libm::log10(log_ratio.abs())).max(3.0) as usize
    }
}
