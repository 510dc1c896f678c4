//! Any payoffs: short implicit steps, each towards a mix that is a best reply where the step ends.
//!
//! A strategy that is not in use decays exactly, and the ties among the others fix their shares. So without
//! variables a step has no error of its own, and a switch is located by shortening the step.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::crowding::Crowding;
use super::glide::glide;
use crate::engines::analysis::rest_points::subset;
use crate::engines::dynamics::extrapolation::extrapolate;
use crate::engines::dynamics::gains::{GAIN_ROUNDING, ROUNDING_MARGIN};
use crate::engines::dynamics::run::{Remark, Run, Segment};
use crate::error::Result;
use crate::math::float::{distance, exponentials, largest};
use crate::sorting::Sorting;

/// No frequency changes by more than this in a step, so that a brief change of the best reply is seen.
const LONGEST_MOVE: f64 = 0.005;
/// The step at which a switch is made: at first, and once switches have come more often than the second.
const SHORTEST_STEP: f64 = 1e-10;
const CROWDED: f64 = 4e-4;
const AVERAGING_STEP: f64 = 1e-3;
/// A step shorter than this only closes in on a switch, and does not count towards the limit.
const COUNTED_STEP: f64 = 1e-4;
/// Closing in on a switch takes fewer failed steps than this. With more, rounding hides it, so the shortest step grows.
const MOST_FAILURES: u32 = 60;
/// The error of a step in a variable, relative to its size. The step that is kept is one order better.
const VARIABLE_TOLERANCE: f64 = 1e-8;
/// With variables, a step is taken in 1, 2, ... and this many parts, and extrapolated.
const MOST_PARTS: usize = 4;
const MOST_GROWTH: f64 = 2.0;
const DIFFERENCE_STEP: f64 = 1e-7;
/// A frequency is moved as if it were at least the first, and a variable is followed down to the second times its unit.
const LEAST_SHARE: f64 = 1e-3;
const LEAST_VARIABLE: f64 = 1e-30;
const MOST_NEWTON_STEPS: usize = 8;
const MOST_REPAIRS: usize = 30;
/// At a switch, all changes are tried among this many strategies: those that are closest to being best.
const MOST_FLIPPED: usize = 10;

pub trait Rewards {
    /// The payoffs and then the rates of any variables, each with the size of its terms.
    fn at(&self, clock: f64, x: &[f64], variables: &[f64]) -> Result<Vec<(f64, f64)>>;

    /// The latest clock up to `to` at which a step from `from` may end.
    fn next_stop(&self, _from: f64, to: f64) -> f64 {
        to
    }
}

/// The frequencies, and then the variables.
type State = Vec<f64>;

struct Stepper<'a> {
    rewards: &'a dyn Rewards,
    populations: &'a [Range<usize>],
    strategies: usize,
    units: Vec<f64>,
}

