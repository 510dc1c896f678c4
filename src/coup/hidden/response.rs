//! Best responses to the defenders' average strategies, in the whole game and in double precision.

use rayon::prelude::*;

use super::leaves::{Leaf, best_worth};
use super::tree::{Child, Edge, MOST_MOVES, Node, PARALLEL_NODES};
use super::{ByType, MOST_TYPES};

fn values(node: &Node, leaves: &[Leaf], player: usize, reach: &ByType) -> ByType {
    let is_own = node.player == player;
    let mut found = [*reach; MOST_MOVES];
    if !is_own {
        found = node
            .average(node.player)
            .map(|chances| std::array::from_fn(|other| chances[other] * reach[other]));
    }
    let follow = |(edge, slot): (&Edge, &mut ByType)| {
        *slot = match &edge.child {
            _ if *slot == [0.0; MOST_TYPES] => *slot,
            Child::Node(child) => values(child, leaves, player, slot),
            Child::Leaf(leaf) => {
                leaves[*leaf as usize].plans[player].each_ref().map(|plans| best_worth(plans, slot))
            }
        };
    };
    if node.nodes > PARALLEL_NODES {
        node.edges.par_iter().zip(&mut found).with_max_len(1).for_each(follow);
    } else {
        node.edges.iter().zip(&mut found).for_each(follow);
    }
    std::array::from_fn(|own| {
        let each = found[..node.edges.len()].iter().map(|value| value[own]);
        if is_own { each.fold(f64::NEG_INFINITY, f64::max) } else { each.sum() }
    })
}

/// What `player` can earn at most.
pub fn value(root: &Node, leaves: &[Leaf], player: usize) -> f64 {
    values(root, leaves, player, &[1.0; MOST_TYPES]).iter().sum()
}
