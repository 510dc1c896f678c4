//! Reachability games. Player 0 wins from the attractor of the target: the least set that holds the target, each
//! position of player 0 with a move into it, and each of player 1 with no move out of it (Thomas 1995).
//!
//! It grows layer by layer in O(V + E). While the layers are large, each open position looks at its own moves.
//! After that, each new position tells those that can move to it (Beamer, Asanovic and Patterson 2012).

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use super::arena::{Arena, sort_pairs};
use super::pages::Pages;
use super::stretches::STRETCH;
use crate::control::{Control, Task};
use crate::error::Result;

const NONE: u32 = u32::MAX;
/// Above any number of moves.
const INSIDE: u32 = 1 << 31;
/// A layer is large if it has at least one in this many of the open positions and their moves.
const LARGE_LAYER: usize = 12;

#[derive(Clone, Debug)]
pub struct Attractor {
    ranks: Arc<Pages<u32>>,
    /// The number of positions of each rank.
    pub layers: Vec<usize>,
}

struct Growth<'a> {
    arena: &'a Arena,
    /// For each position, the moves that must yet be seen to lead inside, and from then on [`INSIDE`] plus its rank.
    states: &'a mut [u32],
    /// The positions that have no rank yet, and those of the last rank.
    open: Vec<u32>,
    layer: Vec<u32>,
    /// The sizes of the layers before it.
    layers: Vec<usize>,
    task: Task<'a>,
}

impl Growth<'_> {
    /// Counts the layer, and gives the state of those in the next one.
    fn close_layer(&mut self) -> u32 {
        self.layers.push(self.layer.len());
        INSIDE + self.layers.len() as u32
    }

    /// Finds the next layer by looking forward, and tells whether it was large. `is_inside` has a bit for each position.
    fn look_forward(&mut self, is_inside: &mut [u32], control: &Control) -> Result<bool> {
        for part in self.layer.chunks(STRETCH) {
            part.iter().for_each(|&v| is_inside[v as usize / 32] |= 1 << (v % 32));
            self.task.advance(part.len() as u64)?;
        }
        let entry = self.close_layer();
        self.layer.resize(self.open.len(), 0);
        let (mut entered, mut kept, mut work, mut settled_work) = (0, 0, 0, 0);
        for place in 0..self.open.len() {
            if place.is_multiple_of(STRETCH) {
                control.check()?;
            }
            let v = self.open[place];
            let moves = self.arena.moves.of(v as usize);
            let inward: u32 = moves.iter().map(|&to| is_inside[to as usize / 32] >> (to % 32) & 1).sum();
            let needed = select_unpredictable(self.arena.owners[v as usize] == 0, 1, moves.len() as u32);
            let enters = inward >= needed;
            self.states[v as usize] = select_unpredictable(enters, entry, needed.wrapping_sub(inward));
            (self.layer[entered], self.open[kept]) = (v, v);
            (entered, kept) = (entered + usize::from(enters), kept + usize::from(!enters));
            work += 1 + moves.len();
            settled_work += usize::from(enters) * (1 + moves.len());
        }
        self.layer.truncate(entered);
        self.open.truncate(kept);
        Ok(settled_work > work / LARGE_LAYER)
    }

    /// Finds all further layers by counting backward.
    fn count_backward(&mut self, control: &Control) -> Result<()> {
        let (n, moves, open) = (self.arena.len(), &self.arena.moves, std::mem::take(&mut self.open));
        let count: usize = open.iter().map(|&v| moves.of(v as usize).len()).sum();
        let mut memory = Pages::<u32>::zeroed(n + 2 + count)?;
        let (starts, items) = memory.split_at_mut(n + 2);
        let reversed =
            open.iter().flat_map(|&from| moves.of(from as usize).iter().map(move |&to| (to, from)));
        sort_pairs(reversed, starts, items, control)?;
        drop(open);
        let (mut spans, mut senders, mut next) = (Vec::new(), Vec::new(), Vec::new());
        while !self.layer.is_empty() {
            let entry = self.close_layer();
            // Each pass over a batch makes one kind of random access, so the cache misses overlap.
            for batch in self.layer.chunks(1024) {
                spans.extend(
                    batch.iter().map(|&v| starts[v as usize] as usize..starts[v as usize + 1] as usize),
                );
                for span in spans.drain(..) {
                    senders.extend_from_slice(&items[span]);
                }
                let mut entered = 0;
                for k in 0..senders.len() {
                    let sender = senders[k];
                    let state = &mut self.states[sender as usize];
                    senders[entered] = sender;
                    entered += usize::from(*state == 1);
                    *state = select_unpredictable(*state == 1, entry, *state - u32::from(*state < INSIDE));
                }
                next.extend_from_slice(&senders[..entered]);
                senders.clear();
                self.task.advance(batch.len() as u64)?;
            }
            std::mem::swap(&mut self.layer, &mut next);
            next.clear();
        }
        Ok(())
    }
}

impl Arena {
    pub fn attractor(&self, is_target: &[bool], control: &Control) -> Result<Attractor> {
        let (n, mut states) = (self.len(), Pages::<u32>::zeroed(self.len())?);
        states.fill(INSIDE);
        let (layer, open) = (0..n as u32).partition(|&v| is_target[v as usize]);
        let task = control.task("attractor", n as u64);
        let mut growth = Growth { arena: self, states: &mut states, open, layer, layers: Vec::new(), task };
        let mut is_inside = vec![0; n.div_ceil(32)];
        while growth.look_forward(&mut is_inside, control)? {}
        if !growth.layer.is_empty() {
            growth.count_backward(control)?;
        }
        let layers = if growth.layers == [0] { Vec::new() } else { growth.layers };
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

    /// Whether the owner wins from there, and has not won yet.
    #[inline]
    fn has_winning_move(&self, arena: &Arena, position: usize) -> bool {
        let rank = self.ranks[position];
        ((arena.owners[position] == 1) == (rank == NONE)) & (rank > 0)
    }

    /// The memoryless strategies: player 0 lowers the rank by one, and player 1 stays outside.
    #[inline]
    pub fn winning_move(&self, arena: &Arena, position: usize) -> Option<usize> {
        let ranks: &[u32] = &self.ranks;
        let rank = self.has_winning_move(arena, position).then_some(ranks[position])?;
        let wanted = rank - u32::from(rank != NONE);
        // Looking at all moves is quicker than stopping at the first that fits, which cannot be predicted.
        let moves = arena.moves.of(position).iter().rev();
        let first =
            moves.fold(NONE, |later, &to| select_unpredictable(ranks[to as usize] == wanted, to, later));
        (first != NONE).then_some(first as usize)
    }

    /// The same for each of the `positions`. Those that have one are picked out first, so that their cache misses overlap.
    pub fn winning_moves(&self, arena: &Arena, positions: Range<usize>) -> Vec<Option<usize>> {
        let (mut movers, mut count) = (vec![0; positions.len()], 0);
        for position in positions.clone() {
            movers[count] = position;
            count += usize::from(self.has_winning_move(arena, position));
        }
        let mut moves = vec![None; positions.len()];
        for &position in &movers[..count] {
            moves[position - positions.start] = self.winning_move(arena, position);
        }
        moves
    }
}
