//! One run of a network over generations.

use super::model::{Network, Update, count};
use super::sequential::Sequential;
use super::synchronous;
use crate::control::Control;
use crate::engines::graph::stretches::in_stretches;
use crate::error::Result;
use crate::math::random::Generator;

/// Runs the generations, and shows `observe` the cells and the counts at the start and after each.
pub fn evolve(
    network: &Network,
    cells: Vec<u8>,
    generations: u64,
    mut generator: Generator,
    control: &Control,
    mut observe: impl FnMut(u64, &[u8], &[u64]) -> Result<()>,
) -> Result<()> {
    // Progress is counted in updates, since one generation of a large network takes long.
    let size = cells.len();
    let task = control.task("updating the nodes", generations.saturating_mul(size as u64));
    observe(0, &cells, &count(&cells, network.payoffs.rows()))?;
    if network.rules.update == Update::ImitateBest {
        let (mut stepper, mut next, mut cells) =
            (synchronous::Stepper::new(network, control)?, cells.clone(), cells);
        for generation in 1..=generations {
            let counts = stepper.step(&cells, &mut next, &|updates| task.advance(updates as u64))?;
            std::mem::swap(&mut cells, &mut next);
            observe(generation, &cells, &counts)?;
        }
        return Ok(());
    }
    let graph = network.structure.graph(control)?;
    let mut state = Sequential::new(network, &graph, cells, false, control)?;
    for generation in 1..=generations {
        if state.is_frozen() {
            task.advance(size as u64)?;
        } else {
            in_stretches(size, network.stretch, &task, |stretch| {
                for _ in stretch {
                    state.step(&mut generator);
                }
            })?;
        }
        observe(generation, &state.cells, &state.counts)?;
    }
    Ok(())
}
