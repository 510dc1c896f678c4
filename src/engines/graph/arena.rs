//! Reachability games. Player 0 wins from the attractor of the target: the least set that holds
//! the target, each position of player 0 with a move into it, and each of player 1 with no move
//! out of it (Thomas 1995). Counting backward, first in first out, finds it layer by layer in O(V + E).

use super::pages::Pages;
use super::stretches::{self, STRETCH};
use crate::control::Control;
use crate::error::Result;

pub const MAX_POSITIONS: usize = 200_000_000;
pub const MAX_MOVES: usize = 1_000_000_000;
const NONE: u32 = u32::MAX;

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
fn sort_pairs(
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

#[derive(Clone, Debug)]
pub struct Attractor {
    ranks: Vec<u32>,
    /// The number of positions of each rank.
    pub layers: Vec<usize>,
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

    pub fn attractor(&self, is_target: &[bool], control: &Control) -> Result<Attractor> {
        let n = self.len();
        let mut memory = Pages::<u32>::zeroed(2 * n + 2 + self.moves.items.len())?;
        let (missing, reversed) = memory.split_at_mut(n);
        let (starts, items) = reversed.split_at_mut(n + 2);
        sort_pairs(self.moves.pairs().map(|(from, to)| (to, from)), starts, items, control)?;
        let before = |v: usize| &items[starts[v] as usize..starts[v + 1] as usize];
        // The moves that must yet be seen to lead inside. It wraps below zero, and cannot come round again.
        let needs = |v: usize| {
            if is_target[v] {
                0
            } else if self.owners[v] == 0 {
                1
            } else {
                self.moves.of(v).len() as u32
            }
        };
        let (mut layer, mut next) = (Vec::new(), Vec::new());
        stretches::in_stretches(n, STRETCH, &control.task("counting the moves", n as u64), |stretch| {
            for v in stretch {
                missing[v] = needs(v);
                if missing[v] == 0 {
                    if is_target[v] { &mut layer } else { &mut next }.push(v as u32);
                }
            }
        })?;
        let mut found = Attractor { ranks: vec![NONE; n], layers: Vec::new() };
        let task = control.task("attractor", n as u64);
        let (mut spans, mut senders) = (Vec::new(), Vec::new());
        while !layer.is_empty() || !next.is_empty() {
            // Each pass over a batch makes one kind of random access, so the cache misses overlap.
            for batch in layer.chunks(1024) {
                for &v in batch.iter() {
                    found.ranks[v as usize] = found.layers.len() as u32;
                }
                spans.extend(batch.iter().map(|&v| before(v as usize)));
                for span in spans.drain(..) {
                    senders.extend_from_slice(span);
                }
                let mut entered = 0;
                for k in 0..senders.len() {
                    let sender = senders[k];
                    let left = &mut missing[sender as usize];
                    *left = left.wrapping_sub(1);
                    senders[entered] = sender;
                    entered += usize::from(*left == 0);
                }
                next.extend_from_slice(&senders[..entered]);
                senders.clear();
                task.advance(batch.len() as u64)?;
            }
            found.layers.push(layer.len());
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Ok(found)
    }
}

impl Attractor {
    #[inline]
    pub fn rank(&self, position: usize) -> Option<u32> {
        Some(self.ranks[position]).filter(|&rank| rank != NONE)
    }

    pub fn winner(&self, position: usize) -> u8 {
        u8::from(self.ranks[position] == NONE)
    }

    pub fn size(&self) -> usize {
        self.layers.iter().sum()
    }

    /// The memoryless strategies: player 0 lowers the rank by one, and player 1 stays outside.
    #[inline]
    pub fn winning_move(&self, arena: &Arena, position: usize) -> Option<usize> {
        let wanted = match (arena.owners[position], self.ranks[position]) {
            (1, NONE) => NONE,
            (0, rank) if rank != NONE && rank > 0 => rank - 1,
            _ => return None,
        };
        arena.moves.of(position).iter().map(|&to| to as usize).find(|&to| self.ranks[to] == wanted)
    }
}
