//! One iteration of discounted CFR+ in both games, for all types of a player at once.

use rayon::prelude::*;

use super::MOST_TYPES;
use super::leaves::{Leaf, Leaves};
use super::tree::{Child, Edge, MOST_MOVES, Node, PARALLEL_NODES, Packed};

/// A reach below this counts as none, which also keeps slow subnormal floats out.
const FAINTEST: f32 = 1e-12;

struct Pass<'a> {
    leaves: &'a [Leaf],
    side: usize,
    player: usize,
    discount: f32,
    weight: f32,
}

#[inline(always)]
fn each(value: impl Fn(usize) -> f32) -> Packed {
    let mut packed = [0.0; 8];
    for own in 0..8 {
        packed[own] = value(own);
    }
    packed
}

impl Pass<'_> {
    #[inline(always)]
    fn below(&self, child: &mut Child, reach: &Packed) -> Packed {
        match child {
            _ if reach.iter().fold(true, |all, &chance| all & (chance == 0.0)) => [0.0; 8],
            Child::Node(node) => self.values(node, reach),
            Child::Leaf(leaf) => {
                let columns = &self.leaves[*leaf as usize].packed[self.side][self.player];
                (0..MOST_TYPES)
                    .fold([0.0; 8], |sum, other| each(|own| sum[own] + columns[other][own] * reach[other]))
            }
        }
    }

    /// The player's counterfactual values, given the other's `reach`. It updates the player's regrets, and the other's average.
    fn values(&self, node: &mut Node, reach: &Packed) -> Packed {
        let side = self.side;
        let total =
            node.edges.iter().fold([0.0; 8], |sum, edge| each(|own| sum[own] + edge.sides[side].regret[own]));
        let (inverse, is_new) =
            (each(|own| 1.0 / total[own].max(f32::MIN_POSITIVE)), each(|own| f32::from(total[own] == 0.0)));
        let (fall_back, is_own) = (node.fall_back, node.player == self.player);
        let chances = |index: usize, edge: &Edge| {
            each(|own| {
                edge.sides[side].regret[own] * inverse[own] + f32::from(index == fall_back) * is_new[own]
            })
        };
        let follow = |(index, (edge, value)): (usize, (&mut Edge, &mut Packed))| {
            let mut onward = *reach;
            if !is_own {
                let chances = chances(index, edge);
                onward = each(|other| {
                    if reach[other] * chances[other] > FAINTEST { reach[other] * chances[other] } else { 0.0 }
                });
                edge.sides[side].average =
                    each(|other| edge.sides[side].average[other] + self.weight * onward[other]);
            }
            *value = self.below(&mut edge.child, &onward);
        };
        let mut values = [[0.0; 8]; MOST_MOVES];
        if node.nodes > PARALLEL_NODES {
            node.edges.par_iter_mut().zip(&mut values).enumerate().with_max_len(1).for_each(follow);
        } else {
            node.edges.iter_mut().zip(&mut values).enumerate().for_each(follow);
        }
        let mut mean = [0.0; 8];
        for (index, (edge, value)) in node.edges.iter().zip(&values).enumerate() {
            let chances = if is_own { chances(index, edge) } else { [1.0; 8] };
            mean = each(|own| mean[own] + chances[own] * value[own]);
        }
        for (edge, value) in node.edges.iter_mut().zip(&values).filter(|_| is_own) {
            let regret = each(|own| edge.sides[side].regret[own] * self.discount + (value[own] - mean[own]));
            edge.sides[side].regret = each(|own| if regret[own] > 1e-25 { regret[own] } else { 0.0 });
        }
        mean
    }
}

pub fn iterate<S>(root: &mut Node, leaves: &Leaves<S>, iteration: u64) {
    let t = iteration as f32;
    for (side, player) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
        let pass = Pass {
            leaves: &leaves.all,
            side,
            player,
            discount: t * t.sqrt() / (t * t.sqrt() + 1.5),
            weight: t * t * t * t,
        };
        pass.values(root, &each(|own| f32::from(own < MOST_TYPES)));
    }
}
