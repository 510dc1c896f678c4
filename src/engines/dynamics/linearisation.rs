//! The stability of a rest point that is known only in floats, by the flow's numerical eigenvalues.
//!
//! At a rest point the derivatives of the gains in u_i = ln(x_i / x_r), for the reference r, are the
//! flow's Jacobian in those coordinates. The strategies that are absent add a block of their own.

use super::flow::Flow;
use super::law::Law;
use super::newton::MOST_SVD_ITERATIONS;
use super::rule::Rule;
use super::spectrum::{Block, Instability, MARGIN, Signs};
use super::system::System;
use crate::engines::analysis::stability::Stability;
use crate::math::Matrix;

/// In a population that has settled, a type this rare and still declining is taken for absent.
const VANISHING: f64 = 1e-6;
/// How clearly an absent strategy must earn more, relative to the terms in its gain, where a population has only settled.
pub const CLEAR_GAIN: f64 = 1e-3;
const MOST_STRATEGIES: usize = 200;

impl Flow {
    /// The block of the strategies that are present, and the transversal one of the others.
    fn blocks(&self, x: &[f64]) -> [Block; 2] {
        let references = self.references(x);
        let gains = self.gains(x, &references);
        let (free, absent): (Vec<usize>, Vec<usize>) =
            (0..x.len()).filter(|&i| references[i] != i).partition(|&i| x[i] > 0.0);
        let jacobian = self.jacobian(x, &references, &free, |gain| gain.value);
        let face = Block {
            jacobian: Matrix::from_fn(free.len(), free.len(), |i, j| jacobian[(i, j)]),
            sizes: free.iter().map(|&i| gains[i].size).collect(),
        };
        let fitness = self.fitnesses(&self.payoffs.chances(x));
        let growth = |i: usize, j: usize| match &self.law {
            Law::Logit { .. } => -f64::from(i == j),
            _ if i == j => gains[i].value,
            Law::Mutator(mutation) => fitness[j] * mutation[(j, i)],
            _ => 0.0,
        };
        let size = |&i: &usize| if matches!(self.law, Law::Logit { .. }) { 1.0 } else { gains[i].size };
        let transversal = Block {
            jacobian: Matrix::from_fn(absent.len(), absent.len(), |i, j| growth(absent[i], absent[j])),
            sizes: absent.iter().map(size).collect(),
        };
        [face, transversal]
    }

    /// Whether the gains stay zero, to first order, along some direction within the face of `x`.
    pub fn is_degenerate_at(&self, x: &[f64]) -> bool {
        let references = self.references(x);
        let free: Vec<usize> = (0..x.len()).filter(|&i| references[i] != i && x[i] > 0.0).collect();
        let jacobian = self.jacobian(x, &references, &free, |gain| gain.relative);
        jacobian
            .try_svd(false, false, f64::EPSILON, MOST_SVD_ITERATIONS)
            .is_some_and(|svd| svd.singular_values.min() < MARGIN)
    }
}

impl System {
    /// Those at the rest point `x`; `None` for a rule that has no eigenvalues to go by.
    pub fn eigenvalue_signs(&self, x: &[f64]) -> Option<Signs> {
        self.has_eigenvalues().then(|| Signs::of(&self.flow.blocks(x)))
    }

    fn has_eigenvalues(&self) -> bool {
        self.rule.has_eigenvalues() && self.flow.len() <= MOST_STRATEGIES
    }

    /// `None` for a rule that has no eigenvalues to go by.
    pub fn stability(&self, x: &[f64]) -> Option<Stability> {
        let blocks = self.has_eigenvalues().then(|| self.flow.blocks(x))?;
        // Two roles of two strategies each conserve a quantity, so their linear centre is a true one.
        let is_centre = || {
            matches!(self.rule, Rule::Replicator)
                && (self.flow.populations.len(), x.len(), blocks[0].sizes.len()) == (2, 4, 2)
                && blocks[0].jacobian[(0, 1)].signum() * blocks[0].jacobian[(1, 0)] < 0.0
        };
        Some(match Signs::of(&blocks).stability() {
            Stability::Undecided if is_centre() => Stability::Neutral,
            found => found,
        })
    }

    /// What is unstable about the state `x`, where a run has settled.
    pub fn instability_at(&self, x: &[f64]) -> Option<Instability> {
        let gains = self.flow.gains_at(x);
        if x.iter().zip(&gains).any(|(&share, gain)| share == 0.0 && gain.relative > CLEAR_GAIN) {
            return Some(Instability::Invader);
        }
        if !self.has_eigenvalues() {
            return None;
        }
        let is_vanishing = |i: usize| x[i] <= VANISHING && !gains[i].has_inflow && gains[i].relative < 0.0;
        let x: Vec<f64> = (0..x.len()).map(|i| if is_vanishing(i) { 0.0 } else { x[i] }).collect();
        let may_move: Vec<bool> = (0..x.len()).map(|i| x[i] > VANISHING || gains[i].has_inflow).collect();
        Signs::of(&self.flow.blocks(&self.flow.newton_solve(x, &may_move, |_| true)?.0)).instability()
    }
}
