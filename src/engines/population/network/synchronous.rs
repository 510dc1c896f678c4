//! Imitate-best: all at once, each node takes the strategy of the best earner around it. It keeps
//! its own if that ties for the best, and else takes the first of those that tie.

use std::sync::Arc;

use rayon::prelude::*;

use super::lattice;
use super::model::{Network, Pause, Structure, count};
use crate::control::Control;
use crate::engines::graph::arena::Adjacency;
use crate::error::Result;

const NODES_PER_TASK: usize = 1 << 14;

#[derive(Clone)]
pub struct Stepper<'a> {
    network: &'a Network,
    /// `None` where the lattice's own kernel serves.
    graph: Option<Arc<Adjacency>>,
    payoffs: Vec<i64>,
}

impl<'a> Stepper<'a> {
    pub fn new(network: &'a Network, control: &Control) -> Result<Self> {
        let has_kernel = matches!(network.structure, Structure::Lattice(_))
            && network.payoffs.rows() <= lattice::MOST_STRATEGIES;
        let graph = (!has_kernel).then(|| network.structure.graph(control)).transpose()?;
        Ok(Self { network, graph, payoffs: Vec::new() })
    }

    /// Writes the next generation, and gives its counts.
    pub fn step(&mut self, cells: &[u8], next: &mut [u8], pause: Pause) -> Result<Vec<u64>> {
        let network = self.network;
        let graph = match (&self.graph, &network.structure) {
            (Some(graph), _) | (None, Structure::Graph(graph)) => graph,
            (None, Structure::Lattice(shape)) => {
                return lattice::step(shape, &network.payoffs, network.rules.self_play, cells, next, pause);
            }
        };
        self.payoffs.resize(cells.len(), 0);
        self.payoffs.par_chunks_mut(NODES_PER_TASK).enumerate().try_for_each(|(index, payoffs)| {
            for (node, payoff) in (index * NODES_PER_TASK..).zip(payoffs) {
                *payoff = network.payoff(graph, cells, node);
            }
            pause(0)
        })?;
        next.par_chunks_mut(NODES_PER_TASK).enumerate().try_for_each(|(index, next)| {
            for (node, cell) in (index * NODES_PER_TASK..).zip(&mut *next) {
                let merit =
                    |v: usize| (self.payoffs[v], cells[v] == cells[node], std::cmp::Reverse(cells[v]));
                *cell = graph
                    .of(node)
                    .iter()
                    .fold(merit(node), |best, &other| best.max(merit(other as usize)))
                    .2
                    .0;
            }
            pause(next.len())
        })?;
        Ok(count(next, network.payoffs.rows()))
    }
}
