//! The part of the public tree that is being solved, with what each type has learnt at each node.
//!
//! The weights of a subtree are one slice, which the passes read from front to back: first those of its root,
//! and then those of each child's subtree in turn.

use std::ops::Range;

use super::places::Place;
use super::rows::{LANES, Row, rows_for};
use super::stage::Stage;

/// A subtree with more rows of weights than this is shared among threads.
pub const PARALLEL_ROWS: usize = 8000;
const HIGHEST_BAR: f64 = 0.02;
const BAR_TIMES_ITERATIONS: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Node {
    pub place: u32,
    pub first_child: u32,
    /// None at a leaf, and otherwise one for each move.
    pub child_count: u8,
    /// The rows of weights of its subtree.
    pub rows: usize,
}

pub struct Tree {
    /// The root is the first.
    pub nodes: Vec<Node>,
    /// Those in the game of each defender. A node has its regrets and then its averages, choice by choice.
    pub weights: [Vec<Row>; 2],
}

/// A node, with the place of its weights.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    tree: &'a Tree,
    pub node: Node,
    start: usize,
}

/// Who chooses at a node. At a draw they are the offers, and otherwise the mover's types.
#[derive(Clone, Copy)]
pub struct Decision<'a> {
    pub deciders: usize,
    pub choices: usize,
    /// The card of each type; empty at a draw.
    cards: &'a [u8],
    is_opening: bool,
    place: &'a Place,
}

impl<'a> Decision<'a> {
    #[inline(always)]
    pub fn at(place: &'a Place, stage: &'a Stage) -> Self {
        if place.is_draw {
            return Self {
                deciders: stage.draw(place.player).offers.len(),
                choices: 3,
                cards: &[],
                is_opening: false,
                place,
            };
        }
        let cards = &stage.types[place.player].cards;
        Self { deciders: cards.len(), choices: place.moves.len(), cards, is_opening: stage.is_opening, place }
    }

    pub fn rows(&self) -> usize {
        rows_for(self.deciders)
    }

    /// After a draw, it is to keep the card that was held.
    pub fn fall_back(&self, decider: usize) -> usize {
        self.cards.get(decider).map_or(0, |&card| self.place.fall_back[usize::from(card)].into())
    }

    /// The same for a row of deciders.
    #[inline(always)]
    pub fn fall_back_row(&self, row: usize) -> Row {
        if self.is_opening {
            self.place.fall_back_row
        } else {
            std::array::from_fn(|lane| self.fall_back(row * LANES + lane) as f32)
        }
    }

    /// The chances if all fall back, in the layout of [`Branch::published`].
    pub fn fall_back_chances(&self) -> Vec<f64> {
        let chance = |slot: usize| f64::from(self.fall_back(slot % self.deciders) == slot / self.deciders);
        (0..self.choices * self.deciders).map(chance).collect()
    }
}

impl Node {
    pub fn leaf(place: u32) -> Self {
        Self { place, first_child: 0, child_count: 0, rows: 0 }
    }

    pub fn is_leaf(self) -> bool {
        self.child_count == 0
    }

    pub fn children(self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }
}

impl Tree {
    pub fn new(place: u32) -> Self {
        Self { nodes: vec![Node::leaf(place)], weights: Default::default() }
    }

    pub fn root(&self) -> Branch<'_> {
        Branch { tree: self, node: self.nodes[0], start: 0 }
    }

    /// The nodes count twice, because they are copied when the tree grows.
    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.nodes[..]) + 2 * size_of_val(&self.weights[0][..])
    }
}

impl<'a> Branch<'a> {
    pub fn children(self) -> &'a [Node] {
        &self.tree.nodes[self.node.children()]
    }

    /// Where the weights of the children from this one on begin.
    fn start_of(self, choice: usize) -> usize {
        self.start + self.node.rows - self.children()[choice..].iter().map(|child| child.rows).sum::<usize>()
    }

    pub fn after(self, choice: usize) -> Self {
        Self { node: self.children()[choice], start: self.start_of(choice), ..self }
    }

    /// Those of its own weights.
    pub fn rows(self) -> Range<usize> {
        self.start..self.start_of(0)
    }

    /// Its own, in the game of this defender.
    pub fn weights(self, defender: usize) -> &'a [Row] {
        &self.tree.weights[defender][self.rows()]
    }

    /// The average strategy without the choices below the `rarest`, as the chances of all deciders for each choice
    /// in turn. One that never comes here plays by its regrets, which answer what the other player does.
    pub fn published(self, defender: usize, decision: Decision, rarest: f64) -> Vec<f64> {
        let (Decision { deciders, choices, .. }, stride) = (decision, decision.rows() * LANES);
        let (regrets, averages) = self.weights(defender).as_flattened().split_at(choices * stride);
        let mut chances = vec![0.0; choices * deciders];
        for decider in 0..deciders {
            let has_come = (0..choices).any(|choice| averages[choice * stride + decider] > 0.0);
            let source = if has_come { averages } else { regrets };
            let weights = || (0..choices).map(|choice| f64::from(source[choice * stride + decider]));
            let least = rarest * weights().sum::<f64>();
            let total: f64 = weights().filter(|&weight| weight > least).sum();
            for (choice, weight) in weights().enumerate().filter(|&(_, weight)| weight > least) {
                chances[choice * deciders + decider] = weight / total;
            }
            if total == 0.0 {
                chances[decision.fall_back(decider) * deciders + decider] = 1.0;
            }
        }
        chances
    }
}

/// Turns the chances of each move into the mover's reach after it.
pub fn reach_after(mut chances: Vec<f64>, reach: &[f64]) -> Vec<f64> {
    for chances in chances.chunks_mut(reach.len()) {
        chances.iter_mut().zip(reach).for_each(|(chance, reach)| *chance *= reach);
    }
    chances
}

/// The least chance of a published move. Rare moves are mostly noise and would need subtrees of their own, but
/// an equilibrium may have some, so the bar sinks.
pub fn rarest(iterations: u64) -> f64 {
    HIGHEST_BAR.min(BAR_TIMES_ITERATIONS / iterations as f64)
}
