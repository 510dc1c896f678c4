//! Tic-tac-toe. Cells are numbered by rows, and a position is the cells of the mover and of the other.

use super::board::{Board, mark, spaced};
use crate::engines::graph::rules::{Outcome, Rules};

const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

#[derive(Clone)]
pub struct TicTacToe;

impl Rules for TicTacToe {
    type Position = (u16, u16);
    type Move = usize;

    fn moves(&self, (mine, theirs): &(u16, u16)) -> Vec<usize> {
        [4, 0, 2, 6, 8, 1, 3, 5, 7].into_iter().filter(|cell| (mine | theirs) >> cell & 1 == 0).collect()
    }

    fn play(&self, (mine, theirs): &(u16, u16), cell: &usize) -> (u16, u16) {
        (*theirs, mine | 1 << cell)
    }

    fn ending(&self, (mine, theirs): &(u16, u16)) -> Option<Outcome> {
        let has_lost = LINES.iter().any(|line| line & !theirs == 0);
        if has_lost { Some(Outcome::Loss) } else { (mine | theirs == 0o777).then_some(Outcome::Draw) }
    }

    /// The lines still open to the mover, less those open to the other.
    fn heuristic(&self, (mine, theirs): &(u16, u16)) -> i32 {
        LINES.iter().map(|line| i32::from(line & theirs == 0) - i32::from(line & mine == 0)).sum()
    }
}

impl Board for TicTacToe {
    const MOVE: &'static str = "cell";

    fn opening(&self) -> (u16, u16) {
        (0, 0)
    }

    fn marks(&self, (mine, theirs): &(u16, u16)) -> Vec<String> {
        let cell = |k: usize| mark(mine >> k & 1 == 1, theirs >> k & 1 == 1, (mine | theirs).count_ones());
        [0, 3, 6].map(|first| (first..first + 3).map(cell).collect()).into()
    }

    fn cell(&self, _: &(u16, u16), cell: &usize) -> (usize, usize) {
        (cell / 3, cell % 3)
    }

    fn draw(&self, position: &(u16, u16)) -> String {
        let rows = self.marks(position).into_iter().zip(["123", "456", "789"]);
        rows.map(|(marks, numbers)| format!("{}    {}\n", spaced(&marks), spaced(numbers))).collect()
    }

    fn numbers(cell: &usize) -> Vec<usize> {
        vec![cell + 1]
    }
}
