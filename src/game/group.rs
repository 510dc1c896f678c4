//! Games played in groups, where a payoff depends on how many others play each strategy.

use super::Names;
use crate::math::{Matrix, Q};

#[derive(Clone, Debug)]
pub struct GroupGame {
    pub size: usize,
    pub strategies: Names,
    /// Every way for the `size - 1` co-players to choose, a row each.
    pub others: Matrix<u32>,
    /// What each strategy (column) earns among those co-players (row).
    pub payoffs: Matrix<Q>,
}

/// The number of ways to split `total` among `parts`, as a float because it may be vast.
pub fn count_compositions(total: usize, parts: usize) -> f64 {
    (1..parts).fold(1.0, |count, k| count * (total + k) as f64 / k as f64).round()
}

/// Every way to split `total` among `parts`, in ascending order.
pub fn compositions(total: usize, parts: usize) -> Matrix<u32> {
    let mut entries = Vec::new();
    let mut counts = vec![0; parts];
    counts[parts - 1] = total as u32;
    loop {
        entries.extend_from_slice(&counts);
        let Some(last) = (1..parts).rev().find(|&k| counts[k] > 0) else { break };
        let moved = std::mem::take(&mut counts[last]);
        counts[last - 1] += 1;
        counts[parts - 1] = moved - 1;
    }
    Matrix::new(entries.len() / parts, parts, entries)
}
