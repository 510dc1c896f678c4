//! Sampled time series of a well-mixed population. Where the states are few, their rates are cached
//! and idle steps are jumped over; otherwise the payoffs are updated as individuals change.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use rand::{Rng, RngExt};
use rand_distr::Exp1;
use rayon::prelude::*;

use super::invasion::binomial;
use super::process::{StateIndex, logistic};
use super::{Population, Process};
use crate::control::{Control, Task};
use crate::error::Result;
use crate::game::{compositions, count_compositions};
use crate::math::Matrix;
use crate::math::random::{Generator, Seed};
use crate::math::sampling::Spread;

pub const PATHS_KEPT: u64 = 5;
const PATH_POINTS: u64 = 500;
const MOST_CACHED_CHANGES: f64 = 2e6;
const RUNS_AT_ONCE: u64 = 1024;
/// The work between checks for cancelling, after which updated payoffs are also computed afresh.
const STRETCH_WORK: u64 = 1 << 24;
/// A sampled frequency is far from another if they differ by this much, plus so many standard errors.
const FAR_FREQUENCY: f64 = 0.02;
const FAR_STANDARD_ERRORS: f64 = 6.0;

pub struct Simulation {
    pub runs: u64,
    pub steps: u64,
    pub burn_in: u64,
    pub initial_counts: Vec<u32>,
}

/// The steps at which a run was looked at, and its counts then.
pub type Path = Vec<(u64, Vec<u32>)>;

pub struct Sampled {
    pub mean: Vec<f64>,
    /// From the spread between runs; not a number for a single run.
    pub standard_error: Vec<f64>,
    pub paths: Vec<Path>,
}

impl Sampled {
    pub fn is_far_from(&self, mean: &[f64]) -> bool {
        let allowed = |i: usize| FAR_FREQUENCY + FAR_STANDARD_ERRORS * self.standard_error[i];
        (0..mean.len()).any(|i| (self.mean[i] - mean[i]).abs() > allowed(i))
    }
}

/// The leads at which the chance of copying is 0, 1, 2, ... parts in [`LOGIT_PARTS`].
struct Logits([f64; LOGIT_PARTS + 1]);

const LOGIT_PARTS: usize = 512;
static LOGITS: LazyLock<Logits> =
    LazyLock::new(|| Logits(std::array::from_fn(|k| libm::log(k as f64 / (LOGIT_PARTS - k) as f64))));

impl Logits {
    /// Whether the uniform `draw` is below `logistic(lead)`. The table nearly always decides that.
    #[inline(always)]
    fn is_copied(&self, lead: f64, draw: f64) -> bool {
        let part = (draw * LOGIT_PARTS as f64) as u32 as usize % LOGIT_PARTS;
        let (may_be, must_be) = (lead > self.0[part], lead > self.0[part + 1]);
        if may_be == must_be { must_be } else { draw < logistic(lead) }
    }
}

struct Cache {
    states: Matrix<u32>,
    index: StateIndex,
    /// For each state, the mean of the exponential wait that, rounded down, is its run of idle steps.
    mean_waits: Vec<f64>,
    /// For each state, cumulative thresholds and where they lead.
    changes: Matrix<(u64, u32)>,
}

impl Cache {
    fn new(population: &Population, control: &Control) -> Result<Self> {
        let n = population.strategies;
        let (states, index) =
            (compositions(population.size as usize, n), StateIndex::new(population.size, n));
        let mut changes = Matrix::from_fn(states.rows(), n * (n - 1), |state, _| (u64::MAX, state as u32));
        let mut mean_waits = Vec::with_capacity(states.rows());
        let (mut found, task) = (Vec::new(), control.task("the chances of a step", states.rows() as u64));
        for (state, counts) in states.each_row().enumerate() {
            task.advance(1)?;
            found.clear();
            population.changes(counts, |from, to, chance| {
                found.extend((chance > 0.0).then(|| (chance, index.after(counts, from, to) as u32)))
            });
            let (total, mut sum) = (found.iter().map(|change| change.0).sum::<f64>(), 0.0);
            for (slot, (chance, next)) in changes.row_mut(state).iter_mut().zip(&found) {
                sum += chance;
                *slot = ((sum / total * u64::MAX as f64) as u64, *next);
            }
            mean_waits.push(if total > 0.0 { -1.0 / libm::log1p(-total.min(1.0)) } else { f64::MAX });
        }
        Ok(Self { states, index, mean_waits, changes })
    }

