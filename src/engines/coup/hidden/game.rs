//! What the solver needs to know of a game with secret types.

use std::hash::Hash;

pub const MOST_TYPES: usize = 5;

/// A number for each type.
pub type ByType = [f64; MOST_TYPES];
/// A number for each type of the first player, and of the second.
pub type ByDeal = [ByType; MOST_TYPES];

pub enum Next<S> {
    Play(S),
    /// The first player's payoffs.
    End(ByDeal),
}

pub trait HiddenGame: Sync {
    type State: Copy + Eq + Hash + Send + Sync;

    /// The chance of each deal.
    fn deal(&self) -> ByDeal;
    fn start(&self) -> Self::State;
    fn player(&self, state: &Self::State) -> usize;
    /// Where each move leads.
    fn moves(&self, state: &Self::State) -> Vec<Next<Self::State>>;
    /// Some moves, at least one, such that the game soon ends if a player keeps to them, whatever the other does.
    fn fall_backs(&self, state: &Self::State) -> Vec<usize>;
}

/// The chance of each deal together with a history.
pub fn joint(deal: &ByDeal, reach: &[ByType; 2]) -> ByDeal {
    std::array::from_fn(|i| std::array::from_fn(|j| deal[i][j] * reach[0][i] * reach[1][j]))
}

/// The sums for each type of one player.
pub fn margin(chances: &ByDeal, player: usize) -> ByType {
    std::array::from_fn(|own| {
        (0..MOST_TYPES).map(|other| if player == 0 { chances[own][other] } else { chances[other][own] }).sum()
    })
}
