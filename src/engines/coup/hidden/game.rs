//! What the solver needs to know of a game with secret cards.

use std::hash::Hash;

use super::deck::{Deck, MOST_CARDS};

/// A number for each kind of card.
pub type ByCard = [f64; MOST_CARDS];
/// A number for each card of the first player, and of the second.
pub type ByDeal = [ByCard; MOST_CARDS];

pub enum Next<S> {
    Play(S),
    /// The first player's payoffs.
    End(ByDeal),
}

pub trait HiddenGame: Sync {
    type State: Copy + Eq + Hash + Send + Sync;

    fn deck(&self) -> Deck;
    fn start(&self) -> Self::State;
    fn player(&self, state: &Self::State) -> usize;
    /// Where each move leads.
    fn moves(&self, state: &Self::State) -> Vec<Next<Self::State>>;
    /// Some moves, at least one, such that the game soon ends if a player keeps to them, whatever the other does.
    /// They never let the other player draw.
    fn fall_backs(&self, state: &Self::State) -> Vec<usize>;

    /// Whether the player now draws two cards and keeps one of the three, unseen. Such a state has one move.
    fn is_draw(&self, _state: &Self::State) -> bool {
        false
    }
}
