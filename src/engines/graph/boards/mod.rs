//! The built-in board games.

mod batch;
mod board;
mod chomp;
mod connect_four;
mod explored;
mod four_solver;
mod four_table;
mod nim;
mod tic_tac_toe;

pub use batch::{Search, Solvable};
pub use board::Board;
pub use chomp::Chomp;
pub use connect_four::ConnectFour;
pub use explored::{Exit, Explored, explore};
#[cfg(test)]
pub use four_solver::FourSolver;
pub use nim::Nim;
pub use tic_tac_toe::TicTacToe;
