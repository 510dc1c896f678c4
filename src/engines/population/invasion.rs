//! Sampled invasions. No run is dropped: one that reaches its limit is counted as unfinished.

use rand::RngExt;
use rand_distr::Binomial;
use rayon::prelude::*;

use super::fixation::log_weights;
use super::process::logistic;
use super::{Population, Process};
use crate::control::{Control, Task};
use crate::error::Result;
use crate::math::random::{Generator, Seed};
use crate::math::sampling::{Spread, binomial_standard_error, confidence_interval};

const BATCHES: u64 = 256;
/// Changes between checks for cancelling.
const CHECK_INTERVAL: u64 = 1 << 14;
/// The changes that one random number decides, where the table for that is worth making.
pub(super) const LEAP: usize = 16;
const MOST_STATES_TO_LEAP: u64 = 1 << 15;

#[derive(Clone, Copy)]
pub struct Invasions {
    pub invader: usize,
    pub resident: usize,
    pub runs: u64,
    /// Steps that change nothing are jumped over, and do not count.
    pub max_steps: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Lost,
    Fixed,
    Unfinished,
    /// Both strategies are left, and will be for ever.
    Stuck,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub fixed: u64,
    pub unfinished: u64,
    /// The unfinished runs that are known never to end.
    pub stuck: u64,
}

impl Tally {
    pub fn plus(self, other: Self) -> Self {
        Self {
            fixed: self.fixed + other.fixed,
            unfinished: self.unfinished + other.unfinished,
            stuck: self.stuck + other.stuck,
        }
    }
}

/// What a tally says of the chance of fixation.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub plan: Invasions,
    pub tally: Tally,
    /// The unfinished runs that might yet have fixed.
    pub undecided: u64,
    pub probability: f64,
    pub standard_error: f64,
    /// A 95% confidence interval, which holds however the undecided runs would have ended.
    pub interval: [f64; 2],
}

impl Estimate {
    pub fn new(plan: Invasions, tally: Tally, can_fix: bool) -> Self {
        let probability = tally.fixed as f64 / plan.runs as f64;
        let undecided = if can_fix { tally.unfinished - tally.stuck } else { 0 };
        Self {
            plan,
            tally,
            undecided,
            probability,
            standard_error: binomial_standard_error(tally.fixed, plan.runs),
            interval: confidence_interval([tally.fixed, tally.fixed + undecided], plan.runs),
        }
    }

    /// The same for runs that fell into groups, such as drawn graphs, whose `shares` of fixed runs have this spread.
    pub fn with_spread(self, shares: &Spread) -> Self {
        let standard_error = shares.standard_error().max(self.standard_error);
        let (margin, [low, high]) = (shares.margin(), self.interval);
        let most = self.probability + self.undecided as f64 / self.plan.runs as f64;
        let interval = [low.min(self.probability - margin).max(0.0), high.max(most + margin).min(1.0)];
        Self { standard_error, interval, ..self }
    }
}

/// Counts the fates of `runs` runs. `start` makes the state that a batch of them reuses.
/// A long run advances the task by nothing now and then, which shows the progress and may cancel it.
pub fn tally<S>(
    runs: u64,
    seed: Seed,
    control: &Control,
    start: impl Fn() -> Result<S> + Sync,
    run: impl Fn(&mut S, &mut Generator, &Task) -> Result<Fate> + Sync,
) -> Result<Tally> {
    let (task, length) = (control.task("invasions", runs), runs.div_ceil(BATCHES));
    let batch = |index: u64| {
        control.check()?;
        let (mut state, mut generator, mut tally) =
            (start()?, seed.part(index).generator(), Tally::default());
        let count = length.min(runs - index * length);
        for done in 1..=count {
            control.check()?;
            let fate = run(&mut state, &mut generator, &task)?;
            tally.fixed += u64::from(fate == Fate::Fixed);
            tally.unfinished += u64::from(matches!(fate, Fate::Unfinished | Fate::Stuck));
            tally.stuck += u64::from(fate == Fate::Stuck);
            if done.is_multiple_of(256) {
                task.advance(256)?;
            }
        }
        task.advance(count % 256).map(|()| tally)
    };
    (0..runs.div_ceil(length)).into_par_iter().map(batch).try_reduce(Tally::default, |a, b| Ok(a.plus(b)))
}

