//! What the built-in games have beyond their rules.

use crate::engines::graph::rules::{Assessment, Rules};

/// A game that can be shown.
pub trait Board: Rules<Position: Send + Sync> + Clone + Send + Sync + 'static {
    fn opening(&self) -> Self::Position;
    /// The rows from the top, with a character for each cell. A dot is a free cell, and a space is none.
    fn marks(&self, position: &Self::Position) -> Vec<String>;
    /// The row and the column among those at which a move is made.
    fn cell(&self, position: &Self::Position, choice: &Self::Move) -> (usize, usize);
    fn draw(&self, position: &Self::Position) -> String;
    /// The one or two numbers that name a move, counted from 1.
    fn numbers(choice: &Self::Move) -> Vec<usize>;
    /// What those numbers are.
    const MOVE: &'static str;

    /// The game's customary score for a position of this `value`, if it has one.
    fn score(&self, _position: &Self::Position, _value: Assessment) -> Option<i32> {
        None
    }
}

/// The mark of a cell, given the stones of the mover and of the other, where `X` moves first.
pub fn mark(is_movers: bool, is_others: bool, stones: u32) -> char {
    match (is_movers || is_others, is_movers == stones.is_multiple_of(2)) {
        (false, _) => '.',
        (true, true) => 'X',
        (true, false) => 'O',
    }
}

/// The marks of a row, with a space between them.
pub fn spaced(row: &str) -> String {
    row.chars().flat_map(|mark| [' ', mark]).skip(1).collect()
}
