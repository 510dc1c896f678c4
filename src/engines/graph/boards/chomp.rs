//! Chomp: a bite takes a square with all below and to the right of it; whoever is left the poison loses.

use super::board::{Board, spaced};
use crate::engines::graph::rules::Rules;

type RowLengths = [u8; Chomp::MAX_SIDE];

#[derive(Clone)]
pub struct Chomp {
    pub width: u8,
    pub height: usize,
}

impl Chomp {
    pub const MAX_SIDE: usize = 32;
}

impl Rules for Chomp {
    type Position = RowLengths;
    /// A row and a column, from 0.
    type Move = (usize, u8);

    fn moves(&self, rows: &RowLengths) -> Vec<(usize, u8)> {
        let squares = (0..self.height).flat_map(|row| (0..rows[row]).map(move |column| (row, column)));
        squares.skip(1).collect()
    }

    fn play(&self, rows: &RowLengths, &(row, column): &(usize, u8)) -> RowLengths {
        std::array::from_fn(|k| if k < row { rows[k] } else { rows[k].min(column) })
    }
}

impl Board for Chomp {
    const MOVE: &'static str = "row, column";

    fn opening(&self) -> RowLengths {
        std::array::from_fn(|row| if row < self.height { self.width } else { 0 })
    }

    fn marks(&self, rows: &RowLengths) -> Vec<String> {
        let mark = |row: usize, column: u8| match (row, column) {
            (0, 0) => 'P',
            _ if column < rows[row] => '#',
            _ => ' ',
        };
        (0..self.height).map(|row| (0..self.width).map(|column| mark(row, column)).collect()).collect()
    }

    fn cell(&self, _: &RowLengths, &(row, column): &(usize, u8)) -> (usize, usize) {
        (row, column.into())
    }

    fn draw(&self, rows: &RowLengths) -> String {
        self.marks(rows).iter().map(|row| spaced(row.trim_end()) + "\n").collect()
    }

    fn numbers(&(row, column): &(usize, u8)) -> Vec<usize> {
        vec![row + 1, usize::from(column) + 1]
    }
}