impl Stepper<'_> {
    fn rewards(&self, clock: f64, state: &[f64]) -> Result<Vec<(f64, f64)>> {
        self.rewards.at(clock, &state[..self.strategies], &state[self.strategies..])
    }

    /// How far each strategy falls short of the best of its population, relative to the terms of both payoffs.
    fn shortfalls(&self, rewards: &[(f64, f64)]) -> Vec<f64> {
        let of_population = |block: &Range<usize>| {
            let payoffs = &rewards[block.clone()];
            let best = payoffs.iter().fold(payoffs[0], |best, &own| if own.0 > best.0 { own } else { best });
            payoffs.iter().map(move |own| (best.0 - own.0) / (best.1 + own.1).max(f64::MIN_POSITIVE))
        };
        self.populations.iter().flat_map(of_population).collect()
    }

    /// The state after a step `h` towards the strategies that are `used`. They are mixed as they are now, so that
    /// nobody leaves one best reply for another, or evenly if all are absent.
    fn headed(&self, state: &[f64], used: &[bool], h: f64) -> State {
        let (mut next, gone) = (state.to_vec(), -libm::expm1(-h));
        for block in self.populations {
            let is_present = block.clone().any(|i| used[i] && state[i] > 0.0);
            let weight = |i: usize| f64::from(used[i]) * if is_present { state[i] } else { 1.0 };
            let total: f64 = block.clone().map(weight).sum();
            for i in block.clone() {
                next[i] += gone * (weight(i) / total - state[i]);
            }
        }
        next
    }

    /// The size of coordinate `k`, a variable, in a step `h` that has these `rewards`.
    fn size(&self, k: usize, state: &[f64], rewards: &[(f64, f64)], h: f64) -> f64 {
        let unit = self.units[k - self.strategies];
        state[k].abs() + (h * rewards[k].1).min(unit) + LEAST_VARIABLE * unit
    }

    /// The state after a step `h` that ends at `clock`, if all and only the `used` can be switched to in it.
    fn step(&self, state: &[f64], used: &[bool], clock: f64, h: f64) -> Option<State> {
        self.solve(state, used, clock, h).filter(|(_, fitting)| fitting == used).map(|(next, _)| next)
    }

    /// The state at which the `used` strategies tie after such a step, and the set that would fit it better: without
    /// those that would have to shrink faster than players leave them, and with those that earn more.
    /// The variables take a backward Euler step, and the unknowns are found by Newton's method.
    fn solve(&self, state: &[f64], used: &[bool], clock: f64, h: f64) -> Option<(State, Vec<bool>)> {
        let (n, mut next) = (self.strategies, self.headed(state, used, h));
        // Each unknown, with the commonest used strategy of its population if it is a frequency.
        let mut unknowns: Vec<(usize, Option<usize>)> = Vec::new();
        for block in self.populations {
            let members = || block.clone().filter(|&i| used[i]);
            let reference = members().max_by(|&i, &j| state[i].total_cmp(&state[j]))?;
            unknowns.extend(members().filter(|&i| i != reference).map(|i| (i, Some(reference))));
        }
        unknowns.extend((n..state.len()).map(|k| (k, None)));
        let shift = |next: &mut [f64], (i, reference): (usize, Option<usize>), change: f64| {
            next[i] += change;
            if let Some(reference) = reference {
                next[reference] -= change;
            }
        };
        let residuals = |next: &[f64], rewards: &[(f64, f64)]| -> Vec<(f64, f64)> {
            let residual = |&(i, reference): &(usize, Option<usize>)| match reference {
                Some(r) => (rewards[i].0 - rewards[r].0, rewards[i].1 + rewards[r].1),
                None => (next[i] - state[i] - h * rewards[i].0, next[i].abs() + h * rewards[i].1),
            };
            unknowns.iter().map(residual).collect()
        };
        for _ in 0..MOST_NEWTON_STEPS {
            let rewards = self.rewards(clock, &next).ok()?;
            let here = residuals(&next, &rewards);
            if here.iter().all(|(residual, size)| residual.abs() <= GAIN_ROUNDING * size) {
                let (shortfalls, left) = (self.shortfalls(&rewards), libm::exp(-h));
                let fitting = self.populations.iter().flat_map(|block| {
                    let own = block.clone().filter(|&i| used[i]).map(|i| shortfalls[i]).fold(1.0, f64::min);
                    let (next, shortfalls) = (&next, &shortfalls);
                    block.clone().map(move |i| match used[i] {
                        true => next[i] >= state[i] * (left - GAIN_ROUNDING),
                        false => shortfalls[i] < own - ROUNDING_MARGIN * GAIN_ROUNDING,
                    })
                });
                let fitting = fitting.collect();
                return Some((next, fitting));
            }
            let mut jacobian = DMatrix::zeros(here.len(), here.len());
            for (column, &unknown) in unknowns.iter().enumerate() {
                let (mut moved, i) = (next.clone(), unknown.0);
                let change = DIFFERENCE_STEP
                    * if i < n { next[i].max(LEAST_SHARE) } else { self.size(i, &next, &rewards, h) };
                shift(&mut moved, unknown, change);
                for (row, there) in residuals(&moved, &self.rewards(clock, &moved).ok()?).iter().enumerate() {
                    jacobian[(row, column)] = (there.0 - here[row].0) / change;
                }
            }
            let changes =
                jacobian.lu().solve(&DVector::from_iterator(here.len(), here.iter().map(|pair| -pair.0)))?;
            for (&unknown, &change) in unknowns.iter().zip(&changes) {
                shift(&mut next, unknown, change);
            }
            if !next[..n].iter().all(|share| (0.0..=1.0).contains(share)) {
                return None;
            }
        }
        None
    }

    /// The same with the error of the variables taken out, and what may be left of it in units of the tolerance.
    fn accurate_step(&self, state: &[f64], used: &[bool], clock: f64, h: f64) -> Option<(State, f64)> {
        if state.len() == self.strategies {
            return Some((self.step(state, used, clock, h)?, 0.0));
        }
        let [best, rougher] = extrapolate(MOST_PARTS, |parts| {
            let part = h / parts as f64;
            let step = |from: State, left: usize| self.step(&from, used, clock - left as f64 * part, part);
            (0..parts).rev().try_fold(state.to_vec(), step)
        })?;
        let rewards = self.rewards(clock, &best).ok()?;
        let error = |k: usize| (best[k] - rougher[k]).abs() / self.size(k, &best, &rewards, h);
        let error = largest((self.strategies..state.len()).map(error));
        Some((best, error / VARIABLE_TOLERANCE))
    }

    /// The sets of strategies to try at a switch: the best, those `lately` used, and then ever larger changes.
    fn candidates<'b>(
        &self,
        shortfalls: &[f64],
        used: &'b [bool],
        lately: &[bool],
    ) -> impl Iterator<Item = Vec<bool>> + 'b {
        let within =
            |margin: f64| shortfalls.iter().map(|&shortfall| shortfall <= margin).collect::<Vec<bool>>();
        let mut closest: Vec<usize> = (0..used.len()).collect();
        closest.order_by(|&i, &j| shortfalls[i].total_cmp(&shortfalls[j]));
        let single: Vec<Vec<usize>> = closest.iter().map(|&i| vec![i]).collect();
        closest.truncate(MOST_FLIPPED);
        let several = (2..=closest.len() as u32).flat_map(move |count| {
            let masks = (0..1usize << closest.len()).filter(|mask| mask.count_ones() == count);
            masks.map(|mask| subset(mask, &closest)).collect::<Vec<_>>()
        });
        let flipped = |flips: Vec<usize>| (0..used.len()).map(|i| used[i] != flips.contains(&i)).collect();
        [within(SHORTEST_STEP), within(0.0), lately.to_vec()]
            .into_iter()
            .chain(single.into_iter().chain(several).map(flipped))
    }
}