/// A draw of how many of `count` succeed.
pub fn binomial(count: u32, chance: f64, generator: &mut Generator) -> u32 {
    Binomial::new(count.into(), chance.clamp(0.0, 1.0)).map_or(0, |law| generator.sample(law) as u32)
}

pub fn sample(population: &Population, plan: &Invasions, seed: Seed, control: &Control) -> Result<Tally> {
    let pair = population.pair(plan.invader, plan.resident);
    let size = pair.size;
    // The chance that the next change is upward; under Wright-Fisher, that an offspring is an invader.
    let task = control.task("the chances of a step", size.into());
    let chance = |invaders: u32| {
        task.advance(1)?;
        let [own, other] = log_weights(&pair, invaders.clamp(1, size - 1));
        let heads = if pair.process == Process::WrightFisher {
            libm::log(f64::from(invaders) / f64::from(size - invaders))
        } else {
            0.0
        };
        Ok(logistic(own - other + heads))
    };
    let chances = (0..size).map(chance).collect::<Result<Vec<f64>>>()?;
    if pair.process == Process::WrightFisher {
        let step =
            |k: u32, _: u64, generator: &mut Generator| (binomial(size, chances[k as usize], generator), 1);
        return walk_all(size, plan, seed, control, step);
    }
    let leaps = if size as u64 <= MOST_STATES_TO_LEAP.min(plan.runs) { leaps(&chances) } else { Vec::new() };
    walk_all(size, plan, seed, control, |k, left, generator| {
        let draw = generator.random::<f64>();
        match leaps.get(k as usize).filter(|_| left >= LEAP as u64) {
            Some(at_most) => {
                let rises: u32 = at_most.iter().map(|&chance| u32::from(chance <= draw)).sum();
                ((k + 2 * rises).saturating_sub(LEAP as u32).min(size), LEAP as u64)
            }
            None => (k - 1 + 2 * u32::from(draw < chances[k as usize]), 1),
        }
    })
}

/// For each number of invaders, the chances of at most 0, 1, 2, ... rises among the next [`LEAP`] changes,
/// from the `chances` of a single rise. A walk that has reached an end goes on outward.
pub(super) fn leaps(chances: &[f64]) -> Vec<[f64; LEAP]> {
    let from = |start: usize| {
        let mut rises = [0.0; LEAP + 1];
        rises[0] = 1.0;
        for done in 0..LEAP {
            for up in (0..=done).rev() {
                let chance = match (start + 2 * up).saturating_sub(done) {
                    0 => 0.0,
                    invaders => chances.get(invaders).copied().unwrap_or(1.0),
                };
                rises[up + 1] += rises[up] * chance;
                rises[up] *= 1.0 - chance;
            }
        }
        for up in 1..=LEAP {
            rises[up] += rises[up - 1];
        }
        // Dividing by the total keeps an impossible number of rises impossible.
        std::array::from_fn(|up| rises[up] / rises[LEAP])
    };
    (0..chances.len()).map(from).collect()
}

/// `step` takes the number of invaders and of the steps that are left, and gives the new number and the steps taken.
fn walk_all(
    size: u32,
    plan: &Invasions,
    seed: Seed,
    control: &Control,
    step: impl Fn(u32, u64, &mut Generator) -> (u32, u64) + Sync,
) -> Result<Tally> {
    let walk = |(): &mut (), generator: &mut Generator, task: &Task| {
        let (mut invaders, mut left) = (1, plan.max_steps);
        while left > 0 {
            let pause = left.saturating_sub(CHECK_INTERVAL);
            while left > pause {
                let (next, taken) = step(invaders, left, generator);
                (invaders, left) = (next, left - taken);
                if invaders.wrapping_sub(1) >= size - 1 {
                    return Ok(if invaders == 0 { Fate::Lost } else { Fate::Fixed });
                }
            }
            task.advance(0)?;
        }
        Ok(Fate::Unfinished)
    };
    tally(plan.runs, seed, control, || Ok(()), walk)
}
