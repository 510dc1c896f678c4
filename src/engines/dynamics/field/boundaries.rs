//! Finds where an expression changes its form, by interval arithmetic, so that no step passes over a brief pulse.

use std::cmp::Ordering;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::expr::{Boundary, Program};
use crate::math::interval::Interval;
use crate::sorting::Sorting;

/// Times closer than this are not told apart, which keeps the search away from the smallest floats.
const SHORTEST_TIME: f64 = 1e-100;
const MOST_STOPS: usize = 100_000;
/// The evaluations allowed for one boundary: over all times, and along one step.
const TRIES_IN_TIME: u32 = 400_000;
const TRIES_IN_A_STEP: u32 = 400;
/// Along a step, changes closer than this part of it count as one.
const STEP_RESOLUTION: f64 = 1e-10;

/// A walk along one boundary.
struct Walk<F> {
    /// The side on which a whole stretch lies, if that is certain.
    side_over: F,
    tries: u32,
    resolution: f64,
}

impl<F: Fn(f64, f64) -> Option<Ordering>> Walk<F> {
    /// The last place after `from` that is surely on its side, and the first that is surely on another.
    /// Between the two, rounding hides the side. `None` also if the tries run out.
    fn next_change(&mut self, from: f64, to: f64) -> Option<[f64; 2]> {
        let side = (self.side_over)(from, from);
        let (mut at, mut sure, mut width, mut stride) = (from, from, to - from, 0.0f64);
        while at < to {
            self.tries = self.tries.checked_sub(1)?;
            let (end, least) = ((at + width).min(to), self.resolution.max(at * f64::EPSILON));
            if side.is_some() && sure == at && end > at {
                if (self.side_over)(at, end) == side {
                    (at, sure, width) = (end, end, 2.0 * width);
                    continue;
                }
                if end - at > 2.0 * least {
                    width = (end - at) / 2.0;
                    continue;
                }
            }
            stride = (2.0 * stride).max(least);
            at = (at + stride).min(to);
            match (self.side_over)(at, at) {
                None => {}
                found if found == side => (sure, width, stride) = (at, 2.0 * stride, 0.0),
                Some(_) => return Some([sure, at]),
            }
        }
        None
    }
}

/// The times up to `end`, in order, just before and just after each change that depends on the time alone.
pub fn stops_in_time(program: &Program, inputs: usize, end: f64, control: &Control) -> Result<Vec<f64>> {
    let mut stops = Vec::new();
    for boundary in program.boundaries().iter().filter(|boundary| !boundary.uses_state) {
        let part = program.up_to(boundary);
        let side_over = |from: f64, to: f64| {
            control.check().ok()?;
            let state = std::iter::repeat_n(Interval::ZERO, inputs - 1);
            boundary.side(&program.bounds([Interval::new(from, to)].into_iter().chain(state), &part))
        };
        let (mut walk, mut from) = (Walk { side_over, tries: TRIES_IN_TIME, resolution: SHORTEST_TIME }, 0.0);
        while let Some(change) = walk.next_change(from, end) {
            stops.extend(change);
            from = change[1];
        }
        control.check()?;
        if stops.len() > MOST_STOPS || walk.tries == 0 && boundary.is_jump {
            return Err(Error::input(
                "the times at which a comparison with `t` changes could not all be found",
            )
            .help("write it more simply, as in `abs(t - 400) < 1`"));
        }
    }
    stops.order_by(f64::total_cmp);
    stops.dedup();
    Ok(stops)
}

/// If the state passes boundaries twice within a step, the part of the step that ends between the two.
/// The error of a step shows one change, but a second can undo it unseen. `inputs` bounds the program's
/// inputs between two parts of the step.
pub fn between_changes(
    program: &Program,
    boundaries: &[Boundary],
    inputs: impl Fn(f64, f64) -> Vec<Interval>,
) -> Option<f64> {
    let mut changes: Vec<[f64; 2]> = Vec::new();
    let everything = Vec::from_iter(0..program.registers());
    let whole = program.bounds(inputs(0.0, 1.0), &everything);
    for boundary in boundaries.iter().filter(|boundary| boundary.side(&whole).is_none()) {
        let part = program.up_to(boundary);
        let side_over = |from: f64, to: f64| boundary.side(&program.bounds(inputs(from, to), &part));
        let mut walk = Walk { side_over, tries: TRIES_IN_A_STEP, resolution: STEP_RESOLUTION };
        let Some(first) = walk.next_change(0.0, 1.0) else { continue };
        changes.push(first);
        changes.extend(walk.next_change(first[1], 1.0));
    }
    let passed = changes.iter().map(|change| change[1]).reduce(f64::min)?;
    let next = changes.iter().map(|change| change[0]).filter(|&next| next > passed).reduce(f64::min)?;
    Some(passed.midpoint(next))
}