pub fn advance(run: &mut Run, rewards: &dyn Rewards, segment: Segment) -> Result<()> {
    let (n, populations) = (run.logs.len(), run.dynamics.populations());
    let mut stepper = Stepper { rewards, populations, strategies: n, units: Vec::new() };
    let (mut used, mut lately) = (vec![false; n], vec![false; n]);
    let (mut crowding, mut shortest, mut h) = (Crowding::new(CROWDED), SHORTEST_STEP, SHORTEST_STEP);
    let mut failures: u32 = 0;
    while run.clock < segment.end {
        run.control.check()?;
        let state = [exponentials(&run.logs), run.coordinates.clone()].concat();
        stepper.units = run.dynamics.units(&run.coordinates);
        let widened = SHORTEST_STEP * libm::exp2(failures.saturating_sub(MOST_FAILURES).into());
        let least = shortest.max(widened.min(COUNTED_STEP)).max(run.clock * f64::EPSILON * 4.0);
        let wanted = run.clock + h.min(segment.longest_step(run.clock)).max(least);
        let to = rewards.next_stop(run.clock, wanted.min(segment.end));
        let (length, is_shortest) = (to - run.clock, h <= least || to - run.clock <= least);
        let attempt = |to: f64, length: f64| match is_shortest {
            true => Some((stepper.step(&state, &used, to, length)?, 0.0)),
            false => stepper.accurate_step(&state, &used, to, length),
        };
        let attempted = attempt(to, length);
        failures += u32::from(attempted.is_none());
        let smooth = attempted.filter(|(next, error)| {
            is_shortest || *error <= 1.0 && distance(&next[..n], &state[..n]) <= LONGEST_MOVE
        });
        let growth = smooth.as_ref().map_or(1.0, |(_, error)| (0.8 / error.sqrt().sqrt()).min(MOST_GROWTH));
        let is_switch = smooth.is_none();
        if is_switch && !is_shortest {
            h = length / 4.0;
            continue;
        }
        let (next, is_explicit) = match smooth {
            Some((next, _)) => (next, false),
            None => switch(&stepper, &state, &mut used, &lately, (length, to))?,
        };
        let gone = -libm::expm1(-length);
        let share = |i: usize| if used[i] { (state[i] + (next[i] - state[i]) / gone).max(0.0) } else { 0.0 };
        let (target, cost) = (
            Vec::from_iter((0..n).map(share)),
            u64::from(is_shortest || length >= COUNTED_STEP || growth < MOST_GROWTH),
        );
        let from = run.clock;
        let variables_after = |elapsed: f64| {
            let is_inside = state.len() > n && !is_shortest && 0.0 < elapsed && elapsed < length;
            let partial = is_inside.then(|| stepper.accurate_step(&state, &used, from + elapsed, elapsed));
            let on_line = |k: usize| next[k] - (1.0 - elapsed / length) * (next[k] - state[k]);
            partial.flatten().map_or_else(|| (n..state.len()).map(on_line).collect(), |at| at.0[n..].to_vec())
        };
        let has_turned = glide(run, &target, (length, to), variables_after, cost)?;
        if is_explicit {
            // Such steps go back and forth across a jump, which is not a cycle of the game.
            run.forget_oscillations();
        }
        if is_switch || length >= COUNTED_STEP {
            failures = 0;
        }
        crowding.wait(length);
        if is_switch || is_shortest {
            lately = lately.iter().zip(&used).map(|(lately, now)| lately | now).collect();
            if let Some(is_crowded) = crowding.switch() {
                lately.clone_from(&used);
                if is_crowded {
                    run.remark(Remark::Averaged { time: run.time(), error: AVERAGING_STEP });
                    shortest = AVERAGING_STEP;
                }
            }
        }
        // After a switch, the next is seldom as near as the step that found it.
        h = if is_switch { CROWDED.max(shortest) } else { growth * h.min(4.0 * length).max(least) };
        if cost > 0 && run.may_stop(segment, has_turned) {
            break;
        }
        run.check_step_limit()?;
    }
    Ok(())
}

