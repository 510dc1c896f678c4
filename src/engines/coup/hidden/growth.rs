//! Copies the tree, growing it at the leaves that are both doubtful and reached, and cutting what play has left.
//!
//! The two games' values differ by at most the doubt that their two attackers meet when they play each other.

use std::array::from_fn;

use super::game::{ByType, HiddenGame, MOST_TYPES};
use super::places::{Place, Places};
use super::plans::worth;
use super::tree::{Branch, MOST_MOVES, Node, rarest};

/// A leaf is urgent if it holds this share of the gap, divided by the 3/4 power of the tree's size.
const URGENT_SHARE: f64 = 0.8;
/// A subtree is cut if its reach is this far below what makes a leaf urgent.
const CUT_BELOW: f64 = 0.001;
/// How much the defenders' reach counts beside the attackers'.
const DEFENDERS_SHARE: f64 = 0.1;
/// The guessed chance of a move not yet tried, which lets a very urgent leaf grow by several moves at once.
const NEW_MOVE_SHARE: f64 = 0.25;

/// In the game of each defender: the chance that each type of each player moves so as to get to a node.
type Reach = [[ByType; 2]; 2];

fn most(reach: &ByType) -> f64 {
    reach.iter().fold(0.0, |most, &chance| if chance > most { chance } else { most })
}

/// The reach of a player as the attacker, with a little of that as the defender.
fn blend(reach: &Reach, player: usize) -> ByType {
    from_fn(|own| reach[1 - player][player][own] + DEFENDERS_SHARE * reach[player][player][own])
}

struct Growth<'a, G: HiddenGame> {
    game: &'a G,
    places: &'a mut Places<G::State>,
    trees: [Vec<Node>; 2],
    /// A leaf grows if its doubt times its reach is above this.
    least: f64,
    rarest: f64,
    /// The weight of all iterations so far in the averages.
    past: f64,
    /// How many more nodes may be added.
    room: usize,
}

impl<G: HiddenGame> Growth<'_, G> {
    /// Notes that the nodes from `start` on descend from the one at `index`.
    fn close(&mut self, index: usize, children: usize, start: usize) {
        for tree in &mut self.trees {
            (tree[index].children, tree[index].descendants) = (children as u8, (tree.len() - start) as u32);
        }
    }

    /// Gives children to the leaf at `index`, if it is urgent enough at this `share` of the reach.
    fn sprout(&mut self, index: usize, reach: &Reach, share: f64) {
        let (place, start) = (self.trees[0][index].place as usize, self.trees[0].len());
        let second = blend(reach, 1);
        let doubt =
            worth(&from_fn(|first| worth(&self.places.all[place].doubt[first], &second)), &blend(reach, 0));
        if share * doubt <= self.least || self.room == 0 {
            return;
        }
        self.places.open(self.game, place);
        let moves = &self.places.all[place].moves;
        let children = moves.len();
        for tree in self.trees.iter_mut() {
            tree.extend(moves.iter().copied().map(Node::new));
        }
        // The defender has fallen back here so far. Its average says so, lest the first noisy iterations be published.
        let Place { player, fall_back, .. } = self.places.all[place];
        for (own, choice) in fall_back.into_iter().enumerate() {
            self.trees[player][start + usize::from(choice)].average[own] =
                (self.past * reach[player][player][own]) as f32;
        }
        self.room = self.room.saturating_sub(children);
        for child in start..start + children {
            self.sprout(child, reach, share * NEW_MOVE_SHARE);
        }
        self.close(index, children, start);
    }

    /// Appends the descendants of the node at `index`, which was `old`.
    fn copy(&mut self, index: usize, old: [Branch; 2], reach: &Reach) {
        let (children, start) = (old[0].children().len(), self.trees[0].len());
        if children == 0 {
            return self.sprout(index, reach, 1.0);
        }
        let traffic = most(&blend(reach, 0)) * most(&blend(reach, 1));
        if traffic.max(most(&reach[0][0])).max(most(&reach[1][1])) < self.least * CUT_BELOW {
            return self.close(index, 0, start);
        }
        for (tree, old) in self.trees.iter_mut().zip(old) {
            tree.extend_from_slice(old.children());
        }
        let place = &self.places.all[old[0].node.place as usize];
        let (mover, chances) = (place.player, old.map(|old| old.published(&place.fall_back, self.rarest)));
        for choice in 0..children {
            let mut onward = *reach;
            for (onward, chances) in onward.iter_mut().zip(&chances) {
                onward[mover] = from_fn(|own| onward[mover][own] * chances[choice][own]);
            }
            self.copy(start + choice, old.map(|old| old.after(choice)), &onward);
        }
        self.close(index, children, start);
    }
}

/// The next trees, with about `most_nodes` each at most.
pub fn grown<G: HiddenGame>(
    game: &G,
    old: &[Vec<Node>; 2],
    places: &mut Places<G::State>,
    gap: f64,
    iterations: u64,
    most_nodes: usize,
) -> [Vec<Node>; 2] {
    let size = old[0].len();
    let room = (most_nodes - size).min(size + 1000);
    let trees = old.each_ref().map(|old| {
        let mut tree = Vec::with_capacity(size + room + MOST_MOVES);
        tree.push(old[0]);
        tree
    });
    // The iterations count too, so that many small doubts cannot hold the gap open for ever.
    let root = (size as f64 + iterations as f64).sqrt();
    let least = URGENT_SHARE * gap / (root * root.sqrt());
    let past = Branch::root(&old[0]).children().iter().map(|child| f64::from(child.average[0])).sum::<f64>();
    let mut growth = Growth { game, places, trees, least, past, rarest: rarest(iterations), room };
    growth.copy(0, old.each_ref().map(|old| Branch::root(old)), &[[[1.0; MOST_TYPES]; 2]; 2]);
    growth.trees
}
