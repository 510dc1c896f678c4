//! The part of the public tree that is being solved.

use super::{ByType, MOST_TYPES};

pub const MOST_MOVES: usize = 8;
/// A subtree larger than this is shared among threads.
pub const PARALLEL_NODES: usize = 1500;
/// Rarer moves are dropped from the published strategy. The bounds are those of what is left.
const RAREST_MOVE: f64 = 1e-5;

/// A number for each type, padded to fill a vector register.
pub type Packed = [f32; 8];

pub enum Child {
    /// An index into the leaves: an end of the game, or a state outside the tree.
    Leaf(u32),
    Node(Box<Node>),
}

#[derive(Clone, Copy, Default)]
pub struct Learned {
    pub regret: Packed,
    pub average: Packed,
}

pub struct Edge {
    /// In the game that the first player defends, and in the one that the second does.
    pub sides: [Learned; 2],
    pub child: Child,
}

pub struct Node {
    pub player: usize,
    pub fall_back: usize,
    pub edges: Box<[Edge]>,
    /// The nodes and the edges of its subtree.
    pub nodes: usize,
    edge_count: usize,
}

impl Node {
    pub fn new(player: usize, fall_back: usize, leaves: impl Iterator<Item = u32>) -> Self {
        let edge = |leaf| Edge { sides: Default::default(), child: Child::Leaf(leaf) };
        let edges: Box<[Edge]> = leaves.take(MOST_MOVES).map(edge).collect();
        Self { player, fall_back, nodes: 1, edge_count: edges.len(), edges }
    }

    /// With what the allocator adds to each of a node's two blocks.
    pub fn bytes(&self) -> usize {
        self.nodes * (size_of::<Self>() + 32) + self.edge_count * size_of::<Edge>()
    }

    /// The average strategy. A type that never comes here plays by its regrets, which answer what the other does.
    pub fn average(&self, side: usize) -> [ByType; MOST_MOVES] {
        let mut chances = [[0.0; MOST_TYPES]; MOST_MOVES];
        for own in 0..MOST_TYPES {
            let has_come = self.edges.iter().any(|edge| edge.sides[side].average[own] > 0.0);
            let weights = || {
                self.edges.iter().map(|edge| {
                    f64::from(if has_come {
                        edge.sides[side].average[own]
                    } else {
                        edge.sides[side].regret[own]
                    })
                })
            };
            let least = RAREST_MOVE * weights().sum::<f64>();
            let total: f64 = weights().filter(|&weight| weight > least).sum();
            for (chances, weight) in chances.iter_mut().zip(weights()) {
                chances[own] = if weight > least { weight / total } else { 0.0 };
            }
            if total == 0.0 {
                chances[self.fall_back][own] = 1.0;
            }
        }
        chances
    }

    /// Brings the sizes up to date with those of the children.
    pub fn recount(&mut self) {
        (self.nodes, self.edge_count) = (1, self.edges.len());
        for edge in &self.edges {
            if let Child::Node(child) = &edge.child {
                (self.nodes, self.edge_count) =
                    (self.nodes + child.nodes, self.edge_count + child.edge_count);
            }
        }
    }
}