    fn advance(&self, walker: &mut Walker, mut steps: u64) {
        let mut state = self.index.after(&walker.counts, 0, 0);
        // The steps already spent in this state whose counts are not yet in the sums.
        let mut held = 0;
        loop {
            let idle = ((walker.generator.sample::<f64, _>(Exp1) * self.mean_waits[state]) as u64).min(steps);
            for (sum, &count) in walker.sums.iter_mut().zip(self.states.row(state)) {
                *sum += (idle + held) * u64::from(count);
            }
            if idle == steps {
                break;
            }
            let (draw, row) = (walker.generator.next_u64(), self.changes.row(state));
            state = row[row.iter().filter(|change| change.0 < draw).count()].1 as usize;
            (steps, held) = (steps - idle - 1, 1);
        }
        walker.counts.copy_from_slice(self.states.row(state));
    }
}

struct Walker<'a> {
    population: &'a Population,
    generator: Generator,
    counts: Vec<u32>,
    /// The counts, summed over the steps of the present stretch.
    sums: Vec<u64>,
    /// Each individual's strategy; filled only if they are followed one by one.
    members: Vec<u16>,
    scores: Vec<f64>,
    offspring: Vec<f64>,
}

impl<'a> Walker<'a> {
    fn new(population: &'a Population, plan: &Simulation, seed: Seed) -> Self {
        let n = population.strategies;
        Self {
            population,
            generator: seed.generator(),
            counts: plan.initial_counts.clone(),
            sums: vec![0; n],
            members: Vec::new(),
            scores: vec![0.0; n],
            offspring: vec![0.0; n],
        }
    }

    /// The mean frequencies after the burn-in, and the path: only its ends, unless it `is_drawn`.
    fn run(
        mut self,
        plan: &Simulation,
        cache: Option<&Cache>,
        is_drawn: bool,
        task: &Task,
    ) -> Result<(Vec<f64>, Path)> {
        let population = self.population;
        let by_generations = population.process == Process::WrightFisher;
        let step_cost =
            if cache.is_some() { 1 } else { population.cost() as u64 + 100 * u64::from(by_generations) };
        let longest_stretch = (STRETCH_WORK / step_cost).max(1);
        let interval = if is_drawn { plan.steps.div_ceil(PATH_POINTS) } else { plan.steps };
        let weight = 1.0 / (f64::from(population.size) * (plan.steps - plan.burn_in) as f64);
        let (mut now, mut mean, mut path) = (0, vec![0.0; self.counts.len()], vec![(0, self.counts.clone())]);
        while now < plan.steps {
            let is_burning_in = now < plan.burn_in;
            let phase_end = if is_burning_in { plan.burn_in } else { plan.steps };
            let end = ((now / interval + 1) * interval).min(now + longest_stretch).min(phase_end);
            match cache {
                Some(cache) => cache.advance(&mut self, end - now),
                None if by_generations => self.generations(end - now),
                None => self.one_by_one(end - now),
            }
            if !is_burning_in {
                for (mean, &sum) in mean.iter_mut().zip(&self.sums) {
                    *mean += weight * sum as f64;
                }
            }
            self.sums.fill(0);
            if end.is_multiple_of(interval) || end == plan.steps {
                path.push((end, self.counts.clone()));
            }
            task.advance(end - now)?;
            now = end;
        }
        Ok((mean, path))
    }

    fn generations(&mut self, count: u64) {
        let population = self.population;
        for _ in 0..count {
            population.score(&self.counts, &mut self.scores);
            population.offspring(&self.counts, &self.scores, &mut self.offspring);
            // Each chance becomes one given that no earlier strategy was drawn.
            let mut later = 0.0;
            for chance in self.offspring.iter_mut().rev() {
                later += *chance;
                *chance = if later > 0.0 { *chance / later } else { 0.0 };
            }
            let mut left = population.size;
            for ((count, sum), &chance) in self.counts.iter_mut().zip(&mut self.sums).zip(&self.offspring) {
                *count = binomial(left, chance, &mut self.generator);
                left -= *count;
                *sum += u64::from(*count);
            }
        }
    }

