//! Best responses to the published strategies, in the whole game and in double precision.

use std::array::from_fn;

use rayon::prelude::*;

use super::game::{ByType, MOST_TYPES};
use super::places::Place;
use super::plans::best_worth;
use super::tree::{Branch, MOST_MOVES, PARALLEL_NODES};
use crate::math::float::largest;

const NONE: ByType = [0.0; MOST_TYPES];

pub fn values(branch: Branch, places: &[Place], player: usize, rarest: f64, reach: &ByType) -> ByType {
    let place = &places[branch.node.place as usize];
    if *reach == NONE {
        return NONE;
    }
    if branch.node.children == 0 {
        return from_fn(|own| best_worth(&place.plans[player][own], reach));
    }
    let chances = (place.player != player).then(|| branch.published(&place.fall_back, rarest));
    let follow = |(choice, value): (usize, &mut ByType)| {
        let onward =
            chances.as_ref().map_or(*reach, |chances| from_fn(|other| chances[choice][other] * reach[other]));
        *value = values(branch.after(choice), places, player, rarest, &onward);
    };
    let found = &mut [NONE; MOST_MOVES][..branch.children().len()];
    if branch.below.len() > PARALLEL_NODES {
        found.par_iter_mut().enumerate().with_max_len(1).for_each(follow);
    } else {
        found.iter_mut().enumerate().for_each(follow);
    }
    from_fn(|own| {
        let each = found.iter().map(|value| value[own]);
        if place.player == player { largest(each) } else { each.sum() }
    })
}

/// What `player` can earn at most, given the `root` of the game that the other defends.
pub fn value(root: Branch, places: &[Place], player: usize, rarest: f64) -> f64 {
    values(root, places, player, rarest, &[1.0; MOST_TYPES]).iter().sum()
}
