//! Nim: take any number from one heap; the last to take wins.

use super::board::Board;
use crate::engines::graph::rules::Rules;

type Heaps = [u16; Nim::MAX_HEAPS];

#[derive(Clone)]
pub struct Nim {
    pub heaps: Vec<u16>,
}

impl Nim {
    pub const MAX_HEAPS: usize = 16;
    pub const MAX_HEAP: usize = 1000;
}

impl Rules for Nim {
    type Position = Heaps;
    /// A heap, and how many to take from it.
    type Move = (usize, u16);

    fn moves(&self, heaps: &Heaps) -> Vec<(usize, u16)> {
        let mut moves: Vec<_> = (0..self.heaps.len())
            .flat_map(|heap| (1..=heaps[heap]).rev().map(move |taken| (heap, taken)))
            .collect();
        // Bouton's move (1901) is tried first. That only orders the search, which still proves the outcome.
        let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
        if let Some(index) = moves.iter().position(|&(heap, taken)| heaps[heap] - taken == heaps[heap] ^ sum)
        {
            moves[..=index].rotate_right(1);
        }
        moves
    }

    fn play(&self, heaps: &Heaps, &(heap, taken): &(usize, u16)) -> Heaps {
        let mut next = *heaps;
        next[heap] -= taken;
        next
    }
}

impl Board for Nim {
    const MOVE: &'static str = "heap, taken";

    fn opening(&self) -> Heaps {
        std::array::from_fn(|heap| self.heaps.get(heap).copied().unwrap_or(0))
    }

    fn marks(&self, heaps: &Heaps) -> Vec<String> {
        heaps[..self.heaps.len()].iter().map(|&heap| "|".repeat(heap.into())).collect()
    }

    /// The first of the matches that are taken.
    fn cell(&self, heaps: &Heaps, &(heap, taken): &(usize, u16)) -> (usize, usize) {
        (heap, (heaps[heap] - taken).into())
    }

    fn draw(&self, heaps: &Heaps) -> String {
        let line = |heap: usize| {
            format!("heap {}: {} ({})\n", heap + 1, "|".repeat(heaps[heap].min(60).into()), heaps[heap])
        };
        (0..self.heaps.len()).map(line).collect()
    }

    fn numbers(&(heap, taken): &(usize, u16)) -> Vec<usize> {
        vec![heap + 1, taken.into()]
    }
}
