//! The graph on which two players move a token.

use super::stretches::{self, STRETCH};
use crate::control::Control;
use crate::error::Result;

pub const MAX_POSITIONS: usize = 200_000_000;
pub const MAX_MOVES: usize = 1_000_000_000;

/// Lists of neighbours, packed end to end.
#[derive(Clone, Debug)]
pub struct Adjacency {
    /// The list of `v` is `items[starts[v]..starts[v + 1]]`.
    pub starts: Vec<u32>,
    pub items: Vec<u32>,
}

impl Default for Adjacency {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

/// A counting sort into the layout of an [`Adjacency`]. `starts` comes zeroed, with a spare entry at its end.
pub(super) fn sort_pairs(
    pairs: impl Iterator<Item = (u32, u32)> + Clone,
    starts: &mut [u32],
    items: &mut [u32],
    control: &Control,
) -> Result<()> {
    let task = control.task("sorting the edges", 2 * items.len() as u64);
    stretches::each(pairs.clone(), &task, |(from, _)| starts[from as usize + 2] += 1)?;
    for v in 1..starts.len() {
        starts[v] += starts[v - 1];
    }
    stretches::each(pairs, &task, |(from, to)| {
        let next = &mut starts[from as usize + 1];
        items[*next as usize] = to;
        *next += 1;
    })
}

impl Adjacency {
    /// Sorts the pairs by their first member, keeping their order otherwise.
    pub fn from_pairs(
        count: usize,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        control: &Control,
    ) -> Result<Self> {
        let mut length = 0;
        stretches::each(pairs.clone(), &control.task("counting the edges", 0), |_| length += 1)?;
        let (mut starts, mut items) = (vec![0; count + 2], vec![0; length]);
        sort_pairs(pairs, &mut starts, &mut items, control)?;
        starts.pop();
        Ok(Self { starts, items })
    }

    /// Ends the list that is being pushed to `items`.
    #[inline]
    pub fn close(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn of(&self, v: usize) -> &[u32] {
        &self.items[self.starts[v] as usize..self.starts[v + 1] as usize]
    }

    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.len()).flat_map(|from| self.of(from).iter().map(move |&to| (from as u32, to)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Arena {
    /// 0 or 1 for each position.
    pub owners: Vec<u8>,
    pub moves: Adjacency,
}

impl Arena {
    pub fn len(&self) -> usize {
        self.owners.len()
    }

    /// Whether the players alternate.
    pub fn is_bipartite(&self, control: &Control) -> Result<bool> {
        let task = control.task("checking the turns", self.len() as u64);
        let passes_turn =
            |v: usize| self.moves.of(v).iter().all(|&to| self.owners[v] != self.owners[to as usize]);
        for first in (0..self.len()).step_by(STRETCH) {
            let mut stretch = first..self.len().min(first + STRETCH);
            task.advance(stretch.len() as u64)?;
            if !stretch.all(passes_turn) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