    fn one_by_one(&mut self, steps: u64) {
        let Self { population, generator, counts, sums, members, scores, offspring } = self;
        if members.is_empty() {
            members.extend(
                (0..)
                    .zip(&*counts)
                    .flat_map(|(strategy, &count)| std::iter::repeat_n(strategy, count as usize)),
            );
        }
        let (size, is_fermi) = (population.size as usize, population.process == Process::Fermi);
        let below = |draw: u64, bound: usize| ((u128::from(draw) * bound as u128) >> 64) as usize;
        let (mutation, logits) = (&population.mutation, &*LOGITS);
        let may_mutate = (mutation.highest * u64::MAX as f64) as u64;
        population.score(counts, scores);
        population.offspring(counts, scores, offspring);
        for (sum, &count) in sums.iter_mut().zip(&*counts) {
            *sum += steps * u64::from(count);
        }
        for left in (1..=steps).rev() {
            let draw = generator.next_u64();
            let focal = below(draw, size);
            let from = usize::from(members[focal]);
            let to = if !is_fermi {
                let (draw, mut sum) = (generator.random::<f64>(), 0.0);
                let mut passed = offspring.iter().map(|chance| {
                    sum += chance;
                    sum
                });
                passed.position(|sum| draw < sum).unwrap_or(from)
            } else if generator.next_u64() < may_mutate
                && let Some(mutant) = mutation.mutant(from, mutation.highest * generator.random::<f64>())
            {
                mutant
            } else {
                // The bits that the first choice left over make the second.
                let other = below(draw.wrapping_mul(size as u64), size - 1);
                let model = usize::from(members[other + usize::from(other >= focal)]);
                select_unpredictable(
                    logits.is_copied(scores[model] - scores[from], generator.random()),
                    model,
                    from,
                )
            };
            if to != from {
                members[focal] = to as u16;
                (counts[from], counts[to]) = (counts[from] - 1, counts[to] + 1);
                (sums[from], sums[to]) = (sums[from] - left, sums[to] + left);
                population.rescore(counts, from, to, scores);
                if !is_fermi {
                    population.offspring(counts, scores, offspring);
                }
            }
        }
    }
}

/// Runs with the cache if building it takes less than it saves.
pub fn simulate(
    population: &Population,
    plan: &Simulation,
    seed: Seed,
    control: &Control,
) -> Result<Sampled> {
    let n = population.strategies;
    let changes = count_compositions(population.size as usize, n) * (n * (n - 1)) as f64;
    let pays_off = changes <= MOST_CACHED_CHANGES.min(plan.runs as f64 * plan.steps as f64 / 4.0);
    simulate_by(pays_off, population, plan, seed, control)
}

pub(super) fn simulate_by(
    with_cache: bool,
    population: &Population,
    plan: &Simulation,
    seed: Seed,
    control: &Control,
) -> Result<Sampled> {
    let n = population.strategies;
    let with_cache = with_cache && population.process != Process::WrightFisher;
    let cache = if with_cache { Some(Cache::new(population, control)?) } else { None };
    let task = control.task("steps", plan.runs.saturating_mul(plan.steps));
    let run = |index: usize| {
        let walker = Walker::new(population, plan, seed.part(index as u64));
        walker.run(plan, cache.as_ref(), (index as u64) < PATHS_KEPT, &task)
    };
    let (mut spreads, mut paths) = (vec![Spread::default(); n], Vec::new());
    for first in (0..plan.runs).step_by(RUNS_AT_ONCE as usize) {
        let indices = first as usize..plan.runs.min(first + RUNS_AT_ONCE) as usize;
        let runs = indices.into_par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>>>()?;
        for (index, (own, path)) in (first..).zip(runs) {
            for (spread, share) in spreads.iter_mut().zip(own) {
                spread.add(share);
            }
            if index < PATHS_KEPT {
                paths.push(path);
            }
        }
    }
    let standard_error = spreads.iter().map(Spread::standard_error).collect();
    // Rounding in the weights can carry a share just past 1.
    let mean = spreads.iter().map(|spread| spread.mean.min(1.0)).collect();
    Ok(Sampled { mean, standard_error, paths })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_logits_decides_as_the_formula_does() {
        let mut generator = Seed(1).generator();
        for round in 0..100_000 {
            let lead = generator.random_range(-1.0..1.0) * [0.0, 0.01, 3.0, 20.0, 1e6][round % 5];
            let draw = generator.random::<f64>().powi([1, 8][round % 2]);
            assert_eq!(LOGITS.is_copied(lead, draw), draw < logistic(lead), "{lead} {draw}");
        }
    }
}
