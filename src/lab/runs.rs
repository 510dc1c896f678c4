//! Finished runs of the dynamics, as the prose and the charts see them.

use super::series::Path;
use crate::dynamics::{End, Schedule};
use crate::game::Game;
use crate::math::Q;

/// How near a rest point a settled population must be, to be said to stand on it.
pub const NEAR: f64 = 1e-3;

pub struct Runs<'a> {
    pub paths: &'a [Path],
    pub finished: &'a [Finished],
    pub schedule: &'a Schedule,
}

pub struct Finished {
    pub end: End,
    /// The exact rest point where it settled, if there is a single one there.
    pub rest_point: Option<Vec<Q>>,
    pub is_in_continuum: bool,
}

/// The strategies of all populations; with two roles, each under its role.
pub fn labels(game: &Game) -> Vec<String> {
    match game.columns() {
        None => game.strategies().to_vec(),
        Some(columns) => {
            let rows = game.strategies().iter().map(|name| format!("row.{name}"));
            rows.chain(columns.iter().map(|name| format!("column.{name}"))).collect()
        }
    }
}
