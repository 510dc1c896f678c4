//! Many starts at once, a vector lane each. A lane that finishes takes the next start, and a start
//! that needs more than explicit steps goes to the single run.

use fearless_simd::{Level, dispatch};

use super::continuous::STEPS_BETWEEN_CHECKS;
use super::flow::Flow;
use super::integrate::settling_time_limit;
use super::outcome::{Tolerance, presence};
use super::rule::Rule;
use super::run::{FinalState, Schedule, Segment};
use super::step_size::StepController;
use super::stepper::Stepper;
use super::system::System;
use crate::control::Control;
use crate::error::Result;
use crate::math::float::exponentials;
use crate::math::lanes::Lanes;

const LANES: usize = 16;
const MOST_STEPS_IN_A_LANE: u64 = 100_000;
/// A lane is tested for rest once in this many steps.
const STEPS_BETWEEN_REST_TESTS: u64 = 4;

#[derive(Clone, Copy)]
struct Lane {
    /// Its place among the starts.
    start: usize,
    clock: f64,
    steps: u64,
    controller: StepController,
}

/// The ends of those starts, given by their logarithms, for which explicit steps suffice.
pub fn run_together(
    system: &System,
    starts: &[Vec<f64>],
    schedule: &Schedule,
    control: &Control,
) -> Result<Vec<Option<FinalState>>> {
    let mut log_ends: Vec<Option<Vec<f64>>> = vec![None; starts.len()];
    let fits_in_lanes = schedule.introductions.is_empty()
        && !matches!(system.rule, Rule::Discrete { .. } | Rule::BestResponse)
        && !system.can_have_negative_fitness;
    if fits_in_lanes {
        dispatch!(Level::new(), _ => in_lanes(system, starts, schedule, &mut log_ends, control))?;
    }
    let final_state = |logs: Vec<f64>| {
        let x = exponentials(&logs);
        // With no `time`, a lane ends only when it has settled.
        let is_settled = schedule.time.is_none()
            || system.flow.is_at_rest(&x, &presence(&logs), Tolerance::settled(schedule.accuracy));
        FinalState { x, is_settled }
    };
    Ok(log_ends.into_iter().map(|logs| logs.map(final_state)).collect())
}

/// Gives each idle lane a waiting start, and tells whether any took one.
#[inline(always)]
fn fill_lanes<'a>(
    flow: &Flow,
    waiting: &mut impl Iterator<Item = (usize, &'a Vec<f64>)>,
    lanes: &mut [Option<Lane>; LANES],
    stepper: &mut Stepper<LANES>,
) -> bool {
    let mut has_loaded = false;
    for (index, lane) in lanes.iter_mut().enumerate().filter(|(_, lane)| lane.is_none()) {
        if let Some((start, logs)) = waiting.next() {
            stepper.load(index, &flow.state_of(logs));
            *lane = Some(Lane { start, clock: 0.0, steps: 0, controller: StepController::START });
            has_loaded = true;
        }
    }
    has_loaded
}

/// Fills in the final logarithms of the starts for which explicit steps suffice.
#[inline(always)]
fn in_lanes(
    system: &System,
    starts: &[Vec<f64>],
    schedule: &Schedule,
    log_ends: &mut [Option<Vec<f64>>],
    control: &Control,
) -> Result<()> {
    let flow = &system.flow;
    let segment = match schedule.time {
        Some(time) => Segment::until(time * system.time_scale),
        None => {
            Segment { end: settling_time_limit(flow.payoffs.span()), step_limit: Some(STEPS_BETWEEN_CHECKS) }
        }
    };
    let mut stepper = Stepper::<LANES>::new(flow, segment);
    let mut lanes: [Option<Lane>; LANES] = [None; LANES];
    let mut waiting = starts.iter().enumerate();
    let all_present = vec![true; flow.len()];
    loop {
        if fill_lanes(flow, &mut waiting, &mut lanes, &mut stepper) {
            stepper.evaluate_start(flow);
        }
        if lanes.iter().all(Option::is_none) {
            return Ok(());
        }
        control.check()?;
        let mut h = Lanes::<LANES>::ZERO;
        for (h, lane) in h.0.iter_mut().zip(&lanes) {
            *h = lane.map_or(0.0, |lane| {
                lane.controller.propose(segment.end - lane.clock).min(segment.longest_step(lane.clock))
            });
        }
        let estimate = stepper.attempt(flow, h, schedule.accuracy);
        let mut accepted = [false; LANES];
        for (index, slot) in lanes.iter_mut().enumerate() {
            let Some(lane) = slot else { continue };
            let (h, remaining) = (h.0[index], segment.end - lane.clock);
            accepted[index] = lane.controller.update(h, estimate.error.0[index], estimate.stiffness.0[index]);
            lane.steps += 1;
            lane.clock += if accepted[index] { h } else { 0.0 };
            let has_settled = || {
                segment.step_limit.is_some()
                    && lane.steps.is_multiple_of(STEPS_BETWEEN_REST_TESTS)
                    && flow.may_stop(
                        &stepper.step.work.x.iter().map(|x| x.0[index]).collect::<Vec<_>>(),
                        &all_present,
                        lane.clock,
                    )
            };
            if accepted[index] && (schedule.time.is_some() && h == remaining || has_settled()) {
                log_ends[lane.start] = Some(flow.logs_of(stepper.step.next.iter().map(|y| y.0[index])));
                *slot = None;
            } else if lane.controller.is_stiff(remaining, flow.len())
                || lane.steps > segment.step_limit.unwrap_or(MOST_STEPS_IN_A_LANE)
            {
                *slot = None;
            }
        }
        stepper.commit(accepted);
    }
}
