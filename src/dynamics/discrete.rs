//! Discrete generations, x_i <- x_i (b + f_i) / (b + m), kept in logarithms (Maynard Smith 1982).

use super::flow::{Flow, Payoffs};
use super::{Run, Stretch};
use crate::error::Result;
use crate::math::float::{exponentials, log_sum, normalise_logs};

/// A fitness this far below zero, relative to the largest payoff, is no rounding error.
const NEGATIVE: f64 = -1e-14;
/// A share can square itself each generation; its logarithm stops here and stays a float.
const LOWEST_LOG: f64 = -1e300;

/// ln(b + f_i). A fitness that is earned only against vanished types is summed in logarithms.
fn log_fitness(flow: &Flow, i: usize, fitness: f64, logs: &[f64]) -> f64 {
    match &flow.payoffs {
        Payoffs::Pairs(table) if fitness.abs() < 1e-280 => {
            let part = |sign: f64| {
                let term = |(&a, log): (&f64, &f64)| libm::log((sign * a).max(0.0)) + log;
                log_sum(&table.row(i).iter().zip(logs).map(term).collect::<Vec<_>>())
            };
            let (gains, losses) = (part(1.0), part(-1.0));
            if gains > losses { gains + libm::log1p(-libm::exp(losses - gains)) } else { f64::NEG_INFINITY }
        }
        _ => libm::log(fitness.max(0.0)),
    }
}

pub fn advance(run: &mut Run, flow: &Flow, stretch: Stretch) -> Result<()> {
    let task =
        run.control.task("generations", stretch.settles_by.unwrap_or((stretch.end - run.clock) as u64));
    let mut x = exponentials(&run.logs);
    let mut changes = vec![0.0; x.len()];
    while run.clock < stretch.end {
        let fitness = flow.payoffs_at(&x);
        let mut next = run.logs.clone();
        for i in (0..x.len()).filter(|&i| run.logs[i].is_finite()) {
            if fitness[i] < NEGATIVE {
                return Err(run.model.fitness_error("a fitness is negative", run.clock));
            }
            next[i] += log_fitness(flow, i, fitness[i], &run.logs);
        }
        for block in &flow.populations {
            if next[block.clone()].iter().all(|log| log.is_infinite()) {
                return Err(run.model.fitness_error("every fitness is zero", run.clock));
            }
            normalise_logs(&mut next[block.clone()]);
        }
        next.iter_mut().filter(|log| log.is_finite()).for_each(|log| *log = log.max(LOWEST_LOG));
        let (from, to) = (run.clock, run.clock + 1.0);
        if let Some(observer) = &mut run.observer {
            observer(from, to, &mut |time| if time < to { run.logs.clone() } else { next.clone() })?;
        }
        let mut has_turned = false;
        for i in 0..x.len() {
            let change = next[i] - run.logs[i];
            has_turned |= change * changes[i] < 0.0 && run.swings.turn(i, from, run.logs[i]);
            run.swings.heads(i, change);
            changes[i] = change;
        }
        x = exponentials(&next);
        run.integral.iter_mut().zip(&x).for_each(|(sum, share)| *sum += share);
        (run.logs, run.clock, run.steps) = (next, to, run.steps + 1);
        if run.has_finished(flow, stretch, has_turned, x.iter().copied()) {
            break;
        }
        if run.steps.is_multiple_of(1024) {
            task.advance(1024)?;
        }
    }
    Ok(())
}
