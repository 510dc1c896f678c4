//! The fate of one invader without mutation, in floats that cannot underflow (Karlin and Taylor 1975), and
//! the chain between pure populations when mutations are rare (Fudenberg and Imhof 2006).

use rayon::prelude::*;

use super::chain::{dense, reduce};
use super::{Fitness, Population, Process};
use crate::control::{Control, Task};
use crate::error::Result;
use crate::math::Matrix;
use crate::math::extended::Extended;
use crate::math::float::{log_add, log_factorial};

const STATES_BETWEEN_CHECKS: u32 = 1024;
const STATES_AT_ONCE: usize = 16;
/// Past this size only one Wright-Fisher chain is held at a time, and it shows its own progress.
const LARGE_WRIGHT_FISHER: u32 = 1000;

/// The logarithms are natural ones. Times are in steps, or in generations under Wright-Fisher.
#[derive(Clone, Copy)]
pub struct Fixation {
    pub log_probability: f64,
    /// Until either strategy is gone.
    pub log_absorption_time: f64,
    /// Until the invader has taken over, given that it does.
    pub log_fixation_time: f64,
}

/// In a population of two strategies with `invaders` of the first: the logarithms of each side's summed fitness.
#[inline]
pub fn log_weights(pair: &Population, invaders: u32) -> [f64; 2] {
    let logs = pair.scores_of_two(invaders).map(|score| pair.log_fitness(score));
    if logs == [f64::NEG_INFINITY; 2] { [0.0; 2] } else { logs }
}

/// The rough cost of [`fixation`], in machine operations.
pub fn cost(pair: &Population) -> f64 {
    let size = f64::from(pair.size);
    size * (100 + pair.cost()) as f64
        + if pair.process == Process::WrightFisher { size * size * (100.0 + size / 2.0) } else { 0.0 }
}

/// The fate of the first strategy of a `pair`. It advances the task by about the size of the population.
pub fn fixation(pair: &Population, control: &Control, task: &Task) -> Result<Fixation> {
    fate(pair, true, control, task)
}

/// Its chance alone, which is quicker.
pub fn log_probability(pair: &Population, control: &Control, task: &Task) -> Result<f64> {
    Ok(fate(pair, false, control, task)?.log_probability)
}

fn fate(pair: &Population, with_times: bool, control: &Control, task: &Task) -> Result<Fixation> {
    if pair.process == Process::WrightFisher {
        let fate = by_generations(pair, control)?;
        return task.advance(pair.size.into()).map(|()| fate);
    }
    task.advance((pair.size % STATES_BETWEEN_CHECKS).into())?;
    let size = f64::from(pair.size);
    let number = |value: f64| Extended::new(value, 0);
    // With g_k the odds of a step down, the chance is 1 / sum_k prod_{j <= k} g_j.
    let (mut log_product, mut lost_digits) = (0.0, 0.0);
    let (mut product, mut sum) = (Extended::ONE, Extended::ONE);
    let (mut waits, mut totals, mut descent) = ([Extended::ZERO; 2], [Extended::ZERO; 2], Extended::ZERO);
    for first in (0..pair.size).step_by(STATES_AT_ONCE) {
        if first > 0 && first.is_multiple_of(STATES_BETWEEN_CHECKS) {
            task.advance(STATES_BETWEEN_CHECKS.into())?;
        }
        let (states, mut logs) =
            (first.max(1)..pair.size.min(first + STATES_AT_ONCE as u32), [0.0; STATES_AT_ONCE]);
        for (log, invaders) in logs.iter_mut().zip(states.clone()) {
            let [own, other] = log_weights(pair, invaders);
            *log = other - own;
        }
        let finite = logs.map(|log| if log == f64::INFINITY { 0.0 } else { log });
        for ((k, log), odds) in states.map(f64::from).zip(logs).zip(Extended::from_logs(finite)) {
            // Invaders without fitness get no further, so the only way out is down, if that is open.
            if log == f64::INFINITY {
                let time = (!product.is_zero()).then(|| descent.plus(number(size / k).over(product)).log());
                return Ok(Fixation {
                    log_probability: f64::NEG_INFINITY,
                    log_absorption_time: time.unwrap_or(f64::INFINITY),
                    log_fixation_time: f64::NAN,
                });
            }
            let earlier = sum;
            product = product.times(odds);
            sum = sum.plus(product);
            if !with_times {
                continue;
            }
            // One over the chance of a step up.
            let wait = match pair.process {
                Process::Fermi => {
                    number(size * (size - 1.0) / (k * (size - k))).times(Extended::ONE.plus(odds))
                }
                _ => number(size / (size - k)).plus(odds.times(number(size / k))),
            };
            for (which, term) in [wait, wait.times(earlier)].into_iter().enumerate() {
                waits[which] = term.plus(waits[which].times(odds));
                totals[which] = totals[which].plus(waits[which]);
            }
            if pair.fitness == Fitness::Linear && !product.is_zero() {
                descent = descent.plus(wait.over(product));
            }
        }
        // The product is made afresh by Kahan's summation: a million terms would otherwise cost digits.
        for log in logs {
            let (term, before) = (log - lost_digits, log_product);
            log_product += term;
            lost_digits = if log_product.is_finite() { (log_product - before) - term } else { 0.0 };
        }
        product = Extended::from_log(log_product);
    }
    Ok(Fixation {
        log_probability: -sum.log(),
        log_absorption_time: totals[0].over(sum).log(),
        log_fixation_time: totals[1].over(sum).log(),
    })
}

