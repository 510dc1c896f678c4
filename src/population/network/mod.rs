//! Structured populations: everyone plays, and learns from, its neighbours only (Nowak and May 1992; Ohtsuki et al. 2006).

pub mod graphs;
mod lattice;
mod lattice_pair;
mod sequential;
mod synchronous;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dashu_base::BitTest;
use graphs::Lattice;
use rand::RngExt;
use sequential::Sequential;

use super::Fitness;
use super::invasion::{Fate, Invasions, Tally, tally};
use crate::control::Control;
use crate::error::Result;
use crate::graph::arena::Adjacency;
use crate::math::random::{Generator, Seed};
use crate::math::rational::{primitive_integers, scale_of};
use crate::math::{Matrix, Q, Real};

pub const MAX_STRATEGIES: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Update {
    ImitateBest,
    DeathBirth,
    BirthDeath,
    Fermi,
}

#[derive(Clone)]
pub enum Structure {
    Lattice(Lattice),
    Graph(Arc<Adjacency>),
}

impl Structure {
    pub fn len(&self) -> usize {
        match self {
            Self::Lattice(lattice) => lattice.width * lattice.height,
            Self::Graph(graph) => graph.len(),
        }
    }

    /// The fewest and the most neighbours of any node.
    fn degrees(&self) -> [usize; 2] {
        // Every kind of cell of a lattice is found in a small one.
        let graph = match self {
            Self::Lattice(lattice) => Arc::new(
                Lattice { width: lattice.width.min(3), height: lattice.height.min(3), ..*lattice }.graph(),
            ),
            Self::Graph(graph) => graph.clone(),
        };
        (0..graph.len())
            .map(|v| graph.of(v).len())
            .fold([usize::MAX, 0], |[least, most], degree| [least.min(degree), most.max(degree)])
    }

    fn graph(&self) -> Arc<Adjacency> {
        match self {
            Self::Lattice(lattice) => Arc::new(lattice.graph()),
            Self::Graph(graph) => graph.clone(),
        }
    }
}

#[derive(Clone)]
pub struct Rules {
    pub update: Update,
    pub fitness: Fitness,
    pub selection: Q,
    pub self_play: bool,
}

pub struct Network {
    pub structure: Structure,
    pub rules: Rules,
    /// Whole numbers, so that ties are exact and running sums never drift.
    payoffs: Matrix<i64>,
    /// The selection times the payoff that 1 stands for.
    unit: f64,
    /// Whether the payoffs had too many digits for that.
    pub is_rounded: bool,
}

impl Network {
    pub fn new(a: &Matrix<Q>, structure: Structure, rules: Rules) -> Result<Self> {
        let degrees = structure.degrees();
        if rules.update != Update::ImitateBest {
            let cells = (0..a.rows()).flat_map(|i| (0..a.rows()).map(move |j| (i, j)));
            let total = |(i, j): (usize, usize), degree: usize| {
                &a[(i, j)] * Q::from(degree) + &a[(i, i)] * Q::from(u8::from(rules.self_play))
            };
            let totals: Vec<Q> = cells.flat_map(|cell| degrees.map(|degree| total(cell, degree))).collect();
            rules.fitness.check(
                &rules.selection,
                totals.iter().min().unwrap_or(&Q::ZERO),
                totals.iter().max().unwrap_or(&Q::ZERO),
            )?;
        }
        let (mut integers, largest) = (primitive_integers(a.entries()), scale_of(a.entries()));
        let room = 61 - (degrees[1] + 1).ilog2() as usize - 1;
        let is_rounded = integers.iter().any(|integer| integer.bit_len() > room);
        if is_rounded {
            integers =
                a.entries().iter().map(|entry| (entry / &largest * Q::from(1u64 << room)).round()).collect();
        }
        let payoffs = Matrix::new(
            a.rows(),
            a.rows(),
            integers.iter().map(|integer| i64::try_from(integer).unwrap_or(0)).collect(),
        );
        let top = payoffs.entries().iter().map(|entry| entry.abs()).max().unwrap_or(0).max(1);
        Ok(Self {
            unit: (&rules.selection * largest / Q::from(top)).float(),
            structure,
            rules,
            payoffs,
            is_rounded,
        })
    }

