//! Zero-sum games in which each player holds a secret card, which may be exchanged, and all other moves are
//! public. Nothing here knows the rules of Coup.
//!
//! Only a part of the public tree is solved, twice. In each of the two games one player defends: outside
//! the tree it follows a fall-back, which the other exploits to the full. Discounted CFR+ (Brown and
//! Sandholm 2019) finds each defender's strategy, exact best responses in the whole game turn those
//! into bounds, and the tree grows where play leaves it.

mod deck;
mod fall_back;
mod game;
mod growth;
mod places;
mod plans;
mod play;
mod regret;
mod response;
mod revision;
mod rows;
mod solver;
mod stage;
#[cfg(test)]
mod tests;
mod tree;
mod visit;

pub use deck::{Deck, Hand};
pub use game::{ByCard, HiddenGame, Next};
pub use plans::best_response_to;
pub use play::Event;
pub use solver::{Bounds, Solver};
pub use visit::Visit;
