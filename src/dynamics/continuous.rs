//! Drives one population through continuous time: explicit steps where they serve, implicit
//! ones where the flow is stiff, and a straight line where only vanished types still change.

use super::flow::Flow;
use super::outcome::SHORTEST_RUN;
use super::stepper::{Pacer, Stepper};
use super::{Run, Stretch, stiff};
use crate::error::{Error, Result};
use crate::math::float::exponentials;
use crate::math::lanes::{LOG_UNDERFLOW, Lanes};

pub const MAX_STEPS: u64 = 5_000_000;
/// Explicit steps between checks for rest, cycles and cancelling.
pub const BOUT: u64 = 500;

pub fn values(lanes: &[Lanes<1>]) -> impl Iterator<Item = f64> {
    lanes.iter().map(|lane| lane.0[0])
}

pub fn advance(run: &mut Run, flow: &Flow, stretch: Stretch) -> Result<()> {
    let mut stepper = Stepper::<1>::new(flow.len());
    let mut pacer = Pacer::START;
    let (task, began) = (run.control.task("integrating", 1000), run.clock);
    let mut shown = 0;
    while run.clock < stretch.end {
        if explicit_bout(run, flow, stretch, &mut stepper, &mut pacer)? {
            break;
        }
        if !coast(run, flow, stretch)? && pacer.is_stiff(stretch.end - run.clock) {
            if stiff::bout(run, flow, stretch)? {
                break;
            }
            coast(run, flow, stretch)?;
            pacer = Pacer::START;
        }
        if run.has_finished(flow, stretch, false, run.logs.iter().map(|&log| libm::exp(log))) {
            break;
        }
        let done = (1000.0 * (run.clock - began) / (stretch.end - began)) as u64;
        task.advance(done - std::mem::replace(&mut shown, done))?;
        if run.steps > MAX_STEPS {
            let reached = run.clock / run.model.pace;
            return Err(Error::unfinished(format!(
                "the integration stopped at time {reached:.6}, after its limit of {MAX_STEPS} steps"
            ))
            .help("shorten `time`: the population moves too fast to follow for that long"));
        }
    }
    Ok(())
}

/// Takes some explicit steps, and tells whether the stretch is over.
fn explicit_bout(
    run: &mut Run,
    flow: &Flow,
    stretch: Stretch,
    stepper: &mut Stepper<1>,
    pacer: &mut Pacer,
) -> Result<bool> {
    stepper.load(0, &flow.state_of(&run.logs));
    stepper.prime(flow);
    let checks_fitness = run.model.can_have_negative_fitness();
    let mut is_over = false;
    for _ in 0..flow.bout() {
        if let Err(cancelled) = run.control.check() {
            run.logs = flow.logs_of(values(&stepper.y));
            return Err(cancelled);
        }
        let remaining = stretch.end - run.clock;
        if checks_fitness {
            stepper.prime(flow);
            if values(&stepper.room.f).zip(values(&stepper.room.x)).any(|(f, x)| f < -1e-14 && x > 0.0) {
                return Err(run.model.fitness_error("a fitness is negative", run.clock));
            }
        }
        let h = pacer.propose(remaining).min(stretch.longest_step(run.clock));
        let estimate = stepper.attempt(flow, Lanes([h]), run.accuracy);
        run.steps += 1;
        if !pacer.judge(h, estimate.error.0[0], estimate.stiffness.0[0]) {
            continue;
        }
        let to = if h == remaining { stretch.end } else { run.clock + h };
        show_step(run, flow, stepper, to)?;
        run.integral.iter_mut().zip(values(&stepper.mean)).for_each(|(sum, x)| *sum += h * x.max(0.0));
        let mut has_turned = false;
        for i in 0..flow.len() {
            let ends = [stepper.y[i], stepper.next[i], stepper.slope()[i] * h, stepper.next_slope()[i] * h];
            has_turned |= run.swings.follow(i, to, ends.map(|lane| lane.0[0]));
        }
        stepper.commit([true]);
        run.clock = to;
        is_over = to >= stretch.end || run.has_finished(flow, stretch, has_turned, values(&stepper.room.x));
        if is_over || pacer.is_stiff(stretch.end - to) {
            break;
        }
    }
    run.logs = flow.logs_of(values(&stepper.y));
    Ok(is_over)
}

/// Inside a step, a shorter step from the same start gives the state, so samples never alter the path.
fn show_step(run: &mut Run, flow: &Flow, stepper: &Stepper<1>, to: f64) -> Result<()> {
    let Some(observer) = &mut run.observer else { return Ok(()) };
    let (from, pace, accuracy) = (run.clock, run.model.pace, run.accuracy);
    let mut side = Stepper::<1>::new(flow.len());
    side.y.copy_from_slice(&stepper.y);
    side.prime(flow);
    observer(from / pace, to / pace, &mut |time| {
        side.attempt(flow, Lanes([(time * pace - from).clamp(0.0, to - from)]), accuracy);
        flow.logs_of(values(&side.next))
    })
}

/// If the types that floats can see are at rest, jumps until another comes into sight.
fn coast(run: &mut Run, flow: &Flow, stretch: Stretch) -> Result<bool> {
    let x = exponentials(&run.logs);
    let Some(mut growth) = flow.frozen_growth(&run.logs).filter(|_| run.clock < stretch.end) else {
        return Ok(false);
    };
    growth.iter_mut().zip(&run.logs).filter(|(_, log)| log.is_infinite()).for_each(|(rate, _)| *rate = 0.0);
    let is_final = stretch.settles_by.is_some() && growth.iter().all(|&rate| rate <= 0.0);
    let end = if is_final { run.clock.max(SHORTEST_RUN) } else { stretch.end };
    let waits = growth
        .iter()
        .zip(&run.logs)
        .filter(|(rate, _)| **rate > 0.0)
        .map(|(rate, log)| (LOG_UNDERFLOW - log) / rate);
    let span = waits.fold(end - run.clock, f64::min);
    let (from, pace, logs) = (run.clock, run.model.pace, &run.logs);
    let to = if span == end - from { end } else { from + span };
    let after = |time: f64| {
        let moved = |(log, rate): (&f64, &f64)| {
            if *rate > 0.0 { (log + rate * time).min(LOG_UNDERFLOW) } else { log + rate * time }
        };
        logs.iter().zip(&growth).map(moved).collect::<Vec<f64>>()
    };
    if let Some(observer) = &mut run.observer {
        observer(from / pace, to / pace, &mut |time| after((time * pace - from).clamp(0.0, span)))?;
    }
    run.logs = after(span);
    run.integral.iter_mut().zip(x).for_each(|(sum, x)| *sum += span * x);
    run.clock = to;
    Ok(true)
}
