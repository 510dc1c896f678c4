//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

use crate::game::{Game, MatrixGame, Names, RoleGame};
use crate::math::random::Generator;
use crate::math::{Matrix, Q};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn matrix<const N: usize>(rows: &[[i64; N]]) -> Matrix<Q> {
    Matrix::from_fn(rows.len(), N, |i, j| rows[i][j].into())
}

/// Integer payoffs within `spread` of zero; a small spread gives many ties.
pub fn random_matrix(rows: usize, columns: usize, spread: i64, generator: &mut Generator) -> Matrix<Q> {
    Matrix::from_fn(rows, columns, |_, _| generator.random_range(-spread..=spread).into())
}

pub fn names(n: usize) -> Names {
    (1..=n).map(|i| format!("S{i}")).collect()
}

pub fn game(payoffs: Matrix<Q>) -> Game {
    Game::Matrix(MatrixGame { strategies: names(payoffs.rows()), payoffs })
}

/// A game whose roles have these `counts` of strategies.
pub fn random_roles(counts: &[usize], spread: i64, generator: &mut Generator) -> RoleGame {
    let payoffs = random_matrix(counts.iter().product(), counts.len(), spread, generator);
    RoleGame::new(names(counts.len()), counts.iter().map(|&count| names(count)).collect(), payoffs)
}
