//! Drives one population through continuous time: explicit steps where they serve, implicit
//! ones where the flow is stiff, and a straight line where only vanished types still change.

use super::flow::{Flow, values};
use super::oscillation::turning_value;
use super::outcome::SHORTEST_RUN;
use super::run::{Run, Segment};
use super::step_size::StepController;
use super::stepper::Stepper;
use super::stiff::{self, Next};
use super::system::System;
use crate::error::Result;
use crate::math::float::exponentials;
use crate::math::lanes::{LOG_UNDERFLOW, Lanes};

/// Explicit steps between checks for rest, cycles and cancelling.
pub const STEPS_BETWEEN_CHECKS: u64 = 500;
/// Where the payoffs have more entries than this, a step is costly, and the checks come sooner.
const LARGE_TABLE: usize = 100_000;
const COSTLY_STEPS_BETWEEN_CHECKS: u64 = 5;

pub fn advance(run: &mut Run, system: &System, segment: Segment) -> Result<()> {
    let flow = &system.flow;
    let mut stepper = Stepper::<1>::new(flow, segment);
    let mut controller = StepController::START;
    let (task, began, mut shown) = (run.control.task(run.task, 1000), run.clock, 0);
    let (mut is_stiff, mut implicit_step) = (false, 0.0f64);
    while run.clock < segment.end {
        if is_stiff {
            implicit_step = implicit_step.max(controller.step());
            match stiff::implicit_steps(run, system, segment, &mut implicit_step)? {
                Next::Nothing => break,
                next => (is_stiff, controller) = (next == Next::Implicit, controller.restarted()),
            }
        } else if explicit_steps(run, system, segment, &mut stepper, &mut controller)? {
            break;
        } else {
            is_stiff = controller.is_stiff(segment.end - run.clock, flow.len());
        }
        if extrapolate(run, flow, segment)? {
            (is_stiff, controller) = (false, controller.restarted());
        }
        if run.has_finished(segment, false, || system.has_settled(&exponentials(&run.logs), &run.logs)) {
            break;
        }
        let done = (1000.0 * (run.clock - began) / (segment.end - began)) as u64;
        task.advance(done - std::mem::replace(&mut shown, done))?;
        run.check_step_limit()?;
    }
    Ok(())
}

/// Takes some explicit steps, and tells whether the segment is over.
fn explicit_steps(
    run: &mut Run,
    system: &System,
    segment: Segment,
    stepper: &mut Stepper<1>,
    controller: &mut StepController,
) -> Result<bool> {
    let flow = &system.flow;
    stepper.load(0, &flow.state_of(&run.logs));
    stepper.evaluate_start(flow);
    let mut is_over = false;
    let is_costly = flow.payoffs.table.entries().len() > LARGE_TABLE;
    let steps = if is_costly { COSTLY_STEPS_BETWEEN_CHECKS } else { STEPS_BETWEEN_CHECKS };
    for _ in 0..steps {
        if let Err(cancelled) = run.control.check() {
            run.logs = flow.logs_of(values(&stepper.step.y));
            return Err(cancelled);
        }
        let remaining = segment.end - run.clock;
        if system.can_have_negative_fitness {
            let x: Vec<f64> = values(&stepper.step.y).map(|share| share.max(0.0)).collect();
            system.check_fitness(&x, &run.logs, run.clock)?;
        }
        let h = controller.propose(remaining).min(segment.longest_step(run.clock));
        let estimate = stepper.attempt(flow, Lanes([h]), run.accuracy);
        run.steps += 1;
        if !controller.update(h, estimate.error.0[0], estimate.stiffness.0[0]) {
            continue;
        }
        let to = if h == remaining { segment.end } else { run.clock + h };
        run.show_step_at_once(to, &mut |elapsed| {
            stepper.logs_after(flow, h, elapsed).into_iter().map(|logs| [logs, Vec::new()]).collect()
        })?;
        for (sum, x) in run.integral.iter_mut().zip(values(&stepper.step.mean)) {
            *sum += h * x.max(0.0);
        }
        let has_turned = track_oscillations(run, flow, stepper, h, to);
        stepper.commit([true]);
        run.move_clock(to, 0);
        let has_settled = || system.has_settled(&values(&stepper.step.work.x).collect::<Vec<_>>(), &run.logs);
        is_over = to >= segment.end || run.has_finished(segment, has_turned, has_settled);
        if is_over || controller.is_stiff(segment.end - to, flow.len()) {
            break;
        }
    }
    run.logs = flow.logs_of(values(&stepper.step.y));
    Ok(is_over)
}

/// Records the step `h`, which ends at the time `to`, and tells whether a half-cycle has ended.
#[inline]
fn track_oscillations(run: &mut Run, flow: &Flow, stepper: &Stepper<1>, h: f64, to: f64) -> bool {
    let mut has_turned = false;
    for i in 0..flow.len() {
        stepper.pieces(i, h, |left, cubic @ [_, end, _, end_slope]| {
            let turn = turning_value(cubic).map(|y| flow.log_of(y));
            has_turned |= run.oscillations.record(i, to - left * h, turn, flow.log_of(end), end_slope > 0.0);
        });
    }
    has_turned
}

/// If all types above underflow are at rest, the others follow ln x_i(t) = ln x_i(0) + r_i t. This jumps
/// along that line until one of them leaves underflow, and tells whether it could.
fn extrapolate(run: &mut Run, flow: &Flow, segment: Segment) -> Result<bool> {
    let x = exponentials(&run.logs);
    let Some(mut growth) = flow.steady_growth_rates(&run.logs).filter(|_| run.clock < segment.end) else {
        return Ok(false);
    };
    for (rate, log) in growth.iter_mut().zip(&run.logs) {
        if log.is_infinite() {
            *rate = 0.0;
        }
    }
    let is_final = segment.step_limit.is_some() && growth.iter().all(|&rate| rate <= 0.0);
    let end = if is_final { run.clock.max(SHORTEST_RUN) } else { segment.end };
    let times_to_emerge = growth
        .iter()
        .zip(&run.logs)
        .filter(|(rate, _)| **rate > 0.0)
        .map(|(rate, log)| (LOG_UNDERFLOW - log) / rate);
    let span = times_to_emerge.fold(end - run.clock, f64::min);
    let (from, logs) = (run.clock, run.logs.clone());
    let to = if span == end - from { end } else { from + span };
    let logs_after = |time: f64| {
        let moved = |(log, rate): (&f64, &f64)| {
            if *rate > 0.0 { (log + rate * time).min(LOG_UNDERFLOW) } else { log + rate * time }
        };
        logs.iter().zip(&growth).map(moved).collect::<Vec<f64>>()
    };
    run.show_step(to, |elapsed| [logs_after(elapsed.min(span)), Vec::new()])?;
    run.logs = logs_after(span);
    for (sum, x) in run.integral.iter_mut().zip(x) {
        *sum += span * x;
    }
    run.clock = to;
    Ok(true)
}
