//! Grows the tree at the leaves that are both doubtful and reached, and cuts what play has left.
//!
//! The two games' values differ by at most the doubt that their two attackers meet when they play each other.

use std::array::from_fn;

use super::deck::MOST_CARDS;
use super::game::{ByCard, HiddenGame};
use super::places::Places;
use super::plans::worth;
use super::revision::Revision;
use super::rows::{LANES, Row, rows_for};
use super::stage::Stage;
use super::tree::{Branch, Decision, Node, Tree, rarest, reach_after};

/// A leaf is urgent if it holds this share of the gap, divided by the 3/4 power of the tree's size.
/// After a draw it costs more rows, and the share is multiplied by the same power of those.
const URGENT_SHARE: f64 = 0.8;
/// A subtree is cut if its reach is this far below what makes a leaf urgent.
const CUT_BELOW: f64 = 0.001;
/// How much the defenders' reach counts beside the attackers'.
const DEFENDERS_SHARE: f64 = 0.1;
/// The guessed chance of a move not yet tried, which lets a very urgent leaf grow by several moves at once.
const NEW_MOVE_SHARE: f64 = 0.25;
/// A row of choices has regrets and averages in two games, and may have a node, which is held twice.
const BYTES_PER_ROW: usize = 4 * size_of::<Row>() + 2 * size_of::<Node>();

/// In the game of each defender: the chance that each type of each player moves so as to get to a node.
type Reach<'a> = [[&'a [f64]; 2]; 2];

fn moved<'a>(reach: &Reach<'a>, mover: usize, after: [&'a [f64]; 2]) -> Reach<'a> {
    let mut onward = *reach;
    (onward[0][mover], onward[1][mover]) = (after[0], after[1]);
    onward
}

fn three_quarter_power(x: f64) -> f64 {
    x.sqrt() * x.sqrt().sqrt()
}

fn most(reach: &ByCard) -> f64 {
    reach.iter().fold(0.0, |most, &chance| if chance > most { chance } else { most })
}

/// The reach of a player's cards as the attacker, with a little of that as the defender.
fn blend(stage: &Stage, reach: &Reach, player: usize) -> ByCard {
    let attacking = stage.by_card(player, reach[1 - player][player]);
    let defending = stage.by_card(player, reach[player][player]);
    from_fn(|own| attacking[own] + DEFENDERS_SHARE * defending[own])
}

struct Growth<'a, G: HiddenGame> {
    game: &'a G,
    places: &'a mut Places<G::State>,
    /// A leaf grows if its doubt times its reach is above this.
    least: f64,
    rarest: f64,
    /// The weight of all iterations so far in the averages.
    past: f64,
    /// How many more rows may be added.
    room: usize,
    free_bytes: usize,
    is_full: bool,
    next: Revision,
}

