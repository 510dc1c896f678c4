//! A round robin, in which each strategy meets all, itself too.

use std::sync::Arc;

use crate::game::Game;
use crate::math::Q;
use crate::math::rational::sum;
use crate::scenario::game::repeated::RepeatedPlay;
use crate::sorting::Sorting;

pub struct Input {
    pub play: Arc<RepeatedPlay>,
    /// The game between the strategies for repeated play.
    pub game: Arc<Game>,
}

pub struct Entry {
    /// From 1; equal scores share a rank.
    pub rank: usize,
    pub strategy: usize,
    /// The mean payoff over all opponents.
    pub score: Q,
}

/// The best come first.
pub fn round_robin(game: &Game) -> Vec<Entry> {
    let Game::Matrix(game) = game else { return Vec::new() };
    let mut scores: Vec<(usize, Q)> =
        game.payoffs.each_row().map(|row| sum(row) / Q::from(row.len())).enumerate().collect();
    scores.order_by(|a, b| b.1.cmp(&a.1));
    let entry = |(strategy, score): &(usize, Q)| Entry {
        rank: 1 + scores.partition_point(|other| other.1 > *score),
        strategy: *strategy,
        score: score.clone(),
    };
    scores.iter().map(entry).collect()
}
