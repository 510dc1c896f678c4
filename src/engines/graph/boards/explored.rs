//! A small game with all its positions numbered and solved, in a form that is the same for every game.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::board::Board;
use crate::control::Control;
use crate::engines::graph::rules::{Assessment, choices};
use crate::engines::graph::unfold::unfold_within;
use crate::error::Result;

/// A game with more moves than this for each position that is allowed counts as too large.
const MOVES_PER_POSITION: usize = 20;

/// A move from a position.
pub struct Exit {
    /// The one or two numbers that name it.
    pub numbers: Vec<usize>,
    /// The row and the column of the marks at which it is made.
    pub cell: (usize, usize),
    pub next: usize,
}

/// The start has the number 0.
pub trait Explored: Send + Sync {
    /// One for each position.
    fn values(&self) -> &[Assessment];
    fn marks(&self, position: usize) -> Vec<String>;
    fn exits(&self, position: usize) -> Vec<Exit>;

    fn move_count(&self) -> usize {
        (0..self.values().len()).map(|position| self.exits(position).len()).sum()
    }
}

struct Graph<B: Board> {
    board: B,
    positions: IndexSet<B::Position, FxBuildHasher>,
    values: Vec<Assessment>,
}

/// `None` if more than `most` positions can be reached.
pub fn explore<B: Board>(
    board: &B,
    start: &B::Position,
    most: usize,
    control: &Control,
) -> Result<Option<Box<dyn Explored>>> {
    let unfolded =
        unfold_within(board, std::slice::from_ref(start), most, most * MOVES_PER_POSITION, &control.quiet())?;
    Ok(unfolded.map(|unfolded| {
        let values = unfolded.positions.iter().map(|position| unfolded.assess(position)).collect();
        Box::new(Graph { board: board.clone(), positions: unfolded.positions, values }) as _
    }))
}

impl<B: Board> Explored for Graph<B> {
    fn values(&self) -> &[Assessment] {
        &self.values
    }

    fn marks(&self, position: usize) -> Vec<String> {
        self.board.marks(&self.positions[position])
    }

    fn exits(&self, position: usize) -> Vec<Exit> {
        let (board, position) = (&self.board, &self.positions[position]);
        let mut exits = Vec::new();
        for choice in choices(board, position).unwrap_or_default() {
            let next = self.positions.get_index_of(&board.play(position, &choice));
            exits.extend(next.map(|next| Exit {
                numbers: B::numbers(&choice),
                cell: board.cell(position, &choice),
                next,
            }));
        }
        exits
    }
}
