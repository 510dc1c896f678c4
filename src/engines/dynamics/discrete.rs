//! Discrete generations, x_i <- x_i (b + f_i) / (b + m), kept in logarithms (Maynard Smith 1982).

use super::flow::Flow;
use super::run::{Run, Segment};
use super::system::System;
use crate::error::Result;
use crate::math::float::{exponentials, log_sum, normalise_logs};

/// A share can square itself each generation; its logarithm stops here and stays a float.
const LOWEST_LOG: f64 = -1e300;
/// A fitness below this, relative to the largest payoff, may have lost terms to underflow.
const SMALLEST_FITNESS: f64 = 1e-280;
const GENERATIONS_BETWEEN_REPORTS: u64 = 1024;

/// ln(b + f_i). A fitness that is earned only against vanished types is summed in logarithms.
fn log_fitness(flow: &Flow, i: usize, fitness: f64, logs: &[f64]) -> f64 {
    if fitness.abs() >= SMALLEST_FITNESS {
        return libm::log(fitness.max(0.0));
    }
    let (row, log_chances) = (flow.payoffs.table.row(logs.len() + i), flow.payoffs.log_chances(logs));
    let log_part = |sign: f64| {
        let term = |(&a, log): (&f64, &f64)| libm::log((sign * a).max(0.0)) + log;
        log_sum(&row.iter().zip(&log_chances).map(term).collect::<Vec<_>>())
    };
    let (log_gains, log_losses) = (log_part(1.0), log_part(-1.0));
    // ln(G - L) = ln G + ln(1 - L/G).
    if log_gains > log_losses {
        log_gains + libm::log1p(-libm::exp(log_losses - log_gains))
    } else {
        f64::NEG_INFINITY
    }
}

/// The log-frequencies one generation after the run's.
fn next_generation(run: &Run, system: &System) -> Result<Vec<f64>> {
    let (flow, x) = (&system.flow, &exponentials(&run.logs));
    let fitness = flow.fitnesses(&flow.payoffs.chances(x));
    if fitness.iter().any(|&fitness| fitness < 0.0) {
        system.check_fitness(x, &run.logs, run.clock)?;
    }
    let mut logs = run.logs.clone();
    for i in (0..x.len()).filter(|&i| run.logs[i].is_finite()) {
        logs[i] += log_fitness(flow, i, fitness[i], &run.logs);
    }
    for block in &flow.populations {
        if logs[block.clone()].iter().all(|log| log.is_infinite()) {
            return Err(system.fitness_error("every fitness is zero", run.clock));
        }
        normalise_logs(&mut logs[block.clone()]);
    }
    Ok(logs)
}

pub fn advance(run: &mut Run, system: &System, segment: Segment) -> Result<()> {
    follow(run, segment, |run| Ok([next_generation(run, system)?, Vec::new()]))
}

/// `next` gives the logarithms and the coordinates of any variables, one generation after the run's.
pub fn follow(run: &mut Run, segment: Segment, next: impl Fn(&Run) -> Result<[Vec<f64>; 2]>) -> Result<()> {
    let task = run.control.task(run.task, segment.step_limit.unwrap_or((segment.end - run.clock) as u64));
    while run.clock < segment.end {
        let (mut state, to) = (next(run)?, run.clock + 1.0);
        for log in state[0].iter_mut().filter(|log| log.is_finite()) {
            *log = log.max(LOWEST_LOG);
        }
        if run.observer.is_some() {
            let before = [run.logs.clone(), run.coordinates.clone()];
            run.show_step(to, |elapsed| if elapsed < 1.0 { before.clone() } else { state.clone() })?;
        }
        for (sum, &log) in run.integral.iter_mut().zip(&state[0]) {
            *sum += libm::exp(log);
        }
        let has_turned = run.move_to(to, state, 1);
        if run.may_stop(segment, has_turned) {
            break;
        }
        if run.steps.is_multiple_of(GENERATIONS_BETWEEN_REPORTS) {
            task.advance(GENERATIONS_BETWEEN_REPORTS)?;
        }
        run.control.check()?;
    }
    Ok(())
}
