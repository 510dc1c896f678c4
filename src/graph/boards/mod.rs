//! The built-in board games.

mod chomp;
mod connect_four;
mod four_solver;
mod four_table;
mod nim;
mod tic_tac_toe;

pub use chomp::Chomp;
pub use connect_four::ConnectFour;
pub use four_solver::FourSolver;
pub use nim::Nim;
pub use tic_tac_toe::TicTacToe;

use super::rules::Rules;

/// A game that can be shown.
pub trait Board: Rules {
    fn opening(&self) -> Self::Position;
    fn draw(&self, position: &Self::Position) -> String;
    /// The one or two numbers that name a move, counted from 1.
    fn numbers(choice: &Self::Move) -> Vec<usize>;
    /// What those numbers are.
    const MOVE: &'static str;
}

/// The mark of a cell, given the stones of the mover and of the other, where `X` moves first.
fn mark(is_movers: bool, is_others: bool, stones: u32) -> char {
    match (is_movers || is_others, is_movers == stones.is_multiple_of(2)) {
        (false, _) => '.',
        (true, true) => 'X',
        (true, false) => 'O',
    }
}
