//! One iteration of discounted CFR+ in both games, for all types of a player at once.

use rayon::prelude::*;

use super::game::MOST_TYPES;
use super::places::Place;
use super::tree::{MOST_MOVES, Node, Packed, for_children};

/// A smaller regret is dropped before discounting makes it a subnormal float, which is slow.
const LEAST_REGRET: f32 = 1e-25;
/// A reach below this counts as none, which also keeps slow subnormal floats out.
const FAINTEST: f32 = 1e-12;
/// The regrets of iteration `t` count about as `t` to this power.
const FORGETTING: f32 = 0.7;
/// Trees smaller than this are not worth a second thread.
const FEW_NODES: usize = 200;
const NONE: Packed = [0.0; MOST_TYPES];

struct Pass<'a> {
    places: &'a [Place],
    defender: usize,
    player: usize,
    discount: f32,
    weight: f32,
}

#[inline(always)]
fn each(value: impl Fn(usize) -> f32) -> Packed {
    let mut packed = NONE;
    for (own, slot) in packed.iter_mut().enumerate() {
        *slot = value(own);
    }
    packed
}

impl Pass<'_> {
    /// The player's counterfactual values, given the other's `reach`.
    #[inline(always)]
    fn values(&self, node: &Node, below: &mut [Node], reach: &Packed) -> Packed {
        if node.children == 0 {
            let columns = &self.places[node.place as usize].columns[self.defender][self.player];
            (0..MOST_TYPES).fold(NONE, |sum, other| each(|own| sum[own] + columns[other][own] * reach[other]))
        } else if reach.iter().fold(true, |all, &chance| all & (chance == 0.0)) {
            NONE
        } else {
            self.update(node, below, reach)
        }
    }

    /// The same within the tree, where it updates the player's regrets and the other's average.
    fn update(&self, node: &Node, below: &mut [Node], reach: &Packed) -> Packed {
        let (children, rest) = below.split_at_mut(usize::from(node.children));
        if let [only] = children {
            return self.values(only, rest, reach);
        }
        let place = &self.places[node.place as usize];
        let total = children.iter().fold(NONE, |sum, child| each(|own| sum[own] + child.regret[own]));
        let inverse = each(|own| 1.0 / total[own].max(f32::MIN_POSITIVE));
        // These hold the chances of the moves until their values are known.
        let mut values = [NONE; MOST_MOVES];
        for (chances, child) in values.iter_mut().zip(&*children) {
            *chances = each(|own| child.regret[own] * inverse[own]);
        }
        for own in 0..MOST_TYPES {
            values[usize::from(place.fall_back[own])][own] += f32::from(total[own] == 0.0);
        }
        if place.player != self.player {
            for_children(children, rest, &mut values, &|child, below, value| {
                let onward = each(|other| reach[other] * value[other]);
                let onward = each(|other| if onward[other] > FAINTEST { onward[other] } else { 0.0 });
                child.average = each(|other| child.average[other] + self.weight * onward[other]);
                *value = self.values(child, below, &onward);
            });
            return values[..children.len()]
                .iter()
                .fold(NONE, |sum, value| each(|own| sum[own] + value[own]));
        }
        let chances = values;
        for_children(children, rest, &mut values, &|child, below, value| {
            *value = self.values(child, below, reach)
        });
        let mean = chances[..children.len()]
            .iter()
            .zip(&values)
            .fold(NONE, |sum, (chances, value)| each(|own| sum[own] + chances[own] * value[own]));
        for (child, value) in children.iter_mut().zip(&values) {
            let regret = each(|own| child.regret[own] * self.discount + (value[own] - mean[own]));
            child.regret = each(|own| if regret[own] > LEAST_REGRET { regret[own] } else { 0.0 });
        }
        mean
    }
}

pub fn iterate(trees: &mut [Vec<Node>; 2], places: &[Place], iteration: u64) {
    let t = iteration as f32;
    let discount = t / (t + FORGETTING);
    // The eighth power soon forgets the smaller trees. The scale keeps it within single precision.
    let weight = (0..3).fold(t / 1000.0, |power, _| power * power);
    let is_small = trees[0].len() < FEW_NODES;
    trees.par_iter_mut().enumerate().with_min_len(if is_small { 2 } else { 1 }).for_each(
        |(defender, tree)| {
            let (root, below) = tree.split_at_mut(1);
            for player in [defender, 1 - defender] {
                Pass { places, defender, player, discount, weight }.values(
                    &root[0],
                    below,
                    &[1.0; MOST_TYPES],
                );
            }
        },
    );
}
