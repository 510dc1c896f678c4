//! The stability of a rest point that is known only in floats, by the flow's numerical eigenvalues.
//!
//! At a rest point the derivatives of the gains in u_i = ln(x_i / x_r), for the reference r, are the
//! flow's Jacobian in those coordinates. The strategies that are absent add a block of their own.

use super::flow::{Flow, Law};
use super::newton::MOST_SVD_ITERATIONS;
use super::system::{Rule, System};
use crate::engines::analysis::stability::Stability;
use crate::math::Matrix;
use crate::math::eigen::{self, Eigenvalue};
use crate::math::float::largest;

/// A verdict must survive this change of each strategy's growth rate, relative to the terms in that rate.
const MARGIN: f64 = 1e-6;
/// The error of an eigenvalue, relative to the largest.
const EIGENVALUE_ERROR: f64 = 1e-14;
/// In a population that has settled, a type this rare and still declining is taken for absent.
const VANISHING: f64 = 1e-6;
/// How clearly an absent strategy must earn more, relative to the terms in its gain, where a population has only settled.
const CLEAR_GAIN: f64 = 1e-3;
const MOST_STRATEGIES: usize = 200;

/// A square block of the Jacobian, and the size of the terms in each of its rows.
struct Block {
    jacobian: Matrix<f64>,
    sizes: Vec<f64>,
}

impl Block {
    /// The eigenvalues when each growth rate is raised by `shift` times its size.
    fn eigenvalues(&self, shift: f64) -> Vec<Eigenvalue> {
        let mut shifted = self.jacobian.clone();
        for (i, size) in self.sizes.iter().enumerate() {
            shifted[(i, i)] += shift * size;
        }
        eigen::approximate(&shifted)
    }

    /// For each eigenvalue, whether its real part surely has the `sign`.
    fn have_sign(&self, sign: f64) -> Vec<bool> {
        let n = self.sizes.len();
        // Read off the diagonal, a tiny eigenvalue is not lost beside a huge one.
        if (0..n).all(|i| (0..n).all(|j| i == j || self.jacobian[(i, j)] == 0.0)) {
            return (0..n).map(|i| sign * self.jacobian[(i, i)] > MARGIN * self.sizes[i]).collect();
        }
        let values = self.eigenvalues(-sign * MARGIN);
        let error = EIGENVALUE_ERROR * largest(values.iter().map(|z| libm::hypot(z.re, z.im)));
        values.iter().map(|z| sign * z.re > error).collect()
    }
}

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

/// Why a small push would move a population away from where it has settled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instability {
    Invader,
    /// It attracts along one direction, and repels along another.
    Saddle,
    Source,
}

impl Instability {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Invader => "an absent strategy earns more",
            Self::Source => "an eigenvalue is positive",
            Self::Saddle => "a saddle",
        }
    }
}

/// How many eigenvalues have a real part of each sign.
#[derive(Clone, Copy)]
pub struct Signs {
    pub positive: usize,
    pub negative: usize,
    /// Zero, or too near it to tell.
    pub undecided: usize,
}

impl System {
    /// Those at the rest point `x`; `None` for a rule that has no eigenvalues to go by.
    pub fn eigenvalue_signs(&self, x: &[f64]) -> Option<Signs> {
        let blocks = self.has_eigenvalues().then(|| self.flow.blocks(x))?;
        let [positive, negative] = [1.0, -1.0]
            .map(|sign| blocks.iter().flat_map(|block| block.have_sign(sign)).filter(|&has| has).count());
        let all: usize = blocks.iter().map(|block| block.sizes.len()).sum();
        Some(Signs { positive, negative, undecided: all.saturating_sub(positive + negative) })
    }

    fn has_eigenvalues(&self) -> bool {
        !matches!(self.rule, Rule::Discrete { .. } | Rule::Smith | Rule::Bnn)
            && self.flow.len() <= MOST_STRATEGIES
    }

    /// `None` for a rule that has no eigenvalues to go by.
    pub fn stability(&self, x: &[f64]) -> Option<Stability> {
        let blocks = self.has_eigenvalues().then(|| self.flow.blocks(x))?;
        let have_sign = |sign: f64| blocks.iter().flat_map(move |block| block.have_sign(sign));
        // Two roles of two strategies each conserve a quantity, so their linear centre is a true one.
        let is_centre = || {
            matches!(self.rule, Rule::Replicator)
                && (self.flow.populations.len(), x.len(), blocks[0].sizes.len()) == (2, 4, 2)
                && blocks[0].jacobian[(0, 1)].signum() * blocks[0].jacobian[(1, 0)] < 0.0
        };
        Some(if have_sign(1.0).any(|grows| grows) {
            Stability::Unstable
        } else if have_sign(-1.0).all(|decays| decays) {
            Stability::Stable
        } else if is_centre() {
            Stability::Neutral
        } else {
            Stability::Undecided
        })
    }

    /// What is unstable about the state `x`, where a run has settled.
    pub fn instability(&self, x: &[f64]) -> Option<Instability> {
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
        let blocks = self.flow.blocks(&self.flow.newton_solve(x, &may_move, |_| true)?.0);
        let has_sign = |sign: f64| blocks.iter().any(|block| block.have_sign(sign).contains(&true));
        has_sign(1.0).then(|| if has_sign(-1.0) { Instability::Saddle } else { Instability::Source })
    }
}
