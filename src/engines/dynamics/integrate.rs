//! Takes one population from its start to its end, under any rule.

use super::run::{Dynamics, End, Observer, Run, Schedule, Segment};
use crate::control::Control;
use crate::error::Result;
use crate::math::{Q, Real};

/// A run with no `time` ends after this many steps or generations.
const SETTLING_STEPS: u64 = 100_000;
/// It lasts at most this many times the time scale of the smallest payoff, and its clock stays a float.
const SETTLING_TIMES: f64 = 1e20;
const LATEST_CLOCK: f64 = 1e300;

/// How long such a run may go on, on the clock: ample for the slowest change, of this `span`, to have its effect.
pub fn settling_time_limit(span: f64) -> f64 {
    (SETTLING_TIMES * span).min(LATEST_CLOCK)
}

/// The `first` dynamics hold until the first introduction, and the run's own from then on.
fn run_schedule<'a>(run: &mut Run<'a, '_>, first: &'a dyn Dynamics, schedule: &Schedule) -> Result<()> {
    let (mut dynamics, time_scale) = (first, first.time_scale());
    for newcomers in &schedule.introductions {
        dynamics.advance(run, Segment::until(newcomers.time * time_scale))?;
        run.introduce(newcomers);
        dynamics = run.dynamics;
    }
    let segment = match schedule.time {
        Some(time) => Segment::until(time * time_scale),
        None => Segment {
            end: run.clock + settling_time_limit(dynamics.span()),
            step_limit: Some(run.steps + SETTLING_STEPS),
        },
    };
    dynamics.advance(run, segment)?;
    match schedule.common_end.filter(|&end| end > run.time()) {
        Some(end) => dynamics.advance(run, Segment::until(end * time_scale)),
        None => Ok(()),
    }
}

/// Runs the population from an exact start. The populations of several roles follow each other.
pub fn run(
    dynamics: &dyn Dynamics,
    start: &[Q],
    schedule: &Schedule,
    observer: Option<Observer>,
    control: &Control,
) -> Result<End> {
    // If this is interrupted, the run stops at its first step and reports where it began.
    let lumped = dynamics.lumped(start, control).unwrap_or_default();
    let logs = start.iter().map(Q::log).collect();
    run_from_logs(dynamics, lumped.as_deref().unwrap_or(dynamics), logs, schedule, observer, control)
}

pub fn run_from_logs(
    dynamics: &dyn Dynamics,
    first: &dyn Dynamics,
    logs: Vec<f64>,
    schedule: &Schedule,
    observer: Option<Observer>,
    control: &Control,
) -> Result<End> {
    let mut run = Run::new(dynamics, logs, schedule.accuracy, observer, control);
    let stopped = match run_schedule(&mut run, first, schedule) {
        Err(error) if error.is_bad_input() => return Err(error),
        other => other.err(),
    };
    let time = schedule.end().filter(|_| stopped.is_none()).unwrap_or(run.time());
    Ok(run.into_end(time, stopped))
}
