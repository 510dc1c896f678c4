//! The rules that update one node at a time. Payoffs are kept up to date, so a step costs what a
//! neighbourhood costs, times a logarithm under birth-death.

use rand::RngExt;

use super::model::{Network, Update, count};
use crate::control::Control;
use crate::engines::graph::arena::Adjacency;
use crate::engines::graph::stretches::{STRETCH, in_stretches};
use crate::engines::population::Fitness;
use crate::engines::population::process::logistic;
use crate::error::Result;
use crate::math::Real;
use crate::math::extended::Extended;
use crate::math::lanes::exp;
use crate::math::random::Generator;

const ABSENT: u32 = u32::MAX;

pub struct Sequential<'a> {
    network: &'a Network,
    graph: &'a Adjacency,
    pub cells: Vec<u8>,
    pub counts: Vec<u64>,
    payoffs: Vec<i64>,
    /// How many of each node's neighbours play something else.
    strangers: Vec<u32>,
    /// The nodes that have such a neighbour, and each node's place in that list.
    border: Vec<u32>,
    places: Vec<u32>,
    /// Whether to pick only nodes of the border. That skips steps that change nothing, and loses the time.
    skips_idle: bool,
    /// For birth-death: a binary tree of sums, whose leaves are the fitnesses.
    tree: Vec<Extended>,
    /// 1 - w, the part of a linear fitness that does not depend on the payoff.
    base: f64,
    /// A payoff to measure the others from, so that a large common part costs no digits.
    reference: i64,
    weights: Vec<f64>,
}

impl<'a> Sequential<'a> {
    pub fn new(
        network: &'a Network,
        graph: &'a Adjacency,
        cells: Vec<u8>,
        skips_idle: bool,
        control: &Control,
    ) -> Result<Self> {
        let size = graph.len();
        let mut state = Self {
            network,
            graph,
            counts: count(&cells, network.payoffs.rows()),
            payoffs: vec![0; size],
            strangers: vec![0; size],
            reference: network.payoff(graph, &cells, 0),
            cells,
            border: Vec::new(),
            places: vec![ABSENT; size],
            skips_idle,
            tree: vec![Extended::ZERO; if network.rules.update == Update::BirthDeath { 2 * size } else { 0 }],
            base: 1.0 - network.rules.selection.float(),
            weights: Vec::new(),
        };
        in_stretches(
            size,
            network.stretch,
            &control.task("playing the first games", size as u64),
            |stretch| {
                for v in stretch {
                    let cells = &state.cells;
                    state.payoffs[v] = network.payoff(graph, cells, v);
                    state.strangers[v] =
                        graph.of(v).iter().filter(|&&u| cells[u as usize] != cells[v]).count() as u32;
                    state.refresh(v);
                }
            },
        )?;
        Ok(state)
    }

    /// A clone that can be interrupted, since a large network's state takes gigabytes.
    pub fn copy(&self, control: &Control) -> Result<Self> {
        fn copied<T: Copy>(items: &[T], control: &Control) -> Result<Vec<T>> {
            let mut copy = Vec::with_capacity(items.len());
            for stretch in items.chunks(STRETCH) {
                control.check()?;
                copy.extend_from_slice(stretch);
            }
            Ok(copy)
        }
        Ok(Self {
            cells: copied(&self.cells, control)?,
            counts: self.counts.clone(),
            payoffs: copied(&self.payoffs, control)?,
            strangers: copied(&self.strangers, control)?,
            border: copied(&self.border, control)?,
            places: copied(&self.places, control)?,
            tree: copied(&self.tree, control)?,
            weights: Vec::new(),
            ..*self
        })
    }

    pub fn is_frozen(&self) -> bool {
        self.border.is_empty()
    }

    fn linear_fitness(&self, node: usize) -> f64 {
        (self.base + self.network.unit * self.payoffs[node] as f64).max(0.0)
    }