impl<G: HiddenGame> Growth<'_, G> {
    /// Opens the leaf at `index` if it is urgent enough, when its reach counts with this `share`.
    fn sprout(&mut self, index: usize, stage: &Stage, reach: &Reach, share: f64) {
        let (place, start) = (self.next.nodes[index].place as usize, self.next.rows);
        // Outside the tree nobody draws, so a draw is no leaf. It is opened together with the move that allows it.
        if !self.places.all[place].is_draw && !self.admits(place, stage, reach, share) {
            return;
        }
        self.places.open(self.game, place);
        let place = &self.places.all[place];
        let (decision, mover) = (Decision::at(place, stage), place.player);
        let (rows, draw) = (decision.choices * decision.rows(), place.is_draw.then(|| stage.draw(mover)));
        self.next.rows += 2 * rows;
        // The defender has fallen back here so far. Its average says so, lest the first noisy iterations be published.
        for decider in 0..decision.deciders {
            let own = draw.map_or(decider, |draw| draw.offers[decider].source);
            let row = start + rows + decision.fall_back(decider) * decision.rows();
            self.next.seed(mover, row * LANES + decider, (self.past * reach[mover][mover][own]) as f32);
        }
        self.room = self.room.saturating_sub(rows);
        self.free_bytes = self.free_bytes.saturating_sub(rows * BYTES_PER_ROW);
        let children = self.next.adopt(index, &place.moves);
        if let Some(draw) = draw {
            let after = reach.map(|reach| draw.onward(mover, reach[mover], &decision.fall_back_chances()));
            self.sprout(children.start, &draw.next, &moved(reach, mover, [&after[0], &after[1]]), share);
        } else {
            children.for_each(|child| self.sprout(child, stage, reach, share * NEW_MOVE_SHARE));
        }
        self.next.nodes[index].rows = self.next.rows - start;
    }

    /// Whether a leaf is urgent for what it would cost, and has room to grow.
    fn admits(&mut self, index: usize, stage: &Stage, reach: &Reach, share: f64) -> bool {
        let second = blend(stage, reach, 1);
        let doubts = from_fn(|first| worth(&self.places.all[index].doubt[first], &second));
        let doubt = share * worth(&doubts, &blend(stage, reach, 0));
        if doubt <= self.least || self.room == 0 {
            return false;
        }
        self.places.open(self.game, index);
        let (places, mut types) = (&self.places.all, stage.types.each_ref().map(|types| types.len()));
        let mut stage_bytes = 0;
        for draw in places[index].moves.iter().map(|&next| &places[next as usize]).filter(|next| next.is_draw)
        {
            types[draw.player] = stage.most_types_after_draw(draw.player);
            stage_bytes = stage.bytes_of_new_draw(draw.player);
        }
        let rows = rows_for(types[0].max(types[1]));
        if doubt <= self.least * three_quarter_power(rows as f64) {
            return false;
        }
        let bytes =
            rows.saturating_mul(places[index].moves.len() * BYTES_PER_ROW).saturating_add(stage_bytes);
        self.is_full |= bytes > self.free_bytes;
        self.free_bytes = self.free_bytes.saturating_sub(stage_bytes);
        !self.is_full
    }

    /// Appends the descendants of the node at `index`, which was `old`.
    fn copy(&mut self, index: usize, old: Branch, stage: &Stage, reach: &Reach) {
        if old.node.is_leaf() {
            return self.sprout(index, stage, reach, 1.0);
        }
        let (place, start) = (&self.places.all[old.node.place as usize], self.next.rows);
        let traffic = most(&blend(stage, reach, 0)) * most(&blend(stage, reach, 1));
        let defenders = [0, 1].map(|player| most(&stage.by_card(player, reach[player][player])));
        if !place.is_draw && traffic.max(defenders[0]).max(defenders[1]) < self.least * CUT_BELOW {
            return;
        }
        let (mover, draw) = (place.player, place.is_draw.then(|| stage.draw(place.player)));
        self.next.keep(old.rows());
        let after = [0, 1].map(|defender| {
            let chances = old.published(defender, Decision::at(place, stage), self.rarest);
            match draw {
                Some(draw) => draw.onward(mover, reach[defender][mover], &chances),
                None => reach_after(chances, reach[defender][mover]),
            }
        });
        let next = draw.map_or(stage, |draw| &draw.next);
        let count = next.types[mover].len();
        for (choice, child) in self.next.adopt(index, &place.moves).enumerate() {
            let onward = moved(reach, mover, after.each_ref().map(|after| &after[choice * count..][..count]));
            self.copy(child, old.after(choice), next, &onward);
        }
        self.next.nodes[index].rows = self.next.rows - start;
    }
}

/// Grows the tree within about `most_bytes`, and tells whether there was room for all that was urgent.
pub fn grow<G: HiddenGame>(
    game: &G,
    tree: &mut Tree,
    places: &mut Places<G::State>,
    opening: &Stage,
    (gap, iterations): (f64, u64),
    most_bytes: usize,
) -> bool {
    // Before any draw, this is the number of nodes.
    let size = 1 + tree.weights[0].len() / 2;
    let at_root = tree.root().weights(0);
    let mut growth = Growth {
        game,
        // The iterations count too, so that many small doubts cannot hold the gap open for ever.
        least: URGENT_SHARE * gap / three_quarter_power(size as f64 + iterations as f64),
        rarest: rarest(iterations),
        past: at_root[at_root.len() / 2..].iter().map(|averages| f64::from(averages[0])).sum(),
        room: size + 1000,
        free_bytes: most_bytes.saturating_sub(places.bytes() + opening.bytes() + tree.bytes()),
        is_full: false,
        next: Revision::of(tree),
        places,
    };
    growth.copy(0, tree.root(), opening, &[[&[1.0; MOST_CARDS]; 2]; 2]);
    growth.next.apply(tree);
    !growth.is_full
}
