//! A scenario's expressions as formulas in its parameters.

mod letters;
mod payoffs;
mod repeated;

pub use letters::{Letters, TOO_LARGE, attempt};
pub use payoffs::{payoffs, role_payoffs};