    fn refresh(&mut self, node: usize) {
        match (self.strangers[node], self.places[node]) {
            (1.., ABSENT) => {
                self.places[node] = self.border.len() as u32;
                self.border.push(node as u32);
            }
            (0, place) if place != ABSENT => {
                self.border.swap_remove(place as usize);
                if let Some(&moved) = self.border.get(place as usize) {
                    self.places[moved as usize] = place;
                }
                self.places[node] = ABSENT;
            }
            _ => {}
        }
        if !self.tree.is_empty() {
            let mut index = self.cells.len() + node;
            self.tree[index] = match self.network.rules.fitness {
                _ if self.skips_idle && self.strangers[node] == 0 => Extended::ZERO,
                Fitness::Linear => Extended::new(self.linear_fitness(node), 0),
                Fitness::Exponential => {
                    Extended::from_log(self.network.unit * (self.payoffs[node] - self.reference) as f64)
                }
            };
            while index > 1 {
                index /= 2;
                self.tree[index] = self.tree[2 * index].plus(self.tree[2 * index + 1]);
            }
        }
    }

    pub fn change(&mut self, node: usize, new: u8) {
        let old = std::mem::replace(&mut self.cells[node], new);
        if old == new {
            return;
        }
        self.counts[usize::from(old)] -= 1;
        self.counts[usize::from(new)] += 1;
        self.strangers[node] = 0;
        for other in self.graph.of(node).iter().map(|&other| other as usize) {
            let theirs = self.cells[other];
            let row = self.network.payoffs.row(theirs.into());
            self.payoffs[other] += row[usize::from(new)] - row[usize::from(old)];
            self.strangers[other] =
                self.strangers[other] + u32::from(theirs != new) - u32::from(theirs != old);
            self.strangers[node] += u32::from(theirs != new);
            self.refresh(other);
        }
        self.payoffs[node] = self.network.payoff(self.graph, &self.cells, node);
        self.refresh(node);
    }

    fn any_node(&self, generator: &mut Generator) -> usize {
        if self.skips_idle {
            self.border[generator.random_range(0..self.border.len())] as usize
        } else {
            generator.random_range(0..self.cells.len())
        }
    }

    fn any_neighbour(&self, node: usize, generator: &mut Generator) -> usize {
        let around = self.graph.of(node);
        around[generator.random_range(0..around.len())] as usize
    }

    /// A neighbour drawn by fitness. If none has any, all count alike.
    fn fit_neighbour(&mut self, node: usize, generator: &mut Generator) -> usize {
        let around = self.graph.of(node);
        let top = around.iter().map(|&other| self.payoffs[other as usize]).max().unwrap_or(0);
        let mut total = 0.0;
        self.weights.clear();
        for &other in around {
            total += match self.network.rules.fitness {
                Fitness::Linear => self.linear_fitness(other as usize),
                Fitness::Exponential => exp(self.network.unit * (self.payoffs[other as usize] - top) as f64),
            };
            self.weights.push(total);
        }
        let draw = generator.random::<f64>() * total;
        self.weights
            .iter()
            .position(|&sum| draw < sum)
            .map_or_else(|| self.any_neighbour(node, generator), |k| around[k] as usize)
    }

    fn fit_node(&self, generator: &mut Generator) -> usize {
        if self.tree[1].is_zero() {
            return self.any_node(generator);
        }
        let mut index = 1;
        while index < self.cells.len() {
            index = 2 * index
                + usize::from(
                    generator.random::<f64>() >= self.tree[2 * index].over(self.tree[index]).float(),
                );
        }
        index - self.cells.len()
    }

    pub fn step(&mut self, generator: &mut Generator) {
        if self.network.rules.update == Update::BirthDeath {
            let parent = self.fit_node(generator);
            return self.change(self.any_neighbour(parent, generator), self.cells[parent]);
        }
        let focal = self.any_node(generator);
        if self.strangers[focal] == 0 {
            return;
        }
        if self.network.rules.update == Update::DeathBirth {
            let parent = self.fit_neighbour(focal, generator);
            return self.change(focal, self.cells[parent]);
        }
        let model = self.any_neighbour(focal, generator);
        if generator.random::<f64>()
            < logistic(self.network.unit * (self.payoffs[model] - self.payoffs[focal]) as f64)
        {
            self.change(focal, self.cells[model]);
        }
    }
}
