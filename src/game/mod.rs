//! The kinds of game. All but the field have exact payoffs.

pub mod field;
mod group;
pub mod repeated;
mod roles;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub use field::FieldGame;
pub use group::{GroupGame, compositions, count_compositions};
pub use roles::{Outcomes, RoleGame};

use crate::math::scalar::Scalar;
use crate::math::{Matrix, Q, Real};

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
    TwoRoles(Arc<TwoRoleGame>),
    /// Named roles, or more than two.
    Roles(RoleGame),
    Group(GroupGame),
    Field(FieldGame),
}

impl Game {
    /// The strategies. With rows and columns, those of the rows; with named roles, those of all.
    pub fn strategies(&self) -> &Names {
        match self {
            Self::Matrix(game) => &game.strategies,
            Self::TwoRoles(game) => &game.rows,
            Self::Roles(game) => &game.labels,
            Self::Group(game) => &game.strategies,
            Self::Field(game) => &game.strategies,
        }
    }

    pub fn columns(&self) -> Option<&Names> {
        match self {
            Self::TwoRoles(game) => Some(&game.columns),
            _ => None,
        }
    }

    /// The places of each population's strategies among all. The columns are numbered after the rows.
    pub fn populations(&self) -> Vec<Range<usize>> {
        if let Self::Roles(game) = self {
            return game.outcomes.populations.clone();
        }
        let first = self.strategies().len();
        std::iter::once(0..first).chain(self.columns().map(|columns| first..first + columns.len())).collect()
    }

    pub fn has_roles(&self) -> bool {
        matches!(self, Self::TwoRoles(_) | Self::Roles(_))
    }

    /// The number of strategies of the role that has most.
    pub fn most_strategies(&self) -> usize {
        self.populations().iter().map(Range::len).max().unwrap_or(0)
    }

    /// A game that has roles, by its outcomes.
    pub fn by_outcomes(&self) -> Option<Cow<'_, RoleGame>> {
        match self {
            Self::TwoRoles(game) => Some(Cow::Owned(game.by_outcomes())),
            Self::Roles(game) => Some(Cow::Borrowed(game)),
            _ => None,
        }
    }

    /// The variables of a field; no other game has any.
    pub fn variables(&self) -> Names {
        if let Self::Field(game) = self { game.variables.clone() } else { Names::default() }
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
        let mut pairs = self.payoffs.entries().iter().zip(self.column_payoffs.entries());
        let sum = pairs.next().map(|(a, b)| a + b)?;
        pairs.all(|(a, b)| is_sum(a, b, &sum)).then_some(sum)
    }
}

fn is_sum(a: &Q, b: &Q, sum: &Q) -> bool {
    match [a, b, sum].map(Q::integer) {
        [Some(a), Some(b), Some(sum)] => a.checked_add(b) == Some(sum),
        _ => a + b == *sum,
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

/// The payoffs when, with the chance `r`, a player meets its own type: a_ij becomes r a_ii + (1 - r) a_ij.
pub fn assorted_payoffs<S: Scalar>(a: &Matrix<S>, r: &S) -> Matrix<S> {
    Matrix::from_fn(a.rows(), a.columns(), |i, j| a[(i, j)].plus(&r.times(&a[(i, i)].minus(&a[(i, j)]))))
}
