//! Zero-sum games in which each player is dealt a secret type and all moves are public. Nothing here
//! knows of Coup.
//!
//! Only a part of the public tree is solved, twice. In each of the two games one player defends: outside
//! the tree it follows a fall-back, which the other exploits to the full. Discounted CFR+ (Brown and
//! Sandholm 2019) finds each defender's strategy, exact best responses in the whole game turn those
//! into bounds, and the tree grows where play leaves it.

mod fall_back;
mod game;
mod growth;
mod places;
mod plans;
mod regret;
mod response;
mod solver;
mod tree;

pub use game::{ByDeal, ByType, HiddenGame, Next, joint, margin};
pub use plans::best_response_to;
pub use solver::{Bounds, Solver, Visit};
