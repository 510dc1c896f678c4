//! Follows an orbit forwards or backwards in time, in steps short enough to draw.
//!
//! The method is the third-order pair of Bogacki and Shampine (1989). A picture needs far less accuracy than a run.

use super::phase::{Phase, Rates};
use crate::math::float::distance;

/// No frequency changes by more than this in a step.
const LONGEST_STEP: f64 = 0.012;
/// A state is passed on once a frequency has changed by this much.
const SHORTEST_SHOWN: f64 = 0.003;
/// The error of a step, in a frequency or under the replicator equation in its logarithm.
const TOLERANCE: f64 = 1e-5;
const MOST_STEPS: usize = 2000;
const MOST_STATES: usize = 300;
/// After so many steps that show nothing, the orbit has reached a rest point. A stiff flow needs nearly as many to move at all.
const MOST_IDLE_STEPS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Time {
    Forwards,
    Backwards,
}

type Vector = Vec<f64>;

struct Tracer<'a> {
    find_rates: Rates<'a>,
    /// The state at `next`.
    reached: Vector,
    y: Vector,
    next: Vector,
    /// The rates at the start of a step, at its two stages, and at its end.
    rates: [Vector; 4],
}

impl Tracer<'_> {
    /// Sets `next` to y + h sum(weights * rates), and finds the rate there, as the one after those.
    fn stage(&mut self, h: f64, weights: &[f64]) {
        for i in 0..self.y.len() {
            let slope: f64 = weights.iter().zip(&self.rates).map(|(weight, rate)| weight * rate[i]).sum();
            self.next[i] = self.y[i] + h * slope;
        }
        (self.find_rates)(&self.next, &mut self.rates[weights.len()], &mut self.reached);
    }

    /// Leaves the step's end in `next`, and gives its error.
    fn attempt(&mut self, h: f64) -> f64 {
        for weights in [&[0.5][..], &[0.0, 0.75], &[2.0 / 9.0, 1.0 / 3.0, 4.0 / 9.0]] {
            self.stage(h, weights);
        }
        let weights = [-5.0 / 72.0, 1.0 / 12.0, 1.0 / 9.0, -1.0 / 8.0];
        let error = |i: usize| {
            h * weights.iter().zip(&self.rates).map(|(weight, rate)| weight * rate[i]).sum::<f64>()
        };
        (0..self.y.len()).filter(|&i| self.y[i].is_finite()).map(|i| error(i).abs()).fold(0.0, f64::max)
    }
}

/// Shows `visit` the states that follow `start`, for as long as it returns true.
pub fn follow(flow: &dyn Phase, start: &[f64], time: Time, mut visit: impl FnMut(&[f64]) -> bool) {
    let coordinate = |&share: &f64| if flow.is_logarithmic() { libm::log(share) } else { share };
    let y: Vector = start.iter().map(coordinate).collect();
    let rates = std::array::from_fn(|_| y.clone());
    let mut tracer = Tracer { find_rates: flow.rates(), reached: y.clone(), next: y.clone(), y, rates };
    tracer.stage(0.0, &[]);
    let (mut x, mut shown) = (start.to_vec(), start.to_vec());
    let (mut h, mut idle_steps) = (if time == Time::Forwards { LONGEST_STEP } else { -LONGEST_STEP }, 0);
    for _ in 0..MOST_STEPS {
        let error = tracer.attempt(h) / TOLERANCE;
        let excess = libm::cbrt(error).max(distance(&x, &tracer.reached) / LONGEST_STEP);
        if tracer.reached.iter().any(|share| !share.is_finite()) {
            return;
        }
        h *= (0.85 / excess).clamp(0.2, 4.0);
        if excess > 1.0 {
            continue;
        }
        // Where a rule brings in absent strategies, the past of most orbits lies outside the simplex.
        let has_left = !flow.is_logarithmic() && tracer.next.iter().any(|&share| share < -TOLERANCE);
        std::mem::swap(&mut tracer.y, &mut tracer.next);
        tracer.rates.swap(0, 3);
        x.copy_from_slice(&tracer.reached);
        idle_steps += 1;
        if has_left || distance(&shown, &x) >= SHORTEST_SHOWN {
            if !visit(&x) || has_left {
                return;
            }
            shown.copy_from_slice(&x);
            idle_steps = 0;
        } else if idle_steps == MOST_IDLE_STEPS {
            return;
        }
    }
}

/// The orbit from `start`, for as long as a picture can use.
pub fn future(flow: &dyn Phase, start: Vec<f64>) -> Vec<Vec<f64>> {
    let mut states = vec![start.clone()];
    follow(flow, &start, Time::Forwards, |x| {
        states.push(x.to_vec());
        states.len() < MOST_STATES
    });
    states
}
