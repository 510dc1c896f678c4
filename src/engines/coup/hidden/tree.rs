//! The part of the public tree that is being solved, in one array that the passes read from front to back.
//!
//! The descendants of a node are a slice: first its children, and then the descendants of each in turn.

use super::game::{ByType, MOST_TYPES};
use super::plans::Choices;

pub const MOST_MOVES: usize = 8;
/// A subtree larger than this is shared among threads.
pub const PARALLEL_NODES: usize = 4000;
const HIGHEST_BAR: f64 = 0.02;
const BAR_TIMES_ITERATIONS: f64 = 10.0;

/// A number for each type, in single precision.
pub type Packed = [f32; MOST_TYPES];

/// A move, and the place that it leads to.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub regret: Packed,
    pub average: Packed,
    pub place: u32,
    pub descendants: u32,
    /// None at a leaf, and otherwise one for each move.
    pub children: u8,
}

impl Node {
    pub fn new(place: u32) -> Self {
        Self { place, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub struct Branch<'a> {
    pub node: &'a Node,
    pub below: &'a [Node],
}

impl<'a> Branch<'a> {
    pub fn root(nodes: &'a [Node]) -> Self {
        Self { node: &nodes[0], below: &nodes[1..] }
    }

    pub fn children(self) -> &'a [Node] {
        &self.below[..usize::from(self.node.children)]
    }

    pub fn after(self, choice: usize) -> Self {
        let children = self.children();
        let start =
            children.len() + children[..choice].iter().map(|child| child.descendants as usize).sum::<usize>();
        Self { node: &children[choice], below: &self.below[start..][..children[choice].descendants as usize] }
    }

    /// The average strategy, without the moves below the `rarest`. A type that never comes here plays by its
    /// regrets, which answer what the other does.
    pub fn published(self, fall_back: &Choices, rarest: f64) -> [ByType; MOST_MOVES] {
        let (children, mut chances) = (self.children(), [[0.0; MOST_TYPES]; MOST_MOVES]);
        for own in 0..MOST_TYPES {
            let has_come = children.iter().any(|child| child.average[own] > 0.0);
            let weights = || {
                children
                    .iter()
                    .map(|child| f64::from(if has_come { child.average[own] } else { child.regret[own] }))
            };
            let least = rarest * weights().sum::<f64>();
            let total: f64 = weights().filter(|&weight| weight > least).sum();
            for (chances, weight) in chances.iter_mut().zip(weights()).filter(|&(_, weight)| weight > least) {
                chances[own] = weight / total;
            }
            if total == 0.0 {
                chances[usize::from(fall_back[own])][own] = 1.0;
            }
        }
        chances
    }
}

/// Calls `visit` on each child with its descendants and its slot, on several threads if they are many.
#[inline(always)]
pub fn for_children<T: Send>(
    children: &mut [Node],
    mut rest: &mut [Node],
    slots: &mut [T],
    visit: &(impl Fn(&mut Node, &mut [Node], &mut T) + Sync),
) {
    if rest.len() > PARALLEL_NODES && children.len() > 1 {
        return share(children, rest, slots, visit);
    }
    for (child, slot) in children.iter_mut().zip(slots) {
        let below;
        (below, rest) = rest.split_at_mut(child.descendants as usize);
        visit(child, below, slot);
    }
}

#[inline(never)]
fn share<T: Send>(
    children: &mut [Node],
    rest: &mut [Node],
    slots: &mut [T],
    visit: &(impl Fn(&mut Node, &mut [Node], &mut T) + Sync),
) {
    let (below, rest) = rest.split_at_mut(children[0].descendants as usize);
    let ((first, children), (slot, slots)) = (children.split_at_mut(1), slots.split_at_mut(1));
    rayon::join(|| visit(&mut first[0], below, &mut slot[0]), || for_children(children, rest, slots, visit));
}

/// The least chance of a published move. Rare moves are mostly noise and would need subtrees of their own, but
/// an equilibrium may have some, so the bar sinks.
pub fn rarest(iterations: u64) -> f64 {
    HIGHEST_BAR.min(BAR_TIMES_ITERATIONS / iterations as f64)
}