    fn payoff(&self, graph: &Adjacency, cells: &[u8], node: usize) -> i64 {
        let row = self.payoffs.row(cells[node].into());
        let own = if self.rules.self_play { row[usize::from(cells[node])] } else { 0 };
        graph.of(node).iter().fold(own, |sum, &other| sum + row[usize::from(cells[other as usize])])
    }

    /// Each node draws its strategy from `shares`.
    pub fn scatter(&self, shares: &[f64], generator: &mut Generator) -> Vec<u8> {
        let last = shares.iter().rposition(|&share| share > 0.0).unwrap_or(0);
        let bounds: Vec<f64> = (1..=last).map(|count| shares[..count].iter().sum()).collect();
        let draws = (0..self.structure.len()).map(|_| generator.random::<f64>());
        draws.map(|draw| bounds.iter().filter(|&&bound| bound <= draw).count() as u8).collect()
    }

    /// Runs the generations, and shows `watch` the cells and the counts at the start and after each.
    pub fn evolve(
        &self,
        cells: Vec<u8>,
        generations: u64,
        mut generator: Generator,
        control: &Control,
        mut watch: impl FnMut(u64, &[u8], &[u64]) -> Result<()>,
    ) -> Result<()> {
        let task = control.task("generations", generations);
        let mut counts = count(&cells, self.payoffs.rows());
        watch(0, &cells, &counts)?;
        if self.rules.update == Update::ImitateBest {
            let (mut stepper, mut next, mut cells) = (synchronous::Stepper::new(self), cells.clone(), cells);
            return (1..=generations).try_for_each(|generation| {
                counts = stepper.step(&cells, &mut next);
                std::mem::swap(&mut cells, &mut next);
                watch(generation, &cells, &counts).and_then(|()| task.advance(1))
            });
        }
        let graph = self.structure.graph();
        let mut state = Sequential::new(self, &graph, cells, false);
        (1..=generations).try_for_each(|generation| {
            for _ in 0..if state.is_frozen() { 0 } else { graph.len() } {
                state.step(&mut generator);
            }
            watch(generation, &state.cells, &state.counts).and_then(|()| task.advance(1))
        })
    }

    /// One invader starts at a random node.
    pub fn invade(&self, plan: &Invasions, seed: Seed, control: &Control) -> Result<Tally> {
        let (size, residents) = (self.structure.len(), || vec![plan.resident as u8; self.structure.len()]);
        let fate = |invaders: u64| {
            [(0, Fate::Lost), (size as u64, Fate::Fixed)]
                .iter()
                .find(|end| end.0 == invaders)
                .map(|end| end.1)
        };
        if self.rules.update == Update::ImitateBest {
            let stepper = synchronous::Stepper::new(self);
            return tally(
                plan.runs,
                seed,
                control,
                || stepper.clone(),
                |stepper, generator| {
                    let (mut cells, mut next, mut earlier) = (residents(), residents(), residents());
                    cells[generator.random_range(0..size)] = plan.invader as u8;
                    for generation in 1..=plan.max_steps {
                        control.check()?;
                        let counts = stepper.step(&cells, &mut next);
                        std::mem::swap(&mut cells, &mut next);
                        // The rule is deterministic, so a pattern that returns will never end (Brent 1980).
                        if let Some(fate) =
                            fate(counts[plan.invader]).or((cells == earlier).then_some(Fate::Unfinished))
                        {
                            return Ok(fate);
                        }
                        if generation.is_power_of_two() {
                            earlier.copy_from_slice(&cells);
                        }
                    }
                    Ok(Fate::Unfinished)
                },
            );
        }
        let graph = self.structure.graph();
        let clean = Sequential::new(self, &graph, residents(), true);
        tally(
            plan.runs,
            seed,
            control,
            || clean.clone(),
            |state, generator| {
                if state.counts[plan.invader] > 0 {
                    state.clone_from(&clean);
                }
                state.change(generator.random_range(0..size), plan.invader as u8);
                for step in 1..=plan.max_steps {
                    if step.is_multiple_of(super::invasion::CHECK_INTERVAL) {
                        control.check()?;
                    }
                    if state.is_frozen() {
                        break;
                    }
                    state.step(generator);
                }
                Ok(fate(state.counts[plan.invader]).unwrap_or(Fate::Unfinished))
            },
        )
    }
}

fn count(cells: &[u8], strategies: usize) -> Vec<u64> {
    let mut counts = vec![0; strategies];
    cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
    counts
}
