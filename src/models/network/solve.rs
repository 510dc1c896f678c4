//! Builds the network, runs it over generations, and samples invasions.

use std::sync::Arc;

use super::habitat::Habitat;
use super::input::{Evolution, Input};
use crate::engines::population::invasion::Estimate;
use crate::engines::population::network::graphs::{generate, is_connected};
use crate::engines::population::network::history::History;
use crate::engines::population::network::{self, Network, Structure};
use crate::error::Result;
use crate::math::Q;
use crate::math::rational::floats;
use crate::models::analysis;
use crate::models::common::{Context, Partial, keeping};

/// A result is `None` if it was not asked for, or was not reached.
#[derive(Default)]
pub struct Output {
    pub has_rounded_payoffs: bool,
    pub graph: Option<GraphFacts>,
    pub history: Option<History>,
    pub invasions: Option<Estimate>,
    /// Those of an infinite population, if the analysis sought them; for the text only.
    pub infinite_ess: Option<Vec<Vec<Q>>>,
}

#[derive(Clone, Copy)]
pub struct GraphFacts {
    pub size: usize,
    /// Not counted on a lattice.
    pub edges: Option<usize>,
    pub is_connected: bool,
}

pub fn solve(input: &Input, context: &Context) -> Partial<Output> {
    let analysis = context.earlier::<analysis::Output>().filter(|_| context.has_text());
    let infinite_ess = analysis.and_then(analysis::Output::known_ess).map(<[_]>::to_vec);
    let mut output = Output { infinite_ess, ..Output::default() };
    let work = fill(input, context, &mut output);
    keeping(output, work)
}

fn fill(input: &Input, context: &Context, output: &mut Output) -> Result<()> {
    let network = Network::new(&input.game.payoffs, build(&input.habitat, context)?, input.rules.clone())?;
    output.has_rounded_payoffs = network.is_rounded;
    let graph = survey(&network.structure, context)?;
    output.graph = Some(graph);
    if let Some(plan) = &input.evolution {
        evolve(input, &network, plan, context, output)?;
    }
    if let Some(plan) = &input.invasions {
        let tally = network::invade(&network, plan, context.seed.named("network.invasion"), context.control)?;
        output.invasions = Some(Estimate::new(*plan, tally, graph.is_connected));
    }
    Ok(())
}

fn build(habitat: &Habitat, context: &Context) -> Result<Structure> {
    Ok(match *habitat {
        Habitat::Lattice(lattice) => Structure::Lattice(lattice),
        Habitat::File(ref file) => Structure::Graph(file.graph.clone()),
        Habitat::Generated { family, size, degree } => {
            let mut generator = context.shared_seed.named("network.graph").generator();
            Structure::Graph(Arc::new(generate(family, size, degree, &mut generator, context.control)?))
        }
    })
}

fn survey(structure: &Structure, context: &Context) -> Result<GraphFacts> {
    let (edges, is_connected) = match structure {
        Structure::Lattice(_) => (None, true),
        Structure::Graph(graph) => (Some(graph.items.len() / 2), is_connected(graph, context.control)?),
    };
    Ok(GraphFacts { size: structure.len(), edges, is_connected })
}

/// Writes `network.csv` as the generations go by. An interrupted run keeps those that it reached.
fn evolve(
    input: &Input,
    network: &Network,
    plan: &Evolution,
    context: &Context,
    output: &mut Output,
) -> Result<()> {
    let (names, lattice) = (&input.game.strategies, input.habitat.lattice());
    let mut generator = context.seed.named("network").generator();
    let mut cells = network.random_start(&floats(&plan.initial), &mut generator, context.control)?;
    if let (Some(strategy), Some(lattice)) = (plan.centre, lattice) {
        cells[lattice.centre()] = strategy as u8;
    }
    let header = std::iter::once("generation").chain(names.iter().map(String::as_str));
    let mut table = context.store().map(|store| store.table("network.csv", header)).transpose()?;
    let mut history = History::new(names.len(), plan.generations, plan.burn_in);
    let observe = |generation: u64, cells: &[u8], counts: &[u64]| {
        history.record(generation, counts);
        if context.has_charts() {
            history.keep_for_charts(cells, lattice.as_ref());
        }
        match &mut table {
            Some(table) => table.row(|row| row.integer(generation).integers(counts)),
            None => Ok(()),
        }
    };
    let work = network::evolve(network, cells, plan.generations, generator, context.control, observe);
    if let Some(table) = table {
        table.finish()?;
    }
    output.history = Some(history);
    work
}
