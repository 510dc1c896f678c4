//! Where the tree should grow: at the leaves that are both doubtful and reached.
//!
//! The two games' values differ by at most the doubt that their two attackers meet when they play each other.

use super::leaves::{Leaf, Leaves, worth};
use super::tree::{Child, Node};
use super::{ByType, HiddenGame, MOST_TYPES};

/// For each player: the reach as the attacker, with a little of that as the defender.
type Reach = [[ByType; 2]; 2];

const ROOT: Reach = [[[1.0; MOST_TYPES]; 2]; 2];

fn onward(node: &Node, reach: &Reach) -> impl Iterator<Item = Reach> + use<> {
    let (chances, reach, player) = ([node.average(0), node.average(1)], *reach, node.player);
    (0..node.edges.len()).map(move |index| {
        let mut next = reach;
        (0..2).for_each(|side| {
            next[side][player] =
                std::array::from_fn(|own| reach[side][player][own] * chances[side][index][own])
        });
        next
    })
}

fn blend(reach: &Reach, player: usize) -> ByType {
    std::array::from_fn(|own| reach[1 - player][player][own] + 0.2 * reach[player][player][own])
}

/// No leaf below can be more urgent than this, for payoffs that span 1.
fn ceiling(reach: &Reach) -> f64 {
    (0..2).map(|player| blend(reach, player).into_iter().fold(0.0, f64::max)).product()
}

fn urgency(leaf: &Leaf, reach: &Reach) -> f64 {
    let second = blend(reach, 1);
    worth(&leaf.doubt.each_ref().map(|row| worth(row, &second)), &blend(reach, 0))
}

fn collect(node: &Node, leaves: &[Leaf], reach: &Reach, found: &mut Vec<f64>) {
    for (edge, reach) in
        node.edges.iter().zip(onward(node, reach)).filter(|(_, reach)| ceiling(reach) > 1e-11)
    {
        match &edge.child {
            Child::Node(child) => collect(child, leaves, &reach, found),
            Child::Leaf(leaf) => {
                found.extend(Some(urgency(&leaves[*leaf as usize], &reach)).filter(|&urgency| urgency > 0.0))
            }
        }
    }
}

fn expand<G: HiddenGame>(
    game: &G,
    node: &mut Node,
    leaves: &mut Leaves<G::State>,
    reach: &Reach,
    least: f64,
) {
    let reaches = onward(node, reach);
    for (edge, reach) in node.edges.iter_mut().zip(reaches).filter(|(_, reach)| ceiling(reach) > 1e-11) {
        match &mut edge.child {
            Child::Node(child) => expand(game, child, leaves, &reach, least),
            Child::Leaf(leaf) => {
                if let Some(state) =
                    leaves.state(*leaf).filter(|_| urgency(&leaves.all[*leaf as usize], &reach) >= least)
                {
                    edge.child = Child::Node(Box::new(leaves.node(game, &state)));
                }
            }
        }
    }
    node.recount();
}

/// Takes in the most urgent leaves, unless more iterations would narrow the `gap` better.
pub fn grow<G: HiddenGame>(game: &G, root: &mut Node, leaves: &mut Leaves<G::State>, gap: f64) {
    let mut urgencies = Vec::new();
    collect(root, &leaves.all, &ROOT, &mut urgencies);
    urgencies.sort_unstable_by(|a, b| b.total_cmp(a));
    let (total, mut taken) = (urgencies.iter().sum::<f64>(), 0.0);
    let least = urgencies.into_iter().find(|urgency| {
        taken += urgency;
        taken >= 0.6 * total
    });
    if let Some(least) = least.filter(|_| total >= 0.2 * gap) {
        expand(game, root, leaves, &ROOT, least);
    }
}
