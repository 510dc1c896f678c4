//! Best responses to the published strategies, in the whole game and in double precision.

use rayon::prelude::*;

use super::deck::MOST_CARDS;
use super::places::Place;
use super::plans::best_worth;
use super::stage::Stage;
use super::tree::{Branch, Decision, PARALLEL_ROWS, reach_after};
use crate::math::float::largest;

/// Of a `player` to the strategy in the tree that the other defends.
pub struct Response<'a> {
    pub places: &'a [Place],
    pub player: usize,
    pub rarest: f64,
}

impl Response<'_> {
    /// What each of the player's types earns at best, given the other's `reach`.
    pub fn values(&self, branch: Branch, stage: &Stage, reach: &[f64]) -> Vec<f64> {
        let (place, own) = (&self.places[branch.node.place as usize], &stage.types[self.player]);
        if reach.iter().all(|&chance| chance == 0.0) {
            return vec![0.0; own.len()];
        }
        if branch.node.is_leaf() {
            let views = stage.views(self.player, reach);
            let plans = own.cards.iter().map(|&card| &place.plans[self.player][usize::from(card)]);
            return plans.zip(&views).map(|(plans, view)| best_worth(plans, view)).collect();
        }
        if place.is_draw {
            return self.draw(branch, stage, reach);
        }
        let is_own = place.player == self.player;
        let onward = (!is_own).then(|| {
            reach_after(branch.published(1 - self.player, Decision::at(place, stage), self.rarest), reach)
        });
        let follow = |choice: usize| {
            let onward =
                onward.as_ref().map_or(reach, |onward| &onward[choice * reach.len()..][..reach.len()]);
            self.values(branch.after(choice), stage, onward)
        };
        let choices = 0..branch.children().len();
        let found: Vec<Vec<f64>> = if branch.node.rows > PARALLEL_ROWS {
            choices.into_par_iter().with_max_len(1).map(follow).collect()
        } else {
            choices.map(follow).collect()
        };
        let value = |index: usize| {
            let each = found.iter().map(|values| values[index]);
            if is_own { largest(each) } else { each.sum() }
        };
        (0..own.len()).map(value).collect()
    }

    fn draw(&self, branch: Branch, stage: &Stage, reach: &[f64]) -> Vec<f64> {
        let place = &self.places[branch.node.place as usize];
        let draw = stage.draw(place.player);
        if place.player != self.player {
            let chances = branch.published(1 - self.player, Decision::at(place, stage), self.rarest);
            return self.values(branch.after(0), &draw.next, &draw.onward(place.player, reach, &chances));
        }
        let next = self.values(branch.after(0), &draw.next, reach);
        let mut values = vec![0.0; stage.types[self.player].len()];
        for offer in &draw.offers {
            values[offer.source] += largest(offer.results.map(|(result, factor)| factor * next[result]));
        }
        values
    }

    /// What the player can earn at most in the whole game.
    pub fn value(&self, root: Branch, opening: &Stage) -> f64 {
        self.values(root, opening, &[1.0; MOST_CARDS]).iter().sum()
    }
}
