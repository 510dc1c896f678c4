//! Reachability games. Player 0 wins from the attractor of the target: the least set that holds
//! the target, each position of player 0 with a move into it, and each of player 1 with no move
//! out of it (Thomas 1995). Counting backward, first in first out, finds it layer by layer in O(V + E).

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::pages::Pages;
use super::stretches::{self, STRETCH};
use crate::control::Control;
use crate::error::Result;

pub const MAX_POSITIONS: usize = 200_000_000;
pub const MAX_MOVES: usize = 1_000_000_000;
const NONE: u32 = u32::MAX;
/// Above any number of moves.
const INSIDE: u32 = 1 << 31;
/// Copying this many neighbours is quicker than finding out that fewer are needed.
const SHORT_LIST: usize = 8;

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

#[derive(Clone, Debug)]
pub struct Attractor {
    ranks: Arc<Pages<u32>>,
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

    /// Lists for each position those that can move to it, in the layout of [`sort_pairs`]. Play ends at
    /// a target, so the moves from there are left out.
    fn reverse(
        &self,
        is_target: &[bool],
        starts: &mut [u32],
        items: &mut [u32],
        control: &Control,
    ) -> Result<()> {
        let open = (0..self.len()).filter(|&from| !is_target[from]);
        let pairs = open.flat_map(|from| self.moves.of(from).iter().map(move |&to| (to, from as u32)));
        sort_pairs(pairs, starts, items, control)
    }

    pub fn attractor(&self, is_target: &[bool], control: &Control) -> Result<Attractor> {
        let n = self.len();
        let mut memory = Pages::<u32>::zeroed(n + 2 + self.moves.items.len())?;
        let (starts, items) = memory.split_at_mut(n + 2);
        self.reverse(is_target, starts, items, control)?;
        // For each position, the moves that must yet be seen to lead inside, and from then on its marked rank.
        let (mut states, mut layers) = (Pages::<u32>::zeroed(n)?, Vec::new());
        let (mut layer, mut next) = (Vec::new(), Vec::new());
        stretches::in_stretches(n, STRETCH, &control.task("counting the moves", n as u64), |stretch| {
            for v in stretch {
                states[v] = if self.owners[v] == 0 { 1 } else { self.moves.of(v).len() as u32 };
                if is_target[v] || states[v] == 0 {
                    states[v] = INSIDE + u32::from(!is_target[v]);
                    if is_target[v] { &mut layer } else { &mut next }.push(v as u32);
                }
            }
        })?;
        let task = control.task("attractor", n as u64);
        let (mut spans, mut senders) = (Vec::new(), Vec::new());
        while !layer.is_empty() || !next.is_empty() {
            let (entry, states) = (INSIDE + layers.len() as u32 + 1, &mut *states);
            // Each pass over a batch makes one kind of random access, so the cache misses overlap.
            for batch in layer.chunks(1024) {
                spans.extend(
                    batch.iter().map(|&v| starts[v as usize] as usize..starts[v as usize + 1] as usize),
                );
                for span in spans.drain(..) {
                    let length = senders.len() + span.len();
                    match items[span.start..].first_chunk::<SHORT_LIST>().filter(|_| span.len() <= SHORT_LIST)
                    {
                        Some(ample) => senders.extend_from_slice(ample),
                        None => senders.extend_from_slice(&items[span]),
                    }
                    senders.truncate(length);
                }
                let mut entered = 0;
                for k in 0..senders.len() {
                    let sender = senders[k];
                    let state = &mut states[sender as usize];
                    senders[entered] = sender;
                    entered += usize::from(*state == 1);
                    *state = select_unpredictable(*state == 1, entry, *state - u32::from(*state < INSIDE));
                }
                next.extend_from_slice(&senders[..entered]);
                senders.clear();
                task.advance(batch.len() as u64)?;
            }
            layers.push(layer.len());
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        for state in states.iter_mut() {
            *state = state.checked_sub(INSIDE).unwrap_or(NONE);
        }
        Ok(Attractor { ranks: Arc::new(states), layers })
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
    #[inline(always)]
    pub fn winning_move(&self, arena: &Arena, position: usize) -> Option<usize> {
        let ranks: &[u32] = &self.ranks;
        let wanted = match (arena.owners[position], ranks[position]) {
            (1, NONE) => NONE,
            (0, rank) if rank != NONE && rank > 0 => rank - 1,
            _ => return None,
        };
        // Looking at all moves is quicker than stopping at the first that fits, which cannot be predicted.
        let moves = arena.moves.of(position).iter().rev();
        let first =
            moves.fold(NONE, |later, &to| select_unpredictable(ranks[to as usize] == wanted, to, later));
        (first != NONE).then_some(first as usize)
    }
}
