//! A scenario's expressions as formulas in its parameters.

mod letters;
mod payoffs;
mod repeated;

pub use letters::{Letters, TOO_LARGE};
pub use payoffs::{TOO_SLOW, payoffs, role_payoffs};
