//! Sampled invasions of a network. One invader starts at a random node.

use rand::RngExt;

use super::model::{Network, Update};
use super::sequential::Sequential;
use super::synchronous::Stepper;
use crate::control::{Control, Task};
use crate::engines::graph::stretches::STRETCH;
use crate::engines::population::invasion::{Fate, Invasions, Tally, tally};
use crate::error::Result;
use crate::math::random::{Generator, Seed};

pub fn invade(network: &Network, plan: &Invasions, seed: Seed, control: &Control) -> Result<Tally> {
    match network.rules.update {
        Update::ImitateBest => synchronously(network, plan, seed, control),
        _ => sequentially(network, plan, seed, control),
    }
}

fn fate(invaders: u64, size: usize) -> Option<Fate> {
    match invaders {
        0 => Some(Fate::Lost),
        _ if invaders == size as u64 => Some(Fate::Fixed),
        _ => None,
    }
}

fn synchronously(network: &Network, plan: &Invasions, seed: Seed, control: &Control) -> Result<Tally> {
    let size = network.structure.len();
    let run = |stepper: &mut Stepper, generator: &mut Generator, task: &Task| {
        let mut cells = vec![plan.resident as u8; size];
        let (mut next, mut earlier) = (cells.clone(), cells.clone());
        cells[generator.random_range(0..size)] = plan.invader as u8;
        for generation in 1..=plan.max_steps {
            let pause = |_| if size < STRETCH { control.check() } else { task.advance(0) };
            let counts = stepper.step(&cells, &mut next, &pause)?;
            std::mem::swap(&mut cells, &mut next);
            if let Some(fate) = fate(counts[plan.invader], size) {
                return Ok(fate);
            }
            // The rule is deterministic, so a pattern that returns will never end (Brent 1980).
            if cells == earlier {
                break;
            }
            if generation.is_power_of_two() {
                earlier.copy_from_slice(&cells);
            }
        }
        Ok(Fate::Unfinished)
    };
    let stepper = Stepper::new(network, control)?;
    tally(plan.runs, seed, control, || Ok(stepper.clone()), run)
}

fn sequentially(network: &Network, plan: &Invasions, seed: Seed, control: &Control) -> Result<Tally> {
    let (size, stretch) = (network.structure.len(), network.stretch as u64);
    let graph = network.structure.graph(control)?;
    let residents = Sequential::new(network, &graph, vec![plan.resident as u8; size], true, control)?;
    tally(
        plan.runs,
        seed,
        control,
        || residents.copy(control),
        |state, generator, task| {
            if state.counts[plan.invader] > 0 {
                *state = residents.copy(control)?;
            }
            state.change(generator.random_range(0..size), plan.invader as u8);
            let mut left = plan.max_steps;
            while left > 0 && !state.is_frozen() {
                if left < plan.max_steps {
                    task.advance(0)?;
                }
                for _ in 0..left.min(stretch) {
                    state.step(generator);
                    if state.is_frozen() {
                        break;
                    }
                }
                left = left.saturating_sub(stretch);
            }
            Ok(fate(state.counts[plan.invader], size).unwrap_or(Fate::Unfinished))
        },
    )
}
