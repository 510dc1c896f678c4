//! Many starts at once, a vector lane each. A lane that finishes takes the next start, and a start
//! that needs more than explicit steps goes to the single run.

use fearless_simd::{Level, dispatch};

use super::continuous::BOUT;
use super::outcome::{presence, settled_tolerance};
use super::stepper::{Pacer, Stepper};
use super::{LONGEST_SETTLING, Model, Outcome, Rule, Schedule, Stretch, run_from_logs};
use crate::control::Control;
use crate::error::Result;
use crate::math::float::exponentials;
use crate::math::lanes::Lanes;

const LANES: usize = 16;
const MOST_STEPS_IN_A_LANE: u64 = 100_000;

#[derive(Clone)]
pub struct Landing {
    pub x: Vec<f64>,
    pub is_settled: bool,
}

#[derive(Clone, Copy)]
struct Lane {
    start: usize,
    clock: f64,
    steps: u64,
    pacer: Pacer,
}

/// Where each start, given by its logarithms, ends.
pub fn land(
    model: &Model,
    starts: &[Vec<f64>],
    schedule: &Schedule,
    control: &Control,
) -> Result<Vec<Landing>> {
    let mut ends: Vec<Option<Vec<f64>>> = vec![None; starts.len()];
    let is_plain = schedule.introductions.is_empty()
        && !matches!(model.rule, Rule::Discrete { .. })
        && !model.can_have_negative_fitness();
    if is_plain {
        dispatch!(Level::new(), _ => in_lanes(model, starts, schedule, &mut ends, control))?;
    }
    let landing = |(start, end): (&Vec<f64>, Option<Vec<f64>>)| {
        let Some(logs) = end else {
            let end = run_from_logs(model, &model.flow, start.clone(), schedule, None, control)?;
            return end.stopped.map_or_else(
                || Ok(Landing { x: exponentials(&end.logs), is_settled: end.outcome == Outcome::Settled }),
                Err,
            );
        };
        let x = exponentials(&logs);
        Ok(Landing {
            is_settled: model.flow.is_at_rest(&x, &presence(&logs), settled_tolerance(schedule.accuracy)),
            x,
        })
    };
    starts.iter().zip(ends).map(landing).collect()
}

#[inline(always)]
fn in_lanes(
    model: &Model,
    starts: &[Vec<f64>],
    schedule: &Schedule,
    ends: &mut [Option<Vec<f64>>],
    control: &Control,
) -> Result<()> {
    let flow = &model.flow;
    let stretch = match schedule.time {
        Some(time) => Stretch { end: time * model.pace, settles_by: None },
        None => Stretch { end: LONGEST_SETTLING, settles_by: Some(BOUT) },
    };
    let mut stepper = Stepper::<LANES>::new(flow.len());
    let mut lanes: [Option<Lane>; LANES] = [None; LANES];
    let mut waiting = 0..starts.len();
    let everyone = vec![true; flow.len()];
    loop {
        let mut has_loaded = false;
        for (index, lane) in lanes.iter_mut().enumerate().filter(|(_, lane)| lane.is_none()) {
            if let Some(start) = waiting.next() {
                stepper.load(index, &flow.state_of(&starts[start]));
                *lane = Some(Lane { start, clock: 0.0, steps: 0, pacer: Pacer::START });
                has_loaded = true;
            }
        }
        if has_loaded {
            stepper.prime(flow);
        }
        if lanes.iter().all(Option::is_none) {
            return Ok(());
        }
        control.check()?;
        let mut h = Lanes::<LANES>::ZERO;
        for (h, lane) in h.0.iter_mut().zip(&lanes) {
            *h = lane.map_or(0.0, |lane| {
                lane.pacer.propose(stretch.end - lane.clock).min(stretch.longest_step(lane.clock))
            });
        }
        let estimate = stepper.attempt(flow, h, schedule.accuracy);
        let mut accepted = [false; LANES];
        for (index, slot) in lanes.iter_mut().enumerate() {
            let Some(lane) = slot else { continue };
            let (h, remaining) = (h.0[index], stretch.end - lane.clock);
            accepted[index] = lane.pacer.judge(h, estimate.error.0[index], estimate.stiffness.0[index]);
            lane.steps += 1;
            lane.clock += if accepted[index] { h } else { 0.0 };
            let has_settled = || {
                stretch.settles_by.is_some()
                    && lane.steps.is_multiple_of(4)
                    && flow.may_stop(
                        &stepper.room.x.iter().map(|x| x.0[index]).collect::<Vec<_>>(),
                        &everyone,
                        lane.clock,
                    )
            };
            if accepted[index] && (h == remaining || has_settled()) {
                ends[lane.start] = Some(flow.logs_of(stepper.next.iter().map(|y| y.0[index])));
                *slot = None;
            } else if lane.pacer.is_stiff(remaining)
                || lane.steps > stretch.settles_by.unwrap_or(MOST_STEPS_IN_A_LANE)
            {
                *slot = None;
            }
        }
        stepper.commit(accepted);
    }
}
