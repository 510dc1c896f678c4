//! Games with exact payoffs.

mod group;

use std::sync::Arc;

pub use group::{GroupGame, compositions, count_compositions};

use crate::math::rational::{dot, unit};
use crate::math::{Matrix, Q};

pub type Names = Arc<[String]>;

/// A symmetric two-player game: what the row earns against the column.
#[derive(Clone, Debug)]
pub struct MatrixGame {
    pub strategies: Names,
    pub payoffs: Matrix<Q>,
}

/// A game between two roles. Both matrices are indexed by row, then column.
#[derive(Clone, Debug)]
pub struct TwoRoleGame {
    pub rows: Names,
    pub columns: Names,
    pub payoffs: Matrix<Q>,
    pub column_payoffs: Matrix<Q>,
}

#[derive(Clone, Debug)]
pub enum Game {
    Matrix(MatrixGame),
    TwoRoles(TwoRoleGame),
    Group(GroupGame),
}

impl Game {
    /// The strategies; with two roles, those of the rows.
    pub fn strategies(&self) -> &Names {
        match self {
            Self::Matrix(game) => &game.strategies,
            Self::TwoRoles(game) => &game.rows,
            Self::Group(game) => &game.strategies,
        }
    }

    pub fn columns(&self) -> Option<&Names> {
        match self {
            Self::TwoRoles(game) => Some(&game.columns),
            _ => None,
        }
    }
}

impl MatrixGame {
    /// Appends heritable mixed strategies, each as one more row and column.
    pub fn with_mixed(&self, mixed: Vec<(String, Vec<Q>)>) -> Self {
        let n = self.strategies.len();
        let (names, weights): (Vec<String>, Vec<Vec<Q>>) = mixed.into_iter().unzip();
        let plays: Vec<Vec<Q>> = (0..n).map(|i| unit(n, i)).chain(weights).collect();
        let against: Vec<Vec<Q>> = plays.iter().map(|play| self.payoffs.times(play)).collect();
        let entry =
            |i: usize, j: usize| if i < n { against[j][i].clone() } else { dot(&plays[i], &against[j]) };
        Self {
            strategies: self.strategies.iter().cloned().chain(names).collect(),
            payoffs: Matrix::from_fn(plays.len(), plays.len(), entry),
        }
    }

    pub fn in_two_roles(&self) -> TwoRoleGame {
        TwoRoleGame {
            rows: self.strategies.clone(),
            columns: self.strategies.clone(),
            payoffs: self.payoffs.clone(),
            column_payoffs: self.payoffs.transpose(),
        }
    }
}

impl TwoRoleGame {
    /// The sum of the two payoffs, if it is the same in every outcome.
    pub fn constant_sum(&self) -> Option<Q> {
        let mut sums = self.payoffs.entries().iter().zip(self.column_payoffs.entries()).map(|(a, b)| a + b);
        let first = sums.next()?;
        sums.all(|sum| sum == first).then_some(first)
    }
}
