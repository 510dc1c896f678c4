//! The next shape of the tree. Its weights are moved within their own memory, since a copy would double what it takes.

use std::ops::Range;

use super::rows::ZERO;
use super::tree::{Node, Tree};

pub struct Revision {
    pub nodes: Vec<Node>,
    /// The rows of weights so far.
    pub rows: usize,
    /// Stretches of old rows in order, each with where it will start.
    kept: Vec<(Range<usize>, usize)>,
    /// For each defender: the weights of new nodes that are not zero, each with its place among all the lanes.
    seeds: [Vec<(usize, f32)>; 2],
}

impl Revision {
    pub fn of(old: &Tree) -> Self {
        Self {
            nodes: vec![Node::leaf(old.nodes[0].place)],
            rows: 0,
            kept: Vec::new(),
            seeds: Default::default(),
        }
    }

    /// Gives a node leaves at these places, and tells where they are.
    pub fn adopt(&mut self, index: usize, places: &[u32]) -> Range<usize> {
        (self.nodes[index].first_child, self.nodes[index].child_count) =
            (self.nodes.len() as u32, places.len() as u8);
        self.nodes.extend(places.iter().copied().map(Node::leaf));
        self.nodes[index].children()
    }

    /// Appends these rows of the old tree.
    pub fn keep(&mut self, rows: Range<usize>) {
        let start = self.rows;
        self.rows += rows.len();
        match self.kept.last_mut() {
            Some((last, to)) if last.end == rows.start && *to + last.len() == start => last.end = rows.end,
            _ => self.kept.push((rows, start)),
        }
    }

    pub fn seed(&mut self, defender: usize, lane: usize, weight: f32) {
        if weight != 0.0 {
            self.seeds[defender].push((lane, weight));
        }
    }

    pub fn apply(self, tree: &mut Tree) {
        tree.nodes = self.nodes;
        for (weights, seeds) in tree.weights.iter_mut().zip(self.seeds) {
            weights.reserve_exact(self.rows.saturating_sub(weights.len()));
            weights.resize(self.rows.max(weights.len()), ZERO);
            // In this order, no stretch lands on one that has yet to move.
            let backward = self.kept.iter().filter(|(from, to)| *to < from.start);
            let forward = self.kept.iter().rev().filter(|(from, to)| *to > from.start);
            for (from, to) in backward.chain(forward) {
                weights.copy_within(from.clone(), *to);
            }
            weights.truncate(self.rows);
            let mut end = 0;
            for (from, to) in &self.kept {
                weights[end..*to].fill(ZERO);
                end = to + from.len();
            }
            weights[end..].fill(ZERO);
            for (lane, weight) in seeds {
                weights.as_flattened_mut()[lane] = weight;
            }
        }
    }
}
