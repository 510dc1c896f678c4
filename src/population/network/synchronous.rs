//! Imitate-best: all at once, each node takes the strategy of the best earner around it. It keeps
//! its own if that ties for the best, and else takes the first of those that tie.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Network, Structure, count, lattice};
use crate::graph::arena::Adjacency;

const NODES_PER_TASK: usize = 1 << 14;

#[derive(Clone)]
pub struct Stepper<'a> {
    network: &'a Network,
    /// `None` where the lattice's own kernel serves.
    graph: Option<Arc<Adjacency>>,
    payoffs: Vec<i64>,
}

impl<'a> Stepper<'a> {
    pub fn new(network: &'a Network) -> Self {
        let has_kernel = matches!(network.structure, Structure::Lattice(_))
            && network.payoffs.rows() <= lattice::MOST_STRATEGIES;
        Self { network, graph: (!has_kernel).then(|| network.structure.graph()), payoffs: Vec::new() }
    }

    /// Writes the next generation, and gives its counts.
    pub fn step(&mut self, cells: &[u8], next: &mut [u8]) -> Vec<u64> {
        let network = self.network;
        let graph = match (&self.graph, &network.structure) {
            (Some(graph), _) | (None, Structure::Graph(graph)) => graph,
            (None, Structure::Lattice(shape)) => {
                return lattice::step(shape, &network.payoffs, network.rules.self_play, cells, next);
            }
        };
        let payoffs = (0..cells.len())
            .into_par_iter()
            .with_min_len(NODES_PER_TASK)
            .map(|node| network.payoff(graph, cells, node));
        payoffs.collect_into_vec(&mut self.payoffs);
        next.par_iter_mut().with_min_len(NODES_PER_TASK).enumerate().for_each(|(node, cell)| {
            let merit = |v: usize| (self.payoffs[v], cells[v] == cells[node], std::cmp::Reverse(cells[v]));
            *cell =
                graph.of(node).iter().fold(merit(node), |best, &other| best.max(merit(other as usize))).2.0;
        });
        count(next, network.payoffs.rows())
    }
}
