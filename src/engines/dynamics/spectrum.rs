//! What numerical eigenvalues say of a rest point, with a margin for their error.

use crate::engines::analysis::stability::Stability;
use crate::math::Matrix;
use crate::math::eigen::{self, Eigenvalue};
use crate::math::float::largest;

/// A verdict must survive this change of each strategy's growth rate, relative to the terms in that rate.
pub const MARGIN: f64 = 1e-6;
/// The error of an eigenvalue, relative to the largest.
const EIGENVALUE_ERROR: f64 = 1e-14;

/// A square block of the Jacobian, and the size of the terms in each of its rows.
pub struct Block {
    pub jacobian: Matrix<f64>,
    pub sizes: Vec<f64>,
}

impl Block {
    /// The eigenvalues when each growth rate is raised by `shift` times its size.
    pub fn eigenvalues(&self, shift: f64) -> Vec<Eigenvalue> {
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

impl Signs {
    pub fn of(blocks: &[Block]) -> Self {
        let [positive, negative] = [1.0, -1.0]
            .map(|sign| blocks.iter().flat_map(|block| block.have_sign(sign)).filter(|&has| has).count());
        let all: usize = blocks.iter().map(|block| block.sizes.len()).sum();
        Self { positive, negative, undecided: all.saturating_sub(positive + negative) }
    }

    pub fn stability(self) -> Stability {
        match (self.positive, self.undecided) {
            (1.., _) => Stability::Unstable,
            (0, 0) => Stability::Stable,
            (0, 1..) => Stability::Undecided,
        }
    }

    pub fn instability(self) -> Option<Instability> {
        (self.positive > 0).then_some(if self.negative > 0 {
            Instability::Saddle
        } else {
            Instability::Source
        })
    }
}
