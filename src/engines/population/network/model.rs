//! A game on a graph, and the rule by which strategies spread.

use std::sync::Arc;

use dashu_base::BitTest;
use rand::RngExt;

use super::graphs::Lattice;
use crate::control::Control;
use crate::engines::graph::arena::Adjacency;
use crate::engines::graph::stretches::{STRETCH, in_stretches};
use crate::engines::population::Fitness;
use crate::error::Result;
use crate::math::random::Generator;
use crate::math::rational::{primitive_integers, scale_of};
use crate::math::{Matrix, Q, Real};
use crate::named::named_enum;

pub const MAX_STRATEGIES: usize = 250;
/// The visits to neighbours between two checks for cancelling, at most.
const VISITS_BETWEEN_CHECKS: usize = 1 << 20;

named_enum! {
    pub enum Update {
        ImitateBest = "imitate-best",
        DeathBirth = "death-birth",
        BirthDeath = "birth-death",
        Fermi = "fermi",
    }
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
    pub(super) fn degrees(&self) -> Result<[usize; 2]> {
        // Every kind of cell of a lattice is found in a small one.
        let graph = match self {
            Self::Lattice(lattice) => Arc::new(
                Lattice { width: lattice.width.min(3), height: lattice.height.min(3), ..*lattice }
                    .graph(&Control::default())?,
            ),
            Self::Graph(graph) => graph.clone(),
        };
        Ok((0..graph.len())
            .map(|v| graph.of(v).len())
            .fold([usize::MAX, 0], |[least, most], degree| [least.min(degree), most.max(degree)]))
    }

    pub(super) fn graph(&self, control: &Control) -> Result<Arc<Adjacency>> {
        match self {
            Self::Lattice(lattice) => lattice.graph(control).map(Arc::new),
            Self::Graph(graph) => Ok(graph.clone()),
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
    pub(super) payoffs: Matrix<i64>,
    /// The selection times the payoff that 1 stands for.
    pub(super) unit: f64,
    /// Whether the payoffs had too many digits for that.
    pub is_rounded: bool,
    /// How many nodes are updated between two checks for cancelling.
    pub(super) stretch: usize,
}

impl Network {
    pub fn new(a: &Matrix<Q>, structure: Structure, rules: Rules) -> Result<Self> {
        let degrees = structure.degrees()?;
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
            stretch: (VISITS_BETWEEN_CHECKS / degrees[1].max(1)).clamp(4, STRETCH),
        })
    }

    pub(super) fn payoff(&self, graph: &Adjacency, cells: &[u8], node: usize) -> i64 {
        let row = self.payoffs.row(cells[node].into());
        let own = if self.rules.self_play { row[usize::from(cells[node])] } else { 0 };
        graph.of(node).iter().fold(own, |sum, &other| sum + row[usize::from(cells[other as usize])])
    }

    /// Each node draws its strategy from `shares`.
    pub fn random_start(
        &self,
        shares: &[f64],
        generator: &mut Generator,
        control: &Control,
    ) -> Result<Vec<u8>> {
        let last = shares.iter().rposition(|&share| share > 0.0).unwrap_or(0);
        let bounds: Vec<f64> = (1..=last).map(|count| shares[..count].iter().sum()).collect();
        let size = self.structure.len();
        let mut cells = Vec::with_capacity(size);
        in_stretches(size, STRETCH, &control.task("placing the strategies", size as u64), |stretch| {
            let draws = stretch.map(|_| generator.random::<f64>());
            cells.extend(draws.map(|draw| bounds.iter().filter(|&&bound| bound <= draw).count() as u8));
        })?;
        Ok(cells)
    }
}

/// Is told how many more nodes were updated, and fails if the run was cancelled.
pub(super) type Pause<'a> = &'a (dyn Fn(usize) -> Result<()> + Sync);

pub(super) fn count(cells: &[u8], strategies: usize) -> Vec<u64> {
    let mut counts = vec![0; strategies];
    for &cell in cells {
        counts[usize::from(cell)] += 1;
    }
    counts
}
