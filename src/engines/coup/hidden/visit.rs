//! Walks through the public game under the strategies that were found, within the tree and beyond it.

use std::array::from_fn;

use super::deck::MOST_CARDS;
use super::game::{ByCard, HiddenGame, Next};
use super::places::Places;
use super::plans::worth;
use super::response::Response;
use super::solver::Solver;
use super::stage::{Draw, Stage};
use super::tree::{Branch, Decision, Tree};

/// A place in the public game, and the chance that each type of each player moves so as to get there.
#[derive(Clone)]
pub struct Visit<'a, S> {
    pub state: S,
    pub(super) stage: &'a Stage,
    pub(super) reach: [Vec<f64>; 2],
    /// `None` outside the tree, where the fall-back is played.
    branch: Option<Branch<'a>>,
}

impl<S> Visit<'_, S> {
    /// The chance that a holder of each card makes this player's moves so far.
    pub fn reach_by_card(&self, player: usize) -> ByCard {
        self.stage.by_card(player, &self.reach[player])
    }

    /// Whether the player has drawn, and so knows more than the card in hand.
    pub fn has_drawn(&self, player: usize) -> bool {
        self.stage.types[player].len() > MOST_CARDS
    }
}

fn inside(branch: Branch) -> Option<Branch> {
    (!branch.node.is_leaf()).then_some(branch)
}

impl<G: HiddenGame> Solver<'_, G> {
    pub fn opening(&self) -> Visit<'_, G::State> {
        let reach = from_fn(|_| vec![1.0; MOST_CARDS]);
        Visit { state: self.game.start(), stage: &self.opening, reach, branch: inside(self.tree.root()) }
    }

    /// Outside the tree, a player who draws keeps the old card and ignores the others, so a draw changes nothing.
    pub(super) fn draw_at<'s>(&self, visit: &Visit<'s, G::State>) -> Option<&'s Draw> {
        (visit.branch.is_some() && self.game.is_draw(&visit.state))
            .then(|| visit.stage.draw(self.game.player(&visit.state)))
    }

    /// The mover's strategy, in the layout of [`Branch::published`].
    pub(super) fn chances(&self, visit: &Visit<G::State>) -> Vec<f64> {
        let mover = self.game.player(&visit.state);
        if let Some(branch) = visit.branch {
            let place = &self.places.all[branch.node.place as usize];
            return branch.published(mover, Decision::at(place, visit.stage), self.rarest);
        }
        let (fall_back, cards) =
            (self.places.fall_back(self.game, &visit.state), &visit.stage.types[mover].cards);
        let choices = 0..self.game.moves(&visit.state).len() as u8;
        choices
            .flat_map(|choice| {
                cards.iter().map(move |&card| f64::from(fall_back[usize::from(card)] == choice))
            })
            .collect()
    }

    /// The visit to the `state` that a choice leads to, given the mover's `chances`.
    pub(super) fn follow<'s>(
        &self,
        visit: &Visit<'s, G::State>,
        chances: &[f64],
        choice: usize,
        state: G::State,
    ) -> Visit<'s, G::State> {
        let (mover, mut next) = (self.game.player(&visit.state), visit.clone());
        (next.state, next.branch) = (state, visit.branch.and_then(|branch| inside(branch.after(choice))));
        if let Some(draw) = self.draw_at(visit) {
            (next.stage, next.reach[mover]) = (&draw.next, draw.onward(mover, &visit.reach[mover], chances));
        } else {
            let chances = &chances[choice * next.reach[mover].len()..];
            next.reach[mover].iter_mut().zip(chances).for_each(|(reach, chance)| *reach *= chance);
        }
        next
    }

    /// The next public decision after a move, unless the game ends first.
    pub fn after<'s>(&self, visit: &Visit<'s, G::State>, choice: usize) -> Option<Visit<'s, G::State>> {
        let Next::Play(state) = self.game.moves(&visit.state).swap_remove(choice) else { return None };
        let next = self.follow(visit, &self.chances(visit), choice, state);
        if self.game.is_draw(&state) { self.after(&next, 0) } else { Some(next) }
    }

    /// The chance that the game gets here with the player being of each type.
    pub(super) fn presence(&self, visit: &Visit<G::State>, player: usize) -> Vec<f64> {
        let (deal, views) = (self.game.deck().deal(), visit.stage.views(player, &visit.reach[1 - player]));
        let types = visit.stage.types[player].cards.iter().zip(&views).zip(&visit.reach[player]);
        types.map(|((&card, view), reach)| reach * worth(&deal[usize::from(card)], view)).collect()
    }

    /// The chance that the game gets here with the player holding each card.
    pub fn held(&self, visit: &Visit<G::State>, player: usize) -> ByCard {
        let presence = self.presence(visit, player);
        visit.stage.types[player].totals(|index| presence[index])
    }

    /// For each move, how often a holder of each card makes it. This is a mean over all that the mover may have seen.
    pub fn strategy(&self, visit: &Visit<G::State>) -> Vec<ByCard> {
        let mover = self.game.player(&visit.state);
        let (types, presence) = (&visit.stage.types[mover], self.presence(visit, mover));
        let held = types.totals(|index| presence[index]);
        let weight = |index: usize| {
            if held[usize::from(types.cards[index])] > 0.0 { presence[index] } else { types.priors[index] }
        };
        let totals = types.totals(weight);
        let share = |index: usize| weight(index) / totals[usize::from(types.cards[index])];
        self.chances(visit)
            .chunks(types.len())
            .map(|chances| types.totals(|index| share(index) * chances[index]))
            .collect()
    }

    /// What each move is worth at best to each card of the mover against the other's strategy, times the chance of meeting it.
    pub fn worth_of_moves(&self, visit: &Visit<G::State>) -> Vec<ByCard> {
        let (player, mut outside) = (self.game.player(&visit.state), Places::default());
        let worth = |(choice, next): (usize, Next<G::State>)| {
            let leaf;
            let (places, branch) = match visit.branch {
                Some(branch) => (&self.places.all, branch.after(choice)),
                None => {
                    leaf = Tree::new(outside.index(self.game, next));
                    (&outside.all, leaf.root())
                }
            };
            let values = Response { places, player, rarest: self.rarest }.values(
                branch,
                visit.stage,
                &visit.reach[1 - player],
            );
            visit.stage.types[player].totals(|index| values[index])
        };
        self.game.moves(&visit.state).into_iter().enumerate().map(worth).collect()
    }
}