/// Changes the strategies in use, and gives the state after a step with them, and whether that had to be explicit.
fn switch(
    stepper: &Stepper,
    state: &[f64],
    used: &mut Vec<bool>,
    lately: &[bool],
    (h, to): (f64, f64),
) -> Result<(State, bool)> {
    let rewards = stepper.rewards(to, state)?;
    let shortfalls = stepper.shortfalls(&rewards);
    let attempt = |set: Vec<bool>| Some((stepper.step(state, &set, to, h)?, set));
    let repair = |set: &Vec<bool>| Some(stepper.solve(state, set, to, h)?.1).filter(|fitting| fitting != set);
    let repaired = std::iter::successors(Some(used.clone()), repair).take(MOST_REPAIRS).last();
    let found = repaired.into_iter().chain(stepper.candidates(&shortfalls, used, lately)).find_map(attempt);
    let is_explicit = found.is_none();
    let next;
    (next, *used) = found.unwrap_or_else(|| {
        // No mix is a best reply where it leads, as at a jump in the payoffs. So the step is an explicit one.
        let best: Vec<bool> = shortfalls.iter().map(|&shortfall| shortfall == 0.0).collect();
        let mut next = stepper.headed(state, &best, h);
        for k in stepper.strategies..state.len() {
            next[k] += h * rewards[k].0;
        }
        (next, best)
    });
    Ok((next, is_explicit))
}