/// Sending both ends back to one invader makes a chain whose stationary distribution counts the visits of one invasion.
fn by_generations(pair: &Population, control: &Control) -> Result<Fixation> {
    let size = pair.size as usize;
    let log_factorials: Vec<f64> = (0..=size).map(|k| log_factorial(k as f64)).collect();
    // The states are 1 to size - 1 invaders, then none, then all.
    let state = |invaders: usize| if invaders == size { size } else { (invaders + size - 1) % size };
    let steps = |from: usize, visit: &mut dyn FnMut(usize, Extended)| {
        if from + 1 >= size {
            return visit(0, Extended::ONE);
        }
        let [own, other] = log_weights(pair, from as u32 + 1);
        let odds = other - own + libm::log((size - from - 1) as f64 / (from + 1) as f64);
        let power = |count: usize, log: f64| if count == 0 { 0.0 } else { count as f64 * log };
        let (log_own, log_other) = (-log_add(0.0, odds), -log_add(0.0, -odds));
        for next in 0..=size {
            let ways = log_factorials[size] - log_factorials[next] - log_factorials[size - next];
            visit(
                state(next),
                Extended::from_log(ways + power(next, log_own) + power(size - next, log_other)),
            );
        }
    };
    let reduced = reduce(&dense(size + 1), true, steps, control)?;
    let (visits, chances) = (reduced.stationary(), reduced.chances_of_last());
    let (mixed, ends) = (&visits[..size - 1], visits[size - 1].plus(visits[size]).log());
    let on_the_way = Extended::sum(mixed.iter().zip(&chances).map(|(visits, chance)| visits.times(*chance)));
    Ok(Fixation {
        log_probability: chances[0].log(),
        log_absorption_time: Extended::sum(mixed.iter().copied()).log() - ends,
        log_fixation_time: on_the_way.log() - visits[size].log(),
    })
}

/// The share of time at each pure strategy, given `logs[invader, resident]`; `None` if it depends on the start.
pub(super) fn small_mutation_limit(logs: &Matrix<f64>, control: &Control) -> Result<Option<Vec<f64>>> {
    let n = logs.rows();
    let steps = |resident: usize, visit: &mut dyn FnMut(usize, Extended)| {
        for invader in (0..n).filter(|&invader| invader != resident) {
            visit(invader, Extended::from_log(logs[(invader, resident)]));
        }
    };
    let sources = |invader: usize| (0..n).filter(move |&resident| logs[(invader, resident)].is_finite());
    Ok(reduce(&dense(n), false, steps, control)?.only_stationary(sources))
}

/// What `find` makes of each invader (row) among each resident (column); nothing on the diagonal.
fn of_each_pair<T: Send>(
    population: &Population,
    find: fn(&Population, &Control, &Task) -> Result<T>,
    control: &Control,
) -> Result<Matrix<Option<T>>> {
    let n = population.strategies;
    let task = control.task("fixation chances", (n * (n - 1)) as u64 * u64::from(population.size));
    let is_large = population.process == Process::WrightFisher && population.size > LARGE_WRIGHT_FISHER;
    let (together, each) = if is_large { (n * n, control.clone()) } else { (1, control.quiet()) };
    let of_cell = |cell: usize| match (cell / n, cell % n) {
        (invader, resident) if invader == resident => Ok(None),
        (invader, resident) => find(&population.pair(invader, resident), &each, &task).map(Some),
    };
    Ok(Matrix::new(
        n,
        n,
        (0..n * n).into_par_iter().with_min_len(together).map(of_cell).collect::<Result<_>>()?,
    ))
}

/// The share of time at each pure strategy; `None` if it depends on the start. The fixations are computed
/// unless they are `known`. A matrix of mutation says how often each kind of mutant arises.
pub fn rare_mutations(
    population: &Population,
    known: Option<&Pairwise>,
    control: &Control,
) -> Result<Option<Vec<f64>>> {
    let logs = match known {
        Some(pairwise) => pairwise.0.map(|found| found.map(|found| found.log_probability)),
        None => of_each_pair(population, log_probability, control)?,
    };
    let log = |invader: usize, resident: usize| {
        logs[(invader, resident)].map_or(0.0, |log| log + population.mutation.log_rate(resident, invader))
    };
    small_mutation_limit(&Matrix::from_fn(logs.rows(), logs.rows(), log), control)
}

/// The fixation of each invader (row) among each resident (column); none on the diagonal.
pub struct Pairwise(Matrix<Option<Fixation>>);

impl Pairwise {
    pub fn new(population: &Population, control: &Control) -> Result<Self> {
        of_each_pair(population, fixation, control).map(Self)
    }

    pub fn get(&self, invader: usize, resident: usize) -> Option<&Fixation> {
        self.0[(invader, resident)].as_ref()
    }

    /// Each invader and resident, with the fixation.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, &Fixation)> {
        let n = self.0.rows();
        (0..n * n).filter_map(move |cell| Some((cell / n, cell % n, self.get(cell / n, cell % n)?)))
    }
}
