//! Solves many positions of one game.

use rayon::prelude::*;

use super::connect_four::Stones;
use super::four_solver::FourSolver;
use super::{Chomp, ConnectFour, Nim, TicTacToe};
use crate::control::Control;
use crate::engines::graph::minimax::Minimax;
use crate::engines::graph::rules::{Analysis, Assessment, Outcome, Rules};
use crate::engines::graph::unfold::unfold;
use crate::error::Result;

#[derive(Clone, Copy)]
pub enum Search {
    Attractor,
    /// `allowance` is the work that valuing the moves of one position may take.
    Minimax {
        depth: Option<u32>,
        allowance: i64,
    },
}

pub struct Batch<M> {
    /// One for each position, or why its search stopped.
    pub analyses: Vec<Result<Analysis<M>>>,
    /// The size of the graph that the attractor solved.
    pub position_count: Option<usize>,
}

/// A game may replace the general solvers by a faster one of its own.
pub trait Solvable: Rules + Sized {
    fn analyse_all(
        &self,
        positions: &[Self::Position],
        search: Search,
        control: &Control,
    ) -> Result<Batch<Self::Move>> {
        by_general_solver(self, positions, search, control)
    }
}

impl Solvable for TicTacToe {}
impl Solvable for Nim {}
impl Solvable for Chomp {}

fn by_general_solver<R: Rules>(
    rules: &R,
    positions: &[R::Position],
    search: Search,
    control: &Control,
) -> Result<Batch<R::Move>> {
    match search {
        Search::Attractor => {
            let unfolded = unfold(rules, positions, control)?;
            let analyses = positions.iter().map(|position| Ok(unfolded.analyse(position))).collect();
            Ok(Batch { analyses, position_count: Some(unfolded.positions.len()) })
        }
        Search::Minimax { depth, allowance } => {
            let analyse = |position| {
                control.check()?;
                Minimax::new(rules, depth).analyse(position, allowance, control)
            };
            Ok(Batch { analyses: positions.iter().map(analyse).collect(), position_count: None })
        }
    }
}

impl Solvable for ConnectFour {
    fn analyse_all(&self, positions: &[Stones], search: Search, control: &Control) -> Result<Batch<usize>> {
        let task = control.task("Connect Four positions", 0);
        if let Search::Minimax { depth: None, allowance } = search {
            // A table of its own makes each position's work the same on any number of threads.
            let analyse = |&stones: &Stones| {
                control.check()?;
                let free = self.size() - stones.all.count_ones();
                FourSolver::new(self, free)?.analyse(stones, allowance, control, &task)
            };
            let analyses = positions.par_iter().with_max_len(1).map(analyse).collect();
            return Ok(Batch { analyses, position_count: None });
        }
        let mut batch = by_general_solver(self, positions, search, control)?;
        // A win within the horizon is a short one, so its exact length is quickly found.
        for (analysis, &stones) in batch.analyses.iter_mut().zip(positions) {
            if let Ok(Analysis { value, .. }) = analysis
                && let Assessment { outcome: Some(Outcome::Win | Outcome::Loss), plies: None, .. } = value
            {
                *value = FourSolver::new(self, 0)?.analyse(stones, 0, control, &task)?.value;
            }
        }
        Ok(batch)
    }
}
