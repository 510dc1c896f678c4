//! The attractor of the target, and with it both players' strategies.

use super::input::Input;
use crate::control::Control;
use crate::engines::graph::attractor::Attractor;
use crate::error::Result;
use crate::sorting::Sorting;

/// A larger arena is not listed in the report, or written for Graphviz.
pub const MOST_LISTED: usize = 10_000;

pub struct Output {
    pub attractor: Attractor,
    pub is_bipartite: bool,
}

pub fn solve(input: &Input, control: &Control) -> Result<Output> {
    let arena = &input.graph.arena;
    Ok(Output {
        attractor: arena.attractor(&input.is_target, control)?,
        is_bipartite: arena.is_bipartite(control)?,
    })
}

/// The distinct moves, each with whether it belongs to a winning strategy.
pub fn marked_moves(input: &Input, found: &Attractor) -> Vec<(usize, usize, bool)> {
    let arena = &input.graph.arena;
    let chosen = found.winning_moves(arena, 0..arena.len());
    let mut moves: Vec<_> = arena
        .moves
        .pairs()
        .map(|(from, to)| (from as usize, to as usize, chosen[from as usize] == Some(to as usize)))
        .collect();
    moves.order_by_key(|&(from, to, is_chosen)| (is_chosen, from, to));
    moves.dedup();
    moves
}
