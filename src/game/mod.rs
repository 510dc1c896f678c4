//! Games with exact payoffs.

mod group;
pub mod repeated;

use std::sync::Arc;

pub use group::{GroupGame, compositions, count_compositions};

use crate::math::scalar::Scalar;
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

    /// The number of strategies of the role that has more.
    pub fn most_strategies(&self) -> usize {
        self.strategies().len().max(self.columns().map_or(0, |columns| columns.len()))
    }

    /// The strategies of all populations. With two roles the columns follow the rows, and each is
    /// what `label` makes of its role and its name.
    pub fn labels(&self, label: impl Fn(&str, &str) -> String) -> Names {
        let Some(columns) = self.columns() else { return self.strategies().clone() };
        let rows = self.strategies().iter().map(|name| label("row", name));
        rows.chain(columns.iter().map(|name| label("column", name))).collect()
    }
}

impl MatrixGame {
    /// Appends heritable mixed strategies, each as one more row and column.
    pub fn with_mixed(&self, mixed: Vec<(String, Vec<Q>)>) -> Self {
        let (names, weights): (Vec<String>, Vec<Vec<Q>>) = mixed.into_iter().unzip();
        Self {
            strategies: self.strategies.iter().cloned().chain(names).collect(),
            payoffs: mixed_payoffs(&self.payoffs, weights),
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

/// The matrix with one more row and column for each mix.
pub fn mixed_payoffs<S: Scalar>(a: &Matrix<S>, mixes: Vec<Vec<S>>) -> Matrix<S> {
    let n = a.rows();
    let against = |j: usize| -> Vec<S> {
        a.each_row().map(|row| if j < n { row[j].clone() } else { S::dot(row, &mixes[j - n]) }).collect()
    };
    let columns: Vec<Vec<S>> = (0..n + mixes.len()).map(against).collect();
    Matrix::from_fn(columns.len(), columns.len(), |i, j| {
        if i < n { columns[j][i].clone() } else { S::dot(&mixes[i - n], &columns[j]) }
    })
}
