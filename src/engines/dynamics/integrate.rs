//! Takes one population from its start to its end, under any rule.

use super::flow::Flow;
use super::run::{End, Observer, Run, Schedule, Segment};
use super::system::{Rule, System};
use super::{continuous, discrete};
use crate::control::Control;
use crate::error::Result;
use crate::math::{Q, Real};

/// A run with no `time` ends after this many steps or generations.
const SETTLING_STEPS: u64 = 100_000;
/// It lasts at most this many times the time scale of the smallest payoff, and its clock stays a float.
const SETTLING_TIMES: f64 = 1e20;
const LATEST_CLOCK: f64 = 1e300;

/// How long such a run may go on, on the flow's clock: ample for the smallest payoff to have its effect.
pub fn settling_time_limit(flow: &Flow) -> f64 {
    (SETTLING_TIMES * flow.payoffs.span()).min(LATEST_CLOCK)
}

pub fn advance(run: &mut Run, flow: &Flow, segment: Segment) -> Result<()> {
    match run.system.rule {
        Rule::Discrete { .. } => discrete::advance(run, flow, segment),
        _ => continuous::advance(run, flow, segment),
    }
}

/// The `first_flow` flow holds until the first introduction, and the system's own from then on.
fn run_schedule(run: &mut Run, first_flow: &Flow, schedule: &Schedule) -> Result<()> {
    let system = run.system;
    let mut flow = first_flow;
    for newcomers in &schedule.introductions {
        advance(run, flow, Segment::until(newcomers.time * system.time_scale))?;
        run.introduce(newcomers);
        flow = &system.flow;
    }
    let segment = match schedule.time {
        Some(time) => Segment::until(time * system.time_scale),
        None => Segment {
            end: run.clock + settling_time_limit(flow),
            step_limit: Some(run.steps + SETTLING_STEPS),
        },
    };
    advance(run, flow, segment)?;
    match schedule.common_end.filter(|&end| end > run.clock / system.time_scale) {
        Some(end) => advance(run, flow, Segment::until(end * system.time_scale)),
        None => Ok(()),
    }
}

/// Runs the population from an exact start. With two roles, the columns follow the rows.
pub fn run(
    system: &System,
    start: &[Q],
    schedule: &Schedule,
    observer: Option<Observer>,
    control: &Control,
) -> Result<End> {
    // If this is interrupted, the run stops at its first step and reports where it began.
    let lumped = system.lumped(start, control).unwrap_or_default();
    let logs = start.iter().map(Q::log).collect();
    run_from_logs(system, lumped.as_ref().unwrap_or(&system.flow), logs, schedule, observer, control)
}

pub fn run_from_logs(
    system: &System,
    first_flow: &Flow,
    logs: Vec<f64>,
    schedule: &Schedule,
    observer: Option<Observer>,
    control: &Control,
) -> Result<End> {
    let mut run = Run::new(system, logs, schedule.accuracy, observer, control);
    let stopped = match run_schedule(&mut run, first_flow, schedule) {
        Err(error) if error.is_bad_input() => return Err(error),
        other => other.err(),
    };
    let time = schedule.end().filter(|_| stopped.is_none()).unwrap_or(run.clock / system.time_scale);
    Ok(run.into_end(time, stopped))
}
